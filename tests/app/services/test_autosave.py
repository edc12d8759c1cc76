"""Unsaved work is offered back, whatever became of the window that did it."""

import errno
import os
import subprocess
import sys
import time

import pytest

from app.driving import Driver
from contract.cases import small_run
from evocore.runs.journal import Journal, journal_summary

KILLED = """
import os
from evogui.window.main_window import MainWindow
from evogui.window.opening import application
from evogui.widgets.timers import timer
from pathlib import Path

app, window = application(), MainWindow(threads=1)
window.session.start("what-where-weights", 5)
window.session.step(30)
home = Path(os.environ["EVOGUI_HOME"])
timer(window, 20, lambda: any(home.glob("autosave/*.journal/index*")) and os._exit(9)).start()
app.exec()
"""


def autosaves(home):
    return sorted((home / "autosave").glob("*.journal"))


def left_behind(home, name, seed=7):
    Journal(home / "autosave" / f"{name}.journal").write(small_run("what-where-weights", seed).snapshot())


def look(drive):
    drive.window.autosave.offer_leftovers()
    drive.finish_jobs()


def answer(drive, caption):
    drive.take_offer(caption)
    drive.finish_jobs()


def test_after_a_kill_the_next_window_offers_the_run_back(window, drive, home):
    assert subprocess.run([sys.executable, "-c", KILLED], check=False).returncode == 9
    look(drive)
    assert "seed 5, step 30" in drive.notices()[0]
    answer(drive, "Recover")
    assert (window.session.frame.seed, window.session.frame.step, window.session.unsaved) == (5, 30, True)
    assert [journal_summary(path).step for path in autosaves(home)] == [30]
    window.close()
    drive.answer("Discard")
    assert list((home / "autosave").iterdir()) == []


def test_two_windows_keep_their_own_autosaves(window, drive, open_window, qtbot, home, tmp_path):
    other = Driver(open_window(), qtbot)
    other.start("what-where-weights", seed=2)
    for each in (drive, other):
        each.run_to(4)
        each.window.autosave.store()
        each.finish_jobs()
    for lock in (home / "autosave").glob("*.lock"):
        os.utime(lock, (0, 0))  # As after a night with the lid closed.
    look(other)
    assert other.notices() == []
    assert sorted(journal_summary(path).seed for path in autosaves(home)) == [1, 2]
    window.document.save_to(tmp_path / "a.evo")
    drive.finish_jobs()
    window.autosave.store()
    drive.finish_jobs()
    assert [journal_summary(path).seed for path in autosaves(home)] == [2]


def test_an_offer_that_is_ignored_comes_again_and_one_that_is_discarded_does_not(
    window, drive, open_window, qtbot, home
):
    drive.run_to(4)
    window.close_without_asking(keep_autosave=True)
    for caption, left in (("Dismiss", 1), ("Discard", 0)):
        later = Driver(open_window(), qtbot)
        look(later)
        answer(later, caption)
        later.window.close()
        assert len(autosaves(home)) == left


def test_all_whose_lock_is_worthless_are_offered_in_turn_and_litter_is_cleared(drive, home):
    foreign = b"4242\nevogui\nlab-pc-17\n0123456789abcdef\n\n"
    locks = [(b"", 0), (b"\0\xff\n\x01\n\x02\n", 0), (foreign, 3 * 86400), (foreign, 600), (b"12", 0), (foreign, 0)]
    for seed, (text, age) in enumerate(locks):
        left_behind(home, seed, seed)
        (lock := home / "autosave" / f"{seed}.lock").write_bytes(text)
        os.utime(lock, (time.time() - age,) * 2)
    (home / "autosave" / "unfinished.journal").mkdir()
    (draft := home / "autosave" / "0.journal" / ".evogui-0123456789abcdef.tmp").touch()
    look(drive)
    assert not draft.exists()
    assert len(drive.notices()) == 3
    assert "2 more" in drive.notices()[2]
    offered = []
    while drive.notices():
        offered.append(int(drive.notices()[0].split("seed ")[1][0]))
        answer(drive, "Discard")
    assert sorted(offered) == [0, 1, 2, 3, 4]
    assert sorted(path.name for path in (home / "autosave").iterdir()) == ["5.journal", "5.lock"]  # It may be alive.


def test_an_autosave_of_the_first_version_is_recovered_and_its_draft_cleared(window, drive, home):
    (folder := home / "autosave").mkdir(parents=True)
    small_run("what-where-weights").save(folder / "old.evo")
    (folder / ".evogui-0123456789abcdef.tmp").touch()
    look(drive)
    answer(drive, "Recover")
    assert (window.session.frame.seed, window.session.unsaved) == (7, True)
    assert sorted(path.suffix for path in folder.iterdir()) == [".journal", ".lock"]


def test_after_a_full_disk_it_tries_again_by_itself(window, drive, home, qtbot):
    def full_disk(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    drive.run_to(4)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        window.autosave.store()
        drive.finish_jobs()
    assert "Autosave is not working" in drive.notices()[0]
    qtbot.waitUntil(lambda: not drive.notices(), timeout=20_000)
    assert [journal_summary(path).step for path in autosaves(home)] == [4]


@pytest.mark.parametrize("kept", ["saved", "autosaved"])
def test_a_comparison_comes_back(window, drive, open_window, qtbot, tmp_path, kept):
    session, later = window.session, Driver(open_window(), qtbot)
    drive.run_to(4)
    session.fork("other")
    session.compare(["main"])
    session.compare_with(small_run("what-where-weights").snapshot(), "guest")
    session.move_together(False)
    drive.settle()
    if kept == "saved":
        window.document.save_to(tmp_path / "a.evo")
        drive.finish_jobs()
        later.window.document.open(tmp_path / "a.evo")
    else:
        window.close_without_asking(keep_autosave=True)
        look(later)
        answer(later, "Recover")
    later.settle()
    status = later.window.session.status
    assert (status.labels, status.together) == (("main", "other", "guest"), False)
