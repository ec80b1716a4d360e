"""`SmallSet`: a set of cells or colours, kept as the bits of one integer.

The functions at the end work on such integers directly.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from collections.abc import Set as AbstractSet
from typing import Any, TypeAlias, TypeVar

UNCHECKED_ARITHMETIC = True  # compiled, integers wrap at 64 bits and no index is negative

#: An integer that is never negative. In compiled code, it has a bit for each cell of the board.
Bits: TypeAlias = int
Members: TypeAlias = "SmallSet | AbstractSet[int]"
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., object])

MAX_CELLS = 256
#: No move that puts a piece on the board has a lower number. See `moves.py`.
FIRST_PLACING = 1 << 19
#: The functions that are marked with `@fixed`.
FIXED: set[Callable[..., object]] = set()


def fixed(function: F) -> F:
    """Mark a pure function. The compiler calls it in Python, and keeps the answer as a constant."""
    FIXED.add(function)
    return function


class SmallSet:
    """A set of cells or colours: numbers from 0 to 255, which it keeps in order.

    It has the operators and methods of a `frozenset`, and like one it never changes.

    >>> cells = SmallSet({5, 2})
    >>> cells |= {3}
    >>> cells - {5}, len(cells), 3 in cells, cells.first
    (SmallSet({2, 3}), 3, True, 2)
    """

    __slots__ = ("_bits",)
    _bits: Bits

    def __init__(self, members: Iterable[int] = ()) -> None:
        self._bits = bits_of(members)

    @property
    def first(self) -> int:
        """The smallest member."""
        if not self._bits:
            raise ValueError("an empty set has no first member")
        return lowest_bit(self._bits)

    @property
    def only_first(self) -> SmallSet:
        """A set that holds just the smallest member. It is empty if this set is."""
        return set_of(self._bits & -self._bits)

    def __contains__(self, member: int) -> bool:
        if 0 <= member < MAX_CELLS:
            return self._bits >> member & 1 == 1
        return off_board(member, False)

    def __len__(self) -> int:
        return count_bits(self._bits)

    def __bool__(self) -> bool:
        return self._bits != 0

    def __iter__(self) -> Iterator[int]:
        bits = self._bits
        while bits:
            yield (bits & -bits).bit_length() - 1
            bits &= bits - 1

    def __or__(self, other: Members) -> SmallSet:
        return set_of(self._bits | bits_of(other))

    def __and__(self, other: Members) -> SmallSet:
        return set_of(self._bits & (other._bits if type(other) is SmallSet else bits_of(other)))

    def __sub__(self, other: Members) -> SmallSet:
        return set_of(self._bits & ~bits_of(other))

    def __rsub__(self, other: Members) -> SmallSet:
        return set_of(bits_of(other) & ~self._bits)

    def __xor__(self, other: Members) -> SmallSet:
        return set_of(self._bits ^ bits_of(other))

    def __le__(self, other: Members) -> bool:
        return self._bits & ~bits_of(other) == 0

    def __ge__(self, other: Members) -> bool:
        return bits_of(other) & ~self._bits == 0

    def __lt__(self, other: Members) -> bool:
        return self <= other and not self >= other

    def __gt__(self, other: Members) -> bool:
        return self >= other and not self <= other

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__
    issubset, issuperset = __le__, __ge__
    intersection, difference, symmetric_difference = __and__, __sub__, __xor__

    def isdisjoint(self, other: Members) -> bool:
        """Whether the two sets have no member in common."""
        return not self & other

    def union(self, *others: Members) -> SmallSet:
        """The members of this set and of all the others."""
        result = self
        for other in others:
            result |= other
        return result

    def __eq__(self, other: object) -> bool:
        if isinstance(other, SmallSet):
            return self._bits == other._bits
        return set(self) == other if isinstance(other, AbstractSet) else NotImplemented

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __repr__(self) -> str:
        return f"SmallSet({{{', '.join(map(str, self))}}})" if self._bits else "SmallSet()"

    def __reduce__(self) -> tuple[Any, ...]:
        return SmallSet, (tuple(self),)


def bits_of(members: Iterable[int]) -> Bits:
    if type(members) is SmallSet:
        return members._bits
    bits = 0
    for member in members:
        if not 0 <= member < MAX_CELLS:
            off_board(member, None)
            raise ValueError(f"a SmallSet holds numbers from 0 to {MAX_CELLS - 1}, not {member}")
        bits |= 1 << operator.index(member)
    return bits


def set_of(bits: Bits) -> SmallSet:
    made = new_object(SmallSet)
    made._bits = bits
    return made


def off_board(cell: int, answer: T) -> T:
    """Call this for a number that is not a cell of the board. It returns `answer`.

    A very large number is a move that was given by mistake, and that raises an error instead.
    """
    if cell >= FIRST_PLACING:
        raise ValueError("that is a move, not a cell: use self.cell_of(move)")
    return answer


#: Makes an object without calling its `__init__`, for speed.
new_object = object.__new__
EMPTY = SmallSet()

# The compiler turns each of the remaining functions into a few machine instructions.

count_bits = int.bit_count
bit_length = int.bit_length
#: `bit(n)` is the set whose only member is n.
bit = (1).__lshift__
#: Turns `Bits` whose members are all under 63 into an ordinary number.
low_word = operator.index


def bits_below(limit: int) -> Bits:
    """The set of all numbers under `limit`."""
    return (1 << limit) - 1


def lowest_bit(bits: Bits) -> int:
    """The smallest member of a set that is not empty."""
    return (bits & -bits).bit_length() - 1


def nth_bit(bits: Bits, n: int) -> int:
    """The member that has `n` smaller members."""
    for _ in range(n):
        bits &= bits - 1
    return (bits & -bits).bit_length() - 1


def spread(bits: int, stride: int) -> int:
    """Multiply each member by `stride`. No product may be above 62."""
    return int(("0" * (stride - 1)).join(f"{bits:b}"), 2)


def times_plus(a: int, b: int, c: int) -> int:
    """The low 64 bits of `a * b + c`, which is all that compiled code keeps."""
    return (a * b + c) & 0xFFFF_FFFF_FFFF_FFFF
