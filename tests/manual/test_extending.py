"""The example of docs/extending.md, built from the page itself in a copy of the project."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^(Create|Edit) `(\S+)`:\n\n```\w+\n(.*?)^```", re.MULTILINE | re.DOTALL)
BLOCKS = BLOCK.findall((ROOT / "docs" / "extending.md").read_text("utf-8"))


def patched(text, diff):
    for hunk in diff.split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] in kept) for kept in (" -", " +"))
        assert text.count(old) == 1, f"The page's diff no longer fits:\n{hunk}"
        text = text.replace(old, new)
    return text


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    copy = tmp_path_factory.mktemp("extended")
    for folder in ("core", "evogui", "resources", "tests"):
        shutil.copytree(ROOT / folder, copy / folder)
    shutil.copy(ROOT / "pyproject.toml", copy)
    for verb, name, code in BLOCKS:
        file = copy / name
        assert file.exists() == (verb == "Edit")
        file.write_text(patched(file.read_text("utf-8"), code) if verb == "Edit" else code, "utf-8")
    return copy


def run_module(project, *arguments):
    folders = os.pathsep.join(str(project / folder) for folder in (".", "core", "resources"))
    command, environment = [sys.executable, "-m", *arguments], os.environ | {"PYTHONPATH": folders}
    finished = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, errors="replace")
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def test_it_takes_a_core_module_a_view_a_preset_and_their_registration():
    assert [(verb, name) for verb, name, _ in BLOCKS] == [
        ("Create", "core/evocore/zeros.py"),
        ("Create", "evogui/views/zeros.py"),
        ("Create", "resources/evodata/presets/zeros.toml"),
        ("Edit", "core/evocore/registry.py"),
        ("Edit", "evogui/views/registry.py"),
    ]


def test_it_keeps_the_contract(project):
    report = run_module(project, "pytest", "-v", "tests/contract", "-k", "zeros")
    assert "test_twenty_rounds_of_rewinding_give_identical_digests[zeros] PASSED" in report


def test_it_survives_random_actions_in_the_window(project):
    report = run_module(project, "pytest", "-v", "tests/app/test_random_actions.py", "-k", "zeros")
    assert "[zeros] PASSED" in report


def test_a_sweep_shows_mutation_undoing_selection(project):
    run_module(
        project, "evogui", "sweep", "zeros", "--vary", "mutation_rate=0.001,0.1", "--seeds", "1", "--out", "sweep"
    )
    with (project / "sweep" / "results.csv").open(encoding="utf-8-sig") as file:
        errors = {row["mutation_rate"]: float(row["error_mean"]) for row in csv.DictReader(file)}
    assert errors["0.001"] < 1
    assert errors["0.1"] > 15
