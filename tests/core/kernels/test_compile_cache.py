"""The compile cache never gives stale code, and trouble with it only costs a compile."""

import compileall
import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import evocore

HEAD = """
import enum, typing, numba, numba.extending, numpy as np
from evocore.kernels.compiling import helper, inlined, kernel
"""
CALLEE = "@helper\ndef answer(): return {}"
MIDDLE = "{}\n@helper\ndef relay(): return {}()"
CALLER = "from .middle import relay\n@kernel\ndef ask(): return relay()"


class Project:
    """A stranger's package of three modules: a kernel, its callee, and that one's callee."""

    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        (folder / "trial").mkdir()
        self.write(__init__="", caller=CALLER, callee=CALLEE.format(1))
        self.write(middle=MIDDLE.format("from .callee import answer", "answer"))

    def write(self, **modules):
        for name, text in modules.items():
            (self.folder / "trial" / f"{name}.py").write_text(HEAD + text)

    def quit(self):
        for name in [name for name in sys.modules if name.partition(".")[0] == "trial"]:
            del sys.modules[name]

    def launch(self):
        """The kernel as a new process would import it, with nothing remembered but the files."""
        self.quit()
        importlib.invalidate_caches()
        return importlib.import_module("trial.caller").ask

    def in_new_process(self, script):
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(self.folder), *sys.path])}
        return subprocess.check_output([sys.executable, "-BPc", script], env=environment, text=True).split()


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Project(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("EVOGUI_CACHE", str(project.cache))
    yield project
    project.quit()


def outcome(ask, *arguments):
    return ask(*arguments), "loaded" if ask.stats.cache_hits else "compiled"


def test_the_second_launch_loads_what_the_first_compiled(project, caplog):
    """This is also what fails if numba renames a hook of its cache."""
    assert [outcome(project.launch()) for _ in range(2)] == [(1, "compiled"), (1, "loaded")]
    assert not caplog.records


@pytest.mark.parametrize(
    ("importing", "call"),
    [
        ("from trial.callee import answer as other", "other"),
        ("from . import callee", "callee.answer"),
        ("import trial.callee", "trial.callee.answer"),
        ("from .callee import *", "answer"),
    ],
)
def test_an_edit_to_a_callee_two_files_away_is_noticed(project, importing, call):
    project.write(middle=MIDDLE.format(importing, call))
    assert project.launch()() == 1
    project.write(callee=CALLEE.format(22))
    assert outcome(project.launch()) == (22, "compiled")


USES = {
    "constant": "N = {}\n" + CALLEE.format("N"),
    "array": "A = np.zeros(5000, int); A[2500] = {}\n" + CALLEE.format("A[2500]"),
    "tuple": "T = (0, ({}, 2.0))\n" + CALLEE.format("T[1][0]"),
    "enum": "class E(enum.Enum): A = {}\n" + CALLEE.format("E.A.value"),
    "default": "class P(typing.NamedTuple): a: int; b: int = {}\nONE = P(0)\n" + CALLEE.format("ONE.b"),
    "closure": "def make(n): return helper(lambda: n)\nanswer = make({})",
    "inner code": "N = {}\n@helper\ndef answer():\n def inner(): return N\n return inner()",
    "njit": "@numba.njit\ndef answer(n={}): return n",
    "kernel": "@kernel\ndef answer(): return {}",
    "overload": "def answer(): pass\n@numba.extending.overload(answer)\ndef _(): return lambda: {}",
    "intrinsic": "@numba.extending.intrinsic\n"
    "def answer(_): return numba.int64(), lambda context, *_: context.get_constant(numba.int64, {})",
}


@pytest.mark.parametrize("use", USES)
def test_whatever_a_kernel_uses_is_followed(project, use):
    project.write(callee=USES[use].format(1))
    assert [outcome(project.launch()) for _ in range(2)] == [(1, "compiled"), (1, "loaded")]
    project.write(callee=USES[use].format(22))
    assert outcome(project.launch()) == (22, "compiled")


def test_what_a_kernel_does_not_use_may_change(project):
    project.launch()()
    project.write(callee=f"# A comment.\nimport json\nN = 3\n{CALLEE.format(1)}\n@helper\ndef unused(): return N")
    assert outcome(project.launch()) == (1, "loaded")
    project.write(callee=CALLEE.format(1).replace("@helper", "@inlined"))
    assert outcome(project.launch()) == (1, "compiled")


def test_the_order_of_an_arguments_fields_counts(project):
    for fields, first in (("a: int; b: int", 1), ("b: int; a: int", 2)):
        project.write(caller=f"class Pair(typing.NamedTuple): {fields}\n@kernel\ndef ask(pair): return pair.a")
        assert project.launch()(sys.modules["trial.caller"].Pair(1, 2)) == first


def test_an_edit_while_the_program_runs_does_not_file_old_code_under_the_new_name(project):
    ask = project.launch()
    project.write(callee=CALLEE.format(22))
    assert ask() == 1
    assert project.launch()() == 22


def test_nor_does_a_constant_that_is_changed_between_two_kernels(project):
    project.write(callee=USES["constant"].format(1), caller=CALLER + "\n@kernel\ndef again(): return relay()")
    assert project.launch()() == 1
    sys.modules["trial.callee"].N = 22
    assert sys.modules["trial.caller"].again() == 22


def test_closures_that_were_compiled_by_different_launches_are_kept_apart(project):
    project.write(caller="def ask(n): return kernel(lambda: n)")
    script = "from trial.caller import ask; made = [ask(n) for n in {}]; print(*(each() for each in made * 2))"
    assert [project.in_new_process(script.format(sizes)) for sizes in ([7], [64], [7, 64])][-1] == ["7", "64"] * 2


def test_a_frozen_app_has_a_cache_too(project):
    """It has no sources, and its modules lie in an archive that cannot be written to."""
    app = project.folder / "app"
    for part in ("base", "kernels"):
        shutil.copytree(Path(evocore.__file__).parent / part, app / "evocore" / part)
    shutil.copy(evocore.__file__, app / "evocore")
    shutil.move(project.folder / "trial", app)
    compileall.compile_dir(app, quiet=1, legacy=True, optimize=2)
    for source in app.rglob("*.py"):
        source.unlink()
    script = f"""import sys; sys.path.insert(0, {shutil.make_archive(str(app), "zip", app)!r})
import evocore; from trial.caller import ask; print(ask(), len(ask.stats.cache_hits), "app.zip" in evocore.__file__)"""
    assert [project.in_new_process(script) for _ in range(2)] == [["1", "0", "True"], ["1", "1", "True"]]


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: b"", id="empty"),
        pytest.param(lambda data: data[: len(data) // 2], id="truncated"),
        pytest.param(lambda data: data[:500] + bytes([data[500] ^ 1]) + data[501:], id="one bit flipped"),
        pytest.param(lambda data: b"something else", id="foreign"),
    ],
)
def test_a_damaged_file_costs_one_compile_and_is_replaced(project, damage, caplog):
    project.launch()()
    (file,) = project.cache.rglob("ask*")
    file.write_bytes(damage(file.read_bytes()))
    assert [outcome(project.launch()) for _ in range(2)] == [(1, "compiled"), (1, "loaded")]
    (message,) = caplog.messages
    assert f"could not be read from the cache in {project.cache}" in message


def test_kernels_work_where_no_cache_can_be_written_and_the_log_says_why_once(project, caplog):
    project.cache.write_text("A file in the folder's place stops even an administrator.")
    assert [outcome(project.launch()) for _ in range(2)] == [(1, "compiled")] * 2
    (record,) = caplog.records
    assert (record.name, record.levelname) == ("evocore.kernels.cache", "WARNING")
    assert f"could not be written to the cache in {project.cache}" in record.message
    assert "FileExistsError" in record.message


def test_code_that_holds_an_address_is_not_kept(project, caplog):
    project.write(caller="A = np.ones(200_000)\n@kernel\ndef ask(i): return A[i]")
    assert [outcome(project.launch(), 5) for _ in range(2)] == [(1, "compiled")] * 2
    assert "holds an address" in caplog.text
