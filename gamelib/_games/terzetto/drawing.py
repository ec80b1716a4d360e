"""Pictures of Terzetto: boards, wells, the shaker and its patterns."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from gamelib._core.notation import cell_name
from gamelib._pictures.palette import COLOURS
from gamelib._pictures.picture import Picture
from gamelib._pictures.pieces import column_and_row, coordinates, cross, piece
from gamelib._pictures.shapes import Box, Circle, Group, Line, Point, Polygon, Shape, Text, regular

PITCH = 52
RADIUS = 20.5
TOP = 44
HEIGHT = 476
SMALL_PITCH = 34  # in the shaker
WELL_PITCH = 65
CELLS = [cell_name(column, row) for row in reversed(range(5)) for column in range(5)]
_SIDE = 5 * PITCH
_WELL_TOP = TOP + _SIDE + 36


def left_of(seat: int) -> float:
    return 32 + seat * (_SIDE + 176)


def width(seats: int) -> float:
    return left_of(1) + _SIDE + 14 if seats > 1 else left_of(1) - 28


SHAKER = (left_of(0) + _SIDE + 80.0, TOP + 64.0)
HAND = (SHAKER[0], TOP + 226.0)

_ARC = regular(12, 12, 8, 24, turn=20)[:21]
TURN = Picture([Line(_ARC, "ink", 2), Line([(19, 2), (19, 7.5), (13.5, 7.5)], "ink", 2)], 24, 24)
_WINGS = [(9, 5), (9, 19), (2, 19)], [(15, 5), (15, 19), (22, 19)]
FLIP = Picture([Polygon(_WINGS[0], "ink", "ink"), Polygon(_WINGS[1], "", "ink", 1.5)], 24, 24)


def centre(seat: int, cell: str) -> Point:
    column, row = column_and_row(cell)
    return left_of(seat) + (column + 0.5) * PITCH, TOP + (4.5 - row) * PITCH


def well_centre(seat: int, place: int) -> Point:
    row, column = divmod(place, 4)
    return left_of(seat) + (column + 0.5) * WELL_PITCH, _WELL_TOP + 34 + 62 * row


def marble(x: float, y: float, radius: float, colour: str) -> list[Shape]:
    shine = Circle(x - 0.47 * radius, y - 0.5 * radius, 0.17 * radius, "#ffffff88")
    return [*piece(x, y, radius, colour), shine]


def board(
    seat: int,
    marbles: Mapping[str, str],
    blocked: Collection[str],
    fresh: Collection[str],
    scoring: bool,
) -> list[Shape]:
    left = left_of(seat)
    holes = [Circle(*centre(seat, cell), RADIUS - 3, "well", "edge") for cell in CELLS]
    lines = trios(marbles) if scoring else []
    shapes: list[Shape] = [
        Box(left - 8, TOP - 8, _SIDE + 16, _SIDE + 16, 18, "board"),
        Group((*holes, *coordinates(left, TOP, PITCH, 5, 5, gap=19))),
        Group([Circle(*centre(seat, cell), RADIUS + 5, "glow") for cell in fresh]),
        Group([shape for trio in lines for shape in _link(seat, trio, marbles)]),
    ]
    for cell in CELLS:
        inside = cross(0, 0, RADIUS - 3) if cell in blocked else []
        if cell in marbles:
            inside = marble(0, 0, RADIUS, marbles[cell])
        shapes.append(Group(tuple(inside), *centre(seat, cell), motion="pop" * (cell in fresh)))
    return shapes


def trios(marbles: Mapping[str, str]) -> list[list[str]]:
    """Three adjacent marbles of one colour in a line."""
    colours = {column_and_row(cell): colour for cell, colour in marbles.items()}
    return [
        [cell_name(x + n * dx, y + n * dy) for n in range(3)]
        for (x, y), colour in colours.items()
        for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))
        if colours.get((x + dx, y + dy)) == colour == colours.get((x + 2 * dx, y + 2 * dy))
    ]


def _link(seat: int, trio: Sequence[str], marbles: Mapping[str, str]) -> list[Shape]:
    ends, paint = [centre(seat, trio[0]), centre(seat, trio[2])], COLOURS[marbles[trio[0]]]
    return [Line(ends, paint.rim, 14), Line(ends, paint.fill, 10.5)]


def well(seat: int, supply: Mapping[str, int], chosen: Collection[str]) -> list[Shape]:
    """The marbles still to place, in a cluster for each colour."""
    shapes: list[Shape] = [Box(left_of(seat) - 8, _WELL_TOP, _SIDE + 16, 130, 18, "board")]
    for place, (colour, left) in enumerate(supply.items()):
        x, y = well_centre(seat, place)
        cluster: list[Shape] = [Box(-30, -29, 60, 58, 13, "")]
        if colour in chosen:
            cluster = [Box(-30, -29, 60, 58, 13, "paper", "accent", 2.5)]
        for i, spot in enumerate(((-12.5, 10), (12.5, 10), (0, -11.5))):
            cluster += marble(*spot, 11.5, colour) if i < left else [Circle(*spot, 4, "well")]
        if left > 3:
            cluster.append(Text(21, -17, str(left), 12, bold=True))
        shapes.append(Group(tuple(cluster), x, y))
    return shapes


def shaker(pattern: Iterable[str]) -> list[Shape]:
    """The shaker, about the origin, with balls on the given cells."""
    balls = {column_and_row(cell) for cell in pattern}
    shapes: list[Shape] = [Box(-57, -57, 114, 114, 22, "#14655f", "#0c4642", 2)]
    for column, row in ((column, row) for column in range(3) for row in range(3)):
        x, y = (column - 1) * SMALL_PITCH, (1 - row) * SMALL_PITCH
        shapes.append(Circle(x, y, 14.5 if (column, row) in balls else 11, "#0c4642"))
        if (column, row) in balls:
            shapes += [Circle(x, y, 14, "#e4e8ea"), Circle(x - 4.5, y - 5, 3.5, "#ffffff")]
    return shapes


def pattern_picture(pattern: str | Iterable[str]) -> Picture:
    """Terzetto's shaker showing a pattern: for a gallery, or as an image for matplotlib.

    The pattern is three of the shaker's cells, as in `state.pattern`, or a shake as it is written.

    >>> from gamelib import pattern_picture
    >>> pattern_picture("shake:a1,a2,b1")
    <picture: a1, a2, b1>
    """
    text = pattern if isinstance(pattern, str) else ",".join(map(str, pattern or ()))
    cells = sorted(re.findall(r"[^\s,]+", text.lower().strip().removeprefix("shake:")))
    if not len(cells) == len(set(cells)) == 3 or not all(
        re.fullmatch("[a-c][1-3]", c) for c in cells
    ):
        raise ValueError(f"a pattern is three different cells from a1 to c3, not {pattern!r}")
    return Picture([Group(shaker(cells), 30, 30, 0.5)], 60, 60, ", ".join(cells))
