"""Making a finished store small and read-only, as the studies' is."""

import bz2
import shutil
from pathlib import Path
from typing import Any

from gamelib._simulation.store_files import files_in, line_of, records_in
from gamelib._system.files import write_atomically

_GAMES_A_LINE = 500


def publish(store: Path) -> None:
    """Random and greedy games are dropped: they are quick to play, and the same anywhere."""
    for run in sorted(path for path in store.iterdir() if path.is_dir()):
        files, packed = files_in(run), run / "games.bz2"
        contents = [records for file in files if len(records := list(records_in(file))) > 1]
        batches = [batch for records in contents for batch in records[1:] if batch["moves"]]
        if not batches:
            shutil.rmtree(run)
            continue
        records = [contents[0][0], *_joined(batches)]
        write_atomically(packed, bz2.compress(b"".join(map(line_of, records))))
        for file in set(files) - {packed}:
            file.unlink()
    (store / "published").touch()


def _joined(batches: list[dict[str, Any]]) -> list[dict[str, Any]]:
    joined: list[dict[str, Any]] = []
    for batch in sorted(batches, key=lambda batch: batch["first"]):
        last = joined[-1] if joined else None
        if (
            last
            and last["first"] + len(last["turns"]) == batch["first"]
            and last["by_chance"] == batch["by_chance"]
            and len(last["turns"]) < _GAMES_A_LINE
        ):
            for column in "winners", "turns", "scores", "moves", "seconds":
                last[column] += batch[column]
        else:
            joined.append(batch)
    return joined
