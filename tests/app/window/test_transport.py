"""Play, pause, step, speed, seeds and experiments, and what happens when the worker is slow or fails."""

import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt

from app.driving import Driver
from evocore import Crew, Run
from evocore.model.catalogue import preset, presets
from evocore.model.experiment import digest
from evogui.window import busy_notice as waiting

ENDLESS = {"population": 2000, "epochs": 100_000}
"""A generation of these settings takes hours, so a test that ends shows that it was interrupted."""
CONTROL = Qt.KeyboardModifier.ControlModifier


def headless(steps, seed=1):
    run = Run.start("what-where-weights", seed)
    run.advance(steps)
    return run.digest


def start_endless_generation(drive):
    drive.start("what-where-learning", population=ENDLESS["population"], epochs=0)
    drive.session.change(epochs=ENDLESS["epochs"])
    drive.session.play()
    drive.settle()
    drive.qtbot.wait(50)


def test_playing_pausing_and_speed_leave_the_same_bits_as_a_headless_run(window, drive):
    transport = window.transport
    drive.click(transport.play)
    assert transport.play.accessibleName() == "Pause"
    drive.until(lambda: window.session.frame.step >= 2)
    drive.click(transport.speed, QPoint(transport.speed.width() - 2, 5))
    assert transport.speed_text.text() == "flat out"
    drive.until(lambda: window.session.frame.step >= 100)
    drive.click(transport.play)
    frame = drive.settle()
    drive.qtbot.wait(100)
    assert window.session.frame.step == frame.step
    assert window.views.frame.step == frame.step
    assert digest(frame.state) == headless(frame.step)


@pytest.mark.parametrize(("name", "threads"), [("what-where-weights", 2), ("plasticity-ss", 2), ("plasticity-g1", 3)])
def test_steps_that_fill_every_frame_leave_a_core_for_drawing(open_window, qtbot, monkeypatch, name, threads):
    drive, share, used = Driver(open_window(threads=3), qtbot), Crew.share, set()
    drive.start(name)
    monkeypatch.setattr("evocore.kernels.crew.usable_cores", lambda: 3)
    monkeypatch.setattr(Crew, "share", lambda crew, *work: (used.add(crew.threads), share(crew, *work)))
    drive.run_to(3)
    assert used == {threads}


def test_space_plays_and_pauses(window, drive, qtbot):
    qtbot.keyClick(window, Qt.Key.Key_Space)
    drive.until(lambda: window.session.frame.step > 0)
    qtbot.keyClick(window, Qt.Key.Key_Space)
    drive.settle()
    assert not window.session.playing


def test_each_click_or_key_is_one_step(window, drive, qtbot):
    for _ in range(3):
        drive.click(window.transport.step)
    qtbot.keyClick(window, Qt.Key.Key_Right, CONTROL)
    assert drive.settle().step == 4
    assert window.timeline.position.text() == "Generation 4"
    qtbot.keyClick(window, Qt.Key.Key_Left, CONTROL)
    assert drive.settle().step == 3


def test_the_slowest_speed_is_a_step_a_second_and_a_faster_one_acts_at_once(window, drive, qtbot):
    assert window.session.speed == preset("what-where-weights").pace
    qtbot.keyClick(window.transport.speed, Qt.Key.Key_Home)
    assert window.session.speed == 1
    window.session.set_speed(1e-4)
    drive.click(window.transport.play)
    drive.until(lambda: window.session.frame.step == 1)
    qtbot.wait(100)
    assert window.session.frame.step == 1
    qtbot.keyClick(window, Qt.Key.Key_Up, CONTROL)
    drive.until(lambda: window.session.frame.step > 1)


def test_restart_keeps_the_seed_and_new_seed_does_not(window, drive):
    drive.run_to(5)
    drive.click(window.transport.restart)
    drive.answer("Discard")
    assert digest(drive.settle().state) == headless(0)
    drive.click(window.transport.new_seed)
    frame = drive.settle()
    assert frame.seed != 1
    assert window.transport.seed.text() == str(frame.seed)


def test_a_typed_seed_starts_its_run_and_a_wrong_one_is_explained(window, drive):
    drive.type(window.transport.seed, "42")
    assert digest(drive.settle().state) == headless(0, seed=42)
    drive.type(window.transport.seed, "-3")
    assert "whole number from 0" in window.transport.seed.problem.text()
    drive.press(Qt.Key.Key_Escape)
    assert (drive.settle().seed, window.transport.seed.text()) == (42, "42")


def test_every_experiment_can_be_chosen_and_stepped(window, drive):
    for name, each in presets().items():
        drive.choose("Run", "Experiment", each.title)
        assert drive.settle().preset == name
        assert window.session.speed == each.pace
        drive.click(window.transport.step)
        assert drive.settle().step == 1
        window.session.mark_saved()
    assert drive.dialogs() == []


def test_the_papers_own_experiments_come_first_and_each_group_has_a_heading(window):
    items = [each for each in window.transport.experiments.actions() if not each.isSeparator()]
    headings = {each.text(): items[place + 1].data() for place, each in enumerate(items) if not each.isEnabled()}
    assert list(headings.values()) == [
        *("what-where-weights", "plasticity-ss", "what-where-cross-entropy", "what-where-development")
    ]
    assert list(headings)[::2] == ["What and Where", "Beyond the papers"]


@pytest.mark.parametrize("step", [4, 25])
def test_go_to_step_rewinds_or_runs_on(window, drive, step):
    drive.run_to(10)
    drive.choose("Run", "Go to step…")
    drive.reply(str(step))
    drive.until(lambda: window.session.frame.step == step and not window.session.playing)
    assert digest(window.session.frame.state) == headless(step)


def test_pause_interrupts_a_generation(window, drive):
    start_endless_generation(drive)
    drive.click(window.transport.play)
    assert drive.settle().step == 0
    assert not window.session.playing


def test_closing_interrupts_a_generation_and_ends_the_worker(window, drive):
    start_endless_generation(drive)
    window.close()
    drive.answer("Discard")
    assert not window.isVisible()
    assert "evogui-worker" not in [thread.name for thread in threading.enumerate()]


def test_a_slow_start_says_so_and_can_be_stopped_without_harm(window, drive):
    drive.run_to(3)
    window.session.start("what-where-learning", 1, ENDLESS)
    window.session.step()
    drive.until(lambda: "Preparing the first population…" in drive.notices())
    drive.take_offer("Stop")
    frame = drive.settle()
    assert (frame.preset, frame.step) == ("what-where-weights", 3)


def test_the_window_is_up_before_the_run_and_says_that_it_compiles(open_window, qtbot, monkeypatch):
    monkeypatch.setattr(waiting, "compiling", lambda: True)
    window, compiled = open_window(), threading.Event()
    window.session.replace(lambda crew: compiled.wait() and Run.start("what-where-weights", crew=crew), "Preparing…")
    try:
        qtbot.mouseClick(window.transport.play, Qt.MouseButton.LeftButton)
        qtbot.waitUntil(lambda: "Compiling" in window.workspace.welcome.label.text())
        assert window.workspace.welcome.isVisible()
    finally:
        compiled.set()
    qtbot.waitUntil(lambda: window.session.frame is not None and window.session.frame.step > 0, timeout=200_000)
    assert window.views.isVisible()


def test_an_error_on_the_worker_is_shown_and_the_run_can_still_be_saved(window, drive, monkeypatch, tmp_path):
    drive.run_to(5)
    with monkeypatch.context() as patch:
        patch.setattr(Run, "advance", lambda *_, **__: 1 / 0)
        drive.click(window.transport.play)
        assert "ZeroDivisionError" in drive.answer("OK")
    assert not window.session.playing
    window.document.save_to(tmp_path / "kept.evo")
    drive.finish_jobs()
    assert Run.load(tmp_path / "kept.evo").digest == headless(5)
    drive.click(window.transport.step)
    assert drive.settle().step == 6


def test_a_run_whose_preset_is_gone_opens_plays_and_restarts(window, drive):
    first = window.session.snapshot
    window.session.open(replace(first, preset="since-renamed"))
    drive.run_to(3)
    window.session.mark_saved()
    drive.click(window.transport.restart)
    drive.settle()
    assert (window.session.frame.preset, window.session.frame.step) == ("since-renamed", 0)
    assert "What and Where" in window.windowTitle()
