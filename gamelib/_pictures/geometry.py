"""Where a grid's cells lie on the page, and some outlines that several pictures use."""

import math
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache

from gamelib._model.grid import Grid, column_and_row
from gamelib._pictures.shapes import Box, Circle, Line, Point, Polygon, Shape, Text

RIM = 8  # the width of the board's border, around its cells
#: The forms that tell players apart, for those who cannot rely on colour.
FORMS = ("round", "square", "hexagonal", "diamond")


@lru_cache(maxsize=4096)
def regular(x: float, y: float, radius: float, sides: int, turn: float = 0) -> Sequence[Point]:
    """The corners of a regular polygon. The first points right, until it is turned (in degrees)."""
    angles = (math.radians(turn + 360 * i / sides) for i in range(sides))
    return tuple((x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles)


def square(x: float, y: float, side: float) -> Sequence[Point]:
    return regular(x, y, side / math.sqrt(2), 4, turn=45)


def centred(points: Sequence[Point]) -> list[Point]:
    """The same points, moved so that the middle of the box around them is at (0, 0)."""
    x0, y0 = ((min(span) + max(span)) / 2 for span in zip(*points, strict=True))
    return [(x - x0, y - y0) for x, y in points]


def outline(
    x: float, y: float, radius: float, form: str, fill: str, stroke: str = "", thickness: float = 1
) -> Shape:
    """One of the `FORMS`. Each is scaled so that they all look equally large."""
    if form == "round":
        return Circle(x, y, radius, fill, stroke, thickness)
    if form == "square":
        half = 0.9 * radius
        return Box(x - half, y - half, 2 * half, 2 * half, 0.3 * radius, fill, stroke, thickness)
    scale, sides, turn = (1.06, 6, 30) if form == "hexagonal" else (1.14, 4, 0)
    return Polygon(regular(x, y, scale * radius, sides, turn), fill, stroke, thickness)


def cross(x: float, y: float, arm: float) -> list[Shape]:
    return [Line(((x - arm, y - d), (x + arm, y + d)), "muted", 0.44 * arm) for d in (arm, -arm)]


class Layout:
    """Where a grid's cells lie on the page.

    `pitch` is the distance between the centres of cells that touch. The board's top left corner
    is at (`left`, `top`). Rows are numbered upwards, while y on the page grows downwards.
    """

    def __init__(self, grid: Grid, pitch: float, left: float, top: float) -> None:
        self.grid, self.pitch, self.left, self.top = grid, pitch, left, top
        self.lattice, self.form = grid._lattice, grid._lattice.form
        xs, ys = zip(*map(self.lattice.on_paper, self.lattice.points), strict=True)
        # A hex is longer from corner to corner than from side to side.
        half_width = 3**-0.5 if self.form == "hexagon" else 0.5
        half_height = 3**-0.5 if self.form == "rhombus" else 0.5
        self._origin = left + pitch * (half_width - min(xs)), top + pitch * (half_height + max(ys))
        self.right = left + pitch * (max(xs) - min(xs) + 2 * half_width)
        self.bottom = top + pitch * (max(ys) - min(ys) + 2 * half_height)
        # Cells go in reading order: row by row from the top or, on a hexagon, column by column.
        names = sorted(grid.names, key=column_and_row)
        if self.form != "hexagon":
            names.sort(key=lambda name: -column_and_row(name)[1])
        self.points = dict(zip(grid.names, self.lattice.points, strict=True))
        self.centres = {name: self._on_page(self.points[name]) for name in names}

    def _on_page(self, point: Point) -> Point:
        x, y = self.lattice.on_paper(point)
        return self._origin[0] + self.pitch * x, self._origin[1] - self.pitch * y

    def tile(self, x: float, y: float, inset: float = 0) -> Sequence[Point]:
        """The corners of a cell with this centre."""
        if self.form == "square":
            return square(x, y, self.pitch - 2 * inset)
        return regular(x, y, self.pitch / 3**0.5 - inset, 6, 30 if self.form == "rhombus" else 0)

    @cached_property
    def background(self) -> tuple[Shape, ...]:
        """The empty board, its coordinates, and a line along each edge that wraps around."""
        width, height = self.right - self.left, self.bottom - self.top
        tiles = (self.tile(*centre) for centre in self.centres.values())
        shapes: list[Shape] = [Polygon(tile, "board", "board", 2 * RIM) for tile in tiles]
        if self.form == "square" and width * height == len(self.grid) * self.pitch**2:
            size = width + 2 * RIM, height + 2 * RIM  # a full rectangle gets rounder corners
            shapes = [Box(self.left - RIM, self.top - RIM, *size, 14, "board")]

        xs, ys = zip(*self.lattice.points, strict=True)
        x0, x1, y0, y1 = min(xs), max(xs), min(ys), max(ys)
        out, (sides_wrap, ends_wrap) = 0.5 + (RIM - 3) / self.pitch, self.lattice.girth
        edges = [((x, y0 - 0.3), (x, y1 + 0.3)) for x in (x0 - out, x1 + out) if sides_wrap]
        edges += [((x0 - 0.3, y), (x1 + 0.3, y)) for y in (y0 - out, y1 + out) if ends_wrap]
        shapes += [Line(tuple(map(self._on_page, edge)), "accent", 2.5) for edge in edges]

        if self.form != "hexagon":  # on a hexagon, each cell shows its own name
            slant = 0.4 * self.pitch if self.form == "rhombus" else 0
            for column in range(x0, x1 + 1):
                x, _ = self._on_page((column, y0))
                letter = chr(ord("a") + column)
                shapes.append(Text(x - slant, self.bottom + 20, letter, 13, "muted"))
            for row in range(y0, y1 + 1):
                x, y = self._on_page((x0, row))
                shapes.append(Text(x - self.pitch / 2 - 20, y, str(row + 1), 13, "muted"))
        return tuple(shapes)

    def links(self, names: Collection[str]) -> list[tuple[Point, Point]]:
        """A line between each two neighbours. Across an edge that wraps, it is two half lines."""
        lines = []
        for name in names:
            column, row = self.points[name]
            for across, up in self.lattice.axes:
                beside = column + across, row + up
                if (other := self.lattice.name_at(beside)) == name or other not in names:
                    continue
                start, end = self.centres[name], self.centres[other]
                if self.points[other] == beside:
                    lines.append((start, end))
                else:
                    x, y = self.points[other]
                    lines.append((start, self._on_page((column + across / 2, row + up / 2))))
                    lines.append((self._on_page((x - across / 2, y - up / 2)), end))
        return lines


layout_for = lru_cache(maxsize=64)(Layout)
