"""What a class asks of a run: other seeds, the run without a setting, when a value is passed, the best ever."""

from time import sleep

import numpy as np
import pytest
from PySide6.QtCore import Qt

from evocore import Run
from evocore.model.experiment import digest
from evogui.window.goals import ThresholdDialog

RATE, SMALL = "weight_mutation_rate", {"population": 10}
CONTROL = Qt.KeyboardModifier.ControlModifier


def headless(steps, seed=1, changes=(), preset="what-where-weights", **settings):
    run = Run.start(preset, seed, SMALL | settings)
    for step, rate in changes:
        run.advance(step - run.step)
        run.change(**{RATE: rate})
    run.advance(steps - run.step)
    return run


@pytest.fixture
def small(drive):
    drive.start("what-where-weights", **SMALL)
    return drive


def assert_band(drive, steps, changes=()):
    drive.finish_jobs()
    frames = drive.window.views.other_seeds
    assert [frame.seed for frame in frames] == [2, 3, 4, 5, 6]
    for frame in frames:
        np.testing.assert_array_equal(frame.history, headless(steps, frame.seed, changes).frame().history)


def test_other_seeds_repeat_the_changes_and_follow_the_run_and_its_branches(window, small):
    assert not window.timeline.seeds.isVisible()
    small.run_to(10)
    window.session.change(**{RATE: 0.5})
    small.run_to(20)
    small.click(window.timeline.seeds)
    assert_band(small, 20, [(10, 0.5)])
    window.session.change(**{RATE: 0})
    frame = small.run_to(30)
    assert_band(small, 30, [(10, 0.5), (20, 0)])
    assert digest(frame.state) == headless(30, 1, [(10, 0.5), (20, 0)]).digest
    window.session.seek(15)
    window.session.change(**{RATE: 0.02})
    small.run_to(25)
    assert_band(small, 25, [(10, 0.5), (15, 0.02)])
    small.choose("Compare", "Is that just this seed?")
    assert (list(window.views.other_seeds), window.timeline.seeds.isChecked()) == ([], False)


def test_other_seeds_can_be_cancelled_and_go_with_their_run(window, small, monkeypatch):
    small.run_to(300)
    advance = Run.advance

    def stalling(run, count):
        while run.step >= 100:
            run.crew.check()
            sleep(0.002)
        advance(run, count)

    with monkeypatch.context() as patch:
        patch.setattr("evogui.engine.reruns.BATCH_SECONDS", 0)
        patch.setattr(Run, "advance", stalling)
        small.click(window.timeline.seeds)
        small.until(lambda: small.notices() and window.notices.showing()[0].bar.value() == 100)
        small.take_offer("Cancel")
        small.finish_jobs()
    assert_band(small, 100)
    small.start("what-where-weights", 9, **SMALL)
    assert (list(window.views.other_seeds), window.timeline.seeds.isChecked()) == ([], False)


def compared(drive):
    return [digest(frame.state) for frame in drive.session.status.compared]


def test_keep_and_compare_evolves_with_and_without_plasticity_side_by_side(window, drive):
    drive.start("plasticity-g1", population=4)
    drive.run_to(2)
    drive.click(window.controls.rows["age_dependent"].editor)
    drive.click(window.controls.keep)
    drive.finish_jobs()
    assert [frame.step for frame in window.session.status.compared] == [0, 0]
    drive.run_to(3)
    ways = (headless(3, preset="plasticity-g1", population=4, age_dependent=way) for way in (False, True))
    assert compared(drive) == [run.digest for run in ways]
    assert [item.summary.step for item in window.shelf.items] == [2]


def test_the_question_before_a_restart_offers_to_keep_the_run(window, small):
    small.run_to(4)
    for seed in (2, 3, 4, 5):
        small.type(window.transport.seed, str(seed))
        small.answer("Keep and compare")
        small.finish_jobs()
        small.run_to(4)
    assert compared(small) == [headless(4, seed).digest for seed in (5, 2, 3, 4)]
    assert len(window.shelf.items) == 4


def test_a_typed_seed_and_then_keep_and_compare_gives_each_run_once(window, small):
    for seed in (2, 3):
        small.write(window.transport.seed, str(seed))
        small.press(Qt.Key.Key_K, CONTROL)
        if seed == 3:
            small.answer("Keep and compare")
        small.finish_jobs()
        small.run_to(2)
    assert compared(small) == [headless(2, seed).digest for seed in (3, 1, 2)]


def test_a_run_that_cannot_be_shelved_is_not_replaced(window, small, home):
    (home / "shelf").touch()
    small.run_to(4)
    small.press(Qt.Key.Key_K, CONTROL)
    small.answer("OK")
    assert (small.settle().step, window.session.status.compared) == (4, ())


def test_a_restart_before_the_first_step_offers_the_comparison_and_keeps_it(window, small):
    population = window.controls.rows["population"].editor
    window.controls.folds["more"].button.setChecked(True)
    small.type(population, "12")
    small.settle()
    small.take_offer("Compare with the earlier one")
    small.settle()
    small.type(population, "14")
    small.run_to(2)
    assert compared(small) == [headless(2, population=size).digest for size in (14, 10)]


def ask_until(drive, statistic, value):
    drive.press(Qt.Key.Key_U, CONTROL)
    form = drive.dialog(ThresholdDialog)
    form.statistic.setCurrentIndex(form.statistic.findData(statistic))
    drive.type(form.value, value)
    return form


def test_play_stops_at_the_first_step_that_passes_the_value_even_after_a_pause(window, small):
    errors = headless(60).frame().column("error_where")
    value = round(errors.min() + 1, 1)
    window.session.set_speed(1e-4)
    form = ask_until(small, "error_where", "1e6")
    assert form.value.problem.text() == "It is below that already."
    small.type(form.value, str(value).replace(".", ","))
    small.click(window.transport.play)
    assert small.settle().step <= 1
    window.session.set_speed(None)
    small.click(window.transport.play)
    small.until(lambda: not window.session.playing)
    assert window.session.frame.step == np.flatnonzero(errors < value)[0] > 1
    assert [text.split(":")[0] for text in small.notices()] == [f"Stopped at generation {window.session.frame.step}"]


def test_a_stopping_value_does_not_outlive_its_run(window, small):
    ask_until(small, "error_where", "0")
    small.until(lambda: window.session.unsaved)
    window.transport.preset_chosen.emit("plasticity-ss")
    small.answer("Discard")
    small.until(lambda: window.session.frame.preset == "plasticity-ss" and window.session.frame.step)
    assert (small.dialogs(), window.session.threshold) == ([], None)


def test_the_best_ever_is_found_behind_a_collapse_and_selected(window, small):
    small.run_to(40)
    window.session.change(**{RATE: 1})
    small.run_to(60)
    small.press(Qt.Key.Key_B, CONTROL)
    small.until(small.notices)
    best = headless(60, 1, [(40, 1)]).best_ever()
    assert (window.session.frame.step, window.views.selected) == (best.step, best.place)
    assert 0 < best.step < 60
    small.run_to(best.step + 3)
    for _ in range(3):
        small.click(window.transport.step)
        assert small.settle().ranking[0] == window.views.selected


def test_before_the_first_step_unticking_plasticity_and_keeping_gives_both_ways(window, drive):
    drive.start("plasticity-g1", population=2)
    drive.click(window.controls.rows["age_dependent"].editor)
    drive.press(Qt.Key.Key_K, CONTROL)
    drive.finish_jobs()
    assert [frame.settings.age_dependent for frame in window.session.status.compared] == [False, True]


def test_a_pause_in_the_middle_of_a_step_leaves_compared_runs_abreast(window, small, monkeypatch):
    window.session.compare_with(headless(0, seed=2).snapshot(), "other")
    small.run_to(3)
    advance, reached = Run.advance, []

    def stalling(run, count, **until):
        while run.seed == 2:
            reached.append(run.step)
            run.crew.check()
            sleep(0.002)
        advance(run, count, **until)

    with monkeypatch.context() as patch:
        patch.setattr(Run, "advance", stalling)
        small.click(window.transport.play)
        small.until(lambda: reached)
        small.click(window.transport.play)
        small.settle()
    assert [(frame.step, frame.last_step) for frame in window.session.status.compared] == [(3, 3)] * 2
    window.session.change(**{RATE: 0.9})
    frame = small.run_to(6)
    np.testing.assert_array_equal(frame.history, headless(6, 1, [(3, 0.9)]).frame().history)
