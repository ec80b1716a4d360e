"""Playing a batch of a run's games. Each game depends only on the seed and its own number."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamelib._bots.basic import BasicBot, chance_move
from gamelib._bots.named import Bot
from gamelib._bots.referee import take_turn
from gamelib._compiler.engine import engine_for, weigh_chances
from gamelib._core import playout
from gamelib._core.game import speller_of, winning_sides
from gamelib._core.moves import NO_MOVE
from gamelib._core.position import CHANCE
from gamelib._core.state import State, has_move, position_of, state_before
from gamelib._system.stopping import check_stop

Numbers = NDArray[np.int64]
_LONGEST_QUOTE = 300


class Batch(NamedTuple):
    """For each game: the set of winning sides, the turns, the scores and perhaps the moves."""

    winners: NDArray[np.int8]
    turns: NDArray[np.int32]
    scores: Numbers
    moves: list[str] | None = None


@dataclass(frozen=True)
class Job:
    start: State
    bots: tuple[Bot, ...]
    seed: int

    @property
    def in_kernel(self) -> bool:
        """Whether whole games run inside the engine. They can be run again, so no move is kept."""
        return all(type(bot) is BasicBot for bot in self.bots)

    def play(self, first: int, count: int) -> Batch:
        numbers = np.arange(first, first + count, dtype=np.int64)
        return (
            self._in_kernel(numbers, np.empty(0, np.int64))
            if self.in_kernel
            else self._by_state(numbers)
        )

    def compile(self) -> None:
        if self.in_kernel:
            self._in_kernel(np.empty(0, np.int64), np.empty(0, np.int64))

    def logged(self, numbers: Numbers) -> tuple[Batch, Numbers]:
        """Play games in the kernel, and keep their moves, with NO_MOVE after each game's last."""
        batches, logs = [], []
        while len(numbers):
            log = np.full(10 * playout.LONGEST_GAME, NO_MOVE, np.int64)
            batches.append(self._in_kernel(numbers[:10_000], log))
            played = len(batches[-1].turns)
            logs.append(log[: np.flatnonzero(log == NO_MOVE)[played - 1] + 1])
            numbers = numbers[played:]
        columns: list[Any] = [np.concatenate([batch[n] for batch in batches]) for n in range(3)]
        return Batch(*columns), np.concatenate(logs)

    def _in_kernel(self, numbers: Numbers, log: Numbers) -> Batch:
        game, count = self.start.game, len(numbers)
        greedy = sum(1 << seat for seat, bot in enumerate(self.bots) if bot == BasicBot("greedy"))
        winners, turns = np.empty(count, np.int8), np.empty(count, np.int32)
        scores = np.empty(count * game.seats, np.int64)
        position, tables = position_of(self.start), (winners, turns, scores, log)
        played = engine_for(game).run(
            playout.play_games, position, greedy, self.seed, numbers, *tables
        )
        if played and winners[played - 1] < 0:
            if played > 1 or not len(log):  # once more, alone, to learn its moves
                self.logged(numbers[played - 1 : played])
            moves = log[log != NO_MOVE].tolist()
            history = [*self.start.history, *map(speller_of(game).name, moves)]
            raise _fault(self.start, history, int(winners[played - 1]))
        turns += turns_in(self.start)
        return Batch(winners[:played], turns[:played], scores.reshape(-1, game.seats)[:played])

    def _by_state(self, numbers: Numbers) -> Batch:
        rngs = (np.random.default_rng([self.seed, number]) for number in numbers.tolist())
        ends = (play_out(self.start, self.bots, rng) for rng in rngs)
        skipped = len(self.start.history)
        rows = [
            (
                winning_sides(end.game, position_of(end)),
                turns_in(end),
                end.scores,
                end.history[skipped:],
            )
            for end in ends
        ]
        winners, turns, scores, moves = zip(*rows, strict=True)
        return Batch(
            np.array(winners, np.int8),
            np.array(turns, np.int32),
            np.array(scores, np.int64),
            [" ".join(history) for history in moves],
        )


def play_out(state: State, bots: Sequence[Bot], rng: np.random.Generator) -> State:
    """The end of one game, with a bot for each seat."""
    weigh_chances(state.game)
    for _ in range(playout.LONGEST_GAME):
        check_stop()
        seat = state.player
        if seat is None:
            return state
        if not has_move(state):
            raise _fault(state, state.history, playout.STUCK)
        if seat == CHANCE:
            state = state.play(chance_move(state, rng))
        else:
            state = take_turn(bots[seat], state, rng)
    if state.over:
        return state
    raise _fault(state, state.history, playout.ENDLESS)


def turns_in(state: State) -> int:
    """The moves so far that seats, not chance, have made."""
    turns = 0
    while (earlier := state_before(state)) is not None:
        state = earlier
        turns += state.player != CHANCE
    return turns


def _fault(state: State, history: Sequence[str], fault: int) -> ValueError:
    moves = ", ".join(map(repr, history[:_LONGEST_QUOTE]))
    more = ", and so on" if len(history) > _LONGEST_QUOTE else ""
    return ValueError(
        f"a game {playout.FAULTS[fault]}: see {state.game!r}.start().play({moves}){more}"
    )
