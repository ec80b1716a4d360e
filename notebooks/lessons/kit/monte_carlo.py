"""Pictures for lesson 3."""

from numbers import Integral

import numpy as np

from .charts import BLUE, RED, Chart


def plot_estimates(estimates, games, truth):
    spread = np.std(estimates)
    chart = Chart(
        f"With {games:,} games each, the estimates are typically {spread:.1%} out",
        "estimate of the first player's win rate",
        f"how many of the {len(estimates)} estimates",
    )
    step = max(1, games // 200)  # a whole number of wins, so that no bar gets more than its share
    chart.ax.hist(estimates, np.arange(-0.5, games + step, step) / games, rwidth=0.9)
    chart.ax.axvline(truth, color="black", linestyle="--", label=f"exact value, {truth:.1%}")
    chart.ax.set_xlim(0.25, 0.9)
    chart.percentages(chart.ax.xaxis)
    chart.ax.legend()
    return chart


def plot_intervals(intervals, truth, each="student", line="the exact value", limits=(0, 1)):
    """A bar for each (low, high). Those that leave out `truth` are marked with a cross."""
    lows, highs = np.transpose(intervals)
    missed = (truth < lows) | (truth > highs)
    verb = "misses" if 1 in (missed.sum(), len(lows)) else "miss"
    title = f"{missed.sum()} of {len(lows)} interval{'s' * (len(lows) > 1)} {verb} {line}"
    chart = Chart(title, each, "first player's win rate")
    numbers = np.arange(1, len(lows) + 1)
    for chosen, marker, colour in (~missed, "o", BLUE), (missed, "X", RED):
        middles = (lows + highs)[chosen] / 2
        chart.ax.vlines(numbers[chosen], lows[chosen], highs[chosen], color=colour)
        chart.ax.plot(numbers[chosen], middles, marker, color=colour, ms=4 if marker == "o" else 9)
    chart.ax.axhline(truth, color="black", linestyle="--", lw=1, label=f"{line}, {truth:.1%}")
    chart.ax.set(xlim=(0, len(lows) + 1), ylim=(min(limits[0], *lows), max(limits[1], *highs)))
    chart.ax.locator_params(axis="x", integer=True)
    chart.percentages(chart.ax.yaxis)
    chart.ax.legend(loc="lower right")
    return chart


def plot_class(counts, games, interval, truth):
    """The class's own intervals, and what their games say when pooled."""
    if not isinstance(counts, list | tuple):
        raise TypeError("put the counts in square brackets, with commas between: [58, 61, 55]")
    for place, wins in enumerate(counts, 1):
        if not isinstance(wins, Integral) or not 0 <= wins <= games:
            raise ValueError(f"count number {place} is {wins!r}: wins go from 0 to {games}")
    if not counts:
        print("No counts yet. Type them between the brackets, and run this cell again.")
        return None
    wins, total = sum(counts), games * len(counts)
    low, high = interval(wins, total)
    print(f"Pooled: {wins / total:.1%} of {total:,} games (95% interval {low:.1%} to {high:.1%})")
    return plot_intervals([interval(wins, games) for wins in counts], truth, limits=(0.3, 0.85))
