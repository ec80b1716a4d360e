"""The tallies and figures of the Tricole study."""

from itertools import permutations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from matplotlib.patches import RegularPolygon
from matplotlib.ticker import PercentFormatter

from gamelib import Tricole, move_table, tricole_picture
from kit.trials import MARKERS, headline, mean

HEIGHTS = dict(zip("abcde", (3, 4, 5, 4, 3), strict=True))
#: Each primary colour, with the mixed colour that lacks it.
OPPOSITES = ("BO", "RG", "YP")


def story(results):
    """A row for each game: how it opened, who scored first, and when the last point fell."""
    turns = move_table(results)
    turns["brown"] = turns.groupby(["game", "cell"]).cumcount() == 2
    turns["passed"] = turns.move == "pass"
    opening = turns[turns.turn <= 20].groupby("game")
    scoring = turns[turns.points > 0].groupby("game")
    return results.assign(
        passes=opening.passed.sum(),
        browns=opening.brown.sum(),
        first_scorer=scoring.player.first(),
        last_point=scoring.turn.max(),
    ).fillna({"last_point": 0})


def plot_scoring(title, runs):
    """The points of both players so far, turn by turn."""
    _, ax = plt.subplots()
    for (name, results), marker in zip(runs.items(), MARKERS, strict=True):
        points = move_table(results[:2000]).pivot(index="game", columns="turn", values="points")
        so_far = points.reindex(columns=range(1, 58)).fillna(0).cumsum(axis=1)
        value, low, high = np.array([mean(so_far[turn])[:3] for turn in so_far]).T
        ax.plot(so_far.columns, value, marker=marker, markevery=(6, 10), label=name)
        ax.fill_between(so_far.columns, low, high, alpha=0.2, linewidth=0)
    ax.set(title=title, xlabel="turn", ylabel="points so far, both players", ylim=(0, None))
    ax.grid(axis="y")
    ax.legend(loc="upper left")
    plt.show()


def ticked(results):
    """For each game and each tricole, whether anybody scored it."""
    scored = move_table(results)[["game", "tricoles"]].explode("tricoles").dropna()
    marks = np.zeros((len(results), len(Tricole.tricoles)), bool)
    columns = pd.Index(Tricole.tricoles)
    marks[results.index.get_indexer(scored.game), columns.get_indexer(scored.tricoles)] = True
    return pd.DataFrame(marks, columns=columns)


def family(tricole):
    """The tricoles that this one becomes when the three kinds of marker trade places."""
    swaps = (str.maketrans("".join(OPPOSITES), "".join(way)) for way in permutations(OPPOSITES))
    lines = {tricole.translate(swap) for swap in swaps}
    return tuple(t for t in Tricole.tricoles if t in lines or t[::-1] in lines)


def plot_families(title, ticks):
    """`ticks` maps a bot's name to its table from `ticked`. The first bot sets the order."""
    first = next(iter(ticks.values())).mean()
    families = sorted(set(map(family, Tricole.tricoles)), key=lambda f: (first[list(f)].mean(), f))
    _, ax = plt.subplots(figsize=(7.5, 7.5))
    for (name, marks), marker in zip(ticks.items(), MARKERS, strict=False):
        value, low, high = np.array([mean(marks[list(f)].mean(axis=1))[:3] for f in families]).T
        bars = [value - low, high - value]
        ax.errorbar(value, range(len(families)), xerr=bars, fmt=marker, label=f"{name} bots")
    for row, members in enumerate(families):
        image = OffsetImage(np.asarray(tricole_picture(members[0])), zoom=0.27)
        place = {"xycoords": ("axes fraction", "data"), "box_alignment": (1.2, 0.5)}
        ax.add_artist(AnnotationBbox(image, (0, row), frameon=False, **place))
    ax.set_yticks(range(len(families)), [" " * 14] * len(families))
    ax.set(title=title, xlim=(0, 1), ylim=(len(families) - 0.4, -0.6))
    ax.set_xlabel("games in which somebody scores it (the intervals are smaller than the marks)")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.grid()
    ax.legend(loc="upper right", frameon=True, framealpha=1)
    plt.show()


def points_by_hex(results, cells):
    """For each game and each hex, the points scored by markers played there."""
    points = move_table(results).groupby(["game", "cell"]).points.sum().unstack()
    return points.reindex(index=results.index, columns=cells).fillna(0)


def plot_hexes(title, earned):
    """`earned` maps a bot's name to its table from `points_by_hex`."""
    figure, axes = plt.subplots(1, len(earned), figsize=(8.5, 3.4))
    for ax, (name, points) in zip(axes, earned.items(), strict=True):
        for cell, value in points.mean().items():
            x = 1.5 * (ord(cell[0]) - ord("c"))
            y = 3**0.5 * (int(cell[1]) - (HEIGHTS[cell[0]] + 1) / 2)
            shade = {"facecolor": plt.cm.Blues((value - 1) / 4.5), "edgecolor": "white"}
            ax.add_patch(RegularPolygon((x, y), 6, radius=1, orientation=np.pi / 6, **shade))
            ink = "white" if value > 4.2 else "black"
            ax.text(x, y, f"{value:.1f}", ha="center", va="center", color=ink)
        ax.set(xlim=(-4.2, 4.2), ylim=(-4.5, 4.5), aspect="equal")
        ax.set_title(f"{name} bots", loc="center", fontweight="normal")
        ax.axis("off")
    headline(figure, title)
    figure.supxlabel("points scored on each hex in an average game", fontsize=11)
    plt.show()
