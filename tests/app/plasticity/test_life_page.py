"""Watch a life, worked with the mouse and the keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from app.driving import built
from app.pointing import at, drag, press, target, words
from evocore.model.experiment import digest
from evocore.plasticity.inspection import Individual
from evogui.plasticity import life as life_module
from evogui.plots.reading import stops


@pytest.fixture
def run(drive, monkeypatch):
    monkeypatch.setattr(life_module, "YEAR_MS", 1)
    monkeypatch.setattr("evogui.plasticity.life_plots.OTHER_LIVES", 2)
    return drive.start("plasticity-g1", population=8)


@pytest.fixture
def page(window, drive, run):
    page = window.show_tool("life")
    drive.until(lambda: not page.busy)
    return page


def test_a_click_on_the_histograms_tail_plays_the_very_life_that_failed(window, drive, run):
    card = window.views.cards["histograms"]
    card.repaint()
    worst = max((stop for stop in stops(card.current_plot()) if stop.chart == "tail"), key=lambda stop: stop.x)
    drive.click(card, at(card, worst.x, worst.y, "tail"))
    page = built(window, "life")
    assert page.isVisible()
    assert page.playing
    drive.until(lambda: not page.playing)
    assert page.age == 60
    assert page.life.errors[-1] == run.state["errors"].max()
    assert page.life.weights[-1].tobytes() == run.state["weights"][worst.id].tobytes()
    assert f"{page.life.errors[-1]:,} of 1,200 wrong" in words(page.square.plot)


def test_a_life_that_is_playing_stays_while_the_run_moves_on(window, page, drive, run):
    page.show_worst()
    drive.run_to(2)
    drive.until(lambda: not page.busy)
    assert page.life.errors.tolist() == run.state["errors_by_age"][run.state["errors"].argmax()].tolist()
    press(page.picker.follow, "Space")
    drive.run_to(4)
    drive.until(lambda: not page.busy)
    assert page.life.errors.tolist() == window.session.frame.state["errors_by_age"][window.views.selected].tolist()


def test_any_age_can_be_reached_and_shows_that_years_mistakes(page, drive):
    press(page.age_slider, "Home")
    assert "Age 0: newborn" in words(page.square.plot)
    drive.click(page.errors, at(page.errors, 7, 100))
    assert f"Age 7: {page.life.errors[6]:,} of 1,200 wrong" in words(page.square.plot)
    drive.click(page.play_button)
    drive.until(lambda: not page.playing)
    assert page.age_slider.value() == 60


def test_dragging_beta_and_tau_relives_the_life_beside_the_evolved_one(window, page, drive, run):
    before = digest(run.state)
    drag(page.curve, target(page.curve, "beta"), at(page.curve, 60, 0.1), at(page.curve, 60, 2))
    drag(page.curve, target(page.curve, "tau"), at(page.curve, 30, 1))
    drive.until(lambda: not page.busy)
    assert (page.tried.beta, page.tried.tau) == pytest.approx((2, 30), rel=0.1)
    expected = Individual.of(run, page.picker.index).with_plasticity(page.tried.beta, page.tried.tau).replay()
    assert page.tried_life.errors.tolist() == expected.errors.tolist() != page.life.errors.tolist()
    assert page.original.isVisible()
    drive.click(page.reset_button)
    assert page.tried_life is None
    assert not page.original.isVisible()
    assert digest(drive.settle().state) == before
    assert not window.session.unsaved


def test_a_drag_past_the_edge_stops_at_the_genes_limit(page, drive):
    drag(page.curve, target(page.curve, "tau"), at(page.curve, -40, 1))
    assert page.tried.tau == pytest.approx(0.01)
    drive.type(page.beta.field, "0,5")
    drive.type(page.tau.field, "0")
    assert "must be from 0.01" in page.tau.field.problem.text()
    drive.press(Qt.Key.Key_Escape)
    assert (page.tried.beta, page.tried.tau) == pytest.approx((0.5, 0.01))
    press(page.beta.slider, "End")
    assert page.tried.beta == pytest.approx(10_000)


def test_the_circle_can_be_moved_and_resized_by_mouse_and_keyboard(page, drive):
    page.try_circle(0.5, 0.5, 0.3)
    drive.until(lambda: not page.busy)
    drag(page.square, at(page.square, 0.5, 0.5), at(page.square, 0.4, 0.6))
    drag(page.square, at(page.square, 0.7, 0.6), at(page.square, 0.6, 0.6))
    press(page.square, "Up", "Left", "Plus")
    drive.until(lambda: not page.busy)
    assert page.tried_life.circle == pytest.approx((0.38, 0.62, 0.22), abs=0.015)
    assert np.array_equal(page.tried_life.weights[0], page.life.weights[0])


def test_a_young_steady_state_network_opens_at_its_age_in_the_run(window, drive):
    drive.start("plasticity-ss", population=4)
    frame = drive.run_to(4)
    page = window.show_tool("life")
    drive.until(lambda: not page.busy)
    assert page.age == frame.state["age"][window.views.selected] < 60
    assert f"{frame.state['errors'][window.views.selected]:,} of 1,200 wrong" in words(page.square.plot)


def test_the_circle_can_be_moved_at_age_30(page, drive):
    press(page.changing, "Space")
    drive.until(lambda: not page.busy)
    assert page.tried_life.changes == [30]
    page.show_age(30)
    drag(page.square, target(page.square, "centre"), at(page.square, 0.3, 0.7))
    drive.until(lambda: not page.busy)
    lived, tried = page.life, page.tried_life
    assert page.age == 31
    assert np.array_equal(tried.weights[:31], lived.weights[:31])
    assert tried.boundaries[30].circle == lived.circle
    assert tried.boundaries[31].circle == pytest.approx((0.3, 0.7, lived.circle.radius), abs=0.02)
    assert "before" in [key.label for key in page.square.plot.legend]
    drive.type(page.change_field, "10")
    drive.until(lambda: not page.busy)
    assert (page.tried_life.changes, page.tried_life.boundaries[11].circle) == ([10], tried.boundaries[31].circle)
    press(page.changing, "Space")
    assert page.tried is page.evolved
