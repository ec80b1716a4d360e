"""`Terzetto`: its rules, and what house rules, bots and tables need beside them."""

from typing import TYPE_CHECKING

from gamelib._core.bits import count_bits
from gamelib._core.board_game import NO_CELL, swap_halves
from gamelib._core.game import built_in
from gamelib._core.position import Position
from gamelib._games.terzetto import geometry, notation, tactics
from gamelib._games.terzetto.geometry import SHAKES, SHAPES
from gamelib._games.terzetto.notation import FIRST_SHAKE, cell_in, colour_in, is_shake
from gamelib._games.terzetto.rules import TerzettoRules, in_line
from gamelib._games.terzetto.state import SLOTS, TerzettoState

if TYPE_CHECKING:
    import pandas as pd


@built_in
class Terzetto(TerzettoRules):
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

    _state_type = TerzettoState
    _view = "gamelib._games.terzetto.view"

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

    # For the search (see Hints).

    _suggests, _grain = True, 0.07

    def _settle(self) -> None:
        super()._settle()
        self._ways_are_alike = not self._trio
        self._weights = tactics.TRIO_WEIGHTS if self._trio else tactics.STANDARD_WEIGHTS

    def _ways_tie(self, position: Position, move: int) -> bool:
        if self._trio:  # then colours matter only on a cell that would complete a line
            for colour in range(1, SLOTS):
                cells = position._marbles[SLOTS * position.player + colour]
                for marble in range(3):
                    if in_line(cells | 1 << cell_in(move, marble)) and count_bits(cells) == 2:
                        return False
        return True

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
