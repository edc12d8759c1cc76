"""“Is that just this seed?” Keeps a band of other seeds behind the run, however that goes on."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from evocore.kernels.crew import Crew
from evocore.model.experiment import Progress
from evocore.model.frame import Change, Frame
from evogui.engine.reruns import OTHER_SEEDS, Reruns
from evogui.services.jobs import Job, Jobs
from evogui.services.session import Session
from evogui.widgets.view_grid import ViewGrid

SEEDS_HELP = f"Evolve {OTHER_SEEDS} more seeds with the same settings and changes, as a band behind each curve."


class OtherSeeds(QObject):
    changed = Signal()
    """`shown` has changed."""

    def __init__(self, session: Session, jobs: Jobs, views: ViewGrid) -> None:
        super().__init__(session)
        self._session, self._jobs, self._views = session, jobs, views
        self.shown = False
        self._growing = self._announced = False
        self._reruns = Reruns()
        self._aim: Frame | None = None
        """The farthest that the reruns were sent."""
        self._frames: list[Frame] = []
        self._job: Job | None = None
        session.run_replaced.connect(lambda: self.show(False))
        session.status_changed.connect(self._follow)

    def show(self, shown: bool) -> None:
        self.shown = self._growing = shown
        self._forget()
        self._follow()
        self.changed.emit()

    def _model(self) -> Frame | None:
        """The band stands behind the first run of a comparison."""
        status = self._session.status
        return (status.compared or [status.frame])[0] if status else None

    def _forget(self) -> None:
        job, self._job = self._job, None
        if job:
            job.cancel()
        self._reruns, self._aim, self._frames = Reruns(), None, []
        self._draw()

    def _follow(self) -> None:
        if not self.shown or (model := self._model()) is None:
            return
        if self._aim and _past(model, self._aim.last_step) != _past(self._aim, self._aim.last_step):
            if not self._growing:
                self.show(False)
                return
            self._forget()
        self._draw()
        if self._job and not self._announced and not self._session.playing:
            self._job.cancel()  # It goes on with a progress bar.
        elif self._growing and not self._job and (not self._frames or self._frames[0].step < model.last_step):
            self._grow(model)

    def _grow(self, model: Frame) -> None:
        assert self._session.snapshot is not None
        reruns, snapshot = self._reruns, replace(self._session.snapshot, branch=model.branch)
        newest: list[list[Frame]] = []

        def work(crew: Crew, progress: Progress) -> None:
            for frames in reruns.follow(snapshot, crew):
                newest[:] = [frames]
                progress(frames[0].step, model.last_step)

        def take() -> None:
            if job is self._job and newest:
                self._frames = newest[0]
                self._draw()

        def ended() -> None:
            if job is self._job:
                take()
                stopped = announced if job.cancelled else not finished
                self._job, self._growing = None, not stopped
                if stopped and not self._frames:
                    self.show(False)
                self._follow()

        # While it merely keeps up with a playing run, a bar would only flicker.
        announced = self._announced = not (self._frames and self._session.playing)
        if self._aim is None or model.last_step > self._aim.last_step:
            self._aim = model
        finished: list[None] = []
        job = self._job = self._jobs.start(f"Evolving {OTHER_SEEDS} other seeds…" * announced, work, finished.append)
        job.progressed.connect(take)
        job.ended.connect(ended)

    def _draw(self) -> None:
        """No farther than the branch goes."""
        model = self._model()
        end = min(model.last_step, self._frames[0].step) if model and self._frames else None
        if end != next((frame.step for frame in self._views.other_seeds), None):
            frames = [] if end is None else [replace(f, step=end, history=f.history[: end + 1]) for f in self._frames]
            self._views.show_other_seeds(frames)


def _past(frame: Frame, step: int) -> list[Change]:
    """The changes that have acted by `step`."""
    return [change for change in frame.changes if change.step < step]
