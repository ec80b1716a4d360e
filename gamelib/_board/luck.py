"""Chance that cannot be cheated, and the count of games that a lone player takes to win."""

import random
from collections.abc import Hashable
from dataclasses import dataclass

from gamelib._core.position import CHANCE
from gamelib._core.state import State, state_before


class Dice:
    """The nth roll of a game is the same however often it is taken back, by whatever route."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._rolled: dict[Hashable, str] = {}

    def roll(self, state: State) -> str:
        count, chances = _rolls_before(state), state.chances()
        if known := self._rolled.get((count, *chances.items())):
            return known
        rng = random.Random(f"{self._seed} {count}")
        return rng.choices(list(chances), list(chances.values()))[0]

    def remember(self, state: State, move: str) -> None:
        """Keep a roll that was made elsewhere, such as one in a record."""
        self._rolled[_rolls_before(state), *state.chances().items()] = move


def _rolls_before(state: State) -> int:
    count = 0
    while (earlier := state_before(state)) is not None:
        state = earlier
        count += state.player == CHANCE
    return count


@dataclass
class Tally:
    losses: int = 0  # since the last win
    latest: int | None = None  # the games that the last win took, itself included
    record: int | None = None

    def add(self, won: bool) -> None:
        if won:
            self.latest = self.losses + 1
            self.record = min(self.latest, self.record or self.latest)
        self.losses = 0 if won else self.losses + 1
