"""A row that goes on in another line, rather than clip what is in it."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

_GAP = 2


class WrappingRow(QWidget):
    def __init__(self, first: QWidget, last: QWidget) -> None:
        """`last` stands at the right."""
        super().__init__()
        self._parts = [first, last]
        for part in self._parts:
            part.setParent(self)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def fill(self, parts: Sequence[QWidget]) -> None:
        """These stand between the two, and those that did are deleted."""
        for part in self._parts[1:-1]:
            part.hide()
            part.deleteLater()
        self._parts[1:-1] = parts
        for part in parts:
            part.setParent(self)
            part.stackUnder(self._parts[-1])  # Tab goes by this order.
            part.show()
        self._flow()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self._flow()
        return super().event(event)

    def _flow(self) -> None:
        height = max(part.sizeHint().height() for part in self._parts)
        x = y = 0
        for part in self._parts:
            width = part.sizeHint().width()
            if x and x + width > self.width():
                x, y = 0, y + height
            part.setGeometry(self.width() - width if part is self._parts[-1] else x, y, width, height)
            x += width + _GAP
        self.setFixedHeight(y + height)
