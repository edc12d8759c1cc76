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


def once_rounded(builder: Any, a: Any, b: Any, c: Any, gated: bool = False) -> Any:
    """Emit a * b + c for vectors of float32, exactly as a fused multiply-add gives it. `gated` only affects speed."""
    product, addend = _in_float64(builder, a, b, c)
    total = builder.fadd(product, addend)
    usual, before = builder.fptrunc(total, a.type), builder.block
    doubts = _ends_in_zeros(builder, total, product) if gated else _may_be_halfway(builder, total, usual)
    lanes = builder.bitcast(doubts, ir.IntType(a.type.count))
    with builder.if_then(builder.icmp_unsigned("!=", lanes, lanes.type(0)), likely=False):
        careful, within = builder.fptrunc(_to_odd(builder, product, addend, total), a.type), builder.block
    result = builder.phi(a.type)
    result.add_incoming(usual, before)
    result.add_incoming(careful, within)
    return result


def _low_halves(builder: Any, doubles: Any) -> Any:
    return builder.trunc(builder.bitcast(doubles, _like(doubles, ir.IntType(64))), _like(doubles, ir.IntType(32)))


def _may_be_halfway(builder: Any, total: Any, rounded: Any) -> Any:
    """The lanes where the 29 bits that are dropped are 100…0, or more are dropped, as for a subnormal result."""
    low = _low_halves(builder, total)
    halfway = builder.icmp_unsigned("==", builder.shl(low, _all(low, 3)), _all(low, 2**31))
    size = builder.shl(builder.bitcast(rounded, low.type), _all(low, 1))
    # From the least float32 to the least normal one, in a single signed comparison. A sum that gives zero was exact.
    tiny = builder.icmp_signed(">", builder.add(size, _all(low, 2**31 - 1 - 2**24)), _all(low, 2**31 - 1 - 2**24))
    return builder.or_(halfway, tiny)


def _ends_in_zeros(builder: Any, total: Any, product: Any) -> Any:
    """The lanes whose sum ends in 28 zeros, as any that is halfway does, unless the product has only 24 bits.

    Such a sum is often halfway, but rounding it twice is harmless. The false alarms here are from negligible products.
    """
    total, product = _low_halves(builder, total), _low_halves(builder, product)
    short = builder.icmp_unsigned("==", builder.shl(product, _all(total, 3)), _all(total, 0))
    return builder.icmp_unsigned("==", builder.shl(total, _all(total, 4)), builder.sext(short, total.type))


def _to_odd(builder: Any, left: Any, right: Any, total: Any) -> Any:
    """Of the two float64 around an inexact sum, the one whose last bit is set. Knuth's TwoSum finds what was lost."""
    share = builder.fsub(total, left)
    lost = builder.fadd(builder.fsub(left, builder.fsub(total, share)), builder.fsub(right, share))
    longs = _like(total, ir.IntType(64))
    bits = builder.bitcast(total, longs)
    overshot = builder.lshr(builder.xor(bits, builder.bitcast(lost, longs)), _all(bits, 63))
    odd = builder.bitcast(builder.or_(builder.sub(bits, overshot), _all(bits, 1)), total.type)
    return builder.select(builder.fcmp_ordered("!=", lost, _all(lost, 0)), odd, total)
