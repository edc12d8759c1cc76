"""One view on screen, with its two buttons."""

from dataclasses import replace

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QWidget

from evogui.plots.data import Plot
from evogui.views.plotting import plot_of
from evogui.views.scene import Scene, View
from evogui.widgets.plot import PlotWidget, fitting_type

# Strokes on a grid of 24 by 24.
_ICONS = {
    "Show another view here": ((7, 10, 12, 15), (12, 15, 17, 10)),
    "Enlarge (Enter)": (
        (14, 6, 18, 6),
        (18, 6, 18, 10),
        (18, 6, 14, 10),
        (10, 18, 6, 18),
        (6, 18, 6, 14),
        (6, 18, 10, 14),
    ),
    "Back to all views (Esc)": (
        (14, 6, 14, 10),
        (14, 10, 18, 10),
        (19, 5, 14, 10),
        (10, 18, 10, 14),
        (10, 14, 6, 14),
        (5, 19, 10, 14),
    ),
}
_SWAP, _ENLARGE, _SHRINK = _ICONS


class _Button(QAbstractButton):
    def __init__(self, card: "ViewCard", purpose: str) -> None:
        super().__init__(card)
        self._card = card
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.set_purpose(purpose)

    def set_purpose(self, purpose: str) -> None:
        self.setToolTip(purpose)
        self.setAccessibleName(purpose)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._card.theme
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.width() / 24, self.height() / 24)
            if self.hasFocus() or self.underMouse():
                painter.setPen(QColor(theme.accent if self.hasFocus() else theme.grid))
                painter.setBrush(QColor(theme.grid))
                painter.drawRoundedRect(QRectF(1, 1, 22, 22), 5, 5)
            painter.setPen(QPen(QColor(theme.muted), 1.6, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            painter.drawLines([QLineF(*stroke) for stroke in _ICONS[self.toolTip()]])


class ViewCard(PlotWidget):
    """It makes its plot only when painted, so a hidden card, or a frame that is replaced unseen, costs nothing."""

    def __init__(self, view: View, grid: QWidget) -> None:
        super().__init__(grid)
        self.view = view
        self._grid, self._enlarged = grid, False
        self._scene: Scene | None = None
        self._drawn: Scene | None = None
        self._room = 0.0, 0.0
        self.swap_button, self.enlarge_button = _Button(self, _SWAP), _Button(self, _ENLARGE)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(view.name)

    def show_scene(self, scene: Scene) -> None:
        self._scene, self.theme = scene, scene.theme
        self.update()

    def set_enlarged(self, enlarged: bool) -> None:
        self.enlarge_button.set_purpose(_SHRINK if enlarged else _ENLARGE)
        self._enlarged = enlarged

    @property
    def em(self) -> float:
        """The cards of a grid share one size of type, whatever their own sizes."""
        if self._enlarged:
            return fitting_type(self, self.theme.scale, self.width(), self.height(), growth=1.7)
        return fitting_type(self, self.theme.scale, self._grid.width() / 2, self._grid.height() / 2)

    def current_plot(self) -> Plot:
        """The plot of the latest scene."""
        em = self.em
        room = self.width() / em, self.height() / em
        if self._scene is not None and (self._scene is not self._drawn or room != self._room):
            self._drawn, self._room = self._scene, room
            self.plot = plot_of(self.view, replace(self._scene, room=room))
            self.setAccessibleDescription(self.plot.note)
            self._place_buttons(em)
        return self.plot

    def paintEvent(self, event: QPaintEvent) -> None:
        self.current_plot()
        super().paintEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.hovered.emit(None)  # The keys may have picked out a unit.
        super().focusOutEvent(event)

    def _place_buttons(self, em: float) -> None:
        side, margin = round(1.8 * em), round(0.4 * em)
        self.corner = 2 * side
        self.swap_button.setGeometry(self.width() - margin - 2 * side, margin, side, side)
        self.enlarge_button.setGeometry(self.width() - margin - side, margin, side, side)
