"""Compiled twins of the few primitives in `_core`, which numba could not compile as written."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic

from gamelib._compiler.layout import END_OF_KEY, MOVE_LIST, STREAM

_WORD, _DOUBLE_WORD = ir.IntType(64), ir.IntType(128)
_ZERO_IS_DEFINED = ir.IntType(1)(0)
_GOLDEN = 0x9E3779B97F4A7C15

Generator = Callable[[Any, Any, Any, Any], Any]


def _from_one_number(build: Callable[[Any, Any], Any]) -> Any:
    def typer(typing: Any, number: Any) -> tuple[Any, Generator]:
        return types.int64(types.int64), lambda _, builder, __, args: build(builder, args[0])

    return intrinsic(typer)


count_bits = _from_one_number(lambda builder, bits: builder.ctpop(bits))
lowest_bit = _from_one_number(lambda builder, bits: builder.cttz(bits, _ZERO_IS_DEFINED))
bit_length = _from_one_number(
    lambda builder, bits: builder.sub(_WORD(64), builder.ctlz(bits, _ZERO_IS_DEFINED))
)


def _nth_bit(typing: Any, bits: Any, n: Any) -> tuple[Any, Generator]:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if "+bmi2" in context.codegen().magic_tuple()[2].split(","):
            kind = ir.FunctionType(_WORD, [_WORD, _WORD])
            deposit = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
            rest = builder.call(deposit, [builder.shl(_WORD(1), args[1]), args[0]])
        else:
            left = cgutils.alloca_once_value(builder, args[0])
            with cgutils.for_range(builder, args[1]):
                now = builder.load(left)
                builder.store(builder.and_(now, builder.sub(now, _WORD(1))), left)
            rest = builder.load(left)
        return builder.cttz(rest, _ZERO_IS_DEFINED)

    return types.int64(types.int64, types.int64), generate


def _times_plus(typing: Any, a: Any, b: Any, c: Any) -> tuple[Any, Generator]:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.add(builder.mul(args[0], args[1]), args[2])

    return types.int64(types.int64, types.int64, types.int64), generate


def _unchanged(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    if not context.enable_nrt:
        return args[0]
    return impl_ret_borrowed(context, builder, signature.return_type, args[0])


def _wide(typing: Any, value: Any) -> tuple[Any, Generator]:
    """Any integer as a signed 64-bit one, which behaves most like Python's."""
    kind = types.int64 if isinstance(value, types.Integer) else value
    return kind(kind), _unchanged


def _unsigned(typing: Any, index: Any) -> tuple[Any, Generator]:
    """Our own code never counts from the end of an array, so it need not pay for the test."""
    return types.uint64(types.int64), _unchanged


def _on_the_stack(builder: Any, size: int) -> Any:
    return cgutils.alloca_once(builder, ir.ArrayType(_WORD, -(-size // 8)))


def _blank(dtype: Any) -> Any:
    record = from_dtype(dtype)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(_on_the_stack(builder, record.size), context.get_value_type(record))

    def typer(typing: Any) -> tuple[Any, Generator]:
        return record(), generate

    return intrinsic(typer)


def _copy_of(typing: Any, record: Any) -> tuple[Any, Generator]:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        copy = builder.bitcast(_on_the_stack(builder, record.size), args[0].type)
        cgutils.raw_memmove(builder, copy, args[0], _WORD(record.size), 1)
        return copy

    return record(record), generate


def _copy_into(typing: Any, target: Any, source: Any) -> tuple[Any, Generator]:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memmove(builder, args[0], args[1], _WORD(source.size), 1)
        return context.get_dummy_value()

    return types.none(source, source), generate


def _fingerprint(typing: Any, record: Any, salt: Any) -> tuple[Any, Generator]:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def fold(a: Any, b: Any) -> Any:
            product = builder.mul(builder.zext(a, _DOUBLE_WORD), builder.zext(b, _DOUBLE_WORD))
            high = builder.trunc(builder.lshr(product, _DOUBLE_WORD(64)), _WORD)
            return builder.xor(builder.trunc(product, _WORD), high)

        words, result = builder.bitcast(args[0], _WORD.as_pointer()), args[1]
        result = fold(builder.add(result, _WORD(_GOLDEN)), _WORD(_GOLDEN))
        for n in range(record.offset(END_OF_KEY) // 8):
            word = builder.load(builder.gep(words, [_WORD(n)]))
            result = fold(builder.xor(result, word), _WORD(_GOLDEN))
        return result

    return types.int64(record, types.int64), generate


nth_bit, wide, unsigned = intrinsic(_nth_bit), intrinsic(_wide), intrinsic(_unsigned)
copy_of, copy_into = intrinsic(_copy_of), intrinsic(_copy_into)
fingerprint, times_plus = intrinsic(_fingerprint), intrinsic(_times_plus)
new_move_list, new_stream = _blank(MOVE_LIST), _blank(STREAM)
