"""Games as text files, which people may also type by hand. docs/records.md gives the format.

A record has three parts: any titles, a header of `key: value` lines, and the moves. This file
writes records and gives the header its meaning. parsing.py cuts text into lines, fields and moves.
"""

import os
import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from gamelib._model import BUILT_IN, CHANCE, Game, State
from gamelib._records import parsing
from gamelib._records.parsing import Field, RecordError, TextLine, key_of, quote, write_list
from gamelib._system.files import write_atomically

__all__ = ["LIMIT", "Record", "RecordError", "load", "read_record", "save", "write_record"]

LIMIT = 1_000_000  # bytes
# Format 2 adds `seats`, and format 3 adds `saved_scores`. A record is written in the oldest format
# that can hold it.
_NEWEST_FORMAT = 3
#: The keys of a header that are not options of the game.
_OWN_KEYS = ("format", "game", "house_rule", "names", "seats", "saved_scores")
_TRUE, _FALSE = ("yes", "y", "true", "on", "1"), ("no", "n", "false", "off", "0")

Header = dict[str, Field]


class Record(NamedTuple):
    state: State
    names: tuple[str, ...] = ()  # a name for each seat, or none
    players: tuple[str, ...] = ()  # who plays each seat, such as "human" or "hard", or none


def save(state: State, path: str | os.PathLike[str]) -> None:
    write_atomically(path, write_record(state).encode())


def load(path: str | os.PathLike[str], game: Game | None = None) -> State:
    """Read a record, saved or typed by hand, and return the state after its last move.

    A record of a house rule loads only when that rule is given as `game`. Anything that cannot be
    read raises a `ValueError` with the line and the cause.

    >>> from pathlib import Path
    >>> _ = Path("friday.txt").write_text("game: tricole\\n1) b@c1, b@c2\\n2) b@c3")
    >>> load("friday.txt").scores
    (1, 0)
    """
    with open(os.path.expanduser(path), "rb") as file:
        data = file.read(LIMIT + 1)  # enough to see that a huge file is too large
    try:
        return read_record(data, game).state
    except RecordError as error:
        raise RecordError(f"{os.fspath(path)}: {error}") from None


# Writing


def write_record(state: State, names: Sequence[str] = (), players: Sequence[str] = ()) -> str:
    game, options = state.game, _options(type(state.game))
    if "seats" in options:  # a house rule's own option has taken that key
        players = ()
    header = {"format": "2" if players else "1", "game": _family(type(game)).__name__}
    if not game._shipped and header["game"] in BUILT_IN:
        header["house_rule"] = type(game).__name__
    for key, option in options.items():
        if key in (*_OWN_KEYS, "shake") and key != "seats":
            raise RecordError(f"a record cannot hold an option called {option}: rename it")
        # A house rule's defaults change when its cell is edited, so all its options are written.
        if option in game.options or not game._shipped:
            header[option] = _write_value(getattr(game, option))
    for key, entries in ("names", names), ("seats", players):
        if entries:
            header[key] = write_list(entries)
    if not game._shipped:
        header.update(format="3", saved_scores=_outcome(state))
    lines = [*(f"{key}: {value}" for key, value in header.items()), "", *_write_moves(state)]
    return "\n".join(lines).rstrip() + "\n"


def _write_value(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, set | frozenset):
        value = sorted(map(str, value))
    return write_list(value if isinstance(value, tuple | list) else [value])


def _outcome(state: State) -> str:
    """The scores, and also the winners: an edited rule may change who wins, but not the scores."""
    winners = " and ".join(f"seat {seat}" for seat in state.winners) or "nobody"
    result = f"{winners} won" if state.over else "unfinished"
    return f"{', '.join(f'{score:.12g}' for score in state.scores)} ({result})"


def _write_moves(state: State) -> list[str]:
    """A numbered line for each round. A shake or a roll is not a turn of its own."""
    rounds: dict[int, list[str]] = {}
    turns = 0
    for before, move in zip(state._line(), state.history, strict=False):
        rounds.setdefault(turns // state.game.seats + 1, []).append(move)
        turns += before.player != CHANCE
    return [f"{number}. {' '.join(moves)}" for number, moves in rounds.items()]


# Reading


def read_record(data: bytes | str, game: Game | None = None) -> Record:
    """Read a record's header, and play its moves. If `game` is given, the header must match it."""
    if game is not None and not isinstance(game, Game):
        raise TypeError(f"game must be a game, such as Tricole() with its brackets, not {game!r}")
    if len(data) > LIMIT:
        raise RecordError("a record is at most 1 MB, and this is larger")
    if not (lines := parsing.read_lines(data)):
        raise RecordError("the record is empty")
    header, game = _read_header(list(filter(None, map(parsing.as_field, lines))), game)
    names, players = (_read_seats(header, key, game) for key in ("names", "seats"))
    parsing.check_comments(lines, game)
    lines = [line for line in lines if not line.text.startswith("#")]
    state = parsing.play_lines(game.start(), _lines_of_moves(lines, header, game, names))
    saved, now = header.get("saved_scores"), _outcome(state)
    if saved and saved.text.lower().replace(" ", "") != now.replace(" ", ""):
        raise saved.line.error(
            f"this game was saved with the scores {saved.text}, but its moves now give {now}. "
            "The rule or the moves have been edited. To accept the new result, delete this line"
        )
    return Record(state, names, players)


def _read_header(fields: list[Field], given: Game | None) -> tuple[Header, Game]:
    """Pick out the header from all the lines that look like fields, and make its game."""
    # The format is checked first, because a newer one may have changed anything else.
    if field := _select(fields, ["format"]).get("format"):
        if not re.fullmatch(r"0*[1-9]\d{0,8}(\.\d+)?", field.text):
            raise field.line.error(f"format must be 1, 2 or 3, not {quote(field.text)}")
        if float(field.text) > _NEWEST_FORMAT:
            raise field.line.error(f"format {field.text} is newer than this gamelib: upgrade it")
    rules, values = _read_rules(_select(fields, ["game", "house_rule"]), given)
    options = _options(rules)
    header = _select(_without_moves(fields, rules, given), [*options, *_OWN_KEYS])
    for key, field in header.items():
        if option := options.get(key):
            if option in values and values[option] != field.text.lower():
                raise field.line.error(f"the game line has set {option} to {values[option]}")
            values[option] = _read_value(field, option, rules, given)
    try:
        game = given.replace(**values) if given and "game" not in header else rules(**values)
    except (TypeError, ValueError) as error:
        raise _line_about(str(error), header).error(str(error)) from None
    if given and game != given:
        wrong = (name for name in options.values() if getattr(game, name) != getattr(given, name))
        raise _line_about(" ".join(wrong), header).error(f"this is {game!r}, not {given!r}")
    return header, given or game


def _without_moves(fields: list[Field], rules: type[Game], given: Game | None) -> list[Field]:
    """Leave out moves that look like fields, such as "swap, B@c2". Refuse an unknown `key:`."""
    keys = [*_options(rules), *_OWN_KEYS]
    # "roll:3" becomes "roll:", and "swap" stays as it is.
    words = ["shake:", *(given._move_words if given else ())]
    moves = {re.sub(":.*", ":", key_of(word)) for word in words}
    for field in fields:
        if field.explicit and field.key not in keys and f"{field.key}:" not in moves:
            close = get_close_matches(field.key, keys, n=1)
            advice = f"Did you mean {close[0]}?" if close else "Start a note of your own with #."
            problem = f"{rules.__name__} has no option {quote(field.key)}"
            known = ", ".join([*_options(rules), "names"])
            raise field.line.error(f"{problem}. {advice} It has {known}")
    return [field for field in fields if field.explicit or field.key not in moves]


def _select(fields: list[Field], keys: Collection[str]) -> Header:
    """The fields with these keys, each of which may be given only once."""
    header: Header = {}
    for field in fields:
        if field.key in keys and (first := header.setdefault(field.key, field)) is not field:
            raise field.line.error(f"{field.key} was already given on line {first.line.number}")
    return header


def _line_about(message: str, header: Header) -> TextLine:
    """The line of the first option that a message mentions, or else the game's line."""
    mentioned = [key for key in map(key_of, re.findall(r"\w+", message)) if key not in _OWN_KEYS]
    return next(header[key] for key in [*mentioned, "game", *header] if key in header).line


def _read_rules(header: Header, given: Game | None) -> tuple[type[Game], dict[str, object]]:
    """The game's class, and an option if the game line names one, as "Terzetto Trio" does."""
    field, house_rule = header.get("game"), header.get("house_rule")
    users_class = type(given).__name__.lower() if given and not given._shipped else None
    if house_rule and house_rule.text.lower() != users_class:
        raise house_rule.line.error(
            f"this game was played under the house rule {quote(house_rule.text)}: "
            "run the cell that defines it, and give it as load(path, game=...)"
        )
    if field is None:
        if given is None:
            raise RecordError("a record needs a line such as 'game: Triplets'")
        return type(given), {}
    name, _, variant = field.text.lower().replace(",", "").partition(" ")
    rules = {label.lower(): rules for label, rules in BUILT_IN.items()}.get(name)
    if given:
        # A house rule's record names the built-in game here. Without a house_rule line, a built-in
        # name means the built-in game, even if the user's class has the same name.
        expected = _family(type(given)) if house_rule else type(given)
        if name != expected.__name__.lower() or (rules and users_class and not house_rule):
            raise field.line.error(f"this is a game of {quote(field.text)}, not of {given!r}")
        rules = type(given)
    if rules:
        options = [option for option, allowed in rules._choices.items() if variant in allowed]
        if not variant:
            return rules, {}
        if len(options) == 1:
            return rules, {options[0]: variant}
    raise field.line.error(
        f"unknown game {quote(field.text)}: choose from {', '.join(BUILT_IN)}, "
        "or give rules of your own as load(path, game=...)"
    )


def _read_value(field: Field, option: str, rules: type[Game], given: Game | None) -> object:
    """The value as the option's type, or else as text. The game itself refuses a wrong value."""
    text, lower, default = field.text, field.text.lower(), rules._defaults[option]
    if given and text == field._replace(value=_write_value(getattr(given, option))).text:
        return getattr(given, option)  # this is how an option of any other type is read
    if isinstance(default, bool):
        return lower in _TRUE if lower in _TRUE + _FALSE else text
    if isinstance(default, str):
        return lower if lower in rules._choices.get(option, ()) else text
    if re.fullmatch(r"[+-]?\d{1,18}(\.0*)?", text):
        return int(text.partition(".")[0])
    number = lower.replace(", ", ".") if isinstance(default, float) else lower  # a decimal comma
    if re.fullmatch(r"[+-]?(\d++(\.\d+)?|\.\d+)(e[+-]?\d+)?", number):
        return float(number)
    entries = parsing.read_list(field.value.upper())
    if len(entries) > 1:  # a draft, such as "BRGY, OWNP"
        return entries
    return None if lower == "none" else text


def _read_seats(header: Header, key: str, game: Game) -> tuple[str, ...]:
    """The entries of `names` or `seats`, of which there must be one for each seat."""
    if key not in header or key in _options(type(game)):
        return ()
    if len(names := parsing.read_list(header[key].value, game.seats)) != game.seats:
        raise header[key].line.error(
            f"{key} needs one name for each of the {game.seats} seats, and has {len(names)}. "
            'Put commas between names, and "quotes" around a name with a comma or a #'
        )
    return names


def _lines_of_moves(
    lines: list[TextLine], header: Header, game: Game, names: tuple[str, ...]
) -> list[TextLine]:
    """The lines below the header, after checking that the lines above it are only titles."""
    numbers = [field.line.number for field in header.values()] or [0]
    for line in lines:
        if line.number < numbers[0]:
            parsing.check_title(line, game, header, above_header=True)
        elif line.number < numbers[-1] and line.number not in numbers:
            raise line.error(
                f"{quote(line.text)} is inside the header, which goes on to line {numbers[-1]}. "
                "Write every option as 'option: value', above the moves"
            )
    below = [line for line in lines if line.number > numbers[-1]]
    if below and parsing.is_headings(below[0], game, names):
        return below[1:]
    # The first line may be a mistyped option, which deserves better advice than "cannot play".
    if below and not parsing.holds_a_move(below[0].text, game):
        parsing.check_title(below[0], game, header, above_header=False)
    return below


def _options(rules: type[Game]) -> dict[str, str]:
    """Each option's name, by its key in a header."""
    return {key_of(option): option for option in rules._defaults}


def _family(rules: type[Game]) -> type[Game]:
    """The built-in game that a house rule changes. Any other game is its own family."""
    return next((game for game in BUILT_IN.values() if issubclass(rules, game)), rules)
