"""Collecting a class, through the command line and the window. It needs a system with `os.wait4`.

python tests/benchmarks/collecting.py [--preset NAME]

The hand-ins are generated: one whole run of the preset, saved under sixty made-up names. The 600 are links to those.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter, process_time, sleep

sys.path.insert(0, str(Path(__file__).parents[1]))

from evogui.cli.output import print_table
from generated_class import generated_run, zipped

CLASS, LARGE_CLASS = 60, 600
MOST_SECONDS = 5
MOST_GROWTH_MB = 100
"""Of the peak of memory, from sixty hand-ins to 600."""


def generate(folder, preset):
    run = generated_run(0, preset, steps=None)
    for name in ("class", "large"):
        (folder / name).mkdir()
    for number in range(LARGE_CLASS):
        original = folder / "class" / f"generated {number % CLASS}.evo"
        if number < CLASS:
            run.author = f"Generated student {number}"
            run.save(original)
        (folder / "large" / f"generated {number}.evo").hardlink_to(original)
    files = list((folder / "class").iterdir())
    zipped(folder / "class.zip", ((f"{path.stem}_assignsubmission_file/lab.evo", path.read_bytes()) for path in files))
    return files[0].stat().st_size / 1e6


def command(source, out):
    """Seconds, seconds of CPU, and the peak of memory in MB."""
    started = perf_counter()
    words = [sys.executable, "-m", "evogui", "collect", source, "--out", out]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    assert status == 0
    return (
        perf_counter() - started,
        used.ru_utime + used.ru_stime,
        used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3),
    )


def dropped(sources):
    """For each, the seconds and the seconds of CPU from the drop to the painted page."""
    from evogui.window.main_window import MainWindow
    from evogui.window.opening import application, prepare_drawing

    app, window = application(), MainWindow()
    prepare_drawing()
    window.resize(1280, 720)
    window.show()

    def wait(busy):
        while busy():
            app.processEvents()
            sleep(0.002)

    window.session.start("what-where-weights")
    wait(lambda: not window.session.settled)
    for source in sources:
        started, used = perf_counter(), process_time()
        window.open_dropped([source])
        wait(lambda: window.jobs.busy)
        window.grab()
        yield perf_counter() - started, process_time() - used
    window.close_without_asking()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="what-where-weights")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ |= {"QT_QPA_PLATFORM": "offscreen", "EVOGUI_HOME": name}
        print(f"Each file has {generate(folder, parser.parse_args().preset):.1f} MB.")
        sources = {"60 in a folder": folder / "class", "60 in a zip": folder / "class.zip", "600": folder / "large"}
        commands = [command(source, folder / "out") for source in sources.values()]
        drops = list(dropped(sources.values()))
    rows = [
        (label, *(round(each, 1) for each in (*a, *b))) for label, a, b in zip(sources, commands, drops, strict=True)
    ]
    print_table([("hand-ins", "command, s", "CPU s", "peak MB", "window, s", "CPU s"), *rows])
    slowest, growth = max(each[0] for each in (*commands[:2], *drops[:2])), commands[2][2] - commands[0][2]
    print(f"Sixty take up to {slowest:.1f} s (target {MOST_SECONDS}).")
    print(f"600 take {growth:.0f} MB more (target {MOST_GROWTH_MB}).")
    return slowest > MOST_SECONDS or growth > MOST_GROWTH_MB


if __name__ == "__main__":
    sys.exit(main())
