"""The report's measures mean what the manual says, and it owns up to what it does not know."""

from itertools import pairwise
from statistics import fmean

import pytest
from matplotlib.figure import Figure

from gamelib import CHANCE, Terzetto, Tricole, Triplets, replay, report, simulate
from gamelib._analysis import budget
from gamelib._analysis.measuring.measures import measure_games
from tests.house_rules import Nim
from tests.variants import TIC_TAC_TOE

SMALL = Triplets(columns=4, rows=4, colours=1, placement="free")


def by_hand(end, sides):
    """One game's measures, from public states and the manual's definitions."""
    state, turns = end.game.start(), []
    for move in end.history:
        before, state = state, state.play(move)
        if before.player != CHANCE:
            totals = [sum(state.scores[side::sides]) for side in range(sides)]
            turns.append(
                (before.player, len(before.moves()), before.scores != state.scores, totals)
            )
    rounds = [now[3] for now, then in pairwise(turns) if then[0] < now[0]] + [turns[-1][3]]
    leaders = [totals.index(max(totals)) for totals in rounds if totals.count(max(totals)) == 1]
    scored = [number for number, turn in enumerate(turns, 1) if turn[2]]
    *_, second, first = sorted(rounds[-1])
    return {
        "length": len(turns),
        "margin": first - second,
        "lead changes": sum(a != b for a, b in pairwise(leaders)),
        "comebacks": any(r[leaders[-1]] < max(r) for r in rounds) if first > second else None,
        "last point": scored[-1] / len(turns) if scored else None,
        "choices": fmean(turn[1] for turn in turns),
        "forced moves": fmean(turn[1] == 1 for turn in turns),
    }


@pytest.mark.parametrize(
    ("game", "sides"),
    [
        (Triplets(), 2),
        (Triplets(players=3), 3),
        (Triplets(players=4, teams=True), 2),
        (Terzetto(), 2),
    ],
    ids=repr,
)
def test_measures_follow_their_definitions(game, sides):
    results = simulate(game, games=60, seed=1)
    games = [by_hand(replay(results, number), sides) for number in results.index]
    found = measure_games(results)
    for name in games[0]:
        values = [values[name] for values in games if values[name] is not None]
        assert found[name].estimate == pytest.approx(fmean(values)), name
        assert found[name].games == len(values)


def test_a_row_can_be_reproduced_with_simulate():
    found = report(Triplets(), "greedy", 300, skill=False, seed=5).measures.set_index("measure")
    results = simulate(Triplets(), "greedy", 300, seed=5)
    assert found.estimate["player 2 wins"] == (results.winner == 1).sum() / 300


def test_the_verdict_follows_the_tolerance_and_the_evidence():
    def verdict(games, tolerance):
        found = report(Terzetto(), "random", games, skill=False, tolerance=tolerance, seed=1)
        return found.verdicts.iloc[0]

    assert verdict(10_000, 0.05).verdict == "unfair"
    assert verdict(10_000, 0.25).verdict == "fair"
    unsure = verdict(20, 0.1)
    assert unsure.verdict == "undecided"
    assert f"About {unsure.more_games:,} more games" in unsure.text


@pytest.fixture(scope="module")
def small():
    return report(SMALL, ["random", "greedy"], 100, skill=[4, 8], seed=1)


def test_search_pays(small):
    assert list(small.skill.simulations) == [8, 16]
    assert list(small.verdicts.verdict.iloc[-2:]) == ["pays", "pays"]


def test_a_seed_gives_the_same_report_whatever_the_workers(small):
    again = report(SMALL, ["random", "greedy"], 100, skill=[4, 8], seed=1, workers=1)
    assert repr(again) == repr(small)
    assert "Seed 1. The rules ran compiled." in " ".join(repr(small).split())


def test_search_gains_nothing_where_the_first_move_wins():
    state = TIC_TAC_TOE.start().play("B@a1", "O@c1", "B@a2", "O@c2")
    found = report(state, "greedy", 200, skill=[64], seed=1)
    assert found.skill.estimate[0] == 0
    assert list(found.verdicts.verdict) == ["unfair", "pays", "pays little"]


def test_a_game_for_one_has_no_fairness_verdict():
    found = report(Terzetto(variant="solo"), "random", 40, skill=[4], seed=1)
    assert list(found.verdicts.question) == ["basic skill", "deeper search"]
    assert "score" in set(found.measures.measure)
    assert found.plot(ax=Figure().subplots()).get_title("left").startswith("Win rate")


def test_a_game_with_no_points_says_so():
    found = report(Triplets(columns=2, rows=8, line=9), "random", 20, skill=False, seed=1)
    assert found.measures.set_index("measure").games["last point"] == 0
    assert "no games" in repr(found)


def test_interpreted_rules_get_a_smaller_report_that_says_so(monkeypatch, capsys):
    compiled = budget.plan_report(Triplets().start(), None, None, True)
    monkeypatch.setenv("GAMELIB_INTERPRET", "1")
    plan = budget.plan_report(Triplets().start(), None, None, True)
    assert max(plan.doublings) < max(compiled.doublings)
    assert plan.levels["random"][1] < compiled.levels["random"][1]
    assert "lower levels and fewer games" in plan.note
    assert "needs roughly" in capsys.readouterr().err
    assert report(Tricole(), "random", 5, skill=False).engine == "interpreted"


def test_every_measure_can_be_drawn(small):
    for measure in ["wins", "skill", *small.measures.measure.unique()]:
        ax = Figure().subplots()
        assert small.plot(measure, ax=ax) is ax
        assert all(bars.has_xerr for bars in ax.containers)
        assert ax.containers
        assert "seed 1" in ax.get_xlabel().replace("\n", " ")


def test_names_stay_text():
    name = r"<script>$\nonsense{$"
    found = report(TIC_TAC_TOE, {name: "random"}, 50, skill=False, seed=1)
    assert "<script>" not in found._repr_html_()
    assert "&lt;script&gt;" in found._repr_html_()
    found.plot(ax=Figure().subplots()).figure.draw_without_rendering()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tolerance": 5}, "between 0 and 1"),
        ({"games": 0}, "games must be"),
        ({"bots": []}, "at least one bot"),
        ({"bots": ["gredy"]}, "did you mean 'greedy'"),
        ({"skill": 100}, "list of simulations"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        report(TIC_TAC_TOE, **arguments)


def test_an_unknown_measure_is_named(small):
    with pytest.raises(ValueError, match="did you mean 'margin'"):
        small.plot("margins")


def test_the_usual_levels_play_a_fourth_game(monkeypatch):
    monkeypatch.setenv("GAMELIB_INTERPRET", "1")
    found = report(Nim(stones=3), games=20, seed=1)  # the second player can always win
    wins = found.measures.query("measure == 'player 2 wins'").set_index("bots").estimate
    assert list(wins.index[:2]) == ["random", "greedy"]
    assert wins["random"] < wins.iloc[-1] == 1
    assert len(found.skill) == 3
    assert "GAMELIB_INTERPRET is set" in " ".join(repr(found).split())
