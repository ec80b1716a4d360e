"""Sharing a run's games among threads, processes or an executor, in batches that end quickly.

Each *lane* takes a batch, plays it or has it played, and takes the next. One lane is the calling
thread itself. What another process cannot play faithfully is handed back, and played here.
"""

import multiprocessing
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from typing import TypeVar

from gamelib._compiler.engine import engine_for, expecting
from gamelib._simulation.batches import Batch, Job
from gamelib._simulation.keys import CopyError, Pickled, source_key
from gamelib._system import parallel
from gamelib._system.progress import Printout, say_once
from gamelib._system.stopping import check_stop, interruptible

T = TypeVar("T")
#: From a worker: the batch, if it was asked for any games, or an error; and what was printed.
_Reply = tuple[Batch | Exception | None, str]

#: How long a batch should take here, and when it has to travel.
_SECONDS_HERE, _SECONDS_AWAY = 0.05, 0.3
#: A run must be this long to repay starting a thread, or each new process.
_WORTH_A_THREAD, _WORTH_A_PROCESS = 0.002, 0.25
_SMALLEST_RANDOM_BATCH, _SMALLEST_GREEDY_BATCH, _LARGEST_BATCH = 128, 32, 200_000
#: How many batches are out at once on an executor, whose size cannot be asked.
EXECUTOR_LANES = 64
_LEARNS = "a rule or bot changes its own variables as it plays"


class Runner:
    """Plays these games of a job, and hands each batch to `keep`, in any order, on this thread."""

    def __init__(self, job: Job, games: Iterable[range], keep: Callable[[Batch], None]) -> None:
        self._job, self._keep, self._waiting = job, keep, list(games)
        self._left = sum(map(len, self._waiting))
        self._lock, self._began = threading.RLock(), time.perf_counter()
        #: The seconds that a game takes, and the limits on the size of the next batch.
        self._pace, self._least, self._most = 0.0, 1, 1
        self._lanes, self._sharing = 1, True
        #: The first game that was played here. A copy of a user's code must repeat it.
        self._proof: Batch | None = None
        self._needs_proof = not (job.our_bots and job.start.game._shipped)
        self._frees_the_gil = job.our_bots and engine_for(job.start.game).compiled
        self._in_threads = self._frees_the_gil and job.in_engine
        self._key = ""
        self._pickled: Pickled | None = None

    def run(self, cores: int | None, executor: Executor | None) -> None:
        job, here = self._job, self._lane(self._play_here, _SECONDS_HERE)
        if self._in_threads:
            self._least = _SMALLEST_GREEDY_BATCH if job.greedy_seats else _SMALLEST_RANDOM_BATCH
        if executor or (cores != 1 and not self._in_threads):
            self._key = source_key(job.start, *job.bots)
        if job.in_engine or (executor and self._needs_proof):
            self._receive(next(here))  # the first batch shows the pace, and may serve as the proof
        with expecting(self._left * self._pace):
            others = self._other_lanes(cores, executor)
            own = () if executor else here
            parallel.run_lanes(own, others, self._receive, finished=lambda: not self._left)
            for batch in self._lane(self._play_here, _SECONDS_HERE):  # those handed back
                self._receive(batch)

    def _other_lanes(self, cores: int | None, executor: Executor | None) -> list[Iterator[Batch]]:
        if executor:
            self._lanes = min(2 * cores if cores else EXECUTOR_LANES, self._left)
            return [self._on_executor(executor) for _ in range(self._lanes)]
        if self._left <= 1 or 0 < self._left * self._pace < _WORTH_A_THREAD:
            return []
        self._lanes = min(cores or parallel.cores(), self._left)
        # In a pool's worker, the other cores belong to the other workers.
        in_a_pool = multiprocessing.current_process().daemon or parallel.in_worker
        if self._in_threads or (self._frees_the_gil and in_a_pool):
            return [self._lane(self._job.play, _SECONDS_HERE) for _ in range(1, self._lanes)]
        return [] if in_a_pool else [self._in_process(nth) for nth in range(1, self._lanes)]

    def _receive(self, batch: Batch) -> None:
        self._keep(batch)
        self._left -= len(batch.games)

    def _lane(self, play: Callable[[range], Batch | None], seconds: float) -> Iterator[Batch]:
        while games := self._take(seconds):
            if (batch := play(games)) is None:
                with self._lock:
                    self._waiting = sorted([games, *self._waiting], key=lambda gap: gap.start)
                return
            self._pace = (batch.seconds + 1e-6) / len(games)
            self._most = min(max(self._most, 32 * len(games)), _LARGEST_BATCH)
            yield batch

    def _take(self, seconds: float) -> range:
        """The next batch. They shrink towards the end, so that the lanes finish together."""
        with self._lock:
            if not self._waiting:
                return range(0)
            size = min(int(seconds / self._pace), self._most) if self._pace else self._most
            share = sum(map(len, self._waiting)) // (2 * self._lanes - 1)
            count = max(min(size, max(share, size // 16)), self._least)
            games, rest = self._waiting[0][:count], self._waiting[0][count:]
            self._waiting[:1] = [rest] if rest else []
            return games

    def _play_here(self, games: range) -> Batch:
        batch = interruptible(partial(self._job.play, games), patience=1)
        if self._needs_proof and not self._proof:
            self._proof = batch.part(0, 1)
        return batch

    def _in_process(self, nth: int) -> Iterator[Batch]:
        def play(games: range) -> Batch | None:
            with suppress(ChildProcessError, parallel.WorkerError):  # it will be raised here too
                return self._play_copy(worker.call, games)
            self._sharing = False
            return None

        def wait_until(ready: Callable[[], object]) -> bool:
            while self._waiting and not ready():
                time.sleep(0.01)
                check_stop()
            return bool(self._waiting)

        if wait_until(partial(self._is_worth_a_process, nth)):
            with suppress(OSError), parallel.borrow() as worker:  # there may be no processes
                if wait_until(lambda: self._proof or not self._needs_proof):
                    play(range(0))  # no game should wait while the worker starts and compiles
                    yield from self._lane(play, _SECONDS_AWAY)

    def _is_worth_a_process(self, nth: int) -> bool:
        elapsed = time.perf_counter() - self._began
        to_come = self._left * self._pace if elapsed > 0.02 else 0  # the first games are slow
        is_long = elapsed + to_come > nth * _WORTH_A_PROCESS
        return is_long or (elapsed > 0.01 and bool(parallel.idle()))

    def _on_executor(self, executor: Executor) -> Iterator[Batch]:
        def play(games: range) -> Batch | None:
            if isinstance(executor, ThreadPoolExecutor):
                return call_on(executor, self._job.play, games)
            try:
                return self._play_copy(partial(call_on, executor), games, strict=True)
            except parallel.WorkerError as error:
                self._job.play(games)  # to raise the same error, with its traceback
                raise RuntimeError(
                    f"a worker failed where this process did not:\n{error}"
                ) from None

        return self._lane(play, _SECONDS_AWAY)

    def _play_copy(
        self, call: Callable[..., _Reply], games: range, strict: bool = False
    ) -> Batch | None:
        """None if no copy can play them. If `strict`, an unfaithful copy is an error."""
        things = self._job.start, *self._job.bots
        try:
            with self._lock:
                if not self._sharing:
                    return None
                self._pickled = self._pickled or Pickled(*things)
            reply, printed = None, ""
            if self._pickled.key == self._key:
                reply, printed = call(
                    _play_there, self._pickled, self._job.seed, self._proof, games
                )
            if source_key(*things) != self._key or self._pickled.key != self._key:
                raise CopyError(_LEARNS)
            if isinstance(reply, Exception):
                raise reply
            print(printed, end="")
            return reply
        except CopyError as reason:
            if strict and reason.args != (_LEARNS,):
                raise ValueError(f"the executor cannot play these games: {reason}") from None
            self._sharing = False
            say_once(f"these games are played in one process, because {reason}")
            return None


def call_on(executor: Executor | None, function: Callable[..., T], *arguments: object) -> T:
    """With no executor, the function is called here."""
    if executor is None:
        return function(*arguments)
    future = executor.submit(function, *arguments)
    try:
        while not wait([future], timeout=0.1).done:
            check_stop()
        return future.result()
    finally:
        future.cancel()


#: In a worker: the id of the Pickled whose copy last passed its proof.
_proved = b""


def _play_there(pickled: Pickled, seed: int, proof: Batch | None, games: range) -> _Reply:
    """This runs in a worker. An error goes back as text, since it may not survive pickling."""
    global _proved
    printout = Printout()
    try:
        start, *bots = pickled.load()
        job = Job(start, tuple(bots), seed)
        if _proved != pickled.id:
            job.compile()
            if not job.our_bots:  # the run is long, or no process would have been started for it
                start.game._compile_steps()
            again = proof and job.play(proof.games)
            # A bot that watches the clock never repeats a game. Then only its key can be checked.
            if (
                proof
                and again
                and not again.matches(proof)
                and again.matches(job.play(proof.games))
            ):
                raise CopyError("a rule or bot plays differently in another process")
            _proved = pickled.id
        with printout.capturing():
            batch = job.play(games) if games else None
        if source_key(start, *bots) != pickled.key:
            raise CopyError(_LEARNS)
        return batch, printout.text
    except CopyError as reason:
        return reason, ""
    except Exception:
        return parallel.WorkerError(traceback.format_exc()), ""
