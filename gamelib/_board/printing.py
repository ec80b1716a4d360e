"""What bots print. They run outside any cell, so Jupyter would show it in the wrong one, or not."""

import contextlib
import sys
import threading
from collections.abc import Iterator
from typing import Any

_MOST_CHARACTERS = 4000
_lock = threading.Lock()
_listeners: dict[int, "Printout"] = {}  # by thread


class Printout:
    def __init__(self) -> None:
        self.text = ""  # only the end of it, since a bot may print for ever

    def write(self, text: str) -> int:
        self.text = (self.text + text[-_MOST_CHARACTERS:])[-_MOST_CHARACTERS:]
        return len(text)

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        """Collect what this thread prints, and leave the cells that run meanwhile alone."""
        try:
            with _lock:
                _listeners[threading.get_ident()] = self
                sys.stdout, sys.stderr = _Fork(_plain(sys.stdout)), _Fork(_plain(sys.stderr))
            yield
        finally:
            with _lock:
                _listeners.pop(threading.get_ident(), None)
                if not _listeners:
                    sys.stdout, sys.stderr = _plain(sys.stdout), _plain(sys.stderr)


class _Fork:
    """A stream, except that the threads being listened to write elsewhere."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def write(self, text: str) -> Any:
        return _listeners.get(threading.get_ident(), self.stream).write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


def _plain(stream: Any) -> Any:
    return stream.stream if isinstance(stream, _Fork) else stream
