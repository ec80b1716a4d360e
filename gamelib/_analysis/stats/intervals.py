"""Confidence intervals."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

_RESAMPLES = 100


def wilson(successes: ArrayLike, trials: ArrayLike, confidence: float = 0.95) -> tuple[Any, Any]:
    """Wilson's score interval for a rate. It stays sound near 0 and 1, and for few trials."""
    hits, n = np.asarray(successes, float), np.asarray(trials, float)
    z = z_score(confidence)
    centre = (hits + z * z / 2) / (n + z * z)
    half = z * np.sqrt(hits * (n - hits) / n + z * z / 4) / (n + z * z)
    return np.where(hits == 0, 0.0, centre - half)[()], np.where(hits == n, 1.0, centre + half)[()]


class Estimate(NamedTuple):
    """A measured value, its interval, and how many games it rests on."""

    estimate: float
    low: float
    high: float
    games: int

    def leaves_out(self, value: float) -> bool:
        return value < self.low or value > self.high


UNKNOWN = Estimate(math.nan, math.nan, math.nan, 0)


def share(happened: ArrayLike, confidence: float = 0.95) -> Estimate:
    """How often something happened, given True or False for each game."""
    flags = np.asarray(happened, dtype=bool)
    if not flags.size:
        return UNKNOWN
    low, high = wilson(int(flags.sum()), flags.size, confidence)
    return Estimate(float(flags.mean()), float(low), float(high), flags.size)


def mean(
    values: ArrayLike,
    confidence: float = 0.95,
    *,
    within: tuple[float, float] = (-math.inf, math.inf),
    step: float = 1.0,
    strata: ArrayLike | None = None,
) -> Estimate:
    """Student's interval for a mean, widened as Wilson's is for what a sample may have missed.

    A few games may all agree by luck, so the variance allows for unseen ones that differ by
    `step`. Games in different `strata`, such as seatings, differ by design and not by chance.
    """
    sample = pd.Series(np.asarray(values, dtype=float))
    count = len(sample)
    if not count:
        return UNKNOWN
    centre = float(sample.mean())
    if count == 1:
        return Estimate(centre, *within, count)
    groups = sample.groupby(np.zeros(count) if strata is None else np.asarray(strata))
    if groups.size().min() < 2:
        groups = sample.groupby(np.zeros(count))
    freedom = count - groups.ngroups
    variance = float(((sample - groups.transform("mean")) ** 2).sum()) / freedom
    unseen = (z_score(confidence) * step / count) ** 2
    reach = t_score(confidence, freedom) * math.sqrt(variance / count + unseen)
    return Estimate(centre, max(centre - reach, within[0]), min(centre + reach, within[1]), count)


def excess(more: int, fewer: int, games: int, confidence: float = 0.95) -> Estimate:
    """How much likelier one outcome is than another, with Bonett and Price's interval."""
    p, q = (more + 1) / (games + 2), (fewer + 1) / (games + 2)
    reach = z_score(confidence) * math.sqrt((p + q - (p - q) ** 2) / (games + 2))
    return Estimate((more - fewer) / games, max(p - q - reach, -1), min(p - q + reach, 1), games)


def widest_gap(wins: Sequence[int], games: int, confidence: float = 0.95) -> Estimate:
    """The best seat's win rate less the worst's.

    The pairs of seats share the risk of error, so it does not matter that the best and the worst
    were picked after seeing the games.
    """
    pairs = list(combinations(sorted(wins), 2))
    gaps = [excess(more, fewer, games, shared(confidence, len(pairs))) for fewer, more in pairs]
    gap = highest(gaps)
    return gap._replace(low=max(gap.low, 0.0))


def highest(values: Sequence[Estimate]) -> Estimate:
    """The highest of several values whose intervals hold all at once."""
    estimates, lows, highs, games = zip(*values, strict=True)
    return Estimate(max(estimates), max(lows), max(highs), min(games))


def resampled(
    statistic: Callable[[pd.DataFrame], Any], games: pd.DataFrame, confidence: float = 0.95
) -> Estimate:
    """Any function of the games gets its standard error from resampling them."""
    value, count = float(statistic(games.copy())), len(games)
    if count == 1:
        return Estimate(value, -math.inf, math.inf, count)
    rng = np.random.default_rng(games.attrs.get("seed") or 0)
    again = [statistic(games.take(rng.integers(count, size=count))) for _ in range(_RESAMPLES)]
    spread = float(pd.Series(again, dtype="Float64").std())
    spread = spread or z_score(confidence) / count  # the games may agree by luck, as in `mean`
    reach = t_score(confidence, min(_RESAMPLES, count) - 1) * spread
    return Estimate(value, value - reach, value + reach, count)


def average(values: Sequence[Estimate]) -> Estimate:
    """The mean of independent estimates, with their intervals combined as in `difference`."""
    centre = sum(value.estimate for value in values) / len(values)
    below = math.hypot(*(value.estimate - value.low for value in values)) / len(values)
    above = math.hypot(*(value.high - value.estimate for value in values)) / len(values)
    return Estimate(centre, centre - below, centre + above, sum(value.games for value in values))


def difference(new: Estimate, old: Estimate) -> Estimate:
    """`new` less `old`, from independent games, by Newcombe's way of combining two intervals."""
    change = new.estimate - old.estimate
    below = math.hypot(new.estimate - new.low, old.high - old.estimate)
    above = math.hypot(new.high - new.estimate, old.estimate - old.low)
    return Estimate(change, change - below, change + above, min(new.games, old.games))


def shared(confidence: float, claims: int) -> float:
    """The confidence that each of several claims needs, for all to hold at once (Bonferroni)."""
    return 1 - (1 - confidence) / max(claims, 1)


def z_score(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


def t_score(confidence: float, freedom: int) -> float:
    from scipy import stats  # slow to import, and win_rates can do without it

    return float(stats.t.ppf((1 + confidence) / 2, freedom))
