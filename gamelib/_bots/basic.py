"""The random and greedy bots."""

from dataclasses import dataclass

import numpy as np

from gamelib._compiler.engine import Engine, engine_for
from gamelib._core.moves import NO_MOVE
from gamelib._core.playout import pick_move
from gamelib._core.position import CHANCE
from gamelib._core.state import State


@dataclass(frozen=True, repr=False)
class BasicBot:
    name: str

    def __call__(self, state: State, rng: np.random.Generator | None = None) -> str:
        if state.over:
            raise ValueError("the game is over, so there is no move to choose")
        game, greedy = state.game, self.name == "greedy" and state.player != CHANCE
        seed = int(np.random.default_rng(rng).integers(2**63))
        # One random move is quicker in Python than the trip into compiled code.
        engine = engine_for(game)
        engine = engine if greedy else Engine(engine.game, engine.watch)
        move = engine.run(pick_move, state._position, greedy, seed)
        if move == NO_MOVE:
            raise ValueError(f"the game is not over, but there is no legal move in {state!r}")
        return game._speller.name(move)

    def __repr__(self) -> str:
        return f"bot({self.name!r})"
