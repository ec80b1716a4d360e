"""Shapes as pixels, with Pillow, which comes with matplotlib."""

import functools
import importlib.util
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy
from PIL import Image, ImageColor, ImageDraw, ImageFont

from gamelib._pictures.palette import on_paper
from gamelib._pictures.shapes import BASELINE, Box, Circle, Group, Line, Point, Polygon, Shape, Text

DENSITY = 2  # pixels to a unit, for sharp screens
_OVERSAMPLE = 3  # Pillow draws hard edges; shrinking a larger drawing smooths them
_MOST_PIXELS = 40e6
_MAIN_COLOURS, _BLENDS = 28, 28


def image(shapes: Sequence[Shape], width: float, height: float) -> Image.Image:
    """An RGBA image, clear wherever nothing is drawn."""
    # Pillow blends only onto opaque images. On black, a drawing is its colours premultiplied
    # by alpha, and the same drawing in white is that alpha.
    colours, alpha = (on_black(shapes, width, height, white) for white in (False, True))
    return Image.merge("RGBa", [*colours.split(), alpha.getchannel(0)]).convert("RGBA")


def on_black(
    shapes: Sequence[Shape], width: float, height: float, white: bool = False
) -> Image.Image:
    factor = _OVERSAMPLE if width * height * (DENSITY * _OVERSAMPLE) ** 2 < _MOST_PIXELS else 1
    large = Image.new("RGB", (round(width) * DENSITY * factor, round(height) * DENSITY * factor))
    _Brush(ImageDraw.Draw(large, "RGBA"), white, 0, 0, DENSITY * factor, 1).draw(shapes)
    return large.reduce(factor)


def encode(flat: Image.Image) -> bytes:
    file = io.BytesIO()
    with_palette(flat).save(file, "PNG", compress_level=9)
    return file.getvalue()


def with_palette(flat: Image.Image) -> Image.Image:
    """An RGB image made small: flat drawings lose nothing visible to a palette."""
    # Quantising alone would shift and merge the commonest colours, so they are put in by hand.
    counts = sorted(flat.getcolors(flat.width * flat.height) or [])
    main = numpy.array([[colour for _, colour in counts[-_MAIN_COLOURS:]]], numpy.uint8)
    blends = flat.quantize(_BLENDS, Image.Quantize.FASTOCTREE)
    palette = numpy.vstack([main[0], numpy.reshape(blends.getpalette() or [], (-1, 3))[:_BLENDS]])
    blends.putpalette(palette.ravel().tolist())
    small, matches = (
        source.quantize(palette=blends, dither=Image.Dither.NONE)
        for source in (flat, Image.fromarray(main))
    )
    palette[numpy.asarray(matches)] = main  # Pillow's matching is coarse, and may pick a blend
    small.putpalette(palette.ravel().tolist())
    return small


@functools.lru_cache(maxsize=64)
def _font(size: int, bold: bool, mono: bool) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    # matplotlib's font has far more letters than Pillow's, and is found without importing it.
    name = f"DejaVuSans{'Mono' * mono}{'-Bold' * bold}.ttf"
    try:
        spec = importlib.util.find_spec("matplotlib")
        folder = Path(spec.origin or "").parent if spec else Path()
        return ImageFont.truetype(folder / "mpl-data" / "fonts" / "ttf" / name, size)
    except (ImportError, OSError):
        return ImageFont.load_default(size)


class _Brush:
    """Draws shapes shifted, scaled and faded as their groups ask."""

    def __init__(
        self, pen: ImageDraw.ImageDraw, white: bool, x: float, y: float, scale: float, alpha: float
    ) -> None:
        self.pen, self.white = pen, white
        self.x, self.y, self.scale, self.alpha = x, y, scale, alpha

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
                    if stroke:
                        self._line([*points, points[0]], stroke, thickness)
                case Line(points, stroke, thickness):
                    self._line(points, stroke, thickness)
                case Text():
                    self._text(shape)
                case Group(inner, x, y, scale, opacity):
                    frame = (*self._at(x, y), self.scale * scale, self.alpha * opacity)
                    _Brush(self.pen, self.white, *frame).draw(inner)

    def _at(self, x: float, y: float) -> Point:
        return self.x + x * self.scale, self.y + y * self.scale

    def _paint(self, paint: str) -> tuple[int, ...] | None:
        if not paint:
            return None
        red, green, blue, alpha = (*ImageColor.getrgb(on_paper(paint)), 255)[:4]
        colour = (255, 255, 255) if self.white else (red, green, blue)
        return (*colour, round(alpha * self.alpha))

    def _box(self, box: Box) -> None:
        if not (box.fill or box.stroke):
            return
        # SVG centres a stroke on the edge, while Pillow keeps it inside.
        out = box.thickness / 2 if box.stroke else 0
        corners = (
            *self._at(box.x - out, box.y - out),
            *self._at(box.x + box.width + out, box.y + box.height + out),
        )
        coat = (self._paint(box.fill), self._paint(box.stroke), round(box.thickness * self.scale))
        if box.corner >= max(box.width, box.height):
            self.pen.ellipse(corners, *coat)
        else:
            self.pen.rounded_rectangle(corners, round((box.corner + out) * self.scale), *coat)

    def _line(self, points: Sequence[Point], stroke: str, thickness: float) -> None:
        pixels = [self._at(*point) for point in points]
        self.pen.line(pixels, self._paint(stroke), round(thickness * self.scale))
        self.draw(Circle(x, y, thickness / 2, stroke) for x, y in points)

    def _text(self, text: Text) -> None:
        # DejaVu runs wide, so a smaller size takes about the room that a browser's font would.
        size = 0.92 * text.size
        self.pen.text(
            self._at(text.x, text.y + BASELINE * size),
            " ".join(text.text.split("\n")),
            self._paint(text.fill),
            _font(max(1, round(size * self.scale)), text.bold, text.typewritten),
            anchor={"start": "ls", "middle": "ms", "end": "rs"}[text.anchor],
        )
