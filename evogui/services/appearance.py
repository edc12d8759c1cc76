"""Light or dark, and projector mode."""

import math

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from evogui.services.preferences import Colours, read_preferences, remember
from evogui.theme import Theme, theme
from evogui.widgets.style import palette, style_sheet

PROJECTOR_TEXT = 1.35
"""Controls grow less than the views do, since it is the views that a hall has to read."""
_FULL_WIDTH = 1280
"""A projector with fewer pixels has larger ones, so there the controls grow less still."""
_MOST_GROWTH = 1.25
"""On one with more, they grow further, up to this."""


class Appearance(QObject):
    changed = Signal(Theme)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.colours = read_preferences().colours
        self.projector = False
        self._text_scale = 1.0
        window.installEventFilter(self)
        QApplication.styleHints().colorSchemeChanged.connect(self.apply)

    @property
    def theme(self) -> Theme:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        return theme(system_is_dark if self.colours == "system" else self.colours == "dark", self.projector)

    def set_colours(self, colours: Colours) -> None:
        self.colours = colours
        remember(colours=colours)
        self.apply()

    def set_projector(self, on: bool) -> None:
        self.projector = on
        state, full = self._window.windowState(), Qt.WindowState.WindowFullScreen
        self._window.setWindowState(state | full if on else state & ~full)
        self.apply()

    def apply(self) -> None:
        self._text_scale = self._wanted_scale()
        points = QApplication.font().pointSizeF() * self._text_scale
        QApplication.setPalette(palette(self.theme))
        self._window.setStyleSheet(style_sheet(self.theme, points))
        self.changed.emit(self.theme)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self._wanted_scale() != self._text_scale:
            self.apply()
        return False

    def _wanted_scale(self) -> float:
        share = self._window.width() / _FULL_WIDTH
        growth = min(share, math.sqrt(share), _MOST_GROWTH)
        return max(1.0, round(PROJECTOR_TEXT * growth, 2)) if self.projector else 1.0
