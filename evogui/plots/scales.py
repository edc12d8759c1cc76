"""Round numbers for axes, and numbers as short text."""

import math
from collections.abc import Sequence

from evogui.plots.data import Axis

Ticks = Sequence[tuple[float, str]]
_LIMITS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def round_up(value: float, ladder: Sequence[float] = _LIMITS) -> float:
    """The first round number that is not below a positive `value`. `ladder` lists those from 1 to 10."""
    decade = 10.0 ** math.floor(math.log10(value))
    return next(rung * decade for rung in ladder if rung * decade >= value * (1 - 1e-9))


def decades(low: float, high: float, multiple: int = 1) -> tuple[float, float]:
    """The powers of ten that enclose two positive numbers, with exponents that are multiples of `multiple`."""
    first = math.floor(math.log10(low) / multiple) * multiple
    last = math.ceil(math.log10(high) / multiple) * multiple
    return 10.0**first, 10.0 ** max(last, first + multiple)


def number(value: float, digits: int = 3) -> str:
    """So many significant digits, but whole numbers in full up to ten million."""
    if value and not 1e-4 <= abs(value) < 1e7:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        return f"{float(mantissa):g}×{_power(int(exponent))}".removeprefix("1×").replace("-", "−")
    rounded = float(f"{value:.{digits}g}")
    return (f"{value:,.0f}" if abs(rounded) >= min(1000, 10**digits) else f"{rounded + 0.0:g}").replace("-", "−")


def ticks(axis: Axis, most: float) -> Ticks:
    """The axis's own ticks, or round ones with at most about `most` gaps between them."""
    if axis.ticks is not None:
        return axis.ticks
    low, high = sorted((axis.low, axis.high))
    most = max(most, 1.0)
    if axis.log:
        return _log_ticks(low, high, most)
    if axis.root:
        return _root_ticks(high, most)
    gap = round_up((high - low or 1) / most, (1, 2, 5, 10))
    if axis.whole:
        gap = max(gap, 1)
    counts = range(math.ceil(low / gap - 1e-9), math.floor(high / gap + 1e-9) + 1)
    values = [count * gap for count in counts] if len(counts) > 1 else [low, high]
    return [(value, number(value, 6)) for value in values]


def _log_ticks(low: float, high: float, most: float) -> Ticks:
    first, last = math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9)
    if high < 5 * low:
        return ticks(Axis("", low, high), most)
    rungs = [rung * 10.0**power for power in range(first - 1, last + 1) for rung in (1, 2, 5)]
    rungs = [rung for rung in rungs if low * (1 - 1e-9) <= rung <= high * (1 + 1e-9)]
    if last <= first or (last - first < 3 and len(rungs) <= most):
        return [(value, number(value)) for value in rungs[:: math.ceil(len(rungs) / (most + 1))]]
    stride = math.ceil((last - first) / most)
    plain = first >= -3 and last <= 4
    exponents = [exponent for exponent in range(first, last + 1) if exponent % stride == 0]
    return [(10.0**power, number(10.0**power) if plain or power == 0 else _power(power)) for power in exponents]


def _root_ticks(high: float, most: float) -> Ticks:
    """From the top down, whole round numbers that are far enough apart."""
    rungs = [rung * 10**power for power in range(math.ceil(math.log10(high)), -1, -1) for rung in (5, 2, 1)]
    values, gap = [high], 0.85 * math.sqrt(high) / most
    for rung in rungs:
        if gap <= math.sqrt(rung) <= math.sqrt(values[-1]) - gap:
            values.append(rung)
    return [(value, number(value, 6)) for value in (0, *reversed(values))]


def _power(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS)
