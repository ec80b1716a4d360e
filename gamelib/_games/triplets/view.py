"""Triplets on the board. The hand is a colour."""

from functools import cached_property
from typing import ClassVar

from gamelib._core.notation import cell_name
from gamelib._core.options import listing
from gamelib._core.state import state_before
from gamelib._games.triplets import guide
from gamelib._games.triplets.drawing import PITCH, RADIUS, Drawing, new_runs
from gamelib._games.triplets.state import TripletsState
from gamelib._pictures.palette import COLOURS
from gamelib._pictures.picture import Picture
from gamelib._pictures.pieces import FORMS, column_and_row, hovering, piece
from gamelib._pictures.shapes import Group, Shape, square
from gamelib._pictures.view import Advice, Cell, Draft, Entry, Tool, View


class TripletsView(View):
    state: TripletsState
    variants = guide.VARIANTS
    labels = guide.LABELS
    keys: ClassVar = {"B, O, …": "choose a colour by its letter"}
    credit = guide.CREDIT
    case_shows_emblem = True
    keeps_chronicle = True

    @cached_property
    def _drawing(self) -> Drawing:
        return Drawing(self.state, self.first)

    @cached_property
    def _moves(self) -> set[str]:
        return set(self.state.moves())

    @cached_property
    def _colours(self) -> list[str]:
        """Those that can be played now, in the order of the player's case."""
        if self.waiting is not None:
            return self._next_colours(self.waiting)
        playable = {move[0] for move in self._moves if "@" in move}
        return [colour for colour in self._drawing.owners if colour in playable]

    def _next_colours(self, seat: int) -> list[str]:
        """Those that a seat can expect to choose from on its turn."""
        supply = self.state.supply[seat]
        if unused := [colour for colour, left in supply.items() if left == self.game.pieces]:
            return unused if self.game.starting_rule else [c for c in supply if supply[c]]
        return list(self.state._order(seat)[:1]) or [c for c in supply if supply[c]]

    @cached_property
    def _colour(self) -> str:
        return str(self.hand) if self.hand in self._colours else next(iter(self._colours), "B")

    @cached_property
    def _due(self) -> str:
        """The colour that the starting rule insists on now, if it does."""
        seat = self.actor() if self.waiting is None else None
        bound = seat is not None and self.state._order(seat) and len(self._colours) == 1
        return self._colour if bound else ""

    def stage(self, live: bool = False) -> Picture:
        return self._drawing.board()

    def emblem(self, seat: int) -> Picture:
        return self._drawing.emblem(seat)

    def case(self, seat: int) -> Picture:
        return self._drawing.case(seat, self._due if seat == self.actor() else "")

    def chronicle(self) -> list[Entry]:
        entries, after = [], self.state
        while before := state_before(after):
            for colour, cells in new_runs(before, after):
                picture = Picture(self._drawing.piece(11, 11, 9, colour), 22, 23)
                first, *_, last = sorted(cells, key=column_and_row)
                seat = self._drawing.owners.get(colour, 0)
                entries.append(Entry(len(after.history), seat, picture, f"{first}–{last}"))
            after = before
        return entries[::-1]

    def cells(self) -> list[Cell]:
        drawing, board = self._drawing, self.state.board
        holds = dict.fromkeys(self.state.blocked, "blocked")
        for cell, colour in board.items():
            holds[cell] = f"{COLOURS[colour].name}, {self.names[drawing.owners.get(colour, 0)]}"
        centres = {cell: drawing.centre(cell) for cell in drawing.cells()}
        return [
            Cell(cell, centre, square(*centre, PITCH), holds.get(cell, "empty"))
            for cell, centre in centres.items()
        ]

    def tools(self) -> list[Tool]:
        return [
            Tool(
                COLOURS[colour].name.capitalize(),
                hand=colour,
                key=colour.lower(),
                picture=Picture(self._drawing.piece(16, 15.5, 13, colour), 32, 32),
                chosen=colour == self._colour,
            )
            for colour in self._colours
        ]

    def move_at(self, cell: str) -> str:
        move = f"{self._colour}@{cell}"
        if self.game.placement != "gravity" or move in self._moves:
            return move
        # A click anywhere in a column drops the piece down it.
        column, _ = column_and_row(cell)
        drops = (f"{self._colour}@{cell_name(column, row)}" for row in range(self.game.rows))
        return next(filter(self._moves.__contains__, drops), move)

    def is_legal(self, move: str) -> bool:
        return move in self._moves  # far quicker than working out why most cells are refused

    def cell_of(self, move: str) -> str | None:
        return move.partition("@")[2] or None

    def hand_for(self, move: str) -> object:
        return move[0] if "@" in move else self.hand

    def ghost(self, move: str) -> list[Shape]:
        after = self.outcome(move)
        if not isinstance(after, TripletsState):
            return []
        drawing, runs = self._drawing, new_runs(self.state, after)
        return [
            Group(drawing.glow(runs), opacity=0.6),
            # The glow lies over the board, so the pieces within it are drawn again.
            *(Group(drawing.piece(*drawing.centre(c), RADIUS, k)) for k, run in runs for c in run),
            hovering(*drawing.centre(move[2:]), RADIUS, move[0], drawing.forms.get(move[0], 0)),
        ]

    def in_hand(self) -> str:
        return COLOURS[self._colour].name if len(self._colours) > 1 else ""

    def prompt(self) -> str:
        seat, names = self.actor(), [COLOURS[colour].name for colour in self._colours]
        if seat is None or not names:
            return super().prompt()
        if self._due and self.game.colours > 1:
            return f"The starting rule asks for {names[0]}. Place it on a marked cell."
        if len(names) == 1:
            return f"Place your {names[0]} piece on a marked cell."
        untouched = min(self.state.supply[seat].values()) == self.game.pieces
        if self.game.starting_rule and (untouched or self.state._order(seat)):
            return f"Each colour opens once: place {listing(names)} on a marked cell."
        form = FORMS[self.person(seat)]
        return f"Choose a colour and a marked cell. Your pieces are the {form} ones."

    def describe(self, move: str) -> str:
        if "@" not in move:
            return super().describe(move)
        return f"placed {COLOURS[move[0]].name} on {move[2:]}"

    def ending(self) -> str:
        state, game = self.state, self.game
        if game.quick and state._triplets():
            return f"The first line of {game.line} ends the game."
        if len({*state.board, *state.blocked}) == game.rows * game.columns:
            return "The board is full."
        if not any(left for held in state.supply for left in held.values()):
            return "The last piece has been played."
        return super().ending()

    def rules(self) -> list[tuple[str, str]]:
        return guide.rules(self.game) + super().rules()

    def advice(self) -> Advice | None:
        return guide.advice(self.game)

    def draft(self) -> Draft:
        pool = {c: (COLOURS[c].name, Picture(piece(16, 15.5, 13, c), 32, 32)) for c in "BOWNRGYP"}
        return Draft("draft", pool, self.game.colours)


VIEW = TripletsView
