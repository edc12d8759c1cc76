"""The run on show and those compared with it. Only the worker's thread touches them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

from evocore.base.errors import InputError
from evocore.base.limits import MAX_COMPARED, MAX_STEPS
from evocore.model.frame import Frame
from evocore.runs.heredity.parents import next_parents, offered
from evocore.runs.run import Run
from evocore.runs.snapshot import Snapshot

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
        self.together = True
        """Whether stepping and rewinding move all that is compared, or the present branch alone."""
        self.serial = next(_serials)
        self._chosen: list[str] = []
        self._guests: dict[str, Run] = {}
        if offered(run.experiment):
            next_parents(run.frame())  # Views ask this, and the GUI thread must not be the one to compile it.

    def status(self) -> Status:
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
            guests={label: guest.snapshot() for label, guest in self._guests.items()},
            together=self.together,
        )

    @property
    def step(self) -> int:
        """Where the hindmost of those that move stands."""
        return min(run.frame(branch).step for run, branch in self._moving())

    def advance(self, steps: int) -> None:
        """Whoever is ahead waits until the others have caught up."""
        target = self.step + max(1, min(steps, MAX_STEPS - self.step))
        for run, branch in self._moving():
            if (behind := target - run.frame(branch).step) > 0:
                if branch == run.branch:
                    run.advance(behind)
                else:
                    run.advance_together([branch], behind)

    def seek(self, step: int, exact: bool = True) -> None:
        """Take those that move as near to `step` as they have been. Unless `exact`, only to a checkpoint."""
        for run, branch in self._moving():
            _seek(run, branch, step, exact)

    def compare(self, branches: Iterable[str]) -> None:
        """Compare these branches with the present one, and bring them to its step."""
        chosen = list(dict.fromkeys(self.run.frame(name).branch for name in (*branches, self.run.branch)))
        _check_room(len(chosen) + len(self._guests))
        self._chosen = chosen if len(chosen) > 1 else []
        for name in chosen:
            _seek(self.run, name, self.run.step, exact=True)

    def invite(self, snapshot: Snapshot, label: str) -> None:
        """Compare a snapshot too, at the step where it was saved."""
        if snapshot.experiment.name != self.run.experiment.name:
            raise InputError(
                f"{label} is a run of “{snapshot.experiment.title}”, so it cannot be compared with a run of "
                f"“{self.run.experiment.title}”."
            )
        _check_room(len(self._members()) + 1)
        guest = Run(snapshot, self.run.crew)
        guest.memory_budget //= MAX_COMPARED
        names = (label if number == 1 else f"{label} ({number})" for number in count(1))
        self._guests[next(name for name in names if name not in (*self._guests, *self.run.branches))] = guest

    def dismiss(self, label: str) -> None:
        self._guests.pop(label, None)

    def stop_comparing(self) -> None:
        self._chosen, self._guests = [], {}

    def rename(self, old: str, new: str) -> None:
        self.run.rename(old, new)
        self._chosen = [new.strip() if name == old else name for name in self._chosen]

    def delete(self, name: str) -> None:
        self.run.delete(name)
        self._chosen = [chosen for chosen in self._chosen if chosen != name]

    def _members(self) -> list[tuple[Run, str]]:
        """The present branch is always one of them, and if need be takes the place of the last one chosen."""
        others = [name for name in self._chosen if name != self.run.branch][: MAX_COMPARED - 1 - len(self._guests)]
        own = [(self.run, name) for name in self.run.branches if name in (*others, self.run.branch)]
        return own + [(guest, guest.branch) for guest in self._guests.values()]

    def _moving(self) -> list[tuple[Run, str]]:
        return self._members() if self.together else [(self.run, self.run.branch)]


def _check_room(members: int) -> None:
    if members > MAX_COMPARED:
        raise InputError(f"At most {MAX_COMPARED} runs can be compared at once. Take one out first.")


def _seek(run: Run, branch: str, step: int, exact: bool) -> None:
    with _switched(run, branch):
        step = max(0, min(step, run.last_step))
        replay_from = next(each.replay_from for each in run.snapshot().branches if each.name == branch)
        run.seek(step if exact and step >= replay_from else run.nearest_checkpoint(step))


@contextmanager
def _switched(run: Run, branch: str) -> Iterator[None]:
    present = run.branch
    run.switch(branch)
    try:
        yield
    finally:
        run.switch(present)
