"""What stands in for FMA on CPUs that lack it gives the bits of the real instruction."""

from itertools import product
from types import FunctionType

import numpy as np
import pytest
from numba.extending import intrinsic

from evocore.kernels import fused, maths
from evocore.kernels.compiling import inlined, kernel
from evocore.kernels.lanes import LANES, floats, fma, lane_numbers, load, reinterpret, store, where
from evocore.kernels.processor import lacks_fma

pytestmark = pytest.mark.skipif(lacks_fma(), reason="There is no instruction to compare with.")
COUNT = 200_000


@intrinsic
def once_rounded(_, a, b, c):
    return a(a, b, c), lambda context, builder, _, values: fused.once_rounded(builder, *values)


@intrinsic
def gated(_, a, b, c):
    return a(a, b, c), lambda context, builder, _, values: fused.once_rounded(builder, *values, gated=True)


@intrinsic
def twice_rounded(_, a, b, c):
    return a(a, b, c), lambda context, builder, _, values: fused.twice_rounded(builder, *values)


@kernel
def four_ways(a, b, c, results):
    """A case to a vector, so that no lane owes the careful path to its neighbour."""
    for k in range(len(a)):
        x, y, z = floats(a[k]), floats(b[k]), where(lane_numbers() ^ (k % LANES) < 1, c[k], np.inf)
        for way, result in enumerate((fma(x, y, z), once_rounded(x, y, z), gated(x, y, z), twice_rounded(x, y, z))):
            store(results, (4 * k + way) * LANES, result)


def any_bits(rng):
    return rng.integers(0, 2**32, (3, COUNT), np.uint32).view(np.float32)


def extremes(_):
    sizes = [0, 2.0**-149, 3 * 2.0**-149, 2.0**-126 - 2.0**-149, 2.0**-126, 2.0**-75, 2.0**-24, 0.5, 1 - 2.0**-24, 1]
    sizes += [1 + 2.0**-23, 1.5, 2.0**64, 2.0**103, 2.0**127, np.finfo(np.float32).max, np.inf, np.nan]
    return np.transpose(list(product([sign * size for size in sizes for sign in (1, -1)], repeat=3)))


def cancelling(rng):
    a, b = rng.normal(size=(2, COUNT)) * 2.0 ** rng.integers(-75, 60, (2, COUNT))
    return a, b, -np.float32(a) * np.float32(b)


def short_products(rng):
    """Of 24 bits, however small, and so that many sums lie halfway."""
    a, c = rng.normal(size=(2, COUNT))
    scale, apart = rng.choice([0, -120, -130], COUNT), rng.integers(-60, 30, COUNT)
    return np.ldexp(a, scale // 2), np.ldexp(1.0, scale // 2 + apart), np.ldexp(c, scale)


def around_halfway(rng, c):
    """Products that are half a step of `c` exactly, or miss that by less than float64 can see in the sum."""
    half = np.maximum(np.frexp(c)[1] - 25, -150)
    nudge = rng.integers(0, 300, COUNT) * 2.0**-23
    below, above = (1 + nudge, 1 - nudge), (641 / 2**9, 6700417 / 2**23)  # 641 × 6700417 = 2³² + 1
    a, b = (np.where(np.arange(COUNT) % 2, *pair) for pair in zip(below, above, strict=True))
    signs = rng.choice([-1, 1], (2, COUNT))
    return signs[0] * np.ldexp(a, half // 2), np.ldexp(b, half - half // 2), signs[1] * c


def halfway_between(low, high):
    return lambda rng: around_halfway(rng, rng.integers(low, high, COUNT, np.uint32).view(np.float32))


@pytest.mark.parametrize(
    ("cases", "traps"),
    [
        pytest.param(any_bits, False, id="any bits"),
        pytest.param(extremes, False, id="zeros, infinities and other extremes"),
        pytest.param(short_products, False, id="a factor is a power of two"),
        pytest.param(cancelling, False, id="cancelling"),
        pytest.param(halfway_between(2**23, 255 * 2**23), True, id="halfway"),
        pytest.param(halfway_between(1, 2**23), True, id="halfway, subnormal"),
        pytest.param(halfway_between(1, 4), False, id="halfway, next to zero"),
        pytest.param(halfway_between(2**23 - 1, 2**23), True, id="halfway to the least normal"),
        pytest.param(halfway_between(255 * 2**23 - 1, 255 * 2**23), True, id="halfway to infinity"),
    ],
)
def test_every_bit_agrees_with_the_hardware(cases, traps):
    a, b, c = (np.array(each, np.float32) for each in cases(np.random.default_rng(1)))
    results = np.empty((len(a), 4, LANES), np.float32)
    four_ways(a, b, c, results)
    results[np.isnan(results)] = np.nan  # CPUs differ among themselves in the bits of a NaN.
    hardware, *ours, careless = results.view(np.uint32).transpose(1, 0, 2)
    assert np.array_equal(ours, [hardware, hardware])
    assert not traps or (careless != hardware).sum() > COUNT / 20


_WITHOUT_FMA = {
    "fma_tried": inlined(lambda a, b, c: twice_rounded(a, b * floats(1), c * floats(1))),
    "fma_exact": inlined(lambda a, b, c: a * b + c),
}


def checker(function):
    """A kernel that notes any input, of those whose bits lie in a range, for which the check would have mattered."""
    without_fma = inlined(FunctionType(function.__code__, vars(maths) | _WITHOUT_FMA))

    @kernel
    def note_disagreements(start, stop, notes):
        for bits in range(start, stop, LANES):
            t = reinterpret(lane_numbers() + bits)
            differing = reinterpret(function(t)) ^ reinterpret(without_fma(t))
            store(notes, 0, where(differing < 1, load(notes, 0), 1.0))

    return note_disagreements


@pytest.mark.parametrize(
    ("function", "least", "most"),
    [
        (maths.sigmoid_of_clamped, 2.0**-27, 41),  # Smaller inputs vanish beside its constant term.
        (maths.sigmoid_of_clamped, -(2.0**-27), -41),
        (maths.slope, 2.0**-41, 1.001),
    ],
)
def test_the_sigmoid_and_its_slope_need_no_check_for_any_input(function, least, most):
    notes = np.zeros(LANES, np.float32)
    checker(function)(*np.float32([least, most]).view(np.uint32).tolist(), notes)
    assert not notes.any()
