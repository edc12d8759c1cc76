"""The zoom and the crosshair that all time charts share."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from evogui.plots.data import Span
from evogui.plots.zooming import Interval, confined, zoomed
from evogui.widgets.timers import timer

_KEY_ZOOM = 2.0
_PLAYING_MS = 60
"""A run that moved this recently will soon move again, and its next frame can show a new zoom at no extra cost."""


class TimeLink(QObject):
    span_changed = Signal()
    step_pointed = Signal(object)
    """Carries the widget that moved the crosshair."""
    step_chosen = Signal(int)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.span: Span | None = None
        self.step: int | None = None
        """Where the crosshair is."""
        self.now = self.last = self.end = 0
        """The run's present step, its last, and the end of an axis that holds it all."""
        self.tried: set[str] = set()
        """The gestures that the user has made, and so needs no hint at."""
        self._stretch: Interval | None = None
        self._untold = False
        self._next_frame = timer(self, _PLAYING_MS, self._tell, once=True)

    @property
    def stretch(self) -> Interval:
        return self._stretch or (0, self.end)

    @property
    def in_view(self) -> Span:
        return self.span or (0, self.end)

    def follow(self, now: int, last: int, end: int) -> None:
        """The run has moved. A zoom that held the present goes along with it."""
        before, self.now, self.last, self.end = self.now, now, last, end
        if self.span:
            low, high = self.span
            along = now - min(max(now, low), high) if low <= before <= high else 0
            self.show((low + along, high + along) if along else self.stretch)
        self._tell()
        if now != before:
            self._next_frame.start()

    def show(self, stretch: Interval | None) -> None:
        self._stretch = stretch and confined(stretch, self.end)
        span = None
        if self._stretch:
            low, high = self._stretch
            span = round(low), min(round(low) + round(high - low), self.end)
        if span != self.span:
            self.span, self._untold = span, True
            if not self._next_frame.isActive():
                self._tell()

    def show_all(self) -> None:
        self.show(None)

    def zoom(self, factor: float, about: float | None = None, whole: Interval | None = None) -> None:
        """By default about the crosshair, or else the present if it is in view. Never into steps yet to come.

        `whole` is what a chart shows unzoomed, if that is less than the whole run.
        """
        low, high = self._stretch or (whole if whole and factor > 1 else self.stretch)
        if about is None:
            about = next((at for at in (self.step, self.now) if at is not None and low <= at <= high), (low + high) / 2)
        self.tried.add("zoom")
        self.show(zoomed((low, high), factor, min(about, self.last)))

    def zoom_in(self) -> None:
        self.zoom(_KEY_ZOOM)

    def zoom_out(self) -> None:
        self.zoom(1 / _KEY_ZOOM)

    def pan(self, steps: float) -> None:
        if self.span:
            self.tried.add("pan")
            self.show((self.stretch[0] + steps, self.stretch[1] + steps))

    def point(self, step: int | None, source: QWidget) -> None:
        if step != self.step:
            self.step = step
            self.step_pointed.emit(source)

    def choose(self, step: int) -> None:
        if 0 <= step <= self.last:
            self.step_chosen.emit(step)

    def _tell(self) -> None:
        if self._untold:
            self._untold = False
            self.span_changed.emit()
