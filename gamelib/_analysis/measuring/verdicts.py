"""From an interval and a tolerance to plain words, or to the games that are still needed."""

import math
from typing import NamedTuple

from gamelib._analysis.showing.findings import percentage, spell
from gamelib._analysis.stats.intervals import Estimate, z_score

#: More games are enough if they would settle the question four times in five.
_POWER_FACTOR = 1 + z_score(0.6) / z_score(0.95)


class Verdict(NamedTuple):
    verdict: str
    more_games: int
    text: str


def judge(value: Estimate, tolerance: float, within: str, beyond: str) -> tuple[str, int]:
    """A verdict needs the whole interval on one side of the tolerance."""
    if value.high <= tolerance:
        return within, 0
    if value.low > tolerance:
        return beyond, 0
    return "undecided", games_needed(value, tolerance)


def games_needed(value: Estimate, tolerance: float) -> int:
    """About how many more games would settle it, if the truth is what was measured."""
    reach = max(value.high - value.estimate, value.estimate - value.low)
    # No number of games settles a value that is exactly at the tolerance.
    distance = max(abs(value.estimate - tolerance), tolerance / 10)
    in_all = value.games * (_POWER_FACTOR * reach / distance) ** 2
    more = max(in_all - value.games, value.games / 2, 10)
    return int(round(more, 1 - math.floor(math.log10(more))))


def fairness(found: dict[str, Estimate], tolerance: float) -> Verdict:
    rates = {name: value.estimate for name, value in found.items() if name.endswith(" wins")}
    best, worst = (pick(rates, key=rates.__getitem__) for pick in (max, min))
    gap, limit = found["seat gap"], percentage(tolerance)
    verdict, more = judge(gap, tolerance, "fair", "unfair")
    if verdict == "fair":
        words = f"The gap between seats is {spell(gap)} of games, within the {limit} allowed."
    elif verdict == "unfair":
        words = (
            f"{best.capitalize()} {rates[best]:.0%} of games and {worst} {rates[worst]:.0%}: "
            f"a gap of {spell(gap)}, beyond the {limit} allowed."
        )
    else:
        words = f"The gap between seats is {spell(gap)} of games, against {limit} allowed."
    return Verdict(verdict, more, words + _what_next(more))


def skill_pays(gain: Estimate, tolerance: float, step: str) -> Verdict:
    verdict, more = judge(gain, tolerance, "pays little", "pays")
    words = (
        f"{step} gains {spell(gain, signed=True)} in win rate, "
        f"where {percentage(tolerance)} would count."
    )
    if verdict == "undecided" and gain.low > 0:
        words += " It does help: the question is how much."
    return Verdict(verdict, more, words + _what_next(more))


def _what_next(more: int) -> str:
    return f" About {more:,} more games should settle it." if more else ""
