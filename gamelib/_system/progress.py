"""What the user sees while work goes on: notices, progress bars, and what their bots print."""

import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TextIO

from gamelib._system import T, setting

_DELAY, _INTERVAL = 1.0, 0.25
_PERCENT_ONLY = "{desc}{percentage:3.0f}%|{bar}| {elapsed} so far, about {remaining} to go"
_COUNT_ONLY = "{desc}{n:,}{unit} in {elapsed}"
_MOST_PRINTED = 4000
#: It is given each step of progress, as a share of the whole, in place of a bar being drawn.
_listener: ContextVar[Callable[[float], object] | None] = ContextVar("listener", default=None)
_printouts: dict[int, "Printout"] = {}  # by thread
_lock = threading.Lock()


@cache
def say_once(message: str) -> None:
    print(f"gamelib: {message}", file=sys.stderr, flush=True)


def reporting_to(listener: Callable[[float], object]) -> AbstractContextManager[None]:
    """Progress bars made in this block stay hidden, and pass each step to `listener`."""
    return setting(_listener, listener)


def no_progress() -> AbstractContextManager[None]:
    """For work that is no part of what the user is waiting for, such as a bot's own searches."""
    return reporting_to(lambda _: None)


def with_progress(items: Collection[T], unit: str, title: str) -> Iterator[T]:
    with ProgressBar(len(items), unit, title) as bar:
        for item in items:
            yield item
            bar.update()


class ProgressBar:
    """A line of text that appears after a second of work, and is gone when the work ends.

    It is not a widget, because a widget would be saved with the notebook and be dead there. With a
    `total` of 0, the end is not known, so it only counts.
    """

    def __init__(self, total: float, unit: str = "", title: str = "") -> None:
        self.total, self.done, self._unit, self._title = total, 0.0, unit, title
        self._listener, self._began = _listener.get(), time.monotonic()
        self._due, self._shown = self._began + _DELAY, ""
        self._output: Any = None  # in a notebook, IPython's handle for the line

    def __enter__(self) -> "ProgressBar":
        return self

    def __exit__(self, *error: object) -> None:
        if self._shown:
            self._show("")

    def update(self, amount: float = 1) -> None:
        self.done += amount
        if self._listener:
            self._listener(self.total and amount / self.total)
        elif (now := time.monotonic()) > self._due:
            from tqdm import tqdm

            self._due, done = now + _INTERVAL, max(round(self.done), 0)
            total = self.total and max(round(self.total), done, 1)
            layout = _PERCENT_ONLY if not self._unit else None if total else _COUNT_ONLY
            parts = done, total, now - self._began, 79, self._title and f"{self._title}: "
            self._show(tqdm.format_meter(*parts, unit=f" {self._unit}", bar_format=layout))

    @contextmanager
    def part(self, size: float) -> Iterator[None]:
        """A bar made in this block moves this one instead, by `size` in all."""
        end = self.done + size
        with reporting_to(lambda share: self.update(min(share * size, end - self.done))):
            yield
        if self._listener:
            self.update(end - self.done)
        else:  # work that was not needed, such as stored games, must not count towards the pace
            self.total -= end - self.done

    def _show(self, text: str) -> None:
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        bundle = {"text/plain": text} if text else {}
        if not hasattr(shell, "kernel"):
            print(f"\r{text:{len(self._shown)}}\r", end="", file=sys.stderr, flush=True)
        elif self._output:
            self._output.update(bundle, raw=True)
        else:
            self._output = sys.modules["IPython"].display.display(bundle, raw=True, display_id=True)
        self._shown = text


class Printout:
    """Collects what one thread prints. Only the end is kept, since a bot may print for ever."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text[-_MOST_PRINTED:])[-_MOST_PRINTED:]
        return len(text)

    @contextmanager
    def capturing(self) -> Iterator[None]:
        try:
            with _lock:
                _printouts[threading.get_ident()] = self
                sys.stdout, sys.stderr = _ByThread(sys.stdout), _ByThread(sys.stderr)
            with no_progress():
                yield
        finally:
            with _lock:
                _printouts.pop(threading.get_ident(), None)
                if not _printouts:
                    sys.stdout, sys.stderr = _unwrapped(sys.stdout), _unwrapped(sys.stderr)


class _ByThread:
    """A stream, except that a thread which is being captured writes to its Printout."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = _unwrapped(stream)

    def write(self, text: str) -> int:
        return (_printouts.get(threading.get_ident()) or self.stream).write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


def _unwrapped(stream: "TextIO | _ByThread") -> TextIO:
    return stream.stream if isinstance(stream, _ByThread) else stream
