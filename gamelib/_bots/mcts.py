"""`MCTS`, the bot, and `Search`, which runs the steps in `tree.py` and reads what they found."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from gamelib._bots import tree
from gamelib._bots.solver import OutOfNodes, Prover, Unsolvable
from gamelib._compiler.engine import Demoted, Engine, engine_for
from gamelib._model import CHANCE, MAX_SEATS, Game, State, as_state, whole_number
from gamelib._model.playout import LONGEST_GAME
from gamelib._model.validation import is_number
from gamelib._system.progress import ProgressBar
from gamelib._system.stopping import check_stop
from gamelib.games.strategies import strategy_of

if TYPE_CHECKING:
    import pandas as pd

MAX_SIMULATIONS = 2_000_000_000
#: About 100 MB either way. A full tree grows no further, but its figures still improve.
MAX_NODES, MAX_INTERPRETED_NODES = 2_000_000, 300_000
#: Points are trusted if greedy play pays in this percentage of a trial of so many moves.
TRUSTED_SHARE, TRIAL_MOVES = 88, 5000
#: The solver's nodes for checking the general search's choice: for each simulation, and in all.
REFUTING_NODES, MAX_REFUTING_NODES = 1000, 2_000_000
#: A search checks its clock, and whether it should stop, about this often.
CHUNK_SECONDS = 0.05


@dataclass(frozen=True, repr=False)
class MCTS:
    """A bot that uses Monte-Carlo tree search, for so many `simulations` or `seconds` a move.

    With `simulations` (1,000 if neither is given), a seed always gives the same move. It plays any
    game and house rule, takes an immediate win, and avoids an immediate loss where it can.

    >>> from numpy.random import default_rng
    >>> from gamelib import Triplets
    >>> game = Triplets(quick=True, colours=1, placement="gravity", starting_rule=False)
    >>> state = game.start().play("B@a1", "O@h1", "B@a2")
    >>> MCTS(simulations=100)(state, default_rng(1))
    'O@a3'
    """

    _ours = True
    simulations: int | None = None
    seconds: float | None = None

    def __post_init__(self) -> None:
        if self.seconds is None:
            given = 1000 if self.simulations is None else self.simulations
            vars(self)["simulations"] = whole_number("simulations", given, 1, MAX_SIMULATIONS)
        elif self.simulations is not None:
            raise ValueError("give MCTS either simulations or seconds, not both")
        elif is_number(self.seconds) and 0 < self.seconds < math.inf:
            vars(self)["seconds"] = float(self.seconds)
        else:
            raise ValueError(f"seconds must be a finite number above 0, not {self.seconds!r}")

    def __call__(self, state: State, rng: np.random.Generator | None = None) -> str:
        return self._search(state, rng).run(self.seconds, until_obvious=True).best_move()

    def analyse(
        self, state: State | Game, seed: int | np.random.Generator | None = None
    ) -> pd.DataFrame:
        """The moves that the search looked at, best first, in a table indexed by move.

        `visits` is the number of simulations that a move got. `value` is the mover's average
        result in them: 1 for a win, a half for a draw and 0 for a loss. Where `proved` is True, it
        is the result with best play. A value that rests on few visits says little.

        >>> from gamelib import Triplets
        >>> game = Triplets(quick=True, colours=1, placement="gravity", starting_rule=False)
        >>> state = game.start().play("B@a1", "O@h1", "B@a2", "O@h2")
        >>> table = MCTS(simulations=100).analyse(state, seed=1)
        >>> table.head(1)[["value", "proved"]]
              value  proved
        move
        B@a3    1.0    True
        """
        import pandas as pd

        state = as_state(state)
        with ProgressBar(self.simulations or 0, "simulations") as bar:
            candidates = self._search(state, seed).run(self.seconds, bar=bar).candidates()
        rows = [(c.move, c.visits, c.results[state._side], c.proved) for c in candidates]
        return pd.DataFrame(rows, columns=["move", "visits", "value", "proved"]).set_index("move")

    def __repr__(self) -> str:
        if self.seconds is None:
            return f"MCTS(simulations={self.simulations})"
        return f"MCTS(seconds={self.seconds:g})"

    def _search(self, state: State, rng: int | np.random.Generator | None) -> Search:
        check_turn(state)
        return Search(state, seed_from(rng), self.simulations or MAX_SIMULATIONS)


class Candidate(NamedTuple):
    move: str
    visits: int
    #: Each side's expected result, from 0 to 1.
    results: tuple[float, ...]
    proved: bool


class Search:
    """One search from one state. What it finds depends only on the seed and the simulations."""

    def __init__(
        self,
        state: State,
        seed: int,
        simulations: int = MAX_SIMULATIONS,
        shortlist: Sequence[str] = (),
    ) -> None:
        self._state, self._seed, self._simulations = state, seed, simulations
        self._engine, strategy = engine_for(state.game), strategy_of(state.game)
        self._greedy = strategy.shipped or points_lead_to_wins(self._engine)
        #: Whether it uses the game's strategy: see `tree.py` for the two modes.
        self.tuned = strategy.tuned and self._greedy
        codes = [state.game._notation.code(move) for move in shortlist]
        self._shortlist = np.array(codes, np.int64)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._compiled, width = self._engine.compiled, len(self._state._on_offer())
        most = MAX_NODES if self._compiled else MAX_INTERPRETED_NODES
        self._capacity = min(most, width + (self._simulations + 2) * min(max(width, 64), 1024))
        room = self._capacity + tree.MAX_CHILDREN  # the last expansion may overshoot
        self._nodes, self._used = tree.new_structs(tree.NODE, room, self._compiled), 0
        self._history = np.zeros(0 if self.tuned else tree.BASELINES + MAX_SEATS)
        self._results = np.zeros(MAX_SEATS * min(width, tree.MAX_CHILDREN))

    def run(
        self,
        seconds: float | None = None,
        until_obvious: bool = False,
        bar: ProgressBar | None = None,
    ) -> Self:
        """Search until the simulations or the `seconds` are spent.

        With `until_obvious`, it also stops if there is only one move, or one that wins at once.
        """
        if seconds is not None:
            self._grow(0)  # this compiles the search, before the clock starts
        now, done, chunk = time.perf_counter(), 0, 256 if self._compiled else 1
        deadline = math.inf if seconds is None else now + seconds
        while not done or (done < self._simulations and now < deadline):
            check_stop()
            chunk = self._grow(min(chunk, self._simulations - done))
            root = self._nodes[tree.ROOT]
            done, moves = int(root.visits), int(root.count)
            if bar:
                bar.update(done - bar.done)
            if not moves:
                raise no_legal_move(self._state)
            if until_obvious and (moves == 1 or self.wins_at_once()):
                break
            # Size the next chunk by the speed of this one.
            before, now = now, time.perf_counter()
            wanted = min(CHUNK_SECONDS, deadline - now)
            chunk = max(int(chunk * min(wanted / max(now - before, 1e-9), 64)), 1)
        if not self.tuned and moves > 1:
            self._refute_favourites(min(done * REFUTING_NODES, MAX_REFUTING_NODES))
        return self

    def _refute_favourites(self, nodes: int) -> None:
        """Rule out the best moves, one by one, while the opponent can answer with a forced win.

        Among many moves, playouts often miss a double threat, such as an open four in Gomoku. The
        solver sees it. It looks three moves ahead, where there are two sides and no chance.
        """
        with suppress(Unsolvable, OutOfNodes):
            prover, notation = Prover(self._state, nodes), self._state.game._notation
            for index in self._ranking():
                node = self._nodes[index]
                after = self._state.play(notation.name(int(node.move)))
                if node.winners != tree.UNPROVED or not prover.loses_within(after, 3):
                    return
                node.winners = 1 << (1 - self._state._side)
                node.verdict, node.distance = tree.LOST, 3

    def _grow(self, simulations: int) -> int:
        """Run more simulations, and return how many: fewer if it had to start again in Python."""
        mode = self._state._position, self.tuned, self._greedy
        so_far = self._nodes, self._used, self._capacity, self._shortlist, self._history
        scratch = np.empty(LONGEST_GAME, np.int32), np.zeros(MAX_SEATS + 1)
        arguments = *mode, *so_far, *scratch, self._results, self._seed, simulations
        try:
            self._used = self._engine.run_on(self._compiled, tree.grow, *arguments)
        except Demoted:
            self._start_afresh()
            return self._grow(min(simulations, 1))
        return simulations

    def wins_at_once(self) -> bool:
        root = self._nodes[tree.ROOT]
        return bool(root.winners == 1 << self._state._side and root.distance == 1)

    def loses_at_once(self) -> bool:
        """Whether every move loses, either at once or to the next player's move."""
        proofs = self._children("verdict", "distance")
        return all(verdict == tree.LOST and distance <= 1 for verdict, distance in proofs)

    def proved_results(self) -> tuple[float, ...] | None:
        """Each side's result with best play, if the search has proved it."""
        winners = int(self._nodes[tree.ROOT].winners)
        return None if winners == tree.UNPROVED else results_of(self._state.game, winners)

    def best_move(self) -> str:
        return self.candidates(most=1)[0].move

    def candidates(self, most: int | None = None) -> list[Candidate]:
        """The moves that were simulated or proved, best first."""
        game, found = self._state.game, []
        for index in self._ranking()[:most]:
            node = self._nodes[index]
            proved, visits = bool(node.winners != tree.UNPROVED), int(node.visits)
            sums = self._results[(index - 1) * MAX_SEATS :][: game._sides].tolist()
            results = results_of(game, int(node.winners)) if proved else [s / visits for s in sums]
            name = game._notation.name(int(node.move))
            found.append(Candidate(name, visits, tuple(results), proved))
        return found

    def _ranking(self) -> list[int]:
        """The root's children that were simulated or proved, best first."""
        ranks = {}
        children = self._children("verdict", "distance", "visits", "reward", "winners")
        for index, (verdict, distance, visits, reward, winners) in enumerate(children, 1):
            if visits or winners != tree.UNPROVED:
                # A win is better if it is nearer, and a loss is better if it is not immediate.
                timing = -distance if verdict == tree.WON else -verdict * min(distance, 2)
                ranks[index] = verdict, timing, visits, reward
        return sorted(ranks, key=ranks.__getitem__, reverse=True)

    def _children(self, *fields: str) -> Iterator[tuple[int, ...]]:
        """Some fields of each child of the root."""
        end = 1 + int(self._nodes[tree.ROOT].count)
        if self._compiled:
            return zip(*(self._nodes[field][1:end].tolist() for field in fields), strict=True)
        return map(attrgetter(*fields), (self._nodes[index] for index in range(1, end)))


@lru_cache(maxsize=128)
def points_lead_to_wins(engine: Engine) -> bool:
    """Whether taking points is a good way to win under these rules, by a short seeded trial.

    This is true of Dots and Boxes. It is false of Reversi, of Pig, and of a game that a late bonus
    decides.
    """
    start = engine.game.start()._position
    return engine.run(tree.greedy_trial, start, TRIAL_MOVES, np.zeros(0)) >= TRUSTED_SHARE


def results_of(game: Game, winners: int) -> tuple[float, ...]:
    """Each side's result, from 0 to 1, if this set of sides wins."""
    return tuple(tree.result_for(game, winners, side) for side in range(game._sides))


def check_turn(state: State, chance_too: bool = False) -> None:
    if not isinstance(state, State):
        raise TypeError(f"a bot needs a state, such as Tricole().start(), not {state!r}")
    if state.over:
        raise ValueError("the game is over, so there is no move to choose")
    if state.player == CHANCE and not chance_too:
        raise ValueError("chance moves next, not a player: first play one of state.moves()")


def no_legal_move(state: State) -> ValueError:
    return ValueError(f"the game is not over, but there is no legal move in {state!r}")


def seed_from(rng: int | np.random.Generator | None) -> int:
    return int(np.random.default_rng(rng).integers(2**63))
