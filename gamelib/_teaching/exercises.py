"""The lessons' exercises: run the check of a student's answer, and say how it went."""

import html
import inspect
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from gamelib._teaching import checks
from gamelib._teaching.checks import Answer, Hint

#: Each lesson's exercises, in the order of its notebook.
EXERCISES = {
    "1_counting": ("count_tricoles", "mirror", "burnside", "score_limit"),
    "2_probability": ("given_a_fit", "chance_of_repeat", "games_until_sure", "chance_of_stopping"),
    "3_monte_carlo": ("games_for_margin", "average_length", "coverage", "false_alarm"),
    "4_game_trees": ("best_moves", "sure_win", "count_games", "final_choice"),
    "5_write_a_bot": ("friends", "my_bot", "gift", "count_futures"),
    "6_data": ("close_games", "biggest_moves"),
}
#: The check of each exercise, by the exercise's name.
CHECKS = {name: getattr(checks, name) for names in EXERCISES.values() for name in names}

_RETURN = "A function must end with return, in every case: print only shows a value."
_CALL = "To use a function's result, call it: put round brackets after its name."
_PAIRS = "In the query, look for a bracket or a quote that has no partner."
#: Advice for an error, found by some words in its type or message. The first match is used.
_ADVICE = {
    "'Set' nodes": 'Put an f before the quotes, as in f"lead == {points}".',
    "cannot assign without": "To test whether two things are equal, write == and not =.",
    "TokenError": _PAIRS,
    "unterminated string": _PAIRS,
    "SyntaxError": 'Write the query like "lead >= 1 and lead <= 2". Equal is ==, and not =.',
    "UndefinedVariableError": 'A query sees only columns. Put in a number with f"{points}".',
    "expr must be a string": 'Put the whole query in quotes, such as "lead == 0".',
    "truth value of a Series": "`and`, `or` and `if` cannot test a whole column. Use query.",
    "'Triplets' object is not callable": 'The name of a column needs quotes: "game".',
    "NameError": "Check the spelling, and run the cells above. If it is text, it needs quotes.",
    "GroupBy' object is not callable": 'Pick a column with square brackets: ["points"].',
    "RecursionError": "Your function calls itself for ever. When should it stop?",
    "'NoneType'": _RETURN,
    "'function'": _CALL,
    "'method'": _CALL,
}
#: The heading and the colour for each status.
_STYLES = {
    "solved": ("✓ Correct.", "#009E73"),
    "wrong": ("✗ Not quite.", "#E69F00"),
    "unsolved": ("○ Not solved yet.", "#999999"),
}


@dataclass(frozen=True, repr=False)
class Feedback:
    """Whether an answer is right, and a message for the student."""

    status: Literal["solved", "wrong", "unsolved"]
    message: str

    def __repr__(self) -> str:
        return f"{_STYLES[self.status][0]} {self.message}"

    def _repr_html_(self) -> str:
        heading, colour = _STYLES[self.status]
        style = f"border-left: 4px solid {colour}; padding: 0.4em 0.8em"
        return f'<div style="{style}"><b>{heading}</b> {html.escape(self.message)}</div>'


class _Unsolved(Exception):
    """The answer still has the `...` that it was handed out with."""


def check(answer: Answer) -> Feedback:
    """Run an exercise's function, which is recognised by its name, and say how it went."""
    name = getattr(answer, "__name__", "")
    if name not in CHECKS:
        advice = "Give check the function itself, without brackets, and do not change its name."
        return Feedback("wrong", advice)
    return judge(answer, CHECKS[name])


def judge(answer: Answer, run_check: Callable[[Answer], str]) -> Feedback:
    """Run one of the functions in checks.py on an answer."""
    try:
        return Feedback("solved", run_check(_with_hints(answer)))
    except _Unsolved:
        return Feedback("unsolved", "Replace the ... with your code, and run this cell again.")
    except Hint as hint:
        return Feedback("wrong", str(hint))


def _with_hints(answer: Answer) -> Answer:
    """The same function, except that whatever goes wrong in it becomes a `Hint`."""

    def call(*arguments: object) -> object:
        try:
            result = answer(*arguments)
            if isinstance(result, Iterator):  # run it now, so that its errors are caught here
                result = list(islice(result, 10_000))
        except (Exception, SystemExit) as error:
            if isinstance(error, TypeError) and "'ellipsis'" in str(error):
                raise _Unsolved from None  # the ... was used as a number
            raise Hint(_explain(error, answer)) from None
        if result is ...:
            raise _Unsolved
        if result is None:
            raise Hint(f"Your function returned None. {_RETURN}")
        if inspect.isroutine(result):
            raise Hint(f"You returned the function {result.__name__} itself. {_CALL}")
        return result

    return call


def _explain(error: BaseException, answer: Answer) -> str:
    """The student's own line that failed, the error, and any advice that we have for it."""
    file = getattr(getattr(answer, "__code__", None), "co_filename", None)
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    place = f" at the line “{own[-1].line}”" if own and own[-1].line else ""
    fault = f"{type(error).__name__}: {error}"
    advice = next((text for words, text in _ADVICE.items() if words in fault), "")
    return f"Your code stopped{place} with {fault.rstrip('.')}. {advice}".rstrip()
