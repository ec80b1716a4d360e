"""The rules of Tricole. A move is `3 * hex + marker`, where blue is 0, red 1 and yellow 2."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from gamelib._core.board_game import BoardGame
from gamelib._core.moves import PASS, MoveList
from gamelib._core.position import Field, Position, zeros
from gamelib._games.tricole import geometry
from gamelib._games.tricole.geometry import CELLS, FIRST_LINE, HEX_LINES, NO_TRICOLE, SPELT_BY
from gamelib._games.tricole.state import SHEET

HEX_OF = tuple(move // 3 for move in range(3 * len(CELLS)))
MARKER_OF = tuple(1 << move % 3 for move in range(3 * len(CELLS)))


class TricoleRules(BoardGame):
    scoresheet: str = "own"
    passing: bool = True

    tricoles: ClassVar[tuple[str, ...]] = geometry.TRICOLES
    _choices: ClassVar[Mapping[str, Sequence[Any]]] = {"scoresheet": ("own", "shared")}
    _palette = geometry.MIXES

    def list_moves(self, position: Position, moves: MoveList) -> None:
        moves._add_places(0, position._unplayed)
        if self.passing:
            moves.add(PASS)

    def apply(self, position: Position, move: int) -> None:
        seat = position.player
        if move >= 0:
            position._unplayed &= ~(1 << move)
            position._hexes[HEX_OF[move]] |= MARKER_OF[move]
            position.scores[seat] += self._tick_off(position, HEX_OF[move], seat)
        position._passes = position._passes + 1 if move == PASS else 0
        if position._passes == 2 or not position._unplayed:
            position.over = True
        else:
            self.give_turn(position, 1 - seat)

    def _tick_off(self, position: Position, cell: int, seat: int) -> int:
        """Tick the tricoles through a hex on the mover's sheet, and count the new ones."""
        hexes, sheet, new = position._hexes, seat * self._sheet_step, 0
        for line in range(FIRST_LINE[cell], FIRST_LINE[cell + 1]):
            a, b, c = HEX_LINES[line][0], HEX_LINES[line][1], HEX_LINES[line][2]
            tricole = SPELT_BY[64 * hexes[a] + 8 * hexes[b] + hexes[c]]
            new += 1 - position._sheets[sheet + tricole]
            position._sheets[sheet + tricole] = 1
        return new

    def _settle(self) -> None:
        self._sheet_step = SHEET if self.scoresheet == "own" else 0
        self._name_cells({name: cell for cell, name in enumerate(CELLS)}, len(CELLS))

    def _fields(self) -> dict[str, Field]:
        sheets = zeros("B", 2 * SHEET)
        sheets[NO_TRICOLE] = sheets[SHEET + NO_TRICOLE] = 1  # ticked already, so never a point
        return {
            "_unplayed": (1 << len(HEX_OF)) - 1,
            "_passes": 0,
            "_hexes": zeros("B", len(CELLS)),
            "_sheets": sheets,
        }
