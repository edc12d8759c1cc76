"""The runs that a lab has handed to the student. None is lost when the lesson goes on to another."""

from collections.abc import Callable

from evocore.runs.run import DEFAULT_SEED
from evocore.runs.snapshot import Snapshot
from evogui.engine.open_runs import Status
from evogui.services.host import Host
from evogui.tools.lessons.actions import Start, StartPreset
from evogui.tools.lessons.lesson import HalfStep


class StudentsRuns:
    def __init__(self, host: Host) -> None:
        self._host, self._session = host, host.session
        self._latest: dict[str, Snapshot] = {}
        self._serials: dict[str, int] = {}
        self._shelved: tuple[int, int] | None = None
        """The serial and revision of the run that is on the shelf as it stands."""

    @property
    def seed(self) -> int:
        """The personal seed. A name can be removed in mid-lab."""
        return DEFAULT_SEED if (seed := self._host.worksheet.seed) is None else seed

    def on_show(self, half_step: HalfStep) -> bool:
        """Whether the run on show has the preset and the seed that `half_step` gives this student."""
        return self._session.snapshot is not None and self._fits(half_step.start, self._session.snapshot)

    def note(self, half_step: HalfStep, worked: bool) -> None:
        """The student is at `half_step`."""
        if (status := self._session.status) and self.on_show(half_step):
            self._serials[half_step.students] = status.serial
            if worked:
                self._latest[half_step.students] = status.snapshot

    def still_on_show(self, half_step: HalfStep) -> bool:
        """Whether the run on show is the very one that the student last had there."""
        status = self._session.status
        return status is not None and self._serials.get(half_step.students) == status.serial

    def latest(self, half_step: HalfStep) -> Snapshot | None:
        snapshot = self._latest.get(half_step.students)
        return snapshot if snapshot and self._fits(half_step.start, snapshot) else None

    def mark_shelved(self) -> None:
        self._shelved = _version(self._session.status)

    def shelve(self, then: Callable[[], object]) -> None:
        """Even a saved run goes to the shelf, since the next save may put another run into its file."""
        version = _version(self._session.status)

        def shelved() -> None:
            self._shelved = version
            self.shelve(then)  # More may have been done meanwhile.

        if version == self._shelved:
            then()
        else:
            self._host.shelf.freeze(shelved)

    def _fits(self, start: Start | None, snapshot: Snapshot) -> bool:
        wanted = (start.preset, start.seed_for(self.seed)) if isinstance(start, StartPreset) else None
        return wanted == (snapshot.preset, snapshot.seed)


def _version(status: Status | None) -> tuple[int, int] | None:
    return (status.serial, status.revision) if status else None
