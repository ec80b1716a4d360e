"""A Triplets position as a player sees it: the board, the cases and why a move is refused."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING

from gamelib._core.bits import lowest_bit, members
from gamelib._core.moves import PASS
from gamelib._core.notation import COLOUR_WORDS, PALETTE, cell_name, colour_words
from gamelib._core.options import listing
from gamelib._core.state import State

if TYPE_CHECKING:
    from gamelib._games.triplets.game import Triplets

#: What a blocked cell holds in place of a colour.
BLOCKED = len(PALETTE)


class TripletsState(State):
    __slots__ = ()
    _game: Triplets

    @property
    def board(self) -> Mapping[str, str]:
        """Each occupied cell's colour letter."""
        board, cells = self._position._board, self._game._cells.items()
        return MappingProxyType(
            {name: PALETTE[board[cell]] for name, cell in cells if 0 < board[cell] < BLOCKED}
        )

    @property
    def supply(self) -> tuple[Mapping[str, int], ...]:
        """For each seat, how many pieces it has left of each of its colours."""
        position = self._position
        return tuple(
            MappingProxyType({PALETTE[c]: position._supply[c] for c in members(owned)})
            for owned in position._owned[: self._game.seats]
        )

    @property
    def blocked(self) -> frozenset[str]:
        board = self._position._board
        return frozenset(name for name, cell in self._game._cells.items() if board[cell] == BLOCKED)

    def _order(self, seat: int) -> str:
        """The colours that the starting rule will have this seat repeat, next one first."""
        queue = self._position._to_repeat[seat]
        return "".join(PALETTE[queue >> shift & 15] for shift in range(0, 16, 4))

    def _triplets(self) -> list[tuple[str, list[str]]]:
        """Every run that is worth a point: its colour and its cells."""
        board, runs = self.board, []
        for name, colour in board.items():
            x, y = ord(name[0]) - ord("a"), int(name[1:]) - 1
            for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
                if board.get(cell_name(x - dx, y - dy)) != colour:
                    run = [name]
                    while (
                        board.get(on := cell_name(x + len(run) * dx, y + len(run) * dy)) == colour
                    ):
                        run.append(on)
                    if len(run) >= self._game.line:
                        runs.append((colour, run))
        return runs

    def _refusal(self, move: int) -> str:
        if move == PASS:
            return "nobody passes in Triplets"
        game = self._game
        return self._wrong_colour(game.colour_of(move)) or self._wrong_cell(game.cell_of(move))

    def _wrong_colour(self, colour: int) -> str:
        position, word = self._position, COLOUR_WORDS[PALETTE[colour]]
        seat = position.player
        playable = self._game._playable(position, seat)
        if playable >> colour & 1:
            return ""
        if not position._owned[seat] >> colour & 1:
            own = listing(colour_words(position._owned[seat]), "and")
            return f"{word} is not your colour: Player {seat + 1} plays {own}"
        if position._unused[seat]:
            wanted = listing(colour_words(playable))
            return f"the starting rule asks for {wanted} now, as you have already played {word}"
        if position._to_repeat[seat]:
            return f"the starting rule asks for {listing(colour_words(playable))} now"
        return f"you have no {word} pieces left"

    def _wrong_cell(self, cell: int) -> str:
        game, position = self._game, self._position
        name = game._cell_names[cell]
        if position._board[cell]:
            return f"{name} is blocked" if name in self.blocked else f"{name} is already taken"
        open_cells = sum(word << 64 * n for n, word in enumerate(position._open))
        if open_cells >> cell & 1:
            return ""
        if game._by_rows:
            return f"row {game.row_of(lowest_bit(open_cells)) + 1} must be filled first"
        lowest = next(c for c in members(open_cells) if game.column_of(c) == game.column_of(cell))
        return f"pieces fall to the lowest free cell, which here is {game._cell_names[lowest]}"

    def _diagram(self) -> list[str]:
        game = self._game
        shown = {**self.board, **dict.fromkeys(self.blocked, "#")}
        rows = [
            f"{y + 1:2} " + " ".join(shown.get(cell_name(x, y), ".") for x in range(game.columns))
            for y in reversed(range(game._height))
        ]
        return [*rows, "   " + " ".join(cell_name(x, 0)[0] for x in range(game.columns))]
