"""Keeping a run's games in a folder as they finish, and going on from them.

Each run has a folder, named by a key for its rules, bots and seed. Each call adds a file of its own
there, so that kernels can share it: gzipped lines, each a CRC-32 and then JSON. The first line is a
heading, and each of the others a batch. A file is read as far as it is whole.
"""

import gzip
import json
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

import gamelib
from gamelib._bots.named import name_of
from gamelib._compiler.engine import engine_for
from gamelib._simulation.batches import Batch, Job, batch_of
from gamelib._simulation.fingerprint import Fingerprint
from gamelib._simulation.notes import Notes
from gamelib._simulation.origins import our_source
from gamelib._system.cache import digest
from gamelib._system.progress import say_once
from gamelib._system.stopping import check_stop

FORMAT = 1
#: Of a file's games, two are always played again. Then come more, up to this share or this long.
_SHARE_TO_CHECK, _SECONDS_TO_CHECK = 0.05, 1.0
_PUBLISHED_TO_CHECK = 10

Stored = list[tuple[int, Batch]]


class Store:
    def __init__(self, folder: str | os.PathLike[str], job: Job) -> None:
        if not isinstance(folder, str | os.PathLike):
            raise TypeError(f"store must be the name of a folder, not {folder!r}")
        root, self._job = Path(folder).expanduser().absolute(), job
        if any(path.is_file() for path in (root, *root.parents)):
            raise NotADirectoryError(f"store must be a folder, and {folder} is a file or in one")
        rules, bots = (Fingerprint(thing, lasting=True) for thing in (job.start, job.bots))
        key = digest(str(FORMAT), rules.key, bots.key, str(job.seed))
        self._folder = root / f"{type(job.start.game).__name__}-{key}"
        self._published = (root / "published").exists()
        parts = sorted(Fingerprint(job.start, job.bots).gamelib_parts().items())
        self._source = digest(our_source() or os.urandom(8).hex(), repr(parts))
        # Python can read what no key sees, such as a database or the clock.
        self._key_sees_all = not bots.modules and (
            not rules.modules or engine_for(job.start.game).compiled
        )
        self._file: gzip.GzipFile | None = None
        self._failed = False

    def read(self, games: int) -> Iterator[tuple[int, Batch]]:
        """What is here of games 0 to `games - 1`, each once, if they would be played so now."""
        seen = np.zeros(games, bool)
        for file in sorted(self._folder.glob("*.gz")):
            heading, stored = _read(file, self._job)
            stored = [part for first, batch in stored for part in _unseen(first, batch, seen)]
            sure = self._key_sees_all and heading.get("source") == self._source
            if stored and not (sure or self._still_holds(stored)):
                say_once(f"some games in {self._folder.parent} now go otherwise, so are not used")
                continue
            for first, batch in stored:
                seen[first : first + len(batch.turns)] = True
                yield first, batch

    def _still_holds(self, stored: Stored) -> bool:
        notes = Notes(Fingerprint(self._job.start, self._job.bots))
        try:
            return self._follows_the_rules(stored) and self._plays_again(stored)
        except ValueError:  # a move that is now illegal
            return False
        finally:
            notes.put_back()

    def _follows_the_rules(self, stored: Stored) -> bool:
        start = self._job.start
        if self._published:
            stored = [(0, batch.part(0, 1)) for _, batch in stored[:_PUBLISHED_TO_CHECK]]
        for batch in (batch for _, batch in stored if batch.moves):
            check_stop()
            ends = [start.play(*moves.split()) for moves in batch.moves or ()]
            if not (all(end.over for end in ends) and _agree(batch, batch_of(start, ends))):
                return False
        return True

    def _plays_again(self, stored: Stored) -> bool:
        job, until = self._job, time.perf_counter() + _SECONDS_TO_CHECK
        if self._published and not job.in_kernel:
            return True
        size = 200 if job.in_kernel and engine_for(job.start.game).compiled else 1
        firsts = [
            (first, batch, n) for first, batch in stored for n in range(0, len(batch.turns), size)
        ]
        # The last shows whether a bot has learnt from the games before it.
        sample = [firsts[-1], *firsts[: -1 : round(1 / _SHARE_TO_CHECK)]]
        for done, (first, batch, n) in enumerate(sample):
            if done >= 2 and time.perf_counter() > until:
                break
            part = batch.part(n, n + size)
            if not _agree(part, job.play(first + n, len(part.turns))):
                return False
        return True

    def add(self, first: int, batch: Batch) -> None:
        """A disk that fails costs the store its games, but not the run."""
        if self._failed:
            return
        values = {
            k: v.tolist() if isinstance(v, np.ndarray) else v for k, v in batch._asdict().items()
        }
        try:
            self._write({"first": first, **values})
        except OSError as error:
            self._failed = True
            say_once(f"no more games can be stored in {self._folder.parent}: {error}")

    def _write(self, record: dict[str, Any]) -> None:
        if self._file is None:
            job = self._job
            self._folder.mkdir(parents=True, exist_ok=True)
            name = self._folder / f"{time.time_ns()}-{os.urandom(4).hex()}.gz"
            self._file = gzip.GzipFile(name, "xb", compresslevel=1 if job.in_kernel else 9)
            about = {
                "start": repr(job.start),
                "bots": list(map(name_of, job.bots)),
                "seed": job.seed,
            }
            self._write(
                {"format": FORMAT, "version": gamelib.__version__, "source": self._source} | about
            )
        line = json.dumps(record, separators=(",", ":")).encode()
        self._file.write(b"%08x %s\n" % (zlib.crc32(line), line))
        self._file.flush()

    def close(self) -> None:
        if self._file is not None:
            with suppress(OSError):
                self._file.close()


def _read(file: Path, job: Job) -> tuple[dict[str, Any], Stored]:
    heading: dict[str, Any] = {}
    stored = []
    damage = OSError, EOFError, zlib.error, ValueError, TypeError, KeyError, OverflowError
    with suppress(*damage), gzip.open(file) as lines:
        for line in lines:
            if int(line[:8], 16) != zlib.crc32(line[9:-1]):
                break
            record = json.loads(line[9:])
            if heading:
                stored.append((int(record["first"]), _batch(record, job)))
            elif (record["format"], record["seed"]) == (FORMAT, job.seed):
                heading = record
            else:
                break
    return heading, stored


def _batch(record: dict[str, Any], job: Job) -> Batch:
    checksums, turns = record["checksums"], np.array(record["turns"], np.int32)
    return Batch(
        np.array(record["winners"], np.int8).reshape(len(turns)),
        turns,
        np.array(record["scores"]).reshape(len(turns), job.start.game.seats),
        record["moves"],
        None if checksums is None else np.array(checksums, np.uint32),
        bool(record["by_chance"]),
        float(record["seconds"]),
    )


def _unseen(first: int, batch: Batch, seen: Any) -> Stored:
    flags = np.concatenate([[True], seen[first : first + len(batch.turns)], [True]])
    edges = np.flatnonzero(np.diff(flags)).tolist()
    return [(first + a, batch.part(a, b)) for a, b in zip(edges[::2], edges[1::2], strict=True)]


def _agree(stored: Batch, played: Batch) -> bool:
    columns: Iterator[Any] = zip(stored[:5], played[:5], strict=True)
    return all(np.array_equal(*pair) for pair in columns)
