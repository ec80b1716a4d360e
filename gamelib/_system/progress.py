"""Telling the user that something slow is under way."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_said: set[str] = set()
#: The bar on show, and how far it moves in all for a bar that is opened within it.
_outer: ContextVar[tuple[Any, float] | None] = ContextVar("outer", default=None)
_JOB_FORMAT = "{desc}: {percentage:3.0f}%|{bar}| {elapsed} so far, about {remaining} to go"


def say_once(message: str) -> None:
    if message not in _said:
        _said.add(message)
        print(f"gamelib: {message}", file=sys.stderr, flush=True)


@contextmanager
def progress_bar(total: float, unit: str, description: str = "", **options: Any) -> Iterator[Any]:
    """A tqdm bar that appears only after a second, and leaves nothing behind.

    A bar within another stays hidden.
    """
    from tqdm import tqdm  # as text: a widget would be saved with the notebook, and be dead there

    tqdm.monitor_interval = 0  # its thread cannot start in a browser
    if outer := _outer.get():
        shown, size = outer
        hidden: Any = tqdm(total=total, disable=True)
        hidden.update = lambda done=1: shown.update(size * done / max(total, 1))
        yield hidden
        return
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel"):
        options |= {"file": _CellLine(), "ncols": 90, "mininterval": 0.25}
    options |= {"desc": description, "unit": f" {unit}", "delay": 1, "leave": False, "miniters": 0}
    with tqdm(total=total, **options) as bar, part_of(bar, 0):
        yield bar


def job_bar(total: float, description: str) -> Any:
    """One bar, with the time to go, for a job of several parts: see `part_of`."""
    return progress_bar(total, "", description, bar_format=_JOB_FORMAT, smoothing=0.05)


@contextmanager
def part_of(bar: Any, size: float) -> Iterator[None]:
    """A bar opened in this block moves `bar` on instead, by `size` in all."""
    token = _outer.set((bar, size))
    try:
        yield
    finally:
        _outer.reset(token)


class _CellLine:
    """A line of a cell's output that can be taken back. A cleared stream stays as a pink strip."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._handle: Any = None

    def write(self, text: str) -> None:
        display = sys.modules["IPython"].display.display
        bundle = {"text/plain": text.strip()} if text.strip() else {}
        if self._handle is not None and text:
            self._handle.update(bundle, raw=True)
        elif bundle:
            self._handle = display(bundle, raw=True, display_id=True)

    def flush(self) -> None:
        pass
