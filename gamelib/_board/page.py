"""A whole board as HTML. board.js only patches it into the page, and reports what people do.

Elements keep their places from one repaint to the next, so that the keyboard's focus is not lost.
"""

import contextlib
import functools
import time
import traceback
from collections.abc import Hashable, Iterator, Sequence

from gamelib._board.coach import RatedMove
from gamelib._board.controller import Controller
from gamelib._board.html import Content, Html, button, drawn, icon, icon_button, sentence, svg, tag
from gamelib._board.session import Session
from gamelib._board.setup import in_plain_words, row, subtitle
from gamelib._model import CHANCE, State, listing, plural
from gamelib._pictures.shapes import Box, Circle, Point, Shape, Text, svg_points, text_width
from gamelib._pictures.view import Cell, Refusal, View, team_name, view_of
from gamelib._records import LIMIT

_FINGER = 28  # pixels. A narrow screen scrolls sideways rather than have smaller cells.
#: A rating's colour depends on how far it is behind the best one.
_RATING_PAINTS = (0.03, "accent"), (0.15, "muted"), (2, "alarm")
_KEYBOARD = tag(
    "div.keyboard",
    icon("keys"),
    tag("span.off", "Keys go to the notebook. Click the board to play with the keyboard."),
    tag("span.on", "Keys go to the board. Press Esc to give them back to the notebook."),
)
_KEYS = {
    "Arrows": "move over the board",
    "Enter": "play there",
    "U, I": "undo, redo",
    "H, V": "hint, ratings",
    "Esc": "back to the notebook",
}
# Most cells and moves are the same from one repaint to the next.
_cached_tag = functools.lru_cache(maxsize=4096, typed=True)(tag)
_cached_button = functools.lru_cache(maxsize=1024, typed=True)(button)
_cached_points = functools.lru_cache(maxsize=2048)(svg_points)


def paint(board: Controller) -> tuple[Html, dict[str, str]]:
    """The page, and a preview of each move, so that hovering need not wait for the kernel."""
    try:
        stage = Stage(board)
        return _page(board, stage), {move: stage.preview(move) for move in stage.moves.values()}
    except Exception as error:  # previews run a house rule's own code
        board.jobs.failure, board.dialog = error, ""
        way_out = None if board.session.undo_target() is None else button("undo", "Undo")
        return tag("div.page", _failure(error), way_out), {}


def _page(board: Controller, stage: "Stage") -> Html:
    view, printed = stage.view, board.bots.printout.text
    open_dialog, warning = _dialog(board, view), _pass_warning(view) if board.choosing else ""
    table = tag("div.table", _status(board, view, warning), stage.picture(), stage.tray(warning))
    body = tag("div.body", table, _panel(board, view), inert=bool(open_dialog))
    heading = tag("div.bar", tag("small", "Printed by bots"), button("clear.quiet", "Clear"))
    printout = tag("div.printout", heading, tag("div.printed", tag("pre", printed), tabindex=0))
    return tag(
        "div.page",
        _header(board, view),
        tag("div", _failure(board.jobs.failure)),
        tag("div.main", body, open_dialog),
        _KEYBOARD,
        printed and printout,
        data_serial=board.serial,
        data_ply=board.session.cursor,
        data_waiting=board.session.awaits_person,
        data_over=view.state.over,
        data_may_print=board.bots.thinking and bool(board.own_bots),
    )


def _failure(error: BaseException | None) -> Html | None:
    if error is None:
        return None
    summary = tag("summary", f"{type(error).__name__}: {error}")
    details = tag("details", summary, tag("pre", traceback.format_exception(error)))
    return tag("div.failure", details, icon_button("dismiss", "close", "Dismiss"), role="alert")


# Above the board


def _header(board: Controller, view: View) -> Html:
    def opener(name: str, label: str) -> Html:
        is_open = board.dialog.startswith(name)
        return icon_button("dialog", name, label, "" if is_open else name, aria_expanded=is_open)

    variant = subtitle(view)
    return tag(
        "div.header",
        tag("b.title", type(view.game).__name__),
        tag("span.variant", variant, title=variant),
        tag("div.sign", _sign(board), role="status"),
        opener("sheet", "Scoresheets") if view.has_scoresheets else None,
        opener("setup", "New game"),
        opener("rules", "Rules"),
        opener("record", "Save, open"),
        icon_button("expand", "expand", "Full screen"),
    )


def _sign(board: Controller) -> Content:
    """A game or some moves that are out of sight, and the way back to them."""
    session = board.session
    if not session.at_latest:
        latest = button("go.chip", "To the latest", len(session.line) - 1)
        return tag("span", "An earlier position"), latest
    if key := board.offer():
        words = f"Unfinished: {board.history.games[key].title.partition(' · ')[0]}"
    elif isinstance(old := session.undo_target(), Session):
        words = "Later moves are kept" if old.attempt is session.attempt else "Last game is kept"
    else:
        return None
    return tag("span", words), button("bring_back.chip", "Bring back", key)


def _status(board: Controller, view: View, warning: str) -> Html:
    """Screen readers announce each line of this whenever it changes."""
    headline, problem = _headline(board, view), "" if board.dialog else board.refusal
    if stuck := view.state._why_stuck().replace("`", ""):
        headline, problem = f"{_mover(view)} has no legal move", f"in the rules, {stuck}"
    guidance = sentence(problem) if problem else _guidance(board, view)
    spoken = functools.partial(tag, aria_live="polite", aria_atomic=True)
    return tag(
        "div.status",
        spoken("span.event", _last_move(view)),
        spoken("b.headline", headline, data_thinking=board.bots.thinking),
        spoken("span.guidance.refusal" if problem else "span.guidance", guidance),
        spoken("span.warning", warning),  # it is shown only when the player reaches for Pass
    )


def _last_move(view: View) -> str:
    if (before := view.state._previous) is None:
        return ""
    earlier, gain = view_of(before, view.names), _gain(before, view.state)
    worth = f" {'for' if gain > 0 else 'and lost'} {plural(abs(gain), 'point')}" if gain else ""
    return f"{_mover(earlier)} {earlier.describe(view.state._last)}{worth}."


def _headline(board: Controller, view: View) -> str:
    state, people, mover = view.state, board.session.people, _mover(view)
    if board.session.awaits_person:
        return "Your turn" if len(people) == 1 or view.mover() is None else f"{mover}, your turn"
    if not state.over:
        return f"{mover} is thinking" if board.bots.thinking else f"{mover} to move"
    totals, won = _totals(state), state.winners
    verdict = "You win" if len(people) == 1 and won == tuple(people) else _who_wins(view, state)
    if state.game.seats == 1:
        return f"{verdict if won else 'Not this time'}, with {plural(totals[0], 'point')}"
    sides = sorted(range(len(totals)), key=lambda side: (side not in won, -totals[side]))
    return f"{verdict if won else 'A draw'}, {'–'.join(_number(totals[side]) for side in sides)}"


def _who_wins(view: View, end: State) -> str:
    winners = [view.names[seat] for seat in end.winners]
    return f"{listing(winners, 'and')} {'wins' if len(winners) == 1 else 'win'}"


def _guidance(board: Controller, view: View) -> str:
    if board.notice and not board.dialog:
        return board.notice
    if view.state.over:
        totals = _totals(view.state)
        winning = {totals[seat % len(totals)] for seat in view.state.winners}
        # If the highest score did not win, the player is told why.
        why = "The fewest points win." if winning == {min(totals)} else "Points do not decide it."
        return f"{view.ending()} {why}" if winning - {max(totals)} else view.ending()
    if board.hint_wanted and "ratings" in board.jobs.running:
        return "Looking for a good move…"
    if board.hint:
        cell = view.cell_of(board.hint)
        return f"Try {board.hint}." + (f" Click {cell} to play it." if cell else "")
    if board.session.awaits_person:
        return view.prompt() if board.choosing else view.chance_prompt
    if not board.session.at_latest:
        return "The bots wait while you look back."
    return "Paused." if board.session.paused else board.bots.note


def _pass_warning(view: View) -> str:
    """What a pass would give away, if the player has another move."""
    after, seat = view.after("pass"), view.state.player
    if after is None or after.player == CHANCE or view.state.moves() == ["pass"]:
        return ""
    if after.player is None:
        is_lost = after.winners and seat not in after.winners
        return "Passing ends the game" + (f": {_who_wins(view, after)}." if is_lost else ".")
    replies = sorted(after.moves(), key=lambda move: "@" in move)  # a pass is the likeliest
    with contextlib.suppress(Exception):  # a fault in a rule is shown when play gets there
        for end in map(after.play, replies):
            if after.player in end.winners and seat not in end.winners:
                return f"If you pass, {view.names[after.player]} can end the game and win."
    return ""


class Stage:
    """The board itself, with its cells, previews and ratings, and the buttons below it."""

    def __init__(self, board: Controller) -> None:
        self.board, self.choosing = board, board.choosing
        self.view = view = board.view()
        is_roll = board.session.awaits_person and not self.choosing
        self.rolling = is_roll and not view.state._why_stuck()
        self.tools = view.tools() if self.choosing or view.waiting is not None else []
        self.cells, self.holder, self.large_moves = view.cells(), view.seat, view.has_large_moves()
        self.own = {cell.name: cell for cell in self.cells if cell.seat in (None, self.holder)}
        # What a click on each cell asks for. A pattern that does not fit is previewed too, since
        # it is hard to see where it would land.
        self.moves: dict[str, str] = {}
        for name in self.own if self.choosing else ():
            with contextlib.suppress(Refusal):
                if view.after(move := view.move_at(name)) or self.large_moves:
                    self.moves[name] = move
        # With gravity several cells lead to one move. Only the cell where it lands has a dot.
        legal = ((cell, move) for cell, move in self.moves.items() if view.after(move))
        self.marked = {cell: move for cell, move in legal if view.cell_of(move) == cell}

    def picture(self) -> Html:
        art, hint, cells = self.view.picture(self.choosing), self.board.hint, self.cells
        dots = (Circle(*self._spot(self.own[c]), 6.5, "accent", "paper", 2) for c in self.marked)
        least_width = _FINGER * art.width / (2 * _radius(cells[0])) if cells else 0
        picture = drawn(
            art,
            tag("g", svg(dots), aria_hidden=True),
            tag("g.hinted", hint and self.preview(hint), aria_hidden=True),
            tag("g", data_preview=True, aria_hidden=True),
            tag("g.ratings", svg(self._ratings()), aria_hidden=True),
            tag("g", map(self._cell, cells)),
            tag("g", self._areas()),
            kind="stage",
            style=f"max-width: {art.width / 8:.0f}em; --gl-least: {least_width:.0f}px",
            role="application" if cells else "img",
            aria_label="Board. Arrow keys move, Enter plays." if cells else str(self.view.state),
        )
        return tag("div.pan", picture, data_seat=len(self.own) < len(cells) and str(self.holder))

    def preview(self, move: str) -> Html:
        shapes, gain = self.view.preview(move), _gain(self.view.state, self.view.after(move))
        if gain and (cell := self.own.get(self.view.cell_of(move) or "")):
            (x, y), out = cell.centre, 0.7 * _radius(cell)
            shapes = [*shapes, *_badge(x + out, max(12, y - out), _number(gain, "+"))]
        return svg(shapes)

    def _spot(self, cell: Cell) -> Point:
        """Where a cell's dot or rating goes."""
        return cell.centre[0], cell.centre[1] + self.view.dot_offset

    def _ratings(self) -> Iterator[Shape]:
        """On each cell, the rating of the move that a click would make, or of the best there."""
        view, ratings = self.view, self.board.ratings
        if not (ratings and self.board.ratings_shown):
            return
        # The worst come first here, so that each dictionary ends up with the best.
        rated = {view.cell_of(rating.move): rating for rating in reversed(ratings)}
        if self.choosing:
            best = {view.rating_key(rating.move): rating for rating in reversed(ratings)}
            rated = {c: r for c, m in self.marked.items() if (r := best.get(view.rating_key(m)))}
        for cell in self.cells:
            if (rating := rated.get(cell.name)) and cell.seat in (None, view.mover()):
                behind = 1 if rating.vague else ratings[0].value - rating.value
                paint = next(paint for limit, paint in _RATING_PAINTS if behind < limit)
                text = "low" if rating.vague else f"{rating.value:.0%}"
                yield from _badge(*self._spot(cell), text, paint)

    def _cell(self, cell: Cell) -> Html:
        view, own = self.view, cell.seat in (None, self.holder)
        move, label = self.moves.get(cell.name) if own else None, f"{cell.name}, {cell.holds}"
        label += "" if cell.seat is None else f", {view.names[cell.seat]}’s board"
        if move and (after := view.after(move)):
            gain = _gain(view.state, after)
            label += f". Play {move}" + (f" for {_number(gain, '+')}" if gain else "")
        return _cached_tag(
            "polygon.cell",
            points=_cached_points(cell.outline),
            role="button",
            tabindex=-1,
            aria_label=label,
            data_do="cell",
            data_value=cell.name if cell.seat is None else f"{cell.name} {cell.seat}",
            data_cell=cell.name,
            data_own=own,
            data_move=move,
            data_confirm=bool(move) and self.large_moves,
            data_legal=own and cell.name in self.marked,
            data_hinted=own and self.marked.get(cell.name, "") == self.board.hint,
        )

    def _areas(self) -> Iterator[Html]:
        """The other parts of the picture that can be clicked."""
        if self.rolling and (area := self.view.chance_area()):
            yield tag("polygon.area", points=svg_points(area), data_do="roll", aria_hidden=True)
        for label, _, key, _, area, chosen in (tool for tool in self.tools if tool.area):
            action = {"data_do": "tool", "data_value": label, "data_key": key or None}
            aria = {"aria_label": label, "aria_pressed": chosen, "aria_keyshortcuts": key or None}
            corners = svg_points(area)
            yield tag("polygon.area", points=corners, role="button", tabindex=0, **action, **aria)

    def tray(self, warning: str) -> Html:
        """The tools come first and stay during a bot's turn, so that they do not move about."""
        board, session, buttons = self.board, self.board.session, []
        for label, _, key, picture, _, chosen in self.tools:
            if picture:
                content = drawn(picture), tag("span", label)
                aria = {"aria_label": label, "aria_pressed": chosen}
                buttons.append(_keyed("tool.tool", content, label, key, value=label, **aria))
        moves = self.view.buttons() if self.choosing or buttons else []
        for move in moves:
            is_forced = len(moves) == 1 and not self.tools  # so Enter may play it
            kind = "move.primary" if is_forced or move == board.hint else "move"
            label = move.capitalize().replace(":", " ") if move[:2].isalpha() else move
            key, warns = ("x", bool(warning)) if move == "pass" else ("", False)
            data = {"value": move, "data_primary": is_forced, "data_warns": warns}
            buttons.append(_keyed(kind, label, label, key, aria_disabled=not self.choosing, **data))
        if self.rolling:
            buttons.append(button("roll.primary", self.view.chance_verb, data_primary=True))
        if session.state.over:
            again = button("rematch.primary", "Rematch" if session.game.seats > 1 else "Next game")
            buttons += [again, button("tab", "Review the game", "review")]
        elif not session.awaits_person and (session.paused or not session.at_latest):
            label = "Resume" if session.at_latest else "Play on from here"
            buttons.append(button("resume", (icon("play"), label)))
        elif not session.people:
            buttons.append(button("pause", (icon("pause"), "Pause")))
        if not (session.people or session.state.over):
            buttons.append(button("step", (icon("last"), "Step")))
        return tag("div.tray", buttons, role="group", aria_label="Actions")


def _keyed(kind: str, content: Content, label: str, key: str, **attributes: object) -> Html:
    """A button that a key may also press."""
    title = f"{label} ({key.upper()})" if key else None
    return button(kind, content, data_key=key or None, title=title, **attributes)


def _radius(cell: Cell) -> float:
    return max(y - cell.centre[1] for _, y in cell.outline)


def _badge(x: float, y: float, text: str, paint: str = "ink") -> list[Shape]:
    width = text_width(text, 14) + 14
    box = Box(x - width / 2, y - 11, width, 22, 11, paint, "paper", 1.5)
    return [box, Text(x, y, text, 14, "paper", bold=True)]


# Beside the board


def _panel(board: Controller, view: View) -> Html:
    def action(name: str, key: str, **state: object) -> Html:
        label = name.capitalize()
        return _keyed(f"{name}.stack", (icon(name), label), label, key, **state)

    actions = [
        action("undo", "u", aria_disabled=board.session.undo_target() is None),
        action("redo", "i", aria_disabled=board.session.redo_target() is None),
        action("hint", "h", aria_disabled=not board.choosing or bool(view.state._why_stuck())),
        action("ratings", "v", aria_pressed=board.ratings_shown),
    ]
    seats = [_seat(board, view, seat) for seat in range(view.game.seats)]
    memory = view.state.memory.items() if view.game._view else ()  # a board of text shows it
    return tag(
        "div.panel",
        tag("div.seats", seats, data_many=len(seats) > 2),
        tag("div.totals", _teams(view), _tally(board) if board.session.attempt.counts else None),
        tag("div.memory", (tag("span", f"{name}: ", tag("b", str(v))) for name, v in memory)),
        tag("div.best", _best_moves(board, view) if board.ratings_shown else None),
        _tabs(board, view),
        _slider(board.session.cursor, len(board.session.line) - 1),
        tag("div.actions", actions),
    )


def _seat(board: Controller, view: View, seat: int) -> Html:
    player, sides, card = board.session.players[seat], view.game._sides, view.card(seat)
    notes = {
        player.kind: player.name and not player.human,
        "you": not player.name and board.session.people == [seat],
        "weaker here": board.bots.note and player.agent in ("easy", "medium", "hard"),
        team_name(view.person(seat), sides): sides < view.game.seats,
    }
    flag = view.flag(seat, "winner")
    return tag(
        "div.seat",
        None if view.draft_pool else drawn(view.icon(seat), kind="emblem"),  # its card has colours
        tag("span.name", view.names[seat], tag("small", " · ".join(filter(notes.get, notes)))),
        tag("span.flag", flag),
        tag("b.score", _number(view.state.scores[seat]), title="Points"),
        drawn(card, kind="card") if card else None,
        role="group",
        aria_label=view.names[seat],
        data_flag=flag,
    )


def _teams(view: View) -> Iterator[Html]:
    totals, sides = _totals(view.state), view.game._sides
    for team in range(sides) if sides < view.game.seats else ():
        total = _number(totals[(team - view.first) % sides])
        yield tag("span", team_name(team, sides).title() + " ", tag("b", total))


def _tally(board: Controller) -> str:
    """A lone player's count of games, and their record."""
    attempt = board.session.attempt
    losses, wins = board.history.tally(attempt)
    games = f"Game {losses + (attempt.won is None)}" + (", with help" if attempt.helped else "")
    if board.session.state.winners and attempt.helped:
        games = "A win with help sets no record"
    elif attempt.won and wins and not losses:
        games = f"That win took {plural(wins[-1], 'game')}"
    record = f"a win in {plural(min(wins), 'game')}" if wins else "no win yet"
    return f"{games} · Record: {record}"


def _best_moves(board: Controller, view: View) -> Content:
    if not (ratings := board.ratings):
        is_busy = "ratings" in board.jobs.running
        return tag("small", "Rating the moves…" if is_busy else "Shown on your turn")
    distinct: dict[Hashable, RatedMove] = {}  # in Terzetto, one move for each place
    for rating in ratings:
        distinct.setdefault(view.rating_key(rating.move), rating)
    best, chips = [rating for rating in [*distinct.values()][:3] if not rating.vague], []
    for move, value, *_ in best:
        parts = move, tag("b", f"{value:.0%}")
        chips += [button("show.chip", parts, move) if board.choosing else tag("span.rated", parts)]
    method = "solved" if all(rating.exact for rating in best) else "estimated"
    draws = " A draw counts as half." if view.game.seats > 1 else ""
    held = view.in_hand() if board.choosing else ""
    note = f"{_mover(view)}’s chances of winning.{draws}"
    note += f" The cells are rated for {held}." if held else ""
    return tag("small", f"Best moves, {method}"), chips, tag("small", note)


def _tabs(board: Controller, view: View) -> Html:
    session, rounds = board.session, _rounds(board.session.line)
    content: Content = _moves(session, rounds)
    if board.tab == "points":
        content = list(_points(session, rounds)) or tag("p.empty", "Nobody has scored yet.")
    elif board.tab == "review" and board.review:
        content = board.review.report(view, session.cursor)
    elif not rounds:  # until there are moves to list, a newcomer is told the aim
        more = button("dialog", (icon("rules"), "How to play"), "rules")
        content = tag("div.welcome", tag("p", view.rules()[0][1]), more)
    offered = {"moves": True, "points": view.lists_points, "review": session.line[-1].over}
    names = filter(offered.get, offered)
    tabs = (button("tab.tab", n.capitalize(), n, aria_pressed=n == board.tab) for n in names)
    return tag("div.tabbed", tag("div.tabs", tabs), tag(f"div.leaf.{board.tab}", content))


def _rounds(line: Sequence[State]) -> dict[int, tuple[int, int]]:
    """For the ply that each player's move led to: the round, counted from 1, and the seat."""
    rounds, count, last_seat = {}, 0, line[0].game.seats
    for ply, before in enumerate(line[:-1], 1):
        if (seat := before.player or 0) != CHANCE:
            count, last_seat = count + (seat <= last_seat), seat
            rounds[ply] = count, seat
    return rounds


def _moves(session: Session, rounds: dict[int, tuple[int, int]]) -> Html:
    """The slider does the same as these buttons, so they are not tab stops."""
    line, seats, rows = session.line, session.game.seats, dict[int, list[Html]]()
    current = max((ply for ply in rounds if ply <= session.cursor), default=0)
    for ply, (count, seat) in rounds.items():
        move, gain = line[ply]._last, _gain(line[ply - 1], line[ply])
        content = move, _cached_tag("b", _number(gain, "+")) if gain else None
        more = {"aria_current": ply == current, "tabindex": -1, "title": move}
        cells = rows.setdefault(count, [_cached_tag("span")] * seats)
        cells[seat] = _cached_button("go.move", content, ply, **more)
    items = (_cached_tag("li", _cached_tag("i", str(n)), *cells) for n, cells in rows.items())
    is_dense = seats > 3 or any(len(line[ply]._last) > 11 for ply in rounds)
    return tag("ol.rounds", items, data_dense=is_dense)


def _points(session: Session, rounds: dict[int, tuple[int, int]]) -> Iterator[Html]:
    """Every point of the whole game, whichever position is on show."""
    views = (view_of(state, first=session.seating.first) for state in session.line)
    entries = [(ply, *entry) for ply, view in enumerate(views) for entry in view.points_scored()]
    current = max((ply for ply, *_ in entries if ply <= session.cursor), default=0)
    for ply, seat, picture, text in entries:
        count = tag("i", str(rounds[ply][0]) if ply in rounds else "")
        content = count, tag("span.name", session.names[seat]), text, drawn(picture)
        yield button("go.entry", content, ply, tabindex=-1, aria_current=ply == current)


def _slider(ply: int, last: int) -> Html:
    def jump(name: str, label: str, to: int) -> Html:
        return icon_button("go", name, label, to, aria_disabled=to == ply)

    aria = {"aria_label": "Position in the game", "aria_valuetext": f"{ply} of {last}"}
    return tag(
        "div.slider",
        jump("first", "To the start", 0),
        jump("back", "Back one move", max(0, ply - 1)),
        tag("input", type="range", min=0, max=last, value=ply, data_input="go", **aria),
        jump("next", "Forward one move", min(ply + 1, last)),
        jump("last", "To the latest move", last),
    )


# Dialogs, which open over the board


def _dialog(board: Controller, view: View) -> Html | None:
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
    head, foot = tag("div.bar", tag("b.title", title), close), tag("div.bar", message, action)
    parts = head, tag("div.dialog-body", content, tabindex=-1), foot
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


# Scores and names


def _gain(before: State, after: State | None) -> float:
    """What a move was worth to its player."""
    if after is None or (seat := before.player) is None or seat == CHANCE:
        return 0
    return after.scores[seat] - before.scores[seat]


def _totals(state: State) -> list[float]:
    """Each side's score. A team's is the sum of its players' scores."""
    return [sum(state.scores[side :: state.game._sides]) for side in range(state.game._sides)]


def _number(points: float, sign: str = "") -> str:
    """A score may be a fraction, but 3.0 is shown as 3."""
    return f"{round(points, 6):{sign}.12g}"


def _mover(view: View) -> str:
    return "Chance" if (seat := view.mover()) is None else view.names[seat]
