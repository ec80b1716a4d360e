"""MCTS on the built-in games: tactics, proofs, budgets and errors."""

import _thread
import pickle
import threading

import numpy as np
import pytest

from gamelib import CHANCE, MCTS, Terzetto, Tricole, Triplets, replay, simulate, solve
from gamelib._bots import mcts
from gamelib._bots.mcts import Search
from gamelib._system.stopping import Stopped, stoppable
from tests.bots.helpers import random_states, score
from tests.variants import CLASSIC, CONNECT_FOUR, TIC_TAC_TOE, VARIANTS

TRIO = Terzetto(variant="trio")
#: The 16 by 16 board would need a compilation of its own, and tests nothing else here.
GAMES = [game for game in VARIANTS if getattr(game, "columns", 0) < 16]


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_it_makes_legal_moves_and_the_same_ones_interpreted(game, monkeypatch):
    states = random_states(game, games=1)
    states = [states[len(states) // 2], states[-1]]
    compiled = [MCTS(simulations=12).analyse(state, seed=5) for state in states]
    monkeypatch.setenv("GAMELIB_INTERPRET", "1")
    for state, table in zip(states, compiled, strict=True):
        assert set(table.index) <= set(state.moves())
        assert table.equals(MCTS(simulations=12).analyse(state, seed=5))


def winning_moves(state):
    after = {move: state.play(move) for move in state.moves()}
    return {move for move in after if state.player in after[move].winners}


@pytest.mark.parametrize(
    "game",
    [
        CONNECT_FOUR,
        Triplets(players=3, placement="gravity", columns=5, **CLASSIC),
        Triplets(players=4, teams=True, placement="gravity", columns=5, **CLASSIC),
    ],
    ids=repr,
)
@pytest.mark.parametrize("simulations", [1, 50])
def test_it_takes_a_win_and_blocks_a_loss(game, simulations):
    wins = blocks = 0
    for seed, state in enumerate(random_states(game, games=25)):
        move = MCTS(simulations=simulations)(state, np.random.default_rng(seed))
        if winning := winning_moves(state):
            assert move in winning, state
            wins += 1
            continue
        safe = {move for move in state.moves() if not winning_moves(state.play(move))}
        if 0 < len(safe) < len(state.moves()):
            assert move in safe, state
            blocks += 1
    assert wins > 10 and blocks > 10


def test_in_tricole_it_answers_a_pass_with_a_pass_only_when_ahead():
    ahead = Tricole().start().play("B@c1", "B@c2", "B@c3", "pass")
    assert MCTS(simulations=1)(ahead) == "pass"
    behind = Tricole().start().play("B@c1", "B@c2", "B@c3")
    assert MCTS(simulations=1)(behind) != "pass"
    assert MCTS(simulations=2000)(Tricole().start().play("pass"), 1) != "pass"


def test_what_it_proves_agrees_with_the_solver():
    proved = 0
    for state in random_states(TIC_TAC_TOE, games=12):
        table = MCTS(simulations=3000).analyse(state, seed=1)
        for move, value in table.value[table.proved].items():
            after = state.play(move)
            ended = 1.0 if after.winners else 0.5
            assert value == (ended if after.over else (1 - solve(after).value) / 2), (state, move)
            proved += 1
        assert table.index[0] in solve(state).best_moves
    assert proved > 200


@pytest.mark.parametrize("seat", [0, 1], ids=["far ahead", "far behind"])
def test_it_still_takes_points_when_the_result_is_beyond_doubt(seat):
    ends = simulate(Tricole(passing=False), ["greedy", "random"], 10, seed=2)
    for number in ends.index:
        state = Tricole(passing=False).start().play(*replay(ends, number).history[: 40 + seat])
        assert state.scores[0] > state.scores[1] + 5
        gains = {move: state.play(move).scores[seat] for move in state.moves()}
        assert gains[MCTS(simulations=500)(state, number)] >= max(gains.values()) - 1


def test_it_weighs_shakes_by_their_chances_and_does_not_foresee_them():
    """Two placings from the end of Solo, the exact table says what each move is worth."""
    solo = Terzetto(variant="solo")
    ends = simulate(solo, MCTS(simulations=1), 30, seed=1)
    states = [solo.start().play(*moves.split()[:13]) for moves in ends.moves[ends.score_0 >= 21]]
    exact = []
    for state in states:
        table = MCTS(simulations=4000).analyse(state, seed=1)
        exact.append(solve(state.play(table.index[0])).value)
        assert table.value.iloc[0] == pytest.approx(exact[-1], abs=0.05)
    assert sum(0.1 < value < 0.9 for value in exact) >= 5


def test_more_simulations_play_better():
    ladder = [MCTS(simulations=n) for n in (2, 16, 128)]
    assert score(Tricole(), ladder[1], ladder[0], games=40) > 0.6
    assert score(Tricole(), ladder[2], ladder[1], games=40) > 0.6


def test_it_builds_lines_in_trio():
    results = simulate(TRIO, [MCTS(simulations=20), "greedy"], 40, seed=1)
    assert results.score_0.mean() > 4
    assert results.score_1.mean() < 2


def test_the_table_accounts_for_every_simulation():
    table = MCTS(simulations=777).analyse(Triplets(), seed=3)
    assert list(table.columns) == ["visits", "value", "proved"]
    assert table.visits.sum() == 777
    assert table.visits.is_monotonic_decreasing
    assert table.value.between(0, 1).all()
    assert table.index[0] == MCTS(simulations=777)(Triplets().start(), np.random.default_rng(3))
    assert not table.equals(MCTS(simulations=777).analyse(Triplets(), seed=4))


def test_chunks_make_no_difference():
    state = TRIO.start().play("shake:a1,a2,b1")
    piecemeal = Search(state, 7, 300)
    for _ in range(100):
        piecemeal._grow(3)
    assert piecemeal.candidates() == Search(state, 7, 300).run().candidates()


def test_a_full_tree_stops_growing_and_the_search_goes_on(monkeypatch):
    monkeypatch.setattr(mcts, "MAX_NODES", 500)
    full = Search(CONNECT_FOUR.start(), 1, 30_000).run()
    assert 500 <= full._used < 507
    assert sum(candidate.visits for candidate in full.candidates()) == 30_000
    assert full.best_move() == "B@d1"


def test_a_time_budget_ends():
    assert MCTS(seconds=0.02).analyse(Tricole()).visits.sum() > 0
    assert MCTS(seconds=1e-9)(Tricole().start()) in Tricole().start().moves()


def test_a_long_search_can_be_stopped():
    MCTS(simulations=1)(Tricole().start())  # compile first
    stop = threading.Event()
    threading.Timer(0.1, stop.set).start()
    with pytest.raises(Stopped), stoppable(stop):
        MCTS(seconds=60)(Tricole().start())
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, _thread.interrupt_main).start()
        MCTS(seconds=60)(Tricole().start())


@pytest.mark.parametrize(
    ("budget", "message"),
    [
        ({"simulations": 0}, "simulations must be a whole number from 1"),
        ({"simulations": 2.5}, "simulations must be a whole number"),
        ({"simulations": 10**10}, "to 2,000,000,000"),
        ({"simulations": 5, "seconds": 1}, "not both"),
        *[({"seconds": bad}, "above 0") for bad in (0, -1, True, "1", np.nan, np.inf)],
    ],
)
def test_a_bad_budget_is_refused(budget, message):
    with pytest.raises(ValueError, match=message):
        MCTS(**budget)


def test_it_refuses_when_no_player_is_to_move():
    assert TRIO.start().player == CHANCE
    with pytest.raises(ValueError, match="chance moves next"):
        MCTS().analyse(TRIO)
    with pytest.raises(ValueError, match="the game is over"):
        MCTS()(Tricole().start().play("pass", "pass"))
    with pytest.raises(TypeError, match="needs a state"):
        MCTS()(Tricole())


def test_it_is_a_value():
    for player in MCTS(), MCTS(simulations=np.int64(9)), MCTS(seconds=0.25):
        assert pickle.loads(pickle.dumps(player)) == player
    assert repr(MCTS()) == "MCTS(simulations=1000)"
    assert repr(MCTS(seconds=2)) == "MCTS(seconds=2)"
