"""Shapes as pixels, for PNG and GIF files. Pillow does the drawing."""

import functools
import importlib.util
import io
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, cast

from PIL import Image, ImageColor, ImageDraw, ImageFont

from gamelib._pictures.shapes import BASELINE, Box, Circle, Group, Line, Point, Polygon, Shape, Text
from gamelib._pictures.shapes import on_paper as _on_paper

_DENSITY = 2  # pixels for each unit of length, for sharp screens
_OVERSAMPLE = 3  # Pillow draws jagged edges, so we draw larger and then shrink
_MOST_PIXELS = 40e6
_MAIN_COLOURS, _BLENDS = 28, 28
_FRAME_MS, _LAST_FRAME_MS = 700, 4000
#: Inks that can be read on a light page and on a dark one, for a picture with no background.
_NEUTRAL = {"ink": "#767d88", "muted": "#767d88", "accent": "#17907f", "faint": "#767d8866"}


def opaque(shapes: Sequence[Shape], width: float, height: float) -> Image.Image:
    """An image on a white background, with a palette to keep its file small."""
    image = _render(shapes, width, height, "white", _rgba)
    # Pillow's own palette would shift and merge the commonest colours, so we put those in first.
    counts = sorted(image.getcolors(image.width * image.height) or [])
    main = [cast(tuple[int, ...], colour) for _, colour in counts[-_MAIN_COLOURS:]]
    sample = image.quantize(_BLENDS, Image.Quantize.FASTOCTREE)
    palette = [*itertools.chain(*main), *(sample.getpalette() or [])[: 3 * _BLENDS]]
    sample.putpalette(palette)
    # Pillow matches colours only roughly. Whichever entry it picks for a main colour is made exact.
    for colour in main:
        entry = Image.new("RGB", (1, 1), colour).quantize(palette=sample).tobytes()[0]
        palette[3 * entry : 3 * entry + 3] = colour
    small = image.quantize(palette=sample, dither=Image.Dither.NONE)
    small.putpalette(palette)
    return small


def transparent(
    shapes: Sequence[Shape], width: float, height: float, any_theme: bool = False
) -> Image.Image:
    """An RGBA image that is clear wherever nothing is drawn."""

    def colour(paint: str) -> Sequence[int]:
        return _rgba(_NEUTRAL.get(paint, paint) if any_theme else paint)

    # Pillow can blend only onto an opaque image. So we draw twice on black. In colour, that gives
    # each colour multiplied by its opacity. In white, it gives the opacity itself.
    colours = _render(shapes, width, height, "black", colour)
    alpha = _render(shapes, width, height, "black", lambda paint: (255, 255, 255, colour(paint)[3]))
    return Image.merge("RGBa", [*colours.split(), alpha.getchannel(0)]).convert("RGBA")


def png_file(image: Image.Image) -> bytes:
    # The best compression would take seconds on a very large picture.
    file, level = io.BytesIO(), 9 if image.width * image.height < 5e6 else 4
    (image if image.mode == "P" else image.quantize(255)).save(file, "PNG", compress_level=level)
    return file.getvalue()


def gif_file(frames: Iterator[Image.Image], count: int) -> bytes:
    """An animation that pauses on its last frame, and then begins again."""
    file, durations = io.BytesIO(), [_FRAME_MS] * (count - 1) + [_LAST_FRAME_MS]
    next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    return file.getvalue()


def _rgba(paint: str) -> Sequence[int]:
    return (*ImageColor.getrgb(_on_paper(paint)), 255)[:4]


_Colouring = Callable[[str], Sequence[int]]


def _render(
    shapes: Sequence[Shape], width: float, height: float, background: str, colour: _Colouring
) -> Image.Image:
    factor = _OVERSAMPLE if width * height * (_DENSITY * _OVERSAMPLE) ** 2 < _MOST_PIXELS else 1
    scale = _DENSITY * factor
    large = Image.new("RGB", (round(width) * scale, round(height) * scale), background)
    _Brush(ImageDraw.Draw(large, "RGBA"), colour, 0, 0, scale, 1).draw(shapes)
    return large.reduce(factor)


@functools.lru_cache(maxsize=64)
def _font(size: int, bold: bool, mono: bool) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    # matplotlib's font has far more letters than Pillow's, and is found without importing it.
    name = f"DejaVuSans{'Mono' if mono else ''}{'-Bold' if bold else ''}.ttf"
    try:
        spec = importlib.util.find_spec("matplotlib")
        folder = Path(spec.origin or "").parent if spec else Path()
        return ImageFont.truetype(folder / "mpl-data" / "fonts" / "ttf" / name, size)
    except (ImportError, OSError):
        return ImageFont.load_default(size)


class _Brush(NamedTuple):
    """Draws shapes with the offset, scale and opacity of the groups that they are in."""

    pen: ImageDraw.ImageDraw
    colour: _Colouring
    x: float
    y: float
    scale: float
    opacity: float

    def draw(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            match shape:
                case Circle(x, y, radius):
                    side = 2 * radius
                    self._box(Box(x - radius, y - radius, side, side, side, *shape[3:]))
                case Box():
                    self._box(shape)
                case Polygon(points, fill, stroke, thickness):
                    if fill:
                        self.pen.polygon([self._at(*point) for point in points], self._paint(fill))
                    self.draw([Line([*points, points[0]], stroke, thickness)] if stroke else [])
                case Line(points, stroke, thickness):
                    pixels = [self._at(*point) for point in points]
                    self.pen.line(pixels, self._paint(stroke), round(thickness * self.scale))
                    self.draw(Circle(x, y, thickness / 2, stroke) for x, y in points)
                case Text(x, y, text, size, fill, anchor, bold, monospace):
                    size *= 0.92  # DejaVu is wider than a browser's font
                    font = _font(max(1, round(size * self.scale)), bold, monospace)
                    at, align = self._at(x, y + BASELINE * size), {"start": "ls", "end": "rs"}
                    text = text.replace("\n", " ")
                    self.pen.text(at, text, self._paint(fill), font, align.get(anchor, "ms"))
                case Group(inner, x, y, scale, opacity):
                    frame = (*self._at(x, y), self.scale * scale, self.opacity * opacity)
                    _Brush(self.pen, self.colour, *frame).draw(inner)

    def _at(self, x: float, y: float) -> Point:
        return self.x + x * self.scale, self.y + y * self.scale

    def _paint(self, paint: str) -> tuple[int, ...] | None:
        *rgb, alpha = self.colour(paint or "black")
        return (*rgb, round(alpha * self.opacity)) if paint else None

    def _box(self, box: Box) -> None:
        # SVG centres a stroke on the edge, while Pillow keeps it inside.
        out = box.thickness / 2 if box.stroke else 0
        far = self._at(box.x + box.width + out, box.y + box.height + out)
        corners = (*self._at(box.x - out, box.y - out), *far)
        style = self._paint(box.fill), self._paint(box.stroke), round(box.thickness * self.scale)
        if box.corner >= max(box.width, box.height):
            self.pen.ellipse(corners, *style)
        elif box.fill or box.stroke:
            self.pen.rounded_rectangle(corners, round((box.corner + out) * self.scale), *style)
