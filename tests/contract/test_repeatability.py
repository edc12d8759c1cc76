"""The same seed, settings and changes give the same bits, however and wherever a run is computed."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

from contract.cases import PRESETS, a_live_change, continued, outcome, outcome_after, small_run
from evocore import Cancelled, Crew
from evocore.model.experiment import digest

pytestmark = pytest.mark.parametrize("preset", PRESETS)


@pytest.fixture(scope="module")
def in_new_process():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        yield lambda function, *arguments: pool.submit(function, *arguments).result()


def test_advancing_is_pure(preset):
    run = small_run(preset)
    state = {name: array.copy() for name, array in run.state.items()}
    (first, first_rows), (second, second_rows) = (
        run.experiment.advance(state, run.settings, run.seed, 0, 2, run.crew) for _ in range(2)
    )
    assert digest(state) == run.digest
    assert digest(first) == digest(second) != run.digest
    assert np.array_equal(first_rows, second_rows)
    assert not any(np.shares_memory(first[name], second[name]) for name in first)


def test_each_seed_gives_its_own_run(preset):
    seeds = (0, 1, 2**32, 2**63 - 1)
    assert len({small_run(preset, seed).digest for seed in seeds}) == len(seeds)


def test_batching_changes_nothing(preset):
    run = small_run(preset)
    state, rows = run.experiment.advance(run.state, run.settings, run.seed, 0, 6, run.crew)
    for count in (1, 0, 2, 3):
        run.advance(count)
    assert run.digest == digest(state)
    assert np.array_equal(run.frame().history[1:], rows)


def test_threads_change_nothing(preset):
    alone, *shared = (outcome_after(preset, 2, threads, population=37) for threads in (1, 2, 5))
    assert shared == [alone, alone]


def test_a_cancelled_step_leaves_no_trace(preset):
    run = small_run(preset)
    cancelled = Crew(2)
    cancelled.cancel()
    with pytest.raises(Cancelled):
        run.experiment.advance(run.state, run.settings, run.seed, 0, 2, cancelled)
    run.advance(2)
    assert outcome(run) == outcome_after(preset, 2)


def test_fifty_steps_a_new_process_and_fifty_more_equal_a_hundred(preset, in_new_process, tmp_path):
    run = small_run(preset, population=9)
    run.advance(20)
    run.change(**a_live_change(run))
    run.advance(30)
    run.change(**a_live_change(run))  # Logged, but yet to act.
    run.save(tmp_path / "half.evo")
    run.advance(50)
    assert len(run.frame().changes) == 2
    assert in_new_process(continued, tmp_path / "half.evo", 50) == outcome(run)


def test_twenty_rounds_of_rewinding_give_identical_digests(preset):
    run = small_run(preset, population=5)
    run.memory_budget = 0  # Every rewind must replay.
    digests = [run.digest]
    for step in range(5):
        if step == 2:
            run.change(**a_live_change(run))
        run.advance()
        digests.append(run.digest)
    before = outcome(run)
    for step in np.random.default_rng(0).integers(4, size=20):
        run.seek(step)
        assert run.digest == digests[step]
        run.advance()
        assert run.digest == digests[step + 1]
        run.seek(5)
    assert outcome(run) == before
    assert run.branches == ("main",)
