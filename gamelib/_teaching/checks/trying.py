"""What the checks share: comparing an answer with the right one, and with typical mistakes."""

import math
import reprlib
from collections.abc import Callable
from numbers import Real
from typing import Any

from gamelib import IllegalMove

Answer = Callable[..., Any]

_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 60


class Hint(Exception):
    """The answer is wrong, and this says how to get nearer."""


class Unsolved(Exception):
    """The exercise is as it was handed out."""


def shown(value):
    return f"{value:.4g}" if isinstance(value, float) else _SHORT.repr(value)


def same(got, wanted):
    if isinstance(wanted, Real):
        return isinstance(got, Real) and math.isclose(got, wanted, rel_tol=1e-6, abs_tol=1e-12)
    if isinstance(wanted, dict):  # an entry that is left out counts as zero
        return isinstance(got, dict) and all(
            same(got.get(key, 0), wanted.get(key, 0)) for key in {*got, *wanted}
        )
    return type(got) is type(wanted) and got == wanted


def expect(case, got, wanted, advice, *mistakes):
    """Pass if `got` is `wanted`. Each mistake is a wrong value and the advice that it calls for."""
    if not same(got, wanted):
        advice = next((text for value, text in mistakes if same(got, value)), advice)
        raise Hint(f"For {case} you gave {shown(got)}, and it should be {shown(wanted)}. {advice}")


def as_list(got, description):
    """Any collection will do, whether a list, a tuple, a set or a generator."""
    if isinstance(got, str) or not hasattr(got, "__iter__"):
        raise Hint(f"Return {description}, not {shown(got)}.")
    return list(got)


def legal_move(answer, state, *more):
    """The move that a student's bot chooses, if the rules allow it."""
    move = answer(state, *more)
    if not isinstance(move, str):
        example = state.moves()[0]
        raise Hint(f"Return one move from state.moves(), such as {example!r}, not {shown(move)}.")
    try:
        state.play(move)
    except IllegalMove as error:
        turn = len(state.history) + 1
        raise Hint(f"On move {turn} you {error}. Choose from state.moves().") from None
    return move
