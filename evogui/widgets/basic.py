"""Small widgets in the window's style. They show any text as plain text."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QWidget,
)

from evogui.widgets.icons import icon

Item = QWidget | QLayout | None


def tip(text: str) -> str:
    """A tooltip that wraps and shows `text` as it is."""
    return f"<p>{escape(text)}</p>".replace("\n", "<br>")


def literal(text: str) -> str:
    """For a button or a menu, where & marks a key and a tab starts the shortcut."""
    return " ".join(text.split()).replace("&", "&&")


def em(widget: QWidget) -> int:
    """The height of a line of text: the unit of every size that must follow the type."""
    widget.ensurePolished()
    return widget.fontMetrics().height()


def elided(text: str, widget: QWidget, width: int) -> str:
    return widget.fontMetrics().elidedText(" ".join(text.split()), Qt.TextElideMode.ElideMiddle, width)


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)
        widget.update()


def _box(direction: QBoxLayout.Direction, items: tuple[Item, ...], margin: int, spacing: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


def row(*items: Item, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    """Side by side; None takes up the spare room."""
    return _box(QBoxLayout.Direction.LeftToRight, items, margin, spacing)


def column(*items: Item, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margin, spacing)


def framed(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    """Scrolls up and down only."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(framed(layout, "scrolled"))
    return area


def empty(layout: QLayout) -> None:
    """Delete the widgets of a layout."""
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()


class Label(QLabel):
    def __init__(self, text: str = "", role: str = "", wrap: bool = False) -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        if wrap:
            self.setMinimumWidth(1)  # One very long word must not widen the window.


class Readout(QWidget):
    """A line that changes with every frame. Unlike a label's, its text never makes the window lay itself out again."""

    def __init__(self, widest: str, role: str = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        self._widest, self._text = widest, ""

    def text(self) -> str:
        return self._text

    def show_text(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def sizeHint(self) -> QSize:
        rounding = 2  # Eliding measures in fractions of a pixel.
        return QSize(self.fontMetrics().horizontalAdvance(self._widest) + rounding, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class Button(QPushButton):
    """A click leaves the keyboard where it was, so Space goes on meaning Play."""

    _caption = _symbol = ""
    compact = False

    def __init__(
        self,
        caption: str,
        on_click: Callable[[], object] | None = None,
        role: str = "",
        symbol: str = "",
        help: str = "",
    ) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tip(help) if help else "")
        self.relabel(caption, symbol)
        if on_click:
            self.clicked.connect(lambda: on_click())

    def relabel(self, caption: str, symbol: str = "") -> None:
        self._caption, self._symbol = caption, symbol
        self.setAccessibleName(caption)
        self._draw()

    def set_compact(self, compact: bool) -> None:
        """Show the icon alone."""
        self.compact = compact
        self._draw()

    def _draw(self) -> None:
        indent = 2 if self.property("role") == "chooser" else bool(self._symbol)  # Qt ignores a menu button's padding.
        self.setText("" if self.compact else " " * indent + literal(self._caption))
        if self._symbol:
            colours = QApplication.palette()
            colour = colours.highlightedText() if self.property("role") == "primary" else colours.text()
            self.setIcon(icon(self._symbol, colour.color().name()))
            side = round(self.fontMetrics().height() * 1.1)
            self.setIconSize(QSize(side, side))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.FontChange):
            self._draw()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def icon_button(caption: str, on_click: Callable[[], object] | None, symbol: str, help: str = "") -> Button:
    button = Button(caption, on_click, "quiet", symbol, help or caption)
    button.set_compact(True)
    return button


class Choice(QComboBox):
    """Scrolling past it changes nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
