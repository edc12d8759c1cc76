"""Tab follows the layouts. Qt's own order is that of creation, which here depends on what was opened when."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly


def tab_in_reading_order(root: QWidget) -> None:
    stops = [widget for widget in _widgets(root) if widget.focusPolicy() & Qt.FocusPolicy.TabFocus]
    for first, second in pairwise(stop for stop in stops if stop.focusProxy() is None):
        QWidget.setTabOrder(first, second)


def _widgets(widget: QWidget) -> Iterator[QWidget]:
    yield widget
    children, layout = widget.findChildren(QWidget, options=_DIRECT), widget.layout()
    for child in dict.fromkeys((*(_laid_out(layout, children) if layout else ()), *children)):
        if child.isVisible() and not child.isWindow():
            yield from _widgets(child)


def _laid_out(layout: QLayout, widgets: Sequence[QWidget]) -> Iterator[QWidget]:
    """Not by `itemAt`: PySide keeps an item's wrapper after Qt frees it, and hands it out for what comes there."""
    parts: dict[int, QWidget | QLayout] = {layout.indexOf(each): each for each in widgets}
    parts |= {layout.indexOf(each): each for each in layout.findChildren(QLayout, options=_DIRECT)}
    for part in (parts[index] for index in sorted(parts) if index >= 0):
        yield from _laid_out(part, widgets) if isinstance(part, QLayout) else [part]
