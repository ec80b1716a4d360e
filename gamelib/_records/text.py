"""From a file's bytes to tidy, numbered lines, however the file was typed and saved."""

import codecs
import re
from typing import NamedTuple

LIMIT = 1_000_000  # bytes
_BYTE_ORDER_MARKS = (  # UTF-32's begins with UTF-16's, so it comes first
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\x1a]")  # zero-width spaces, and DOS's end of file
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1b]")


class RecordError(ValueError):
    """A record that cannot be read or written. The message gives the line and the cause."""


class Line(NamedTuple):
    number: int
    text: str

    def error(self, cause: str) -> RecordError:
        return RecordError(f"line {self.number}: {cause[:400]}")  # it may quote a very long line


def quote(text: str) -> str:
    """The user's text for a message, cut short if it is long."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


def read_lines(data: bytes | str) -> list[Line]:
    """The lines that are not blank, with every kind of space made a single plain one."""
    if len(data) > LIMIT:
        raise RecordError("a record is at most 1 MB, and this is larger")
    text = data if isinstance(data, str) else _decode(bytes(data))
    if _CONTROL.search(text):
        raise RecordError("this is not plain text: save the record as a .txt file")
    lines = _INVISIBLE.sub(" ", text).splitlines()
    return [Line(n, " ".join(line.split())) for n, line in enumerate(lines, 1) if line.strip()]


def _decode(data: bytes) -> str:
    for marks, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(marks):
            return data.decode(encoding, "replace")
    if data.count(0) > len(data) // 4:  # UTF-16 with no mark: a zero beside each plain letter
        little = data[1::2].count(0) > data[::2].count(0)
        return data.decode("utf-16-le" if little else "utf-16-be", "replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
