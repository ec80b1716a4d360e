"""Whose code is this: gamelib's, a library's or the user's? And is gamelib's as it was imported?"""

import site
import sys
import sysconfig
import time
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import gamelib
from gamelib._compiler.source import is_ours
from gamelib._system.cache import digest

_PACKAGE = Path(gamelib.__file__).parent
_INSTALLED = (sysconfig.get_path("purelib"), site.getusersitepackages(), *site.getsitepackages())
_PLAIN = frozenset({type(None), bool, int, float, complex, str, bytes, range})


def is_users(module: str | None) -> bool:
    """Whether a module is a notebook or a file of the user's, and not gamelib or installed."""
    package = (module or "__main__").partition(".")[0]
    if package == "__main__" or package not in sys.modules:
        return True
    loaded = vars(sys.modules[package])
    file = str(loaded.get("__file__") or next(iter(loaded.get("__path__", ())), ""))
    if package == "gamelib" or "site-packages" in file or file.startswith(_INSTALLED):
        return False
    return package not in sys.stdlib_module_names


def is_plain(value: Any, containers: tuple[type, ...] = (tuple,)) -> bool:
    """Whether `repr` says all that there is to say of a value, and the same in every process."""
    if type(value) not in containers:
        return type(value) in _PLAIN
    items = [*value, *value.values()] if isinstance(value, dict) else value
    return set(map(type, items)) <= _PLAIN or all(is_plain(item, containers) for item in items)


def our_source() -> str | None:
    """A key for gamelib's files, or None if one has been edited since it was imported."""
    try:
        files = sorted(_PACKAGE.rglob("[!.]*.py"))
        newest = max(file.stat().st_mtime for file in files)
    except OSError:  # an upgrade is under way
        return None
    # A time in the future comes from another machine's clock, and is no edit.
    return None if gamelib._IMPORTED_AT < newest <= time.time() + 60 else _contents(tuple(files))


@cache
def _contents(files: tuple[Path, ...]) -> str:
    return digest(*(file.read_text(encoding="utf-8") for file in files))


def our_settings(classes: Iterable[type]) -> tuple[dict[str, str], list[tuple[str, Any]]]:
    """The constants of the gamelib modules that these classes rest on, which a user can set.

    Also the functions that a user has put there in place of ours.
    """
    waiting = [base.__module__ for cls in classes for base in cls.__mro__ if is_ours(base)]
    settings, patches, seen = {}, [], set()
    while waiting:
        if (module := waiting.pop()) in seen:
            continue
        seen.add(module)
        members = [(f"{module}.{k}", v) for k, v in list(vars(sys.modules[module]).items())]
        for label, value in members:  # it grows, by the members of classes
            if isinstance(value, type) and label == f"{value.__module__}.{value.__name__}":
                members += [(f"{label}.{k}", v) for k, v in list(vars(value).items())]
            if isinstance(value, ModuleType):
                waiting += [value.__name__] if value.__name__.startswith("gamelib._") else []
            elif isinstance(value, FunctionType | type) and is_ours(value):
                waiting += [value.__module__] if value.__module__.startswith("gamelib._") else []
            elif isinstance(value, FunctionType) and is_users(value.__module__):
                patches.append((label, value))
            elif not label.endswith("__") and is_plain(value):
                settings[label] = repr(value)
    return settings, sorted(patches, key=lambda patch: patch[0])
