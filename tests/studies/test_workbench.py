"""The workbench's controls, and what they and a progress bar leave in a saved notebook."""

import json
from functools import partial

import pytest

from gamelib import Terzetto, Triplets, Workbench, report
from gamelib._core.game import defaults_of
from gamelib._teaching import workbench
from tests.board.lab import PANEL, open_lab

SMALL = {"bots": "random", "games": 100, "skill": False}


@pytest.fixture
def bench(monkeypatch):
    monkeypatch.setattr(workbench, "report", partial(report, **SMALL))
    return Workbench()


def test_every_option_has_a_control_that_starts_at_its_default(bench):
    for name, kind in workbench.GAMES.items():
        bench._kind.value = name
        assert bench.game == kind()
        assert set(bench._controls[name]) == set(defaults_of(kind)) - {"draft"}


def test_impossible_options_are_explained(bench):
    bench._controls["Triplets"]["teams"].value = True
    assert bench._button.disabled
    assert "Not a game" in bench._chosen.value
    bench._controls["Triplets"]["players"].value = 4
    assert not bench._button.disabled
    assert bench.game == Triplets(players=4, teams=True)


def test_the_report_is_of_the_chosen_game_and_goes_when_that_changes(bench):
    bench._kind.value = "Terzetto"
    bench._controls["Terzetto"]["mirror"].value = True
    bench._button.click()
    assert f"Balance of {Terzetto(mirror=True)!r}" in bench._findings.value
    assert "data:image/png" in bench._findings.value
    bench._kind.value = "Tricole"
    assert bench._findings.value == ""


CELL = f"""
import functools, time, gamelib
from gamelib._system.progress import progress_bar
from gamelib._teaching import workbench

workbench.report = functools.partial(gamelib.report, **{SMALL})
with progress_bar(2, "steps") as bar:
    time.sleep(1.1)
    bar.update()
    input()
gamelib.Workbench()
"""


@pytest.mark.browser
def test_a_reopened_notebook_shows_the_last_report_and_no_progress_bar(tmp_path):
    with open_lab(tmp_path) as lab:
        page = lab.page
        page.evaluate(f"text => {PANEL}.model.cells.get(0).sharedModel.setSource(text)", CELL)
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        outputs = page.locator(".jp-OutputArea")
        outputs.get_by_text("1/2").wait_for()
        page.locator(".jp-Stdin-input").press("Enter")
        page.get_by_role("button", name="Get the report").click()
        outputs.locator(".gl-keepsake img").wait_for(state="attached")
        assert not outputs.locator(".gl-keepsake").is_visible()

        page.evaluate(f"{PANEL}.context.save()")
        page.evaluate(f"{PANEL}.sessionContext.shutdown()")
        page.evaluate(f"{PANEL}.dispose()")
        lab.command("docmanager:open", path="Untitled.ipynb")
        outputs.get_by_role("img", name="Who wins").wait_for()
        assert "Balance of Triplets()" in outputs.inner_text()
        assert "steps" not in outputs.inner_text()
    saved = json.loads((tmp_path / "Untitled.ipynb").read_text(encoding="utf-8"))
    assert "stderr" not in [output.get("name") for output in saved["cells"][0]["outputs"]]
