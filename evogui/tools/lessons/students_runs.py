"""The runs that a lab has handed to the student. None is lost when the lesson goes on to another."""

from collections.abc import Callable

from evocore.runs.snapshot import Snapshot
from evogui.engine.open_runs import Status
from evogui.services.host import Host
from evogui.tools.lessons.actions import Start, StartPreset


class StudentsRuns:
    def __init__(self, host: Host) -> None:
        self._host, self._session = host, host.session
        self._latest: dict[Start, Snapshot] = {}
        self._shelved: tuple[int, int] | None = None
        """The serial and revision of the run that is on the shelf as it stands."""

    def on_show(self, start: Start) -> bool:
        """Whether the run on show has the preset and the seed that `start` gives this student."""
        return self._session.snapshot is not None and self._fits(start, self._session.snapshot)

    def note(self, start: Start) -> None:
        if self._session.snapshot and self.on_show(start):
            self._latest[start] = self._session.snapshot

    def latest(self, start: Start) -> Snapshot | None:
        snapshot = self._latest.get(start)
        return snapshot if snapshot and self._fits(start, snapshot) else None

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

    def _fits(self, start: Start, snapshot: Snapshot) -> bool:
        seed = self._host.worksheet.seed or 1
        wanted = (start.preset, start.seed_for(seed)) if isinstance(start, StartPreset) else None
        return wanted == (snapshot.preset, snapshot.seed)


def _version(status: Status | None) -> tuple[int, int] | None:
    return (status.serial, status.revision) if status else None
