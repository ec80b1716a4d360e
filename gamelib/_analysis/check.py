"""`check`: do new rules always lead to the end of a game?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from gamelib._analysis.faults import EAGER, RANDOM, STUBBORN, Fault, Inspection
from gamelib._analysis.running import arguments
from gamelib._analysis.showing.findings import Block, Findings
from gamelib._analysis.showing.plots import draw_estimates
from gamelib._analysis.stats.intervals import share
from gamelib._analysis.watchdog import Watchdog
from gamelib._compiler.engine import engine_for
from gamelib._core.game import Game
from gamelib._core.options import listing, whole_number
from gamelib._core.playout import UNPLAYED, blank_results, play_games
from gamelib._core.state import State, as_state, position_of
from gamelib._system.progress import progress_bar

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: How long one call of a hook may take.
PATIENCE = 5.0
_STYLES = (RANDOM, RANDOM, RANDOM, EAGER, STUBBORN)
#: Compiled rules play this many times as many games again.
_QUICK_FACTOR = 100
_AT_ONCE = 2000
#: A faulty game may be very long, so the check stops once it has enough of them.
_ENOUGH_FAULTS = 20
_LONGEST_QUOTE = 300


def check(game: Game | State, games: int = 1000, *, seed: int | None = None) -> Check:
    """Play new rules many times, looking for a crash, a position with no move or an endless game.

    The `games` are watched move by move, in plain Python. If they pass and the rules compile, a
    hundred times as many follow at full speed. The result is true if nothing went wrong. Its table
    `problems` has the shortest list of `moves` that was found to reproduce each one.

    >>> from gamelib import Tricole
    >>> class NoBlue(Tricole):
    ...     def allows(self, position, move):
    ...         return self.colour_of(move) != self.colour("B")
    >>> found = check(NoBlue(passing=False), seed=1)
    >>> found.ok, found.problems.problem[0]
    (False, 'no move')
    >>> NoBlue(passing=False).start().play(*found.problems.moves[0]).moves()
    []
    """
    rules = game if isinstance(game, Game) else as_state(game).game
    games, seed = whole_number("games", games, 1), arguments.seed_or_new(seed)
    faults: list[Fault] = []
    with Watchdog(PATIENCE) as watchdog, progress_bar(games, "games", "check") as bar:
        for number in range(games):
            fault = Inspection(game, seed, number, _STYLES[number % len(_STYLES)]).fault(watchdog)
            faults += [fault] if fault else []
            bar.update()
            if len(faults) == _ENOUGH_FAULTS or (fault and "still running" in fault.detail):
                break
        played, engine, why = number + 1, "interpreted", ""
        if not faults:  # compiled code cannot be stopped, so it gets only rules that have passed
            engine, why = arguments.path_of(rules), engine_for(rules).why
        if engine == "compiled":
            quick, suspect = _first_failure(as_state(game), seed, games, _QUICK_FACTOR * games)
            played += quick
            if suspect:
                fault = Inspection(game, seed, played - 1, RANDOM).fault(watchdog)
                faults.append(fault or Fault("crash", f"{suspect}, but only when compiled", ()))
    return Check(_problems(faults), played, seed, engine, rules, why)


def _first_failure(start: State, seed: int, first: int, count: int) -> tuple[int, str]:
    """How many random games were played, and what was wrong with the last, if anything."""
    engine = engine_for(start.game)
    for done in range(0, count, _AT_ONCE):
        numbers = first + np.arange(done, min(done + _AT_ONCE, count), dtype=np.int64)
        winners, turns, scores = blank_results(position_of(start), len(numbers))
        buffers = numbers, winners, turns, scores, np.empty(0, np.int64)
        try:
            engine.run(play_games, position_of(start), False, 0, seed, *buffers)
        except Exception as error:
            return done + int((winners != UNPLAYED).sum()) + 1, repr(error)
        if winners.min() < 0:
            return done + int(winners.argmin()) + 1, "a game did not reach its end"
    return count, ""


def _problems(faults: list[Fault]) -> pd.DataFrame:
    """A row for each kind of fault, with its shortest example."""
    kinds: dict[tuple[str, str], list[Fault]] = {}
    for fault in sorted(faults, key=lambda fault: len(fault.moves)):
        error = fault.detail.partition(":")[0] if fault.problem == "crash" else ""
        kinds.setdefault((fault.problem, error), []).append(fault)
    rows = [(*same[0], len(same)) for same in kinds.values()]
    return pd.DataFrame(rows, columns=[*Fault._fields, "games"])


@dataclass(frozen=True, repr=False, eq=False)
class Check(Findings):
    """What `check` found."""

    problems: pd.DataFrame
    games: int
    seed: int
    engine: str
    _game: Game
    _why: str

    @property
    def ok(self) -> bool:
        """Whether every game ended properly. That is evidence, not proof."""
        return self.problems.empty

    def __bool__(self) -> bool:
        return self.ok

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the share of games with each kind of problem, with 95% intervals."""
        counts = dict.fromkeys(["crash", "no move", "never ends"], 0)
        for problem, games in zip(self.problems["problem"], self.problems["games"], strict=True):
            counts[problem] = counts.get(problem, 0) + games
        return draw_estimates(
            ax,
            list(counts),
            {"games": [share(np.arange(self.games) < count) for count in counts.values()]},
            title=self._headline(),
            label="share of games",
            basis=f"{self.games:,} games, seed {self.seed}",
        )

    def _headline(self) -> str:
        if self.ok:
            return f"{self._game!r}: no problem in {self.games:,} games"
        return f"{self._game!r} is faulty: {listing(self.problems['problem'].unique(), 'and')}"

    def _blocks(self) -> Iterator[Block]:
        yield "title", self._headline()
        for problem, detail, moves, games in self.problems.itertuples(index=False):
            how_often = f"in {games:,} of {self.games:,} games"
            yield "verdict", f"{problem.capitalize()}, {how_often}:", f"{detail}."
            quoted = ", ".join(map(repr, moves[:_LONGEST_QUOTE]))
            more = "  # and so on: see .problems.moves" if len(moves) > _LONGEST_QUOTE else ""
            yield "code", f"{self._game!r}.start().play({quoted}).moves(){more}"
        because = f", because {self._why}" if self._why else ""
        yield "note", f"Seed {self.seed}. The rules ran {self.engine}{because}."
