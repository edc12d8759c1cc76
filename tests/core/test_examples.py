"""The shipped examples are what their commands make."""

import numpy as np
import pytest

from evocore import Run
from evocore.examples import examples, open_example
from evocore.making_examples import recipes
from evocore.runs.snapshot.writing import COMPACT_REPLAY_SECONDS

RECIPES = {condition.name: (condition, title) for condition, title in recipes()}


def test_there_is_one_for_each_recipe():
    assert set(examples()) == set(RECIPES), "Run `python -m evocore.making_examples`."


def test_together_they_are_under_ten_megabytes():
    """Every remake stays in every clone."""
    assert sum(each.path.stat().st_size for each in examples().values()) < 10**7


@pytest.mark.parametrize("name", RECIPES)
def test_an_example_begins_as_its_command_does(name):
    (condition, title), example = RECIPES[name], open_example(name)
    assert (example.title, example.step, example.replayable) == (title, condition.steps, True)
    assert (examples()[name].command, example.settings) == (condition.command(1), condition.settings)
    assert (examples()[name].settings, examples()[name].steps) == (condition.settings, condition.steps)
    fresh = Run.start(condition.preset, 1, condition.changes)
    fresh.advance(1)
    np.testing.assert_allclose(fresh.frame().history, example.frame().history[:2], rtol=1e-9)


@pytest.mark.parametrize("name", RECIPES)
def test_an_example_rewinds_from_a_checkpoint_nearby(name):
    example = open_example(name)
    stored = example.checkpoints
    assert np.diff(stored).max() * example.experiment.step_seconds(example.settings) <= 1.02 * COMPACT_REPLAY_SECONDS
    example.seek(stored[-2] + 1)  # Refused, if the replay strays from the history.
    assert example.replayable


@pytest.mark.parametrize("name", [name for name in RECIPES if "g1g" in name])
def test_the_two_stage_schemes_reach_their_second_stage(name):
    assert open_example(name).stats["stage"] == 2
