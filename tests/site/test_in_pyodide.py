"""Rules, bots and records in real Pyodide, under Node.js, from the wheel that a site holds."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gamelib._teaching.edition import BUNDLED, FROM_PYODIDE, pack_wheel
from tests.test_set_up import BROWSER, ROOT, requirements

HERE = Path(__file__).parent


def printed_by(*command, **options):
    run = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900, **options)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout.splitlines()[-1])


@pytest.fixture(scope="module")
def answers(pyodide, tmp_path_factory):
    """What one script prints in Pyodide, and in this Python."""
    folder = tmp_path_factory.mktemp("pyodide")
    shutil.copytree(ROOT / "tests/core/saved_records", folder, dirs_exist_ok=True)
    script, packages = HERE / "same_everywhere.py", [*FROM_PYODIDE, pack_wheel("gamelib", folder)]
    there = printed_by("node", HERE / "run_in_pyodide.mjs", pyodide, script, folder, *packages)
    env = os.environ | {"PYTHONPATH": str(ROOT), "GAMELIB_INTERPRET": "1"}
    here = printed_by(sys.executable, script, cwd=folder, env=env)
    assert (there.pop("platform"), here.pop("platform")) == ("emscripten", sys.platform)
    return there, here


@pytest.mark.parametrize("kind", ["record", "games", "bot", "solution", "tournament", "picture"])
def test_pyodide_gives_the_same_answers(answers, kind):
    there, here = ({k: v for k, v in found.items() if k.startswith(kind)} for found in answers)
    assert here
    assert there == here


def test_a_site_provides_every_requirement_at_a_version_that_will_do(pyodide):
    published = json.loads((pyodide / "published-lock.json").read_text())["packages"]
    for name, versions in requirements(BROWSER).items():
        if name not in BUNDLED:
            assert name in FROM_PYODIDE
            assert published[name]["version"] in versions
