"""`simulate`: many games, as a table."""

import json
import secrets
from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import closing, nullcontext
from itertools import pairwise, takewhile
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import gamelib
from gamelib._bots.bots import Bot, as_bot, name_of
from gamelib._compiler.engine import engine_for
from gamelib._model import Game, State, as_state, whole_number
from gamelib._model.lint import lint
from gamelib._simulation.batches import SOLE_WINNER, Batch, Job, Numbers
from gamelib._simulation.keys import source_key
from gamelib._simulation.replay import FORMAT, BlockSums, house_rules, refuse_if_too_big, sample_key
from gamelib._simulation.runner import Runner
from gamelib._simulation.store import Store
from gamelib._system.progress import ProgressBar, say_once

_BYTES_OF_MOVES = 1200
_MOST_WORKERS = 4096


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during `simulate`. `Interrupted.results` is the table of the games that had finished.

    From `report`, `compare`, `sweep` or `tournament`, it is what they had found so far.

    >>> from gamelib import Tricole
    >>> try:
    ...     results = simulate(Tricole(), games=1000)
    ... except Interrupted as stop:
    ...     results = stop.results
    >>> len(results) <= 1000
    True
    """

    #: Also kept on the class, for the next cell of a notebook to read.
    results: Any = None


class Simulated(NamedTuple):
    """A run's table, and what else the balance lab needs to know about it."""

    table: pd.DataFrame
    #: The time that one core needed for a game, even if the game came from a store.
    seconds: float | None = None
    #: The moves of the games that the job wanted `logged`, or of as many as were at hand.
    log: Numbers | None = None


def simulate(
    game_or_state: Game | State,
    bots: str | Bot | Sequence[str | Bot] = "random",
    games: int = 10_000,
    *,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    store: str | PathLike[str] | None = None,
) -> pd.DataFrame:
    """Play many games, and return a row for each: `winner`, `score_0`, `score_1`, ... and `turns`.

    `bots` is one bot for every seat, or a list with one for each seat. `winner` is the number of a
    seat or a team, and NaN unless exactly one side won. Bots other than random and greedy add a
    `moves` column, for `replay`. The table's `attrs` record the rules, the bots and the seed.

    The same seed gives the same rows, and a longer run starts with the rows of a shorter one.
    `workers` is how many cores to use (all by default), or `executor` can play the games, on a
    Dask cluster for example. With `store`, games are kept in that folder as they finish, and the
    same call later goes on from them. The seed is then 0 unless you give one.

    >>> from gamelib import Tricole
    >>> results = simulate(Tricole(), ["greedy", "random"], games=1000, seed=1)
    >>> list(results.columns), len(results)
    (['winner', 'score_0', 'score_1', 'turns'], 1000)
    >>> bool((results.winner == 0).mean() > 0.9)
    True
    """
    start, games = as_state(game_or_state), whole_number("games", games, 1)
    if seed is None:  # with a store, the same call must mean the same games
        seed = secrets.randbits(53) if store is None else 0
    job = Job(start, seat_bots(bots, start.game.seats), whole_number("seed", seed, 0, 2**63 - 1))
    return run_job(job, games, workers, executor, store).table


def run_job(
    job: Job,
    games: int,
    workers: int | None = 1,
    executor: Executor | None = None,
    store: str | PathLike[str] | None = None,
) -> Simulated:
    """Take the games that the store has, and play the rest."""
    workers = checked_workers(workers, executor)
    for _, detail in lint(job.start.game):
        say_once(detail)
    table = _Table(job, games)

    def keep(batch: Batch) -> None:
        table.add(batch)
        if stored:
            stored.add(batch)
        bar.update(len(batch.games))

    try:
        with nullcontext() if store is None else closing(Store(store, job)) as stored:
            for batch in stored.read(games) if stored else ():
                table.add(batch)
            if unplayed := table.unplayed():
                job.compile()  # before the progress bar starts its clock
                with ProgressBar(sum(map(len, unplayed)), "games") as bar:
                    Runner(job, unplayed, keep).run(workers, executor)
    except KeyboardInterrupt:
        raise interrupted(table.frame()) from None
    return Simulated(table.frame(), table.seconds / games, table.log())


def interrupted(results: object) -> Interrupted:
    stop = Interrupted("the games that had finished are in gamelib.Interrupted.results")
    stop.results = Interrupted.results = results
    return stop


def checked_workers(workers: int | None, executor: Executor | None) -> int | None:
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            "executor must be a concurrent.futures executor, such as a Dask client's "
            f"get_executor(), not {executor!r}"
        )
    return None if workers is None else whole_number("workers", workers, 1, _MOST_WORKERS)


def seat_bots(bots: str | Bot | Sequence[str | Bot], seats: int) -> tuple[Bot, ...]:
    if isinstance(bots, str) or not isinstance(bots, Sequence):
        return (as_bot(bots),) * seats
    if len(bots) != seats:
        raise ValueError(f"bots must be one bot, or one for each of {seats} seats, not {len(bots)}")
    return tuple(map(as_bot, bots))


def describe(start: State, bots: Sequence[str], seed: int | None) -> dict[str, Any]:
    """The `attrs` of a table that has its moves. They are JSON values, which Parquet keeps."""
    game, key = start.game, ""
    if not game._shipped:
        house_rules[repr(game), (key := source_key(game))] = game
    return {
        "format": FORMAT,
        "game": repr(game),
        "options": json.loads(json.dumps(game.options, default=repr)),
        "history": list(start.history),
        "seats": game.seats,
        "sides": game._sides,
        "bots": list(bots),
        "seed": seed,
        "version": gamelib.__version__,
        "engine": engine_for(game).name,
        "house_rule": not game._shipped,
        "most_points_win": type(game).standing_of_seat is Game.standing_of_seat,
        "rules_key": key,
        "moves_kept": True,
    }


class _Table:
    """The columns, filled in place, so that a long run is never held in memory twice."""

    def __init__(self, job: Job, games: int) -> None:
        self._game = job.start.game
        seats, first = job.start.game.seats, job.bots[0]
        refuse_if_too_big(games * (12 + 4 * seats + (0 if job.in_engine else _BYTES_OF_MOVES)))
        self.attrs = describe(job.start, list(map(name_of, job.bots)), job.seed) | {
            "games": games,
            "by_chance": False,
            "same_players": all(
                bot == first or source_key(bot) == source_key(first) for bot in job.bots
            ),
            "our_bots": job.our_bots,
        }
        points = np.int32 if job.start._position._score_dtype == "int64" else np.float64
        self._columns: dict[str, Any] = {"winner": np.empty(games)}
        self._columns |= {f"score_{seat}": np.empty(games, points) for seat in range(seats)}
        self._columns["turns"] = np.empty(games, np.int32)
        if job.in_engine:
            self.attrs |= {"moves_kept": False, "sample_key": sample_key(job, games)}
        else:
            self._columns["moves"] = np.empty(games, object)
        self._sums, self.seconds = BlockSums(games), 0.0
        self._finished: list[range] = []
        self._logs: dict[range, Numbers] = {}

    def add(self, batch: Batch) -> None:
        games = batch.games
        if np.abs(batch.scores).max() >= 2**31:
            raise OverflowError("a score is beyond 2,147,483,647, the most that the table holds")
        values = SOLE_WINNER.take(batch.winners), *batch.scores.T, batch.turns, batch.moves
        for column, value in zip(self._columns.values(), values, strict=False):
            column[games.start : games.stop] = value
        if batch.checksums is not None:
            self.attrs["checksums"] = self._sums.add(np.arange(games.start, games.stop), batch)
        if batch.log is not None:
            self._logs[games] = batch.log
        self.attrs["by_chance"] |= batch.by_chance
        self.seconds += batch.seconds
        self._finished.append(games)

    def unplayed(self) -> list[range]:
        """The gaps between the batches that have been added."""
        self._finished.sort(key=lambda games: games.stop)
        end = range(self.attrs["games"], self.attrs["games"])
        neighbours = pairwise([range(0), *self._finished, end])
        return [range(a.stop, b.start) for a, b in neighbours if a.stop < b.start]

    def log(self) -> Numbers | None:
        """The moves of the first games, up to the first batch that came without them."""
        in_order = sorted(self._finished, key=lambda games: games.start)
        logs = [self._logs[games] for games in takewhile(self._logs.__contains__, in_order)]
        return np.concatenate(logs) if logs else None

    def frame(self) -> pd.DataFrame:
        columns = self._columns
        index: pd.Index[int] = pd.RangeIndex(self.attrs["games"], name="game")
        if gaps := self.unplayed():
            parts = [np.arange(games.start, games.stop) for games in self._finished or [range(0)]]
            rows = np.concatenate(parts)
            columns, index = {name: column[rows] for name, column in columns.items()}, index[rows]
            self.attrs["unplayed"] = [[gap.start, gap.stop] for gap in gaps]
        frame = pd.DataFrame(columns, index=index, copy=False)
        # The rules may have turned out to need Python on the way.
        frame.attrs = self.attrs | {"engine": engine_for(self._game).name}
        return frame
