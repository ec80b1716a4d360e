"""The board itself, with its cells, previews and ratings, and the tray of controls below it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from gamelib._board import wording
from gamelib._board.controller import Controller
from gamelib._board.html import Content, Html, button, drawn, icon, tag
from gamelib._core.position import CHANCE
from gamelib._core.state import IllegalMove
from gamelib._pictures import svg
from gamelib._pictures.shapes import Box, Circle, Line, Point, Shape, Text, text_width
from gamelib._pictures.view import Cell, Refusal, View

if TYPE_CHECKING:
    from gamelib._bots.advice import Rating

_FEW_VISITS = 40


class Stage:
    def __init__(self, board: Controller, view: View) -> None:
        self.board, self.view = board, view
        self.live = board.live
        self.rolling = self.live and view.state.player == CHANCE
        self.choosing = self.live and not self.rolling
        self.tools = view.tools() if self.choosing else []
        self.cells = view.cells()
        self.art = view.stage(self.choosing)
        self.wide = bool(self.cells) and self.art.width > 1.5 * self.art.height
        actor = view.actor() or 0
        self.own = [cell for cell in self.cells if cell.seat in (None, actor)]
        self.moves = dict(self._moves()) if self.choosing else {}
        # Under gravity several cells lead to one move; only the one where it lands is marked.
        self.marked = {
            cell: move
            for cell, move in self.moves.items()
            if view.cell_of(move) == cell and view.is_legal(move)
        }

    def _moves(self) -> Iterator[tuple[str, str]]:
        for cell in self.own:
            try:
                yield cell.name, self.view.move_at(cell.name)
            except Refusal:
                continue

    def picture(self) -> Html:
        """Layers keep their places from one repaint to the next, so that focus is never lost."""
        return drawn(
            self.art,
            tag("g", self._marks(), aria_hidden=True),
            tag("g", self._ghosts(), aria_hidden=True),
            tag("g.ratings", Html(svg.themed(self._ratings())), aria_hidden=True),
            tag("g", map(self._cell, self.cells)),
            tag("g", self._areas()),
            kind="stage",
            style=f"max-width: {self.art.width / 8:.0f}em",  # a small board need not be huge
            role="application" if self.cells else "img",
            aria_label="Board. Arrow keys move, Enter plays."
            if self.cells
            else str(self.view.state),
            data_confirm=not self.view.one_cell_moves,
        )

    def _marks(self) -> Html:
        marked = (cell for cell in self.own if cell.name in self.marked)
        return Html(svg.themed(shape for cell in marked for shape in _mark(cell)))

    def _ghosts(self) -> Iterator[Html]:
        """Every preview is sent along, so that hovering needs no word from the kernel."""
        cells = {cell.name: cell for cell in self.own}
        for move in dict.fromkeys(self.moves.values()):
            shapes, gain = self.view.ghost(move), self._gain(move)
            if gain and (cell := cells.get(self.view.cell_of(move) or "")):
                x, y = cell.centre
                shapes.extend(_badge(x + _reach(cell), max(12, y - _reach(cell)), f"{gain:+}"))
            hinted = "hinted" if move == self.board.hint else ""
            if shapes:
                yield tag(f"g.ghost.{hinted}", Html(svg.themed(shapes)), data_ghost=move)

    def _gain(self, move: str) -> int:
        after = self.view.outcome(move)
        return 0 if isinstance(after, IllegalMove) else wording.points(self.view.state, after)

    def _rated(self, ratings: Sequence[Rating]) -> dict[str, Rating]:
        """For each cell, the rating of the move that a click would make, or else the best there."""
        view = self.view
        if not self.choosing:
            return {view.cell_of(rating.move) or "": rating for rating in reversed(ratings)}
        best = {view.likeness(rating.move): rating for rating in reversed(ratings)}
        alike = {cell: view.likeness(move) for cell, move in self.marked.items()}
        return {cell: best[key] for cell, key in alike.items() if key in best}

    def _ratings(self) -> Iterator[Shape]:
        ratings = (self.board.coach.ratings or []) if self.board.overlay else []
        rated = self._rated(ratings)
        for cell in self.own:
            if cell.name in rated:
                x, y = cell.centre
                below = 1.15 * _reach(cell) if cell.dot else 0  # clear of the pieces there
                yield from _badge(x, y + below, *_grade(rated[cell.name], ratings[0]))

    def _cell(self, cell: Cell) -> Html:
        own = cell.seat in (None, self.view.actor() or 0)
        move = self.moves.get(cell.name) if own else None
        legal = move is not None and self.view.is_legal(move)
        label = f"{cell.name}, {cell.holds}"
        if cell.seat is not None:
            label += f", {self.view.names[cell.seat]}’s board"
        if move and legal:
            gain = self._gain(move)
            label += f". Play {move}" + (f" for {gain:+}" if gain else "")
        return tag(
            "polygon.cell",
            points=svg.path(cell.outline),
            role="button",
            tabindex=-1,
            aria_label=label,
            data_do="cell",
            data_value=cell.name if cell.seat is None else f"{cell.name} {cell.seat}",
            data_cell=cell.name,
            data_own=own,
            data_move=move,
            data_legal=legal and cell.name in self.marked,
            data_hinted=legal and move == self.board.hint and cell.name in self.marked,
        )

    def _areas(self) -> Iterator[Html]:
        if self.rolling and (area := self.view.chance_area()):
            yield _area(area, "roll", aria_hidden=True)  # the tray has the same control
        for tool in self.tools:
            if tool.area:
                yield _area(
                    tool.area,
                    "tool",
                    data_value=tool.label,
                    data_key=tool.key or None,
                    role="button",
                    tabindex=0,
                    aria_label=tool.label,
                    aria_pressed=tool.chosen,
                    aria_keyshortcuts=tool.key or None,
                )

    def tray(self) -> Html:
        return tag("div.tray", self._hand(), self._flow(), role="group", aria_label="Actions")

    def _hand(self) -> Iterator[Content]:
        if self.rolling:
            yield button("roll", self.view.chance_verb, style="primary", data_primary=True)
        for tool in self.tools:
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
        moves = self.view.buttons() if self.choosing else []
        forced = len(moves) == 1 and not self.tools
        for move in moves:
            yield button(
                "move",
                move.capitalize() if move.isalpha() and move.islower() else move,
                value=move,
                style="primary" if forced or move == self.board.hint else "",
                data_primary=forced,
                data_key="x" if move == "pass" else None,
            )

    def _flow(self) -> Iterator[Content]:
        session, state = self.board.session, self.view.state
        if state.over:
            again = "Rematch" if session.game.seats > 1 else "Next game"
            yield button("rematch", again, style="primary")
            yield button("tab", "Review the game", value="review")
        elif not self.live and (session.paused or not session.at_latest):
            label = "Resume" if session.at_latest else "Play on from here"
            yield button("resume", icon("play"), label)
            if not session.has_people:
                yield button("step", icon("last"), "Step")
        elif not session.has_people:
            yield button("pause", icon("pause"), "Pause")
            yield button("step", icon("last"), "Step")


def _area(outline: Sequence[Point], action: str, **attributes: object) -> Html:
    return tag("polygon.area", points=svg.path(outline), data_do=action, **attributes)


def _grade(rating: Rating, best: Rating) -> tuple[str, str]:
    """A rating's words and paint. The mean of a handful of tries is no number to show."""
    if not rating.exact and rating.visits < min(_FEW_VISITS, best.visits / 10):
        return "low", "alarm"
    behind = best.value - rating.value
    paint = "accent" if behind < 0.03 else "muted" if behind < 0.15 else "alarm"
    return wording.percent(rating.value), paint


def _mark(cell: Cell) -> list[Shape]:
    if cell.dot is None:
        return [Circle(*cell.centre, 7, "accent", "paper", 2)]
    x, y = cell.dot  # among pieces, a plain dot would pass for one
    arms = [(x - 4, y), (x + 4, y), (x, y), (x, y - 4), (x, y + 4)]
    return [Circle(x, y, 8.5, "paper", "accent", 1.2), Line(arms, "accent", 2)]


def _reach(cell: Cell) -> float:
    return 0.7 * max(y - cell.centre[1] for _, y in cell.outline)


def _badge(x: float, y: float, text: str, paint: str = "ink") -> list[Shape]:
    width = text_width(text, 14) + 14
    return [
        Box(x - width / 2, y - 11, width, 22, 11, paint, "paper", 1.5),
        Text(x, y, text, 14, "paper", bold=True),
    ]
