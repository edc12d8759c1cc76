"""Reads a widget's plot out, at the mouse or at a place that the keys move."""

import numpy as np
from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from evogui.plots.canvas import Box, Canvas
from evogui.plots.data import STEP, Plot, Pointer
from evogui.plots.placing import Placed
from evogui.plots.reading import Reading, read, read_across, walk
from evogui.plots.readouts import draw_crosshair, draw_readout, draw_ring, draw_show_all, draw_tags
from evogui.plots.scales import round_up
from evogui.theme import Theme
from evogui.widgets.exploring.gestures import TimeGestures
from evogui.widgets.exploring.time_link import TimeLink

Spot = tuple[Placed, Pointer]
_Key = Qt.Key
_ALONG: dict[int, int] = {_Key.Key_Left: -1, _Key.Key_Right: 1}
_BETWEEN: dict[int, int] = {_Key.Key_Up: -1, _Key.Key_Down: 1}
_LONG_STRIDE = 10
_TIME_STOPS = 200
"""An arrow key moves the crosshair by about one in so many of the steps in view."""
LEAST_EMS = 7
"""A readout would cover a plot that is lower than this."""


class Reader(QObject):
    hovered = Signal(object)
    """Carries the `Pointer` that the keys have moved to, or None."""
    clicked = Signal(object)
    """Carries the `Pointer` of a target that was picked by Enter, or in a time chart."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.plot = Plot("", [])
        self.placed: list[Placed] = []
        self.readout: Reading | None = None
        """These three are as last painted."""
        self.link: TimeLink | None = None
        self.gestures: TimeGestures | None = None
        self.mouse: QPointF | None = None
        self.keyed: tuple[int, int] | None = None
        """The keyboard's chart, and its stop there or, in a time chart, its step."""
        self.ring: Pointer | None = None
        """Read when nothing else is, for a widget that has keys of its own."""
        self._widget = widget
        self._show_all: Box | None = None

    def join(self, link: TimeLink) -> None:
        self.link, self.gestures = link, TimeGestures(self._widget, link, self.time_chart_at)
        self.gestures.clicked.connect(self._click)
        link.span_changed.connect(self._follow_link)
        link.step_pointed.connect(self._follow_link)

    def chart_at(self, position: QPointF) -> int | None:
        return next((index for index, each in enumerate(self.placed) if each.holds(position.x(), position.y())), None)

    def time_chart_at(self, position: QPointF) -> Placed | None:
        return next((each for each in self._time_charts if each.holds(position.x(), position.y())), None)

    def offers_show_all(self, position: QPointF) -> bool:
        return self._show_all is not None and self._show_all.holds(position.x(), position.y())

    def point(self, mouse: QPointF | None, keyed: tuple[int, int] | None) -> None:
        """Read at the mouse, or else at the keyboard's place, or nowhere."""
        was_timed = self._is_timed(self._spot())
        self.mouse, self.keyed = mouse, keyed
        spot = self._spot()
        readout = read(*spot, self.plot) if spot else None
        if self.link and was_timed and not self._is_timed(spot):
            self.link.point(None, self._widget)
        if (readout or self.readout) and not (self.gestures and self.gestures.dragging):
            self._widget.update()
        if keyed:
            self._widget.setAccessibleDescription(readout.words if readout else "")

    def press(self, event: QKeyEvent) -> bool:
        """Whether the key meant something here."""
        key, shift = event.key(), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        spot, link = self._keyed_spot(), self.link if self._time_charts else None
        if key in _ALONG and self._walkable():
            self._walk(0, _ALONG[key] * (_LONG_STRIDE if shift else 1))
        elif key in _BETWEEN and shift and self._walkable():
            self._walk(_BETWEEN[key], 0)
        elif key in (_Key.Key_Return, _Key.Key_Enter) and spot and (self._is_timed(spot) or spot[1].kind):
            self._click(spot[1])
        elif key == _Key.Key_Escape and self.keyed:
            self.point(None, None)
            self.hovered.emit(None)
        elif link and key in (_Key.Key_Plus, _Key.Key_Equal):
            link.zoom_in()
        elif link and key == _Key.Key_Minus:
            link.zoom_out()
        elif link and link.span and key in (_Key.Key_0, _Key.Key_Escape):
            link.show_all()
        else:
            return False
        return True

    def paint(self, canvas: Canvas, plot: Plot, placed: list[Placed], theme: Theme, em: float) -> None:
        """From the latest data, so a readout keeps up with a playing run under a resting pointer."""
        self.plot, self.placed = plot, placed
        link, timed = self.link, self._time_charts
        whole = Box(0, 0, self._widget.width(), self._widget.height()).inset(3, 3)
        self._show_all = draw_show_all(canvas, whole, theme, em) if link and link.span and timed else None
        if self.gestures and self.gestures.dragging:
            self.readout = None
            if marked := self.gestures.marked:
                for each in timed:
                    left, right = each.across(marked).tolist()
                    canvas.boxes(np.array([[left, each.box.top, right, each.box.bottom]]), theme.accent, 0.18)
            return
        spot = self._spot()
        self.readout = readout = read(*spot, plot) if spot else None
        if link and readout and readout.x is not None and self._is_timed(spot):
            link.point(round(readout.x), self._widget)
        tags: list[Box] = []
        for each in timed:
            if not (spot and each is spot[0]) and (linked := self._linked_readout(each)):
                draw_crosshair(canvas, each, linked, theme)
                tags += draw_tags(canvas, each, linked, theme)
        if spot and readout and readout.words and self._widget.height() >= LEAST_EMS * em:
            own, pointer = spot
            x, y = own.points(pointer.x if readout.x is None else readout.x, pointer.y).tolist()
            draw_crosshair(canvas, own, readout, theme)
            if self.keyed and readout.x is None:
                draw_ring(canvas, (x, y), theme, em)
            draw_readout(canvas, readout, self._hint() * self._is_timed(spot), (x, y), whole, tags, theme, em)

    @property
    def _time_charts(self) -> list[Placed]:
        return [each for each in self.placed if self.link and each.chart.x.time]

    def _is_timed(self, spot: Spot | None) -> bool:
        return bool(self.link and spot and spot[0].chart.x.time)

    def _follow_link(self, source: object = None) -> None:
        if source is not self._widget and self._time_charts:
            self._widget.update()

    def _linked_readout(self, placed: Placed) -> Reading | None:
        chart, step = placed.chart, self.link.step if self.link else None
        if step is None or not chart.x.low <= step <= chart.x.high:
            return None
        return read_across(chart, step, chart.y.low, self.plot.keys)

    def _click(self, pointer: Pointer) -> None:
        if pointer.kind not in ("", STEP):
            self.clicked.emit(pointer)
        elif self.link:
            self.link.choose(pointer.id if pointer.kind else round(max(pointer.x, 0)))

    def _spot(self) -> Spot | None:
        if self.mouse is not None and (index := self.chart_at(self.mouse)) is not None:
            return self.placed[index], self.placed[index].pointer(self.mouse.x(), self.mouse.y())
        if ring := self.ring:
            return next(((each, ring) for each in self.placed if each.chart.name == ring.chart), None)
        return self._keyed_spot()

    def _keyed_spot(self) -> Spot | None:
        if self.keyed is None or self.keyed[0] >= len(self.placed):
            return None
        placed, place = self.placed[self.keyed[0]], self.keyed[1]
        if self.link and placed.chart.x.time:
            low, high = self.link.in_view
            middle = placed.pointer(placed.box.left, (placed.box.top + placed.box.bottom) / 2).y
            return placed, Pointer(placed.chart.name, min(max(place, low), high), middle)
        stops = walk(placed.chart, self.plot.keys)
        return (placed, stops[min(place, len(stops) - 1)]()) if stops else None

    def _walkable(self) -> list[int]:
        charts = [each.chart for each in self.placed]
        return [at for at, chart in enumerate(charts) if (self.link and chart.x.time) or walk(chart, self.plot.keys)]

    def _walk(self, charts: int, stops: int) -> None:
        """Move the keyboard's place by so many of each. The first key only shows it."""
        walkable, before = self._walkable(), self._keyed_spot()
        if self.keyed and self.keyed[0] in walkable:
            index, place = walkable[(walkable.index(self.keyed[0]) + charts) % len(walkable)], self.keyed[1]
        else:
            index, place, stops = walkable[0], 0, 0
        chart, link, was_timed = self.placed[index].chart, self.link, self._is_timed(before)
        if link and chart.x.time:
            low, high = link.in_view
            place = round(before[1].x) if before and was_timed else min(max(link.now, low), high)
            stride = round(round_up(max((high - low) / _TIME_STOPS, 1), (1, 2, 5, 10)))
            place = min(max(place + stops * stride, 0), link.last)
            if beyond := place - min(max(place, low), high):
                link.pan(beyond)
        else:
            place = min(max(0 if was_timed else place + stops, 0), len(walk(chart, self.plot.keys)) - 1)
        self.point(None, (index, place))
        spot = self._keyed_spot()
        if link and self._is_timed(spot):
            link.point(place, self._widget)
        self.hovered.emit(spot and spot[1])

    def _hint(self) -> str:
        """What can be done in a time chart, until the user has tried it."""
        if not self.link or ("pan" if self.link.span else "zoom") in self.link.tried:
            return ""
        if self.keyed:
            return "Enter goes here\n" + ("0 shows all" if self.link.span else "+ and − zoom")
        return "Click to go here\n" + ("Drag to pan" if self.link.span else "Drag or scroll to zoom")
