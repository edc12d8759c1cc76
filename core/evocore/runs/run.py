"""A run: a seed, first settings and branches of logged changes, any step of which can be visited again."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count as counting
from typing import Any, Self

from evocore.base.errors import InputError
from evocore.base.files import AnyPath
from evocore.base.limits import MAX_COMPARED, MAX_NAME, MAX_NOTES, MAX_SEED, MAX_STEPS, short_text, whole_number
from evocore.kernels.crew import Crew
from evocore.model import catalogue
from evocore.model.experiment import Array, Experiment, Progress, Rows, State, digest
from evocore.model.frame import Frame
from evocore.model.presets import Preset
from evocore.model.settings import Settings
from evocore.runs import checkpoints, room
from evocore.runs.authors import author_name
from evocore.runs.best import Best, best_of
from evocore.runs.branch import Branch, branch_name, new_lineage
from evocore.runs.change_log import ChangeLog, live_differences
from evocore.runs.frozen_state import FrozenState
from evocore.runs.heredity.descent import ancestry
from evocore.runs.heredity.replay import Replay
from evocore.runs.history import History
from evocore.runs.snapshot import ComparedRuns, Snapshot
from evocore.runs.snapshot.answers import Answer, gathered
from evocore.runs.snapshot.reading import read_snapshot
from evocore.runs.threshold import Threshold

DEFAULT_SEED = 1
FIRST_BRANCH = "main"
BATCH_SECONDS = 0.05
"""Long enough to hide Python's overhead, and short enough for a checkpoint to be near every step."""
_SHOWN_BYTES = 64 * 10**6
"""For the histories of the latest frames. While one is held, the next frame of its branch copies nothing."""


class Run:
    """One thread owns a run. Others get its frames and snapshots, and may cancel its crew.

    All that it holds is one immutable snapshot, which a single assignment replaces. So no interrupt can tear it.
    """

    __slots__ = ("__weakref__", "_most_stored", "_now", "_revision", "_rungs", "_shown", "crew", "memory_budget")

    def __init__(self, snapshot: Snapshot, crew: Crew | None = None) -> None:
        self.crew = crew or Crew()
        self.memory_budget = checkpoints.MEMORY_BUDGET
        """Bytes for the checkpoints of all branches together."""
        branches = tuple(replace(branch, lineage=new_lineage()) for branch in snapshot.branches)
        self._now = replace(snapshot, branches=branches, branch=snapshot.present.name, files=set(snapshot.files))
        self._revision = 0
        self._most_stored = sum(len(branch.checkpoints) for branch in branches)
        self._rungs: list[int] = []
        self._shown: dict[int, Rows] = {}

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
        branch = Branch(FIRST_BRANCH, ChangeLog(first), History.of(rows), {0: FrozenState(state)})
        room.check_texts([branch])
        return cls(Snapshot(chosen.name, chosen.experiment, seed, (branch,), branch.name), crew)

    @classmethod
    def load(cls, path: AnyPath, crew: Crew | None = None) -> Self:
        """Open a `.evo` file. Raises `InputError`."""
        return cls(read_snapshot(path), crew)

    def snapshot(self) -> Snapshot:
        """The whole run as it stands, unaffected by whatever happens next. No array is copied."""
        return self._now

    def save(self, path: AnyPath) -> None:
        """Write a `.evo` file atomically. Raises `SaveError`."""
        self.snapshot().save(path)

    def frame(self, branch: str | None = None) -> Frame:
        """A picture of a branch at its own position."""
        shown = self._now.named(self.branch if branch is None else branch)
        return Frame(
            experiment=self.experiment,
            preset=self.preset,
            seed=self.seed,
            branch=shown.name,
            step=shown.step,
            settings=shown.log.at(shown.step),
            state=shown.state,
            history=self._rows_of(shown),
            changes=shown.log.changes,
            lineage=shown.lineage,
            first_settings=shown.log.first,
        )

    @property
    def preset(self) -> str:
        return self._now.preset

    @property
    def experiment(self) -> Experiment[Any]:
        return self._now.experiment

    @property
    def seed(self) -> int:
        return self._now.seed

    @property
    def revision(self) -> int:
        """Goes up whenever there is new work to save. Looking around, by `seek`, `switch` or comparing, is none."""
        return self._revision

    @property
    def step(self) -> int:
        return self._now.present.step

    @property
    def last_step(self) -> int:
        return self._now.present.last_step

    @property
    def settings(self) -> Settings:
        """In force for the next step."""
        return self._now.present.log.at(self.step)

    @property
    def first_settings(self) -> Settings:
        return self._now.present.log.first

    @property
    def state(self) -> State:
        return self._now.present.state

    @property
    def stats(self) -> dict[str, float]:
        return dict(zip(self.experiment.columns, self._now.present.history.row(self.step).tolist(), strict=True))

    @property
    def digest(self) -> str:
        return digest(self.state)

    @property
    def title(self) -> str:
        return self._now.title

    @title.setter
    def title(self, text: str) -> None:
        if short_text("The title", text, MAX_NAME) != self.title:
            self._revise(replace(self._now, title=text))

    @property
    def notes(self) -> str:
        return self._now.notes

    @notes.setter
    def notes(self, text: str) -> None:
        if short_text("The notes", text, MAX_NOTES) != self.notes:
            self._revise(replace(self._now, notes=text))

    @property
    def author(self) -> str:
        return self._now.author

    @author.setter
    def author(self, text: str) -> None:
        if (name := author_name(text)) != self.author:
            self._revise(replace(self._now, author=name))

    @property
    def answers(self) -> tuple[Answer, ...]:
        """In order of lesson and key. Of several given for one question, the last is kept."""
        return self._now.answers

    @answers.setter
    def answers(self, answers: Iterable[Answer]) -> None:
        if (kept := gathered(answers)) != self.answers:
            self._revise(replace(self._now, answers=kept))

    @property
    def comparison(self) -> ComparedRuns:
        """What the window shows beside the present branch."""
        return self._now.comparison

    @comparison.setter
    def comparison(self, comparison: ComparedRuns) -> None:
        names = tuple(dict.fromkeys(self._now.named(name).name for name in comparison.branches))
        for label, guest in comparison.guests:
            short_text("A label", label, MAX_NAME)
            if guest.experiment.name != self.experiment.name:
                raise InputError(
                    f"{label} is a run of “{guest.experiment.title}”, so it cannot be compared with a run of "
                    f"“{self.experiment.title}”."
                )
        if max(len(names), 1 + len(comparison.guests)) > MAX_COMPARED:
            raise InputError(f"At most {MAX_COMPARED} runs can be compared at once. Take one out first.")
        guests = tuple({label: _as_guest(guest) for label, guest in comparison.guests}.items())
        self._now = replace(self._now, comparison=ComparedRuns(names, guests, bool(comparison.together)))

    def advance(
        self, count: int = 1, progress: Progress | None = None, *, until: str | Threshold | None = None
    ) -> None:
        """Take `count` steps, calling `progress(done, count)` between batches. On `Cancelled`, finished ones stay.

        From the past this repeats history, logged changes included; if it cannot, it starts a branch.
        With `until`, such as "error_where<20", it stops at the first step that qualifies, even the present one.
        """
        start, target = self.step, self._targets([self.branch], count)[self.branch]
        stop = Threshold.parse(until, self.experiment) if isinstance(until, str) else until
        if not count or (stop and self.meets(stop)):
            return
        if start < self._now.present.replay_from:
            self.fork(self._free_name(f"Continued from {start}"))
        if stop and start < self.last_step:
            known = self._now.present.history.between(start, min(target, self.last_step) + 1)
            if (first := stop.first(known, self.experiment)) is not None:
                target = start + first
        while self.step < target:
            if self._move(self.branch, target, stop):
                target = self.step
            if progress:
                progress(self.step - start, count)

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """If the block raises, the run is as it was before."""
        before = self._now, self._revision
        try:
            yield
        except BaseException:
            self._now, self._revision = before
            raise

    def meets(self, until: str | Threshold) -> bool:
        """Whether the present step qualifies."""
        stop = Threshold.parse(until, self.experiment) if isinstance(until, str) else until
        return stop.first(self._now.present.history.row(self.step)[None], self.experiment) is not None

    def check_steps(self, count: int) -> None:
        """Raise the `InputError` with which `advance` would refuse `count`."""
        self._targets([self.branch], count)

    def advance_together(self, names: Iterable[str], count: int = 1) -> None:
        """Advance each of these branches from its own position, in turns."""
        targets = self._targets(names, count)
        while left := {name: more for name, end in targets.items() if (more := end - self._now.named(name).step)}:
            name = max(left, key=left.__getitem__)
            self._move(name, targets[name], company=list(targets))

    def change(self, /, **values: object) -> None:
        """Give live settings new values from the next step on. In the past, this starts a branch."""
        before, now = self.settings, self._now
        after = before.changed(values)
        differences = live_differences(before, after)
        if not differences:
            return
        if self.step < self.last_step:
            label = before.describe()[next(iter(differences))].label
            now = self._forked(self._free_name(f"{label} from {self.step}"))
        now = now.with_branch(replace(now.present, log=now.present.log.ending_with(self.step, after)))
        room.check_changes(now.branches)
        if any(isinstance(value, str) for value in differences.values()):
            room.check_texts(now.branches)
        self._revise(now)

    @property
    def replayable(self) -> bool:
        """False if part of this branch came from other arithmetic: `seek` reaches only checkpoints there."""
        return self._now.present.replay_from == 0

    @property
    def checkpoints(self) -> list[int]:
        """The steps of this branch that `seek` reaches at once."""
        return sorted(self._now.present.checkpoints)

    def nearest_checkpoint(self, step: int) -> int:
        """The closest step, earlier or later, that `seek` reaches at once."""
        return self._now.present.nearest_checkpoint(step)

    def seek(self, step: int, branch: str | None = None) -> None:
        """Go to any step that a branch has reached. On `Cancelled` it stands at some step on the way."""
        moving = self._now.named(self.branch if branch is None else branch)
        step = whole_number("step", step, 0, moving.last_step)
        start = max(stored for stored in moving.checkpoints if stored <= step)
        if start < min(step, moving.replay_from):
            raise InputError(_NO_REPLAY.format(step=step))
        rungs = checkpoints.ladder(start, step, self._batch(moving.log.at(step)))
        if start < step:
            self._rungs = sorted({*rungs, *(old for old in self._rungs if old < step)})[-checkpoints.MAX_RUNGS :]
        for target in (*rungs, step):
            while self._now.named(moving.name).step != target:
                self._move(moving.name, target)

    def best_ever(self) -> Best:
        """The first individual of this branch to reach its lowest error. It takes a replay; the run stays as it is."""
        twin = Run(self._now.alone(), self.crew)
        twin.seek(self.frame().best_step)
        return best_of(twin.frame())

    def ancestry(self, individual: int, progress: Progress | None = None) -> Array:
        """The places in the population of an individual's ancestors: one for each step from 0, ending in its own.

        The line follows first parents. It is found by replay, and the run stays as it is.
        """
        return ancestry(Replay(self.snapshot()), individual, self.crew, progress)

    @property
    def branch(self) -> str:
        return self._now.branch

    @property
    def branches(self) -> tuple[str, ...]:
        return tuple(branch.name for branch in self._now.branches)

    def fork(self, name: str | None = None) -> str:
        """Start a branch at the present step and switch to it. Returns its name."""
        now = self._forked(self._free_name(f"Branch from {self.step}") if name is None else self._unused(name))
        room.check_changes(now.branches)
        self._revise(now)
        return self.branch

    def switch(self, name: str) -> None:
        self._now = replace(self._now, branch=self._now.named(name).name)

    def rename(self, old: str, new: str) -> None:
        now, branch = self._now, self._now.named(old)
        if new.strip() != old:
            new = self._unused(new)
            branches = tuple(replace(each, name=new) if each is branch else each for each in now.branches)
            present, *compared = (new if name == old else name for name in (now.branch, *now.comparison.branches))
            comparison = replace(now.comparison, branches=tuple(compared))
            self._revise(replace(now, branches=branches, branch=present, comparison=comparison))

    def delete(self, name: str) -> None:
        """Forget a branch. Those that grew from it keep their whole past."""
        now, branch = self._now, self._now.named(name)
        if len(now.branches) == 1:
            raise InputError("A run's only branch cannot be deleted.")
        branches = tuple(each for each in now.branches if each is not branch)
        present = branches[0].name if name == now.branch else now.branch
        comparison = replace(now.comparison, branches=tuple(each for each in now.comparison.branches if each != name))
        self._revise(replace(now, branches=branches, branch=present, comparison=comparison))

    def _revise(self, now: Snapshot) -> None:
        self._revision += 1
        self._now = now

    def _forked(self, name: str) -> Snapshot:
        now = self._now
        room.check_another_branch(now.branches)
        return replace(now, branches=(*now.branches, now.present.offshoot(name)), branch=name)

    def _targets(self, names: Iterable[str], count: int) -> dict[str, int]:
        count = whole_number("steps", count, 0, MAX_STEPS)
        branches = [self._now.named(name) for name in dict.fromkeys(names)]
        if (farthest := max((branch.step for branch in branches), default=0) + count) > MAX_STEPS:
            raise InputError(f"A run ends at step {MAX_STEPS}, so it cannot go on to step {farthest}.")
        new_steps = sum(max(0, branch.step + count - branch.last_step) for branch in branches)
        room.check_more_steps(self._now.branches, new_steps, len(self.experiment.columns))
        return {branch.name: branch.step + count for branch in branches}

    def _batch(self, settings: Settings) -> int:
        return max(1, int(BATCH_SECONDS / self.experiment.step_seconds(settings)))

    def _move(self, name: str, target: int, stop: Threshold | None = None, company: Sequence[str] = ()) -> bool:
        """One batch towards `target`, from the last checkpoint before it. Returns whether a new step met `stop`."""
        branch = self._now.named(name)
        if target in branch.checkpoints:
            branch.checkpoints[target].ready()
            self._now = self._now.with_branch(replace(branch, step=target))
            return False
        known = target < branch.last_step
        start = max(step for step in branch.checkpoints if step < target) if known else branch.last_step
        if start < branch.replay_from:
            raise InputError(_NO_REPLAY.format(step=target))
        end = min(target, start + self._batch(branch.log.at(start)), branch.log.next_change(start) or target)
        state, rows = self._compute(branch, start, end)
        met = stop.first(rows, self.experiment) if stop and not known else None
        if met is not None and start + met + 1 < end:  # The batch went too far, and only its last state is at hand.
            end = start + met + 1
            state, rows = self._compute(branch, start, end)
        if known and not branch.history.agrees(start + 1, rows):
            self._now = self._now.with_branch(replace(branch, replay_from=branch.last_step))
            raise InputError(_NO_REPLAY.format(step=target))
        history = branch.history if known else branch.history.extended(rows)
        moved = replace(branch, history=history, checkpoints={**branch.checkpoints, end: state}, step=end)
        self._revision += not known
        self._now = self._now.with_branch(moved)
        self._keep_to_budget(moved, company)
        return met is not None

    def _compute(self, branch: Branch, start: int, end: int) -> tuple[FrozenState, Rows]:
        self.crew.check()
        state, rows = self.experiment.advance(
            branch.checkpoints[start], branch.log.at(start), self.seed, start, end - start, self.crew
        )
        return FrozenState(state), rows

    def _keep_to_budget(self, moved: Branch, company: Sequence[str]) -> None:
        self._most_stored += 1
        if self._most_stored > checkpoints.capacity(moved.state, self.memory_budget):
            now = self._now
            moving = {moved.name, now.branch, *company, *now.comparison.branches}
            shown = [branch for branch in now.branches if branch.name in moving]
            rungs = [branch.checkpoints[step] for branch in shown for step in self._rungs if step in branch.checkpoints]
            in_use = [branch.state for branch in shown]
            branches = checkpoints.within_budget(now.branches, self.experiment, self.memory_budget, in_use, rungs)
            self._now = replace(now, branches=branches)
            self._most_stored = checkpoints.stored_states(branches)

    def _rows_of(self, branch: Branch) -> Rows:
        rows, shown = branch.history.rows, dict(self._shown)
        shown.pop(branch.lineage, None)
        while sum(held.nbytes for held in shown.values()) > _SHOWN_BYTES:
            del shown[next(iter(shown))]
        self._shown = shown | {branch.lineage: rows}
        return rows

    def _unused(self, text: str) -> str:
        name = branch_name(text)
        if name in self.branches:
            raise InputError(f"There is already a branch called {name!r}.")
        return name

    def _free_name(self, stem: str) -> str:
        candidates = (stem if number == 1 else f"{stem} ({number})" for number in counting(1))
        return next(name for name in candidates if name not in self.branches)


def _as_guest(snapshot: Snapshot) -> Snapshot:
    """Comparing with a friend's run must not put their answers into one's own file."""
    return replace(snapshot.alone(), answers=()) if snapshot.answers else snapshot.alone()


_NO_REPLAY = (
    "Step {step} cannot be replayed, because this history was computed with other arithmetic. "
    "Only its stored checkpoints can be shown."
)
