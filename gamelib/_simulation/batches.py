"""Playing a batch of a run's games. Each game depends only on the seed and its own number.

Workers import this file, so it must not import pandas, which is slow to load.
"""

import random
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamelib._bots.bots import BasicBot, Bot, chance_move, take_turn
from gamelib._bots.mcts import MCTS
from gamelib._compiler.engine import engine_for
from gamelib._model import CHANCE, NO_MOVE, State
from gamelib._model.playout import (
    ENDLESS,
    FAULTS,
    LONGEST_GAME,
    STUCK,
    UNPLAYED,
    blank_results,
    play_games,
    weigh_chances,
)
from gamelib._system import is_ours
from gamelib._system.progress import no_progress
from gamelib._system.stopping import check_stop

Numbers = NDArray[np.int64]
#: For each set of winning sides, the one winner, or NaN.
SOLE_WINNER = np.array([n.bit_length() - 1 if n.bit_count() == 1 else np.nan for n in range(16)])
_NO_LOG = np.empty(0, np.int64)
_LONGEST_QUOTE = 300
_CHECKSUM_FACTOR = 0x9E3779B97F4A7C15
_global_random = threading.RLock()


class Batch(NamedTuple):
    """For each game: the set of winning sides, the turns, the scores and perhaps the moves."""

    winners: NDArray[np.int8]
    turns: NDArray[np.int32]
    scores: Numbers
    moves: list[str] | None = None
    #: Kept in place of the moves, for a house rule's random and greedy games.
    checksums: NDArray[np.uint32] | None = None
    #: The numbers of these games in their run.
    games: range = range(0)
    #: Whether any random number was drawn.
    by_chance: bool = True
    #: The time that one core needed for these games.
    seconds: float = 0.0
    #: The moves as numbers, if the job asked for them. See `Job.logs`.
    log: Numbers | None = None

    def part(self, first: int, stop: int) -> "Batch":
        columns: list[Any] = [None if column is None else column[first:stop] for column in self[:6]]
        seconds = self.seconds * len(columns[0]) / len(self.turns)
        return Batch(*columns)._replace(by_chance=self.by_chance, seconds=seconds)

    def matches(self, other: "Batch") -> bool:
        """Whether the games went the same way."""
        pairs: Iterator[Any] = zip(self[:5], other[:5], strict=True)
        return all(np.array_equal(*pair) for pair in pairs)


class Job(NamedTuple):
    """What decides a run's games."""

    start: State
    bots: tuple[Bot, ...]
    seed: int
    #: So many of the first games come with their log, for a caller who would only play them again.
    logged: int = 0

    @property
    def in_engine(self) -> bool:
        """Whether all the bots are random or greedy.

        Then whole games run inside the engine. They are quick to play again, so no moves are kept.
        """
        return all(type(bot) is BasicBot for bot in self.bots)

    @property
    def greedy_seats(self) -> int:
        """A bit for each seat that the greedy bot has."""
        return sum(1 << seat for seat, bot in enumerate(self.bots) if bot == BasicBot("greedy"))

    @property
    def our_bots(self) -> bool:
        return all(is_ours(type(bot)) for bot in self.bots)

    def play(self, games: range) -> Batch:
        began, numbers = time.perf_counter(), np.arange(games.start, games.stop, dtype=np.int64)
        if not self.in_engine:
            batch = self._play_move_by_move(games)
        elif self.start.game._shipped and games.start >= self.logged:
            batch = self._play_in_engine(numbers, _NO_LOG)
        else:
            batch = self.play_with_logs(numbers)
        return batch._replace(games=games, seconds=time.perf_counter() - began)

    def compile(self) -> None:
        """Compile now, so that the wait is not counted as part of the first game."""
        if self.in_engine:
            self._play_in_engine(_NO_LOG, _NO_LOG)
        elif any(is_ours(type(bot)) and type(bot) is not BasicBot for bot in self.bots):
            with suppress(Exception):  # the games themselves will report it
                state, rng = self.start, np.random.default_rng(0)
                weigh_chances(state.game)
                if state.player == CHANCE:
                    state = state.play(chance_move(state, rng))
                MCTS(simulations=1)(state, rng)

    def logs(self, numbers: Numbers) -> Iterator[tuple[Numbers, Batch, Numbers]]:
        """Play games in the engine, some at a time: their numbers, results and moves.

        A log of moves has NO_MOVE after each game's last.
        """
        while len(numbers):
            log = np.empty(LONGEST_GAME + 100 * len(numbers[:2000]), np.int64)
            batch = self._play_in_engine(numbers[:2000], log)
            played = len(batch.turns)
            end = np.flatnonzero(log == NO_MOVE)[played - 1] + 1
            yield numbers[:played], batch, log[:end]
            numbers = numbers[played:]

    def play_with_logs(self, numbers: Numbers) -> Batch:
        """Play games in the engine. A house rule's come with checksums of their moves."""
        parts, logs = [], []
        for played, batch, log in self.logs(numbers):
            parts.append((*batch[:3], _checksums(log, played)))
            if played[0] < self.logged:
                logs.append(log.copy())  # which frees the room that it did not need
        winners, turns, scores, checksums = map(np.concatenate, zip(*parts, strict=True))
        batch = Batch(winners, turns, scores, log=np.concatenate(logs) if logs else None)
        return batch if self.start.game._shipped else batch._replace(checksums=checksums)

    def _play_in_engine(self, numbers: Numbers, log: Numbers) -> Batch:
        game, position, greedy = self.start.game, self.start._position, self.greedy_seats
        winners, turns, scores = blank_results(position, len(numbers))
        engine = engine_for(game)
        call = play_games, position, greedy != 0, greedy, self.seed
        try:
            played = engine.run(*call, numbers, winners, turns, scores, log)
        except Exception:
            if engine.compiled:  # the game that failed, in Python, gives a traceback into the rule
                failed = numbers[winners == UNPLAYED][:1]
                try:
                    engine.run_on(False, *call, failed, winners, turns, scores, log)
                except Exception as error:
                    raise error from None
            raise
        if played and winners[played - 1] < 0:  # play the faulty game once more, to log its moves
            log = np.full(LONGEST_GAME + 2, NO_MOVE, np.int64)
            fault = int(winners[played - 1])
            engine.run(*call, numbers[played - 1 : played], winners, turns, scores, log)
            moves = map(game._notation.name, log[log != NO_MOVE].tolist())
            raise _fault(self.start, list(moves), fault)
        turns += turns_in(self.start)
        return Batch(winners[:played], turns[:played], scores.reshape(-1, game.seats)[:played])

    def _play_move_by_move(self, games: range) -> Batch:
        rows, by_chance, skipped = [], False, len(self.start.history)
        with nullcontext() if self.our_bots else own_random_numbers():
            for number in games:
                rng = np.random.default_rng([self.seed, number])
                if not self.our_bots:
                    seed_global_random(self.seed, number)
                before = by_chance or random_state(rng)
                end = play_out(self.start, self.bots, rng)
                by_chance = by_chance or random_state(rng) != before
                moves = " ".join(end.history[skipped:])
                rows.append((winning_bits(end), turns_in(end), end.scores, moves))
        winners, turns, scores, texts = zip(*rows, strict=True)
        points = np.array(scores, self.start._position._score_dtype)
        batch = Batch(np.array(winners, np.int8), np.array(turns, np.int32), points, list(texts))
        return batch._replace(by_chance=by_chance)


def play_out(state: State, bots: Sequence[Bot], rng: np.random.Generator) -> State:
    """The end of one game, with a bot for each seat."""
    weigh_chances(game := state.game)
    for _ in range(LONGEST_GAME):
        check_stop()
        if (seat := state.player) is None:
            return state
        if not (game._shipped or state._on_offer().any_allowed(game, state._position)):
            raise _fault(state, [], STUCK)
        if seat == CHANCE:
            state = state.play(chance_move(state, rng))
        else:
            state = take_turn(bots[seat], state, rng)
    if state.over:
        return state
    raise _fault(state, [], ENDLESS)


def winning_bits(end: State) -> int:
    """A bit for each side that has won."""
    return sum(1 << seat for seat in end.winners if seat < end.game._sides)


def turns_in(state: State) -> int:
    """The moves so far that seats, not chance, have made."""
    return sum(earlier.player != CHANCE for earlier in state._line()[:-1])


def _fault(state: State, moves: list[str], fault: int) -> ValueError:
    """What went wrong after these further moves."""
    history, cause = [*state.history, *moves], ""
    if fault == STUCK:
        with suppress(ValueError):  # a rule that does not repeat itself may refuse the moves now
            cause = f" ({state.play(*moves)._why_stuck()})"
    quoted = ", ".join(map(repr, history[:_LONGEST_QUOTE]))
    more = ", and so on" if len(history) > _LONGEST_QUOTE else ""
    return ValueError(
        f"a game {FAULTS[fault]}{cause}: see {state.game!r}.start().play({quoted}){more}"
    )


def seed_for(seed: int, *part: int) -> int:
    """A seed for one part of a job, whose games are independent of every other part's."""
    return int(np.random.SeedSequence(seed, spawn_key=part).generate_state(1, np.uint64)[0]) >> 11


@contextmanager
def own_random_numbers() -> Iterator[None]:
    """Lend `random` and `np.random` to a user's bots, and then put them back as they were.

    Meanwhile the bots' own calls, such as `solve`, show no progress.
    """
    while not _global_random.acquire(timeout=0.1):  # a process has one of each, for all its threads
        check_stop()
    python, numpy = random.getstate(), np.random.get_state()
    try:
        with no_progress():
            yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)
        _global_random.release()


def seed_global_random(*seed: int) -> None:
    random.seed(repr(seed))
    np.random.seed(random.getrandbits(32))


def random_state(*rngs: np.random.Generator) -> object:
    """It changes when a number is drawn from one of these, from `random` or from `np.random`."""
    numpy: Any = np.random.get_state()
    return [rng.bit_generator.state for rng in rngs], random.getstate(), numpy[1][0], numpy[2:]


def _checksums(log: Numbers, numbers: Numbers) -> NDArray[np.uint32]:
    """One for each game of a log: a polynomial in its moves, times its number.

    Saved tables hold sums of these, so the formula must never change.
    """
    starts = np.concatenate([[0], np.flatnonzero(log == NO_MOVE)[:-1] + 1])
    size, inverse = 1 << len(log).bit_length(), pow(_CHECKSUM_FACTOR, -1, 2**64)
    sums = np.add.reduceat(
        log.view(np.uint64) * _powers(_CHECKSUM_FACTOR, size)[: len(log)], starts
    )
    sums *= _powers(inverse, size)[starts]  # as if each game began the log
    sums *= (2 * numbers.astype(np.uint64) + 1) * np.uint64(_CHECKSUM_FACTOR)
    checksums: NDArray[np.uint32] = (sums >> 32).astype(np.uint32)
    return checksums


@cache
def _powers(base: int, count: int) -> NDArray[np.uint64]:
    return np.multiply.accumulate(np.full(count, base, np.uint64))
