"""Numbers as a reader wants them."""

import math

from gamelib._analysis.stats.intervals import Estimate


def spell(value: Estimate, percent: bool = True, signed: bool = False) -> str:
    """An estimate and its interval, to as many places as the interval deserves."""
    if math.isnan(value.estimate):
        return "no games"
    scale = 100 if percent else 1
    width = (value.high - value.low) * scale
    if not math.isfinite(width):
        return f"{value.estimate * scale:.4g}{'%' if percent else ''} (one game)"
    places = 0 if width >= 10 else 1 if percent or width >= 1 else 2
    places += not percent and width < 0.02 and abs(value.estimate) < 0.1
    style = f"{'+' if signed else ''}z,.{places}f"
    estimate, low, high = (format(number * scale, style) for number in value[:3])
    return f"{estimate}{'%' if percent else ''} ({low} to {high})"


def percentage(fraction: float) -> str:
    return f"{fraction * 100:.2g}%" if fraction < 0.1 else f"{fraction * 100:.3g}%"


def roughly(value: float, percent: bool) -> str:
    """For a figure's title, when its bars give the intervals."""
    number = 100 * value if percent else value
    return format(number, "z,.0f" if abs(number) >= 10 else "z.2g") + "%" * percent


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    """To one figure, since no more can be promised."""
    if seconds < 60:
        return "under a minute"
    size, unit = next(
        (size, unit)
        for size, unit, most in ((60, "minute", 55), (3600, "hour", 36), (86400, "day", math.inf))
        if seconds / size < most
    )
    return "about " + counted(max(round(float(f"{seconds / size:.1g}")), 1), unit)
