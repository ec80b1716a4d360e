"""A Terzetto position as a player sees it: boards, wells, the shaker and why a move is refused."""

from __future__ import annotations

import math
from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING

from gamelib._core.bits import members
from gamelib._core.choosing import nth_move
from gamelib._core.moves import PASS
from gamelib._core.notation import COLOUR_WORDS, PALETTE, cell_name
from gamelib._core.options import whole_number
from gamelib._core.position import CHANCE, copy_of
from gamelib._core.state import State
from gamelib._games.terzetto import geometry, notation
from gamelib._games.terzetto.geometry import CELL_NAMES

if TYPE_CHECKING:
    from gamelib._games.terzetto.game import Terzetto

NO_SHAKE = -1
#: The room that one seat's marbles take in a position: an entry for each colour's number.
SLOTS = len(PALETTE)


class TerzettoState(State):
    __slots__ = ()
    _game: Terzetto

    @property
    def boards(self) -> tuple[Mapping[str, str], ...]:
        """For each seat, each occupied cell's colour letter."""
        boards = []
        for seat in range(self._game.seats):
            marbles = [(c, letter) for letter, cells in self._placed(seat) for c in members(cells)]
            boards.append(MappingProxyType({CELL_NAMES[c]: k for c, k in sorted(marbles)}))
        return tuple(boards)

    @property
    def supply(self) -> tuple[Mapping[str, int], ...]:
        """For each seat, how many marbles of each colour are left in its well."""
        return tuple(
            MappingProxyType(
                {letter: 3 - cells.bit_count() for letter, cells in self._placed(seat)}
            )
            for seat in range(self._game.seats)
        )

    @property
    def pattern(self) -> tuple[str, ...] | None:
        """The three cells of the shaker that hold a ball, or None until it has been shaken."""
        shake = self._position._shake
        if shake == NO_SHAKE or self.over:
            return None
        return tuple(CELL_NAMES[cell] for cell in geometry.SHAKES[shake])

    @property
    def blocked(self) -> frozenset[str]:
        seats = range(self._game.seats)
        return frozenset().union(*(self._blocked_for(seat) for seat in seats))

    def fit_chances(self, seat: int | None = None) -> dict[str, float]:
        """For each pattern, the chance that a fresh shake gives it and it fits a seat's board.

        The sum is the chance of a fit. The seat is the one whose turn it is, unless given.

        >>> from gamelib import Terzetto
        >>> state = Terzetto().start().play("shake:a1,a2,b1", "R@b2,b3,c2")
        >>> round(sum(state.fit_chances(0).values()), 6)
        1.0
        """
        seat = self._placer if seat is None else whole_number("seat", seat, 0, self._game.seats - 1)
        return self._pattern_chances(seat, must_fit=True)

    def _pattern_chances(self, seat: int, must_fit: bool) -> dict[str, float]:
        """Found by shaking and listing the moves, so that house rules are followed."""
        game, position = self._game, copy_of(self._position)
        position.over, position.player = False, CHANCE
        position._placer, position._shake = seat, NO_SHAKE
        shaking = TerzettoState(game, position)
        names = {pattern.shapes: pattern.name for pattern in geometry.patterns(game.mirror)}
        chances: dict[str, list[float]] = {name: [] for name in names.values()}
        for text, chance in shaking.chances().items():
            move = game.move(text)
            if notation.is_shake(move) and (not must_fit or shaking._after(move)._can_place()):
                shapes = geometry.shapes_for(move - notation.FIRST_SHAKE, game.mirror)
                chances[names[shapes]].append(chance)
        return {name: math.fsum(parts) for name, parts in chances.items()}

    def _can_place(self) -> bool:
        if self.over or self.player == CHANCE:
            return False
        game, offer = self._game, self._on_offer()
        moves = (nth_move(game, offer, n) for n in range(offer._size()))
        return any(move >= 0 and game.allows(self._position, move) for move in moves)

    @property
    def _placer(self) -> int:
        seat: int = self._position._placer if self.player == CHANCE else self._position.player
        return seat

    def _placed(self, seat: int) -> list[tuple[str, int]]:
        return [(PALETTE[c], self._position._marbles[SLOTS * seat + c]) for c in range(1, SLOTS)]

    def _blocked_for(self, seat: int) -> list[str]:
        usable = self._position._free[seat] + sum(cells for _, cells in self._placed(seat))
        return [CELL_NAMES[cell] for cell in members(geometry.WHOLE_BOARD & ~usable)]

    def _refusal(self, move: int) -> str:
        if self.player == CHANCE:
            return "every turn starts with a shake"
        if notation.is_shake(move):
            return "the shaker has already been shaken for this turn"
        if move == PASS:
            return "the pattern fits your board, so you must place it"
        return self._wrong_shape(move) or self._wrong_cell(move) or self._wrong_colour(move)

    def _wrong_shape(self, move: int) -> str:
        shake, shape = self._position._shake, notation.shape_in(move)
        if shape in geometry.VIEWS[shake][: self._game._view_counts[shake]]:
            return ""
        if shape in geometry.VIEWS[shake][: geometry.MIRROR_COUNTS[shake]]:
            return "that is the mirror image of the shake, which may be turned but not flipped"
        return notation.NOT_THE_PATTERN

    def _wrong_cell(self, move: int) -> str:
        for marble in range(3):
            name = CELL_NAMES[notation.cell_in(move, marble)]
            if name in self.boards[self._placer]:
                return f"{name} already has a marble"
            if name in self.blocked:
                return f"{name} is blocked"
        return ""

    def _wrong_colour(self, move: int) -> str:
        letters = [PALETTE[notation.colour_in(move, marble)] for marble in range(3)]
        if self._game._trio and len(set(letters)) != 3:
            return "in Trio the three marbles must be of three different colours"
        if not self._game._trio and len(set(letters)) != 1:
            return "the three marbles must be of one colour"
        for letter in letters:
            if not self.supply[self._placer][letter]:
                return f"you have no {COLOUR_WORDS[letter]} marbles left"
        return ""

    def _status(self) -> str:
        if self.player != CHANCE:
            return super()._status()
        return super()._status().replace("Chance to move", f"Player {self._placer + 1} to shake")

    def _diagram(self) -> list[str]:
        grids = [
            _grid(f"Player {seat + 1}", 5, {**dict.fromkeys(self.blocked, "#"), **board})
            for seat, board in enumerate(self.boards)
        ]
        if self.pattern:
            grids.append([*_grid("Shaker", 3, dict.fromkeys(self.pattern, "o")), "", ""])
        return ["".join(f"{line:15}" for line in lines) for lines in zip(*grids, strict=True)]


def _grid(title: str, side: int, shown: Mapping[str, str]) -> list[str]:
    rows = [
        f"{y + 1} " + " ".join(shown.get(cell_name(x, y), ".") for x in range(side))
        for y in reversed(range(side))
    ]
    return [f"  {title}", *rows, "  " + " ".join("abcde"[:side])]
