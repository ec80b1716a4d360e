"""Triplets on the board. Each player's pieces have their own form, since each has many colours."""

from functools import cached_property
from typing import ClassVar

from gamelib._model import Grid, listing, plural
from gamelib._model.grid import numbered_by_rows
from gamelib._model.moves import PALETTE
from gamelib._pictures.geometry import FORMS, RIM, Layout, layout_for
from gamelib._pictures.grid_view import LABEL_MARGIN, MARGIN, GridView, Hand
from gamelib._pictures.picture import Picture
from gamelib._pictures.shapes import COLOURS, Box, Group, Shape, Text
from gamelib._pictures.view import overrides
from gamelib.games.triplets import Triplets

_CLASSIC = {"players": 2, "teams": False, "colours": 1, "quick": True, "starting_rule": False}
_PLACES = {
    "rows": "on any free cell of the lowest unfinished row",
    "gravity": "on the lowest free cell of any column",
    "free": "on any free cell",
}


class TripletsView(GridView):
    game: Triplets
    variants: ClassVar = {
        "Standard": {},
        "Three players": {"players": 3, "teams": False},
        "Four players": {"players": 4, "teams": False},
        "Teams": {"players": 4, "teams": True},
        "Gravity": {"placement": "gravity"},
        "Quick": {"quick": True},
        "Connect Four": {**_CLASSIC, "columns": 7, "rows": 6, "line": 4, "placement": "gravity"},
        "Tic-tac-toe": {**_CLASSIC, "columns": 3, "rows": 3, "line": 3, "placement": "free"},
    }
    labels: ClassVar = {
        "teams": "Two teams",
        "quick": "First triplet wins",
        "placement=rows": "By rows",
        "placement=free": "Any free cell",
        "colours": "Colours each",
        "pieces": "Pieces per colour",
        "line": "Length of a line",
    }
    keys: ClassVar = {"B, O, …": "choose a colour by its letter"}
    credit = "Triplets is published as 8 by Skillmill (Max Hareiter and Ute Leonhartsberger)."
    draft_pool = "BOWNRGYP"

    @property
    def _is_covered(self) -> bool:
        """With three players, the top of the real board is covered."""
        grid = self.game._playing_grid
        return self.game.seats == 3 and grid == numbered_by_rows(Grid.square(8, 6))

    @cached_property
    def layouts(self) -> list[Layout]:
        if not self._is_covered:
            return super().layouts
        return [layout_for(self.game._playing_grid, self.pitch, LABEL_MARGIN, MARGIN + self.pitch)]

    @cached_property
    def _owners(self) -> dict[str, int]:
        return {colour: seat for seat, held in enumerate(self.state.supply) for colour in held}

    def _playable(self, seat: int) -> list[str]:
        return [PALETTE[c] for c in self.game._colours_playable_by(self.state._position, seat)]

    def _starting_order(self, seat: int) -> list[str]:
        """The order in which a seat first played its colours, until it has repeated them all."""
        if not any(self.state._position.colours_yet_to_repeat[seat]):
            return []
        played = dict.fromkeys(move.partition("@")[0] for move in self.state.history)
        return [colour for colour in played if self._owners.get(colour) == seat]

    def _due(self, seat: int) -> str:
        """The colour that the starting rule makes a seat play now, if there is one."""
        forced = self._playable(seat) if seat == self.mover() and self._starting_order(seat) else []
        return forced[0] if len(forced) == 1 else ""

    def hands(self) -> list[Hand]:
        if self.waiting is None:
            return super().hands()
        return [Hand((colour,)) for colour in self._playable(self.waiting)]

    def form(self, colour: str) -> str:
        return FORMS[self.person(self._owners[colour])] if colour in self._owners else "round"

    def background(self, layout: Layout) -> tuple[Shape, ...]:
        if not self._is_covered:
            return super().background(layout)
        left, width, height = layout.left, layout.right - layout.left, self.pitch
        return (
            Box(left - RIM, MARGIN - RIM, width + 2 * RIM, 2 * height, 14, "board"),
            *layout.background,
            Box(left, MARGIN, width, height - 4, 8, "well", "edge"),
            Text(left + width / 2, MARGIN + height / 2 - 2, "covered for three players", 14),
        )

    def icon(self, seat: int) -> Picture:
        colours = list(self.state.supply[seat])
        shapes = [s for i, c in enumerate(colours) for s in self.piece(12 + 23 * i, 12, 10, c)]
        return Picture(shapes, 1 + 23 * len(colours), 25)

    def card(self, seat: int) -> Picture:
        """A seat's colours, how many of each are left, and their places in the starting order."""
        supply, order, due = self.state.supply[seat], self._starting_order(seat), self._due(seat)
        places = dict(zip(order, ("1st", "2nd", "3rd", "4th"), strict=False))
        shapes: list[Shape] = []
        for i, (colour, left) in enumerate(supply.items()):
            x = 64 * i
            shapes += [
                Box(x + 1, 1, 60, 34, 8, "", "accent" if colour == due else "", 1.6),
                Group(self.piece(x + 17, 17.5, 11.5, colour), opacity=1 if left else 0.3),
                Text(x + 33, 12 if colour in places else 18, f"×{left}", 12, "ink", "start", True),
                Text(x + 33, 25, places.get(colour, ""), 11, "accent", "start"),
            ]
        words = ", ".join(f"{left} {COLOURS[colour].name}" for colour, left in supply.items())
        ordered = "; starting order " + ", ".join(COLOURS[c].name for c in order) if order else ""
        return Picture(shapes, 64 * len(supply), 36, f"Pieces left: {words}{ordered}")

    def holds(self, colour: str) -> str:
        owner = self._owners.get(colour)
        return super().holds(colour) + ("" if owner is None else f", {self.names[owner]}")

    def placing_at(self, cell: str) -> str:
        """With gravity, a click anywhere in a column drops the piece down it."""
        if self.game.placement == "gravity" and self.held:
            column = [free for free in self.offers[self.held] if free and free[0] == cell[0]]
            cell = column[0] if column and cell not in column else cell
        return super().placing_at(cell)

    def placing_prompt(self) -> str:
        names = [COLOURS[hand.colours[0]].name for hand in self.hands()]
        if names and self._due(self.seat) and self.game.colours > 1:
            return f"The starting rule asks for {names[0]}. Place it on a marked cell."
        if len(names) < 2:
            return super().placing_prompt()
        if self.state._position.colours_yet_to_open[self.seat]:
            return f"Start with each colour once. Place {listing(names)} on a marked cell."
        form = FORMS[self.person(self.seat)]
        return f"Choose a colour and a marked cell. Your pieces are the {form} ones."

    def usual_rules(self) -> dict[str, str]:
        game, line = self.game, self.game.line
        aim = "Be the first to make a line" if game.quick else "Make the most lines"
        aim = "Points come from lines" if overrides(game, "standing_of_seat") else aim
        ways = "" if overrides(game, "lay_out_grid") else ": across, upwards or diagonally"
        end = "The first line ends the game at once. Otherwise play" if game.quick else "Play"
        # Multiplying by False leaves a paragraph out.
        return {
            "The aim": f"{aim} of {line} pieces of one colour{ways}.",
            "Your turn": f"You own {plural(game.colours, 'colour')}, with "
            f"{plural(game.pieces, 'piece')} of each, all of one shape. "
            f"Place one piece {_PLACES[game.placement]}. Nobody passes.",
            "The starting rule": f"Your first {game.colours} moves use each of your colours once, "
            f"in any order. Your next {game.colours} repeat that order. Then play any colour."
            * (game.starting_rule and game.colours > 1),
            "Scoring": f"A straight run scores a point for every {line} pieces in it, so "
            f"{2 * line} score two. Runs that cross count separately. Colours never combine."
            * (not game.quick and not overrides(game, "worth_of_run")),
            "Teams": "The first and third players are a team, against the other two." * game.teams,
            "The end": f"{end} stops when the board is full or the pieces run out.",
        }

    def advice(self) -> tuple[str, str] | None:
        if self.game.placement != "rows" or not self.game._shipped:
            return None
        text = "Filling the board by rows favours the first player"
        return f"{text}, who can force a win in the quick game with two or four players.", "Gravity"


VIEW = TripletsView
