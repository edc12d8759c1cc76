"""Nothing that happens to a file or to the process loses work in silence."""

import gc
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QMenu, QPlainTextEdit

from app.driving import Driver, built
from evocore import Run
from evocore.base.log import log_file, logging_to_file
from evocore.runs.journal import journal_summary
from evogui.services.autosave import RENEWAL_MS


def save(drive, path=None):
    drive.window.document.save_to(path or drive.window.document.path)
    drive.finish_jobs()


@pytest.fixture
def rivals(drive, open_window, qtbot, tmp_path):
    """Two windows with one file. The first has saved work of its own, and the second is about to."""
    save(drive, tmp_path / "a.evo")
    other = Driver(open_window(), qtbot)
    other.window.document.open(tmp_path / "a.evo")
    other.run_to(3)
    drive.session.describe("First", "")
    save(drive)
    save(other)
    return drive, other


def test_a_file_that_changed_on_disk_is_kept_beside_this_run(rivals, tmp_path):
    first, second = rivals
    assert "a.evo has changed on disk" in second.answer("Keep both")
    second.finish_jobs()
    assert (Run.load(tmp_path / "a.evo").title, Run.load(tmp_path / "a (2).evo").step) == ("First", 3)
    assert second.window.document.path.name == "a (2).evo"
    assert first.window.close()


def test_a_window_whose_saved_work_was_replaced_does_not_close_in_silence(rivals, tmp_path):
    first, second = rivals
    second.answer("Replace")
    second.finish_jobs()
    first.window.close()
    assert "a.evo has changed on disk" in first.answer("Save")
    first.answer("Keep both")
    first.until(lambda: not first.window.isVisible())
    assert (Run.load(tmp_path / "a.evo").step, Run.load(tmp_path / "a (2).evo").title) == (3, "First")


def test_coming_back_to_the_window_notices_that_its_file_is_gone(window, drive, open_window, tmp_path):
    save(drive, tmp_path / "a.evo")
    open_window()
    (tmp_path / "a.evo").unlink()
    window.activateWindow()
    drive.until(lambda: window.session.unsaved)
    drive.take_offer("Save")
    drive.finish_jobs()
    assert ((tmp_path / "a.evo").exists(), window.session.unsaved) == (True, False)


def test_neither_a_touch_nor_two_quick_saves_count_as_a_change(window, drive, tmp_path):
    save(drive, tmp_path / "a.evo")
    os.utime(tmp_path / "a.evo", (1e9, 1e9))
    drive.run_to(2)
    window.document.save()
    save(drive)
    assert drive.dialogs() == []
    assert window.close()


def test_freezing_is_not_saving(window, drive, tmp_path):
    save(drive, tmp_path / "a.evo")
    drive.run_to(2)
    drive.click(window.timeline.freeze)
    drive.finish_jobs()
    window.close()
    assert "not saved" in drive.answer("Cancel")


def test_a_restored_run_whose_card_was_deleted_is_not_saved(window, drive):
    window.shelf.freeze()
    window.show_tool("shelf")
    drive.finish_jobs()
    drive.click(built(window, "shelf").cards[0].restore)
    drive.settle()
    window.shelf.delete(window.shelf.items[0])
    drive.finish_jobs()
    window.close()
    assert "on the shelf is gone" in drive.answer("Cancel")


def test_a_shelf_that_cannot_be_made_names_the_real_cause(window, drive, monkeypatch):
    def refuse(path, *_, **__):
        raise PermissionError(13, "Permission denied", str(path))

    monkeypatch.setattr(os, "mkdir", refuse)
    drive.click(window.timeline.freeze)
    assert "Permission denied" in drive.answer("OK")


def test_a_logout_finds_the_work_on_disk_at_once(window, drive, home):
    drive.run_to(7)
    window.prepare_for_logout()
    assert [journal_summary(path).step for path in home.glob("autosave/*.journal")] == [7]


HUNG_UP = """
import os, signal, threading
from evocore.runs.journal import journal_summary
from evogui.window import launch, opening

def hang_up_once_idle(window, _):
    send = lambda: os.kill(os.getpid(), signal.SIGHUP)
    window.session.step(7, threading.Timer(0.3, send).start)

opening._begin = hang_up_once_idle
raise SystemExit(launch.launch())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGHUP.")
def test_a_closed_terminal_wakes_a_paused_window_which_keeps_its_work(home):
    def as_in_a_terminal():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    ended = subprocess.run([sys.executable, "-c", HUNG_UP], preexec_fn=as_in_a_terminal, check=False)
    assert ended.returncode == 128 + signal.SIGHUP
    assert [journal_summary(path).step for path in home.glob("autosave/*.journal")] == [7]


def test_unexpected_errors_of_the_worker_and_of_jobs_are_in_the_log_that_help_opens(window, drive):
    with logging_to_file():
        window.session.on_worker(lambda: 1 / 0)
        drive.answer("OK")
        window.jobs.start("", lambda *_: {}["missing"])
        drive.answer("OK")
    drive.choose("Help", "Open the log")
    shown = drive.dialog().findChild(QPlainTextEdit).toPlainText()
    assert shown == log_file().read_text(encoding="utf-8")
    assert "ZeroDivisionError" in shown
    assert "KeyError: 'missing'" in shown


def test_opening_menus_again_and_again_leaves_nothing_behind(window, drive):
    window.session.fork("other")
    drive.settle()

    menus = window.findChildren(QMenu)

    def open_all():
        for menu in menus:
            menu.aboutToShow.emit()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        return sum(isinstance(each, QObject) for each in gc.get_objects())

    counts = [open_all() for _ in range(4)]
    assert counts[-1] <= counts[1]


def test_no_timer_runs_in_a_paused_window_but_the_one_that_renews_the_autosaves_lock(window, drive):
    drive.run_to(3)
    for tool in window.workspace.offered():
        window.show_tool(tool.key)
    drive.finish_jobs()

    def running():
        timers = [each for each in window.findChildren(QTimer) if each.interval() != RENEWAL_MS]
        return [type(each.parent()).__name__ for each in timers if each.isActive()]

    with suppress(drive.qtbot.TimeoutError):
        drive.qtbot.waitUntil(lambda: not running(), timeout=20_000)
    assert running() == []


def test_an_offer_outlasts_cancel_and_the_recovered_run_knows_its_file(window, drive, open_window, qtbot, tmp_path):
    killed = Driver(open_window(), qtbot)
    killed.start("what-where-weights", 7, population=4)
    save(killed, tmp_path / "a.evo")
    killed.run_to(5)
    killed.window.close_without_asking(keep_autosave=True)
    drive.run_to(1)
    window.autosave.offer_leftovers()
    drive.finish_jobs()
    for answer in ("Cancel", "Discard"):
        (offer,) = window.notices.showing()
        assert "a.evo, seed 7, step 5" in offer.label.text()
        drive.click(offer.buttons["Recover"])
        drive.answer(answer)
        drive.finish_jobs()
    assert (drive.notices(), window.session.unsaved) == ([], True)
    save(drive)
    assert (drive.dialogs(), Run.load(tmp_path / "a.evo").step) == ([], 5)


def test_the_question_before_replacing_names_the_file_that_is_written(window, drive, tmp_path):
    save(drive, tmp_path / "run.evo")
    for _ in range(2):
        assert drive.dialogs() == []
        drive.choose("File", "Export", "The population, as a table…")
        drive.choose_file(tmp_path / "run.evo")
        drive.finish_jobs()
    assert drive.answer("Cancel") == "run.evo.xlsx already exists."
