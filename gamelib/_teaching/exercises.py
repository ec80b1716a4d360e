"""Try a student's answer to an exercise, and say how it went."""

import html
import traceback
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from typing import Any, Literal

from gamelib._teaching.checks.games import SMALL_TRIPLETS
from gamelib._teaching.checks.trying import Answer, Hint, Unsolved

#: Each lesson's exercises in order, of which the first two are in its core.
EXERCISES = {
    "1_counting": ("count_tricoles", "mirror", "burnside", "score_limit"),
    "2_probability": ("chance_of_repeat", "games_until_sure", "chance_of_stopping", "given_a_fit"),
    "3_monte_carlo": ("average_length", "games_for_margin", "coverage", "false_alarm"),
    "4_game_trees": ("best_moves", "sure_win", "count_games", "final_choice"),
    "5_write_a_bot": ("friends", "my_bot", "gift", "count_futures"),
    "6_data": ("close_games", "biggest_moves"),
}
#: The exercise whose answer enters the class's tournament, and the game that it plays.
BOT = "my_bot"
BOT_GAME = SMALL_TRIPLETS

_LESSON_OF = {name: lesson for lesson, names in EXERCISES.items() for name in names}
_RETURN = "A function must end with return, whichever way it goes: print only shows a value."
#: What to add to an error that says this.
_ADVICE = {
    "UndefinedVariableError": 'A query sees only columns. Put in a number with f"{points}".',
    "NameError": "Is it spelt right, and have you run the cells above?",
    "'NoneType'": _RETURN,
    "'function'": "To use a function's result, call it, with its arguments in brackets.",
}
_LOOKS = {
    "solved": ("✓ Correct.", "#009E73"),
    "wrong": ("✗ Not quite.", "#E69F00"),
    "unsolved": ("○ Not solved yet.", "#999999"),
}


@dataclass(frozen=True, repr=False)
class Verdict:
    """How an answer went, and why."""

    status: Literal["solved", "wrong", "unsolved"]
    message: str

    def __repr__(self) -> str:
        return f"{_LOOKS[self.status][0]} {self.message}"

    def _repr_html_(self) -> str:
        heading, colour = _LOOKS[self.status]
        style = f"border-left: 4px solid {colour}; padding: 0.4em 0.8em"
        return f'<div style="{style}"><b>{heading}</b> {html.escape(self.message)}</div>'


def check(answer: Answer) -> Verdict:
    """Run an exercise's function, which is recognised by its name, and say how it went."""
    name = getattr(answer, "__name__", "")
    if name not in _LESSON_OF:
        advice = "Give check the function itself, without brackets, and keep the name it came with."
        return Verdict("wrong", advice)
    return judge(name, {name: answer})


def judge(name: str, namespace: Mapping[str, Any]) -> Verdict:
    """Run the function of this name, out of everything that a student's notebook has defined."""
    if not callable(namespace.get(name)):
        return Verdict("unsolved", f"There is no function called {name}.")
    topic = _LESSON_OF[name].partition("_")[2]
    examine = getattr(import_module(f"gamelib._teaching.checks.{topic}"), name)
    try:
        return Verdict("solved", examine(_watched(namespace[name])))
    except Unsolved:
        return Verdict("unsolved", "Replace the ... with your code, and run this cell again.")
    except Hint as hint:
        return Verdict("wrong", str(hint))


def _watched(answer: Answer) -> Answer:
    """The same function, except that whatever goes wrong in it becomes a hint."""

    def call(*arguments: Any) -> Any:
        try:
            result = answer(*arguments)
            if isinstance(result, Iterator):  # its errors would otherwise come later
                result = list(islice(result, 10_000))
        except Hint:
            raise
        except RecursionError:
            raise Hint("Your function calls itself for ever. When should it stop?") from None
        except (Exception, SystemExit) as error:
            if isinstance(error, TypeError) and "'ellipsis'" in str(error):
                raise Unsolved from None  # the ... was used as a number
            raise Hint(_accident(error, answer)) from None
        if result is ...:
            raise Unsolved
        if result is None:
            raise Hint(f"Your function returned None. {_RETURN}")
        return result

    return call


def _accident(error: BaseException, answer: Answer) -> str:
    file = getattr(getattr(answer, "__code__", None), "co_filename", None)
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    place = f" at the line “{own[-1].line}”" if own and own[-1].line else ""
    fault = f"{type(error).__name__}: {error}"
    advice = next((text for sign, text in _ADVICE.items() if sign in fault), "")
    return f"Your code stopped{place} with {fault}. {advice}".rstrip()
