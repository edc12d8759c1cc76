"""What a field shows is in force before anything else acts, with no Enter."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from app.driving import drop
from evocore import Change, Run
from evogui.widgets.fields import NumberField

RATE = "weight_mutation_rate"
Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
STEPPING = {
    "button": lambda drive: drive.click(drive.window.transport.step),
    "play": lambda drive: drive.click(drive.window.transport.play),
    "space": lambda drive: drive.press(Key.Key_Space),
    "shortcut": lambda drive: drive.press(Key.Key_Right, CONTROL),
    "menu": lambda drive: drive.choose("Run", "Step"),
}


def field_of(drive, name):
    for fold in drive.window.controls.folds.values():
        fold.button.setChecked(True)
    return drive.window.controls.rows[name].editor


def test_every_way_to_go_on_waits_for_a_wrong_number_and_uses_a_right_one(window, drive):
    field = field_of(drive, RATE)
    for number, act in enumerate(STEPPING.values(), 2):
        step = drive.settle().step
        for text, cause in (("1.5", "from 0 to 1"), ("lots", "not a number"), ("", "not a number")):
            drive.write(field, text)
            act(drive)
            assert (drive.settle().step, window.session.playing, field.text()) == (step, False, text)
            assert field.problem.isVisible()
            assert cause in field.problem.text()
        drive.write(field, f"0.{number}")
        act(drive)
        drive.until(lambda step=step: window.session.frame.step > step)
        window.session.pause()
        assert drive.settle().changes[-1] == Change(step, RATE, number / 10)


def test_a_click_on_the_timeline_comes_after_the_typed_value(window, drive):
    drive.run_to(2000)
    drive.write(field_of(drive, RATE), "7")
    track = window.timeline.track
    drive.click(track, track.point(0).toPoint())
    assert drive.settle().step == 2000
    drive.write(field_of(drive, RATE), "0.5")
    drive.click(track, track.point(0).toPoint())
    assert drive.settle().step < 100
    assert window.session.frame.changes == (Change(2000, RATE, 0.5),)


def test_saving_closing_and_dropping_see_the_typed_value(window, drive, tmp_path):
    window.document.save_to(tmp_path / "a.evo")
    drive.finish_jobs()
    field = field_of(drive, RATE)
    for value, act in (("0.2", window.close), ("0.3", lambda: drop(window, tmp_path / "a.evo"))):
        drive.write(field, "x")
        act()
        assert (window.isVisible(), drive.dialogs(), field.problem.isVisible()) == (True, [], True)
        drive.write(field, value)
        act()
        assert "not saved" in drive.answer("Cancel")
        drive.write(field, value + "5")
        drive.press(Key.Key_S, CONTROL)
        drive.finish_jobs()
        assert getattr(Run.load(tmp_path / "a.evo").settings, RATE) == float(value + "5")


def test_a_handle_that_has_not_rested_counts_before_play(window, drive):
    slider = window.controls.rows[RATE].slider
    drive.click(slider, slider.point(slider.value()).toPoint())
    drive.press(Key.Key_Home)
    drive.press(Key.Key_Space)
    drive.until(lambda: window.session.frame.step)
    assert window.session.frame.changes == (Change(0, RATE, 0),)


def test_half_a_number_is_left_alone_by_shift_and_by_another_window(window, drive, open_window):
    field = field_of(drive, RATE)
    drive.write(field, "0.5")
    drive.press(Key.Key_Shift)
    open_window()
    assert drive.settle().changes == ()
    drive.press("%")
    drive.press(Key.Key_Tab)
    assert drive.settle().changes == (Change(0, RATE, 0.005),)


def test_the_rows_own_slider_and_link_replace_a_wrong_number(window, drive):
    row = window.controls.rows[RATE]
    drive.write(row.editor, "x")
    drive.drag(row.slider, [row.slider.value(), 0])
    assert (getattr(drive.settle().settings, RATE), row.editor.text()) == (0, "0")
    drive.type(row.editor, "x")
    drive.click(row.reset)
    assert (drive.settle().changes, row.editor.text(), row.problem.isVisible()) == ((), "0.1", False)


def test_before_the_first_step_a_seed_and_any_setting_are_what_plays(window, drive):
    drive.write(field_of(drive, RATE), "0.5")
    drive.write(field_of(drive, "population"), "37")
    drive.write(window.transport.seed, "42")
    drive.click(window.transport.play)
    drive.until(lambda: window.session.frame.step)
    frame = window.session.frame
    assert (frame.seed, frame.settings.population, getattr(frame.first_settings, RATE)) == (42, 37, 0.5)
    assert drive.dialogs() == []


def test_a_seed_typed_later_asks_first_and_then_the_click_acts(window, drive):
    drive.run_to(5)
    for answer, seed, step in (("Cancel", 1, 5), ("Discard", 42, 1)):
        drive.write(window.transport.seed, "42")
        drive.click(window.transport.step)
        drive.dialog(QMessageBox)
        assert drive.settle().step == 5
        drive.answer(answer)
        frame = drive.settle()
        assert (frame.seed, frame.step, window.transport.seed.text()) == (seed, step, str(seed))


def test_a_click_waits_for_a_slow_restart(window, drive, monkeypatch):
    begun, start = threading.Event(), Run.start
    monkeypatch.setattr(Run, "start", lambda *arguments: begun.wait() and start(*arguments))
    drive.write(window.transport.seed, "42")
    try:
        drive.click(window.transport.restart)
    finally:
        begun.set()
    assert drive.settle().seed == 42


def test_later_on_a_setting_that_needs_a_restart_is_plainly_not_in_force(window, drive, tmp_path):
    drive.run_to(1)
    drive.write(field_of(drive, "population"), "37")
    drive.press(Key.Key_S, CONTROL)
    drive.choose_file(tmp_path / "a.evo")
    drive.finish_jobs()
    assert "Not in force until a restart: Population 100 → 37." in drive.notices()[0]
    assert window.controls.rows["population"].timing.text() == "still 100"
    assert window.controls.waiting_box.isVisible()


def test_no_digit_is_lost_from_sight(window, drive):
    for field, text in ((field_of(drive, RATE), "1.23456789e-05"), (window.transport.seed, "4294967295")):
        drive.type(field, text)
        drive.settle()
        drive.reach(field)
        assert field.text() == text
        assert field.width() > field.fontMetrics().horizontalAdvance(text)


@pytest.mark.parametrize(("preset", "page"), [("what-where-weights", "bench"), ("plasticity-ss", "evaluation")])
def test_the_pages_fields_hold_back_every_action_too(window, drive, preset, page):
    drive.start(preset, population=4)
    fields = window.show_tool(page).findChildren(NumberField)
    assert fields
    for field in fields:
        drive.write(field, "-1")
        drive.click(window.transport.step)
        assert (drive.settle().step, field.problem.isVisible(), field.hasFocus()) == (0, True, True)
        drive.press(Key.Key_Escape)
        assert not field.problem.isVisible()


def test_a_wrong_number_holds_back_neither_pause_nor_another_field(window, drive):
    wrong, other = field_of(drive, RATE), field_of(drive, "selected_fraction")
    for pause in ("play", "space"):
        drive.click(window.transport.play)
        drive.type(wrong, "7")
        STEPPING[pause](drive)
        drive.settle()
        assert not window.session.playing
        drive.press(Key.Key_Escape)
    drive.write(wrong, "7")
    drive.type(other, "0.5")
    assert (drive.settle().settings.selected_fraction, wrong.text(), wrong.problem.isVisible()) == (0.5, "7", True)
    drive.click(window.transport.play)
    assert (window.session.playing, wrong.hasFocus()) == (False, True)
