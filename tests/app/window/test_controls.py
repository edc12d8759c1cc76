"""The settings beside the views."""

import numpy as np
import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QLabel

from evocore import Change, Run
from evocore.model.catalogue import presets
from evocore.model.experiment import digest
from evogui.views.captions import in_words
from evogui.widgets.slider import setting_stops

RATE = "weight_mutation_rate"


def unfolded_row(drive, name):
    for fold in drive.window.controls.folds.values():
        if fold.isVisible() and not fold.button.isChecked():
            drive.click(fold.button)
    return drive.window.controls.rows[name]


def test_a_drag_logs_one_change_that_acts_on_the_next_step(window, drive):
    drive.run_to(10)
    slider = window.controls.rows[RATE].slider
    drive.drag(slider, [slider.value(), 20, 10, 0])
    drive.settle()
    frame = drive.run_to(20)
    assert frame.changes == (Change(10, RATE, 0),)
    run = Run.start("what-where-weights")
    run.advance(10)
    run.change(**{RATE: 0})
    run.advance(10)
    assert digest(frame.state) == run.digest
    assert "Generation 10: Weight mutation → 0" in window.timeline.track.tip_at(window.timeline.track.point(10).x())


def test_one_click_returns_to_the_marked_value_of_the_paper(window, drive):
    row = window.controls.rows[RATE]
    assert row.slider.marks == [row.slider.value()]
    drive.type(row.editor, "0.3")
    assert getattr(drive.settle().settings, RATE) == 0.3
    assert "paper's value: 0.1" in row.reset.text()
    drive.click(row.reset)
    assert (drive.settle().changes, row.editor.text()) == ((), "0.1")


@pytest.fixture(params=["en_US", "de_DE"])
def locale(request):
    before = QLocale()
    QLocale.setDefault(QLocale(request.param))
    yield
    QLocale.setDefault(before)


def test_numbers_read_alike_in_every_locale(locale, window, drive):
    row = window.controls.rows[RATE]
    for text in ("0.05", "0,05", "5%", "5e-2"):
        drive.type(row.editor, "1e-7")
        assert getattr(drive.settle().settings, RATE) == 1e-7
        drive.type(row.editor, text)
        assert getattr(drive.settle().settings, RATE) == 0.05


@pytest.mark.parametrize(("text", "cause"), [("1.5", "from 0 to 1"), ("<b>lots", "'<b>lots' is not a number")])
def test_a_wrong_number_is_explained_and_never_clamped(window, drive, text, cause):
    row = window.controls.rows[RATE]
    drive.type(row.editor, text)
    assert drive.settle().changes == ()
    assert row.problem.isVisible()
    assert cause in row.problem.text()
    drive.press(Qt.Key.Key_Escape)
    assert (row.editor.text(), row.problem.isVisible()) == ("0.1", False)


def test_selection_is_live(window, drive, qtbot):
    drive.run_to(3)
    qtbot.keyClick(window.controls.rows["selection"].editor, Qt.Key.Key_Down)
    assert drive.settle().changes == (Change(3, "selection", "tournament"),)


def test_a_setting_that_needs_a_restart_waits_and_the_restart_asks(window, drive):
    drive.run_to(5)
    drive.type(window.controls.rows[RATE].editor, "0.02")
    row = unfolded_row(drive, "population")
    assert row.timing.text() == "needs restart"
    drive.type(row.editor, "37")
    assert window.controls.waiting_box.isVisible()
    drive.click(window.controls.restart)
    drive.answer("Cancel")
    frame = drive.settle()
    assert (frame.step, frame.settings.population, row.editor.text()) == (5, 100, "37")
    drive.click(window.controls.restart)
    drive.answer("Discard")
    frame = drive.settle()
    assert (frame.step, frame.settings.population, getattr(frame.settings, RATE)) == (0, 37, 0.02)
    assert not window.controls.waiting_box.isVisible()


def test_undo_forgets_what_waits_for_a_restart(window, drive):
    drive.run_to(1)
    row = unfolded_row(drive, "population")
    drive.type(row.editor, "37")
    drive.click(window.controls.undo)
    assert (row.editor.text(), window.controls.overrides()) == ("100", {})


def test_a_senseless_setting_is_unavailable_with_its_reason(window, drive):
    assert not unfolded_row(drive, "loss").editor.isEnabled()
    drive.start("what-where-learning", population=4, epochs=1)
    assert unfolded_row(drive, "loss").editor.isEnabled()


def test_the_controls_follow_a_rewind(window, drive):
    drive.run_to(5)
    window.session.change(**{RATE: 0.5})
    drive.run_to(10)
    assert window.controls.rows[RATE].editor.text() == "0.5"
    window.session.seek(2)
    drive.settle()
    assert window.controls.rows[RATE].editor.text() == "0.1"


def test_a_refused_change_leaves_the_control_on_the_true_value(window, drive, monkeypatch):
    drive.run_to(5)
    window.session.seek(2)
    drive.settle()
    monkeypatch.setattr("evocore.runs.room.MAX_BRANCHES", 1)
    drive.type(window.controls.rows[RATE].editor, "0.5")
    assert "at most 1 branches" in drive.answer("OK")
    assert window.controls.rows[RATE].editor.text() == "0.1"


@pytest.mark.parametrize("name", presets())
def test_every_slider_has_both_limits_and_only_valid_stops(name):
    for info in presets()[name].settings.describe().values():
        if info.kind in (int, float):
            stops = setting_stops(info, info.low)
            assert (stops[0], stops[-1]) == (info.low, info.high)
            assert 8 <= len(stops) <= 160


@pytest.mark.parametrize(
    ("name", "small"),
    [
        ("what-where-weights", {"population": 4}),
        ("what-where-learning", {"population": 2, "epochs": 1}),
        ("plasticity-ss", {"population": 4}),
    ],
)
def test_every_slider_at_both_ends_gives_a_finite_run_that_is_drawn(window, drive, qtbot, name, small):
    drive.start(name, **small)
    rows = window.controls.rows
    costly = {("population", Qt.Key.Key_End), ("epochs", Qt.Key.Key_End)}
    for key in (Qt.Key.Key_Home, Qt.Key.Key_End):
        for setting, row in rows.items():
            if row.slider and row.editor.isEnabled() and (setting, key) not in costly:
                qtbot.keyClick(row.slider, key)
                window.drafts.before(drive.settle)
        drive.settle()
        window.session.mark_saved()
        drive.click(window.transport.restart)
        drive.settle()
        frame = drive.run_to(3)
        assert frame.settings.selected_fraction == (key == Qt.Key.Key_End)
        assert np.isfinite(frame.history).all()
        window.grab()
    assert drive.dialogs() == []


def test_a_handle_that_is_still_moving_does_not_change_the_next_experiment(window, drive, qtbot, monkeypatch):
    old = window.controls.rows["selected_fraction"]
    monkeypatch.setattr(old, "deleteLater", lambda: None)
    drive.start("plasticity-ss", population=2)
    qtbot.keyClick(old.slider, Qt.Key.Key_End)
    old.slider.sliderReleased.emit()
    assert drive.settle().changes == ()


def test_a_change_made_while_another_run_is_on_its_way_does_not_reach_that_run(window, drive):
    window.session.start("plasticity-ss", settings={"population": 2})
    window.controls.rows["selected_fraction"].edited.emit(0.3)
    frame = drive.settle()
    assert (frame.preset, frame.changes) == ("plasticity-ss", ())


@pytest.mark.parametrize("name", presets())
def test_reasons_and_help_call_settings_by_their_labels(name):
    settings = presets()[name].settings
    described = settings.describe()
    for text in (*settings.unavailable().values(), *(info.help for info in described.values())):
        assert not [each for each in described if "_" in each and each in in_words(text, described)]


def test_a_setting_that_is_unavailable_says_why_in_words(drive):
    row = unfolded_row(drive, "tournament_size")
    assert "Unavailable: it needs “Selection” set to tournament." in [each.text() for each in row.findChildren(QLabel)]
