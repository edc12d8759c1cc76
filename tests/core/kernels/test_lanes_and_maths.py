"""The vector type and the elementary functions, against NumPy."""

import numpy as np
import pytest

from evocore.kernels import maths
from evocore.kernels.compiling import kernel
from evocore.kernels.lanes import (
    LANES,
    bank,
    floats,
    fma,
    lane_numbers,
    load,
    registers,
    reinterpret,
    store,
    transpose,
    where,
)
from evocore.kernels.maths import SIGMOID_SCALE, exp, exp10, log, scaled_sigmoid
from evocore.model.genes import plain_values, plasticity, plasticity_curves
from reference import maths as reference


@kernel
def float_operations(given, results):
    a, b, c = load(given, 0), load(given, LANES), load(given, 2 * LANES)
    for k, result in enumerate((a + b, a - b, a * b, a / b, 0.1 - a, where(a < b, c, 7), fma(a, b, c))):
        store(results, k * LANES, result)


@kernel
def word_operations(given, results):
    a, b = load(given, 0), load(given, LANES)
    smaller, converted = reinterpret(where(a < b, reinterpret(a), reinterpret(b))), reinterpret(floats(a >> 1))
    for k, result in enumerate((a + b, a - b, a * b, a ^ b, a & b, a << 5, a >> 5, smaller, converted, lane_numbers())):
        store(results, k * LANES, result)


@kernel
def transposed(square):
    vectors, kept = bank(2 * LANES), registers()
    for k in range(LANES):
        vectors[LANES + k] = load(square, k * LANES)
    vectors[LANES + 2, 3] = -vectors[LANES + 2, 3]
    transpose(vectors, LANES)
    for k in range(LANES):
        kept[k] = vectors[LANES + k]
    for k in range(LANES):
        store(square, k * LANES, kept[k])


@kernel
def sigmoids_in_place(nets):
    for k in range(0, len(nets), LANES):
        store(nets, k, scaled_sigmoid(load(nets, k) * SIGMOID_SCALE))


@kernel
def exp_exp10_log(x, results):
    for k in range(len(x)):
        results[0, k], results[1, k], results[2, k] = exp(x[k]), exp10(x[k] / 10), log(abs(x[k]))


def sigmoids(nets):
    values = np.resize(np.float32(nets), -(-len(nets) // LANES) * LANES)
    sigmoids_in_place(values)
    return values[: len(nets)]


def test_float_lanes_round_exactly_as_float32_does():
    a, b, _ = given = np.random.default_rng(1).normal(size=(3, LANES)).astype(np.float32)
    c = given[2] = -(a * b)  # What is left of a * b + c is then the part that a second rounding would lose.
    results = np.empty((7, LANES), np.float32)
    float_operations(given, results)
    fused = np.float32(np.float64(a) * b + c)
    assert fused.all()
    np.testing.assert_array_equal(results, [a + b, a - b, a * b, a / b, 0.1 - a, np.where(a < b, c, 7), fused])


def test_word_lanes_wrap_and_compare_without_a_sign():
    a, b = given = np.random.default_rng(2).integers(0, 2**32, (2, LANES), np.uint32)
    results = np.empty((10, LANES), np.uint32)
    word_operations(given, results)
    converted = np.float32(a >> 1).view(np.uint32)
    expected = [a + b, a - b, a * b, a ^ b, a & b, a << 5, a >> 5, np.minimum(a, b), converted, np.arange(LANES)]
    np.testing.assert_array_equal(results, expected)


def test_banks_are_indexed_by_row_and_lane_and_can_be_transposed():
    square = np.arange(LANES * LANES, dtype=np.float32).reshape(LANES, LANES)
    expected = square.T.copy()
    expected[3, 2] *= -1
    transposed(square)
    np.testing.assert_array_equal(square, expected)


def test_the_sigmoid_is_accurate_even_where_it_is_tiny():
    """Evolved rates of 100,000 multiply those tiny values, so an absolute bound would not do."""
    nets = np.linspace(-25, 25, 200_001, dtype=np.float32)
    np.testing.assert_allclose(sigmoids(nets), reference.sigmoid(np.float64(nets)), rtol=3e-6)
    np.testing.assert_allclose(sigmoids(nets), reference.sigmoid(np.float64(nets)), rtol=0, atol=4e-7)


def test_the_sigmoid_is_a_probability_whatever_it_is_given():
    values = sigmoids([-np.inf, -3e38, -100, 0, 100, 3e38, np.inf, np.nan])
    np.testing.assert_allclose(values[:-1], [0, 0, 0, 0.5, 1, 1, 1], rtol=0, atol=1e-11)
    assert 0 <= values[-1] <= 1


def test_exp_and_log_are_accurate():
    x = np.concatenate([np.linspace(-690, 690, 20_000), np.geomspace(1e-300, 2, 2000)])
    results = np.empty((3, len(x)))
    exp_exp10_log(x, results)
    np.testing.assert_allclose(results[:2], [np.exp(x), 10 ** (x / 10)], rtol=2e-13)
    np.testing.assert_allclose(results[2], np.log(np.abs(x)), rtol=1e-14, atol=1e-15)


def test_exp_stays_finite_and_a_gene_of_zero_is_exactly_one():
    assert 0 <= maths.exp(-1e12) < 1e-300
    assert 1e300 < maths.exp(1e12) < np.inf
    assert plain_values(np.zeros((1, 1))) == 1


@pytest.mark.parametrize(("beta", "tau"), [(0.01, 9.5), (1, 1), (30, 4), (1e-8, 0.01), (1e4, 1e4)])
def test_the_plasticity_that_is_drawn_is_the_one_that_is_lived(beta, tau):
    expected = reference.plasticity(beta, tau, np.arange(61))
    np.testing.assert_allclose([plasticity(beta, tau, age) for age in range(61)], expected, rtol=1e-10)
    np.testing.assert_allclose(plasticity_curves([beta], [tau], np.arange(61))[0], expected, rtol=1e-10)
