"""Sets of small numbers, kept as the bits of one integer.

Compiled, each of these is a single instruction (see `_compiler/intrinsics.py`).
"""

count_bits = int.bit_count
bit_length = int.bit_length


def lowest_bit(bits: int) -> int:
    """The smallest member of a set that is not empty."""
    return (bits & -bits).bit_length() - 1


def nth_bit(bits: int, n: int) -> int:
    """The member with `n` smaller ones below it."""
    for _ in range(n):
        bits &= bits - 1
    return (bits & -bits).bit_length() - 1


def times_plus(a: int, b: int, c: int) -> int:
    """The low 64 bits of `a * b + c`. In compiled code, `*` and `+` must never overflow."""
    return a * b + c & 0xFFFF_FFFF_FFFF_FFFF


def members(bits: int) -> list[int]:
    """Every member, smallest first. Not for compiled code."""
    return [bit for bit in range(bits.bit_length()) if bits >> bit & 1]
