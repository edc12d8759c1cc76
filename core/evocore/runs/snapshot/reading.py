"""Reading `.evo` files. Kernels check no bounds, so everything is checked here."""

import hashlib
import io
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, zip_longest
from operator import itemgetter
from typing import Any, BinaryIO

import numpy as np
from pydantic import ValidationError

from evocore.base.errors import InputError
from evocore.base.files import AnyPath, open_limited
from evocore.base.limits import MAX_CHANGES, MAX_HISTORY_BYTES, MAX_SNAPSHOT_BYTES, MAX_TEXT_BYTES
from evocore.model.catalogue import descriptor
from evocore.model.experiment import ARITHMETIC_VERSION, ArraySpec, Experiment, Rows, digest
from evocore.model.frame import Change
from evocore.model.settings import Settings, Value
from evocore.runs.authors import author_name
from evocore.runs.branch import Branch, branch_name
from evocore.runs.change_log import ChangeLog, following, live_differences
from evocore.runs.checkpoints import MEMORY_BUDGET
from evocore.runs.frozen_state import FrozenState
from evocore.runs.history import History
from evocore.runs.snapshot import manifest as parts
from evocore.runs.snapshot.answers import Answer, gathered
from evocore.runs.snapshot.archive import Archive
from evocore.runs.snapshot.manifest import BranchEntry, LongText, Manifest
from evocore.runs.snapshot.remaking import Recipe, Remade
from evocore.runs.snapshot.writing import ComparedRuns, Snapshot, fingerprint

_LARGEST_STATISTIC = 1e100
"""Beyond this, squaring a statistic or scaling an axis to it could overflow."""

Resolve = Callable[[Value | LongText], Value]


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
    author: str
    answers: tuple[Answer, ...]
    branches: int


def read_summary(path: AnyPath) -> Summary:
    """Quick, since it reads no array. Raises `InputError`."""
    with opened(path) as archive:
        thumbnail = archive.read(parts.THUMBNAIL, parts.MAX_THUMBNAIL_BYTES) if parts.THUMBNAIL in archive else None
        return summary_of(manifest_of(archive), _resolver(archive), thumbnail)


def read_snapshot(source: AnyPath | bytes) -> Snapshot:
    """Read a file, or the result of `Snapshot.to_bytes`. Raises `InputError`."""
    with opened(source) as archive:
        return _whole(archive)


def snapshot_in(file: BinaryIO, most_bytes: int) -> Snapshot:
    """Call it within `refusing`."""
    return _whole(Archive(file, most_bytes))


@contextmanager
def opened(source: AnyPath | bytes) -> Iterator[Archive]:
    file = nullcontext(io.BytesIO(source)) if isinstance(source, bytes) else open_limited(source, MAX_SNAPSHOT_BYTES)
    with file as binary, refusing("the snapshot" if isinstance(source, bytes) else source):
        yield Archive(binary)


@contextmanager
def refusing(name: AnyPath) -> Iterator[None]:
    """Says which file a problem is in."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Cannot open {name}: {error}") from error
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        place = ".".join(map(str, problem["loc"]))[:100] or parts.MANIFEST
        raise InputError(f"Cannot open {name}: {place} is wrong ({problem['msg'].rstrip('.')}).") from error


def fingerprint_of(archive: Archive) -> str:
    return fingerprint(archive.read(parts.MANIFEST, parts.MAX_MANIFEST_BYTES))


def manifest_of(archive: Archive) -> Manifest:
    _require(parts.MANIFEST in archive, "it is not an evogui snapshot")
    text = archive.read(parts.MANIFEST, parts.MAX_MANIFEST_BYTES)
    _require(parts.items_in(text) < parts.MAX_ITEMS, f"{parts.MANIFEST} has too many items")
    header = parts.Header.model_validate_json(text)
    _require(header.format == parts.FORMAT, "it is not an evogui snapshot")
    _require(
        header.format_version <= parts.FORMAT_VERSION,
        f"it was saved by a newer version of evogui (format {header.format_version}; this version reads up to "
        f"{parts.FORMAT_VERSION}). Update evogui to open it",
    )
    return Manifest.model_validate_json(text)


def summary_of(manifest: Manifest, resolve: Resolve, thumbnail: bytes | None = None) -> Summary:
    experiment = descriptor(manifest.experiment).experiment
    _require(experiment.headline in manifest.stats, f"it has no statistic {experiment.headline}")
    return Summary(
        manifest.title,
        manifest.notes,
        manifest.preset,
        experiment,
        manifest.seed,
        manifest.step,
        manifest.stats[experiment.headline],
        thumbnail,
        _first_values(manifest, resolve),
        author_name(manifest.author),
        tuple(manifest.answers),
        len(manifest.branches),
    )


def _first_values(manifest: Manifest, resolve: Resolve) -> dict[str, object]:
    saved = {name: resolve(value) for name, value in manifest.first_settings.items()}
    kind: type[Settings] = descriptor(manifest.experiment).experiment.settings_type
    return kind.completed(saved)


def resolver(read: Callable[[str], bytes]) -> Resolve:
    """Turns a manifest's values into the settings' own. `read` gets each long text once, by its SHA-256."""
    sizes = []

    @cache
    def text(sha256: str) -> str:
        sizes.append(len(data := read(sha256)))
        _require(sum(sizes) <= MAX_TEXT_BYTES, "its settings hold too much text")
        _require(hashlib.sha256(data).hexdigest() == sha256, "a setting in it was altered after it was saved")
        return data.decode(errors="replace")

    return lambda value: text(value.sha256) if isinstance(value, LongText) else value


def logs_of(manifest: Manifest, resolve: Resolve) -> list[ChangeLog]:
    """One for each branch, once the names of all settings and statistics are known to be the experiment's."""
    experiment = descriptor(manifest.experiment).experiment
    _check_known("statistic", manifest.columns, experiment.columns)
    _check_known("setting", list(manifest.first_settings), list(experiment.settings_type.model_fields))
    first = experiment.settings_type.model_validate(_first_values(manifest, resolve), strict=True)
    checked: dict[tuple[str, Value | LongText], Value] = {}
    return [_change_log(first, entry, resolve, checked) for entry in manifest.branches]


def state_of(archive: Archive, index: int, layout: Mapping[str, ArraySpec], expected_digest: str) -> FrozenState:
    state = {name: archive.array(parts.state_member(index, name), spec) for name, spec in layout.items()}
    _require(digest(state) == expected_digest, "a population in it was altered after it was saved")
    return FrozenState(state)


def states_of(manifest: Manifest, first: Settings, read: Callable[[int], FrozenState]) -> list[FrozenState]:
    """Landmarks beyond the memory budget are set aside as they come."""
    layout = descriptor(manifest.experiment).experiment.layout(first)
    size = sum(math.prod(spec.shape) * np.dtype(spec.dtype).itemsize for spec in layout.values())
    landmarks = {
        state
        for each in manifest.branches
        for step, state in each.checkpoints
        if step in (0, each.step, each.last_step)
    }
    spare = len(manifest.digests) - len(landmarks)
    _require(spare * size <= parts.MAX_SPARE_BYTES, "it has too many checkpoints")
    states, resident = [], 0
    for index in range(len(manifest.digests)):
        states.append(read(index))
        resident += size * (index in landmarks)
        if index and index in landmarks and resident > MEMORY_BUDGET:
            states[index].set_aside()
    return states


def widened(rows: Rows, manifest: Manifest, first: Settings) -> Rows:
    """With today's columns. One that is newer than the file has the value that its experiment vouches for, or NaN."""
    described = descriptor(manifest.experiment)
    columns, implied = described.experiment.columns, described.implied_statistics
    if tuple(manifest.columns) == columns:
        return rows
    wide = np.full((len(rows), len(columns)), np.nan)
    wide[:, [columns.index(name) for name in manifest.columns]] = rows
    for name in implied.keys() - set(manifest.columns):
        wide[:, columns.index(name)] = implied[name](first, dict(zip(columns, wide.T, strict=True)))
    return wide


def assembled(manifest: Manifest, branches: Sequence[Branch], guests: Sequence[Snapshot]) -> Snapshot:
    compared = manifest.comparison
    return Snapshot(
        manifest.preset,
        descriptor(manifest.experiment).experiment,
        manifest.seed,
        tuple(branches),
        manifest.branch,
        manifest.title,
        manifest.notes,
        ComparedRuns(tuple(compared.branches), tuple(zip(compared.guests, guests, strict=True)), compared.together),
        author_name(manifest.author),
        gathered(manifest.answers),
    )


def _whole(archive: Archive) -> Snapshot:
    return replace(_snapshot(archive, host=None), files={fingerprint_of(archive)})


def _snapshot(archive: Archive, host: Manifest | None) -> Snapshot:
    manifest = manifest_of(archive)
    experiment = descriptor(manifest.experiment).experiment
    if host:
        plain = len(manifest.branches) == 1 and not manifest.comparison.guests
        _require(plain and manifest.experiment == host.experiment, "a run that it compares does not fit")
    _check_structure(manifest)
    logs = logs_of(manifest, _resolver(archive))
    states = states_of(manifest, logs[0].first, _state_reader(archive, manifest, logs))
    branches: list[Branch] = []
    for entry, log in zip(manifest.branches, logs, strict=True):
        rows = widened(_own_rows(archive, manifest, len(branches), experiment), manifest, log.first)
        stored = {step: states[state] for step, state in entry.checkpoints}
        replay_from = entry.replay_from if manifest.arithmetic_version == ARITHMETIC_VERSION else entry.last_step
        if entry.shares:
            history = branches[entry.shares[0]].history.cut(entry.shares[1]).extended(rows)
        else:
            history = _sharing_what_it_can(rows, log, stored, branches)
        branches.append(Branch(entry.name, log, history, stored, entry.step, replay_from))
    folders = map(parts.guest_folder, range(len(manifest.comparison.guests)))
    snapshot = assembled(manifest, branches, [_snapshot(archive.inside(folder), manifest) for folder in folders])
    row = zip(experiment.columns, snapshot.present.history.row(manifest.step).tolist(), strict=True)
    recorded = {name: value for name, value in row if name in manifest.columns and not math.isnan(value)}
    _require(recorded == manifest.stats, "its history disagrees with its current statistics")
    return snapshot


def _state_reader(archive: Archive, manifest: Manifest, logs: Sequence[ChangeLog]) -> Callable[[int], FrozenState]:
    experiment, remade = descriptor(manifest.experiment).experiment, dict(manifest.remade)
    layout, branches = experiment.layout(logs[0].first), zip(manifest.branches, logs, strict=True)
    places = {index: (log, step) for entry, log in branches for step, index in entry.checkpoints}

    def read(index: int) -> FrozenState:
        if index not in remade:
            return state_of(archive, index, layout, manifest.digests[index])
        _require(index in places, "a checkpoint in it belongs to no branch")
        _check_known("array", remade[index], list(layout))
        before = {name: archive.array(parts.state_member(index, name), layout[name]) for name in remade[index]}
        log, step = places[index]
        return Remade(Recipe(experiment, log, manifest.seed, step, before), manifest.digests[index])

    return read


def _resolver(archive: Archive) -> Resolve:
    return resolver(lambda sha256: archive.read(parts.text_member(sha256), MAX_TEXT_BYTES))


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
    compared = manifest.comparison
    _require(
        set(compared.branches) <= entries.keys()
        and all(len({*x}) == len(x) for x in (compared.branches, compared.guests)),
        "its comparison does not fit its branches",
    )
    rows = sum(entry.last_step + 1 - (entry.shares[1] if entry.shares else 0) for entry in manifest.branches)
    _require(rows * len(manifest.columns) * 8 <= MAX_HISTORY_BYTES, "its history is too long")
    step_of_state: dict[int, int] = {}
    for index, (name, entry) in enumerate(entries.items()):
        if entry.shares:
            source, shared = entry.shares
            _require(
                source < index and shared <= min(entry.last_step, manifest.branches[source].last_step) + 1,
                f"the past of branch {name!r} is missing",
            )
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


def _change_log(
    first: Settings, entry: BranchEntry, resolve: Resolve, checked: dict[tuple[str, Value | LongText], Value]
) -> ChangeLog:
    """`checked` gathers the long texts, so that each is parsed once."""
    steps, settings = [], [first]
    changes: list[Change] = []
    for step, group in groupby(entry.changes, itemgetter(0)):
        # Not `changed`: a setting may have been available only between two changes at this step.
        written = {name: value for _, name, value in group}
        values = {name: checked.get((name, value)) or resolve(value) for name, value in written.items()}
        valid = first.model_validate(settings[-1].model_dump() | values, strict=True)
        checked |= {
            (name, value): getattr(valid, name) for name, value in written.items() if isinstance(value, LongText)
        }
        after, made = following(settings[-1], step, live_differences(settings[-1], valid))
        changes += made
        steps.append(step)
        settings.append(after)
    return ChangeLog(first, tuple(steps), tuple(settings[1:]), tuple(changes))


def _own_rows(archive: Archive, manifest: Manifest, index: int, experiment: Experiment[Any]) -> Rows:
    entry, headline = manifest.branches[index], experiment.headline
    _require(headline in manifest.columns and headline not in manifest.incomplete, f"it has no statistic {headline}")
    shape = (entry.last_step + 1 - (entry.shares[1] if entry.shares else 0), len(manifest.columns))
    spec = ArraySpec(shape, np.float64, -_LARGEST_STATISTIC, _LARGEST_STATISTIC)
    gaps = np.array([name in manifest.incomplete for name in manifest.columns])
    return archive.array(parts.history_member(index, whole=not entry.shares), spec, gaps)


def _sharing_what_it_can(
    rows: Rows, log: ChangeLog, stored: Mapping[int, FrozenState], earlier: Sequence[Branch]
) -> History:
    """Format 1 repeats the common past in every branch. The nearest relative is told by its checkpoints and changes."""

    def kinship(other: Branch) -> tuple[int, int]:
        common = max((step for step, state in stored.items() if other.checkpoints.get(step) is state), default=-1)
        unlike = next((pair for pair in zip_longest(log.changes, other.log.changes) if pair[0] != pair[1]), ())
        return common, min([len(rows), len(other.history), *(change.step + 1 for change in unlike if change)])

    if not earlier:
        return History.of(rows)
    relative = max(earlier, key=kinship)
    most = kinship(relative)[1]
    same = (rows[:most].view(np.int64) == relative.history.between(0, most).view(np.int64)).all(axis=1)
    shared = most if same.all() else int(same.argmin())
    return relative.history.cut(shared).extended(rows[shared:].copy()) if shared else History.of(rows)
