"""Watching one network learn."""

import numpy as np
import pytest

from evocore import Crew, InputError, Run
from evocore.what_where.learner import MOST_MOMENTS, Learner
from evocore.what_where.task import WORST_ERROR, design
from reference import what_where as reference


def frame_after(steps, **settings):
    run = Run.start("what-where-learning", 3, {"population": 19, "epochs": 30} | settings, Crew(1))
    run.advance(steps)
    run.change(shapes="set 9", epochs=7, what_weight=2)  # Yet to act.
    return run.frame()


@pytest.mark.parametrize(
    ("steps", "settings"),
    [
        (0, {}),
        (2, {"biases": False, "loss": "cross-entropy", "hidden_units": 5}),
        (2, {"weights": "baldwinian", "swap_every": 2, "where_weight": 0.5}),
        (2, {"weights": "lamarckian", "recombination": "unit"}),
        (1, {"evolve_learning": True, "age_dependent": True}),
        (1, {"initial_range": 0, "architecture": "design", "architecture_mutation_rate": 0.01}),
        (1, {"epochs": 0}),
        (0, {"epochs": 1234, "population": 2, "hidden_units": 2}),
    ],
)
def test_a_replay_ends_bit_for_bit_at_the_runs_own_network(steps, settings):
    frame = frame_after(steps, **settings)
    for individual in {0, 9 % frame.settings.population, frame.settings.population - 1}:
        schooling = Learner.of(frame, individual).replay()
        assert schooling.parameters[-1].tobytes() == frame.state["learned"][individual].tobytes()
        assert schooling.errors[-1].tobytes() == frame.state["errors"][individual].tobytes()
        assert len(schooling.epochs) == min(settings.get("epochs", 30), MOST_MOMENTS) + 1


def test_an_altered_network_at_any_epoch_is_the_references():
    learner = Learner.of(frame_after(1), 2).with_architecture(design(14, 4))
    settings, schooling = learner.settings.changed({"epochs": 2}), learner.replay()
    expected = reference.learn(learner.born.parameters, design(14, 4), learner.rates, settings, learner.key)
    np.testing.assert_allclose(schooling.network(2).parameters, expected, atol=2e-4)
    np.testing.assert_allclose(schooling.errors[2], schooling.network(2).errors, rtol=1e-4)
    with pytest.raises(InputError, match="needs 18 genes"):
        learner.with_architecture(design(1, 1, 2))


def test_a_network_that_never_learns_is_taught_from_its_inherited_weights():
    frame = Run.start("what-where-weights", 1, {"population": 2}).frame()
    errors = Learner.of(frame, 1).replay().errors
    assert errors[0].tobytes() == frame.state["errors"][1].tobytes()
    assert errors[-1].sum() < errors[0].sum() / 4


def test_a_learner_that_overflows_stays_lost():
    learner = Learner.of(frame_after(0, loss="cross-entropy"), 0)
    learner.rates[0] = 1e38
    schooling = learner.replay()
    assert not schooling.diverged[0]
    assert schooling.network().errors.tolist() == schooling.errors[-1].tolist() == [WORST_ERROR] * 2
