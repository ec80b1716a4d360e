"""The lines of a header, as keys and values."""

import re
from collections.abc import Collection, Iterable
from itertools import takewhile
from typing import NamedTuple

from gamelib._records.text import Line
from gamelib._records.values import read_text, write_list

OWN_KEYS = ("format", "game", "house_rule", "names", "seats")
_KEY = r"([^\W\d][\w -]{0,99}?) ?"
_TYPED = re.compile(rf"{_KEY}([:\uff1a=]) ?([^ #].*)")
_KEY_CELL = re.compile(rf"{_KEY}([:=]?)")
_STARTS_A_MOVE = re.compile(r"shake|(?:move|turn|round)\d+")


class Field(NamedTuple):
    line: Line
    key: str
    value: str  # with any comment still on it, since a quoted name may hold a #
    plain: bool  # one word and a colon, which is a header line whatever the word

    @property
    def text(self) -> str:
        return read_text(self.value)


Header = dict[str, Field]


def key_of(words: str) -> str:
    return re.sub("[ -]", "_", words.lower()).replace("color", "colour")


def as_field(line: Line) -> Field | None:
    """The line as `key: value`, as `key = value`, or as a key's cell and its value's cells."""
    cells = list(takewhile(lambda cell: cell[0] != "#", filter(None, line.cells)))
    found = _TYPED.fullmatch(line.text)
    in_cells = _KEY_CELL.fullmatch(cells[0]) if cells[1:] else None
    typed_with_tabs = found and found[3][0] not in ",;|" and re.search("[,#]| [:=]", line.text)
    if in_cells and not typed_with_tabs:
        words, mark = in_cells.groups()
        value = write_list(cells[1:]) if cells[2:] else cells[1]
    elif found:
        words, mark, value = found.groups()
    else:
        return None
    key = key_of(words)
    plain = mark not in ("", "=") and " " not in words and not _STARTS_A_MOVE.fullmatch(key)
    return Field(line, key, value, plain)


def header_of(fields: Iterable[Field], keys: Collection[str]) -> Header:
    """The fields that have these keys, each of which may be given once."""
    header: Header = {}
    for field in fields:
        if field.key in keys and (first := header.setdefault(field.key, field)) is not field:
            raise field.line.error(f"{field.key} was already given on line {first.line.number}")
    return header
