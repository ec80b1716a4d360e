"""The workbench's controls: choose a game and its options, and get the report."""

import inspect
import io
from html import escape

import ipywidgets as widgets
from matplotlib.figure import Figure

from gamelib import Terzetto, Tricole, Triplets, report

GAMES = {"Triplets": Triplets, "Terzetto": Terzetto, "Tricole": Tricole}
#: The values on offer for each option that is not a tick box. None is the rulebook's number.
CHOICES = {
    "players": [2, 3, 4],
    "placement": ["rows", "gravity", "free"],
    "columns": range(2, 17),
    "rows": [None, *range(2, 17)],
    "colours": [None, 1, 2, 3, 4],
    "pieces": [None, *range(1, 33)],
    "line": range(2, 9),
    "variant": ["standard", "trio", "solo"],
    "misses": [None, *range(1, 7)],
    "scoresheet": ["own", "shared"],
}
LOOK = {"style": {"description_width": "80px"}, "layout": {"width": "220px"}}


def controls_for(kind):
    """A tick box or a menu for each option of a game."""
    menus, boxes = {}, {}
    for name, option in inspect.signature(kind).parameters.items():
        if isinstance(option.default, bool):
            boxes[name] = widgets.Checkbox(option.default, description=name, **LOOK)
        elif name in CHOICES:
            values = [("usual" if value is None else str(value), value) for value in CHOICES[name]]
            menus[name] = widgets.Dropdown(options=values, description=name, **LOOK)
            menus[name].value = option.default
    return menus | boxes


class Workbench(widgets.VBox):
    """`game` is the game that the controls describe."""

    def __init__(self):
        self.kind = widgets.ToggleButtons(options=list(GAMES))
        self.controls = {name: controls_for(kind) for name, kind in GAMES.items()}
        self.options = widgets.HBox(layout={"flex_flow": "row wrap", "margin": "8px 0"})
        self.button = widgets.Button(description="Get the report", button_style="primary")
        self.chosen, self.findings = widgets.HTML(), widgets.HTML()
        self.chart = widgets.Image(format="png", layout={"display": "none", "max_width": "720px"})
        action = widgets.HBox([self.button, self.chosen])
        super().__init__([self.kind, self.options, action, self.findings, self.chart])
        self.kind.observe(self._changed, "value")
        for controls in self.controls.values():
            for control in controls.values():
                control.observe(self._changed, "value")
        self.button.on_click(self._report)
        self._changed()

    @property
    def game(self):
        controls = self.controls[self.kind.value]
        return GAMES[self.kind.value](**{name: box.value for name, box in controls.items()})

    def _changed(self, _=None):
        """Name the new game, or say why there is none, and take the old game's report away."""
        self.options.children = list(self.controls[self.kind.value].values())
        self.findings.value, self.chart.layout.display = "", "none"
        try:
            self.chosen.value = f"&ensp;<code>{escape(repr(self.game))}</code>"
            self.button.disabled = False
        except ValueError as error:
            self.chosen.value = f"&ensp;<b>Not a game:</b> {escape(str(error))}"
            self.button.disabled = True

    def _report(self, _):
        self.button.disabled = True
        self.findings.value = "Playing. This takes up to half a minute, and longer the first time."
        try:
            found = report(self.game, seed=1)
            self.chart.value, self.chart.layout.display = picture_of(found), None
            self.findings.value = f'<div class="jp-RenderedHTMLCommon">{found._repr_html_()}</div>'
        except (Exception, KeyboardInterrupt) as error:  # an error in a callback is never shown
            self.findings.value = f"<b>No report:</b> {escape(repr(error))}"
        finally:
            self.button.disabled = False


def picture_of(found):
    """Drawn without pyplot, which is not safe in a callback."""
    figure, png = Figure(layout="constrained"), io.BytesIO()
    found.plot(ax=figure.subplots())
    figure.savefig(png, format="png", dpi=150)
    return png.getvalue()
