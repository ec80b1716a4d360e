"""Sharing a run's games among threads, processes or a cluster, in batches that end quickly."""

import multiprocessing
import queue
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import ExitStack, suppress
from functools import cache, partial
from typing import Any

from gamelib._compiler.engine import engine_for
from gamelib._simulation import remote
from gamelib._simulation.batches import Batch, Job
from gamelib._simulation.parcels import Unsendable
from gamelib._system import workers
from gamelib._system.origins import is_ours
from gamelib._system.progress import say_once
from gamelib._system.stopping import Stopped, check_stop, stoppable

#: How long a batch should take here, and when it has to travel.
_SECONDS_HERE, _SECONDS_AWAY = 0.05, 0.3
_LARGEST_BATCH = 200_000
#: The work, done and to come, that is worth starting a first process for, and each one more.
_WORTH_A_PROCESS, _WORTH_ANOTHER = 0.5, 0.5
#: Batches out at once on an executor, whose size cannot be asked.
EXECUTOR_WIDTH = 64

Play = Callable[[int, int], Batch]


class Runner:
    """Plays these games of a job, and hands each batch to `keep`, in any order, on this thread.

    This thread plays too. Each helper is another thread that plays, or has a process play.
    """

    #: The seconds that runs have taken which processes could have shared. Short runs add up.
    _unshared = 0.0

    def __init__(
        self, job: Job, games: Iterable[range], keep: Callable[[int, Batch], None]
    ) -> None:
        self.job, self._keep = job, keep
        self._waiting = list(games)
        self._left = sum(map(len, self._waiting))
        self._finished: queue.SimpleQueue[tuple[range, Any]] = queue.SimpleQueue()
        self._lock, self._stop = threading.Lock(), threading.Event()
        self._width, self._most, self._pace = 1, 1, 0.0
        self._began = time.perf_counter()
        #: How this thread plays, unless it only waits.
        self._play: Play | None = job.play
        self._sharing = True

    def run(self, cores: int | None, executor: Executor | None) -> None:
        with ExitStack() as stack:
            try:
                if executor is not None:
                    self._enlist_executor(executor, cores, stack)
                elif self._left > 1 and cores != 1:
                    self._enlist_cores(cores, stack)
                while self._left:
                    check_stop()
                    if self._play and (games := self._take(_SECONDS_HERE)):
                        self._report(games, self._play(games.start, len(games)))
                    else:
                        with suppress(queue.Empty):
                            self._receive(*self._finished.get(timeout=0.1))
                    while not self._finished.empty():
                        self._receive(*self._finished.get())
            except BaseException:
                self._stop.set()
                while not self._finished.empty():
                    games, outcome = self._finished.get()
                    if isinstance(outcome, Batch):
                        self._keep(games.start, outcome)
                raise

    def _enlist_executor(self, executor: Executor, cores: int | None, stack: ExitStack) -> None:
        try:
            order = stack.enter_context(remote.order_for_executor(self.job, self._here, executor))
        except Unsendable as reason:
            raise ValueError(f"these games cannot be sent to the executor: {reason}") from reason

        def play(first: int, count: int) -> Any:
            try:
                return remote.call_on(executor, remote.play, order, first, count).batch()
            except remote.KeepsNotes:
                raise
            except Unsendable as reason:
                raise ValueError(f"the executor cannot play these games: {reason}") from None

        self._width = min(2 * cores if cores else EXECUTOR_WIDTH, self._left)
        self._play = None
        if not self._enlist([partial(self._help, play, _SECONDS_AWAY)] * self._width):
            self._play = play

    def _enlist_cores(self, cores: int | None, stack: ExitStack) -> None:
        self._width = min(cores or workers.cores(), self._left)
        ours = all(is_ours(type(bot)) for bot in self.job.bots)
        frees_the_gil = ours and engine_for(self.job.start.game).compiled
        in_thread = partial(self._help, self.job.play, _SECONDS_HERE)
        # In a pool's worker, the other cores are the other workers'.
        in_a_pool = multiprocessing.current_process().daemon or workers.is_worker()
        if frees_the_gil and (self.job.in_kernel or in_a_pool):
            self._enlist([in_thread] * (self._width - 1))
        elif self._width > 1 and not in_a_pool:
            snapshot = remote.Snapshot(self.job)
            order = cache(partial(remote.order_for, self.job, snapshot))

            def in_process(nth: int) -> None:
                try:
                    self._help_by_process(nth, snapshot, order)
                except (Unsendable, OSError, workers.Lost, remote.WorkerFailed) as reason:
                    if frees_the_gil and not isinstance(reason, remote.KeepsNotes):
                        in_thread()
                    elif isinstance(reason, Unsendable):
                        self._finished.put((range(0), reason))

            self._enlist(partial(in_process, nth) for nth in range(1, self._width))
            stack.callback(self._count_unshared)

    def _count_unshared(self) -> None:
        Runner._unshared = 0 if workers.started() else self._work_so_far()

    def _work_so_far(self) -> float:
        return Runner._unshared + time.perf_counter() - self._began

    def _enlist(self, helpers: Iterable[Callable[[], None]]) -> int:
        def start(helper: Callable[[], None]) -> None:
            with suppress(Stopped), stoppable(self._stop):
                helper()

        return sum(workers.in_background(start, helper) for helper in helpers)

    def _help(self, play: Play, seconds: float) -> None:
        while self._sharing and (games := self._take(seconds)):
            check_stop()
            try:
                self._report(games, play(games.start, len(games)))
            except Exception as error:
                self._finished.put((games, error))
                return

    def _help_by_process(
        self, nth: int, snapshot: remote.Snapshot, order: Callable[[], remote.Order]
    ) -> None:
        while not self._is_worth_a_process(nth, snapshot):
            if self._stop.wait(0.02) or not self._waiting:
                return
        snapshot.check()
        sent = order()
        # A process that is still starting when the games run out will be ready for the next run.
        with workers.borrowed(most=self._width - 1) as worker:
            ready = worker.call(remote.play, sent, 0, 0)

            def play(first: int, count: int) -> Any:
                reply = worker.call(remote.play, sent, first, count)
                snapshot.check()
                return None if isinstance(reply.outcome, remote.WorkerFailed) else reply.batch()

            if ready.outcome is None:
                self._help(play, _SECONDS_AWAY)
        ready.batch()

    def _is_worth_a_process(self, nth: int, snapshot: remote.Snapshot) -> bool:
        if snapshot.has_users_code and not self._pace:  # a first game shows if it keeps notes
            return False
        # The first batches are slow, and say little of the rest.
        to_come = self._left * self._pace if time.perf_counter() > self._began + 0.2 else 0
        worth = _WORTH_A_PROCESS + _WORTH_ANOTHER * (nth - 1)
        return nth <= workers.started() or self._work_so_far() + to_come > worth

    def _here(self, first: int, count: int) -> Batch:
        with stoppable(self._stop):
            return self.job.play(first, count)

    def _take(self, seconds: float) -> range:
        """The next batch. They shrink towards the end, so that the helpers finish together."""
        with self._lock:
            if not self._waiting:
                return range(0)
            size = min(int(seconds / (self._pace or seconds)), self._most, _LARGEST_BATCH)
            share = sum(map(len, self._waiting)) // (2 * self._width - 1)
            count = max(min(size, max(share, size // 16)), 1)
            games, self._waiting[0] = self._waiting[0][:count], self._waiting[0][count:]
            if not self._waiting[0]:
                del self._waiting[0]
            return games

    def _report(self, games: range, batch: Batch | None) -> None:
        if batch is None:  # it failed in our own worker: here, the error will have its traceback
            raise workers.Lost("", overstayed=False)
        self._pace = (batch.seconds + 1e-6) / len(games)
        self._most = max(self._most, 32 * len(games))
        self._finished.put((games, batch))

    def _receive(self, games: range, outcome: Batch | Exception) -> None:
        if isinstance(outcome, Batch):
            self._keep(games.start, outcome)
            self._left -= len(games)
        elif isinstance(outcome, Unsendable | workers.Lost):
            self._sharing, self._play = False, self.job.play
            if isinstance(outcome, Unsendable):
                say_once(f"these games are played in one process, because {outcome}")
            with self._lock:
                self._waiting = sorted(filter(None, [games, *self._waiting]), key=lambda r: r.start)
        elif isinstance(outcome, remote.WorkerFailed):
            self.job.play(games.start, len(games))  # to raise the same error, with a traceback
            raise RuntimeError(f"a worker failed where this process did not:\n{outcome}")
        else:
            raise outcome
