import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QMessageBox

from app.lecturing import Lecturer
from evocore import Run
from evocore.model.experiment import digest
from evogui.tools.lessons.player import Phase

LESSON = """\
# A <b>small</b> lesson
## Start
```
preset: what-where-weights
seed: 7
set: population = 10
highlight: weight_mutation_rate
hide: selection
```
It starts at {error_total}.
### Predict
Will it fall?
- [x] Yes
- [ ] No
### Outcome
```
speed: 1
run to: 400
enlarge: history
```
It reached {error_total} at step {step}.
## Branch
```
rewind to: 100
branch: Calm
set: weight_mutation_rate = 1%
compare: main
run to: 400
```
Main has {error_total of main}.
## Think
No commands here.
## Elsewhere
```
preset: plasticity-ss
set: population = 4
page: life
```
"""


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "my lesson.md"
    path.write_text(LESSON, "utf-8")
    return path


@pytest.fixture
def lecturer(drive, path):
    lecturer = Lecturer(drive)
    lecturer.open(path)
    return lecturer


def headless(steps):
    run = Run.start("what-where-weights", 7, {"population": 10})
    run.advance(steps)
    return run


def test_a_teacher_opens_a_file_and_its_first_step_sets_the_window(drive, path):
    lecturer, rows = Lecturer(drive), drive.window.controls.rows
    drive.click(lecturer.panel.open)
    drive.choose_file(path)
    drive.until(lambda: lecturer.panel.bookmark)
    assert digest(lecturer.wait().state) == headless(0).digest
    assert lecturer.panel.lesson_title.text() == "A <b>small</b> lesson"
    assert lecturer.panel.lesson_title.textFormat() == Qt.TextFormat.PlainText
    assert rows["weight_mutation_rate"].isVisible()
    assert rows["weight_mutation_rate"].property("role") == "highlighted"
    assert not rows["selection"].isVisible()


@pytest.mark.parametrize(("answer", "verdict"), [(0, "✓ Yes"), (1, "✗ No\n✓ Yes")])
def test_the_outcome_waits_for_the_run_and_quotes_its_numbers(lecturer, drive, answer, verdict):
    card, speed = lecturer.panel.card, drive.session.speed
    drive.click(card.answers[answer])
    lecturer.press("Run it")
    drive.until(lambda: lecturer.panel.player.phase is Phase.EVOLVING)
    assert drive.session.speed == 1
    assert not card.result.isVisible()
    run = headless(400)
    assert digest(lecturer.wait().state) == run.digest
    assert lecturer.outcome == f"It reached {run.stats['error_total']:.1f} at step 400."
    assert card.verdict.text() == verdict
    assert drive.window.views.enlarged == "history"
    assert drive.session.speed == speed


def test_a_step_shows_the_same_run_however_it_is_reached_and_nothing_is_asked(lecturer, drive, path):
    first = lecturer.picture
    lecturer.go("Run it")
    evolved, outcome = lecturer.picture, lecturer.outcome
    lecturer.go("Next")
    compared = lecturer.picture
    run = headless(100)
    run.change(weight_mutation_rate=0.01)
    run.advance(300)
    assert compared == (run.digest, "Calm", [("main", 400, 400), ("Calm", 400, 400)], ("main", "Calm"))
    assert lecturer.go("Next", "Next").preset == "plasticity-ss"
    assert drive.window.workspace.page == "life"
    lecturer.go("Back")
    assert (lecturer.picture, drive.window.workspace.page) == (compared, None)
    lecturer.go("Back", "Back")
    assert (lecturer.picture, lecturer.outcome) == (evolved, outcome)
    lecturer.go("Back")
    assert (lecturer.picture, lecturer.outcome) == (first, "")
    lecturer.open(path)
    lecturer.panel.step_menu.actions()[2].trigger()
    lecturer.wait()
    assert (lecturer.title, lecturer.picture) == ("Think", compared)
    assert not drive.session.unsaved


def test_a_users_own_run_is_replaced_only_with_their_leave(drive, path):
    own = digest(drive.run_to(5).state)
    lecturer = Lecturer(drive)
    lecturer.panel.open_file(path)
    assert "not saved" in drive.answer("Cancel")
    assert (lecturer.panel.bookmark, digest(drive.settle().state)) == (None, own)
    lecturer.panel.open_file(path)
    drive.answer("Discard")
    assert lecturer.wait().seed == 7


@pytest.mark.parametrize(
    "work",
    [
        lambda drive: drive.session.change(selected_fraction=0.5),
        lambda drive: drive.session.describe("Mine", ""),
        lambda drive: drive.session.fork(),
        lambda drive: drive.run_to(450),
    ],
    ids=["change", "title", "branch", "play on"],
)
def test_work_added_to_the_lessons_run_is_the_users(lecturer, drive, work):
    lecturer.go("Run it")
    evolved = lecturer.picture
    work(drive)
    drive.settle()
    assert lecturer.panel.drift.isVisible()
    lecturer.press("Next")
    drive.answer("Cancel")
    assert (lecturer.title, drive.session.unsaved) == ("Start", True)
    drive.click(lecturer.panel.restore)
    drive.answer("Discard")
    lecturer.wait()
    assert (lecturer.picture, lecturer.panel.drift.isVisible()) == (evolved, False)


def test_a_change_made_while_the_lesson_runs_is_the_users(lecturer, drive):
    lecturer.press("Run it")
    drive.until(lambda: lecturer.panel.player.phase is Phase.EVOLVING)
    drive.session.change(selection="none")
    assert lecturer.wait().step == 400
    assert drive.session.unsaved
    assert lecturer.panel.drift.isVisible()


def test_a_step_without_commands_leaves_the_users_changes_alone(lecturer, drive):
    lecturer.go("Run it", "Next")
    drive.session.change(selection="none")
    assert lecturer.go("Next").settings.selection == "none"
    assert lecturer.title == "Think"


def test_looking_around_is_no_work_and_does_not_lead_the_lesson_astray(lecturer, drive):
    lecturer.go("Run it")
    drive.session.seek(50)
    assert lecturer.go("Next").changes[0].step == 100


def test_after_a_pause_the_windows_own_play_still_stops_where_the_lesson_does(lecturer, drive):
    lecturer.press("Run it")
    drive.until(lambda: drive.session.frame.step > 0)
    drive.click(drive.window.transport.play)
    drive.until(lambda: lecturer.panel.forward.text() == "Continue")
    assert not drive.session.unsaved
    drive.click(drive.window.transport.play)
    assert lecturer.wait().step == 400


def test_leaving_in_mid_run_stops_it_and_gives_back_the_speed_and_the_controls(lecturer, drive):
    speed = drive.session.speed
    lecturer.press("Run it")
    drive.until(lambda: drive.session.frame.step > 0)
    drive.click(lecturer.panel.leave)
    drive.settle()
    assert (drive.session.playing, drive.session.unsaved, drive.session.speed) == (False, False, speed)
    assert not drive.window.controls.rows["selection"].isHidden()


def test_taking_another_run_stops_the_lesson_until_it_is_tried_again(lecturer, drive):
    lecturer.press("Run it")
    drive.until(lambda: drive.session.frame.step > 0)
    drive.session.start("what-where-fixed")
    drive.until(lambda: lecturer.panel.forward.text() == "Try again")
    assert lecturer.outcome == ""
    assert digest(lecturer.go("Try again").state) == headless(400).digest


def test_hidden_settings_come_back_while_the_panel_is_closed(lecturer, drive):
    row = drive.window.controls.rows["selection"]
    drive.window.workspace.close_panel()
    assert not row.isHidden()
    drive.window.show_tool("lessons")
    assert row.isHidden()


def test_reading_the_file_again_keeps_the_place_and_a_mistake_keeps_the_lesson(lecturer, drive, path):
    lecturer.go("Run it", "Next")
    path.write_text(LESSON.replace("rewind to", "rewnd to"), "utf-8")
    drive.click(lecturer.panel.reload)
    box = drive.dialog(QMessageBox)
    assert "line 24: Unknown command 'rewnd to'. Did you mean 'rewind to'?" in box.text()
    box.close()
    assert lecturer.title == "Branch"
    path.write_text(LESSON.replace("## Branch", "## Fork"), "utf-8")
    drive.click(lecturer.panel.reload)
    lecturer.wait()
    assert lecturer.title == "Fork"


def test_the_keyboard_alone_takes_a_lesson_and_every_control_has_a_name(lecturer, drive):
    def press(key):
        drive.qtbot.keyClick(drive.window.focusWidget() or drive.window, key)

    panel = lecturer.panel
    panel.card.area.setFocus()
    for key in (Qt.Key.Key_Tab, Qt.Key.Key_Tab, Qt.Key.Key_Space):
        press(key)
    assert panel.card.answers[1].button.isChecked()
    assert panel.card.answers[1].button.accessibleName() == "2: No"
    assert all(control.accessibleName() for control in panel.findChildren(QAbstractButton))
    press(Qt.Key.Key_PageDown)
    assert lecturer.wait().step == 400
    press(Qt.Key.Key_PageUp)
    assert lecturer.wait().step == 0


def test_the_clicker_and_escape_work_after_a_click_in_a_view(lecturer, drive):
    views = drive.window.views
    views.enlarge("population")
    drive.click(views.cards["population"])
    drive.click(views.cards["population"].explain_button)
    drive.press(Qt.Key.Key_Escape)
    assert (drive.window.workspace.explainer.isVisible(), views.enlarged) == (False, "population")
    assert views.isAncestorOf(drive.window.focusWidget())
    drive.press(Qt.Key.Key_PageDown)
    assert lecturer.wait().step == 400
    views.enlarge("population")
    drive.click(views.cards["population"])
    drive.press(Qt.Key.Key_Escape)
    assert views.enlarged is None


def test_a_rehearsals_vote_is_gone_when_the_lesson_is_opened_again(drive):
    lecturer = Lecturer(drive)
    for _ in range(2):
        drive.click(lecturer.panel.entries[3].button)
        lecturer.wait()
        assert not any(each.button.isChecked() for each in lecturer.panel.card.answers)
        drive.click(lecturer.panel.card.answers[0])
        assert lecturer.panel.card.answers[0].button.isChecked()
        drive.click(lecturer.panel.leave)


def test_a_run_that_overtakes_the_lessons_own_is_left_alone(drive, path):
    lecturer = Lecturer(drive)
    begin, made = lecturer.panel.player.run.begin, threading.Event()

    def begin_and_be_overtaken(*arguments):
        begin(*arguments)
        drive.session.start("plasticity-ss", settings={"population": 2})
        drive.session.on_worker(made.set)
        made.wait()  # The window hears of both runs at once.

    lecturer.panel.player.run.begin = begin_and_be_overtaken
    lecturer.panel.open_file(path)
    drive.until(lambda: lecturer.panel.forward.text() == "Try again")
    assert drive.settle().preset == "plasticity-ss"


def test_on_a_small_projector_a_highlighted_setting_stands_above_the_plots_and_works(lecturer, drive):
    window = drive.window
    assert not window.controls.strip.isVisible()
    lecturer.resize(1024, 768, projector=True)
    drive.type(window.controls.strip_rows["weight_mutation_rate"].editor, "2%")
    assert drive.settle().settings.weight_mutation_rate == 0.02
    assert window.views.width() > 0.65 * window.width()
    drive.click(lecturer.panel.leave)
    assert not window.controls.strip.isVisible()


def test_an_answers_number_is_its_key_except_while_typing_and_a_lectures_votes_are_not_saved(lecturer, drive):
    answers = lecturer.panel.card.answers
    drive.press(Qt.Key.Key_2)
    drive.write(drive.window.controls.rows["weight_mutation_rate"].editor, "1")
    assert [entry.button.isChecked() for entry in answers] == [False, True]
    assert drive.window.worksheet.answers == ()


def test_another_seed_has_the_same_changes_and_moves_with_the_run(drive, path):
    commands = "run to: 5\nset: selection = none\nrun to: 10\ncompare: seed 8\nrun to: 20"
    numbers = "{error_total of seed 8} {error_total at 3} {seed of seed 8}"
    path.write_text(f"{LESSON.partition('highlight')[0]}{commands}\n```\n{numbers}", "utf-8")
    lecturer = Lecturer(drive)
    lecturer.open(path)
    other = Run.start("what-where-weights", 8, {"population": 10})
    other.advance(5)
    other.change(selection="none")
    other.advance(15)
    assert digest(drive.session.status.compared[1].state) == other.digest
    quoted = [float(word) for word in lecturer.text(lecturer.panel.card.opening).split()]
    assert quoted == pytest.approx([other.stats["error_total"], headless(3).stats["error_total"], 8], rel=0.006)


def test_projected_type_is_as_large_as_lets_the_step_fit(drive, path):
    path.write_text("# T\n## Short\nA word.\n## Long\n" + "Some words. " * 60, "utf-8")
    lecturer = Lecturer(drive)
    lecturer.open(path)
    lecturer.resize(1920, 1080, projector=True)
    card, largest = lecturer.panel.card, lecturer.panel.card.type_size
    lecturer.go("Next")
    assert 22 < card.type_size < 34 < largest
    assert 0.8 * card.height() < card.opening.geometry().bottom() <= card.height()
