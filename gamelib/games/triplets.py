"""Triplets, which Skillmill publishes as *8* (by Max Hareiter and Ute Leonhartsberger).

The rules are at the top of the class. Cells and colours are numbers there, and `position` holds
everything that is on the table.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from gamelib._model import PASS, Board, BoardGame, Grid, MoveList, Position, SmallSet, State
from gamelib._model.game import USUAL, built_in
from gamelib._model.grid import numbered_by_rows
from gamelib._model.moves import PALETTE
from gamelib._model.position import swap_seats
from gamelib._model.state import FrozenDict
from gamelib._model.validation import player_name, whole_number

LETTERS = "".join(PALETTE)


@built_in
class Triplets(BoardGame):
    """Fill a board from the bottom, and score for three pieces of one colour in a line.

    `Triplets().start()` is the first state, and `play(Triplets())` is a board to click on. A move
    is a colour and a cell, such as `"B@c1"`. For a house rule, write a subclass. The options are:

        players        how many people play: 2, 3 or 4
        teams          whether four players play as two teams
        quick          whether the first point wins the game
        placement      in the lowest unfinished row ("rows"), down a column ("gravity"), or "free"
        starting_rule  whether you open with each of your colours, and then repeat that order
        columns        how wide the board is, from 2 to 16
        rows           how tall the board is, from 2 to 16
        colours        how many colours each player has
        pieces         how many pieces there are of each colour
        line           how many pieces in a line score a point
        draft          which colours each seat has, such as ("BOWN", "RGYP")

    >>> tic_tac_toe = Triplets(
    ...     columns=3, rows=3, colours=1, placement="free", quick=True, starting_rule=False
    ... )
    >>> print(tic_tac_toe.start().play("B@b2", "O@a2", "B@a1", "O@c2", "B@c3"))
     3 . . B
     2 O B O
     1 B . .
       a b c
    Won by Player 1. Score: 1 to 0.
    """

    players: int = 2
    teams: bool = False
    quick: bool = False
    placement: str = "rows"
    starting_rule: bool = True
    columns: int = 8
    rows: int = USUAL  # 8, or 6 for three players
    colours: int = USUAL  # for each player: 4, or 2 for three or four players
    pieces: int = USUAL  # of each colour: just enough to fill the board
    line: int = 3
    draft: Sequence[str] = USUAL  # each seat's colours, dealt from BOWNRGYP

    # Before play.

    def number_of_sides(self) -> int:
        """Four players may form two teams. Partners sit opposite each other."""
        return 2 if self.teams else self.seats

    def lay_out_grid(self) -> Grid:
        return Grid.square(self.columns, self.rows)

    def unpack_the_box(self) -> dict[str, Any]:
        """Each player gets a case of pieces, in colours that are theirs alone."""
        cases = [SmallSet(map(PALETTE.index, letters)) for letters in self.draft]
        return super().unpack_the_box() | {
            "colours_dealt_to": cases,
            "colours_in_case_of": cases,
            "pieces_left_in_colour": [self.pieces] * len(PALETTE),
            # For the starting rule: the colours not yet played, and a queue of those to repeat.
            "colours_yet_to_open": cases if self.starting_rule else [SmallSet()] * self.seats,
            "colours_yet_to_repeat": [[0] * self.colours] * self.seats,
        }

    # Choosing a move.

    def list_moves(self, position: Position, moves: MoveList) -> None:
        """Put one of your pieces on an open cell. Nobody passes."""
        cells = self._cells_open_on(self.board_in(position))
        moves.add_placings(cells, self._colours_playable_by(position, position.player))

    def _cells_open_on(self, board: Board) -> SmallSet:
        """The board fills from the bottom: row by row, or in each column as if by gravity."""
        empty = board.empty
        if self.placement == "rows" and empty:
            return empty & board.grid.row_through(empty.first)
        if self.placement == "gravity":
            return board.grid._lowest_in_each_column(empty)
        return empty

    def _colours_playable_by(self, position: Position, seat: int) -> SmallSet:
        """The starting rule: each of your colours once, then again in that order, then any."""
        colours: SmallSet = position.colours_in_case_of[seat]
        if self.starting_rule:
            if position.colours_yet_to_open[seat]:
                colours = position.colours_yet_to_open[seat]
            elif position.colours_yet_to_repeat[seat][0]:  # 0 means that the queue is empty
                colours = SmallSet({position.colours_yet_to_repeat[seat][0]})
        return colours

    # Playing it.

    def apply(self, position: Position, move: int) -> None:
        """Move a piece from your case to the board, and score any lines that it makes."""
        seat, board = position.player, self.board_in(position)
        cell, colour = self.cell_of(move), self.colour_of(move)
        points: float = 0
        if colour:  # a move that a house rule adds may have no piece
            board[cell] = colour
            position.pieces_left_in_colour[colour] -= 1
            if position.pieces_left_in_colour[colour] == 0:
                position.colours_in_case_of[seat] -= {colour}
            if self.starting_rule:
                self._follow_starting_rule(position, seat, colour)
            if self._may_score_at(board, cell, colour):
                points = self._score_runs_through(position, board, cell)

        if self.quick and points:
            position.end_because(f"The first line of {self.line} ends the game.")
        elif not board.empty:
            position.end_because("The board is full.")
        else:
            self.give_turn(position, (seat + 1) % self.seats)

    def _follow_starting_rule(self, position: Position, seat: int, colour: int) -> None:
        """A colour's first piece puts it at the back of the queue. Its second takes it out."""
        to_open, queue = position.colours_yet_to_open[seat], position.colours_yet_to_repeat[seat]
        if to_open:
            queue[self.colours - len(to_open)] = colour
            position.colours_yet_to_open[seat] -= {colour}
        elif queue[0]:
            for place in range(1, self.colours):
                queue[place - 1] = queue[place]
            queue[-1] = 0

    def worth_of_run(self, length: int) -> float:
        """Three of one colour in a straight line make a triplet, and six make two."""
        return length // self.line

    def _score_runs_through(self, position: Position, board: Board, cell: int) -> float:
        """Along each axis, a piece scores the run that it makes, minus the runs that it joins."""
        total: float = 0
        for axis in board.grid.axes:
            behind, ahead = board.runs_beside(cell, axis)
            points = worth = self.worth_of_run(behind + 1 + ahead)
            if behind:
                points -= self.worth_of_run(behind)
            if ahead:
                points -= self.worth_of_run(ahead)
            if worth or points:
                position.award_to(position.player, points, board.run_through(cell, axis))
            total += points
        return total

    def give_turn(self, position: Position, seat: int) -> None:
        """A player with an empty case is skipped. When all cases are empty, the game is over."""
        if not 0 <= seat < self.seats:
            raise ValueError("give_turn needs a seat from 0 to seats - 1")
        for skipped in range(self.seats):
            position.player = (seat + skipped) % self.seats
            if position.colours_in_case_of[position.player]:
                return
        position.end_because("The last piece has been played.")

    # The rules end here. The rest of the class is for house rules, speed, options and messages.

    _ours = True
    _view = "gamelib.games.triplets_view"
    _choices: ClassVar[Mapping[str, Sequence[Any]]] = {
        "players": range(2, 5),
        "placement": ("rows", "gravity", "free"),
        "columns": range(2, 17),
        "rows": range(2, 17),
        "colours": range(1, 9),
    }

    @cached_property
    def seats(self) -> int:  # type: ignore[override]
        return self.players

    def block(self, position: Position, cell: int) -> None:
        super().block(position, cell)
        if not self.board_in(position).empty:
            position.end_because("The board is full.")

    def _swap_belongings(self, position: Position) -> None:
        swap_seats(position.colours_dealt_to)
        swap_seats(position.colours_in_case_of)
        swap_seats(position.colours_yet_to_open)
        swap_seats(position.colours_yet_to_repeat)

    def _may_score_at(self, board: Board, cell: int, colour: int) -> bool:
        """A shortcut: unless a house rule says otherwise, a run shorter than `line` is worth 0."""
        found = type(self).worth_of_run is not Triplets.worth_of_run
        cells = board._cells_of[colour]
        for line in self._lines_that_score[cell]:
            found |= line._bits & cells == line._bits
        return found

    @cached_property
    def _lines_that_score(self) -> tuple[tuple[SmallSet, ...], ...]:
        """The lines through each cell.

        A compiled loop is much faster if its length never varies. So each cell gets equally many
        lines, and the extra ones cover the whole board.
        """
        lines = [[*map(SmallSet, each)] for each in self._playing_grid.lines(self.line)]
        most, never = max(1, *map(len, lines)), self._playing_grid.cells
        return tuple((*each, *[never] * (most - len(each))) for each in lines)

    def _renumbered(self, grid: Grid) -> Grid:
        return numbered_by_rows(grid)

    def _settle(self) -> None:
        if self.seats != self.players:  # a house rule has set `seats`
            if self.players != self._usual["players"]:
                raise ValueError(f"{type(self).__name__} sets its own seats, so leave out players")
            self.players = self._usual["players"] = whole_number("seats", self.seats, 1, 4)
        if self.teams and self.players != 4:
            raise ValueError(f"teams needs players=4, not players={self.players}")
        self.rows = self._or_usual("rows", 6 if self.players == 3 else 8)
        self.line = whole_number("line", self.line, 2)
        super()._settle()

        self.colours = each = self._or_usual("colours", 4 if self.players == 2 else 2)
        if each * self.players > len(LETTERS):
            raise ValueError(
                f"there are eight colours in all, so with players={self.players}, "
                f"colours must be at most {len(LETTERS) // self.players}, not {each}"
            )
        pieces = self._or_usual("pieces", math.ceil(len(self._cells) / (each * self.players)))
        self.pieces = whole_number("pieces", pieces, 1, 1_000_000)
        if self.starting_rule and self.pieces < 2:
            raise ValueError(
                "the starting rule plays each colour twice, so pieces must be at least 2: "
                "raise pieces, or set starting_rule=False"
            )

        # The draft is stored in one spelling, so that equal drafts make equal games.
        dealt = tuple(LETTERS[seat * each : (seat + 1) * each] for seat in range(self.players))
        draft = self._or_usual("draft", dealt)
        hands = [str(hand).upper() for hand in draft] if isinstance(draft, tuple) else []
        different = len(set("".join(hands)) & set(LETTERS))
        if [*map(len, hands)] != [each] * self.players or different != each * self.players:
            raise ValueError(
                f"draft must give each of the {self.players} seats {each} of the colours "
                f"{LETTERS}, none twice, such as {dealt}; not {draft!r}"
            )
        self.draft = tuple("".join(sorted(hand, key=LETTERS.index)) for hand in hands)

    def _state_supply(self, position: Position) -> tuple[Mapping[str, int], ...]:
        left, hands = position.pieces_left_in_colour, position.colours_dealt_to
        return tuple(FrozenDict({PALETTE[c]: left[c] for c in hand}) for hand in hands)

    def _explain_refusal(self, state: State, move: int) -> str:
        if move == PASS:
            return "nobody passes in Triplets"
        return super()._explain_refusal(state, move)

    def _explain_placing(self, state: State, move: int) -> str:
        position, colour, cell = state._position, self.colour_of(move), self.cell_of(move)
        seat, word, grid = position.player, self._colours_in_words([colour]), self._playing_grid
        playable = self._colours_playable_by(position, seat)
        if colour not in playable:
            if colour not in position.colours_dealt_to[seat]:
                own = self._colours_in_words(position.colours_dealt_to[seat], "and")
                return f"{word} is not your colour: {player_name(seat)} plays {own}"
            asked = f"the starting rule asks for {self._colours_in_words(playable)} now"
            if position.colours_yet_to_open[seat]:
                return f"{asked}, as you have already played {word}"
            repeating = position.colours_yet_to_repeat[seat][0]
            return asked if repeating else f"you have no {word} pieces left"
        cells = self._cells_open_on(self.board_in(position))
        taken = self._explain_cells_taken(position, move, "is already taken")
        if taken or cell in cells:
            return taken
        if self.placement == "rows":
            return f"row {grid._row_of[cells.first] + 1} must be filled first"
        lowest = cells & grid.columns[grid._column_of[cell]]
        return f"pieces fall to the lowest free cell, which here is {grid.names[lowest.first]}"
