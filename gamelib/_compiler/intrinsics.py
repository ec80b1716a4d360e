"""`INTRINSICS`: the operators, built-ins, methods and bit tricks that have code of their own.

Each entry takes the translator, `t`, and the values of the arguments. Most emit their code. Those
marked `@in_python` are written in the subset that compiles, and are expanded where they are used.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from itertools import product
from types import FunctionType
from typing import TYPE_CHECKING, Any, TypeVar

from gamelib._compiler import backend
from gamelib._compiler.emitter import Flag, Operand, type_of
from gamelib._compiler.types import (
    BITS,
    FLOAT,
    INT,
    NONE,
    SET,
    VARIES,
    WORD,
    Const,
    Iterator,
    List,
    Optional,
    Pointer,
    Ref,
    Slice,
    String,
    StructType,
    Tuple,
    Untranslatable,
    Value,
    class_of,
    const,
    describe,
    integer,
    is_plain,
    is_table,
    widened,
)
from gamelib._model import Board, MoveList, SmallSet, sets
from gamelib._model import position as positions
from gamelib._model.moves import clear, new_tables
from gamelib._model.playout import Stream
from gamelib._system import is_ours
from gamelib._system.stopping import check_stop

if TYPE_CHECKING:
    from gamelib._compiler.translator import Translator

F = TypeVar("F", bound=Callable[..., Any])
INTRINSICS: dict[Any, Callable[..., Value]] = {}
#: Text that was put together from something that varies. It can be passed on, but not read.
FORMATTED = Value(String(None), ("i64 0",))

_ARITHMETIC = "add sub mul truediv floordiv mod pow lshift rshift and_ or_ xor".split()
_COMPARISONS = "eq ne lt le gt ge".split()
_SETS = (set, frozenset)
_ZERO, _ONE, _LAST, _EMPTY = const(0), const(1), const(-1), const(())


def intrinsic(*functions: Any) -> Callable[[F], F]:
    def register(emitter: F) -> F:
        INTRINSICS.update(dict.fromkeys(functions, emitter))
        return emitter

    return register


def in_python(*functions: Any) -> Callable[[F], F]:
    def register(body: F) -> F:
        intrinsic(*functions)(lambda t, *given, **named: t.call_function(body, *given, **named))
        return body

    return register


# Constant folding


def get_slice(items: Any, start: int | None, stop: int | None, stride: int | None) -> Any:
    return items[start:stop:stride]


#: These make a new list, which the rule may go on to change.
_MAKERS = {list, sorted, get_slice, list.copy, operator.add, operator.mul}
_LAZY = (enumerate, reversed, zip)
#: With constant arguments, these are worked out at once.
PURE = {*_MAKERS, *_LAZY, *(vars(operator)[name] for name in _ARITHMETIC + _COMPARISONS)}
PURE |= {operator.neg, operator.pos, operator.invert, operator.contains, operator.getitem}
PURE |= {abs, all, any, bool, chr, divmod, float, format, frozenset, int, len, max, min, ord, range}
PURE |= {round, str, sum, tuple, SmallSet, list.count, list.index, tuple.count, tuple.index}
PURE |= {dict.get, dict.items, dict.keys, dict.values}
PURE |= {*filter(callable, [*vars(math).values(), *vars(str).values()])}
#: Given None, any other intrinsic hands the job over to Python.
ACCEPT_NONE = {operator.eq, operator.ne, operator.is_, operator.is_not, bool, dict.get}


def fold(t: Translator, function: Any, given: Sequence[Value], keywords: Any) -> Value | None:
    """The result of a pure function, if its arguments are constant and it does not fail."""
    if any(value.operands for value in given):
        return None
    try:
        constants = [t.ops.constant(value) for value in given]
        named = {name: t.ops.constant(value) for name, value in keywords.items()}
        is_huge = function in (operator.pow, operator.lshift) and constants[1] > 1024
        is_unordered = function in (list, tuple, *_LAZY) and set in map(type, constants)
        if is_huge or is_unordered or not all(map(is_plain, [*constants, *named.values()])):
            return None
        result = function(*constants, **named)
        if function in _LAZY:
            return Value(Iterator(partial(t.each, const(tuple(result)))))
    except Exception:  # the intrinsic will raise the error if this line is ever run
        return None
    if function in _MAKERS and type(result) is list and len(result) <= 1024:
        return display(t, [const(item) for item in result], list)
    return const(result)


def call_fixed(t: Translator, function: Any, given: Sequence[Value], keywords: Any) -> Value:
    """Call a function such as `grid.direction` now, for all the values of its arguments."""
    values, answers, failure = [*given, *keywords.values()], {}, ""
    varying = [n for n, value in enumerate(values) if value.operands]
    for each in product(*(_domain(t, value) for value in values)):
        try:
            named = dict(zip(keywords, each[len(given) :], strict=True))
            answers[tuple(each[n] for n in varying)] = function(*each[: len(given)], **named)
        except Exception as error:
            failure = f"cannot be worked out ({error})"
    if not answers:
        raise Untranslatable(failure)
    return t.call(operator.getitem, const(answers), t.ops.tuple_of([values[n] for n in varying]))


def _domain(t: Translator, value: Value) -> Sequence[Any]:
    """The values to try for an argument. Any other leaves the job to Python."""
    if isinstance(value.type, String) and value.type.options:
        return sorted(value.type.options)
    if value.operands and value.type is not INT:
        raise Untranslatable("needs a name that is written out", "Look the number up in a table")
    return range(-8, 9) if value.operands else [t.ops.constant(value)]


# Arithmetic


def _arithmetic(name: str, t: Translator, left: Value, right: Value) -> Value:
    a, b, special = class_of(left.type), class_of(right.type), name.rstrip("_")
    if a is SmallSet and (method := t.method(left, f"__{special}__")):
        return t.call(method, left, right)
    if b is SmallSet and a in _SETS and (method := t.method(right, f"__r{special}__")):
        return t.call(method, right, left)
    if name == "add" and a is b and a in (list, tuple, str):
        return FORMATTED if a is str else t.call(a, t.call(_chain, left, right))
    if name == "mul" and a in (list, tuple):
        return t.call(a, t.call(_repeat, left, right))
    if name == "pow" and float not in (a, b):
        return t.call(_power, left, right)
    return t.ops.arithmetic(name, left, right)


INTRINSICS.update({vars(operator)[name]: partial(_arithmetic, name) for name in _ARITHMETIC})
intrinsic(operator.pos)(lambda t, x: t.ops.number(x))
intrinsic(operator.invert)(lambda t, x: t.ops.arithmetic("xor", x, const(-1)))
intrinsic(divmod)(lambda t, a, b: t.ops.tuple_of(t.ops.divide(a, b)))
intrinsic(float)(lambda t, x: t.ops.convert(x, FLOAT))
intrinsic(operator.not_)(lambda t, x: t.ops.from_flag(t.emit.negate(t.ops.truth(x))))
intrinsic(str, format)(lambda t, x: FORMATTED)
intrinsic(bool)(lambda t, x: t.ops.from_flag(t.ops.truth(x)))


def _chain(*parts: Any) -> Any:
    return (item for part in parts for item in part)


def _repeat(items: Any, times: int) -> Any:
    return (item for _ in range(times) for item in items)


def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise NotImplementedError  # the answer is a float, so this leaves the job to Python
    result = 1
    for _ in range(exponent):
        result *= base
    return result


@intrinsic(operator.neg)
def _negative(t: Translator, x: Value) -> Value:
    if (x := t.ops.number(x)).type is FLOAT:
        return Value(FLOAT, (t.emit.instruction("double", f"fneg {x.operands[0]}"),))
    return t.ops.arithmetic("sub", _ZERO, x)


@intrinsic(abs)
def _abs(t: Translator, x: Value) -> Value:
    if (x := t.ops.number(x)).type is FLOAT:
        return Value(FLOAT, (t.emit.external("llvm.fabs.f64", "double", *x.operands),))
    return t.ops.select(t.ops.compare("lt", x, _ZERO), _negative(t, x), x)


def _round(how: str, t: Translator, x: Value) -> Value:
    if (x := t.ops.number(x)).type is not FLOAT:
        return t.ops.convert(x, INT)
    (number,) = t.ops.exact_float(x.operands[0], always=True).operands
    number = t.emit.external(f"llvm.{how}.f64", "double", number) if how else number
    return integer(t.emit.cast("fptosi", number, "i64"))


def _from_c(name: str, t: Translator, x: Value) -> Value:
    """An argument that Python refuses gives NaN or infinity here, which fails the check."""
    return t.ops.exact_float(t.emit.external(name, "double", t.ops.operand(x, FLOAT)))


for _function, _how in {int: "", round: "rint", math.floor: "floor", math.ceil: "ceil"}.items():
    INTRINSICS[_function] = partial(_round, _how)
for _name in set(backend.MATH_FUNCTIONS) - {"pow"}:
    INTRINSICS[vars(math)[_name]] = partial(_from_c, f"python_{_name}")
INTRINSICS[math.sqrt] = partial(_from_c, "llvm.sqrt.f64")


@intrinsic(type)
def _type(t: Translator, value: Value) -> Value:
    if isinstance(value.type, Const):
        return const(type(value.type.value))
    if not is_ours(t.function):  # True and 1 are alike here
        raise Untranslatable("asks for the type of something that changes")
    return const(class_of(value.type))


# Comparisons


def is_short(value: Value, limit: int = 16) -> bool:
    """Whether a value is a sequence whose items can be listed now, and are few."""
    if isinstance(kind := value.type, Const):
        return is_table(kind.value) and len(kind.value) <= limit
    return isinstance(kind, Tuple) and kind.of is not set


def _equal(t: Translator, a: Value, b: Value) -> Flag:
    ops, classes = t.ops, {class_of(a.type), class_of(b.type)}
    if isinstance(b.type, Optional) and not isinstance(a.type, Optional):
        a, b = b, a
    if isinstance(a.type, Optional):
        ways = lambda: _equal(t, ops.present(a), b), lambda: _is(t, NONE, b)
        return ops.either_flag(a.operands[0], *ways)
    if classes <= {int, float}:
        return ops.compare("eq", a, b)
    if SmallSet in classes and classes <= {SmallSet, *_SETS}:
        return ops.compare("eq", _bits_of(t, a), _bits_of(t, b))
    if classes == {str} and FORMATTED.type not in (a.type, b.type):
        return t.emit.compare("eq", *ops.materialise(a).operands, *ops.materialise(b).operands)
    if str in classes and INT in (a.type, b.type):
        raise TypeError(
            f"{ops.where} compares a number with text. Hooks see moves, cells and colours as "
            'numbers, so write self.move("pass"), self.cell("c3") or self.colour("B").'
        )
    if classes in ({list}, {tuple}) and is_short(a) and is_short(b):
        left, right = ops.items(a), ops.items(b)
        pairs = [*map(partial(t.call, operator.eq), left, right)]
        return len(left) == len(right) and ops.truth(t.call(all, ops.tuple_of(pairs)))
    if classes in ({list}, {tuple}):
        return ops.truth(t.call(_same_items, a, b))
    if len(classes) == 2 and classes <= {int, float, str, list, tuple, SmallSet, type(None)}:
        return False
    raise Untranslatable(f"compares {describe(a.type)} with {describe(b.type)}")


def _same_items(first: Any, second: Any) -> bool:
    return len(first) == len(second) and all(a == b for a, b in zip(first, second))  # noqa: B905


def _order(name: str, t: Translator, a: Value, b: Value) -> Value:
    if class_of(a.type) is SmallSet:
        return t.call(t.method(a, f"__{name}__"), a, b)
    if class_of(a.type) in _SETS and class_of(b.type) is SmallSet:
        return _order(name, t, t.call(SmallSet, a), b)
    return t.ops.from_flag(t.ops.compare(name, a, b))


def _is(t: Translator, a: Value, b: Value) -> Flag:
    constants = t.ops.constant(a), t.ops.constant(b)
    if NONE not in (a, b) and not all(map(callable, constants)):
        raise Untranslatable("uses `is` with something other than None", "Use ==")
    if isinstance(a.type, Optional) or isinstance(b.type, Optional):
        return t.emit.negate((a.operands or b.operands)[0])
    return constants[0] is constants[1]


INTRINSICS.update({vars(operator)[name]: partial(_order, name) for name in _COMPARISONS[2:]})
intrinsic(operator.eq)(lambda t, a, b: t.ops.from_flag(_equal(t, a, b)))
intrinsic(operator.ne)(lambda t, a, b: t.ops.from_flag(t.emit.negate(_equal(t, a, b))))
intrinsic(operator.is_)(lambda t, a, b: t.ops.from_flag(_is(t, a, b)))
intrinsic(operator.is_not)(lambda t, a, b: t.ops.from_flag(t.emit.negate(_is(t, a, b))))


# Looking things up


def _in_any_order(t: Translator, value: Value) -> Value:
    """A set as a tuple, for work that depends on neither its order nor its repeats."""
    if class_of(value.type) not in _SETS:
        return value
    return t.ops.tuple_of(sorted(t.ops.items(value), key=lambda item: repr(t.ops.constant(item))))


def _find(t: Translator, keys: Value, key: Value) -> Value:
    """The index of a key, or -1. Whole numbers, and tuples of them, are found with one load."""
    known, is_tuple = t.ops.constant(keys), class_of(key.type) is tuple and is_short(key)
    if not is_table(known):
        return t.call(_position, keys, key)
    parts, points = (t.ops.items(key), known) if is_tuple else ([key], [(k,) for k in known])
    shapes = {type(point) is tuple and tuple(map(type, point)) for point in points}
    if len(known) > 4 and shapes == {tuple(class_of(p.type) for p in parts)} == {
        (int,) * len(parts)
    }:
        spans = [range(min(column), max(column) + 1) for column in zip(*points, strict=True)]
        if math.prod(span.stop - span.start for span in spans) <= 4096:
            first = {point: n for n, point in reversed([*enumerate(points)])}
            table = const([first.get(point, -1) for point in product(*spans)])
            return t.call(_look_up, table, t.ops.tuple_of([*map(const, spans)]), *parts)
    if key.type is INT and shapes != {(str,)}:  # only to look among nothing but text is a mistake
        keys = const([None if type(k) is str else k for k in known])
    return t.call(_position, keys, key)


def _look_up(table: list[int], spans: list[range], *parts: int) -> int:
    at = 0
    for n in range(len(parts)):
        if parts[n] not in spans[n]:
            return -1
        at = at * len(spans[n]) + parts[n] - spans[n].start
    return table[at]


def _position(items: Any, wanted: Any) -> int:
    n = 0
    for item in items:
        if item == wanted:
            return n
        n += 1  # noqa: SIM113
    return -1


@intrinsic(operator.contains)
def _contains(t: Translator, container: Value, item: Value) -> Value:
    of, constant = class_of(container.type), t.ops.constant(container)
    if of is SmallSet:
        return t.call(SmallSet.__contains__, container, item)
    if of is str:
        raise Untranslatable("looks for something in text", "Use a tuple")
    if of is range and constant.step == 1 and item.type is INT:
        distance = t.emit.op("sub", item.operands[0], t.ops.operand(const(constant.start)))
        return t.ops.from_flag(t.emit.compare("ult", distance, len(constant)))
    keys = const([*constant]) if of is dict else _in_any_order(t, container)
    return t.call(operator.ge, _find(t, keys, item), _ZERO)


@intrinsic(dict.get)
def _get(t: Translator, table: Value, key: Value, default: Value = NONE) -> Value:
    constant, other = t.ops.constant(table), t.ops.constant(default)
    index, values = _find(t, const([*constant]), key), [*constant.values()]
    if is_table(other):  # it needs the layout of the other values; the index -1 finds it
        return _getitem(t, const([other, *values]), t.call(operator.add, index, _ONE))
    found = t.ops.truth(t.call(operator.ge, index, _ZERO))
    return t.ops.either(found, lambda: _getitem(t, const(values), index), lambda: default)


@intrinsic(operator.getitem)
def _getitem(t: Translator, container: Value, index: Value) -> Value:
    ops, of, constant = t.ops, class_of(container.type), t.ops.constant(container)
    if isinstance(container.type, Ref) and (method := t.method(container, "__getitem__")):
        return t.call(method, container, index)
    if of is dict:
        index = _find(t, const([*constant]), index)
        ops.require(ops.compare("ge", index, _ZERO))  # Python's KeyError names the key
        return t.call(operator.getitem, const([*constant.values()]), index)
    if is_short(container) and isinstance(at := ops.constant(index), int):
        with suppress(IndexError):
            return ops.items(container)[at]
    if constant is not VARIES:
        container = const(tuple(constant) if of is str else constant)
    return ops.item(container, index)


@intrinsic(operator.setitem)
def _setitem(t: Translator, container: Value, index: Value, value: Value) -> Value:
    if isinstance(container.type, Ref) and (method := t.method(container, "__setitem__")):
        return t.call(method, container, index, value)
    if not (isinstance(container.type, Slice) and container.type.writable):
        t.ops.mutable(container, t.kept(value))
    view = t.ops.as_slice(container)
    assert isinstance(view.type, Slice)
    t.ops.store(view.type.item, t.ops.address(view, index), value)
    return NONE


def overwrite(target: Any, items: Any) -> None:
    """`target[:] = items`, which is left to Python if it would change the length."""
    new = tuple(items)
    if len(new) != len(target):
        raise NotImplementedError
    for n, item in enumerate(new):
        target[n] = item


def unpack(t: Translator, value: Value, count: int) -> list[Value]:
    value, ops = t.ops.present(value), t.ops
    if is_short(value, count) and len(items := ops.items(value)) == count:
        return items
    value = ops.as_slice(value if isinstance(value.type, Slice) else t.call(tuple, value))
    ops.require(ops.compare("eq", ops.length(value), const(count)))
    return [ops.item(value, const(n)) for n in range(count)]


@intrinsic(len)
def _len(t: Translator, value: Value) -> Value:
    if isinstance(value.type, Tuple | List | Slice) and value.type.of is not set:
        return t.ops.length(value)
    if not isinstance(method := t.method(value, "__len__"), FunctionType):
        raise Untranslatable(f"asks for the length of {describe(value.type)}")
    return t.call(method, value)


@in_python(list.index, tuple.index)
def _index(items: Any, item: Any) -> int:
    if (n := _position(items, item)) < 0:
        raise ValueError("that item is not in the list")
    return n


@in_python(list.count, tuple.count)
def _count(items: Any, wanted: Any) -> int:
    return sum(item == wanted for item in items)


# Making and changing lists


def display(t: Translator, items: Sequence[Value], of: type) -> Value:
    """A new tuple, set or list. A list stays in registers unless it is known to change."""
    if of is list and t.site in t.ops.unit.item_types:
        return _collect(t, t.ops.tuple_of(items), list)
    return t.ops.tuple_of(items, of, *[t.site] * (of is list))


def _collect(t: Translator, source: Value, of: type) -> Value:
    """Put the items of an iterable on the heap. The first of them gives the list its type."""
    site, ops, item_types = t.site, t.ops, t.ops.unit.item_types
    header, sites = ops.new_list(List(INT, of)).operands, frozenset([site])

    def add(item: Value) -> None:
        item_types.setdefault(site, widened(item.type))
        ops.put_on_heap(sites, item.type)
        ops.append(Value(List(item_types[site], of, sites), header), item)

    t.each(source, add)
    kind = List(item_types[site], of, sites) if site in item_types else Tuple((), of, sites)
    return Value(kind, header if site in item_types else ())


def _new(of: type, t: Translator, source: Value = _EMPTY) -> Value:
    return display(t, t.ops.items(source), of) if is_short(source) else _collect(t, source, of)


intrinsic(list, list.copy)(partial(_new, list))
intrinsic(tuple)(partial(_new, tuple))


@intrinsic(list.append)
def _append(t: Translator, items: Value, item: Value) -> Value:
    t.ops.mutable(items, t.kept(item))
    t.ops.append(items, item)
    return NONE


@intrinsic(list.extend)
def _extend(t: Translator, items: Value, more: Value) -> Value:
    more = t.call(tuple, more) if isinstance(more.type, List) else more  # it may be the same list
    t.each(more, partial(_append, t, items))
    return NONE


@intrinsic(list.pop)
def _pop(t: Translator, items: Value, index: Value = _LAST) -> Value:
    t.ops.mutable(items)
    item, length = t.call(_close_gap, items, index), t.ops.operand(t.ops.length(items))
    t.emit.store(t.emit.op("sub", length, 1), items.operands[0])
    return item


def _close_gap(items: Any, index: int) -> Any:
    item = items[index]
    for n in range(index % len(items) + 1, len(items)):
        items[n - 1] = items[n]
    return item


@intrinsic(get_slice)
def _slice(t: Translator, items: Value, *ends: Value) -> Value:
    if (of := class_of(items.type)) not in (list, tuple):
        raise Untranslatable(f"takes a slice of {describe(items.type)}", "Make a list of it first")
    return t.call(of, t.call(_sliced, t.ops.as_slice(items), *ends))


def _sliced(items: Any, start: Any, stop: Any, stride: Any) -> Any:
    size, step = len(items), 1 if stride is None else stride
    low, high = (0, size) if step > 0 else (-1, size - 1)
    first, last = (low, high) if step > 0 else (high, low)
    first = first if start is None else max(start + size, low) if start < 0 else min(start, high)
    last = last if stop is None else max(stop + size, low) if stop < 0 else min(stop, high)
    return (items[n] for n in range(first, last, step))


# Going through things


@intrinsic(range)
def _range(t: Translator, first: Value, stop: Value | None = None, stride: Value = _ONE) -> Value:
    start, stop = (first, stop) if stop else (_ZERO, first)
    t.ops.operand(stop), t.ops.operand(stride)  # which refuses anything but whole numbers
    if stride != _ONE:
        t.ops.require(t.ops.compare("ne", stride, _ZERO), ValueError, "a range's step is zero")
    return Value(Iterator(lambda step: t.ops.count(start, stop, stride, step, long=True)))


@in_python(enumerate)
def _enumerate(items: Any, start: int = 0) -> Any:
    return (((start := start + 1) - 1, item) for item in items)


@in_python(zip)
def _zip(*sources: Any) -> Any:
    lists = [tuple(s) if type(s) is SmallSet or type(s) is dict else s for s in sources]
    return (tuple([s[n] for s in lists]) for n in range(min([len(s) for s in lists])))


@in_python(reversed)
def _reversed(items: Any) -> Any:
    return (items[n] for n in range(len(items) - 1, -1, -1))


@in_python(any)
def _any(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


@in_python(all)
def _all(items: Any) -> bool:
    return not _any(not item for item in items)


@in_python(sum)
def _sum(items: Any, start: Any = 0) -> Any:
    """Versions of Python round a sum of floats differently, so only an exact one is compiled."""
    total = start
    for item in items:
        before, total = total, total + item
        if type(total) is float and (total - before != item or total - item != before):
            raise NotImplementedError
    return total


def _extreme(name: str, t: Translator, *given: Value, default: Value = NONE) -> Value:
    if len(given) == 1:
        return t.call(_best, const(vars(operator)[name]), _in_any_order(t, given[0]), default)
    return reduce(lambda a, b: t.ops.select(t.ops.compare(name, b, a), b, a), given)


def _best(better: Any, items: Any, default: Any) -> Any:
    best: Any = None
    for item in items:
        best = item if best is None or better(item, best) else best
    if best is None and default is None:
        raise ValueError("min() or max() of nothing")
    return default if best is None and default is not None else +best


INTRINSICS.update({min: partial(_extreme, "lt"), max: partial(_extreme, "gt")})


# Sets as bits


@intrinsic(sets.bits_of)
def _bits_of(t: Translator, group: Value) -> Value:
    group, emit = fold(t, SmallSet, [group], {}) or group, t.emit
    if class_of(group.type) is SmallSet:
        return Value(BITS, t.ops.materialise(group).operands)
    bits = emit.slot(f"{t.ops.wide} 0")
    group = _in_any_order(t, group)
    t.each(group, lambda n: bits.set(emit.op("or", bits.get(), *_bit(t, n).operands)))
    return Value(BITS, (bits.get(),))


@intrinsic(sets.bit)
def _bit(t: Translator, member: Value) -> Value:
    number, wide = t.ops.operand(member), t.ops.wide
    t.ops.require(t.emit.compare("ult", number, t.ops.width))
    return Value(BITS, (t.emit.op("shl", f"{wide} 1", t.emit.resize(number, wide)),))


@intrinsic(sets.bits_below)
def _bits_below(t: Translator, limit: Value) -> Value:
    above = t.ops.arithmetic("lshift", t.ops.convert(const(-1), BITS), limit)
    return t.ops.arithmetic("xor", above, const(-1))


@intrinsic(sets.bit_length)
def _bit_length(t: Translator, number: Value) -> Value:
    zeros = t.ops.count_bits("ctlz", number if t.ours else _abs(t, number))
    return integer(t.emit.op("sub", f"i64 {t.ops.width if number.type is BITS else 64}", zeros))


@intrinsic(sets.count_bits)
def _count_bits(t: Translator, number: Value) -> Value:
    return integer(t.ops.count_bits("ctpop", number if t.ours else _abs(t, number)))


@intrinsic(sets.times_plus)
def _times_plus(t: Translator, a: Value, b: Value, c: Value) -> Value:
    product = t.emit.op("mul", t.ops.operand(a), t.ops.operand(b))
    return integer(t.emit.op("add", product, t.ops.operand(c)))


intrinsic(sets.lowest_bit)(lambda t, n: integer(t.ops.count_bits("cttz", n)))
intrinsic(sets.low_word)(lambda t, n: integer(t.emit.resize(t.ops.operand(n, BITS), "i64")))
intrinsic(sets.set_of)(lambda t, bits: Value(SET, (t.ops.operand(bits, BITS),)))
intrinsic(SmallSet)(lambda t, items: Value(SET, _bits_of(t, items).operands))


def _pdep(t: Translator, bits: Operand, mask: Operand) -> Value:
    return integer(t.emit.external("llvm.x86.bmi.pdep.64", "i64", bits, mask))


@intrinsic(sets.nth_bit)
def _nth_bit(t: Translator, bits: Value, n: Value) -> Value:
    """Find the word that holds the bit, and then the bit."""
    (whole,), emit, ops = t.ops.number(bits).operands, t.emit, t.ops
    word, left, base = emit.resize(whole, "i64"), ops.operand(n), "i64 0"
    for first in range(64, int(type_of(whole)[1:]), 64):
        here = ops.count_bits("ctpop", integer(word))
        later = emit.compare("sge", left, here)
        word = emit.select(later, emit.resize(emit.op("lshr", whole, first), "i64"), word)
        left = emit.select(later, emit.op("sub", left, here), left)
        base = emit.select(later, f"i64 {first}", base)
    left = emit.op("and", left, 63)
    if backend.has_fast_pdep():
        place = ops.count_bits("cttz", _pdep(t, emit.op("shl", "i64 1", left), word))
    else:
        place = ops.operand(t.call(_select, integer(word), integer(left)))
    return integer(emit.op("add", base, place))


_ONES = 0x0101_0101_0101_0101
_HIGH_BITS = 0x8080_8080_8080_8080 - 2**64
_NTH_IN_BYTE = [[*[n for n in range(8) if byte >> n & 1], *[0] * 8][:8] for byte in range(256)]


def _select(word: int, n: int) -> int:
    """`nth_bit` without `pdep` or a loop: Vigna's broadword selection."""
    if not word & word - 1:
        return sets.lowest_bit(word)
    counts = word - (word >> 1 & 0x55 * _ONES)
    counts = (counts & 0x33 * _ONES) + (counts >> 2 & 0x33 * _ONES)
    totals = (counts + (counts >> 4) & 0x0F * _ONES) * _ONES  # each byte counts up to its own end
    shift = sets.lowest_bit(~((n * _ONES | _HIGH_BITS) - totals) & _HIGH_BITS) & 56
    return shift + _NTH_IN_BYTE[word >> shift & 255][n - (totals << 8 >> shift) & 7]


def _blocks(size: int, stride: int) -> tuple[int, int]:
    """A shift and a mask that halve blocks of bits to this size, and move the halves apart."""
    mask = sum((1 << size) - 1 << start for start in range(0, 63, size * stride)) % 2**63
    return size * (stride - 1) if size * stride < 63 else 0, mask


_SPREADING = [[_blocks(size, max(n, 1)) for size in (16, 8, 4, 2, 1)] for n in range(63)]
_EVERY_NTH = [steps[-1][1] for steps in _SPREADING]


@intrinsic(sets.spread)
def _spread(t: Translator, bits: Value, stride: Value) -> Value:
    if not backend.has_fast_pdep():
        return t.call(_spread_by_halves, bits, stride)
    return _pdep(t, t.ops.operand(bits), t.ops.operand(t.ops.item(const(_EVERY_NTH), stride)))


def _spread_by_halves(bits: int, stride: int) -> int:
    for shift, mask in _SPREADING[stride]:
        bits = (bits | bits << shift) & mask
    return bits


@intrinsic(Board.runs_beside)
def _runs_beside(t: Translator, board: Value, cell: Value, axis: Value) -> Value:
    has_rays = isinstance(board.type, Ref) and board.type.record.constants["grid"]._rays
    return t.call_function(
        positions.runs_by_sets if has_rays else Board.runs_beside, board, cell, axis
    )


# Positions and other records


intrinsic(positions.note_ending, positions.check_scores, new_tables, check_stop)(lambda t, *_: NONE)


@intrinsic(positions.note_award)
def _note_award(t: Translator, position: Value, seat: Value, points: Value, cells: Value) -> Value:
    if class_of(cells.type) in (int, float, type(None)):
        raise Untranslatable("awards points for something that is not cells", "Give a list")
    return NONE


def _new_record(t: Translator, record: StructType) -> Value:
    """The engine never keeps two records that one line has made, but a user's rule may."""
    is_engine = t.ours or t.function.__globals__ is t.program.entry.__globals__

    def memory(size: int) -> Operand:
        return t.emit.local_memory(size) if is_engine else t.ops.allocate(f"i64 {size}")

    start = memory(record.size)
    for offset, layout in record.fields.values():
        if isinstance(layout, Pointer):
            t.emit.store(memory(layout.target.size), t.emit.offset(start, offset), "pointers")
    return Value(Ref(record), (start,))


intrinsic(Stream)(lambda t: _new_record(t, t.ops.unit.layouts.stream))


@intrinsic(MoveList)
def _new_move_list(t: Translator) -> Value:
    moves = _new_record(t, t.ops.unit.layouts.move_list)
    t.call(clear, moves)
    return moves


@intrinsic(positions.copy_of, Board.copy)
def _copy_of(t: Translator, source: Value) -> Value:
    assert isinstance(source.type, Ref)
    record = source.type.record
    copy = _new_record(t, record)
    t.emit.copy(copy.operands[0], source.operands[0], f"i64 {record.size}")
    return copy


@intrinsic(positions.put_copy)
def _put_copy(t: Translator, records: Value, index: Value, source: Value) -> Value:
    assert isinstance(records.type, Slice) and source.type == Ref(records.type.item)  # type: ignore[arg-type]
    t.emit.copy(t.ops.address(records, index), source.operands[0], f"i64 {records.type.item.size}")
    return NONE


@intrinsic(positions.swap_seats)
def _swap_seats(t: Translator, field: Value) -> Value:
    assert isinstance(field.type, Slice) and field.type.writable
    spare = t.emit.local_memory(size := field.type.item.size)
    first, second = t.ops.address(field, _ZERO), t.ops.address(field, _ONE)
    for target, source in (spare, first), (first, second), (second, spare):
        t.emit.copy(target, source, f"i64 {size}")
    return NONE


@intrinsic(positions.fingerprint)
def _fingerprint(t: Translator, position: Value, salt: Value) -> Value:
    """Mix in each word by a multiplication whose halves are folded together, as wyhash does."""
    assert isinstance(position.type, Ref)
    emit, golden = t.emit, 0x9E3779B97F4A7C15

    def mix(number: Operand) -> Operand:
        product = emit.op("mul", emit.resize(number, "i128", signed=False), golden)
        high = emit.op("lshr", product, 64)
        return emit.op("xor", emit.resize(product, "i64"), emit.resize(high, "i64"))

    state = emit.slot(mix(emit.op("add", t.ops.operand(salt), golden)))
    words = Slice(replace(WORD, region=""), position.type.record.size // 8, list, writable=False)
    items = Value(words, position.operands)
    t.each(items, lambda word: state.set(mix(emit.op("xor", state.get(), *word.operands))))
    return integer(state.get())
