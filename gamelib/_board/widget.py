"""The board as a Jupyter widget."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import traitlets

from gamelib._board.controller import Controller
from gamelib._board.fallback import SCRIPT, FallbackWidget
from gamelib._board.html import drawn
from gamelib._board.page import paint
from gamelib._board.session import Agent, Seating, seat_players
from gamelib._model import Game, State, as_state
from gamelib._pictures.picture import Bundle, Picture
from gamelib._pictures.shapes import INKS, Shape, Text

# How JupyterLab, Voila, VS Code and Colab say that the page is dark.
_DARK = ':is([data-jp-theme-light="false"], .vscode-dark, [theme="dark"])'
_INKS = "".join(
    f"{page} .gl-themed {{ color-scheme: {scheme}; "
    + "".join(f"--gl-{name}: {paints[theme]}; " for name, paints in INKS.items())
    + "}\n"
    for theme, (page, scheme) in enumerate([("", "light"), (_DARK, "dark")])
)
_ONLY_A_PICTURE = "This is only a picture. Run the cell to play."
_KEPT = "If you left a game unfinished, you can then bring it back."


class BoardWidget(FallbackWidget):
    """A playable board, made by `play`.

    `state` is the state that it shows. `observe(f, "state")` calls `f` for each new one.
    """

    _esm = SCRIPT + Path(__file__).with_name("board.js").read_text(encoding="utf-8")
    _css = _INKS + Path(__file__).with_name("board.css").read_text(encoding="utf-8")
    _invitation = f"{_ONLY_A_PICTURE} {_KEPT}"

    state = traitlets.Instance(State, read_only=True)
    _page = traitlets.Unicode().tag(sync=True)
    _previews = traitlets.Dict().tag(sync=True)

    def __init__(self, state: State, seating: Seating) -> None:
        super().__init__()
        self._controller = Controller(state, seating, self._repaint)
        self.on_msg(self._receive)

    def close(self) -> None:
        """Stop the bots, and take the board off the page."""
        if hasattr(self, "_controller") and self.comm:
            self._controller.handle({"do": "on_page", "value": False})
        super().close()

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        board, page, action = self._controller, self._page, message.get("do")
        if action == "fallback":
            self._update_fallback()
        elif action == "refresh":  # to show what a bot has printed so far
            with board.jobs.lock:
                self._repaint(board)
        elif (file := board.handle(message)) or page == self._page:
            self.send({"download": file})  # even with no file, this shows that the kernel is alive

    def _repaint(self, board: Controller) -> None:
        if changes := board.history.changes():
            self.send({"store": list(changes.items())})
        self._show(board)
        try:
            self.set_trait("state", board.session.state)
        except Exception as error:  # from an observer, and nobody would see it otherwise
            board.jobs.failure = error
            self._show(board)

    def _show(self, board: Controller) -> None:
        page, previews = paint(board)
        with self.hold_sync():
            self._page, self._previews = str(page), previews

    def _fallback_image(self) -> str:
        style = "font-family: system-ui, sans-serif; stroke-linecap: round; stroke-linejoin: round"
        image = drawn(self._controller.picture(), style=style)
        return f'<style>{_INKS}</style><div class="gl-themed">{image}</div>'

    def _repr_mimebundle_(self, **options: Any) -> Bundle:
        """The widget, and a picture for wherever no widget can be shown."""
        data, metadata = super()._repr_mimebundle_(**options)
        still = self._controller.picture()
        caption = (
            Text(8, 10, _ONLY_A_PICTURE, 14, "accent", "start", True),
            Text(8, 30, _KEPT, 13, anchor="start"),
        )
        shapes: list[Shape] = [*caption, still._at(0, 42)]
        picture = Picture(shapes, max(still.width, 370), still.height + 42, still.title, True)
        image, sizes = picture._repr_mimebundle_()
        return {**image, **data, "text/plain": str(self.state)}, {**sizes, **metadata}


def play(game_or_state: Game | State, players: Sequence[Agent] | None = None) -> BoardWidget:
    """A board to click on, in a notebook. Its `state` is the state that it shows.

    `players` has `"human"`, the name of a bot, or a bot for each seat. By default you start,
    against `"medium"`. With a bot in every seat, you can watch them play.

    >>> from gamelib import Tricole, play
    >>> board = play(Tricole(), ["human", "human"])
    >>> board.state.scores
    (0, 0)
    """
    state = as_state(game_or_state)
    return BoardWidget(state, seat_players(players, state.game.seats))
