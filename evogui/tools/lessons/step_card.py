"""One step's text, its question and answers, and at last its outcome."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFontInfo, QKeySequence, QMouseEvent, QResizeEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QApplication, QFrame, QPlainTextEdit, QWidget

from evogui.services.appearance import Appearance
from evogui.tools.lessons.lesson import Step
from evogui.tools.lessons.prose import Numbers, Prose
from evogui.tools.lessons.prose_label import ProseLabel, Typeset
from evogui.widgets.basic import Button, Label, column, empty, framed, row, scrolling, set_role

LINE_EMS, PROJECTED_LINE_EMS = 21, 15
"""The type is as large as lets the whole step fit, until a line is only so long."""
BOX_LINES = 4
_MARGIN, _RESULT_MARGIN, _SCROLL_BAR = 8, 9, 10


class Showing(NamedTuple):
    """All that decides how much room a step takes."""

    step: Step
    numbers: Mapping[Prose, Numbers]
    revealed: bool
    lab: bool
    verdict: str
    footnote: str


class ListRow(QFrame):
    """A line of a list. A click anywhere on it presses its button, and so does the key that the button shows."""

    def __init__(self, mark: str, text: str, detail: str = "") -> None:
        super().__init__()
        self.setProperty("role", "row")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.button = Button(mark)
        self.button.setAccessibleName(f"{mark}: {text}")
        self.button.setAccessibleDescription(detail)
        if len(mark) == 1:
            QShortcut(QKeySequence(mark), self, self.button.click).setAutoRepeat(False)
        words = column(Label(text, "heading" if detail else "", wrap=True), spacing=1)
        if detail:
            words.addWidget(Label(detail, "muted", wrap=True))
        layout = row(self.button, words, margin=2, spacing=8)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.button.click()


class AnswerBox(QPlainTextEdit):
    edited = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(name)
        self.setTabChangesFocus(True)
        self.textChanged.connect(lambda: self.edited.emit(self.toPlainText()))

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def show_text(self, text: str) -> None:
        with QSignalBlocker(self):
            self.setPlainText(text)


class StepCard(QWidget):
    predicted = Signal(str)

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._showing: Showing | None = None
        self._told = ("", "")
        self.type_size = 0
        """In pixels."""
        self.title = Label(role="title", wrap=True)
        self.opening, self.question, self.outcome = ProseLabel(), ProseLabel("heading"), ProseLabel()
        self.answers: list[ListRow] = []
        self._answer_rows = column(spacing=0)
        self.guess, self.written = AnswerBox("Your prediction"), AnswerBox("Your answer")
        self.guess.edited.connect(self.predicted)
        self.verdict = Label(role="heading", wrap=True)
        self.result = framed(column(self.verdict, self.outcome, margin=_RESULT_MARGIN), "notice")
        self.writing, self.footnote = ProseLabel("heading"), Label(role="muted", wrap=True)
        asked = self.question, self._answer_rows, self.guess
        self._column = column(self.title, self.opening, *asked, self.result, self.writing, self.written, self.footnote)
        self._column.setStretchFactor(self.written, 100)
        self._column.addStretch(1)
        self._column.setSpacing(8)
        self._column.setContentsMargins(_MARGIN, 2, _MARGIN, 2)
        self.area = scrolling(self._column)
        self.area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.area.setAccessibleName("The step's text")
        self.setLayout(column(self.area))
        self.area.verticalScrollBar().rangeChanged.connect(self._scroll_to_result)
        appearance.changed.connect(self._fit)

    def show_step(self, showing: Showing, prediction: str, final: bool, written: str) -> None:
        before, self._showing = self._showing, showing
        if turned := before is None or showing.step is not before.step:
            self._build(showing.step)
        # A box keeps what the worksheet would not take, such as a first space, until there is other news.
        for box, text, told in zip((self.guess, self.written), (prediction, written), self._told, strict=True):
            if turned or (text != told and text.strip() != box.toPlainText().strip()):
                box.show_text(text)
        self._told = prediction, written
        self.guess.setReadOnly(final)
        for entry, option in zip(self.answers, showing.step.options, strict=True):
            entry.button.setChecked(option.text == prediction)
            set_role(entry, "highlighted" if option.text == prediction else "row")
            entry.setEnabled(not final)
        if showing != before:
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """A step that is too long for the smallest type scrolls."""
        if self._showing is None:
            return
        low = QFontInfo(QApplication.font()).pixelSize()
        high = size = max(low, self.width() // (PROJECTED_LINE_EMS if self._appearance.projector else LINE_EMS))
        while low < high:
            self._set(self._showing, size)
            low, high = (size, high) if self._height() <= self.height() else (low, size - 1)
            size = (low + high + 1) // 2
        self._set(self._showing, low)
        QTimer.singleShot(0, self, self._scroll_to_result)

    def _height(self) -> int:
        for part in (*self.answers, self.result):
            part.updateGeometry()
        self._answer_rows.invalidate()
        self._column.invalidate()
        return self._column.totalHeightForWidth(self.width() - _SCROLL_BAR)  # Or a bar that came would stay.

    def _set(self, showing: Showing, size: int) -> None:
        if size != self.type_size:
            self.type_size = size
            self.area.setStyleSheet(
                f"QWidget {{ font-size: {size}px; }} [role=title] {{ font-size: {size * 6 // 5}px; }}"
                f"QPushButton {{ padding: {size // 6}px {size // 2}px; }}"
            )
        step, numbers, revealed = showing.step, showing.numbers, showing.revealed
        width = max(self.width() - 2 * (_MARGIN + _RESULT_MARGIN) - _SCROLL_BAR, 10)
        how = Typeset(size, width, QApplication.palette().text().color().name(), self.devicePixelRatioF())
        ended = revealed or step.outcome is None
        gives_way = revealed and step.question is not None and self._appearance.projector  # To keep the type large.
        self.opening.show_prose(None if gives_way else step.opening.text, numbers, how)
        self.question.show_prose(step.question, numbers, how)
        self.outcome.show_prose(step.outcome.text if step.outcome and revealed else None, numbers, how)
        self.writing.show_prose(step.writing if ended else None, numbers, how)
        for entry in self.answers:
            entry.setVisible(not revealed)
        self.guess.setVisible(showing.lab and step.question is not None and not step.options and not revealed)
        self.written.setVisible(ended and step.writing is not None)
        for box in (self.guess, self.written):
            box.setMinimumHeight(round(1.4 * BOX_LINES * size))
        for label, text in ((self.verdict, showing.verdict), (self.footnote, showing.footnote)):
            label.setText(text)
            label.setVisible(bool(text))
        self.result.setVisible(bool(self.verdict.text() or self.outcome.text()))

    def _build(self, step: Step) -> None:
        self.title.setText(step.title)
        empty(self._answer_rows)
        self.answers = [ListRow(str(number), option.text) for number, option in enumerate(step.options, 1)]
        before: QWidget = self.area
        for entry, option in zip(self.answers, step.options, strict=True):
            entry.button.setCheckable(True)
            entry.button.clicked.connect(lambda *_, text=option.text: self.predicted.emit(text))
            self._answer_rows.addWidget(entry)
            QWidget.setTabOrder(before, entry.button)
            before = entry.button
        self.area.verticalScrollBar().setValue(0)

    def _scroll_to_result(self) -> None:
        if not self.result.isHidden():
            self.area.verticalScrollBar().setValue(self.result.y())


def verdict(step: Step, prediction: str) -> str:
    right = [option.text for option in step.options if option.right]
    if not right:
        return prediction and f"You said: {prediction}"
    if prediction in right:
        return f"✓ {prediction}"
    return f"✗ {prediction}\n✓ {' / '.join(right)}" if prediction else f"Answer: {' / '.join(right)}"
