"""Is this the same rule or bot? A key answers that, for a store and for a copy in another process.

The key is made from the source text of the user's code and the values that it reads. It cannot see
everything, such as a database, so whoever relies on it also plays some games again.
"""

import ast
import dis
import hashlib
import os
import pickle
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from importlib import import_module, invalidate_caches
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MemberDescriptorType, MethodType, ModuleType, NoneType
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from gamelib._compiler.source import code_key, definition_of
from gamelib._compiler.types import Untranslatable
from gamelib._model import Game, State
from gamelib._system import is_installed, is_ours, parallel
from gamelib._system.files import digest, source_digest

_PLAIN = {NoneType, bool, int, float, complex, str, range}
#: Code that has one of these words may write to the files that it names, as to a log.
_WRITING = {"a", "w", "write", "write_text", "write_bytes", "writelines", "dump", "save", "to_csv"}
_LARGEST_FILE, _LONGEST_PATH, _COPIES_KEPT = 50_000_000, 260, 8


def source_key(*things: object) -> str:
    """It survives a new comment, docstring or kernel, but not an edit of code or of a value."""
    try:
        return _Reader(things).key()
    except Exception:  # it is too deep, or changing, or cannot be read, so it must match nothing
        return os.urandom(10).hex()


class _Reader:
    """Follows the user's code to all that it refers to. Of a library, only names count."""

    def __init__(self, things: tuple[object, ...]) -> None:
        self._things = things
        self._seen: dict[int, tuple[str, object]] = {}
        #: Every name and short string that has been met.
        self._words: set[str] = set()
        #: Attributes of modules, and private ones of classes. They count if the code names them.
        self._optional: list[tuple[str, object]] = []
        # The package that a rule or bot comes from is followed, even if pip installed it.
        rules = [thing.game if isinstance(thing, State) else thing for thing in things]
        homes = {str(getattr(rule, "__module__", "")).partition(".")[0] for rule in rules}
        self._homes = homes - {"gamelib", *sys.stdlib_module_names}

    def key(self) -> str:
        parts = [self._describe(self._things)]
        while named := [pair for pair in self._optional if pair[0] in self._words]:
            self._optional = [pair for pair in self._optional if pair[0] not in self._words]
            parts += map(self._describe, named)
        return digest(*parts, *self._outside())

    def _outside(self) -> Iterator[str]:
        """The environment variables and files that the code names."""
        reads_variables = not self._words.isdisjoint({"environ", "getenv"})
        reads_files = self._words.isdisjoint(_WRITING)
        for word in sorted(self._words):
            if reads_variables and word in os.environ:
                yield os.environ[word]
            if reads_files and "." in word and os.path.isfile(word):
                with suppress(OSError), Path(word).open("rb") as file:
                    yield self._describe(file.read(_LARGEST_FILE))

    def _describe(self, value: Any) -> str:
        if type(value) is str or isinstance(value, PurePath):
            if len(text := str(value)) <= _LONGEST_PATH:
                self._words.add(text)
            return f"True{text}"  # True marks text. Stored keys depend on this spelling
        if type(value) in _PLAIN or isinstance(value, np.generic | np.dtype):
            return f"False{value!s}"
        if isinstance(value, bytes | bytearray):
            return hashlib.sha256(value).hexdigest()
        if id(value) not in self._seen:
            self._seen[id(value)] = "a cycle", value
            parts = list(self._parts(value))
            is_a_table = len(parts) > 100 and _are_plain(parts)
            texts = [repr(parts)] if is_a_table else map(self._describe, parts)
            self._seen[id(value)] = digest(*texts), value
        return self._seen[id(value)][0]

    def _parts(self, value: Any) -> Any:
        """The values that make up this one."""
        kind = type(value)
        if kind in (tuple, list):
            return kind.__name__, *value
        if kind in (set, frozenset):
            return "set", *sorted(map(self._describe, value))
        if kind is dict or kind.__name__ == "mappingproxy":
            return "dict", list(value), list(value.values())
        if kind is np.ndarray and not value.dtype.hasobject:
            return value.dtype, value.shape, value.tobytes()
        if isinstance(value, State):  # its moves show the board that the game was made with
            return value.game, value.history, value.scores, value.moves()
        if isinstance(value, Game):
            return kind, *sorted(value.options.items())
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, type | ModuleType):
            return self._namespace(value)
        if is_ours(kind):
            return kind, repr(value)
        if name := parallel.global_random_name(value):
            return (name,)
        if isinstance(value, MethodType):
            return value.__func__, value.__self__
        if isinstance(value, property | cached_property):
            return (value.fget if isinstance(value, property) else value.func,)
        if is_installed(kind.__module__) and hasattr(value, "__wrapped__"):
            return (value.__wrapped__,)  # a function under a cache, a jit or staticmethod
        try:
            recipe = value.__reduce_ex__(4)
        except Exception:  # such as a lock or an open file
            return kind, None if is_installed(kind.__module__) else getattr(value, "__dict__", None)
        if isinstance(recipe, str):
            return (recipe,)
        arguments, state = (*recipe[1:], None)[:2]
        if type(state) is tuple and list(map(type, state)) in ([dict, dict], [NoneType, dict]):
            state = (state[0] or {}) | state[1]  # a copy of a class has a __dict__ for its slots
        return kind, arguments, state, *(list(items or ()) for items in recipe[3:5])

    def _follows(self, module: str | None) -> bool:
        return not is_installed(module) or str(module).partition(".")[0] in self._homes

    def _namespace(self, owner: type | ModuleType) -> Iterator[object]:
        yield owner.__name__
        is_class = isinstance(owner, type)
        module = owner.__module__ if is_class else owner.__name__
        follow = self._follows(module) or vars(owner).get("__module__") == "builtins"  # by `exec`
        for name, value in sorted(vars(owner).items()):
            if name.startswith("__annotate"):  # only Python 3.14 and later have this method
                continue
            is_method = is_class and isinstance(value, FunctionType | staticmethod | classmethod)
            is_patch = is_method and self._follows(getattr(value, "__module__", "builtins"))
            if is_patch or (is_method and follow):
                yield name, value
            elif follow and not (name.startswith("__") or isinstance(value, MemberDescriptorType)):
                if name[0] != "_" and (is_class or type(value) in _PLAIN):
                    yield name, value
                else:
                    self._optional.append((name, value))
        if follow and isinstance(owner, type):
            yield owner.__bases__

    def _function(self, function: FunctionType) -> Iterator[object]:
        space, enclosed = function.__globals__, []
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # an empty cell
                enclosed.append(cell.cell_contents)
        if is_ours(function) or not self._follows(space.get("__name__")):
            yield function.__name__, *(x for x in enclosed if isinstance(x, FunctionType))
            return
        code = function.__code__
        words, variables, imports = _names_in(code)
        self._words |= words
        try:
            yield _syntax_key(definition_of(function))
        except Untranslatable:  # it is a lambda, or its file has changed since it was imported
            yield code_key(code)
        yield enclosed, function.__defaults__, function.__kwdefaults__, vars(function)
        yield from ((name, space[name]) for name in variables if name in space)
        for name in imports:
            for spelling in (name, f".{name}"):
                with suppress(Exception):  # the function itself will report it
                    yield import_module(spelling, space.get("__package__"))


def _are_plain(values: list[Any]) -> bool:
    """Whether `repr` says all there is to say about these values, which is far quicker."""
    inner = [item for value in values if type(value) is tuple for item in value]
    return set(map(type, values)) <= {tuple, *_PLAIN} and (not inner or _are_plain(inner))


@lru_cache(maxsize=4096)
def _names_in(code: CodeType) -> tuple[set[str], list[str], list[str]]:
    """All its names and strings; the global variables that it uses; and the modules it imports."""
    steps, waiting, words = list[dis.Instruction](), list[object]([code]), set[str]()
    for item in waiting:  # the list grows as nested functions and tuples are found
        if isinstance(item, CodeType):
            steps += dis.get_instructions(item)
            waiting += [*item.co_names, *item.co_consts]
        elif isinstance(item, tuple):
            waiting += item
        elif isinstance(item, str) and len(item) <= _LONGEST_PATH:
            words.add(item)
    variables = {s.argval for s in steps if s.opname.endswith(("_GLOBAL", "LOAD_NAME"))}
    imports = {s.argval for s in steps if s.opname == "IMPORT_NAME"}
    return words, sorted(name for name in variables if name[:2] != "__"), sorted(imports)


@lru_cache(maxsize=4096)
def _syntax_key(definition: ast.FunctionDef) -> str:
    """The same for all versions of Python, so that a store outlives an upgrade."""

    def plain(node: object) -> object:
        if not isinstance(node, ast.AST):
            return list(map(plain, node)) if isinstance(node, list) else node
        # Later versions add fields, which are empty unless the code uses some new syntax.
        fields = {name: value for name, value in ast.iter_fields(node) if value not in (None, [])}
        if node is definition and ast.get_docstring(definition) is not None:
            fields["body"] = definition.body[1:]
        return type(node).__name__, sorted((name, plain(value)) for name, value in fields.items())

    return digest(ascii(plain(definition)))


class CopyError(Exception):
    """Why another process would not run what this one would."""


class Pickled:
    """Rules and bots on their way to another process, which checks its copy by their key."""

    def __init__(self, *things: object) -> None:
        try:
            self._pickle = parallel.dumps(things)
        except Exception as error:
            raise CopyError(f"a rule or bot cannot be pickled ({error})") from error
        self.key, self._source, self.id = source_key(*things), source_digest(), os.urandom(16)
        self._setting = os.getcwd(), dict(os.environ), list(sys.path), sys.getrecursionlimit()
        self._things = things
        _originals[self.id] = self

    def __getstate__(self) -> Mapping[str, object]:
        return vars(self) | {"_things": ()}

    def load(self) -> tuple[Any, ...]:
        """The things, or CopyError. This runs the sender's code."""
        if original := _originals.get(self.id):  # as on a Dask cluster inside this process
            return original._things
        if self._source != source_digest():
            raise CopyError("gamelib's files are not the same in another process: restart Python")
        if parallel.in_worker:
            folder, variables, sys.path[:], depth = self._setting
            os.chdir(folder)
            sys.setrecursionlimit(depth)
            if os.environ != variables:
                os.environ.clear()
                os.environ.update(variables)
        things = _copies.pop(self._pickle, ())
        if source_key(*things) != self.key:
            things = self._unpickle()
        _copies[self._pickle] = things
        if len(_copies) > _COPIES_KEPT:
            _copies.pop(next(iter(_copies)), None)
        return things

    def _unpickle(self) -> tuple[Any, ...]:
        if parallel.in_worker:  # it may have imported the user's modules before they were edited
            invalidate_caches()
            for name, module in list(sys.modules.items()):
                if getattr(module, "__file__", None) and not is_installed(name):
                    del sys.modules[name]
        try:
            things: tuple[Any, ...] = pickle.loads(self._pickle)
        except Exception as error:
            raise CopyError(f"a rule or bot cannot be unpickled ({error!r})") from error
        if source_key(*things) != self.key:
            raise CopyError("a rule or bot reads something that is different in another process")
        return things


_originals: "WeakValueDictionary[bytes, Pickled]" = WeakValueDictionary()
#: In a worker: what has arrived, by its pickle. The same rules again keep their compiled code.
_copies: dict[bytes, tuple[Any, ...]] = {}
