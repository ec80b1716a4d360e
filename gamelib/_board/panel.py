"""The column beside the board: the players, the moves so far, and the ways back through them."""

import itertools
from collections.abc import Iterator

from gamelib._board import review, wording
from gamelib._board.controller import Controller
from gamelib._board.html import Content, Html, button, drawn, icon, tag
from gamelib._board.session import Session
from gamelib._core.game import sides_of
from gamelib._core.position import CHANCE
from gamelib._core.state import last_move
from gamelib._pictures.view import Entry, View


def panel(board: Controller, view: View) -> Html:
    return tag(
        "div.panel",
        tag("div.seats", (_seat(board, view, seat) for seat in range(view.game.seats))),
        tag("div.totals", _teams(view), wording.tally(board)),
        tag("div.best", _best_moves(board)),
        _tabs(board, view),
        _slider(board.session),
        _actions(board, view),
    )


def _seat(board: Controller, view: View, seat: int) -> Html:
    state, player, sides = view.state, board.session.players[seat], sides_of(view.game)
    notes = [] if player.human or not player.name else [player.kind]
    if player.human and not player.name and sum(p.human for p in board.session.players) == 1:
        notes.append("you")
    if sides < view.game.seats:
        notes.append(f"team {seat % sides + 1}")
    active, won = seat == view.actor(), seat in state.winners
    case = view.case(seat)
    return tag(
        "div.seat" + ".active" * active + ".won" * won,
        None if case and view.case_shows_emblem else drawn(view.emblem(seat), kind="emblem"),
        tag("span.name", view.names[seat], tag("small", " · ".join(notes))),
        tag("span.flag", "winner" if won else "to move" if active else ""),
        tag("b.score", str(state.scores[seat]), title="Points"),
        drawn(case, kind="case") if case else None,
        role="group",
        aria_label=view.names[seat],
    )


def _teams(view: View) -> Iterator[Html]:
    if sides_of(view.game) < view.game.seats:
        for side, total in enumerate(wording.totals(view.state)):
            yield tag("span", f"Team {side + 1} ", tag("b", str(total)))


def _best_moves(board: Controller) -> Iterator[Content]:
    ratings = board.coach.ratings
    if not board.overlay:
        return
    exact = ratings and all(rating.exact for rating in ratings[:3])
    heading = "Best moves, solved" if exact else "Best moves, estimated"
    idle = "Rating the moves…" if board.coach.busy else "Moves are rated on your turn"
    yield tag("small", heading if ratings else idle, title="Expected result; a draw is a half")
    for rating in (ratings or [])[:3]:
        value = tag("b", wording.percent(rating.value))
        yield button("show", rating.move, value, value=rating.move, style="chip")


def _tabs(board: Controller, view: View) -> Html:
    session = board.session
    names = {"moves": "Moves"}
    if view.keeps_chronicle:
        names["chronicle"] = "Chronicle"
    if session.line[-1].over:
        names["review"] = "Review"
    content: Content = _moves(session) if _has_turns(session) else _welcome(view)
    if board.tab == "chronicle":
        content = _chronicle(view, view.chronicle())
    elif board.tab == "review" and board.review:
        content = review.report(board.review, view, session.cursor)
    tabs = [
        button("tab", name, value=tab, style="tab", aria_pressed=tab == board.tab)
        for tab, name in names.items()
    ]
    return tag("div.tabbed", tag("div.tabs", tabs), tag(f"div.leaf.{board.tab}", content))


def _has_turns(session: Session) -> bool:
    return any(state.player != CHANCE for state in session.line[:-1])


def _welcome(view: View) -> Html:
    """Until there are moves to list, a newcomer is told the aim."""
    _, aim = view.rules()[0]
    more = button("dialog", icon("rules"), "How to play", value="rules")
    return tag("div.welcome", tag("p", aim), more)


def _moves(session: Session) -> Html:
    """A row for each round, and a column for each seat. Rolls are only steps of the slider."""
    rows: list[dict[int, Html]] = []
    steps = enumerate(itertools.pairwise(session.line), 1)
    turns = [(ply, before, after) for ply, (before, after) in steps if before.player != CHANCE]
    current = max((ply for ply, *_ in turns if ply <= session.cursor), default=0)
    for ply, before, after in turns:
        seat, gain = before.player or 0, wording.points(before, after)
        if not rows or seat <= max(rows[-1]):
            rows.append({})
        rows[-1][seat] = button(
            "go",
            last_move(after),
            tag("b", f"{gain:+}") if gain else None,
            value=ply,
            style="move" + ".long" * (len(last_move(after)) > 11),
            aria_current=ply == current,
            tabindex=-1,  # the slider does the same, without a tab stop for every move
            title=last_move(after),
        )
    seats = range(session.game.seats)
    lines = [
        tag("li", tag("i", str(number)), (row.get(seat) or tag("span") for seat in seats))
        for number, row in enumerate(rows, 1)
    ]
    return tag(f"ol.rounds.of-{len(seats)}", lines)


def _chronicle(view: View, entries: list[Entry]) -> Html:
    if not entries:
        return tag("p.empty", "Nobody has scored yet.")
    lines = [
        button(
            "go",
            tag("i", str(entry.ply)),
            tag("span.name", view.names[entry.seat]),
            entry.text,
            drawn(entry.picture),
            value=entry.ply,
            style="entry",
            tabindex=-1,
            aria_current=entry is entries[-1],
        )
        for entry in entries
    ]
    return tag("div", lines)


def _slider(session: Session) -> Html:
    ply, last = session.cursor, len(session.line) - 1

    def jump(name: str, label: str, to: int) -> Html:
        to = max(0, min(to, last))
        attributes = {"aria_label": label, "title": label, "aria_disabled": to == ply}
        return button("go", icon(name), value=to, style="quiet", **attributes)

    slider = tag(
        "input",
        type="range",
        min=0,
        max=last,
        value=ply,
        data_change="go",
        aria_label="Position in the game",
        aria_valuetext=f"{ply} of {last}",
    )
    return tag(
        "div.slider",
        jump("first", "To the start", 0),
        jump("back", "Back one move", ply - 1),
        slider,
        jump("next", "Forward one move", ply + 1),
        jump("last", "To the latest move", last),
    )


def _actions(board: Controller, view: View) -> Html:
    def action(name: str, label: str, picture: str, key: str, **state: object) -> Html:
        title = f"{label} ({key.upper()})"
        return button(name, icon(picture), label, style="stack", data_key=key, title=title, **state)

    session, choosing = board.session, board.live and view.state.player != CHANCE
    return tag(
        "div.actions",
        action("undo", "Undo", "undo", "u", aria_disabled=session.undo_target() is None),
        action("redo", "Redo", "redo", "i", aria_disabled=session.at_latest),
        action("hint", "Hint", "hint", "h", aria_disabled=not choosing),
        action("overlay", "Ratings", "ratings", "v", aria_pressed=board.overlay),
    )
