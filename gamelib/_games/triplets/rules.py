"""The rules of Triplets. A move is a cell, `row * columns + column`, with a colour above it."""

from array import array

from gamelib._core.bits import count_bits, nth_bit
from gamelib._core.board_game import NO_CELL, swap_halves
from gamelib._core.game import built_in
from gamelib._core.moves import PLACE, PLACE_BITS, MoveList
from gamelib._core.notation import PALETTE, split_placing
from gamelib._core.position import Field, Position, zeros
from gamelib._games.triplets.options import TripletsOptions
from gamelib._games.triplets.state import BLOCKED, TripletsState


@built_in
class Triplets(TripletsOptions):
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

    _palette = PALETTE
    _derived = ("_open", "_open_count", "_lines")
    _state_type = TripletsState
    _view = "gamelib._games.triplets.view"

    def list_moves(self, position: Position, moves: MoveList) -> None:
        for word in range(len(position._open)):
            moves._add_places(64 * word, position._open[word])
        colours = self._playable(position, position.player)
        moves._fill_with(colours, count_bits(colours))

    def apply(self, position: Position, move: int) -> None:
        seat, points = position.player, 0
        if move >= 0:
            cell, colour = move & PLACE, move >> PLACE_BITS
            self._take_piece(position, seat, colour)
            self._fill(position, cell, colour)
            points = self._join_lines(position, cell, colour)
            position.scores[seat] += points
        if position._open_count == 0 or (self.quick and points):
            position.over = True
        else:
            self.give_turn(position, seat + 1 if seat + 1 < self.seats else 0)

    def give_turn(self, position: Position, seat: int) -> None:
        if not 0 <= seat < self.seats:
            raise ValueError("give_turn needs a seat from 0 to seats - 1")
        skipped = 0
        while not position._in_hand[seat] and skipped < self.seats:
            seat, skipped = (seat + 1) % self.seats, skipped + 1
        position.player = seat
        if skipped == self.seats:  # the last piece has been played
            position.over = True

    def _playable(self, position: Position, seat: int) -> int:
        """The starting rule: each colour once, then again in that order, then any that is left."""
        colours: int = position._in_hand[seat]
        if position._unused[seat]:
            colours = position._unused[seat]
        elif position._to_repeat[seat]:
            colours = 1 << (position._to_repeat[seat] & 15)
        return colours

    def _take_piece(self, position: Position, seat: int, colour: int) -> None:
        position._supply[colour] -= 1
        position._in_hand[seat] &= ~((position._supply[colour] == 0) << colour)
        if position._unused[seat]:  # _to_repeat is a queue of colours, four bits each
            queued = self._each - count_bits(position._unused[seat])
            position._to_repeat[seat] |= colour << 4 * queued
            position._unused[seat] &= ~(1 << colour)
        else:
            position._to_repeat[seat] >>= 4

    def _fill(self, position: Position, cell: int, content: int) -> None:
        """Fill a cell, and open the cells that were waiting for it."""
        position._board[cell] = content
        if position._open[cell >> 6] >> (cell & 63) & 1:
            position._open[cell >> 6] ^= 1 << (cell & 63)
            position._open_count -= 1
            if self._by_gravity:
                above = cell + self.columns
                while above < self._size and position._board[above]:
                    above += self.columns
                self._open_cells(position, above, 1)
            elif self._by_rows:
                next_row = cell - self._column_numbers[cell] + self.columns
                while position._open_count == 0 and next_row < self._size:
                    self._open_cells(position, next_row, self.columns)
                    next_row += self.columns

    def _open_cells(self, position: Position, first: int, count: int) -> None:
        for cell in range(first, min(first + count, self._size)):
            if not position._board[cell]:
                position._open[cell >> 6] |= 1 << (cell & 63)
                position._open_count += 1

    def _join_lines(self, position: Position, cell: int, colour: int) -> int:
        """The points for a new piece: along its row, its column and its two diagonals."""
        x, y, span = self._column_numbers[cell], self._row_numbers[cell], self._span
        first = (colour - 1) * 6 * span
        return (
            self._join(position, first + y, x)
            + self._join(position, first + span + x, y)
            + self._join(position, first + 2 * span + x + y, x)
            + self._join(position, first + 5 * span + x - y, x)
        )

    def _join(self, position: Position, line: int, spot: int) -> int:
        """A piece scores what it adds to the worth of a line (see `line_worths`)."""
        before: int = position._lines[line]
        after = position._lines[line] = before | 1 << spot
        return self._worth[after] - self._worth[before]

    def _way(self, palette: int, n: int) -> int:
        return nth_bit(palette, n) << PLACE_BITS

    def _fields(self) -> dict[str, Field]:
        dealt = self._dealt + [0] * (4 - self.seats)
        return {
            "_board": zeros("B", self._span**2),
            "_supply": array("i", [self._stock] * len(PALETTE)),
            # For each seat, sets of colours: all its own, those left, and those yet to be opened.
            "_owned": array("H", dealt),
            "_in_hand": array("H", dealt),
            "_unused": array("H", dealt if self.starting_rule else [0] * 4),
            "_to_repeat": zeros("H", 4),
            "_open": zeros("Q", self._span**2 // 64),
            "_open_count": 0,
            # For each colour and each straight line across the board, the set of its pieces.
            "_lines": zeros("B" if self._span == 8 else "H", 8 * 6 * self._span),
        }

    def _lay_out(self, position: Position) -> None:
        self._open_cells(position, 0, self._size if self.placement == "free" else self.columns)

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
