"""States whose `moves` and `play` run compiled, for a bot or a minimax that steps through many.

`State.play` uses a `Stepper` once a shipped game has played enough moves to repay compiling it. A
`CompiledState` holds its position as bytes. Anything that needs the position as Python objects,
such as `state.board`, gets it by playing the same moves in Python. House rules never come here,
because checking that a rule has not been edited would take longer than a move.
"""

import ctypes
from itertools import pairwise
from typing import Any

import numpy as np

from gamelib._compiler.engine import Engine, engine_for
from gamelib._model import (
    CHANCE,
    MAX_SEATS,
    NO_MOVE,
    Game,
    MoveList,
    Position,
    State,
    winning_sides,
)
from gamelib._model.moves import is_on_offer, nth_move
from gamelib._model.playout import Buffer, find_moves
from gamelib._model.position import put_copy
from gamelib._model.sets import new_object

UNCHECKED_ARITHMETIC = True  # compiled, integers wrap at 64 bits and no index is negative

# Where `step` writes each fact about a position.
PLAYER, WINNERS, COUNT, SCORES, MOVES = 0, 1, 2, 3, 3 + MAX_SEATS
#: The player of a game that is over.
NOBODY = CHANCE - 1
#: Most positions have few enough moves to be listed at once. The others are listed on demand.
ROOM = MOVES + 89
Facts = ctypes.c_int32 * ROOM


def step(game: Game, before: Position, move: int, room: Any, facts: Buffer) -> None:
    """Put the position after a move in `room`, and describe it. NO_MOVE leaves it as it was."""
    moves = MoveList()
    put_copy(room, 0, before)
    after = room[0]
    if move != NO_MOVE:
        find_moves(game, before, moves)
        if before.over or not is_on_offer(moves, move):
            raise ValueError
        game.apply(after, move)
    facts[PLAYER] = NOBODY if after.over else after.player
    for seat in range(game.seats):
        facts[SCORES + seat] = after.scores[seat]
    if after.over:
        facts[WINNERS] = winning_sides(game, after)
        return
    find_moves(game, after, moves)
    facts[COUNT] = len(moves)
    for n in range(len(moves) if MOVES + len(moves) <= len(facts) else 0):
        facts[MOVES + n] = nth_move(moves, n)


class CompiledState(State):
    __slots__ = ("_facts", "_replayed")
    _facts: Any
    _replayed: Position | None

    @property
    def player(self) -> int | None:
        seat: int = self._facts[PLAYER]
        return None if seat == NOBODY else seat

    @property
    def over(self) -> bool:
        return bool(self._facts[PLAYER] == NOBODY)

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(self._facts[SCORES : SCORES + self._game.seats])

    @property
    def winners(self) -> tuple[int, ...]:
        return self._game._seats_of_sides(self._facts[WINNERS])

    def moves(self) -> list[str]:
        notation, facts = self._game._notation, self._facts
        end = MOVES + facts[COUNT]
        if end > ROOM:
            facts = (ctypes.c_int32 * end)()
            notation.stepper.step(self._packed, NO_MOVE, type(self._packed)(), 1, facts, end)
        return list(map(notation.name, facts[MOVES:end]))

    @property
    def _position(self) -> Position:  # type: ignore[override]
        if self._replayed is not None:
            return self._replayed
        waiting: list[CompiledState] = []
        state: Any = self
        while type(state) is CompiledState and state._replayed is None:
            waiting.append(state)
            state = state._previous
        for later in reversed(waiting):
            later._replayed = state._after(self._game._notation.code(later._last))._position
            state = later
        return self._replayed  # type: ignore[return-value]


class Stepper:
    """Plays the moves of one shipped game, with its options, in machine code."""

    def __init__(self, game: Game, engine: Engine) -> None:
        start = game.start()._position
        room = engine.room_for_positions(True, start, 1)
        self.step = engine.raw(step, start, 0, room, np.empty(0, np.int32))
        self.notation, self.pack, self.start = game._notation, engine.pack, engine.pack(start)

    def play(self, state: State, text: str) -> State:
        move = self.notation.codes.get(text) if type(text) is str else None
        if move is None:
            move = state._legal(text)
        before = state._packed or self._catch_up(state)
        after = new_object(CompiledState)
        after._packed = packed = type(before)()
        after._facts = facts = Facts()
        if self.step(before, move, packed, 1, facts, ROOM):
            return state._after(state._legal(text))  # this raises IllegalMove, with the reason
        after._game, after._previous, after._last = state._game, state, self.notation.name(move)
        after._replayed = after._listed = None
        return after

    def _catch_up(self, state: State) -> Any:
        """Pack a state that Python made. Playing its moves again is quicker than `pack`."""
        line = [state]
        while not line[-1]._packed and (previous := line[-1]._previous) is not None:
            line.append(previous)
        line[-1]._packed = line[-1]._packed or self.pack(line[-1]._position)
        for earlier, later in pairwise(reversed(line)):
            later._packed = self.play(earlier, later._last)._packed
        return state._packed


def stepper_for(game: Game) -> Stepper | None:
    engine = engine_for(game)
    return Stepper(game, engine) if engine.compiled else None
