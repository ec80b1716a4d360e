"""Checking arguments, and the words that messages share."""

import operator
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from numbers import Real
from typing import Any


def listing(values: Iterable[object], last: str = "or", empty: str = "nothing") -> str:
    """The values in a sentence: "a, b or c"."""
    *rest, final = [str(value) for value in values] or [empty]
    return f"{', '.join(rest)} {last} {final}" if rest else final


def plural(count: float, noun: str) -> str:
    """A number of things: "1 game", "2.5 points" or "10,000 games"."""
    number = f"{int(count):,}" if count % 1 == 0 else f"{count:,g}"
    return f"{number} {noun}{'' if count == 1 else 's'}"


def player_name(seat: int) -> str:
    """What people call a seat: seat 0 is "Player 1"."""
    return "Chance" if seat < 0 else f"Player {seat + 1}"


def suggestion(word: str, known: Iterable[str]) -> str:
    """A question to add to an error, if `word` looks like a misspelling."""
    close = get_close_matches(word.lower(), list(known), n=1)
    return f" (did you mean {close[0]!r}?)" if close else ""


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def whole_number(name: str, value: Any, least: int, most: int | None = None) -> int:
    """`value` as a plain int, or a ValueError that says what the argument `name` must be."""
    try:
        number = None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        number = None
    if number is None or number < least or (most is not None and number > most):
        span = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
        raise ValueError(f"{name} must be a whole number {span}, not {value!r}")
    return number


def one_of(name: str, value: Any, choices: Sequence[Any]) -> Any:
    """The choice that equals `value`, so that NumPy's numbers and strings become plain ones."""
    if isinstance(choices, range):
        return whole_number(name, value, choices[0], choices[-1])
    if value not in choices:
        raise ValueError(f"{name} must be {listing(map(repr, choices))}, not {value!r}")
    return choices[choices.index(value)]
