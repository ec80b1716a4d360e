"""`Workbench`: controls that choose a game and its options, and get its report."""

import itertools
import tempfile
import threading
from functools import partial
from html import escape
from pathlib import Path

import ipywidgets as widgets
from IPython.display import publish_display_data

from gamelib._analysis.findings import as_image, option_help
from gamelib._analysis.report import Report, report
from gamelib._board.fallback import SCRIPT, FallbackWidget
from gamelib._model import BUILT_IN, Game
from gamelib._system.progress import reporting_to
from gamelib._system.stopping import start_thread, stoppable

#: The values in the menu of each option whose game sets no narrow limits.
_MENUS = {
    "colours": range(1, 5),
    "pieces": range(1, 33),
    "line": range(2, 9),
    "misses": range(1, 7),
}
_LOOK = {"style": {"description_width": "100px"}, "layout": {"width": "240px", "flex": "none"}}


class _Fallback(FallbackWidget):
    """Keeps the latest report in the saved notebook, where the controls no longer work."""

    _esm = SCRIPT + "export default { render: ({ model, el }) => showFallback(model, el) };"
    html = "<p>The workbench chooses a game and its options, and shows its report.</p>"

    def _fallback_image(self) -> str:
        return self.html


class Workbench(widgets.VBox):  # type: ignore[misc]
    """Controls that choose one of the three games and its options, and show its `report`.

    >>> from gamelib import Workbench
    >>> Workbench().game
    Triplets()
    """

    def __init__(self) -> None:
        self._kind = widgets.ToggleButtons(options=["Triplets", "Terzetto", "Tricole"])
        self._rows = {name: _rows_for(BUILT_IN[name]) for name in self._kind.options}
        self._options = widgets.VBox(layout={"margin": "8px 0"})
        self._start = widgets.Button(description="Get the report", button_style="primary")
        self._stop = widgets.Button(description="Stop")
        self._save = widgets.Button(description="Save as a web page", layout={"width": "12em"})
        self._bar = widgets.FloatProgress(max=1, layout={"visibility": "hidden"})
        self._status, self._findings, self._fallback = widgets.HTML(), widgets.HTML(), _Fallback()
        buttons = widgets.HBox([self._start, self._stop, self._save, self._bar])
        super().__init__(
            [self._kind, self._options, buttons, self._status, self._findings, self._fallback]
        )
        #: The games that have been played, so that a report goes on from where it was stopped.
        self._store = tempfile.TemporaryDirectory(prefix="gamelib-workbench-")
        #: The game that is being played, if any, and the one whose report is on show.
        self._playing: Game | None = None
        self._shown: tuple[Game, Report] | None = None
        self._stopping = threading.Event()
        controls = [row.children[0] for rows in self._rows.values() for row in rows.values()]
        for control in [self._kind, *controls]:
            control.observe(lambda _: self._refresh(), "value")
        self._start.on_click(self._begin)
        self._stop.on_click(self._ask_to_stop)
        self._save.on_click(self._save_page)
        self._refresh()

    @property
    def game(self) -> Game:
        """The game that the controls describe."""
        rows = self._rows[self._kind.value].items()
        return BUILT_IN[self._kind.value](**{name: row.children[0].value for name, row in rows})

    def _refresh(self, news: str = "") -> None:
        """Bring the buttons and the status line up to date. A report stays until the next one."""
        self._options.children = list(self._rows[self._kind.value].values())
        try:
            game = self.game
            status = f"You have chosen {game!r}."
        except ValueError as error:
            game, status = None, f"These options do not make a game: {error}."
        shown, found = self._shown or (None, None)
        if self._playing:
            status += f" The bots are playing {self._playing!r}."
        elif found and shown != game:
            status += f" The report below is about {shown!r}."
        is_done = bool(found and shown == game and not found._stopped)
        self._start.disabled = bool(self._playing) or game is None or is_done
        self._stop.disabled, self._save.disabled = not self._playing, not found
        self._bar.layout.visibility = "visible" if self._playing else "hidden"
        self._status.value = f"{escape(status)} <b>{escape(news)}</b>"

    def _begin(self, _: object) -> None:
        if self._start.disabled:  # the second half of a double click was already on its way
            return
        self._playing, self._bar.value = self.game, 0
        self._stopping.clear()
        self._refresh()
        play = partial(self._play, self._playing)
        if not start_thread(play):  # a browser has no threads, so Stop cannot work there
            play()

    def _ask_to_stop(self, _: object) -> None:
        self._stopping.set()
        self._refresh("Stopping…" if self._playing else "")

    def _play(self, game: Game) -> None:
        def advance(step: float) -> None:
            self._bar.value += step

        news = ""
        try:
            with stoppable(self._stopping), reporting_to(advance):
                self._show(game, report(game, seed=1, store=self._store.name))
        except KeyboardInterrupt as stop:
            self._show(game, getattr(stop, "results", None))
            news = "Stopped. Press Get the report to go on from here."
        except Exception as error:  # nobody would see an error in this thread
            news = f"There is no report, because of an error: {error}"
        finally:
            self._playing = None
            self._refresh(news)

    def _show(self, game: Game, found: Report | None) -> None:
        if found:
            html = as_image(found.plot) + found._repr_html_()
            self._findings.value = f'<div class="jp-RenderedHTMLCommon">{html}</div>'
            self._shown, self._fallback.html = (game, found), html
            self._fallback._update_fallback()

    def _save_page(self, _: object) -> None:
        assert self._shown
        game, found = self._shown
        paths = (Path(f"{type(game).__name__} report {n}.html") for n in itertools.count(1))
        path = next(path for path in paths if not path.exists())
        try:
            found.save(path)
            self._refresh(f'Saved as "{path}", in the same folder as this notebook.')
        except OSError as error:
            self._refresh(f"The page could not be saved: {error.strerror}.")

    def _ipython_display_(self, **_: object) -> None:
        words = {"text/plain": "(Run this cell to use its controls.)"}
        widget = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        publish_display_data({**words, "application/vnd.jupyter.widget-view+json": widget})  # type: ignore[no-untyped-call]
        publish_display_data(**self._fallback._fallback_output())  # type: ignore[no-untyped-call]


def _rows_for(kind: type[Game]) -> dict[str, widgets.HBox]:
    """For each option of a game, a row with a tick box or a menu and a line of help."""
    rows = {}
    for name, default in kind._defaults.items():
        if isinstance(default, bool):
            control = widgets.Checkbox(default, description=name, **_LOOK)
        elif choices := _MENUS.get(name) or kind._choices.get(name):
            values = [None, *choices] if default is None else list(choices)
            menu = [("usual" if value is None else str(value), value) for value in values]
            control = widgets.Dropdown(options=menu, description=name, **_LOOK)
            control.index = values.index(default)
        else:
            continue
        line = escape(option_help(kind).get(name, ""))
        rows[name] = widgets.HBox([control, widgets.HTML(f"&ensp;{line}")])
    return rows
