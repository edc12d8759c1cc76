"""A population on fresh circles, beside one that evolved the other way and its own genes without s(t)."""

import numpy as np
import pytest

from evocore import InputError, Run
from evocore.examples import open_example
from evocore.model.experiment import digest
from evocore.plasticity.comparison import EXAMPLE, POPULATION, SWITCHED_OFF, compare
from evocore.plasticity.evaluation import evaluate
from evocore.plasticity.task import BETA


@pytest.mark.parametrize("scheme", ["ss", "g1", "g1g1", "g1g2"])
@pytest.mark.parametrize("age_dependent", [True, False])
def test_a_shipped_examples_twin_is_shipped_too(scheme, age_dependent):
    run = open_example(f"plasticity-{scheme}" + "-constant" * (not age_dependent))
    first = next(compare(run.frame(), circles=1, switch_off=True))
    example = first.frames[EXAMPLE]
    assert (example.settings.scheme, example.settings.age_dependent) == (scheme, not age_dependent)
    assert example.state["genes"][:, BETA].any() != age_dependent
    assert (SWITCHED_OFF in first.frames) == age_dependent
    assert example.step == run.step


def test_any_other_twin_evolves_as_long_through_the_same_changes_unless_it_is_at_hand():
    runs = [Run.start("plasticity-g1", 7, {"population": 3, "age_dependent": way}) for way in (True, False)]
    for run in runs:
        for change in ({"gene_mutation_size": 0.5}, {"painting": "01"}, {"boundary": "ring"}):
            run.change(**change)
            run.advance(2)
        run.seek(4)
    own, twin = (run.frame() for run in runs)
    stranger = Run.start("plasticity-g1", 7, {"population": 3, "age_dependent": False})
    stranger.advance(4)
    *_, last = compare(own, circles=1, at_hand=[own, stranger.frame()])
    assert digest(last.frames[EXAMPLE].state) == digest(twin.state)
    assert next(compare(own, circles=1, at_hand=[own, twin])).frames[EXAMPLE] is twin


def test_each_result_is_an_ordinary_evaluation_on_the_runs_own_kind_of_circles():
    run = Run.start("plasticity-g1", 7, {"population": 3, "radius_min": 0.05, "radius_max": 0.1})
    digest, steps = run.digest, list(compare(run.frame(), circles=1, switch_off=True))
    last = steps[-1]
    assert [step.progress[0] for step in steps] == sorted({step.progress[0] for step in steps})
    assert last.progress[0] == last.progress[1]
    for name, frame in last.frames.items():
        expected = evaluate(frame.state, run.settings.changed({"population": frame.settings.population}), 7, 1)
        assert np.array_equal(last.results[name].mean_by_age, expected.mean_by_age)
    on, off = last.results[POPULATION].mean_by_age, last.results[SWITCHED_OFF].mean_by_age
    assert on[0] == off[0]  # s(0) is 1, and both meet the same circles.
    assert not np.array_equal(on, off)
    assert run.digest == digest


def test_only_plasticity_has_circles():
    with pytest.raises(InputError, match="Only a plasticity population"):
        next(compare(Run.start("what-where-weights", 1, {"population": 2}).frame()))
