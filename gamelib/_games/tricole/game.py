"""`Tricole`: its rules, and what house rules, bots and tables need beside them."""

from gamelib._core.board_game import NO_CELL, swap_halves
from gamelib._core.game import built_in
from gamelib._core.notation import split_placing
from gamelib._core.position import Position
from gamelib._games.tricole import geometry
from gamelib._games.tricole.geometry import CELLS, NO_TRICOLE
from gamelib._games.tricole.rules import HEX_OF, MARKER_OF, TricoleRules
from gamelib._games.tricole.state import TricoleState


@built_in
class Tricole(TricoleRules):
    """Add blue, red and yellow markers to hexes, and score each new line of three colours.

    `scoresheet` is `"own"`, a sheet each, or `"shared"`. `passing=False` forbids passes.
    `Tricole.tricoles` lists the 126 lines that score. Designed by Yehuda Berlinger.

    >>> state = Tricole().start().play("B@c1", "B@c2", "Y@c3", "B@c3")
    >>> state.board["c3"], state.sheets
    ('G', (frozenset({'BBY'}), frozenset({'BBG'})))
    """

    _state_type = TricoleState
    _view = "gamelib._games.tricole.view"

    # For the search (see Hints). Points come every turn, so the next few say more than a playout.

    _horizon, _tries, _work = 0, 16, 120

    def _letdown(self, position: Position) -> float:
        """Whoever sets up the first line gives away a point, but two passes at 0-0 are no game."""
        return 0.0 if position.scores[0] or position.scores[1] else 2.0

    # For house rules (see BoardGame).

    def cell_of(self, move: int, piece: int = 0) -> int:
        return HEX_OF[move] if move >= 0 else NO_CELL

    def colour_of(self, move: int, piece: int = 0) -> int:
        return MARKER_OF[move] if move >= 0 else 0

    def colour_at(self, position: Position, cell: int, seat: int = 0) -> int:
        colour: int = position._hexes[cell] if self._is_cell(cell) else 0
        return colour

    def block(self, position: Position, cell: int) -> None:
        if not self._is_cell(cell) or position._hexes[cell]:
            raise ValueError("only an empty cell can be blocked")
        position._unplayed &= ~(0b111 << 3 * cell)
        if not position._unplayed:
            position.over = True

    def swap_sides(self, position: Position) -> None:
        swap_halves(position.scores, 1)
        swap_halves(position._sheets, self._sheet_step)

    # Notation, and the table of moves.

    def _spell(self, move: int) -> str:
        return f"{geometry.MIXES[MARKER_OF[move]]}@{CELLS[HEX_OF[move]]}"

    def _parse(self, text: str) -> int:
        colour, cell = split_placing(self, text)
        if colour not in MARKER_OF:
            raise ValueError("the markers are B, R and Y: other colours come from mixing them")
        return 3 * cell + MARKER_OF.index(colour)

    def _note(self, before: Position, move: int, after: Position) -> int:
        """The tricoles that were ticked, seven bits each. A hex is on at most nine lines."""
        note, sheet = 0, max(before.player, 0) * self._sheet_step
        if move >= 0:
            for tricole in range(NO_TRICOLE):
                if after._sheets[sheet + tricole] > before._sheets[sheet + tricole]:
                    note = note << 7 | tricole + 1
        return note

    def _columns(self, move: int, note: int) -> dict[str, object]:
        ticked = [note >> shift & 127 for shift in range(56, -1, -7)]
        tricoles = tuple(self.tricoles[number - 1] for number in ticked if number)
        return super()._columns(move, note) | {"tricoles": tricoles}
