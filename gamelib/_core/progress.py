"""Telling the user that something slow is under way."""

import sys
from typing import Any

_said: set[str] = set()


def say_once(message: str) -> None:
    if message not in _said:
        _said.add(message)
        print(f"gamelib: {message}", file=sys.stderr, flush=True)


def progress_bar(total: float, unit: str, description: str = "") -> Any:
    """A tqdm bar that appears only after a second, and leaves nothing behind."""
    from tqdm import tqdm  # as text: a widget would be saved with the notebook, and be dead there

    return tqdm(total=total, unit=f" {unit}", desc=description, delay=1, leave=False)
