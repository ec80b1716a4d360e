"""Reading text as people type and save it: lines, header fields, lists and moves.

Many layouts are accepted. But text that may be a move or an option is never skipped, because that
could change the game. It is either understood, or refused with its line number.
"""

import csv
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import lru_cache
from itertools import groupby, islice, pairwise, takewhile
from typing import NamedTuple

from gamelib._model import Game, IllegalMove, State


class RecordError(ValueError):
    """A record that cannot be read or written. The message gives the line and the cause."""


def quote(text: str) -> str:
    """The user's text for a message, cut short if it is long."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


# Lines

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\x1a]")  # zero-width spaces, and DOS's end of file
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1b]")


class TextLine(NamedTuple):
    number: int
    text: str  # with single spaces, and without the padding and quotes that a spreadsheet adds
    cells: list[str]  # the same line, read as a spreadsheet's row

    def error(self, cause: str) -> RecordError:
        return RecordError(f"line {self.number}: {cause[:400]}")  # it may quote a very long line


def read_lines(data: bytes | str) -> list[TextLine]:
    """The lines that are not blank."""
    text = data if isinstance(data, str) else _decode(bytes(data))
    if _CONTROL.search(text) or data[:4] == b"PK\x03\x04":  # .xlsx and .docx begin like this
        raise RecordError("this is not plain text: save the record as a .txt or .csv file")
    # A CSV file for Excel may begin with a line such as "sep=;".
    rows = re.sub(r'^\s*"?sep=.[^\w\r\n]*(?=[\r\n])', "", _INVISIBLE.sub(" ", text)).splitlines()
    separators = ",;\t|" if all("|" in row for row in rows if row.strip()) else ",;\t"
    lines = (_read_row(number, row, separators) for number, row in enumerate(rows, 1))
    return [line for line in lines if line.text]


def _decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # The library gives its best guess first. We prefer UTF-8 whenever it is valid, unless the data
    # has zero bytes, as UTF-16 does. If no encoding fits, the caller refuses the "\0".
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    return str(max(readings, key=lambda r: r.encoding == "utf_8" and 0 not in data, default="\0"))


def _read_row(number: int, row: str, separators: str) -> TextLine:
    """Read a line both as text and as CSV. The delimiter is the first separator outside quotes."""
    found = re.search(f"[{separators}]", re.sub(r'"(?:[^"]|"")*+"', "", row))
    delimiter = found[0] if found else ","
    reader = csv.reader([row[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True)
    cells = [" ".join(cell.split()) for cell in next(reader)]
    text = " ".join(row.split()).strip(separators + " ")
    if text.startswith('"'):  # a spreadsheet has put quotes around the first cell
        first, *rest = [cell for cell in cells if cell] or [""]
        text = ",".join([first, *map(_in_quotes, rest)])
    return TextLine(number, text, cells)


# Header fields

# A key is words that begin with a letter.
_KEY = r"([^\W\d][\w -]{0,99}?) ?"
# An entry of a list: in "quotes", in “quotes”, or else up to a separator or a comment.
_ENTRY = re.compile(r""" ?(?:"((?:[^"]|"")*)"|“([^“”]*)”|([^,;#]*)) ?(?=[,;#]|$)""")


class Field(NamedTuple):
    line: TextLine
    key: str
    value: str  # with any comment still on it, since a quoted name may hold a #
    #: Whether it is one word and a colon. If so, an unknown key is a mistake and not a title.
    explicit: bool

    @property
    def text(self) -> str:
        """The value, without its quotes or its comment."""
        return ", ".join(read_list(self.value, 1)).strip("'")


def key_of(words: str) -> str:
    """One spelling for each key, so that "Starting rule" is the same as "starting_rule"."""
    return re.sub("[ -]", "_", words.lower()).replace("color", "colour")


def as_field(line: TextLine) -> Field | None:
    """The line as `key: value`, as `key = value`, or as a key's cell and its value's cells."""
    cells = list(takewhile(lambda cell: cell[0] != "#", filter(None, line.cells)))
    typed = re.fullmatch(rf"{_KEY}([:\uff1a=]) ?([^ #].*)", line.text)
    in_cells = re.fullmatch(rf"{_KEY}([:=]?)", cells[0]) if len(cells) > 1 else None
    # "draft:<tab>BRGY, OWNP" has two cells, but it was typed, so its commas separate its values.
    typed_with_tabs = typed and typed[3][0] not in ",;|" and re.search("[,#]| [:=]", line.text)
    if in_cells and not typed_with_tabs:
        words, mark = in_cells.groups()
        value = write_list(cells[1:]) if len(cells) > 2 else cells[1]
    elif typed:
        words, mark, value = typed.groups()
    else:
        return None
    # "Game 3: the decider" is a title, and "Move1: B@c1" is a move.
    explicit = mark not in ("", "=") and not re.search(r"(?i) |^(move|turn|round)\d+$", words)
    return Field(line, key_of(words), value, explicit)


def read_list(value: str, expected: int | None = None) -> tuple[str, ...]:
    """The entries between commas or semicolons, up to any comment.

    With no commas, "Ann vs Bo" and "Ann Bo" are split too, if that gives the `expected` number.
    """
    entries, start = [], 0
    while start < len(value) and (found := _ENTRY.match(value, start)):
        quoted, curly_quoted, plain = found.groups("")
        entries.append((quoted.replace('""', '"') or curly_quoted or plain).strip())
        start = len(value) if value.startswith("#", found.end()) else found.end() + 1
    if len(entries) == 1 and expected != 1 and not value.startswith('"'):
        for separator in (r"(?i) ?/ ?| (?:vs?\.?|versus|and|&) ", " "):
            words = re.split(separator, entries[0])
            if len(words) == expected or (expected is None and len(words) > 1):
                return tuple(words)
    return tuple(entries)


def write_list(entries: Iterable[object]) -> str:
    """One line of printable text, which `read_list` reads back."""
    texts = (" ".join(re.sub("[\x00-\x1f\ud800-\udfff]", " ", str(e)).split()) for e in entries)
    return ", ".join(t if re.fullmatch('[^,;#"“]+', t) else _in_quotes(t) for t in texts) or '""'


def _in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


# Moves

# Move numbers: "1.", "2)", "(3)", "4:", "5...", "Move 6", "7th". Also a score, such as "3-2".
_NUMBER = r"\d++[-–]\d++|(?:(?:move|turn|round) ?)?[(\[]?\d++(?:st|nd|rd|th)?(?: ?[)\]:.]+)?"
# What may stand between moves: a slash, a full stop, spaces, commas and so on.
_GAP = r"""(?<=\w)(?: ?/ ?(?=\w)|\.(?!\.))|[ ,;|"]+"""
_WORD = r"[^\W\d][\w-]*+(?: ?[@:] ?[\w-]+)?"  # "pass", "B @ c1", "roll:3"
_TOKEN = re.compile(rf"(?i)(?P<number>{_NUMBER})|{_GAP}|(?P<word>{_WORD}|[^ ,;|\"]+)")
_BULLET = re.compile(r"\d* ?[-–—*•] ?")
_DIVIDER = re.compile(r"(?=.*([-=_*])\1\1)[\W_]+")  # a line such as "-----"
_MAX_PARTS = 8  # in one move: Trio's "R@a1,G@a2,B@b1" has three


def play_lines(state: State, lines: list[TextLine]) -> State:
    """The state after every move on these lines."""
    game = state.game
    lines = [line for line in lines if not _DIVIDER.fullmatch(line.text)]
    _refuse_empty_turns(lines, game)
    # A dash is a bullet only if every line has one. Otherwise it may stand for a pass.
    if all(_BULLET.match(line.text) for line in lines):
        lines = [line._replace(text=_BULLET.sub("", line.text, 1)) for line in lines]
    parts = ((line, part) for line in lines for part in _parts(line.text, game))
    ahead = list(islice(parts, _MAX_PARTS))
    while ahead:
        state, used = _play_next(state, ahead[0][0], [part for _, part in ahead])
        ahead = [*ahead[used:], *islice(parts, used)]
    return state


def _play_next(state: State, line: TextLine, parts: list[str]) -> tuple[State, int]:
    """Play the next move, and say how many of the parts it used.

    A comma may end a move or continue it, so the move is the fewest parts that are legal together.
    """
    if not parts[0].strip("-–—./*"):
        raise line.error(f"{quote(parts[0])} is not a move: write pass, or leave it out")
    reasons = []
    placements = list(takewhile(lambda part: "@" in part, parts))
    for count in range(1, max(len(placements), 1) + 1):
        move = ",".join(parts[:count])
        try:
            return state.play(move), count
        except IllegalMove as error:
            reasons.append(f"cannot play {quote(move)}: {error.reason}")
    # The writer most likely meant a move with as many parts as this game's moves have.
    usual = max([1, *(move.count("@") for move in (*state.moves(), *state.history))])
    raise line.error(reasons[:usual][-1])


def _parts(text: str, game: Game) -> Iterator[str]:
    """The moves on a line. A move with several colours comes as one part for each colour."""

    def separate_cells(found: re.Match[str]) -> str:  # "b 3" is one cell, and "b3c2" is two
        cells = re.findall(r"\D\d+", found[0].replace(" ", ""))
        return found[0] if _spelling(found[0].split()[0], game) else ",".join(cells)

    text = unicodedata.normalize("NFKC", text.partition("#")[0])
    # A line as gamelib writes it needs no guessing, so it works for any game's notation.
    number, *words = text.split() or [""]
    if words and number[:-1].isdigit() and all(_spelling(word, game) == word for word in words):
        yield from words
        return
    text = re.sub(r"(?i)(?<![\w-])(?:[a-z] ?\d++)++(?![\w-])", separate_cells, text)
    # A cell by itself belongs to the part before it, unless a move number stands between them.
    for _, tokens in groupby(_TOKEN.finditer(text), lambda token: not token["number"]):
        parts: list[list[str]] = []
        for word in (token["word"] for token in tokens if token["word"]):
            is_cell = re.fullmatch(r"[a-zA-Z]\d+", word) and not _spelling(word, game)
            if is_cell and parts and re.search("[@:]", parts[-1][0]):
                parts[-1].append(word)
            else:
                parts.append([word.replace(" ", "")])
        yield from map(",".join, parts)


@lru_cache(maxsize=1024)
def _spelling(text: str, game: Game) -> str:
    """How the game writes this move, or "" if the text is not a move."""
    try:
        return game._notation.name(game._notation.code(text))
    except ValueError:
        return ""


def holds_a_move(text: str, game: Game) -> bool:
    """Whether the text begins with a move, or has something anywhere that looks like one."""
    first = next(_parts(re.sub("^[-–—*• ]+|[-–—]( |$)", "", text), game), "")
    return bool(_spelling(first, game) or re.search(_ON_CELLS, text))


def _refuse_empty_turns(lines: list[TextLine], game: Game) -> None:
    """In a spreadsheet with a column for each seat, an empty cell may have been meant as a pass."""
    # For each line, the numbers of the columns that hold a move.
    rows = [{n for n, cell in enumerate(line.cells) if _spelling(cell, game)} for line in lines]
    columns = sorted(set().union(*rows))
    if len(columns) == game.seats and set(columns) in rows:
        turns = [(index, n) for index, row in enumerate(rows) if row for n in columns]
        last = max((index, n) for index, n in turns if n in rows[index])
        for index, n in turns:
            if (index, n) < last and lines[index].cells[n : n + 1] == [""]:
                raise lines[index].error("a turn's cell is empty: write its move, or pass")


# Text that is skipped: comments, titles and a spreadsheet's headings

_ON_CELLS = r"(?i)@ ?[a-z] ?\d|: ?[a-z]\d+[ ,]*[a-z]\d"  # "B@c1", "shake: a1 a2"
# Moves with a mistake in them: "1. blue c1", "Bc1 Bc2".
_MISTYPED_MOVES = r"(?:^\W*\d+[.):,;]|\b[a-z]{1,2}\d\d?\b).{0,40}\b[a-z]{1,2}\d\d?\b"
# Some setting, whatever its name: "people = 3", "Number of people: 3", "No passes", "5x5".
_SETTING = (
    r"\w ?= ?\w|[a-z] ?[:,;|][ \"]*(?:\d{1,3}|yes|no|true|false|on|off)\W*$"
    r"|^(?:no|without) [a-z]+\W*$|\b\d+ ?[x×] ?\d+\b"
)


def check_comments(lines: list[TextLine], game: Game) -> None:
    """Refuse a # that hides moves, and was probably not meant to start a comment."""
    for line, after in zip(lines, [*(line.text for line in lines[1:]), ""], strict=True):
        cells = [cell for cell in line.cells if cell]
        for cell in cells:
            if re.fullmatch(r"#(N/A|DIV/0!|(NAME|NULL|NUM|REF|VALUE)[!?])", cell):
                raise line.error(f"{cell} is a spreadsheet's error: type that cell again as text")
        # A comment in one cell, with a move in a later cell.
        note = next((n for n, cell in enumerate(cells) if n and cell[0] == "#"), len(cells))
        if any(_spelling(cell, game) for cell in cells[note:]):
            raise line.error("# starts a comment, which hides the moves after it: put it last")
        # A # that was meant as "number", as in "#3. B@c1".
        hidden = re.match(r"[^#]*#((\d{1,9})\b.*)", line.text)
        if hidden and _begins_with_a_move(hidden[1], game):
            # It is a real comment if the next line has moves, and does not skip to a later number.
            number = re.match(r"\D{0,7}?\b(\d{1,9})", after)
            if not _begins_with_a_move(after, game) or (number and int(number[1]) > int(hidden[2])):
                raise line.error("# starts a comment: number moves as '1.', or put a space after #")


def _begins_with_a_move(text: str, game: Game) -> bool:
    return holds_a_move(next(_parts(re.sub("[-–—]( |$)", "", text), game), ""), game)


def check_title(line: TextLine, game: Game, keys: Iterable[str], above_header: bool) -> None:
    """Refuse a title that may have been meant as a move, or as an option that is not in `keys`."""
    text, advice = line.text.partition("#")[0].lower(), "or put # before a title or a note"
    if holds_a_move(text, game) or (above_header and re.search(_MISTYPED_MOVES, text)):
        raise line.error(f"the moves belong below the header: move this line, {advice}")
    option = _option_in(text, game, keys)
    if option or re.search(_SETTING, text):
        remedy = f"write '{option or 'option'}: value', {advice}"
        raise line.error(f"{quote(line.text)} may be an option: {remedy}")


def is_headings(line: TextLine, game: Game, names: tuple[str, ...]) -> bool:
    """Whether this is a spreadsheet's row of headings, such as `Round,Ann,Bo`."""
    first, *rest = [cell for cell in line.cells if cell] or [""]
    text = re.sub(r"player ?\d", "", line.text.lower())
    usual = re.fullmatch(r"(?i)(move|turn|round|no|number|player ?1)\W*", first)
    if not rest or not (usual or list(names) in (rest, [first, *rest])):
        return False
    moves = re.search(r"[a-z]\d", text) or any(holds_a_move(cell, game) for cell in [first, *rest])
    return not moves and not _option_in(text, game, ())


def _option_in(text: str, game: Game, keys: Iterable[str]) -> str | None:
    """An option that the text seems to set.

    Either the text names an option that is not among the header's `keys`, perhaps misspelt, or it
    has a word such as "gravity" that is another of the option's choices.
    """
    # "Passing the time" is a title, and is not about the option `passing`.
    words = re.findall(r"[^\W_]+", key_of(re.sub(r"ing the\b", "", text)))
    phrases = {*words, *map("_".join, pairwise(words))}
    for option in (*game._defaults, "house_rule"):
        others = [v for v in game._choices.get(option, ()) if v != getattr(game, option)]
        named = key_of(option) not in keys and get_close_matches(key_of(option), phrases, 1, 0.85)
        if named or any(isinstance(value, str) and value.lower() in words for value in others):
            return option
    return None
