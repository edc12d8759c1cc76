"""What would be lost by saving a snapshot in the place of a file."""

from dataclasses import dataclass

from evocore.base.files import AnyPath
from evocore.runs.snapshot import reading
from evocore.runs.snapshot.manifest import Manifest
from evocore.runs.snapshot.writing import Snapshot, described


@dataclass(frozen=True)
class FileRelation:
    continuation: bool
    """The run was opened from the file as it now is, or saved as it, whatever was edited since. Or it was opened from
    another file and has all that this one has. A run that was started afresh continues only what it saved itself."""
    holds: tuple[str, ...]
    """The file's work that no command would remake, in words: "3 branches", "a title", "answers" and so on."""


def relation_to_file(snapshot: Snapshot, path: AnyPath, reaching: int = 0) -> FileRelation:
    """Quick, since it reads no array. Raises `InputError` if there is no snapshot at `path` that can be opened.

    To ask before the work, give the step that the present branch will be `reaching`.
    """
    with reading.opened(path) as archive:
        theirs, mark = reading.manifest_of(archive), reading.fingerprint_of(archive)
    work = {
        f"{len(theirs.branches)} branches": len(theirs.branches) > 1,
        "a title": theirs.title,
        "notes": theirs.notes,
        "answers": theirs.answers,
        "a comparison": theirs.comparison.guests,
    }
    continuation = mark in snapshot.files or (bool(snapshot.files) and _has_all_of(snapshot, theirs, reaching))
    return FileRelation(continuation, tuple(words for words, held in work.items() if held))


def _has_all_of(snapshot: Snapshot, theirs: Manifest, reaching: int) -> bool:
    ours, _ = described(snapshot, [[]] * len(snapshot.branches), theirs.digests)
    branches = {entry.name: entry for entry in ours.branches}
    return (
        (ours.experiment, ours.seed, ours.arithmetic_version)
        == (theirs.experiment, theirs.seed, theirs.arithmetic_version)
        and all(ours.first_settings.get(name) == value for name, value in theirs.first_settings.items())
        and theirs.title in ("", ours.title)
        and theirs.notes in ours.notes
        and set(theirs.answers) <= set(ours.answers)
        and set(theirs.comparison.guests) <= set(ours.comparison.guests)
        and all(
            (own := branches.get(entry.name)) is not None
            and max(own.last_step, reaching * (own.name == snapshot.branch)) >= entry.last_step
            and [change for change in own.changes if change[0] < entry.last_step]
            == [change for change in entry.changes if change[0] < entry.last_step]
            for entry in theirs.branches
        )
    )
