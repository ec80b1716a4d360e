"""The compiler's types, and the layout in memory of positions, move lists and tables."""

from __future__ import annotations

import struct
from array import array
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gamelib._compiler.emitter import Operand
from gamelib._model import Board, MoveList, Position, SmallSet
from gamelib._model.moves import MAX_GROUPS, MAX_LANES, MAX_SINGLES
from gamelib._model.playout import Stream
from gamelib._model.position import fields_of
from gamelib._model.sets import MAX_CELLS
from gamelib._system.files import digest


class Untranslatable(Exception):
    """Python that cannot be compiled. `problem` ends a sentence whose subject is a line of code."""

    def __init__(self, problem: str, remedy: str = "", where: str = "") -> None:
        super().__init__(problem)
        self.problem, self.remedy, self.where = problem, remedy, where


# Types


class Scalar(Enum):
    INT = "a whole number"  # True and False too
    FLOAT = "a float"  # which may stand for a whole number, after a join with one
    BITS = "bits"  # an unsigned integer with a bit for each cell
    SET = "a SmallSet"


INT, FLOAT, BITS, SET = Scalar


class Const:
    """An object that is the same for the whole game, and so needs no operand."""

    __slots__ = ("_key", "value")

    def __init__(self, value: Any) -> None:
        self.value = value
        by_value = isinstance(value, int | float | str | range | SmallSet)
        self._key = (type(value), repr(value)) if by_value else id(value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Const) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)


@dataclass(frozen=True)
class String:
    """One of some strings, held as its hash. Formatted text has no `options`."""

    options: frozenset[str] | None


@dataclass(frozen=True)
class Optional:
    """None or a value: a flag, and then the operands of the value."""

    item: Type


@dataclass(frozen=True)
class Tuple:
    """Items in registers: a tuple, a set, or a list that has not been seen to change.

    `sites` are the expressions that may have made a list. If it turns out to change, they
    are translated again, to make a `List`.
    """

    items: tuple[Type, ...]
    of: type = tuple
    sites: frozenset[Hashable] = frozenset()


@dataclass(frozen=True)
class List:
    """A list or a tuple on the heap: a pointer to its length, capacity and items."""

    item: Type
    of: type
    sites: frozenset[Hashable] = frozenset()


@dataclass(frozen=True)
class Slice:
    """A table, a NumPy array or a list in a position: a pointer, and any length that is unknown."""

    item: Layout
    length: int | None
    of: type
    writable: bool


@dataclass(frozen=True)
class Ref:
    """A pointer to a record."""

    record: StructType


@dataclass(frozen=True)
class Iterator:
    """A generator or a range. It exists only while compiling: `run(step)` emits a loop over it."""

    run: Callable[[Callable[[Value], object]], object]


Type: TypeAlias = Scalar | Const | String | Optional | Tuple | List | Slice | Ref | Iterator


class Value(NamedTuple):
    type: Type
    operands: tuple[Operand, ...] = ()


def const(value: Any) -> Value:
    return Value(Const(value))


def integer(operand: Operand) -> Value:
    return Value(INT, (operand,))


NONE = const(None)
#: Stands for the constant of a value that has none.
VARIES: Any = object()
_VIEWS: list[type] = [type(view({})) for view in (dict.keys, dict.values, dict.items)]
_TABLES = list, range, bytes, bytearray, array
_PLAIN = {type(None), bool, int, float, str, dict, set, frozenset, SmallSet, *_TABLES, *_VIEWS}


def is_plain(value: Any) -> bool:
    """Whether it is data whose operators are Python's own."""
    return type(value) in _PLAIN or isinstance(value, tuple | Enum)


def is_table(value: Any) -> bool:
    return type(value) in _TABLES or isinstance(value, tuple)


def scalar_type(value: Any) -> Scalar | String | None:
    """The type that a constant takes when it has to be an operand."""
    if is_plain(value):
        for of, scalar in (int, INT), (float, FLOAT), (SmallSet, SET):
            if isinstance(value, of):
                return scalar
    return String(frozenset([value])) if type(value) is str else None


def widened(kind: Type) -> Type:
    """The type of a variable or a list that is first given a value of this type."""
    return (scalar_type(kind.value) or kind) if isinstance(kind, Const) else kind


def class_of(kind: Type) -> type:
    """The class that a value has in Python, as far as that is known."""
    if isinstance(kind := widened(kind), Const):
        return type(kind.value)
    if isinstance(kind, Scalar):
        return float if kind is FLOAT else SmallSet if kind is SET else int
    if isinstance(kind, Tuple | List | Slice):
        return kind.of
    return kind.record.of if isinstance(kind, Ref) else str if isinstance(kind, String) else object


def holds_list(kind: Type) -> bool:
    """Whether a value may hold a list that the rule has made."""
    if isinstance(kind, Tuple):
        return bool(kind.sites) or any(map(holds_list, kind.items))
    return isinstance(kind, List) or (isinstance(kind, Optional) and holds_list(kind.item))


def describe(kind: Type) -> str:
    names = {type(None): "None", int: INT.value, str: "text", dict: "a dictionary"}
    other = "a generator or a range" if isinstance(kind, Iterator) else "a value that may be None"
    return (names | {object: other}).get(class_of(kind), f"a {class_of(kind).__name__}")


def text_hash(text: str) -> int:
    return int(digest(text)[:15], 16)


# Layouts


@dataclass(frozen=True)
class Number:
    type: Scalar | String
    size: int
    signed: bool = True
    #: Whether Python refuses a value that does not fit, as a bytearray does.
    checked: bool = True
    #: Numbers that differ in region, type or size never share an address. "" may share any.
    region: str = "items"
    #: The values in a constant table. With these, LLVM can remove most checks of indexes.
    bounds: range | None = None


@dataclass(frozen=True)
class Array:
    """A `ragged` array starts with a word that holds its true length."""

    item: Layout
    length: int
    of: type = list
    ragged: bool = False

    @property
    def size(self) -> int:
        return self.item.size * self.length + 8 * self.ragged


@dataclass(frozen=True, eq=False)
class StructType:
    """An object. Its `fields` are at these offsets, and its other attributes are `constants`."""

    of: type
    fields: dict[str, tuple[int, Layout]]
    size: int
    constants: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Pointer:
    target: Layout
    size: int = 8


@dataclass(frozen=True)
class Operands:
    """An item of a `List`: its operands, one after another."""

    type: Type
    size: int


Layout: TypeAlias = Number | Array | StructType | Pointer | Operands

WORD, DOUBLE, BYTE = Number(INT, 8), Number(FLOAT, 8), Number(INT, 1, signed=False)
_LARGEST_TABLE = 4_000_000
_FIXED_SIZE = "Keep whole numbers, SmallSets and lists of a fixed length in `memory`"


class Layouts:
    """The layouts for one game, in which a set takes `width` bits."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._bits, self._set = Number(BITS, width // 8), Number(SET, width // 8)
        self._records: dict[object, StructType] = {}
        self.stream = _record(Stream, {"counter": replace(WORD, region="stream")})
        parts = {"first": WORD, "bits": self._bits, "palette": WORD}
        group = _record(tuple, {name: replace(n, region=name) for name, n in parts.items()})
        # The arrays lie behind pointers, so that LLVM can keep the other fields in registers.
        fields: dict[str, Layout] = {n: replace(WORD, region=n) for n in MoveList.__slots__}
        fields["_group"] = Pointer(Array(group, MAX_GROUPS))
        for name, length in ("_single", MAX_SINGLES), ("_lane", MAX_LANES), ("_word", MAX_CELLS):
            fields[name] = Pointer(Array(fields[name], length))
        self.move_list = _record(MoveList, fields)

    def packed(self, position: Position) -> tuple[StructType, bytes]:
        """A position's layout and its bytes. Most have the same layout as the last one did."""
        with suppress(KeyError, Untranslatable):
            record = self._records[type(position)]
            return record, pack(record, position)
        record = self._records[type(position)] = self._of_position(position)
        return record, pack(record, position)

    def _of_position(self, position: Position) -> StructType:
        fields = {name: self._of_field(name, value) for name, value in fields_of(position).items()}
        score = WORD if position._score_dtype == "int64" else DOUBLE
        fields["scores"] = Array(score, len(position.scores))
        key = tuple(fields.items())
        return self._records.get(key) or self._records.setdefault(key, _record(Position, fields))

    def _of_field(self, name: str, value: Any, region: str = "") -> Layout:
        if isinstance(value, int | float | SmallSet):
            number = self._set if isinstance(value, SmallSet) else WORD
            return replace(number, region=region or f"position.{name}")
        if isinstance(value, bytearray):
            return Array(BYTE, len(value), bytearray)
        if isinstance(value, list) and value:
            # One variable may stand for either of two lists, so all lists share a region.
            return Array(self._of_field(name, value[0], WORD.region), len(value))
        if isinstance(value, Board):
            key = value.grid, value._shapes.outlines, len(value._cells_of)
            if key not in self._records:
                colour = replace(BYTE, region="colours", bounds=range(len(value._cells_of)))
                sets = Array(self._bits, len(value._cells_of))
                fields = {"_cells_of": sets, "_colours": Array(colour, value._size)}
                constants = {name: getattr(value, name) for name in ("grid", "_shapes", "_size")}
                self._records[key] = replace(_record(Board, fields), constants=constants)
            return self._records[key]
        problem = f"holds {describe(Const(value))} that is empty or is of another kind"
        raise Untranslatable(problem, _FIXED_SIZE, f"position.{name}")

    def of_dtype(self, dtype: np.dtype[Any]) -> Layout:
        if dtype.fields is None:
            scalar = FLOAT if dtype.kind == "f" else INT
            return Number(scalar, dtype.itemsize, dtype.kind != "u", checked=False)
        if dtype not in self._records:
            fields = {name: (f[1], self.of_dtype(f[0])) for name, f in dtype.fields.items()}
            self._records[dtype] = StructType(object, fields, dtype.itemsize)
        return self._records[dtype]

    def of_items(self, items: Sequence[Any]) -> Layout:
        """One layout that suits every item of a constant table."""
        if items and all(map(is_table, items)):
            lengths, classes = set(map(len, items)), set(map(type, items))
            if max(lengths) * len(items) > _LARGEST_TABLE:
                raise Untranslatable(f"uses a table of more than {_LARGEST_TABLE:,} items")
            inner = self.of_items([item for row in items for item in row])
            of = classes.pop() if len(classes) == 1 else object
            return Array(inner, max(lengths), of, ragged=len(lengths) > 1)
        kinds = {scalar_type(item) for item in {type(item): item for item in items}.values()}
        if kinds <= {INT}:
            low, high = int(min(items, default=0)), int(max(items, default=0))
            small = low > -(2**14) and high < 2**14
            return Number(INT, 2, bounds=range(low, high + 1)) if small else WORD
        if kinds <= {INT, FLOAT} and all(isinstance(n, float) or abs(n) < 2**53 for n in items):
            return DOUBLE
        if kinds == {SET}:
            highest = max(item._bits for item in items) + 1
            return replace(self._set, bounds=range(highest) if highest < 2**self.width else None)
        if all(type(item) is str for item in items):
            return Number(String(frozenset(items)), 8)
        remedy = "Let the table hold only numbers, only SmallSets, only text, or only such tables"
        raise Untranslatable("looks in a table whose items are not all alike", remedy)


def _record(of: type, layouts: Mapping[str, Layout]) -> StructType:
    fields, size = {}, 0
    for name, layout in layouts.items():
        fields[name] = size, layout
        size += -(-layout.size // 8) * 8
    return StructType(of, fields, size)


def without_bounds(layout: Layout) -> Layout:
    if isinstance(layout, Array):
        return replace(layout, item=without_bounds(layout.item))
    return replace(layout, bounds=None) if isinstance(layout, Number) else layout


def pack(layout: Layout, value: Any) -> bytes:
    """A position or a table as bytes. Padding is zero, so equal positions have equal bytes."""
    if isinstance(layout, StructType):
        parts = (pack(part, getattr(value, name)) for name, (_, part) in layout.fields.items())
        return b"".join([part + bytes(-len(part) % 8) for part in parts])
    if isinstance(layout, Array):
        if not is_table(value) or (len(value) != layout.length and not layout.ragged):
            raise Untranslatable("has lists of different lengths", _FIXED_SIZE, "the position")
        length = pack(WORD, len(value)) if layout.ragged else b""
        return (length + _pack_items(layout.item, value)).ljust(layout.size, b"\0")
    return _pack_items(layout, [value])


def _pack_items(layout: Layout, items: Sequence[Any]) -> bytes:
    if not isinstance(layout, Number):
        return b"".join([pack(layout, item) for item in items])
    try:
        if layout.type in (BITS, SET):
            numbers = items if layout.type is BITS else [item._bits for item in items]
            return b"".join([number.to_bytes(layout.size, "little") for number in numbers])
        code = "d" if layout.type is FLOAT else {1: "B", 2: "h", 8: "q"}[layout.size]
        numbers = list(map(text_hash, items)) if isinstance(layout.type, String) else items
        return struct.pack(f"{len(numbers)}{code}", *numbers)
    except (AttributeError, OverflowError, struct.error):
        problem = f"holds something other than {describe(layout.type)} of the usual size"
        raise Untranslatable(problem, where="a table or the position") from None
