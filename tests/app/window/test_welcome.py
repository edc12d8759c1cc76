"""The first launch says what the experiment is about."""

import os
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt

from app.driving import Driver, built
from evocore.model.catalogue import presets
from evogui.services.preferences import read_preferences, remember

_FIRST_LAUNCH = """
import os, sys
from evogui.cli import main
from evogui.window.welcome import Welcome

def introduce(welcome, show=Welcome.introduce):
    show(welcome)
    welcome.window().grab()
    print(welcome.title.text(), welcome.picture.isVisible(), len(welcome.picture.plot.charts), sep="|", flush=True)
    os.kill(os.getpid(), 9)

Welcome.introduce = introduce
main(["--preset", sys.argv[1], "--screenshot", sys.argv[2]])
"""
_PLAIN_LAUNCH = """
import os
from evogui.cli import main
from evogui.window import opening

def begin(window, _):
    print(window.workspace.welcome.play.isVisible(), window.views.isVisible(), flush=True)
    os.kill(os.getpid(), 9)

opening._begin = begin
main([])
"""
"""Both end by a kill: `os._exit` can hang Windows in a library's clean-up, if a thread was using that library."""
ONE_OF_EACH = {preset.experiment.name: name for name, preset in presets().items()}.values()


def launched(preset, folder, **environment):
    command = [sys.executable, "-c", _FIRST_LAUNCH, preset, folder / "window.png"]
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert abs(result.returncode) in (0, 9), result.stderr
    assert "Traceback" not in result.stderr
    return result.stdout.strip()


@pytest.mark.parametrize("preset", ONE_OF_EACH)
def test_a_question_and_a_picture_are_up_while_the_kernels_compile(preset, tmp_path):
    question, visible, charts = launched(preset, tmp_path, EVOGUI_CACHE=str(tmp_path)).split("|")
    assert (question[-1], visible) == ("?", "True")
    assert int(charts) > 0


def test_a_later_launch_does_not_flash_them(window, tmp_path):
    assert launched(window.session.frame.preset, tmp_path) == ""


def test_only_the_first_launch_waits_for_a_choice(window):
    def shown():
        return subprocess.run([sys.executable, "-c", _PLAIN_LAUNCH], capture_output=True, text=True).stdout.split()

    assert shown() == ["True", "False"]
    remember(introduced=True)
    assert shown() == ["False", "True"]


@pytest.mark.parametrize("way", ["play", "lesson", "look", "step", "escape"])
def test_each_way_on_brings_the_views_and_is_remembered(way, window, drive):
    drive.choose("Help", "What the networks are trying to do")
    welcome = window.workspace.welcome
    assert welcome.picture.isVisible()
    assert not window.controls.isVisible()
    assert not read_preferences().introduced
    if way == "escape":
        drive.press(Qt.Key.Key_Escape)
    else:
        drive.click(window.transport.step if way == "step" else getattr(welcome, way))
    drive.until(lambda: not welcome.isVisible())
    assert read_preferences().introduced
    assert window.session.playing == (way == "play")
    if way == "lesson":
        drive.until(lambda: built(window, "lessons").bookmark)
        assert (
            built(window, "lessons").bookmark.lesson.title
            in built(window, "lessons").entries[0].button.accessibleName()
        )


def test_it_follows_a_new_experiment_and_gives_way_to_a_saved_run(window, qtbot, what_where):
    drive, welcome = Driver(window, qtbot), window.workspace.welcome
    window.workspace.introduce()
    question = welcome.title.text()
    drive.start("plasticity-g1", population=4)
    assert welcome.isVisible()
    assert welcome.title.text() != question
    window.session.open(what_where)
    drive.settle()
    assert window.views.isVisible()
