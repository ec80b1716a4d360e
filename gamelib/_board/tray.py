"""The controls below the board: what is in hand, moves that name no cell, and what comes next."""

from collections.abc import Iterator

from gamelib._board.controller import Controller
from gamelib._board.html import Html, button, drawn, icon, tag
from gamelib._board.session import Session
from gamelib._board.stage import Stage


def tray(board: Controller, stage: Stage) -> Html:
    """The tools come first and stay put, so that the keyboard's focus outlasts a bot's turn."""
    controls = [*_tools(stage), *_moves(board, stage), *_flow(board.session, board.live)]
    return tag("div.tray", controls, role="group", aria_label="Actions")


def _tools(stage: Stage) -> Iterator[Html]:
    for tool in stage.tools:
        if tool.picture:
            yield button(
                "tool",
                drawn(tool.picture),
                tag("span", tool.label),
                value=tool.label,
                style="tool",
                aria_label=tool.label,
                aria_pressed=tool.chosen,
                data_key=tool.key,
                title=f"{tool.label} ({tool.key.upper()})",
            )


def _moves(board: Controller, stage: Stage) -> Iterator[Html]:
    view = stage.view
    if stage.rolling:
        yield button("roll", view.chance_verb, style="primary", data_primary=True)
    # While a person waits, these keep their places, so that the colours do not move.
    moves = view.buttons() if stage.choosing or any(t.picture for t in stage.tools) else []
    forced = len(moves) == 1 and not stage.tools
    for move in moves:
        yield button(
            "move",
            move.capitalize() if move.isalpha() and move.islower() else move,
            value=move,
            style="primary" if forced or move == board.hint else "",
            aria_disabled=not stage.choosing,
            data_primary=forced,
            data_key="x" if move == "pass" else None,
        )


def _flow(session: Session, live: bool) -> Iterator[Html]:
    if session.state.over:
        yield button(
            "rematch", "Rematch" if session.game.seats > 1 else "Next game", style="primary"
        )
        yield button("tab", "Review the game", value="review")
    elif not live and (session.paused or not session.at_latest):
        yield button("resume", icon("play"), "Resume" if session.at_latest else "Play on from here")
    elif not session.has_people:
        yield button("pause", icon("pause"), "Pause")
    if not (session.has_people or session.state.over):
        yield button("step", icon("last"), "Step")
