"""The random streams: that they are the reference's, evenly spread, and independent of one another.

Seeds are fixed, and bounds are about five standard errors.
"""

from itertools import product
from statistics import NormalDist

import numpy as np
import pytest

from evocore.kernels import streams
from evocore.kernels.compiling import kernel
from evocore.kernels.lanes import LANES, lane_numbers, store
from evocore.kernels.streams import below, draw, gaussian, shuffle_into, stream, stream_key, uniform, words
from reference import plasticity
from reference import streams as reference


@kernel
def sample(key, draws, uniforms, dice, gaussians, orders):
    for k in range(len(draws)):
        draws[k], uniforms[k], dice[k] = draw(key, k), uniform(key, k), below(key, k, 6)
        gaussians[k] = gaussian(draws[k])
        shuffle_into(orders[k], draws[k])


@kernel
def fill_with_words(key, results):
    for k in range(0, len(results), LANES):
        store(results, k, words(key, key >> 32, lane_numbers() + k))


@kernel
def first_uniforms(place, axis, results):
    """Of the streams whose seed, purpose, step or individual counts up from zero."""
    for k in range(len(results)):
        place[axis] = k
        results[k] = uniform(stream(place[0], place[1], place[2], place[3]), 0)


def samples(key, count):
    made = {name: np.zeros(count, kind) for name, kind in zip("duig", (np.int64, float, np.int64, float), strict=True)}
    made["o"] = np.zeros((count, 4), np.int64)
    sample(key, *made.values())
    return dict(zip(("draws", "uniforms", "dice", "gaussians", "orders"), made.values(), strict=True))


def words_of(key, count):
    results = np.empty(count, np.uint32)
    fill_with_words(key, results)
    return results


def assert_even(cells, count):
    """By chi-squared, which also catches a spread that is too even to be random."""
    observed = np.bincount(np.int64(cells).ravel(), minlength=count)
    chi_squared = ((observed - observed.mean()) ** 2 / observed.mean()).sum()
    assert len(observed) == count
    assert abs(chi_squared - (count - 1)) < 5 * np.sqrt(2 * count)


def assert_independent(one, other):
    """Of two sequences from 0 to 1."""
    assert_even(np.floor(one * 32) * 32 + np.floor(other * 32), 1024)


@pytest.mark.parametrize("key", [0, 1, -1, 2**63 - 1, -(2**63), 0x1234_5678_9ABC_DEF0])
def test_streams_are_the_references(key):
    made = samples(key, 32)
    assert made["draws"].view(np.uint64).tolist() == [reference.draw(key, k) for k in range(32)]
    assert made["uniforms"].tolist() == [reference.uniform(key, k) for k in range(32)]
    assert made["orders"].tolist() == [reference.permutation(each, 4) for each in made["draws"]]
    np.testing.assert_array_equal(words_of(key, 32), reference.words(key, 32))


def test_uniforms_dice_and_shuffles_are_even():
    made = samples(3, 200_000)
    assert_even(made["uniforms"] * 1000, 1000)
    assert_independent(made["uniforms"][0::2], made["uniforms"][1::2])
    assert_even(made["dice"], 6)
    assert (np.sort(made["orders"], axis=1) == np.arange(4)).all()
    assert_even(np.unique(made["orders"] @ [64, 16, 4, 1], return_inverse=True)[1], 24)


def test_gaussians_are_standard_normal_into_the_tails():
    values = samples(4, 200_000)["gaussians"]
    assert_even(np.searchsorted([NormalDist().inv_cdf(k / 500) for k in range(1, 500)], values), 500)
    assert values.std() == pytest.approx(1, abs=0.008)
    assert 3.8 < np.abs(values).max() < 6.5


def test_every_part_of_a_key_gives_another_stream():
    places = list(product(range(6), repeat=4))
    assert len({stream_key(*place) for place in places}) == len(places)
    purposes = ("SELECTION", "BREEDING", "LIFE", "TEACHING", "EVALUATION", "INSPECTION")
    assert len({getattr(streams, purpose) for purpose in purposes}) == 6


@pytest.mark.parametrize("axis", range(4), ids=["seeds", "purposes", "steps", "individuals"])
def test_neighbouring_streams_are_independent(axis):
    values = np.empty(100_000)
    first_uniforms(np.ones(4, np.int64), axis, values)
    assert_independent(values[0::2], values[1::2])


@pytest.mark.parametrize("gap", [1, 2, 16, 1024])
def test_words_are_independent_along_a_stream_in_both_halves(gap):
    pairs = words_of(stream_key(1, 0, 0, 0), 2**18).reshape(-1, 2, gap)
    for one, other in product((pairs[:, 0] >> 16, pairs[:, 0] & 0xFFFF), (pairs[:, 1] >> 16, pairs[:, 1] & 0xFFFF)):
        assert_independent(one / 2**16, other / 2**16)


@pytest.mark.parametrize("bit", [0, 31, 32, 62])
def test_words_are_independent_between_keys_that_differ_in_one_bit(bit):
    one, other = (words_of(key, 2**16) / 2**32 for key in (12345, 12345 ^ 1 << bit))
    assert_independent(one, other)


def test_a_lifes_patterns_cover_the_square_evenly_and_never_repeat_a_year():
    years = np.array([plasticity.patterns(stream_key(1, streams.LIFE, 0, 0), age) for age in range(60)])
    assert_independent(years[..., 0], years[..., 1])
    assert_independent(years[0::2, :, 0], years[1::2, :, 0])
    assert len(np.unique(years.reshape(-1, 2), axis=0)) > 71_990
