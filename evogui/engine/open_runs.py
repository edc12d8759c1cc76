"""The run on show and those compared with it. Only the worker's thread touches them."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import count

from evocore.base.errors import InputError
from evocore.base.limits import MAX_COMPARED, MAX_NAME, MAX_STEPS
from evocore.model.frame import Frame
from evocore.runs.heredity.parents import next_parents, offered
from evocore.runs.run import Run
from evocore.runs.snapshot import Snapshot
from evocore.runs.threshold import Threshold

_serials = count(1)


@dataclass(frozen=True, eq=False)
class Status:
    """An immutable picture of the open runs, for the GUI thread."""

    serial: int
    """Differs from one run to the next."""
    revision: int
    frame: Frame
    snapshot: Snapshot
    """Always at hand, so the run can be saved whatever becomes of the worker."""
    compared: tuple[Frame, ...]
    """Empty, or from two to four: the run's own branches, then its guests."""
    labels: tuple[str, ...]
    guests: Mapping[str, Snapshot]
    """The snapshots that were opened for comparison, by label."""
    together: bool


class OpenRuns:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.serial = next(_serials)
        self._guests = {label: self._guest(snapshot) for label, snapshot in run.comparison.guests}
        if offered(run.experiment):
            next_parents(run.frame())  # Views ask this, and the GUI thread must not be the one to compile it.

    @property
    def together(self) -> bool:
        """Whether stepping and rewinding move all that is compared, or the present branch alone."""
        return self.run.comparison.together

    @together.setter
    def together(self, together: bool) -> None:
        self.run.comparison = replace(self.run.comparison, together=together)

    def status(self) -> Status:
        if self._guests:
            self._seat(self._guests)  # They may have moved.
        members = self._members()
        members = members if len(members) > 1 else []
        own = len(members) - len(self._guests)
        return Status(
            serial=self.serial,
            revision=self.run.revision,
            frame=self.run.frame(),
            snapshot=self.run.snapshot(),
            compared=tuple(run.frame(branch) for run, branch in members),
            labels=(*(branch for _, branch in members[:own]), *self._guests),
            guests=dict(self.run.comparison.guests),
            together=self.together,
        )

    @property
    def step(self) -> int:
        """Where the hindmost of those that move stands."""
        return min(run.snapshot().named(branch).step for run, branch in self._moving())

    def advance(self, steps: int, until: Threshold | None = None) -> bool:
        """Whoever is ahead waits until the others have caught up.

        Returns whether the present branch has met `until`, and the others have come as far.
        If it is cancelled, runs that move together all stay where they were.
        """
        moving = self._moving()
        with ExitStack() as together:
            for run, _ in moving if len(moving) > 1 else ():
                together.enter_context(run.all_or_nothing())
            return self._advance(steps, until)

    def _advance(self, steps: int, until: Threshold | None) -> bool:
        target = self.step + max(1, min(steps, MAX_STEPS - self.step))
        self.run.advance(max(0, target - self.run.step), until=until)
        met = until is not None and self.run.meets(until)
        for run, branch in self._moving():
            if (behind := min(target, self.run.step) - run.snapshot().named(branch).step) > 0:
                if branch == run.branch:
                    run.advance(behind)
                else:
                    run.advance_together([branch], behind)
        return met and self.step >= self.run.step

    def seek(self, step: int, exact: bool = True) -> None:
        """Take those that move as near to `step` as they have been. Unless `exact`, only to a checkpoint."""
        for run, branch in self._moving():
            _seek(run, branch, step, exact)

    def compare(self, branches: Iterable[str]) -> None:
        """Compare these branches with the present one, and bring them to its step."""
        chosen = tuple(dict.fromkeys(self.run.snapshot().named(name).name for name in (*branches, self.run.branch)))
        _check_room(len(chosen) + len(self._guests))
        self.run.comparison = replace(self.run.comparison, branches=chosen if len(chosen) > 1 else ())
        for name in chosen:
            _seek(self.run, name, self.run.step, exact=True)

    def invite(self, snapshot: Snapshot, label: str) -> None:
        """Compare a snapshot's present branch too, at the step where it was saved."""
        _check_room(len(self._members()) + 1)
        label = label.encode(errors="replace").decode()[: MAX_NAME - 10]  # It may be any file's name.
        names = (label if number == 1 else f"{label} ({number})" for number in count(1))
        free = next(name for name in names if name not in (*self._guests, *self.run.branches))
        self._seat(self._guests | {free: self._guest(snapshot)})

    def dismiss(self, label: str) -> None:
        self._seat({other: guest for other, guest in self._guests.items() if other != label})

    def stop_comparing(self) -> None:
        self.run.comparison = replace(self.run.comparison, branches=())
        self._seat({})

    def rename(self, old: str, new: str) -> None:
        self.run.rename(old, new)

    def delete(self, name: str) -> None:
        self.run.delete(name)

    def _guest(self, snapshot: Snapshot) -> Run:
        guest = Run(snapshot.alone(), self.run.crew)
        guest.memory_budget //= MAX_COMPARED
        return guest

    def _seat(self, guests: dict[str, Run]) -> None:
        """The run holds its guests as they stand, so that they are saved with it."""
        seated = tuple((label, guest.snapshot()) for label, guest in guests.items())
        self.run.comparison = replace(self.run.comparison, guests=seated)
        self._guests = guests

    def _members(self) -> list[tuple[Run, str]]:
        """The present branch is always one of them, and if need be takes the place of the last one chosen."""
        chosen = self.run.comparison.branches
        others = [name for name in chosen if name != self.run.branch][: MAX_COMPARED - 1 - len(self._guests)]
        own = [(self.run, name) for name in self.run.branches if name in (*others, self.run.branch)]
        return own + [(guest, guest.branch) for guest in self._guests.values()]

    def _moving(self) -> list[tuple[Run, str]]:
        return self._members() if self.together else [(self.run, self.run.branch)]


def _check_room(members: int) -> None:
    if members > MAX_COMPARED:
        raise InputError(f"At most {MAX_COMPARED} runs can be compared at once. Take one out first.")


def _seek(run: Run, name: str, step: int, exact: bool) -> None:
    branch = run.snapshot().named(name)
    step = max(0, min(step, branch.last_step))
    run.seek(step if exact and step >= branch.replay_from else branch.nearest_checkpoint(step), name)
