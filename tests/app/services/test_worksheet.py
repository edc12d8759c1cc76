"""The user's name and answers: where they go, and where they never go."""

from threading import Event

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from app.driving import Driver, drop
from contract.cases import small_run
from evocore import Answer, Run, personal_seed
from evogui.services.name_dialog import NameDialog
from evogui.services.preferences import read_preferences

FIRST, SECOND = Answer("Lab: one", "1", "Why?", "Because."), Answer("Lab: one", "2", "Which?", "This", "prediction")
THEIRS = Answer("Lab: one", "1", "Why?", "Luck.")


@pytest.fixture
def theirs(tmp_path):
    run = small_run("what-where-weights")
    run.author, run.answers = "Student B", [THEIRS]
    run.save(tmp_path / "b.evo")
    return tmp_path / "b.evo"


def give_name(drive, name):
    drive.choose("File", "Your name…")
    drive.type(drive.dialog(NameDialog).name, name)
    drive.settle()


def save(drive, path=None):
    """Returns the name that was suggested."""
    suggested = None
    if path:
        suggested = drive.dialog(QFileDialog).selectedFiles()[0].rpartition("/")[2]
        drive.choose_file(path)
    drive.finish_jobs()
    return suggested


def press_save(drive):
    drive.press(Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)


def signature(path):
    run = Run.load(path)
    return run.author, run.answers


def test_a_name_gives_the_seed_of_new_runs_and_sweeps_until_another_is_chosen(window, drive, open_window):
    give_name(drive, " student  a")
    seed = personal_seed("Student A")
    assert (window.session.frame.seed, open_window().worksheet.name) == (seed, "student a")
    drive.start("what-where-weights", seed=1)
    sweep = window.show_tool("sweep")
    assert sweep.form.sweep().seeds[0] == seed
    window.choose_preset("what-where-fixed")
    assert drive.settle().seed == seed
    drive.type(window.transport.seed, "42")
    drive.settle()
    assert sweep.form.sweep().seeds[0] == 42


def test_answers_outlast_runs_and_end_in_one_file(window, drive, tmp_path):
    give_name(drive, "Student A")
    window.worksheet.write(FIRST)
    window.choose_preset("what-where-fixed")
    assert drive.settle().preset == "what-where-fixed"
    assert window.windowTitle().startswith("•")
    press_save(drive)
    assert save(drive, tmp_path / "mine.evo") == "Student A - Lab one.evo"
    assert not window.windowTitle().startswith("•")
    drive.start("what-where-weights")
    window.worksheet.write(SECOND)
    window.close()
    assert "answers are not saved" in drive.answer("Save")
    assert save(drive, tmp_path / "mine.evo") == "mine.evo"
    drive.answer("Replace")
    drive.until(window.isHidden)
    assert signature(tmp_path / "mine.evo") == ("Student A", (FIRST, SECOND))


@pytest.mark.parametrize("name", ["", "Teacher"])
def test_somebody_elses_file_stays_theirs_and_their_answers_stay_in_it(window, drive, theirs, tmp_path, name):
    window.worksheet.set_name(name)
    drop(window, theirs)
    drive.settle()
    drive.run_to(2)
    press_save(drive)
    save(drive)
    assert (Run.load(theirs).step, signature(theirs)) == (2, ("Student B", (THEIRS,)))
    drive.start("what-where-weights")
    window.document.save_to(tmp_path / "new.evo")
    save(drive)
    assert signature(tmp_path / "new.evo") == (name, ())


def test_a_run_that_was_handed_out_can_be_made_ones_own(window, drive, theirs, tmp_path):
    window.worksheet.set_name("Student A")
    window.worksheet.write(SECOND)
    drop(window, theirs)
    drive.settle()
    press_save(drive)
    assert "by Student B" in drive.answer("Mine")
    assert save(drive, tmp_path / "mine.evo") == "Student A - Lab one.evo"
    assert signature(tmp_path / "mine.evo") == ("Student A", (SECOND,))
    assert signature(theirs) == ("Student B", (THEIRS,))


def test_a_student_goes_on_at_a_computer_that_does_not_know_them(window, drive, theirs):
    drop(window, theirs)
    drive.settle()
    drive.take_offer("That is me")
    drive.start("what-where-fixed")
    worksheet = window.worksheet
    assert (worksheet.name, worksheet.answers, worksheet.unsaved) == ("Student B", (THEIRS,), False)
    assert (worksheet.file, read_preferences().name) == (theirs, "")


def test_the_next_person_at_a_computer_saves_over_nothing(window, drive, tmp_path):
    window.worksheet.set_name("Student A")
    window.worksheet.write(FIRST)
    window.document.save_to(tmp_path / "a.evo")
    save(drive)
    drive.choose("File", "Your name…")
    drive.click(drive.dialog(NameDialog).remove)
    assert read_preferences().name == ""
    press_save(drive)
    assert save(drive, tmp_path / "next.evo") == "what-where-weights-seed-1.evo"
    assert (signature(tmp_path / "a.evo"), signature(tmp_path / "next.evo")) == (("Student A", (FIRST,)), ("", ()))


def test_answers_alone_are_recovered(window, drive, open_window, qtbot):
    window.worksheet.set_name("Student A")
    window.worksheet.write(FIRST)
    window.close_without_asking(keep_autosave=True)
    other = Driver(open_window(), qtbot)
    other.start("what-where-fixed")
    other.window.autosave.offer_leftovers()
    other.finish_jobs()
    assert "by Student A" in other.notices()[0]
    other.take_offer("Recover")
    other.finish_jobs()
    assert (other.window.worksheet.answers, other.window.worksheet.unsaved) == ((FIRST,), True)


@pytest.mark.parametrize("way", ["name", "seed"])
def test_a_seed_that_is_given_while_an_experiment_is_prepared_goes_to_that_experiment(window, drive, way):
    busy = Event()
    window.choose_preset("what-where-fixed")
    drive.settle()
    window.choose_preset("plasticity-ss")
    window.session.on_worker(busy.wait)
    if way == "name":
        window.worksheet.set_name("Student A")
        window.restarts.offer_personal_seed()
    else:
        window.restarts.restart(personal_seed("Student A"))
    busy.set()
    assert (drive.settle().preset, window.session.frame.seed) == ("plasticity-ss", personal_seed("Student A"))
