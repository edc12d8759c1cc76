"""Checkpoints share one memory budget, and lie where they shorten replays most."""

import numpy as np
import pytest

from contract.cases import outcome_after, small_run
from evocore import Run, read_snapshot
from evocore.runs.checkpoints import thinned


def stored_bytes(run):
    states = {id(state): state for branch in run.snapshot().branches for state in branch.checkpoints.values()}
    return sum(array.nbytes for state in states.values() if state.in_memory for array in state.values())


def test_all_branches_share_one_budget():
    run = small_run("what-where-weights", population=30)
    run.memory_budget = 30 * stored_bytes(run)
    for rate in (0.01, 0.02, 0.03):
        run.seek(run.last_step // 2)
        run.change(weight_mutation_rate=rate)
        for _ in range(150):
            run.advance()
            assert stored_bytes(run) <= run.memory_budget
    assert stored_bytes(run) > run.memory_budget / 3
    for step in range(0, run.last_step, 7):
        run.seek(step)
        assert stored_bytes(run) <= run.memory_budget


def test_a_growing_run_keeps_its_checkpoints_spread_out():
    run = small_run("what-where-weights", population=30)
    run.memory_budget = 40 * stored_bytes(run)
    for _ in range(1500):
        run.advance()
        if run.step > 100:
            assert np.diff(run.checkpoints).max() <= 2.5 * run.step / 40


def test_dear_steps_get_more_checkpoints():
    run = small_run("what-where-learning", population=2, epochs=1)
    for step in range(120):
        run.change(epochs=1 if step < 60 else 40)
        run.advance()
    (branch,) = thinned(run.snapshot().branches, run.experiment, keep=14)
    assert len(branch.checkpoints) <= 14
    cheap = sum(0 < step < 60 for step in branch.checkpoints)
    assert sum(step >= 60 for step in branch.checkpoints) > 4 * cheap


def test_the_nearest_checkpoint_needs_no_computing():
    run = small_run("what-where-weights")
    for _ in range(3):
        run.advance(10)
    assert [run.nearest_checkpoint(step) for step in (4, 16, 99)] == [0, 20, 30]
    run.crew.cancel()
    run.seek(20)
    assert run.step == 20


def test_a_default_run_of_ten_thousand_generations_fits_in_ten_megabytes():
    run = Run.start("what-where-weights")
    for _ in range(100):
        run.advance(100)
    data = run.snapshot().to_bytes()
    assert len(data) < 10**7
    assert np.diff(Run(read_snapshot(data)).checkpoints).max() <= 1000
    assert Run(read_snapshot(run.snapshot().to_bytes(compact=True))).checkpoints == [0, 10_000]


@pytest.fixture
def crowded(monkeypatch):
    """Like the largest population: two states fill the budget, and each step is a batch."""
    monkeypatch.setattr("evocore.runs.checkpoints._NEVER_CROWDED_BYTES", 0)
    monkeypatch.setattr("evocore.runs.run.BATCH_SECONDS", 0)
    run = small_run("what-where-weights", population=30)
    run.memory_budget = 2 * stored_bytes(run)
    run.advance(60)
    return run


def test_many_branches_of_a_large_population_keep_to_the_budget_and_lose_nothing(crowded):
    digests = {}
    for number in range(16):
        crowded.seek(crowded.last_step - 2)
        crowded.change(weight_mutation_rate=number / 20)
        crowded.advance(3)
        digests[crowded.branch] = crowded.digest
        assert stored_bytes(crowded) <= crowded.memory_budget
    for run in (crowded, Run(read_snapshot(crowded.snapshot().to_bytes()))):
        for name, expected in digests.items():
            run.switch(name)
            run.seek(run.last_step)
            assert run.digest == expected


def test_stepping_back_replays_the_long_way_only_once(crowded, monkeypatch):
    steps, advance = [], type(crowded.experiment).advance
    monkeypatch.setattr(type(crowded.experiment), "advance", lambda *given: steps.append(given[5]) or advance(*given))
    crowded.seek(59)
    for step in range(58, 48, -1):
        steps.clear()
        crowded.seek(step)
        assert sum(steps) <= 12
        assert stored_bytes(crowded) <= crowded.memory_budget
    assert crowded.digest == outcome_after("what-where-weights", 49, population=30)[1]
