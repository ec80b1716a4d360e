"""One engine function and every rule that it reaches, as the text of a module for numba.

numba compiles functions, not classes. So each method becomes a function, the game becomes a
record of the values that the rules read from it, and global constants are written in. The text
then says everything about the machine code, which makes it a safe key for the cache.
"""

import ast
from types import FunctionType
from typing import Any

import numpy as np

from gamelib._compiler.rewrite import Rewriter
from gamelib._compiler.source import Untranslatable, definition_of, is_ours
from gamelib._compiler.watch import Watch
from gamelib._core.game import Game

_HEADER = """\
# Written by gamelib from a game's rules. It is a cache: edits are undone.
import math
from math import inf, nan
import numpy
from numba import njit
from gamelib._compiler import intrinsics as _is
from gamelib._compiler.pipeline import Inlined
"""
_INNER = "forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True"
_ENTRY = "cache=True, nogil=True, no_cfunc_wrapper=True"
#: Our own code is tested and allocates nothing. Other code gets Python's checks.
_TRUSTED = "error_model='numpy', boundscheck=False, _nrt=False"
_CHECKED = "error_model='python', boundscheck=True, _nrt=True"


class Program:
    def __init__(self, game: Game, entry: FunctionType, watch: Watch) -> None:
        self.game, self.watch = game, watch
        #: The fields of the record that stands for the game.
        self.settings: dict[str, np.ndarray[Any, Any]] = {}
        self._setting_names: dict[object, str] = {}
        self._tables: dict[str, str] = {}
        self._names: dict[tuple[FunctionType, int | None], str] = {}
        self._definitions: list[str] = []
        self._in_progress: set[str] = set()
        self.all_ours = True
        self.entry = self.function(entry, game_at=0)
        tables = [f"{name} = {text}" for text, name in self._tables.items()]
        self.text = "\n\n".join([_HEADER, *tables, *self._definitions]) + "\n"

    def function(self, function: FunctionType, game_at: int | None) -> str:
        """The name in the module of a function whose argument `game_at` is the game."""
        name = self._names.get((function, game_at))
        if name in self._in_progress:
            raise Untranslatable(f"{function.__qualname__} calls itself")
        if name is None:
            role = _INNER if self._names else _ENTRY
            name = self._names[function, game_at] = f"_{len(self._names)}_{function.__name__}"
            self._in_progress.add(name)
            self.watch.attribute(function, "__code__")
            definition = Rewriter(self, function, game_at).rewrite(definition_of(function), name)
            ours = is_ours(function)
            self.all_ours &= ours
            checks = _TRUSTED if ours else _CHECKED
            if ours and role == _INNER:
                role += ", pipeline_class=Inlined"
            self._definitions.append(f"@njit({role}, {checks})\n{ast.unparse(definition)}")
            self._in_progress.remove(name)
        return name

    def setting(self, key: object, value: Any, text: str) -> str:
        """The field of the game's record that holds a value read from the game."""
        name = self._setting_names.setdefault(key, f"setting_{len(self._setting_names)}")
        self.settings[name] = _numbers(value, text)
        return name

    def constant(self, value: Any, text: str) -> ast.expr:
        value = value.item() if isinstance(value, np.generic) else value
        if value is None or type(value) in (bool, int, float, str):
            return ast.parse(repr(value), mode="eval").body
        table = _numbers(value, text)
        literal = f"numpy.array({table.tolist()}, numpy.{table.dtype})"
        return ast.Name(self._tables.setdefault(literal, f"_TABLE_{len(self._tables)}"))


def _numbers(value: Any, text: str) -> np.ndarray[Any, Any]:
    if isinstance(value, bytes):
        return np.frombuffer(value, np.uint8)
    try:
        array = np.array(value)
    except ValueError:
        array = np.array(None)
    if array.dtype.kind not in "bif" or not array.size:
        raise Untranslatable(f"{text} is not a number or a table of numbers")
    return array.astype(np.float64 if array.dtype.kind == "f" else np.int64)
