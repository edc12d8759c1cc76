"""What a frame of the whole grid of views costs: `python tests/benchmarks/drawing.py`.

Each figure is the GUI thread's CPU time for taking a new frame, making the plots and painting them, at 1920×1080.
Long histories repeat a short run's rows, and large populations its individuals, so that this takes seconds.
"""

import os
import statistics
import time
from dataclasses import replace

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from PySide6.QtCore import QPointF, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from evocore import Crew, Run
from evogui.theme import theme
from evogui.widgets.view_grid import ViewGrid
from evogui.window.opening import print_unless_unsupported

FRAMES = 24
TURNS = 15
"""The cases take turns, so that a slow spell of the machine hits them all."""
FLAT_OUT = 300
"""The new rows that each frame of a long run brings."""


def frames_of(preset):
    """Consecutive frames from about step 100."""
    run = Run.start(preset, crew=Crew())
    run.advance(100 - FRAMES // 2)
    frames = []
    for _ in range(FRAMES):
        run.advance(1)
        frames.append(run.frame())
    return frames


def lengthened(frames, step):
    rows = frames[0].history
    history = np.concatenate([rows, np.resize(rows[len(rows) // 2 :], (step, rows.shape[1]))])
    ends = range(step - FRAMES * FLAT_OUT, step, FLAT_OUT)
    return [
        replace(frame, step=end, history=history[: end + 1], lineage=-frame.lineage - step)
        for frame, end in zip(frames, ends, strict=True)
    ]


def enlarged(frames, population):
    """The frames share one state, which is 60 MB at the largest."""
    state = {
        name: np.resize(array, (population, *array.shape[1:])) if array.ndim else array
        for name, array in frames[0].state.items()
    }
    return [
        replace(frame, state=state, settings=frame.settings.changed({"population": population})) for frame in frames
    ]


def milliseconds(application, runs, projector=False, zooming=False, seeds=0):
    """The median frame, and the slowest."""
    grid = ViewGrid()
    grid.set_theme(theme(dark=False, projector=projector))
    grid.resize(1920, 1080)
    grid.show()
    times = []
    grid.show_other_seeds([replace(runs[0][-1], lineage=runs[0][-1].lineage - 1000 * (1 + n)) for n in range(seeds)])
    for frames in zip(*runs, strict=True):
        frames = [replace(frame) for frame in frames]  # Without the ranking that an earlier turn cached.
        start = time.thread_time()
        grid.show_comparison(frames)
        if zooming:
            card = next(grid.cards[key] for key in grid.shown if key in ("history", "rates"))
            card.reader.point(QPointF(0.3 * card.width(), 0.4 * card.height()), None)
            grid.time.zoom(1.6, frames[0].step / 3)
        application.processEvents()
        times.append(1000 * (time.thread_time() - start))
    grid.close()
    return statistics.median(times[1:]), max(times[1:])


def main():
    application = QApplication([])
    qInstallMessageHandler(print_unless_unsupported)
    print(f"{'ms a frame':44}{'median':>8}{'slowest':>9}{'ratio':>7}")
    for preset in ("what-where-weights", "plasticity-g1"):
        frames = frames_of(preset)
        cases = {
            "step 100": ([frames], False),
            "step 100,000": ([lengthened(frames, 100_000)], False),
            "zooming 100,000": ([lengthened(frames, 100_000)], False, True),
            "zooming 1,000,000": ([lengthened(frames, 1_000_000)], False, True),
            "zooming, 8 other seeds": ([lengthened(frames, 100_000)], False, True, 8),
            "projector": ([frames], True),
            "population 2": ([enlarged(frames, 2)], False),
            "population 20,000": ([enlarged(frames, 20_000)], False),
            "four runs compared": ([frames] * 4, False),
        }
        turns = [[milliseconds(application, *case) for case in cases.values()] for _ in range(TURNS)]
        for name, timings in zip(cases, zip(*turns, strict=True), strict=True):
            median, slowest = min(timings)
            ratio = statistics.median(own[0] / turn[0][0] for own, turn in zip(timings, turns, strict=True))
            print(f"{preset + ', ' + name:44}{median:8.1f}{slowest:9.1f}{ratio:7.2f}", flush=True)


if __name__ == "__main__":
    main()
