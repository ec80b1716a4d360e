"""The program that runs one student's code, and logs each step before it begins."""

import faulthandler
import json
import os
import sys
from pathlib import Path
from typing import IO, Any

import psutil

from gamelib._teaching.exercises import judge
from gamelib._teaching.hand_ins.entries import enter


def _follow(steps: list[Any], patience: float, log: IO[str]) -> None:
    def write(**entry: object) -> None:
        print(json.dumps(entry), file=log, flush=True)

    namespace = {"__name__": "__main__", "display": print}
    waiting = {subject for action, subject, _ in steps if action != "run"}
    for number, (action, subject, cell) in enumerate(steps):
        if not waiting:
            break
        if action != "run" and subject not in waiting:
            continue
        write(step=number)
        faulthandler.dump_traceback_later(patience, exit=True)  # in case the marker has gone
        try:
            if action == "run":
                exec(subject, namespace)
                continue
            verdict = (judge if action == "judge" else enter)(subject, namespace)
            write(step=number, name=subject, verdict=(verdict.status, verdict.message))
            if verdict.status != "wrong":
                waiting.remove(subject)
        except BaseException as error:
            reason = f"stopped with {type(error).__name__}: {error}"
            if action == "run":
                write(step=number, problem=f"Cell {cell} {reason}.")
            else:
                write(step=number, name=subject, verdict=("wrong", f"It {reason}."))
    write(finished=True)


if __name__ == "__main__":
    job, log = map(Path, sys.argv[1:])
    with log.open("a") as file:
        _follow(**json.loads(job.read_text()), log=file)
    for child in psutil.Process().children(recursive=True):
        child.kill()
    os._exit(0)  # without waiting for the student's threads
