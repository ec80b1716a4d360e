"""Boards and pictures for lesson 2."""

import numpy as np

from gamelib import Terzetto, gallery, pattern_picture

from .charts import BLUE, GREEN, ORANGE, Chart
from .estimates import rate_interval


def _solo_board(placements):
    """The game of Solo in which each shake happened to suit the next of these placements."""
    state = Terzetto(variant="solo").start()
    for placement in placements.split():
        shaken = (state.play(shake) for shake in state.moves())
        state = next(after for after in shaken if placement in after.moves()).play(placement)
    return state


def three_boards():
    return {
        "tidy": _solo_board("R@a1,a2,a3 B@b1,b2,b3 Y@c1,c2,c3 G@d1,d2,d3 P@e1,e2,e3"),
        "central": _solo_board("P@b2,c3,d2 B@a3,b3,b4 Y@c4,d3,e4 R@c1,c2,d1 G@c5,d5,e3"),
        "ragged": _solo_board("G@c1,d1,e2 P@b2,b4,d3 B@a3,b1,c3 R@c5,d5,e5 Y@a4,a5,b5"),
    }


def show_patterns(chances):
    captions = [f"{round(84 * chance)}/84" for chance in chances.values()]
    return gallery(map(pattern_picture, chances), captions, columns=7)


def show_fits(state):
    """A board beside the 13 patterns. Those that do not fit it are faded."""
    fits, chances = state.fit_chances(), state.game.patterns()
    chance = sum(fits.values())
    title = f"With {state.scores[0]} marbles here, {round(84 * chance)} of the 84 shakes fit"
    chart = Chart(f"{title}: {chance:.0%}", size=(7.5, 4.2))
    chart.ax.set(xlim=(-4.6, 4.6), ylim=(2.7, -0.6))
    chart.ax.axis("off")
    chart.paste(gallery([state]), -2.6, 1.05, 0.33)
    for n, pattern in enumerate(chances):
        row, column = divmod(n, 5)
        chart.paste(pattern_picture(pattern), column, row, 0.38, 1 if fits[pattern] else 0.2)
        shakes = f"{round(84 * chances[pattern])}/84"
        label, ink = (shakes, "black") if fits[pattern] else ("no fit", "0.45")
        chart.ax.text(column, row + 0.45, label, ha="center", color=ink)
    return chart


def plot_fit_rates(reached, random, best):
    """`reached` is how many simulated games got as far as each number of marbles."""
    chart = Chart(
        "Good placing pays off on the last three shakes",
        "marbles already on the board",
        "chance that the next shake fits",
    )
    marbles = list(random.index)
    chart.ax.plot(best, "s-", color=GREEN, label="best play, exact")
    chart.ax.plot(random, "-", color=BLUE, label="random play, exact")
    rates = np.array([reached[m + 3] / reached[m] for m in marbles])
    lows, highs = np.transpose([rate_interval(reached[m + 3], reached[m]) for m in marbles])
    label = "random play, simulated (95% intervals are smaller than the dots)"
    errors = np.abs([rates - lows, highs - rates])
    chart.ax.errorbar(marbles, rates, errors, fmt="o", color=ORANGE, label=label)
    chart.ax.set(xticks=marbles, ylim=(0, 1.05))
    chart.percentages(chart.ax.yaxis)
    chart.ax.legend(loc="lower left")
    return chart


def plot_waits(percent=25):
    """The exact distribution of the number of games up to and including the first win."""
    chance = percent / 100
    games = np.arange(1, max(20, int(4 / chance)) + 1)
    chart = Chart(
        f"Winning {percent}% of games, the mean wait is {1 / chance:.3g} but the likeliest is 1",
        "the game that brings the first win",
        "probability",
    )
    chart.ax.bar(games, (1 - chance) ** (games - 1) * chance, 0.8 if percent > 5 else 1)
    chart.ax.axvline(1 / chance, color="black", linestyle="--", label="mean")
    chart.ax.locator_params(axis="x", integer=True)
    chart.ax.set_xlim(0.3, len(games) + 0.7)
    chart.ax.legend()
    return chart
