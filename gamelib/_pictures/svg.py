"""Shapes as SVG."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from html import escape

from gamelib._pictures.palette import INKS, on_paper
from gamelib._pictures.shapes import BASELINE, Box, Circle, Group, Line, Point, Polygon, Shape, Text

FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
_TYPEWRITER = ' font-family="Menlo, Consolas, monospace" style="white-space: pre"'
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_text(text: str) -> str:
    """Anyone's words, made safe as content or as an attribute."""
    return text if text.isalnum() else escape(_NOT_XML.sub("", text))


def document(shapes: Sequence[Shape], width: float, height: float, title: str) -> str:
    """A file that stands alone."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" role="img" font-family="{FONT}" '
        f'stroke-linecap="round" stroke-linejoin="round"><title>{as_text(title)}</title>'
        f"{_markup(shapes, on_paper)}</svg>\n"
    )


def themed(shapes: Iterable[Shape]) -> str:
    """Markup for the board, whose style sheet supplies the inks."""
    return _markup(shapes, _variable)


def _variable(paint: str) -> str:
    return f"var(--gl-{paint})" if paint in INKS else paint


def path(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.4g},{y:.4g}" for x, y in points)


def _markup(shapes: Iterable[Shape], paint: Callable[[str], str]) -> str:
    return "".join([(_remembered if _is_fixed(s) else _element)(s, paint) for s in shapes])


def _is_fixed(shape: Shape) -> bool:
    return not isinstance(shape[0], list)  # a group's shapes, or a line's points


@functools.lru_cache(maxsize=4096, typed=True)
def _remembered(shape: Shape, paint: Callable[[str], str]) -> str:
    """Most of a board is the same from one repaint to the next."""
    return _element(shape, paint)


def _element(shape: Shape, paint: Callable[[str], str]) -> str:
    match shape:
        case Circle(x, y, radius):
            return f'<circle cx="{x:.4g}" cy="{y:.4g}" r="{radius:.3g}" {_coat(shape, paint)}/>'
        case Text(x, y, text, size, fill, anchor, bold, typewritten):
            font = ' font-weight="700"' * bold + _TYPEWRITER * typewritten
            return (
                f'<text x="{x:.4g}" y="{y + BASELINE * size:.4g}" font-size="{size:.3g}" '
                f'fill="{paint(fill)}" text-anchor="{anchor}"{font}>{as_text(text)}</text>'
            )
        case Box(x, y, width, height, corner):
            return (
                f'<rect x="{x:.4g}" y="{y:.4g}" width="{width:.4g}" height="{height:.4g}" '
                f'rx="{corner:.3g}" {_coat(shape, paint)}/>'
            )
        case Polygon(points):
            return f'<polygon points="{path(points)}" {_coat(shape, paint)}/>'
        case Line(points, stroke, thickness):
            return (
                f'<polyline points="{path(points)}" fill="none" stroke="{paint(stroke)}" '
                f'stroke-width="{thickness:.3g}"/>'
            )
        case Group(shapes, x, y, scale, opacity, motion):
            inner = _markup(shapes, paint)
            if motion:
                inner = f'<g class="gl-{motion}">{inner}</g>'
            moved = f"translate({x:.5g} {y:.5g})" * bool(x or y)
            moved += f"scale({scale:.4g})" * (scale != 1)
            faded = f' opacity="{opacity:g}"' * (opacity != 1)
            return (
                f'<g transform="{moved}"{faded}>{inner}</g>' if moved else f"<g{faded}>{inner}</g>"
            )


def _coat(shape: Circle | Box | Polygon, paint: Callable[[str], str]) -> str:
    fill = f'fill="{paint(shape.fill) or "none"}"'
    if not shape.stroke:
        return fill
    return f'{fill} stroke="{paint(shape.stroke)}" stroke-width="{shape.thickness:.3g}"'
