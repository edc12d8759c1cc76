"""The mouse and the touchpad in time charts."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from evogui.plots.data import Pointer
from evogui.plots.placing import Placed
from evogui.plots.zooming import Interval
from evogui.widgets.exploring.time_link import TimeLink
from evogui.widgets.timers import timer

_NOTCH = 120
"""One click of a wheel, in Qt's eighths of a degree. Touchpads send fractions of it."""
_NOTCH_ZOOM, _NOTCH_PAN = 1.4, 0.1
_SHIFT = Qt.KeyboardModifier.ShiftModifier


@dataclass
class _Drag:
    chart: Placed
    start: QPointF
    latest: QPointF
    pans: bool
    moved: bool = False


class TimeGestures(QObject):
    """A drag zooms to a stretch or, once zoomed, pans. Scrolling and pinching zoom, and scrolling sideways pans."""

    clicked = Signal(object)
    """Carries the `Pointer` of a press that became neither a drag nor a double click."""

    def __init__(self, widget: QWidget, link: TimeLink, chart_at: Callable[[QPointF], Placed | None]) -> None:
        super().__init__(widget)
        self._widget, self._link, self._chart_at = widget, link, chart_at
        self._drag: _Drag | None = None
        self._click: Pointer | None = None
        self._waiting = timer(self, QApplication.doubleClickInterval(), lambda: self.clicked.emit(self._click), True)
        widget.installEventFilter(self)

    @property
    def dragging(self) -> bool:
        return self._drag is not None and self._drag.moved

    @property
    def marked(self) -> Interval | None:
        """The stretch that a drag is choosing."""
        drag = self._drag
        if drag is None or drag.pans or not drag.moved:
            return None
        axis = drag.chart.chart.x
        low, high = sorted(
            min(max(_step_at(drag.chart, end), axis.low), axis.high) for end in (drag.start, drag.latest)
        )
        return low, high

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            return self._mouse(event)
        if isinstance(event, QWheelEvent | QNativeGestureEvent) and (chart := self._chart_at(event.position())):
            about = _step_at(chart, event.position(), self._link.span and self._link.stretch)
            whole = chart.chart.x.low, chart.chart.x.high
            if isinstance(event, QWheelEvent):
                self._scroll(event, about, whole)
            elif event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self._link.zoom(max(1 + event.value(), 0.1), about, whole)
            elif event.gestureType() == Qt.NativeGestureType.SmartZoomNativeGesture:
                self._link.show_all()
            event.accept()
            return True
        return False

    def _scroll(self, event: QWheelEvent, about: float, whole: Interval) -> None:
        across, up = event.angleDelta().x() / _NOTCH, event.angleDelta().y() / _NOTCH
        if abs(across) > abs(up) or event.modifiers() & _SHIFT:
            low, high = self._link.stretch
            self._link.pan(-max(across, up, key=abs) * _NOTCH_PAN * (high - low))
        elif up:
            self._link.zoom(_NOTCH_ZOOM ** min(max(up, -10), 10), about, whole)

    def _mouse(self, event: QMouseEvent) -> bool:
        at, kind, drag = event.position(), event.type(), self._drag
        if kind == QEvent.Type.MouseMove:
            if drag:
                self._move(drag, at)
            return False
        if event.button() != Qt.MouseButton.LeftButton:
            return False
        if kind == QEvent.Type.MouseButtonRelease:
            if drag:
                self._release(drag)
            return drag is not None
        if (chart := self._chart_at(at)) is None:
            return False
        self._waiting.stop()
        if kind == QEvent.Type.MouseButtonDblClick:
            self._link.show_all()
        else:
            self._drag = _Drag(chart, at, at, self._link.span is not None and not event.modifiers() & _SHIFT)
        return True

    def _move(self, drag: _Drag, to: QPointF) -> None:
        drag.moved = drag.moved or abs(to.x() - drag.start.x()) >= QApplication.startDragDistance()
        if drag.moved:
            if drag.pans:
                low, high = self._link.stretch
                self._link.pan((drag.latest.x() - to.x()) / drag.chart.box.width * (high - low))
            else:
                self._widget.update()
            drag.latest = to

    def _release(self, drag: _Drag) -> None:
        marked, self._drag = self.marked, None
        if marked:
            self._link.tried.add("zoom")
            self._link.show(marked)
        elif not drag.moved:
            self._click = drag.chart.pointer(drag.start.x(), drag.start.y())
            if self._link.span:
                self._waiting.start()  # A second click would mean "show all", and must not move the run.
            else:
                self.clicked.emit(self._click)
        self._widget.update()


def _step_at(chart: Placed, position: QPointF, stretch: Interval | None = None) -> float:
    """`stretch` overrules the chart's axis, since several gestures may come between two paints."""
    low, high = stretch or (chart.chart.x.low, chart.chart.x.high)
    return low + (high - low) * (position.x() - chart.box.left) / chart.box.width
