"""What the board asks of the bots: hints, each seat's chances, and an opponent that is quick."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gamelib._bots.bots import Bot, Level, as_bot, chance_move
from gamelib._bots.mcts import Search, check_turn, results_of
from gamelib._bots.solver import move_values, solve_within
from gamelib._compiler.engine import engine_for, in_python
from gamelib._model import CHANCE, Game, State, winning_sides
from gamelib.games.strategies import strategy_of

#: A level's time for each move when the rules are interpreted.
_TIME_LIMIT = 1.0


class Rating(NamedTuple):
    move: str
    #: The mover's expected result from 0 to 1, where a draw is a half.
    value: float
    visits: int
    exact: bool


class Outlook(NamedTuple):
    #: Each seat's expected result, as in a Rating.
    values: tuple[float, ...]
    exact: bool


def rate_moves(state: State, seconds: float = 1.0) -> list[Rating]:
    """The moves that are worth a look, best first."""
    check_turn(state)
    ratings = {}
    solved = move_values(state, _nodes(state.game, seconds))
    # Even among moves whose result is known, the search knows which scores more or wins sooner.
    if not strategy_of(state.game).exact:
        for move, visits, results, proved in _search(state, seconds).candidates():
            ratings[move] = Rating(move, results[state._side], visits, proved)
    if solved is None:
        return list(ratings.values())
    for move, value in solved.items():
        visits = ratings[move].visits if move in ratings else 0
        ratings[move] = Rating(move, _result(state.game, value), visits, True)
    return sorted(ratings.values(), key=lambda rating: -rating.value)


def outlook(state: State, seconds: float = 0.2) -> Outlook:
    """Each seat's expected result, whoever is to move."""
    game, mover, exact = state.game, state._position.player, True
    if state.over:
        results = results_of(game, winning_sides(game, state._position))
    elif solution := solve_within(state, _nodes(game, seconds)):
        value = _result(game, solution.value)
        results = (1 - value, value) if state._side else (value, 1 - value)
    elif proved := (search := _search(state, seconds)).proved_results():
        results = proved
    else:  # a player will make the best move, and chance's moves are averaged by their visits
        moves, exact = search.candidates(None if mover == CHANCE else 1), False
        weights = [max(move.visits, 1e-9) for move in moves]
        results = tuple(np.average([move.results for move in moves], 0, weights).tolist())
    return Outlook(tuple(results[seat % game._sides] for seat in range(game.seats)), exact)


def bot_for_board(name_or_bot: str | Bot, game: Game) -> tuple[Bot, str | None]:
    """The bot to seat at a board, and a note for the player if it had to be given less time."""
    player = as_bot(name_or_bot)
    if not isinstance(player, Level) or (engine := engine_for(game)).compiled:
        return player, None
    note = (
        f"These rules run as ordinary Python, because {engine.why}. "
        "So the bots get about a second a move, and may play below their level."
    )
    return replace(player, seconds=_TIME_LIMIT), note


def move_in_python(name: str, state: State, rng: np.random.Generator) -> str:
    """A named bot's move, with no wait for the compiler. It is the same move, if time allows."""
    with in_python():
        return _with_time_limit(name, _TIME_LIMIT)(state, rng)


def compile_bot(name: str, game: Game) -> None:
    """Compile all that a named bot needs, by asking it for one quick move."""
    state, rng = game.start(), np.random.default_rng(0)
    while state.player == CHANCE:
        state = state.play(chance_move(state, rng))
    _with_time_limit(name, 0)(state, rng)


def _with_time_limit(name: str, seconds: float) -> Bot:
    player = as_bot(name)
    return replace(player, seconds=seconds) if isinstance(player, Level) else player


def _result(game: Game, value: float) -> float:
    """The solver's value as a result from 0 to 1. For a game of one side, it is that already."""
    return value if game._sides == 1 else (value + 1) / 2


def _nodes(game: Game, seconds: float) -> int:
    """The solver goes first, with enough nodes for about a third of the time."""
    return int(seconds * (3_000_000 if engine_for(game).compiled else 12_000))


def _search(state: State, seconds: float) -> Search:
    return Search(state, 0).run(0.7 * seconds)
