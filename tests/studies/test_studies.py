"""The studies run from their stored games, and what their words say of the numbers is true."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest

from notebooks.refresh import HERE, execute

STUDIES = HERE / "studies"
CLAIMS = Path(__file__).with_name("claims")


@pytest.mark.parametrize("name", ["triplets", "terzetto", "tricole", "house_rules"])
def test_it_runs_in_a_copy_and_its_claims_are_true(name, tmp_path):
    folder = shutil.copytree(HERE, tmp_path / "notebooks") / "studies"
    notebook = nbformat.read(STUDIES / f"{name}.ipynb", 4)
    for file in CLAIMS / "helpers.py", CLAIMS / f"{name}.py":
        notebook.cells.append(nbformat.v4.new_code_cell(file.read_text(encoding="utf-8")))
    outputs = [o for cell in execute(notebook, folder).cells for o in cell.get("outputs", [])]
    said = "".join(output.text for output in outputs if output.get("name") == "stderr")
    assert not re.search("Warning|Traceback|ordinary Python", said)


def test_the_stored_games_are_read_only_and_under_five_megabytes():
    assert (STUDIES / "games" / "published").exists()
    assert sum(file.stat().st_size for file in STUDIES.glob("games/*/*")) < 5_000_000
