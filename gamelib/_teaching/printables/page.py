"""A sheet of paper to draw on, in millimetres from its top left corner."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle, RegularPolygon

from gamelib._pictures.palette import COLOURS

#: A4's width and Letter's height, so that a page prints on either at its true size.
WIDTH, HEIGHT = 210, 279
MARGIN = 13
MIDDLE = WIDTH / 2
FAINT = "0.45"
_POINTS = 72 / 25.4  # in a millimetre

Place = Callable[[str], tuple[float, float]]


class Page:
    def __init__(self, title: str, subtitle: str) -> None:
        self.figure = Figure((WIDTH / 25.4, HEIGHT / 25.4))
        self.ax = self.figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(HEIGHT, 0))
        self.ax.axis("off")
        self.text(MARGIN, MARGIN + 5, title, 7, ha="left", weight="bold")
        self.text(MARGIN, MARGIN + 13, subtitle, 3.4, ha="left")

    def text(self, x: float, y: float, text: str, size: float = 3.6, **style: Any) -> None:
        style = {"ha": "center", "va": "center_baseline", "linespacing": 1.4, **style}
        self.ax.text(x, y, text, size=size * _POINTS, **style)

    def paragraphs(self, top: float, sections: Mapping[str, str]) -> None:
        """Each paragraph beside its heading."""
        for heading, text in sections.items():
            self.text(MARGIN, top, heading, 4, ha="left", va="baseline", weight="bold")
            for line in textwrap.wrap(text, 70):
                self.text(MARGIN + 34, top, line, 4, ha="left", va="baseline")
                top += 5.7
            top += 3

    def box(self, x: float, y: float, width: float, height: float, **style: Any) -> None:
        """A rectangle about its centre."""
        style = {"fc": "none", "ec": "black", "lw": 0.8, **style}
        self.ax.add_patch(Rectangle((x - width / 2, y - height / 2), width, height, **style))

    def disc(self, x: float, y: float, size: float, **style: Any) -> None:
        self.ax.add_patch(Circle((x, y), size / 2, **{"fc": "none", "ec": "black", **style}))

    def hexagon(self, x: float, y: float, radius: float) -> None:
        """With a flat top."""
        shape = RegularPolygon((x, y), 6, radius=radius, orientation=0.5236, fc="none", ec="black")
        self.ax.add_patch(shape)

    def piece(self, x: float, y: float, size: float, colour: str, square: bool = False) -> None:
        """Its letter tells the colour in black and white."""
        paint = COLOURS[colour]
        if square:
            self.box(x, y, size, size, fc=paint.fill, lw=0.5)
        else:
            self.disc(x, y, size, fc=paint.fill, lw=0.5)
        ink = "white" if paint.letter == "#ffffff" else "black"  # a tint would fade into grey
        self.text(x, y - 0.04 * size, colour, 0.6 * size, color=ink, weight="bold")

    def cut_out(self, top: float, rows: Sequence[str], size: float, squares: str = "") -> None:
        """Rows of pieces, to be parted with straight cuts."""
        for row, colours in enumerate(rows):
            for column, colour in enumerate(colours):
                x, y = MIDDLE + (column - (len(rows[0]) - 1) / 2) * size, top + (row + 0.5) * size
                self.box(x, y, size, size, ec=FAINT, lw=0.4)
                self.piece(x, y, 0.78 * size, colour, colour in squares)

    def grid(
        self, middle: float, top: float, columns: int, rows: int, size: float, named: bool = False
    ) -> Place:
        """Draw a board of squares, and return the function that finds a cell such as "c3"."""

        def place(cell: str) -> tuple[float, float]:
            column, row = ord(cell[0]) - ord("a"), int(cell[1:])
            return middle + (column - (columns - 1) / 2) * size, top + (rows - row + 0.5) * size

        for column in "abcdefgh"[:columns]:
            for row in range(1, rows + 1):
                cell = f"{column}{row}"
                self.box(*place(cell), size, size)
                if named:
                    self.text(*place(cell), cell, color=FAINT)
        return place


def key_to(colours: str) -> str:
    return ", ".join(f"{colour} {COLOURS[colour].name}" for colour in colours) + "."
