"""Light or dark, and projector mode."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from evogui.services.preferences import Colours, read_preferences, remember
from evogui.theme import Theme, theme
from evogui.widgets.style import palette, style_sheet

PROJECTOR_TEXT = 1.35
"""Controls grow less than the views do, since it is the views that a hall has to read."""


class Appearance(QObject):
    changed = Signal(Theme)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.colours = read_preferences().colours
        self.projector = False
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
        points = QApplication.font().pointSizeF() * (PROJECTOR_TEXT if self.projector else 1)
        QApplication.setPalette(palette(self.theme))
        self._window.setStyleSheet(style_sheet(self.theme, points))
        self.changed.emit(self.theme)
