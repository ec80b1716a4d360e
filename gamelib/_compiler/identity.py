"""A key for a game's rules as they stand, which changes when any of them is edited."""

import dis
import hashlib
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any

import numpy as np

from gamelib._compiler.source import code_key, code_within, is_ours
from gamelib._core.game import Game
from gamelib._system.cache import digest, source_digest

_DATA = (bool, int, float, str, tuple, list, dict, np.generic)


def rules_key(game: Game) -> str:
    ours = source_digest(
        *(f"_core/{name}.py" for name in ("choosing", "moves", "playout", "streams")),
        *(f"_games/*/{name}.py" for name in ("geometry", "options", "rules")),
    )
    return digest(ours, *(_describe(part) for part in _parts(game)))


def own_functions(game: Game) -> list[FunctionType]:
    """The functions that a house rule adds, and those that they call."""
    return [part for part in _parts(game) if isinstance(part, FunctionType)]


def _parts(game: Game) -> Iterator[Any]:
    """A house rule's methods and constants, and whatever they refer to."""
    if game._is_built_in():
        return
    waiting = [
        value
        for base in type(game).__mro__[:-1]
        for name, value in sorted(vars(base).items())
        if isinstance(value, FunctionType) or not (name.startswith("__") or is_ours(base))
    ]
    seen = set()
    while waiting:
        part = waiting.pop()
        part = getattr(part, "py_func", getattr(part, "__func__", part))
        if isinstance(part, FunctionType):
            if part not in seen and not is_ours(part):
                seen.add(part)
                yield part
                waiting += _references(part)
        elif isinstance(part, (*_DATA, set, frozenset, np.ndarray)):
            yield part


def _references(function: FunctionType) -> list[Any]:
    steps = (step for code in code_within(function.__code__) for step in dis.get_instructions(code))
    names = [step.argval for step in steps if step.opname == "LOAD_GLOBAL"]
    found = [function.__globals__[name] for name in names if name in function.__globals__]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # an empty cell
            found.append(cell.cell_contents)
    return [*found, function.__defaults__]


def _describe(part: Any) -> str:
    if isinstance(part, FunctionType):
        return code_key(part.__code__)
    if isinstance(part, np.ndarray):
        return hashlib.sha256(part.tobytes()).hexdigest()
    return repr(sorted(map(repr, part)) if isinstance(part, set | frozenset) else part)
