"""Probing and lesioning one What/Where network."""

from dataclasses import replace

import numpy as np
import pytest

from evocore import InputError, Run
from evocore.what_where import task
from evocore.what_where.inspection import Network
from evocore.what_where.task import BOTH, WHAT, WHERE


@pytest.fixture(scope="module")
def modular():
    """A taught network with 14 What units and 4 Where units."""
    frame = Run.start("what-where-learning", 1, {"population": 4, "architecture": "design"}).frame()
    return Network.of(frame, frame.ranking[0])


@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        ("what-where-weights", {}),
        ("what-where-weights", {"biases": True, "shape_set": 7, "initial_range": 100}),
        ("what-where-learning", {"epochs": 20}),
        ("what-where-learning", {"epochs": 5, "weights": "baldwinian"}),
    ],
)
def test_every_copy_has_the_errors_that_the_run_gave_it(preset, settings):
    run = Run.start(preset, 3, {"population": 19, **settings})
    run.advance(3)
    errors = [Network.of(run.frame(), index).errors for index in range(19)]
    np.testing.assert_allclose(errors, run.state["errors"], rtol=1e-3, atol=1e-3)


def test_a_diverged_network_has_the_worst_error_and_fails_every_pattern():
    frame = Run.start("what-where-learning", 1, {"population": 2, "epochs": 0}).frame()
    state = {**frame.state, "learned": frame.state["learned"] * 0, "diverged": np.array([True, True])}
    network = Network.of(replace(frame, state=state), 0)
    assert network.errors.tolist() == [task.WORST_ERROR] * 2
    assert network.failures.all()


@pytest.mark.parametrize(("lesioned", "spared"), [(WHAT, WHERE), (WHERE, WHAT)])
def test_lesioning_a_module_ruins_its_own_task_and_spares_the_other(modular, lesioned, spared):
    damaged = modular.lesioned(modular.module(lesioned))
    assert damaged.errors[spared] == modular.errors[spared]
    assert damaged.errors[lesioned] > modular.errors[lesioned] + 20
    assert damaged.failures[lesioned].sum() == 72  # One answer is left, which is right one time in nine.
    assert damaged.lesioned(()).errors.tolist() == modular.errors.tolist()


def test_a_units_lesion_costs_nothing_in_the_task_that_it_does_not_feed(modular):
    costs = np.array([modular.lesioned([unit]).errors - modular.errors for unit in range(18)])
    assert np.array_equal(costs != 0, modular.expressed)
    assert modular.module(BOTH) == frozenset()


def test_failures_are_laid_out_by_task_shape_and_position(modular):
    damaged = modular.lesioned([0, 1, 2, 3, 4, 17])
    for pattern, retina in enumerate(modular.shapes.retinas):
        shape, position = divmod(pattern, 9)
        wrong = damaged.activity(retina)[1].argmax(axis=1) != (shape, position)
        assert damaged.failures[:, shape, position].tolist() == wrong.tolist()
    assert 0 < damaged.failures.sum() < 162


def test_a_receptive_field_says_how_each_cell_drives_its_unit(modular):
    dark, lit = np.zeros((2, 5, 5))
    lit[1, 3] = 1
    before, after = (modular.activity(retina.ravel())[0] for retina in (dark, lit))
    drive = np.log(after / (1 - after)) - np.log(before / (1 - before))
    np.testing.assert_allclose(drive, modular.receptive_fields[:, 1, 3], atol=1e-6)


def test_scribbling_on_a_copy_leaves_the_run_alone():
    run = Run.start("what-where-weights", 1, {"population": 4})
    digest, network = run.digest, Network.of(run.frame(), 0)
    network.parameters[:], network.architecture[:] = 9, BOTH
    assert run.digest == digest


def test_what_cannot_be_probed_is_refused_by_name(modular):
    with pytest.raises(InputError, match="individual must be a whole number from 0 to 1"):
        Network.of(Run.start("what-where-weights", 1, {"population": 2}).frame(), 2)
    with pytest.raises(InputError, match="Only a What/Where network"):
        Network.of(Run.start("plasticity-ss", 1, {"population": 2}).frame(), 0)
    with pytest.raises(InputError, match="unit must be a whole number from 0 to 17"):
        modular.lesioned([18])
