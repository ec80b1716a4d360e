"""Users hold copies of release 1's notebooks and kits. These are the names that those use."""

import tomllib
from pathlib import Path

import pytest

import gamelib
from gamelib import Terzetto, Tricole, Triplets

IMPORTED = """CHANCE Game IllegalMove MCTS Terzetto Tricole Triplets bot check compare gallery
move_table pattern_picture play replay report simulate solve sweep tournament tricole_picture
win_rates"""
RULES = """apply block cell cell_of colour colour_at column_of covers give_turn list_moves move
options replace row_of seats start swap_sides"""
STATE = "blocked chances game history moves over play player scores winners _repr_mimebundle_"
TINY = Triplets(columns=3, rows=3, colours=1, placement="free", quick=True, starting_rule=False)
FEW = {"bots": "random", "games": 20, "seed": 1}
USED = {
    "gamelib": (lambda: gamelib, IMPORTED),
    "Triplets": (Triplets, f"{RULES} columns line"),
    "Terzetto": (Terzetto, f"{RULES} fit_rates marbles_placed patterns"),
    "Tricole": (Tricole, f"{RULES} tricoles"),
    "a state": (TINY.start, f"{STATE} board"),
    "Terzetto's state": (Terzetto().start, f"{STATE} boards fit_chances"),
    "picture": (lambda: gamelib.pattern_picture("a1,a2,a3"), "_repr_mimebundle_"),
    "solution": (lambda: gamelib.solve(TINY), "best_moves value"),
    "report": (
        lambda: gamelib.report(TINY, skill=False, **FEW),
        "measures plot verdicts _repr_html_",
    ),
    "comparison": (
        lambda: gamelib.compare({"a": TINY, "b": TINY}, **FEW),
        "differences measures plot verdicts",
    ),
}


@pytest.mark.parametrize("thing", USED)
def test_has_what_the_kits_use(thing, monkeypatch):
    monkeypatch.setenv("GAMELIB_INTERPRET", "1")  # as the kits do
    make, names = USED[thing]
    made = make()
    assert [name for name in names.split() if not hasattr(made, name)] == []


@pytest.mark.parametrize("package", ["ipywidgets", "loky", "matplotlib", "pandas", "scipy"])
def test_what_the_kits_import_is_still_installed_with_gamelib(package):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    assert any(line.startswith(f"{package}>") for line in project["project"]["dependencies"])
