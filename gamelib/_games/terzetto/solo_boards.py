"""Every board that has 0, 3, ... 24 marbles on it, and the placings that lead between them.

A board is the set of its empty cells. Turning or flipping it changes no chance, because a shake
is as likely as its mirror image. So the 11 million boards come down to 1.4 million, numbered
from the fullest to the empty one. NumPy works on thousands at a time, and needs no compiling.
"""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

from gamelib._games.terzetto.geometry import CELL_NAMES, SHAPES, STEP, Pattern
from gamelib._games.terzetto.rules import fitting_corners
from gamelib._system.stopping import check_stop

Array: TypeAlias = np.ndarray[Any, Any]

_KEY_BITS = 24
_BATCH = 16_384


def key_of_board(free: Any) -> Any:
    """A board in 24 bits: without the spare row, and without a1, which the others' count gives."""
    columns = free >> 1 & 0x3E0 | free >> 2 & 0x7C00 | free >> 3 & 0xF_8000 | free >> 4 & 0x1F0_0000
    return (free & 0x1F | columns) >> 1


#: For each shape and corner, the bits of a key that placing it there changes.
_COVERED = key_of_board(
    np.array([[sum(1 << corner + c for c in shape) for corner in range(32)] for shape in SHAPES])
)


def distinct_boards() -> Array:
    """The smallest of each board's eight images, the fullest boards first."""
    left, right = _subsets(range(2)), _subsets(range(2, 5))
    symmetries, found = _symmetries(), []
    for part in np.array_split(right, 128):
        check_stop()
        boards = (part[:, None] | left).ravel()
        boards = boards[np.bitwise_count(boards) % 3 == 1]
        for symmetry in symmetries:
            boards = boards[boards <= _image(boards, symmetry)]
        found.append(boards)
    boards = np.concatenate(found)
    return boards[np.argsort(np.bitwise_count(boards), kind="stable")]


def slots_for(boards: Array) -> Array:
    """For the key of any board, the number of its image among `boards`."""
    slots = np.zeros(1 << _KEY_BITS, np.int32)
    numbers = np.arange(len(boards), dtype=np.int32)
    for symmetry in _symmetries():
        slots[key_of_board(_image(boards, symmetry))] = numbers
    return slots


def batches(boards: Array) -> Iterator[tuple[int, slice]]:
    """Runs of boards with the same number of marbles, and that number, the fullest first."""
    marbles = len(CELL_NAMES) - np.bitwise_count(boards)
    starts = [0, *(np.flatnonzero(marbles[1:] != marbles[:-1]) + 1).tolist()]
    for start, end in zip(starts, [*starts[1:], len(boards)], strict=True):
        for first in range(start, end, _BATCH):
            yield int(marbles[start]), slice(first, min(first + _BATCH, end))


def placings(boards: Array, pattern: Pattern, slots: Array) -> tuple[Array, Array]:
    """Every way to place a pattern on each board: the index in `boards`, and the slot after."""
    check_stop()
    keys, before, after = key_of_board(boards), [], []
    for shape in pattern.shapes:
        corners = np.asarray(fitting_corners(boards, shape), "<u4")  # type: ignore[arg-type]
        bits = np.flatnonzero(np.unpackbits(corners.view(np.uint8), bitorder="little").view(bool))
        before.append(bits >> 5)
        after.append(slots[keys[before[-1]] ^ _COVERED[shape][bits & 31]])
    return np.concatenate(before), np.concatenate(after)


def _unions(cells: list[int]) -> Array:
    """The nth entry is the set of those cells whose places in the list are the bits of n."""
    sets = np.zeros(1, np.uint32)
    for cell in cells:
        sets = np.concatenate([sets, sets | 1 << cell])
    return sets


def _subsets(columns: range) -> Array:
    return _unions([cell for cell in CELL_NAMES if cell // STEP in columns])


def _symmetries() -> list[tuple[Array, Array]]:
    """For each way to turn or flip the board, the images of its low and its high 15 bits."""
    grid = np.arange(5 * STEP).reshape(5, STEP)
    tables = []
    for side in grid[:, :5], grid[:, :5].T:
        for turns in range(4):
            moved = grid.copy()
            moved[:, :5] = np.rot90(side, turns)
            cells = moved.ravel().tolist()
            tables.append((_unions(cells[:15]), _unions(cells[15:])))
    return tables


def _image(boards: Array, symmetry: tuple[Array, Array]) -> Array:
    image: Array = symmetry[0][boards & 0x7FFF] | symmetry[1][boards >> 15]
    return image
