"""One view on screen, with its buttons."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QFocusEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QMenu, QWidget

from evogui.plots.data import Curve, Plot
from evogui.plots.drawing import crowding
from evogui.views.plotting import plot_of
from evogui.views.scene import Scene, View
from evogui.widgets.exploring.curves_menu import fill_curves, fill_zoom, toggled
from evogui.widgets.exploring.time_link import TimeLink
from evogui.widgets.plot import PlotWidget, fitting_type

# Strokes on a grid of 24 by 24.
_ICONS = {
    "Explain this view (F1)": (
        (8.5, 9, 9.3, 7),
        (9.3, 7, 12, 5.8),
        (12, 5.8, 14.7, 7),
        (14.7, 7, 15.3, 9),
        (15.3, 9, 14.4, 10.9),
        (14.4, 10.9, 12.4, 12.4),
        (12.4, 12.4, 12, 14.2),
        (12, 17.8, 12, 18.2),
    ),
    "Curves, axes and zoom": ((5, 16, 10, 10), (10, 10, 14, 14), (14, 14, 19, 7)),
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
_EXPLAIN, _CURVES, _SWAP, _ENLARGE, _SHRINK = _ICONS
_SMALLEST_SHRUNK = 11.0
"""In pixels. Crowding makes no type smaller than this."""
_BY_THE_USER = (Qt.FocusReason.MouseFocusReason, Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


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

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._card.reveal_curves_button()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._card.theme
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.width() / 24, self.height() / 24)
            if self.hasFocus() or self.underMouse() or self.isChecked():
                painter.setPen(QColor(theme.accent if self.hasFocus() else theme.grid))
                painter.setBrush(QColor(theme.grid))
                painter.drawRoundedRect(QRectF(1, 1, 22, 22), 5, 5)
            ink = QColor(theme.accent if self.isChecked() else theme.muted)
            painter.setPen(QPen(ink, 1.6, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            painter.drawLines([QLineF(*stroke) for stroke in _ICONS[self.toolTip()]])


class ViewCard(PlotWidget):
    """It makes its plot only when painted, so a hidden card, or a frame that is replaced unseen, costs nothing."""

    chose = Signal(object)
    """Carries the `Choices` that the user now wants."""
    entered = Signal()

    def __init__(self, view: View, grid: QWidget, link: TimeLink) -> None:
        super().__init__(grid)
        self.view, self._link = view, link
        self.reader.join(link)
        self._grid, self._enlarged = grid, False
        self._scene: Scene | None = None
        self._drawn: Scene | None = None
        self._looks: object = None
        self.curves_button = _Button(self, _CURVES)
        self.curves_button.hide()
        self.curves_button.clicked.connect(self._offer_curves_at_button)
        self.explain_button = _Button(self, _EXPLAIN)
        self.explain_button.setCheckable(True)
        self.explain_button.setVisible(view.explanation is not None)
        self.swap_button, self.enlarge_button = _Button(self, _SWAP), _Button(self, _ENLARGE)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(view.name)

    @property
    def buttons(self) -> list[QAbstractButton]:
        """From left to right."""
        return [self.curves_button, self.explain_button, self.swap_button, self.enlarge_button]

    def show_scene(self, scene: Scene) -> None:
        self._scene, self.theme = scene, scene.theme
        self.update()

    def set_enlarged(self, enlarged: bool) -> None:
        self.enlarge_button.set_purpose(_SHRINK if enlarged else _ENLARGE)
        self._enlarged = enlarged

    @property
    def em(self) -> float:
        usual = self._shared_em
        shrunk = usual * crowding(self.plot, (self.width() / usual, self.height() / usual))
        return max(shrunk, min(usual, _SMALLEST_SHRUNK))

    @property
    def _shared_em(self) -> float:
        """The cards of a grid share one size of type, whatever their own sizes."""
        if self._enlarged:
            return fitting_type(self, self.theme.scale, self.width(), self.height(), growth=1.7)
        return fitting_type(self, self.theme.scale, self._grid.width() / 2, self._grid.height() / 2)

    def current_plot(self) -> Plot:
        """The plot of the latest scene."""
        em = self._shared_em
        room, span = (self.width() / em, self.height() / em), self._link.span
        if self._scene is not None and (self._scene is not self._drawn or (room, span) != self._looks):
            self._drawn, self._looks = self._scene, (room, span)
            self.plot = plot_of(self.view, replace(self._scene, room=room, span=span))
            if self.reader.keyed is None:
                self.setAccessibleDescription(self.plot.note)
            self._place_buttons(em)
        return self.plot

    def paintEvent(self, event: QPaintEvent) -> None:
        self.current_plot()
        super().paintEvent(event)

    def event(self, event: QEvent) -> bool:
        taken = super().event(event)
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave, QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.reveal_curves_button()
        if isinstance(event, QFocusEvent) and event.gotFocus() and event.reason() in _BY_THE_USER:
            self.entered.emit()
        return taken

    def mousePressEvent(self, event: QMouseEvent) -> None:
        curves = self._curves_at(event.position())
        if curves and self._scene and event.button() == Qt.MouseButton.LeftButton:
            shown = all(curve.hidden for curve in curves)
            self.chose.emit(toggled(self._scene.choices, [curve.name for curve in curves], shown))
        else:
            super().mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._offer_curves(event.globalPos())

    def _curves_at(self, position: QPointF) -> list[Curve]:
        """Those that the legend's key there stands for."""
        key = self.key_at(position)
        return [curve for curve in self.plot.curves if key and curve.label == key.label]

    def _is_button(self, position: QPointF) -> bool:
        return bool(self._curves_at(position)) or super()._is_button(position)

    def reveal_curves_button(self) -> None:
        """Only where the user is, so that the first screen stays calm."""
        here = self.underMouse() or self.hasFocus() or self.curves_button.hasFocus()
        self.curves_button.setVisible(here and bool(self.plot.curves))

    def _offer_curves_at_button(self) -> None:
        self._offer_curves(self.curves_button.mapToGlobal(self.curves_button.rect().bottomLeft()))

    def _offer_curves(self, at: QPoint) -> None:
        if self._scene and self.current_plot().curves:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            fill_curves(menu, self._scene, self.plot, self.chose.emit)
            menu.addSeparator()
            fill_zoom(menu, self._link)
            menu.popup(at)

    def _place_buttons(self, em: float) -> None:
        side, margin = round(1.6 * em), round(0.45 * em)
        self.corner = (3 + bool(self.plot.curves)) * side - margin
        for place, button in enumerate(reversed(self.buttons), 1):
            button.setGeometry(self.width() - margin - place * side, margin, side, side)
