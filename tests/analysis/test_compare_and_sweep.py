"""Comparisons find real differences, and a sweep is not fooled by luck."""

import pytest
from matplotlib.figure import Figure

from gamelib import Terzetto, Triplets, compare, report, simulate, sweep
from tests.variants import TIC_TAC_TOE


def test_a_known_difference_is_found():
    won = TIC_TAC_TOE.start().play("B@a1", "O@c1", "B@a2", "O@c2", "B@a3")
    found = compare({"start": TIC_TAC_TOE, "b2": TIC_TAC_TOE.start().play("B@b2")}, seed=1)
    change = found.differences.set_index("measure").loc["player 1 wins"]
    assert change.low > 0
    assert found.plot(ax=Figure().subplots()).get_title("left").endswith("b2")
    with pytest.raises(ValueError, match="already over"):
        compare([TIC_TAC_TOE, won])


def test_equal_variants_play_independent_games_that_can_be_reproduced():
    found = compare([TIC_TAC_TOE, TIC_TAC_TOE], ["greedy", "random"], 500, seed=1)
    first, second = found.measures.query("measure == 'length'").itertuples()
    assert first.seed != second.seed
    again = simulate(TIC_TAC_TOE, ["greedy", "random"], 500, seed=second.seed)
    assert second.estimate == pytest.approx(again.turns.mean())
    assert "greedy v random" in repr(found)


def test_only_what_both_variants_have_is_compared():
    found = compare([Triplets(), Triplets(players=3)], games=100, seed=1)
    assert "player 3 wins" in set(found.measures.measure) - set(found.differences.measure)
    assert "player 3 wins" in found._repr_html_()


@pytest.mark.parametrize("variants", [Triplets(), [Triplets()], [Triplets, Terzetto]])
def test_compare_wants_several_games(variants):
    with pytest.raises((TypeError, ValueError), match=r"list|at least two|brackets"):
        compare(variants)


def test_variants_are_crossed_with_levels():
    variants = {"box": Terzetto(), "even": Terzetto(equal_turns=True)}
    levels = {"careless": "random", "uphill": ["random", "greedy"]}
    found = compare(variants, levels, {"careless": 3000, "uphill": 40}, seed=1)
    assert {key: len(table) for key, table in found.tables.items()} == {
        ("box", "careless"): 3000,
        ("box", "uphill"): 40,
        ("even", "careless"): 3000,
        ("even", "uphill"): 40,
    }
    edges = found.measures.query("measure == 'edge'").set_index(["variant", "bots"]).estimate
    changes = found.differences.query("measure == 'edge'").set_index("bots").estimate
    assert changes.to_dict() == (edges["even"] - edges["box"]).to_dict()
    assert found.summary.verdict["box", "careless"] == "unfair"
    assert "Between uphill bots" in repr(found)


def test_a_sweep_of_several_levels_ranks_by_the_worst():
    def run(bots):
        return sweep(TIC_TAC_TOE, {"pieces": [5]}, lambda t: t.turns.mean(), bots, 200, seed=1)

    each = [run(bots).confirmed.estimate[1] for bots in ("random", "greedy")]
    assert run({"a": "random", "b": "greedy"}).confirmed.estimate[1] == min(each) < max(each)


def test_each_goal_picks_its_own_winner():
    grid = {"line": [2, 3, 4]}  # a line of two is always made, and one of four never
    assert sweep(TIC_TAC_TOE, grid, "fairest", games=500, seed=1).best.line == 3
    assert sweep(TIC_TAC_TOE, grid, "fewest draws", games=500, seed=1).best.line == 2
    found = sweep(TIC_TAC_TOE, grid, lambda t: -abs(t.turns.mean() - 7.5), games=500, seed=1)
    assert found.best.line == 3
    assert "clearly ahead" in repr(found)


def test_the_luckiest_of_equals_falls_back_on_fresh_seeds():
    """Spare pieces change nothing, so all these variants draw 160 games in 1,260."""
    found = sweep(TIC_TAC_TOE, {"pieces": range(5, 25)}, "fewest draws", games=200, seed=1)
    assert found.ranking.estimate[:3].mean() < found.confirmed.estimate.mean() - 0.015
    assert (found.confirmed.low < 160 / 1260).all()
    assert (found.confirmed.high > 160 / 1260).all()
    assert not set(found.confirmed.seed) & set(found.ranking.seed)
    assert set(found.confirmed.variant) == set(found.ranking.variant[:3])
    assert "cannot separate" in repr(found)
    assert "not clearly" in found.plot(ax=Figure().subplots()).get_title("left").replace("\n", " ")


def test_impossible_combinations_are_listed_and_equal_ones_merged():
    grid = {"players": [2, 4], "teams": [False, True], "rows": [None, 8]}
    found = sweep(Triplets(), grid, games=50, seed=1)
    assert len(found.ranking) == 3
    assert list(found.skipped.reason) == ["teams needs players=4, not players=2"] * 2


@pytest.mark.parametrize(
    ("game", "grid", "goal", "message"),
    [
        (Triplets(), {"placement": ["rows", "gravty"]}, "fairest", "not 'gravty'"),
        (Triplets(), {"placment": ["rows"]}, "fairest", "did you mean 'placement'"),
        (Triplets(), {"placement": "rows"}, "fairest", "list of values"),
        (Triplets(), {"placement": []}, "fairest", "no values"),
        (Triplets(), {"pieces": range(2, 10**12)}, "fairest", "more than 10,000"),
        (Triplets(), {"quick": [True]}, "fair", "did you mean 'fairest'"),
        (Triplets(), {"quick": [True]}, lambda t: t.turns, "one finite number"),
        (Triplets().start(), {"quick": [True]}, "fairest", "not a state"),
        (Terzetto(), {"variant": ["solo"]}, "fairest", "one player"),
    ],
)
def test_a_bad_sweep_is_refused(game, grid, goal, message):
    with pytest.raises((TypeError, ValueError), match=message):
        sweep(game, grid, goal, games=10)


def rows_of(ax):
    return [label.get_text() for label in ax.get_yticklabels()]


def test_the_usual_chart_has_every_variant():
    variants = [Triplets(), Triplets(players=3), Triplets(players=4, teams=True)]
    assert len(rows_of(compare(variants, games=50, seed=1).plot(ax=Figure().subplots()))) == 2


def test_long_names_on_a_narrow_chart_keep_their_level():
    game = Terzetto(equal_turns=True, shared_shake=True)
    levels = {"random": "random", "greedy": "greedy"}
    found = compare([game, game.replace(mirror=True)], levels, 20, seed=1)
    assert len(set(rows_of(found.plot("wins", ax=Figure((4.6, 4)).subplots())))) == 4


def test_the_dashes_are_at_the_gap_that_the_verdict_allows():
    found = report(Triplets(players=4), "random", 500, skill=False, seed=1)
    limit = found.plot("seat gap", ax=Figure().subplots()).collections[-1].get_segments()[0][0, 0]
    assert limit < 0.05
    assert f"up to {100 * limit:.3g}% counts as fair" in found.verdicts.text[0]
