"""One step's text, its question and answers, and at last its outcome."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from evogui.tools.lessons.lesson import Step
from evogui.tools.lessons.prose import Prose, RunNumber
from evogui.widgets.basic import Button, Label, column, empty, framed, row, scrolling, set_role

RunNumbers = Mapping[Prose, Mapping[RunNumber, str]]
LINE_EMS = 21
"""The type grows with the panel, so that a line holds the same words on a laptop and on a projector."""


class ProseLabel(Label):
    def __init__(self, role: str = "") -> None:
        super().__init__(role=role, wrap=True)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)

    def show_prose(self, prose: Prose | None, numbers: RunNumbers) -> None:
        self.setText(prose.html(numbers.get(prose)) if prose else "")
        self.setVisible(bool(self.text()))


class ListRow(QFrame):
    """A numbered line of a list. A click anywhere on it presses its button."""

    def __init__(self, number: int, text: str, detail: str = "") -> None:
        super().__init__()
        self.setProperty("role", "row")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.button = Button(str(number))
        self.button.setAccessibleName(f"{number}: {text}")
        self.button.setAccessibleDescription(detail)
        words = column(Label(text, "heading" if detail else "", wrap=True), spacing=1)
        if detail:
            words.addWidget(Label(detail, "muted", wrap=True))
        layout = row(self.button, words, margin=3, spacing=8)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.button.click()


class StepCard(QWidget):
    answered = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._step: Step | None = None
        self.title = Label(role="title", wrap=True)
        self.opening, self.question, self.outcome = ProseLabel(), ProseLabel("heading"), ProseLabel()
        self.answers: list[ListRow] = []
        self._answer_rows = column(spacing=0)
        self.verdict = Label(role="heading", wrap=True)
        self.result = framed(column(self.verdict, self.outcome, margin=9), "notice")
        layout = column(self.title, self.opening, self.question, self._answer_rows, self.result, None, spacing=8)
        layout.setContentsMargins(8, 2, 8, 2)
        self.area = scrolling(layout)
        self.area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.area.setAccessibleName("The step's text")
        self.setLayout(column(self.area))
        self.area.verticalScrollBar().rangeChanged.connect(self._scroll_to_result)

    def show_step(self, step: Step, numbers: RunNumbers, answer: int | None, revealed: bool) -> None:
        if step is not self._step:
            self._build(step)
        self.opening.show_prose(step.opening.text, numbers)
        self.question.show_prose(step.question, numbers)
        self.outcome.show_prose(step.outcome.text if step.outcome and revealed else None, numbers)
        for index, entry in enumerate(self.answers):
            entry.button.setChecked(index == answer)
            set_role(entry, "highlighted" if index == answer else "row")
            entry.setVisible(not revealed)
        self.verdict.setText(_verdict(step, answer) if revealed else "")
        self.verdict.setVisible(bool(self.verdict.text()))
        self.result.setVisible(bool(self.verdict.text() or self.outcome.text()))
        QTimer.singleShot(0, self, self._scroll_to_result)

    def resizeEvent(self, event: QResizeEvent) -> None:
        size = max(self.width() // LINE_EMS, self.fontInfo().pixelSize())
        self.area.setStyleSheet(f"QWidget {{ font-size: {size}px; }} [role=title] {{ font-size: {size * 5 // 4}px; }}")

    def _build(self, step: Step) -> None:
        self._step = step
        self.title.setText(step.title)
        empty(self._answer_rows)
        self.answers = [ListRow(number, option.text) for number, option in enumerate(step.options, 1)]
        before: QWidget = self.area
        for index, entry in enumerate(self.answers):
            entry.button.setCheckable(True)
            entry.button.clicked.connect(lambda *_, index=index: self.answered.emit(index))
            self._answer_rows.addWidget(entry)
            QWidget.setTabOrder(before, entry.button)
            before = entry.button
        self.area.verticalScrollBar().setValue(0)

    def _scroll_to_result(self) -> None:
        if not self.result.isHidden():
            self.area.verticalScrollBar().setValue(self.result.y())


def _verdict(step: Step, answer: int | None) -> str:
    right = " / ".join(option.text for option in step.options if option.right)
    if answer is None:
        return right and f"Answer: {right}"
    chosen = step.options[answer]
    if chosen.right:
        return f"✓ {chosen.text}"
    return f"✗ {chosen.text}\n✓ {right}" if right else f"You said: {chosen.text}"
