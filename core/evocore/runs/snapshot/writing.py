"""An immutable copy of a run, and how it is written."""

import hashlib
import io
import json
import math
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, BinaryIO

import numpy as np

from evocore.base.errors import unknown_name
from evocore.base.files import AnyPath, atomic_write
from evocore.base.limits import MAX_SNAPSHOT_BYTES
from evocore.base.version import VERSION
from evocore.model.experiment import ARITHMETIC_VERSION, Array, Experiment, digest
from evocore.model.settings import Value
from evocore.runs import checkpoints
from evocore.runs.branch import Branch
from evocore.runs.history import distinct_rows
from evocore.runs.snapshot import manifest as parts
from evocore.runs.snapshot.answers import Answer
from evocore.runs.snapshot.archive import plausible
from evocore.runs.snapshot.remaking import Remade

USUAL_FILE_BYTES = 9 * 10**6
USUAL_STEPS = 10_000
"""A longer run's file may be larger in proportion, so that it rewinds as quickly."""
HARMLESS_REPLAY_SECONDS = 0.75
HARMLESS_REPLAY_STEPS = 1000
"""No checkpoint is stored to shorten a replay that is within both of these."""
COMPACT_REPLAY_SECONDS = 5.0
_MOST_CHECKPOINT_BYTES = 4 * checkpoints.MEMORY_BUDGET


@dataclass(frozen=True)
class ComparedRuns:
    """What is shown beside the present branch."""

    branches: tuple[str, ...] = ()
    guests: tuple[tuple[str, "Snapshot"], ...] = ()
    """Other runs, each with its label."""
    together: bool = True
    """Whether stepping and rewinding move all that is compared, or the present branch alone."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Nothing changes its branches, so any thread may save or restore it, any number of times."""

    preset: str
    experiment: Experiment[Any]
    seed: int
    branches: tuple[Branch, ...]
    branch: str
    title: str = ""
    notes: str = ""
    comparison: ComparedRuns = ComparedRuns()
    author: str = ""
    answers: tuple[Answer, ...] = ()
    files: set[str] = field(default_factory=set, repr=False)
    """The fingerprints of the files that its run was opened from or saved as. A run's snapshots share the set."""

    @cached_property
    def present(self) -> Branch:
        return self.named(self.branch)

    def named(self, name: str) -> Branch:
        """Raises `InputError`."""
        for branch in self.branches:
            if branch.name == name:
                return branch
        raise unknown_name("branch", name, (branch.name for branch in self.branches))

    def with_branch(self, branch: Branch) -> "Snapshot":
        """With `branch` in the place of its namesake."""
        return replace(self, branches=tuple(branch if each.name == branch.name else each for each in self.branches))

    def alone(self) -> "Snapshot":
        """The present branch, without the others and without any comparison."""
        if len(self.branches) == 1 and self.comparison == ComparedRuns():
            return self
        return replace(self, branches=(self.present,), comparison=ComparedRuns(), files=set(self.files))

    def save(self, path: AnyPath, thumbnail: bytes | None = None, compact: bool = False) -> None:
        """Write a `.evo` file atomically. Raises `SaveError`.

        A `compact` file is compressed and has fewer checkpoints, so it rewinds more slowly.
        """
        with atomic_write(path) as file:
            self.files.add(_write(self, file, thumbnail, compact))

    def to_bytes(self, compact: bool = False) -> bytes:
        """What `save` would write."""
        file = io.BytesIO()
        _write(self, file, None, compact)
        return file.getvalue()


def fingerprint(manifest: bytes) -> str:
    """Tells files apart: a manifest has all that a user made, and the digest of every population."""
    return hashlib.sha256(manifest).hexdigest()


def described(
    snapshot: Snapshot, stored: Sequence[Sequence[tuple[int, int]]], digests: list[str]
) -> tuple[parts.Manifest, dict[str, bytes]]:
    """The manifest, and the long texts that it refers to, by their SHA-256. `stored` is each branch's checkpoints."""
    texts: dict[str, bytes] = {}

    @cache
    def of_text(text: str) -> str | parts.LongText:
        short = len(text) <= parts.LONGEST_INLINE_TEXT and len(json.dumps(text)) <= parts.LONGEST_INLINE_TEXT
        if short and not parts.items_in(text.encode()):
            return text
        name = hashlib.sha256(data := text.encode()).hexdigest()
        texts[name] = data
        return parts.LongText(sha256=name)

    def written(value: Value) -> Value | parts.LongText:
        return of_text(value) if isinstance(value, str) else value

    present, columns, branches = snapshot.present, snapshot.experiment.columns, snapshot.branches
    stats = dict(zip(columns, present.history.row(present.step).tolist(), strict=True))
    # A statistic that is missing anywhere is missing from step 0.
    first_rows = np.array([branch.history.row(0) for branch in branches])
    manifest = parts.Manifest(
        format=parts.FORMAT,
        format_version=parts.FORMAT_VERSION,
        evogui_version=VERSION,
        arithmetic_version=ARITHMETIC_VERSION,
        experiment=snapshot.experiment.name,
        preset=snapshot.preset,
        seed=snapshot.seed,
        title=snapshot.title,
        notes=snapshot.notes,
        author=snapshot.author,
        answers=list(snapshot.answers),
        branch=present.name,
        step=present.step,
        stats={name: value for name, value in stats.items() if not math.isnan(value)},
        columns=list(columns),
        incomplete=[name for name, values in zip(columns, first_rows.T, strict=True) if np.isnan(values).any()],
        first_settings={name: written(value) for name, value in present.log.first.model_dump().items()},
        branches=[
            parts.BranchEntry(
                name=branch.name,
                step=branch.step,
                last_step=branch.last_step,
                replay_from=branch.replay_from,
                changes=[(change.step, change.name, written(change.value)) for change in branch.log.changes],
                checkpoints=sorted(stored[index]),
                shares=_shares(branch, branches[:index]),
            )
            for index, branch in enumerate(branches)
        ],
        digests=digests,
        comparison=parts.ComparisonEntry(
            branches=[name for name in snapshot.comparison.branches if any(name == each.name for each in branches)],
            guests=[label for label, _ in snapshot.comparison.guests],
            together=snapshot.comparison.together,
        ),
    )
    return manifest, texts


def _shares(branch: Branch, earlier: Sequence[Branch]) -> tuple[int, int] | None:
    common = [branch.history.shared(other.history) for other in earlier]
    return (common.index(max(common)), max(common)) if any(common) else None


def _write(snapshot: Snapshot, file: BinaryIO, thumbnail: bytes | None, compact: bool) -> str:
    """Returns the file's fingerprint."""
    unpacked, mark = 0, ""
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in _members(snapshot, thumbnail, compact):
            # A bare ZipInfo has a fixed date, so the same run always gives the same bytes.
            entry = zipfile.ZipInfo(name)
            entry.file_size = len(content) if isinstance(content, bytes) else content.nbytes + 128  # With its header.
            unpacked += entry.file_size
            if unpacked > MAX_SNAPSHOT_BYTES:
                raise OSError(f"it would pass the limit of {MAX_SNAPSHOT_BYTES / 1e6:g} MB; delete some branches")
            if isinstance(content, bytes):
                archive.writestr(entry, content)
                mark = fingerprint(content) if name == parts.MANIFEST else mark
                continue
            # Only a compact file is compressed: weights are all but random, and deflating them is slow.
            # Those that are all alike could shrink so far that the reader would take the file for a bomb.
            if compact and plausible(unpacked, file.tell()):
                entry.compress_type = zipfile.ZIP_DEFLATED
                content = np.asarray(content, order="F")  # A gene or a statistic is most like its own other values.
            with archive.open(entry, "w") as member:
                np.save(member, content, allow_pickle=False)
    return mark


def _members(snapshot: Snapshot, thumbnail: bytes | None, compact: bool) -> Iterator[tuple[str, bytes | Array]]:
    """One at a time, since states that were set aside need not all fit into memory."""
    branches = _thinned(snapshot, compact)
    listed = [
        snapshot.present.state,
        *(each.checkpoints[step] for each in branches for step in sorted(each.checkpoints)),
    ]
    states = list({id(state): state for state in listed}.values())
    indices = {id(state): index for index, state in enumerate(states)}
    stored = [[(step, indices[id(state)]) for step, state in branch.checkpoints.items()] for branch in branches]
    remade = {index: state for index, state in enumerate(states) if compact and index and isinstance(state, Remade)}
    digests = [remade[index].digest if index in remade else digest(state) for index, state in enumerate(states)]
    manifest, texts = described(snapshot, stored, digests)
    manifest.remade = [(index, sorted(state.recipe.before)) for index, state in remade.items()]
    yield parts.MANIFEST, manifest.model_dump_json().encode()
    if thumbnail:
        yield parts.THUMBNAIL, thumbnail
    yield from ((parts.text_member(name), text) for name, text in texts.items())
    for index, state in enumerate(states):
        arrays = remade[index].recipe.before if index in remade else state
        yield from ((parts.state_member(index, name), arrays[name]) for name in sorted(arrays))
    for index, (branch, entry) in enumerate(zip(branches, manifest.branches, strict=True)):
        own = branch.history.between(entry.shares[1] if entry.shares else 0, len(branch.history))
        yield parts.history_member(index, whole=not entry.shares), own
    for index, (_, guest) in enumerate(snapshot.comparison.guests):
        yield from ((parts.guest_folder(index) + name, data) for name, data in _members(guest.alone(), None, compact))


def _thinned(snapshot: Snapshot, compact: bool) -> tuple[Branch, ...]:
    branches, experiment = snapshot.branches, snapshot.experiment
    history_bytes = distinct_rows(branch.history for branch in branches) * len(experiment.columns) * 8
    file_bytes = USUAL_FILE_BYTES * max(USUAL_STEPS, *(branch.last_step for branch in branches)) // USUAL_STEPS
    budget = min(max(file_bytes - history_bytes, file_bytes // 3), _MOST_CHECKPOINT_BYTES)
    listable = min(parts.MAX_STATES, parts.MAX_LISTED_CHECKPOINTS // len(branches))
    keep = min(checkpoints.capacity(branches[0].state, budget), listable)
    harmless = min(HARMLESS_REPLAY_SECONDS, HARMLESS_REPLAY_STEPS * experiment.step_seconds(branches[0].log.first))
    return checkpoints.thinned(branches, experiment, keep, COMPACT_REPLAY_SECONDS if compact else harmless)
