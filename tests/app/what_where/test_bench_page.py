"""The design bench, worked with the mouse and the keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from app.pointing import click, drag, press, target
from evocore.what_where.race import race
from evocore.what_where.task import BOTH, WHAT, WHERE, design
from evogui.what_where import bench as bench_module


@pytest.fixture
def bench(window, monkeypatch):
    monkeypatch.setattr(bench_module, "RACE_SECONDS", 0.1)
    return window.show_tool("bench")


def test_it_opens_on_rueckls_networks_and_races_them_as_python_does(window, bench, drive):
    drive.click(bench.race_button)
    assert bench.race_button.accessibleName() == "Stop"
    drive.until(lambda: not bench.busy)
    *_, expected = race([design(0, 0), design(14, 4)], seeds=8, seed=1)
    assert np.array_equal(bench.standings.errors, expected.errors)
    assert bench.race_button.accessibleName() == "Race"
    assert not window.session.unsaved


def test_units_turn_by_click_drag_and_key(bench):
    strip = bench.rows[0].strip
    click(strip, "unit", 0)
    drag(strip, target(strip, "unit", 12), target(strip, "unit", 9))
    press(strip, "Right", "Return", "Return")
    assert bench.designs[0].tolist() == [WHAT, WHERE, *[BOTH] * 7, *[WHAT] * 4, *[BOTH] * 5]
    assert bench.rows[0].summary.text() == "A: 5 What, 1 Where, 12 Both"


def test_a_long_race_shows_its_start_and_stops_when_told(bench, drive):
    drive.type(bench.epochs_field, "100000")
    drive.click(bench.race_button)
    drive.until(lambda: bench.standings)
    drive.click(bench.race_button)
    drive.finish_jobs()
    assert not bench.busy
    assert not bench.standings.finished


def test_curves_never_outlive_the_design_that_they_describe(bench, drive):
    bench.race()
    drive.until(lambda: bench.standings)
    click(bench.rows[1].strip, "unit", 0)
    drive.finish_jobs()
    assert bench.standings is None


def test_from_one_to_four_designs_race(window, bench, drive):
    drive.click(bench.add_button)
    genes = window.session.frame.state["architecture"][window.views.selected]
    assert sorted(bench.designs[2]) == sorted(genes)
    drive.click(bench.add_button)
    assert not bench.add_button.isEnabled()
    for _ in range(4):
        drive.click(bench.rows[0].remove)
    drive.type(bench.seeds_field, "1")
    drive.type(bench.epochs_field, "0")
    bench.race()
    drive.until(lambda: not bench.busy)
    assert bench.standings.errors.shape == (1, 1, 1, 2)


def test_bad_numbers_are_refused_and_nothing_changes(bench, drive):
    drive.type(bench.seeds_field, "1000")
    assert "from 1 to 256" in bench.seeds_field.problem.text()
    drive.press(Qt.Key.Key_Escape)
    drive.type(bench.epochs_field, "-1")
    assert "epochs must be" in bench.epochs_field.problem.text()
    drive.press(Qt.Key.Key_Escape)
    assert (bench.seeds_field.text(), bench.epochs_field.text()) == ("8", "300")


def test_it_learns_as_the_run_does_unless_told_otherwise(bench, drive):
    drive.start("what-where-learning", population=2, epochs=7, slope_offset=0.02)
    assert bench.epochs_field.text() == "7"
    assert "slope_offset = 0.02" in bench.caption()
    press(bench.loss, "Down")
    bench.race()
    drive.until(lambda: not bench.busy)
    assert bench.standings.total_epochs == 7
    assert "loss = cross-entropy" in bench.caption()


@pytest.mark.parametrize("preset", ["what-where-weights", "what-where-fixed"])
def test_a_design_founds_an_evolving_population_once_the_old_run_is_given_up(window, bench, drive, preset):
    drive.start(preset, seed=4, population=10)
    drive.run_to(1)
    click(bench.rows[1].strip, "unit", 0)
    drive.click(bench.rows[1].evolve)
    drive.answer("Discard")
    drive.until(lambda: window.workspace.page is None and window.session.frame.step > 3)
    frame = window.session.frame
    assert (frame.seed, frame.settings.population) == (4, 10)
    assert (frame.column("units_what")[0], frame.column("units_where")[0]) == (13, 5)
    assert frame.column("rewired").any()
