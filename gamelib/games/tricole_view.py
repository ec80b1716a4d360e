"""Tricole on the board. A hex shows its name and its mixed colour, and nothing else."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from gamelib._model import listing
from gamelib._pictures.geometry import Layout, cross, regular
from gamelib._pictures.grid_view import GridView, changed, lines_scored, pieces_in, pieces_on
from gamelib._pictures.picture import Picture
from gamelib._pictures.shapes import COLOURS, Box, Group, Line, Polygon, Shape, Text
from gamelib._pictures.view import View, overrides
from gamelib.games.tricole import MIXES, TRICOLES, Tricole, spell

_ORDER = "BRYGOP"
#: On a scoresheet, each six tricoles in a row have the same ends and differ in the middle.
_SHEET = sorted(TRICOLES, key=lambda name: [_ORDER.index(name[i]) for i in (0, 2, 1)])


class TricoleView(GridView):
    game: Tricole
    variants: ClassVar = {
        "Standard": {},
        "Shared sheet": {"scoresheet": "shared"},
        "No passing": {"passing": False},
    }
    labels: ClassVar = {"scoresheet=own": "One each"}
    keys: ClassVar = {"B, R, Y": "choose a colour", "X": "pass"}
    credit = "Tricole was designed by Yehuda Berlinger in 2003."
    has_scoresheets = True
    pitch, dot_offset = 90, 25
    icon = View.icon  # no colour belongs to a player

    def background(self, layout: Layout) -> tuple[Shape, ...]:
        return layout.background

    def cell_shapes(self, cell: str, colour: str, blocked: bool) -> list[Shape]:
        fill, ink = (COLOURS[colour].fill, COLOURS[colour].letter) if colour else ("tile", "muted")
        hexagon = Polygon(self.layout.tile(0, 0, 7), fill, "tile", 2)
        name, letter = Text(0, -26, cell, 14, ink), Text(0, -1, colour, 25, ink, bold=True)
        return [hexagon, name, letter, *(cross(0, 0, 12) if blocked else [])]

    def highlights(self, seat: int, newest: Sequence[str]) -> list[Shape]:
        """The last move has a dark outline, and the lines that it scored glow."""
        scored = [cell for line in lines_scored(self.state) for cell in line]
        return self._rings(scored, 1, "glow", 10) + self._rings(newest, 4, "ink", 4)

    def _rings(self, cells: Iterable[str], inset: float, paint: str, width: float) -> list[Shape]:
        tiles = (self.layout.tile(*self.layout.centres[cell], inset) for cell in cells)
        return [Polygon(tile, "", paint, width) for tile in tiles]

    def preview(self, move: str) -> list[Shape]:
        """The hex keeps its colour, and a label on it shows the sum, such as "+ Y = G"."""
        if (after := self.after(move)) is None:
            return []
        old, new, added = pieces_on(self.state), pieces_on(after), pieces_in(move)
        cells = list(dict.fromkeys([*added, *changed(self.state, after)]))
        shapes = self._rings(cells, 4, "accent", 5)
        for line in lines_scored(after):  # a short bar crosses each gap in a line that would score
            for (x, y), (u, v) in self.layout.links(line):
                bar = [(x + t * (u - x), y + t * (v - y)) for t in (0.45, 0.55)]
                shapes.append(Line(bar, "accent", 7))
        for cell in cells:
            (x, y), marker = self.layout.centres[cell], added.get(cell, "")
            mixes, label = cell in old or marker not in COLOURS, list[Shape]()
            if marker in COLOURS:
                label += [Text(-26, 0, "+", 15), *self.piece(-9, 0, 9.5, marker)]
            if mixes:
                label += [Text(8, 0, "=", 15), *(_hex(26, 0, 11, new.get(cell)) or cross(26, 0, 6))]
            width, shift = (80, -2) if mixes else (48, 14)
            pill = Box(x - width / 2, y + 13, width, 28, 14, "paper", "accent", 1.5)
            shapes += [pill, Group(label, x + shift, y + 27)]
        return shapes

    def card(self, seat: int) -> Picture:
        """The seat's latest tricoles, newest first."""
        scored, latest = self.state.sheets[seat], list[str]()
        for state in self.state._line():
            latest += sorted(state.sheets[seat] - set(latest))
        words = (
            f"{len(scored)} of {len(TRICOLES)} tricoles scored{'. The latest:' if scored else ''}"
        )
        shapes: list[Shape] = [Text(1, 7, words, 12.5, "muted", "start")]
        for i, name in enumerate([name for name in reversed(latest) if name in scored][:4]):
            shapes.append(Group(_tricole(name, True), 66 * i, 16, 0.76))
        return Picture(shapes, 260, 40, words)

    def scoresheet(self, seat: int) -> Picture:
        scored, shared = self.state.sheets[seat], self.game.scoresheet == "shared"
        who = "Together, the players have" if shared else f"{self.names[seat]} has"
        left = len(TRICOLES) - len(scored)
        title = f"{who} scored {len(scored)}. The {left} faded ones are left."
        shapes: list[Shape] = [Text(0, 10, title, 18, anchor="start")]
        for i, name in enumerate(_SHEET):
            row, column = divmod(i, 12)
            x = 88 * column + 20 * (column // 6)
            shapes.append(Group(_tricole(name, name in scored), x, 28 + 35 * row))
        return Picture(shapes, 1068, 410, f"Scored: {', '.join(sorted(scored)) or 'none'}")

    def scored_line(self, pieces: Mapping[str, str], points: float) -> tuple[Picture, str]:
        line = tuple(pieces.values())
        if len(line) != 3 or not set(line) <= set(_ORDER):
            return super().scored_line(pieces, points)
        return tricole_picture(spell(line)), "" if points == 1 else f"{points:+g}"

    def holds(self, colour: str) -> str:
        mix = listing((COLOURS[marker].name for marker in MIXES[colour]), "and")
        return super().holds(colour) + (f", from {mix}" if len(MIXES[colour]) > 1 else "")

    def placing_prompt(self) -> str:
        if self.held is None:
            return super().placing_prompt()
        other = ", or choose another colour below" if len(self.hands()) > 1 else ""
        return f"Add {COLOURS[self.held.colours[0]].name} to a hex with a dot{other}."

    def describe(self, move: str) -> str:
        marker, _, cell = move.partition("@")
        if marker not in COLOURS:
            return super().describe(move)
        return f"added {COLOURS[marker].name} to {cell}"

    def usual_rules(self) -> dict[str, str]:
        game = self.game
        sheet = "the sheet that you share" if game.scoresheet == "shared" else "your own scoresheet"
        aim = "Make more different lines of three coloured hexes than anyone else."
        if overrides(game, "standing_of_seat"):
            aim = "Points come from different lines of three coloured hexes."
        passes = f", or when {'both' if game.seats == 2 else 'all the'} players pass in turn"
        return {
            "The aim": aim,
            "Your turn": "Add blue, red or yellow to any hex that does not contain that colour yet"
            f"{', or pass' * game.passing}. No colour belongs to a player.",
            "Mixing": "Blue and yellow make green, red and yellow make orange, and blue and red "
            "make purple. All three make brown, which never scores.",
            "Scoring": "Three coloured hexes in a straight line are a tricole. It is the same "
            "tricole from either end. Each one that runs through the hex you played scores a "
            f"point, unless it is already on {sheet}.",
            "The end": f"The game ends when every hex is brown{passes * game.passing}.",
        }


def _hex(x: float, y: float, radius: float, colour: str | None, solid: bool = True) -> list[Shape]:
    if not colour:
        return []
    paint = COLOURS[colour]
    fill, rim, ink = paint[1:] if solid else (paint.fill + "1c", paint.fill + "55", "muted")
    corners = regular(x, y, radius, 6, turn=30)
    return [Polygon(corners, fill, rim), Text(x, y, colour, radius + 0.5, ink, bold=solid)]


@functools.cache
def _tricole(name: str, solid: bool) -> tuple[Shape, ...]:
    return tuple(s for i, c in enumerate(name) for s in _hex(13.5 + 25.5 * i, 15, 13.5, c, solid))


def tricole_picture(tricole: str) -> Picture:
    """Three hexes in a line, such as `"BBG"`: for a gallery, or as an image for matplotlib.

    >>> from gamelib import tricole_picture
    >>> tricole_picture("BBG")
    <picture: blue, blue, green>
    """
    letters = tricole.upper() if isinstance(tricole, str) else ""
    if len(letters) != 3 or not set(letters) <= set(_ORDER):
        raise ValueError(f"a tricole is three of the letters {_ORDER}, not {tricole!r}")
    return Picture(_tricole(letters, True), 78, 30, ", ".join(COLOURS[c].name for c in letters))


VIEW = TricoleView
