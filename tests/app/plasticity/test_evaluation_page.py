"""Evaluating on fresh circles from the window."""

import pytest

from app.pointing import press, words
from evocore.plasticity.evaluation import evaluate


@pytest.fixture
def page(window, drive):
    drive.start("plasticity-g1", seed=3, population=4)
    return window.show_tool("evaluation")


def test_it_overlays_the_run_with_both_meanings_of_without(window, page, drive):
    assert page.circles_field.text() == "100"
    drive.type(page.circles_field, "1")
    press(page.switch_off, "Space")
    drive.click(page.evaluate_button)
    drive.until(lambda: not page.busy)
    frame = window.session.frame
    assert page.results["population"].late_mean == evaluate(frame.state, frame.settings, 3, 1).late_mean
    assert len(page.tail.plot.charts[0].layers) == len(page.results) == 3
    for name in ("Evolved with s(t)", "Evolved without s(t)", "Its twin, generation 0", "s(t) switched off"):
        assert name in words(page.scores.plot)
    assert page.bar.value() == 100
    assert not window.session.unsaved


def test_cancelling_keeps_what_was_found_and_says_so_while_the_run_goes_on(page, drive):
    press(page.example, "Space")
    drive.type(page.circles_field, "100000")
    drive.click(page.evaluate_button)
    drive.run_to(1)
    drive.until(lambda: page.results)
    assert page.evaluate_button.accessibleName() == "Cancel"
    drive.click(page.evaluate_button)
    drive.finish_jobs()
    assert list(page.results) == ["population"]
    assert "of 400,000 lives, cancelled" in page.scores.plot.note
    assert "This run, generation 0" in words(page.scores.plot)


def test_a_new_run_ends_the_evaluation_of_the_old_one(page, drive):
    drive.type(page.circles_field, "100000")
    page.evaluate()
    drive.start("plasticity-ss", population=2, age_dependent=False)
    drive.finish_jobs()
    assert not page.results
    assert page.example.text() == "Evolved with s(t)"
    assert not page.switch_off.isEnabled()


def test_an_impossible_number_of_circles_is_refused(page, drive):
    drive.type(page.circles_field, "0")
    assert "Circles must be a whole number from 1" in page.circles_field.problem.text()
    drive.click(page.evaluate_button)
    assert (page.circles, page.busy) == (100, False)


def test_it_says_what_to_do_and_colours_the_run_as_a_comparison_does(page, drive):
    assert all("Press Evaluate" in words(card.plot) for card in (page.learning, page.peak, page.tail))
    drive.type(page.circles_field, "1")
    drive.click(page.evaluate_button)
    drive.until(lambda: not page.busy)
    lines = {line.label: line.colour for line in page.learning.plot.charts[0].layers}
    assert lines == {"Evolved with s(t)": page.theme.runs[0], "Evolved without s(t)": page.theme.runs[1]}
