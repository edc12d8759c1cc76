"""The window's run, for as long as it is a lesson's own work and none of the user's."""

from collections.abc import Callable
from dataclasses import replace

from evocore.base.errors import Cancelled
from evocore.kernels.crew import Crew
from evocore.runs import checkpoints
from evocore.runs.run import Run
from evocore.runs.snapshot import Snapshot
from evogui.engine.open_runs import OpenRuns, Status
from evogui.services.session import Session
from evogui.tools.lessons.actions import Move, RunTo, Start

MAX_KEPT = 12
KEPT_BYTES = 8 * 10**6
"""For the checkpoints of each kept run."""


class LessonRun:
    """A lesson can always make its own run again, so the window need not ask before discarding it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.start: Start | None = None
        self.serial = 0
        """That of the run which `start` made."""
        self.moves_made = 0
        self.personal_seed = 1
        """As it was when the run began."""
        self._left: Status | None = None
        """As the last move left it. None once a move was made on top of the user's changes."""
        self._heading_for = 0
        self._kept: dict[tuple[Start, int], Snapshot] = {}
        session.status_changed.connect(self._claim)

    @property
    def intact(self) -> bool:
        """It holds no work of the user's, who may have looked around in it."""
        left, now = self._left, self._session.status
        if left is None or now is None or _work(left) != _work(now):
            return False
        pairs = zip(left.snapshot.branches, now.snapshot.branches, strict=True)
        return all(branch.last_step <= max(before.last_step, self._heading_for) for before, branch in pairs)

    @property
    def untouched(self) -> bool:
        """It stands exactly as the last move left it."""
        return self.intact and not self._heading_for and _pose(self._left) == _pose(self._session.status)

    def begin(self, start: Start, moves: tuple[Move, ...], personal_seed: int, then: Callable[[], object]) -> None:
        """Replace the run, without asking, by `start` and as many of `moves` as can be had at once."""
        if personal_seed != self.personal_seed:
            self.personal_seed, self.start, self._kept = personal_seed, None, {}
        made = max((count for kept, count in self._kept if kept is start and count <= len(moves)), default=0)
        snapshot = self._kept.get((start, made))

        def make(crew: Crew) -> Run:
            return Run(snapshot, crew) if snapshot else start.make(crew, personal_seed)

        def note(status: Status) -> None:
            self.start, self.moves_made, self._left, self._heading_for = start, made, status, 0
            self.serial = status.serial
            then()

        self._session.replace(make, "Setting up the lesson…")
        self._edit(lambda _: None, note)

    def adopt(self, start: Start, moves_made: int) -> None:
        """The run on show is what the user has made of `start` and its moves."""
        assert self._session.status is not None
        self.start, self.moves_made, self._left, self._heading_for = start, moves_made, None, 0
        self.serial = self._session.status.serial

    def make(self, move: Move, flat_out: bool, then: Callable[[], object]) -> None:
        """`then` is not called if the move fails or is paused."""
        intact = self.intact

        def note(status: Status | None) -> None:
            self.moves_made, self._left, self._heading_for = self.moves_made + 1, status, 0
            self._claim()
            then()

        def arrive() -> None:
            left, now = self._left, self._session.status
            faithful = self.intact and left and now and _line(left) == _line(now)
            note(now if faithful else None)

        def apply(runs: OpenRuns) -> None:
            assert not isinstance(move, RunTo)
            if runs.serial != self.serial:  # The user's choice of another run came first.
                raise Cancelled
            move.apply(runs)

        if isinstance(move, RunTo):
            self._heading_for = move.step
            self._session.run_to(move.step, arrive, flat_out)
        else:
            self._edit(apply, lambda status: note(status if intact else None))

    def keep(self) -> None:
        """Remember the run as it stands, so that coming back to it is instant."""
        if self.start and self._left and self.untouched:
            snapshot = self._left.snapshot
            keep = checkpoints.capacity(snapshot.present.state, KEPT_BYTES)
            branches = checkpoints.thinned(snapshot.branches, snapshot.experiment, keep)
            self._kept[self.start, self.moves_made] = replace(snapshot, branches=branches)
            self._kept = dict(list(self._kept.items())[-MAX_KEPT:])

    def _edit(self, action: Callable[[OpenRuns], object], then: Callable[[Status], object]) -> None:
        """`then` gets the status straight after `action`, without whatever the user has asked for since."""
        after = []

        def act(runs: OpenRuns) -> None:
            action(runs)
            after.append(runs.status())

        self._session.edit(act, lambda: then(after[0]), "Setting up the lesson…")

    def _claim(self) -> None:
        if self._session.unsaved and self.intact:
            self._session.mark_saved()


def _work(status: Status) -> object:
    snapshot = status.snapshot
    return status.serial, snapshot.title, snapshot.notes, [(each.name, each.log.changes) for each in snapshot.branches]


def _line(status: Status) -> object:
    return status.frame.branch, status.labels, status.together


def _pose(status: Status | None) -> object:
    return status and (_line(status), [(each.step, each.last_step) for each in status.snapshot.branches])
