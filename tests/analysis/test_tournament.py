"""Tournaments rotate the seats, and carry on whatever a bot does."""

import sys
from collections import Counter

import pytest
from matplotlib.figure import Figure

from gamelib import Terzetto, Triplets, tournament
from tests.variants import TIC_TAC_TOE


def anything(state, rng):
    moves = state.moves()
    return moves[rng.integers(len(moves))]


def test_the_stronger_bot_wins_and_the_tables_agree():
    found = tournament(Triplets(), ["random", anything, "greedy"], games=20, seed=1)
    assert found.ranking.bot.iloc[0] == "greedy"
    assert repr(found).startswith("Won by greedy")
    cross = found.cross_table
    assert (cross + cross.T).stack().dropna().tolist() == pytest.approx([1] * 6)
    assert cross.mean(axis=1).tolist() == pytest.approx(found.ranking.estimate.tolist())
    assert repr(tournament(Triplets(), ["random", anything, "greedy"], 20, seed=1)) == repr(found)


def test_equal_bots_score_a_half_as_often_as_the_interval_claims():
    pairs = tournament(TIC_TAC_TOE, ["random"] * 16, games=100, seed=1).pairs
    covered = (pairs.low <= 0.5) & (pairs.high >= 0.5)
    assert 0.9 < covered.mean() < 0.995


@pytest.mark.parametrize(
    "game",
    [Triplets(), Triplets(players=3), Triplets(players=4, teams=True), Terzetto(variant="solo")],
    ids=repr,
)
def test_each_bot_has_each_seat_equally_often(game):
    seats = {"a": Counter(), "b": Counter()}

    def counting(name):
        def player(state, rng):
            seats[name][state.player] += len(state.history) < max(game.seats, 2)
            return anything(state, rng)

        return player

    tournament(game, {name: counting(name) for name in seats}, games=5, seed=1)
    assert seats["a"] == seats["b"]
    assert len(seats["a"]) == game.seats
    assert len(set(seats["a"].values())) == 1


def tamper(state, rng):
    state._position.scores[state.player] += 10
    return anything(state, rng)


@pytest.mark.parametrize(
    ("player", "reason"),
    [
        (lambda state, rng: 1 / 0, "raised ZeroDivisionError"),
        (lambda state, rng: sys.exit(), "raised SystemExit"),
        (lambda state: "B@a1", "raised TypeError"),
        (lambda state, rng: "pass", "cannot play 'pass'"),
        (lambda state, rng: None, "a move is text"),
        (tamper, "tampered"),
    ],
)
def test_a_bad_bot_forfeits_and_the_rest_play_on(player, reason):
    bots = {"bad": player, "random": "random", "greedy": "greedy"}
    found = tournament(TIC_TAC_TOE, bots, games=10, seed=1)
    assert found.ranking.iloc[-1][["bot", "estimate", "forfeits"]].tolist() == ["bad", 0, 20]
    assert set(found.forfeits.bot) == {"bad"}
    assert found.forfeits.reason.str.contains(reason).all()
    assert reason in " ".join(repr(found).split())
    assert list(found.pairs.games) == [10] * 6


def test_a_bot_in_an_endless_loop_is_stopped_once():
    calls = []

    def stuck(state, rng):
        calls.append(state)
        while True:
            pass

    found = tournament(TIC_TAC_TOE, [stuck, "random"], games=10, seed=1, seconds=0.2)
    assert len(calls) == 1
    assert found.forfeits.reason[0] == "took more than 0.2 s to move"
    assert len(found.forfeits) == 10


def test_a_bots_random_numbers_do_not_move_the_shakes():
    def first_move(state, rng):
        return state.moves()[0]

    def thirsty(state, rng):
        rng.random(100)
        return state.moves()[0]

    found = tournament(Terzetto(variant="solo"), [first_move, thirsty], games=20, seed=1)
    assert list(found.ranking.estimate) == [0.5, 0.5]
    assert list(found.ranking.index) == [1, 1]
    assert repr(found).startswith("Too close to call")


def test_ctrl_c_is_no_forfeit():
    def interrupted(state, rng):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tournament(TIC_TAC_TOE, [interrupted, "random"])


def test_names_and_reasons_stay_text():
    bots = {r"<i>$\oops{$": lambda state, rng: "<script>", "random": "random"}
    found = tournament(TIC_TAC_TOE, bots, games=2, seed=1)
    assert "<script>" not in found._repr_html_()
    assert "<i>" not in found._repr_html_()
    found.plot(ax=Figure().subplots()).figure.draw_without_rendering()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"bots": "random"}, "at least two"),
        ({"bots": ["random", 3]}, "a bot is"),
        ({"bots": ["random", "greedy"], "games": 10**9}, "games must be"),
        ({"bots": ["random", "greedy"], "seconds": 0}, "seconds must be"),
    ],
)
def test_a_bad_tournament_is_refused(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        tournament(TIC_TAC_TOE, **arguments)
