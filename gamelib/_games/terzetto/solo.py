"""Terzetto Solo, solved: each board's chance of being filled, worked back from the full ones."""

import contextlib
import hashlib
import threading
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from gamelib._core.moves import PASS
from gamelib._core.playout import Buffer
from gamelib._core.position import CHANCE, copy_of
from gamelib._games.terzetto.geometry import SHAKES, patterns
from gamelib._games.terzetto.rules import MARBLES, fitting_corners
from gamelib._games.terzetto.solo_boards import (
    Array,
    batches,
    distinct_boards,
    key_of_board,
    placings,
    slots_for,
)
from gamelib._games.terzetto.state import TerzettoState
from gamelib._system.cache import cache_folder, source_digest
from gamelib._system.files import write_atomically
from gamelib._system.progress import progress_bar
from gamelib._system.stopping import check_stop

_SOURCES = [f"_games/terzetto/{name}.py" for name in ("geometry", "rules", "solo", "solo_boards")]
_lock = threading.Lock()


class SoloTable(NamedTuple):
    boards: Array
    slots: Array
    #: For each of `boards`, the chance of filling it when a shake is due and none has missed.
    chances: Array


def chance_of(slots: Buffer, chances: Buffer, free: int) -> float:
    """Look up a board that has a multiple of three marbles and no blocked cell. It compiles."""
    chance: float = chances[slots[key_of_board(free)]]
    return chance


def solo_table(mirror: bool, misses: int = 1) -> SoloTable:
    """From memory, or from the disk, or worked out in a few seconds."""
    while not _lock.acquire(timeout=0.1):  # another thread is at work on a table
        check_stop()
    try:
        return _table(mirror, misses)
    finally:
        _lock.release()


def exact_values(state: TerzettoState) -> tuple[float, dict[str, float]]:
    """The chance of filling the board, and the same after each of the player's moves."""
    game, position = state._game, state._position
    if state.over:
        return float(bool(state.winners)), {}
    table = solo_table(game.mirror, game._misses)
    if state.player == CHANCE:
        chance = float(chance_of(table.slots, table.chances, position._free[0]))
        return chance * _share_left(state) if chance and position._passes else chance, {}
    names, offer = state.moves(), state._on_offer()
    if names == ["pass"]:
        chance = exact_values(state._after(PASS))[0]
        return chance, {"pass": chance}
    chances = []
    for name in names[:: offer._ways]:  # each place comes in every colour, which changes nothing
        after = copy_of(position)
        game.apply(after, game._speller.codes[name])
        chances += [float(chance_of(table.slots, table.chances, after._free[0]))] * offer._ways
    return max(chances), dict(zip(names, chances, strict=True))


def shakes_made(fit: Any, misses: int) -> Any:
    """How many shakes a board gets on average, until one fits or `misses` have failed to."""
    return np.where(fit > 0, (1 - (1 - fit) ** misses) / np.where(fit > 0, fit, 1), misses)


def _share_left(state: TerzettoState) -> float:
    """Misses so far leave fewer tries for the next placing, and change nothing after it."""
    game, free = state._game, state._position._free[0]
    fitting = sum(
        pattern.shakes
        for pattern in patterns(game.mirror)
        if any(fitting_corners(free, shape) for shape in pattern.shapes)
    )
    fit, left = fitting / len(SHAKES), game._misses - state._position._passes
    return float(shakes_made(fit, left) / shakes_made(fit, game._misses))


@lru_cache(maxsize=4)
def _table(mirror: bool, misses: int) -> SoloTable:
    boards, slots = _boards()
    name = f"mirror-{mirror}-misses-{misses}"
    chances = _kept(name, "<f8", lambda: _work_back(boards, slots, mirror, misses))
    return SoloTable(boards, slots, chances)


@cache
def _boards() -> tuple[Array, Array]:
    boards = _kept("boards", "<u4", distinct_boards)
    return boards, slots_for(boards)


def _work_back(boards: Array, slots: Array, mirror: bool, misses: int) -> Array:
    chances = np.ones(len(boards))
    with progress_bar(len(boards), "boards", "Solving Terzetto Solo") as bar:
        for marbles, batch in batches(boards):
            if marbles < MARBLES:
                fit, fill = _one_shake(boards[batch], slots, chances, mirror)
                chances[batch] = np.minimum(fill * shakes_made(fit, misses), 1)
            bar.update(batch.stop - batch.start)
    return chances


def _one_shake(boards: Array, slots: Array, chances: Array, mirror: bool) -> tuple[Array, Array]:
    """The chance that the next shake fits, and that it fits and the board is then filled."""
    fit, fill = np.zeros((2, len(boards)))
    for pattern in patterns(mirror):
        before, after = placings(boards, pattern, slots)
        best = np.full(len(boards), -1.0)
        np.maximum.at(best, before, chances[after])
        fit += pattern.shakes * (best >= 0)
        fill += pattern.shakes * np.maximum(best, 0)
    return fit / len(SHAKES), fill / len(SHAKES)


def _kept(name: str, dtype: str, work_out: Callable[[], Array]) -> Array:
    """An array from the cache, unless its file is missing or does not match its checksum."""
    file = cache_folder() / "solo" / f"{source_digest(*_SOURCES)}-{name}"

    def checksum(content: bytes) -> bytes:
        return hashlib.sha256(file.name.encode() + content).digest()

    with contextlib.suppress(OSError):
        stored = file.read_bytes()
        if stored[:32] == checksum(stored[32:]):
            return np.frombuffer(stored, dtype, offset=32).copy()
    array = np.asarray(work_out(), dtype)
    with contextlib.suppress(OSError):  # on a full disk, it is worked out again next time
        file.parent.mkdir(parents=True, exist_ok=True)
        content = array.tobytes()
        write_atomically(file, checksum(content) + content)
    return array
