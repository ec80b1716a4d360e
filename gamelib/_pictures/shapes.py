"""The colours and the six shapes that every picture is made of, and how they are written as SVG.

A paint is `"#rrggbb"`, `"#rrggbbaa"`, the name of one of the `INKS`, or `""` for none.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import NamedTuple, TypeAlias

Point: TypeAlias = tuple[float, float]


class Colour(NamedTuple):
    name: str
    fill: str
    rim: str
    letter: str  # the colour of text on the fill


#: The pieces' colours. They differ in lightness as well as hue, for colour-blind players.
COLOURS = {
    "B": Colour("blue", "#55a8fb", "#2b74c4", "#0b2545"),
    "O": Colour("orange", "#f28a1a", "#b95f06", "#3d1e00"),
    "W": Colour("white", "#fdfcf9", "#a39d90", "#45413a"),
    "N": Colour("navy", "#1b2a5c", "#6f83c8", "#ffffff"),
    "R": Colour("red", "#d4322f", "#961b1b", "#ffffff"),
    "G": Colour("green", "#38a564", "#1b724a", "#04210f"),
    "Y": Colour("yellow", "#fbe04a", "#bd9c0c", "#423500"),
    "P": Colour("purple", "#8445b8", "#582785", "#ffffff"),
    "Br": Colour("brown", "#4d321e", "#7d5a3c", "#f3e6d8"),
}

#: The colours of everything else. Each has a value for a light page and one for a dark page.
INKS = {
    "paper": ("#ffffff", "#1c1f24"),
    "ink": ("#23272e", "#e9ebee"),
    "muted": ("#676d76", "#a2a9b4"),
    "faint": ("#e4e2dc", "#383d46"),
    "board": ("#eadfc8", "#3d444f"),
    "edge": ("#cdbd9b", "#59626f"),
    "well": ("#dccdad", "#2c323b"),
    "tile": ("#faf6ec", "#535c69"),
    "accent": ("#0f766e", "#5ed6c6"),
    "glow": ("#ffc233", "#ffcf57"),
    "alarm": ("#b4281e", "#ff9187"),
    # One for each side, in charts.
    "side0": ("#1f6fc0", "#74b6fb"),
    "side1": ("#c25a00", "#ffab5c"),
    "side2": ("#23272e", "#e9ebee"),
    "side3": ("#9a4fc9", "#d3a4f5"),
}


def on_paper(paint: str) -> str:
    """The colour that a paint has on a light page."""
    return INKS[paint][0] if paint in INKS else paint


class Circle(NamedTuple):
    x: float
    y: float
    radius: float
    fill: str
    stroke: str = ""
    thickness: float = 1


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    corner: float
    fill: str
    stroke: str = ""
    thickness: float = 1


class Polygon(NamedTuple):
    points: Sequence[Point]
    fill: str
    stroke: str = ""
    thickness: float = 1


class Line(NamedTuple):
    points: Sequence[Point]
    stroke: str
    thickness: float = 1


class Text(NamedTuple):
    """One line of text, whose capitals are centred on `y`."""

    x: float
    y: float
    text: str
    size: float
    fill: str = "ink"
    anchor: str = "middle"  # or "start", "end"
    bold: bool = False
    monospace: bool = False


class Group(NamedTuple):
    """Shapes that move together. If they are given as a tuple, their SVG is cached."""

    shapes: Sequence[Shape]
    x: float = 0
    y: float = 0
    scale: float = 1
    opacity: float = 1
    motion: str = ""  # its animation on a live board: "pop" or "shake"


Shape: TypeAlias = Circle | Box | Polygon | Line | Text | Group

BASELINE = 0.36  # how far a capital letter reaches below its middle, as a share of the font size


def text_width(text: str, size: float) -> float:
    """A guess that is a little too wide, since the reader's font is not known."""
    return 0.58 * size * len(text)


# SVG

_FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
_BOLD = ' font-weight="700"'
_MONOSPACE = ' font-family="Menlo, Consolas, monospace" style="white-space: pre"'
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_text(text: str) -> str:
    """Escape text for use as content or as an attribute."""
    return text if text.isalnum() else escape(_NOT_XML.sub("", text))


def svg_file(shapes: Sequence[Shape], width: float, height: float, title: str) -> str:
    """A whole SVG file, in the colours of a light page."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" role="img" font-family="{_FONT}" '
        f'stroke-linecap="round" stroke-linejoin="round"><title>{as_text(title)}</title>'
        f"{svg_markup(shapes, on_paper)}</svg>\n"
    )


def _css_variable(paint: str) -> str:
    return f"var(--gl-{paint})" if paint in INKS else paint


def svg_points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.4g},{y:.4g}" for x, y in points)


def svg_markup(shapes: Iterable[Shape], paint: Callable[[str], str] = _css_variable) -> str:
    """SVG elements. By default they are for a web page, whose style sheet colours the inks."""
    # A shape whose points or parts are in a list cannot be hashed, so it is not cached.
    return "".join([(_element if isinstance(s[0], list) else _cached)(s, paint) for s in shapes])


def _element(shape: Shape, paint: Callable[[str], str]) -> str:
    match shape:
        case Circle(x, y, radius):
            start = f'circle cx="{x:.4g}" cy="{y:.4g}" r="{radius:.3g}"'
        case Box(x, y, width, height, corner):
            size = f'width="{width:.4g}" height="{height:.4g}" rx="{corner:.3g}"'
            start = f'rect x="{x:.4g}" y="{y:.4g}" {size}'
        case Polygon(points):
            start = f'polygon points="{svg_points(points)}"'
        case Line(points):
            start = f'polyline points="{svg_points(points)}"'
        case Text(x, y, text, size, fill, anchor, bold, monospace):
            font = (_BOLD if bold else "") + (_MONOSPACE if monospace else "")
            return (
                f'<text x="{x:.4g}" y="{y + BASELINE * size:.4g}" font-size="{size:.3g}" '
                f'fill="{paint(fill)}" text-anchor="{anchor}"{font}>{as_text(text)}</text>'
            )
        case Group(shapes, x, y, scale, opacity, motion):
            inner = svg_markup(shapes, paint)
            inner = f'<g class="gl-{motion}">{inner}</g>' if motion else inner
            place = f'transform="translate({x:.5g} {y:.5g})scale({scale:.4g})"'
            return f'<g {place} opacity="{opacity:g}">{inner}</g>'
    fill = "" if isinstance(shape, Line) else paint(shape.fill)
    stroke = f' stroke="{paint(shape.stroke)}" stroke-width="{shape.thickness:.3g}"'
    return f'<{start} fill="{fill or "none"}"{stroke if shape.stroke else ""}/>'


#: Most of a board is the same from one repaint to the next.
_cached = functools.lru_cache(maxsize=4096, typed=True)(_element)
