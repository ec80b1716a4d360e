"""The geometry of a board: `Grid`, and the `Shapes` of the pieces that go on it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import islice, product
from typing import Any, NamedTuple, TypeAlias

from gamelib._model import sets
from gamelib._model.sets import EMPTY, Bits, Members, SmallSet, bits_of, fixed, off_board, set_of
from gamelib._model.validation import one_of, whole_number

UNCHECKED_ARITHMETIC = True  # compiled, integers wrap at 64 bits and no index is negative

#: A column and a row, counted from 0.
Point: TypeAlias = tuple[int, int]
Shape: TypeAlias = Sequence[Point]

NO_CELL = -1
MAX_SHAPES = 2048
_SQUARE_AXES = (1, 0), (0, 1), (1, 1), (1, -1)
_HEXAGON_AXES = (1, 0), (0, 1), (1, -1)


class Grid:
    """The cells of a board. It never changes: `without`, `joined` and `with_axes` make new grids.

    Most grids come from `Grid.square`, `Grid.hexagon` or `Grid.rhombus`. `Grid(names)` has just the
    cells named, and with `tiles="hexagon"` they touch as in a rhombus. Hooks see cells as numbers.

    >>> grid = Grid.square(3).with_axes((1, 0), (0, 1)).without("b2")
    >>> len(grid), [grid.names[cell] for cell in grid.neighbours(grid.names.index("a1"))]
    (8, ['a2', 'b1'])
    """

    #: Each cell's name, by its number.
    names: tuple[str, ...]
    #: The set of all cells, and the sets of the cells in each column and in each row.
    cells: SmallSet
    columns: tuple[SmallSet, ...]
    rows: tuple[SmallSet, ...]
    #: Every direction. The first half are the `axes`, and the second half are their opposites.
    directions: range
    axes: range

    def __init__(self, names: Iterable[str], tiles: str = "square") -> None:
        given = names.replace(",", " ").split() if isinstance(names, str) else list(names)
        for name in given:
            if not (isinstance(name, str) and re.fullmatch("[a-z][1-9][0-9]{0,2}", name)):
                raise ValueError(f"a cell's name is a letter and a number, like c3, not {name!r}")
        square = one_of("tiles", tiles, ("square", "hexagon")) == "square"
        form, axes = ("square", _SQUARE_AXES) if square else ("rhombus", _HEXAGON_AXES)
        points = tuple(sorted(set(map(column_and_row, given))))
        lattice = Lattice(form, tuple(cell_name(*point) for point in points), points, axes)
        vars(self).update(vars(_grid(lattice)))  # equal grids share their tables

    @staticmethod
    @fixed
    def square(columns: int, rows: int | None = None) -> Grid:
        """Square cells, each with eight neighbours. Without `rows`, the board is square too."""
        columns = whole_number("columns", columns, 1, 26)
        rows = whole_number("rows", columns if rows is None else rows, 1, sets.MAX_CELLS)
        return _rectangle(columns, rows)

    @staticmethod
    @fixed
    def rhombus(columns: int, rows: int | None = None) -> Grid:
        """Rows of hexagons, as in Hex: b2 touches a2, c2, b1, b3, c1 and a3."""
        return Grid(Grid.square(columns, rows).names, "hexagon")

    @staticmethod
    @fixed
    def hexagon(radius: int) -> Grid:
        """Columns of hexagons, in `radius` rings around a middle one, as in Tricole."""
        radius = whole_number("radius", radius, 1, 8)
        points = {
            cell_name(column, row): (column, row + max(radius - column, 0))
            for column in range(2 * radius + 1)
            for row in range(2 * radius + 1 - abs(column - radius))
        }
        return _grid(Lattice("hexagon", tuple(points), tuple(points.values()), _HEXAGON_AXES))

    @fixed
    def without(self, *names: str) -> Grid:
        """The same grid with these cells cut out."""
        for name in names:
            if name not in self.names:
                raise ValueError(f"{name!r} is not a cell of this grid")
        return self._renumbered(name for name in self.names if name not in names)

    @fixed
    def joined(self, *, sides: bool = True, ends: bool = False) -> Grid:
        """The same grid with its left edge joined to its right, or its bottom to its top."""
        if self._lattice.form == "hexagon":
            raise ValueError("only the edges of a square or a rhombus can be joined")
        width, height = (max(v) - min(v) + 1 for v in zip(*self._lattice.points, strict=True))
        return _grid(self._lattice._replace(girth=(width * bool(sides), height * bool(ends))))

    @fixed
    def with_axes(self, *steps: Point) -> Grid:
        """The same cells with only these neighbours. Each step is (columns, rows), either way."""
        axes: list[Point] = []
        for step in steps:
            if len(step) != 2 or not any(step) or not all(isinstance(n, int) for n in step):
                raise ValueError(f"a step is so many columns and rows, like (1, 0), not {step!r}")
            if (step[0], step[1]) not in axes and (-step[0], -step[1]) not in axes:
                axes.append((step[0], step[1]))
        whole_number("the number of axes", len(axes), 1, 16)
        return _grid(self._lattice._replace(axes=tuple(axes)))

    @fixed
    def direction(self, columns: int, rows: int) -> int:
        """The number of the direction that goes so many columns right and so many rows up."""
        if (columns, rows) not in self._steps.offsets:
            raise ValueError(f"the directions of this grid are {self._steps.offsets}")
        return self._steps.offsets.index((columns, rows))

    def step(self, cell: int, direction: int) -> int:
        """The next cell in a direction, or -1 beyond the edge."""
        ahead = self._steps.ahead
        return ahead[direction][cell] if 0 <= cell < len(self.names) else off_board(cell, NO_CELL)

    def neighbours(self, cell: int) -> SmallSet:
        """The cells that are one step from a cell."""
        return self._neighbours[cell] if 0 <= cell < len(self.names) else off_board(cell, EMPTY)

    def row_through(self, cell: int) -> SmallSet:
        """The cells of the row that a cell is in."""
        return self._row_through[cell] if 0 <= cell < len(self.names) else off_board(cell, EMPTY)

    def shifted(self, cells: Members, direction: int) -> SmallSet:
        """The cells that are one step in a direction from any of these."""
        return set_of(self._steps.shift(bits_of(cells), direction))

    def around(self, cells: Members) -> SmallSet:
        """The neighbours of these cells, other than themselves."""
        inside, reached = bits_of(cells), EMPTY._bits
        for direction in self.directions:
            reached |= self._steps.shift(inside, direction)
        return set_of(reached & ~inside)

    def connected(self, cell: int, cells: Members) -> SmallSet:
        """Those of `cells` that can be reached from `cell` without leaving them."""
        inside, found = bits_of(cells), EMPTY._bits
        frontier = (
            inside & sets.bit(cell) if 0 <= cell < len(self.names) else off_board(cell, found)
        )
        while frontier:
            found |= frontier
            frontier = bits_of(self.around(set_of(frontier))) & inside & ~found
        return set_of(found)

    @fixed
    def lines(self, length: int) -> tuple[tuple[tuple[int, ...], ...], ...]:
        """For each cell, every straight line of `length` cells that passes through it."""
        if length not in self._lines:
            whole_number("length", length, 2)
            found: dict[tuple[int, ...], None] = {}  # a set that keeps its order
            for axis, start in product(self.axes, self.cells):
                line = tuple(islice(self._ray(start, axis), length))
                if len(line) == length and line[::-1] not in found:
                    found[line] = None
            self._lines[length] = tuple(tuple(n for n in found if cell in n) for cell in self.cells)
        return self._lines[length]

    def __len__(self) -> int:
        return len(self.names)

    def __eq__(self, other: object) -> bool:
        return self._lattice == other._lattice if isinstance(other, Grid) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.names)

    def __repr__(self) -> str:
        return f"<grid of {len(self)} cells, from {self.names[0]} to {self.names[-1]}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _grid, (self._lattice,)

    def _build_tables(self, lattice: Lattice) -> None:
        self._lattice, self.names = lattice, lattice.names
        self.cells = SmallSet(range(len(self.names)))
        self._column_of, self._row_of = zip(*map(column_and_row, self.names), strict=True)
        self.columns, self.rows = _grouped(self._column_of), _grouped(self._row_of)
        self._row_through = tuple(self.rows[row] for row in self._row_of)
        self._steps = Steps(lattice, lattice.axes)
        self.axes, self.directions = range(len(lattice.axes)), range(2 * len(lattice.axes))
        ahead = self._steps.ahead
        # For each axis, the table of steps forwards and the table of steps backwards.
        self._both_ways = tuple((ahead[axis], ahead[axis + len(self.axes)]) for axis in self.axes)
        self._neighbours = tuple(SmallSet({*n} - {NO_CELL}) for n in zip(*ahead, strict=True))
        self._lines: dict[int, tuple[tuple[tuple[int, ...], ...], ...]] = {}

    def _renumbered(self, names: Iterable[str]) -> Grid:
        """The grid of just these cells, numbered in this order."""
        kept, point = tuple(names), dict(zip(self.names, self._lattice.points, strict=True))
        return _grid(self._lattice._replace(names=kept, points=tuple(point[n] for n in kept)))

    def _ray(self, start: int, direction: int) -> Iterator[int]:
        """A cell, and those beyond it up to the edge. On a ring, it goes round once."""
        cell = start
        yield cell
        while (cell := self._steps.ahead[direction][cell]) not in (NO_CELL, start):
            yield cell

    def _lowest_in_each_column(self, cells: SmallSet) -> SmallSet:
        if self._row_shifts is None:
            lowest = EMPTY
            for column in self.columns:
                lowest |= (column & cells).only_first
            return lowest
        above = cells._bits << len(self.columns)  # will be every cell that is above one of `cells`
        for shift in self._row_shifts:
            above |= above << shift
        return set_of(cells._bits & ~above)

    @cached_property
    def _row_shifts(self) -> tuple[int, ...] | None:
        """On a rectangle numbered by rows, the shifts that move a set 1, 2, 4... rows up.

        With them, random Connect Four is 1.5 times as fast as with a loop over the columns.
        """
        width, height = len(self.columns), len(self.rows)
        if self._lattice.points != tuple((x, y) for y in range(height) for x in range(width)):
            return None
        return tuple(width << n for n in range(max(height - 2, 0).bit_length()))

    @cached_property
    def _rays(self) -> tuple[tuple[tuple[SmallSet, SmallSet], ...], ...] | None:
        """For each axis and cell, the cells behind it and ahead of it, for `runs_by_sets`.

        It is None if steps along some axis lead both to higher and to lower numbers. That happens
        where edges are joined.
        """
        if any(any(self._steps.up[axis]) and any(self._steps.down[axis]) for axis in self.axes):
            return None

        def beyond(cell: int, direction: int) -> SmallSet:
            return SmallSet(self._ray(cell, direction)) - {cell}

        return tuple(
            tuple((beyond(cell, axis + len(self.axes)), beyond(cell, axis)) for cell in self.cells)
            for axis in self.axes
        )


def cell_name(column: int, row: int) -> str:
    return f"{chr(ord('a') + column)}{row + 1}"


@cache
def column_and_row(name: str) -> Point:
    """Counted from zero: `"c1"` is `(2, 0)`."""
    return ord(name[0]) - ord("a"), int(name[1:]) - 1


@lru_cache(maxsize=128)
def numbered_by_rows(grid: Grid) -> Grid:
    """The same grid with its cells numbered along each row. Others go up each column."""
    return grid._renumbered(sorted(grid.names, key=lambda name: column_and_row(name)[::-1]))


def _grouped(keys: Sequence[int]) -> tuple[SmallSet, ...]:
    """From each cell's row, for example, make each row's set of cells."""
    cells = range(len(keys))
    return tuple(SmallSet(c for c in cells if keys[c] == key) for key in range(max(keys) + 1))


@lru_cache(maxsize=128)
def _rectangle(columns: int, rows: int) -> Grid:
    return Grid([cell_name(x, y) for x in range(columns) for y in range(rows)])


@lru_cache(maxsize=128)
def _grid(lattice: Lattice) -> Grid:
    if not 1 <= len(lattice.names) <= sets.MAX_CELLS:
        raise ValueError(f"a board has 1 to {sets.MAX_CELLS} cells, not {len(lattice.names)}")
    grid = object.__new__(Grid)
    grid._build_tables(lattice)
    return grid


class Lattice(NamedTuple):
    """All that defines a grid. Everything else in `Grid` is a table made from this."""

    #: "square"; "hexagon", whose hexes stand in columns; or "rhombus", whose hexes lie in rows.
    form: str
    names: tuple[str, ...]
    #: Where each cell lies. Hexes have axial coordinates, so one of the two axes is slanted.
    points: tuple[Point, ...]
    axes: tuple[Point, ...]
    #: After how many columns, and rows, the board wraps round. 0 means that it does not.
    girth: Point = (0, 0)

    def reach(self, offset: Point) -> tuple[int, ...]:
        """For each cell, the one that lies at this offset from it, or NO_CELL."""
        cell_at, (right, up) = _cells_by_point(self), offset
        ends = [cell_at.get(self.wrapped(x + right, y + up), NO_CELL) for x, y in self.points]
        # A step that goes all the way round a ring, back to its start, leads nowhere.
        return tuple(NO_CELL if end == n and any(offset) else end for n, end in enumerate(ends))

    def name_at(self, point: Point) -> str:
        """The name of the cell that lies there, or across a join from there; or ""."""
        cell = _cells_by_point(self).get(self.wrapped(*point))
        return "" if cell is None else self.names[cell]

    def on_paper(self, point: tuple[float, float]) -> tuple[float, float]:
        """How far across and up to draw a point, if touching cells are 1 apart."""
        x, y = point
        if self.form == "square":
            return x, y
        slant = math.sqrt(3) / 2
        return (x * slant, y + x / 2) if self.form == "hexagon" else (x + y / 2, y * slant)

    def wrapped(self, x: int, y: int) -> Point:
        """The same value for two points that joined edges make into one."""
        width, height = self.girth
        return x % width if width else x, y % height if height else y


@lru_cache(maxsize=16)
def _cells_by_point(lattice: Lattice) -> dict[Point, int]:
    return {lattice.wrapped(*point): cell for cell, point in enumerate(lattice.points)}


class Steps:
    """Some offsets and then their opposites, as tables that move one cell or a whole set."""

    def __init__(self, lattice: Lattice, offsets: Sequence[Point]) -> None:
        self.offsets = (*offsets, *((-x, -y) for x, y in offsets))
        #: `ahead[step][cell]` is where a step leads from a cell.
        self.ahead = tuple(map(lattice.reach, self.offsets))
        # A step adds the same gap to the numbers of many cells, so one shift moves them all. A
        # rectangle has one gap for each step, and other grids have a few.
        self.starts_by_gap = gaps = [_starts_by_gap(ahead) for ahead in self.ahead]
        # Every step is padded to the same number of shifts, so that the compiler unrolls the loop.
        self.shifts = range(max(1, *map(len, gaps)))
        padded = [[*each.items(), *[(0, 0)] * (len(self.shifts) - len(each))] for each in gaps]
        #: A shift moves the cells in `starts[step][n]` either `up` or `down` by so many bits.
        self.up = tuple(tuple(max(gap, 0) for gap, _ in each) for each in padded)
        self.down = tuple(tuple(max(-gap, 0) for gap, _ in each) for each in padded)
        self.starts = tuple(tuple(set_of(bits) for _, bits in each) for each in padded)

    def shift(self, cells: Bits, step: int) -> Bits:
        """Where a step leads from these cells."""
        ends = EMPTY._bits
        for n in self.shifts:
            ends |= (cells & self.starts[step][n]._bits) << self.up[step][n] >> self.down[step][n]
        return ends


def _starts_by_gap(ahead: Sequence[int]) -> dict[int, Bits]:
    """Group the cells by what a step adds to their numbers."""
    starts: dict[int, Bits] = {}
    for start, end in enumerate(ahead):
        if end != NO_CELL:
            starts[end - start] = starts.get(end - start, 0) | 1 << start
    return starts


class Shapes:
    """The shapes of a game's pieces. A piece's *anchor* is the lowest of its leftmost cells."""

    def __init__(self, grid: Grid, shapes: tuple[Shape, ...]) -> None:
        self.outlines = tuple(map(_anchored, shapes))
        whole_number("the number of shapes", len(shapes), 1, MAX_SHAPES)
        if len(set(self.outlines)) < len(shapes):
            raise ValueError("two of the pieces have the same shape: list each shape once")
        self.cells, self.largest = len(grid), max(map(len, self.outlines))
        self.single, self._names = self.largest == 1, grid.names
        offsets = list(dict.fromkeys(point for shape in self.outlines for point in shape))
        self.steps = Steps(grid._lattice, offsets)
        #: For each shape, the steps from its anchor to each of its cells, and back from the others.
        self.to_cells = tuple(tuple(map(offsets.index, shape)) for shape in self.outlines)
        self._back = tuple(tuple(len(offsets) + s for s in steps[1:]) for steps in self.to_cells)
        #: A shortcut for plain rectangles, where a step adds the same gap to every cell's number.
        self._gaps: tuple[tuple[int, ...], ...] | None = None
        #: For each shape, where it fits on an empty board.
        self._room = tuple(set_of(self.anchors(n, grid.cells._bits)) for n in range(len(shapes)))
        gaps = self.steps.starts_by_gap[: len(offsets)]
        if all(len(each) <= 1 and sum(each) >= 0 for each in gaps):
            self._gaps = tuple(tuple(sum(gaps[s]) for s in steps[1:]) for steps in self.to_cells)

    def cell(self, shape: int, anchor: int, part: int) -> int:
        """One of a piece's cells, or NO_CELL."""
        if anchor < self.cells and shape < len(self.to_cells):
            steps = self.to_cells[shape]
            if 0 <= part < len(steps):
                return self.steps.ahead[steps[part]][anchor]
        return NO_CELL

    @lru_cache(maxsize=4096)  # noqa: B019 (the same cells come in every colour)
    def names(self, shape: int, anchor: int) -> tuple[str, ...]:
        """The names of a piece's cells. There are none if it is not wholly on the board."""
        cells = [self.cell(shape, anchor, part) for part in range(self.size(shape))]
        return () if NO_CELL in cells else tuple(self._names[cell] for cell in cells)

    def size(self, shape: int) -> int:
        return len(self.to_cells[shape]) if shape < len(self.to_cells) else 0

    def anchors(self, shape: int, cells: Bits) -> Bits:
        """Where a piece can be anchored so that it lies wholly on these cells."""
        if self._gaps is not None:
            anchors = cells & self._room[shape]._bits
            for gap in self._gaps[shape]:
                anchors &= cells >> gap
            return anchors
        anchors = cells
        for step in self._back[shape]:
            anchors &= self.steps.shift(cells, step)
        return anchors

    @lru_cache(maxsize=4096)  # noqa: B019 (the same cells come in every colour)
    def find(self, cells: tuple[int, ...]) -> tuple[int, int] | None:
        """The shape and the anchor of the piece that covers just these cells."""
        ahead, wanted = self.steps.ahead, set(cells)
        for shape, steps in enumerate(self.to_cells):
            for anchor in cells:
                may_fit = ahead[steps[-1]][anchor] in wanted and len(steps) == len(cells)
                if may_fit and {ahead[step][anchor] for step in steps} == wanted:
                    return shape, anchor
        return None


_shared_shapes = lru_cache(maxsize=32)(Shapes)


def shapes_on(grid: Grid, shapes: Iterable[Iterable[Point]]) -> Shapes:
    try:
        return _shared_shapes(grid, tuple(tuple(map(tuple, shape)) for shape in shapes))
    except TypeError:
        example = "[(0, 0), (1, 0)]"
        raise ValueError(f"a shape lists its cells' columns and rows, such as {example}") from None


def _anchored(shape: Shape) -> Shape:
    """The same shape, moved so that its anchor is at (0, 0)."""
    left, bottom = min(shape)
    return tuple(sorted({(x - left, y - bottom) for x, y in shape}))


def diagram(grid: Grid, shown: Mapping[str, str], margin: int = 2) -> list[str]:
    """A grid as lines of text, with a dot for each cell that has nothing `shown`."""
    lattice, columns = grid._lattice, range(len(grid.columns))
    signs = {at: shown.get(name, ".") for name, at in zip(grid.names, lattice.points, strict=True)}
    letters = [chr(ord("a") + column) for column in columns]
    if lattice.form == "hexagon":  # each column stands half a hex above or below its neighbours
        heights = {(x, 2 * y + x): sign for (x, y), sign in signs.items()}
        levels = range(max(y for _, y in heights), min(y for _, y in heights) - 1, -1)
        rows = ["".join(f"{heights.get((x, y), ''):4}" for x in columns) for y in levels]
        return [*rows, "   ".join(letters)]
    slant = " " if lattice.form == "rhombus" else ""
    rows = [
        f"{slant * y}{y + 1:{margin}} " + " ".join(signs.get((x, y), " ") for x in columns)
        for y in reversed(range(len(grid.rows)))
    ]
    return [*rows, " " * (margin + 1 - len(slant)) + " ".join(letters)]
