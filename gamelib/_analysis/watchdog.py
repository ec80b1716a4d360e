"""Getting out of someone's endless loop, in a bot or in a rule."""

import ctypes
import dis
import math
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import ExitStack, suppress
from types import FrameType
from typing import Any, Self, TypeVar

from gamelib._compiler.kernel import Kernel
from gamelib._system.workers import in_background

T = TypeVar("T")
_SLOW_TO_IMPORT = {"numba", "pandas", "scipy"}
#: `while True: pass` on one line, which never starts a new line.
_JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])


class TooSlow(BaseException):
    """No Exception, so that the code which is being stopped does not catch it."""


class Watchdog:
    """`call` raises TooSlow after `seconds`. It can break into Python code, but not into C.

    Time spent on compiling does not count: then `excused` is called, and the clock starts again.
    """

    def __init__(self, seconds: float, excused: Callable[[], None] = lambda: None) -> None:
        self.seconds, self._excused = seconds, excused
        self._deadline, self._overdue = math.inf, False
        self._lock, self._finished = threading.Lock(), threading.Event()
        self._watched = threading.get_ident()
        self._undo = ExitStack()
        self._can_wake = False

    def __enter__(self) -> Self:
        # A signal ends a sleep, but only the main thread's, and not on Windows.
        with suppress(AttributeError, ValueError, OSError):
            usual = signal.signal(signal.SIGURG, lambda *_: None)
            self._undo.callback(signal.signal, signal.SIGURG, usual or signal.SIG_DFL)
            self._can_wake = True
        self._has_thread = in_background(self._watch)
        return self

    def __exit__(self, *error: object) -> None:
        self._finished.set()
        self._undo.close()

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        tracer = sys.gettrace()
        self._deadline, self._overdue = time.monotonic() + self.seconds, False
        try:
            try:
                if not self._has_thread:
                    sys.settrace(self._trace)
                return function(*arguments)
            finally:
                self._rest(tracer)
        finally:
            self._rest(tracer)  # TooSlow may have arrived in the middle of the first
            if self._overdue:  # even if it was caught
                raise TooSlow

    def _rest(self, tracer: Any) -> None:
        if not self._has_thread:
            sys.settrace(tracer)
        with self._lock:
            self._deadline = math.inf

    def _is_overdue(self, frame: FrameType) -> bool:
        if any(_is_compiling(outer) for outer, _ in traceback.walk_stack(frame)):
            self._deadline = time.monotonic() + self.seconds
            self._excused()
        else:
            self._overdue = True
        return self._overdue

    def _watch(self) -> None:
        while not self._finished.wait(0.1):
            with self._lock:
                late = time.monotonic() > self._deadline
                if late and self._is_overdue(sys._current_frames()[self._watched]):
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(self._watched), ctypes.py_object(TooSlow)
                    )
                    if self._can_wake:
                        signal.pthread_kill(self._watched, signal.SIGURG)

    def _trace(self, frame: FrameType, event: str, _: Any) -> Any:
        """Without threads, as in a browser, look at the clock at each call and each user's line."""
        if time.monotonic() > self._deadline and self._is_overdue(frame):
            raise TooSlow
        ours = event == "call" and frame.f_globals.get("__name__", "").startswith("gamelib.")
        if event == "call" and _JUMP_TO_ITSELF in frame.f_code.co_code:
            frame.f_trace, frame.f_trace_opcodes = self._trace, not ours
        return None if ours else self._trace


def _is_compiling(frame: FrameType) -> bool:
    name = frame.f_code.co_name
    importing = name == "<module>" and frame.f_globals.get("__name__") in _SLOW_TO_IMPORT
    return importing or frame.f_code in (Kernel.__init__.__code__, Kernel.compile.__code__)
