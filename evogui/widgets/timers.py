"""Timers. Qt's properties are never given by keyword: PySide folds their names by the locale, and in Turkish fails."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


def timer(parent: QObject, milliseconds: int, act: Callable[[], object], once: bool = False) -> QTimer:
    """Not yet started. Stop it whenever it has nothing to do, so that a paused window uses no CPU."""
    made = QTimer(parent)
    made.setInterval(milliseconds)
    made.setSingleShot(once)
    made.timeout.connect(act)
    return made
