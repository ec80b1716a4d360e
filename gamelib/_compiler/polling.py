"""Lets Python raise what it would, such as for Ctrl-C, while a compiled loop goes round."""

import ctypes
import threading
from collections.abc import Iterator

from gamelib._system.stopping import check_stop

#: What compiled code returns once Python has raised something.
INTERRUPTED = -1
_thread = threading.local()


class Poll:
    """A generator, because it resumes inside its `try`: a function could be hit before its own."""

    def __init__(self) -> None:
        self.error: BaseException | None = None
        answers = self._answers()
        next(answers)
        self._callback = ctypes.CFUNCTYPE(ctypes.c_int32)(answers.__next__)
        self.address = ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    def _answers(self) -> Iterator[int]:
        try:
            while True:
                yield 0
                check_stop()
        except GeneratorExit:
            raise
        except BaseException as error:
            self.error = error
        yield INTERRUPTED


def poll_for_this_thread() -> Poll:
    poll: Poll | None = getattr(_thread, "poll", None)
    if poll is None or poll.error is not None:
        poll = _thread.poll = Poll()
    return poll
