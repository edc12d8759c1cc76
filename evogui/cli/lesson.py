"""`evogui lesson`."""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from evogui.cli.interrupts import Interrupts
from evogui.cli.options import add_threads, whole
from evogui.cli.output import print_table
from evogui.cli.progress import progress_bar

if TYPE_CHECKING:
    from evogui.tools.lessons.lesson import Lesson

MAX_SEEDS = 1000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE.md", help="the lesson to check, or a shipped one's name, such as lab")
    help = "play it on N seeds, and give the range of every number that its text takes from a run"
    parser.add_argument("--seeds", type=whole(1, MAX_SEEDS), metavar="N", help=help)
    add_threads(parser)


def execute(arguments: argparse.Namespace) -> None:
    from evogui.tools.lessons.reading import read_lesson, shipped_lessons

    name = arguments.file
    shipped = None if Path(name).suffix or Path(name).is_file() else shipped_lessons().get(name)
    lesson = shipped or read_lesson(name)
    print(lesson.title + f" ({lesson.minutes} minutes)" * bool(lesson.minutes))
    if arguments.seeds:
        _print_ranges(lesson, arguments.seeds, arguments.threads)
    else:
        _print_steps(lesson)


def _print_steps(lesson: "Lesson") -> None:
    for note in lesson.summary.notes():
        print(f"     Note: {note}")
    for number, step in enumerate(lesson.steps, 1):
        questions = "".join(f"  [{text.plain()}]" for text in (step.question, step.writing) if text)
        print(f"{number:>3}. {step.title}{questions}")
        for note in (note for text in step.texts for note in text.notes()):
            print(f"     Note: {note}")
    print("No mistakes found. Open it in the window with Explore > Lessons.")


def _print_ranges(lesson: "Lesson", seeds: int, threads: int | None) -> None:
    from evocore.kernels.crew import Crew
    from evogui.tools.lessons.prose import RunNumber
    from evogui.tools.lessons.run_numbers import on_another_seed, spoken

    places = {step.opening: str(number) for number, step in enumerate(lesson.steps, 1)}
    places |= {step.outcome: f"{places[step.opening]}, outcome" for step in lesson.steps if step.outcome}
    found: dict[tuple[str, RunNumber], dict[int, float]] = defaultdict(dict)

    def play() -> None:
        for shift in range(seeds):
            show(shift, seeds)
            for half_step, number, value in on_another_seed(lesson, shift, crew):
                found[places[half_step], number][shift] = value
        show(seeds, seeds)

    with Crew(threads) as crew, Interrupts() as interrupts, progress_bar("playing", "seeds") as show:
        interrupts.watch(play, crew.cancel)
    rows = [
        (step, number, *(spoken(number, measure(values.values())) for measure in (min, median, max)))
        for (step, number), values in found.items()
    ]
    print_table([("step", "number", "lowest", "median", "highest"), *rows])
