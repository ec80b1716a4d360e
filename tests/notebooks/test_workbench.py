"""The workbench's controls, driven from Python."""

import importlib.util
from functools import partial

import pytest

from gamelib import Terzetto, Triplets, report
from notebooks.refresh import HERE


@pytest.fixture
def module():
    spec = importlib.util.spec_from_file_location("workbench", HERE / "studies/kit/workbench.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.report = partial(report, bots="random", games=100, skill=False)
    return module


def test_every_option_has_a_control_that_starts_at_its_default(module):
    bench = module.Workbench()
    for name, kind in module.GAMES.items():
        bench.kind.value = name
        assert bench.game == kind()
        assert set(bench.controls[name]) == set(kind._defaults) - {"draft"}


def test_impossible_options_are_explained(module):
    bench = module.Workbench()
    bench.controls["Triplets"]["teams"].value = True
    assert bench.button.disabled
    assert "teams needs players=4" in bench.chosen.value
    bench.controls["Triplets"]["players"].value = 4
    assert not bench.button.disabled
    assert bench.game == Triplets(players=4, teams=True)


def test_the_report_is_of_the_chosen_game_and_goes_when_that_changes(module):
    bench = module.Workbench()
    bench.kind.value = "Terzetto"
    bench.controls["Terzetto"]["mirror"].value = True
    bench.button.click()
    assert f"Balance of {Terzetto(mirror=True)!r}" in bench.findings.value
    assert bytes(bench.chart.value).startswith(b"\x89PNG")
    bench.kind.value = "Tricole"
    assert (bench.findings.value, bench.chart.layout.display) == ("", "none")
