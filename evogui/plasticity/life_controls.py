"""The controls with which a life is altered."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from evocore.plasticity.inspection import gene_limits
from evogui.widgets.basic import Label, row, tip
from evogui.widgets.fields import NumberField
from evogui.widgets.keyed_plot import ARROWS
from evogui.widgets.plot import PlotWidget
from evogui.widgets.slider import Slider, log_stops, nearest_stop

_NUDGE = 0.02
_GROWTH: dict[int, int] = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}


class CirclePlot(PlotWidget):
    """The arrow keys move the circle, and + and − resize it."""

    nudged = Signal(float, float, float)

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip(
            tip("Drag the circle or its rim. With the keyboard here, the arrows move it and + or − resize it.")
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        (right, down), growth = ARROWS.get(event.key(), (0, 0)), _GROWTH.get(event.key(), 0)
        if right or down or growth:
            self.nudged.emit(right * _NUDGE, -down * _NUDGE, growth * _NUDGE)
        else:
            super().keyPressEvent(event)


class GeneDial(QWidget):
    chosen = Signal(object)

    def __init__(self, gene: int, letter: str, name: str, help: str) -> None:
        super().__init__()
        self._limits = gene_limits(gene)
        self._stops = log_stops(*self._limits)
        self.slider, self.field = Slider(name, len(self._stops) - 1), NumberField(name, False, 6)
        self.field.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setToolTip(tip(help))
        self.setLayout(row(Label(letter, "heading"), self.slider, self.field, spacing=2))
        self.slider.valueChanged.connect(lambda stop: self.chosen.emit(self._stops[stop]))
        self.field.entered.connect(self._take)

    def show_value(self, value: float) -> None:
        self.slider.show_value(nearest_stop(self._stops, value))
        self.field.show_number(float(f"{value:.6g}"), figures=3)  # A gene holds its logarithm in a float32.

    def _take(self, value: float) -> None:
        low, high = self._limits
        if low <= value <= high:
            self.chosen.emit(value)
        else:
            self.field.refuse(f"{self.field.accessibleName()} must be from {low:g} to {high:g}, not {value:g}.")
