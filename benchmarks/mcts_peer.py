"""Our MCTS beside OpenSpiel's C++ one, on Connect Four: python -m benchmarks.mcts_peer

OpenSpiel gets 1,000 simulations a move and its solver. Pilot games find how many simulations
cost ours no more processor time, and the time that each then used is printed with the score.
"""

import time

import pyspiel
from numpy.random import default_rng

from benchmarks.speed import SIMULATIONS, open_spiel_search, our_search
from benchmarks.timing import CONNECT_FOUR, beside
from gamelib import MCTS
from gamelib._analysis.stats.intervals import wilson

GAMES, PILOT_GAMES, THEIR_SIMULATIONS = 200, 10, 1000
PEER = pyspiel.load_game("connect_four")


def play(ours, seat, seed):
    """Our points, and for us and then them, the seconds that each move took."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    theirs = pyspiel.MCTSBot(PEER, evaluator, 2.0, THEIR_SIMULATIONS, 1000, True, seed, False)
    state, mirror, rng = CONNECT_FOUR.start(), PEER.new_initial_state(), default_rng(seed)
    seconds = [], []
    while not state.over:
        by_column = {ord(move[2]) - ord("a"): move for move in state.moves()}
        began = time.thread_time()
        move = ours(state, rng) if state.player == seat else by_column[theirs.step(mirror)]
        seconds[state.player != seat].append(time.thread_time() - began)
        state = state.play(move)
        mirror.apply_action(ord(move[2]) - ord("a"))
    return (mirror.returns()[seat] + 1) / 2, *seconds


def match(simulations, seeds):
    """Our points in each game, and the mean seconds a move, ours and theirs."""
    games = [play(MCTS(simulations=simulations), seed % 2, seed) for seed in seeds]
    points, *clocks = zip(*games, strict=True)
    return points, *(sum(map(sum, clock)) / sum(map(len, clock)) for clock in clocks)


if __name__ == "__main__":
    our_search()  # compile first
    beside("Simulations a second: ours, theirs", our_search, open_spiel_search(SIMULATIONS, 1))
    simulations = 5 * THEIR_SIMULATIONS
    for _ in range(2):
        _, our_time, their_time = match(simulations, range(GAMES, GAMES + PILOT_GAMES))
        simulations = int(0.95 * simulations * their_time / our_time)
    points, our_time, their_time = match(simulations, range(GAMES))
    low, high = wilson(sum(points), GAMES)
    print(f"Ours: {simulations:,} simulations and {1000 * our_time:.1f} ms of CPU a move")
    print(f"Theirs: {THEIR_SIMULATIONS:,} simulations and {1000 * their_time:.1f} ms")
    print(f"Won {points.count(1)}, drew {points.count(0.5)}, lost {points.count(0)}")
    print(f"Score: {sum(points) / GAMES:.1%} (95% interval {low:.1%} to {high:.1%})")
