"""Running hand-ins, each in a process that can be stopped whatever it is doing."""

import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

from gamelib._system.progress import progress_bar
from gamelib._system.workers import Lost, Worker, cores
from gamelib._teaching.exercises import BOT, EXERCISES
from gamelib._teaching.hand_ins.reading import HandIn, sets_answer
from gamelib._teaching.hand_ins.steps import Purpose, Step, begin, take

MOST_MEMORY = 2_000_000_000
MOST_TRIES = 5


@dataclass
class Outcome:
    #: For each exercise, its status and its message. An entered bot's message is its pickle.
    answers: dict[str, tuple[str, str]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def run_all(hand_ins: Sequence[HandIn], purpose: Purpose, seconds: float) -> list[Outcome]:
    stop, outcomes = threading.Event(), []
    runs = [_Run(hand_in, purpose, seconds, stop) for hand_in in hand_ins]
    with ThreadPoolExecutor(min(4, cores())) as pool, progress_bar(len(runs), "notebooks") as bar:
        try:
            for outcome in pool.map(_Run.finish, runs):
                outcomes.append(outcome)
                bar.update()
        finally:
            stop.set()
    return outcomes


def _plan(hand_in: HandIn, purpose: Purpose, names: Sequence[str]) -> list[Step]:
    """Try each answer after its own cell, as its student did, and again at the end.

    A later cell may reuse one of the answer's names, or define a helper that it lacked.
    """
    last = {n: cell for cell, code in hand_in.statements for n in names if sets_answer(code, n)}
    code = [Step("run", statement, cell) for cell, statement in hand_in.statements]
    trials = [Step(purpose, name, last.get(name, sys.maxsize)) for name in names]
    return sorted(code + trials, key=lambda step: step.cell) + trials


class _Run:
    def __init__(
        self, hand_in: HandIn, purpose: Purpose, seconds: float, stop: threading.Event
    ) -> None:
        names = [n for n in EXERCISES.get(hand_in.lesson, ()) if purpose == "judge" or n == BOT]
        unreached = dict.fromkeys(names, ("wrong", f"Not reached in {MOST_TRIES} tries."))
        self.outcome = Outcome(unreached, list(hand_in.problems))
        self.steps, self.waiting = _plan(hand_in, purpose, names), set(names)
        self.seconds, self.stop = seconds, stop

    def finish(self) -> Outcome:
        """After a step that hangs or crashes, start again without it."""
        for _ in range(MOST_TRIES):
            if self.waiting and not self.stop.is_set():
                with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                    worker = Worker()  # a new one, since no student may inherit another's state
                    try:
                        self._attempt(worker, folder)
                    finally:
                        worker.kill()
        return self.outcome

    def _attempt(self, worker: Worker, folder: str) -> None:
        self.pid = worker.call(begin)
        for step in self.steps:
            if not self.waiting or (step.action != "run" and step.subject not in self.waiting):
                continue
            self.deadline, self.fault = time.monotonic() + self.seconds, "ended Python"
            try:
                self._note(
                    step, *worker.call(take, step, folder, self.seconds, watch=self._is_over)
                )
            except Lost:
                self._note(step, "failed", self.fault)
                self.steps = [other for other in self.steps if other != step]
                if step.action != "run":
                    self.waiting.remove(step.subject)
                return
        self.waiting.clear()

    def _note(self, step: Step, status: str, message: str) -> None:
        if step.action == "run":
            if status == "failed":
                self.outcome.problems.append(f"Cell {step.cell} {message}.")
        elif status == "failed":
            self.outcome.answers[step.subject] = "wrong", f"It {message}."
        else:
            self.outcome.answers[step.subject] = status, message
            if status != "wrong":
                self.waiting.remove(step.subject)

    def _is_over(self, _: str) -> bool:
        import psutil  # which a browser lacks

        if time.monotonic() > self.deadline or self.stop.is_set():
            self.fault = f"was stopped after {self.seconds:g} s"
            return True
        with suppress(psutil.Error):
            if psutil.Process(self.pid).memory_info().rss > MOST_MEMORY:
                self.fault = f"was stopped for using over {MOST_MEMORY / 1e9:g} GB of memory"
                return True
        return False
