"""Positions, move lists and settings as the NumPy records that compiled code works on."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gamelib._core.moves import MOST_GROUPS, MOST_SINGLES, MoveList
from gamelib._core.position import Position

#: In a position's record, the fields before this one are those that tell positions apart.
END_OF_KEY = "end of key"

_LENGTHS = {"_single": MOST_SINGLES, **dict.fromkeys(["_firsts", "_bits", "_before"], MOST_GROUPS)}
MOVE_LIST = np.dtype(
    [
        (name, np.int64, (_LENGTHS[name],) if name in _LENGTHS else ())
        for name in sorted(MoveList.__slots__, key=lambda name: _LENGTHS.get(name, 0))
    ],
    align=True,
)
STREAM = np.dtype([("counter", np.int64)], align=True)


def position_dtype(position: Position) -> np.dtype[np.void]:
    def field(name: str) -> tuple[Any, ...]:
        if name not in position._arrays:
            return name, np.int64
        value = getattr(position, name)
        # numba turns a mix of signed and unsigned 64-bit numbers into floats, so all are signed.
        return name, np.int64 if value.itemsize == 8 else value.typecode, (len(value),)

    derived = [n for n in position._numbers + position._arrays if n not in position._telling]
    marker: tuple[Any, ...] = (END_OF_KEY, np.int64)
    return np.dtype([*map(field, position._telling), marker, *map(field, derived)], align=True)


def position_record(position: Position, dtype: np.dtype[np.void]) -> np.void:
    record: np.void = np.zeros(1, dtype)[0]
    for name in position._numbers:
        record[name] = getattr(position, name)
    for name in position._arrays:
        record[name] = np.frombuffer(getattr(position, name), dtype[name].base)
    return record


def settings_record(settings: Mapping[str, np.ndarray[Any, Any]]) -> np.void:
    fields: list[Any] = [(name, value.dtype, value.shape) for name, value in settings.items()]
    record: np.void = np.zeros(1, np.dtype(fields or [("none", np.int64)], align=True))[0]
    for name, value in settings.items():
        record[name] = value
    return record
