"""Short messages at the foot of the views, which make room for them."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QProgressBar, QSizePolicy, QWidget

from evogui.widgets.basic import Button, Label, column, em, framed, icon_button, row
from evogui.widgets.timers import timer

MAX_WIDTH_EMS = 42
GAP = 6
LINGER_MS = 400
"""Room is given back only after so long, so that the views stay put between one notice and the next."""


class Notice(QFrame):
    def __init__(self, text: str, answers: Mapping[str, Callable[[], object]], dismissible: bool) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self.label = Label(text, wrap=True)
        self.bar = QProgressBar()
        self.bar.setAccessibleName(text)
        self.buttons = {caption: Button(caption, act) for caption, act in answers.items()}
        if dismissible:
            self.buttons["Dismiss"] = icon_button("Dismiss", None, "close")
        for button in self.buttons.values():
            button.clicked.connect(self.dismiss)
        layout = row(column(self.label, self.bar), *self.buttons.values(), spacing=8)
        layout.setContentsMargins(14, 7, 8, 7)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.bar.hide()

    def outlast(self, caption: str) -> None:
        """It stays after this answer, which may come to nothing."""
        self.buttons[caption].clicked.disconnect(self.dismiss)

    def dismiss(self) -> None:
        self.hide()
        self.deleteLater()


class Notices(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._stack = column()
        self._holder = framed(self._stack)
        self._holder.setParent(self)
        self._later = timer(self, LINGER_MS, self._take_room, once=True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(0)

    def showing(self) -> list[Notice]:
        return [notice for notice in self.findChildren(Notice) if not notice.isHidden()]

    def say(self, text: str, answers: Mapping[str, Callable[[], object]] | None = None, seconds: int = 6) -> None:
        """Show `text` for a few seconds, in place of the last such message."""
        self.hush()
        notice = self.offer(text, answers or {})
        notice.setProperty("brief", True)
        QTimer.singleShot(1000 * seconds, notice, notice.dismiss)

    def hush(self) -> None:
        """Take back what was last said."""
        for notice in self.showing():
            if notice.property("brief"):
                notice.dismiss()

    def offer(self, text: str, answers: Mapping[str, Callable[[], object]], dismissible: bool = True) -> Notice:
        """Show `text` until one of its buttons is pressed."""
        notice = Notice(text, answers, dismissible)
        self._stack.addWidget(notice)
        notice.show()
        self._place()
        return notice

    def _place(self) -> None:
        width = min(self.width(), MAX_WIDTH_EMS * em(self))
        height = max(0, self._stack.heightForWidth(width)) if self.showing() else 0
        self._holder.setGeometry((self.width() - width) // 2, GAP, width, height)
        if self._needed > self.height():
            self._take_room()
        elif self._needed < self.height():
            self._later.start()

    @property
    def _needed(self) -> int:
        return self._holder.height() and GAP + self._holder.height()

    def _take_room(self) -> None:
        """Nothing may move from under a held mouse button."""
        neighbours = self.parentWidget()
        if QApplication.mouseButtons() != Qt.MouseButton.NoButton and neighbours and neighbours.underMouse():
            self._later.start()
        else:
            self.setFixedHeight(self._needed)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self._place()
        return super().event(event)
