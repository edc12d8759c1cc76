"""The package of docs/extending.md, built from the page itself and installed beside evogui's wheel."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from evocore import InputError, Run
from evocore.model.catalogue import presets

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^`(\S+)`:\n\n(`{3,})\w+\n(.*?)^\2$", re.MULTILINE | re.DOTALL)


def python(site, *arguments, cwd=None, status=0):
    command, environment = [sys.executable, "-P", *map(str, arguments)], os.environ | {"PYTHONPATH": str(site)}
    done = subprocess.run(
        command, cwd=cwd or site.parent, env=environment, capture_output=True, text=True, errors="replace"
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    site, package, wheels = folder / "site", folder / "package", folder / "wheels"
    for name, _, code in BLOCK.findall((ROOT / "docs" / "extending.md").read_text("utf-8")):
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).write_text(code, "utf-8")
    for project in (ROOT, package):
        python(site, "-m", "hatchling", "build", "-t", "wheel", "-d", wheels, cwd=project)
    python(site, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, *wheels.iterdir())
    assert python(site, "-c", "import evocore; print(evocore.__file__)").stdout.startswith(str(site))
    return site


def test_it_keeps_the_contract_and_survives_random_actions_in_the_window(site):
    tests = ROOT / "tests"
    report = python(
        site, "-m", "pytest", "-v", tests / "contract", tests / "app" / "test_random_actions.py", "-k", "zeros"
    ).stdout
    assert "test_twenty_rounds_of_rewinding_give_identical_digests[zeros] PASSED" in report
    assert "test_random_actions[zeros] PASSED" in report


def test_its_view_explains_itself_and_the_wheel_has_the_manual(site):
    report = python(
        site, "-m", "pytest", "-v", ROOT / "tests" / "manual" / "test_links.py", "-k", "zeros or links"
    ).stdout
    assert "test_every_view_and_page_has_an_explanation[zeros] PASSED" in report
    root = python(site, "-c", "from evogui.window.help.manual import ROOT; print(ROOT)").stdout
    assert Path(root.strip()).is_relative_to(site)


def test_a_sweep_shows_mutation_undoing_selection(site):
    python(site, "-m", "evogui", "sweep", "zeros", "--vary", "mutation_rate=0.001,0.1", "--seeds", 1, "--out", "sweep")
    with (site.parent / "sweep" / "results.csv").open(encoding="utf-8-sig") as file:
        errors = {row["mutation_rate"]: float(row["error_mean"]) for row in csv.DictReader(file)}
    assert errors["0.001"] < 1
    assert errors["0.1"] > 15


def test_its_snapshot_is_exported_there_and_names_it_elsewhere(site):
    python(site, "-m", "evogui", "run", "zeros", "--out", "zeros.evo")
    python(site, "-m", "evogui", "export", "zeros.evo", "--out", "zeros.svg")
    assert "wrong bits" in (site.parent / "zeros.svg").read_text("utf-8")
    with pytest.raises(InputError, match="needs the experiment 'zeros'"):
        Run.load(site.parent / "zeros.evo")


def test_its_lesson_is_listed_and_plays(site):
    report = python(site, "-m", "pytest", "-v", ROOT / "tests" / "app" / "with_zeros.py").stdout
    assert "1 passed" in report


def test_a_broken_plug_in_is_named_and_the_rest_starts(tmp_path):
    info = tmp_path / "site" / "faulty-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: faulty\nVersion: 1.0\n")
    points = "absent = no_such_module:X\nwrong = os:sep\ntwin = evocore.what_where.descriptor:DESCRIPTOR\n"
    (info / "entry_points.txt").write_text(f"[evogui.experiments]\n{points}")
    paths = os.pathsep.join([str(info.parent), os.environ.get("PYTHONPATH", "")])
    done = python(paths, "-m", "evogui", "presets", "--json", cwd=tmp_path)
    assert [each["name"] for each in json.loads(done.stdout)] == list(presets())
    for words in ("'absent' of the package faulty", "No module named 'no_such_module'", "os:sep is no", "'twin'"):
        assert words in done.stderr
