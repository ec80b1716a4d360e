"""Small helpers and pictures for lesson 5."""

import numpy as np

from gamelib import Triplets, gallery

from .charts import BLUE, Chart

SMALL_TRIPLETS = Triplets(columns=6, rows=6, colours=1, placement="gravity", starting_rule=False)


def tempting_position():
    """Blue can score at once, but has something more urgent to do."""
    cells = ["c1", "c2", "a1", "d1", "a2", "f1", "e1", "e2", "b1", "d2", "f2", "b2", "e3", "e4"]
    return SMALL_TRIPLETS.start().play(*(f"{'BO'[n % 2]}@{cell}" for n, cell in enumerate(cells)))


def neighbours(cell):
    """The names of the eight cells around this one, whether or not they are on the board."""
    column, row = ord(cell[0]), int(cell[1:])
    return [f"{chr(column + x)}{row + y}" for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


def share_of_points(points):
    """The mean of some games' points, and its 95% interval.

    The interval is Agresti and Coull's idea: two imagined wins and two losses keep it honest
    when a few games all go the same way.
    """
    padded = np.array([*points, 0, 0, 1, 1])
    margin = 1.96 * padded.std() / np.sqrt(len(padded))
    return np.mean(points), max(0, padded.mean() - margin), min(1, padded.mean() + margin)


def in_words(points):
    share, low, high = share_of_points(points)
    return (
        f"{share:.0%} of the points in {len(points)} games (95% interval {low:.0%} to {high:.0%})"
    )


def plot_ratings(state, ratings, depth):
    """A position beside a bar for each move's rating. The best are solid."""
    moves = sorted(ratings)
    best = [move for move in moves if ratings[move] == max(ratings.values())]
    title = f"Looking {depth} move{'s' * (depth > 1)} ahead, Blue chooses {' or '.join(best)}"
    chart = Chart(title, "Blue's move", "Blue's lead at that depth", size=(8.8, 3.8))
    board = chart.figure.add_axes((0, 0, 0.42, 1))
    board.imshow(gallery([state]))
    board.axis("off")
    chart.figure.get_layout_engine().set(rect=(0.43, 0, 0.57, 1))
    board.set_in_layout(False)
    colours = [BLUE if move in best else "white" for move in moves]
    bars = chart.ax.bar(moves, [ratings[move] for move in moves], color=colours, edgecolor=BLUE)
    chart.ax.bar_label(bars, fmt=lambda value: f"{value:g}".replace("-", "−"), padding=2)
    chart.ax.axhline(0, color="0.4", lw=0.8)
    chart.ax.set(ylim=(-4.8, 2.8), yticks=range(-4, 3))
    return chart
