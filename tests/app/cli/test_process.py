"""What only a real process shows: imports, signals and an unfriendly machine."""

import json
import os
import signal
import subprocess
import sys

import pytest

from evocore import Run
from evogui.cli import COMMANDS

COMMAND = [sys.executable, "-m", "evogui"]


def imported_by(*lines):
    """The top-level modules that these command lines load on a machine without a display."""
    script = (
        "import contextlib, sys\nfrom evogui.cli import main\n"
        "for line in sys.argv[1:]:\n"
        "    with contextlib.suppress(SystemExit):\n"
        "        assert main(line.split()) == 0\n"
        "print(*sys.modules)"
    )
    headless = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    output = subprocess.check_output([sys.executable, "-c", script, *lines], env=headless, text=True)
    return set(output.splitlines()[-1].split())


def test_help_loads_nothing_heavy():
    modules = imported_by("--help", "--version", *(f"{command} --help" for command in COMMANDS))
    assert "evogui.cli.reproduce" in modules
    assert not modules & {"numpy", "numba", "pydantic", "matplotlib", "PySide6"}


def test_commands_need_neither_a_display_nor_qt(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "module://matplotlib_inline.backend_inline")  # As in a notebook's cell.
    modules = imported_by(
        "presets",
        "run plasticity-ss --steps 2 --set population=4 --out a.evo",
        "evaluate a.evo --circles 1",
        "export a.evo --out a.svg",
        "sweep a.evo --seeds 1 --steps 1 --out sweep",
    )
    assert "numba" in modules
    assert not modules & {"PySide6", "pyqtgraph"}


def test_importing_qt_first_does_not_load_the_kernels():
    script = "import sys, PySide6.QtCore, evocore.base.errors; assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interrupted_run_is_saved_even_from_the_middle_of_a_long_step(tmp_path, name):
    run = Run.start("what-where-learning", settings={"population": 2000, "epochs": 0})
    run.save(tmp_path / "start.evo")
    line = "run start.evo --set epochs=100000 --out end.evo --csv end.csv --json"  # A step would take minutes.
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, *line.split()], cwd=tmp_path, text=True, **pipes) as process:
        try:
            process.stderr.read(1)  # The progress bar is up.
            process.send_signal(signal.Signals[name])
            out, err = process.communicate(timeout=120)
        finally:
            process.kill()
    assert process.returncode == 130
    assert "Interrupted at step 0" in err
    saved = Run.load(tmp_path / "end.evo")
    assert (saved.digest, saved.settings.epochs) == (run.digest, 100_000)
    assert json.loads(out)["digest"] == run.digest
    assert (tmp_path / "end.csv").exists()
