"""Sliders that redraw a picture, and leave one behind in a saved notebook."""

import base64
import inspect

import ipywidgets


class Sliders(ipywidgets.VBox):
    def __init__(self, draw, choices):
        parameters = inspect.signature(draw).parameters
        self._draw = draw
        self._knobs = {
            name: _knob(name, list(values), parameters[name].default)
            for name, values in choices.items()
        }
        self._image = ipywidgets.Image(format="png", layout={"max_width": "100%"})
        self._trouble = ipywidgets.Label()
        self._redraw()  # a fault in the first picture gets an ordinary traceback
        super().__init__([*self._knobs.values(), self._trouble, self._image])
        self._trouble.layout.display = "none"
        for knob in self._knobs.values():
            knob.observe(self._on_change, "value")

    def _redraw(self):
        picture = self._draw(**{name: knob.value for name, knob in self._knobs.items()})
        data, sizes = self._still = picture._repr_mimebundle_()
        with self._image.hold_sync():
            self._image.value = base64.b64decode(data["image/png"])
            self._image.width = sizes["image/png"]["width"]

    def _on_change(self, _change):
        try:
            self._redraw()
            self._trouble.layout.display = "none"
        except Exception as error:  # Jupyter would hide it, and the slider would seem stuck
            self._trouble.value = f"Could not draw that. {type(error).__name__}: {error}"
            self._trouble.layout.display = None

    def _repr_mimebundle_(self, **options):
        data, sizes = self._still
        return {**super()._repr_mimebundle_(**options), **data}, sizes


def _knob(name, values, start):
    return ipywidgets.SelectionSlider(
        description=name.replace("_", " "),
        options=values,
        value=start if start in values else values[0],
        continuous_update=False,
        style={"description_width": "7em"},
        layout={"width": "32em", "max_width": "100%"},
    )


def sliders(draw, **choices):
    """Show `draw`'s picture under a slider for each keyword, which starts at `draw`'s default."""
    return Sliders(draw, choices)
