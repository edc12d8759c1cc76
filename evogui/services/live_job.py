"""Background work that has something to show before it ends."""

from collections.abc import Callable, Iterable
from itertools import count
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from evocore.kernels.crew import Crew
from evocore.model.experiment import Progress
from evogui.services.jobs import Job, Jobs

T = TypeVar("T")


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
