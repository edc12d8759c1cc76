"""What heredity's replays cost, beside running the same steps. CPU seconds on one thread, the best of three in turns.

python tests/benchmarks/heredity.py
"""

import tracemalloc
from time import process_time

from evocore import Crew, Run
from evocore.runs.heredity.descent import family_tree
from evocore.runs.heredity.replay import Replay
from evocore.runs.heredity.takeover import takeover
from evogui.cli.output import print_table

RUNS = (
    ("what-where-weights", 10_000, {}, 2),
    ("what-where-weights", 1000, {"population": 1000}, ""),
    ("what-where-weights", 2000, {"selected_fraction": 1}, ""),
    ("what-where-learning", 10, {}, ""),
    ("plasticity-ss", 500, {}, ""),
)
"""A preset, its steps and settings, and how many times the run's time its ancestry may take."""


def seconds(work):
    started = process_time()
    work()
    return process_time() - started


def peak_megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return peak


def measure(preset, steps, settings, limit, crew):
    run = Run.start(preset, settings=settings, crew=crew)
    first = run.snapshot()
    run.advance(steps)
    replays = (
        lambda: run.ancestry(0),
        lambda: family_tree(Replay(run.snapshot()), 0, crew).line(0),
        lambda: takeover(Replay(run.snapshot()), 0, steps, None, crew),
    )
    memory = [peak_megabytes(work) for work in replays]
    turns = [[seconds(work) for work in (lambda: Run(first, crew).advance(steps), *replays)] for _ in range(3)]
    running, *others = map(min, zip(*turns, strict=True))
    described = " ".join(f"{name}={value}" for name, value in settings.items())
    return preset, described, steps, running, limit, *(each / running for each in others), *memory


def main():
    names = ("ancestry", "descent", "takeover")
    head = ("preset", "settings", "steps", "run s", "limit x", *(f"{n} x" for n in names), *(f"{n} MB" for n in names))
    with Crew(1) as crew:
        rows = [measure(*each, crew) for each in RUNS]
    print_table([head, *([round(cell, 2) if isinstance(cell, float) else cell for cell in row] for row in rows)])


if __name__ == "__main__":
    main()
