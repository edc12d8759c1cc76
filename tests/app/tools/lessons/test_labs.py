"""A student's way through a lab: the personal seed, the answers, their own run, and the file that they hand in."""

import random
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit

from app.driving import Driver
from app.lecturing import Lecturer
from evocore import Run, collect, personal_seed
from evocore.base.limits import MAX_ANSWER
from evocore.model.experiment import digest
from evogui.tools.lessons.reading import shipped_lessons

LAB = """\
# Lab
## Watch
```
preset: plasticity-ss
seed: personal
set: population = 4
minutes: 5
```
### Predict
Will it fall?
- [x] Yes
- [ ] No
### Outcome
```
run to: 2
```
It is {error_mean} at {step}.
### Write
Why?
## Drive
```
preset: what-where-weights
seed: personal
set: population = 10
run to: 20
control: student
minutes: 10
```
### Predict
What will you find?
### Outcome
Try it.
## Hand in
### Write
And?
"""
NAME = "Student One"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "lab.md").write_text(LAB, "utf-8")
    return tmp_path / "lab.md"


@pytest.fixture
def student(drive, path):
    drive.window.worksheet.set_name(NAME)
    student = Lecturer(drive)
    student.open(path)
    return student


def answers(source):
    return {answer.key: answer.text for answer in source.answers}


def turn_to(student, number):
    student.panel.step_menu.actions()[number - 1].trigger()
    student.drive.finish_jobs()
    return student.wait()


def drive_the_run(student):
    """Returns the picture of the student's work."""
    turn_to(student, 2)
    student.session.seek(10)
    student.session.change(weight_mutation_rate=0.01)
    student.drive.run_to(30)
    assert not student.panel.drift.isVisible()
    return student.picture


def test_a_lab_asks_for_a_name_and_runs_on_its_seed(drive, path):
    student = Lecturer(drive)
    student.panel.open_file(path)
    drive.type(drive.dialog().findChild(QLineEdit), NAME)
    drive.until(lambda: student.panel.bookmark)
    assert student.wait().seed == personal_seed(NAME)
    assert student.panel.lesson_title.text() == "Lab\nMinutes 0 to 5 of 15"
    drive.window.worksheet.set_name("Student Two")
    student.panel.restore.click()
    assert student.wait().seed == personal_seed("Student Two")


def test_a_prediction_comes_first_and_stands_once_it_is_tested(student, drive):
    assert (student.panel.forward.text(), student.panel.forward.isEnabled()) == ("Predict first", False)
    drive.press(Qt.Key.Key_1)
    drive.press(Qt.Key.Key_2)
    student.go("Run it", "Back")
    drive.press(Qt.Key.Key_1)
    drive.click(student.panel.card.answers[0])
    prediction = drive.window.worksheet.answer("Lab", "1")
    assert (prediction.question, prediction.text, prediction.right) == ("Will it fall?", "No", False)


def test_the_file_holds_every_answer_and_the_students_run_and_brings_them_back(student, drive, path, open_window):
    card = student.panel.card
    drive.press(Qt.Key.Key_1)
    errors = student.go("Run it").stats["error_mean"]
    drive.write(card.written, " 1 <b>cause")
    work = drive_the_run(student)
    drive.write(card.guess, "less")
    student.go("Reveal", "Next")
    assert (student.picture, card.footnote.text()) == (work, "")
    student.press("Save my file")
    drive.choose_file(path.with_suffix(".evo"))
    drive.until(lambda: drive.window.document.path)
    saved = Run.load(path.with_suffix(".evo"))
    given = answers(saved)
    assert float(given.pop("1 error_mean")) == pytest.approx(errors, rel=0.006)
    assert given == {"1": "Yes", "1a": " 1 <b>cause", "2": "less"}
    assert (saved.author, saved.seed, saved.digest) == (NAME, personal_seed(NAME), work[0])
    assert collect(path.with_suffix(".evo"), verify=True).hand_ins[0].verified

    later = Driver(open_window(), drive.qtbot)
    later.start("what-where-fixed")
    later.window.document.open(path.with_suffix(".evo"))
    later.until(lambda: later.window.document.path)
    student = Lecturer(later)
    student.open(path)
    assert (student.title, student.picture, student.panel.card.guess.toPlainText()) == ("Drive", work, "less")
    assert later.window.document.path
    turn_to(student, 1)
    assert (student.panel.card.verdict.text(), student.panel.card.written.toPlainText()) == ("✓ Yes", " 1 <b>cause")
    turn_to(student, 3)
    assert student.picture == work


def test_going_back_to_another_part_shelves_the_students_run_once_and_it_comes_back(student, drive):
    work = drive_the_run(student)
    for _ in range(2):
        assert turn_to(student, 1).preset == "plasticity-ss"
        turn_to(student, 3)
        assert (student.picture, drive.session.unsaved) == (work, True)
    assert [Run.load(item.path).digest for item in drive.window.shelf.items] == [work[0]]
    assert student.panel.card.footnote.text() == "Not answered yet: steps 1, 2."


def test_a_restart_is_the_students_own_but_another_seed_is_pointed_out(student, drive):
    drive_the_run(student)
    drive.start("what-where-weights", personal_seed(NAME), population=12)
    own = digest(drive.run_to(5).state)
    assert digest(turn_to(student, 3).state) == own
    drive.start("what-where-weights", 5)
    drive.click(student.panel.restore)
    assert (digest(student.wait().state), student.panel.drift.isVisible()) == (own, False)


def test_answers_outlast_other_presets_and_lessons_and_one_too_long_is_pointed_out(student, drive, path):
    turn_to(student, 3)
    box = student.panel.card.written
    drive.write(box, "mine")
    box.insertPlainText("x" * MAX_ANSWER)
    assert "at most" in student.panel.problem.text()
    assert len(box.toPlainText()) > MAX_ANSWER
    box.setPlainText("mine")
    assert not student.panel.problem.isVisible()
    drive.click(student.panel.leave)
    drive.start("what-where-fixed")
    drive.press(Qt.Key.Key_2)
    drive.until(lambda: student.panel.bookmark)
    student.wait()
    student.open(path)
    assert (student.title, box.toPlainText()) == ("Hand in", "mine")


@pytest.mark.parametrize("seed", range(2))
def test_however_a_student_wanders_their_latest_work_is_at_the_last_step(student, drive, path, seed):
    dice, work = random.Random(seed), drive_the_run(student)
    for _ in range(10):
        deed = dice.choice(["turn", "turn", "work", "work from the list", "save"])
        if deed == "turn":
            turn_to(student, dice.randint(1, 3))
        elif deed == "save":
            drive.window.document.save_to(path.with_suffix(".evo"), regardless=True)
            drive.finish_jobs()
        else:
            turn_to(student, 3)
            assert student.picture == work
            if deed != "work":
                student.panel.show_list()
            drive.run_to(drive.session.frame.step + 1)
            work = student.picture
            if deed != "work":
                student.panel.open_file(path, 2)
                student.wait()
    turn_to(student, 3)
    assert student.picture == work


def save(drive, file=None):
    """Ctrl+S, and the name that is offered unless `file` is given. Returns the file."""
    drive.press(Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    file = file or Path(drive.dialog(QFileDialog).selectedFiles()[0])
    exists = file.exists()
    drive.choose_file(file)
    if exists:
        drive.answer("Replace")
    drive.finish_jobs()
    return file


def save_again(drive):
    drive.press(Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    drive.finish_jobs()
    assert not drive.dialogs()


def reopened(file, open_window, qtbot):
    drive = Driver(open_window(), qtbot)
    drive.start("what-where-fixed")
    drive.window.document.open(file)
    drive.until(lambda: drive.window.document.path)
    return drive


def test_a_hand_in_keeps_the_experiment_at_whichever_step_it_is_saved(student, drive, path, open_window):
    drive.press(Qt.Key.Key_1)
    student.go("Run it")
    work = drive_the_run(student)
    turn_to(student, 1)
    file = save(drive, path.with_suffix(".evo"))
    assert Run.load(file).digest == work[0]
    assert all(words in drive.notices()[-1] for words in ("with 1 answer.", "total error", "It holds your own"))
    assert drive.window.worksheet.answer("Lab", "1 error_mean").question == "Watch: mean errors"

    later = reopened(file, open_window, drive.qtbot)
    student = Lecturer(later)
    student.open(path)
    later.finish_jobs()
    assert student.wait().preset == "plasticity-ss"
    later.write(student.panel.card.written, "so")
    save_again(later)
    assert (Run.load(file).digest, answers(Run.load(file))["1a"]) == (work[0], "so")
    assert not later.window.document.unsaved
    turn_to(student, 3)
    assert student.picture == work

    later.run_to(31)
    turn_to(student, 1)
    later.window.close()
    later.answer("Save")
    later.until(lambda: not later.window.isVisible())
    assert Run.load(file).step == 31


def test_the_file_is_chosen_once_for_the_whole_lab(student, drive, path):
    file = save(drive, path.with_suffix(".evo"))
    drive.press(Qt.Key.Key_1)
    student.go("Run it")
    work = drive_the_run(student)
    save_again(drive)
    assert (Run.load(file).digest, answers(Run.load(file))["1"]) == (work[0], "Yes")


def test_a_labs_run_that_the_student_changed_and_saved_is_shelved_before_the_file_takes_another(student, drive, path):
    changed = drive.run_to(5)
    file = save(drive, path.with_suffix(".evo"))
    turn_to(student, 2)
    save_again(drive)
    assert Run.load(file).preset == "what-where-weights"
    assert [Run.load(item.path).digest for item in drive.window.shelf.items] == [digest(changed.state)]


@pytest.mark.parametrize("cause", ["another run", "another program"])
def test_saving_asks_before_it_replaces_what_the_lab_cannot_bring_back(student, drive, path, cause):
    if cause == "another run":
        drive.start("what-where-fixed", seed=5, population=4)
    file = save(drive, path.with_suffix(".evo"))
    if cause == "another run":  # The lab would shelve it, if the lab replaced it.
        drive.start("what-where-fixed", seed=6, population=4)
    turn_to(student, 2)
    if cause == "another program":
        Run.start("what-where-fixed", 5, {"population": 4}).save(file)
    drive.press(Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    drive.choose_file(file)
    assert "already exists" in drive.answer("Cancel")
    assert Run.load(file).seed == 5


def test_a_restart_is_one_more_branch_and_the_menu_goes_to_the_end_of_a_try(student, drive):
    drive_the_run(student)
    best, before = drive.session.frame, drive.session.branches
    drive.click(drive.window.transport.restart)
    frame = drive.settle()
    assert (drive.session.branches, frame.step, frame.settings) == ((*before, frame.branch), 0, best.settings)
    drive.choose(best.branch, menu=drive.window.branches.menu)
    assert digest(drive.settle().state) == digest(best.state)
    assert student.panel.standing.text() == f"Your run, at generation 30:\ntotal error {best.stats['error_total']:.4g}"
    drive.click(drive.window.transport.new_seed)
    assert (drive.settle().seed, len(drive.session.branches)) == (best.seed, len(before) + 1)


def test_another_branch_or_step_is_unsaved_work_and_a_better_try_is_pointed_out(student, drive, path):
    drive_the_run(student)
    drive.write(student.panel.card.guess, "less")
    tries = [drive.session.frame]
    drive.choose("main", menu=drive.window.branches.menu)
    tries.append(drive.run_to(30))
    better, worse = sorted(tries, key=lambda frame: frame.stats["error_total"])
    drive.choose(worse.branch, menu=drive.window.branches.menu)
    drive.settle()
    file = save(drive, path.with_suffix(".evo"))
    assert f"“{better.branch}” has" in student.panel.standing.text()
    assert not drive.window.document.unsaved
    drive.choose(better.branch, menu=drive.window.branches.menu)
    drive.settle()
    drive.window.close()
    assert "branch" in drive.answer("Save")
    drive.until(lambda: not drive.window.isVisible())
    assert Run.load(file).digest == digest(better.state)


def test_a_lab_that_was_begun_is_offered_and_not_replaced_unawares(student, drive, path, open_window):
    work = drive_the_run(student)
    drive.write(student.panel.card.guess, "less")
    file = save(drive, path.with_suffix(".evo"))
    later = Driver(open_window(), drive.qtbot)
    later.start("what-where-fixed")
    student = Lecturer(later)
    student.panel.open_file(path)
    later.answer("Start afresh")
    student.wait()
    later.press(Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    later.choose_file(file)
    assert later.answer("Cancel").endswith(", with 2 branches and 1 answer.")
    student.panel.open_file(path)
    later.answer("Go on with it")
    later.until(lambda: student.title == "Drive")
    later.finish_jobs()
    student.wait()
    assert (student.picture, answers(later.window.worksheet)["2"]) == (work, "less")


def test_a_student_comes_back_to_a_computer_that_knows_another(student, drive, path, open_window):
    drive_the_run(student)
    drive.write(student.panel.card.guess, "less")
    file = save(drive, path.with_suffix(".evo"))
    drive.window.worksheet.set_name("Student Two")
    later = reopened(file, open_window, drive.qtbot)
    later.take_offer("That is me")
    worksheet = later.window.worksheet
    assert (worksheet.name, answers(worksheet), worksheet.foreign) == (NAME, {"2": "less"}, False)


def test_a_second_lab_gets_a_file_of_its_own(student, drive, path):
    work = drive_the_run(student)
    drive.write(student.panel.card.guess, "less")
    first = save(drive, path.with_suffix(".evo"))
    path.write_text(LAB.replace("# Lab", "# Second").replace("what-where-weights", "what-where-fixed"), "utf-8")
    student.open(path)
    drive.finish_jobs()
    turn_to(student, 1)
    assert save(drive).name == f"{NAME} - Second.evo"
    assert Run.load(first).digest == work[0]


def test_a_crash_at_an_earlier_step_keeps_the_experiment_and_the_answers(student, drive, open_window):
    work = drive_the_run(student)
    drive.write(student.panel.card.guess, "less")
    turn_to(student, 1)
    drive.window.close_without_asking(keep_autosave=True)
    later = Driver(open_window(), drive.qtbot)
    later.start("what-where-fixed")
    later.window.autosave.offer_leftovers()
    later.finish_jobs()
    later.take_offer("Recover")
    later.finish_jobs()
    assert digest(later.session.frame.state) == work[0]
    assert "less" in answers(later.window.worksheet).values()


def test_another_run_does_not_take_the_experiments_place_outside_the_lab(student, drive, path, open_window):
    work = drive_the_run(student)
    drive.write(student.panel.card.guess, "less")
    file = save(drive, path.with_suffix(".evo"))
    later = reopened(file, open_window, drive.qtbot)
    later.start("plasticity-ss", population=4)
    other = Run.load(save(later))
    assert (other.preset, list(other.answers)) == ("plasticity-ss", [])
    later.window.document.save_to(file)
    later.finish_jobs()
    assert Run.load(file).digest == work[0]


def test_the_labs_own_run_in_a_file_is_not_taken_for_the_experiment(drive, path, open_window):
    path.write_text(LAB.replace("plasticity-ss", "what-where-weights").replace("error_mean", "error_total"), "utf-8")
    drive.window.worksheet.set_name(NAME)
    student = Lecturer(drive)
    student.open(path)
    drive.press(Qt.Key.Key_1)
    student.go("Run it")
    student = Lecturer(reopened(save(drive, path.with_suffix(".evo")), open_window, drive.qtbot))
    student.open(path)
    student.drive.finish_jobs()
    assert turn_to(student, 2).step == 20


def test_means_that_are_quoted_beside_one_learner_are_told_from_it():
    halves = [half for lesson in shipped_lessons().values() for step in lesson.steps for half in step.half_steps]
    quoting = [half.text for half in halves if half.look.demo and any(half.text.numbers())]
    texts = [text.plain() for text in quoting if "error_what" in {number.statistic for _, number in text.numbers()}]
    assert texts
    assert all("the best of" in text and "Averaged over" in text for text in texts)
