"""Ancestry, trees and lines, against a pedigree that is written down step by step."""

from dataclasses import replace

import numpy as np
import pytest

from evocore import Cancelled, Crew, InputError, Run
from evocore.model import catalogue
from evocore.runs.heredity import descent, replay
from evocore.runs.heredity.descent import family_tree
from evocore.runs.heredity.parents import next_parents
from evocore.runs.heredity.replay import Replay

CASES = {
    "weights": ("what-where-weights", {"population": 12, "selected_fraction": 0.5, "swap_every": 7, "hidden_units": 7}),
    "sexual": ("what-where-weights", {"population": 9, "recombination": "unit", "biases": True}),
    "learning": ("what-where-learning", {"population": 6, "epochs": 1, "evolve_learning": True}),
    "steady": ("plasticity-ss", {"population": 8, "old_age": 3}),
}


def recorded(preset, settings, steps=40):
    """A run with some changes and hardly a checkpoint, its states, and the parents at each step after 0."""
    run = Run.start(preset, 2, settings, Crew(1))
    run.memory_budget = 0
    states, parents = [run.state], []
    for step in range(steps):
        if step in (11, 23):
            run.change(selection="none" if step == 11 else "tournament", selected_fraction=0.6)
        if step == 30 and preset.startswith("what"):
            run.change(shapes=" ".join(["111/010/010", "100/010/001", "111/000/111"] * 3))
        parents.append(next_parents(run.frame()))
        run.advance()
        states.append(run.state)
    return run, states, parents


def walked(parents, place):
    places = [place]
    for pairs in reversed(parents):
        places.append(int(pairs[places[-1], 0]))
    return places[::-1]


@pytest.fixture(scope="module", params=CASES)
def case(request):
    return recorded(*CASES[request.param])


def test_ancestry_follows_the_parent_that_each_state_names():
    run, states, _ = recorded(*CASES["sexual"])
    places = run.ancestry(4)
    assert (len(places), places[-1]) == (41, 4)
    assert [states[step]["parent"][places[step]] for step in range(1, 41)] == places[:-1].tolist()


@pytest.mark.parametrize("budget", [replay.DIARY_BYTES, 300])
def test_ancestry_is_the_same_however_little_memory_it_has(case, budget, monkeypatch):
    monkeypatch.setattr(replay, "DIARY_BYTES", budget)
    run, _, parents = case
    before, reports = (run.digest, run.revision, run.checkpoints), []
    assert run.ancestry(5, lambda *report: reports.append(report)).tolist() == walked(parents, 5)
    assert (run.digest, run.revision, run.checkpoints) == before
    assert reports[-1][0] == reports[-1][1] >= 40


def test_ancestry_after_saving_rewinding_and_branching(case, tmp_path):
    run, _, parents = case
    run.save(tmp_path / "run.evo")
    run = Run.load(tmp_path / "run.evo", Crew(2))
    run.seek(0)
    assert run.ancestry(3).tolist() == [3]
    run.seek(17)
    assert run.ancestry(3).tolist() == walked(parents[:17], 3)
    run.change(selection="truncation")
    own = [*parents[:17], next_parents(run.frame())]
    run.advance()
    assert run.ancestry(3).tolist() == walked(own, 3)


def check_tree(tree, states, parents, individuals):
    for individual in individuals:
        line, places = tree.line(individual), walked(parents, individual)
        assert line.places.tolist() == places
        for column, measure in enumerate(tree.measures):
            assert line.errors[:, column].tolist() == [measure.of(states[t])[i] for t, i in enumerate(places)]
        for heirloom in line.heirlooms:
            assert heirloom.steps[[0, -1]].tolist() == [0, tree.step]
            assert np.array_equal(heirloom.values, [heirloom.genes.of(states[t])[places[t]] for t in heirloom.steps])
    widths = [len(set(level)) for level in zip(*(walked(parents, i) for i in range(tree.population)), strict=True)]
    assert tree.founders == widths[0]
    assert tree.common == (widths.count(1) - 1 if 1 in widths else None)


def test_a_tree_holds_everyones_line_and_the_last_common_ancestor(case):
    run, states, parents = case
    tree = family_tree(Replay(run.snapshot()), 0, run.crew)
    check_tree(tree, states, parents, range(tree.population))


def test_a_tree_past_its_budget_keeps_one_line_and_still_finds_the_common_ancestor(case, monkeypatch):
    monkeypatch.setattr(descent, "CROWN_BYTES", 0)
    monkeypatch.setattr(replay, "DIARY_BYTES", 1)
    run, states, parents = case
    tree = family_tree(Replay(run.snapshot()), 2, run.crew)
    assert (tree.covers(2), tree.covers(1)) == (True, False)
    check_tree(tree, states, parents, [2])


def test_a_tree_grows_from_an_earlier_one_without_replaying_its_steps(case):
    run, states, parents = case
    run, tree = Run(run.snapshot(), run.crew), None
    for step in (30, 33, 12, 0, 40):
        run.seek(step)
        reports = []
        tree = family_tree(Replay(run.snapshot()), 0, run.crew, lambda done, _: reports.append(done), tree)  # noqa: B023
        check_tree(tree, states, parents[:step], range(tree.population))
        assert step != 33 or max(reports) == 3


def test_a_mutation_that_stuck_is_the_last_change_of_a_gene_and_came_from_neither_parent():
    run, states, parents = recorded(*CASES["sexual"])
    line = family_tree(Replay(run.snapshot()), 0, run.crew).line(0)
    genes, expected = line.heirlooms[0].values, []
    for unit in range(genes.shape[1]):
        if steps := [step for step in range(1, 41) if genes[step, unit] != genes[step - 1, unit]]:
            father = parents[steps[-1] - 1][line.places[steps[-1]], 1]
            novel = states[steps[-1] - 1]["architecture"][father, unit] != genes[-1, unit]
            expected.append((steps[-1], unit, novel))
    assert line.heirlooms[0].lasting == sorted(expected)
    assert {novel for _, _, novel in expected} == {True, False}


@pytest.mark.parametrize("individual", [-1, 12, 1.5, "3", True])
def test_a_place_outside_the_population_is_refused(individual):
    with pytest.raises(InputError, match="individual must be a whole number from 0 to 11"):
        Run.start(*CASES["weights"][:1], settings=CASES["weights"][1]).ancestry(individual)


def test_it_can_be_cancelled(case):
    run = Run(case[0].snapshot(), Crew(1))
    with pytest.raises(Cancelled):
        run.ancestry(0, lambda *_: run.crew.cancel())


def test_a_history_that_replay_does_not_repeat_has_no_ancestry(case):
    with pytest.raises(InputError, match="other arithmetic"):
        Run(replace(case[0].snapshot(), seed=99)).ancestry(0)


def test_an_experiment_without_heredity_says_so(monkeypatch):
    run = Run.start("plasticity-ss", settings={"population": 2})
    monkeypatch.setitem(
        catalogue.descriptors(), "plasticity", replace(catalogue.descriptor("plasticity"), heredity=None)
    )
    with pytest.raises(InputError, match="does not say who descends from whom"):
        run.ancestry(0)
