"""The What/Where task, scoring and backpropagation, against the float64 reference."""

import numpy as np
import pytest

from evocore.kernels.compiling import inlined
from evocore.kernels.crew import Crew
from evocore.kernels.lanes import where
from evocore.what_where import lives, task
from evocore.what_where.kernels import learning_kernel, network_table
from evocore.what_where.links import rule
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.shapes import Shapes, shape_set
from reference import streams
from reference import what_where as reference

KEY = -1234567890123456789
ONE_THREAD = Crew(1)
UNEVEN = Shapes.samples()[-1]
"""From no lit cell to nine."""


def population(count, reach, biases=True, units=18):
    random = np.random.default_rng(count)
    table, width = network_table(count, 44 * units + 18), 44 * units + 18 if biases else 43 * units
    table[:count, :width] = random.uniform(-reach, reach, (count, width))
    return table, random.integers(0, 3, (count, units)).astype(np.int8)


def teach(table, architecture, rates, settings, key, crew):
    return lives.teach(table, architecture, rates, settings, settings.goals[0], range(settings.epochs), key, crew)


def errors_of(table, architecture, settings, crew):
    return lives.errors_of(table, architecture, settings, settings.goals[0], crew)


def learning(**changes):
    return WhatWhereSettings(**{"weights": "learned", "biases": True, "epochs": 3} | changes)


def test_the_task_is_the_nine_shapes_at_the_nine_places():
    retinas, targets = reference.task()
    np.testing.assert_array_equal(shape_set(0).retinas, retinas)
    np.testing.assert_array_equal(task.targets(), targets)


@pytest.mark.parametrize("number", [0, 1, 2, 1000])
def test_no_two_patterns_of_a_shape_set_look_alike(number):
    retinas = shape_set(number).retinas
    assert len(np.unique(retinas, axis=0)) == 81
    assert (retinas.sum(axis=1) == 5).all()


@pytest.mark.parametrize(
    ("count", "reach", "biases", "changes"),
    [
        (2, 0.3, False, {}),
        (16, 3, True, {}),
        (37, 3, False, {}),
        (37, 100, True, {}),
        (5, 3, True, {"shape_set": 4}),
        (5, 2, True, {"dark_cell": 0.2, "target_margin": 0.1, "score_targets": True}),
        (5, 1, False, {"dark_cell": 1, "target_margin": 0.1, "shapes": UNEVEN}),
        *((19, 2, True, {"shapes": UNEVEN, "hidden_units": units}) for units in (2, 7, 18, 33, 64)),
    ],
)
def test_scores_match_the_reference(count, reach, biases, changes):
    settings = WhatWhereSettings(biases=biases, **changes)
    table, architecture = population(count, reach, biases, settings.hidden_units)
    errors = errors_of(table, architecture, settings, ONE_THREAD)
    coding = settings.goals[0].grids, settings.dark_cell, settings.target_margin * settings.score_targets
    expected = [reference.errors(table[i], architecture[i], *coding) for i in range(count)]
    np.testing.assert_allclose(errors, expected, rtol=2e-5)


@pytest.mark.parametrize(("what", "where"), [(14, 4), (18, 0), (0, 18), (0, 0), (1, 16)])
def test_a_population_of_one_design_scores_and_learns_like_the_reference(what, where):
    """Links that nobody in a block expresses are skipped, which a mixed population never tries."""
    (table, _), design, settings = population(3, 1), task.design(what, where), learning()
    assert np.bincount(design, minlength=3).tolist() == [what, where, 18 - what - where]
    architecture, start = np.tile(design, (3, 1)), table[2, :810].copy()
    errors = errors_of(table, architecture, settings, ONE_THREAD)
    np.testing.assert_allclose(errors[2], reference.errors(start, design), rtol=2e-5)
    teach(table, architecture, np.ones((3, 3)), settings, KEY, ONE_THREAD)
    np.testing.assert_allclose(table[2, :810], reference.learn(start, design, (1, 1, 1), settings, KEY), atol=1e-4)


@pytest.mark.parametrize(
    ("changes", "rates"),
    [
        pytest.param({}, (4, 1, 1), id="squared error"),
        pytest.param({"biases": False}, (2, 1, 1), id="no biases"),
        pytest.param({"loss": "cross-entropy"}, (0.3, 1, 1), id="cross-entropy"),
        pytest.param({"target_margin": 0.1}, (2, 1, 1), id="margin"),
        pytest.param({"dark_cell": 0.2}, (1, 1, 1), id="grey cells"),
        pytest.param({"dark_cell": 1, "biases": False}, (0.5, 1, 1), id="dark on light"),
        pytest.param({"slope_offset": 0.05}, (1, 1, 1), id="slope offset"),
        pytest.param({"loss": "cross-entropy", "target_margin": 0.2, "biases": False}, (0.3, 1, 1), id="all at once"),
        pytest.param({"shape_set": 3}, (2, 1, 1), id="other shapes"),
        pytest.param({"shapes": UNEVEN}, (2, 1, 1), id="any number of cells"),
        pytest.param({"hidden_units": 2}, (2, 1, 1), id="fewest units"),
        pytest.param({"hidden_units": 64, "shapes": UNEVEN, "biases": False}, (0.5, 1, 1), id="most units"),
        pytest.param({"what_weight": 2.5, "where_weight": 0.2, "slope_offset": 0.02}, (1, 1, 1), id="weighted tasks"),
        pytest.param({"what_weight": 0, "loss": "cross-entropy"}, (0.3, 1, 1), id="one task dropped"),
        pytest.param({"epochs": 30}, (1, 0.2, 12), id="falling s(t), over more than one leg"),
        pytest.param({"epochs": 4}, (0.5, 3, 2), id="rising s(t)"),
        pytest.param({"epochs": 0}, (4, 1, 1), id="no epochs"),
    ],
)
def test_backpropagation_matches_the_reference(changes, rates):
    settings = learning(**changes)
    table, architecture = population(19, 0.5, settings.biases, settings.hidden_units)
    width = task.parameter_count(settings.hidden_units)
    start, own_rates = table[:, :width].copy(), np.tile(np.float64(rates), (19, 1))
    own_rates[:, (0, 2)] *= np.linspace(0.5, 1, 19)[:, None]
    assert not teach(table, architecture, own_rates, settings, KEY, ONE_THREAD).any()
    for i in (0, 7, 18):
        shapes = settings.goals[0].grids
        expected = reference.learn(start[i], architecture[i], own_rates[i], settings, KEY, shapes)
        np.testing.assert_allclose(table[i, :width], expected, atol=2e-4)
        unexpressed = ~reference.expressed(architecture[i])
        assert (reference.parts(table[i])[1] == reference.parts(start[i])[1])[unexpressed].all()


def test_a_whole_default_life_ends_with_the_references_errors():
    """Late in life most outputs are saturated, which the short comparisons never reach."""
    table, architecture = population(2, 0.3)
    architecture[0], settings, rates = task.design(14, 4), learning(epochs=150), np.array([[2.0, 1, 1]] * 2)
    expected = reference.learn(table[0, :810], architecture[0], rates[0], settings, KEY)
    teach(table, architecture, rates, settings, KEY, ONE_THREAD)
    errors = errors_of(table, architecture, settings, ONE_THREAD)[0]
    np.testing.assert_allclose(errors, reference.errors(expected, architecture[0]), rtol=0.01)
    assert errors[1] < 1


@inlined
def never_negative(block, k, weight):
    return where(weight < 0.0, 0.0, weight)


@inlined
def keep_a_share(block, epoch):
    """Of the first weight. The share is in the column after the network."""
    block.w[0] = block.w[0] * block.w[810]


def test_a_rule_for_links_composes_with_backpropagation(monkeypatch):
    monkeypatch.setattr(rule, "learn", learning_kernel(never_negative, keep_a_share))
    (table, architecture), settings = population(2, 0.5), learning(epochs=1)
    table[:, :810], table[:2, 810] = np.abs(table[:, :810]), (0.5, 0.25)
    expected, (retinas, targets) = np.float64(table[1, :810]), reference.task()
    teach(table, architecture, np.ones((2, 3)), settings, KEY, ONE_THREAD)
    for pattern in streams.permutation(streams.draw(KEY, 0), 81):
        links = reference.expressed(architecture[1])
        expected -= reference.gradient(expected, links, retinas[pattern], targets[pattern], False)
        expected[:774] = expected[:774].clip(0)
    expected[0] *= 0.25
    assert (expected[:774] == 0).any()
    np.testing.assert_allclose(table[1, :811], [*expected, 0.25], atol=1e-4)


def test_learning_depends_on_neither_neighbours_nor_threads():
    (table, architecture), settings = population(37, 0.5), learning(epochs=60)
    alone = network_table(1, 810)
    alone[0] = table[20]
    with Crew(3) as crew:
        teach(table, architecture, np.ones((37, 3)), settings, KEY, crew)
    teach(alone, architecture[20:21], np.ones((1, 3)), settings, KEY, ONE_THREAD)
    np.testing.assert_array_equal(alone[0], table[20])


def test_a_learner_that_overflows_is_reported_left_finite_and_harms_no_neighbour():
    (table, architecture), settings = population(3, 0.5), learning(loss="cross-entropy")
    expected = reference.learn(table[2, :810], architecture[2], (0.1, 1, 1), settings, KEY)
    rates = np.array([(0.1, 1, 1), (1e38, 1, 1), (0.1, 1, 1)])
    assert teach(table, architecture, rates, settings, KEY, ONE_THREAD).tolist() == [False, True, False]
    assert np.isfinite(table).all()
    np.testing.assert_allclose(table[2, :810], expected, atol=1e-4)
