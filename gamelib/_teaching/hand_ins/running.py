"""Running hand-ins, each in a process that can be stopped whatever it is doing."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import psutil

from gamelib._system.progress import progress_bar
from gamelib._system.workers import cores
from gamelib._teaching.exercises import BOT, EXERCISES
from gamelib._teaching.hand_ins.reading import HandIn, sets_answer

MOST_MEMORY = 2_000_000_000
MOST_RUNS = 5
_START_UP = 120  # seconds for Python itself, which are not the student's

#: What to do: "run" a cell's statement, "judge" an exercise, or "enter" the bot.
Step = tuple[str, str, int]
Purpose = Literal["judge", "enter"]


@dataclass
class Outcome:
    #: For each exercise, its status and its message. An entered bot's message is its pickle.
    answers: dict[str, tuple[str, str]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def run_all(hand_ins: Sequence[HandIn], purpose: Purpose, seconds: float) -> list[Outcome]:
    stop, outcomes = threading.Event(), []
    with (
        ThreadPoolExecutor(min(4, cores())) as pool,
        progress_bar(len(hand_ins), "notebooks") as bar,
    ):
        try:
            for outcome in pool.map(lambda one: _run(one, purpose, seconds, stop), hand_ins):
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
    steps: list[Step] = [("run", code, cell) for cell, code in hand_in.statements]
    steps += [(purpose, name, last.get(name, sys.maxsize)) for name in names]
    return sorted(steps, key=lambda step: step[2]) + [s for s in steps if s[0] != "run"]


def _run(hand_in: HandIn, purpose: Purpose, seconds: float, stop: threading.Event) -> Outcome:
    """After a step that hangs or crashes, start again without it."""
    outcome = Outcome(problems=list(hand_in.problems))
    names = [n for n in EXERCISES.get(hand_in.lesson, ()) if purpose == "judge" or n == BOT]
    steps = _plan(hand_in, purpose, names)
    for _ in range(MOST_RUNS):
        if stop.is_set() or all(action == "run" for action, _, _ in steps):
            break
        log, failure = _attempt(steps, seconds, stop)
        for entry in log:
            if "verdict" in entry:
                outcome.answers[entry["name"]] = tuple(entry["verdict"])
            elif "problem" in entry:
                outcome.problems.append(entry["problem"])
        if not failure:
            break
        action, subject, cell = culprit = steps[log[-1]["step"]]
        if action == "run":
            outcome.problems.append(f"Cell {cell} {failure}.")
        else:
            outcome.answers[subject] = "wrong", f"It {failure}."
        settled = {name for name, (status, _) in outcome.answers.items() if status == "solved"}
        steps = [s for s in steps if s != culprit and (s[0] == "run" or s[1] not in settled)]
    for name in names:
        outcome.answers.setdefault(name, ("wrong", f"Not reached in {MOST_RUNS} tries."))
    return outcome


def _attempt(steps: list[Step], seconds: float, stop: threading.Event) -> tuple[list[Any], str]:
    """One process's log, and what cut it short, if anything did."""
    paths = [str(Path(__file__).resolve().parents[3]), os.environ.get("PYTHONPATH", "")]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        job, log, desk = (Path(temporary, name) for name in ("job", "log", "desk"))
        job.write_text(json.dumps({"steps": steps, "patience": seconds + _START_UP}))
        log.touch()
        desk.mkdir()
        with psutil.Popen(
            [sys.executable, "-m", "gamelib._teaching.hand_ins.steps", job, log],
            cwd=desk,
            env={**os.environ, "MPLBACKEND": "Agg", "PYTHONPATH": os.pathsep.join(paths)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process:
            try:
                failure = _watch(process, log, seconds, stop)
            finally:
                _end(process)
        entries = [json.loads(line) for line in log.read_text().split("\n")[:-1]]
    if not entries:
        raise RuntimeError(f"marking needs a second Python, and {sys.executable} {failure}")
    return entries, "" if "finished" in entries[-1] else failure


def _watch(process: psutil.Popen, log: Path, seconds: float, stop: threading.Event) -> str:
    """Each step that the log reports sets the clock going again."""
    size, deadline = 0, time.monotonic() + _START_UP
    while process.poll() is None and not stop.wait(0.2):
        if log.stat().st_size > size:
            size, deadline = log.stat().st_size, time.monotonic() + seconds
        if time.monotonic() > deadline:
            return f"was stopped after {seconds:g} s"
        with suppress(psutil.Error):
            if sum(one.memory_info().rss for one in _family(process)) > MOST_MEMORY:
                return f"was stopped for using over {MOST_MEMORY / 1e9:g} GB of memory"
    return "ended Python"


def _family(process: psutil.Process) -> list[psutil.Process]:
    """On Windows, a virtual environment's Python is only a launcher for the real one."""
    return [*process.children(recursive=True), process]


def _end(process: psutil.Process) -> None:
    with suppress(psutil.Error):
        for one in _family(process):
            with suppress(psutil.Error):
                one.kill()
