"""The Sweep page."""

import csv
import gc
import weakref

import pytest
from PySide6.QtCore import QCoreApplication, QEvent

from app.driving import built
from app.pointing import click, press, words
from evocore import Run


@pytest.fixture
def page(window, drive):
    drive.start("what-where-weights", population=10)
    drive.choose("Explore", "Sweep")
    page = built(window, "sweep")
    page.form.seeds.setText("2")
    page.form.steps.setText("30")
    return page


def finish(page, drive):
    drive.until(lambda: not page.busy)
    return page.results


def test_the_suggested_sweep_runs_and_a_click_opens_that_very_run(page, window, drive):
    drive.click(page.run_button)
    results = finish(page, drive)
    assert results.sweep.vary == {"architecture_mutation_rate": (0.05, 0.01, 0.1)}
    assert (page.state.text(), page.bar.value()) == ("6 of 6 runs. Click one to watch it.", 100)
    assert "Paired effect" in words(page.runs.plot)

    click(page.runs, "run", 3)
    drive.until(lambda: window.session.frame.step == 30 and not window.session.playing)
    alone = Run.start("what-where-weights", 2, {"population": 10, "architecture_mutation_rate": 0.01})
    alone.advance(30)
    assert Run(window.session.snapshot).digest == alone.digest == results.digests[1, 2]
    assert window.views.isVisible()
    assert window.show_tool("sweep").form.steps.text() == "30"


def test_the_keyboard_starts_a_sweep_of_two_settings_and_opens_a_run(page, window, drive):
    second = page.form.varied[1]
    second.choice.setCurrentText("Selection")
    drive.type(page.form.varied[0].values, "0,05; 1%")
    assert finish(page, drive).sweep.shape == (2, 3)
    press(page.runs, "Return")
    drive.until(lambda: window.session.frame.step == 30)


def test_cancel_keeps_what_is_finished_and_run_resumes(page, drive):
    page.form.steps.setText("30000")
    drive.click(page.run_button)
    drive.until(lambda: len(page.results))
    drive.click(page.run_button)
    drive.finish_jobs()
    assert 0 < len(page.results) < 6
    assert "Unfinished" in page.caption()
    drive.click(page.run_button)
    assert len(finish(page, drive)) == 6


@pytest.mark.parametrize(("field", "text", "cause"), [("seeds", "many", "Seeds"), ("steps", "1e9", "steps")])
def test_a_bad_entry_is_named_and_nothing_runs(page, drive, field, text, cause):
    drive.type(getattr(page.form, field), text)
    assert cause in drive.answer("OK")
    assert page.results is None


def test_the_table_and_the_figure_are_exported(page, drive, tmp_path):
    drive.click(page.run_button)
    finish(page, drive)
    page.statistic.setCurrentText("units_both")
    for button, name in ((page.table_button, "runs.csv"), (page.export_button, "figure.svg")):
        drive.click(button)
        drive.choose_file(tmp_path / name)
        drive.finish_jobs()
    with (tmp_path / "runs.csv").open(encoding="utf-8-sig") as file:
        assert len(list(csv.DictReader(file))) == 6
    assert "units_both" in (tmp_path / "figure.svg").read_text("utf-8")


def test_the_form_follows_the_experiment(page, drive):
    drive.start("plasticity-ss", population=2)
    assert page.form.sweep().preset == "plasticity-ss"


def test_a_sweep_that_is_no_longer_on_show_is_freed(page, drive):
    drive.click(page.run_button)
    first = weakref.ref(finish(page, drive))
    drive.click(page.run_button)
    finish(page, drive)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert first() is None
