"""Runs of games, the estimates drawn from them, and their tables and charts."""

import os
from typing import NamedTuple
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from loky import get_reusable_executor
from matplotlib.ticker import PercentFormatter
from scipy import stats

from gamelib import MCTS, simulate, win_rates
from kit import QUICK

Z = stats.norm.ppf(0.975)
MARKERS = "os^Dv"


def trial(game, bots, games, seed):
    """`simulate`. The tests play two games with next to no search, and so need not compile it."""
    if not QUICK:
        # Short searches and Python bots run best in processes. Starting those takes longer than
        # most of these runs, so all share one pool.
        seats = bots if isinstance(bots, list) else [bots]
        pool = get_reusable_executor(timeout=120) if any(map(callable, seats)) else None
        return simulate(game, bots, games, seed=seed, executor=pool)
    hasty = list(map(_hasty, bots)) if isinstance(bots, list) else _hasty(bots)
    with patch.dict(os.environ, GAMELIB_INTERPRET="1"):
        return simulate(game, hasty, 2, seed=seed)


def _hasty(bot):
    return MCTS(simulations=1) if isinstance(bot, MCTS) else bot


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float
    style: str = ".2f"

    def __repr__(self):
        sign = "+" if self.style[0] == "+" else ""
        style = f"{sign}z{self.style.lstrip('+')}"
        return f"{self.value:{style}} ({self.low:{style}} to {self.high:{style}})"

    __str__ = __repr__


def _percent(games):
    return ".1%" if games >= 1000 else ".0%"


def share(happened):
    """How often something happened, with Wilson's interval."""
    hits, games = int(np.sum(happened)), len(happened)
    low, high = stats.binomtest(hits, games).proportion_ci(method="wilson")
    return Estimate(hits / games, low, high, _percent(games))


def mean(values, style=".2f"):
    """An average, with Student's interval. The values must come from different games."""
    values = np.asarray(values, float)
    reach = stats.t.ppf(0.975, len(values) - 1) * values.std(ddof=1) / len(values) ** 0.5
    return Estimate(values.mean(), values.mean() - reach, values.mean() + reach, style)


def won(results, side):
    """For each game, whether a side won it alone. Side -1 is nobody."""
    return results.winner.fillna(-1).to_numpy(int) == side


def excess(these, those):
    """How much likelier one outcome is than another, with Bonett and Price's interval."""
    games = len(these)
    p, q = (these.sum() + 1) / (games + 2), (those.sum() + 1) / (games + 2)
    reach = Z * np.sqrt((p + q - (p - q) ** 2) / (games + 2))
    low, high = max(p - q - reach, -1), min(p - q + reach, 1)
    return Estimate(these.mean() - those.mean(), low, high, "+" + _percent(games))


def edge(results):
    """The first side's win rate less the second's."""
    return excess(won(results, 0), won(results, 1))


def lead(results):
    """The first player's points less the second's, on average."""
    return mean(results.score_0 - results.score_1, "+.2f")


def change(new, old):
    """One estimate less another from independent games, by Newcombe's method."""
    value = new.value - old.value
    below = np.hypot(new.value - new.low, old.high - old.value)
    above = np.hypot(new.high - new.value, old.value - old.low)
    return Estimate(value, value - below, value + above, "+" + new.style.lstrip("+"))


def outcomes(results):
    style = _percent(len(results))
    return {name: Estimate(*row, style) for name, row in win_rates(results).iterrows()}


def unbroken(estimate):
    """A narrow column may break a line before an interval, but not inside it."""
    value, bracket, interval = str(estimate).partition("(")
    return value + bracket + interval.replace(" ", "\N{NO-BREAK SPACE}")


def table(runs, *, wins=True, **measures):
    """A row for each run: who won, and each of `measures`, which are functions of a run."""
    rows = {}
    for name, results in runs.items():
        found = outcomes(results) if wins else {}
        found |= {key.replace("_", " "): measure(results) for key, measure in measures.items()}
        found |= {"games": f"{len(results):,}", "seed": results.attrs["seed"]}
        rows[name] = {key: unbroken(value) for key, value in found.items()}
    return pd.DataFrame(rows.values(), index=pd.Index(list(rows))).fillna("")


def draw(ax, labels, series, joined=True):
    """Estimates as marks with error bars: a mark for each label, in each named series."""
    for n, (name, estimates) in enumerate(series.items()):
        value, low, high = np.array([estimate[:3] for estimate in estimates]).T
        x = np.arange(len(labels)) + 0.07 * (n - (len(series) - 1) / 2)
        bars = np.abs([value - low, high - value])
        ax.errorbar(x, value, bars, fmt=MARKERS[n] + "-" * joined, capsize=3, label=name)
    ax.set_xticks(range(len(labels)), labels)
    ax.set_xlim(-0.5, len(labels) - 0.5)
    ax.grid(axis="y")
    if estimates[0].style.endswith("%"):
        ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def chart(title, labels, series, *, x, y, zero=True):
    _, ax = plt.subplots()
    draw(ax, labels, series)
    ax.set(title=title, xlabel=x, ylabel=y)
    if zero:
        ax.axhline(0, color="0.4", linewidth=0.8)
    if len(series) > 1:
        ax.legend()
    plt.show()


def headline(figure, title):
    figure.suptitle(title, x=0.01, ha="left", fontweight="bold", fontsize=12)


def panels(title, contents, *, x, y):
    """Charts side by side on one scale. `contents` maps a heading to its labels and series."""
    figure, axes = plt.subplots(1, len(contents), sharey=True, figsize=(8.5, 3.9))
    for ax, (heading, (labels, series)) in zip(axes, contents.items(), strict=True):
        draw(ax, labels, series)
        ax.set_title(heading, fontweight="normal")
        ax.tick_params(axis="x", labelsize=9.5)
    axes[0].set_ylabel(y)
    axes[0].set_ylim(bottom=0)
    axes[-1].legend()
    headline(figure, title)
    figure.supxlabel(x, fontsize=11)
    plt.show()


def plot_outcomes(title, groups, x="the bot in both seats", ties=True):
    """Who won, with a panel for each heading. `groups` maps a heading to runs by name."""
    names = {"player 1": "player 1 wins", "player 2": "player 2 wins"}
    if ties:
        names["no winner"] = "tie"
    contents = {}
    for heading, runs in groups.items():
        rates = [outcomes(results) for results in runs.values()]
        series = {label: [rate[side] for rate in rates] for side, label in names.items()}
        contents[heading] = list(runs), series
    panels(title, contents, x=x, y="share of games")
