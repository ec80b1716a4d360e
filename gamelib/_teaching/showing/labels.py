"""Pictures in place of an axis's labels."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.offsetbox import AnnotationBbox, OffsetImage

from gamelib._pictures.picture import Picture

_HEIGHT = 34  # in points


def picture_labels(ax: Axes, pictures: Iterable[Picture]) -> None:
    """Label the places 0, 1, 2... on the x axis of a bar chart or a heat map with pictures."""
    for x, picture in enumerate(pictures):
        pixels = np.asarray(picture)
        label = AnnotationBbox(
            OffsetImage(pixels, zoom=_HEIGHT / len(pixels)),
            (x, 0),
            xycoords=ax.get_xaxis_transform(),
            xybox=(0, -4 - _HEIGHT / 2),
            boxcoords="offset points",
            frameon=False,
            annotation_clip=False,
        )
        ax.add_artist(label)
    ax.set_xticks([])
    ax.xaxis.labelpad = _HEIGHT + 10
