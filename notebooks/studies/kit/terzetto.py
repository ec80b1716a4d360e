"""The figures and tables of the Terzetto study."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from gamelib import MCTS, Terzetto, simulate
from kit import QUICK, trials
from kit.trials import edge, excess, headline, share, unbroken


def trial(game, bots, games, seed):
    """`simulate`. The tests play a few games, and compile neither a search nor a house rule."""
    seats = bots if isinstance(bots, list) else [bots] * game.seats
    if QUICK and type(game) is Terzetto:
        return simulate(game, ["greedy" if isinstance(b, MCTS) else b for b in seats], 4, seed=seed)
    return trials.trial(game, bots, games, seed)


def contest(game, bot, rival, games, seed):
    """+1, 0 or -1 for `bot` in each game. It starts half of them, and the rest use `seed + 1`."""
    first = trial(game, [bot, rival], games // 2, seed)
    second = trial(game, [rival, bot], games // 2, seed + 1)
    leads = [*(first.score_0 - first.score_1), *(second.score_1 - second.score_0)]
    results = pd.Series(np.sign(leads))
    results.attrs["seeds"] = f"{seed}, {seed + 1}"
    return results


def contest_table(contests):
    rows = {
        name: {
            "won": share(results > 0),
            "tied": share(results == 0),
            "lost": share(results < 0),
            "won less lost": margin(results),
            "games": f"{len(results):,}",
            "seeds": results.attrs["seeds"],
        }
        for name, results in contests.items()
    }
    return pd.DataFrame(rows).T.map(unbroken)


def margin(results):
    return excess(results > 0, results < 0)


def ties(results):
    return share(results.winner.isna())


def percent(frame):
    return frame.map("{:.1%}".format)


def plot_cliff(title, game):
    figure, (left, right) = plt.subplots(1, 2, figsize=(8.5, 3.6))
    for play, marker, shift in ("random", "o", -0.6), ("best", "s", 0.6):
        left.plot(game.fit_rates(play)["any"], marker=marker, label=f"{play} play")
        placed = game.marbles_placed(play).loc[9:]
        hatch = "//" if play == "best" else None
        right.bar(placed.index + shift, placed, 1.2, hatch=hatch, edgecolor="white")
    left.set(xlabel="marbles on the board", ylabel="shakes that fit", xticks=range(0, 24, 3))
    right.set(xlabel="marbles placed before the first pass", ylabel="share of boards")
    right.set_xticks(range(9, 27, 3))
    for ax in left, right:
        ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        ax.grid(axis="y")
    left.legend()
    headline(figure, title)
    plt.show()


def _points(move):
    return [("abcde".index(cell[0]), int(cell[1]) - 1) for cell in move[2:].split(",")]


def plot_openings(title, openings):
    """`openings` maps each pattern to the Solo value of each of its placings."""
    figure, axes = plt.subplots(2, 7, figsize=(9, 3.9))
    ranked = sorted(openings.values(), key=lambda values: -max(values.values()))
    for ax, values in zip(axes.flat, ranked, strict=False):
        best = max(values.values())
        turns = [_points(move) for move in values if values[move] > best - 1e-12]
        cells = min(turns, key=np.sum)  # the one nearest a1
        ax.scatter(*np.mgrid[:5, :5], s=120, color="#dccfb0")
        ax.scatter(*zip(*cells, strict=True), s=150, edgecolor="black")
        ax.set(xlim=(-0.6, 4.6), ylim=(-0.6, 4.6), aspect=1, xticks=[], yticks=[])
        ax.set(facecolor="#f1ead8", xlabel=f"{best:.1%}\nworst {min(values.values()):.1%}")
        ax.spines[:].set_visible(False)
    axes.flat[-1].remove()
    headline(figure, title)
    plt.show()


def plot_rules(title, chances):
    figure, ax = plt.subplots(figsize=(8.5, 3))
    bars = ax.barh(list(chances), list(chances.values()))
    ax.bar_label(bars, fmt="{:.1%}", padding=3)
    ax.set(xlabel="exact chance of filling the board", xlim=(0, 0.29))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.invert_yaxis()
    headline(figure, title)
    plt.show()


def is_even(results):
    """Whether the interval for the starter's edge includes zero."""
    return edge(results).low < 0 < edge(results).high
