"""Every core against one, and what a store costs: python -m benchmarks.cores

The target is 1.7× on two cores. The first line includes starting the processes.
"""

import tempfile
from itertools import count

from benchmarks.timing import beside, games, rate
from gamelib import MCTS, Terzetto, Tricole, Triplets, simulate, tournament


def anything(state, rng):
    moves = state.moves()
    return moves[rng.integers(len(moves))]


def league(workers):
    bots = ["greedy", *[anything] * 5]
    return lambda: tournament(Tricole(), bots, 60, seed=1, workers=workers).pairs.games.sum() // 2


def stored(folder, bot, number):
    seeds = count()
    return lambda: len(simulate(Tricole(), bot, number, seed=next(seeds), store=folder))


if __name__ == "__main__":
    every, one = (games(Tricole(), 600, MCTS(100), workers) for workers in (None, 1))
    print(f"Tricole, MCTS(100), from a cold start: {rate(every) / rate(one):.2f}×", flush=True)
    for game, bot, number in [
        (Tricole(), MCTS(100), 100),
        (Triplets(), MCTS(100), 200),
        (Terzetto(), MCTS(100), 200),
        (Tricole(), MCTS(1000), 30),
        (Tricole(), anything, 2000),
    ]:
        title = f"{game}, {getattr(bot, '__name__', bot)}"
        beside(title, games(game, number, bot, None), games(game, number, bot, 1))
    beside("A tournament of Python bots", league(None), league(1))
    with tempfile.TemporaryDirectory() as folder:
        for bot, number in [("random", 300_000), (MCTS(100), 100)]:
            plain = games(Tricole(), number, bot, None)
            beside(
                f"Tricole, {bot}: with a store, against without", stored(folder, bot, number), plain
            )
