"""What the start-here and play notebooks say in words must hold of what their code finds."""

import pytest

from gamelib import Tricole
from tests.notebooks.running import check_stored_outputs, reading


@pytest.mark.parametrize("stem", ["start_here", "triplets", "terzetto", "tricole"])
def test_runs_alone_and_gives_its_stored_outputs(stem):
    check_stored_outputs(stem)


def is_ahead(rates, one="player 1", other="player 2"):
    return rates.low[one] > rates.high[other]


def test_start_here():
    n, _ = reading("start_here")
    assert [name for name in n.tables if is_ahead(n.rates.loc[name])] == ["Terzetto"]
    assert is_ahead(n.greedy, "player 2", "player 1")


def test_triplets():
    n, _ = reading("triplets")
    # A score on move 17 would give away the hunt in lesson 4.
    assert {n.opening.play(move).scores for move in n.opening.moves()} == {(0, 0)}
    assert n.missed.play("G@f3").scores == (0, 1)
    assert (n.rates.low < 100 / 3).all() and (n.rates.high > 100 / 3).all()
    by_turn = n.by_turn["mean"]
    assert by_turn.loc[:16].sum() == 0
    assert set(by_turn.nlargest(2).index) == {63, 64}
    assert set(n.by_cell.sum().nlargest(4).index) == set("cdef")
    assert 1.96 * (20 * n.by_cell.max(axis=None)) ** 0.5 / 20 == pytest.approx(1, abs=0.2)


def test_terzetto():
    n, _ = reading("terzetto")
    fits, margins = n.fits, n.margins
    assert is_ahead(n.rates) and is_ahead(n.rates, "no winner", "player 1")
    assert (len(fits.columns), fits.columns[0], fits.columns[-1]) == (13, "a1,a2,b1", "a1,b2,c3")
    assert fits.loc[9].min() > 85 and fits.loc[21].max() < 12
    assert ((fits - margins).iloc[:, 0] > (fits + margins).iloc[:, -1]).loc[[12, 15, 18]].all()


def test_tricole():
    n, says = reading("tricole")
    assert [n.line.scores, n.mixed.scores, n.brown.scores] == [(1, 0), (1, 1), (1, 1)]
    assert not is_ahead(n.rates) and not is_ahead(n.rates, "player 2", "player 1")
    assert sorted(n.shares.index) == sorted(Tricole.tricoles)
    assert set(n.table["ends"].tail(20)) == {"alike"} and n.shares.max() < max(n.bins)
    says(f"±{1.96 * (n.shares * (100 - n.shares) / len(n.results)).max() ** 0.5:.1f} points")
    assert n.table.groupby("mixed colours").size().tolist() == [18, 45, 45, 18]
    means = n.table.pivot_table("share", "ends", "mixed colours")
    assert (means[[0, 3]].min(axis=1) > means[[1, 2]].max(axis=1) + 3).all()
