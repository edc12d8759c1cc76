"""Shows a plot on screen with its readouts, and reports the pointer in data coordinates."""

import html
import math
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFontInfo,
    QHelpEvent,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from evogui.plots.canvas import Box, Canvas
from evogui.plots.data import Key, Plot, Pointer
from evogui.plots.drawing import Room, backdrop_of, draw_backdrop, draw_contents, draw_legend, flow_legend
from evogui.plots.zooming import narrowed
from evogui.theme import Theme, theme
from evogui.widgets.exploring.reader import LEAST_EMS, Reader

_SMALLEST_TYPE = 9.0
_LEAST_ROOM = (24, 16)
"""Type shrinks rather than leave a plot fewer ems than these."""
_AMPLE_ROOM = (50, 29)
"""Type grows, within a limit, rather than leave a plot more ems than these."""


def fitting_type(widget: QWidget, scale: float, width: float, height: float, growth: float = 1.3) -> float:
    """The size of type for a plot of so many pixels, starting from the widget's font and a theme's scale."""
    wanted = QFontInfo(widget.font()).pixelSize() * scale
    grown = min(growth * wanted, scale * width / _AMPLE_ROOM[0], scale * height / _AMPLE_ROOM[1])
    return max(_SMALLEST_TYPE, min(max(wanted, grown), width / _LEAST_ROOM[0], height / _LEAST_ROOM[1]))


def _canvas(painter: QPainter, widget: QWidget) -> Canvas:
    from evogui.widgets.qt_canvas import QtCanvas  # pyqtgraph is slow to import, and the window comes up first.

    return QtCanvas(painter, widget.font().family(), widget.devicePixelRatioF())


class PlotWidget(QWidget):
    """A card with one plot on it. Each signal carries a `Pointer`."""

    hovered = Signal(object)
    """Also carries None, when the pointer is on no chart."""
    clicked = Signal(object)
    dragged = Signal(object)
    """Stays with the chart and the target where the button went down."""
    released = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.plot = Plot("", [])
        self.theme = theme(dark=False)
        self.type_size: float | None = None
        """In pixels. None follows the widget's font and the theme's scale."""
        self.corner = 0.0
        """The width that the title leaves free at its right."""
        self.reader = Reader(self)
        self.reader.hovered.connect(self.hovered)
        self.reader.clicked.connect(self.clicked)
        self._backdrop: tuple[object, QPixmap, Room] | None = None
        self._held: tuple[int, Pointer] | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def set_plot(self, plot: Plot) -> None:
        self.plot = plot
        if self.accessibleName() != plot.title:
            self.setAccessibleName(plot.title)
        if self.reader.keyed is None:
            self.setAccessibleDescription(plot.note)
        self.update()

    def set_theme(self, new: Theme) -> None:
        self.theme = new
        self.update()

    @property
    def em(self) -> float:
        return self.type_size or fitting_type(self, self.theme.scale, self.width(), self.height())

    def position_of(self, x: float, y: float, chart: str | None = None) -> QPointF:
        """Where a data point of the named chart, or of the first, was last painted."""
        placed = next(each for each in self.reader.placed if chart in (None, each.chart.name))
        return QPointF(*placed.points(x, y).tolist())

    def pointer_at(self, position: QPointF) -> Pointer | None:
        index = self.reader.chart_at(position)
        return None if index is None else self.reader.placed[index].pointer(position.x(), position.y())

    def key_at(self, position: QPointF) -> Key | None:
        """The entry of the legend that is there."""
        keys = self._backdrop[2].keys if self._backdrop else ()
        return next((key for key, box in keys if box.holds(position.x(), position.y())), None)

    def sizeHint(self) -> QSize:
        return QSize(480, 280)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 90)

    def paintEvent(self, event: QPaintEvent) -> None:
        em, ratio = self.em, self.devicePixelRatioF()
        plot = narrowed(self.plot, self.reader.link.span if self.reader.link else None)
        looks = (self.size(), em, ratio, self.font(), self.theme, self.corner, self.hasFocus(), backdrop_of(plot))
        if self._backdrop is None or looks != self._backdrop[0]:
            picture = QPixmap(math.ceil(self.width() * ratio), math.ceil(self.height() * ratio))
            picture.setDevicePixelRatio(ratio)
            picture.fill(QColor(self.theme.background))
            with QPainter(picture) as painter:
                self._paint_card(painter)
                box = Box(0, 0, self.width(), self.height())
                room = draw_backdrop(_canvas(painter, self), plot, box, self.theme, em, self.corner)
            self._backdrop = looks, picture, room
        _, picture, room = self._backdrop
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, picture)
            canvas = _canvas(painter, self)
            self.reader.paint(canvas, plot, draw_contents(canvas, plot, room, self.theme, em), self.theme, em)

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QHelpEvent)
            and event.type() == QEvent.Type.ToolTip
            and self.height() < LEAST_EMS * self.em
        ):
            pointer = self.pointer_at(QPointF(event.pos()))
            if pointer and pointer.tip:
                QToolTip.showText(event.globalPos(), f"<p style='white-space:pre'>{html.escape(pointer.tip)}</p>", self)
                return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index, pointer = self.reader.chart_at(event.position()), self.pointer_at(event.position())
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if self.reader.link and self.reader.offers_show_all(event.position()):
            self.reader.link.show_all()
        elif index is not None and pointer:
            self._held = index, pointer
            self.clicked.emit(pointer)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if dragged := self._dragged_to(event.position()):
            self.reader.point(None, None)
            self.dragged.emit(dragged)
            return
        self.reader.point(event.position(), None)
        pointer = self.pointer_at(event.position())
        if (pointer and pointer.kind) or self._is_button(event.position()):
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            timed = self.reader.time_chart_at(event.position())
            self.setCursor(Qt.CursorShape.CrossCursor if timed else Qt.CursorShape.ArrowCursor)
        self.hovered.emit(pointer)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged, self._held = self._dragged_to(event.position()), None
        if dragged:
            self.released.emit(dragged)

    def leaveEvent(self, event: QEvent) -> None:
        self.reader.point(None, self.reader.keyed)
        self.hovered.emit(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.reader.point(self.reader.mouse, None)
        self.hovered.emit(None)

    def hideEvent(self, event: QHideEvent) -> None:
        self.reader.point(None, None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.reader.press(event):
            super().keyPressEvent(event)

    def _is_button(self, position: QPointF) -> bool:
        """Whether a click outside the charts does something there."""
        return self.reader.offers_show_all(position)

    def _dragged_to(self, position: QPointF) -> Pointer | None:
        if self._held is None or self._held[0] >= len(self.reader.placed):
            return None
        index, start = self._held
        now = self.reader.placed[index].pointer(position.x(), position.y())
        return Pointer(start.chart, now.x, now.y, start.kind, start.id)

    def _paint_card(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(self.theme.accent if self.hasFocus() else self.theme.border), 1))
        painter.setBrush(QColor(self.theme.surface))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 10, 10)


class LegendWidget(QWidget):
    """A legend by itself, as high as its keys need."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.keys: Sequence[Key] = []
        self.theme = theme(dark=False)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_keys(self, keys: Sequence[Key], new: Theme) -> None:
        if (keys, new) != (self.keys, self.theme):
            self.keys, self.theme = keys, new
            self.setAccessibleName("; ".join(f"{key.letter} {key.label}" for key in keys))
            self._fit()
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            canvas = _canvas(painter, self)
            draw_legend(canvas, self.keys, Box(4, 2, self.width() - 4, self.height()), self.theme, self._em)

    @property
    def _em(self) -> float:
        return min(1.12 * QFontInfo(self.font()).pixelSize() * self.theme.scale, max(self.width() / 55, 13))

    def _fit(self) -> None:
        if not self.keys:
            return
        measure = _canvas(QPainter(), self)
        self.setFixedHeight(math.ceil(flow_legend(measure, self.keys, self.width() - 8, self._em)[1]) + 2)
