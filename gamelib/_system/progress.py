"""Telling the user that something slow is under way."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_said: set[str] = set()
_in_bar = ContextVar("in_bar", default=False)


def say_once(message: str) -> None:
    if message not in _said:
        _said.add(message)
        print(f"gamelib: {message}", file=sys.stderr, flush=True)


@contextmanager
def progress_bar(total: float, unit: str, description: str = "") -> Iterator[Any]:
    """A tqdm bar that appears only after a second, and leaves nothing behind.

    A bar within another stays hidden, because a notebook can redraw only one line.
    """
    from tqdm import tqdm  # as text: a widget would be saved with the notebook, and be dead there

    hidden = {"disable": True} if _in_bar.get() else {}  # left unsaid, TQDM_DISABLE decides
    options: dict[str, Any] = {"desc": description, "delay": 1, "leave": False, **hidden}
    token = _in_bar.set(True)
    try:
        with tqdm(total=total, unit=f" {unit}", **options) as bar:
            yield bar
    finally:
        _in_bar.reset(token)
