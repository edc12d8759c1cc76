"""The Sweep page."""

import csv
import gc
import weakref

import pytest
from PySide6.QtCore import QCoreApplication, QEvent

from app.driving import built
from app.legibility import faults
from app.pointing import click, press, words
from evocore import Run
from evogui.plots.scales import number
from evogui.report.sweep_summary import with_interval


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


@pytest.mark.parametrize(("field", "text", "cause"), [("seeds", "many", "not a number"), ("steps", "1e9", "Steps")])
def test_a_bad_entry_is_named_and_nothing_runs(page, drive, field, text, cause):
    drive.type(getattr(page.form, field), text)
    assert cause in getattr(page.form, field).problem.text()
    assert page.results is None


def test_the_table_and_the_figure_are_exported(page, drive, tmp_path):
    drive.click(page.run_button)
    finish(page, drive)
    page.statistic.setCurrentIndex(page.statistic.findData("units_both"))
    drive.choose("A row for each run…", menu=page.table_button.menu())
    drive.choose_file(tmp_path / "runs.csv")
    drive.click(page.export_button)
    drive.choose_file(tmp_path / "figure.svg")
    drive.finish_jobs()
    with (tmp_path / "runs.csv").open(encoding="utf-8-sig") as file:
        assert len(list(csv.DictReader(file))) == 6
    assert "Both units" in (tmp_path / "figure.svg").read_text("utf-8")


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


def test_a_wrong_list_is_explained_at_its_own_field(page, drive):
    first, second = page.form.varied
    second.choice.setCurrentIndex(second.choice.findData("selected_fraction"))
    drive.type(first.values, "0.1; 7")
    assert (first.values.problem.isVisible(), second.values.problem.isVisible(), page.results) == (True, False, None)


def test_a_sweep_uses_the_settings_and_seed_on_show_and_writes_every_step(window, page, drive, tmp_path):
    drive.start("what-where-weights", 7, population=10)
    drive.run_to(1)
    drive.write(page.form.varied[0].values, "0,05; 1%")
    window.workspace.show_controls(True)
    window.controls.folds["more"].button.setChecked(True)
    drive.write(window.controls.rows["population"].editor, "12")
    drive.write(window.controls.rows["weight_mutation_rate"].editor, "0.5")
    drive.click(page.run_button)
    finish(page, drive)
    assert "population 12" in page.form.base.text()
    assert "weight mutation 0.5" in page.form.base.text()
    drive.choose("A row for each step of each run…", menu=page.table_button.menu())
    drive.choose_file(tmp_path / "steps.csv")
    drive.finish_jobs()
    with (tmp_path / "steps.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    run = Run.start(
        "what-where-weights", 8, {"population": 12, "weight_mutation_rate": 0.5, "architecture_mutation_rate": 0.01}
    )
    run.advance(30)
    assert len(rows) == 2 * 2 * 31
    assert [float(row["error_total"]) for row in rows[-31:]] == pytest.approx(
        run.frame().column("error_total"), rel=1e-5
    )


def test_the_plots_name_the_settings_and_print_means_and_effects(page, window, drive):
    assert "Press Run" in words(page.curves.plot)
    page.form.varied[1].choice.setCurrentText("Weight mutation")
    page.form.varied[1].values.setText("0.1; 0.2")
    drive.click(page.run_button)
    results = finish(page, drive)
    assert page.curves.plot.legend[0].label == "architecture mutation 0.05, weight mutation 0.1"
    effect = with_interval(results.effect(5, "error_total"), signed=True).replace("-", "−")
    for wanted in ("weight mutation 0.2", number(results.mean(5, "error_total").mean), effect):
        assert wanted in words(page.runs.plot)
    window.appearance.projector = True
    window.appearance.apply()
    window.resize(1024, 768)
    assert faults(page) == []
