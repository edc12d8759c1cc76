"""The GUI thread's handle on the run. Every method returns at once, and the worker obeys them in order."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from time import monotonic, sleep

from PySide6.QtCore import QObject, Qt, Signal

from evocore.kernels.crew import Crew
from evocore.model.catalogue import preset_of
from evocore.model.frame import Frame
from evocore.model.presets import Preset
from evocore.model.settings import Settings
from evocore.runs.run import Run
from evocore.runs.snapshot import Snapshot
from evocore.runs.snapshot.reading import read_snapshot
from evocore.runs.threshold import Threshold
from evogui.engine.open_runs import OpenRuns, Status
from evogui.engine.worker import FRAME_SECONDS, Kind, Motion, Request, Worker
from evogui.widgets.timers import timer

Then = Callable[[], object] | None
"""Called on the GUI thread once the work is done and on show. Not called if it failed or was abandoned."""
Failed = Callable[[Exception], object] | None
CATCH_UP_SECONDS = 0.2


class Session(QObject):
    run_replaced = Signal()
    """Another run is on show. Comes before its first `frame_changed`."""
    frame_changed = Signal(object)
    """Carries the new `frame`. It also comes when the comparison changes."""
    status_changed = Signal()
    """Anything changed: the frame, the branches, `playing`, `speed`, `settled` or `unsaved`."""
    threshold_changed = Signal()
    threshold_met = Signal(Threshold)
    failed = Signal(Exception)

    def __init__(self, parent: QObject | None = None, threads: int | None = None) -> None:
        super().__init__(parent)
        self.status: Status | None = None
        self.playing = False
        self.speed: float | None = None
        """Steps a second; None is flat out."""
        self.settled = True
        """Everything asked for has been done, and `frame` shows it."""
        self.waiting = ""
        """What the worker is busy with, in words, if it is not playing."""
        self.threshold: Threshold | None = None
        """Where `play` stops by itself."""
        self._motion: Motion | None = None
        self._saved: tuple[int, int] | None = None
        self._when_settled: list[Callable[[], object]] = []
        self._worker = Worker(threads)
        # A timer pulls the latest frame. A signal for each step would swamp the GUI thread.
        self._timer = timer(self, round(1000 * FRAME_SECONDS), self._pull)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._closed = False

    @property
    def frame(self) -> Frame | None:
        """None until the first run has begun."""
        return self.status.frame if self.status else None

    @property
    def snapshot(self) -> Snapshot | None:
        """The whole run, as of `frame`. Any thread may use it."""
        return self.status.snapshot if self.status else None

    @property
    def branches(self) -> tuple[str, ...]:
        return tuple(branch.name for branch in self.status.snapshot.branches) if self.status else ()

    @property
    def unsaved(self) -> bool:
        return self.status is not None and (self.status.serial, self.status.revision) != self._saved

    def mark_saved(self, status: Status | None = None) -> None:
        """The run as of `status`, or as of now, may be replaced or closed without a question."""
        status = status or self.status
        if status and self.status and status.serial == self.status.serial:
            self._saved = (status.serial, status.revision)
            self.status_changed.emit()

    def mark_unsaved(self) -> None:
        self._saved = None
        self.status_changed.emit()

    def start(
        self,
        preset: str | Preset,
        seed: int = 1,
        settings: Mapping[str, object] | Settings | None = None,
        then: Then = None,
    ) -> None:
        """Like `open`, it replaces the run without asking. `Document.replace` asks."""
        self.replace(lambda crew: Run.start(preset, seed, settings, crew), "Preparing the first population…", then)

    def open(self, source: Path | Snapshot | Callable[[], Snapshot], then: Then = None, failed: Failed = None) -> None:
        """If it cannot be opened, the run on show is untouched. A function is called on the worker's thread."""
        self.replace(lambda crew: Run(_snapshot_of(source), crew), "Opening…", then, failed)

    def replace(self, make: Callable[[Crew], Run], waiting: str, then: Then = None, failed: Failed = None) -> None:
        self._worker.abandon("step", "seek", "replace")
        self.stop_at(None)
        self._submit(Request(lambda: self._worker.replace(make(self._worker.crew)), "replace", waiting, then, failed))

    def play(self) -> None:
        threshold = self.threshold
        self._move(Motion(then=partial(self._meet, threshold) if threshold else None, threshold=threshold))

    def stop_at(self, threshold: Threshold | None) -> None:
        """From now on `play` pauses at the first step that meets it. It holds until then, or until another run."""
        if threshold != self.threshold:
            self.threshold = threshold
            if self.playing and self._motion and self._motion.until is None:
                self.play()
            self.threshold_changed.emit()

    def run_to(self, step: int, then: Then = None, flat_out: bool = False) -> None:
        """Play until `step` and pause there. `then` is not called if something else pauses it first."""
        self._move(Motion(step, flat_out, then))

    def pause(self) -> None:
        """The step in hand is dropped."""
        self._worker.abandon("step")
        self._move(None)

    def toggle(self) -> None:
        (self.pause if self.playing else self.play)()

    def step(self, count: int = 1, then: Then = None) -> None:
        self._halt(lambda runs: runs.advance(count), "step", "Taking a step…", then)

    def seek(self, step: int, then: Then = None, exact: bool = True) -> None:
        """Pause at an earlier or later step of the branch. Unless `exact`, at the nearest checkpoint."""
        self._worker.abandon("step", "seek")
        self._halt(lambda runs: runs.seek(step, exact), "seek", f"Replaying up to step {step}…", then)

    def stop_waiting(self) -> None:
        """Abandon everything that has been asked for and is not yet done."""
        self._worker.abandon("quick", "step", "seek", "replace")
        self.pause()

    def set_speed(self, steps_a_second: float | None) -> None:
        self.speed = steps_a_second
        self._worker.set_speed(steps_a_second)
        self.status_changed.emit()

    def change(self, /, **values: object) -> None:
        """Give live settings new values from the next step on. In the past, this starts a branch.

        It is meant for the run on show, and is dropped if another takes its place first.
        """
        serial = self.status and self.status.serial
        self.edit(lambda runs: runs.run.change(**values) if runs.serial == serial else None)

    def fork(self, name: str | None = None) -> None:
        self.edit(lambda runs: runs.run.fork(name))

    def switch(self, branch: str) -> None:
        self.edit(lambda runs: runs.run.switch(branch))

    def rename(self, old: str, new: str) -> None:
        self.edit(lambda runs: runs.rename(old, new))

    def delete(self, branch: str) -> None:
        self.edit(lambda runs: runs.delete(branch))

    def describe(self, title: str, notes: str) -> None:
        def write(runs: OpenRuns) -> None:
            runs.run.title, runs.run.notes = title, notes

        self.edit(write)

    def compare(self, branches: Iterable[str], then: Then = None) -> None:
        """Show these branches beside the present one, at its step."""
        names = list(branches)
        self.edit(lambda runs: runs.compare(names), then, "Bringing the branches to one step…")

    def compare_with(self, source: Path | Snapshot | Callable[[], Snapshot], label: str, then: Then = None) -> None:
        self.edit(lambda runs: runs.invite(_snapshot_of(source), label), then, "Opening…")

    def move_together(self, together: bool) -> None:
        """Whether playing, stepping and seeking move all that is compared, or only the present branch."""
        self.edit(lambda runs: setattr(runs, "together", together))

    def stop_comparing(self) -> None:
        self.edit(OpenRuns.stop_comparing)

    def edit(self, action: Callable[[OpenRuns], object], then: Then = None, waiting: str = "") -> None:
        """Call `action` on the worker's thread between two steps."""
        self.on_worker(lambda: action(self._worker.runs), then, waiting)

    def on_worker(self, action: Callable[[], object], then: Then = None, waiting: str = "") -> None:
        self._submit(Request(action, "quick", waiting, then))

    def when_settled(self, then: Callable[[], object]) -> None:
        """Call `then` as soon as everything asked for so far is on show, which may be now."""
        if self.settled:
            then()
        else:
            self._when_settled.append(then)

    def catch_up(self, otherwise: Then = None) -> bool:
        """Wait a moment for everything asked for to be on show. If that is too short, call `otherwise` once it is."""
        deadline = monotonic() + CATCH_UP_SECONDS
        while not self.settled and not self._closed and monotonic() < deadline:
            sleep(0.001)
            self._pull()
        if otherwise and not self.settled:
            self.when_settled(otherwise)
        return self.settled

    def close(self) -> None:
        self._closed = True
        self._timer.stop()
        self._worker.close()

    def _move(self, motion: Motion | None) -> None:
        self.playing, self._motion = motion is not None, motion
        self.on_worker(lambda: self._worker.move(motion))

    def _meet(self, threshold: Threshold) -> None:
        if threshold is self.threshold:
            self.stop_at(None)
            self.threshold_met.emit(threshold)

    def _halt(self, action: Callable[[OpenRuns], object], kind: Kind, waiting: str, then: Then) -> None:
        def halted() -> None:
            self._worker.move(None)
            action(self._worker.runs)

        self.playing = False
        self._submit(Request(halted, kind, waiting, then))

    def _submit(self, request: Request) -> None:
        self.settled, self.waiting = False, self.waiting or request.waiting
        self._worker.submit(request)
        if not (self._timer.isActive() or self._closed):
            self._timer.start()
        self.status_changed.emit()

    def _pull(self) -> None:
        news, before = self._worker.news(), self.status
        flags = (self.playing, self.settled, self.waiting)
        self.status, self.settled = news.status, news.serving is None
        self.waiting = news.serving.waiting if news.serving else ""
        if self.settled:
            self.playing = news.playing
            if not self.playing:
                self._timer.stop()  # The worker has nothing more to say until it is asked.
        if news.status and news.status is not before:
            self._announce(before, news.status)
        if news.status is not before or flags != (self.playing, self.settled, self.waiting):
            self.status_changed.emit()
        for work, error in news.outcomes:
            if error:
                ((isinstance(work, Request) and work.failed) or self.failed.emit)(error)
            elif work.then:
                work.then()
        while self.settled and self._when_settled:
            self._when_settled.pop(0)()

    def _announce(self, before: Status | None, status: Status) -> None:
        if before is None or before.serial != status.serial:
            self._saved = (status.serial, 0)
            self.run_replaced.emit()
            if before is None or before.frame.preset != status.frame.preset:
                self.set_speed(preset_of(status.frame).pace)
        if before is None or _looks(before) != _looks(status):
            self.frame_changed.emit(status.frame)


def _looks(status: Status) -> object:
    """Equal for two statuses that would be drawn alike."""
    frames = (status.frame, *status.compared)
    return status.labels, [(f.lineage, f.branch, f.step, f.last_step, id(f.changes)) for f in frames]


def _snapshot_of(source: Path | Snapshot | Callable[[], Snapshot]) -> Snapshot:
    if isinstance(source, Snapshot):
        return source
    return read_snapshot(source) if isinstance(source, Path) else source()
