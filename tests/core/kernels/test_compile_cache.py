"""The compile cache never gives stale code, and trouble with it only costs a compile."""

import importlib
import sys

import pytest

import evocore
from evocore.kernels import cache as kernel_cache

CALLEE = """
from evocore.kernels.compiling import helper

@helper
def answer():
    return {answer}
"""
MIDDLE = """
{importing}
from evocore.kernels.compiling import helper

@helper
def relay():
    return {call}()
"""
CALLER = """
from evocore.kernels.compiling import kernel
from evocore.trial_middle import relay

@kernel
def ask():
    return relay()
"""


class Project:
    """Three modules that join evocore: a kernel, its callee, and that one's callee."""

    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        (folder / "trial_caller.py").write_text(CALLER)
        self.link("from evocore.trial_callee import answer", "answer")
        self.edit(1)

    def link(self, importing, call):
        (self.folder / "trial_middle.py").write_text(MIDDLE.format(importing=importing, call=call))

    def edit(self, answer):
        (self.folder / "trial_callee.py").write_text(CALLEE.format(answer=answer))

    def quit(self):
        for name in [name for name in sys.modules if name.startswith("evocore.trial_")]:
            del sys.modules[name], vars(evocore)[name.removeprefix("evocore.")]

    def launch(self):
        """The kernel as a new process would import it, with nothing remembered but the files."""
        self.quit()
        importlib.invalidate_caches()
        kernel_cache._source_and_imports.cache_clear()
        return importlib.import_module("evocore.trial_caller").ask


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Project(tmp_path)
    monkeypatch.setattr(evocore, "__path__", [*evocore.__path__, str(tmp_path)])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("EVOGUI_CACHE", str(project.cache))
    yield project
    project.quit()


def outcome(ask):
    return ask(), "loaded" if ask.stats.cache_hits else "compiled"


def test_the_second_launch_loads_what_the_first_compiled(project):
    assert [outcome(project.launch()) for _ in range(2)] == [(1, "compiled"), (1, "loaded")]


@pytest.mark.parametrize(
    ("importing", "call"),
    [
        ("from evocore.trial_callee import answer", "answer"),
        ("from evocore import trial_callee", "trial_callee.answer"),
        ("import evocore.trial_callee as callee", "callee.answer"),
    ],
)
def test_an_edit_to_a_callee_two_files_away_is_noticed(project, importing, call):
    project.link(importing, call)
    assert project.launch()() == 1
    project.edit(22)
    assert outcome(project.launch()) == (22, "compiled")


def test_an_edit_while_the_program_runs_does_not_file_old_code_under_the_new_name(project):
    ask = project.launch()
    project.edit(22)
    assert ask() == 1
    assert project.launch()() == 22


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: b"", id="empty"),
        pytest.param(lambda data: data[: len(data) // 2], id="truncated"),
        pytest.param(lambda data: data[:500] + bytes([data[500] ^ 1]) + data[501:], id="one bit flipped"),
        pytest.param(lambda data: b"something else", id="foreign"),
    ],
)
def test_a_damaged_file_costs_one_compile_and_is_replaced(project, damage):
    project.launch()()
    (file,) = project.cache.rglob("ask*")
    file.write_bytes(damage(file.read_bytes()))
    assert [outcome(project.launch()) for _ in range(2)] == [(1, "compiled"), (1, "loaded")]


def test_kernels_work_where_no_cache_can_be_written(project):
    project.cache.write_text("A file in the folder's place stops even an administrator.")
    assert [outcome(project.launch()) for _ in range(2)] == [(1, "compiled")] * 2
