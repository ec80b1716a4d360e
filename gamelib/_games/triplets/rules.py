"""The rules of Triplets. A move is a cell, `row * columns + column`, with a colour above it."""

from array import array

from gamelib._core.bits import count_bits, nth_bit
from gamelib._core.moves import PLACE, PLACE_BITS, MoveList
from gamelib._core.notation import PALETTE
from gamelib._core.position import Field, Position, zeros
from gamelib._games.triplets.options import TripletsOptions


class TripletsRules(TripletsOptions):
    _palette = PALETTE
    _derived = ("_open", "_open_count", "_lines")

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
