"""The figures of the three game notebooks, kept here so that their cells stay short."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from matplotlib.ticker import PercentFormatter
from scipy.stats import binomtest

from gamelib import pattern_picture, tricole_picture

plt.style.use(Path(__file__).parents[2] / "figures.mplstyle")


def _put(ax, picture, xy, height, **where):
    """Draw a picture, `height` points tall, centred on a point of the axes."""
    pixels = np.asarray(picture)
    image = OffsetImage(pixels, zoom=height / len(pixels))
    ax.add_artist(AnnotationBbox(image, xy, frameon=False, annotation_clip=False, **where))


def win_chart(rates, title):
    """A bar for each row of `win_rates`, with its interval."""
    _, ax = plt.subplots(figsize=(7.5, 2.2))
    errors = [rates.rate - rates.low, rates.high - rates.rate]
    colours = [f"C{seat}" for seat in range(len(rates) - 1)] + ["0.65"]
    bars = ax.barh(rates.index.str.capitalize(), rates.rate, xerr=errors, color=colours)
    labels = [f"{row.rate:.1%} ({row.low:.1%} to {row.high:.1%})" for row in rates.itertuples()]
    ax.bar_label(bars, labels, padding=6)
    ax.invert_yaxis()
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set(title=title, xlabel="Share of games, with its 95% interval", xlim=(0, 0.7))


def rate_chart(outcomes, title, xlabel, ylabel):
    """The share of True in each group of a grouped Series, with its 95% interval as a band."""
    shares, counts = outcomes.mean(), zip(outcomes.sum(), outcomes.size(), strict=True)
    low, high = np.transpose([binomtest(k, n).proportion_ci(method="wilson") for k, n in counts])
    _, ax = plt.subplots()
    ax.fill_between(shares.index, low, high, alpha=0.25, label="95% interval")
    ax.plot(shares, marker="o", markersize=3)
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set(title=title, xlabel=xlabel, ylabel=ylabel, ylim=(0, None))
    ax.legend()


def _heat(ax, table, text):
    ax.imshow(table, cmap="Blues", vmin=0, vmax=np.max(table), aspect="auto")
    for (row, column), value in np.ndenumerate(table):
        colour = "white" if value > 0.6 * np.max(table) else "black"
        ax.text(column, row, text(value), ha="center", va="center", color=colour, size=9)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)


def board_chart(values, title):
    """A number for each cell of an 8×8 board."""
    table = [[values.get(f"{x}{y}", 0) for x in "abcdefgh"] for y in range(8, 0, -1)]
    _, ax = plt.subplots(figsize=(5.6, 4.8))
    _heat(ax, np.array(table), "{:.1f}".format)
    ax.set(title=title, xlabel="Triplets completed on each cell, per 100 games")
    ax.set_xticks(range(8), "abcdefgh")
    ax.set_yticks(range(8), range(8, 0, -1))


def fit_chart(fits, title):
    """A row for each number of marbles placed, and a column for each pattern."""
    _, ax = plt.subplots(figsize=(8.5, 4.2))
    _heat(ax, fits.to_numpy(), "{:.0%}".format)
    ax.set(title=title, ylabel="Marbles on the board", xticks=[])
    ax.set_yticks(range(len(fits)), fits.index)
    ax.set_xlabel("The pattern shaken", labelpad=42)
    for column, pattern in enumerate(fits):
        below = {"xybox": (0, -22), "boxcoords": "offset points"}
        _put(ax, pattern_picture(pattern), (column, len(fits) - 0.5), 34, **below)


def tricole_chart(shares, title, columns=14):
    """Every tricole as a picture, with a percentage under it."""
    rows = -(-len(shares) // columns)
    _, ax = plt.subplots(figsize=(10.5, 0.56 * rows + 0.4))
    for n, (tricole, share) in enumerate(shares.items()):
        row, column = divmod(n, columns)
        _put(ax, tricole_picture(tricole), (column, row), 18)
        ax.text(column, row + 0.42, f"{share:.0%}", ha="center", va="center", size=9)
    ax.set(title=title, xlim=(-0.5, columns - 0.5), ylim=(rows - 0.3, -0.4))
    ax.axis("off")


def seat_chart(rates, title):
    """The `win_rates` of several games, side by side."""
    figure, axes = plt.subplots(1, len(rates), figsize=(8.5, 3), sharey=True)
    for ax, (game, table) in zip(axes, rates.items(), strict=True):
        errors = [table.rate - table.low, table.high - table.rate]
        bars = ax.bar(
            ["First", "Second", "Tie"], table.rate, yerr=errors, color=["C0", "C1", "0.65"]
        )
        ax.bar_label(bars, [f"{rate:.1%}" for rate in table.rate])
        ax.set(xlabel=type(game).__name__)
        ax.margins(y=0.12)
    axes[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes[0].set(ylabel="Share of games won")
    figure.suptitle(title, x=0.01, ha="left", weight="bold", size=12)
