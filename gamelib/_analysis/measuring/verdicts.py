"""From an interval and a tolerance to plain words, or to the games that are still needed."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from gamelib._analysis.measuring.measures import Measured, is_win_rate
from gamelib._analysis.stats.intervals import Estimate, z_score
from gamelib._analysis.stats.words import counted, percentage, spell

#: More games are enough if they would settle the question four times in five.
_POWER_FACTOR = 1 + z_score(0.6) / z_score(0.95)
#: The tolerance is meant for seats that win at least this share of the games, on average.
_USUAL_WINS = 0.25
#: With this share of games undecided, a game is no contest.
_NO_CONTEST = 0.9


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
    # No number of games settles a value that is exactly at the tolerance, but a rough estimate
    # that falls there has probably done so by luck.
    distance = max(abs(value.estimate - tolerance), min(reach / 4, tolerance), tolerance / 10)
    in_all = value.games * (_POWER_FACTOR * reach / distance) ** 2
    more = max(in_all - value.games, value.games / 2, 10)
    return int(round(more, 1 - math.floor(math.log10(more))))


def strictness(found: Mapping[str, Estimate]) -> float:
    """What the tolerance is multiplied by: where wins are rare, a small gap is a large share."""
    rates = [value.estimate for name, value in found.items() if is_win_rate(name)]
    average = max(sum(rates), 1 / found["no winner"].games) / len(rates)
    return min(average / _USUAL_WINS, 1)


def is_seldom_won(found: Mapping[str, Estimate]) -> bool:
    return found["no winner"].estimate > _NO_CONTEST


def fairness(measured: Measured, tolerance: float) -> Verdict:
    found = measured.estimates
    rates = {name: value.estimate for name, value in found.items() if is_win_rate(name)}
    best, worst = (pick(rates, key=rates.__getitem__) for pick in (max, min))
    gap, drawn, limit = found["seat gap"], found["no winner"], tolerance * strictness(found)
    places = ".0%" if rates[best] >= 0.1 else ".1%"
    who_won = f"{best.capitalize()} {rates[best]:{places}} of games and {worst} "
    who_won += format(rates[worst], places)
    repeats = repeated(measured.games, len(measured.table))
    if measured.mixed:
        why = (
            "The seats had different players, so a better player looks like a better seat. "
            "To judge the game, give every seat the same bot, or let people change seats."
        )
        return Verdict("undecided", 0, f"{repeats}{who_won}. {why}")
    verdict, more = judge(gap, limit, "fair", "unfair")
    if is_seldom_won(found):
        words = f"{repeats}{spell(drawn)} of games have no winner." + f" {who_won}." * (gap.low > 0)
        verdict, more = judge(drawn, _NO_CONTEST, "undecided", "no contest")
        more *= not repeats
        return Verdict(verdict, more, words + _what_next(more))
    allowed = f"{percentage(limit)} allowed"
    if limit < 0.95 * tolerance:
        allowed += f" when only {1 - drawn.estimate:.0%} of games have a winner"
    words = {
        "fair": f"The gap between the seats' win rates is {spell(gap)}, within the {allowed}.",
        "unfair": f"{who_won}: a gap of {spell(gap)}, beyond the {allowed}.",
        "undecided": f"The gap between the seats' win rates is {spell(gap)}, against {allowed}.",
    }[verdict]
    if repeats:  # more of the same would settle nothing
        return Verdict(verdict, 0, repeats + words)
    return Verdict(verdict, more, words + _what_next(more))


def repeated(distinct: int, games: int) -> str:
    if distinct == games:
        return ""
    return (
        f"Games repeat: the {games:,} games hold only "
        f"{counted(distinct, 'distinct game')}, and no more are counted. "
    )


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
