"""Sharing a kernel's work between threads, and cancelling it."""

import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from evocore import Run
from evocore.base.errors import Cancelled, InputError
from evocore.kernels.board import CANCELLED, INTERVAL, NOTHING, claim, claim_in_rounds, release
from evocore.kernels.compiling import kernel
from evocore.kernels.crew import Crew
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


@pytest.mark.parametrize(
    ("threads", "tasks", "legs"), [(1, 3, 4), (2, 7, 100), (8, 3, 300), (8, MAX_POPULATION // 4, 2)]
)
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
    [
        (1, 3, 2, 5, 0),
        (2, 7, 1, 3000, 50),
        (8, 13, 2, 300, 500),
        (3, 4, 1, 8, 500_000),
        (4, MAX_POPULATION // 4, 1, 3, 0),
    ],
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


def test_sparing_leaves_other_threads_jobs_alone(monkeypatch):
    monkeypatch.setattr("evocore.kernels.crew.usable_cores", lambda: 4)
    crew = Crew(4)
    with crew.sparing(3), ThreadPoolExecutor(1) as other:
        assert (crew.threads, other.submit(lambda: crew.threads).result()) == (1, 4)


@pytest.mark.parametrize("threads", [1, 3])
def test_runs_that_share_a_crew_give_what_each_gives_alone(threads):
    cases = [("what-where-weights", {}, 30), ("plasticity-ss", {}, 1), ("what-where-learning", {"epochs": 1}, 1)]

    def outcome(case, crew):
        name, changes, steps = case
        run = Run.start(name, 1, {"population": 37} | changes, crew)
        for _ in range(15):
            run.advance(steps)
        return run.digest, run.frame().history.tobytes()

    alone = [outcome(case, Crew(1)) for case in cases]
    with Crew(threads) as crew, ThreadPoolExecutor(6) as owners:
        assert list(owners.map(outcome, cases * 2, [crew] * 6)) == alone * 2


def until_cancelled(board, meeting):
    meeting.wait()
    while not board[CANCELLED]:
        time.sleep(0.001)


def test_cancelling_stops_every_job_in_hand_however_soon_the_crew_is_resumed():
    meeting = threading.Barrier(3, timeout=60)
    with Crew(1) as crew, ThreadPoolExecutor(2) as owners:
        jobs = [owners.submit(crew.share, 1, until_cancelled, meeting) for _ in range(2)]
        meeting.wait()
        crew.cancel()
        crew.resume()
        assert [type(job.exception()) for job in jobs] == [Cancelled] * 2


def test_an_interrupt_stops_its_own_job_and_its_helpers_but_no_other():
    caller, meeting, over, ended = threading.current_thread(), threading.Barrier(3, timeout=60), threading.Event(), []

    def interrupted(board):
        if threading.current_thread() is caller:
            meeting.wait()
            raise KeyboardInterrupt
        until_cancelled(board, meeting)
        ended.append("helper")

    with Crew(2) as crew, ThreadPoolExecutor(1) as owner:
        other = owner.submit(crew.share, 1, lambda _: (meeting.wait(), over.wait(60)))
        with pytest.raises(KeyboardInterrupt):
            crew.share(2, interrupted)
        assert ended == ["helper"]
        over.set()
        other.result()
        crew.check()


def test_a_job_neither_waits_for_helpers_that_another_holds_nor_leaves_its_arrays_with_them():
    meeting, notes = threading.Barrier(3, timeout=60), np.zeros((2, 4), np.int64)
    note_legs(np.zeros(9, np.int64), 1, notes.copy())  # Compiling may keep hold of the arguments.
    with Crew(2) as crew, ThreadPoolExecutor(1) as owner:
        owner.submit(crew.share, 2, until_cancelled, meeting)
        meeting.wait()
        crew.share(2, note_legs, 1, notes)
        done, kept = notes[:, 0].all(), weakref.ref(notes)
        del notes
        freed = kept() is None
        crew.cancel()
    assert done
    assert freed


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
