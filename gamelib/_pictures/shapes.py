"""The few shapes that every picture is made of. `svg` and `png` each know how to draw them.

A paint is `"#rrggbb"`, `"#rrggbbaa"`, the name of an ink in `palette.INKS`, or `""` for none.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

Point: TypeAlias = tuple[float, float]


class Circle(NamedTuple):
    x: float
    y: float
    radius: float
    fill: str
    stroke: str = ""
    thickness: float = 1


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    corner: float
    fill: str
    stroke: str = ""
    thickness: float = 1


class Polygon(NamedTuple):
    points: Sequence[Point]
    fill: str
    stroke: str = ""
    thickness: float = 1


class Line(NamedTuple):
    points: Sequence[Point]
    stroke: str
    thickness: float = 1


class Text(NamedTuple):
    """One line of text, whose capitals are centred on `y`."""

    x: float
    y: float
    text: str
    size: float
    fill: str = "ink"
    anchor: str = "middle"  # or "start", "end"
    bold: bool = False
    typewritten: bool = False  # in a font of fixed pitch, with every space kept


class Group(NamedTuple):
    """Shapes moved together. Given as a tuple, they must be hashable, and their SVG is kept."""

    shapes: Sequence[Shape]
    x: float = 0
    y: float = 0
    scale: float = 1
    opacity: float = 1
    motion: str = ""  # how it arrives on a live board: "pop" or "shake"


Shape: TypeAlias = Circle | Box | Polygon | Line | Text | Group

BASELINE = 0.36  # how far below the middle of a capital its foot lies, in ems


@functools.lru_cache(maxsize=4096)
def regular(x: float, y: float, radius: float, sides: int, turn: float = 0) -> Sequence[Point]:
    """The corners of a regular polygon; the first points right, unless turned (in degrees)."""
    angles = (math.radians(turn + 360 * i / sides) for i in range(sides))
    return tuple((x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles)


def square(x: float, y: float, side: float) -> Sequence[Point]:
    return regular(x, y, side / math.sqrt(2), 4, turn=45)


def text_width(text: str, size: float) -> float:
    """A generous guess, since the reader's font is not known."""
    return 0.58 * size * len(text)


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
