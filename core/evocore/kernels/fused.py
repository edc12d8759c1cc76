"""A fused multiply-add for CPUs that have none, with the same bits.

The product of two float32 is exact in float64, so only the sum is rounded twice. That can go wrong only if the first
rounding lands halfway between two float32. It is rare, and then the sum is rounded to odd instead, after which a
second rounding is harmless (Boldo and Melquiond 2008).
"""

from typing import Any

from llvmlite import ir


def _like(vector: Any, element: Any) -> Any:
    return ir.VectorType(element, vector.type.count)


def _all(vector: Any, number: float) -> Any:
    return vector.type([number] * vector.type.count)


def _in_float64(builder: Any, a: Any, b: Any, c: Any) -> tuple[Any, Any]:
    a, b, c = (builder.fpext(each, _like(each, ir.DoubleType())) for each in (a, b, c))
    return builder.fmul(a, b), c


def twice_rounded(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """Emit a * b + c for vectors of float32, by way of float64."""
    return builder.fptrunc(builder.fadd(*_in_float64(builder, a, b, c)), a.type)


def once_rounded(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """Emit a * b + c for vectors of float32, exactly as a fused multiply-add gives it."""
    product, addend = _in_float64(builder, a, b, c)
    total = builder.fadd(product, addend)
    usual, before = builder.fptrunc(total, a.type), builder.block
    with builder.if_then(_may_be_halfway(builder, total, usual), likely=False):
        careful, within = builder.fptrunc(_to_odd(builder, product, addend, total), a.type), builder.block
    result = builder.phi(a.type)
    result.add_incoming(usual, before)
    result.add_incoming(careful, within)
    return result


def _may_be_halfway(builder: Any, total: Any, rounded: Any) -> Any:
    """Whether in any lane the 29 bits that are dropped are 100…0, or more are dropped, as for a subnormal result."""
    words = _like(rounded, ir.IntType(32))
    low = builder.trunc(builder.bitcast(total, _like(total, ir.IntType(64))), words)
    halfway = builder.icmp_unsigned("==", builder.shl(low, _all(low, 3)), _all(low, 2**31))
    size = builder.shl(builder.bitcast(rounded, words), _all(low, 1))
    # From the least float32 to the least normal one, in a single signed comparison. A sum that gives zero was exact.
    tiny = builder.icmp_signed(">", builder.add(size, _all(low, 2**31 - 1 - 2**24)), _all(low, 2**31 - 1 - 2**24))
    lanes = builder.bitcast(builder.or_(halfway, tiny), ir.IntType(words.count))
    return builder.icmp_unsigned("!=", lanes, lanes.type(0))


def _to_odd(builder: Any, left: Any, right: Any, total: Any) -> Any:
    """Of the two float64 around an inexact sum, the one whose last bit is set. Knuth's TwoSum finds what was lost."""
    share = builder.fsub(total, left)
    lost = builder.fadd(builder.fsub(left, builder.fsub(total, share)), builder.fsub(right, share))
    longs = _like(total, ir.IntType(64))
    bits = builder.bitcast(total, longs)
    overshot = builder.lshr(builder.xor(bits, builder.bitcast(lost, longs)), _all(bits, 63))
    odd = builder.bitcast(builder.or_(builder.sub(bits, overshot), _all(bits, 1)), total.type)
    return builder.select(builder.fcmp_ordered("!=", lost, _all(lost, 0)), odd, total)
