"""Finding the source of a function, and noticing when a rule or its constants are edited."""

import ast
import linecache
from array import array
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import starmap
from operator import call, is_
from types import CodeType, FunctionType, MethodType
from typing import Any

from gamelib._compiler.types import Untranslatable, is_plain


def definition_of(function: FunctionType) -> ast.FunctionDef:
    """The syntax tree of the code that is really running. It is shared, so never change it."""
    code = function.__code__
    if found := _find(code, "".join(linecache.getlines(code.co_filename, function.__globals__))):
        return found
    remedy = "Define it with `def` in a notebook cell or a file, and run that again"
    raise Untranslatable("is missing or has changed", remedy, f"the source of {code.co_qualname}")


def code_key(code: CodeType) -> str:
    """What the code does, leaving out where it was written."""
    constants = [code_key(c) if isinstance(c, CodeType) else _sorted(c) for c in code.co_consts]
    return repr((code.co_name, code.co_code, code.co_names, code.co_varnames, constants))


def _sorted(constant: object) -> object:
    return sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant


@lru_cache(maxsize=1024)
def _find(code: CodeType, text: str) -> ast.FunctionDef | None:
    with suppress(SyntaxError):
        module = _parse(text)
        # A file is compiled whole, but a notebook cell one statement at a time.
        later = [s for s in module.body if (s.end_lineno or 0) >= code.co_firstlineno]
        units = module, ast.Module(later[:1], [])
        for node in ast.walk(units[1]):
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                first = min([node.lineno, *(line.lineno for line in node.decorator_list)])
                if first == code.co_firstlineno and any(code_key(code) in _keys(u) for u in units):
                    return node
    return None


_parse = lru_cache(maxsize=64)(ast.parse)


@lru_cache(maxsize=64)
def _keys(module: ast.Module) -> set[str]:
    """The key of each function in a module. A cell with `await` compiles only in parts."""
    found: list[CodeType] = []
    with suppress(SyntaxError):
        found.append(compile(module, "<rules>", "exec", dont_inherit=True))
    for code in found:
        found += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    return set(map(code_key, found[1:]))


class Watch:
    """All that compiled code took to be constant, so that a change to any of it is noticed."""

    def __init__(self) -> None:
        #: Each reading is a function and its arguments. `_values` has what it gave, in order.
        self._readings: list[tuple[Any, ...]] = []
        self._values: list[object] = []
        self._known: set[tuple[int, object]] = set()
        self._contents: list[tuple[Any, str]] = []

    def read(self, getter: Callable[[Any, Any], Any], owner: object, name: object) -> Any:
        """Return `getter(owner, name)`, and from now on watch it and all that it holds."""
        value = getter(owner, name)
        if (key := (id(owner), name)) not in self._known:
            is_method = isinstance(value, MethodType)  # each reading would make a new one
            self._readings.append((_function_of if is_method else getter, owner, name))
            self._values.append(value.__func__ if is_method else value)
            if _is_mutable(value):
                self._contents.append((value, repr(value)))
            self._known.add(key)  # last, so that Ctrl-C cannot leave a name known but not watched
        return value

    def unchanged(self) -> bool:
        try:  # a bot asks before every move, so the loop over hundreds of readings runs in C
            same = all(map(is_, starmap(call, self._readings), self._values))
        except Exception:  # perhaps a name has gone, which the rule itself will report
            return False
        return same and all(repr(value) == then for value, then in self._contents)


def _function_of(owner: object, name: str) -> Any:
    return getattr(owner, name).__func__


def _is_mutable(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(_is_mutable, value))
    return is_plain(value) and isinstance(value, list | dict | set | bytearray | array)
