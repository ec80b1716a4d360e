"""The changeable position that rules work on. Users hold a `State`, which wraps one."""

from array import array
from collections.abc import Callable, Hashable, Mapping
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

#: `player` when a shake, not a seat, decides the next move.
CHANCE = -1

Field: TypeAlias = "int | array[int]"


class Position:
    """Named whole numbers and arrays of them: a Python object here, a record when compiled."""

    __slots__ = ()
    _numbers: ClassVar[tuple[str, ...]]
    _arrays: ClassVar[tuple[str, ...]]
    #: The fields that tell positions apart. The others follow from these.
    _telling: ClassVar[tuple[str, ...]]
    _read_telling: ClassVar[Callable[["Position"], tuple[Any, ...]]]

    if TYPE_CHECKING:
        player: int
        over: bool
        scores: "array[int]"

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...


def zeros(typecode: str, length: int) -> "array[int]":
    return array(typecode, [0]) * length


def new_position(fields: Mapping[str, Field], derived: tuple[str, ...]) -> Position:
    arrays = tuple(name for name, value in fields.items() if isinstance(value, array))
    position = _position_type(tuple(fields), arrays, derived)()
    for name, value in fields.items():
        setattr(position, name, value)
    return position


@cache
def _position_type(
    names: tuple[str, ...], arrays: tuple[str, ...], derived: tuple[str, ...]
) -> type[Position]:
    telling = tuple(name for name in names if name not in derived)
    namespace = {
        "__slots__": names,  # so that a misspelt field is an error, not a new field
        "_numbers": tuple(name for name in names if name not in arrays),
        "_arrays": arrays,
        "_telling": telling,
        "_read_telling": attrgetter(*telling),
    }
    # Written out field by field, as dataclasses does it, a copy takes a third of the time.
    lines = [f"target.{name} = source.{name}{'[:]' if name in arrays else ''}" for name in names]
    exec(f"def _copy_from(target, source): {'; '.join(lines)}", {}, namespace)
    return type("Position", (Position,), namespace)


def copy_into(target: Position, source: Position) -> None:
    target._copy_from(source)


def copy_of(position: Position) -> Position:
    """Compiled, the copy lives on the stack: never return it, nor keep two made by one line."""
    copy = type(position)()
    copy._copy_from(position)
    return copy


def key_of(position: Position) -> tuple[Hashable, ...]:
    """Equal for equal positions, and only for them. Not for compiled code."""
    values = type(position)._read_telling(position)
    return tuple([value.tobytes() if type(value) is array else value for value in values])


def fingerprint(position: Position, salt: int) -> int:
    """A 64-bit hash, another for each `salt`. Its value differs compiled and interpreted."""
    return hash((salt, repr(key_of(position))))
