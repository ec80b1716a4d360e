"""`lesson`: the checks, sliders and diagrams that the lessons' notebooks call.

matplotlib and ipywidgets are imported inside the functions, so that `lesson.check` needs neither.
"""

import base64
import inspect
import io
from collections.abc import Callable, Iterable

from gamelib._teaching.diagrams import draw_search, draw_tree, picture_labels
from gamelib._teaching.exercises import check

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# A click on a slider's track does not give it the keyboard, so the arrow keys would move to another
# cell. This script, in an invisible widget, gives the keyboard to the slider.
_FOCUS_ON_CLICK = """export default { initialize: () => addEventListener("pointerup", (event) =>
  event.target.closest?.(".noUi-target")?.querySelector(".noUi-handle").focus()) }"""


class Sliders:
    """Show what `draw` draws or returns, under a slider for each keyword.

    Each slider starts at `draw`'s default. Unlike `ipywidgets.interact`, this also leaves a picture
    in the notebook, for readers who have no running kernel.
    """

    def __init__(self, draw: Callable[..., object], **choices: Iterable[object]) -> None:
        import anywidget
        import ipywidgets as widgets

        class KeyboardFocus(anywidget.AnyWidget):  # type: ignore[misc]
            _esm = _FOCUS_ON_CLICK

        self._draw, self._sliders = draw, {}
        parameters = inspect.signature(draw).parameters
        for name, choice in choices.items():
            values = list(choice)
            if name not in parameters or not values:
                raise ValueError(f"a slider needs some values, and a function that takes {name}")
            default = parameters[name].default
            self._sliders[name] = widgets.SelectionSlider(
                options=[(str(value), value) for value in values],
                index=values.index(default) if default in values else 0,
                description=name.replace("_", " "),
                continuous_update=False,
                style={"handle_color": "#0072B2"},  # the usual white is hard to see on a projector
                layout={"width": "36em", "max_width": "100%"},
            )
            self._sliders[name].observe(self._on_change, "index")
        self._image, self._error = widgets.Image(layout={"max_width": "100%"}), widgets.Label()
        self._box = widgets.VBox(
            [*self._sliders.values(), self._error, self._image, KeyboardFocus()]
        )
        self._box.add_class("gl-live")  # while this is on the page, the fallback image is hidden
        self._redraw()  # an error in the first picture gets an ordinary traceback

    def _redraw(self) -> None:
        arguments = {name: slider.value for name, slider in self._sliders.items()}
        self._image.value, self._image.width = _as_png(self._draw, arguments)
        self._error.value = ""

    def _on_change(self, _change: object) -> None:
        try:
            self._redraw()
        except Exception as error:  # Jupyter would hide it, and the slider would seem stuck
            self._error.value = f"Could not draw that. {type(error).__name__}: {error}"

    def _ipython_display_(self) -> None:
        """Show the widget. Its picture goes with it, for a viewer that cannot show widgets."""
        from IPython import display

        from gamelib._board.fallback import fallback_output

        png, width = base64.b64encode(self._image.value).decode(), int(self._image.width)
        view = {"model_id": self._box.model_id, "version_major": 2, "version_minor": 0}
        data = {_WIDGET_VIEW: view, "image/png": png, "text/plain": "<a picture with sliders>"}
        image = f'<img src="data:image/png;base64,{png}" width="{width}">'
        publish: Callable[..., None] = display.publish_display_data
        publish(data, {"image/png": {"width": width}})
        publish(**fallback_output(image, "Run the cell again to use its sliders."))


def _as_png(draw: Callable[..., object], arguments: dict[str, object]) -> tuple[bytes, int]:
    """A PNG file and its width: of the picture that `draw` returns, or the figure that it draws."""
    import matplotlib.pyplot as plt

    before = set(plt.get_fignums())
    try:
        drawn = draw(**arguments)
        if hasattr(drawn, "_repr_mimebundle_"):
            data, sizes = drawn._repr_mimebundle_()
            return base64.b64decode(data["image/png"]), sizes["image/png"]["width"]
        if set(plt.get_fignums()) <= before:
            raise ValueError("the function must draw a new figure, or return a picture or a state")
        figure, file = plt.gcf(), io.BytesIO()
        figure.savefig(file, format="png", dpi=1.5 * figure.dpi)  # sharp on a projector
        return file.getvalue(), round(figure.bbox.width)
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)  # or the notebook would show it a second time


class lesson:
    """The lessons' checks, sliders and diagrams.

    >>> from gamelib import lesson
    >>> def false_alarm(variants):
    ...     return 0.05 * variants
    >>> lesson.check(false_alarm)
    ✗ Not quite. For variants = 10 you gave 0.5, and it should be 0.40126306. The probabilities...
    """

    check = staticmethod(check)
    sliders = Sliders
    picture_labels = staticmethod(picture_labels)
    draw_tree = staticmethod(draw_tree)
    draw_search = staticmethod(draw_search)
