"""The rules of Terzetto. `notation.py` says how a move is kept in a number."""

from array import array
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from gamelib._core.bits import count_bits, nth_bit
from gamelib._core.board_game import NO_CELL, BoardGame, swap_halves
from gamelib._core.choosing import any_allowed
from gamelib._core.game import built_in
from gamelib._core.moves import PASS, MoveList
from gamelib._core.notation import PALETTE
from gamelib._core.options import whole_number
from gamelib._core.position import CHANCE, Field, Position, zeros
from gamelib._games.terzetto import geometry, notation, tactics
from gamelib._games.terzetto.geometry import CORNERS, SHAKES, SHAPES, STEP, VIEWS, WHOLE_BOARD
from gamelib._games.terzetto.notation import FIRST_SHAKE, cell_in, colour_in, colouring, is_shake
from gamelib._games.terzetto.state import NO_SHAKE, SLOTS, TerzettoState

if TYPE_CHECKING:
    import pandas as pd

MARBLES = 24
_EVERY_COLOUR = 0b1_1111_1110
_MOST_MISSES = 1000
_HALF_THE_SHAKES = len(SHAKES) // 2


@built_in
class Terzetto(BoardGame):
    """Shake a pattern of three, then fit it on your own board, turned any way you like.

    `variant` is `"standard"`, `"trio"` or `"solo"`. `mirror` allows mirror images. `misses`
    passes in succession end the game: by default, one for each player. With `equal_turns` the
    game ends only after a whole round, and with `shared_shake` one shake serves a round.
    Designed by Theora Design and published by Gamewright.

    >>> state = Terzetto().start().play("shake:a1,a2,b1")
    >>> state.pattern, len(state.moves())
    (('a1', 'a2', 'b1'), 512)
    >>> state.play("R@b2,b3,c2").scores
    (3, 0)
    """

    variant: str = "standard"
    mirror: bool = False
    misses: int | None = None
    equal_turns: bool = False
    shared_shake: bool = False

    _choices: ClassVar[Mapping[str, Sequence[Any]]] = {"variant": ("standard", "trio", "solo")}
    _palette = PALETTE
    _chance_moves = range(FIRST_SHAKE, FIRST_SHAKE + len(SHAKES))
    _goal = MARBLES
    _state_type = TerzettoState
    _view = "gamelib._games.terzetto.view"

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

    def _ways_tie(self, position: Position, move: int) -> bool:
        if self._trio:  # then colours matter only on a cell that would complete a line
            for colour in range(1, SLOTS):
                cells = position._marbles[SLOTS * position.player + colour]
                for marble in range(3):
                    if in_line(cells | 1 << cell_in(move, marble)) and count_bits(cells) == 2:
                        return False
        return True

    def _settle(self) -> None:
        self._trio = self.variant == "trio"
        self.seats = 1 if self.variant == "solo" else 2
        if self.seats == 1:  # every turn is a whole round
            self.equal_turns = self._usual["equal_turns"]
            self.shared_shake = self._usual["shared_shake"]
        misses = self._or_usual("misses", self.seats)
        self.misses = self._misses = whole_number("misses", misses, 1, _MOST_MISSES)
        self._view_counts = geometry.MIRROR_COUNTS if self.mirror else geometry.TURN_COUNTS
        self._ways_are_alike = not self._trio
        self._weights = tactics.TRIO_WEIGHTS if self._trio else tactics.STANDARD_WEIGHTS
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

    # Exact answers.

    def patterns(self) -> dict[str, float]:
        """Each pattern's chance to be shaken. There are 13, or 10 with `mirror`.

        >>> chances = Terzetto().patterns()
        >>> len(chances), chances["a1,a2,b1"] == 16 / 84
        (13, True)
        """
        return TerzettoState(self, self.start()._position)._pattern_chances(0, must_fit=False)

    def fit_rates(self, play: str = "random") -> "pd.DataFrame":
        """In Solo, the exact share of shakes that fit, by marbles placed so far.

        There is a column for `"any"` shake, and one for each pattern. `play` is `"random"` or
        `"best"`, which chooses at random among the best moves.

        >>> print(Terzetto(variant="solo").fit_rates("best").loc[18, "any"].round(3))
        0.858
        """
        from gamelib._games.terzetto.solo_odds import fit_rates

        return fit_rates(self, play)

    def marbles_placed(self, play: str = "random") -> "pd.Series[float]":
        """In Solo, the exact chance of ending with 0, 3, ... 24 marbles, by `play`.

        >>> print(Terzetto(variant="solo").marbles_placed("best")[24].round(4))
        0.2537
        """
        from gamelib._games.terzetto.solo_odds import marbles_placed

        return marbles_placed(self, play)

    def _has_exact_values(self) -> bool:
        return self.variant == "solo" and self._is_built_in()

    def _exact_values(self, state: TerzettoState) -> tuple[float, dict[str, float]]:
        from gamelib._games.terzetto.solo import exact_values

        return exact_values(state)

    # For the search (see Game).

    _suggests, _grain = True, 0.07

    def _suggest(self, position: Position, place: int, palette: int) -> int:
        if self._trio:
            return tactics.best_colours(self._weights, position, place, palette)
        return place + self._way(palette, 0)

    def _promise(self, position: Position, seat: int) -> float:
        return tactics.promise(self._weights, position, seat, self._trio)

    def _shortlist(self, state: TerzettoState) -> tuple[str, ...]:
        if self.variant != "standard" or not self._is_built_in():
            return ()
        from gamelib._games.terzetto.duel import best_for_filling

        return best_for_filling(state)

    def _stand_in(self, move: int) -> int:
        return FIRST_SHAKE + tactics.FIRST_ALIKE[move - FIRST_SHAKE]

    # For house rules (see BoardGame).

    def cell_of(self, move: int, piece: int = 0) -> int:
        if move < 0 or not 0 <= piece < 3:
            return NO_CELL
        return SHAKES[move - FIRST_SHAKE][piece] if is_shake(move) else cell_in(move, piece)

    def colour_of(self, move: int, piece: int = 0) -> int:
        return colour_in(move, piece) if move >= 0 and 0 <= piece < 3 else 0

    def covers(self, move: int, cell: int) -> bool:
        cells = self.cell_of(move, 0), self.cell_of(move, 1), self.cell_of(move, 2)
        return move >= 0 and cell in cells

    def colour_at(self, position: Position, cell: int, seat: int = 0) -> int:
        if self._is_cell(cell) and 0 <= seat < self.seats:
            for colour in range(1, SLOTS):
                if position._marbles[SLOTS * seat + colour] >> cell & 1:
                    return colour
        return 0

    def block(self, position: Position, cell: int) -> None:
        if not self._is_cell(cell):
            raise ValueError("only a cell of the board can be blocked")
        for seat in range(self.seats):
            position._free[seat] &= ~(1 << cell)

    def swap_sides(self, position: Position) -> None:
        if self.seats == 2:
            swap_halves(position.scores, 1)
            swap_halves(position._free, 1)
            swap_halves(position._in_well, 1)
            swap_halves(position._marbles, SLOTS)

    # Notation, and the table of moves.

    def _spell(self, move: int) -> str:
        return notation.spell(move)

    def _parse(self, text: str) -> int:
        return notation.parse(self, text)

    def _note(self, before: Position, move: int, after: Position) -> int:
        shake: int = before._shake
        return shake

    def _columns(self, move: int, note: int) -> dict[str, object]:
        return {
            "shake": geometry.spell_cells(SHAKES[note]),
            "pattern": geometry.spell_cells(SHAPES[geometry.PATTERN_OF[note]]),
            "fitted": move >= 0,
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
