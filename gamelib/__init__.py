"""Triplets, Terzetto and Tricole: to play, to simulate and to improve.

>>> from gamelib import Tricole
>>> Tricole().start().play("B@c1", "B@c2", "B@c3").scores
(1, 0)
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from gamelib._model import (
    CHANCE,
    Board,
    BoardGame,
    Game,
    Grid,
    IllegalMove,
    MoveList,
    Position,
    SmallSet,
    State,
)
from gamelib._model.state import OUTLETS as _OUTLETS
from gamelib.games.terzetto import Terzetto
from gamelib.games.tricole import Tricole
from gamelib.games.triplets import Triplets

__version__ = "0.3.0"

# These need NumPy, pandas or widgets, so each is imported when it is first used.
_LAZY = {
    "BotError": "_bots.bots",
    "MCTS": "_bots.mcts",
    "bot": "_bots.bots",
    "Interrupted": "_simulation.simulate",
    "simulate": "_simulation.simulate",
    "replay": "_simulation.replay",
    "move_table": "_simulation.replay",
    "win_rates": "_analysis.measures",
    "check": "_analysis.check",
    "compare": "_analysis.report",
    "Comparison": "_analysis.report",
    "playtests": "_analysis.playtests",
    "report": "_analysis.report",
    "Report": "_analysis.report",
    "sweep": "_analysis.sweep",
    "Sweep": "_analysis.sweep",
    "Workbench": "_analysis.workbench",
    "tournament": "_analysis.tournament",
    "gallery": "_pictures",
    "pattern_picture": "games.terzetto_view",
    "play": "_board.widget",
    "tricole_picture": "games.tricole_view",
    "load": "_records",
    "solve": "_bots.solver",
    "lesson": "_teaching.lesson",
    "class_bots": "_teaching.marks",
    "marks": "_teaching.marks",
}

if _TYPE_CHECKING:
    from gamelib._analysis.check import check
    from gamelib._analysis.measures import win_rates
    from gamelib._analysis.playtests import playtests
    from gamelib._analysis.report import Comparison, Report, compare, report
    from gamelib._analysis.sweep import Sweep, sweep
    from gamelib._analysis.tournament import tournament
    from gamelib._analysis.workbench import Workbench
    from gamelib._board.widget import play
    from gamelib._bots.bots import BotError, bot
    from gamelib._bots.mcts import MCTS
    from gamelib._bots.solver import solve
    from gamelib._pictures import gallery
    from gamelib._records import load
    from gamelib._simulation.replay import move_table, replay
    from gamelib._simulation.simulate import Interrupted, simulate
    from gamelib._teaching.lesson import lesson
    from gamelib._teaching.marks import class_bots, marks
    from gamelib.games.terzetto_view import pattern_picture
    from gamelib.games.tricole_view import tricole_picture

__all__ = [
    "CHANCE",
    "MCTS",
    "Board",
    "BoardGame",
    "BotError",
    "Comparison",
    "Game",
    "Grid",
    "IllegalMove",
    "Interrupted",
    "MoveList",
    "Position",
    "Report",
    "SmallSet",
    "State",
    "Sweep",
    "Terzetto",
    "Tricole",
    "Triplets",
    "Workbench",
    "bot",
    "check",
    "class_bots",
    "compare",
    "gallery",
    "lesson",
    "load",
    "marks",
    "move_table",
    "pattern_picture",
    "play",
    "playtests",
    "replay",
    "report",
    "simulate",
    "solve",
    "sweep",
    "tournament",
    "tricole_picture",
    "win_rates",
]


_OUTLETS.update(
    save=lambda state, path: _import_module("gamelib._records").save(state, path),
    stepper=lambda game: _import_module("gamelib._compiler.stepping").stepper_for(game),
    export=lambda state, path: _import_module("gamelib._pictures").export(state, path),
    show=lambda state: _import_module("gamelib._pictures").mimebundle(state),
)


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'gamelib' has no attribute {name!r}")
    value = globals()[name] = getattr(_import_module(f"gamelib.{_LAZY[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
