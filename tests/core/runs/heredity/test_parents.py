"""The parents that an experiment names are those from whom its children really inherit."""

import numpy as np
import pytest

from evocore import Run
from evocore.kernels.crew import Crew
from evocore.model.heredity import ONE_PARENT, SURVIVOR, child_counts
from evocore.runs.heredity.parents import heredity_of, next_parents

CASES = [
    ("what-where-weights", {}),
    ("what-where-weights", {"recombination": "gene", "duplication_rate": 0.5, "biases": True}),
    ("what-where-learning", {"epochs": 1, "weights": "lamarckian", "evolve_learning": True, "recombination": "unit"}),
    ("what-where-development", {"epochs": 1, "recombination": "unit"}),
    ("what-where-constraints", {"epochs": 1, "recombination": "gene"}),
    ("what-where-constraints", {"epochs": 1, "link_rule": "signs"}),
    ("what-where-pruning", {"epochs": 1}),
    ("plasticity-ss", {"old_age": 1}),
    ("plasticity-g1", {"single_rate": True, "age_dependent": False}),
    ("plasticity-size", {"first_units": 30}),
]


@pytest.mark.parametrize("rule", ["truncation", "tournament", "none"])
@pytest.mark.parametrize(("preset", "settings"), CASES)
def test_without_mutation_every_gene_comes_from_the_parents_named(preset, settings, rule):
    run = Run.start(preset, 3, settings | {"population": 15, "selection": rule, "selected_fraction": 0.4}, Crew(1))
    run.advance(2)
    part, before, parents = heredity_of(run.experiment), run.state, next_parents(run.frame())
    run.change(**part.without_mutation(run.settings).differences(run.settings))
    assert np.array_equal(next_parents(run.frame()), parents)
    run.advance()
    first, second = parents[:, 0], np.where(parents[:, 1] < 0, *parents.T)
    for genes in part.genes(run.settings):
        child, old = genes.of(run.state), genes.of(before, passed_on=True)
        if genes.blended:
            assert np.all((child - old[first]) * (child - old[second]) <= 1e-20)
        else:
            assert np.all((child == old[first]) | (child == old[second]))
        assert np.any(child != old[first]) == np.any(parents[:, 1] >= 0)


def test_survivors_are_not_their_own_children_and_nobody_counts_twice():
    parents = np.array([[0, SURVIVOR], [0, 0], [0, 3], [2, ONE_PARENT]])
    assert child_counts(parents).tolist() == [2, 0, 1, 1]
