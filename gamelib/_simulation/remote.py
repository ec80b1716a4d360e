"""Playing batches in another process: one of our own, or an executor's."""

import os
import traceback
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple, TypeVar

from gamelib._simulation.batches import Batch, Job
from gamelib._simulation.fingerprint import Fingerprint
from gamelib._simulation.parcels import Parcel, Unsendable, pack, unpack
from gamelib._system import workers
from gamelib._system.stopping import check_stop

T = TypeVar("T")
_IMPORTED_AS = uuid.uuid4().hex
#: Unpickling a class where it was defined would overwrite it, so jobs that stay here are looked up.
_at_home: dict[str, Callable[[int, int], Batch]] = {}
#: In a worker: the job that it last played.
_current: dict[str, tuple[Job, "Snapshot"]] = {}


class KeepsNotes(Unsendable):
    def __str__(self) -> str:
        return "a rule or bot changes its own variables as it plays"


class WorkerFailed(Exception):
    """A traceback as text, since the error itself may not survive the trip."""


class Snapshot:
    """A job's rules and bots as they were at one moment."""

    def __init__(self, job: Job) -> None:
        self.things = job.start, job.bots
        self.fingerprints = [Fingerprint(thing) for thing in self.things]
        self.has_users_code = any(fingerprint.modules for fingerprint in self.fingerprints)

    def check(self) -> None:
        """What a bot notes in one process, its copy in another would never know."""
        for thing, then in zip(self.things, self.fingerprints, strict=True):
            try:
                same = not then.modules or Fingerprint(thing).key == then.key
            except RuntimeError:  # a dictionary is changing at this very moment
                same = False
            if not same:
                raise KeepsNotes


class Order(NamedTuple):
    name: str
    sender: tuple[str, int]
    seed: int
    parcels: list[Parcel]


def order_for(job: Job, snapshot: Snapshot | None) -> Order:
    parcels = list(map(pack, snapshot.things, snapshot.fingerprints)) if snapshot else []
    return Order(uuid.uuid4().hex, (_IMPORTED_AS, os.getpid()), job.seed, parcels)


@contextmanager
def order_for_executor(
    job: Job, play_here: Callable[[int, int], Batch], executor: Executor
) -> Iterator[Order]:
    order = order_for(job, None if isinstance(executor, ThreadPoolExecutor) else Snapshot(job))
    _at_home[order.name] = play_here
    try:
        yield order
    finally:
        del _at_home[order.name]


def call_on(executor: Executor, function: Callable[..., T], *arguments: Any) -> T:
    future = executor.submit(function, *arguments)
    try:
        while not wait([future], timeout=0.1).done:
            check_stop()
        return future.result()
    finally:
        future.cancel()


class Reply(NamedTuple):
    outcome: Batch | Exception | None
    printed: str = ""

    def batch(self) -> Any:
        if isinstance(self.outcome, Exception):
            raise self.outcome
        print(self.printed, end="")
        return self.outcome


def play(order: Order, first: int, count: int) -> Reply:
    """Runs on the worker. With no games to play, it only gets ready."""
    if order.sender == (_IMPORTED_AS, os.getpid()):
        return Reply(_at_home[order.name](first, count) if order.name in _at_home else None)
    printed = workers.Printed()
    try:
        with printed.capturing() if workers.is_worker() else nullcontext():
            job, snapshot = _current.get(order.name) or _open(order)
            batch = job.play(first, count) if count else None
        snapshot.check()
    except Unsendable as reason:
        return Reply(reason)
    except Exception:
        return Reply(WorkerFailed(traceback.format_exc()))
    return Reply(batch, printed.text() if count else "")


def _open(order: Order) -> tuple[Job, Snapshot]:
    start, bots = (unpack(parcel)[0] for parcel in order.parcels)
    job = Job(start, bots, order.seed)
    opened = job, Snapshot(job)
    job.compile()
    _current.clear()
    _current[order.name] = opened
    return opened
