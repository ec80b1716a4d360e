"""The header of a record: which game it is, under which options, and who played."""

import difflib
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from gamelib._core.game import BUILT_IN, Game, choices_of, defaults_of, is_built_in, words_of
from gamelib._records.moves import find_parts, only_moves
from gamelib._records.text import Line, RecordError, quote
from gamelib._records.values import read_list, read_text, read_value, write_list, write_value

FORMAT = 2  # which adds `seats`, a word that no game can have as an option
_OWN_KEYS = ("format", "game", "house_rule", "names", "seats")
_HEADER_LINE = re.compile(
    r"(?!shake\b|(?:move|turn|round)\d)([^\W\d][\w-]*) ?[:\uff1a] ?([^ #].*)", re.IGNORECASE
)


class Field(NamedTuple):
    line: Line
    value: str  # with any comment still on it, since a quoted name may hold a #

    @property
    def text(self) -> str:
        return read_text(self.value)


Header = dict[str, Field]


def write_header(game: Game, names: Sequence[str], players: Sequence[str]) -> list[str]:
    family = _family(type(game))
    fields = {"format": str(FORMAT if players else 1), "game": family.__name__}
    if not is_built_in(game) and family.__name__ in BUILT_IN:
        fields["house_rule"] = type(game).__name__
    for option in defaults_of(type(game)):
        if _key(option) in (*_OWN_KEYS, "shake"):
            raise RecordError(f"a record cannot hold an option called {option}: rename it")
        # A house rule's defaults change as its cell is edited, so its options are all written.
        if option in game.options or not is_built_in(game):
            fields[option] = write_value(getattr(game, option))
    for key, entries in (("names", names), ("seats", players)):
        if entries:
            if len(entries) != game.seats:
                raise RecordError(f"{key} needs one entry for each of the {game.seats} seats")
            fields[key] = write_list(entries)
    return [f"{key}: {value}" for key, value in fields.items()]


def split(lines: list[Line]) -> tuple[list[Line], Header, list[Line]]:
    """Sort a record's lines into titles, header and moves."""
    titles: list[Line] = []
    header: Header = {}
    moves: list[Line] = []
    for line in lines:
        if re.match(r"#\d+:? ", line.text) and only_moves(line._replace(text=line.text[1:])):
            raise line.error("# starts a comment: number a move as '1.', or put a space after #")
        if line.text.startswith("#"):
            continue
        found = _HEADER_LINE.fullmatch(line.text)
        if not found:
            (moves if header else titles).append(line)
            continue
        key = _key(found[1])
        if key == "format":  # before anything else, which a newer format may have changed
            _check_format(Field(line, found[2]))
        if moves:
            raise moves[0].error(
                f"{quote(moves[0].text)} is inside the header, which goes on at line "
                f"{line.number}. Write every option as 'one_word: value', above the moves"
            )
        if key in header:
            raise line.error(f"{key} was already given on line {header[key].line.number}")
        header[key] = Field(line, found[2])
    return (titles, header, moves) if header else ([], header, titles)


def read_game(header: Header, given: Game | None) -> Game:
    """The game that the header describes, which must be `given` if there is one."""
    rules, options = _read_rules(header, given)
    known = {_key(option): option for option in defaults_of(rules)}
    for key, field in header.items():
        if key in _OWN_KEYS:
            continue
        if key not in known:
            raise field.line.error(_unknown_option(key, rules))
        option = known[key]
        if option in options and options[option] != field.text.lower():
            raise field.line.error(f"the game line has already set {option} to {options[option]}")
        options[option] = read_value(field.value, option, rules, given)
    try:
        game = rules(**options) if "game" in header or given is None else given.replace(**options)
    except (TypeError, ValueError) as error:
        raise _blame(header, str(error)).error(str(error)) from None
    if given is not None and game != given:
        differing = [o for o in defaults_of(rules) if getattr(game, o) != getattr(given, o)]
        raise _blame(header, " ".join(differing)).error(f"this is {game!r}, not {given!r}")
    return given or game


def read_seats(header: Header, key: str, game: Game) -> tuple[str, ...]:
    if key not in header:
        return ()
    field = header[key]
    names = read_list(field.value, game.seats)
    if len(names) != game.seats:
        raise field.line.error(
            f"{key} needs one name for each of the {game.seats} seats, and has {len(names)}. "
            'Put commas between names, and "quotes" round a name with a comma or a #'
        )
    return names


def refuse_misplaced(titles: list[Line], moves: list[Line], game: Game) -> None:
    """Catch moves that would be skipped as a title, and options not written as header lines."""
    for line in filter(only_moves, titles):
        raise line.error("the moves belong below the header")
    keys = [_key(option) for option in (*defaults_of(type(game)), "house_rule")]
    values = {"yes", "no", "true", "false"}
    values.update(str(value) for allowed in choices_of(type(game)).values() for value in allowed)
    for line in titles + [line for line in moves[:1] if not _is_named_move(line, game)]:
        found = re.fullmatch(r"([\w -]{1,30}?) ?([:= ]) ?(\w*)", line.text.split("#")[0].strip())
        if found and (found[2] != " " or found[3].lower() in values or found[3].isdigit()):
            for key in difflib.get_close_matches(_key(found[1]), keys, n=1, cutoff=0.85):
                raise line.error(f"write this option as '{key}: value', or put # before a note")


def _is_named_move(line: Line, game: Game) -> bool:
    return all(part.understood for part in find_parts([line], words_of(game)))


def _key(word: str) -> str:
    return re.sub("[ -]", "_", word.lower()).replace("color", "colour")


def _family(rules: type[Game]) -> type[Game]:
    """The built-in game that a house rule changes; any other game is its own family."""
    return next((game for game in BUILT_IN.values() if issubclass(rules, game)), rules)


def _check_format(field: Field) -> None:
    if not re.fullmatch(r"\d{1,9}(\.\d+)?", field.text) or float(field.text) < 1:
        raise field.line.error(f"format must be 1 or {FORMAT}, not {quote(field.text)}")
    if float(field.text) > FORMAT:
        raise field.line.error(
            f"format {field.text} is newer than this gamelib, which reads format {FORMAT}: "
            "upgrade gamelib to read it"
        )


def _read_rules(header: Header, given: Game | None) -> tuple[type[Game], dict[str, Any]]:
    """The game's class, and an option if the game line names one, as "Terzetto Trio" does."""
    field, house_rule = header.get("game"), header.get("house_rule")
    if house_rule and (
        given is None
        or is_built_in(given)
        or house_rule.text.lower() != type(given).__name__.lower()
    ):
        raise house_rule.line.error(_needs_its_game(house_rule.text))
    if field is None:
        if given is None:
            raise RecordError(f"a record needs a line such as 'game: {next(iter(BUILT_IN))}'")
        return type(given), {}
    name, _, variant = field.text.lower().partition(" ")
    known = {name.lower(): rules for name, rules in BUILT_IN.items()}
    if given is not None:
        own = type(given)
        label = (_family(own) if house_rule else own).__name__.lower()
        if name != label or (name in known and not house_rule and not is_built_in(given)):
            raise field.line.error(
                f"this is a game of {quote(field.text)}, and not of the given {given!r}"
            )
        known = {name: own}
    if name in known:
        options = [o for o, allowed in known[name]._choices.items() if variant in allowed]
        if len(options) == bool(variant):
            return known[name], dict.fromkeys(options, variant)
    raise field.line.error(
        f"unknown game {quote(field.text)}: choose from {', '.join(BUILT_IN)}, "
        "or give rules of your own as load(path, game=...)"
    )


def _needs_its_game(name: str) -> str:
    return (
        f"this game was played under the house rule {quote(name)}: "
        "run the cell that defines it, and give it as load(path, game=...)"
    )


def _unknown_option(key: str, rules: type[Game]) -> str:
    valid = [*defaults_of(rules), "names"]
    close = difflib.get_close_matches(key[:40], [*valid, *_OWN_KEYS], n=1)
    advice = f"Did you mean {close[0]}?" if close else "Start a note of your own with #."
    return f"{rules.__name__} has no option {quote(key)}. {advice} It has {', '.join(valid)}"


def _blame(header: Header, message: str) -> Line:
    """The line of the first option that a message mentions, or else the game's."""
    words = map(_key, re.findall(r"\w+", message))
    keys = [word for word in words if word in header and word not in _OWN_KEYS]
    return header[keys[0]].line if keys else header.get("game", next(iter(header.values()))).line
