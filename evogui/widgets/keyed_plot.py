"""A plot whose targets the keyboard can reach."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QPainter, QPaintEvent, QPen

from evogui.plots.data import Bars, Marks, Plot, Pointer
from evogui.widgets.plot import PlotWidget

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
"""Directions on the screen, whose y runs downwards."""
_SIDEWAYS_COST = 3


def stops(plot: Plot) -> list[Pointer]:
    """A pointer to the middle of each mark and bar that can be picked."""
    found = []
    for chart in plot.charts:
        for targets in chart.targets:
            where = targets.where
            if isinstance(where, Bars):
                where = Marks(np.add(where.left, where.right) / 2, np.add(where.bottom, where.top) / 2, "")
            xs, ys = (values.ravel().tolist() for values in np.broadcast_arrays(where.x, where.y))
            ids = range(len(xs)) if targets.ids is None else np.asarray(targets.ids).tolist()
            found += [
                Pointer(chart.name, x, y, targets.kind, picked, targets.tip(place) if targets.tip else "")
                for place, (x, y, picked) in enumerate(zip(xs, ys, ids, strict=True))
            ]
    return found


class KeyedPlot(PlotWidget):
    """The arrow keys move a ring from target to target, as if hovering, and Enter clicks."""

    def __init__(self) -> None:
        super().__init__()
        self.ring: Pointer | None = None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._move_ring(self._ringed(stops(self.plot)))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.hovered.emit(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        every = stops(self.plot)
        here = self._ringed(every)
        if here and event.key() in ARROWS:
            self._move_ring(self._beside(here, every, ARROWS[event.key()]))
        elif here and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.clicked.emit(here)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hasFocus() and (here := self._ringed(stops(self.plot))) and self.has_room(here.chart):
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                for colour, width in ((self.theme.surface, 0.35), (self.theme.text, 0.16)):
                    painter.setPen(QPen(QColor(colour), width * self.em))
                    painter.drawEllipse(self.position_of(here.x, here.y, here.chart), self.em, self.em)

    def has_room(self, chart: str) -> bool:
        """Whether the chart was painted."""
        return any(placed.chart.name == chart for placed in self._placed)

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
        self.ring = to
        self.hovered.emit(to)
        self.setAccessibleDescription(to.tip if to else "")
        self.update()
