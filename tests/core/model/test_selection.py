"""The selection rules that every experiment shares."""

from math import floor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evocore.kernels.compiling import kernel
from evocore.model.selection import DIVERGED_COST, DRIFT, TOURNAMENT, TRUNCATION, Selection, select

COSTS = st.lists(st.integers(0, 9) | st.floats(0, 1000) | st.just(DIVERGED_COST), min_size=2, max_size=70)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)


@kernel
def compiled_select(cost, selection, seed, step):
    return select(cost, selection, seed, step)


def selected(cost, rule, fraction, size=2, step=1):
    return compiled_select(np.array(cost, float), Selection(rule, float(fraction), size), 1, step)


def chances(cost, rule, fraction, size=2):
    """How often each individual is selected, over many steps."""
    picks = np.concatenate([selected(cost, rule, fraction, size, step) for step in range(6000)])
    return np.bincount(picks, minlength=len(cost)) / 6000


@seeded
@given(COSTS, st.sampled_from([TRUNCATION, TOURNAMENT, DRIFT]), st.integers(0, 100), st.integers(2, 50))
def test_the_fraction_is_selected_once_each_and_the_diverged_only_for_want_of_others(cost, rule, percent, size):
    chosen = selected(cost, rule, percent / 100, size).tolist()
    eligible = {i for i, each in enumerate(cost) if each < DIVERGED_COST} or set(range(len(cost)))
    assert len(set(chosen)) == len(chosen) == min(max(1, percent * len(cost) // 100), len(eligible))
    assert set(chosen) <= eligible
    if rule == TRUNCATION:
        assert [cost[i] for i in chosen] == sorted(cost)[: len(chosen)]
    if rule == TOURNAMENT:
        assert min(cost[i] for i in chosen) == min(cost)


def test_a_fraction_is_not_rounded_down_by_binary_arithmetic():
    assert floor(0.29 * 100) == 28
    assert len(selected(range(100), TRUNCATION, 0.29)) == 29


@pytest.mark.parametrize("rule", [TRUNCATION, TOURNAMENT])
def test_ties_fall_at_random(rule):
    np.testing.assert_allclose(chances([1, 1, 1, 1, 1], rule, 0.4), 0.4, atol=0.03)


def test_drift_ignores_fitness():
    np.testing.assert_allclose(chances([1, 2, 3, 4, 5], DRIFT, 0.4), 0.4, atol=0.03)


@pytest.mark.parametrize(
    ("size", "contests_lost"), [(2, [0, 1, 2, 3, 4]), (3, [0, 0, 1, 3, 6]), (50, [0, 0, 0, 0, 10])]
)
def test_the_worst_of_a_random_contest_drops_out(size, contests_lost):
    """Five individuals can meet in ten pairs, or in ten threes."""
    np.testing.assert_allclose(
        1 - chances([1, 2, 3, 4, 5], TOURNAMENT, 0.8, size), np.divide(contests_lost, 10), atol=0.03
    )
