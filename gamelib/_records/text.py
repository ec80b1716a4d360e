"""From a file's bytes to tidy, numbered lines, however the file was typed and saved."""

import csv
import re
from typing import NamedTuple

LIMIT = 1_000_000  # bytes
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\x1a]")  # zero-width spaces, and DOS's end of file
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1b]")
_NOT_TEXT = "this is not plain text: save the record as a .txt or .csv file"
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"')


class RecordError(ValueError):
    """A record that cannot be read or written. The message gives the line and the cause."""


class Line(NamedTuple):
    number: int
    text: str  # without the padding and the opening quotes that a spreadsheet adds
    cells: tuple[str, ...] = ()  # the same line as a spreadsheet's row

    def error(self, cause: str) -> RecordError:
        return RecordError(f"line {self.number}: {cause[:400]}")  # it may quote a very long line


def quote(text: str) -> str:
    """The user's text for a message, cut short if it is long."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


def read_lines(data: bytes | str) -> list[Line]:
    """The lines that are not blank, with every kind of space made a single plain one."""
    if len(data) > LIMIT:
        raise RecordError("a record is at most 1 MB, and this is larger")
    if data[:4] == b"PK\x03\x04":  # a workbook or a word processor's file
        raise RecordError(_NOT_TEXT)
    text = data if isinstance(data, str) else _decode(bytes(data))
    if text is None or _CONTROL.search(text):
        raise RecordError(_NOT_TEXT)
    rows = _INVISIBLE.sub(" ", text).splitlines()
    if rows and re.fullmatch(r'\s*"?sep=.\W*', rows[0]):  # a hint to Excel
        rows[0] = ""
    separators = ",;\t|" if all("|" in row for row in rows if row.strip()) else ",;\t"
    lines = (_read_row(number, row, separators) for number, row in enumerate(rows, 1))
    return [line for line in lines if line.text]


def _decode(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    return None if best is None else str(best)


def _read_row(number: int, row: str, separators: str) -> Line:
    found = re.search(f"[{separators}]", _QUOTED_CELL.sub("", row))
    try:
        cells = next(csv.reader([row], delimiter=found[0] if found else ",", skipinitialspace=True))
    except csv.Error:  # a cell of over 100,000 characters
        cells = []
    cells = [" ".join(cell.split()) for cell in cells]
    text = " ".join(row.split()).strip(separators + " ")
    if text.startswith('"'):
        first, *rest = [cell for cell in cells if cell] or [""]
        quoted = ('"' + cell.replace('"', '""') + '"' for cell in rest)
        text = ",".join([first, *quoted])
    return Line(number, text, tuple(cells))
