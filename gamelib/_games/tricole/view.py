"""Tricole on the board. The hand is the colour of a marker."""

from functools import cached_property
from typing import ClassVar

from gamelib._core.options import listing
from gamelib._core.state import state_before
from gamelib._games.tricole import drawing
from gamelib._games.tricole.geometry import CELLS, LINES, MARKERS, TRICOLES
from gamelib._games.tricole.state import TricoleState
from gamelib._pictures.palette import COLOURS
from gamelib._pictures.picture import Picture
from gamelib._pictures.shapes import Group, Shape, regular
from gamelib._pictures.view import Cell, Entry, Tool, View


def scoring_lines(before: TricoleState, after: TricoleState) -> list[tuple[str, str, str]]:
    """The lines through the hex just played that spell a tricole newly written on a sheet."""
    gained = _gained(before, after)
    if not gained:
        return []
    board, played = after.board, set(drawing.changed(before, after))
    spellings = gained | {name[::-1] for name in gained}
    return [
        line
        for line in LINES
        if played.intersection(line) and "".join(board.get(c, "") for c in line) in spellings
    ]


def _gained(before: TricoleState, after: TricoleState) -> frozenset[str]:
    if before.board == after.board:  # sheets may change hands without anything being scored
        return frozenset()
    pairs = zip(before.sheets, after.sheets, strict=True)
    return frozenset(name for old, new in pairs for name in new - old)


class TricoleView(View):
    state: TricoleState
    variants: ClassVar = {
        "Standard": {},
        "Shared sheet": {"scoresheet": "shared"},
        "No passing": {"passing": False},
    }
    labels: ClassVar = {"scoresheet=own": "One each"}
    keys: ClassVar = {"B, R, Y": "choose a marker", "X": "pass"}
    credit = "Tricole was designed by Yehuda Berlinger in 2003."
    keeps_chronicle = True

    @cached_property
    def _colours(self) -> list[str]:
        playable = {move[0] for move in self.state.moves() if "@" in move}
        return [colour for colour in MARKERS if colour in playable]

    @cached_property
    def _colour(self) -> str:
        return str(self.hand) if self.hand in self._colours else next(iter(self._colours), "B")

    def stage(self, live: bool = False) -> Picture:
        scored = scoring_lines(state_before(self.state) or self.state, self.state)
        return drawing.board(self.state, scored)

    def case(self, seat: int) -> Picture:
        return drawing.small_sheet(self.state.sheets[seat])

    def sheets(self) -> list[tuple[str, Picture]]:
        state = self.state
        owners = ["Shared sheet"] if self.game.scoresheet == "shared" else self.names
        return [
            (f"{owner}: {len(new)} of {len(TRICOLES)}", drawing.sheet(new, new - old))
            for owner, new, old in zip(
                owners, state.sheets, (state_before(state) or state).sheets, strict=False
            )
        ]

    def chronicle(self) -> list[Entry]:
        entries, after = [], self.state
        while before := state_before(after):
            for name in sorted(_gained(before, after)):
                picture = drawing.tricole_picture(name)
                entries.append(Entry(len(after.history), before.player or 0, picture, ""))
            after = before
        return entries[::-1]

    def cells(self) -> list[Cell]:
        return [
            Cell(
                cell,
                drawing.centre(cell),
                regular(*drawing.centre(cell), drawing.RADIUS - 3, 6),
                self._holds(cell),
                dot=drawing.slot(cell, self._colour),
            )
            for cell in CELLS
        ]

    def _holds(self, cell: str) -> str:
        if cell not in self.state.board:
            return "blocked" if cell in self.state.blocked else "empty"
        name = COLOURS[self.state.board[cell]].name
        markers = [COLOURS[marker].name for marker in self.state._markers(cell)]
        return f"{name}, from {listing(markers, 'and')}" if len(markers) > 1 else name

    def tools(self) -> list[Tool]:
        return [
            Tool(
                COLOURS[colour].name.capitalize(),
                hand=colour,
                key=colour.lower(),
                picture=Picture(drawing.marker(16, 16, 12, colour), 32, 32),
                chosen=colour == self._colour,
            )
            for colour in self._colours
        ]

    def move_at(self, cell: str) -> str:
        return f"{self._colour}@{cell}"

    def cell_of(self, move: str) -> str | None:
        return move.partition("@")[2] or None

    def hand_for(self, move: str) -> object:
        return move[0] if "@" in move else self.hand

    def ghost(self, move: str) -> list[Shape]:
        after, cell = self.outcome(move), move[2:]
        if not isinstance(after, TricoleState):
            return []
        mixed = Group(drawing.hexagon(after, cell), *drawing.centre(cell))
        return [
            drawing.ring(cell, "accent"),
            mixed,
            *drawing.links(scoring_lines(self.state, after)),
        ]

    def in_hand(self) -> str:
        return COLOURS[self._colour].name if len(self._colours) > 1 else ""

    def prompt(self) -> str:
        if not self._colours:
            return super().prompt()
        passing = self.is_legal("pass")
        choices = [f"Add {COLOURS[self._colour].name} to a marked hex"]
        choices += ["choose another colour"] * (len(self._colours) > 1) + ["pass"] * passing
        return listing(choices) + "."

    def describe(self, move: str) -> str:
        if "@" not in move:
            return super().describe(move)
        return f"added {COLOURS[move[0]].name} to {move[2:]}"

    def ending(self) -> str:
        if self.state.history[-2:] == ("pass", "pass"):
            return "Both players passed."
        if all(self.state.board.get(c) == "Br" or c in self.state.blocked for c in CELLS):
            return "Every hex is full."
        return super().ending()

    def rules(self) -> list[tuple[str, str]]:
        shared, passing = self.game.scoresheet == "shared", self.game.passing
        sheet = "the sheet that you share" if shared else "your own sheet"
        return [
            ("The aim", "Make more different lines of three coloured hexes than your opponent."),
            (
                "Your turn",
                "Add a blue, red or yellow marker to any hex that lacks that colour"
                + (", or pass." if passing else ".")
                + " The markers belong to nobody.",
            ),
            (
                "Mixing",
                "Blue and yellow make green, red and yellow make orange, and blue and red make "
                "purple. All three make brown, which never scores.",
            ),
            (
                "Scoring",
                "Three coloured hexes in a straight line spell a tricole, which reads the same "
                "from either end. Each one that runs through the hex you played scores a point, "
                f"unless it is already on {sheet}.",
            ),
            ("The end", "Every hex is brown" + (", or both pass in turn." if passing else ".")),
            *super().rules(),
        ]


VIEW = TricoleView
