"""One lock for everything that changes a board, and threads, if any, for whatever is slow."""

import asyncio
import contextlib
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

from gamelib._board.halting import halt
from gamelib._system.stopping import Stopped, stoppable

T = TypeVar("T")

#: Our own code gives up as soon as it is asked, unless it is compiling or a house rule is stuck.
_PATIENCE = 20.0


class Failure(NamedTuple):
    summary: str
    details: str


class Job:
    def __init__(self, patience: float = 0) -> None:
        self.cancelled = threading.Event()
        self.worker: threading.Thread | None = None  # only while the work is under way
        self._patience = patience

    def cancel(self) -> None:
        """Drop the result. Work that has not given up within its patience is halted."""
        if not self.cancelled.is_set():
            self.cancelled.set()
            if worker := self.worker:
                halt(worker, self._patience, lambda: self.worker is not None)


class Jobs:
    def __init__(self, repaint: Callable[[], None]) -> None:
        self.lock = threading.RLock()
        self.failure: Failure | None = None
        self._repaint = repaint
        self._threads: list[threading.Thread] = []
        self._queue: deque[Callable[[], None]] = deque()  # jobs that could get no thread
        self._overdue = self._draining = False

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """Change the board, then repaint it. Jupyter would swallow an error, so it is kept."""
        with self.lock:
            try:
                yield
            except Exception as error:
                self.fail(error)
            self._repaint()
        if self._overdue:
            self._drain()

    def fail(self, error: BaseException) -> None:
        summary = f"{type(error).__name__}: {error}"
        self.failure = Failure(summary, "".join(traceback.format_exception(error)))

    def start(
        self,
        work: Callable[[], T],
        finish: Callable[[T], None],
        give_up: Callable[[], None],
        pace: float = 0,
        patience: float | None = None,
    ) -> Job:
        """Work off the lock and finish on it, no sooner than `pace` seconds from now."""
        job = Job(_PATIENCE if patience is None else patience)

        def attempt() -> Callable[[], None]:
            try:
                with stoppable(job.cancelled):
                    return partial(finish, work())
            except BaseException as error:  # even sys.exit() in a bot must not hang the board
                return partial(blame, error)

        def blame(error: BaseException) -> None:
            give_up()
            self.fail(error)

        def conclude(step: Callable[[], None]) -> None:
            with self.lock:
                if not job.cancelled.is_set():
                    with self.changing():
                        step()

        def in_a_thread() -> None:
            due = time.monotonic() + pace
            job.cancelled.wait(pace / 5)  # first let the change that led here be painted
            with contextlib.suppress(Stopped):  # a halt may come just as the work ends
                with self.lock:
                    if job.cancelled.is_set():
                        return
                    job.worker = thread
                try:
                    step = attempt()
                finally:
                    job.worker = None
                job.cancelled.wait(due - time.monotonic())
                conclude(step)

        thread = threading.Thread(target=in_a_thread, name="gamelib board", daemon=True)
        try:
            thread.start()
            self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        except RuntimeError:  # Python in a browser has no threads
            self._enqueue(lambda: None if job.cancelled.is_set() else conclude(attempt()), pace)
        return job

    def _enqueue(self, run: Callable[[], None], pace: float) -> None:
        """Run it between the kernel's messages or, in a plain script, after the repaint."""
        self._queue.append(run)
        try:
            asyncio.get_running_loop().call_later(max(pace, 0.05), self._run_queued, run)
        except RuntimeError:
            self._overdue = True

    def _run_queued(self, run: Callable[[], None]) -> None:
        if run in self._queue:
            self._queue.remove(run)
            run()

    def _drain(self) -> None:
        if not self._draining:  # one job starts the next, and a long game must not nest them
            self._draining = True
            try:
                while self._queue:
                    self._queue.popleft()()
            finally:
                self._overdue = self._draining = False

    def wait(self, seconds: float = 120) -> None:
        """Return once nothing is running, counting the jobs that other jobs start."""
        self._drain()
        deadline = time.monotonic() + seconds
        while True:
            with self.lock:
                running = next(filter(threading.Thread.is_alive, self._threads), None)
            if running is None:
                return
            running.join(max(0, deadline - time.monotonic()))
            if running.is_alive():
                raise TimeoutError(f"the board is still thinking after {seconds} seconds")
