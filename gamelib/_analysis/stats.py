"""Confidence intervals, and how they are written out. Nothing here knows any game's rules."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gamelib._system.progress import with_progress

_RESAMPLES = 100


class Estimate(NamedTuple):
    """A measured value, its interval, and the number of games that it rests on."""

    estimate: float
    low: float
    high: float
    games: int

    def excludes(self, value: float) -> bool:
        return value < self.low or value > self.high

    def times(self, factor: float) -> "Estimate":
        low, high = sorted([factor * self.low, factor * self.high])
        return Estimate(factor * self.estimate, low, high, self.games)


UNKNOWN = Estimate(math.nan, math.nan, math.nan, 0)


def z_score(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


def t_score(confidence: float, freedom: int) -> float:
    from scipy.special import stdtrit  # slow to import, and `win_rates` does not need it

    return float(stdtrit(freedom, (1 + confidence) / 2))


def are_repeats(distinct: int, games: int, by_chance: object) -> bool:
    """Whether players are merely repeating themselves, so that equal games should count once.

    Where luck plays a part, games that happen to be the same all count.
    """
    return distinct == 1 or (2 * distinct <= games and not by_chance)


def bonferroni(confidence: float, claims: int) -> float:
    """The confidence that each of several claims needs, if all of them are to hold at once."""
    return 1 - (1 - confidence) / max(claims, 1)


# Intervals from games.


def wilson(successes: ArrayLike, trials: ArrayLike, confidence: float = 0.95) -> tuple[Any, Any]:
    """Wilson's score interval for a rate. It stays sound near 0 and 1, and for few trials."""
    hits, n = np.asarray(successes, float), np.asarray(trials, float)
    z = z_score(confidence)
    centre = (hits + z * z / 2) / (n + z * z)
    half = z * np.sqrt(hits * (n - hits) / n + z * z / 4) / (n + z * z)
    return np.where(hits == 0, 0.0, centre - half)[()], np.where(hits == n, 1.0, centre + half)[()]


def share(happened: ArrayLike, confidence: float = 0.95) -> Estimate:
    """How often something happened, given True or False for each game."""
    flags = np.asarray(happened, dtype=bool)
    if not flags.size:
        return UNKNOWN
    low, high = wilson(int(flags.sum()), flags.size, confidence)
    return Estimate(float(flags.mean()), float(low), float(high), flags.size)


def mean(
    values: ArrayLike,
    *,
    within: tuple[float, float] = (-math.inf, math.inf),
    step: float = 1.0,
    strata: ArrayLike | None = None,
) -> Estimate:
    """Student's 95% interval for a mean, a little wider for what a small sample may have missed.

    A few games can all agree by luck. So, as Wilson's interval does, this allows for unseen games
    that differ by `step`. Games in different `strata`, such as seatings, differ by design, and
    that difference is not counted as noise.
    """
    sample = np.asarray(values, dtype=float)
    count = len(sample)
    if not count:
        return UNKNOWN
    centre = float(sample.mean())
    if count == 1:
        return Estimate(centre, *within, count)
    residuals, freedom = sample - centre, count - 1
    if strata is not None:
        _, stratum, sizes = np.unique(strata, return_inverse=True, return_counts=True)
        if sizes.min() > 1:
            residuals = sample - (np.bincount(stratum, sample) / sizes)[stratum]
            freedom = count - len(sizes)
    variance = float((residuals**2).sum()) / freedom
    unseen = (z_score(0.95) * step / count) ** 2
    half = t_score(0.95, freedom) * math.sqrt(variance / count + unseen)
    return Estimate(centre, max(centre - half, within[0]), min(centre + half, within[1]), count)


def excess(more: int, fewer: int, games: int, confidence: float = 0.95) -> Estimate:
    """How much more often one outcome came than another, with Bonett and Price's interval."""
    p, q = (more + 1) / (games + 2), (fewer + 1) / (games + 2)
    half = z_score(confidence) * math.sqrt((p + q - (p - q) ** 2) / (games + 2))
    return Estimate((more - fewer) / games, max(p - q - half, -1), min(p - q + half, 1), games)


def widest_gap(wins: Sequence[int], games: int, confidence: float = 0.95) -> Estimate:
    """The highest win rate minus the lowest.

    The interval covers every pair of seats at once. So it still holds, although the best and the
    worst seat were picked after seeing the games.
    """
    pairs = list(combinations(sorted(wins), 2))
    each = bonferroni(confidence, len(pairs))
    gap = highest([excess(more, fewer, games, each) for fewer, more in pairs])
    return gap._replace(low=max(gap.low, 0.0))


def bootstrap(
    statistic: Callable[[pd.DataFrame], float], games: pd.DataFrame, confidence: float = 0.95
) -> Estimate:
    """Any function of a table of games, with a standard error from resampling the games."""
    value, count = float(statistic(games.copy())), len(games)
    if count == 1:
        return Estimate(value, -math.inf, math.inf, count)
    rng = np.random.default_rng(games.attrs.get("seed") or 0)
    rounds = with_progress(range(_RESAMPLES), "samples", "interval")
    again = [statistic(games.take(rng.integers(count, size=count))) for _ in rounds]
    error = float(pd.Series(again, dtype="Float64").std())
    error = error or z_score(confidence) / count  # the games may agree by luck, as in `mean`
    half = t_score(confidence, min(_RESAMPLES, count) - 1) * error
    return Estimate(value, value - half, value + half, count)


# Intervals from other intervals.


def highest(values: Sequence[Estimate]) -> Estimate:
    """The highest of several values whose intervals all hold at once."""
    centres, lows, highs, games = zip(*values, strict=True)
    return Estimate(max(centres), max(lows), max(highs), min(games))


def _total(values: Sequence[Estimate]) -> Estimate:
    """The sum of independent estimates, with their intervals combined by Newcombe's method."""
    centre = sum(value.estimate for value in values)
    below = math.hypot(*(value.estimate - value.low for value in values))
    above = math.hypot(*(value.high - value.estimate for value in values))
    return Estimate(centre, centre - below, centre + above, sum(value.games for value in values))


def average(values: Sequence[Estimate]) -> Estimate:
    return _total(values).times(1 / len(values))


def difference(new: Estimate, old: Estimate) -> Estimate:
    return _total([new, old.times(-1)])._replace(games=min(new.games, old.games))


def games_needed(value: Estimate, limit: float) -> int:
    """About how many more games would put the whole interval on one side of `limit`.

    That many are enough four times in five, if the truth is what was measured.
    """
    half = max(value.high - value.estimate, value.estimate - value.low)
    # No number of games settles a value that is exactly at the limit. But a rough estimate that
    # falls there has probably done so by luck, so the distance is never taken to be tiny.
    distance = max(abs(value.estimate - limit), min(half / 4, limit), limit / 10)
    # A gap that is exactly the half-width would be seen only half the time, so allow more.
    power = 1 + z_score(0.6) / z_score(0.95)
    more = max(value.games * ((power * half / distance) ** 2 - 1), value.games / 2, 10)
    return int(round(more, 1 - math.floor(math.log10(more))))


def format_estimate(value: Estimate, percent: bool = True, signed: bool = False) -> str:
    """Such as "34.1% (33.4 to 34.8)". A wider interval gets fewer decimal places."""
    if math.isnan(value.estimate):
        return "no games"
    scale, unit = (100, "%") if percent else (1, "")
    width = (value.high - value.low) * scale
    if not math.isfinite(width):
        return f"{value.estimate * scale:.4g}{unit} (one game)"
    places = 0 if width >= 10 else 1
    if width < 1 and not percent:
        places = 3 if width < 0.02 and abs(value.estimate) < 0.1 else 2
    style = f"{'+' if signed else ''}z,.{places}f"
    estimate, low, high = (format(number * scale, style) for number in value[:3])
    return f"{estimate}{unit} ({low} to {high})"
