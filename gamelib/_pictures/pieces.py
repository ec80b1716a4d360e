"""Things that several games draw alike: lettered pieces, blocked cells and links."""

import math
from collections.abc import Collection

from gamelib._pictures.palette import COLOURS
from gamelib._pictures.plan import Plan
from gamelib._pictures.shapes import Box, Circle, Group, Line, Polygon, Shape, Text, regular

FORMS = ("round", "square", "hexagonal", "diamond")


def outline(
    x: float, y: float, radius: float, form: int, fill: str, stroke: str = "", thickness: float = 1
) -> Shape:
    """One of the four forms that tell seats apart, all of about the same weight."""
    if form % 4 == 1:
        half = 0.9 * radius
        return Box(x - half, y - half, 2 * half, 2 * half, 0.3 * radius, fill, stroke, thickness)
    if form % 4 == 2:
        return Polygon(regular(x, y, 1.06 * radius, 6, turn=30), fill, stroke, thickness)
    if form % 4 == 3:
        return Polygon(regular(x, y, 1.14 * radius, 4), fill, stroke, thickness)
    return Circle(x, y, radius, fill, stroke, thickness)


def piece(x: float, y: float, radius: float, colour: str, form: int = 0) -> list[Shape]:
    """A piece that carries its letter, so that colour is never the only sign."""
    paint = COLOURS[colour]
    return [
        outline(x, y + 0.11 * radius, 1.02 * radius, form, "#00000030"),
        outline(x, y, radius, form, paint.fill, paint.rim, max(1, 0.08 * radius)),
        Text(x, y, colour, max(0.86 * radius, min(10, 1.3 * radius)), paint.letter, bold=True),
    ]


def hovering(x: float, y: float, radius: float, colour: str, form: int = 0) -> Shape:
    """A piece that is not yet placed: pale, inside a ring."""
    ring = outline(x, y, radius + 2.5, form, "board", "accent", 2.5)
    return Group([ring, Group(piece(x, y, radius - 2, colour, form), opacity=0.75)])


def cross(x: float, y: float, radius: float) -> list[Shape]:
    """The sign of a cell that a house rule has blocked."""
    arm = 0.5 * radius
    return [
        Line(((x - arm, y - arm), (x + arm, y + arm)), "muted", 0.22 * radius),
        Line(((x - arm, y + arm), (x + arm, y - arm)), "muted", 0.22 * radius),
    ]


def badge(text: str) -> Shape:
    return Text(0, 0, text, 13, "muted")


def glow(plan: Plan, cells: Collection[str], radius: float) -> list[Shape]:
    """A light behind the pieces that have just scored."""
    spots = [Circle(*plan.centres[cell], radius + 5.5, "glow") for cell in cells]
    return [
        *spots,
        *(
            Line(ends, "glow", 2 * radius + 11 if math.dist(*ends) >= plan.pitch - 1 else 24)
            for ends in plan.links(cells)
        ),
    ]


def link(plan: Plan, cells: Collection[str], colour: str) -> Shape:
    """A bar that joins pieces which have scored together."""
    paint, strokes = COLOURS[colour], plan.links(cells)
    coats = (paint.rim, 14), (paint.fill, 10.5)
    return Group(tuple(Line(ends, *coat) for coat in coats for ends in strokes))
