"""`python tests/manual/screenshots.py [NAME...]` remakes the manual's pictures of the window, without a display.

All are of seed 1. The figures of results come from `evogui reproduce` and the studies instead.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from io import BytesIO
from itertools import islice
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEvent, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from evocore.examples import example
from evogui.tools.lessons.player import Phase
from evogui.tools.lessons.reading import shipped_lessons
from evogui.widgets.pictures import png
from evogui.window.main_window import MainWindow
from evogui.window.opening import application, prepare_drawing, print_unless_unsupported

IMAGES = Path(__file__).parents[2] / "docs" / "images"
SIZE, GIF_SIZE = (1280, 720), (960, 540)
COLOURS = 256
GIF_PICTURES, PICTURES_OF_A_RUN = 18, 4
STILL_MS, MOVING_MS = 2200, 300


def wait(busy, seconds=0.3):
    """Until all has been quiet for so long."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.02)
        if busy():
            end = time.monotonic() + seconds


def settle(window):
    session = window.session
    wait(lambda: session.playing or not session.settled or window.jobs.busy or window.notices.height())


def open_example(window, name):
    window.session.open(example(name).path)
    settle(window)


def evolve(window, preset, steps, **settings):
    window.session.start(preset, 1, settings, lambda: window.session.run_to(steps, flat_out=True))
    settle(window)


def page(window, key):
    shown = window.show_tool(key)
    settle(window)
    return shown


def grab(widget):
    return Image.open(BytesIO(png(widget.grab()))).convert("RGB")


def few_colours(picture):
    return picture.quantize(COLOURS, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


def views_of(name):
    def stage(window):
        open_example(window, name)
        return window

    return stage


def heredity(key, steps):
    def stage(window):
        evolve(window, "what-where-weights", steps)
        return page(window, key)

    return stage


def development(window):
    evolve(window, "what-where-development", 150, population=40)
    page(window, "development").show_moment(11)
    return window


def task(window):
    open_example(window, "plasticity-g1")
    page(window, "task").edit(boundary="points")
    return window


def class_page(window):
    folder = Path(os.environ["EVOGUI_HOME"], "hand-ins")
    subprocess.run([sys.executable, Path(__file__).parents[1] / "generated_class.py", folder, "60", "600"], check=True)
    evolve(window, "what-where-weights", 0)
    shown = page(window, "class")
    shown.open_files([folder])
    settle(window)
    shown.verify_button.click()
    return window


STAGES = {
    "class.png": class_page,
    "window.png": views_of("what-where-learning"),
    "plasticity.png": views_of("plasticity-g1"),
    "development.png": development,
    "task.png": task,
    "heredity-slow-motion.png": heredity("slow-motion", 60),
    "heredity-descent.png": heredity("descent", 300),
    "heredity-takeover.png": heredity("takeover", 60),
}


def lecture(window):
    """Pictures of the lesson in which everything evolves, each with how long it is shown."""
    evolve(window, "what-where-weights", 0)
    panel, moving = window.show_tool("lessons"), 0
    panel.open_lesson(list(shipped_lessons().values())[1])
    while True:
        wait(lambda: panel.player.phase in (Phase.WORKING, Phase.DEMONSTRATING))
        if panel.player.phase is not Phase.EVOLVING:
            settle(window)
            yield grab(window), STILL_MS
            moving = 0
            panel.forward.click()
        elif (moving := moving + 1) <= PICTURES_OF_A_RUN:
            yield grab(window), MOVING_MS
        else:
            panel.player.hurry()
            settle(window)


def remake(name, path):
    window = MainWindow()
    window.resize(*SIZE)
    window.show()
    if name in STAGES:
        subject = STAGES[name](window)
        settle(window)
        few_colours(grab(subject)).save(path, optimize=True)
    else:
        pictures, durations = zip(*islice(lecture(window), GIF_PICTURES), strict=True)
        first, *others = (few_colours(each.resize(GIF_SIZE, Image.Resampling.LANCZOS)) for each in pictures)
        first.save(path, save_all=True, append_images=others, duration=durations, loop=0, optimize=True)
    window.close_without_asking()
    print(f"{path}: {path.stat().st_size / 1000:.0f} kB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", default=[*STAGES, "lecture.gif"], help="such as window.png")
    parser.add_argument("--into", type=Path, default=IMAGES, metavar="FOLDER")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - {*STAGES, "lecture.gif"}:
        parser.error(f"There is no picture {unknown.pop()}.")
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application()
    prepare_drawing()
    qInstallMessageHandler(print_unless_unsupported)
    for name in arguments.names:
        with tempfile.TemporaryDirectory() as os.environ["EVOGUI_HOME"]:
            remake(name, arguments.into / name)


if __name__ == "__main__":
    main()
