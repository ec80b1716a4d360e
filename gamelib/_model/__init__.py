"""The model: games, states, positions, grids and moves. It knows none of the three games.

The names below are the ones that most of the package needs. Import any other name from its own
file. Each file imports only from those before it in this list: validation, sets, grid, position,
moves, state, lint, game and playout.
"""

# ruff: noqa: F401
from gamelib._model.game import BUILT_IN, MAX_SEATS, BoardGame, Game, as_state, winning_sides
from gamelib._model.grid import Grid
from gamelib._model.moves import NO_MOVE, PASS, MoveList
from gamelib._model.position import CHANCE, Board, Position, copy_of
from gamelib._model.sets import SmallSet
from gamelib._model.state import IllegalMove, State
from gamelib._model.validation import listing, player_name, plural, suggestion, whole_number
