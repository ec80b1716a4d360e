"""The games on paper: a PDF for each, with its rules, boards and pieces.

The rules are those that the board shows, with a few paragraphs added for playing at a table.
Lengths are in millimetres, from the top left corner of the page.
"""

import io
import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations_with_replacement
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle, RegularPolygon

from gamelib import Game, Terzetto, Tricole, Triplets
from gamelib._pictures import COLOURS
from gamelib._pictures.view import view_of

#: A4's width and Letter's height, so that a page prints on either at its true size.
WIDTH, HEIGHT = 210, 279
MARGIN, MIDDLE = 13, WIDTH / 2
FAINT = "0.45"
_INCH = 25.4


def printable_files() -> dict[Path, bytes]:
    """Each PDF by its name. They are the same bytes every time."""
    files = {}
    # The user's own settings could crop the page. Type 42 fonts keep the text searchable.
    with matplotlib.style.context(["default", {"pdf.fonttype": 42}]):
        for title, pages in GAMES.items():
            file = io.BytesIO()
            with PdfPages(file, metadata={"Title": title, "CreationDate": None}) as pdf:
                for page in pages():
                    pdf.savefig(page.figure)
            files[Path(f"{title.lower()}.pdf")] = file.getvalue()
    return files


class Page:
    """A sheet of paper to draw on."""

    def __init__(self, title: str, subtitle: str) -> None:
        self.figure = Figure((WIDTH / _INCH, HEIGHT / _INCH))
        self.ax = self.figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(HEIGHT, 0))
        self.ax.axis("off")
        self.text(MARGIN, MARGIN + 5, title, 7, ha="left", weight="bold")
        self.text(MARGIN, MARGIN + 13, subtitle, 3.4, ha="left")

    def text(self, x: float, y: float, text: str, size: float = 3.6, **style: Any) -> None:
        style = {"ha": "center", "va": "center_baseline", "linespacing": 1.4, **style}
        self.ax.text(x, y, text, size=72 * size / _INCH, **style)

    def paragraphs(self, sections: Mapping[str, str]) -> None:
        """Write each paragraph beside its heading, from the top of the page."""
        y = 40.0
        for heading, text in sections.items():
            self.text(MARGIN, y, heading, 4, ha="left", va="baseline", weight="bold")
            for line in textwrap.wrap(text, 66):
                self.text(MARGIN + 42, y, line, 4, ha="left", va="baseline")
                y += 5.7
            y += 3

    def box(self, x: float, y: float, width: float, height: float, **style: Any) -> None:
        """A rectangle whose centre is (x, y)."""
        style = {"fc": "none", "ec": "black", "lw": 0.8, **style}
        self.ax.add_patch(Rectangle((x - width / 2, y - height / 2), width, height, **style))

    def disc(self, x: float, y: float, size: float, **style: Any) -> None:
        self.ax.add_patch(Circle((x, y), size / 2, **{"fc": "none", "ec": "black", **style}))

    def hexagon(self, x: float, y: float, radius: float) -> None:
        """A hexagon with a flat top."""
        shape = RegularPolygon((x, y), 6, radius=radius, orientation=0.5236, fc="none", ec="black")
        self.ax.add_patch(shape)

    def piece(self, x: float, y: float, size: float, colour: str, square: bool = False) -> None:
        """A piece shows its colour's letter, so that it can be printed in black and white."""
        paint = COLOURS[colour]
        if square:
            self.box(x, y, size, size, fc=paint.fill, lw=0.5)
        else:
            self.disc(x, y, size, fc=paint.fill, lw=0.5)
        ink = "white" if paint.letter == "#ffffff" else "black"  # a tint would print as grey
        self.text(x, y - 0.04 * size, colour, 0.6 * size, color=ink, weight="bold")

    def grid(
        self, middle: float, top: float, rows: Sequence[Sequence[str]], size: float, **style: Any
    ) -> None:
        """Draw rows of square cells, from the top down. `style` is for their edges.

        A cell is "." if it is empty, "*" for a shaker's ball, a colour's letter for a round piece,
        or that letter in lower case for a square piece. Any other text is written in the cell.
        """
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                x, y = middle + (column - (len(rows[0]) - 1) / 2) * size, top + (row + 0.5) * size
                self.box(x, y, size, size, **style)
                if cell.upper() in COLOURS:
                    self.piece(x, y, 0.78 * size, cell.upper(), square=cell.islower())
                elif cell == "*":
                    self.disc(x, y, 0.78 * size, fc="black")
                elif cell != ".":
                    self.text(x, y, cell, 9 if cell.isdigit() else 3.6, color=FAINT)

    def cut_out(self, top: float, rows: Sequence[str], size: float) -> None:
        """Rows of pieces, to be cut apart along straight lines."""
        self.grid(MIDDLE, top, rows, size, ec=FAINT, lw=0.4)


def _rules_page(game: Game, credit: str, on_paper: Mapping[str, str]) -> Page:
    """How to set up, then the board's own rules, and then the rest of `on_paper`."""
    page = Page(type(game).__name__, credit)
    page.paragraphs({"Set up": "", **dict(view_of(game.start()).rules()), **on_paper})
    return page


def _cell_names(side: int) -> list[list[str]]:
    """The rows of a square board, with the top row first."""
    return [[f"{column}{row}" for column in "abcdefgh"[:side]] for row in range(side, 0, -1)]


def _key_to(colours: str) -> str:
    return ", ".join(f"{colour} {COLOURS[colour].name}" for colour in colours) + "."


# Triplets

_TRIPLETS_ON_PAPER = {
    "Set up": "One player takes the round pieces, and the other the square ones. Agree who starts. "
    "Write down your order of colours, and mark each point as you score it.",
    "Three or four": "Each player takes two colours, so the starting rule lasts four turns each. "
    "Three players cover the top two rows. Four may play as two teams: partners sit opposite each "
    "other, and add up their points.",
    "Other ways": "In the quick game, the first line wins. With gravity, a piece may go on the "
    "lowest free cell of any column. We suggest gravity for the quick game.",
}
_TRIPLETS_EXAMPLES = {
    "Three in a line:\none point": ("..B..", "yBONr", "BrgWp"),
    "Five in a line:\nstill one point": (".W.O.", "rrrrr", "ByNgO"),
    "Two lines that cross:\ntwo points": ("..N..", "ONNNg", "gpNry"),
}


def _triplets() -> Iterator[Page]:
    credit = "Published as “8” by Skillmill. Designed by Max Hareiter and Ute Leonhartsberger."
    page = _rules_page(Triplets(), credit, _TRIPLETS_ON_PAPER)
    for n, (caption, rows) in enumerate(_TRIPLETS_EXAMPLES.items()):
        page.grid(MIDDLE + 62 * (n - 1), 220, rows, 10)
        page.text(MIDDLE + 62 * (n - 1), 254, caption, va="top")
    yield page

    page = Page("Triplets: the board", "Fill it from the bottom. Three players cover rows 7 and 8.")
    page.grid(MIDDLE, 36, _cell_names(8), 22)
    for n, heading in enumerate(["Name", "Order of colours", "Triplets"]):
        page.text(MARGIN + 4 + 50 * n, 222, heading, ha="left", weight="bold")
    page.ax.hlines([234, 244, 254, 264], MARGIN + 4, WIDTH - MARGIN - 4, "black", lw=0.5)
    yield page

    page = Page("Triplets: the pieces", f"Cut along the lines. {_key_to('BOWNRGYP')}")
    page.cut_out(40, [colour * 8 for colour in "BOWNrgyp"], 20)
    yield page


# Terzetto

_TERZETTO_ON_PAPER = {
    "Set up": "Each player takes a board and 24 marbles, three of each colour. Agree who starts.",
    "In detail": "A shake puts three balls in a 3×3 grid. Other marbles may lie in the gaps of "
    "the pattern. After a pass you are still in the game, unless your opponent passes next. "
    "Equal numbers of marbles are a tie.",
    "Trio": "Place three different colours each turn, and pass if you have fewer than three "
    "colours left. Play until the two players pass one after the other. Each line of three "
    "marbles of one colour, side by side, is a point: across, upwards or diagonally. The higher "
    "score wins.",
    "Solo": "Play alone. You win by placing all 24, and lose at your first pass. Count the games "
    "that it takes to win, then try to beat your record.",
}
_SHAKE = ("...", "*..", "*.*")
_TERZETTO_EXAMPLES = {
    "As it fell": (".....", ".....", ".R...", ".R.R.", "....."),
    "Turned: allowed": (".....", ".RR..", ".....", ".R...", "....."),
    "Flipped: not allowed": (".....", ".....", "...R.", ".R.R.", "....."),
}
_SHAKING = {
    "With cards": "Use the nine cards below, or the ace to nine from a pack. Shuffle all "
    "nine, turn up three, and put a ball on each cell.",
    "With a die": "Roll once for the column and once for the row, and put a ball there. If that "
    "cell is taken, roll both again. Stop at three balls.",
}


def _terzetto() -> Iterator[Page]:
    credit = "Designed by Theora Design. Published by Gamewright."
    page = _rules_page(Terzetto(), credit, _TERZETTO_ON_PAPER)
    for n, (caption, rows) in enumerate({"The shake": _SHAKE, **_TERZETTO_EXAMPLES}.items()):
        page.grid(MIDDLE + 48 * n - 75, 220 - 4 * len(rows), rows, 8)
        page.text(MIDDLE + 48 * n - 75, 246, caption)
    yield page

    page = Page("Terzetto: the boards", "Cut them apart: one for each player.")
    for top in (36, 156):
        page.grid(MIDDLE, top, _cell_names(5), 22)
    page.ax.hlines(151, 20, 190, FAINT, "dashed", lw=0.6)
    yield page

    page = Page("Terzetto: the marbles", f"Cut along the lines. {_key_to('BOWNRGYP')}")
    for top, owner in ((48, "One player's"), (130, "The other player's")):
        page.text(MIDDLE, top - 5, owner)
        page.cut_out(top, ["BOWNRGYP"] * 3, 20)
    page.text(MIDDLE, 207, "The shaker's three balls")
    page.cut_out(212, ["***"], 20)
    yield page

    page = Page("Terzetto: the shaker", "Either way, all 84 shakes are equally likely.")
    page.paragraphs(_SHAKING)
    holes = ("123", "456", "789")
    page.grid(MIDDLE, 82, holes, 24)
    page.text(MIDDLE, 71, "First roll", weight="bold")
    page.text(MIDDLE - 54, 118, "Second roll", ha="right", weight="bold")
    for n, roll in enumerate(("1 or 2", "3 or 4", "5 or 6")):
        page.text(MIDDLE + 24 * (n - 1), 78, roll)
        page.text(MIDDLE - 38, 94 + 24 * n, roll, ha="right")
    for n, card in enumerate("123456789"):
        x, y = MIDDLE + 35 * (n % 5 - 2), 191 + 49 * (n // 5)
        page.box(x, y, 35, 49, ec=FAINT, lw=0.4)
        page.text(x, y - 13, card, 10, weight="bold")
        page.grid(x, y - 3, [["*" if hole == card else "." for hole in row] for row in holes], 7)
    yield page


# Tricole

_TRICOLE_ON_PAPER = {
    "Set up": "Put the markers where both players can reach them. On the score sheet, one player "
    "ticks the squares and the other the circles. Agree who starts.",
    "Ticks": "BBG is the same tricole as GBB, but BGB is another. You may tick a tricole that "
    "your opponent has. A tick is never taken back, and the player with more ticks wins.",
}
_TRICOLE_EXAMPLES = {
    "Blue, red, blue:\ntick BRB": ("B", "R", "B"),
    "Add yellow to make green:\ntick BRG": ("BY", "R", "B"),
    "Add red to make brown:\nnothing to tick": ("BRY", "R", "B"),
}
_MIXES = {"BY": "G", "RY": "O", "BR": "P", "BRY": "Br"}
_ORDER = "BRYGOP"
#: Where each marker lies in an example's hex, measured from its centre.
_SLOTS = {"B": (-4.3, -3.6), "R": (4.3, -3.6), "Y": (0, 4.6)}


def _tricole() -> Iterator[Page]:
    credit = "Designed by Yehuda Berlinger in 2003."
    page = _rules_page(Tricole(), credit, _TRICOLE_ON_PAPER)
    for n, (caption, line) in enumerate(_TRICOLE_EXAMPLES.items()):
        x = MIDDLE + 62 * (n - 1)
        for row, markers in enumerate(line):
            y = 188 + row * 12 * math.sqrt(3)
            page.hexagon(x, y, 12)
            for marker in markers:
                page.piece(x + _SLOTS[marker][0], y + _SLOTS[marker][1], 7, marker)
        page.text(x, 245, caption, va="top")
    yield page

    hexes, radius = Tricole().grid.names, 22.8
    page = Page("Tricole: the board", "A hex has room for one marker of each colour.")
    for cell in hexes:
        column, row = ord(cell[0]) - ord("c"), int(cell[1])
        x = MIDDLE + 1.5 * radius * column
        y = 135 - math.sqrt(3) * radius * (row - 3 + abs(column) / 2)
        page.hexagon(x, y, radius)
        page.text(x, y, cell, color=FAINT)
    for n, (markers, mixed) in enumerate(_MIXES.items()):
        x = MIDDLE + 46 * (n - 1.5)
        for i, marker in enumerate(markers):
            page.piece(x + 10 * (i - (len(markers) - 1) / 2), 249, 9, marker)
        page.text(x, 259, f"make {COLOURS[mixed].name}, {mixed}")
    yield page

    page = Page("Tricole: the markers", f"Cut along the lines. {_key_to('BRY')}")
    page.cut_out(40, [colour * count for colour in "BRY" for count in (10, len(hexes) - 10)], 15)
    yield page

    # A row for each pair of ends, and a column for each middle.
    page = Page("Tricole: the score sheet", f"Find the ends, then the middle. {_key_to(_ORDER)}")
    page.box(MARGIN + 2, 35, 4, 4)
    page.disc(MIDDLE + 2, 35, 4, lw=0.8)
    for left in (MARGIN + 6, MIDDLE + 6):
        page.text(left, 35, "Name: " + "_" * 22 + "  Score: " + "_" * 5, ha="left")
    for row, (first, last) in enumerate(combinations_with_replacement(_ORDER, 2)):
        y = 47 + 10.6 * row
        if first == last:
            page.ax.hlines(y - 5.3, MARGIN, WIDTH - MARGIN, FAINT, lw=0.5)
        for column, middle in enumerate(_ORDER):
            x = MARGIN + 3 + 31.2 * column
            for i, colour in enumerate(first + middle + last):
                # Pale, so that small letters survive a photocopier.
                page.box(x + 5.6 * i, y, 5.6, 6.4, fc=(COLOURS[colour].fill, 0.45), lw=0.4)
                page.text(x + 5.6 * i, y - 0.2, colour, 3.8, weight="bold")
            page.box(x + 17.3, y, 3.8, 3.8)
            page.disc(x + 22.2, y, 4, lw=0.8)
    yield page


GAMES = {"Triplets": _triplets, "Terzetto": _terzetto, "Tricole": _tricole}
