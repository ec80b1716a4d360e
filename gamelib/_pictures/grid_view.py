"""`GridView`: any game on a grid, drawn and made clickable from what its rules offer and report."""

import math
from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from gamelib._model import CHANCE, Board, BoardGame, Grid, State, listing
from gamelib._model.grid import NO_CELL, Shapes, column_and_row
from gamelib._model.moves import shape_in
from gamelib._pictures.picture import Picture
from gamelib._pictures.shapes import (
    COLOURS,
    Box,
    Circle,
    Group,
    Line,
    Point,
    Polygon,
    Shape,
    Text,
    regular,
    square,
)
from gamelib._pictures.view import Cell, Refusal, Tool, View

PITCH = 54  # the distance between the centres of cells that touch
RADIUS = 20  # of a piece
RIM = 8  # of the board, around its cells
FORMS = ("round", "square", "hexagonal", "diamond")


class Layout:
    """Where a grid's cells lie on the page. The board's top left corner is (`left`, `top`)."""

    def __init__(self, grid: Grid, pitch: float, left: float, top: float) -> None:
        self.grid, self.pitch, self.left, self.top = grid, pitch, left, top
        self._lattice = lattice = grid._lattice
        self.form = lattice.form
        xs, ys = zip(*map(lattice.on_paper, lattice.points), strict=True)
        across, up = (3**-0.5 if self.form == form else 0.5 for form in ("hexagon", "rhombus"))
        self._origin = left + pitch * (across - min(xs)), top + pitch * (up + max(ys))
        self.right = left + pitch * (max(xs) - min(xs) + 2 * across)
        self.foot = top + pitch * (max(ys) - min(ys) + 2 * up)
        # Cells go in reading order: by rows from the top or, on a hexagon, by columns.
        names = sorted(grid.names, key=column_and_row)
        if self.form != "hexagon":
            names.sort(key=lambda name: -column_and_row(name)[1])
        self.centres = {name: self._at(lattice.points[grid.names.index(name)]) for name in names}

    def _at(self, point: Point) -> Point:
        x, y = self._lattice.on_paper(point)
        return self._origin[0] + self.pitch * x, self._origin[1] - self.pitch * y

    def tile(self, x: float, y: float, inset: float = 0) -> Sequence[Point]:
        if self.form == "square":
            return square(x, y, self.pitch - 2 * inset)
        return regular(x, y, self.pitch / math.sqrt(3) - inset, 6, 30 * (self.form == "rhombus"))

    @cached_property
    def background(self) -> tuple[Shape, ...]:
        """The empty board, its coordinates, and a line along each edge that wraps around."""
        width, height = self.right - self.left, self.foot - self.top
        tiles = (self.tile(*centre) for centre in self.centres.values())
        shapes: list[Shape] = [Polygon(tile, "board", "board", 2 * RIM) for tile in tiles]
        if self.form == "square" and width * height == len(self.grid) * self.pitch**2:
            size = width + 2 * RIM, height + 2 * RIM
            shapes = [Box(self.left - RIM, self.top - RIM, *size, 14, "board")]
        xs, ys = zip(*self._lattice.points, strict=True)
        x0, x1, y0, y1 = min(xs), max(xs), min(ys), max(ys)
        out, (sides, ends) = 0.5 + (RIM - 3) / self.pitch, self._lattice.girth
        edges = [((x, y0 - 0.3), (x, y1 + 0.3)) for x in (x0 - out, x1 + out) if sides]
        edges += [((x0 - 0.3, y), (x1 + 0.3, y)) for y in (y0 - out, y1 + out) if ends]
        shapes += [Line(tuple(map(self._at, edge)), "accent", 2.5) for edge in edges]
        if self.form != "hexagon":  # whose cells show their own names
            slant = self.pitch * 0.4 * (self.form == "rhombus")
            for column in range(x0, x1 + 1):
                x, _ = self._at((column, y0))
                shapes.append(Text(x - slant, self.foot + 20, chr(ord("a") + column), 13, "muted"))
            for row in range(y0, y1 + 1):
                x, y = self._at((x0, row))
                shapes.append(Text(x - self.pitch / 2 - 20, y, str(row + 1), 13, "muted"))
        return tuple(shapes)

    def links(self, names: Collection[str]) -> list[tuple[Point, Point]]:
        """A stroke between each pair of neighbours, or two half strokes if the board wraps."""
        grid, strokes = self.grid, []
        for name in names:
            for axis, step in enumerate(self._lattice.axes):
                cell = grid.step(grid.names.index(name), axis)
                if cell != NO_CELL and grid.names[cell] in names:
                    (x, y), (u, v) = self.centres[name], self.centres[grid.names[cell]]
                    dx, dy = (self.pitch * d for d in self._lattice.on_paper(step))
                    if math.dist((x + dx, y - dy), (u, v)) < 1:
                        strokes.append(((x, y), (u, v)))
                    else:
                        strokes.append(((x, y), (x + dx / 2, y - dy / 2)))
                        strokes.append(((u - dx / 2, v + dy / 2), (u, v)))
        return strokes


layout_for = lru_cache(maxsize=64)(Layout)


def outline(
    x: float, y: float, radius: float, form: int, fill: str, stroke: str = "", thickness: float = 1
) -> Shape:
    """One of the four `FORMS` that tell seats apart. They look about equally large."""
    if form % 4 == 1:
        half = 0.9 * radius
        return Box(x - half, y - half, 2 * half, 2 * half, 0.3 * radius, fill, stroke, thickness)
    if form % 4:
        corners = (1.06 * radius, 6, 30) if form % 4 == 2 else (1.14 * radius, 4, 0)
        return Polygon(regular(x, y, *corners), fill, stroke, thickness)
    return Circle(x, y, radius, fill, stroke, thickness)


def cross(x: float, y: float, arm: float) -> list[Shape]:
    return [Line(((x - arm, y - d), (x + arm, y + d)), "muted", 0.44 * arm) for d in (arm, -arm)]


def _board(state: State, seat: int) -> Board:
    boards: list[Board] = state._position.boards_in_play
    return boards[seat % len(boards)]


def pieces_on(state: State, seat: int = 0) -> dict[str, str]:
    """The colour on each occupied cell of a seat's board."""
    board, palette = _board(state, seat), state.game._palette
    return {name: palette[c] for name, c in zip(board.grid.names, board, strict=True) if c}


def pieces_in(move: str) -> dict[str, str]:
    """The colour or word that a move puts on each cell. In "B@a1,a2", both are blue."""
    pieces, what = {}, ""
    for part in move.split(",") if "@" in move else ():
        letter, _, cell = part.rpartition("@")
        pieces[cell] = what = letter or what
    return pieces


def changed(before: State, after: State, seat: int = 0) -> list[str]:
    """The cells that were filled, emptied or given another colour."""
    old, new = pieces_on(before, seat), pieces_on(after, seat)
    return [cell for cell in old | new if old.get(cell) != new.get(cell)]


def scored_by(state: State) -> list[tuple[int, float, dict[str, str]]]:
    """What the rules say that the last move scored: each seat, its points, and the pieces."""
    found = []
    for seat, points, cells in state._awards():
        board, palette = _board(state, seat), state.game._palette
        names = board.grid.names
        pieces = {names[c]: palette[board[c]] for c in cells if c in range(len(names))}
        found.append((seat % state.game.seats, points, pieces))
    return found


def lines_scored(state: State) -> list[dict[str, str]]:
    return [pieces for _, points, pieces in scored_by(state) if points]


class Hand(NamedTuple):
    """What a click plays: a word, or a colour for each cell of a shape."""

    what: tuple[str, ...]
    shape: int = 0


class GridView(View):
    game: BoardGame
    lists_points = True

    @cached_property
    def layouts(self) -> list[Layout]:
        """One for each board on the table."""
        return [layout_for(self.game._playing_grid, PITCH, 32, 14)]

    @property
    def seat(self) -> int:
        """The seat that holds the hand."""
        return (self.mover() or 0) if self.waiting is None else self.waiting

    @property
    def layout(self) -> Layout:
        """The board on which the hand plays."""
        return self.layouts[self.seat % len(self.layouts)]

    # How it looks

    def form(self, colour: str) -> int:
        """Which of the `FORMS` a colour's pieces have."""
        return 0

    def piece(self, x: float, y: float, radius: float, colour: str) -> list[Shape]:
        """Every piece carries its letter, so that colour is never the only sign."""
        paint, form = COLOURS[colour], self.form(colour)
        return [
            outline(x, y + 0.11 * radius, 1.02 * radius, form, "#00000030"),
            outline(x, y, radius, form, paint.fill, paint.rim, max(1, 0.08 * radius)),
            Text(x, y, colour, max(0.86 * radius, min(10, 1.3 * radius)), paint.letter, bold=True),
        ]

    def picture(self, live: bool = False) -> Picture:
        height = self.layout.foot + (14 if self.layout.form == "hexagon" else 32)
        return Picture(self.board(0), self.layout.right + 14, height)

    def board(self, seat: int) -> list[Shape]:
        """One board. The newest pieces and points are lit, and older lines are joined by bars."""
        layout, pieces, fresh = self.layouts[seat], pieces_on(self.state, seat), self.fresh(seat)
        lit = [(layout.centres[cell], self.form(pieces[cell])) for cell in fresh if cell in pieces]
        boards = len(self.layouts)
        lines = [line for who, won, line in scored_by(self.state) if won and who % boards == seat]
        shapes: list[Shape] = [
            Group(self.background(layout)),
            Group([outline(*at, RADIUS + 5.5, form, "glow") for at, form in lit]),
            Group([shape for line in lines for shape in self._glow(layout, line)]),
            Group(self._bars(layout, pieces)),
        ]
        blocked = self.state.blocked
        for cell, at in layout.centres.items():
            inside = cross(0, 0, RADIUS / 2) if cell in blocked else self.empty_cell(cell)
            inside = self.piece(0, 0, RADIUS, pieces[cell]) if cell in pieces else inside
            shapes.append(Group(tuple(inside), *at, motion="pop" * (cell in fresh)))
        return shapes

    def fresh(self, seat: int) -> list[str]:
        """The cells that changed with a player's last move, or with chance's moves since."""
        before = self.state._previous
        while before and before.player == CHANCE:
            before = before._previous
        return changed(before or self.state, self.state, seat)

    def background(self, layout: Layout) -> tuple[Shape, ...]:
        tiles = (Polygon(layout.tile(*at, 1.5), "well") for at in layout.centres.values())
        return (*layout.background, *(() if layout.form == "square" else tiles))

    def empty_cell(self, cell: str) -> list[Shape]:
        named = self.layout.form == "hexagon"
        return [Text(0, 0, cell, 13, "muted") if named else Circle(0, 0, 3.5, "edge")]

    def _glow(self, layout: Layout, cells: Collection[str]) -> list[Shape]:
        shapes: list[Shape] = [Circle(*layout.centres[c], RADIUS + 5.5, "glow") for c in cells]
        for ends in layout.links(cells):
            is_whole = math.dist(*ends) >= layout.pitch - 1
            shapes.append(Line(ends, "glow", 2 * RADIUS + 11 if is_whole else 24))
        return shapes

    def _bars(self, layout: Layout, pieces: Mapping[str, str]) -> list[Shape]:
        """Bars that join each group of one colour that has scored and is still whole."""
        bars: dict[tuple[Point, Point], str] = {}
        for state in self.state._line():
            for _, _, group in scored_by(state):
                if group.items() <= pieces.items() and len(set(group.values())) == 1:
                    bars |= dict.fromkeys(layout.links(group), group[min(group)])
        rims: list[Shape] = [Line(ends, COLOURS[colour].rim, 14) for ends, colour in bars.items()]
        return rims + [Line(ends, COLOURS[colour].fill, 10.5) for ends, colour in bars.items()]

    def icon(self, seat: int) -> Picture:
        letters = self.game.seat_colour_letters
        if seat >= len(letters) or letters[seat] not in COLOURS:
            return super().icon(seat)
        return Picture(self.piece(12, 12, 10, letters[seat]), 24, 25)

    def preview(self, move: str) -> list[Shape]:
        """A new piece is pale, inside a ring. A move that is illegal is only red rings."""
        after, centres = self.after(move), self.layout.centres
        if after is None:
            return [Circle(*centres[c], RADIUS + 1, "", "alarm", 3) for c in pieces_in(move)]
        pieces, lines = pieces_on(after, self.seat), lines_scored(after)
        glow = [shape for line in lines for shape in self._glow(self.layout, line)]
        shapes: list[Shape] = [Group(glow, opacity=0.6)]
        for cell in (cell for line in lines for cell in line if cell in pieces):
            shapes += self.piece(*centres[cell], RADIUS, pieces[cell])  # again, above the glow
        for cell in dict.fromkeys([*pieces_in(move), *changed(self.state, after, self.seat)]):
            at, colour = centres[cell], pieces.get(cell, "")
            inside = self.piece(*at, RADIUS - 2, colour) if colour else cross(*at, 5)
            ring = outline(*at, RADIUS + 2.5, self.form(colour), "board", "accent", 2.5)
            shapes += [ring, Group(inside, opacity=0.7)]
        return shapes

    def points_scored(self) -> list[tuple[int, Picture, str]]:
        old, new = (self.state._previous or self.state).scores, self.state.scores
        unreported, found = [b - a for a, b in zip(old, new, strict=True)], []
        for seat, points, pieces in scored_by(self.state):
            unreported[seat] -= points  # type: ignore[call-overload]
            found += [(seat, *self.scored_line(pieces, points))] if points else []
        # A house rule may change the scores without a report, or may only swap them.
        for seat, gain in enumerate(unreported if sorted(old) != sorted(new) else ()):
            if abs(gain) > 1e-9:
                found.append((seat, Picture([], 1, 22), f"{gain:+g} after {self.state._last}"))
        return found

    def scored_line(self, pieces: Mapping[str, str], points: float) -> tuple[Picture, str]:
        """A straight run is named by its ends, such as a1–c3. Any other group is named by size."""
        grid, names = self.layout.grid, sorted(pieces, key=column_and_row)
        words = ", ".join(names) if len(names) < 4 else f"{len(names)} pieces"
        cells = {grid.names.index(name) for name in names}
        for axis in grid.axes if len(cells) > 1 else ():
            firsts = cells - {grid.step(cell, axis) for cell in cells}
            lasts = [cell for cell in cells if grid.step(cell, axis) not in cells]
            if len(firsts) == len(lasts) == 1:
                words = f"{grid.names[min(firsts)]}–{grid.names[lasts[0]]}"
        colour = next(filter(None, pieces.values()), "")
        worth = f" ({points:+g})" * (points != 1 or not pieces)
        return Picture(self.piece(11, 11, 9, colour) if colour else [], 22, 23), words + worth

    # What a click means

    @cached_property
    def offers(self) -> dict[Hand, dict[str, str]]:
        """For each hand, the legal move that starts on each cell."""
        offers: dict[Hand, dict[str, str]] = {}
        for move in self.state.moves():
            if "@" in move:
                offers.setdefault(self._hand_for(move), {})[next(iter(pieces_in(move)))] = move
        return offers

    def hands(self) -> list[Hand]:
        """The hands to choose from: colours first, in the order of the palette, and then words."""
        order = [*self.game._palette, *self.game._move_words]
        return sorted(self.offers, key=lambda hand: ([*map(order.index, hand.what)], hand.shape))

    @cached_property
    def held(self) -> Hand | None:
        hands = self.hands()
        return next((hand for hand in hands if hand == self.hand), hands[0] if hands else None)

    def _hand_for(self, move: str) -> Hand:
        what = tuple(pieces_in(move).values())
        shape = shape_in(self.game._notation.code(move)) if self.large_moves else 0
        return Hand(what[:1] if len(set(what)) == 1 else what, shape)

    @cached_property
    def _shapes(self) -> Shapes:
        return self.game.board_in(self.state._position)._shapes

    @cached_property
    def large_moves(self) -> bool:  # type: ignore[override]
        return not self._shapes.single

    def holds(self, colour: str) -> str:
        """What is on an occupied cell, in words."""
        return COLOURS[colour].name

    def cells(self) -> list[Cell]:
        cells = []
        for seat, layout in enumerate(self.layouts):
            holds = dict.fromkeys(self.state.blocked, "blocked")
            holds |= {cell: self.holds(c) for cell, c in pieces_on(self.state, seat).items()}
            owner = seat if len(self.layouts) > 1 else None
            for cell, at in layout.centres.items():
                cells.append(Cell(cell, at, layout.tile(*at), holds.get(cell, "empty"), owner))
        return cells

    def tools(self) -> list[Tool]:
        """One for each colour or word, and one for each shape of the colour in hand."""
        hands, held, tools = self.hands(), self.held, []
        if held is None:
            return []
        for what in dict.fromkeys(hand.what for hand in hands):
            hand = Hand(what, held.shape)
            hand = hand if hand in hands else next(h for h in hands if h.what == what)
            key = what[0].lower() if len(what) == 1 and what[0] in COLOURS else ""
            label = _in_words(what).capitalize()
            tools.append(Tool(label, hand, key, self.token(what[0]), chosen=what == held.what))
        shapes = [hand for hand in hands if hand.what == held.what]
        for n, hand in enumerate(shapes if len(shapes) > 1 else (), 1):
            key = str(n) if n < 10 else ""
            tools.append(Tool(f"Shape {n}", hand, key, self._miniature(hand), chosen=hand == held))
        return tools

    def token(self, what: str) -> Picture:
        """The picture on the button for a colour or a word."""
        if what in COLOURS:
            return Picture(self.piece(16, 15.5, 13, what), 32, 32)
        return Picture([Circle(16, 16, 12, "", "ink"), Text(16, 16, what[0].upper(), 13)], 32, 32)

    def _miniature(self, hand: Hand) -> Picture:
        points = self._shapes.outlines[hand.shape]
        spots = centred([*map(self.layout.grid._lattice.on_paper, points)])
        pitch, paint = min(13, 30 / (1 + 2 * max(map(max, spots)))), COLOURS[hand.what[0]]
        dots = [Circle(16 + pitch * x, 16 - pitch * y, pitch / 2.2, *paint[1:3]) for x, y in spots]
        return Picture(dots, 32, 32)

    def buttons(self) -> list[str]:
        return [word for word in self.game._move_words if self.after(word)]

    def move_at(self, cell: str) -> str:
        if self.held is None:
            raise Refusal("no piece can be placed now")
        (what, shape), offered = self.held, self.offers.get(self.held, {})
        if cell in offered or not self.large_moves or what[0] not in COLOURS:
            return offered.get(cell, f"{what[0]}@{cell}")
        if covering := next((move for move in offered.values() if cell in pieces_in(move)), None):
            return covering
        names, shapes = self.layout.grid.names, self._shapes
        cells = [shapes.cell(shape, names.index(cell), n) for n in range(shapes.size(shape))]
        if NO_CELL in cells:
            raise Refusal("the piece would hang over the edge of the board there")
        return ",".join(f"{what[n % len(what)]}@{names[cell]}" for n, cell in enumerate(cells))

    def cell_of(self, move: str) -> str | None:
        return next(iter(pieces_in(move)), None)

    def hand_for(self, move: str) -> Hashable:
        return self._hand_for(move) if "@" in move else self.hand

    # How to explain it

    def in_hand(self) -> str:
        return _in_words(self.held.what) if self.held and len(self.hands()) > 1 else ""

    def prompt(self) -> str:
        if self.held is None:
            return "You must pass." if self.buttons() == ["pass"] else super().prompt()
        if self.held.what[0] not in COLOURS:
            return f"Choose a marked cell to {self.held.what[0]}."
        return f"Place your {_in_words(self.held.what)} piece on a marked cell."

    def describe(self, move: str) -> str:
        pieces = pieces_in(move)
        if not pieces or not set(pieces.values()) <= set(COLOURS):
            return super().describe(move)
        return f"placed {_in_words([*dict.fromkeys(pieces.values())])} on {listing(pieces, 'and')}"


def centred(points: Sequence[Point]) -> list[Point]:
    """The same points, moved so that the middle of the box around them is at (0, 0)."""
    x0, y0 = ((min(span) + max(span)) / 2 for span in zip(*points, strict=True))
    return [(x - x0, y - y0) for x, y in points]


def _in_words(what: Sequence[str]) -> str:
    return listing((COLOURS[each].name if each in COLOURS else each for each in what), "and")


VIEW = GridView
