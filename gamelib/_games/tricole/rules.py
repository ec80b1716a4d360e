"""The rules of Tricole. A move is `3 * hex + marker`, where blue is 0, red 1 and yellow 2."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from gamelib._core.board_game import NO_CELL, BoardGame, swap_halves
from gamelib._core.game import built_in
from gamelib._core.moves import PASS, MoveList
from gamelib._core.notation import split_placing
from gamelib._core.position import Field, Position, zeros
from gamelib._games.tricole import geometry
from gamelib._games.tricole.geometry import CELLS, FIRST_LINE, HEX_LINES, NO_TRICOLE, SPELT_BY
from gamelib._games.tricole.state import SHEET, TricoleState

HEX_OF = tuple(move // 3 for move in range(3 * len(CELLS)))
MARKER_OF = tuple(1 << move % 3 for move in range(3 * len(CELLS)))


@built_in
class Tricole(BoardGame):
    """Add blue, red and yellow markers to hexes, and score each new line of three colours.

    `scoresheet` is `"own"`, a sheet each, or `"shared"`. `passing=False` forbids passes.
    `Tricole.tricoles` lists the 126 lines that score. Designed by Yehuda Berlinger.

    >>> state = Tricole().start().play("B@c1", "B@c2", "Y@c3", "B@c3")
    >>> state.board["c3"], state.sheets
    ('G', (frozenset({'BBY'}), frozenset({'BBG'})))
    """

    scoresheet: str = "own"
    passing: bool = True

    tricoles: ClassVar[tuple[str, ...]] = geometry.TRICOLES
    _choices: ClassVar[Mapping[str, Sequence[Any]]] = {"scoresheet": ("own", "shared")}
    _palette = geometry.MIXES
    _state_type = TricoleState
    _view = "gamelib._games.tricole.view"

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

    # For the search (see Game). Points come every turn, so the next few say more than a playout.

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
