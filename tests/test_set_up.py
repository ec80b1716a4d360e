"""start.py with pip stood in for, the command line, and the two lists of requirements."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import start
from gamelib import __main__ as command_line

ROOT = Path(__file__).parent.parent


class Machine:
    """Stands in for the programs that start.py runs, and notes which they were."""

    def __init__(self):
        self.ran = []
        self.pip_ends = 0

    def call(self, command, **_):
        self.ran.append(command[2])
        if command[2] == "venv":
            for file in start.ENV.glob("*-*"):
                file.unlink()
            start.PYTHON.parent.mkdir(parents=True, exist_ok=True)
            start.PYTHON.touch()
        if command[2] == "pip" and self.pip_ends is KeyboardInterrupt:
            raise KeyboardInterrupt
        return self.pip_ends if command[2] == "pip" else 0

    def start(self, *arguments):
        self.ran, self.pip_ends = [], 0
        assert start.main(list(arguments)) == 0
        return " ".join(self.ran)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    for name in ("ENV", "PYTHON", "UNFINISHED", "ROOT"):
        monkeypatch.setattr(start, name, tmp_path / getattr(start, name).relative_to(start.ROOT))
    (tmp_path / "pyproject.toml").write_text("the requirements")
    machine = Machine()
    monkeypatch.setattr(start.subprocess, "call", machine.call)
    monkeypatch.setattr(start.signal, "signal", lambda *_: None)
    return machine


def test_start_installs_and_compiles_only_what_is_new(machine):
    assert machine.start() == "venv pip gamelib jupyterlab"
    assert machine.start() == "jupyterlab"
    assert machine.start("test") == "pip pytest"
    assert machine.start("test") == "pytest"
    (start.ROOT / "pyproject.toml").write_text("other requirements")
    assert machine.start("test") == "pip pytest"
    (start.ROOT / "gamelib").mkdir()
    (start.ROOT / "gamelib" / "rules.py").write_text("another rule")
    assert machine.start() == "gamelib jupyterlab"


@pytest.mark.parametrize(
    ("ending", "message"), [(1, "failed"), (-9, "failed"), (KeyboardInterrupt, "interrupted")]
)
def test_an_unfinished_install_says_so_and_the_next_run_starts_afresh(machine, ending, message):
    machine.pip_ends = ending
    with pytest.raises(SystemExit, match=message):
        start.main([])
    assert machine.start() == "venv pip gamelib jupyterlab"


@pytest.mark.parametrize(
    ("ending", "next_run"), [(1, ""), (KeyboardInterrupt, "venv pip gamelib ")]
)
def test_a_working_environment_is_rebuilt_only_if_pip_was_cut_short(machine, ending, next_run):
    machine.start()
    machine.pip_ends = ending
    with pytest.raises(SystemExit):
        start.main(["test"])
    assert machine.start() == next_run + "jupyterlab"


def test_copying_the_notebooks_adds_what_is_missing_and_keeps_edits(tmp_path):
    command = [sys.executable, "-m", "gamelib", "notebooks", tmp_path / "mine"]
    subprocess.run(command, check=True)
    edited, deleted, *_ = copies = sorted(tmp_path.rglob("*.ipynb"))
    originals = [p for p in (ROOT / "notebooks").rglob("*.ipynb") if "checkpoint" not in p.name]
    assert len(copies) == len(originals)
    edited.write_text("my work")
    deleted.unlink()
    said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert (edited.read_text(), deleted.exists()) == ("my work", True)
    assert f"Kept your {edited}" in said
    assert "Copied 1 file." in said


def test_copying_the_notebooks_onto_a_file_says_why_it_cannot(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="Could not finish `notebooks`.*file"):
        command_line._main(["notebooks", str(tmp_path / "file")])


def test_the_conda_environment_lists_every_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = {re.match(r"\w+", requirement)[0] for requirement in project["dependencies"]}
    assert wanted <= set(re.findall(r"- (\w+)", (ROOT / "environment.yml").read_text()))
