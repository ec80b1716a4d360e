"""The public names that rules are written in. A designer imports the same ones from `gamelib`."""

from gamelib._core.board import Board
from gamelib._core.board_game import BoardGame
from gamelib._core.grid import Grid
from gamelib._core.moves import MoveList
from gamelib._core.position import CHANCE, Position
from gamelib._core.sets import SmallSet

__all__ = ["CHANCE", "Board", "BoardGame", "Grid", "MoveList", "Position", "SmallSet"]
