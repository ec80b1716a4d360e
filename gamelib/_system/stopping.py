"""Stopping work before it ends.

Our own code calls `check_stop` several times a second. A user's code never does, so it is run
through `interruptible`. What even that cannot stop is run in a process, which can be killed: see
`parallel.py`.
"""

import ctypes
import dis
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from types import FrameType
from typing import Any, TypeAlias, TypeVar

from gamelib._system import PACKAGE, setting

T = TypeVar("T")
_POLL_SECONDS, _TIME_TO_CLEAN_UP = 0.05, 0.5
#: The bytecode of `while True: pass`, a loop that never starts a new line.
_JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])


class Stopped(KeyboardInterrupt):
    """A Stop button or a deadline ends work in the same way as Ctrl-C."""


class Deadline:
    """Like an Event that sets itself after some seconds."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.paused = seconds, 0
        self.restart()

    def restart(self) -> None:
        self.end = time.monotonic() + self.seconds

    def is_set(self) -> bool:
        return not self.paused and time.monotonic() >= self.end


Stop: TypeAlias = threading.Event | Deadline
#: What the work in this thread must stop for.
stops: ContextVar[tuple[Stop, ...]] = ContextVar("stops", default=())
_watched: set["_Watched"] = set()
_lock = threading.RLock()
_watcher: threading.Thread | None = None


def stoppable(stop: Stop | None) -> AbstractContextManager[None]:
    """In this block, `check_stop` raises Stopped once `stop` is set."""
    return setting(stops, (*stops.get(), stop) if stop else stops.get())


def check_stop() -> None:
    for stop in stops.get():
        if stop.is_set():
            raise Stopped


@contextmanager
def off_the_clock() -> Iterator[None]:
    """The time spent in this block, such as on compiling, does not count towards a deadline."""
    deadlines, began = [s for s in stops.get() if isinstance(s, Deadline)], time.monotonic()
    for deadline in deadlines:
        deadline.paused += 1
    try:
        yield
    finally:
        for deadline in deadlines:
            deadline.end += (time.monotonic() - began) * (deadline.paused == 1)
            deadline.paused -= 1


def interruptible(
    function: Callable[[], T],
    stop: Stop | None = None,
    patience: float = 0,
    kill: Callable[[], object] | None = None,
) -> T:
    """`function()`, or Stopped if `stop` is set, or the stop of an enclosing `stoppable`.

    If the function is still running `patience` seconds after that, Stopped is raised inside it,
    or `kill` is called. An exception cannot reach code that is inside one long built-in call.
    """
    outer, tracer = stops.get(), sys.gettrace()
    watched = _Watched((*outer, stop) if stop else outer, patience, kill)
    try:
        try:
            stops.set(watched.stops)
            watched.begin()
            return function()
        finally:
            watched.end()
    finally:
        watched.end()  # again, because the interrupt may have landed in the first call
        stops.set(outer)
        if sys.gettrace() is not tracer:
            sys.settrace(tracer)
        if watched.interrupts:  # even if the function caught it
            raise Stopped


def start_thread(function: Callable[[], object]) -> threading.Thread | None:
    """None where there are no threads, as in a browser."""
    thread = threading.Thread(target=function, daemon=True, name="gamelib")
    with suppress(RuntimeError):
        thread.start()
        return thread
    return None


class _Watched:
    """One call of `interruptible`. A single thread, `_watcher`, looks at them all."""

    def __init__(
        self, stops: tuple[Stop, ...], patience: float, kill: Callable[[], object] | None
    ) -> None:
        self.stops, self.patience, self.kill = stops, patience, kill
        self.thread, self.interrupts = threading.get_ident(), 0
        self.grace: Deadline | None = None

    def begin(self) -> None:
        global _watcher
        with _lock:
            _watched.add(self)
            if self.stops and not (_watcher and _watcher.is_alive()):
                _watcher = start_thread(_watch)
        with suppress(AttributeError, ValueError):  # on Windows, or off the main thread
            if signal.getsignal(signal.SIGURG) == signal.SIG_DFL:
                signal.signal(signal.SIGURG, lambda *_: None)  # see `interrupt`
        if not _watcher and any(isinstance(stop, Deadline) for stop in self.stops):
            sys.settrace(self.trace)

    def end(self) -> None:
        with _lock:
            _watched.discard(self)

    def is_due(self) -> bool:
        if not self.grace and any(stop.is_set() for stop in self.stops):
            self.grace = Deadline(self.patience)
        if not (self.grace and self.grace.is_set()):
            return False
        self.interrupts, self.grace = self.interrupts + 1, Deadline(_TIME_TO_CLEAN_UP)
        return True

    def interrupt(self) -> None:
        error = ctypes.py_object(_Uncatchable if self.interrupts > 1 else Stopped)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self.thread), error)
        if self.thread == threading.main_thread().ident and hasattr(signal, "SIGURG"):
            signal.pthread_kill(self.thread, signal.SIGURG)  # a signal ends a sleep

    def trace(self, frame: FrameType, event: str, _: object) -> Any:
        """Without threads, look at the clock at each call, and at each line of a user's code."""
        if frame.f_code.co_filename.startswith(PACKAGE):
            return None
        if self in _watched and (self.is_due() or self.interrupts):
            raise _Uncatchable
        frame.f_trace, frame.f_trace_opcodes = self.trace, _JUMP_TO_ITSELF in frame.f_code.co_code
        return self.trace


class _Uncatchable(Stopped):
    """Code that catches this and carries on gets it again on its next line."""

    def __del__(self) -> None:
        catcher = sys._getframe().f_back
        for watched in list(_watched):
            if catcher and watched.interrupts and watched.thread == threading.get_ident():
                catcher.f_trace = watched.trace
                sys.settrace(lambda *_: None)  # a frame's tracer runs only while there is one


def _watch() -> None:
    global _watcher
    while True:
        time.sleep(_POLL_SECONDS)
        with _lock:
            for watched in filter(_Watched.is_due, _watched):
                (watched.kill or watched.interrupt)()
            if not _watched:
                _watcher = None
                return
