"""A Tricole position as a player sees it: the board, the sheets and why a move is refused."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING

from gamelib._core.moves import PASS
from gamelib._core.notation import COLOUR_WORDS
from gamelib._core.state import State
from gamelib._games.tricole.geometry import CELLS, CENTRES, MARKERS, MIXES, TRICOLES

if TYPE_CHECKING:
    from gamelib._games.tricole.game import Tricole

#: The room that one scoresheet takes in a position.
SHEET = 128


class TricoleState(State):
    __slots__ = ()
    _game: Tricole

    @property
    def board(self) -> Mapping[str, str]:
        """Each occupied hex's mixed colour: B, R, Y, G, O, P, or Br for brown."""
        hexes = zip(CELLS, self._position._hexes, strict=True)
        return MappingProxyType({name: MIXES[mix] for name, mix in hexes if mix})

    @property
    def sheets(self) -> tuple[frozenset[str], ...]:
        """The tricoles ticked on each seat's sheet. A shared sheet appears twice."""
        ticks, step = self._position._sheets, self._game._sheet_step
        return tuple(
            frozenset(tricole for n, tricole in enumerate(TRICOLES) if ticks[seat * step + n])
            for seat in range(2)
        )

    @property
    def blocked(self) -> frozenset[str]:
        position = self._position
        return frozenset(
            name
            for cell, name in enumerate(CELLS)
            if not position._hexes[cell] and not position._unplayed >> 3 * cell & 0b111
        )

    def _markers(self, cell: str) -> str:
        mix = self._position._hexes[CELLS.index(cell)]
        return "".join(letter for n, letter in enumerate(MARKERS) if mix >> n & 1)

    def _refusal(self, move: int) -> str:
        if move == PASS:
            return "" if self._game.passing else "passing is not allowed in this game"
        cell, marker = CELLS[move // 3], MARKERS[move % 3]
        if marker in self._markers(cell):
            return f"{cell} already has a {COLOUR_WORDS[marker]} marker"
        return f"{cell} is blocked" if cell in self.blocked else ""

    def _diagram(self) -> list[str]:
        shown = {**self.board, **dict.fromkeys(self.blocked, "#")}
        at = {centre: shown.get(name, ".") for name, centre in CENTRES.items()}
        rows = ["".join(f"{at.get((x, y), ''):4}" for x in range(5)) for y in range(4, -5, -1)]
        return [*rows, "   ".join("abcde")]
