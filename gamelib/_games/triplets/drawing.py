"""Pictures of Triplets. Each seat's pieces have their own form, since colours don't say whose."""

from collections.abc import Sequence

from gamelib._core.notation import cell_name
from gamelib._core.state import state_before
from gamelib._games.triplets.state import TripletsState
from gamelib._pictures.palette import COLOURS
from gamelib._pictures.picture import Picture
from gamelib._pictures.pieces import column_and_row, coordinates, cross, outline, piece
from gamelib._pictures.shapes import Box, Circle, Group, Line, Point, Shape, Text

PITCH = 54
RADIUS = 20
_LEFT, _TOP, _RIM = 32, 14, 8
_BOX_ROWS = 8  # the board in the box; three players cover its top rows

Run = tuple[str, Sequence[str]]


class Drawing:
    def __init__(self, state: TripletsState, first: int = 0) -> None:
        self.state = state
        game = state._game
        self.columns, self.rows = game.columns, game._height
        boxed = game.seats == 3 and game.columns == _BOX_ROWS
        self.covered = max(0, _BOX_ROWS - self.rows) if boxed else 0
        self.top = _TOP + self.covered * PITCH / 2  # covered rows need only be hinted at
        self.owners = {colour: seat for seat, held in enumerate(state.supply) for colour in held}
        self.forms = {colour: (seat + first) % game.seats for colour, seat in self.owners.items()}

    def centre(self, cell: str) -> Point:
        column, row = column_and_row(cell)
        return _LEFT + (column + 0.5) * PITCH, self.top + (self.rows - row - 0.5) * PITCH

    def cells(self) -> list[str]:
        return [cell_name(c, r) for r in reversed(range(self.rows)) for c in range(self.columns)]

    def piece(self, x: float, y: float, radius: float, colour: str) -> list[Shape]:
        return piece(x, y, radius, colour, self.forms.get(colour, 0))

    def board(self) -> Picture:
        state, before = self.state, state_before(self.state)
        board, old = state.board, (before or state).board
        width, foot = self.columns * PITCH, self.top + self.rows * PITCH
        fresh = [cell for cell in board if board[cell] != old.get(cell)]
        shapes: list[Shape] = [
            Box(_LEFT - _RIM, _TOP - _RIM, width + 2 * _RIM, foot - _TOP + 2 * _RIM, 14, "board"),
            Group(self._cover()),
            Group(tuple(coordinates(_LEFT, self.top, PITCH, self.columns, self.rows, gap=20))),
            Group([self._highlight(cell) for cell in fresh]),
            Group(self.glow(new_runs(before, state) if before else [])),
            Group([self._link(run) for run in state._triplets()]),
        ]
        blocked = state.blocked
        for cell in self.cells():
            inside = cross(0, 0, RADIUS) if cell in blocked else [Circle(0, 0, 3.5, "edge")]
            if cell in board:
                inside = self.piece(0, 0, RADIUS, board[cell])
            shapes.append(Group(tuple(inside), *self.centre(cell), motion="pop" * (cell in fresh)))
        return Picture(shapes, _LEFT + width + _RIM + 6, foot + 32)

    def glow(self, runs: Sequence[Run], paint: str = "glow") -> list[Shape]:
        return [Line(self._ends(cells), paint, 2 * RADIUS + 11) for _, cells in runs]

    def _ends(self, cells: Sequence[str]) -> list[Point]:
        centres = sorted(map(self.centre, cells))
        return [centres[0], centres[-1]]

    def _link(self, run: Run) -> Shape:
        colour, cells = run
        ends, paint = self._ends(cells), COLOURS[colour]
        return Group([Line(ends, paint.rim, 14), Line(ends, paint.fill, 10.5)])

    def _highlight(self, cell: str) -> Shape:
        form = self.forms.get(self.state.board[cell], 0)
        return outline(*self.centre(cell), RADIUS + 5.5, form, "glow")

    def _cover(self) -> list[Shape]:
        if not self.covered:
            return []
        width, height = self.columns * PITCH, self.top - _TOP - 4
        label = "covered for three players"
        return [
            Box(_LEFT, _TOP, width, height, 8, "well", "edge"),
            Text(_LEFT + width / 2, _TOP + height / 2, label, 14, "ink"),
        ]

    def emblem(self, seat: int) -> Picture:
        colours = list(self.state.supply[seat])
        shapes = [s for i, c in enumerate(colours) for s in self.piece(12 + 23 * i, 12, 10, c)]
        return Picture(shapes, 1 + 23 * len(colours), 25)

    def case(self, seat: int, due: str) -> Picture:
        """A seat's colours, in its starting order as far as that is known, and the pieces left."""
        supply, order = self.state.supply[seat], self.state._order(seat)
        colours = [*order, *(colour for colour in supply if colour not in order)]
        shapes: list[Shape] = []
        for i, colour in enumerate(colours):
            x, left = 64 * i, supply.get(colour, 0)
            place = ("1st", "2nd", "3rd", "4th")[i] if colour in order else ""
            place = "now" if colour == due else place
            shapes += [
                Box(x + 1, 1, 60, 34, 8, "", "accent" if colour == due else "", 1.6),
                Group(self.piece(x + 17, 17.5, 11.5, colour), opacity=1 if left else 0.3),
                Text(x + 33, 12 if place else 18, f"×{left}", 12, anchor="start", bold=True),
                Text(x + 33, 25, place, 11, "accent", "start"),
            ]
        words = ", ".join(f"{supply.get(c, 0)} {COLOURS[c].name}" for c in colours)
        ordered = "; starting order " + ", ".join(COLOURS[c].name for c in order) if order else ""
        return Picture(shapes, 64 * len(colours), 36, f"Pieces left: {words}{ordered}")


def new_runs(before: TripletsState, after: TripletsState) -> list[Run]:
    """The runs that a move made worth more than their parts had been."""
    if before.scores == after.scores:
        return []
    line, old = after._game.line, before._triplets()
    return [
        (colour, cells)
        for colour, cells in after._triplets()
        if len(cells) // line > sum(len(part) // line for _, part in old if {*part} <= {*cells})
    ]
