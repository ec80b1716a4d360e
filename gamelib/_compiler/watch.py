"""What compiled code took for granted, so that a change to any of it is noticed."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np


class Watch:
    """It is consulted before every search, so the many plain attributes are compared in one go."""

    def __init__(self) -> None:
        self._attributes: dict[tuple[int, str], tuple[object, str, object]] = {}
        self._columns: tuple[list[Any], ...] = ([], [], [])
        self._expressions: dict[object, tuple[Callable[[], Any], Any]] = {}

    def attribute(self, owner: object, name: str) -> Any:
        """Read an attribute whose value can be replaced but not changed."""
        value = getattr(owner, name)
        self._attributes.setdefault((id(owner), name), (owner, name, value))
        if len(self._attributes) > len(self._columns[0]):
            self._columns = tuple(map(list, zip(*self._attributes.values(), strict=True)))
        return value

    def expression(self, key: object, look: Callable[[], Any]) -> Any:
        value = look()
        if key not in self._expressions:
            changeable = isinstance(value, list | tuple | dict | set | np.ndarray)
            self._expressions[key] = look, copy.deepcopy(value) if changeable else value
        return value

    def unchanged(self) -> bool:
        owners, names, values = self._columns
        try:
            return list(map(getattr, owners, names)) == values and all(
                _same(look(), then) for look, then in list(self._expressions.values())
            )
        except Exception:  # a name has gone, say: the rule itself will report it
            return False


def _same(now: Any, then: Any) -> bool:
    if type(now) is not type(then):
        return False
    if isinstance(now, np.ndarray):
        return bool(np.array_equal(now, then))
    return now is then or bool(now == then)
