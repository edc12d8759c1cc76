"""What a snapshot on disk holds of a user's work, so that it is neither replaced unawares nor begun again."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from evocore.base.errors import InputError
from evocore.model.catalogue import preset_of
from evocore.runs.authors import identity
from evocore.runs.snapshot.answers import count_given
from evocore.runs.snapshot.reading import Summary, read_summary


def counted_work(summary: Summary) -> str:
    """Such as ", with 5 branches and 23 answers". Empty for a plain run."""
    answers = count_given(summary.answers)
    parts = [f"{summary.branches} branches"] * (summary.branches > 1)
    parts += [f"{answers} answer{'s' * (answers > 1)}"] * bool(answers)
    return f", with {' and '.join(parts)}" * bool(parts)


def what_it_holds(path: Path) -> str:
    """A sentence, or nothing if the file is no snapshot that can be read."""
    with suppress(InputError):
        summary = read_summary(path)
        return f"It holds a run of “{preset_of(summary).title}”{counted_work(summary)}."
    return ""


def lab_file_among(paths: Iterable[Path], name: str, lab: str) -> tuple[Path, Summary] | None:
    """The first that has this person's answers to the lab."""
    for path in paths:
        with suppress(InputError):
            summary = read_summary(path)
            if identity(summary.author) == identity(name) and any(each.lesson == lab for each in summary.answers):
                return path, summary
    return None
