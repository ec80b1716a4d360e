"""`Triplets`: its rules, and what house rules, bots and tables need beside them."""

from gamelib._core.board_game import NO_CELL, swap_halves
from gamelib._core.game import built_in
from gamelib._core.moves import PLACE, PLACE_BITS
from gamelib._core.notation import PALETTE, split_placing
from gamelib._core.position import Position
from gamelib._games.triplets.rules import TripletsRules
from gamelib._games.triplets.state import BLOCKED, TripletsState


@built_in
class Triplets(TripletsRules):
    """Fill a board from the bottom, and score for three pieces of one colour in a line.

    `placement` is `"rows"`, `"gravity"` or `"free"`. `colours` is per player and `pieces` per
    colour; None gives the rulebook's numbers, and just enough pieces to fill the board. A run is
    worth `length // line`, and in a `quick` game the first point wins. `draft` lists each seat's
    colours. Published as *8* by Skillmill (Max Hareiter and Ute Leonhartsberger).

    >>> tic_tac_toe = Triplets(
    ...     columns=3, rows=3, colours=1, placement="free", quick=True, starting_rule=False
    ... )
    >>> print(tic_tac_toe.start().play("B@b2", "O@a2", "B@a1", "O@c2", "B@c3"))
     3 . . B
     2 O B O
     1 B . .
       a b c
    Won by Player 1. Score: 1 to 0.
    """

    _state_type = TripletsState
    _view = "gamelib._games.triplets.view"

    # For the search (see Hints). Playouts take the points in their reach for a few moves.

    def _settle(self) -> None:
        super()._settle()
        self._horizon, self._tries = (self._horizon, 1) if self.quick else (6, 6)
        self._work = 40 + self._size * (1 if self.quick else 2)

    # For house rules (see BoardGame).

    def cell_of(self, move: int, piece: int = 0) -> int:
        return move & PLACE if move >= 0 else NO_CELL

    def colour_of(self, move: int, piece: int = 0) -> int:
        return move >> PLACE_BITS if move >= 0 else 0

    def colour_at(self, position: Position, cell: int, seat: int = 0) -> int:
        content: int = position._board[cell] if self._is_cell(cell) else 0
        return 0 if content == BLOCKED else content

    def block(self, position: Position, cell: int) -> None:
        if not self._is_cell(cell) or self.colour_at(position, cell, 0):
            raise ValueError("only an empty cell can be blocked")
        self._fill(position, cell, BLOCKED)
        if position._open_count == 0:
            position.over = True

    def swap_sides(self, position: Position) -> None:
        swap_halves(position.scores, 1)
        swap_halves(position._owned, 1)
        swap_halves(position._in_hand, 1)
        swap_halves(position._unused, 1)
        swap_halves(position._to_repeat, 1)

    # Notation.

    def _spell(self, move: int) -> str:
        return f"{PALETTE[move >> PLACE_BITS]}@{self._cell_names[move & PLACE]}"

    def _parse(self, text: str) -> int:
        colour, cell = split_placing(self, text)
        return colour << PLACE_BITS | cell
