"""Tricole, by Yehuda Berlinger (2003).

The rules are at the top of the class. Cells and colours are numbers there, and `position` holds
everything that is on the table.
"""

from collections.abc import Mapping, Sequence
from itertools import compress, islice, product
from typing import Any, ClassVar

from gamelib._model import CHANCE, PASS, Board, BoardGame, Grid, MoveList, Position, State
from gamelib._model.game import built_in
from gamelib._model.position import swap_seats

#: The markers that make each colour: a hex with a blue and a red marker is purple, and so on.
#: A colour's number is its place in this table.
MIXES = {"": "", "B": "B", "R": "R", "P": "BR", "Y": "Y", "G": "BY", "O": "RY", "Br": "BRY"}
COLOURS = tuple(MIXES)
MARKERS = COLOURS.index("B"), COLOURS.index("R"), COLOURS.index("Y")
BROWN = COLOURS.index("Br")


def spell(line: tuple[str, ...]) -> str:
    """A line is the same from either end. It is spelt from the end that is earlier in BRYGOP."""
    forwards = "BRYGOP".index(line[0]) <= "BRYGOP".index(line[-1])
    return "".join(line if forwards else reversed(line))


#: A tricole is three hexes in a line, none of them empty or brown. There are 126.
TRICOLES = tuple(sorted({spell(line) for line in product("BRYGOP", repeat=3)}))


@built_in
class Tricole(BoardGame):
    """Add blue, red and yellow markers to hexes, and score each new line of three colours.

    `Tricole().start()` is the first state, and `play(Tricole())` is a board to click on. A move is
    a marker and a hex, such as `"B@c3"`, or `"pass"`. For a house rule, write a subclass.
    `Tricole.tricoles` lists the 126 lines that score. The options are:

        scoresheet  a sheet each ("own"), or one "shared" sheet, on which a tricole scores only once
        passing     whether a player may pass

    >>> state = Tricole().start().play("B@c1", "B@c2", "Y@c3", "B@c3")
    >>> state.board["c3"], state.sheets
    ('G', (frozenset({'BBY'}), frozenset({'BBG'})))
    """

    scoresheet: str = "own"
    passing: bool = True

    tricoles: ClassVar[tuple[str, ...]] = TRICOLES

    # Before play.

    def lay_out_grid(self) -> Grid:
        """Nineteen hexes: one in the middle, and two rings around it."""
        return Grid.hexagon(2)

    def unpack_the_box(self) -> dict[str, Any]:
        """Each player has a sheet that lists every tricole. The markers belong to nobody."""
        sheets = self.seats if self.scoresheet == "own" else 1
        return super().unpack_the_box() | {
            "ticks_on_sheet": [BLANK_SHEET] * sheets,
            "passes_in_succession": 0,
        }

    # A turn.

    def list_moves(self, position: Position, moves: MoveList) -> None:
        """Add a marker to any hex that lacks its colour, or pass."""
        board = self.board_in(position)
        for marker in MARKERS:
            moves.add_placings(board.cells_of_any(LACKING[marker]), marker)
        if self.passing:
            moves.add(PASS)

    def apply(self, position: Position, move: int) -> None:
        """A marker changes the colour of its hex. Two passes or a full board end the game."""
        seat, board = position.player, self.board_in(position)
        cell, marker = self.cell_of(move), self.colour_of(move)
        if marker:  # a pass has no marker
            colour = MIXED[board[cell]][marker]
            board[cell] = colour
            if seat != CHANCE and colour != BROWN:  # a house rule may let chance add markers
                self._score_tricoles_through(position, board, cell)

        position.passes_in_succession = position.passes_in_succession + 1 if move == PASS else 0
        if position.passes_in_succession == self.seats:
            position.end_because("Both players passed." if self.seats == 2 else "Everyone passed.")
        elif not has_room(board):
            position.end_because("Every hex is full.")
        else:
            self.give_turn(position, (seat + 1) % self.seats)

    def _score_tricoles_through(self, position: Position, board: Board, cell: int) -> None:
        """A line through the hex is a point if it spells a tricole that is new to your sheet.

        A line with an empty or a brown hex spells NO_TRICOLE, which is ticked from the start.
        """
        ticked = position.ticks_on_sheet[position.player if self.scoresheet == "own" else 0]
        colour_on = board._colours  # the same as `board[cell]`, but faster
        for a, b, c in board.grid.lines(3)[cell]:
            tricole = SPELT_BY[colour_on[a]][colour_on[b]][colour_on[c]]
            if not ticked[tricole]:
                position.award_to(position.player, 1, (a, b, c))
            ticked[tricole] = True

    # The rules end here. The rest of the class is for house rules, tables and messages.

    _ours = True
    _view = "gamelib.games.tricole_view"
    _palette = COLOURS
    _choices: ClassVar[Mapping[str, Sequence[Any]]] = {"scoresheet": ("own", "shared")}

    def block(self, position: Position, cell: int) -> None:
        super().block(position, cell)
        if not has_room(self.board_in(position)):
            position.end_because("Every hex is full.")

    def _swap_belongings(self, position: Position) -> None:
        if self.scoresheet == "own":
            swap_seats(position.ticks_on_sheet)

    def _parse(self, text: str) -> int:
        move = super()._parse(text)
        if self.colour_of(move) not in (0, *MARKERS):
            raise ValueError("the markers are B, R and Y: other colours come from mixing them")
        return move

    def _note(self, before: Position, move: int, after: Position) -> tuple[int, int]:
        """The tricoles that were ticked, as bits. Each number holds half of the sheet."""
        sheet = before.player % len(before.ticks_on_sheet)
        old, new = before.ticks_on_sheet[sheet], after.ticks_on_sheet[sheet]
        if self._shipped and after.scores[before.player] == before.scores[before.player]:
            return 0, 0
        low = high = 0
        for n in range(HALF if self.colour_of(move) else 0):
            low |= (new[n] > old[n]) << n
            high |= (new[HALF + n] > old[HALF + n]) << n
        return low, high

    def _note_columns(self, notes: Any) -> dict[str, list[object]]:
        import numpy as np

        # There may be a million notes, so their bits are found all at once.
        bits = np.unpackbits(notes.astype("<i8").view(np.uint8), bitorder="little").view(bool)
        note, bit = np.divmod(np.flatnonzero(bits), 128)
        names = iter(np.array(TRICOLES, object)[bit - bit // 64].tolist())  # 63 to each number
        counts = np.bincount(note, minlength=len(notes)).tolist()
        return {"tricoles": [tuple(islice(names, count)) for count in counts]}

    def _state_sheets(self, position: Position) -> tuple[frozenset[str], ...]:
        sheets = [frozenset(compress(TRICOLES, ticks)) for ticks in position.ticks_on_sheet]
        return tuple(sheets[seat % len(sheets)] for seat in range(self.seats))

    def _explain_refusal(self, state: State, move: int) -> str:
        if move == PASS:
            return "" if self.passing else "passing is not allowed in this game"
        return super()._explain_refusal(state, move)

    def _explain_placing(self, state: State, move: int) -> str:
        board = self.board_in(state._position)
        cell, marker = self.cell_of(move), self.colour_of(move)
        name = board.grid.names[cell]
        if board[cell] not in LACKING[marker]:
            return f"{name} already has a {self._colours_in_words([marker])} marker"
        return f"{name} is blocked" if name in state.blocked else ""


def has_room(board: Board) -> bool:
    """Whether some hex is not brown, and so lacks a marker.

    Stopping at the first colour that is found makes random games 8% faster than joining the sets.
    """
    return any(board._cells_of[colour] for colour in range(BROWN))


# Tables that the rules look things up in. They are indexed by the numbers of colours.


def mixed(colour: str, added: str) -> int:
    markers = "".join(sorted({*MIXES[colour], *MIXES[added]}))
    return list(MIXES.values()).index(markers)


def tricole_number(*line: str) -> int:
    return NO_TRICOLE if "" in line or "Br" in line else TRICOLES.index(spell(line))


NO_TRICOLE = len(TRICOLES)
#: `MIXED[colour][marker]` is the colour that a hex becomes when it gets a marker.
MIXED = tuple(tuple(mixed(colour, added) for added in COLOURS) for colour in COLOURS)
#: For each marker, the colours that do not contain it.
LACKING = {m: tuple(c for c in range(len(COLOURS)) if MIXED[c][m] != c) for m in MARKERS}
#: `SPELT_BY[a][b][c]` is the number of the tricole that three colours spell, or NO_TRICOLE.
SPELT_BY = tuple(
    tuple(tuple(tricole_number(a, b, c) for c in COLOURS) for b in COLOURS) for a in COLOURS
)
#: A sheet has a box for each tricole. The box for NO_TRICOLE is ticked already, so it never scores.
BLANK_SHEET = bytes([False] * len(TRICOLES) + [True])
HALF = len(TRICOLES) // 2
