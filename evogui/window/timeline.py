"""The bar along the bottom: where the run stands in its history, and the handle that rewinds it."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QColor, QHelpEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QToolTip

from evocore.model.frame import Frame
from evogui.services.other_seeds import SEEDS_HELP
from evogui.services.session import Session
from evogui.views.captions import value_text
from evogui.views.time_charts import horizon
from evogui.widgets.basic import Button, Readout, elided, em, row, tip
from evogui.widgets.slider import Slider
from evogui.widgets.timers import timer

REST_MS = 60
"""A handle that is still held settles on its exact step after resting this long."""
MAX_MARKS = 200
MAX_IN_TIP = 8
WORDY_EMS = 56


class Track(Slider):
    """It spans what the time plots do, though the handle reaches only the steps that have been taken."""

    def __init__(self) -> None:
        super().__init__("Timeline")
        self.frame: Frame | None = None
        self._length = 1

    def show_frame(self, frame: Frame, position: int) -> None:
        if self.frame is None or frame.changes is not self.frame.changes:
            steps = sorted({change.step for change in frame.changes})
            self.marks = steps[:: len(steps) // MAX_MARKS + 1]
        self.frame = frame
        self._length = horizon(frame.last_step)
        self.setPageStep(max(1, self._length // 20))
        self.show_value(position, frame.last_step)
        self.update()

    def span(self) -> int:
        return self._length

    def mark_colour(self) -> QColor:
        return QApplication.palette().linkVisited().color()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tip(self.tip_at(event.x())), self)
            return True
        return super().event(event)

    def tip_at(self, x: float) -> str:
        frame = self.frame
        near = [change for change in frame.changes if abs(self.point(change.step).x() - x) < 6] if frame else []
        if frame is None or not near:
            return "Drag to any earlier step. Changing a setting there starts a branch, and keeps the old future."
        described = frame.settings.describe()
        return "\n".join(
            f"{frame.step_name.capitalize()} {change.step}: {described[change.name].label} → {value_text(change.value)}"
            for change in near[:MAX_IN_TIP]
        )


class Timeline(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "foot")
        self._session = session
        self.position = Readout("Generation 000000 of 000000", "heading")
        self.track = Track()
        self.track.valueChanged.connect(self._moved)
        self.track.sliderReleased.connect(self._released)
        self._rest = timer(self, REST_MS, lambda: session.seek(self.track.value()), once=True)
        self._wanted: int | None = None
        self.branch = Button("main", None, "quiet", "branch", "Switch, rename or delete branches.")
        self.compare = Button("Compare", None, "quiet", "compare", "Show up to four branches or snapshots together.")
        self.freeze = Button("Freeze", None, "quiet", "freeze", "Put the run on the shelf as it stands (Ctrl+F).")
        self.seeds = Button("Other seeds", None, "quiet", "band", f"Is that just this seed? {SEEDS_HELP}")
        self.seeds.setCheckable(True)
        self.seeds.hide()  # Until there is a curve to wonder about.
        self._branch_name = ""
        layout = row(self.position, self.track, self.seeds, self.branch, self.compare, self.freeze)
        layout.setContentsMargins(14, 5, 8, 5)
        self.setLayout(layout)
        session.status_changed.connect(self._follow)

    def step_back(self) -> None:
        self.track.setValue(self.track.value() - 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()

    def fit(self) -> None:
        for button in (self.seeds, self.compare, self.freeze):
            button.set_compact(self.width() < WORDY_EMS * em(self))
        self.branch.relabel(elided(self._branch_name, self, self.width() // 5), "branch")
        self.branch.setAccessibleName(f"Branch: {self._branch_name}")

    def _moved(self, step: int) -> None:
        self._wanted = step
        dragging = self.track.isSliderDown()
        if dragging:
            self._rest.start()
        self._session.seek(step, exact=not dragging)

    def _released(self) -> None:
        if self._rest.isActive():
            self._rest.stop()
            self._session.seek(self.track.value())
        self._follow()

    def _follow(self) -> None:
        frame = self._session.frame
        if frame is None:
            return
        if self._session.settled and not self.track.isSliderDown():
            self._wanted = None
        self.track.show_frame(frame, frame.step if self._wanted is None else self._wanted)
        self.seeds.setVisible(frame.last_step > 0)
        if frame.branch != self._branch_name:
            self._branch_name = frame.branch
            self.fit()
        of_last = f" of {frame.last_step}" if frame.step < frame.last_step else ""
        self.position.show_text(f"{frame.step_name.capitalize()} {frame.step}{of_last}")
