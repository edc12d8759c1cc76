"""Reading `.evo` files. Kernels check no bounds, so everything is checked here."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from pydantic import ValidationError

from evocore.base.errors import InputError
from evocore.base.files import AnyPath, open_limited
from evocore.base.limits import MAX_CHANGES, MAX_SNAPSHOT_BYTES
from evocore.model.catalogue import descriptor
from evocore.model.experiment import ARITHMETIC_VERSION, ArraySpec, Experiment, Rows, State, digest
from evocore.model.frame import Change
from evocore.model.settings import Settings
from evocore.runs.branch import Branch, branch_name, frozen
from evocore.runs.change_log import ChangeLog, live_differences
from evocore.runs.history import History
from evocore.runs.snapshot import manifest as parts
from evocore.runs.snapshot.archive import Archive
from evocore.runs.snapshot.manifest import BranchEntry, Manifest
from evocore.runs.snapshot.writing import Snapshot

_LARGEST_STATISTIC = 1e100
"""Beyond this, squaring a statistic or scaling an axis to it could overflow."""


@dataclass(frozen=True)
class Summary:
    """What a list of snapshots shows about each."""

    title: str
    notes: str
    preset: str
    experiment: Experiment[Any]
    seed: int
    step: int
    error: float
    """The experiment's headline statistic."""
    thumbnail: bytes | None
    first_settings: Mapping[str, object]
    """As written; only opening the file checks them."""


def read_summary(path: AnyPath) -> Summary:
    """Quick, since it reads no array. Raises `InputError`."""
    with _opened(path) as (archive, manifest, experiment):
        thumbnail = archive.read(parts.THUMBNAIL, parts.MAX_THUMBNAIL_BYTES) if parts.THUMBNAIL in archive else None
        _require(experiment.headline in manifest.stats, f"it has no statistic {experiment.headline}")
        error = manifest.stats[experiment.headline]
        return Summary(
            manifest.title,
            manifest.notes,
            manifest.preset,
            experiment,
            manifest.seed,
            manifest.step,
            error,
            thumbnail,
            manifest.first_settings,
        )


def read_snapshot(source: AnyPath | bytes) -> Snapshot:
    """Read a file, or the result of `Snapshot.to_bytes`. Raises `InputError`."""
    with _opened(source) as (archive, manifest, experiment):
        _check_structure(manifest)
        _check_known("statistic", manifest.columns, experiment.columns)
        _check_known("setting", list(manifest.first_settings), list(experiment.settings_type.model_fields))
        first = experiment.settings_type.model_validate(manifest.first_settings, strict=True)
        states = [_state(archive, manifest, index, experiment, first) for index in range(len(manifest.digests))]
        replays = manifest.arithmetic_version == ARITHMETIC_VERSION and len(manifest.columns) == len(experiment.columns)
        branches = tuple(
            Branch(
                entry.name,
                _change_log(first, entry),
                History(_history(archive, manifest, index, experiment)),
                {step: states[state] for step, state in entry.checkpoints},
                entry.step,
                entry.replay_from if replays else entry.last_step,
            )
            for index, entry in enumerate(manifest.branches)
        )
        return Snapshot(
            manifest.preset, experiment, manifest.seed, branches, manifest.branch, manifest.title, manifest.notes
        )


@contextmanager
def _opened(source: AnyPath | bytes) -> Iterator[tuple[Archive, Manifest, Experiment[Any]]]:
    name = "the snapshot" if isinstance(source, bytes) else source
    opened = nullcontext(io.BytesIO(source)) if isinstance(source, bytes) else open_limited(source, MAX_SNAPSHOT_BYTES)
    with opened as file:
        try:
            archive = Archive(file)
            manifest = _manifest(archive)
            yield archive, manifest, descriptor(manifest.experiment).experiment
        except InputError as error:
            raise InputError(f"Cannot open {name}: {error}") from error
        except ValidationError as error:
            problem = error.errors(include_input=False)[0]
            place = ".".join(map(str, problem["loc"]))[:100] or parts.MANIFEST
            raise InputError(f"Cannot open {name}: {place} is wrong ({problem['msg'].rstrip('.')}).") from error


def _manifest(archive: Archive) -> Manifest:
    _require(parts.MANIFEST in archive, "it is not an evogui snapshot")
    text = archive.read(parts.MANIFEST, parts.MAX_MANIFEST_BYTES)
    # Parsed JSON takes memory by the item, whatever its length in bytes.
    _require(sum(map(text.count, (b",", b"[", b"{"))) < parts.MAX_ITEMS, f"{parts.MANIFEST} has too many items")
    header = parts.Header.model_validate_json(text)
    _require(header.format == parts.FORMAT, "it is not an evogui snapshot")
    _require(
        header.format_version <= parts.FORMAT_VERSION,
        f"it was saved by a newer version of evogui (format {header.format_version}; this version reads up to "
        f"{parts.FORMAT_VERSION}). Update evogui to open it",
    )
    return Manifest.model_validate_json(text)


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise InputError(f"{problem}.")


def _check_known(kind: str, names: Sequence[str], known: Sequence[str]) -> None:
    for name in names:
        _require(name in known, f"it has an unknown {kind}, {name!r}. It may come from a newer version of evogui")
    _require(len(set(names)) == len(names), f"it lists a {kind} twice")


def _check_structure(manifest: Manifest) -> None:
    entries = {branch_name(entry.name): entry for entry in manifest.branches}
    _require(list(entries) == [entry.name for entry in manifest.branches], "its branches' names clash")
    _require(manifest.branch in entries, "its current branch is missing")
    _require(sum(len(entry.changes) for entry in manifest.branches) <= MAX_CHANGES, "it logs too many changes")
    step_of_state: dict[int, int] = {}
    for name, entry in entries.items():
        stored = dict(entry.checkpoints)
        changed_at = [step for step, _, _ in entry.changes]
        _require(
            stored.keys() >= {0, entry.step, entry.last_step}
            and max(*stored, *changed_at, entry.replay_from) <= entry.last_step
            and changed_at == sorted(changed_at),
            f"the steps of branch {name!r} do not fit together",
        )
        _require(
            all(
                state < len(manifest.digests) and step_of_state.setdefault(state, step) == step
                for step, state in entry.checkpoints
            ),
            f"the checkpoints of branch {name!r} do not fit the stored populations",
        )
    present = entries[manifest.branch]
    _require(
        present.step == manifest.step and dict(present.checkpoints)[present.step] == 0,
        "its population is not that of its current step",
    )


def _change_log(first: Settings, entry: BranchEntry) -> ChangeLog:
    steps, settings = [], [first]
    changes: list[Change] = []
    for step, group in groupby(entry.changes, itemgetter(0)):
        # Not `changed`: a setting may have been available only between two changes at this step.
        values = settings[-1].model_dump() | {name: value for _, name, value in group}
        after = first.model_validate(values, strict=True)
        changes += (Change(step, name, value) for name, value in live_differences(settings[-1], after).items())
        steps.append(step)
        settings.append(after)
    return ChangeLog(first, tuple(steps), tuple(settings[1:]), tuple(changes))


def _state(archive: Archive, manifest: Manifest, index: int, experiment: Experiment[Any], first: Settings) -> State:
    layout = experiment.layout(first)
    state = {name: archive.array(parts.state_member(index, name), spec) for name, spec in layout.items()}
    _require(digest(state) == manifest.digests[index], "a population in it was altered after it was saved")
    return frozen(state)


def _history(archive: Archive, manifest: Manifest, index: int, experiment: Experiment[Any]) -> Rows:
    shape = (manifest.branches[index].last_step + 1, len(manifest.columns))
    _require(experiment.headline in manifest.columns, f"it has no statistic {experiment.headline}")
    spec = ArraySpec(shape, np.float64, -_LARGEST_STATISTIC, _LARGEST_STATISTIC)
    stored = archive.array(parts.history_member(index), spec)
    if manifest.branches[index].name == manifest.branch:
        row = dict(zip(manifest.columns, stored[manifest.step].tolist(), strict=True))
        _require(row == manifest.stats, "its history disagrees with its current statistics")
    if tuple(manifest.columns) == experiment.columns:
        return stored
    rows = np.zeros((len(stored), len(experiment.columns)))
    rows[:, [experiment.columns.index(name) for name in manifest.columns]] = stored
    return rows
