"""The sentences in which a board says what has happened and what comes next."""

from gamelib._board.controller import Controller
from gamelib._core.options import listing
from gamelib._core.position import CHANCE
from gamelib._core.state import State
from gamelib._core.view import View, plural, view_of


def sentence(text: str) -> str:
    # A cell is "c3", even at the start of a sentence.
    start = text[:1] if text[1:2].isdigit() else text[:1].upper()
    return start + text[1:] + ("" if text.endswith((".", "?")) else ".")


def percent(share: float) -> str:
    return f"{share:.0%}"


def points(before: State, after: State) -> int:
    """What a move was worth to its player."""
    seat = before.player
    return 0 if seat is None or seat == CHANCE else after.scores[seat] - before.scores[seat]


def totals(state: State) -> list[int]:
    """Each side's score: a team's is its players' added up."""
    sides = state.game._sides
    return [sum(state.scores[side::sides]) for side in range(sides)]


def side_name(view: View, side: int) -> str:
    return listing(view.names[side :: view.game._sides], "and")


def last_move(view: View) -> str:
    state, before = view.state, view.state._previous
    if before is None:
        return ""
    earlier = view_of(before, view.names)
    seat, gain = earlier.actor(), points(before, state)
    mover = "Chance" if seat is None else view.names[seat]
    worth = f" for {plural(gain, 'point')}" if gain > 0 else ""
    cost = f" and lost {plural(-gain, 'point')}" if gain < 0 else ""
    return f"{mover} {earlier.describe(state._last)}{worth}{cost}."


def verdict(view: View) -> str:
    state, scores = view.state, sorted(totals(view.state), reverse=True)
    if view.game.seats == 1:
        return f"{'Won' if state.winners else 'Not this time'}, with {plural(scores[0], 'point')}"
    score = "–".join(map(str, scores))
    if not state.winners:
        return f"A draw, {score}"
    names = [view.names[seat] for seat in state.winners]
    return f"{listing(names, 'and')} {'win' if len(names) > 1 else 'wins'}, {score}"


def headline(board: Controller, view: View) -> str:
    session, seat = board.session, view.actor()
    if view.state.over:
        return verdict(view)
    if board.live:
        alone = sum(player.human for player in session.players) == 1
        return "Your turn" if alone or seat is None else f"{view.names[seat]}, your turn"
    mover = "Chance" if seat is None else view.names[seat]
    return f"{mover} is thinking" if session.thinking else f"{mover} to move"


def guidance(board: Controller, view: View) -> str:
    session = board.session
    if view.state.over:
        return view.ending()
    if board.hint_wanted:
        return "Looking for a good move…"
    if board.hint:
        cell = view.cell_of(board.hint)
        return f"Try {board.hint}" + (f": it is ready to place on {cell}." if cell else ".")
    if board.live:
        return view.prompt()
    if not session.at_latest:
        return "This is an earlier position."
    return "Paused." if session.paused else session.note


def tally(board: Controller) -> str:
    """A lone player's count of games, and their record."""
    if not board.counts:
        return ""
    count = board.tallies[board.session.game]
    if board.counted and not count.losses:
        games = f"That win took {plural(count.latest or 1, 'game')}"
    else:
        games = f"Game {count.losses + (not board.counted)}"
    record = f"a win in {plural(count.record, 'game')}" if count.record else "no win yet"
    return f"{games} · Record: {record}"
