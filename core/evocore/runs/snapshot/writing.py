"""An immutable copy of a run, and how it is written."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np

from evocore.base.files import AnyPath, atomic_write
from evocore.base.limits import MAX_SNAPSHOT_BYTES
from evocore.base.version import VERSION
from evocore.model.experiment import ARITHMETIC_VERSION, Array, Experiment, State, digest
from evocore.runs import checkpoints
from evocore.runs.branch import Branch
from evocore.runs.snapshot import manifest

USUAL_FILE_BYTES = 9 * 10**6
USUAL_STEPS = 10_000
"""A longer run's file may be larger in proportion, so that it rewinds as quickly."""
HARMLESS_REPLAY_SECONDS = 0.75
HARMLESS_REPLAY_STEPS = 1000
"""No checkpoint is stored to shorten a replay that is within both of these."""
COMPACT_REPLAY_SECONDS = 5.0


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

    def save(self, path: AnyPath, thumbnail: bytes | None = None, compact: bool = False) -> None:
        """Write a `.evo` file atomically. Raises `SaveError`.

        A `compact` file is compressed and has fewer checkpoints, so it rewinds more slowly.
        """
        with atomic_write(path) as file:
            self._write(file, thumbnail, compact)

    def to_bytes(self, compact: bool = False) -> bytes:
        """What `save` would write."""
        file = io.BytesIO()
        self._write(file, None, compact)
        return file.getvalue()

    def _write(self, file: BinaryIO, thumbnail: bytes | None, compact: bool) -> None:
        branches = self._thinned(compact)
        present = next(branch for branch in branches if branch.name == self.branch)
        stored = [present.state, *(state for branch in branches for _, state in sorted(branch.checkpoints.items()))]
        states = list({id(state): state for state in stored}.values())
        arrays: dict[str, Array] = {
            manifest.state_member(index, name): array
            for index, state in enumerate(states)
            for name, array in sorted(state.items())
        }
        arrays |= {manifest.history_member(index): branch.history.rows for index, branch in enumerate(branches)}
        extras = {manifest.MANIFEST: self._manifest(branches, present, states).model_dump_json().encode()}
        if thumbnail:
            extras[manifest.THUMBNAIL] = thumbnail

        # Only a compact file is compressed: weights are all but random, and deflating them is slow.
        # A bare ZipInfo has a fixed date, so the same run always gives the same bytes.
        with zipfile.ZipFile(file, "w") as archive:
            for name, data in extras.items():
                archive.writestr(zipfile.ZipInfo(name), data)
            for name, array in arrays.items():
                if file.tell() + array.nbytes > MAX_SNAPSHOT_BYTES - manifest.MAX_MANIFEST_BYTES:
                    raise OSError(f"it would pass the limit of {MAX_SNAPSHOT_BYTES / 1e6:g} MB; delete some branches")
                entry = zipfile.ZipInfo(name)
                entry.compress_type = zipfile.ZIP_DEFLATED if compact else zipfile.ZIP_STORED
                with archive.open(entry, "w") as member:
                    np.save(member, array, allow_pickle=False)

    def _thinned(self, compact: bool) -> list[Branch]:
        branches = [branch.copy() for branch in self.branches]
        history_bytes = sum(branch.history.rows.nbytes for branch in branches)
        file_bytes = USUAL_FILE_BYTES * max(USUAL_STEPS, *(branch.last_step for branch in branches)) // USUAL_STEPS
        budget = max(file_bytes - history_bytes, file_bytes // 3)
        keep = min(checkpoints.capacity(branches[0].state, budget), manifest.MAX_STATES)
        step_seconds = self.experiment.step_seconds(branches[0].log.first)
        harmless = min(HARMLESS_REPLAY_SECONDS, HARMLESS_REPLAY_STEPS * step_seconds)
        checkpoints.thin(branches, self.experiment, keep, COMPACT_REPLAY_SECONDS if compact else harmless)
        return branches

    def _manifest(self, branches: Sequence[Branch], present: Branch, states: Sequence[State]) -> manifest.Manifest:
        indices = {id(state): index for index, state in enumerate(states)}
        return manifest.Manifest(
            format=manifest.FORMAT,
            format_version=manifest.FORMAT_VERSION,
            evogui_version=VERSION,
            arithmetic_version=ARITHMETIC_VERSION,
            experiment=self.experiment.name,
            preset=self.preset,
            seed=self.seed,
            title=self.title,
            notes=self.notes,
            branch=present.name,
            step=present.step,
            stats=dict(zip(self.experiment.columns, present.history.rows[present.step].tolist(), strict=True)),
            columns=list(self.experiment.columns),
            first_settings=present.log.first.model_dump(),
            branches=[
                manifest.BranchEntry(
                    name=branch.name,
                    step=branch.step,
                    last_step=branch.last_step,
                    replay_from=branch.replay_from,
                    changes=[(change.step, change.name, change.value) for change in branch.log.changes],
                    checkpoints=sorted((step, indices[id(state)]) for step, state in branch.checkpoints.items()),
                )
                for branch in branches
            ],
            digests=[digest(state) for state in states],
        )
