"""Fields to type in, which say on the spot what is wrong with their text."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QWidget

from evocore.base.errors import InputError
from evocore.base.typed_numbers import parse_number, parse_whole
from evocore.model.settings import Value
from evogui.views.captions import value_text
from evogui.widgets.basic import Label, em, set_role
from evogui.widgets.drafts import Draft, Drafts

Keys = QKeySequence.StandardKey
ABOUT = "≈"
BALLOON_EMS = 20
_EDITING_KEYS = (Keys.Copy, Keys.Cut, Keys.Paste, Keys.Undo, Keys.Redo, Keys.SelectAll)


class TextField(QLineEdit):
    """For a form that reads its fields only when it is submitted."""

    def __init__(self, name: str, problem: Label | None = None) -> None:
        """Without a label for its `problem`, the field shows that in a balloon."""
        super().__init__()
        self._floating = problem is None
        self.problem = problem or Label(role="balloon", wrap=True)
        if self._floating:
            self.problem.setParent(self)
            self.problem.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            self.destroyed.connect(self.problem.deleteLater)
        self.problem.hide()
        self.setAccessibleName(name)
        self.setAcceptDrops(False)  # A file dropped here is meant for the window.
        self.textChanged.connect(self.forget_problem)

    def show_problem(self, text: str) -> None:
        """It stays until the text changes."""
        self._explain(text)
        self.setFocus()

    def _explain(self, text: str) -> None:
        self.problem.setText(text)
        if self._floating:
            self._float_problem()
        self.problem.show()
        set_role(self, "wrong")

    def hideEvent(self, event: QHideEvent) -> None:
        self.forget_problem()

    def forget_problem(self) -> None:
        self.problem.hide()
        if self.property("role") == "wrong":
            set_role(self, "")

    def _float_problem(self) -> None:
        window, balloon = self.window(), self.problem
        balloon.setParent(window)
        width = min(BALLOON_EMS * em(self), window.width())
        height, corner = balloon.heightForWidth(width), self.mapTo(window, QPoint(0, 0))
        below = corner.y() + self.height() + 2
        top = below if below + height <= window.height() else corner.y() - height - 2
        balloon.setGeometry(min(corner.x(), window.width() - width), top, width, height)
        balloon.raise_()


class NumberField(TextField):
    """Takes 0.05, 0,05, 5% and 5e-2 in every locale, which a spin box does not.

    What is typed is `entered` with Enter or Tab, or before anything else in the window acts. Whoever listens either
    takes the number and calls `show_number`, or calls `refuse`.
    """

    entered = Signal(object)

    def __init__(self, name: str, whole: bool, digits: int = 7, problem: Label | None = None) -> None:
        super().__init__(name, problem)
        self._parse: Callable[[str], float] = parse_whole if whole else parse_number
        self._digits, self._shown, self._refusal = digits, "", ""
        self._draft: Draft | None = None
        self.control: QWidget = self
        """A wider control, whose other parts may replace what is typed here."""
        self.setMaxLength(40)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.textEdited.connect(self._hand_in)

    def show_number(self, value: Value, figures: int | None = None) -> None:
        """Leaves alone whatever is being typed. A number that is cut to so many `figures` is marked as rounded."""
        rounded = value if figures is None else float(f"{value:.{figures}g}")
        shown = ABOUT * (rounded != value) + value_text(rounded)
        if shown != self._shown:
            self._shown = shown
            self.updateGeometry()
        if self._draft is None and self.text() != shown:
            self.setText(shown)
            self.setCursorPosition(0)

    def refuse(self, reason: str) -> None:
        """The number that was just `entered` will not do."""
        self._refusal = reason

    def abandon(self) -> None:
        """Forget what was typed."""
        if self._draft:
            Drafts.of(self).withdraw(self._draft)
            self._draft = None
            self.setText(self._shown)
            set_role(self, "")

    def _hand_in(self) -> None:
        self._draft = self._draft or Draft(self.control, self._commit, self.abandon, self.setFocus)
        Drafts.of(self).hand_in(self._draft)
        set_role(self, "draft")

    def _commit(self) -> bool:
        if self._draft is None:
            return True
        typed, self._refusal = self.text(), ""
        self.abandon()
        try:
            value = self._parse(typed.strip().removeprefix(ABOUT))
        except InputError as error:
            self.refuse(f"{error}.")
        else:
            if not (typed == self._shown and typed.startswith(ABOUT)):
                self.entered.emit(value)
        if self._refusal:
            self.setText(typed)
            self._hand_in()
            self._explain(f"{self._refusal} Esc goes back to {self._shown}.")
        return not self._refusal

    def event(self, event: QEvent) -> bool:
        # A line edit would keep Ctrl+Right and Ctrl+E for its cursor.
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.modifiers() & Qt.KeyboardModifier.ControlModifier
            and not any(map(event.matches, _EDITING_KEYS))
        ):
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._draft:
            self.abandon()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._commit()
        elif event.key() == Qt.Key.Key_Space:
            event.ignore()  # The window plays or pauses.
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """A click commits by itself, and a visit to another window must not commit half a number."""
        super().focusOutEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._commit()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.abandon()
        super().hideEvent(event)

    def sizeHint(self) -> QSize:
        """No digit of the number in force is ever out of sight."""
        digits = max(self._digits, len(self._shown))
        return QSize(self.fontMetrics().horizontalAdvance("0" * (digits + 2)), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()
