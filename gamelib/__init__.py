"""Triplets, Terzetto and Tricole: to play, to simulate and to improve.

>>> from gamelib import Tricole
>>> Tricole().start().play("B@c1", "B@c2", "B@c3").scores
(1, 0)
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from gamelib._model import CHANCE as CHANCE
from gamelib._model import Board as Board
from gamelib._model import BoardGame as BoardGame
from gamelib._model import Game as Game
from gamelib._model import Grid as Grid
from gamelib._model import IllegalMove as IllegalMove
from gamelib._model import MoveList as MoveList
from gamelib._model import Position as Position
from gamelib._model import SmallSet as SmallSet
from gamelib._model import State as State
from gamelib.games.terzetto import Terzetto as Terzetto
from gamelib.games.tricole import Tricole as Tricole
from gamelib.games.triplets import Triplets as Triplets

__version__ = "0.3.0"

# These modules need NumPy, pandas or widgets, so each is imported when one of its names is used.
_LAZY = {
    "_analysis.check": ["check"],
    "_analysis.measures": ["win_rates"],
    "_analysis.playtests": ["playtests"],
    "_analysis.report": ["Comparison", "Report", "compare", "report"],
    "_analysis.sweep": ["Sweep", "sweep"],
    "_analysis.tournament": ["tournament"],
    "_analysis.workbench": ["Workbench"],
    "_board.widget": ["play"],
    "_bots.bots": ["BotError", "bot"],
    "_bots.mcts": ["MCTS"],
    "_bots.solver": ["solve"],
    "_pictures": ["gallery"],
    "_records": ["load"],
    "_simulation.replay": ["move_table", "replay"],
    "_simulation.simulate": ["Interrupted", "simulate"],
    "_teaching.lesson": ["lesson"],
    "_teaching.marks": ["class_bots", "marks"],
    "games.terzetto_view": ["pattern_picture"],
    "games.tricole_view": ["tricole_picture"],
}

if _TYPE_CHECKING:  # editors and type checkers cannot read the table above
    from gamelib._analysis.check import check as check
    from gamelib._analysis.measures import win_rates as win_rates
    from gamelib._analysis.playtests import playtests as playtests
    from gamelib._analysis.report import Comparison as Comparison
    from gamelib._analysis.report import Report as Report
    from gamelib._analysis.report import compare as compare
    from gamelib._analysis.report import report as report
    from gamelib._analysis.sweep import Sweep as Sweep
    from gamelib._analysis.sweep import sweep as sweep
    from gamelib._analysis.tournament import tournament as tournament
    from gamelib._analysis.workbench import Workbench as Workbench
    from gamelib._board.widget import play as play
    from gamelib._bots.bots import BotError as BotError
    from gamelib._bots.bots import bot as bot
    from gamelib._bots.mcts import MCTS as MCTS
    from gamelib._bots.solver import solve as solve
    from gamelib._pictures import gallery as gallery
    from gamelib._records import load as load
    from gamelib._simulation.replay import move_table as move_table
    from gamelib._simulation.replay import replay as replay
    from gamelib._simulation.simulate import Interrupted as Interrupted
    from gamelib._simulation.simulate import simulate as simulate
    from gamelib._teaching.lesson import lesson as lesson
    from gamelib._teaching.marks import class_bots as class_bots
    from gamelib._teaching.marks import marks as marks
    from gamelib.games.terzetto_view import pattern_picture as pattern_picture
    from gamelib.games.tricole_view import tricole_picture as tricole_picture
else:
    __all__ = [name for name in globals() if not name.startswith("_") and name != "games"]
    __all__ += [name for names in _LAZY.values() for name in names]

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names:
                return getattr(_import_module(f"gamelib.{module}"), name)
        raise AttributeError(f"module 'gamelib' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
