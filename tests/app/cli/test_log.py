"""What goes to the log file, and what to the terminal."""

import errno
import io
import logging
import sys

import pytest

from evocore import Run
from evocore.base import log, plugins
from evogui.cli import main, presets


def fail(_):
    raise ZeroDivisionError("deep inside")


def test_an_unexpected_error_is_logged_and_the_terminal_says_where(evogui, home, monkeypatch):
    assert evogui("presets nonsense").refusal
    assert not list(home.iterdir())
    monkeypatch.setattr(presets, "execute", fail)
    result = evogui("presets --json")
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert str(home / "evogui.log") in result.err
    text = (home / "evogui.log").read_text("utf-8")
    assert all(part in text for part in ("evogui presets --json", "Traceback", "deep inside", "Python 3."))


def test_without_a_writable_log_the_details_go_to_the_terminal(evogui, home, monkeypatch):
    (home / "file").touch()
    monkeypatch.setenv("EVOGUI_HOME", str(home / "file" / "home"))
    monkeypatch.setattr(presets, "execute", fail)
    errors = evogui("presets").err
    assert (errors.count("Traceback"), errors.count("ZeroDivisionError: deep inside")) == (1, 1)


def test_warnings_are_logged_and_only_broken_plug_ins_shown(evogui, home, monkeypatch):
    def warn(_):
        logging.getLogger("evocore.kernels.cache").warning("No cache in 文档.")
        logging.getLogger("evogui.window").warning("No icon.")
        plugins.leave_out("The plug-in 'mine'", "It is broken")

    monkeypatch.setattr(plugins, "FAILURES", [])
    monkeypatch.setattr(presets, "execute", warn)
    assert evogui("presets").err == "The plug-in 'mine' is left out. It is broken.\n"
    lines = (home / "evogui.log").read_text("utf-8").splitlines()
    assert [line.partition("): ")[2][:12] for line in lines] == ["No cache in ", "No icon.", "The plug-in "]


def test_the_log_is_bounded(home, monkeypatch):
    monkeypatch.setattr(log, "MOST_BYTES", 1000)
    with log.logging_to_file():
        for number in range(100):
            logging.getLogger("evogui").error("Error %d.", number)
    assert sorted(path.name for path in home.iterdir()) == ["evogui.log", "evogui.log.1"]
    assert all(path.stat().st_size < 1100 for path in home.iterdir())
    assert log.log_file().read_text("utf-8").endswith("Error 99.\n")


@pytest.mark.parametrize("number", [errno.EPIPE, errno.EINVAL, errno.EIO])
def test_a_closed_pipe_or_terminal_costs_no_file_and_is_no_error_to_report(tmp_path, home, monkeypatch, number):
    class Closed(io.StringIO):
        def write(self, _):
            raise OSError(number, "closed")

    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        patch.setattr(sys, "stdout", Closed())
        patch.setattr(sys, "stderr", Closed())
        assert main(["run", "what-where-weights", "--set", "population=2", "--steps", "3", "--out", "a.evo"]) == 1
    assert Run.load(tmp_path / "a.evo").step == 3
    assert not list(home.iterdir())
