"""`python -m evocore.making_examples [NAME]...` remakes the shipped examples, or those named. Each has seed 1."""

import sys
from collections.abc import Iterator

from evocore.examples import FOLDER
from evocore.model.catalogue import descriptors
from evocore.model.presets import Condition, whole
from evocore.runs.run import DEFAULT_SEED, Run


def recipes() -> Iterator[tuple[Condition, str]]:
    """Each with its title."""
    for described in descriptors().values():
        yield from ((whole(each.name, each), each.title) for each in described.presets if each.has_example)
        yield from ((condition, title) for title, condition in described.more_examples.items())


def make(condition: Condition, title: str) -> None:
    run = Run.start(condition.preset, DEFAULT_SEED, condition.changes)
    run.advance(condition.steps)
    run.title, run.notes = title, f"Precomputed. This command remakes the run:\n{condition.command(DEFAULT_SEED)}"
    FOLDER.mkdir(exist_ok=True)
    run.snapshot().save(FOLDER / f"{condition.name}.evo", compact=True)


if __name__ == "__main__":
    for recipe in recipes():
        if recipe[0].name in (sys.argv[1:] or [recipe[0].name]):
            print(recipe[0].name)
            make(*recipe)
