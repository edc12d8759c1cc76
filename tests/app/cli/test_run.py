"""`evogui presets`, `run`, `evaluate` and `export`."""

import csv
import json
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from evocore import Cancelled, Run, evaluate
from evocore.model.catalogue import presets
from evocore.runs.tables import write_table
from evogui.theme import theme

SMALL = "run what-where-weights --set population=6"


def read_csv(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_presets_are_listed(evogui):
    assert [line.split()[0] for line in evogui("presets").out.splitlines()] == list(presets())
    listed = {each["name"]: each for each in evogui("presets --json").json}
    assert listed["plasticity-ss"]["settings"]["age_dependent"] is True
    settings = evogui("presets what-where-weights").out
    assert "weight_mutation_rate" in settings
    assert "epochs" not in settings


def test_run_reports_what_python_computes(evogui):
    result = evogui(f"{SMALL} --seed 3 --steps 1e1 --threads 2 --json")
    run = Run.start("what-where-weights", 3, {"population": 6})
    run.advance(10)
    report = result.json
    assert report.pop("seconds") > 0
    assert report == {
        "preset": "what-where-weights",
        "seed": 3,
        "step": 10,
        "branch": "main",
        "settings": run.settings.model_dump(),
        "first_settings": run.settings.model_dump(),
        "changes": [],
        "stats": run.stats,
        "digest": run.digest,
    }
    assert "10/10" in result.err
    assert run.digest in evogui(f"{SMALL} --seed 3 --steps 10").out


def test_a_snapshot_continues_and_with_no_steps_is_only_read(evogui):
    half = evogui(f"{SMALL} --steps 50 --out half.evo --json").json
    assert evogui("run half.evo --steps 0 --json").json == half | {"seconds": 0}
    assert evogui("run half.evo --steps 50 --out half.evo --csv a.csv").status == 0
    straight = evogui(f"{SMALL} --steps 100 --csv b.csv --json").json
    assert Run.load("half.evo").digest == straight["digest"]
    assert read_csv("a.csv") == read_csv("b.csv")


def test_without_steps_a_run_goes_to_the_end_of_its_experiment(evogui):
    evogui(f"{SMALL} --steps 50 --out run.evo")
    length = presets()["what-where-weights"].steps
    assert evogui("run run.evo --out run.evo --json").json["step"] == length
    again = evogui("run run.evo --json")
    assert again.json["step"] == length
    assert "Use --steps" in again.err


def test_csv_has_a_row_per_step_with_the_settings_that_led_to_it(evogui):
    evogui(f"{SMALL} --steps 2 --out run.evo")
    stats = evogui("run run.evo --steps 2 --set weight_mutation_rate=1% --csv run.csv --json").json["stats"]
    rows = read_csv("run.csv")
    assert [row["step"] for row in rows] == ["0", "1", "2", "3", "4"]
    assert [row["weight_mutation_rate"] for row in rows] == ["0.1", "0.1", "0.1", "0.01", "0.01"]
    assert {name: float(rows[-1][name]) for name in stats} == stats
    assert (rows[0]["preset"], rows[0]["seed"], rows[0]["population"]) == ("what-where-weights", "1", "6")


@pytest.mark.parametrize(
    ("name", "written"),
    [("=1+1", "'=1+1"), ("@SUM(A1)", "'@SUM(A1)"), ('a, "b" <b>é</b> $1', 'a, "b" <b>é</b> $1')],
)
def test_a_branchs_name_stays_plain_text_in_csv(evogui, name, written):
    run = Run.start("what-where-weights", settings={"population": 2})
    run.rename("main", name)
    run.save("run.evo")
    evogui("run run.evo --steps 0 --csv run.csv")
    assert [row["branch"] for row in read_csv("run.csv")] == [written]
    assert Path("run.csv").read_bytes().startswith(b"step," if name.isascii() else b"\xef\xbb\xbfstep,")


def test_a_semicolon_cannot_start_a_new_cell(tmp_path):
    write_table(tmp_path / "a.csv", ["name", "number"], [["x;=1+1", -2.0]])
    assert (tmp_path / "a.csv").read_text().splitlines() == ["name,number", '"x;=1+1","-2"']


@pytest.mark.parametrize("text", ["0.05", "0,05", "5%", "5\u00a0%", "5e-2", "5E-002", " .05 "])
def test_numbers_are_read_as_people_type_them(evogui, text):
    report = evogui(f"{SMALL} --steps 0 --json --set", f"selected_fraction={text}").json
    assert report["settings"]["selected_fraction"] == 0.05


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_a_settings_file_equals_the_same_options(evogui, encoding, newline):
    text = '# Übung\npreset = "what-where-weights"\npopulation = 50\nselected_fraction = "50%"\n'
    Path("mon expérience.toml").write_text(text, encoding, newline=newline)
    from_file = evogui("run --steps 3 --set population=6 --json", "mon expérience.toml").json
    assert from_file["digest"] == evogui(f"{SMALL} --steps 3 --set selected_fraction=0.5 --json").json["digest"]


def test_evaluate_reports_what_python_computes(evogui):
    evogui("run plasticity-g1 --steps 0 --set population=4 --out run.evo")
    report = evogui("evaluate run.evo --circles 3 --threads 2 --json").json
    expected = evaluate(Run.load("run.evo"), 3)
    assert (report["late_mean"], report["late_over_100"]) == (expected.late_mean, expected.late_over_100)
    assert sum(report["late_counts"]) == 4 * 3 * 10
    assert report["late_mean"] == pytest.approx(sum(report["mean_by_age"][50:]) / 10)
    assert "circles must be" in evogui("evaluate run.evo --circles 0").refusal


def test_export_compares_branches_and_files(evogui):
    evogui(f"{SMALL} --steps 2 --seed 2 --out other.evo")
    run = Run.start("what-where-weights", settings={"population": 6})
    run.fork("second")
    run.save("run.evo")
    assert evogui("export run.evo --compare main --compare other.evo --out all.csv").status == 0
    assert [(row["seed"], row["step"]) for row in read_csv("all.csv")] == [("1", "0")] * 2 + [("2", s) for s in "012"]
    assert "Did you mean 'main'?" in evogui("export run.evo --compare mian --out a.svg").refusal
    assert "Did you mean 'history'?" in evogui("export run.evo --view histroy --out a.svg").refusal
    assert evogui("export run.evo --view history --dark --out a.svg").status == 0
    assert theme(dark=True).text in Path("a.svg").read_text("utf-8")


def test_the_report_of_a_branch_is_enough_to_get_its_digest_again(evogui):
    run = Run.start("what-where-weights", 4, {"population": 6, "selected_fraction": 1 / 3})
    run.advance(9)
    run.seek(3)
    for rate in (0.123456789, 0.1, 0.5):
        run.change(weight_mutation_rate=rate)
        run.advance(2)
    run.seek(6)  # The last change is yet to come.
    run.save("handed-in.evo")
    listed = re.findall(r"^(?:at step (\d+), )?--set (\S+) +(\S+)$", evogui("run handed-in.evo --steps 0").out, re.M)
    assert [step for step, _, _ in listed] == ["", "", "3", "5"]
    again = Run.start("what-where-weights", 4, {name: value for step, name, value in listed if not step})
    for step, name, value in listed[2:]:
        again.advance(int(step) - again.step)
        again.change(**{name: value})
    again.advance(6 - again.step)
    assert (again.digest, again.settings, again.first_settings) == (run.digest, run.settings, run.first_settings)
    changes = evogui("run handed-in.evo --steps 0 --json").json["changes"]
    assert changes[0] == {"step": 3, "name": "weight_mutation_rate", "value": 0.123456789}


def after_steps(monkeypatch, steps, happen):
    """The next `advance` takes these steps, and then something happens."""
    advance = Run.advance

    def partly(run, *_, **__):
        monkeypatch.setattr(Run, "advance", advance)
        run.advance(steps)
        happen()

    monkeypatch.setattr(Run, "advance", partly)


def interrupt():
    raise Cancelled


def test_the_hint_after_an_interrupt_finishes_the_job(evogui, monkeypatch):
    after_steps(monkeypatch, 7, interrupt)
    stopped = evogui(f"{SMALL} --steps 30 --csv i.csv --out", "my run.evo")
    assert stopped.status == 130
    _, *words = shlex.split(re.search("`(.*)`", stopped.err)[1])
    assert evogui("", *words).status == 0
    assert Run.load("my run.evo").digest == evogui(f"{SMALL} --steps 30 --json").json["digest"]
    assert len(read_csv("i.csv")) == 31


@pytest.mark.parametrize("output", ["--out a.evo", "--csv a.xlsx"])
def test_a_finished_run_is_not_lost_to_a_file_that_can_no_longer_be_written(evogui, monkeypatch, output):
    after_steps(monkeypatch, 5, Path(output.split()[1]).mkdir)
    result = evogui(f"{SMALL} --steps 5 {output}")
    assert result.status == 2
    assert Run.load(re.search("saved in (.*) instead", result.err)[1]).digest in result.out


def test_a_finished_snapshot_needs_steps_for_a_setting_to_have_any_effect(evogui):
    evogui("run what-where-weights --set population=2 --out done.evo")
    assert "--steps" in evogui("run done.evo --set selection=none").refusal
    assert "--steps" in evogui("sweep done.evo --vary selection=truncation,none --seeds 2 --out x").refusal
    assert not Path("x").exists()


def test_no_output_replaces_its_source_or_a_snapshot(evogui):
    evogui(f"{SMALL} --steps 0 --out keep.evo")
    Path("mine").write_text('preset = "what-where-weights"')
    for name in ("keep.png", "keep.gif", "keep.csv"):
        shutil.copy("keep.evo", name)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for line in (
        f"{SMALL} --csv keep.evo",
        f"{SMALL} --table keep.csv",
        "run mine --csv ./mine",
        "export keep.evo --out keep.png",
        "export keep.evo --out keep.gif",
        "export keep.evo --out keep.csv",
        "--screenshot keep.png",
    ):
        assert evogui(line).refusal
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_whole_number_in_a_settings_file_may_be_written_as_toml_writes_floats(evogui):
    Path("a.toml").write_text(
        'preset = "what-where-weights"\npopulation\u00a0= 1e1\nselected_fraction = 1.000', "utf-8"
    )
    settings = evogui("run a.toml --steps 0 --json").json["settings"]
    assert (settings["population"], settings["selected_fraction"]) == (10, 1)


def worked_on(path, **work):
    run = Run.start("what-where-weights", settings={"population": 6})
    run.advance(3)
    run.title, run.notes = work.get("title", ""), work.get("notes", "")
    if "branch" in work:
        run.fork(work["branch"])
    run.save(path)
    return Path(path).read_bytes()


@pytest.mark.parametrize("work", ["title", "notes", "branch"])
def test_a_snapshot_with_someones_work_gives_way_only_to_its_continuation_or_to_force(evogui, work):
    before = worked_on("keep.evo", **{work: "mine"})
    for _ in range(2):  # An ordinary command can be repeated.
        assert evogui(f"{SMALL} --steps 9 --out plain.evo").status == 0
        assert evogui("run keep.evo --steps 5 --set selection=none --out further.evo").status == 0
    for line in (f"{SMALL} --steps 9", "run plain.evo --steps 1"):
        assert "--force" in evogui(f"{line} --out keep.evo").refusal
    assert "--force" in evogui("run keep.evo --steps 5 --out further.evo").refusal
    assert Path("keep.evo").read_bytes() == before
    assert evogui("run keep.evo --steps 1 --out keep.evo").status == 0
    assert evogui(f"{SMALL} --steps 9 --out keep.evo --force").status == 0
    assert Run.load("keep.evo").step == 9


def test_work_that_is_saved_during_a_run_is_not_replaced(evogui, monkeypatch):
    worked_on("both.evo")
    after_steps(monkeypatch, 5, lambda: worked_on("both.evo", notes="From the window."))
    result = evogui("run both.evo --steps 5 --out both.evo")
    assert Run.load("both.evo").notes == "From the window."
    assert Run.load(re.search("saved in (.*) instead", result.err)[1]).step == 8


def test_until_stops_at_the_first_step_that_qualifies_or_at_steps(evogui):
    whole = evogui(f"{SMALL} --steps 40 --until error_where<0 --csv all.csv --json")
    assert (whole.json["step"], whole.json["until_met"], "not reached" in whole.err) == (40, False, True)
    errors = [float(row["error_where"]) for row in read_csv("all.csv")]
    first = next(step for step, error in enumerate(errors) if error <= errors[20])
    stopped = evogui(f"{SMALL} --until error_where<={errors[20]} --out a.evo --json").json
    assert (stopped["step"], stopped["until_met"], Run.load("a.evo").last_step) == (first, True, first)
    assert stopped["digest"] == evogui(f"{SMALL} --steps {first} --json").json["digest"]
    assert "Did you mean 'error_where'?" in evogui(f"{SMALL} --until error_were<20").refusal


def test_export_draws_the_comparison_that_was_saved(evogui):
    run = Run.start("what-where-weights", settings={"population": 6})
    run.fork("second")
    run.comparison = replace(run.comparison, branches=run.branches)
    run.save("run.evo")
    for option, shown in (("", True), ("--alone", False)):
        assert evogui(f"export run.evo --view history --out a.svg {option}").status == 0
        assert ("second: same settings" in Path("a.svg").read_text("utf-8")) == shown


@pytest.mark.parametrize(
    ("preset", "column", "mean"),
    [("what-where-weights", "error_total", "error_total"), ("plasticity-ss", "errors", "error_mean")],
)
def test_export_gives_the_population_and_any_one_of_its_networks(evogui, preset, column, mean):
    stats = evogui(f"run {preset} --set population=5 --steps 2 --out a.evo --json").json["stats"]
    for options in ("--population --out a.csv", "--rank 3 --out a.json", "--rank 3 --view network --out a.svg"):
        assert evogui(f"export a.evo {options}").status == 0
    rows, network = read_csv("a.csv"), json.loads(Path("a.json").read_text("utf-8"))
    assert [int(row["individual"]) for row in rows] == Run.load("a.evo").frame().ranking.tolist()
    assert sum(float(row[column]) for row in rows) / 5 == pytest.approx(stats[mean])
    assert (network["rank"], network["individual"]) == (3, int(rows[2]["individual"]))
    assert np.sum(network["errors"]) == pytest.approx(float(rows[2][column]))
    assert "rank 3 of 5" in Path("a.svg").read_text("utf-8")
    assert "from 1 to 5" in evogui("export a.evo --rank 6 --out a.json").refusal
    assert ".xlsx or .csv" in evogui("export a.evo --population --out a.png").refusal


def test_look_alike_shapes_are_named_and_the_recipe_holds_them_whole(evogui):
    shapes = "111/000/000 000/111/000 " + " ".join(presets()["what-where-weights"].settings.shapes.split()[2:])
    ran = evogui(f"{SMALL} --steps 1 --set", f"shapes={shapes}")
    swept = evogui("sweep what-where-weights --steps 1 --seeds 1 --out out --vary", f"shapes=rueckl,{shapes}")
    assert shapes in ran.out
    for result in (ran, swept):
        assert result.status == 0
        assert "Shapes 1 and 2 (at 6 of 9 positions) cannot be told apart. The lowest error left is 6" in result.err


def test_evaluate_takes_a_table_of_points(evogui):
    Path("pets.csv").write_text("4,25,cat\n30,60,dog\n", "utf-8")
    evogui("run plasticity-g1 --steps 0 --set population=4 --out run.evo")
    tested = evogui("evaluate run.evo --circles 1 --set points=pets.csv --json").json
    assert tested["late_mean"] == evaluate(Run.load("run.evo"), 1, world={"points": "pets.csv"}).late_mean
