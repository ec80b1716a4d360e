"""Getting out of someone's endless loop, in a bot or in a rule."""

import ctypes
import math
import sys
import threading
import time
import traceback
from collections.abc import Callable
from typing import Any, Self, TypeVar

T = TypeVar("T")


class TooSlow(BaseException):
    """No Exception, so that the code which is being stopped does not catch it."""


class Watchdog:
    """`call` raises TooSlow after `seconds`. It can break into Python code, but not into C."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._deadline = math.inf
        self._lock, self._finished = threading.Lock(), threading.Event()
        self._watched = ctypes.c_ulong(threading.get_ident())

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._finished.set()

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        self._deadline = time.monotonic() + self.seconds
        try:
            return function(*arguments)
        finally:
            with self._lock:
                self._deadline = math.inf

    def _is_compiling(self) -> bool:
        stack = traceback.walk_stack(sys._current_frames()[self._watched.value])
        return any(frame.f_code.co_name == "compile_program" for frame, _ in stack)

    def _watch(self) -> None:
        while not self._finished.wait(0.1):
            with self._lock:
                if time.monotonic() <= self._deadline:
                    continue
                if self._is_compiling():  # not the caller's doing, and not safe to break into
                    self._deadline = time.monotonic() + self.seconds
                else:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        self._watched, ctypes.py_object(TooSlow)
                    )
