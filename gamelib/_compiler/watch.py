"""What compiled code took for granted, so that a change to any of it is noticed."""

from array import array
from collections.abc import Callable
from operator import call, is_
from types import MethodType
from typing import Any

from gamelib._compiler.kinds import is_plain


class Watch:
    """It is consulted before every search, so the many plain readings are compared in one go."""

    def __init__(self) -> None:
        self._seen: set[tuple[int, object]] = set()
        self._readings: list[tuple[Any, ...]] = []
        self._columns: list[Any] = [(), (), (), ()]
        self._contents: list[tuple[Any, str]] = []

    def read(self, getter: Callable[[Any, Any], Any], owner: object, name: object) -> Any:
        """`getter(owner, name)`, which is watched from now on, and so is all that it holds."""
        value = getter(owner, name)
        if (id(owner), name) not in self._seen:
            self._seen.add((id(owner), name))
            if isinstance(value, MethodType):  # each reading makes a new one
                self._readings.append((_function_of, owner, name, value.__func__))
            else:
                self._readings.append((getter, owner, name, value))
            if _can_change(value):
                self._contents.append((value, repr(value)))
        return value

    def unchanged(self) -> bool:
        if len(self._readings) > len(self._columns[0]):
            self._columns = list(zip(*self._readings, strict=True))
        *readings, values = self._columns
        try:
            same = all(map(is_, map(call, *readings), values))
        except Exception:  # a name has gone, say: the rule itself will report it
            return False
        return same and all(repr(value) == then for value, then in self._contents)


def _function_of(owner: object, name: str) -> Any:
    return getattr(owner, name).__func__


def _can_change(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(_can_change, value))
    return is_plain(value) and isinstance(value, list | dict | set | bytearray | array)
