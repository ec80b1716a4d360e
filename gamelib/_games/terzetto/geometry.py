"""Terzetto's 84 shakes, the 48 shapes that they make, and where each shape lies on a board.

A cell is `6 * column + row`. The spare sixth row keeps a line from running into the next column.
"""

from collections import Counter
from functools import cache
from itertools import combinations
from typing import NamedTuple

from gamelib._core.notation import cell_name

STEP = 6
CELLS = {cell_name(x, y): STEP * x + y for x in range(5) for y in range(5)}
CELL_NAMES = {cell: name for name, cell in CELLS.items()}
WHOLE_BOARD = sum(1 << cell for cell in CELL_NAMES)

Cells = tuple[int, ...]


def _cornered(points: list[tuple[int, int]]) -> Cells:
    left, bottom = min(x for x, _ in points), min(y for _, y in points)
    return tuple(sorted(STEP * (x - left) + y - bottom for x, y in points))


def shape_of(cells: Cells) -> Cells:
    """The same cells, slid to the bottom left corner."""
    return _cornered([divmod(cell, STEP) for cell in cells])


def _turned(shape: Cells) -> Cells:
    return _cornered([(cell % STEP, -(cell // STEP)) for cell in shape])


def _mirrored(shape: Cells) -> Cells:
    return _cornered([(-(cell // STEP), cell % STEP) for cell in shape])


def _stays_on_board(shape: Cells, corner: int) -> bool:
    return all(corner // STEP + c // STEP < 5 and corner % STEP + c % STEP < 5 for c in shape)


def _rotations(shape: Cells) -> list[int]:
    turns = [shape]
    while (turned := _turned(turns[-1])) != shape:
        turns.append(turned)
    return sorted(SHAPES.index(turn) for turn in turns)


SHAKES = tuple(combinations([STEP * x + y for x in range(3) for y in range(3)], 3))
SHAPES = tuple(dict.fromkeys(shape_of(shake) for shake in SHAKES))
#: For each shape, the cells where its bottom left corner can go with all of it on the board.
CORNERS = tuple(
    sum(1 << corner for corner in CELL_NAMES if _stays_on_board(shape, corner)) for shape in SHAPES
)
_TURNS = [_rotations(shape_of(shake)) for shake in SHAKES]
_FLIPS = [_rotations(_mirrored(shape_of(shake))) for shake in SHAKES]
#: For each shake, the shapes it can be turned into, and then those of its mirror image.
VIEWS = tuple(
    tuple((turns + flips + [0] * 8)[:8]) for turns, flips in zip(_TURNS, _FLIPS, strict=True)
)
TURN_COUNTS = tuple(len(turns) for turns in _TURNS)
MIRROR_COUNTS = tuple(len({*turns, *flips}) for turns, flips in zip(_TURNS, _FLIPS, strict=True))
#: For each shake, the shape that stands for its pattern: one of 13, whichever way it is turned.
PATTERN_OF = tuple(turns[0] for turns in _TURNS)


class Pattern(NamedTuple):
    """Shakes that allow the same placings: how many there are, and the shapes to choose from."""

    name: str
    shakes: int
    shapes: tuple[int, ...]


def shapes_for(shake: int, mirror: bool) -> tuple[int, ...]:
    return tuple(sorted(VIEWS[shake][: (MIRROR_COUNTS if mirror else TURN_COUNTS)[shake]]))


@cache
def patterns(mirror: bool) -> tuple[Pattern, ...]:
    """The 13 patterns, or 10 with mirror images, the commonest first."""
    counts = Counter(shapes_for(shake, mirror) for shake in range(len(SHAKES)))
    return tuple(Pattern(spell_cells(SHAPES[s[0]]), n, s) for s, n in counts.most_common())


def spell_cells(cells: Cells) -> str:
    return ",".join(CELL_NAMES[cell] for cell in cells)
