"""A folder that follows a growing run, and in which nothing large is written twice. It is what an autosave is.

Its index always has the run's whole description. Populations and statistics are added as far as an allowance of bytes
goes, and recovery replays the steps that lie beyond them.
"""

import gzip
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import count, pairwise
from pathlib import Path
from time import monotonic
from typing import Annotated, Any, cast

import numpy as np
from pydantic import Field

from evocore.base.errors import InputError
from evocore.base.files import SaveError, atomic_write, make_folder, open_limited
from evocore.base.limits import MAX_SNAPSHOT_BYTES
from evocore.kernels.crew import Crew
from evocore.model.catalogue import descriptor
from evocore.model.experiment import ARITHMETIC_VERSION, Rows, State, digest
from evocore.runs import checkpoints
from evocore.runs.branch import Branch
from evocore.runs.frozen_state import FrozenState, state_bytes
from evocore.runs.history import History, Segment
from evocore.runs.run import Run
from evocore.runs.snapshot import Snapshot, reading
from evocore.runs.snapshot.archive import Archive
from evocore.runs.snapshot.manifest import FORMAT_VERSION, Entry, Manifest
from evocore.runs.snapshot.writing import described

INDEX = "index.json.gz"
BYTES_A_SECOND = 650 * 10**6 / 3600
_FIRST_ALLOWANCE = 20 * 10**6
_MOST_ALLOWANCE = 200 * 10**6
_SPARE_BYTES = 32 * 10**6
"""For the earlier populations that stay, so that a recovered run rewinds quickly."""
_FIRST_SPARE_BYTES = 8 * 10**6
_TOLERABLE_REPLAY_SECONDS = 60
_ROWS_AT_ONCE = 65_536

_Place = tuple[Segment, int]
"""A step, and the segment that has its row: the same for all the branches that share it."""


class _RunEntry(Entry):
    manifest: Manifest
    """Its checkpoints are those that the folder has, which may stop short of a branch's last step."""
    rows: list[list[tuple[int, Annotated[int, Field(ge=1)]]]]
    """For each branch, the numbers of its files of rows, each with the step at which it leaves that file."""


class _Index(Entry):
    runs: list[_RunEntry] = Field(min_length=1)
    """The run, and then its guests."""


@dataclass(frozen=True)
class _RowFile:
    number: int
    end: int
    size: int = 0


class Journal:
    """One thread at a time may write to it."""

    def __init__(self, folder: Path, clock: Callable[[], float] = monotonic) -> None:
        self.folder = folder
        self.bytes_written = 0
        self._clock, self._paid_at, self._allowance = clock, clock(), float(_FIRST_ALLOWANCE)
        self._states: dict[_Place, str] = {}
        self._rows: dict[Segment, _RowFile] = {}
        self._numbers = count()
        self._index = b""
        self._files: set[str] = set()

    def write(self, snapshot: Snapshot, whole: bool = False) -> bool:
        """Returns whether recovery would need no replay, which `whole` ensures. Raises `SaveError`."""
        make_folder(self.folder)
        try:
            if not self._files <= {path.name for path in self.folder.iterdir()}:  # Somebody has tidied up.
                self.forget()
            runs = [snapshot, *(guest.alone() for _, guest in snapshot.comparison.guests)]
            complete = self._add_populations(runs, whole)
            self._write_index(runs)
        except SaveError:
            raise
        except OSError as error:
            raise SaveError(f"Cannot write to {self.folder}: {error.strerror or error}.") from error
        return complete

    def forget(self) -> None:
        """Let go of the run, and count on none of the files."""
        self._states, self._rows, self._index, self._files = {}, {}, b"", set()

    def _add_populations(self, runs: list[Snapshot], whole: bool) -> bool:
        now = self._clock()
        self._allowance = min(_MOST_ALLOWANCE, self._allowance + (now - self._paid_at) * BYTES_A_SECOND)
        self._paid_at = now
        missing = {place: state for run in runs for place, state in self._wanted(run) if place not in self._states}
        cost = sum(map(state_bytes, missing.values()))
        if whole or self._allowance >= min(cost, _MOST_ALLOWANCE) or any(map(self._urgent, runs)):
            for branch in (branch for run in runs for branch in run.branches):
                for segment, end in branch.history.parts():
                    self._add_rows(segment, end)
            for place, state in missing.items():
                self._states[place] = self._add_state(state)
            return True
        return not missing

    def _wanted(self, run: Snapshot) -> Iterator[tuple[_Place, State]]:
        spare = checkpoints.capacity(run.present.state, _FIRST_SPARE_BYTES)
        first_time = not self._stored_steps(run.present)
        for branch in checkpoints.thinned(run.branches, run.experiment, spare) if first_time else run.branches:
            steps = {0, branch.step, branch.last_step, *(branch.checkpoints if first_time else ())}
            if not spare and not branch.replay_from:
                steps.remove(0)  # A large first population is made again more cheaply than it is written.
            yield from (((branch.history.cut(step + 1).segment, step), branch.checkpoints[step]) for step in steps)

    def _urgent(self, run: Snapshot) -> bool:
        """Whether replay could not make up for what is missing, or would have to repeat the long past of a file."""
        for branch in run.branches:
            stored = self._stored_steps(branch)
            before_present = max((step for step in stored if step <= branch.step), default=0)
            if branch.replay_from and (
                0 not in stored
                or max(stored) < branch.replay_from
                or before_present < min(branch.step, branch.replay_from)
            ):
                return True
            seconds = branch.last_step * run.experiment.step_seconds(branch.log.at(branch.last_step))
            if run.files and branch.history.parts()[0][0] not in self._rows and seconds > _TOLERABLE_REPLAY_SECONDS:
                return True
        return False

    def _stored_steps(self, branch: Branch) -> dict[int, _Place]:
        ends = dict(branch.history.parts())
        return {step: (segment, step) for segment, step in self._states if step < ends.get(segment, 0)}

    def _add_rows(self, segment: Segment, end: int) -> None:
        kept = self._rows.get(segment) or _RowFile(next(self._numbers), segment.start)
        if kept.end >= end:
            return
        with (self.folder / _rows_name(kept.number)).open("r+b" if kept.size else "wb") as file:
            file.seek(kept.size)  # Over whatever a failed attempt left.
            for start in range(kept.end, end, _ROWS_AT_ONCE):
                packed = _packed(segment.between(start, min(end, start + _ROWS_AT_ONCE)))
                file.write(len(packed).to_bytes(8) + packed)
            file.flush()
            os.fsync(file.fileno())
            self._pay(file.tell() - kept.size)
            self._rows[segment] = _RowFile(kept.number, end, file.tell())

    def _add_state(self, state: State) -> str:
        name = digest(state)
        with atomic_write(self.folder / _state_name(name)) as file:
            np.savez(file, **cast(dict[str, Any], state))
            self._pay(file.tell())
        return name

    def _write_index(self, runs: list[Snapshot]) -> None:
        entries = []
        texts: dict[str, bytes] = {}
        states: dict[_Place, str] = {}
        rows: dict[Segment, _RowFile] = {}
        for run in runs:
            kept = {place: self._states[place] for place in self._worth_keeping(run)}
            numbers = {place: number for number, place in enumerate(kept)}
            stored, files = [], []
            for branch in run.branches:
                own = [(step, numbers[place]) for step, place in self._stored_steps(branch).items() if place in kept]
                parts = branch.history.cut(max(own)[0] + 1).parts() if own else []
                stored.append(own)
                files.append([(self._rows[segment].number, end) for segment, end in parts])
                rows |= {each: self._rows[each] for each, _ in branch.history.parts() if each in self._rows}
            manifest, more_texts = described(run, stored, list(kept.values()))
            entries.append(_RunEntry(manifest=manifest, rows=files))
            states |= kept
            texts |= {_text_name(name): text for name, text in more_texts.items()}
        for name in texts.keys() - self._files:
            self._replace(name, texts[name])
        index = gzip.compress(_Index(runs=entries).model_dump_json().encode(), 1, mtime=0)
        if index != self._index:
            self._replace(INDEX, index)
        self._states, self._rows, self._index = states, rows, index
        self._files = {INDEX, *texts, *map(_state_name, states.values())}
        self._files.update(_rows_name(file.number) for file in rows.values())
        for path in self.folder.iterdir():
            if path.name not in self._files:
                with suppress(OSError):
                    path.unlink()

    def _worth_keeping(self, run: Snapshot) -> list[_Place]:
        """What recovery starts from, and as many of the others as there is room for, spread out."""
        needed: set[_Place] = set()
        places: dict[_Place, None] = {}
        for branch in run.branches:
            stored = self._stored_steps(branch)
            places |= dict.fromkeys(stored.values())
            for end in (0, branch.step, branch.last_step):
                if earlier := [step for step in stored if step <= end]:
                    needed.add(stored[max(earlier)])
        spare = sorted((place for place in places if place not in needed), key=lambda place: place[1])
        while len(spare) > checkpoints.capacity(run.present.state, _SPARE_BYTES):
            del spare[int(np.argmin([b - a for a, b in pairwise([0, *(step for _, step in spare)])]))]
        needed.update(spare)
        return [place for place in places if place in needed]

    def _replace(self, name: str, data: bytes) -> None:
        with atomic_write(self.folder / name) as file:
            file.write(data)
        self._pay(len(data))

    def _pay(self, size: int) -> None:
        self._allowance -= size
        self.bytes_written += size


def journal_summary(folder: Path) -> reading.Summary:
    """Quick. Raises `InputError`."""
    with _opened(folder) as (index, resolve):
        return reading.summary_of(index.runs[0].manifest, resolve)


def recover(folder: Path, crew: Crew) -> Run:
    """The run as it was last written. Raises `InputError` or `Cancelled`."""
    with _opened(folder) as (index, resolve):
        guests = [_recovered(folder, entry, resolve, [], crew).snapshot() for entry in index.runs[1:]]
        return _recovered(folder, index.runs[0], resolve, guests, crew)


@contextmanager
def _opened(folder: Path) -> Iterator[tuple[_Index, reading.Resolve]]:
    try:
        with reading.refusing("the autosave"):
            index = _Index.model_validate_json(gzip.decompress((folder / INDEX).read_bytes()))
            if index.runs[0].manifest.format_version > FORMAT_VERSION:
                raise InputError("it was written by a newer version of evogui.")
            yield index, reading.resolver(lambda name: (folder / _text_name(name)).read_bytes())
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("Cannot open the autosave: a part of it is missing or damaged.") from error


def _recovered(folder: Path, entry: _RunEntry, resolve: reading.Resolve, guests: list[Snapshot], crew: Crew) -> Run:
    manifest = entry.manifest
    experiment, logs = descriptor(manifest.experiment).experiment, reading.logs_of(manifest, resolve)
    first, replays = logs[0].first, manifest.arithmetic_version == ARITHMETIC_VERSION

    def read_state(index: int) -> FrozenState:
        with open_limited(folder / _state_name(manifest.digests[index]), MAX_SNAPSHOT_BYTES) as file:
            return reading.state_of(Archive(file), 0, experiment.layout(first), manifest.digests[index])

    @cache
    def beginning() -> tuple[FrozenState, History]:
        state, rows = experiment.begin(first, manifest.seed, crew)
        return FrozenState(state), History.of(rows)

    def read_rows(number: int, wanted: int) -> Rows:
        return reading.widened(_unpacked(folder / _rows_name(number), wanted, len(manifest.columns)), manifest, first)

    states, branches = reading.states_of(manifest, first, read_state), []
    for written, log, history in zip(manifest.branches, logs, _histories(entry.rows, read_rows), strict=True):
        stored = {step: states[index] for step, index in written.checkpoints}
        if 0 not in stored:
            stored[0] = beginning()[0]
        last = max(stored)
        branch = Branch(written.name, log, history or beginning()[1], stored, last, written.replay_from)
        branches.append(branch if replays else replace(branch, log=log.before(last + 1), replay_from=last))
    run = Run(reading.assembled(manifest, branches, guests), crew)
    for written, branch in zip(manifest.branches, branches, strict=True):
        if replays:
            run.advance_together([written.name], written.last_step - branch.last_step)
        run.seek(written.step if replays else branch.nearest_checkpoint(written.step), written.name)
    return run


def _histories(files: list[list[tuple[int, int]]], read: Callable[[int, int], Rows]) -> Iterable[History | None]:
    ends = dict(sorted(part for parts in files for part in parts))
    whole: dict[int, History] = {}
    for parts in files:
        history = None
        for number, end in parts:
            if number not in whole:
                rows = read(number, ends[number] - len(history or ()))
                whole[number] = history.extended(rows) if history else History.of(rows)
            history = whole[number].cut(end)
        yield history


def _packed(rows: Rows) -> bytes:
    """Like bytes of like numbers are put side by side, which deflates to about a third."""
    return zlib.compress(np.ascontiguousarray(rows).view(np.uint8).T.tobytes(), 1)


def _unpacked(path: Path, wanted: int, columns: int) -> Rows:
    rows, filled = np.empty((wanted, columns)), 0
    with path.open("rb") as file:
        while filled < wanted:
            data = zlib.decompress(file.read(min(int.from_bytes(file.read(8)), path.stat().st_size)))
            block = np.frombuffer(data, np.uint8).reshape(8 * columns, -1).T[: wanted - filled]
            rows.view(np.uint8)[filled : filled + len(block)] = block
            filled += len(block)
    return rows


def _state_name(state_digest: str) -> str:
    return f"state-{state_digest}.npz"


def _rows_name(number: int) -> str:
    return f"rows-{number}.bin"


def _text_name(sha256: str) -> str:
    return f"text-{sha256}.txt"
