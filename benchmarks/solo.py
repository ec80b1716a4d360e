"""Time and peak memory to solve Terzetto Solo, and the time that `solve` takes on small games.

    python benchmarks/solo.py

Each Solo row is a new process, with a cache that is empty at first. The targets for the first row
are 15 s and 300 MB.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from gamelib import Triplets, solve

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.variants import CONNECT_FOUR, TIC_TAC_TOE

MOST_SECONDS, MOST_MEGABYTES = 15, 300
SOLO = """
import time
from gamelib import Terzetto, solve
started = time.process_time()
print(solve(Terzetto(variant="solo", {})).value, time.process_time() - started)
"""
RUNS = {
    "first use": "",
    "from the cache": "",
    "mirror=True": "mirror=True",
    "misses=2": "misses=2",
}
SEARCHES = {
    "tic-tac-toe": TIC_TAC_TOE,
    **{
        f"Connect Four, {columns}×{rows}": CONNECT_FOUR.replace(columns=columns, rows=rows)
        for columns, rows in [(4, 4), (5, 4), (4, 5), (5, 5), (6, 4)]
    },
    "quick Triplets by rows": Triplets(quick=True),
}


def solve_solo(options, cache):
    """The value, the seconds of processor time, and the most megabytes seen in use."""
    command = [sys.executable, "-c", SOLO.format(options)]
    environment = os.environ | {"GAMELIB_CACHE": cache, "TQDM_DISABLE": "1"}
    with psutil.Popen(command, env=environment, stdout=subprocess.PIPE) as child:
        peak = 0
        while child.poll() is None:
            try:
                peak = max(peak, child.memory_info().rss)
            except psutil.NoSuchProcess:
                break
            time.sleep(0.002)
        value, seconds = map(float, child.stdout.read().split())
    return value, seconds, peak / 1e6


def main():
    with tempfile.TemporaryDirectory() as cache:
        rows = {name: solve_solo(options, cache) for name, options in RUNS.items()}
    print(f"{'Terzetto Solo':26}      value  seconds      MB")
    for name, (value, seconds, megabytes) in rows.items():
        print(f"{name:26}{value:11.9f}{seconds:9.2f}{megabytes:8.0f}")
    _, seconds, megabytes = rows["first use"]
    print(f"The cache is {seconds / rows['from the cache'][1]:.0f}× as quick.\n")

    solve(TIC_TAC_TOE)  # compiling is not timed
    print(f"{'Search from the start':26}      value  seconds   best moves")
    for name, game in SEARCHES.items():
        started = time.process_time()
        solution = solve(game, seconds=600)
        best = f"{len(solution.best_moves)} of {len(game.start().moves())}"
        print(f"{name:26}{solution.value:11}{time.process_time() - started:9.2f}   {best}")
    if seconds > MOST_SECONDS or megabytes > MOST_MEGABYTES:
        sys.exit("Solo missed its target")


if __name__ == "__main__":
    main()
