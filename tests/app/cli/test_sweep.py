"""`evogui sweep`."""

import csv

import pytest
from openpyxl import load_workbook
from PIL import Image

SWEEP = "sweep what-where-weights --set population=10 --seeds 2 --steps 10 --out out"


def test_it_prints_the_effects_and_writes_tables_and_a_figure(evogui, tmp_path):
    result = evogui(f"{SWEEP} --vary weight_mutation_rate=10%,0.01 --vary selection=truncation,none --show units_both")
    assert result.status == 0
    assert result.out.count("control") == 2
    with (tmp_path / "out" / "results.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    single = "run what-where-weights --set population=10 --set weight_mutation_rate=0.01 --set selection=none"
    assert (len(rows), rows[-1]["digest"]) == (8, evogui(f"{single} --seed 2 --steps 10 --json").json["digest"])
    figure = (tmp_path / "out" / "figure.svg").read_text("utf-8")
    assert all(text in figure for text in ("Both units", "seeds 1 to 2", "population = 10", "Paired effect"))
    with Image.open(tmp_path / "out" / "figure.png") as picture:
        assert picture.width > 1000


@pytest.mark.parametrize(
    "line",
    [
        "sweep what-where-weights --seeds 1 --steps 0 --out out",
        "sweep plasticity-ss --seeds 1 --steps 1 --vary population=2,3 --show eta_ho --show diverged --out out",
        "sweep what-where-fixed --seeds 2 --steps 1 --vary population=2,3,4,5 --vary shape_set=0,1,2,3,4,5 --out out",
    ],
)
def test_the_smallest_and_the_widest_sweeps_are_drawn(evogui, tmp_path, line):
    assert evogui(line).status == 0
    assert "Each run" in (tmp_path / "out" / "figure.svg").read_text("utf-8")


def test_every_step_of_a_snapshots_sweep_is_counted_from_where_it_stood(evogui, tmp_path):
    evogui("run what-where-weights --set population=4 --steps 5 --out a.evo")
    assert evogui("sweep a.evo --seeds 2 --steps 2 --every-step xlsx --out out").status == 0
    header, *rows = load_workbook(tmp_path / "out" / "steps.xlsx").active.values
    assert [(row[header.index("seed")], row[0]) for row in rows] == [(s, t) for s in (1, 2) for t in (5, 6, 7)]


def test_another_sweep_in_the_same_folder_is_refused(evogui):
    evogui(SWEEP)
    assert "different sweep" in evogui(f"{SWEEP} --vary weight_mutation_rate=0.2,0.3").refusal


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--show eror_total", "error_total"),
        ("--vary population=4,5", "both set and varied"),
        ("--vary selection", "KEY="),
        ("--workers 0", "workers"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(evogui, tmp_path, options, cause):
    assert cause in evogui(f"{SWEEP} {options}").refusal
    assert list(tmp_path.iterdir()) == []
