"""Pictures of states: in a notebook, in a file, or side by side in a gallery."""

import os
import textwrap
from collections.abc import Iterable
from pathlib import Path

from gamelib._model import State
from gamelib._pictures.picture import Bundle, Picture
from gamelib._pictures.shapes import COLOURS, Shape, Text, text_width
from gamelib._pictures.view import view_of
from gamelib._system.files import write_atomically
from gamelib._system.progress import with_progress

__all__ = ["COLOURS", "Picture", "export", "gallery", "mimebundle"]

_PAGE_WIDTH = 880  # what a notebook shows without scrolling sideways
_GAP = 16
_CAPTION = 16  # the size of a caption's letters
_MOST_ITEMS = 500
_GIF_SCALE = 0.75  # of a PNG's size, which halves the time and the file


def mimebundle(state: State) -> Bundle:
    """What a notebook shows for a state. A game with no view shows its text."""
    data, metadata = _picture_of(state)._repr_mimebundle_() if state.game._view else ({}, {})
    return {**data, "text/plain": str(state)}, metadata


def export(state: State, path: str | os.PathLike[str]) -> None:
    """Write a picture of the position, or an animation of the game up to it."""
    suffix = Path(path).suffix
    if suffix.lower() not in (".svg", ".png", ".gif"):
        raise ValueError(f"a picture's file name must end in .svg, .png or .gif, not {suffix!r}")
    if suffix.lower() != ".gif":
        return _picture_of(state).export(path)
    from gamelib._pictures import png

    stills = [_picture_of(step) for step in state._line()]
    width = _GIF_SCALE * max(still.width for still in stills)
    height = _GIF_SCALE * max(still.height for still in stills)
    each = with_progress(stills, "frames", "drawing")
    frames = (png.opaque([still._at(0, 0, _GIF_SCALE)], width, height) for still in each)
    write_atomically(path, png.gif_file(frames, len(stills)))


def gallery(
    items: Iterable[State | Picture],
    captions: Iterable[object] | None = None,
    columns: int | None = None,
) -> Picture:
    """States and pictures side by side, each above its caption, sized to fit the page.

    If you give `columns`, small pictures grow to fill them, up to twice their size.

    >>> from gamelib import Tricole, gallery
    >>> before = Tricole().start().play("B@c1", "B@c2")
    >>> gallery([before, before.play("B@c3")], captions=["Two in a line", "A point"])
    <picture: Two in a line; A point>
    """
    items = list(items)
    labels = [""] * len(items) if captions is None else [str(text) for text in captions]
    if not 1 <= len(items) <= _MOST_ITEMS:
        raise ValueError(f"a gallery holds 1 to {_MOST_ITEMS} items, not {len(items)}")
    if len(labels) != len(items):
        raise ValueError(f"there are {len(items)} items but {len(labels)} captions")
    if columns is not None and columns < 1:
        raise ValueError(f"columns must be at least 1, not {columns}")
    pictures = [_picture_of(item) for item in items]

    widest = max(picture.width for picture in pictures)
    largest = 2 * widest if columns and widest < 100 else widest
    caption_width = min(140.0, max(text_width(label, _CAPTION) for label in labels))
    # Large pictures may shrink by a third to share a row.
    narrowest = max(caption_width, min(widest, max(160, widest * 2 / 3)))
    columns = min(len(pictures), columns or max(1, int(_PAGE_WIDTH // (narrowest + _GAP))))
    width = min(max(largest, caption_width), max(_GAP, _PAGE_WIDTH / columns - _GAP))
    scale = min(largest, width) / widest
    size = min(_CAPTION, max(11, width / 4))  # narrow columns get smaller captions
    letters = max(4, round(width / text_width("n", size)))  # in one line of a caption

    shapes: list[Shape] = []
    top = _GAP / 2
    for first in range(0, len(pictures), columns):
        row = pictures[first : first + columns]
        foot = bottom = top + scale * max(picture.height for picture in row)
        for i, picture in enumerate(row):
            x, parts = (i + 0.5) * (width + _GAP), labels[first + i].splitlines()
            lines = [line for part in parts for line in textwrap.wrap(part, letters)]
            shapes.append(picture._at(x - scale * picture.width / 2, top, scale))
            for n, line in enumerate(lines):
                shapes.append(Text(x, foot + size * (0.85 + 1.3 * n), line, size))
            bottom = max(bottom, foot + 1.3 * size * len(lines))
        top = bottom + _GAP
    title = "; ".join(labels) if any(labels) and len(labels) < 7 else f"{len(pictures)} items"
    return Picture(shapes, columns * (width + _GAP), top - _GAP / 2, title)


def _picture_of(item: object) -> Picture:
    if not isinstance(item, State | Picture):
        raise TypeError(f"a gallery holds states and pictures, not {item!r}")
    return item if isinstance(item, Picture) else view_of(item).with_scores()
