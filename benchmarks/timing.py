"""What the benchmarks share: rates, and ratios between rates taken turn about."""

import time
from statistics import median

from gamelib import Triplets, simulate

ROUNDS = 5
CONNECT_FOUR = Triplets(
    columns=7, rows=6, colours=1, line=4, placement="gravity", quick=True, starting_rule=False
)


def rate(work):
    """`work()` does something and returns how many times. This is that count a second."""
    began = time.perf_counter()
    return work() / (time.perf_counter() - began)


def games(game, count, bots="random", workers=1):
    """Work that plays games through the public `simulate`, table included."""
    simulate(game, bots, games=1)  # compile first
    return lambda: len(simulate(game, bots, count, seed=1, workers=workers))


def beside(title, ours, theirs):
    """Alternate the two, so that a busy machine slows both alike, and print medians."""
    rounds = [(rate(ours), rate(theirs)) for _ in range(ROUNDS)]
    first, second = (median(rates) for rates in zip(*rounds, strict=True))
    ratio = median(a / b for a, b in rounds)
    print(f"{title:58} {first:12,.0f} {second:12,.0f} {ratio:7.2f}×", flush=True)
