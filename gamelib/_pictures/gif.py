"""A series of pictures as an animated GIF."""

import io
from collections.abc import Sequence

from PIL import Image

from gamelib._pictures import png
from gamelib._pictures.picture import Picture, shapes_of
from gamelib._pictures.shapes import Box, Group

_SCALE = 0.75  # of a PNG's size, which halves the time and the file
_FRAME_MS, _LAST_FRAME_MS = 700, 4000


def animate(pictures: Sequence[Picture]) -> bytes:
    """It rests on the last picture, then begins again."""
    width = _SCALE * max(picture.width for picture in pictures)
    height = _SCALE * max(picture.height for picture in pictures)

    def frame(picture: Picture) -> Image.Image:
        paper = Box(-1, -1, width + 2, height + 2, 0, "paper")
        flat = png.on_black([paper, Group(shapes_of(picture), scale=_SCALE)], width, height)
        return png.with_palette(flat)

    file, frames = io.BytesIO(), map(frame, pictures)
    durations = [_FRAME_MS] * (len(pictures) - 1) + [_LAST_FRAME_MS]
    next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    return file.getvalue()
