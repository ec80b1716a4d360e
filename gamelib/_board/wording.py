"""The sentences in which a board says what has happened and what comes next."""

from collections.abc import Sequence

from gamelib._board.controller import Controller
from gamelib._core.game import sides_of
from gamelib._core.options import listing
from gamelib._core.position import CHANCE
from gamelib._core.state import State, last_move, state_before
from gamelib._pictures.view import View, plural, view_of
from gamelib._records.values import write_value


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
    sides = sides_of(state.game)
    return [sum(state.scores[side::sides]) for side in range(sides)]


def side_name(view: View, side: int) -> str:
    return listing(view.names[side :: sides_of(view.game)], "and")


def subtitle(view: View) -> str:
    """The nearest named variant, and any options beyond it."""
    options = view.game.options
    fitting = [name for name, part in view.variants.items() if part.items() <= options.items()]
    name = max(fitting, key=lambda name: len(view.variants[name]), default="")
    extras = [
        view.label(option).lower() + ("" if value is True else f": {write_value(value)}")
        for option, value in options.items()
        if option not in view.variants.get(name, ())
    ]
    return " · ".join(filter(None, [name, *extras]))


def latest_event(view: View) -> str:
    state, before = view.state, state_before(view.state)
    if before is None:
        return ""
    earlier = view_of(before, view.names)
    seat, gain = earlier.actor(), points(before, state)
    mover = "Chance" if seat is None else view.names[seat]
    worth = f" for {plural(gain, 'point')}" if gain > 0 else ""
    cost = f" and lost {plural(-gain, 'point')}" if gain < 0 else ""
    return f"{mover} {earlier.describe(last_move(state))}{worth}{cost}."


def verdict(view: View, people: Sequence[int]) -> str:
    state, scores = view.state, sorted(totals(view.state), reverse=True)
    yours = len(people) == 1 and state.winners == tuple(people)
    if view.game.seats == 1:
        won = "You win" if yours else "Won"
        return f"{won if state.winners else 'Not this time'}, with {plural(scores[0], 'point')}"
    score = "–".join(map(str, scores))
    if not state.winners:
        return f"A draw, {score}"
    if yours:
        return f"You win, {score}"
    names = [view.names[seat] for seat in state.winners]
    return f"{listing(names, 'and')} {'win' if len(names) > 1 else 'wins'}, {score}"


def headline(board: Controller, view: View) -> str:
    session, seat = board.session, view.actor()
    people = [seat for seat, player in enumerate(session.players) if player.human]
    if view.state.over:
        return verdict(view, people)
    if board.live:
        alone = len(people) == 1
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
        return f"Try {board.hint}." + (f" Choose {cell}, outlined, to play it." if cell else "")
    if board.live:
        return view.chance_prompt if view.state.player == CHANCE else view.prompt()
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
