"""Precomputed end states: one for each preset that `has_example`, and any more that its experiment lists.

`python -m evocore.making_examples` writes them. Each file's notes end with the command that remakes its run.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from evocore.base.errors import InputError, unknown_name
from evocore.kernels.crew import Crew
from evocore.model.catalogue import preset
from evocore.model.settings import Settings
from evocore.runs.run import Run
from evocore.runs.snapshot.reading import read_summary

FOLDER = Path(str(files("evodata") / "examples"))


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    preset: str
    command: str
    path: Path
    settings: Settings
    steps: int


def _described(path: Path) -> Example:
    summary = read_summary(path)
    command, settings = summary.notes.splitlines()[-1], summary.experiment.settings_type(**summary.first_settings)
    return Example(path.stem, summary.title, summary.preset, command, path, settings, summary.step)


@cache
def examples() -> dict[str, Example]:
    """By name, in teaching order. That of a preset has the preset's name."""
    found = []
    for path in FOLDER.glob("*.evo"):
        with suppress(InputError):  # Its experiment failed to load, which has been reported.
            found.append(_described(path))
    return {each.name: each for each in sorted(found, key=lambda each: (preset(each.preset).order, each.name))}


def example(name: str) -> Example:
    if name not in examples():
        raise unknown_name("example", name, examples())
    return examples()[name]


def open_example(name: str, crew: Crew | None = None) -> Run:
    return Run.load(example(name).path, crew)
