"""How long a default report takes, for every variant: python -m benchmarks.report"""

import time

from gamelib import Triplets, report
from tests.variants import VARIANTS

if __name__ == "__main__":
    print("| Game | Seconds | Seconds of one core |\n|---|--:|--:|")
    for game in [*VARIANTS, Triplets(columns=16, rows=16, placement="free")]:
        report(game, "random", games=2, skill=[1])  # compile first
        began, used = time.perf_counter(), time.process_time()
        report(game, seed=1)
        seconds, work = time.perf_counter() - began, time.process_time() - used
        print(f"| `{game}` | {seconds:.0f} | {work:.0f} |", flush=True)
