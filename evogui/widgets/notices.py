"""Short messages that float over the foot of the views, so that nothing has to move for them."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from evogui.widgets.basic import Button, Label, column, em, icon_button, row

MAX_WIDTH_EMS = 42
GAP = 12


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
    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        self._stack = column()
        self.setLayout(self._stack)
        over.installEventFilter(self)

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
        width = min(self._over.width() - 2 * GAP, MAX_WIDTH_EMS * em(self))
        height = max(0, self._stack.heightForWidth(width)) if self.showing() else 0
        self.setGeometry((self._over.width() - width) // 2, self._over.height() - height - GAP, width, height)
        self.raise_()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._place()
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False
