"""A plot whose targets the keyboard can reach."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen

from evogui.plots.data import Pointer
from evogui.plots.reading import stops
from evogui.widgets.plot import PlotWidget

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
"""Directions on the screen, whose y runs downwards."""
_SIDEWAYS_COST = 3


class KeyedPlot(PlotWidget):
    """The arrow keys move a ring from target to target, as if hovering, and Enter clicks."""

    def __init__(self) -> None:
        super().__init__()
        self.ring: Pointer | None = None
        self._by_keys = False
        """The ring shows only then: Qt also hands over the focus when a page turns."""

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._by_keys = False
        super().focusOutEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._by_keys:
            self._by_keys, self.reader.ring = False, None
            self.update()
        super().mouseMoveEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        """The Tab that brought the focus here was pressed elsewhere."""
        if event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self._move_ring(self._ringed(stops(self.plot)))
        super().keyReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        every = stops(self.plot)
        here = self._ringed(every)
        if here and event.key() in ARROWS:
            self._move_ring(self._beside(here, every, ARROWS[event.key()]))
        elif here and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._move_ring(here)
            self.clicked.emit(here)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        here = self.reader.ring = self._ringed(stops(self.plot)) if self._by_keys else None
        super().paintEvent(event)
        if here and self.has_room(here.chart):
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                for colour, width in ((self.theme.surface, 0.35), (self.theme.text, 0.16)):
                    painter.setPen(QPen(QColor(colour), width * self.em))
                    painter.drawEllipse(self.position_of(here.x, here.y, here.chart), self.em, self.em)

    def has_room(self, chart: str) -> bool:
        """Whether the chart was painted."""
        return any(placed.chart.name == chart for placed in self.reader.placed)

    def _ringed(self, every: list[Pointer]) -> Pointer | None:
        """The ring's target in the plot as it is now, or else the first."""
        known = self.ring and (self.ring.chart, self.ring.kind, self.ring.id)
        return next((stop for stop in every if (stop.chart, stop.kind, stop.id) == known), every[0] if every else None)

    def _beside(self, here: Pointer, every: list[Pointer], direction: tuple[int, int]) -> Pointer:
        painted = [here, *(stop for stop in every if self.has_room(stop.chart))]
        if not self.has_room(here.chart):
            return here
        points = np.array([self.position_of(stop.x, stop.y, stop.chart).toTuple() for stop in painted])
        ahead, aside = (points - points[0]) @ direction, np.abs((points - points[0]) @ direction[::-1])
        return painted[int(np.where(ahead > 1, ahead + _SIDEWAYS_COST * aside, np.inf).argmin())]

    def _move_ring(self, to: Pointer | None) -> None:
        self.ring, self.reader.mouse, self._by_keys = to, None, True
        self.hovered.emit(to)
        self.setAccessibleDescription(to.tip if to else "")
        self.update()
