"""Work done off the GUI thread, beside the run: saving, exporting, evaluating, sweeping."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from evocore.base.errors import Cancelled
from evocore.kernels.crew import Crew
from evocore.model.experiment import Progress
from evogui.plots.turns import give_way
from evogui.widgets.notices import Notice, Notices
from evogui.widgets.timers import timer

T = TypeVar("T")

POLL_MS = 30
QUIET_SECONDS = 0.3
"""A job that ends sooner shows no notice."""
MAX_JOBS = 8


class Job(QObject):
    """Its signals come on the GUI thread. `ended` comes however it ended, after its callback."""

    progressed = Signal(int, int)
    cancelling = Signal()
    ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.crew = Crew()
        self.progress = (0, 0)
        self.cancelled = False

    def cancel(self) -> None:
        """After this neither callback is called."""
        self.cancelled = True
        self.cancelling.emit()
        self.crew.cancel()

    def report(self, done: int, total: int) -> None:
        self.progress = (done, total)
        self.crew.check()
        give_way()


@dataclass
class _Entry:
    job: Job
    future: Future[Any]
    label: str
    cancellable: bool
    done: Callable[[Any], object] | None
    failed: Callable[[Exception], object]
    began: float
    notice: Notice | None = None
    reported: tuple[int, int] = (0, 0)


class Jobs(QObject):
    failed = Signal(Exception)

    def __init__(self, parent: QObject, notices: Notices) -> None:
        super().__init__(parent)
        self._notices = notices
        self._entries: list[_Entry] = []
        self._pool = ThreadPoolExecutor(MAX_JOBS, thread_name_prefix="evogui-job")
        self._files = ThreadPoolExecutor(1, thread_name_prefix="evogui-files")
        self._closed = False
        self._timer = timer(self, POLL_MS, self._poll)

    @property
    def busy(self) -> bool:
        return bool(self._entries)

    def start(
        self,
        label: str,
        work: Callable[[Crew, Progress], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
    ) -> Job:
        """Run `work` on another thread with a crew of its own; then call `done` or `failed` on the GUI thread.

        With a `label`, the window shows progress and Cancel. Without `failed`, it shows the error.
        """
        job = Job()

        def with_crew() -> T:
            with job.crew:
                return work(job.crew, job.report)

        return self._submit(self._pool, job, label, with_crew, done, failed)

    def on_disk(
        self,
        label: str,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
    ) -> Job:
        """Like `start`, for short file work. Such jobs run in order and always finish, even on closing."""
        return self._submit(self._files, Job(), label, work, done, failed)

    def export(self, path: Path, write: Callable[[Crew, Progress], object]) -> Job:
        """`start`, for work that writes `path`."""
        return self.start(f"Exporting {path.name}…", write, lambda _: self._notices.say(f"Exported {path.name}."))

    def wait_for_disk(self) -> None:
        """Block until all that was given to `on_disk` is done."""
        self._files.submit(lambda: None).result()

    def _submit(
        self,
        pool: ThreadPoolExecutor,
        job: Job,
        label: str,
        work: Callable[[], T],
        done: Callable[[T], object] | None,
        failed: Callable[[Exception], object] | None,
    ) -> Job:
        if not self._closed:
            future, cancellable = pool.submit(work), pool is self._pool
            self._entries.append(_Entry(job, future, label, cancellable, done, failed or self.failed.emit, monotonic()))
            self._timer.start()
        return job

    def _poll(self) -> None:
        for entry in list(self._entries):
            finished = entry.future.done()
            self._show_progress(entry, finished)
            if finished and not self._closed:
                self._entries.remove(entry)
                self._finish(entry)
        if not self._entries:
            self._timer.stop()

    def _show_progress(self, entry: _Entry, finished: bool) -> None:
        if entry.label and not entry.notice and not finished and monotonic() - entry.began > QUIET_SECONDS:
            answers = {"Cancel": entry.job.cancel} if entry.cancellable else {}
            entry.notice = self._notices.offer(entry.label, answers, dismissible=False)
            entry.notice.bar.show()
        done, total = entry.job.progress
        if entry.notice and isValid(entry.notice):
            entry.notice.bar.setMaximum(total)
            entry.notice.bar.setValue(done)
            if finished or entry.job.cancelled:
                entry.notice.dismiss()
        if (done, total) != entry.reported:
            entry.reported = (done, total)
            entry.job.progressed.emit(done, total)

    def _finish(self, entry: _Entry) -> None:
        error = entry.future.exception()
        if not (entry.job.cancelled or isinstance(error, Cancelled)):
            if isinstance(error, Exception):
                entry.failed(error)
            elif entry.done:
                entry.done(entry.future.result())
        entry.job.ended.emit()
        entry.job.deleteLater()  # Its listeners refer to it through Qt, where the garbage collector cannot see.

    def close(self) -> None:
        """Cancel what can be cancelled, and wait for every thread."""
        self._closed = True
        self._timer.stop()
        for entry in self._entries:
            entry.job.cancel()
        self._entries.clear()
        self._pool.shutdown(cancel_futures=True)
        self._files.shutdown()
