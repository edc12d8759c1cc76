"""Whatever the limits allow to be made can be saved and opened, and what branches have in common is held once."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from contract.cases import outcome, small_run
from evocore import InputError, Run, read_snapshot
from evocore.base import limits
from evocore.model import catalogue
from evocore.model.settings import Settings, setting
from evocore.model.text import TextValue
from evocore.runs import room
from evocore.runs.frozen_state import state_bytes
from evocore.runs.journal import Journal, recover
from evocore.runs.snapshot import manifest

PRESET = "what-where-weights"


class Essay(TextValue):
    ALLOWED = "any text"

    @classmethod
    def canonical(cls, text):
        return text


class Wordy(Settings):
    population: int = setting(2, "Population", "How many.", low=2, high=9)
    essay: Essay = setting(Essay(""), "Essay", "Anything.", live=True)


class Counting:
    """An experiment whose steps cost next to nothing."""

    name = title = citation = "counting"
    settings_type, columns, headline = Wordy, ("count", "length"), "count"

    def step_seconds(self, settings):
        return 1e-6

    def layout(self, settings):
        return {}

    def begin(self, settings, seed, crew):
        return self.advance({}, settings, seed, -1, 1, crew)

    def advance(self, state, settings, seed, step, count, crew):
        return {}, np.column_stack([step + 1.0 + np.arange(count), np.full(count, len(settings.essay))])


@pytest.fixture
def counting(monkeypatch):
    preset = replace(catalogue.preset(PRESET), experiment=Counting(), settings=Wordy())
    monkeypatch.setitem(catalogue.descriptors(), "counting", catalogue.CoreDescriptor(preset.experiment, [preset]))
    return Run.start(preset)


def reopened(run, compact=False):
    return Run(read_snapshot(run.snapshot().to_bytes(compact)))


def memory_kept_by(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


def test_a_million_steps_are_held_once_by_seventeen_branches(counting):
    def branch_out():
        for number in range(16):
            counting.switch("main")
            counting.seek(999_000 + number)
            counting.change(essay="x" * (number + 1))
            counting.advance(10)

    counting.advance(1_000_000)
    one = counting.frame().history.nbytes
    assert memory_kept_by(branch_out)[1] < one / 10
    data = counting.snapshot().to_bytes()
    run, memory = memory_kept_by(lambda: Run(read_snapshot(data)))
    assert max(len(data), memory) < 1.1 * one
    for name in ("main", run.branches[1], run.branch):
        assert np.array_equal(run.frame(name).history, counting.frame(name).history)


def test_the_next_frame_of_a_branch_copies_nothing(counting):
    counting.advance(1000)
    counting.seek(500)
    counting.fork()
    counting.advance()
    address = counting.frame().history.ctypes.data
    counting.advance()
    assert counting.frame().history.ctypes.data == address
    assert counting.frame().column("count").tolist() == list(range(503))


def test_a_long_text_is_held_once_whatever_the_changes_branches_and_autosaves(counting, tmp_path):
    size, journal = 10**6, Journal(tmp_path)

    def work():
        for number in range(12):
            counting.change(essay="01"[number % 2] + "," * size)
            counting.advance()
            counting.fork()
            journal.write(counting.snapshot())

    assert memory_kept_by(work)[1] < 3 * size
    data = counting.snapshot().to_bytes()
    run, memory = memory_kept_by(lambda: Run(read_snapshot(data)))
    assert max(len(data), memory, journal.bytes_written) < 3 * size
    assert outcome(run) == outcome(counting) == outcome(recover(tmp_path, run.crew))
    assert type(run.settings.essay) is Essay


def test_the_largest_manifest_fits_the_readers_limits(counting):
    for _ in range(limits.MAX_CHANGES // limits.MAX_BRANCHES):
        counting.change(essay=f"{counting.step:,<{manifest.LONGEST_INLINE_TEXT - 2}}")
        counting.advance()
    for number in range(limits.MAX_BRANCHES - 1):
        counting.fork(f"{number:,<{limits.MAX_NAME}}")
    counting.notes = "," * limits.MAX_NOTES
    with pytest.raises(InputError, match="at most 30000 changes"):
        counting.change(essay="one more")
    assert outcome(reopened(counting)) == outcome(counting)


@pytest.mark.parametrize(
    ("limit", "value", "more", "cause"),
    [
        ("MAX_CHANGES", 2, lambda run: run.change(essay="b"), "at most 2 changes"),
        ("MAX_TEXT_BYTES", 10, lambda run: run.change(essay="b" * 10), "MB of text"),
        ("MAX_HISTORY_BYTES", 16 * 20, lambda run: run.advance(15), "at most 20 steps between them"),
        ("MAX_POPULATIONS_BYTES", 1, lambda run: run.fork(), "population this large holds at most 1 branches"),
    ],
)
def test_what_could_not_be_saved_is_refused_when_it_is_made(counting, monkeypatch, limit, value, more, cause):
    counting.change(essay="a")
    counting.advance(10)
    counting.seek(5)
    before = outcome(counting), counting.branches
    monkeypatch.setattr(room, limit, value)
    with pytest.raises(InputError, match=cause):
        more(counting)
    assert (outcome(counting), counting.branches) == before


def test_a_compact_file_of_networks_that_are_all_zero_opens(monkeypatch):
    monkeypatch.setattr("evocore.runs.snapshot.archive._FREE_UNPACKED_BYTES", 10**6)
    run = small_run(PRESET, population=300, initial_range=0, weight_mutation_rate=0)
    run.advance()
    assert len(run.snapshot().to_bytes(compact=True)) < 1.2 * state_bytes(run.state)
    assert reopened(run, compact=True).digest == run.digest
