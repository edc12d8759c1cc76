"""numba's internals are used in one place, and a change to them is noticed."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import evocore
import evogui
from evocore.kernels import numba_internals
from evocore.kernels.compile_watch import Stopwatch, compiling
from evocore.kernels.compiling import helper, kernel


def test_no_other_module_imports_them():
    inner = re.compile(r"^\s*(from|import) (numba\.(?!extending\b)|llvmlite(\.| import (?!ir$)))", re.MULTILINE)
    files = [file for package in (evocore, evogui) for file in Path(package.__file__).parent.rglob("*.py")]
    assert [file.name for file in files if inner.search(file.read_text("utf-8"))] == ["numba_internals.py"]


@pytest.mark.parametrize("ours", [numba_internals._CacheHooks, numba_internals._OnlyForLinking])
def test_every_hook_still_overrides_one_of_numbas(ours):
    hooks = {name for name, member in vars(ours).items() if callable(member)}
    assert hooks
    assert hooks <= set(dir(ours.__base__))


def test_a_numba_that_lacks_one_is_named_with_the_remedy():
    script = "import numba.core.compiler as c, evogui.cli; del c.compile_extra; exit(evogui.cli.main(['presets']))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert re.search("does not work with numba .*compile_extra.*Install evogui again", done.stderr)
    assert "Traceback" not in done.stderr


def test_compiling_is_seen_and_left_out_of_timings(tmp_path, monkeypatch):
    monkeypatch.setenv("EVOGUI_CACHE", str(tmp_path))
    clock, seen, real = [0.0], [], numba_internals.compile_extra

    def slowly(*arguments):
        seen.append(compiling())
        clock[0] += 100
        return real(*arguments)

    one = helper(lambda: 1)
    monkeypatch.setattr(numba_internals, "compile_extra", slowly)
    monkeypatch.setattr("evocore.kernels.compile_watch.perf_counter", lambda: clock[0])
    monkeypatch.setattr("numba.core.event.timer", lambda: clock[0])
    with Stopwatch() as stopwatch:
        clock[0] += 3
        kernel(lambda: one())()
    assert (stopwatch.seconds, seen, compiling()) == (3, [True], False)
