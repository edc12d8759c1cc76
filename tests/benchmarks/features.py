"""Own tasks, other sizes and the newer presets, through Python, the command line and the window.

python tests/benchmarks/features.py [--brief] [stepping] [looking_back]

All figures are CPU time with one stepping thread, so they hold on a busy machine. The window is 1920×1080, offscreen.
`--brief` takes the command line only to the large inputs, and looks back over a shorter run.
"""

import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from time import process_time, thread_time

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
import psutil
from PySide6.QtCore import QPointF, qInstallMessageHandler
from window import opened, scroll, settle, wait

from evocore import Crew, Run
from evocore.what_where.shapes import Shapes
from evogui.cli.output import print_table
from evogui.export import export
from evogui.window.opening import application, prepare_drawing, print_unless_unsupported

BRIEF = "--brief" in sys.argv
WEIGHTS, LEARNING, G1 = "what-where-weights", "what-where-learning", "plasticity-g1"
NEWER = ("what-where-development", "what-where-constraints", "what-where-pruning", "plasticity-size")
SECONDS = 0.1 if BRIEF else 0.5
"""Of stepping, in each interface."""


def cases(folder):
    """A title, a preset, its settings, and whether that is a large input. The first of each preset is its usual."""
    random = np.random.default_rng()
    for name in (WEIGHTS, LEARNING):
        yield "usual", name, {}, False
        for share in (0.3, 0.8):
            shapes = Shapes.of(random.random((9, 3, 3)) < share)
            yield f"own shapes, {share:.0%} lit", name, {"shapes": str(shapes)}, share > 0.5
        yield "grey cells", name, {"dark_cell": 0.2}, False
        yield from ((f"{units} units", name, {"hidden_units": units}, units > 7) for units in (7, 64))
    yield "usual", G1, {}, False
    yield from ((f"{units} units", G1, {"hidden_units": units}, units > 7) for units in (7, 64))
    for count in (37, 200_000):
        points, file = random.normal(size=(count, 2)), folder / f"{count}.csv"
        np.savetxt(file, np.column_stack([points, points.prod(axis=1) > 0]), "%.5g", ",")
        yield f"{count:,} own points", G1, {"points": str(file)}, count > 37
    for name in NEWER:
        yield from ((f"population {size}", name, {"population": size}, size > 13) for size in (13, 300))


def cpu(work, clock=process_time):
    began = clock()
    work()
    return clock() - began


def command(*words):
    """The CPU seconds of a whole process, and what it printed."""
    before = psutil.Process().cpu_times()
    output = subprocess.check_output([sys.executable, "-m", "evogui", *map(str, words)], stderr=subprocess.DEVNULL)
    after = psutil.Process().cpu_times()
    return after.children_user + after.children_system - before.children_user - before.children_system, output


def on_show(window, action):
    action()
    settle(window)
    window.repaint()


def stepping(folder):
    yield "", "", "Python: start, s", "step, ms", "command: more, s", "window: start, s", "step, ms", "rewind, ms"
    window, crew = opened(WEIGHTS), Crew(1)
    for name in (LEARNING, G1, *NEWER):
        on_show(window, partial(window.session.start, name, 1, {"population": 2}))  # Compiles or loads its kernels.
        on_show(window, window.session.step)
    for title, name, settings, large in cases(folder):
        began, run = process_time(), Run.start(name, 1, settings, crew)
        starting, steps = process_time() - began, max(1, round(SECONDS / 2 / run.experiment.step_seconds(run.settings)))
        stepped, more = cpu(partial(run.advance, steps)), ""
        if large or not BRIEF:
            changes = [f"--set={key}={value}" for key, value in settings.items()]
            whole, output = command("run", name, "--steps", steps, "--threads", 1, "--json", *changes)
            assert json.loads(output)["digest"] == run.digest
            more = whole - starting - stepped
        shown = cpu(partial(on_show, window, partial(window.session.start, name, 1, settings)))
        began, drawn = process_time(), thread_time()
        on_show(window, partial(window.session.step, steps))
        working = process_time() - began - (thread_time() - drawn)
        rewound = min(cpu(partial(rewind, window, step), thread_time) for step in (0, steps, 0, steps))
        yield name, title, starting, 1000 * stepped / steps, more, shown, 1000 * working / steps, 1000 * rewound
    window.close_without_asking()


def rewind(window, step):
    window.session.seek(step)
    settle(window)
    wait(0.04)


def looking_back(folder):
    yield "", "steps", "running, s", "Python, s", "command, s", "window, s"
    window, crew, file = opened(WEIGHTS), Crew(1), folder / "run.evo"
    for steps in (70, 7000 if BRIEF else 70_000):
        run = Run.start(WEIGHTS, 7, {"population": 61}, crew)
        running = cpu(partial(run.advance, steps))
        run.save(file)
        on_show(window, partial(window.session.open, file))
        page = cpu(partial(on_show, window, partial(window.show_tool, "descent")))
        yield "ancestry", steps, running, cpu(partial(run.ancestry, 3)), "", page
        on_show(window, window.show_views)
        first, last, figure = steps // 3, steps // 2, folder / "zoomed.png"
        python = min(cpu(partial(export, run, figure, from_step=first, to_step=last)) for _ in range(2))
        whole = command("export", file, "--from", first, "--to", last, "--out", figure)[0]
        card = window.views.cards["history"]
        turn = partial(scroll, card, QPointF(0.3 * card.width(), 0.4 * card.height()), 120)
        yield "zooming", steps, "", python, whole, np.median([cpu(partial(on_show, window, turn)) for _ in range(9)])
    window.close_without_asking()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (stepping, looking_back)}
    with tempfile.TemporaryDirectory() as home:
        os.environ["EVOGUI_HOME"] = home
        app = application()
        qInstallMessageHandler(print_unless_unsupported)
        prepare_drawing()
        for chosen in [word for word in sys.argv[1:] if word != "--brief"] or parts:
            rows = parts[chosen](Path(home))
            print_table([f"{cell:.3g}" if isinstance(cell, float) else cell for cell in row] for row in rows)
            print(flush=True)
