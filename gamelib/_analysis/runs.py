"""From the arguments of a call to its games: which runs to play, and `run_all`, which plays them.

A *run* is one call of `simulate`. A *level* of play is the bots that fill the seats.
"""

from __future__ import annotations

import os
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextvars import Context
from typing import NamedTuple, TypeAlias, TypeVar

import pandas as pd

from gamelib._bots.bots import BasicBot, Bot, Expert, name_of
from gamelib._bots.mcts import MCTS
from gamelib._compiler.engine import engine_for, tiered
from gamelib._model import State, listing, suggestion, whole_number
from gamelib._simulation.batches import Job
from gamelib._simulation.replay import turn_table
from gamelib._simulation.simulate import Interrupted, Simulated, interrupted, run_job, seat_bots
from gamelib._system.progress import ProgressBar, no_progress

K = TypeVar("K")
T = TypeVar("T")
#: One bot for every seat, or a bot for each seat.
Level: TypeAlias = str | Bot | Sequence[str | Bot]
#: One number for every level, or a number for each level. None leaves it to the lab.
Games: TypeAlias = int | Mapping[str, int] | Sequence[int] | None
Store: TypeAlias = str | os.PathLike[str] | None

#: The measures of single turns use at most so many games of a run.
MOST_REPLAYED = 2000
STOPPED = "Stopped early. These findings are from the games that had finished."


class Run(NamedTuple):
    start: State
    bots: tuple[Bot, ...]
    games: int
    seed: int
    #: See `size_of`.
    size: float

    @property
    def cost(self) -> float:
        return self.size * self.games * sum(map(_cost_of, self.bots)) / len(self.bots)


class Resources(NamedTuple):
    """The arguments that are passed on to `simulate` for every run."""

    workers: int | None
    executor: Executor | None
    store: Store


def run_all(
    runs: Mapping[K, Run],
    measure: Callable[[K, Simulated], T],
    title: str,
    resources: Resources,
) -> tuple[dict[K, T], bool]:
    """Play the runs in order, under one progress bar, and measure each as soon as it ends.

    The result is what `measure` returned for each run, and whether the user stopped the work. In
    that case the games that had finished are still measured.
    """
    found: dict[K, T] = {}
    # Many runs are short, or come from a store. For those, optimising costs more than it saves.
    with tiered(), ProgressBar(sum(run.cost for run in runs.values()), title=title) as bar:
        for key, run in runs.items():
            played = None
            try:
                with bar.part(run.cost):
                    job = Job(run.start, run.bots, run.seed, logged=MOST_REPLAYED)
                    played = run_job(job, run.games, *resources)
                    found[key] = measure(key, played)
            except KeyboardInterrupt as stop:
                if not played and isinstance(stop, Interrupted):
                    played = Simulated(stop.results)
                if played and len(played.table):
                    # In a new context, or a Stop button that is still down would stop this too.
                    found[key] = Context().run(measure, key, Simulated(played.table))
                return found, True
            except Exception as error:
                if played:  # a mistake in a user's measure must not cost a night's games
                    Interrupted.results = played.table
                    error.add_note("The games just played are in gamelib.Interrupted.results.")
                raise
    return found, False


def finish(findings: T | None, stopped: bool) -> T:
    """Return the findings or, if the work was stopped, raise `Interrupted` with them."""
    if stopped or findings is None:
        raise interrupted(findings)
    return findings


# How much the lab plays when it is not told. No clock is read, so that a seed gives the same
# findings on every machine. The unit of cost is one compiled random game of Triplets.

_BUDGET_FOR_A_LEVEL = 1_280_000
_FEWEST_GAMES, _MOST_GAMES = 12, 100_000
_SEARCHES = (4, 16, 64, 256, 1000)
_SIZE_OF_TRIPLETS = 64 * (64 + 16)
_COST_OF_PYTHON = 100


def plan(start: State, bots: Level, games: int | None, seed: int, size: float) -> Run:
    players = seat_bots(bots, start.game.seats)
    return Run(start, players, games or usual_games(players, size), seed, size)


def size_of(start: State) -> float:
    """How many times more work a game is than compiled Triplets, and at least 1."""
    if start.over:
        raise ValueError("this game is already over, so there is nothing to measure")
    with tiered(), no_progress():
        pilot = run_job(Job(start, seat_bots("random", start.game.seats), seed=0), 8).table
        choices = turn_table(pilot, start.game)["choices"]
    # A search plays to the end from every turn, so its work grows with the square of the length.
    work = (len(choices) / len(pilot)) ** 2 + float(choices.sum()) / len(pilot)
    slowness = 1 if engine_for(start.game).compiled else _COST_OF_PYTHON
    return max(work / _SIZE_OF_TRIPLETS * slowness, 1)


def _cost_of(player: Bot) -> float:
    """Roughly how many random games take as long as one game of this bot."""
    if isinstance(player, BasicBot):
        return 1 if player.name == "random" else 64
    simulations = 20_000 if isinstance(player, Expert) else getattr(player, "simulations", None)
    return 50 * (simulations if isinstance(simulations, int) and simulations > 0 else 128)


def usual_games(bots: Iterable[Bot], size: float) -> int:
    """As many as take a few seconds, rounded down to two figures."""
    games = min(_BUDGET_FOR_A_LEVEL / max(map(_cost_of, bots)), _MOST_GAMES) / size
    digits = str(int(max(games, _FEWEST_GAMES)))
    return int(digits[:2].ljust(len(digits), "0"))


def usual_searches(size: float) -> list[int]:
    """The simulations of the three deepest searches that leave time for enough games."""
    enough = [n for n in _SEARCHES if usual_games([MCTS(simulations=n)], size) > _FEWEST_GAMES]
    return enough[-3:] or [_SEARCHES[0]]


# Reading arguments.


def seed_or_new(seed: int | None, store: Store = None) -> int:
    if seed is None:  # with a store, the same call must mean the same games
        return secrets.randbelow(2**31) if store is None else 0
    return whole_number("seed", seed, 0, 2**63 - 1)


def labelled(items: Iterable[T] | Mapping[str, T], name: Callable[[T], str]) -> dict[str, T]:
    """Each item under a name of its own: its key in a dictionary, or else `name(item)`."""
    pairs = items.items() if isinstance(items, Mapping) else [(name(x), x) for x in items]
    named: dict[str, T] = {}
    for key, item in pairs:
        label, copy = str(key), 1
        while label in named:
            copy += 1
            label = f"{key} ({copy})"
        named[label] = item
    return named


def levels_of(bots: Level | Mapping[str, Level]) -> dict[str, Level]:
    """A dictionary has several levels. Anything else is one level."""
    if isinstance(bots, Mapping) and not bots:
        raise ValueError("bots must hold at least one bot")
    return labelled(bots if isinstance(bots, Mapping) else [bots], level_name)


def level_name(level: Level | pd.DataFrame) -> str:
    """Such as "greedy", or "greedy v random". For a table, it says who played the games."""
    if isinstance(level, pd.DataFrame):
        names = level.attrs.get("bots", ["unknown players"])
        return " v ".join(names if len(set(names)) > 1 else names[:1])
    if isinstance(level, str) or not isinstance(level, Iterable):
        return name_of(level)
    return " v ".join(map(name_of, level))


def games_by_level(games: Games, levels: Iterable[str]) -> dict[str, int | None]:
    names = list(levels)
    if isinstance(games, Mapping):
        given: dict[str, int | None] = {str(name): count for name, count in games.items()}
    elif isinstance(games, Sequence) and not isinstance(games, str):
        if len(games) != len(names):
            raise ValueError(f"games needs a number for each of {len(names)} levels, not {games}")
        given = dict(zip(names, games, strict=True))
    else:
        given = dict.fromkeys(names, games)
    for name in given.keys() - names:
        raise ValueError(
            f"games has {name!r}{suggestion(name, names)}, "
            f"but the levels are {listing(map(repr, names), 'and')}"
        )
    counts = {name: whole_number("games", n, 1) for name, n in given.items() if n is not None}
    return {name: counts.get(name) for name in names}


def describe_start(start: State) -> str:
    played = len(start.history)
    return repr(start.game) + (f" after move {played}" if played else "")


def describe_engines(engines: Mapping[str, str]) -> str:
    """Which variants were compiled, given the name of each one's engine."""
    slow = [name for name, engine in engines.items() if engine != "compiled"]
    if not slow:
        return "The rules ran compiled."
    which = f" of {listing(slow, 'and')}" * (len(slow) < len(engines))
    return f"The rules{which} ran interpreted, so the usual levels and games are smaller."
