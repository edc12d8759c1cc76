"""The shares behind a Muller plot."""

import numpy as np
import pytest

from evocore import Crew, Run
from evocore.runs.heredity import takeover as module
from evocore.runs.heredity.replay import Replay
from evocore.runs.heredity.takeover import takeover


def ran(steps, seed=1, **settings):
    run = Run.start("what-where-weights", seed, {"population": 40} | settings, Crew(1))
    states = [run.state]
    for _ in range(steps):
        run.advance()
        states.append(run.state)
    return Replay(run.snapshot()), states


@pytest.mark.parametrize("samples", [400, 6])
def test_a_lineage_is_all_who_descend_from_one_founder(samples, monkeypatch):
    monkeypatch.setattr(module, "_MOST_SAMPLES", samples)
    replay, states = ran(45, selection="none", selected_fraction=0.5)
    shares = takeover(replay, 5, 45, None, Crew(1))
    ranks = {5: np.argsort(np.argsort(states[5]["cost"], kind="stable"))}
    for step in range(6, 46):
        ranks[step] = ranks[step - 1][states[step]["parent"]]
    assert shares.steps[[0, -1]].tolist() == [5, 45]
    assert len(shares.steps) <= samples + 3
    assert len(set(np.diff(shares.steps[:-1]))) == 1
    assert np.array_equal(shares.counts[:, :40], [np.bincount(ranks[step], minlength=40) for step in shares.steps])
    assert shares.left.tolist() == [len(set(ranks[step])) for step in shares.steps]


def test_a_genotype_lies_within_the_one_from_which_it_arose():
    replay, states = ran(60)
    shares = takeover(replay, 0, 60, replay.genes[0], Crew(1))
    low, high = shares.edges
    later = np.flatnonzero(shares.within >= 0)
    assert len(later) > 5
    assert np.all(shares.counts.sum(axis=1) == 40)
    assert np.all(low[:, later] >= low[:, shares.within[later]] - 1e-9)
    assert np.all(high[:, later] <= high[:, shares.within[later]] + 1e-9)
    for clan in later:
        assert any((state["architecture"] == shares.genotypes[clan]).all(axis=1).sum() >= 4 for state in states)


def test_drift_is_the_branch_without_selection_and_is_slower_than_a_sweep():
    replay, _ = ran(0, population=100)
    with Crew(1) as crew:
        sweep = takeover(replay, 0, 500, None, crew, until_fixed=True)
        drift = takeover(replay, 0, 30, None, crew, drift=True)
        assert np.array_equal(
            drift.counts, takeover(ran(30, population=100, selection="none")[0], 0, 30, None, crew).counts
        )
    assert sweep.steps[-1] == max(30, 3 * sweep.fixed)
    assert drift.left[sweep.fixed] > 1
