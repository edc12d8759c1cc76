"""Replaying one life of the plasticity experiment, and trying it otherwise."""

from dataclasses import replace

import numpy as np
import pytest

from evocore import Cancelled, Crew, InputError, Run
from evocore.plasticity import inspection
from evocore.plasticity.inspection import Individual, answers, switched_off
from evocore.plasticity.task import BETA, LIFETIME, MOMENTUM, PATTERNS_PER_YEAR, TOLERANCE


@pytest.fixture(scope="module", params=[False, True], ids=["from 0", "centred"])
def run(request):
    run = Run.start("plasticity-g1", 5, {"population": 19, "centred": request.param, "head_start": True})
    run.advance(6)
    return run


@pytest.fixture(scope="module")
def fittest(run):
    return Individual.of(run.frame(), run.frame().ranking[0])


def assert_replays(frame, index):
    life, state = Individual.of(frame, index).replay(), frame.state
    age = state["age"][index]
    assert life.errors[age - 1] == state["errors"][index]
    assert life.errors[: min(age, LIFETIME)].tolist() == state["errors_by_age"][index, :age].tolist()
    assert life.weights[age].tobytes() == state["weights"][index].tobytes()
    assert life.boundaries[age].circle == tuple(state["circle"][index].tolist())
    assert [len(points) for points in life.mistakes] == life.errors.tolist()


def test_every_replay_is_the_life_of_the_run_bit_for_bit(run):
    digest = run.digest
    for index in range(19):
        assert_replays(run.frame(), index)
    assert run.digest == digest


def test_steady_state_lives_replay_at_any_age():
    run = Run.start("plasticity-ss", 2, {"population": 10, "old_age_deaths": 0, "head_start": True})
    run.advance(90)
    ages = run.state["age"]
    assert ages.min() < LIFETIME < ages.max()
    for index in (ages.argmin(), ages.argmax()):
        assert_replays(run.frame(), index)
        assert Individual.of(run.frame(), index).replay().years == max(ages[index], LIFETIME)


@pytest.mark.parametrize("preset", ["plasticity-ss", "plasticity-size"])
def test_lives_replay_through_live_changes_of_the_world(preset):
    run = Run.start(preset, 2, {"population": 9, "change_rate": 0.1})
    for change in ({"boundary": "ring"}, {"points": "moons", "label_noise": 0.1}, {"boundary": "half-plane"}):
        run.advance(3)
        run.change(**change)  # The last has yet to act.
    for index in range(9):
        assert_replays(run.frame(), index)


def test_a_circle_that_is_moved_in_mid_life_leaves_the_years_before_alone(fittest):
    lived, moved = fittest.replay(), fittest.with_circle(0.25, 0.75, 0.25, age=30).replay()
    assert np.array_equal(lived.weights[:31], moved.weights[:31])
    assert (lived.changes, moved.changes, fittest.with_change(12).replay().changes) == ([], [30], [12])
    assert [each.circle for each in moved.boundaries[30:]] == [lived.circle] + [(0.25, 0.75, 0.25)] * 30
    assert moved.errors[30] > lived.errors[30]


def test_an_endless_life_is_replayed_only_so_far(fittest, monkeypatch):
    monkeypatch.setattr(inspection, "MAX_YEARS", 70)
    assert replace(fittest, age=10**6).replay().years == 70


def test_the_mistakes_of_a_network_that_has_stopped_learning_are_where_its_answers_are_wrong(fittest):
    genes = fittest.with_plasticity(1e-8, 0.5).genes
    genes[inspection.GENES.index("decay")] = -14
    life = replace(fittest, genes=genes).replay()
    (x, y), circle = life.mistakes[-1].T, life.circle
    inside = np.hypot(x - circle.x, y - circle.y) < circle.radius
    assert 0 < len(x) < PATTERNS_PER_YEAR
    assert (np.abs(answers(life.weights[-1], x, y, fittest.settings.origin) - inside) > TOLERANCE - 0.01).all()


def test_another_plasticity_changes_the_life_from_its_second_year(fittest):
    other = fittest.with_plasticity(2.0, 1.0)
    assert (other.beta, other.tau) == pytest.approx((2, 1))
    assert other.plasticity([0, 1]).tolist() == pytest.approx([1, 2 - np.exp(-1)])
    lived, tried = fittest.replay(), other.replay()
    assert np.array_equal(lived.weights[:2], tried.weights[:2])
    assert not np.array_equal(lived.weights[2], tried.weights[2])


def test_another_circle_is_learned_from_the_same_first_weights(fittest):
    life = fittest.with_circle(0.25, 0.75, 0.25).replay()
    assert life.circle == (0.25, 0.75, 0.25)
    assert np.array_equal(life.weights[0], fittest.replay().weights[0])
    assert answers(life.weights[-1], [0.25, 0.75], [0.75, 0.25], fittest.settings.origin).round().tolist() == [1, 0]


def test_a_diverging_life_says_when_and_then_gets_everything_wrong(fittest):
    genes = fittest.genes.copy()
    genes[MOMENTUM] = 0.5
    life = replace(fittest, genes=genes).replay()
    assert life.diverged_in == 1
    assert np.isfinite(life.weights).all()
    assert all(np.isfinite(points).all() and len(points) == PATTERNS_PER_YEAR for points in life.mistakes)


def test_other_lives_differ_from_each_other_and_repeat_with_the_seed(fittest):
    lives = fittest.other_lives(3)
    assert len(np.unique(lives, axis=0)) == 3
    assert np.array_equal(lives, replace(fittest, key=1).other_lives(5)[:3])
    assert not np.array_equal(lives, fittest.other_lives(3, seed=2))


def test_switching_off_leaves_every_other_gene(run):
    genes = switched_off(run.state)["genes"]
    assert np.array_equal(genes[:, :BETA], run.state["genes"][:, :BETA])
    assert (Individual(genes[0], 0, run.settings).plasticity(range(LIFETIME)) == 1).all()
    assert run.state["genes"][:, BETA].all()


def test_a_replay_can_be_cancelled(fittest):
    crew = Crew(1)
    crew.cancel()
    with pytest.raises(Cancelled):
        fittest.replay(crew)


def test_impossible_trials_are_refused_by_name(fittest):
    for beta, tau, name in ((0, 1, "beta"), (float("nan"), 1, "beta"), (1, 1e9, "tau")):
        with pytest.raises(InputError, match=f"{name} must be from"):
            fittest.with_plasticity(beta, tau)
    with pytest.raises(InputError, match="unit square"):
        fittest.with_circle(2, 0, 0.1)
    with pytest.raises(InputError, match="Only a plasticity network"):
        Individual.of(Run.start("what-where-weights", 1, {"population": 2}).frame(), 0)
