"""The runs that a lab has handed to the student. None is lost when the lesson goes on to another."""

from collections.abc import Callable

from evocore.runs.run import DEFAULT_SEED
from evocore.runs.snapshot import Snapshot
from evogui.engine.open_runs import Status
from evogui.services.host import Host
from evogui.tools.lessons.actions import ChangeSettings, RunTo, Start, StartBranch, StartPreset
from evogui.tools.lessons.answers import Answers
from evogui.tools.lessons.lesson import HalfStep, Lesson


class StudentsRuns:
    def __init__(self, host: Host) -> None:
        self._host, self._session = host, host.session
        self._latest: dict[str, Status] = {}
        self._serials: dict[str, int] = {}
        self._shelved: tuple[int, int] | None = None
        """The serial and revision of the run that is on the shelf as it stands."""
        self._lab: Lesson | None = None
        host.worksheet.changed.connect(self._take_up)

    @property
    def seed(self) -> int:
        """The personal seed. A name can be removed in mid-lab."""
        return DEFAULT_SEED if (seed := self._host.worksheet.seed) is None else seed

    def follow(self, lesson: Lesson | None) -> None:
        """This lesson is open now."""
        self._lab = lesson if lesson and lesson.is_lab else None
        self._host.worksheet.lab = self._lab.title if self._lab else ""
        self._take_up()

    def on_show(self, half_step: HalfStep) -> bool:
        """Whether the run on show has the preset and the seed that `half_step` gives this student."""
        return self._session.snapshot is not None and self._fits(half_step.start, self._session.snapshot)

    def note(self, half_step: HalfStep, worked: bool) -> None:
        """The student is at `half_step`."""
        if (status := self._session.status) and self.on_show(half_step):
            self._serials[half_step.students] = status.serial
            if worked:
                self._latest[half_step.students] = status
                self._host.worksheet.keep_experiment(status)

    def still_on_show(self, half_step: HalfStep) -> bool:
        """Whether the run on show is the very one that the student last had there."""
        status = self._session.status
        return status is not None and self._serials.get(half_step.students) == status.serial

    def latest(self, half_step: HalfStep) -> Snapshot | None:
        status = self._latest.get(half_step.students)
        return status.snapshot if status and self._fits(half_step.start, status.snapshot) else None

    def mark_spare(self) -> None:
        """The run on show can be had again, so another may take its place in the hand-in."""
        assert self._session.status is not None
        self._host.worksheet.spare.add(self._session.status.serial)

    def mark_shelved(self) -> None:
        self._shelved = _version(self._session.status)

    def shelve(self, then: Callable[[], object]) -> None:
        """Even a saved run goes to the shelf, since a later experiment may take its place in the file."""
        version = _version(self._session.status)
        if self._session.unsaved:
            self._host.worksheet.mark_unsaved()  # Closing must still ask, once another run is on show.

        def shelved() -> None:
            self._shelved = version
            self.shelve(then)  # More may have been done meanwhile.

        if version == self._shelved:
            self.mark_spare()
            then()
        else:
            self._host.shelf.freeze(shelved)

    def _take_up(self) -> None:
        """The run of a file that was opened becomes the student's, if the lab has a place for it."""
        worksheet, lab = self._host.worksheet, self._lab
        if lab is None:
            return
        places = [half for step in reversed(lab.steps) for half in step.half_steps if half.students]
        offered = worksheet.experiment
        if offered and any(offered is each for each in map(self._latest_at, places)):
            return
        place = next((half for half in places if offered and self._fits(half.start, offered.snapshot)), None)
        if offered and place and (offered.serial in self._serials.values() or not self._is_labs(lab, offered.snapshot)):
            self._latest[place.students] = offered
        else:
            worksheet.experiment = next(filter(None, map(self._latest_at, places)), None)

    def _latest_at(self, half_step: HalfStep) -> Status | None:
        return self._latest[half_step.students] if self.latest(half_step) else None

    def _is_labs(self, lab: Lesson, snapshot: Snapshot) -> bool:
        """A file saved before the student's part may hold one of the lab's own runs, of the same preset and seed."""
        answered = lab.steps[: Answers(lab, self._host.worksheet).furthest() + 1]
        if any(half.students for step in answered for half in step.half_steps):
            return False
        own = [half for step in lab.steps for half in step.half_steps if not half.students]
        return any(self._fits(half.start, snapshot) and _looks_made_by(half, snapshot) for half in own)

    def _fits(self, start: Start | None, snapshot: Snapshot) -> bool:
        wanted = (start.preset, start.seed_for(self.seed)) if isinstance(start, StartPreset) else None
        return wanted == (snapshot.preset, snapshot.seed)


def _looks_made_by(half_step: HalfStep, snapshot: Snapshot) -> bool:
    moves, branches = half_step.moves, snapshot.branches
    return (
        [branch.name for branch in branches[1:]] == [move.name for move in moves if isinstance(move, StartBranch)]
        and max(branch.last_step for branch in branches) in [move.step for move in moves if isinstance(move, RunTo)]
        and any(branch.log.changes for branch in branches) == any(isinstance(move, ChangeSettings) for move in moves)
    )


def _version(status: Status | None) -> tuple[int, int] | None:
    return (status.serial, status.revision) if status else None
