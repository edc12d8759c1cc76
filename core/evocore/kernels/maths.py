"""Elementary functions built from exactly rounded steps, because NumPy's and libm's differ between machines."""

import math

from evocore.kernels.compiling import helper, inlined
from evocore.kernels.lanes import Lanes, fma_exact, fma_tried, reinterpret, where

SIGMOID_SCALE = -1.4426950408889634
"""-log2(e)."""
SATURATED = 40.0
"""`scaled_sigmoid` is exactly 2⁻⁴⁰ from here on."""
_LN2, _LN10 = 0.6931471805599453, 2.302585092994046
_ROUNDER = 1.5 * 2**23 + 127  # Adding it leaves round(t) + 127, the exponent bits of 2^round(t), at the low end.
_A, _B = 8.6778388, 25.0391067  # Minimax: 2^r is (r² + Ar + B) / (r² - Ar + B) within 5e-7 for |r| ≤ ½.


@inlined
def scaled_sigmoid(t: Lanes) -> Lanes:
    """1 / (1 + 2^t): the sigmoid of x for t = x * SIGMOID_SCALE. It is finite even for NaN, and never denormal."""
    return sigmoid_of_clamped(clamped(t))


@inlined
def clamped(t: Lanes) -> Lanes:
    """The first step of `scaled_sigmoid`, for a loop that has time to spare for it."""
    t = where(t < SATURATED, t, SATURATED)
    return where(-SATURATED < t, t, -SATURATED)  # noqa: SIM300


@inlined
def sigmoid_of_clamped(t: Lanes) -> Lanes:
    rounded = t + _ROUNDER
    r = t - (rounded - _ROUNDER)
    even = fma_tried(r, r, _B)
    below = fma_tried(r, -_A, even)
    return below / fma_exact(reinterpret(reinterpret(rounded) << 23), fma_tried(r, _A, even), below)


@inlined
def slope(y: Lanes) -> Lanes:
    """y(1 − y), for a sigmoid's result or zero."""
    return fma_tried(y, y * -1.0, y)


@inlined
def magnitude(number: Lanes) -> Lanes:
    return reinterpret(reinterpret(number) & 0x7FFFFFFF)


@helper
def exp(x: float) -> float:
    x = min(max(x, -700.0), 700.0)
    twos = math.floor(x / _LN2 + 0.5)
    r = x - twos * _LN2
    total = 1.0
    for k in range(13, 0, -1):
        total = 1.0 + total * r * (1.0 / k)
    return math.ldexp(total, twos)


@helper
def exp10(x: float) -> float:
    return exp(x * _LN10)


@helper
def log(x: float) -> float:
    """For positive x."""
    mantissa, twos = math.frexp(x)
    r = (mantissa - 0.75) / (mantissa + 0.75)
    total = 0.0
    for k in range(21, 0, -2):
        total = 1.0 / k + total * r * r
    return 2.0 * r * total - 0.2876820724517809 + twos * _LN2  # ln(0.75)
