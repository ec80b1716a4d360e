"""Sharing a run's games among threads, processes or a cluster, in batches that end quickly."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from typing import Any

from gamelib._compiler.engine import engine_for
from gamelib._compiler.source import is_ours
from gamelib._simulation import remote
from gamelib._simulation.batches import Batch, Job
from gamelib._system.stopping import check_stop, stoppable

#: How long a batch should take here, and when it has to travel.
_SECONDS_HERE, _SECONDS_AWAY = 0.05, 0.4
_LARGEST_BATCH = 200_000
#: Processes take a second or two to start, so Python code is first timed here.
_TRIAL_SECONDS, _WORTH_PROCESSES = 1.0, 6.0

Timed = tuple[Batch, float]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Runner:
    """Plays games 0 to `games - 1` of a job, and hands each batch to `store`, in any order."""

    def __init__(self, job: Job, games: int, store: Callable[[int, Batch], None]) -> None:
        self.job, self.games, self.store = job, games, store
        self.next = 0
        self._size = 1
        self._stop = threading.Event()

    def run(self, workers: int | None, executor: Executor | None) -> None:
        try:
            if executor is not None:
                self._away(executor, workers)
            elif min(workers := workers or cores(), self.games) == 1:
                self._here()
            elif self._releases_the_gil():
                self._in_threads(workers)
            else:
                self._in_python(workers)
        finally:
            self._stop.set()

    def _releases_the_gil(self) -> bool:
        ours = all(is_ours(type(bot)) for bot in self.job.bots)
        return ours and engine_for(self.job.start.game).compiled

    def _here(self, seconds: float = float("inf")) -> None:
        """Play at least one batch in this thread, and go on until the time is up."""
        until = time.perf_counter() + seconds
        while self.next < self.games:
            check_stop()
            first, count = self._take(1)
            self._finish(first, self._play(first, count), _SECONDS_HERE)
            if time.perf_counter() >= until:
                return

    def _in_threads(self, workers: int) -> None:
        pool = ThreadPoolExecutor(workers, thread_name_prefix="gamelib")
        try:
            self._share(lambda *games: pool.submit(self._play, *games), 2 * workers, _SECONDS_HERE)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _in_python(self, workers: int) -> None:
        """Only processes speed Python up. A bot that keeps notes stays where its notes are."""
        before = remote.pack(self.job)
        self._here(seconds=0)  # the first game may wait for the compiler, so it is not timed
        began = time.thread_time()  # not the clock: more processes are no help on a busy machine
        self._here(seconds=_TRIAL_SECONDS)
        to_go = (time.thread_time() - began) / (self.next - 1) * (self.games - self.next)
        if to_go < _WORTH_PROCESSES or before is None or before != remote.pack(self.job):
            self._here()
            return
        from loky import ProcessPoolExecutor  # unlike the standard pool, it needs no __main__ guard

        pool = ProcessPoolExecutor(workers)
        try:
            self._away(pool, workers)
        finally:
            pool.shutdown(kill_workers=True)

    def _away(self, executor: Executor, workers: int | None) -> None:
        with remote.parcel(self.job, self._play, executor) as parcel:

            def submit(first: int, count: int) -> Future[Any]:
                return executor.submit(remote.play, parcel, first, count)

            self._share(submit, 2 * workers if workers else 64, _SECONDS_AWAY)

    def _share(self, submit: Callable[[int, int], Future[Any]], width: int, seconds: float) -> None:
        pending: dict[Future[Any], tuple[int, int]] = {}
        try:
            while pending or self.next < self.games:
                while self.next < self.games and len(pending) < width:
                    games = self._take(width)
                    pending[submit(*games)] = games
                check_stop()
                for future in wait(pending, timeout=0.1, return_when=FIRST_COMPLETED).done:
                    first, count = pending.pop(future)
                    if isinstance(result := future.result(), str):
                        self._play(first, count)  # to raise the same error here, with a traceback
                        raise RuntimeError(f"a worker failed where this process did not:\n{result}")
                    self._finish(first, result, seconds)
        finally:
            for future in pending:
                future.cancel()

    def _take(self, width: int) -> tuple[int, int]:
        """The next batch. They shrink towards the end, so that the workers finish together."""
        first, left = self.next, self.games - self.next
        count = min(self._size, left, max(left // width, self._size // 16, 1))
        self.next += count
        return first, count

    def _play(self, first: int, count: int) -> Timed:
        began = time.perf_counter()
        with stoppable(self._stop):
            return self.job.play(first, count), time.perf_counter() - began

    def _finish(self, first: int, timed: Timed, target: float) -> None:
        batch, seconds = timed
        count = len(batch.turns)
        self._size = max(1, min(int(count * target / (seconds + 1e-6)), 32 * count, _LARGEST_BATCH))
        self.store(first, batch)
