"""`check(function)` tries a student's answer, and says how it went without ever raising."""

import html
import traceback
from dataclasses import dataclass
from importlib import import_module

from .trying import Hint, Unsolved

#: Each lesson's module of checks, and its exercises. A check has the name of its exercise.
EXERCISES = {
    "counting": ("count_lines", "mirror", "burnside", "score_limit"),
    "probability": ("chance_of_repeat", "given_a_fit", "chance_of_stopping", "games_until_sure"),
    "monte_carlo": ("average_length", "games_for_margin", "coverage", "false_alarm"),
    "game_trees": ("count_games", "best_moves", "final_choice", "sure_win"),
    "write_a_bot": ("lowest_bot", "friends", "gift", "my_bot"),
}
_LOOKS = {
    "solved": ("✓ Correct.", "#009E73"),
    "wrong": ("✗ Not quite.", "#E69F00"),
    "unsolved": ("○ Not solved yet.", "#999999"),
}


@dataclass(frozen=True, repr=False)
class Verdict:
    status: str
    message: str

    def __repr__(self):
        return f"{_LOOKS[self.status][0]} {self.message}"

    def _repr_html_(self):
        heading, colour = _LOOKS[self.status]
        style = f"border-left: 4px solid {colour}; padding: 0.4em 0.8em"
        return f'<div style="{style}"><b>{heading}</b> {html.escape(self.message)}</div>'


def check(answer):
    """Try an exercise's function, which is recognised by its name."""
    name = getattr(answer, "__name__", None)
    lesson = next((lesson for lesson, names in EXERCISES.items() if name in names), None)
    if lesson is None:
        advice = "Give check the function itself, without brackets, and keep the name it came with."
        return Verdict("wrong", advice)
    examine = getattr(import_module(f".{lesson}", __name__), name)
    try:
        return Verdict("solved", examine(_watched(answer)))
    except Unsolved:
        return Verdict("unsolved", "Replace the ... with your code, and run this cell again.")
    except Hint as hint:
        return Verdict("wrong", str(hint))


def _watched(answer):
    """The same function, except that whatever goes wrong in it becomes a hint."""

    def call(*arguments):
        try:
            result = answer(*arguments)
        except RecursionError:
            raise Hint("Your function calls itself for ever. When should it stop?") from None
        except Exception as error:
            if isinstance(error, TypeError) and "'ellipsis'" in str(error):
                raise Unsolved from None  # the ... was used as a number
            raise Hint(_accident(error, answer)) from None
        if result is ...:
            raise Unsolved
        if result is None:
            raise Hint("Your function returned None. Does every path through it end in a return?")
        return result

    call.__name__ = answer.__name__
    return call


def _accident(error, answer):
    file = getattr(getattr(answer, "__code__", None), "co_filename", None)
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    place = f" at the line “{own[-1].line}”" if own and own[-1].line else ""
    advice = " Is it spelt right, and have you run the cells above?"
    advice = advice if isinstance(error, NameError) else ""
    return f"Your code stopped{place} with {type(error).__name__}: {error}.{advice}"
