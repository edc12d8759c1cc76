"""Sharing a kernel's work between threads, and cancelling it."""

import threading

import numpy as np
import pytest

from evocore.base.errors import Cancelled, InputError
from evocore.kernels.board import INTERVAL, NOTHING, claim, claim_in_rounds, release
from evocore.kernels.compiling import kernel
from evocore.kernels.crew import MAX_TASKS, Crew
from evocore.kernels.lanes import LANES
from evocore.model.catalogue import preset
from evocore.model.settings import MAX_POPULATION


@kernel
def note_legs(board, legs, notes):
    """Each leg notes how many legs of its task had been finished when it began."""
    while True:
        task, leg = claim(board, len(notes), legs)
        if task == NOTHING:
            return
        before = notes[task, legs]
        for k in range(2000):  # Time for another thread to barge in, if it could.
            notes[task, legs + 1 + k % 2] += notes[task, legs + 2 - k % 2] % 7 + 1
        notes[task, leg] += before + 1
        notes[task, legs] = before + 1
        release(board, task, leg)


@pytest.mark.parametrize(("threads", "tasks", "legs"), [(1, 3, 4), (2, 7, 100), (8, 3, 300), (8, MAX_TASKS, 2)])
def test_every_leg_is_done_once_and_in_order(threads, tasks, legs):
    with Crew(threads) as crew:
        for _ in range(3):
            notes = np.zeros((tasks, legs + 3), np.int64)
            crew.share(tasks, note_legs, legs, notes)
            assert (notes[:, :legs] == np.arange(1, legs + 1)).all()


@kernel
def note_rounds(board, legs, dawdling, done, seen):
    """Each interval notes the legs done so far, and each leg the intervals."""
    tasks = done.shape[0] - 1
    while True:
        task, leg = claim_in_rounds(board, tasks, legs, len(seen) - 1)
        if task == NOTHING:
            return
        for _ in range(dawdling):
            done[task, 1] = done[task, 1] * 31 % 1009 + 1
        if task == INTERVAL:
            for other in range(tasks):
                seen[leg, other, 0] += done[other, 0]
        else:
            seen[leg // legs, task, 1] += done[INTERVAL, 0]
        done[task, 0] += 1
        release(board, task, leg)


@pytest.mark.parametrize(
    ("threads", "tasks", "legs", "rounds", "dawdling"),
    [(1, 3, 2, 5, 0), (2, 7, 1, 3000, 50), (8, 13, 2, 300, 500), (3, 4, 1, 8, 500_000), (4, MAX_TASKS, 1, 3, 0)],
)
def test_rounds_and_intervals_take_turns_even_when_threads_tire_of_waiting(threads, tasks, legs, rounds, dawdling):
    done, seen = np.zeros((tasks + 1, 2), np.int64), np.zeros((rounds + 1, tasks, 2), np.int64)
    with Crew(threads) as crew:
        crew.share_rounds(tasks, rounds, note_rounds, legs, dawdling, done, seen)
    so_far = legs * np.arange(rounds + 1)[:, None]
    assert done[:, 0].tolist() == [legs * rounds] * tasks + [rounds + 1]
    assert (seen[:, :, 0] == so_far).all()
    assert (seen[:-1, :, 1] == so_far[1:]).all()


def test_a_thread_that_tires_of_waiting_comes_back_until_another_fails():
    caller, calls = threading.current_thread(), threading.Semaphore(0)

    def give_up_or_fail(_):
        if threading.current_thread() is caller:
            calls.release()
        elif all(calls.acquire(timeout=60) for _ in range(8)):
            raise MemoryError

    with Crew(2) as crew, pytest.raises(MemoryError):
        crew.share_rounds(2, 1, give_up_or_fail)


@pytest.mark.parametrize(("cores", "threads", "left"), [(1, 1, 1), (2, 2, 1), (8, 8, 7), (8, 3, 3)])
def test_sparing_a_core_lasts_only_for_a_while(cores, threads, left, monkeypatch):
    monkeypatch.setattr("evocore.kernels.crew.usable_cores", lambda: cores)
    crew = Crew(threads)
    with crew.sparing(1):
        assert crew.threads == left
    assert crew.threads == threads


def test_a_board_holds_the_largest_population_and_refuses_more():
    assert MAX_TASKS * LANES >= MAX_POPULATION
    with pytest.raises(ValueError, match="tasks"):
        Crew(1).share(MAX_TASKS + 1, print)


def test_all_threads_work_at_once_and_end_with_the_crew():
    meeting, workers = threading.Barrier(3, timeout=60), set()
    with Crew(3) as crew:
        crew.share(3, lambda _: (workers.add(threading.current_thread()), meeting.wait()))
    assert [worker for worker in workers if worker.is_alive()] == [threading.current_thread()]
    assert len(workers) == 3


def test_an_error_on_another_thread_reaches_the_caller():
    meeting, caller = threading.Barrier(2, timeout=60), threading.current_thread()

    def fail_elsewhere(_):
        meeting.wait()
        if threading.current_thread() is not caller:
            raise MemoryError

    with Crew(2) as crew, pytest.raises(MemoryError):
        crew.share(2, fail_elsewhere)


def test_a_cancelled_crew_does_no_work_until_it_is_resumed():
    crew, notes = Crew(1), np.zeros((2, 4), np.int64)
    crew.cancel()
    for _ in range(2):
        with pytest.raises(Cancelled):
            crew.share(2, note_legs, 1, notes)
    assert not notes.any()
    crew.resume()
    crew.share(2, note_legs, 1, notes)
    assert notes[:, 0].all()


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("name", "changes", "steps"),
    [
        ("what-where-weights", {"population": 1000}, 500_000),
        ("what-where-learning", {"population": 5000, "epochs": 100_000}, 1),
        ("plasticity-g1", {}, 100_000),
        ("plasticity-ss", {}, 1_000_000),
    ],
)
def test_cancelling_ends_hours_of_work_and_spoils_nothing(name, changes, steps, threads):
    experiment, endless = preset(name).experiment, preset(name).settings.changed(changes)
    brief = endless.changed({"epochs": 0}) if "epochs" in changes else endless
    with Crew(threads) as crew:
        state, _ = experiment.begin(brief, 1, crew)
        expected = experiment.advance(state, brief, 1, 0, 1, crew)[1]
        timer = threading.Timer(0.1, crew.cancel)
        timer.start()
        with pytest.raises(Cancelled):
            experiment.advance(state, endless, 1, 0, steps, crew)
        timer.join()
        crew.resume()
        np.testing.assert_array_equal(experiment.advance(state, brief, 1, 0, 1, crew)[1], expected)


@pytest.mark.parametrize("threads", [0, -1, 100_000])
def test_a_senseless_number_of_threads_is_refused(threads):
    with pytest.raises(InputError, match="threads"):
        Crew(threads)
