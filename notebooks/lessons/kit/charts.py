"""A figure that shows itself. It avoids pyplot, which is not safe in a slider's callback."""

import base64
import io
from pathlib import Path

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from matplotlib.ticker import PercentFormatter

matplotlib.style.use(Path(__file__).parents[2] / "figures.mplstyle")

BLUE, ORANGE, GREEN, RED, GREY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#777777"
_SHARPNESS = 1.5


class Chart:
    def __init__(self, title, x="", y="", size=None):
        self.figure = Figure(figsize=size)
        self.ax = self.figure.subplots()
        self.ax.set(title=title, xlabel=x, ylabel=y)

    def percentages(self, axis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))

    def paste(self, picture, x, y, zoom, alpha=1.0, **placing):
        """Put one of gamelib's pictures on the chart."""
        pixels = np.asarray(picture) / 255 * [1, 1, 1, alpha]
        image = OffsetImage(pixels, zoom=zoom)
        self.ax.add_artist(AnnotationBbox(image, (x, y), frameon=False, pad=0, **placing))

    def __repr__(self):
        return f"<chart: {self.ax.get_title('left')}>"

    def _repr_mimebundle_(self, **_):
        file = io.BytesIO()
        self.figure.savefig(file, format="png", dpi=self.figure.dpi * _SHARPNESS)
        data = {"image/png": base64.b64encode(file.getvalue()).decode(), "text/plain": repr(self)}
        return data, {"image/png": {"width": round(self.figure.bbox.width)}}
