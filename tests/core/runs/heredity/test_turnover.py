"""What is told of one step is what happened at it."""

import numpy as np
import pytest

from evocore import Crew, Run
from evocore.model.experiment import digest
from evocore.runs.heredity.replay import Replay
from evocore.runs.heredity.turnover import family, turnover


def ran(preset, steps, **settings):
    run = Run.start(preset, 4, {"population": 20} | settings, Crew(1))
    states = [run.state]
    for _ in range(steps):
        run.advance()
        states.append(run.state)
    return run, states


@pytest.mark.parametrize("size", [2, 5, 50])
def test_each_contest_is_lost_by_its_worst_and_the_rest_are_the_parents(size):
    run, states = ran("what-where-weights", 3, selection="tournament", tournament_size=size)
    told = turnover(Replay(run.snapshot()), 3, run.crew)
    left, cost = set(range(20)), states[2]["cost"]
    for seats in told.contests:
        met = seats[seats >= 0]
        assert len(set(met) & left) == len(met) == min(size, len(left))
        assert cost[met[0]] == cost[met].max()
        left.remove(met[0])
    assert left == set(told.selected) == set(run.state["parent"])
    assert digest(told.after) == run.digest


def test_in_the_steady_state_the_dead_are_the_losers_the_diverged_and_some_of_the_old():
    run, states = ran("plasticity-ss", 8, old_age=4, old_age_deaths=0.5)
    told = turnover(Replay(run.snapshot()), 8, run.crew)
    assert len(told.died_of_age)
    assert np.all(states[7]["age"][told.died_of_age] > 4)
    diverged = np.flatnonzero(states[7]["diverged"])
    assert (
        sorted([*told.contests[:, 0], *told.died_of_age, *diverged]) == np.flatnonzero(run.state["age"] == 1).tolist()
    )
    assert np.array_equal(told.mutations(told.genes[0]).any(axis=1), told.born)


def test_mutations_are_what_sets_an_only_parents_child_apart():
    run, states = ran("what-where-weights", 2)
    told = turnover(Replay(run.snapshot()), 2, run.crew)
    for genes in told.genes:
        assert np.array_equal(
            told.mutations(genes) != 0, genes.of(states[2]) != genes.of(states[1])[run.state["parent"]]
        )
    assert np.array_equal(told.unmutated["errors"], run.state["parent_errors"])


@pytest.mark.parametrize(("preset", "steps"), [("what-where-weights", 4), ("plasticity-ss", 25), ("plasticity-g1", 4)])
def test_a_child_is_among_its_parents_children_and_is_found_at_its_birth(preset, steps):
    run, states = ran(preset, steps, population=6, selected_fraction=0.7)
    replay = Replay(run.snapshot())
    for place in range(6):
        found = family(replay, steps, place, run.crew)
        genes = found.genes[0]
        assert np.array_equal(genes.of(states[found.own.step])[place], genes.of(run.state)[place])
        assert (found.followed_to, found.died) == (steps, False)
        assert found.birth.born[place] if found.own.step else not found.parents
        for parent in found.parents:
            assert found.own in family(replay, parent.step, parent.place, run.crew).children
