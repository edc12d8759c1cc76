"""Sweeps: paired, repeatable, resumable, and the same on a cluster."""

import csv
import os
import signal
import subprocess
import sys
import time
from threading import Event

import numpy as np
import pytest
from openpyxl import load_workbook

from evocore import Cancelled, InputError, Run, SaveError, Sweep
from evocore.base.limits import MAX_SWEEP_RUNS
from evocore.model.estimates import estimate
from evocore.studies import sweep as sweep_module
from evocore.studies.sweep_lists import listed_values, split_values

PRESET = "what-where-weights"


def small(values=(0.1, 0.01), **options):
    options = {"seeds": 3, "steps": 20, "settings": {"population": 10}} | options
    return Sweep(PRESET, {"weight_mutation_rate": values}, **options)


def table(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_every_row_is_the_ordinary_run_with_that_seed(tmp_path):
    small().run(tmp_path)
    rows = table(tmp_path / "results.csv")
    assert [(row["weight_mutation_rate"], row["seed"]) for row in rows] == [
        (rate, seed) for rate in ("0.1", "0.01") for seed in "123"
    ]
    for row in rows:
        run = Run.start(
            PRESET, int(row["seed"]), {"population": 10, "weight_mutation_rate": row["weight_mutation_rate"]}
        )
        run.advance(20)
        assert (row["digest"], float(row["error_total"])) == (run.digest, run.stats["error_total"])


def test_the_tables_do_not_depend_on_the_number_of_workers(tmp_path):
    for workers in (1, 2, 7):
        small().run(tmp_path / str(workers), workers)
    for name in ("results.csv", "summary.csv", "effects.csv", "results.xlsx"):
        assert len({path.read_bytes() for path in tmp_path.glob(f"*/{name}")}) == 1


def test_an_effect_is_the_mean_difference_seed_by_seed(tmp_path):
    vary = {"weight_mutation_rate": [0.1, 0.01], "selection": ["truncation", "none"]}
    results = Sweep(PRESET, vary, seeds=3, steps=20, settings={"population": 10}).run(tmp_path)
    last = results.last("error_total")
    assert results.effect(3, "error_total") == estimate(last[3] - last[1])
    assert results.effect(3, "error_total", "selection") == estimate(last[3] - last[2])


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (3, 4.303), (10, 2.262), (101, 1.984)])
def test_intervals_agree_with_students_table(count, t):
    found = estimate(np.arange(count))
    assert (found.high - found.mean) / (found.sd / count**0.5) == pytest.approx(t, abs=1e-3)


def test_an_interrupted_sweep_does_only_what_is_missing(tmp_path, monkeypatch):
    whole, stop, begun = small().run(tmp_path / "whole"), Event(), []
    perform = sweep_module._perform

    def interrupted_in_the_third(task, *arguments):
        begun.append(arguments)
        if len(begun) == 3:
            time.sleep(0.3)
            stop.set()
            while True:
                task.crew.check()
        return perform(task, *arguments)

    monkeypatch.setattr(sweep_module, "_perform", interrupted_in_the_third)
    with pytest.raises(Cancelled):
        small().run(tmp_path / "parts", 1, stop=stop)
    assert small().run(tmp_path / "parts", 1).digests == whole.digests
    assert len(begun) == 3 + 4


def test_a_damaged_result_is_computed_again(tmp_path):
    digests = small().run(tmp_path).digests
    file = next((tmp_path / "finished").iterdir())
    file.write_bytes(file.read_bytes()[:100])
    assert small().run(tmp_path).digests == digests


@pytest.mark.parametrize(
    "other",
    [{"values": (0.1, 0.02)}, {"seeds": 4}, {"steps": 21}, {"settings": {"population": 11}}, {"first_seed": 2}],
    ids=str,
)
def test_a_folder_with_another_sweep_is_refused_and_left_alone(tmp_path, other):
    small().run(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="holds a different sweep"):
        small(**other).run(tmp_path)
    assert contents(tmp_path) == before


def test_a_folder_with_other_files_is_refused(tmp_path):
    (tmp_path / "results.csv").write_text("mine")
    with pytest.raises(InputError, match="already holds other files"):
        small().run(tmp_path)
    assert (tmp_path / "results.csv").read_text() == "mine"


def test_one_failed_run_is_reported_and_later_tried_again(tmp_path, monkeypatch):
    perform = sweep_module._perform

    def failing(task, origin, settings, seed, *rest):
        if (settings["weight_mutation_rate"], seed) == (0.01, 2):
            raise MemoryError("no room")
        return perform(task, origin, settings, seed, *rest)

    monkeypatch.setattr(sweep_module, "_perform", failing)
    assert small().run(tmp_path).failures == {(1, 2): "MemoryError: no room"}
    assert (len(table(tmp_path / "results.csv")), len(table(tmp_path / "failures.csv"))) == (5, 1)
    monkeypatch.undo()
    assert len(small().run(tmp_path)) == 6
    assert not (tmp_path / "failures.csv").exists()


def test_a_snapshot_goes_on_with_its_own_seed_first(tmp_path):
    run = Run.start(PRESET, 7, {"population": 10})
    run.advance(10)
    run.save(tmp_path / "a.evo")
    results = Sweep(tmp_path / "a.evo", {"weight_mutation_rate": [0.01]}, seeds=2, steps=5).run(tmp_path / "out")
    run.change(weight_mutation_rate=0.01)
    run.advance(5)
    assert results.digests[0, 7] == run.digest != results.digests[0, 8]


@pytest.mark.parametrize(
    ("vary", "seeds", "message"),
    [
        ({"weight_mutaton_rate": [0.1]}, 1, "weight_mutation_rate"),
        ({"weight_mutation_rate": [0.1, 2]}, 1, "from 0 to 1"),
        ({"weight_mutation_rate": "5%,0.05"}, 1, "same value twice"),
        ({"weight_mutation_rate": "0,05,0,1"}, 1, "comma inside a number"),
        ({"weight_mutation_rate": "0.1,,0.2"}, 1, "missing"),
        ({"weight_mutation_rate": []}, 1, "needs a list"),
        ({"epochs": [10, 20]}, 1, "do not learn"),
        ({"population": range(2, 2000), "shape_set": range(1000)}, 1, f"at most {MAX_SWEEP_RUNS}"),
        ({}, 0, "seeds"),
    ],
)
def test_a_bad_plan_is_refused_by_name(vary, seeds, message):
    with pytest.raises(InputError, match=message):
        Sweep(PRESET, vary, seeds=seeds)


def test_semicolons_allow_decimal_commas():
    assert split_values("rate", "0,05; 0,1;") == ["0,05", "0,1"]


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler on loopback, and two worker processes."""
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "processes": False}
    with distributed.LocalCluster(n_workers=0, **options) as scheduler, distributed.Client(scheduler) as client:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
        command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
        (tmp_path / "elsewhere").mkdir()
        workers = [subprocess.Popen(command, cwd=tmp_path / "elsewhere", stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            client.wait_for_workers(2, timeout=120)
            yield client
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_gives_the_same_table_though_a_worker_is_killed(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sweep, killed_at = small(seeds=6, steps=5000), []
    processes = cluster.run(os.getpid)

    def kill_a_busy_worker(now, _results):
        busy = [address for address, tasks in cluster.processing().items() if tasks]
        if now.finished and busy and not killed_at:
            killed_at.append(len(now.finished))
            os.kill(processes[busy[0]], getattr(signal, "SIGKILL", signal.SIGTERM))

    results = sweep.run("remote", scheduler=cluster.scheduler.address, progress=kill_a_busy_worker)
    sweep.run("local")
    assert killed_at[0] < len(sweep)
    assert (len(cluster.nthreads()), results.failures) == (1, {})
    assert (tmp_path / "remote" / "results.csv").read_bytes() == (tmp_path / "local" / "results.csv").read_bytes()
    assert list((tmp_path / "elsewhere").rglob("*.zip")) == []


def test_a_table_that_is_held_open_costs_no_other(tmp_path):
    for name in ("desktop.ini", "Thumbs.db", ".DS_Store"):  # To its user, the folder is empty.
        (tmp_path / name).touch()
    results = small().run(tmp_path)
    (tmp_path / "summary.xlsx").unlink()
    (tmp_path / "results.csv").unlink()
    for name in ("results.csv", "failures.csv"):
        (tmp_path / name).mkdir()  # Like an open file on Windows, it can be neither replaced nor deleted.
    with pytest.raises(SaveError, match=r"results\.csv.*The runs are kept"):
        small().run(tmp_path)
    header, *rows = load_workbook(tmp_path / "summary.xlsx").active.values
    found = next(row[header.index("mean")] for row in rows if row[:2] == (0.01, "error_total"))
    assert found == pytest.approx(results.mean(1, "error_total").mean, rel=1e-15)


@pytest.mark.parametrize(
    ("text", "kind", "values"),
    [
        ("0.1:0.7:0.1", float, "0.1 0.2 0.3 0.4 0.5 0.6 0.7"),
        ("0,1:0,3:0,1", float, "0.1 0.2 0.3"),
        ("30% : 0 : 10%", float, "0.3 0.2 0.1 0"),
        ("0:1:0.4", float, "0 0.4 0.8"),
        ("0,2; 0:0,3:0,1", float, "0,2 0 0.1 0.3"),
        ("1e-3:1:x10", float, "0.001 0.01 0.1 1"),
        ("1:0.25:x2", float, "1 0.5 0.25"),
        ("100,2:4", int, "100 2 3 4"),
        ("10:1e2:x3", int, "10 30 90"),
        ("a:b,c", str, "a:b c"),
    ],
)
def test_a_range_gives_the_values_that_one_would_type(text, kind, values):
    assert listed_values("a", text, kind) == values.split()


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        ("0:0.1:1", float, "FROM:TO:STEP"),
        ("0:1", float, "three numbers"),
        ("0:1:0", float, "does not lead"),
        ("1:2:x1", float, "does not lead"),
        ("0:1:x2", float, "above 0"),
        ("0,1:5:1", float, "two ways"),
        ("0:1:1e-20", float, "more than 10000"),
        ("10:1.000:10", int, "ambiguous"),
        ("1:5:0.5", int, "not a whole number"),
    ],
)
def test_a_doubtful_range_is_refused(text, kind, cause):
    with pytest.raises(InputError, match=cause):
        listed_values("a", text, kind)


def test_every_step_can_be_asked_for_afterwards(tmp_path):
    sweep = small("0.1:0.3:0.1", seeds=2)
    assert sweep.vary == {"weight_mutation_rate": (0.1, 0.2, 0.3)}
    digests = sweep.run(tmp_path).digests
    assert sweep.run(tmp_path, every_step=tmp_path / "steps.csv").digests == digests
    rows, run = table(tmp_path / "steps.csv"), sweep.start(2, seed=1)
    run.advance(20)
    own = [row for row in rows if (row["weight_mutation_rate"], row["seed"]) == ("0.3", "1")]
    assert (len(rows), [int(row["step"]) for row in own]) == (6 * 21, list(range(21)))
    assert [[float(row[name]) for name in run.stats] for row in own] == run.frame().history.tolist()


def test_repeating_a_sweep_spares_a_workbook_that_was_worked_on(tmp_path):
    small().run(tmp_path)
    book = load_workbook(tmp_path / "results.xlsx")
    book.create_sheet("My charts")
    book.save(tmp_path / "results.xlsx")
    for _ in range(2):
        small().run(tmp_path)
    assert "My charts" in load_workbook(tmp_path / "results.xlsx").sheetnames
    assert [path.name for path in tmp_path.glob("*(*")] == ["results (2).xlsx"]
