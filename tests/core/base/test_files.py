"""Writing users' files: what is refused before the work, and what is cleared away."""

import errno
import os
import sys
import time
from pathlib import Path

import pytest

from evocore import Run, SaveError, write_history
from evocore.base import files
from evocore.base.files import atomic_write, check_writable, make_folder
from evocore.base.outputs import check_output, free_name
from evocore.runs.tables import write_table


def aged(path, seconds):
    path.write_bytes(b"x")
    os.utime(path, (time.time() - seconds,) * 2)
    return path


def test_only_our_own_abandoned_drafts_are_cleared(tmp_path):
    aged(tmp_path / ".evogui-0123456789abcdef.tmp", 2 * files.STALE_SECONDS)
    kept = {
        aged(tmp_path / ".evogui-fedcba9876543210.tmp", 30),  # Another window is writing it.
        aged(tmp_path / ".evogui-my-notes.tmp", 10**6),
        aged(tmp_path / "other.tmp", 10**6),
    }
    with atomic_write(tmp_path / "a") as file:
        file.write(b"a")
    assert set(tmp_path.iterdir()) == {*kept, tmp_path / "a"}


def test_checking_leaves_no_trace(tmp_path):
    old = aged(tmp_path / "old.csv", 1000)
    written = old.stat().st_mtime_ns
    check_writable(old)
    check_writable(tmp_path / "new.csv")
    assert list(tmp_path.iterdir()) == [old]
    assert (old.read_bytes(), old.stat().st_mtime_ns) == (b"x", written)


@pytest.mark.parametrize("name", ["what?.evo", "12:30.evo", "CON.evo", "nul"])
def test_a_name_that_windows_forbids_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(sys, "platform", "win32")
    check_writable(tmp_path / "control.evo")
    with pytest.raises(SaveError, match="Windows allows"):
        check_writable(f"{tmp_path}/{name}")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "win32", reason="Only Windows keeps an open file from being replaced")
def test_a_file_that_another_program_holds_is_refused(tmp_path):
    with aged(tmp_path / "a.csv", 0).open(), pytest.raises(SaveError, match="has it open"):
        check_writable(tmp_path / "a.csv")


def test_a_folder_that_cannot_be_made_names_the_real_cause(tmp_path, monkeypatch):
    with pytest.raises(SaveError, match="a file has that name"):
        make_folder(aged(tmp_path / "shelf", 0))

    def refuse(path, **_):
        raise OSError(errno.EROFS, "Read-only file system", str(path))

    monkeypatch.setattr(Path, "mkdir", refuse)
    with pytest.raises(SaveError, match=r"home: Read-only file system"):
        make_folder(tmp_path / "home")


@pytest.mark.parametrize("name", ["keep.evo", "keep.csv", "keep.xlsx", "keep"])
def test_no_table_replaces_a_snapshot_whatever_its_name(tmp_path, name):
    run, path = Run.start("what-where-weights", settings={"population": 2}), tmp_path / name
    run.save(path)
    for write in (check_output, lambda to: write_history(run.frame(), to), lambda to: write_table(to, ["a"], [[1]])):
        with pytest.raises(SaveError, match="holds a saved run"):
            write(path)
    assert Run.load(path).digest == run.digest


def test_a_table_replaces_a_table_and_takes_no_snapshots_name(tmp_path):
    for _ in range(2):
        write_table(tmp_path / "a.xlsx", ["a"], [[1]])
    with pytest.raises(SaveError, match="a snapshot's name"):
        write_table(tmp_path / "a.EVO", ["a"], [[1]])
    assert free_name(tmp_path / "a.xlsx") == tmp_path / "a (2).xlsx"
