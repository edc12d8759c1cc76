"""Choosing, painting and loading what there is to learn."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from app.driving import built, drop
from app.pointing import at, drag, words
from evocore.plasticity.evaluation import evaluate
from evocore.plasticity.worlds.points import Points


@pytest.fixture
def page(window, drive, monkeypatch):
    monkeypatch.setattr("evogui.plasticity.life_plots.OTHER_LIVES", 1)
    drive.start("plasticity-g1", population=4)
    return window.show_tool("task")


def test_a_stroke_becomes_one_logged_change_when_it_is_used(window, page, drive):
    page.family.textActivated.emit("painted")
    drive.click(page.clear_button)
    drag(page.canvas, at(page.canvas, 0.1, 0.8), at(page.canvas, 0.9, 0.8))
    drag(page.canvas, at(page.canvas, 0.5, 0.8), at(page.canvas, 0.5, 0.9))
    assert not window.session.frame.changes
    drive.click(page.use_button)
    frame = drive.settle()
    inside = frame.settings.painting.inside
    assert inside[25, [5, 10, 16, 26]].tolist() == [True, True, False, True]
    assert not inside[:20].any()
    assert {change.name for change in frame.changes} == {"boundary", "painting"}
    assert not page.use_button.isEnabled()


def test_a_dropped_table_tests_the_population_without_changing_the_run(window, page, drive, tmp_path):
    (tmp_path / "pets.csv").write_text("kg;cm;kind\n4,5;25;cat\n30;60;dog\n3;22;cat\n", "utf-8")
    drop(window, tmp_path / "pets.csv")
    drive.until(lambda: page.draft.boundary == "points")
    assert [key.label for key in page.canvas.plot.legend] == ["dog (1)", "cat (2)"]
    assert (page.canvas.plot.charts[0].x.label, page.canvas.plot.charts[0].y.label) == ("kg", "cm")
    window.show_tool("evaluation").set_circles(1)
    drive.click(window.show_tool("task").test_button)
    drive.finish_jobs()
    tested, frame = built(window, "evaluation"), window.session.frame
    assert tested.results["population"].late_mean == evaluate(frame.state, page.draft, 1, 1).late_mean
    assert "On the table" in words(tested.scores.plot)
    assert sum(np.size(layer.x) for layer in tested.lesson.plot.charts[0].layers) == 3
    assert (frame.settings.boundary, frame.changes) == ("circle", ())
    drive.click(tested.own_task_button)
    assert (tested.results, tested.lesson.isVisible()) == ({}, False)


def test_a_faulty_table_is_explained_and_leaves_the_draft(page, drive, tmp_path):
    (tmp_path / "bad.csv").write_text("1,2,a\n3,4,b\n5,oops,a\n", "utf-8")
    drive.type(page.fields["label_noise"], "5%")
    drive.click(page.open_button)
    drive.choose_file(tmp_path / "bad.csv")
    drive.until(drive.dialogs)
    assert "bad.csv: in row 3, y is 'oops'" in drive.dialog().text()
    assert page.sketch.values == {"label_noise": 0.05}


def test_restart_evolves_on_the_draft_from_the_start(page, drive):
    page.family.textActivated.emit("ring")
    drive.type(page.fields["change_age"], "30")
    drive.click(page.restart_button)
    first = drive.settle().first_settings
    assert (first.boundary, first.change_age, first.population) == ("ring", 30, 4)


def paint(page, height):
    drag(page.canvas, at(page.canvas, 0.05, height), at(page.canvas, 0.9, height))
    return page.draft.painting


def test_undo_takes_back_one_stroke_or_a_reset(page, drive):
    page.family.textActivated.emit("painted")
    first, second = paint(page, 0.05), paint(page, 0.95)
    drive.click(page.sketch.reset_button)
    assert page.draft == page.running
    drive.click(page.sketch.undo_button)
    assert page.draft.painting == second != first
    drive.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (page.draft.boundary, page.draft.painting) == ("painted", first)


def test_an_unused_painting_outlasts_the_run_and_saving_and_closing_speak_of_it(window, page, drive, tmp_path):
    drive.start("plasticity-g1", population=4, boundary="painted")
    painting = paint(page, 0.05)
    window.document.save_to(tmp_path / "run.evo")
    drive.until(lambda: "“Use from here on”: your painting on the Task page" in "".join(drive.notices()))
    drive.start("what-where-weights", population=2)
    window.close()
    assert "your painting on the Task page" in drive.answer("Cancel")
    drive.start("plasticity-g1", population=4)
    assert (window.show_tool("task").draft.boundary, page.draft.painting) == ("painted", painting)
    drive.click(page.restart_button)
    drive.until(lambda: window.session.frame.settings.painting == painting)
    window.close()
    drive.until(window.isHidden)


def test_the_evaluation_says_unlike_the_run_only_while_that_is_so(window, page, drive):
    tested = window.show_tool("evaluation")
    tested.set_circles(1)
    tested.example.setChecked(False)
    window.show_tool("task").edit(boundary="points", points=Points.of([0, 1], [0, 1], ["Hund", "Katze"]))
    drive.click(page.test_button)
    drive.finish_jobs()
    assert tested.other_task.text() == "Tested on a table of 2 points, “Hund” or “Katze”, unlike the run."
    assert tested.circles_label.text() == "Lives"
    page.use()
    drive.settle()
    assert (tested.other_task.isVisible(), tested.own_task_button.isVisible(), tested.world) == (False, False, {})
    window.session.change(label_noise=0.1)
    drive.settle()
    assert tested.other_task.text() == "Tested with label noise 0, unlike the run."


def test_saving_starts_beside_the_table_that_was_opened(window, page, drive, tmp_path):
    (folder := tmp_path / "pets").mkdir()
    (folder / "pets.csv").write_text("1,2,cat\n3,4,dog\n", "utf-8")
    drop(window, folder / "pets.csv")
    drive.until(lambda: page.draft.boundary == "points")
    window.document.save()
    assert folder.samefile(drive.dialog().directory().path())
