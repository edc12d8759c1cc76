"""An autosave writes little, and gives back everything."""

import errno
import os
import random
import shutil
from dataclasses import replace

import pytest

from contract.cases import outcome, small_run
from evocore import Crew, InputError, Run, SaveError
from evocore.runs import journal as journals
from evocore.runs.journal import Journal, journal_summary, recover
from evocore.runs.snapshot import ComparedRuns
from snapshot_edits import sample_run


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def journal(tmp_path, clock):
    return Journal(tmp_path / "a.journal", clock)


def everything(snapshot):
    branches = [outcome(Run(replace(snapshot, branch=branch.name))) for branch in snapshot.branches]
    compared = snapshot.comparison
    guests = [(label, everything(guest)) for label, guest in compared.guests]
    names = [branch.name for branch in snapshot.branches]
    return snapshot.title, snapshot.notes, snapshot.branch, names, branches, compared.branches, guests


def assert_recovers(journal, run):
    assert everything(recover(journal.folder, Crew(1)).snapshot()) == everything(run.snapshot())


@pytest.mark.parametrize("allowance", [0, 0.05, 10**6], ids=["nothing", "scarce", "ample"])
def test_whatever_was_done_is_recovered_however_little_could_be_written(monkeypatch, tmp_path, clock, allowance):
    monkeypatch.setattr(journals, "_FIRST_ALLOWANCE", 0)
    journal, run, chooser = Journal(tmp_path, clock), sample_run(), random.Random(1)
    run.comparison = ComparedRuns(run.branches, (("guest", small_run("what-where-weights", seed=3).snapshot()),))
    actions = (
        lambda: run.advance(chooser.randrange(40)),
        lambda: run.advance(chooser.randrange(40)),
        lambda: run.seek(chooser.randint(0, run.last_step)),
        lambda: run.change(weight_mutation_rate=chooser.random()),
        lambda: run.switch(chooser.choice(run.branches)),
        lambda: run.rename(run.branch, f"name {chooser.random()}"),
        lambda: run.delete(chooser.choice(run.branches)) if len(run.branches) > 3 else run.fork(),
    )
    wholes = set()
    for turn in range(45):
        chooser.choice(actions)()
        clock.now += allowance
        wholes.add(journal.write(run.snapshot()))
        if turn % 4 == 0:
            assert_recovers(journal, run)
    assert wholes == {0: {False}, 0.05: {False, True}, 10**6: {True}}[allowance]
    assert journal_summary(journal.folder).step == run.step


def test_what_is_written_does_not_grow_with_the_run(journal, clock):
    run, sizes = small_run("what-where-weights", population=2), []
    for steps in (10, 10, 20_000, 10):
        run.advance(steps)
        before, clock.now = journal.bytes_written, clock.now + 15
        assert journal.write(run.snapshot())
        sizes.append(journal.bytes_written - before)
    assert sizes[3] < 1.5 * sizes[1]
    assert sizes[2] < run.frame().history.nbytes / 2
    assert sum(path.stat().st_size for path in journal.folder.iterdir()) <= journal.bytes_written


def test_populations_are_written_only_as_the_allowance_grows(monkeypatch, tmp_path, clock):
    monkeypatch.setattr(journals, "_FIRST_ALLOWANCE", 0)
    monkeypatch.setattr(journals, "_FIRST_SPARE_BYTES", 0)
    monkeypatch.setattr(journals, "_SPARE_BYTES", 0)
    journal, run = Journal(tmp_path, clock), small_run("what-where-weights", population=300)
    for _ in range(50):  # A population is worth five seconds.
        run.advance()
        clock.now += 0.5
        journal.write(run.snapshot())
    assert 0.6 < journal.bytes_written / (clock.now * journals.BYTES_A_SECOND) < 1.02
    assert len(list(tmp_path.glob("state-*"))) == 1
    assert_recovers(journal, run)


def test_a_past_that_cannot_be_replayed_is_written_at_once(monkeypatch, tmp_path, clock):
    monkeypatch.setattr(journals, "_FIRST_ALLOWANCE", 0)
    snapshot = sample_run().snapshot()
    foreign = tuple(replace(branch, replay_from=branch.last_step) for branch in snapshot.branches)
    journal, run = Journal(tmp_path, clock), Run(replace(snapshot, seed=99, branches=foreign))
    for _ in range(2):
        journal.write(run.snapshot())
        assert_recovers(journal, run)
        run.advance(4)


@pytest.mark.parametrize("failing", range(3))
def test_a_full_disk_leaves_the_last_autosave_and_the_next_one_catches_up(journal, monkeypatch, failing):
    run, calls = sample_run(), iter(range(9))
    run.advance(9)
    journal.write(run.snapshot())
    earlier = Run(run.snapshot())
    run.advance(9)

    def fsync(_):
        if next(calls) == failing:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(SaveError, match="No space"):
            journal.write(run.snapshot())
    assert_recovers(journal, earlier)
    run.advance(2)
    journal.write(run.snapshot())
    assert_recovers(journal, run)


def test_a_journal_that_was_deleted_is_written_anew_and_another_run_takes_its_place(journal):
    run = sample_run()
    journal.write(run.snapshot())
    shutil.rmtree(journal.folder)
    run.advance(3)
    journal.write(run.snapshot())
    assert_recovers(journal, run)
    other = small_run("plasticity-ss")
    journal.write(other.snapshot())
    assert_recovers(journal, other)
    assert len(list(journal.folder.iterdir())) == 3


@pytest.mark.parametrize("part", ["index*", "rows*", "state*"])
def test_a_damaged_journal_is_refused(journal, part):
    journal.write(sample_run().snapshot())
    path = next(journal.folder.glob(part))
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="damaged"):
        recover(journal.folder, Crew(1))
