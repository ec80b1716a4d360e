"""Triplets' options, and what follows from them."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, ClassVar

from gamelib._core.board_game import BoardGame
from gamelib._core.notation import PALETTE, cell_name
from gamelib._core.options import whole_number

_LETTERS = "".join(PALETTE)
_MOST_PIECES = 1_000_000


@cache
def line_worths(span: int, line: int) -> bytes:
    """The points on one straight line across the board, for each set of one colour's pieces."""
    return bytes(
        sum(len(run) // line for run in f"{pieces:b}".split("0")) for pieces in range(1 << span)
    )


class TripletsOptions(BoardGame):
    players: int = 2
    teams: bool = False
    quick: bool = False
    placement: str = "rows"
    starting_rule: bool = True
    columns: int = 8
    rows: int | None = None
    colours: int | None = None
    pieces: int | None = None
    line: int = 3
    draft: Sequence[str] | None = None

    _choices: ClassVar[Mapping[str, Sequence[Any]]] = {
        "players": range(2, 5),
        "placement": ("rows", "gravity", "free"),
        "columns": range(2, 17),
        "rows": range(2, 17),
        "colours": range(1, 9),
    }

    def _settle(self) -> None:
        if self.teams and self.players != 4:
            raise ValueError(f"teams needs players=4, not players={self.players}")
        self.seats = self.players
        self._sides = 2 if self.teams else self.players
        self._by_rows, self._by_gravity = self.placement == "rows", self.placement == "gravity"
        self._settle_board()
        self._settle_pieces()
        self._settle_draft()

    def _settle_board(self) -> None:
        self._height: int = self._or_usual("rows", 6 if self.players == 3 else 8)
        self.rows = self._height
        self._size = self.columns * self._height
        #: Positions come in two sizes, so that the usual boards are quick to copy.
        self._span = 8 if max(self.columns, self._height) <= 8 else 16
        cells = {
            cell_name(column, row): row * self.columns + column
            for column in range(self.columns)
            for row in range(self._height)
        }
        self._name_cells(cells, self._span**2)
        self.line = whole_number("line", self.line, 2)
        self._worth = line_worths(self._span, self.line)

    def _settle_pieces(self) -> None:
        self._each: int = self._or_usual("colours", 4 if self.players == 2 else 2)
        self.colours = self._each
        in_all = self._each * self.players
        if in_all > len(_LETTERS):
            raise ValueError(
                f"there are eight colours in all, so with players={self.players}, "
                f"colours must be at most {len(_LETTERS) // self.players}, not {self.colours}"
            )
        pieces = self._or_usual("pieces", -(-self._size // in_all))
        self.pieces = self._stock = whole_number("pieces", pieces, 1, _MOST_PIECES)
        if self.starting_rule and self.pieces < 2:
            raise ValueError(
                "the starting rule plays each colour twice, so pieces must be at least 2: "
                "raise pieces, or set starting_rule=False"
            )

    def _settle_draft(self) -> None:
        each = self._each
        dealt = tuple(_LETTERS[seat * each : (seat + 1) * each] for seat in range(self.players))
        draft = self._or_usual("draft", dealt)
        well_formed = isinstance(draft, tuple) and all(isinstance(hand, str) for hand in draft)
        hands = [hand.upper() for hand in draft] if well_formed else []
        if [len(hand) for hand in hands] != [each] * self.players or (
            len(set("".join(hands)) & set(_LETTERS)) != each * self.players
        ):
            raise ValueError(
                f"draft must give each of the {self.players} seats {each} of the colours "
                f"{_LETTERS}, none twice, such as {dealt}; not {draft!r}"
            )
        self.draft = tuple("".join(sorted(hand, key=_LETTERS.index)) for hand in hands)
        self._dealt = [sum(1 << self.colour(letter) for letter in hand) for hand in hands]
