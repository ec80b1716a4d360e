"""Sliders that redraw a figure, and leave it behind in a saved notebook."""

import base64
import html
import inspect
import io
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import traitlets

from gamelib._board.keepsake import SCRIPT, Keepsake
from gamelib._pictures.picture import Bundle

_SHARPNESS = 1.5


class Sliders(Keepsake):
    """A slider for each of a function's arguments, above what it draws."""

    _invitation = "Run the cell again to use its sliders."
    _esm = SCRIPT + Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _knobs: traitlets.List[Any] = traitlets.List().tag(sync=True)  # each one's name and labels
    _places: traitlets.List[int] = traitlets.List().tag(sync=True)  # where each one stands
    _picture = traitlets.Dict().tag(sync=True)
    _trouble = traitlets.Unicode().tag(sync=True)

    def __init__(self, draw: Callable[..., Any], choices: Mapping[str, list[Any]]) -> None:
        parameters = inspect.signature(draw).parameters
        knobs, places = [], []
        for name, values in choices.items():
            if name not in parameters or not values:
                raise ValueError(f"a slider needs some values, and a function that takes {name}")
            start = parameters[name].default
            places.append(values.index(start) if start in values else 0)
            knobs.append({"name": name.replace("_", " "), "labels": list(map(str, values))})
        self._draw, self._choices = draw, choices
        picture = self._drawn(places)  # a fault in the first one gets an ordinary traceback
        super().__init__(_knobs=knobs, _places=places, _picture=picture)
        self.observe(self._redraw, "_places")

    def _drawn(self, places: list[int]) -> dict[str, Any]:
        pairs = zip(self._choices.items(), places, strict=True)
        return _capture(self._draw, {name: values[place] for (name, values), place in pairs})

    def _redraw(self, _change: object) -> None:
        try:
            self._picture, self._trouble = self._drawn(self._places), ""
            self._keep()
        except Exception as error:  # Jupyter would hide it, and the slider would seem stuck
            self._trouble = f"Could not draw that. {type(error).__name__}: {error}"

    def _last_picture(self) -> str:
        png, width, title = (self._picture[key] for key in ("png", "width", "title"))
        return f'<img src="data:image/png;base64,{png}" width="{width}" alt="{html.escape(title)}">'

    def _repr_mimebundle_(self, **options: Any) -> Bundle:
        """The widget, and its picture for wherever no widget can be shown."""
        data, metadata = super()._repr_mimebundle_(**options)
        still = {"image/png": self._picture["png"], "text/plain": self._picture["title"]}
        return {**data, **still}, {**metadata, "image/png": {"width": self._picture["width"]}}


def _capture(draw: Callable[..., Any], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The picture that `draw` returns, or else the figure that it draws with pyplot."""
    before = set(plt.get_fignums())
    try:
        drawn = draw(**arguments)
        if hasattr(drawn, "_repr_mimebundle_"):
            data, sizes = drawn._repr_mimebundle_()
            width = sizes["image/png"]["width"]
            return {"png": data["image/png"], "width": width, "title": data["text/plain"]}
        if set(plt.get_fignums()) <= before:
            raise ValueError("the function must draw a new figure, or return a picture or a state")
        figure, file = plt.gcf(), io.BytesIO()
        figure.savefig(file, format="png", dpi=figure.dpi * _SHARPNESS)
        titles = [ax.get_title(side) for ax in figure.axes for side in ("left", "center")]
        return {
            "png": base64.b64encode(file.getvalue()).decode(),
            "width": round(figure.bbox.width),
            "title": " ".join(filter(None, titles)),
        }
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)  # or the notebook would show it a second time


def sliders(draw: Callable[..., Any], **choices: Iterable[Any]) -> Sliders:
    """Show what `draw` draws under a slider for each keyword, which starts at `draw`'s default."""
    return Sliders(draw, {name: list(values) for name, values in choices.items()})
