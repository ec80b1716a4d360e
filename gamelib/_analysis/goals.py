"""What a sweep ranks by."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from gamelib._analysis.measuring.measures import seat_gap, winners
from gamelib._analysis.stats.intervals import Estimate, share, t_score
from gamelib._core.options import listing, suggestion

_RESAMPLES = 100


@dataclass(frozen=True)
class Goal:
    name: str
    #: What is measured. Less of it is better, except for a user's function.
    quantity: str
    measure: Callable[[pd.DataFrame, float], Estimate]
    built_in: bool = True


def _fairness(results: pd.DataFrame, confidence: float) -> Estimate:
    if results.attrs["sides"] == 1:
        raise ValueError(f"{results.attrs['game']} has one player, so it cannot be the fairest")
    return seat_gap(results, confidence)


def _draws(results: pd.DataFrame, confidence: float) -> Estimate:
    return share(winners(results) < 0, confidence)


_GOALS = {
    "fairest": Goal("fairest", "seat gap", _fairness),
    "fewest draws": Goal("fewest draws", "no winner", _draws),
}


def as_goal(goal: str | Callable[[pd.DataFrame], float]) -> Goal:
    if callable(goal):
        name = getattr(goal, "__name__", "<lambda>").replace("<lambda>", "goal")
        return Goal(f"highest {name}", name, lambda table, c: _bootstrap(goal, table, c), False)
    if not isinstance(goal, str) or goal not in _GOALS:
        raise ValueError(
            f"goal must be {listing([*map(repr, _GOALS), 'a function of a table of games'])}, "
            f"not {goal!r}{suggestion(str(goal), _GOALS)}"
        )
    return _GOALS[goal]


def _bootstrap(
    goal: Callable[[pd.DataFrame], Any], results: pd.DataFrame, confidence: float
) -> Estimate:
    """Any function of the games gets its standard error from resampling them."""
    value, count = goal(results.copy()), len(results)
    if not isinstance(value, Real) or not math.isfinite(value):
        shown = value if np.ndim(value) == 0 else f"a {type(value).__name__}"
        raise ValueError(
            f"the goal must return one finite number, but gave {shown} for {results.attrs['game']}"
        )
    rng = np.random.default_rng(results.attrs["seed"])
    again = [goal(results.take(rng.integers(count, size=count))) for _ in range(_RESAMPLES)]
    spread = float(pd.Series(again, dtype="Float64").std())
    reach = t_score(confidence, min(_RESAMPLES, count) - 1) * spread
    return Estimate(float(value), float(value) - reach, float(value) + reach, count)
