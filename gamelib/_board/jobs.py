"""One lock for everything that changes a board, and threads for whatever is slow."""

import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple, TypeVar

from gamelib._system.stopping import stoppable

T = TypeVar("T")


class Failure(NamedTuple):
    summary: str
    details: str


class Jobs:
    def __init__(self, repaint: Callable[[], None]) -> None:
        self.lock = threading.RLock()
        self.failure: Failure | None = None
        self._repaint = repaint
        self._threads: list[threading.Thread] = []

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Change the board, then repaint it. Jupyter would swallow an error, so it is kept."""
        with self.lock:
            try:
                yield
            except Exception as error:
                self.fail(error)
            self._repaint()

    def fail(self, error: BaseException) -> None:
        summary = f"{type(error).__name__}: {error}"
        self.failure = Failure(summary, "".join(traceback.format_exception(error)))

    def start(
        self,
        work: Callable[[threading.Event], T],
        finish: Callable[[T], None],
        give_up: Callable[[], None],
    ) -> threading.Event:
        """Work off the lock and finish on it, unless the event returned has been set by then."""
        cancelled = threading.Event()

        def run() -> None:
            try:
                with stoppable(cancelled):  # built-in bots give up at once when cancelled
                    result = work(cancelled)
            except BaseException as error:  # even sys.exit() in a bot must not hang the board
                conclude(partial(blame, error))
            else:
                conclude(partial(finish, result))

        def blame(error: BaseException) -> None:
            give_up()
            self.fail(error)

        def conclude(step: Callable[[], None]) -> None:
            with self.lock:
                if not cancelled.is_set():
                    with self.changing():
                        step()

        thread = threading.Thread(target=run, name="gamelib board", daemon=True)
        with self.lock:
            self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
            thread.start()
        return cancelled

    def wait(self, seconds: float = 120) -> None:
        """Return once nothing is running, counting the jobs that other jobs start."""
        deadline = time.monotonic() + seconds
        while True:
            with self.lock:
                running = next(filter(threading.Thread.is_alive, self._threads), None)
            if running is None:
                return
            running.join(max(0, deadline - time.monotonic()))
            if running.is_alive():
                raise TimeoutError(f"the board is still thinking after {seconds} seconds")
