"""Checking a new subclass of `Game` as soon as it is written."""

from __future__ import annotations

import keyword
import warnings
from difflib import get_close_matches
from typing import TYPE_CHECKING

from gamelib._core.notation import squeeze

if TYPE_CHECKING:
    from gamelib._core.game import Game

HOOKS = ("set_up", "list_moves", "allows", "apply", "weight", "give_turn")


def check_declarations(cls: type[Game]) -> None:
    """Catch the slips that would otherwise leave a house rule silently out of play."""
    for name in vars(cls):
        if name.startswith("_") or any(hasattr(base, name) for base in cls.__bases__):
            continue
        for meant in get_close_matches(name, [*HOOKS, "memory", "named_moves"], 1, cutoff=0.8):
            if meant not in vars(cls):
                message = f"{cls.__name__}.{name} is not a hook: did you mean {meant}?"
                warnings.warn(message, stacklevel=3)
    words = cls._move_names()
    if isinstance(cls.named_moves, str) or not all(
        isinstance(word, str) and word[:1].isalpha() and word.replace("-", "_").isidentifier()
        for word in words
    ):
        raise ValueError('named_moves must be a tuple of single words, such as ("swap",)')
    if len({squeeze(word) for word in words}) < len(words):
        raise ValueError("named_moves must differ in more than letter case")
    for name, value in cls.memory.items():
        taken = name in ("player", "over", "scores") or keyword.iskeyword(name)
        if taken or not name.isidentifier() or name[0] == "_":
            raise ValueError(f"{name!r} cannot be a name in memory")
        numbers = value if isinstance(value, list | tuple) else [value]
        if not numbers or not all(isinstance(number, int) for number in numbers):
            raise ValueError(f"memory[{name!r}] must be a whole number or a list of them")
