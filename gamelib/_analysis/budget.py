"""How many games, at which levels, a report can afford.

Costs come from a formula and not from a clock, so that a seed gives the same report on any
machine. They are seconds on one core, fitted to the built-in games.
"""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gamelib._analysis.measuring.measures import MOST_IN_DETAIL
from gamelib._analysis.running.arguments import Bots, named_bots
from gamelib._bots.basic import BasicBot
from gamelib._bots.levels import SEARCH_WORK, Casual, Expert
from gamelib._bots.mcts import MCTS
from gamelib._bots.named import Bot, bot
from gamelib._compiler.engine import engine_for
from gamelib._core.options import whole_number
from gamelib._core.state import State
from gamelib._simulation.move_table import move_table
from gamelib._simulation.simulate import simulate

#: What a default report spends on each quick level, each search, and all the doublings.
_QUICK_SECONDS, _SEARCH_SECONDS, _SKILL_SECONDS = 1.0, 4.0, 9.5
_MOST_GAMES, _FEWEST_GAMES = 100_000, 12
#: For a bot whose cost is unknown.
_USUAL_GAMES = 200
_DEEPEST, _SHALLOWEST = 256, 8
#: A search is too deep if it leaves time for fewer games than this.
_ENOUGH_GAMES = 40
_DOUBLINGS = 3
_PILOT_GAMES = 8
_COMPILED_MOVE, _INTERPRETED_MOVE, _ASKING_A_BOT = 0.05e-6, 7e-6, 600e-6
#: The clock has a say only when rules are this many times slower than the formula expects.
_FAR_SLOWER = 16
_LONG_WAIT = 60


@dataclass(frozen=True)
class Costs:
    """What a few random games show: their turns, the choices at each, and the cost of a move."""

    turns: float
    choices: float
    move: float

    @classmethod
    def of(cls, start: State) -> Costs:
        if start.over:
            raise ValueError("this game is already over, so there is nothing to measure")
        compiled = engine_for(start.game).compiled
        began = time.process_time()
        pilot = simulate(start, "random", _PILOT_GAMES, seed=0, workers=1)
        spent = time.process_time() - began
        choices = move_table(pilot)["choices"].to_numpy()
        turns = max(len(choices), 1)
        move = _COMPILED_MOVE if compiled else _INTERPRETED_MOVE
        if not compiled and spent > 0.05 + _FAR_SLOWER * turns * move:
            move = spent / turns
        return cls(turns / _PILOT_GAMES, max(int(choices.sum()) / turns, 1), move)

    def game(self, player: Bot) -> float | None:
        """The cost of a game with this bot in every seat, if that is known."""
        if isinstance(player, BasicBot):
            tried = self.choices if player.name == "greedy" else 0
            return self.turns * (1 + tried) * self.move
        if isinstance(player, MCTS | Casual) and player.simulations:
            return self.search(player.simulations)
        if isinstance(player, Expert):
            return self.search(SEARCH_WORK / (30 + self.turns))
        return None

    def search(self, simulations: float) -> float:
        """A simulation walks the tree, sizes up some choices, and plays the game out."""
        choices = min(self.choices, 1000)
        if self.move == _COMPILED_MOVE:
            moves = 20 + 0.35 * choices + self.turns / 2
        else:
            moves = 60 + choices + self.turns
        return self.turns * (_ASKING_A_BOT + simulations * moves * self.move)

    def games(self, *players: Bot) -> int:
        costs = [self.game(player) or _SEARCH_SECONDS / _USUAL_GAMES for player in players]
        quick = all(isinstance(player, BasicBot) for player in players)
        return _affordable(_QUICK_SECONDS if quick else _SEARCH_SECONDS, max(costs))

    def in_detail(self) -> int:
        """How many games to go over move by move, counting the choices at each turn."""
        cost = self.turns * (20 + self.choices / 20) * self.move
        return min(_affordable(_QUICK_SECONDS / 2, cost), MOST_IN_DETAIL)

    def deepest(self) -> int:
        simulations = _DEEPEST
        while simulations > _SHALLOWEST and self.search(simulations) > (
            _SEARCH_SECONDS / _ENOUGH_GAMES
        ):
            simulations //= 2
        return simulations


def _affordable(seconds: float, cost: float) -> int:
    """A number of games, rounded down to two figures."""
    games = int(min(max(seconds / cost, _FEWEST_GAMES), _MOST_GAMES))
    return int(str(games)[:2].ljust(len(str(games)), "0"))


@dataclass(frozen=True)
class Plan:
    """Each level's bot and games; the simulations to double, and the games for each."""

    levels: dict[str, tuple[Bot, int]]
    doublings: list[int]
    skill_games: int
    in_detail: int
    note: str


def plan_report(
    start: State, bots: Bots | None, games: int | None, skill: bool | Sequence[int]
) -> Plan:
    games = None if games is None else whole_number("games", games, 2)
    chosen = None if bots is None else named_bots(bots)
    if chosen == {}:
        raise ValueError("bots must hold at least one bot")
    doublings = _doublings(skill)
    costs = Costs.of(start)
    deepest = costs.deepest()
    if skill is True:
        doublings = [deepest >> n for n in range(_DOUBLINGS, 0, -1)]
    players = chosen or _usual_levels(costs, deepest)
    levels = {name: (player, games or costs.games(player)) for name, player in players.items()}
    ladder = sum(costs.search(1.5 * simulations) for simulations in doublings)
    ladder += costs.search(doublings[0]) / 2 if doublings else 0  # against random play
    skill_games = games or _affordable(_SKILL_SECONDS, ladder or 1)
    seconds = ladder * skill_games + sum(n * (costs.game(p) or 0) for p, n in levels.values())
    note = _warn(start, costs, seconds, sized=games is None or bots is None)
    return Plan(levels, doublings, skill_games, costs.in_detail(), note)


def _doublings(skill: bool | Sequence[int]) -> list[int]:
    if isinstance(skill, bool):
        return []
    if not isinstance(skill, Iterable):
        raise TypeError(f"skill is True, False or a list of simulations to double, not {skill!r}")
    return sorted({whole_number("each of skill", number, 1) for number in skill})


def _usual_levels(costs: Costs, deepest: int) -> dict[str, Bot]:
    levels = {"random": bot("random"), "greedy": bot("greedy")}
    if (costs.game(levels["greedy"]) or 0) * _FEWEST_GAMES > _SEARCH_SECONDS:
        del levels["greedy"]
    depths = [deepest // 4, deepest] if deepest >= 4 * _SHALLOWEST else [deepest]
    return levels | {f"MCTS {n}": MCTS(simulations=n) for n in depths}


def _warn(start: State, costs: Costs, seconds: float, sized: bool) -> str:
    """Say beforehand if the wait will be long, and return what the report should say of it."""
    engine, note = engine_for(start.game), ""
    if not engine.compiled:
        note = f"They are not compiled because {engine.why}."
        if sized:
            note += " So the report uses lower levels and fewer games."
        if sized and costs.move > _INTERPRETED_MOVE:
            note += " These rules are slow enough that a clock set the sizes, which may vary."
    if seconds > _LONG_WAIT or not engine.compiled:
        wait = f"{seconds / 60:,.0f} minutes" if seconds > 120 else f"{math.ceil(seconds)} s"
        path = "" if engine.compiled else ", with the rules interpreted"
        print(f"gamelib: this report needs roughly {wait} of one core{path}", file=sys.stderr)
    return note
