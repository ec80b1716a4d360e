"""The rules of Terzetto. `notation.py` says how a move is kept in a number."""

from array import array
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from gamelib._core.bits import count_bits, nth_bit
from gamelib._core.board_game import BoardGame
from gamelib._core.choosing import any_allowed
from gamelib._core.moves import PASS, MoveList
from gamelib._core.notation import PALETTE
from gamelib._core.options import whole_number
from gamelib._core.position import CHANCE, Field, Position, zeros
from gamelib._games.terzetto import geometry
from gamelib._games.terzetto.geometry import CORNERS, SHAKES, SHAPES, STEP, VIEWS, WHOLE_BOARD
from gamelib._games.terzetto.notation import FIRST_SHAKE, cell_in, colour_in, colouring, is_shake
from gamelib._games.terzetto.state import NO_SHAKE, SLOTS

MARBLES = 24
_EVERY_COLOUR = 0b1_1111_1110
_MOST_MISSES = 1000
_HALF_THE_SHAKES = len(SHAKES) // 2


class TerzettoRules(BoardGame):
    variant: str = "standard"
    mirror: bool = False
    misses: int | None = None
    equal_turns: bool = False
    shared_shake: bool = False

    _choices: ClassVar[Mapping[str, Sequence[Any]]] = {"variant": ("standard", "trio", "solo")}
    _palette = PALETTE
    _chance_moves = range(FIRST_SHAKE, FIRST_SHAKE + len(SHAKES))
    _goal = MARBLES

    def list_moves(self, position: Position, moves: MoveList) -> None:
        if position.player == CHANCE:
            moves._add_places(FIRST_SHAKE, (1 << _HALF_THE_SHAKES) - 1)
            moves._add_places(FIRST_SHAKE + _HALF_THE_SHAKES, (1 << _HALF_THE_SHAKES) - 1)
            return
        if position._shake == NO_SHAKE:
            raise ValueError("a Terzetto turn starts with a shake: use give_turn to start one")
        for view in range(self._view_counts[position._shake]):
            shape = VIEWS[position._shake][view]
            moves._add_places(32 * shape, fitting_corners(position._free[position.player], shape))
        colours = position._in_well[position.player]
        n = count_bits(colours)
        moves._fill_with(colours, n * (n - 1) * (n - 2) if self._trio else n)
        if not any_allowed(self, position, moves):
            moves.add(PASS)

    def apply(self, position: Position, move: int) -> None:
        if is_shake(move):
            position._shake = move - FIRST_SHAKE
            position.player = position._placer
            return
        seat = position.player
        if move >= 0 and self._trio:
            self._place_trio(position, seat, move)
        elif move >= 0:
            self._place_set(position, seat, move)
        position._passes = position._passes + 1 if move == PASS else 0
        self._end_turn(position, seat)

    def give_turn(self, position: Position, seat: int) -> None:
        if not 0 <= seat < self.seats:
            raise ValueError("give_turn needs a seat from 0 to seats - 1")
        position._placer = seat
        position._shake = NO_SHAKE
        position.player = CHANCE

    def _place_set(self, position: Position, seat: int, move: int) -> None:
        """All three marbles of one colour, for a point each."""
        cells = 1 << cell_in(move, 0) | 1 << cell_in(move, 1) | 1 << cell_in(move, 2)
        colour = colour_in(move, 0)
        position._free[seat] &= ~cells
        position._marbles[SLOTS * seat + colour] = cells
        position._in_well[seat] &= ~(1 << colour)
        position.scores[seat] += 3

    def _place_trio(self, position: Position, seat: int, move: int) -> None:
        """A marble each of three colours, and a point for a colour whose three end up in line."""
        for marble in range(3):
            cell, colour = 1 << cell_in(move, marble), colour_in(move, marble)
            cells = position._marbles[SLOTS * seat + colour] | cell
            position._free[seat] &= ~cell
            position._marbles[SLOTS * seat + colour] = cells
            position._in_well[seat] &= ~((count_bits(cells) == 3) << colour)
            position.scores[seat] += in_line(cells)

    def _end_turn(self, position: Position, seat: int) -> None:
        round_over = seat == self.seats - 1
        filled = not self._trio and not (position._in_well[0] and position._in_well[self.seats - 1])
        if (filled or position._passes >= self._misses) and (round_over or not self.equal_turns):
            position.over = True
            position._placer = 0
            position._shake = NO_SHAKE
            return
        shake = position._shake
        self.give_turn(position, 0 if round_over else seat + 1)
        if self.shared_shake and not round_over:
            position._shake = shake
            position.player = position._placer

    def _way(self, palette: int, n: int) -> int:
        if not self._trio:
            colour = nth_bit(palette, n)
            return colouring(colour, colour, colour)
        left = count_bits(palette)
        first = nth_bit(palette, n % left)
        palette, n = palette & ~(1 << first), n // left
        second = nth_bit(palette, n % (left - 1))
        return colouring(first, second, nth_bit(palette & ~(1 << second), n // (left - 1)))

    def _settle(self) -> None:
        self._trio = self.variant == "trio"
        self.seats = 1 if self.variant == "solo" else 2
        if self.seats == 1:  # every turn is a whole round
            self.equal_turns = self._usual["equal_turns"]
            self.shared_shake = self._usual["shared_shake"]
        misses = self._or_usual("misses", self.seats)
        self.misses = self._misses = whole_number("misses", misses, 1, _MOST_MISSES)
        self._view_counts = geometry.MIRROR_COUNTS if self.mirror else geometry.TURN_COUNTS
        self._tries, self._work = (48, 1000) if self._trio else (12, 300)
        self._name_cells(geometry.CELLS, 5 * STEP)

    def _fields(self) -> dict[str, Field]:
        return {
            "player": CHANCE,
            "_placer": 0,
            "_shake": NO_SHAKE,
            "_passes": 0,
            # For each seat: its empty cells, the colours in its well, and each colour's cells.
            "_free": array("I", [WHOLE_BOARD] * 2),
            "_in_well": array("I", [_EVERY_COLOUR] * 2),
            "_marbles": zeros("I", 2 * SLOTS),
        }


def fitting_corners(free: int, shape: int) -> int:
    """Where a shape's corner can go so that its three marbles all land on `free` cells."""
    a, b, c = SHAPES[shape][0], SHAPES[shape][1], SHAPES[shape][2]
    return CORNERS[shape] & free >> a & free >> b & free >> c


def in_line(cells: int) -> bool:
    """Whether three of the cells are neighbours in a column, a row or a diagonal."""
    column = cells >> 1 & cells >> 2
    row = cells >> STEP & cells >> 2 * STEP
    rising = cells >> STEP + 1 & cells >> 2 * (STEP + 1)
    falling = cells >> STEP - 1 & cells >> 2 * (STEP - 1)
    return cells & (column | row | rising | falling) != 0
