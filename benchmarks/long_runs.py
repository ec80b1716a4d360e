"""Ten million games, and Ctrl-C (Linux and macOS): python -m benchmarks.long_runs"""

import os
import resource
import signal
import sys
import threading
import time

from benchmarks.timing import games, rate
from gamelib import MCTS, Tricole, Triplets, simulate, solve


def peak_megabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def seconds_to_stop(work, after=3.0):
    threading.Timer(after, os.kill, (os.getpid(), signal.SIGINT)).start()
    began = time.perf_counter()
    try:
        work()
    except KeyboardInterrupt:
        return time.perf_counter() - began - after
    raise AssertionError("the work ended before it was interrupted")


if __name__ == "__main__":
    game = Triplets(players=4)  # the widest table
    short, long = (rate(games(game, count, workers=None)) for count in (10**6, 10**7))
    print(f"Ten million games take {10 * short / long:.1f}× the time of one million.")
    print(f"Peak memory of the whole process: {peak_megabytes():.0f} MB.")
    simulate(Tricole(), "medium", games=1)
    solve(Triplets(columns=3, rows=3, colours=1).start())
    for title, work in {
        "random games": lambda: simulate(Tricole(), games=10**8),
        "games of hard": lambda: simulate(Tricole(), "hard", games=100),
        "a Python bot": lambda: simulate(Tricole(), lambda s, rng: s.moves()[0], games=10**6),
        "one long search": lambda: MCTS(seconds=60)(Tricole().start(), None),
        "solve": lambda: solve(Triplets().start()),
    }.items():
        print(f"Ctrl-C stops {title} in {seconds_to_stop(work):.2f} s.", flush=True)
