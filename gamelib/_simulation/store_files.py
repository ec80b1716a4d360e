"""The files of a store: compressed lines, each a CRC-32 and then JSON.

The first line is a heading, and each of the others a batch of games. A run writes gzip, which can
be read as far as it is whole. A published one is packed with bzip2, which is half the size.
"""

import bz2
import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

FORMAT = 1
DAMAGE = OSError, EOFError, zlib.error, ValueError, TypeError, KeyError, OverflowError


def files_in(run: Path) -> list[Path]:
    return sorted([*run.glob("*.gz"), *run.glob("*.bz2")])


def line_of(record: dict[str, Any]) -> bytes:
    text = json.dumps(record, separators=(",", ":")).encode()
    return b"%08x %s\n" % (zlib.crc32(text), text)


def records_in(file: Path) -> Iterator[dict[str, Any]]:
    """The lines up to the first that is damaged."""
    with suppress(*DAMAGE), (bz2 if file.suffix == ".bz2" else gzip).open(file) as lines:
        for line in lines:
            if int(line[:8], 16) != zlib.crc32(line[9:-1]):
                break
            yield dict(json.loads(line[9:]))
