"""Times each interaction of the inspectors, painting included, at a small and a large size.

    python tests/benchmarks/inspectors.py

"Answer" is how long the window's thread is busy; "result" is how long the background work takes to be on show.
"""

import os
import tempfile
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer

from evocore.plasticity.inspection import MAX_YEARS
from evogui.plots.data import Pointer
from evogui.what_where import bench
from evogui.window.main_window import MainWindow
from evogui.window.opening import application

REPEATS = 9


def wait_for(condition):
    while not condition():
        loop = QEventLoop()
        QTimer.singleShot(1, loop.quit)
        loop.exec()


def measure(name, page, act, ready=None, repeats=REPEATS):
    answers, results = [], []
    for turn in range(repeats):
        began = perf_counter()
        act(turn)
        page.repaint()
        answers.append(perf_counter() - began)
        wait_for(ready or (lambda: True))
        results.append(perf_counter() - began)
    result = f"{1000 * np.median(results):8.0f}" if ready else ""
    print(f"{name:52}{1000 * np.median(answers):8.1f}{result}", flush=True)


def start(window, preset, steps=0, **settings):
    window.session.start(preset, 1, settings)
    window.session.step(max(steps, 1))
    wait_for(lambda: window.session.settled)


def time_probe(window, population):
    start(window, "what-where-weights", population=population)
    page, size = window.show_tool("probe"), f", population {population:,}"
    measure("Probe: another individual" + size, page, lambda turn: page.subject.choose_rank(turn + 1))
    measure("Probe: hover" + size, page, lambda turn: page.flow.hovered.emit(Pointer("", 0, 0, "unit", turn)))
    page.flow.hovered.emit(None)
    measure("Probe: lesion" + size, page, lambda turn: page.lesion(range(turn)))
    measure("Probe: another pattern" + size, page, page.show_pattern)


def time_bench(window, designs, seeds):
    page, size = window.show_tool("bench"), f", {designs} designs, {seeds} seeds"
    while len(page.designs) < designs:
        page.add_design()
    page.choose("seeds", seeds)
    measure("Bench: race, unpaced" + size, page, lambda _: page.race(), lambda: not page.busy, 3)
    measure("Bench: one frame" + size, page, lambda _: page.redraw())


def time_life(window, preset, steps, size, **settings):
    start(window, preset, steps, **settings)
    page = window.show_tool("life")
    oldest = int(window.session.frame.state["age"].argmax())
    page.subject.take(window.session.frame, oldest)
    wait_for(lambda: not page.busy)
    size = f", {size}, {page.life.years} years"
    measure("Life: next year" + size, page, lambda turn: page.show_age(turn + 1))
    before = []

    def drag(turn):
        before[:] = [page.tried_life]
        page.try_plasticity(0.1, turn + 1)

    measure("Life: drag τ" + size, page, drag, lambda: page.tried_life is not before[0])
    wait_for(lambda: not page.busy)
    measure("Life: next year of two" + size, page, lambda turn: page.show_age(turn + 1))


def time_evaluation(window, population):
    start(window, "plasticity-ss", population=population)
    page, size = window.show_tool("evaluation"), f", population {population:,}"
    measure("Evaluation: first curves" + size, page, lambda _: page.evaluate(), lambda: len(page.results) == 2, 3)
    measure("Evaluation: cancel" + size, page, lambda _: page.cancel(), lambda: not window.jobs.busy, 1)


def main():
    application()
    bench.RACE_SECONDS = 1e-6
    window = MainWindow()
    window.resize(1920, 1080)
    window.show()
    print(f"{'Milliseconds, at 1920x1080':52}{'answer':>8}{'result':>8}")
    for population in (100, 20_000):
        time_probe(window, population)
    time_bench(window, 2, 8)
    time_bench(window, 4, 256)
    time_life(window, "plasticity-g1", 1, "G1")
    time_life(window, "plasticity-ss", MAX_YEARS, "SS", population=16, old_age_deaths=0, selected_fraction=1)
    for population in (200, 20_000):
        time_evaluation(window, population)
    window.close_without_asking()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["EVOGUI_HOME"] = home
        main()
