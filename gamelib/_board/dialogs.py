"""What opens over the board: the set-up form, the rules, and saving and loading."""

from collections.abc import Iterable, Iterator
from typing import Any

from gamelib._board import wording
from gamelib._board.controller import Controller
from gamelib._board.html import Content, Html, button, drawn, icon, tag
from gamelib._board.players import LONGEST_NAME, Player, names_of
from gamelib._board.setup import Setup
from gamelib._core.game import choices_of, defaults_of, sides_of
from gamelib._pictures.view import Draft, View
from gamelib._records import LIMIT

_KEYS = {
    "Arrows": "move over the board",
    "Enter": "play there",
    "U, I": "undo, redo",
    "H, V": "hint, ratings",
}


def dialog(board: Controller, view: View) -> Html | None:
    if board.dialog == "setup" and board.setup:
        start = button("start", "Start", style="primary", aria_disabled=bool(board.setup.problem))
        return _frame("New game", _setup(board.setup), board.setup.problem, start)
    if board.dialog == "rules":
        done = button("dialog", "Back to the game", style="primary")
        return _frame(f"How to play {type(view.game).__name__}", _rules(view), "", done)
    if board.dialog == "record":
        load = button("load", "Load the text", style="primary")
        return _frame("Save or open a game", _record(board), board.refusal, load, board.notice)
    return None


def _frame(title: str, content: Content, problem: str, action: Html, notice: str = "") -> Html:
    close = button("dialog", icon("close"), style="quiet", aria_label="Close", data_key="escape")
    message = tag(
        "p.problem" if problem else "p",
        problem and wording.sentence(problem),
        notice,
        role="status",
    )
    return tag(
        "div.dialog",
        tag("div.dialog-head", tag("b", title), close),
        tag("div.dialog-body", content, tabindex=-1),
        tag("div.dialog-foot", message, action),
        role="dialog",
        aria_label=title,
    )


def _rules(view: View) -> Iterator[Html]:
    sections = [(tag("dt", heading), tag("dd", text)) for heading, text in view.rules()]
    keys = [tag("span", tag("kbd", key), meaning) for key, meaning in (_KEYS | view.keys).items()]
    yield tag("dl.rules", sections, tag("dt", "Keyboard"), tag("dd.keys", keys))
    yield tag("p.empty", view.credit)


def _record(board: Controller) -> Iterator[Html]:
    yield _row(
        "This game",
        button("download", "Download", value=".txt"),
        button("save", "Save beside the notebook"),
    )
    yield _row(
        "This position",
        button("download", "SVG picture", value=".svg"),
        button("download", "PNG picture", value=".png"),
    )
    chooser = tag("input", type="file", hidden=True, data_limit=LIMIT)
    yield _row("Another game", button("choose-file", "Open a file…"), chooser)
    text = board.typed or board.record()
    label = "The record. Edit it, or type a game of your own"
    yield tag("label.record", label, tag("textarea", "\n" + text, spellcheck="false", rows=9))


def _row(label: str, *contents: Content) -> Html:
    group = tag("div.choices", *contents, role="group", aria_label=label)
    return tag("div.row", tag("span.label", label), group)


def _choice(label: Content, chosen: bool | None, *change: object, **attributes: object) -> Html:
    return button(
        "setup", label, style="chip", aria_pressed=chosen, data_field=_field(*change), **attributes
    )


def _field(*change: object) -> str:
    return "|".join(map(str, change))


def _select(options: Iterable[tuple[object, str]], chosen: object, **attributes: object) -> Html:
    items = [
        tag("option", label, value=value, selected=value == chosen) for value, label in options
    ]
    return tag("select", items, data_change="setup", **attributes)


def _setup(setup: Setup) -> Iterator[Content]:
    view, game = setup.view, setup.game
    kinds = setup.kinds.items()
    yield _row("Game", (_choice(name, kind is type(game), "game", name) for name, kind in kinds))
    variant = next((name for name, part in view.variants.items() if part == game.options), "")
    if view.variants:
        yield _row("Variant", (_choice(n, n == variant, "variant", n) for n in view.variants))
    if advice := view.advice():
        yield _row(
            "", tag("p.advice", tag("span", advice.text), _choice(advice.offer, None, "advice"))
        )
    yield _row("Players", tag("div.players", (_player(setup, row) for row in range(game.seats))))
    if game.seats > 1:
        yield _row("Who starts", _starters(setup))
    if draft := view.draft():
        yield _row("Colours", _draft(setup, draft))
    options = [
        _option(setup, view, name)
        for name, default in defaults_of(game).items()
        if isinstance(getattr(game, name), int | float | str)
    ]
    if options:
        yield _row("Rules", tag("div.options", options))


def _player(setup: Setup, row: int) -> Html:
    player, game = setup.seated[row], setup.game
    chosen = next(i for i, mind in enumerate(setup.minds) if mind == player.mind)
    name = tag(
        "input",
        type="text",
        value=player.name,
        placeholder="Name",
        maxlength=LONGEST_NAME,
        aria_label=f"Name of player {row + 1}",
        data_change="setup",
        data_field=_field("name", row),
    )
    kinds = [(i, Player(mind).kind) for i, mind in enumerate(setup.minds)]
    mind = _select(kinds, chosen, aria_label=f"Player {row + 1}", data_field=_field("mind", row))
    team = tag("small", f"team {'AB'[row % 2]}") if sides_of(game) < game.seats else None
    return tag("div.choices", mind, name, team)


def _starters(setup: Setup) -> Iterator[Html]:
    seats = setup.game.seats
    first = None if setup.starter is None else setup.starter % seats
    for row, name in enumerate(names_of(setup.seated[:seats])):
        yield _choice(name, row == first, "starter", row)
    yield _choice("Draw lots", first is None, "starter", "")


def _draft(setup: Setup, draft: Draft) -> Iterator[Content]:
    picks, picker, names = setup.picks, setup.picker(), names_of(setup.players)
    yield _choice("Dealt", picks is None, "drafting", "")
    yield _choice("Drafted in turn", picks is not None, "drafting", "yes")
    if picks is None:
        return
    pool = [
        _choice(
            drawn(draft.pool[letter][1]), None, "pick", letter, aria_label=draft.pool[letter][0]
        )
        for letter in setup.unpicked()
    ]
    yield tag("div.draft", None if picker is None else [tag("b", f"{names[picker]} picks"), pool])
    hands = [
        tag("span.hand", name, (drawn(draft.pool[pick][1]) for pick in picks[seat :: len(names)]))
        for seat, name in enumerate(names)
    ]
    yield tag("div.draft", hands)


def _option(setup: Setup, view: View, name: str) -> Html:
    game, label = setup.game, view.label(name)
    value: Any = (
        setup.options.get(name, getattr(game, name)) if setup.problem else getattr(game, name)
    )
    choices, field = choices_of(game).get(name), _field("option", name)
    if isinstance(getattr(game, name), bool):
        box = tag(
            "input", type="checkbox", checked=bool(value), data_change="setup", data_field=field
        )
        return tag("label.switch", box, label)
    if choices is not None and len(choices) <= 20:
        control = _select(((c, str(c)) for c in choices), value, data_field=field)
    else:
        kind = "text" if isinstance(getattr(game, name), str) else "number"
        control = tag("input", type=kind, value=value, data_change="setup", data_field=field)
    return tag("label", tag("span", label), control)
