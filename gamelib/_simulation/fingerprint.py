"""A key for rules or bots as they stand now: their code, and everything that the code reads.

The user's code is followed wherever it leads. Of a library, only its name and settings count.
"""

import hashlib
import os
import sys
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path, PurePath
from types import FunctionType, MappingProxyType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

import numpy as np

from gamelib._bots.named import NAMED
from gamelib._compiler.source import is_ours
from gamelib._simulation.origins import is_plain, is_users, our_settings
from gamelib._simulation.references import references, text_of
from gamelib._system.cache import digest

#: The value of a variable that has not been set.
UNSET = ...
_CONTAINERS = (tuple, list, dict)
_NUMERICAL = {"numba", "numpy", "pandas", "scipy"}
#: Libraries whose variables differ between machines, and hold nobody's rule.
_STEADY = {"gamelib", *_NUMERICAL, *sys.stdlib_module_names}
#: Words that show code to reach any variable, any attribute or any module, or to write files.
_ANY_VARIABLE = {"globals", "eval", "exec"}
_ANY_ATTRIBUTE = {"getattr", "vars", "__dict__"}
_ANY_MODULE = {"modules", "import_module", "__import__"}
_WRITING = {"write", "write_text", "write_bytes", "writelines", "dump", "print", "save", "to_csv"}
_LARGEST_FILE = 50_000_000


class Fingerprint:
    """`key` changes whenever what `things` would do may have changed.

    A `lasting` key goes by the source text, so it survives a new docstring and a new Python.
    """

    def __init__(self, *things: Any, lasting: bool = False) -> None:
        #: All that was met which has an identity. A faithful copy has its own in the same order.
        self.objects: list[Any] = []
        #: The variables that were read: what holds each, and its name.
        self.variables: list[tuple[Any, str]] = []
        #: The modules whose code was followed.
        self.modules: set[str] = set()
        self._lasting, self._depth = lasting, 0
        self._parts: dict[str, str] = {}
        self._known: dict[int, str] = {}
        self._words: set[str] = set()
        self._unnamed: list[tuple[Any, str]] = []
        try:
            self.key = digest(self._describe(things), self._named_attributes(), self._outside())
        except RecursionError:  # too deep to be sure of, so it matches nothing
            self.key = os.urandom(10).hex()

    def parts(self) -> dict[str, str]:
        """A key for each variable by name, gamelib's own included, and last for the whole."""
        return self._parts | self.gamelib_parts() | {"something that it reads": self.key}

    def gamelib_parts(self) -> dict[str, str]:
        """What the user may have set or replaced inside gamelib."""
        settings, patches = our_settings(x for x in self.objects if isinstance(x, type))
        return settings | {label: Fingerprint(function).key for label, function in patches}

    def _describe(self, value: Any) -> str:
        if type(value) is tuple:
            return self._items(value)
        if isinstance(value, PurePath) or (type(value) is str and len(value) <= 260):
            self._words.add(str(value))
            return repr(str(value))
        if value is UNSET or is_plain(value) or isinstance(value, np.generic | np.dtype):
            return repr(value)
        if id(value) not in self._known:
            self._known[id(value)] = "itself"
            self.objects.append(value)
            self._known[id(value)] = digest(self._object(value))
        return self._known[id(value)]

    def _items(self, values: Iterable[Any]) -> str:
        values = list(values)
        if len(values) > 100 and is_plain(values):
            return digest(repr(values))
        return f"({', '.join(map(self._describe, values))})"

    def _variable(self, owner: Any, name: str, value: Any, label: str) -> str:
        self.variables.append((owner, name))
        self._parts[label] = description = self._describe(value)
        return f"{name}={description};"

    def _object(self, value: Any) -> str:
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, ModuleType):
            return self._module(value)
        if isinstance(value, dict | MappingProxyType):
            content = self._items(value) + self._items(value.values())
            content += self._describe(getattr(value, "default_factory", None))
        elif isinstance(value, list | deque):
            content = self._items(value)
        elif isinstance(value, set | frozenset):
            content = repr(sorted(repr(x) if is_plain(x) else self._apart(x) for x in value))
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            content = f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
        else:
            return self._instance(value)
        return self._describe(type(value)) + content + self._attributes(value)

    def _apart(self, value: Any) -> str:
        """For what a copy may hold in another order, or share in another way."""
        return Fingerprint(value, lasting=self._lasting).key

    def _attributes(self, value: Any) -> str:
        return self._items(sorted(getattr(value, "__dict__", {}).items()))

    def _instance(self, value: Any) -> str:
        kind, package = type(value), _package(type(value).__module__)
        if self._lasting and any(value is player for player in NAMED.values()):
            return repr(value)
        if isinstance(value, property):
            return self._items([value.fget, value.fset])
        if package in _STEADY and kind is not MethodType and hasattr(value, "__wrapped__"):
            return self._describe(value.__wrapped__)  # under a cache, a jit or a staticmethod
        if kind.__name__ == "cached_property":
            return self._describe(value.func)
        if value is os.environ or package == "logging" or home_of(value):
            return str(getattr(value, "__name__", package))
        try:
            recipe = value.__reduce_ex__(4)
        except Exception:  # a lock or an open file, say, which cannot be looked into
            return self._describe(kind) + ("" if package in _STEADY else self._attributes(value))
        if isinstance(recipe, str):
            return recipe
        arguments, state, items, pairs = (*recipe[1:], None, None, None)[:4]
        usual: Any = object.__getstate__
        if getattr(recipe[0], "__name__", "") == "__newobj__" and kind.__getstate__ is usual:
            attributes, slots = state if type(state) is tuple else (state, {})
            state = tuple(sorted({**(attributes or {}), **slots}.items()))
        facts: tuple[Any, ...] = arguments, state, tuple(items or ()), tuple(pairs or ())
        if isinstance(value, MethodType):
            facts = (value.__func__, value.__self__)
        return self._describe(kind) + (self._apart if package in _NUMERICAL else self._items)(facts)

    def _follows(self, module: str | None) -> bool:
        """The package of the rule or bot itself is followed, even if it was installed."""
        package = _package(module)
        own = package not in _STEADY and (not self._depth or package in map(_package, self.modules))
        if own or is_users(module):
            self.modules.add(module or "__main__")
            return True
        return False

    def _class(self, cls: type) -> str:
        made_by_exec = cls.__module__ == "builtins" and "__module__" in vars(cls)
        if not (made_by_exec or self._follows(cls.__module__)):
            return cls.__name__ + _settings(cls.__module__, cls)
        members = []
        for name, value in sorted(vars(cls).items()):
            is_method = isinstance(value, FunctionType) and not name.startswith("__annotate")
            if isinstance(value, MemberDescriptorType):  # a copy of a class has no slots
                continue
            if not name.startswith("_") or (is_method and not self._is_generated(value)):
                members.append(self._variable(cls, name, value, f"{cls.__name__}.{name}"))
            elif not name.endswith("__"):  # it may be Python's bookkeeping, or ours
                self._unnamed.append((cls, name))
        return cls.__name__ + self._items(cls.__bases__) + "".join(members)

    def _is_generated(self, method: FunctionType) -> bool:
        """Whether it is a dataclass's or the like, which differ between versions of Python."""
        inner = getattr(method, "__wrapped__", method)
        library = _package(inner.__module__) in _STEADY
        return library or getattr(inner, "__code__", method.__code__).co_qualname.startswith("__cr")

    def _module(self, module: ModuleType) -> str:
        if not self._follows(module.__name__):
            return module.__name__ + _settings(module.__name__)
        self._unnamed += [(module, name) for name in sorted(vars(module)) if name[-2:] != "__"]
        return module.__name__

    def _function(self, function: FunctionType) -> str:
        space, code = function.__globals__, function.__code__
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        if is_ours(function) or not self._follows(space.get("__name__")):
            wrapped = [x for x in map(cell_value, cells.values()) if isinstance(x, FunctionType)]
            return function.__name__ + _settings(space.get("__name__")) + self._items(wrapped)
        found = references(code)
        self._words |= found.words
        self._depth += 1
        names = found.variables
        if _ANY_VARIABLE.intersection(names):
            data = (name for name, value in list(space.items()) if is_plain(value, _CONTAINERS))
            names = sorted({*names, *(n for n in data if n[0] != "_" and n not in ("In", "Out"))})
        names = [name for name in names if not name.startswith("__")]
        parts = [
            text_of(function) if self._lasting else found.bytecode,
            *(self._variable(cell, name, cell_value(cell), name) for name, cell in cells.items()),
            *(self._variable(space, n, space[n], n) for n in names if n in space),
            self._items([function.__defaults__, function.__kwdefaults__]),
            self._attributes(function),
        ]
        self.variables += [(space, name) for name in names if name not in space]
        imports = found.imports
        if _ANY_MODULE & found.words:
            imports = [*imports, *sorted(found.words & sys.modules.keys())]
        for name in imports:
            with suppress(Exception):  # the function itself will report it
                name = resolve_name(name, space.get("__package__"))
                if _package(name) not in _STEADY:
                    parts.append(self._describe(import_module(name)))
        self._depth -= 1
        return "".join(parts)

    def _named_attributes(self) -> str:
        """Attributes of modules, and private ones of classes, count if any code names them."""
        self._depth, parts = 1, []
        while named := [place for place in self._unnamed if self._is_named(*place)]:
            self._unnamed = [place for place in self._unnamed if not self._is_named(*place)]
            for owner, name in named:
                label = f"{owner.__name__}.{name}"
                parts.append(self._variable(owner, name, vars(owner)[name], label))
        return "".join(parts)

    def _is_named(self, owner: Any, name: str) -> bool:
        return name in self._words or (name[0] != "_" and bool(_ANY_ATTRIBUTE & self._words))

    def _outside(self) -> str:
        """The environment variables that the code names, and the files, unless it writes any."""
        facts: dict[str, str] = {}
        if not self._words.isdisjoint({"environ", "getenv"}):
            facts |= {word: os.environ[word] for word in self._words & os.environ.keys()}
        for word in self._words if self._words.isdisjoint(_WRITING) else ():
            with suppress(OSError, ValueError):
                file = Path(word)
                if file.suffix and file.is_file():
                    size = file.stat().st_size
                    content = file.read_bytes() if size < _LARGEST_FILE else b"%d" % size
                    facts[word] = hashlib.sha256(content).hexdigest()
        self._parts |= facts
        return repr(sorted(facts.items()))


def _package(module: str | None) -> str:
    return (module or "").partition(".")[0]


def cell_value(cell: Any) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return UNSET


def home_of(value: Any) -> str | None:
    """The module of a function such as `random.choice`, a method of each process's generator."""
    if hasattr(type(value), "__self__"):
        for home in ("random", "numpy.random"):
            if getattr(sys.modules.get(home), value.__name__, None) is value:
                return home
    return None


def _settings(module: str | None, *classes: type) -> str:
    """A library's plain public variables."""
    if _package(module) in _STEADY or module not in sys.modules:
        return ""
    members = (item for owner in (sys.modules[module], *classes) for item in vars(owner).items())
    return repr([(k, v) for k, v in members if k[0] != "_" and is_plain(v, _CONTAINERS)])
