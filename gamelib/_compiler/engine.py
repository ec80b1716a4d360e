"""`engine_for(game)`: runs functions of a game and its positions, compiled wherever possible.

An engine function takes the game first, then positions, numbers and flat NumPy arrays. It and
all that it calls must keep to what both numba and Python do alike: numbers that fit in 64 bits,
loops, calls (but no recursion), constant tables, indices from 0 up, and the primitives in
`_core/bits.py` and `_core/position.py`. It allocates nothing, and runs without the GIL.
"""

import os
import threading
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, TypeVar

import numpy as np

from gamelib._compiler import layout
from gamelib._compiler.program import Program
from gamelib._compiler.source import Untranslatable
from gamelib._compiler.watch import Watch
from gamelib._core.choosing import EVEN, UNKNOWN
from gamelib._core.game import Game
from gamelib._core.moves import MoveList
from gamelib._core.playout import LONGEST_GAME, play_games
from gamelib._core.position import Position, copy_of
from gamelib._system.progress import say_once

T = TypeVar("T")
#: A house rule is compiled only if this many games go the same way compiled and interpreted.
_TRIAL_GAMES = 30
_lock = threading.RLock()


class Engine:
    """Runs engine functions as the ordinary Python that they are."""

    compiled = False

    def __init__(self, game: Game, watch: Watch, why: str = "") -> None:
        self.game, self.watch = game, watch
        #: Why the rules are not compiled.
        self.why = why

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call `function(game, *arguments)`. It sees copies of positions, but shares arrays."""
        return function(self.game, *map(self._convert, arguments))

    def positions(self, count: int) -> Any:
        """Room for positions, to pass to `run` and fill with `copy_into`."""
        start = self.game.start()._position
        return [copy_of(start) for _ in range(count)]

    def move_lists(self, count: int) -> Any:
        return [MoveList() for _ in range(count)]

    def _convert(self, argument: Any) -> Any:
        if isinstance(argument, Position):
            return copy_of(argument)
        return argument.data if isinstance(argument, np.ndarray) else argument


class CompiledEngine(Engine):
    compiled = True

    def __init__(self, game: Game, watch: Watch) -> None:
        super().__init__(game, watch)
        self._dtype = layout.position_dtype(game.start()._position)
        self._kernels: dict[Any, tuple[Any, np.void]] = {}
        self.program = cache(lambda function: Program(game, function, watch))

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        """The kinds of argument, and the arrays' dtypes, must be the same at every call."""
        arguments = tuple(map(self._convert, arguments))
        kernel, settings = self._kernels.get(function) or self._compile(function, arguments)
        result: T = kernel(settings, *arguments)
        return result

    def positions(self, count: int) -> Any:
        return np.zeros(count, self._dtype)

    def move_lists(self, count: int) -> Any:
        return np.zeros(count, layout.MOVE_LIST)

    def _convert(self, argument: Any) -> Any:
        if isinstance(argument, Position):
            return layout.position_record(argument, self._dtype)
        return argument

    def _compile(self, function: Any, arguments: tuple[Any, ...]) -> tuple[Any, np.void]:
        from gamelib._compiler.kernels import compile_program

        with _lock:
            if function not in self._kernels:
                try:
                    program = self.program(function)
                except Untranslatable as error:  # these rules did compile, so a file has changed
                    raise RuntimeError(f"{error}: restart the kernel, or Python") from None
                settings = layout.settings_record(program.settings)
                self._kernels[function] = compile_program(program, (settings, *arguments)), settings
        return self._kernels[function]


def engine_for(game: Game) -> Engine:
    """The engine for the rules as they stand now. Ask again for each job: a rule may be edited."""
    slot = _slot(game, os.environ.get("GAMELIB_INTERPRET", "") not in ("", "0"))
    engine = slot.engine
    weigh_chances(slot.game)
    vars(slot.game)["_shipped"] = slot.game._is_built_in()
    if engine is None or not engine.watch.unchanged():
        with _lock:
            if slot.engine is engine:
                slot.engine = _choose(slot.game, slot.interpret)
    assert slot.engine is not None
    return slot.engine


class _Slot:
    def __init__(self, game: Game, interpret: bool) -> None:
        self.game, self.interpret = game, interpret
        self.engine: Engine | None = None


_slot = lru_cache(maxsize=128)(_Slot)


def _choose(game: Game, interpret: bool) -> Engine:
    watch = Watch()
    if not game._shipped:
        watch.expression("memory", game._memory_fields)
    if interpret:
        return Engine(game, watch, "GAMELIB_INTERPRET is set")
    if not _has_numba():
        say_once("numba is missing, so games run interpreted: the same games, but far slower")
        return Engine(game, watch, "numba is missing")
    engine = CompiledEngine(game, watch)
    why = _obstacle(engine)
    if why:
        say_once(f"{type(game).__name__} runs as ordinary Python, which is slower, because {why}")
        return Engine(game, watch, why)
    return engine


def _obstacle(engine: CompiledEngine) -> str:
    """What stops these rules from being compiled, if anything does."""
    try:
        engine.program(play_games)
        # Interpreted first, where a bad number is an error and not a stray write to memory.
        if engine.game._shipped or _trial(Engine(engine.game, engine.watch)) == _trial(engine):
            return ""
    except Untranslatable as error:
        return str(error)
    except Exception as error:  # interpreted, the rule's own error will come with a traceback
        return f"it raised {error!r}"
    return "it played other games when compiled (are all its numbers whole, and under 2**63?)"


def _trial(engine: Engine) -> list[bytes]:
    game, count = engine.game, _TRIAL_GAMES
    results = np.zeros(count, np.int8), np.zeros(count, np.int32)
    scores, log = np.zeros(count * game.seats, np.int64), np.zeros(2 * LONGEST_GAME, np.int64)
    numbers = np.arange(count, dtype=np.int64)
    engine.run(play_games, game.start()._position, 0, 0, numbers, *results, scores, log)
    return [array.tobytes() for array in (*results, scores, log)]


@cache
def _has_numba() -> bool:
    try:
        import numba
    except ImportError:
        return False
    return not numba.config.DISABLE_JIT


def weigh_chances(game: Game) -> None:
    """Bring up to date what `random_move` knows of the game's `weight`."""
    vars(game)["_heaviest"] = _heaviest(game)


def _heaviest(game: Game) -> float:
    """The greatest weight of a chance move, if that can be known without a position."""
    if type(game).weight is Game.weight:
        return EVEN
    no_position: Any = object()
    try:
        weights = [float(game.weight(no_position, move)) for move in game._chance_moves]
    except Exception:
        return UNKNOWN
    return max(weights) if weights and min(weights) >= 0 and max(weights) > 0 else UNKNOWN
