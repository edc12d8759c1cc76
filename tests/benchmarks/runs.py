"""Rewinding, files, evaluation and growth, through Python and the command line.

python tests/benchmarks/runs.py [rewinding] [commands] [growth] [extremes] [autosaving] [--threads N]
"""

import argparse
import json
import subprocess
import sys
import tempfile
import tracemalloc
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter, process_time

import numpy as np

from evocore import Crew, Run, evaluate, write_history
from evocore.base.limits import MAX_STEPS
from evocore.model.catalogue import preset
from evocore.runs.frozen_state import FrozenState
from evocore.runs.journal import Journal
from evogui.cli.output import print_table

LONG_RUNS = (
    ("what-where-weights", 10_000, 0.3),
    ("what-where-weights", 100_000, 0.3),
    ("what-where-learning", None, 1.5),
    ("plasticity-ss", None, 1.5),
    ("plasticity-g1", None, 1.5),
)
"""A preset, its steps (None for its whole experiment), and the seconds that a rewind may take."""
PLAYING = (
    ("what-where-weights", 100, 300),
    ("what-where-weights", 100, 4000),
    ("plasticity-ss", 200, 300),
    ("what-where-weights", 20_000, 15),
)
"""A preset, its population, and the steps that it takes a second."""


def seconds(work):
    started = perf_counter()
    work()
    return perf_counter() - started


def best(work, repeats=3):
    return min(seconds(work) for _ in range(repeats))


def worst_seek(run):
    """To the far end of the widest gaps between checkpoints, the earliest and the latest of them."""
    stored = np.array(run.checkpoints)
    gaps = np.diff(stored)
    ends = stored[1:][gaps >= 0.9 * gaps.max()]
    return max(seconds(partial(Run(run.snapshot(), run.crew).seek, end - 1)) for end in ends[[0, -1]])


def rewinding(crew, folder):
    yield "preset", "steps", "seek limit s", "seek s", "seek reopened s", "save s", "open s", "file MB", "CSV s"
    path = folder / "long.evo"
    for name, steps, limit in LONG_RUNS:
        run = Run.start(name, crew=crew)
        run.advance(steps or preset(name).steps)
        saving, opening = best(partial(run.save, path)), best(partial(Run.load, path, crew))
        seeks = worst_seek(run), worst_seek(Run.load(path, crew))
        table = best(partial(write_history, run.frame(), folder / "long.csv"))
        yield name, run.step, limit, *seeks, saving, opening, path.stat().st_size / 1e6, table


def commands(crew, folder):
    """Whole processes, with kernels already compiled, beside the same job in a running Python."""

    def command(line):
        return subprocess.run(
            [sys.executable, "-m", "evogui", *line.split()], cwd=folder, check=True, capture_output=True
        ).stdout

    def evolve(name, steps, file):
        run = Run.start(name, crew=crew)
        run.advance(steps)
        run.save(folder / file)

    threads = f"--threads {crew.threads}"
    jobs = {
        "--help": None,
        "presets": None,
        f"run what-where-weights --steps 10000 --out a.evo {threads}": partial(
            evolve, "what-where-weights", 10_000, "a.evo"
        ),
        "run a.evo --steps 0": lambda: Run.load(folder / "a.evo").digest,
        "run a.evo --steps 0 --csv a.csv": lambda: write_history(Run.load(folder / "a.evo").frame(), folder / "a.csv"),
        f"run plasticity-g1 --steps 10 --out b.evo {threads}": partial(evolve, "plasticity-g1", 10, "b.evo"),
        f"evaluate b.evo --circles 10 {threads}": lambda: evaluate(Run.load(folder / "b.evo", crew), 10),
        f"evaluate b.evo --circles 100 {threads}": lambda: evaluate(Run.load(folder / "b.evo", crew), 100),
    }
    yield "evogui", "command s", "Python s"
    for line, job in jobs.items():
        repeats = 1 if "--circles 100" in line else 2
        yield line, best(partial(command, line), repeats), best(job, repeats) if job else ""
    report = json.loads(command(f"run what-where-weights --steps 10000 --json {threads}"))
    yield "run what-where-weights --steps 10000: its own `seconds`", report["seconds"], ""


def growth(crew, folder):
    """Each job is run, saved, opened and written as CSV. Ten times the job should cost at most ten times as much."""

    def job(name, steps, changes=0, branches=0, **settings):
        run = Run.start(name, settings=settings, crew=crew)
        for number in range(changes):
            run.change(selected_fraction=0.2 + number % 2 / 10)
            run.advance()
        run.advance(steps)
        for _ in range(branches):
            run.seek(steps // 2)
            run.fork()
            run.advance(steps // 2)
        run.save(folder / "job.evo")
        write_history(Run.load(folder / "job.evo").frame(), folder / "job.csv")

    def cost(work):
        taken = seconds(work)
        tracemalloc.start()
        work()
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        return taken, peak

    sizes = (
        ("what-where-weights", "steps", 5000, {}),
        ("what-where-weights", "population", 100, {"steps": 1000}),
        ("what-where-weights", "changes", 300, {"steps": 0}),
        ("what-where-weights", "branches", 4, {"steps": 1000}),
        ("what-where-learning", "epochs", 300, {"steps": 2}),
        ("plasticity-g1", "population", 200, {"steps": 1}),
    )
    yield "preset", "ten times the", "from", "s", "then s", "time ratio", "peak MB", "then MB", "memory ratio"
    for name, what, usual, fixed in sizes:
        small, large = (partial(job, name, **fixed, **{what: size}) for size in (usual, 10 * usual))
        small()
        (time, memory), (more_time, more_memory) = cost(small), cost(large)
        yield name, what, usual, time, more_time, more_time / time, memory, more_memory, more_memory / memory


def cpu_seconds(work):
    started = process_time()
    work()
    return process_time() - started


def extremes(crew, folder):
    """Seventeen branches of a very long run, and of the largest population. Memory is what is held between steps."""
    yield "population", "steps", "held MB", "first step back, CPU s", "second", "save", "open", "file MB"
    for population, steps in ((2, 1_000_000), (20_000, 60)):
        tracemalloc.start()
        run = Run.start("what-where-weights", settings={"population": population}, crew=crew)
        run.advance(steps)
        back = [cpu_seconds(partial(run.seek, steps - distance)) for distance in (1, 2)]
        for number in range(16):
            run.fork()
            run.change(weight_mutation_rate=number / 20)
            run.advance()
        held = tracemalloc.get_traced_memory()[0] / 1e6
        tracemalloc.stop()
        path = folder / "extreme.evo"
        saving, opening = cpu_seconds(partial(run.save, path)), cpu_seconds(partial(Run.load, path, crew))
        yield population, steps, held, *back, saving, opening, path.stat().st_size / 1e6


def autosaving(crew, folder):
    """An hour of playing, autosaved every 15 s, on a made-up clock.

    It computes only the first few seconds of a run, and then draws rows from those and keeps changing their population.
    """
    yield "preset", "population", "steps a second", "MB an hour", "longest replay s", "CPU s an autosave"
    for name, population, pace in PLAYING:
        run = Run.start(name, settings={"population": population}, crew=crew)
        run.advance(min(5000, 15 * pace) if population < 1000 else 1)
        snapshot, sample, now, whole_at, longest, spent = run.snapshot(), run.frame().history, [0], 0, 0, 0
        journal = Journal(folder / f"{name}-{population}-{pace}", partial(now.__getitem__, 0))
        for now[0] in range(15, 3601, 15):
            branch = snapshot.present
            if steps := min(15 * pace, MAX_STEPS - branch.step):
                state = FrozenState({**branch.state, "cost": branch.state["cost"] + 1})
                history = branch.history.extended(np.random.default_rng(now[0]).choice(sample, steps))
                stored = {0: branch.checkpoints[0], branch.step + steps: state}
                snapshot = snapshot.with_branch(
                    replace(branch, history=history, checkpoints=stored, step=len(history) - 1)
                )
            started = process_time()
            whole_at = now[0] if journal.write(snapshot) else whole_at
            longest, spent = max(longest, now[0] - whole_at), spent + process_time() - started
        yield name, population, pace, journal.bytes_written / 1e6, longest, spent / 240


def main():
    parts = {part.__name__: part for part in (rewinding, commands, growth, extremes, autosaving)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    with Crew(arguments.threads) as crew, tempfile.TemporaryDirectory() as folder:
        for name in arguments.parts:
            print(f"\n{name}, on {crew.threads} thread(s)")
            rows = parts[name](crew, Path(folder))
            print_table([round(cell, 3) if isinstance(cell, float) else cell for cell in row] for row in rows)


if __name__ == "__main__":
    main()
