"""The games between two bots in a tournament, where a bot that misbehaves forfeits."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from gamelib._analysis.running.arguments import seed_for
from gamelib._analysis.watchdog import TooSlow, Watchdog
from gamelib._bots.named import Bot
from gamelib._bots.referee import BotError
from gamelib._compiler.source import is_ours
from gamelib._core.game import sides_of
from gamelib._core.state import State, position_of, spare_copy
from gamelib._simulation.batches import play_out
from gamelib._simulation.simulate import simulate


class Played(NamedTuple):
    """One game. `points` are the first-named bot's: 1 for a win, a half for a draw."""

    seating: int
    points: float
    forfeit: str | None = None
    reason: str | None = None
    position: str | None = None


class _Foul(BaseException):
    """It passes through `take_turn` untouched, to give the reason in the referee's own words."""

    def __init__(self, reason: str, state: State) -> None:
        self.reason, self.state = reason, state


@dataclass
class Referee:
    start: State
    bots: dict[str, Bot]
    watchdog: Watchdog
    workers: int | None
    #: Bots that ran out of time once. They forfeit the rest, or everyone would wait every game.
    stalled: set[str] = field(default_factory=set)

    def seatings(self, first: str, second: str) -> list[tuple[str, ...]]:
        """Each bot takes each side in turn, and the other fills the rest."""
        seats, sides = self.start.game.seats, sides_of(self.start.game)
        if seats == 1:
            return [(first, second)]
        return list(
            dict.fromkeys(
                tuple(one if seat % sides == side else other for seat in range(seats))
                for one, other in ((first, second), (second, first))
                for side in range(sides)
            )
        )

    def match(self, first: str, second: str, games: int, seed: int) -> Iterator[Played]:
        seatings = self.seatings(first, second)
        count = -(-games // len(seatings))
        trusted = all(is_ours(type(self.bots[name])) for name in (first, second))
        for number, names in enumerate(seatings):
            own_seed = seed_for(seed, number)
            if trusted:
                for scores in self._simulated(names, count, own_seed):
                    yield Played(number, self._points(first, names, scores))
            else:
                for n in range(count):
                    yield self._supervised(first, names, [own_seed, n])._replace(seating=number)

    def _tables(self, names: tuple[str, ...]) -> list[tuple[str, ...]]:
        """In a game for one, each bot plays a game of its own and the higher score wins."""
        return [(name,) for name in names] if self.start.game.seats == 1 else [names]

    def _simulated(self, names: tuple[str, ...], count: int, seed: int) -> Any:
        runs = [
            simulate(self.start, [self.bots[n] for n in at], count, seed=seed, workers=self.workers)
            for at in self._tables(names)
        ]
        return np.hstack([run.filter(regex=r"^score_\d$") for run in runs]).tolist()

    def _points(self, first: str, names: tuple[str, ...], scores: list[int]) -> float:
        """The sides with the top score share the point."""
        sides = max(sides_of(self.start.game), 2)
        totals = [sum(scores[side::sides]) for side in range(sides)]
        top = [names[side] for side in range(sides) if totals[side] == max(totals)]
        return top.count(first) / len(top)

    def _supervised(self, first: str, names: tuple[str, ...], seed: list[int]) -> Played:
        absent = [name for name in dict.fromkeys(names) if name in self.stalled]
        if absent:
            points = 0.5 if len(absent) == 2 else float(absent != [first])
            return Played(0, points, absent[0], "ran out of time in an earlier game")
        scores: list[int] = []
        for table in self._tables(names):
            players = [self._guarded(name, [*seed, 1 + seat]) for seat, name in enumerate(table)]
            try:
                scores += play_out(self.start, players, np.random.default_rng([*seed, 0])).scores
            except (BotError, _Foul) as error:
                culprit = table[position_of(error.state).player]
                return Played(0, float(culprit != first), culprit, error.reason, repr(error.state))
        return Played(0, self._points(first, names, scores))

    def _guarded(self, name: str, seed: list[int]) -> Bot:
        """A bot gets a copy of the position, and random numbers that say nothing of the shakes."""
        player, rng = self.bots[name], np.random.default_rng(seed)
        if is_ours(type(player)):
            return lambda state, _: player(state, rng)

        def guarded(state: State, _: np.random.Generator) -> str:
            copy = spare_copy(state)
            try:
                move = self.watchdog.call(player, copy, rng)
            except TooSlow:
                self.stalled.add(name)
                raise _Foul(f"took more than {self.watchdog.seconds:g} s to move", state) from None
            if copy != state:
                raise _Foul("tampered with the position", state)
            return move

        return guarded
