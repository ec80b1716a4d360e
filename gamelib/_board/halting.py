"""Ending a thread that runs somebody else's code, which never asks whether it should stop.

An exception reaches a thread only while it runs Python. One that is asleep, or inside another long
built-in call, ends when that call returns.
"""

import sys
import threading
from collections.abc import Callable
from typing import NoReturn

from gamelib._system.stopping import Stopped

_TIME_TO_TIDY_UP = 0.5
_LONGEST_WAIT = 30.0


def halt(thread: threading.Thread, patience: float, is_working: Callable[[], bool]) -> None:
    """After `patience` seconds, raise `Stopped` in the thread until it is no longer working."""
    import ctypes

    class Unswallowable(Stopped):
        """Code that catches this and carries on gets it again, one line further out."""

        def __del__(self) -> None:
            catcher = sys._getframe().f_back
            if catcher and threading.current_thread() is thread and is_working():
                catcher.f_trace = raise_again
                sys.settrace(lambda *_: None)  # without one, a frame's own tracer is ignored

    def raise_again(*_: object) -> NoReturn:
        raise Unswallowable

    def insist() -> None:
        error, wait = Stopped, _TIME_TO_TIDY_UP
        thread.join(patience)
        while thread.is_alive() and is_working():
            target = ctypes.c_ulong(thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(target, ctypes.py_object(error))
            thread.join(wait)
            error, wait = Unswallowable, min(2 * wait, _LONGEST_WAIT)

    threading.Thread(target=insist, name="gamelib halting", daemon=True).start()
