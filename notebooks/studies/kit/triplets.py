"""The figures of the Triplets study."""

import numpy as np

from kit.trials import Estimate, Z, chart, lead, mean, panels


def plot_places(title, points):
    """`points` has a row for each game, and a column for each place in a row's order of play."""
    labels = [f"{place}\nplayer {2 - place % 2}" for place in points]
    series = {"points": [mean(points[place]) for place in points]}
    chart(title, labels, series, x="which piece of its row it was", y="triplets a game")


def plot_handover(title, ladders):
    series = {bot: [lead(results) for results in runs.values()] for bot, runs in ladders.items()}
    rows = list(next(iter(ladders.values())))
    x = "rows that player 2 opens, counting from the top"
    chart(title, rows, series, x=x, y="player 1's lead, in triplets")


def per_row(runs, rows=6):
    """The lead lost with each of the top rows handed over: the slope of a least-squares line."""
    offsets = np.arange(rows + 1) - rows / 2
    weights = -offsets / (offsets**2).sum()
    leads = [runs[n].score_0 - runs[n].score_1 for n in range(rows + 1)]
    slope = weights @ [games.mean() for games in leads]
    reach = Z * np.sqrt(weights**2 @ [games.sem() ** 2 for games in leads])
    return Estimate(slope, slope - reach, slope + reach)


def plot_seats(title, runs):
    """`runs` is keyed by who plays and how the board fills."""
    contents = {}
    for (who, placement), results in runs.items():
        seats = range(results.attrs["seats"])
        _, series = contents.setdefault(who, ([seat + 1 for seat in seats], {}))
        series[f"by {placement}"] = [mean(results[f"score_{seat}"]) for seat in seats]
    panels(title, contents, x="player", y="triplets a game")
