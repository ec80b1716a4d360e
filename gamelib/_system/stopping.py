"""Ctrl-C reaches only the main thread. This passes it on to work that runs in the others."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_thread = threading.local()


class Stopped(BaseException):
    """Like KeyboardInterrupt, this is no Exception, so no bot swallows it or is blamed for it."""


@contextmanager
def stoppable(stop: threading.Event | None) -> Iterator[None]:
    """Within this, `check_stop` raises in this thread once `stop` is set."""
    outer = getattr(_thread, "stops", ())
    _thread.stops = outer if stop is None else (*outer, stop)
    try:
        yield
    finally:
        _thread.stops = outer


def check_stop() -> None:
    """Long work calls this between its chunks, several times a second."""
    if any(stop.is_set() for stop in getattr(_thread, "stops", ())):
        raise Stopped
