"""Terzetto Solo, solved: each board's chance of being filled, worked back from the full boards.

A board is the set of its empty cells, as the bits of a number. There are 11 million boards with
0, 3, ... 24 marbles. Turning a board changes none of its chances, which leaves 2.8 million. If
every pattern is as likely as its mirror image, flipping changes nothing either, which leaves 1.4
million. NumPy works on thousands of boards at a time, so nothing here needs the compiler.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, cast

import numpy as np

from gamelib._model import CHANCE, State
from gamelib._system.files import cached, digest
from gamelib._system.progress import ProgressBar
from gamelib._system.stopping import check_stop

if TYPE_CHECKING:
    from gamelib.games.terzetto import Terzetto

Array: TypeAlias = np.ndarray[Any, Any]

SIDE, CELLS, MARBLES = 5, 25, 24
_BATCH = 16_384
_SOURCE = Path(__file__).read_text(encoding="utf-8")
_lock = threading.Lock()


class Pattern(NamedTuple):
    name: str
    chance: float
    #: Each way to put it on an empty board, as the set of the three cells that it covers.
    placings: tuple[int, ...]

    def fits(self, free: int) -> bool:
        return any(free & cells == cells for cells in self.placings)


Shaker: TypeAlias = tuple[Pattern, ...]


@lru_cache(maxsize=8)
def shaker_of(game: "Terzetto") -> Shaker:
    """The patterns and where they may go, as the rules list them on an empty board."""
    patterns = []
    for name, chance in game.patterns().items():
        moves = game.start().play(f"shake:{name}").moves()
        placings = {_bits(_cells_in(move)) for move in moves}
        patterns.append(Pattern(name, chance, tuple(sorted(placings))))
    return tuple(patterns)


def mirror_image(pattern: Pattern, shaker: Shaker) -> Pattern:
    """The only pattern that fits on the three cells of this one, once they are flipped over."""
    cells = [divmod(cell, SIDE) for cell in range(CELLS) if pattern.placings[0] >> cell & 1]
    flipped = sum(1 << SIDE * row + column for column, row in cells)
    return next(other for other in shaker if other.fits(flipped))


class Boards:
    """Every board, the fullest first. Boards that symmetry makes equal share one number."""

    def __init__(self, free: Array, flips: bool) -> None:
        self.free = free
        # The index leaves out the cell a1, which follows from how many others are empty.
        self._numbers = np.zeros(1 << CELLS - 1, np.int32)
        numbers = np.arange(len(free), dtype=np.int32)
        for symmetry in _symmetries(flips):
            self._numbers[symmetry(free) >> 1] = numbers

    def number(self, free: Any) -> Any:
        return self._numbers.take(free >> 1)

    def batches(self) -> Iterator[tuple[int, slice]]:
        """Runs of boards that have the same number of marbles, each with that number."""
        marbles = CELLS - np.bitwise_count(self.free)
        starts = [0, *(np.flatnonzero(marbles[1:] != marbles[:-1]) + 1).tolist()]
        for start, end in zip(starts, [*starts[1:], len(marbles)], strict=True):
            for first in range(start, end, _BATCH):
                yield int(marbles[start]), slice(first, min(first + _BATCH, end))

    def placings(self, free: Array, pattern: Pattern) -> tuple[Array, Array]:
        """Every way to place a pattern: a board's index in `free`, and the next one's number."""
        check_stop()
        fitting = [(free & cells == cells).nonzero()[0] for cells in pattern.placings]
        before = np.concatenate(fitting)
        covered = np.array(pattern.placings, np.uint32).repeat(list(map(len, fitting)))
        return before, self.number(free.take(before) ^ covered)


@cache
def all_boards(flips: bool, on_disk: bool) -> Boards:
    if on_disk:
        return Boards(_cached(f"boards {flips}", "<u4", lambda: _distinct_boards(flips)), flips)
    return Boards(_distinct_boards(flips), flips)


def work_back(boards: Boards, shaker: Shaker, misses: int) -> Array:
    """For each board, the chance that best play fills it, when a shake is due."""
    values = np.ones(len(boards.free))
    with ProgressBar(len(values), title="Solving Terzetto Solo") as bar:
        for marbles, batch in boards.batches():
            if marbles < MARBLES:
                free = boards.free[batch]
                fit, fill = np.zeros((2, len(free)))
                for pattern in shaker:
                    before, after = boards.placings(free, pattern)
                    best = np.full(len(free), -1.0)
                    np.maximum.at(best, before, values.take(after))
                    fit += pattern.chance * (best >= 0)
                    fill += pattern.chance * np.maximum(best, 0)
                values[batch] = np.minimum(fill * shakes_made(fit, misses), 1)
            bar.update(batch.stop - batch.start)
    return values


def shakes_made(fit: Any, misses: int) -> Any:
    """How many shakes a board gets on average, until one fits or `misses` of them have not."""
    return np.where(fit > 0, (1 - (1 - fit) ** misses) / np.where(fit > 0, fit, 1), misses)


def solved(shaker: Shaker, misses: int) -> tuple[Boards, Array]:
    """The boards and their values for a game's own shaker: from memory, the cache, or afresh."""
    while not _lock.acquire(timeout=0.1):  # another thread is solving
        check_stop()
    try:
        return _solved(shaker, misses)
    finally:
        _lock.release()


def exact_values(state: State) -> tuple[float, dict[str, float]]:
    """The chance of filling the board, and the same after each of the player's moves."""
    if state.over:
        return float(bool(state.winners)), {}
    game = cast("Terzetto", state.game)
    shaker, misses = shaker_of(game), game.misses
    if state.player != CHANCE:
        must_pass = state.moves() == ["pass"]
        after = {"pass": exact_values(state.play("pass"))[0]} if must_pass else _rate(state, misses)
        return max(after.values()), after
    (boards, values), free = solved(shaker, misses), _free_cells(state, 0)
    value = float(values[boards.number(free)])
    # Misses so far leave fewer tries for the next placing, and change nothing after it.
    turns = [move for move in state.history if not move.startswith("shake")]
    missed = next((n for n, move in enumerate(reversed(turns)) if move != "pass"), len(turns))
    fit = sum(pattern.chance for pattern in shaker if pattern.fits(free))
    return value * float(shakes_made(fit, misses - missed) / shakes_made(fit, misses)), {}


def best_for_filling(state: State) -> tuple[str, ...]:
    """For the hard bot: up to six placings that would be best in Solo, or nearly best.

    There are none if the board cannot be filled.
    """
    moves = state.moves()
    colour = moves[0].partition("@")[0]  # the colour changes nothing
    values = {move: value for move, value in _rate(state, 1).items() if move.startswith(colour)}
    best = sorted(values, key=lambda move: -values[move])[:6]
    return tuple(move for move in best if 0 < values[move] >= 0.75 * values[best[0]])


def _rate(state: State, misses: int) -> dict[str, float]:
    """For each placing, the chance of filling the mover's board afterwards."""
    boards, values = solved(shaker_of(cast("Terzetto", state.game)), misses)
    free = _free_cells(state, state.player or 0)
    after = {move: free & ~_bits(_cells_in(move)) for move in state.moves() if move != "pass"}
    return {move: float(values[boards.number(board)]) for move, board in after.items()}


def _free_cells(state: State, seat: int) -> int:
    return (1 << CELLS) - 1 & ~_bits(state.boards[seat])


def _cells_in(move: str) -> list[str]:
    return move.partition("@")[2].split(",")


def _number(cell: str) -> int:
    return SIDE * (ord(cell[0]) - ord("a")) + int(cell[1]) - 1


def _bits(cells: Iterable[str]) -> int:
    return sum(1 << _number(cell) for cell in cells)


@lru_cache(maxsize=4)
def _solved(shaker: Shaker, misses: int) -> tuple[Boards, Array]:
    boards = all_boards(flips=True, on_disk=True)
    return boards, _cached(f"{shaker} {misses}", "<f8", lambda: work_back(boards, shaker, misses))


def _cached(name: str, dtype: str, work_out: Callable[[], Array]) -> Array:
    key = f"solo/{digest(_SOURCE, name)}"
    return np.frombuffer(cached(key, lambda: np.asarray(work_out(), dtype).tobytes()), dtype)


def _distinct_boards(flips: bool) -> Array:
    """The smallest of each board's images, the fullest boards first."""
    low, high = _subsets(range(10)), _subsets(range(10, CELLS))
    symmetries, found = _symmetries(flips), []
    for part in np.array_split(high, 128):
        check_stop()
        boards = (part[:, None] | low).ravel()
        boards = boards[np.bitwise_count(boards) % 3 == 1]
        for symmetry in symmetries:
            boards = boards[boards <= symmetry(boards)]
        found.append(boards)
    boards = np.concatenate(found)
    return boards[np.argsort(np.bitwise_count(boards), kind="stable")]


def _symmetries(flips: bool) -> list[Callable[[Array], Array]]:
    """For each way to turn the board, or to flip it, a function that does so to many boards."""

    def moving_to(cells: list[int]) -> Callable[[Array], Array]:
        low, high = _subsets(cells[:15]), _subsets(cells[15:])
        return lambda boards: low[boards & 0x7FFF] | high[boards >> 15]

    grid = np.arange(CELLS).reshape(SIDE, SIDE)
    sides = [grid, grid.T] if flips else [grid]
    return [moving_to(np.rot90(side, n).ravel().tolist()) for side in sides for n in range(4)]


def _subsets(cells: Iterable[int]) -> Array:
    """Every subset of these cells. The nth has the cells whose places are the bits of n."""
    sets = np.zeros(1, np.uint32)
    for cell in cells:
        sets = np.concatenate([sets, sets | 1 << cell])
    return sets
