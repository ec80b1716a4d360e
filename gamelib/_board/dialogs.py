"""What opens over the board: the form for a new game, the rules, scoresheets, and saving."""

import time
from collections.abc import Iterator

from gamelib._board.controller import Controller
from gamelib._board.html import Content, Html, button, drawn, icon_button, row, tag
from gamelib._board.setup import in_plain_words
from gamelib._pictures.view import View
from gamelib._records import LIMIT

_KEYS = {
    "Arrows": "move over the board",
    "Enter": "play there",
    "U, I": "undo, redo",
    "H, V": "hint, ratings",
    "Esc": "back to the notebook",
}


def dialog(board: Controller, view: View) -> Html | None:
    """The dialog that is open, if any."""
    name, _, seat = board.dialog.partition(" ")
    problem = board.refusal and in_plain_words(view, board.refusal)
    action = button("dialog.primary", "Back to the game")
    content: Content
    if name == "setup" and (setup := board.setup):
        title, content = "New game", setup.form()
        problem = setup.problem and in_plain_words(setup.view, setup.problem)
        label = "Start" if setup.picker() is None else "Deal the rest and start"
        action = button("start.primary", label)
    elif name == "rules":
        title, content = f"How to play {type(view.game).__name__}", _rules(view)
    elif name == "record":
        title, content = "Save or open a game", _saving(board)
    elif name == "sheet":
        shown, names = int(seat or board.holder or 0), enumerate(view.names)
        title, content = "Scoresheets", drawn(view.scoresheet(shown), kind="sheet")
        chips = (button("dialog.chip", s, f"sheet {n}", aria_pressed=n == shown) for n, s in names)
        action = tag("div.choices", chips, action)
    else:
        return None
    close = icon_button("dialog", "close", "Close", data_key="escape")
    message = tag("p.problem" if problem else "p", problem, board.notice, role="status")
    head, foot = tag("div.dialog-head", tag("b", title), close), (message, action)
    parts = head, tag("div.dialog-body", content, tabindex=-1), tag("div.dialog-foot", foot)
    return tag("div.veil", tag("div.dialog", parts, role="dialog", aria_label=title))


def _rules(view: View) -> Iterator[Html]:
    sections = [(tag("dt", heading), tag("dd", text)) for heading, text in view.rules()]
    keys = [tag("span", tag("kbd", key), meaning) for key, meaning in (_KEYS | view.keys).items()]
    yield tag("dl.rules", sections, tag("dt", "Keyboard"), tag("dd.keys", keys))
    yield tag("p.empty", view.credit)


def _saving(board: Controller) -> Iterator[Html]:
    def savers(what: str, part: str) -> Content:
        return button("download", f"Download {what}", part), button("save", f"Save {what}", part)

    beside = button("save", "Save beside the notebook", "game")
    yield row("This game", button("download", "Download", "game"), beside)
    pictures = [button("download", f"{s} picture", f".{s.lower()}") for s in ("SVG", "PNG")]
    earlier = None if board.session.at_latest else savers("the moves up to here", "position")
    yield row("This position", pictures, earlier)
    games = []
    for key, game in board.history.others(board.session).items():
        date = tag("small", time.strftime("%d %b, %H:%M", time.localtime(game.time)))
        games.append(button("bring_back.entry", (tag("span.name", game.title), date), key))
    chooser = button("choose-file", "Open a file…")
    file = tag("input", type="file", hidden=True, data_limit=LIMIT)
    yield row("Open", chooser, file, games and tag("div.history", games))
    text = "\n" + board.record("typed")  # HTML drops a first newline
    box = tag("textarea", text, spellcheck="false", rows=6, data_input="type", aria_label="Record")
    yield row("The record", box, tag("small", "Add a note after #, or type another game."))
    load, discard = button("load", "Load the text"), button("type", "Show this game instead")
    is_another = board.typed is not None and not board.typed_notes()
    yield row("Your text", (load, savers("the text", "typed"), discard) if is_another else None)
