"""A whole board as markup. The script in static/ only patches it in and reports events."""

from typing import NamedTuple

from gamelib._board import phrases, wording
from gamelib._board.controller import Controller
from gamelib._board.dialogs import dialog
from gamelib._board.html import Html, button, drawn, icon, join, tag
from gamelib._board.jobs import Failure
from gamelib._board.panel import panel
from gamelib._board.stage import Stage
from gamelib._board.tray import tray
from gamelib._pictures.view import View


class Painting(NamedTuple):
    page: Html
    #: Each move's look, as SVG. Hovering then needs no word from the kernel, and no hidden nodes.
    previews: dict[str, str]


def paint(board: Controller) -> Painting:
    try:
        stage = Stage(board, board.view())
        return Painting(_page(board, stage), stage.previews())
    except Exception as error:  # previews run a house rule's own code
        board.jobs.fail(error)
        board.dialog = ""  # if that was the cause, dismissing the error brings the game back
        way_out = button("undo", "Undo") if board.shelf.can_undo() else None
        return Painting(tag("div.page", _failure(board.jobs.failure), way_out), {})


def sheets(board: Controller) -> Html:
    """What lies below the page. It is large, so it is sent apart and never delays a move."""
    with board.jobs.lock:
        pictures = board.view().sheets()
    return join(
        tag("div.sheet", tag("b", heading), drawn(picture)) for heading, picture in pictures
    )


def _page(board: Controller, stage: Stage) -> Html:
    view = stage.view
    open_dialog = dialog(board, view)
    covered = open_dialog is not None
    table = tag("div.table", _status(board, view), stage.picture(), tray(board, stage))
    return tag(
        "div.page",
        _header(board, view),
        tag("div", _failure(board.jobs.failure)),
        tag(
            "div.main",
            tag("div.body" + ".wide" * stage.wide, table, panel(board, view), inert=covered),
            tag("div.veil", open_dialog) if covered else None,
        ),
        _printout(board.bots.printout.text),
        data_serial=board.serial,
        data_ply=board.session.cursor,
        data_waiting=board.live,
        data_over=view.state.over,
        data_may_print=board.bots.is_users,
    )


def _header(board: Controller, view: View) -> Html:
    def opener(name: str, picture: str, label: str) -> Html:
        is_open = board.dialog == name
        contents = icon(picture), tag("span", label)
        value = "" if is_open else name
        return button(
            "dialog", contents, value=value, style="quiet", aria_label=label, aria_expanded=is_open
        )

    variant = phrases.subtitle(view)
    return tag(
        "div.header",
        tag("b.title", type(view.game).__name__),
        tag("span.variant", variant, title=variant),
        tag("div.sign", _sign(board), role="status"),
        opener("setup", "new", "New game"),
        opener("rules", "rules", "Rules"),
        opener("record", "record", "Save, open"),
        button(
            "expand", icon("expand"), style="quiet", aria_label="Full screen", title="Full screen"
        ),
    )


def _sign(board: Controller) -> list[Html]:
    """Whatever is out of sight, and the way back to it."""
    session = board.session
    if not session.at_latest:
        latest = button("go", "To the latest", value=len(session.line) - 1, style="chip")
        return [tag("span", "An earlier position"), latest]
    if swap := board.shelf.swap_to_undo():
        return [tag("span", swap.sign), button("bring_back", "Bring back", style="chip")]
    return []


def _printout(text: str) -> Html | None:
    if not text:
        return None
    head = tag("div", tag("small", "Printed by bots"), button("clear", "Clear", style="quiet"))
    return tag("div.printout", head, tag("div.printed", tag("pre", "\n" + text), tabindex=0))


def _status(board: Controller, view: View) -> Html:
    """Screen readers announce each line of this whenever it changes."""
    refusal = "" if board.dialog else board.refusal
    mood = (
        "over" if view.state.over else "yours" if board.live else "thinking" * board.bots.thinking
    )
    guidance = phrases.sentence(refusal) if refusal else wording.guidance(board, view)
    warning = wording.pass_warning(view) if board.choosing and not refusal else ""
    return tag(
        f"div.status.{mood}",
        tag("span.event", wording.latest_event(view), aria_live="polite", aria_atomic=True),
        tag("b.headline", wording.headline(board, view), aria_live="polite", aria_atomic=True),
        tag(
            "span.guidance" + ".refusal" * bool(refusal),
            guidance,
            warning and tag("span.warning", " ", warning),
            aria_live="polite",
            aria_atomic=True,
        ),
    )


def _failure(failure: Failure | None) -> Html | None:
    if failure is None:
        return None
    details = tag("details", tag("summary", failure.summary), tag("pre", failure.details))
    close = button("dismiss", icon("close"), style="quiet", aria_label="Dismiss")
    return tag("div.failure", details, close, role="alert")
