"""How a game of Solo goes, exactly: probability flows from the empty board to the fuller ones."""

import math
from collections.abc import Mapping
from functools import lru_cache
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from gamelib._model.game import TIE
from gamelib._model.validation import one_of
from gamelib._system.progress import ProgressBar
from gamelib.games import solo
from gamelib.games.solo import Array, Shaker

if TYPE_CHECKING:
    from gamelib.games.terzetto import Terzetto

Chances = Mapping[str, float] | None
_MARBLES = pd.RangeIndex(0, solo.MARBLES + 1, 3, name="marbles")


def fit_rates(game: "Terzetto", play: str, chances: Chances = None) -> pd.DataFrame:
    _, fits = _follow(*_settings(game, play, chances))
    names = [pattern.name for pattern in solo.shaker_of(game)]
    return pd.DataFrame(fits, _MARBLES[:-1], ["any", *names], copy=True)


def marbles_placed(game: "Terzetto", play: str, chances: Chances = None) -> "pd.Series[float]":
    ended, _ = _follow(*_settings(game, play, chances))
    return pd.Series(ended, _MARBLES, name=f"{play} play", copy=True)


def _settings(game: "Terzetto", play: str, chances: Chances) -> tuple[Shaker, int, bool, bool]:
    best = one_of("play", play, ("random", "best")) == "best"
    if not game._shipped:
        raise ValueError(
            f"the exact figures are for Solo as published, and {type(game).__name__} may change "
            "its rules: estimate them with simulate"
        )
    if game.variant != "solo":
        raise ValueError('the exact figures are for one board: use Terzetto(variant="solo")')
    shaker = solo.shaker_of(game) if chances is None else _loaded(solo.shaker_of(game), chances)
    return shaker, game.misses, best, chances is None


def _loaded(shaker: Shaker, chances: Mapping[str, float]) -> Shaker:
    """The same patterns with other chances. A pattern that is left out never comes up."""
    if not hasattr(chances, "keys"):
        raise TypeError("chances must be a dictionary from each pattern to its weight or tally")
    weights, names = dict(chances), [pattern.name for pattern in shaker]
    for name, weight in weights.items():
        if name not in names:
            raise ValueError(f"chances has {name!r}, which is not one of the patterns {names}")
        if not isinstance(weight, Real) or not 0 <= float(weight) < math.inf:
            raise ValueError(f"chances[{name!r}] must be a number, 0 or more, not {weight!r}")
    if not (total := sum(map(float, weights.values()))):
        raise ValueError("chances must give at least one pattern a weight above 0")
    return tuple(p._replace(chance=float(weights.get(p.name, 0)) / total) for p in shaker)


@lru_cache(maxsize=32)
def _follow(shaker: Shaker, misses: int, best: bool, usual: bool) -> tuple[Array, Array]:
    """By marbles placed: the chance of ending there, and the share of shakes that fit."""
    # A real shaker may favour a pattern over its mirror image, and then a flipped board has other
    # chances. Its tables are large and seldom wanted twice, so they stay out of the cache.
    boards = solo.all_boards(flips=usual, on_disk=usual)
    if best:
        values = solo.solved(shaker, misses)[1] if usual else solo.work_back(boards, shaker, misses)
    chances = np.array([pattern.chance for pattern in shaker])
    arrivals = np.zeros(len(boards.free))  # the chance that the game reaches each board
    arrivals[-1] = 1
    ended, shaken = np.zeros((2, len(_MARBLES)))
    fitted = np.zeros((len(_MARBLES), 1 + len(shaker)))
    with ProgressBar(len(arrivals), title="Following every game of Solo") as bar:
        for marbles, batch in reversed(list(boards.batches())):
            reached = batch.start + np.flatnonzero(arrivals[batch])
            choices = [boards.placings(boards.free[reached], pattern) for pattern in shaker]
            if best:
                choices = [_best_of(before, after, values) for before, after in choices]
            counts = np.array([np.bincount(b, minlength=len(reached)) for b, _ in choices])
            hit, miss = chances @ (counts > 0), chances @ (counts == 0)
            fit = hit / (hit + miss)  # exactly 1 where everything fits, whatever the rounding
            shakes = arrivals[reached] * solo.shakes_made(fit, misses)
            for (before, after), count, chance in zip(choices, counts, chances, strict=True):
                np.add.at(arrivals, after, (shakes * chance / np.maximum(count, 1))[before])
            ended[marbles // 3] += (arrivals[reached] * (1 - fit) ** misses).sum()
            shaken[marbles // 3] += shakes.sum()
            fitted[marbles // 3] += (np.vstack([fit, counts > 0]) * shakes).sum(axis=1)
            bar.update(batch.stop - batch.start)
    if usual:  # each board stood for its mirror image too, where the mirrored patterns fit
        mirrored = [1 + shaker.index(solo.mirror_image(pattern, shaker)) for pattern in shaker]
        fitted = (fitted + fitted[:, [0, *mirrored]]) / 2
    shaken[shaken == 0] = np.nan  # some shakers never get this far
    return ended, np.minimum(fitted[:-1] / shaken[:-1, None], 1)


def _best_of(before: Array, after: Array, values: Array) -> tuple[Array, Array]:
    """Keep only the placings that are best on their board."""
    worth, best = values[after], np.zeros(before.max(initial=0) + 1)
    np.maximum.at(best, before, worth)
    kept = worth >= best[before] * (1 - TIE)
    return before[kept], after[kept]
