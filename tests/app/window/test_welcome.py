"""The first launch says what the experiment is about."""

import os
import subprocess
import sys

import pytest

from evocore.model.catalogue import presets

_FIRST_LAUNCH = """
import os, sys
from evogui.cli import main
from evogui.window.welcome import Welcome

def introduce(welcome, show=Welcome.introduce):
    show(welcome)
    welcome.window().grab()
    print(welcome.title.text(), welcome.picture.isVisible(), len(welcome.picture.plot.charts), sep="|", flush=True)
    os._exit(0)

Welcome.introduce = introduce
main(["--preset", sys.argv[1], "--screenshot", sys.argv[2]])
"""
ONE_OF_EACH = {preset.experiment.name: name for name, preset in presets().items()}.values()


def launched(preset, folder, **environment):
    command = [sys.executable, "-c", _FIRST_LAUNCH, preset, folder / "window.png"]
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=True)
    assert "Traceback" not in result.stderr  # On Windows, Qt may grumble at the abrupt exit.
    return result.stdout.strip()


@pytest.mark.parametrize("preset", ONE_OF_EACH)
def test_a_question_and_a_picture_are_up_while_the_kernels_compile(preset, tmp_path):
    question, visible, charts = launched(preset, tmp_path, EVOGUI_CACHE=str(tmp_path)).split("|")
    assert (question[-1], visible) == ("?", "True")
    assert int(charts) > 0


def test_a_later_launch_does_not_flash_them(window, tmp_path):
    assert launched(window.session.frame.preset, tmp_path) == ""
