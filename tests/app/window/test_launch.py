"""Launching for real, in a process of its own, and the machines on which that cannot work."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from evocore import InputError, Run
from evocore.what_where.evolution import WhatWhere
from evogui import display
from evogui.window.launch import launch
from evogui.window.opening import prepare_stepping

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can lack a display or Qt's libraries.")


def evogui(*arguments, **environment):
    command = [sys.executable, "-m", "evogui", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=False)


def test_steps_and_screenshot_write_a_picture_and_leave_nothing_behind(tmp_path, home):
    Run.start("what-where-fixed", settings={"population": 10}).save(tmp_path / "a.evo")
    result = evogui(tmp_path / "a.evo", "--steps", 20, "--screenshot", tmp_path / "a.png")
    assert (result.returncode, result.stderr) == (0, "")
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.width >= 1280
        assert len(picture.getcolors(10**6)) > 500
    assert [path for path in home.rglob("*") if path.is_file()] == []


@pytest.mark.skipif(not Path("/usr/share/i18n/locales/tr_TR").exists(), reason="Needs glibc's locale sources.")
def test_the_window_opens_in_turkish_where_the_capital_of_i_is_another(tmp_path):
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "UTF-8", tmp_path / "tr_TR.UTF-8"], check=True)
    result = evogui("--screenshot", tmp_path / "a.png", LOCPATH=str(tmp_path), LC_ALL="tr_TR.UTF-8")
    assert (result.returncode, result.stderr) == (0, "")


_PRINT_NOTICES = """
from evogui.cli import main
from evogui.window import opening
opening.lacks_fma = lambda: {}
opening._begin = lambda window, _: (print([n.label.text() for n in window.notices.showing()]), window.close())
main([])
"""


def test_the_window_says_once_why_it_is_slow_without_fma():
    commands = [[sys.executable, "-c", _PRINT_NOTICES.format(lacking)] for lacking in (False, True, True)]
    assert [b"(FMA)" in subprocess.check_output(command) for command in commands] == [False, True, False]


@pytest.mark.skipif(sys.platform == "win32", reason="There Qt shows a message box of its own.")
def test_an_unusable_platform_ends_in_one_message():
    result = evogui(QT_QPA_PLATFORM="nonesuch")
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert "nonesuch" in result.stderr


def test_a_paused_window_takes_one_spare_step_to_compile_and_then_rests(window, drive, qtbot, monkeypatch):
    taken, advance = [], WhatWhere.advance
    monkeypatch.setattr(WhatWhere, "advance", lambda *given: taken.append(advance(*given)))
    prepare_stepping(window)
    for _ in range(2):
        drive.start("what-where-fixed")
        qtbot.waitUntil(lambda: not window.jobs.busy, timeout=60_000)
    assert (len(taken), window.session.frame.last_step, window.notices.showing()) == (1, 0, [])


def test_bad_input_is_refused_before_any_window(tmp_path):
    with pytest.raises(InputError, match="Did you mean 'what-where-weights'"):
        launch(preset="what-were-weights")
    with pytest.raises(InputError, match="gone"):
        launch(snapshot=tmp_path / "gone.evo")


@linux_only
def test_no_display_is_named_unless_only_a_screenshot_is_wanted(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(InputError, match="no display"):
        launch()
    display.prepare_display(screen_needed=False)
    assert os.environ["QT_QPA_PLATFORM"] == "offscreen"


@linux_only
def test_a_missing_library_is_named_by_its_package(monkeypatch):
    monkeypatch.setitem(display.BASE_LIBRARIES, "libabsent.so.0", "libabsent0")
    with pytest.raises(InputError, match="apt install libabsent0"):
        launch()


def test_only_the_gui_thread_imports_qt_and_pyqtgraph(tmp_path):
    """PySide builds its classes on first use, and that crashes now and then beside a running event loop."""
    script = (
        "import sys, threading\n"
        "def watch(event, details):\n"
        "    if event == 'import' and details[0].startswith(('PySide6', 'pyqtgraph')):\n"
        "        print(threading.current_thread().name)\n"
        "sys.addaudithook(watch)\n"
        "from evogui.cli import main\n"
        "main(['--screenshot', sys.argv[1]])"
    )
    threads = subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.png"], text=True)
    assert set(threads.split()) == {"MainThread"}
