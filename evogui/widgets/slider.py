"""A slider that jumps to where it is clicked and can carry marks, and the values that its stops stand for."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPalette, QPen, QWheelEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QSlider

from evocore.model.settings import SettingInfo

DECADE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
"""Round numbers that lie about evenly on a logarithmic scale."""
LINEAR_STOPS = 150


def log_stops(low: float, high: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = (float(f"{digits}e{power}") for power in powers for digits in DECADE)
    return [value for value in values if low <= value <= high]


def setting_stops(info: SettingInfo, marked: float) -> list[float]:
    """Round values in rising order, always with both limits and `marked`."""
    low, high = info.low or 0, info.high or 0
    if info.log_from:
        values = log_stops(info.log_from, high)
    else:
        digits = -math.ceil(math.log10((high - low) / LINEAR_STOPS))
        values = [round(low + index * 10.0**-digits, digits) for index in range(LINEAR_STOPS)]
    kept = (value for value in (low, high, marked, *values) if low <= value <= high)
    return sorted({round(value) if info.kind is int else float(value) for value in kept})


def nearest_stop(stops: Sequence[float], value: float) -> int:
    above = min(bisect_left(stops, value), len(stops) - 1)
    return min((max(above - 1, 0), above), key=lambda index: abs(stops[index] - value))


class Slider(QSlider):
    """`valueChanged` comes only from the user; the program uses `show_value`."""

    def __init__(self, name: str, maximum: int = 0) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.marks: Iterable[int] = ()
        self.setAccessibleName(name)
        self.setMaximum(maximum)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_value(self, value: int, maximum: int | None = None) -> None:
        """Leaves the handle alone while it is held."""
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setMaximum(self.maximum() if maximum is None else maximum)
            self.setValue(value)
            self.blockSignals(False)

    def span(self) -> int:
        """The value at the right-hand end of the track."""
        return max(1, self.maximum())

    def _radius(self) -> float:
        return self.fontMetrics().height() * 0.42

    def point(self, value: float) -> QPointF:
        inset = self._radius() + 3
        return QPointF(inset + (self.width() - 2 * inset) * value / self.span(), self.height() / 2)

    def value_at(self, x: float) -> int:
        left, right = self.point(0).x(), self.point(self.span()).x()
        return max(0, min(self.maximum(), round((x - left) / max(1, right - left) * self.span())))

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().height() * 8, round(2 * self._radius()) + 7)

    def minimumSizeHint(self) -> QSize:
        return QSize(self.fontMetrics().height() * 3, self.sizeHint().height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            if abs(event.position().x() - self.point(self.value()).x()) > self._radius():
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setValue(self.value_at(event.position().x()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the panel must not change the run.

    def mark_colour(self) -> QColor:
        return QApplication.palette().placeholderText().color()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, radius, handle = QApplication.palette(), self._radius(), self.point(self.value())
        group = QPalette.ColorGroup.Active if self.isEnabled() else QPalette.ColorGroup.Disabled
        accent = colours.color(group, QPalette.ColorRole.Accent)
        faint = QColor(accent)
        faint.setAlphaF(0.3)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

            def line(start: QPointF, end: QPointF, colour: QColor, width: float) -> None:
                painter.setPen(QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
                painter.drawLine(start, end)

            line(self.point(0), self.point(self.span()), colours.mid().color(), radius * 0.6)
            if self.span() > self.maximum():
                line(self.point(0), self.point(self.maximum()), faint, radius * 0.6)
            line(self.point(0), handle, accent, radius * 0.6)
            for mark in self.marks:
                reach = QPointF(0, radius + 1)
                line(self.point(mark) - reach, self.point(mark) + reach, self.mark_colour(), 2)
            if self.hasFocus():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faint)
                painter.drawEllipse(handle, radius + 3, radius + 3)
            painter.setPen(QPen(accent, 2))
            painter.setBrush(accent if self.hasFocus() else colours.base())
            painter.drawEllipse(handle, radius - 1, radius - 1)
