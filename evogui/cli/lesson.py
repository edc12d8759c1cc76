"""`evogui lesson`."""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE.md", help="the lesson to check; nothing in it is run")


def execute(arguments: argparse.Namespace) -> None:
    from evogui.tools.lessons.reading import read_lesson

    lesson = read_lesson(arguments.file)
    print(lesson.title)
    for number, step in enumerate(lesson.steps, 1):
        print(f"{number:>3}. {step.title}" + (f"  [{step.question.plain()}]" if step.question else ""))
    print("No mistakes found. Open it in the window with Explore > Lessons.")
