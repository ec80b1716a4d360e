"""Advice while playing, and the review afterwards. The thinking is done by `_bots.advice`."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from gamelib._board.jobs import Jobs
from gamelib._core.position import CHANCE
from gamelib._core.state import State, offer_of

if TYPE_CHECKING:
    from gamelib._bots.advice import Outlook, Rating

RATING_SECONDS = 0.8
REVIEW_SECONDS = 0.2  # for each position
_NOISE = 0.08  # an estimate may drop this much after a sound move
_WORST = 3


class Coach:
    """Rates the moves of one state at a time."""

    def __init__(self, jobs: Jobs) -> None:
        self.ratings: list[Rating] | None = None
        self.busy = False
        self._jobs = jobs
        self._cancel = threading.Event()

    def forget(self) -> None:
        self._cancel.set()
        self.ratings, self.busy = None, False

    def rate(self, state: State, then: Callable[[], None]) -> None:
        def work(cancelled: threading.Event) -> list[Rating]:
            from gamelib._bots.advice import rate_moves

            if cancelled.wait(0.05):  # a slider passes over many states
                return []
            return rate_moves(state, seconds=RATING_SECONDS)

        def finish(ratings: list[Rating]) -> None:
            self.ratings, self.busy = ratings, False
            then()

        if self.ratings is not None:
            then()
        elif not (self.busy or state.over or state.player == CHANCE):
            self.busy = True
            self._cancel = self._jobs.start(work, finish, self.forget)


class Slip(NamedTuple):
    ply: int  # of the state after the move
    seat: int
    cost: float


class Review:
    """Each seat's chances all through a finished game, worked out a state at a time."""

    def __init__(self, line: Sequence[State], jobs: Jobs) -> None:
        self.line = list(line)
        self.outlooks: list[Outlook] = []
        self.failed = False
        self._jobs = jobs
        self._next()

    @property
    def done(self) -> bool:
        return len(self.outlooks) == len(self.line)

    @property
    def exact(self) -> bool:
        return all(outlook.exact for outlook in self.outlooks)

    def stop(self) -> None:
        self._cancel.set()

    def slips(self) -> list[Slip]:
        """The moves that cost their players most, worst first."""
        slips = [
            Slip(ply, seat, -self._change(ply, seat))
            for ply, seat in self._movers()
            if seat != CHANCE and offer_of(self.line[ply - 1])._size() > 1
        ]
        least = 0.0005 if self.exact else _NOISE
        return sorted((s for s in slips if s.cost >= least), key=lambda s: -s.cost)[:_WORST]

    def luck_and_play(self) -> tuple[float, float]:
        """How far chance, and the moves, took a lone player's prospects. They sum to the change."""
        changes = [(seat == CHANCE, self._change(ply, 0)) for ply, seat in self._movers()]
        luck = sum(change for by_chance, change in changes if by_chance)
        return luck, sum(change for by_chance, change in changes if not by_chance)

    def _movers(self) -> list[tuple[int, int]]:
        """Each move reviewed so far: the ply that it led to, and who made it."""
        steps = itertools.pairwise(range(len(self.outlooks)))
        return [(after, self.line[before].player or 0) for before, after in steps]

    def _change(self, ply: int, seat: int) -> float:
        return self.outlooks[ply].values[seat] - self.outlooks[ply - 1].values[seat]

    def _next(self) -> None:
        state = self.line[len(self.outlooks)]

        def work(cancelled: threading.Event) -> Outlook:
            from gamelib._bots.advice import outlook

            return outlook(state, seconds=REVIEW_SECONDS)

        def finish(outlook: Outlook) -> None:
            self.outlooks.append(outlook)
            if not self.done:
                self._next()

        def give_up() -> None:
            self.failed = True

        self._cancel: threading.Event = self._jobs.start(work, finish, give_up)
