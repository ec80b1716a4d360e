"""What a doubling of search effort gains."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from gamelib._analysis.measuring.measures import winners
from gamelib._analysis.running.arguments import seed_for
from gamelib._analysis.stats.intervals import Estimate, difference, mean, share
from gamelib._bots.mcts import MCTS
from gamelib._bots.named import Bot, bot
from gamelib._core.game import Game, sides_of

#: `simulate`, with all but the bots, the number of games and the seed filled in.
Run = Callable[[Sequence[Bot], int, int], pd.DataFrame]


def doubling(run: Run, game: Game, simulations: int, games: int, seed: int) -> Estimate:
    """The win rate of a bot with twice `simulations`, less that of a bot with `simulations`."""
    weak, strong = MCTS(simulations=simulations), MCTS(simulations=2 * simulations)
    return _gain(run, game, weak, strong, games, seed_for(seed, simulations))


def over_random(run: Run, game: Game, simulations: int, games: int, seed: int) -> Estimate:
    """What the doublings start from. They gain little if this search already plays well."""
    return _gain(run, game, bot("random"), MCTS(simulations=simulations), games, seed_for(seed, 0))


def _gain(run: Run, game: Game, weak: Bot, strong: Bot, games: int, seed: int) -> Estimate:
    sides = sides_of(game)
    each = -(-games // max(sides, 2))
    if sides == 1:
        old, new = (
            share(winners(run([player], each, seed_for(seed, n))) == 0)
            for n, player in enumerate((weak, strong))
        )
        return difference(new, old)._replace(games=2 * each)
    gains = []
    for side in range(sides):
        bots = [strong if seat % sides == side else weak for seat in range(game.seats)]
        winner = winners(run(bots, each, seed_for(seed, side)))
        gains.append(np.select([winner == side, winner >= 0], [1, -1 / (sides - 1)]))
    seating = np.repeat(range(sides), each)
    return mean(np.concatenate(gains), within=(-1, 1), strata=seating)


def average(gains: Sequence[Estimate]) -> Estimate:
    """The mean of independent estimates, with their intervals combined as in `difference`."""
    centre = sum(gain.estimate for gain in gains) / len(gains)
    below = math.hypot(*(gain.estimate - gain.low for gain in gains)) / len(gains)
    above = math.hypot(*(gain.high - gain.estimate for gain in gains)) / len(gains)
    return Estimate(centre, centre - below, centre + above, sum(gain.games for gain in gains))
