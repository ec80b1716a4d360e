"""One step of one student's notebook, in the process that is given over to it."""

import os
from typing import Any, Literal, NamedTuple

from gamelib._system.workers import end_within
from gamelib._teaching.exercises import judge
from gamelib._teaching.hand_ins.entries import enter

Purpose = Literal["judge", "enter"]

_namespace: dict[str, Any] = {"__name__": "__main__", "display": print}


class Step(NamedTuple):
    """Run a cell's statement, judge the exercise of a name, or enter the bot of that name."""

    action: Literal["run"] | Purpose
    subject: str
    cell: int


def begin() -> int:
    """Return the process's number, once this module's imports are paid for."""
    return os.getpid()


def take(step: Step, folder: str, seconds: float) -> tuple[str, str]:
    """A verdict's status and message, or else "failed" and what went wrong."""
    end_within(2 * seconds + 60)
    os.chdir(folder)
    os.environ["MPLBACKEND"] = "Agg"
    try:
        if step.action == "run":
            exec(step.subject, _namespace)
            return "solved", ""
        verdict = (judge if step.action == "judge" else enter)(step.subject, _namespace)
        return verdict.status, verdict.message
    except BaseException as error:
        return "failed", f"stopped with {type(error).__name__}: {error}"
