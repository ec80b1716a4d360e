"""What is not about games: files, progress, stopping, other processes, and whose code is whose."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FunctionType
from typing import TypeVar

T = TypeVar("T")
PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


@contextmanager
def setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    """Give a context variable this value for the length of a block."""
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def is_ours(definition: FunctionType | type) -> bool:
    """Whether this is a function written in gamelib, or one of gamelib's own games or bots.

    Such a class is marked with `_ours = True` in its body. A subclass does not inherit the mark.
    """
    if isinstance(definition, FunctionType):
        return definition.__code__.co_filename.startswith(PACKAGE)
    return "_ours" in vars(definition)


def is_installed(module: str | None) -> bool:
    """Whether a module is part of Python, of gamelib or of a library, and so not the user's."""
    package = (module or "").partition(".")[0]
    loaded = getattr(sys.modules.get(package), "__dict__", {})
    file = str(loaded.get("__file__") or next(iter(loaded.get("__path__", ())), ""))
    in_a_library = file.startswith(PACKAGE) or "site-packages" in file or "dist-packages" in file
    return package != "__main__" and (in_a_library or package in sys.stdlib_module_names)
