"""What a designer should be told even of a fair game."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping

import pandas as pd

from gamelib._analysis.measuring.measures import Measured
from gamelib._analysis.measuring.verdicts import is_seldom_won, repeated
from gamelib._analysis.stats.words import spell

_MANY_SCORELESS, MANY_DRAWN = 0.1, 0.5
#: Play has stalled if it scores less than this share of what a weaker level does.
_STALLED = 0.6
#: In simulations, roughly.
_STRENGTHS = {"random": 0, "greedy": 1, "medium": 1000, "hard": math.inf}
_FEWEST_FOR_A_SHAPE = 20


def cautions(run: Measured, levels: Mapping[str, Measured]) -> Iterator[tuple[str, str]]:
    """Each has the measure that it is about. `levels` are all those of the same game."""
    found = run.estimates
    if "seat gap" not in found and run.games < len(run.table):  # there is no verdict to say so
        yield "games", repeated(run.games, len(run.table)).strip()
    yield from _stall(
        run, {name: other for name, other in levels.items() if _is_weaker(other, run)}
    )
    if "scoreless" in found and found["scoreless"].low > _MANY_SCORELESS:
        yield "scoreless", f"Nobody scores in {spell(found['scoreless'])} of games."
    if "seat gap" in found and found["no winner"].low > MANY_DRAWN and not is_seldom_won(found):
        yield "no winner", f"Most games have no winner: {spell(found['no winner'])}."
    for name, values in run.values.items():
        if mean_misleads(values):
            yield name, _shape(name, values)


def _is_weaker(run: Measured, than: Measured) -> bool:
    """Of people and users' bots, we assume only that they play better than random."""
    strength = _strength(run)
    return strength < _strength(than) or (strength == 0 and math.isnan(_strength(than)))


def _strength(run: Measured) -> float:
    name = "" if run.mixed else run.table.attrs.get("bots", [""])[0]
    if search := re.match(r"MCTS\(simulations=(\d+)", name):
        return int(search[1])
    return _STRENGTHS.get(name, math.nan)


def _stall(run: Measured, weaker: Mapping[str, Measured]) -> Iterator[tuple[str, str]]:
    points = run.estimates.get("points")
    others = {name: r.estimates["points"] for name, r in weaker.items() if "points" in r.estimates}
    if points is not None and others and run.worth_of_a_point > 0:
        level = max(others, key=lambda name: others[name].low)
        if points.high < _STALLED * others[level].low:
            here, there = spell(points, False), spell(others[level], False)
            yield "points", f"Play stalls: a game has {here} points, against {there} with {level}."


def mean_misleads(values: pd.Series[float]) -> bool:
    """Whether a long tail drags the mean from the median, or the mean falls between two humps."""
    if len(values) < _FEWEST_FOR_A_SHAPE:
        return False
    centre, spread = values.mean(), values.std()
    step = values.drop_duplicates().sort_values().diff().min()
    dragged = abs(centre - values.median()) > max(spread / 4, abs(centre) / 4, 2 * step)
    near = ((values - centre).abs() <= spread / 2).mean()
    return bool(dragged or (near < 0.1 and spread > max(abs(centre) / 5, min(step, 1) * 2)))


def _shape(name: str, values: pd.Series[float]) -> str:
    low, median, high = values.quantile([0.1, 0.5, 0.9], interpolation="nearest")
    return (
        f"{name.capitalize()}: the mean of {values.mean():.3g} is not typical. The median is "
        f"{median:.4g}, and the middle eight games in ten range from {low:.4g} to {high:.4g}."
    )
