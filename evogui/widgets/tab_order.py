"""Tab follows the layouts. Qt's own order is that of creation, which here depends on what was opened when."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget


def tab_in_reading_order(root: QWidget) -> None:
    stops = [widget for widget in _widgets(root) if widget.focusPolicy() & Qt.FocusPolicy.TabFocus]
    for first, second in pairwise(stop for stop in stops if stop.focusProxy() is None):
        QWidget.setTabOrder(first, second)


def _widgets(widget: QWidget) -> Iterator[QWidget]:
    yield widget
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    for child in dict.fromkeys((*_laid_out(widget.layout()), *children)):
        if child.isVisible() and not child.isWindow():
            yield from _widgets(child)


def _laid_out(layout: QLayout | None) -> Iterator[QWidget]:
    for index in range(layout.count() if layout else 0):
        if layout and (item := layout.itemAt(index)):
            widget = item.widget()
            yield from [widget] if widget else _laid_out(item.layout())
