"""What the start-here and play notebooks say in words must hold of what their code finds."""

from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pytest

from gamelib import Tricole

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a notebook's code in an empty folder, and return its variables."""
    monkeypatch.chdir(tmp_path)

    def run(name):
        found = {}
        for cell in nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4).cells:
            if cell.cell_type == "code":
                exec(cell.source, found)
        return found

    with plt.rc_context():
        yield run
    plt.close("all")


def is_ahead(rates, one="player 1", other="player 2"):
    return rates.low[one] > rates.high[other]


def test_start_here(run):
    found = run("start_here")
    assert [name for name in found["tables"] if is_ahead(found["rates"].loc[name])] == ["Terzetto"]
    assert is_ahead(found["greedy"], "player 2", "player 1")


def test_triplets(run):
    found = run("play/triplets")
    opening = found["missed"].game.start().play(*found["moves"])
    assert opening.play("W@c3").scores == (1, 0)
    assert found["missed"].play("G@f3").scores == (0, 1)
    assert (found["rates"].rate - 100 / 3).abs().max() < 2
    by_turn, by_cell = found["by_turn"]["mean"], found["by_cell"]
    assert by_turn.loc[:16].sum() == 0
    assert set(by_turn.nlargest(2).index) == {63, 64}
    assert set(by_cell.sum().nlargest(4).index) == set("cdef")
    assert 1.96 * (20 * by_cell.max(axis=None)) ** 0.5 / 20 == pytest.approx(1, abs=0.2)


def test_terzetto(run):
    found = run("play/terzetto")
    rates, fits, margins = found["rates"], found["fits"], found["margins"]
    assert is_ahead(rates) and is_ahead(rates, "no winner", "player 1")
    assert (len(fits.columns), fits.columns[0], fits.columns[-1]) == (13, "a1,a2,b1", "a1,b2,c3")
    assert fits.loc[9].min() > 85 and fits.loc[21].max() < 12
    assert ((fits - margins).iloc[:, 0] > (fits + margins).iloc[:, -1]).loc[[12, 15, 18]].all()


def test_tricole(run):
    found = run("play/tricole")
    rates, shares, same_ends = found["rates"], found["shares"], found["same_ends"]
    assert [found[name].scores for name in ("line", "mixed", "brown")] == [(1, 0), (1, 1), (1, 1)]
    assert not is_ahead(rates) and not is_ahead(rates, "player 2", "player 1")
    assert sorted(shares.index) == sorted(Tricole.tricoles)
    assert shares[same_ends].max() < shares[~same_ends].min()
    assert shares.max() < max(found["bins"])
    assert round(1.96 * (shares * (100 - shares) / 1500).max() ** 0.5, 1) <= 2.5
