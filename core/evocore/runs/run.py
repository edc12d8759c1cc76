"""A run: a seed, first settings and branches of logged changes, any step of which can be visited again."""

from collections.abc import Iterable, Mapping
from itertools import count as counting
from typing import Any, Self

import numpy as np

from evocore.base.errors import InputError, unknown_name
from evocore.base.files import AnyPath
from evocore.base.limits import (
    MAX_BRANCHES,
    MAX_CHANGES,
    MAX_NAME,
    MAX_NOTES,
    MAX_SEED,
    MAX_STEPS,
    short_text,
    whole_number,
)
from evocore.kernels.crew import Crew
from evocore.model import catalogue
from evocore.model.experiment import Array, Experiment, Progress, State, digest
from evocore.model.frame import Frame
from evocore.model.presets import Preset
from evocore.model.settings import Settings
from evocore.runs.branch import Branch, branch_name, frozen
from evocore.runs.change_log import ChangeLog, live_differences
from evocore.runs.checkpoints import MEMORY_BUDGET, capacity, thin
from evocore.runs.heredity.descent import ancestry
from evocore.runs.heredity.replay import Replay
from evocore.runs.history import History
from evocore.runs.snapshot import Snapshot
from evocore.runs.snapshot.reading import read_snapshot

DEFAULT_SEED = 1
FIRST_BRANCH = "main"
BATCH_SECONDS = 0.05
"""Long enough to hide Python's overhead, and short enough for a checkpoint to be near every step."""


class Run:
    """One thread owns a run. Others get its frames and snapshots, and may cancel its crew."""

    def __init__(self, snapshot: Snapshot, crew: Crew | None = None) -> None:
        self.preset = snapshot.preset
        self.experiment: Experiment[Any] = snapshot.experiment
        self.seed = snapshot.seed
        self.crew = crew or Crew()
        self.revision = 0
        """Goes up whenever there is new work to save. Looking around, by `seek` or `switch`, is none."""
        self.memory_budget = MEMORY_BUDGET
        """Bytes for the checkpoints of all branches together."""
        self._title, self._notes = snapshot.title, snapshot.notes
        self._branches = [branch.copy() for branch in snapshot.branches]
        self._current = self._named(snapshot.branch)
        self._most_stored = sum(len(branch.checkpoints) for branch in self._branches)

    @classmethod
    def start(
        cls,
        preset: str | Preset,
        seed: int = DEFAULT_SEED,
        settings: Mapping[str, object] | Settings | None = None,
        crew: Crew | None = None,
    ) -> Self:
        """Step 0 of a preset, with some settings overridden or all replaced. The first call may have to compile."""
        chosen = preset if isinstance(preset, Preset) else catalogue.preset(preset)
        seed = whole_number("seed", seed, 0, MAX_SEED)
        if isinstance(settings, Settings):
            if type(settings) is not type(chosen.settings):
                raise InputError(f"These settings belong to another experiment than {chosen.name}.")
            first = settings.model_validate(settings.model_dump())  # `model_copy` would let anything through.
        else:
            first = chosen.settings.changed(settings or {})
        crew = crew or Crew()
        state, rows = chosen.experiment.begin(first, seed, crew)
        branch = Branch(FIRST_BRANCH, ChangeLog(first), History(rows), {0: frozen(state)})
        return cls(Snapshot(chosen.name, chosen.experiment, seed, (branch,), branch.name), crew)

    @classmethod
    def load(cls, path: AnyPath, crew: Crew | None = None) -> Self:
        """Open a `.evo` file. Raises `InputError`."""
        return cls(read_snapshot(path), crew)

    def snapshot(self) -> Snapshot:
        """The whole run as it stands, unaffected by whatever happens next. No array is copied."""
        branches = tuple(branch.copy() for branch in self._branches)
        return Snapshot(self.preset, self.experiment, self.seed, branches, self.branch, self.title, self.notes)

    def save(self, path: AnyPath) -> None:
        """Write a `.evo` file atomically. Raises `SaveError`."""
        self.snapshot().save(path)

    def frame(self, branch: str | None = None) -> Frame:
        """A picture of a branch at its own position."""
        shown = self._current if branch is None else self._named(branch)
        return Frame(
            experiment=self.experiment,
            preset=self.preset,
            seed=self.seed,
            branch=shown.name,
            step=shown.step,
            settings=shown.log.at(shown.step),
            state=shown.state,
            history=shown.history.rows,
            changes=shown.log.changes,
            lineage=shown.lineage,
            first_settings=shown.log.first,
        )

    @property
    def step(self) -> int:
        return self._current.step

    @property
    def last_step(self) -> int:
        return self._current.last_step

    @property
    def settings(self) -> Settings:
        """In force for the next step."""
        return self._current.log.at(self.step)

    @property
    def first_settings(self) -> Settings:
        return self._current.log.first

    @property
    def state(self) -> State:
        return self._current.state

    @property
    def stats(self) -> dict[str, float]:
        return self.frame().stats

    @property
    def digest(self) -> str:
        return digest(self.state)

    @property
    def title(self) -> str:
        return self._title

    @title.setter
    def title(self, text: str) -> None:
        self.revision += short_text("The title", text, MAX_NAME) != self._title
        self._title = text

    @property
    def notes(self) -> str:
        return self._notes

    @notes.setter
    def notes(self, text: str) -> None:
        self.revision += short_text("The notes", text, MAX_NOTES) != self._notes
        self._notes = text

    def advance(self, count: int = 1, progress: Progress | None = None) -> None:
        """Take `count` steps, calling `progress(done, count)` between batches. On `Cancelled`, finished ones stay.

        From the past this repeats history, logged changes included; if it cannot, it starts a branch.
        """
        start, target = self.step, _target(self._current, count)
        if count and self.step < self._current.replay_from:
            self.fork(self._free_name(f"Continued from {self.step}"))
        while self.step < target:
            self._move(self._current, target)
            if progress:
                progress(self.step - start, count)

    def check_steps(self, count: int) -> None:
        """Raise the `InputError` with which `advance` would refuse `count`."""
        _target(self._current, count)

    def advance_together(self, names: Iterable[str], count: int = 1) -> None:
        """Advance each of these branches from its own position, in turns."""
        branches = [self._named(name) for name in dict.fromkeys(names)]
        targets = [_target(branch, count) for branch in branches]
        while turns := [(branch, end) for branch, end in zip(branches, targets, strict=True) if branch.step < end]:
            self._move(*max(turns, key=lambda turn: turn[1] - turn[0].step))

    def change(self, /, **values: object) -> None:
        """Give live settings new values from the next step on. In the past, this starts a branch."""
        before = self.settings
        after = before.changed(values)
        differences = live_differences(before, after)
        if not differences:
            return
        self._check_log_room(len(differences))
        if self.step < self.last_step:
            label = before.describe()[next(iter(differences))].label
            self.fork(self._free_name(f"{label} from {self.step}"))
        self._current.log = self._current.log.ending_with(self.step, after)
        self.revision += 1

    @property
    def replayable(self) -> bool:
        """False if part of this branch came from other arithmetic: `seek` reaches only checkpoints there."""
        return self._current.replay_from == 0

    @property
    def checkpoints(self) -> list[int]:
        """The steps of this branch that `seek` reaches at once."""
        return sorted(self._current.checkpoints)

    def nearest_checkpoint(self, step: int) -> int:
        """The closest step, earlier or later, that `seek` reaches at once."""
        return min(self._current.checkpoints, key=lambda stored: (abs(stored - step), stored))

    def seek(self, step: int) -> None:
        """Go to any step that this branch has reached. On `Cancelled` the run stands at some step on the way."""
        step = whole_number("step", step, 0, self.last_step)
        while self.step != step:
            self._move(self._current, step)

    def ancestry(self, individual: int, progress: Progress | None = None) -> Array:
        """The places in the population of an individual's ancestors: one for each step from 0, ending in its own.

        The line follows first parents. It is found by replay, and the run stays as it is.
        """
        return ancestry(Replay(self.snapshot()), individual, self.crew, progress)

    @property
    def branch(self) -> str:
        return self._current.name

    @property
    def branches(self) -> tuple[str, ...]:
        return tuple(branch.name for branch in self._branches)

    def fork(self, name: str | None = None) -> str:
        """Start a branch at the present step and switch to it. Returns its name."""
        if len(self._branches) >= MAX_BRANCHES:
            raise InputError(f"A run holds at most {MAX_BRANCHES} branches. Delete one first.")
        name = self._free_name(f"Branch from {self.step}") if name is None else self._unused(name)
        offshoot = self._current.offshoot(name)
        self._check_log_room(len(offshoot.log.changes))
        self._branches.append(offshoot)
        self._current = offshoot
        self.revision += 1
        return name

    def switch(self, name: str) -> None:
        self._current = self._named(name)

    def rename(self, old: str, new: str) -> None:
        branch = self._named(old)
        if new.strip() != old:
            branch.name = self._unused(new)
            self.revision += 1

    def delete(self, name: str) -> None:
        """Forget a branch. Those that grew from it keep their whole past."""
        branch = self._named(name)
        if len(self._branches) == 1:
            raise InputError("A run's only branch cannot be deleted.")
        self._branches.remove(branch)
        if branch is self._current:
            self._current = self._branches[0]
        self.revision += 1

    def _move(self, branch: Branch, target: int) -> None:
        """One batch towards `target`, from the last checkpoint before it."""
        if target in branch.checkpoints:
            branch.step = target
            return
        known = target < branch.last_step
        start = max(step for step in branch.checkpoints if step < target) if known else branch.last_step
        if start < branch.replay_from:
            raise InputError(_NO_REPLAY.format(step=target))
        settings = branch.log.at(start)
        batch = max(1, int(BATCH_SECONDS / self.experiment.step_seconds(settings)))
        end = min(target, start + batch, branch.log.next_change(start) or target)
        self.crew.check()
        state, rows = self.experiment.advance(
            branch.checkpoints[start], settings, self.seed, start, end - start, self.crew
        )
        # Statistics, unlike states, may differ in their last digits between machines.
        if known and not np.allclose(rows, branch.history.rows[start + 1 : end + 1], rtol=1e-9, atol=1e-12):
            branch.replay_from = branch.last_step
            raise InputError(_NO_REPLAY.format(step=target))
        branch.checkpoints[end] = frozen(state)
        if not known:
            branch.history.extend(rows)
            self.revision += 1
        branch.step = end
        self._keep_to_budget()

    def _keep_to_budget(self) -> None:
        self._most_stored += 1
        room = capacity(self.state, self.memory_budget)
        if self._most_stored > room:  # Making some room to spare keeps this rare.
            self._most_stored = thin(self._branches, self.experiment, keep=room * 7 // 8)

    def _check_log_room(self, more: int) -> None:
        if more + sum(len(branch.log.changes) for branch in self._branches) > MAX_CHANGES:
            raise InputError(f"A run logs at most {MAX_CHANGES} changes. Delete a branch or start a new run.")

    def _named(self, name: str) -> Branch:
        if name not in self.branches:
            raise unknown_name("branch", name, self.branches)
        return self._branches[self.branches.index(name)]

    def _unused(self, text: str) -> str:
        name = branch_name(text)
        if name in self.branches:
            raise InputError(f"There is already a branch called {name!r}.")
        return name

    def _free_name(self, stem: str) -> str:
        candidates = (stem if number == 1 else f"{stem} ({number})" for number in counting(1))
        return next(name for name in candidates if name not in self.branches)


_NO_REPLAY = (
    "Step {step} cannot be replayed, because this history was computed with other arithmetic. "
    "Only its stored checkpoints can be shown."
)


def _target(branch: Branch, count: int) -> int:
    target = branch.step + whole_number("steps", count, 0, MAX_STEPS)
    if target > MAX_STEPS:
        raise InputError(f"A run ends at step {MAX_STEPS}, so it cannot go on to step {target}.")
    return target
