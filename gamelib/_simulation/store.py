"""Keeping a run's games in a folder as they finish, and going on from them.

Each run has a subfolder, and each call adds a file of its own there, so kernels can share a store.
A file is compressed lines, each a CRC-32 and then JSON: first a heading, and then batches of games.
A run writes gzip, which can be read as far as it is whole. `publish` packs it with bzip2.

In format 2, a subfolder is named by the key of its rules, bots and seed. Format 1 used a key that
we no longer compute, so its files are found by their headings.
"""

import bz2
import gzip
import json
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gamelib
from gamelib._bots.bots import name_of
from gamelib._compiler.engine import engine_for, expecting, tiered
from gamelib._simulation.batches import Batch, Job
from gamelib._simulation.keys import CopyError, Pickled, source_key
from gamelib._simulation.replay import follow, log_of
from gamelib._system import parallel
from gamelib._system.files import cache_folder, source_digest, write_atomically
from gamelib._system.progress import say_once
from gamelib._system.stopping import Deadline, check_stop, interruptible

_FORMAT = 2
_STORED_FIELDS = "winners", "turns", "scores", "moves", "checksums", "by_chance", "seconds"
_DAMAGE = OSError, EOFError, zlib.error, ValueError, TypeError, KeyError, OverflowError
#: The sample that is played again always has a file's first and last games. Then it takes one game
#: in every `_SAMPLE_STEP`, for as long as these seconds allow.
_SAMPLE_STEP, _SECONDS_TO_CHECK, _SECONDS_IF_PUBLISHED = 20, 1.0, 0.05
#: The key of a bot that counts its calls or fills a cache changes as it plays, although nobody has
#: edited it. For each such key, these are the keys that the same bot had before.
_earlier_keys: dict[str, list[str]] = {}


class Store:
    """One run's games in a store."""

    def __init__(self, folder: str | os.PathLike[str], job: Job) -> None:
        if not isinstance(folder, str | os.PathLike):
            raise TypeError(f"store must be the name of a folder, not {folder!r}")
        self._root, self._job = Path(folder).expanduser().absolute(), job
        if any(path.is_file() for path in (self._root, *self._root.parents)):
            raise NotADirectoryError(f"store must be a folder, and {folder} is a file or in one")
        self._published = (self._root / "published").exists()
        #: Where new games go.
        self._own = cache_folder() / "games" if self._published else self._root
        self._key, self._name = self._key_now(), type(job.start.game).__name__
        bots = list(map(name_of, job.bots))
        self._heading = {"start": repr(job.start), "bots": bots, "seed": job.seed}
        self._file: gzip.GzipFile | None = None
        # Random and greedy games are quick to play again, so they are not worth the reader's disk.
        self._writing = not (self._published and job.in_engine)
        #: Game 0, if it has been played again as part of a sample.
        self._first: Batch | None = None

    def _key_now(self) -> str:
        return source_key(self._job.start, *self._job.bots, self._job.seed)

    def read(self, games: int) -> Iterator[Batch]:
        """The valid stored games with numbers below `games`. No game comes twice."""
        seen, rejected_some = np.zeros(games, bool), False
        for file in self._files():
            heading, batches = _read(file, self._job.start.game.seats)
            batches = [part for batch in batches for part in _parts_wanted(batch, seen)]
            is_whole = sum(len(batch.games) for batch in batches) == games
            as_published = self._published and is_whole and self._root in file.parents
            if batches and not self._is_valid(heading, batches, as_published):
                rejected_some = True
                continue
            for batch in batches:
                seen[batch.games.start : batch.games.stop] = True
                yield batch
            if seen.all():
                return
        if self._first and not seen[0]:  # a bot that learns must not play its first game twice
            self.add(self._first)
            yield self._first
        if rejected_some:
            say_once(
                f"today's rules and bots do not repeat some games of {self._name} in "
                f"{self._root}, so these are played afresh"
            )
        if self._published and self._writing:
            say_once(f"games that are not in {self._root} are played now, and kept in {self._own}")

    def _files(self) -> Iterator[Path]:
        for root in dict.fromkeys([self._root, self._own]):
            for key in [self._key, *_earlier_keys.get(self._key, ())]:
                yield from _files_in(root / f"{self._name}-2-{key}")
            for run in sorted(root.glob(f"{self._name}-{'[0-9a-f]' * 20}")):
                for file in _files_in(run):
                    if self._heading.items() <= _heading_of(file, file.stat().st_size).items():
                        yield file

    def _is_valid(self, heading: dict[str, Any], batches: list[Batch], as_published: bool) -> bool:
        """Whether today's rules and bots would play the same games.

        Our own bots are trusted if gamelib's source is unchanged, or if a whole published run is
        being read. If the game is ours too, there is nothing to check. If it is a house rule, a few
        games are followed, in case it reads something that its key cannot see. Any other bot must
        repeat a sample. Format 1 has no key, so there every game is followed first.
        """
        job, is_our_game, has_key = self._job, self._job.start.game._shipped, heading["format"] > 1
        trust_bots = job.our_bots and (as_published or heading["source"] == source_digest())
        if trust_bots and is_our_game:
            return True
        trust_rules = has_key or (is_our_game and (as_published or job.in_engine))
        if not (trust_rules or self._rules_allow(batches)):
            return False
        if trust_bots and not job.in_engine:
            return self._rules_allow([batches[0].part(0, 10)])
        seconds = _SECONDS_TO_CHECK
        if as_published:  # a study reads dozens of runs
            seconds = 0 if has_key else _SECONDS_IF_PUBLISHED
        # Optimising the search's code in full would take longer than these few games.
        with tiered(), expecting(seconds=1):
            return self._sample_repeats(batches, Deadline(seconds))

    def _rules_allow(self, batches: list[Batch]) -> bool:
        """Whether these games' moves are legal today, and lead to the same results."""
        job = self._job
        with tiered(), suppress(ValueError):  # which means that a move is no longer legal
            for batch in batches:
                check_stop()
                if batch.moves is None:
                    again = job.play(batch.games)
                else:
                    again = follow(job.start, log_of(job.start.game, batch.moves)).batch
                if not batch.matches(again._replace(moves=batch.moves)):
                    return False
            return True
        return False

    def _sample_repeats(self, batches: list[Batch], deadline: Deadline) -> bool:
        size = 200 if self._job.in_engine and engine_for(self._job.start.game).compiled else 1
        places = [(batch, n) for batch in batches for n in range(0, len(batch.games), size)]
        # The last game shows whether a bot has learnt from those before it.
        sample = [places[0], *places[1:][-1:], *places[_SAMPLE_STEP:-1:_SAMPLE_STEP]]
        for done, (batch, n) in enumerate(sample):
            if done >= 2 and deadline.is_set():
                break
            part = batch.part(n, n + size)
            if not part.matches(self._play_again(part.games)):
                return False
        return True

    def _play_again(self, games: range) -> Batch:
        job = self._job
        if not job.in_engine:
            self._first = self._first or interruptible(lambda: job.play(range(1)), patience=1)
            if games == range(1):
                return self._first
        # A bot that learns would be changed by these games, so a copy of it plays them elsewhere.
        if self._key_now() != self._key:
            with suppress(OSError, CopyError, parallel.WorkerError), parallel.borrow() as worker:
                return worker.call(_play_copy, Pickled(job.start, *job.bots), job.seed, games)
        return interruptible(lambda: job.play(games), patience=1)

    def add(self, batch: Batch) -> None:
        """If the disk fails, the store loses its games, but the run goes on."""
        try:
            if self._writing and not self._file:
                run = self._own / f"{self._name}-2-{self._key}"
                run.mkdir(parents=True, exist_ok=True)
                file = run / f"{time.time_ns()}-{os.urandom(4).hex()}.gz"
                self._file = gzip.GzipFile(file, "xb", 1 if self._job.in_engine else 9)
                about = {"format": _FORMAT, "version": gamelib.__version__}
                self._file.write(_line(about | {"source": source_digest()} | self._heading))
            if self._writing and self._file:
                columns = {name: getattr(batch, name) for name in _STORED_FIELDS}
                self._file.write(_line({"first": batch.games.start, **columns}))
                self._file.flush()
        except OSError as error:
            self._writing = False
            say_once(f"no more games can be stored in {self._own}: {error}")

    def close(self) -> None:
        if self._file:
            with suppress(OSError):
                self._file.close()
        if (key := self._key_now()) != self._key:
            _earlier_keys[key] = [self._key, *_earlier_keys.get(self._key, ())]


def _play_copy(pickled: Pickled, seed: int, games: range) -> Batch:
    start, *bots = pickled.load()
    return Job(start, tuple(bots), seed).play(games)


def publish(store: Path) -> None:
    """Pack a finished store and make it read-only. Random and greedy games are left out."""
    for run in sorted(path for path in store.iterdir() if path.is_dir()):
        files, packed, lines, taken = _files_in(run), run / "games.bz2", list[Any](), set[int]()
        for file in files:
            heading, *batches = [*_lines(file)] or [{}]
            numbers = {b["first"] + n for b in batches for n in range(len(b["moves"] or ()))}
            if numbers and taken.isdisjoint(numbers):  # or else a newer file has replaced this one
                lines, taken = (lines or [heading]) + batches, taken | numbers
        if lines and files != [packed]:
            write_atomically(packed, bz2.compress(b"".join(map(_line, lines))))
        for file in set(files) - {packed}:
            file.unlink()
        if not lines:
            run.rmdir()
    (store / "published").touch()


def _files_in(run: Path) -> list[Path]:
    """The newest comes first."""
    return [*sorted(run.glob("*.gz"), reverse=True), *run.glob("*.bz2")]


def _line(record: dict[str, Any]) -> bytes:
    text = json.dumps(record, separators=(",", ":"), default=np.ndarray.tolist).encode()
    return b"%08x %s\n" % (zlib.crc32(text), text)


def _lines(file: Path) -> Iterator[dict[str, Any]]:
    """The lines up to the first that is damaged."""
    with suppress(*_DAMAGE), (bz2 if file.suffix == ".bz2" else gzip).open(file) as lines:
        for line in lines:
            if int(line[:8], 16) != zlib.crc32(line[9:-1]):
                break
            yield dict(json.loads(line[9:]))


@lru_cache(maxsize=4096)
def _heading_of(file: Path, size: int) -> dict[str, Any]:
    return next(_lines(file), {})


def _read(file: Path, seats: int) -> tuple[dict[str, Any], list[Batch]]:
    lines, batches = _lines(file), []
    heading = next(lines, {})
    with suppress(*_DAMAGE):
        for line in lines if heading["format"] <= _FORMAT and "source" in heading else ():
            first, count, checksums = int(line["first"]), len(line["turns"]), line["checksums"]
            batch = Batch(
                np.array(line["winners"], np.int8).reshape(count),
                np.array(line["turns"], np.int32),
                np.array(line["scores"]).reshape(count, seats),
                line["moves"],
                None if checksums is None else np.array(checksums, np.uint32),
                range(first, first + count),
                bool(line["by_chance"]),
                float(line["seconds"]),
            )
            batches.append(batch)
    return heading, sorted(batches, key=lambda batch: batch.games.start)


def _parts_wanted(batch: Batch, seen: NDArray[np.bool_]) -> list[Batch]:
    """The stretches of a batch whose games have a place in `seen`, and have not been seen yet."""
    flags = np.concatenate([[True], seen[batch.games.start : batch.games.stop], [True]])
    edges = np.flatnonzero(np.diff(flags)).tolist()
    return list(map(batch.part, edges[::2], edges[1::2]))
