"""`engine_for(game)` runs functions of a game and its positions, compiled wherever possible.

An engine function takes the game first, and then positions, whole numbers and flat NumPy arrays.
It returns a whole number or nothing. An argument that is True or False is a constant, so each
value gets its own machine code. The function keeps to the subset in docs/compiler.md.

A module that sets `UNCHECKED_ARITHMETIC = True` gives up two things for speed: its integers wrap
round at 64 bits, and its indexes never count from the end.
"""

import ctypes
import math
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from gamelib._compiler import backend
from gamelib._compiler.emitter import FULL_TANK, Fragment, Module
from gamelib._compiler.source import Watch
from gamelib._compiler.translator import Program
from gamelib._compiler.types import INT, Const, Layouts, Ref, Slice, StructType, Untranslatable
from gamelib._model import BoardGame, Game, Position, copy_of
from gamelib._model.lint import users_classes
from gamelib._model.playout import blank_results, play_games, weigh_chances
from gamelib._model.sets import MAX_CELLS
from gamelib._system import setting
from gamelib._system.progress import say_once
from gamelib._system.stopping import check_stop, off_the_clock

T = TypeVar("T")
#: The bytes that the lists made during one call of a hook may take.
_HEAP_SIZE = 1 << 24
_INTERRUPTED = -1
#: For each line of IR, the seconds of work that repay light optimising, and full optimising.
_WORTH_OPTIMISING = 1 / 30_000, 1 / 2000
#: The hooks that run when a game is made.
_RUN_ONCE = ("lay_out_", "list_piece_shapes", "number_of_sides")
_USUAL_REMEDY = "The manual's page compiler.md lists what can be compiled"

_lock = threading.RLock()
_thread = threading.local()
_in_python = ContextVar("in_python", default=False)
_expected_seconds = ContextVar("expected_seconds", default=math.inf)


class Demoted(Exception):
    """The rules turned out to need Python in the middle of a job, which must begin again."""


class Room(NamedTuple):
    """Memory for positions."""

    record: StructType
    memory: Any
    length: int


class Engine:
    def __init__(self, game: Game, why: str = "") -> None:
        self.game, self.watch = game, Watch()
        #: Why the rules are not compiled, as a clause; and what the designer can do about it.
        self.why, self.remedy = why, ""
        cells = len(game._playing_grid) if isinstance(game, BoardGame) else MAX_CELLS
        self._layouts = Layouts(next(width for width in (64, 128, 256) if cells <= width))
        self._program = Program(self._layouts, self.watch)
        self._kernels: dict[object, Kernel] = {}

    @property
    def compiled(self) -> bool:
        return not self.why

    @property
    def name(self) -> str:
        return "compiled" if self.compiled else "interpreted"

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call `function(game, *arguments)`. It may fill arrays, but must not change a position.

        If the rules turn out to need Python, it is called again, interpreted.
        """
        try:
            return self.run_on(self.compiled, function, *arguments)
        except Demoted:
            return self.run_on(False, function, *arguments)

    def run_on(self, compiled: bool, function: Callable[..., T], *arguments: Any) -> T:
        """For a job of many calls, whose memory suits one path only. It may raise `Demoted`."""
        if not compiled:
            views = (a.data if isinstance(a, np.ndarray) else a for a in arguments)
            return function(self.game, *views)
        try:
            kernel, words = self._kernel(function, arguments)
            result: T = kernel(words)
        except Untranslatable as error:
            self._demote(error)
            raise Demoted from None
        return result

    def room_for_positions(self, compiled: bool, like: Position, count: int) -> Any:
        """Somewhere for an engine function to `put_copy` positions."""
        if not compiled:
            return [copy_of(like)] * count
        record, _ = self._layouts.packed(like)
        return Room(record, ctypes.create_string_buffer(record.size * count), count)

    def pack(self, position: Position) -> Any:
        """A position as a ctypes array, for a function from `raw`."""
        _, content = self._layouts.packed(position)
        return (ctypes.c_char * len(content)).from_buffer_copy(content)

    def raw(self, function: Callable[..., None], *examples: Any) -> Callable[..., int]:
        """The machine code itself, for a shipped game and arguments like these. It keeps the GIL.

        Pass a position from `pack`, and an array as a ctypes array followed by its length. The
        result is 0 unless the function fails.
        """
        kernel, _ = self._kernel(function, examples)
        return partial(kernel.load(ctypes.PYFUNCTYPE, backend.LIGHT), kernel.context(0), None)

    def try_the_rules(self) -> None:
        """Find out now whether the rules can be translated. This makes no machine code."""
        start, nothing = self.game.start()._position, np.empty(0, np.int64)
        buffers = nothing, *blank_results(start, 0), nothing
        try:
            self._kernel(play_games, [start, False, 0, 0, *buffers])
        except Untranslatable as error:
            self._demote(error)

    def _kernel(self, function: Any, arguments: Sequence[Any]) -> tuple["Kernel", list[Any]]:
        """The kernel for arguments of these types, and the words to pass to it."""
        encoded = [(Const(self.game),), *map(self._encode, arguments)]
        key = function, tuple(each[0] for each in encoded)
        if key not in self._kernels:
            with off_the_clock(), _lock:
                entry = self._program.translate(*key)
                self._kernels.setdefault(key, Kernel(self._program.unit.module, entry))
        return self._kernels[key], [word for each in encoded for word in each[1:]]

    def _encode(self, argument: Any) -> tuple[Any, ...]:
        """The type of an argument, followed by its words."""
        if isinstance(argument, np.ndarray):
            assert argument.ndim == 1 and argument.flags.c_contiguous
            item = self._layouts.of_dtype(argument.dtype)
            return Slice(item, None, np.ndarray, True), argument.ctypes.data, len(argument)
        if isinstance(argument, Room):
            return Slice(argument.record, None, list, True), argument.memory, argument.length
        if isinstance(argument, Position):
            record, content = self._layouts.packed(argument)
            return Ref(record), content
        return (Const(argument),) if isinstance(argument, bool) else (INT, int(argument))

    def _demote(self, error: Untranslatable) -> None:
        if self.compiled:
            self.why = f"{error.where or 'a rule'} {error.problem}"
            self.remedy = error.remedy or _USUAL_REMEDY
        say_once(
            f"{type(self.game).__name__} runs as ordinary Python, because {self.why}. It plays the "
            f"same games, but several hundred times more slowly than compiled rules. {self.remedy}."
        )


class Kernel:
    """One engine function of one game. It gets its machine code when it is first called."""

    def __init__(self, module: Module, entry: Fragment) -> None:
        self._text, self._faults = module.link(entry)
        self._heap_size, self._static_size = _HEAP_SIZE * module.uses_heap, module.static_size
        self._parameters, self._has_result = entry.parameters, bool(entry.results)
        #: The level to which it has been optimised, its function, and how long it has run in all.
        self._level, self._seconds = -1, 0.0
        self._function: Any = None
        self._lines = self._text.count("\n")

    def load(self, prototype: Any, level: int) -> Any:
        types = (ctypes.c_void_p if t == "ptr" else ctypes.c_int64 for t in self._parameters)
        with off_the_clock():
            address = backend.address_of(self._text, level)
        return prototype(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, *types)(address)

    def context(self, callback: int) -> Any:
        context: Any = (ctypes.c_int64 * 4)(FULL_TANK, callback)
        if self._heap_size or self._static_size:
            context.heap = heap = np.empty(self._heap_size + self._static_size, np.uint8)
            context[2:] = heap.ctypes.data, heap.ctypes.data + self._heap_size
        return context

    def __call__(self, words: Sequence[Any]) -> Any:
        """It runs without the GIL. `Untranslatable` means that only Python can finish the job."""
        if self._level < backend.FULL:
            seconds = max(self._seconds, _expected_seconds.get())
            level = sum(seconds > self._lines * worth for worth in _WORTH_OPTIMISING)
            is_first_call = self._level < 0
            if is_first_call and level < backend.FULL and backend.is_optimised_in_cache(self._text):
                level = backend.FULL  # an earlier run has done the work
            if level > self._level:
                self._function, self._level = self.load(ctypes.CFUNCTYPE, level), level
        poll: Poll | None = getattr(_thread, "poll", None)
        if poll is None or poll.error is not None:
            poll = _thread.poll = Poll()
        result, began = ctypes.c_int64(), time.thread_time()
        status = self._function(self.context(poll.address), ctypes.byref(result), *words)
        self._seconds += time.thread_time() - began
        if status == _INTERRUPTED:
            assert poll.error is not None
            raise poll.error
        if status:
            raise _error(self._faults[status])
        return result.value if self._has_result else None


def _error(fault: Any) -> BaseException:
    if fault.error is None:
        remedy = "Look for a huge number, a cell off the board, a missing key or a sum of floats"
        return Untranslatable("met a case that only Python can settle", remedy, str(fault.where))
    error: BaseException = fault.error(*fault.arguments)
    error.add_note(f"It came from {str(fault.where).rstrip(',')}, which was running compiled.")
    return error


class Poll:
    """A callback that lets Python raise an exception, such as for Ctrl-C, in a compiled loop.

    It is a generator, which resumes inside its `try`. A function could be hit before its own.
    """

    def __init__(self) -> None:
        self.error: BaseException | None = None
        answers = self._answers()
        next(answers)
        self._callback = ctypes.CFUNCTYPE(ctypes.c_int32)(answers.__next__)
        self.address = ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    def _answers(self) -> Iterator[int]:
        try:
            while True:
                yield 0
                check_stop()
        except GeneratorExit:
            raise
        except BaseException as error:
            self.error = error
        yield _INTERRUPTED


def in_python() -> AbstractContextManager[None]:
    """In this block, engines are interpreted, and never wait for the compiler."""
    return setting(_in_python, True)


def tiered() -> AbstractContextManager[None]:
    """In this block, code is optimised only once it has run for long enough to repay that.

    It suits work on many variants of a game, most of which play only a few games.
    """
    return setting(_expected_seconds, 0.0)


def expecting(seconds: float) -> AbstractContextManager[None]:
    """Inside `tiered`, optimise at once for so many seconds of work."""
    return setting(_expected_seconds, max(seconds, _expected_seconds.get()))


def engine_for(game: Game) -> Engine:
    """The engine for the rules as they are now. Ask again for each job, as a rule may be edited."""
    interpret = _in_python.get() or os.environ.get("GAMELIB_INTERPRET", "") not in ("", "0")
    engines = _engines(game, _particulars(game), interpret)
    weigh_chances(game)
    if engines and engines[0].game is not game:
        weigh_chances(engines[0].game)
    if not (engines and engines[0].watch.unchanged()):
        stale = engines[:]
        with off_the_clock(), _lock:
            if engines == stale:
                engines[:] = [_new_engine(game, interpret)]
    return engines[0]


@lru_cache(maxsize=128)
def _engines(*key: object) -> list[Engine]:
    """The place for one engine, which all equal games share."""
    return []


def _particulars(game: Game) -> object:
    """Equal games may still differ, if a designer's code ran when each of them was made."""
    for base in users_classes(type(game)):
        for name, value in vars(base).items():
            if isinstance(value, cached_property) or name.startswith(_RUN_ONCE):
                return id(game)
    return repr([getattr(game, name) for name in game._defaults])  # because 1 == 1.0


def _new_engine(game: Game, interpret: bool) -> Engine:
    if interpret:
        return Engine(game, "GAMELIB_INTERPRET is set")
    if sys.platform == "emscripten":  # there is no warning, because nothing can be done about it
        return Engine(game, "a browser cannot compile them")
    if why := backend.why_not():
        say_once(f"{why}, so games are the same but several hundred times slower")
        return Engine(game, why)
    engine = Engine(game)
    if not game._shipped:
        engine.try_the_rules()
    return engine
