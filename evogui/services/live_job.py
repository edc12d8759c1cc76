"""Background work that has something to show before it ends."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import count
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from evocore.kernels.crew import Crew
from evocore.model.experiment import Progress
from evogui.services.jobs import Job, Jobs

T = TypeVar("T")
WishT = TypeVar("WishT")


class LiveJob(QObject, Generic[T]):
    """Runs one piece of work at a time off the GUI thread. Results that come faster than they are shown are skipped."""

    changed = Signal()
    """There is a new `latest`, or the work has ended."""

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self.latest: T | None = None
        self._jobs = jobs
        self._job: Job | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(self, results: Callable[[Crew], Iterable[T]]) -> None:
        """Forget the work in hand, and call `results` on another thread."""

        def drain(crew: Crew, report: Callable[[T], None]) -> None:
            for result in results(crew):
                report(result)

        self.start_reporting(drain)

    def start_reporting(self, task: Callable[[Crew, Callable[[T], None]], object]) -> None:
        """Like `start`, for work that hands each result to a callback. Once stopped, that raises `Cancelled`."""
        self.clear()
        newest: list[T] = []
        reports = count(1)

        def work(crew: Crew, progress: Progress) -> None:
            def report(result: T) -> None:
                newest[:] = [result]
                progress(next(reports), 0)

            task(crew, report)

        def deliver(ended: bool) -> None:
            if job is self._job:
                self.latest, self._job = next(iter(newest), None), None if ended else job
                self.changed.emit()

        job = self._job = self._jobs.start("", work)
        job.progressed.connect(lambda: deliver(False))
        job.ended.connect(lambda: deliver(True))

    def stop(self) -> None:
        """`latest` stays."""
        if self._job:
            self._job.cancel()
            self._job = None

    def clear(self) -> None:
        self.stop()
        self.latest = None


class Chaser(LiveJob[T], Generic[WishT, T]):
    """Keeps up with a drag or a running simulation by skipping to the newest wish, but never before one is shown."""

    def __init__(self, parent: QObject, jobs: Jobs, results: Callable[[WishT, Crew], Iterable[T]]) -> None:
        super().__init__(parent, jobs)
        self.result: T | None = None
        self.result_of: WishT | None = None
        self._results = results
        self._wanted: WishT | None = None
        self._in_hand: WishT | None = None
        self.changed.connect(self._receive)

    def want(self, wish: WishT | None) -> None:
        self._wanted = wish
        if wish is None:
            self.clear()
            self.result = self.result_of = None
        elif self.latest or not self.busy:
            self._in_hand = wish
            self.start(partial(self._results, wish))

    def _receive(self) -> None:
        if self.latest:
            self.result, self.result_of = self.latest, self._in_hand
            if self._in_hand is not self._wanted:
                self.want(self._wanted)
