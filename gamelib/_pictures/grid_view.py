"""`GridView` draws any game on a grid, and says what a click on it means.

It needs only what the rules already tell it: their legal moves, their boards and their awards.
"""

import itertools
import math
import operator
from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from gamelib._model import CHANCE, Board, BoardGame, State, listing
from gamelib._model.grid import column_and_row
from gamelib._model.moves import shape_in
from gamelib._pictures.geometry import Layout, centred, cross, layout_for, outline
from gamelib._pictures.picture import Picture
from gamelib._pictures.shapes import COLOURS, Circle, Group, Line, Point, Polygon, Shape, Text
from gamelib._pictures.view import Cell, Refusal, Tool, View

RADIUS = 20  # of a piece
MARGIN, LABEL_MARGIN = 14, 32  # around a board, and on the sides that have its coordinates

#: A piece that is turned one way round: the column and row of each cell that it covers.
Pose = Sequence[tuple[int, int]]


class Hand(NamedTuple):
    """The piece that a click places. It has one colour, or a colour for each of its cells."""

    colours: tuple[str, ...]
    shape: int = 0  # an index into the game's list of shapes


class GridView(View):
    """The player's `hand` is a `Hand`, or the word of a house rule's move such as "lift@c3"."""

    game: BoardGame
    lists_points = True
    pitch = 54  # the distance between the centres of cells that touch
    piece_name = "piece"

    @cached_property
    def layouts(self) -> list[Layout]:
        """One for each board on the table."""
        grid = self.game._playing_grid
        return [layout_for(grid, self.pitch, self._margin, MARGIN)]

    @property
    def _margin(self) -> int:
        return MARGIN if self.game._playing_grid._lattice.form == "hexagon" else LABEL_MARGIN

    @cached_property
    def layout(self) -> Layout:
        """The board on which the hand plays."""
        return self.layouts[self.seat % len(self.layouts)]

    # How it looks

    def form(self, colour: str) -> str:
        """Which of the `FORMS` a colour's pieces have."""
        return "round"

    def piece(self, x: float, y: float, radius: float, colour: str) -> list[Shape]:
        """Every piece carries its letter, so that colour is never the only sign."""
        paint, form = COLOURS[colour], self.form(colour)
        return [
            outline(x, y + 0.11 * radius, 1.02 * radius, form, "#00000030"),  # its shadow
            outline(x, y, radius, form, paint.fill, paint.rim, max(1, 0.08 * radius)),
            Text(x, y, colour, max(0.86 * radius, min(10, 1.3 * radius)), paint.letter, bold=True),
        ]

    def picture(self, live: bool = False) -> Picture:
        return Picture(self.board(0), self.layout.right + MARGIN, self.layout.bottom + self._margin)

    def board(self, seat: int) -> list[Shape]:
        """One board, with its pieces."""
        layout, pieces, blocked = (
            self.layouts[seat],
            pieces_on(self.state, seat),
            self.state.blocked,
        )
        before = self.state._previous or self.state
        while before.player == CHANCE and before._previous:  # a roll does not hide the last move
            before = before._previous
        newest = changed(before, self.state, seat)
        shapes: list[Shape] = [Group(self.background(layout)), Group(self.highlights(seat, newest))]
        for cell, centre in layout.centres.items():
            inside = tuple(self.cell_shapes(cell, pieces.get(cell, ""), cell in blocked))
            shapes.append(Group(inside, *centre, motion="pop" if cell in newest else ""))
        return shapes

    def background(self, layout: Layout) -> tuple[Shape, ...]:
        if layout.form == "square":
            return layout.background
        hexes = (Polygon(layout.tile(*centre, 1.5), "well") for centre in layout.centres.values())
        return (*layout.background, *hexes)

    def cell_shapes(self, cell: str, colour: str, blocked: bool) -> list[Shape]:
        """What is on one cell, centred on (0, 0)."""
        if colour:
            return self.piece(0, 0, RADIUS, colour)
        return cross(0, 0, RADIUS / 2) if blocked else [self.empty_cell(cell)]

    def empty_cell(self, cell: str) -> Shape:
        is_named = self.layout.form == "hexagon"
        return Text(0, 0, cell, 13, "muted") if is_named else Circle(0, 0, 3.5, "edge")

    def highlights(self, seat: int, newest: Sequence[str]) -> list[Shape]:
        """The newest pieces glow, with whatever they scored. Older lines are joined by bars."""
        layout, pieces, shapes = self.layouts[seat], pieces_on(self.state, seat), []
        for cell in filter(pieces.get, newest):
            form = self.form(pieces[cell])
            shapes.append(outline(*layout.centres[cell], RADIUS + 5.5, form, "glow"))
        for scorer, points, line in awards(self.state):
            if points and self.layouts[scorer % len(self.layouts)] is layout:
                shapes += _glow(layout, line)
        return shapes + self._bars(layout, pieces)

    def _bars(self, layout: Layout, pieces: Mapping[str, str]) -> list[Shape]:
        """Bars that join each group of one colour that has scored and is still on the board."""
        bars: dict[tuple[Point, Point], str] = {}
        for state in self.state._line():
            for _, _, group in awards(state):
                if group.items() <= pieces.items() and len(set(group.values())) == 1:
                    bars |= dict.fromkeys(layout.links(group), group[min(group)])
        rims: list[Shape] = [Line(ends, COLOURS[colour].rim, 14) for ends, colour in bars.items()]
        return rims + [Line(ends, COLOURS[colour].fill, 10.5) for ends, colour in bars.items()]

    def icon(self, seat: int) -> Picture:
        letters = self.game.seat_colour_letters
        if seat >= len(letters) or letters[seat] not in COLOURS:
            return super().icon(seat)
        return Picture(self.piece(12, 12, 10, letters[seat]), 24, 25)

    def token(self, colour: str) -> Picture:
        """The picture on the button for a colour."""
        return Picture(self.piece(16, 15.5, 13, colour), 32, 32)

    def preview(self, move: str) -> list[Shape]:
        """A new piece is pale, inside a ring. An illegal move is shown only by red rings."""
        after, centres = self.after(move), self.layout.centres
        if after is None:
            return [Circle(*centres[c], RADIUS + 1, "", "alarm", 3) for c in pieces_in(move)]
        pieces, lines = pieces_on(after, self.seat), lines_scored(after)
        glow = [shape for line in lines for shape in _glow(self.layout, line)]
        shapes: list[Shape] = [Group(glow, opacity=0.6)]
        for cell in filter(pieces.get, itertools.chain(*lines)):
            shapes += self.piece(*centres[cell], RADIUS, pieces[cell])  # again, above the glow
        for cell in dict.fromkeys([*pieces_in(move), *changed(self.state, after, self.seat)]):
            centre, colour = centres[cell], pieces.get(cell, "")
            inside = self.piece(*centre, RADIUS - 2, colour) if colour else cross(*centre, 5)
            ring = outline(*centre, RADIUS + 2.5, self.form(colour), "board", "accent", 2.5)
            shapes += [ring, Group(inside, opacity=0.7)]
        return shapes

    def points_scored(self) -> list[tuple[int, Picture, str]]:
        old, new = (self.state._previous or self.state).scores, self.state.scores
        scored = [award for award in awards(self.state) if award[1]]
        entries = [(seat, *self.scored_line(pieces, points)) for seat, points, pieces in scored]
        if sorted(old) == sorted(new):  # the players may have swapped sides, which earns nothing
            return entries
        for seat in range(self.game.seats):  # a house rule may change a score without an award
            rest = new[seat] - old[seat] - sum(points for to, points, _ in scored if to == seat)
            if abs(rest) > 1e-9:
                entries.append((seat, Picture([], 1, 22), f"{rest:+g} after {self.state._last}"))
        return entries

    def scored_line(self, pieces: Mapping[str, str], points: float) -> tuple[Picture, str]:
        """A straight run is named by its ends, such as a1–c3. Any other group is named by size."""
        grid, names = self.layout.grid, sorted(pieces, key=column_and_row)
        words = ", ".join(names) if len(names) < 4 else f"{len(names)} pieces"
        cells = {grid.names.index(name) for name in names}
        for axis in grid.axes:
            firsts = cells - {grid.step(cell, axis) for cell in cells}
            lasts = [cell for cell in cells if grid.step(cell, axis) not in cells]
            if len(firsts) == len(lasts) == 1 and len(cells) > 1:
                words = f"{grid.names[min(firsts)]}–{grid.names[lasts[0]]}"
        colour = next(filter(None, pieces.values()), "")
        worth = "" if points == 1 and pieces else f" ({points:+g})"
        return Picture(self.piece(11, 11, 9, colour) if colour else [], 22, 23), words + worth

    # What is in the player's hand

    @cached_property
    def offers(self) -> dict[Hand, dict[str | None, str]]:
        """For each hand, the legal move that puts the piece's anchor on each cell."""
        offers: dict[Hand, dict[str | None, str]] = {}
        for move in filter(is_placing, self.state.moves()):
            offers.setdefault(self._hand_placing(move), {})[self.cell_of(move)] = move
        return offers

    def hands(self) -> list[Hand]:
        """The pieces to choose from, in the order of the game's colours."""
        place = self.game._palette.index
        return sorted(self.offers, key=lambda hand: ([*map(place, hand.colours)], hand.shape))

    @cached_property
    def held(self) -> Hand | None:
        """The piece that the player chose or, if they cannot play it now, the first they can."""
        hands = self.hands()
        return next((hand for hand in hands if hand == self.hand), hands[0] if hands else None)

    def can_place(self) -> bool:
        return self.held is not None

    @cached_property
    def words(self) -> list[str]:
        """The words of a house rule that can now be played on a cell, such as "lift"."""
        if self.waiting is not None or len(self.game._move_words) == 1:  # it is only "pass"
            return []
        offered = {move.partition("@")[0] for move in self.state.moves() if "@" in move}
        return [word for word in self.game._move_words if word in offered]

    @cached_property
    def word(self) -> str | None:
        """The word that a click plays, if it does not place a piece."""
        if self.hand in self.words:
            return str(self.hand)
        return self.words[0] if self.words and not self.can_place() else None

    def hand_for(self, move: str) -> Hashable:
        if is_placing(move):
            return self._hand_placing(move)
        return move.partition("@")[0] if "@" in move else self.hand

    def _hand_placing(self, move: str) -> Hand:
        colours = tuple(pieces_in(move).values())
        shape = shape_in(self.game._notation.code(move))
        return Hand(colours[:1] if len(set(colours)) == 1 else colours, shape)

    @cached_property
    def poses(self) -> Sequence[Pose]:
        """Each of the game's shapes. A move's text names its cells in the order of its pose."""
        return self.game._shapes_of_pieces.outlines

    def tools(self) -> list[Tool]:
        tools = self.piece_tools()
        for word in self.words:
            chosen = word == self.word
            sign = Circle(16, 16, 12, "", "ink"), Text(16, 16, word[0].upper(), 13)
            hand = None if chosen else word  # a second click puts the word down again
            tools.append(Tool(word.capitalize(), hand, "", Picture(sign, 32, 32), chosen=chosen))
        return tools

    def piece_tools(self) -> list[Tool]:
        """One for each colour, and one for each shape of the colour in hand."""
        hands, held, tools = self.hands(), self.held, list[Tool]()
        if held is None:
            return tools
        for colours in dict.fromkeys(hand.colours for hand in hands):
            alike = [hand for hand in hands if hand.colours == colours]
            hand = next((hand for hand in alike if hand.shape == held.shape), alike[0])
            label, key = in_words(colours).capitalize(), "" if colours[1:] else colours[0].lower()
            chosen = colours == held.colours and not self.word
            tools.append(Tool(label, hand, key, self.token(colours[0]), chosen=chosen))
        alike = [hand for hand in hands if hand.colours == held.colours]
        for n, hand in enumerate(alike if len(alike) > 1 else [], 1):
            key = str(n) if n < 10 else ""
            tools.append(Tool(f"Shape {n}", hand, key, self._miniature(hand), chosen=hand == held))
        return tools

    def _miniature(self, hand: Hand) -> Picture:
        spots = centred([*map(self.layout.lattice.on_paper, self.poses[hand.shape])])
        pitch = min(13, 30 / (1 + 2 * max(map(max, spots))))
        _, fill, rim, _ = COLOURS[hand.colours[0]]
        dots = [Circle(16 + pitch * x, 16 - pitch * y, pitch / 2.2, fill, rim) for x, y in spots]
        return Picture(dots, 32, 32)

    # What a click means

    def has_large_moves(self) -> bool:
        return not self.game._shapes_of_pieces.single

    def cells(self) -> list[Cell]:
        cells = []
        for seat, layout in enumerate(self.layouts):
            holds = dict.fromkeys(self.state.blocked, "blocked")
            holds |= {cell: self.holds(c) for cell, c in pieces_on(self.state, seat).items()}
            owner = seat if len(self.layouts) > 1 else None
            for cell, at in layout.centres.items():
                cells.append(Cell(cell, at, layout.tile(*at), holds.get(cell, "empty"), owner))
        return cells

    def buttons(self) -> list[str]:
        return [word for word in self.game._move_words if self.after(word)]

    def move_at(self, cell: str) -> str:
        return f"{self.word}@{cell}" if self.word else self.placing_at(cell)

    def placing_at(self, cell: str) -> str:
        """Put the piece's anchor on the cell or, failing that, any other part of the piece."""
        if self.held is None:
            raise Refusal("no piece can be placed now")
        offered = self.offers[self.held]
        if cell in offered or not self.has_large_moves():
            return offered.get(cell, f"{self.held.colours[0]}@{cell}")
        covering = next((move for move in offered.values() if cell in pieces_in(move)), None)
        return covering or self.place(cell, self.poses[self.held.shape], self.held.colours)

    def place(self, cell: str, pose: Pose, colours: Sequence[str]) -> str:
        """The move, legal or not, that puts a piece's anchor on a cell."""
        (column, row), (x0, y0) = self.layout.points[cell], _anchor(pose)
        names = [self.layout.lattice.name_at((column + x - x0, row + y - y0)) for x, y in pose]
        if len(set(names) - {""}) < len(pose):
            raise Refusal(f"the {self.piece_name} would hang over the edge of the board there")
        move = ",".join(f"{c}@{name}" for name, c in zip(names, itertools.cycle(colours)))
        after = self.after(move)
        return after._last if after else move  # the rules have their own way to write it

    def cell_of(self, move: str) -> str | None:
        cells = list(pieces_in(move))
        if len(cells) < 2:
            return cells[0] if cells else None
        pose = self.poses[self._hand_placing(move).shape]
        return cells[pose.index(_anchor(pose))]

    # How to explain it

    def holds(self, colour: str) -> str:
        """What is on an occupied cell, in words."""
        return COLOURS[colour].name

    def in_hand(self) -> str:
        if self.held is None or len(self.hands()) + len(self.words) < 2:
            return ""
        return self.word or in_words(self.held.colours)

    def prompt(self) -> str:
        return f"Choose a marked cell to {self.word}." if self.word else self.placing_prompt()

    def placing_prompt(self) -> str:
        if self.held is None:
            return "You must pass." if self.buttons() == ["pass"] else super().prompt()
        return f"Place your {in_words(self.held.colours)} piece on a marked cell."

    def describe(self, move: str) -> str:
        if not is_placing(move):
            return super().describe(move)
        pieces = pieces_in(move)
        return f"placed {in_words([*dict.fromkeys(pieces.values())])} on {listing(pieces, 'and')}"


def _glow(layout: Layout, cells: Collection[str]) -> list[Shape]:
    shapes: list[Shape] = [Circle(*layout.centres[cell], RADIUS + 5.5, "glow") for cell in cells]
    for ends in layout.links(cells):
        is_whole = math.dist(*ends) >= layout.pitch - 1  # and not half, at an edge that wraps
        shapes.append(Line(ends, "glow", 2 * RADIUS + 11 if is_whole else 24))
    return shapes


@cache
def _anchor(pose: Pose) -> tuple[int, int]:
    """The part of a piece that stays under the pointer: the one nearest to all the others."""
    return min(sorted(pose), key=lambda a: sum((a[0] - x) ** 2 + (a[1] - y) ** 2 for x, y in pose))


def in_words(colours: Sequence[str]) -> str:
    return listing((COLOURS[colour].name for colour in colours), "and")


# Reading moves and states


def is_placing(move: str) -> bool:
    return move.partition("@")[0] in COLOURS


def pieces_in(move: str) -> dict[str, str]:
    """The colour or word that a move puts on each cell. In "B@a1,a2", both are blue."""
    pieces, colour = {}, ""
    for part in move.split(",") if "@" in move else []:
        letter, _, cell = part.rpartition("@")
        pieces[cell] = colour = letter or colour
    return pieces


def _board_of(state: State, seat: int) -> Board:
    boards: list[Board] = state._position.boards_in_play
    return boards[seat % len(boards)]


def pieces_on(state: State, seat: int = 0) -> dict[str, str]:
    """The colour on each occupied cell of a seat's board."""
    board, palette = _board_of(state, seat), state.game._palette
    return {name: palette[c] for name, c in zip(board.grid.names, board, strict=True) if c}


def changed(before: State, after: State, seat: int = 0) -> list[str]:
    """The cells that were filled, emptied or given another colour."""
    old, new = _board_of(before, seat), _board_of(after, seat)
    return list(itertools.compress(old.grid.names, map(operator.ne, old, new)))


def awards(state: State) -> list[tuple[int, float, dict[str, str]]]:
    """For each award that the last move earned: the seat, the points, and the pieces in it."""
    found, palette = [], state.game._palette
    for seat, points, cells in state._awards():
        board = _board_of(state, seat)
        names = board.grid.names
        pieces = {names[c]: palette[board[c]] for c in cells if c in range(len(names))}
        found.append((seat % state.game.seats, points, pieces))
    return found


def lines_scored(state: State) -> list[dict[str, str]]:
    return [pieces for _, points, pieces in awards(state) if points]


VIEW = GridView
