"""The real window at 1920×1080: frames, stalls, launching and memory.

xvfb-run -s "-screen 0 1920x1080x24" python tests/benchmarks/window.py [PART...]

The parts are flat_out, zooming, exporting, launch, memory and answers.
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from itertools import cycle
from pathlib import Path
from time import perf_counter, thread_time, time

import numpy as np
import psutil
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from evocore import Crew, Run
from evocore.examples import examples
from evocore.kernels.cores import usable_cores
from evogui.cli.output import print_table
from evogui.export import export
from evogui.widgets.plot import PlotWidget
from evogui.widgets.timers import timer
from evogui.window.main_window import MainWindow
from evogui.window.opening import application, prepare_drawing

SECONDS, ROUNDS = 1, 9
"""Many short turns, so that a slow spell of the machine hits the window and the headless run alike."""
PRESETS = ("what-where-weights", "what-where-learning", "plasticity-ss", "plasticity-g1")
LAUNCH = """
import os, sys, time
from evogui.cli import main
from evogui.window.main_window import MainWindow

def paint(window, event, painted=[]):
    if not painted:
        painted.append(print(time.time(), flush=True))
        window.session.frame_changed.connect(lambda frame: frame.step and (print(time.time(), flush=True), os._exit(0)))

MainWindow.paintEvent = paint
main(["--preset", sys.argv[1], "--play"])
"""


class Watch(QObject):
    """Counts a view's paints, and times the gaps in which the window could not have answered."""

    def __init__(self, window):
        super().__init__()
        self.paints, self.beats = 0, [perf_counter()]
        next(view for view in window.views.findChildren(PlotWidget) if view.isVisible()).installEventFilter(self)
        pulse = QTimer(self)
        pulse.setTimerType(Qt.TimerType.PreciseTimer)
        pulse.timeout.connect(lambda: self.beats.append(perf_counter()))
        pulse.start(10)

    def eventFilter(self, watched, event):
        self.paints += event.type() == QEvent.Type.Paint
        return False

    @property
    def stall_ms(self):
        return 1000 * np.diff([*self.beats, perf_counter()]).max()


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def settle(window):
    while not window.session.settled or window.jobs.busy:
        wait(0.002)


def opened(name, projector=False, threads=1):
    window = MainWindow(threads)
    window.appearance.set_projector(projector)
    window.resize(1920, 1080)
    window.show()
    window.session.start(name)
    window.session.step()
    settle(window)
    window.session.set_speed(None)
    return window


def flat_out():
    yield "threads", "", "frames a second", "steps a second", "longest stall, ms", "share of the headless rate"
    cases = [(name, False, 1) for name in PRESETS] + [(name, True, 1) for name in PRESETS[::2]]
    for name, projector, threads in cases + [(name, False, usable_cores()) for name in PRESETS]:
        window, rounds = opened(name, projector, threads), []
        for _ in range(ROUNDS):
            start = window.session.snapshot
            window.session.play()
            wait(0.3)
            watch, first, began = Watch(window), window.session.frame.step, perf_counter()
            wait(SECONDS)
            steps, seconds, stall = window.session.frame.step - first, perf_counter() - began, watch.stall_ms
            frames = watch.paints / seconds
            window.session.pause()
            settle(window)
            headless, began = Run(start, Crew(threads)), perf_counter()
            headless.advance(steps)
            rounds.append((frames, steps / seconds, stall, (perf_counter() - began) / seconds))
        medians, worst = np.median(rounds, axis=0), np.max(rounds, axis=0)
        yield threads, name + ", projector" * projector, medians[0], medians[1], worst[2], medians[3]
        window.close_without_asking()


def zooming():
    """A touchpad zooms in to single steps and out again, under a readout. The target is 30 frames a second."""
    yield "zooming while playing on from 100,000", "frames a second", "drawing thread's CPU a frame, ms", "stall, ms"
    run = Run.start(PRESETS[0])
    run.advance(100_000)
    for projector in (False, True):
        window, rounds = opened(PRESETS[0], projector), []
        window.session.open(run.snapshot())
        settle(window)
        window.session.set_speed(None)
        window.session.play()
        card, turns = window.views.cards["history"], cycle([40] * 90 + [-40] * 90)
        spot = QPointF(0.3 * card.width(), 0.4 * card.height())
        card.reader.point(spot, None)
        fingers = timer(window, 16, lambda card=card, spot=spot, turns=turns: scroll(card, spot, next(turns)))
        fingers.start()
        for _ in range(ROUNDS):
            watch, began, used = Watch(window), perf_counter(), thread_time()
            wait(SECONDS)
            cpu = 1000 * (thread_time() - used) / watch.paints
            rounds.append((watch.paints / (perf_counter() - began), cpu, watch.stall_ms))
        fingers.stop()
        yield PRESETS[0] + ", projector" * projector, *np.median(rounds, axis=0)[:2], np.max(rounds, axis=0)[2]
        window.close_without_asking()


def scroll(card, spot, up):
    plain = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.ScrollUpdate, False
    QApplication.sendEvent(card, QWheelEvent(spot, spot, QPoint(), QPoint(0, up), *plain))


def exporting():
    yield "while playing", "frames a second", "drawing thread's CPU a frame, ms"
    window, file = opened(PRESETS[0]), Path(os.environ["EVOGUI_HOME"]) / "run.gif"
    window.session.step(300)
    settle(window)
    snapshot, rounds = window.session.snapshot, {"alone": [], "beside a GIF's export": []}
    window.session.set_speed(100)
    window.session.play()
    for _ in range(ROUNDS):
        for name, results in rounds.items():
            job = name != "alone" and window.jobs.export(file, lambda crew, _: export(snapshot, file, crew=crew))
            wait(0.3)
            watch, began, used = Watch(window), perf_counter(), thread_time()
            wait(SECONDS)
            results.append((watch.paints / (perf_counter() - began), 1000 * (thread_time() - used) / watch.paints))
            if job:
                job.cancel()
            while window.jobs.busy:
                wait(0.01)
    yield from ((name, *np.median(results, axis=0)) for name, results in rounds.items())
    window.close_without_asking()


def launch():
    def once(name, cache):
        began, environment = time(), os.environ | {"EVOGUI_CACHE": cache}
        output = subprocess.check_output([sys.executable, "-c", LAUNCH, name], env=environment)
        return [float(line) - began for line in output.split()]

    yield "seconds to", "the window", "the first step, warm", "the first step, very first launch"
    for name in PRESETS:
        with tempfile.TemporaryDirectory() as cache:
            cold = once(name, cache)
            yield name, *np.median([once(name, cache) for _ in range(3)], axis=0), cold[1]


def memory():
    yield "after 100,000 generations", "MB resident"
    window = opened(PRESETS[0])
    window.session.run_to(100_000)
    while window.session.playing:
        wait(0.1)
    yield PRESETS[0], psutil.Process().memory_info().rss / 1e6
    window.close_without_asking()


def answers():
    yield "from asking until it is on show", "ms", "longest stall, ms"
    for name in PRESETS:
        Run.start(name)  # Compiling is timed with the launch.
    window, file = opened(PRESETS[0], threads=None), Path(os.environ["EVOGUI_HOME"]) / "run.evo"
    session = window.session
    session.step(9_999)
    settle(window)

    def timed(name, action):
        watch, began = Watch(window), perf_counter()
        action()
        settle(window)
        window.repaint()
        return name, 1000 * (perf_counter() - began), watch.stall_ms

    yield timed("save 10,000 generations", partial(window.document.save_to, file))
    yield timed("open them", partial(session.open, file))
    yield timed("rewind to 4,999", partial(session.seek, 4_999))
    yield timed("freeze to the shelf", window.shelf.freeze)
    for key in ("probe", "bench", "sweep", "paper", "lessons"):
        yield timed(f"first show of {key}", partial(window.show_tool, key))
        window.show_views()
        window.workspace.close_panel()
    for name in PRESETS[1:]:
        yield timed(f"switch to {name}", partial(session.start, name))
    yield timed("open an example", partial(session.open, examples()["plasticity-g1"].path))
    session.set_speed(None)
    session.start("plasticity-g1", settings={"population": 4000})
    session.play()
    settle(window)
    wait(0.3)
    yield timed("pause in mid-generation, population 4,000", session.pause)
    session.play()
    wait(0.3)
    began = perf_counter()
    window.close_without_asking()
    yield "close in mid-generation", 1000 * (perf_counter() - began), ""


if __name__ == "__main__":
    parts = {part.__name__: part for part in (memory, flat_out, zooming, exporting, launch, answers)}
    with tempfile.TemporaryDirectory() as home:
        os.environ["EVOGUI_HOME"] = home
        app = application()
        prepare_drawing()
        for chosen in sys.argv[1:] or parts:
            print_table([f"{cell:.4g}" if isinstance(cell, float) else cell for cell in row] for row in parts[chosen]())
            print(flush=True)
