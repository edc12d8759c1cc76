"""What a control shows is in force before anything else acts.

A control that shows something not yet in force, such as a number typed without Enter, hands in a `Draft`. While there
is one, every click, key and shortcut in its window first commits it, and does nothing if that fails.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent, QShortcut
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLineEdit, QPushButton, QScrollBar, QWidget
from shiboken6 import isValid

Action = Callable[[], object]
Key = Qt.Key

_ACTING = {QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick, QEvent.Type.KeyPress, QEvent.Type.Shortcut}
_ACTING_KEYS = {Key.Key_Space, Key.Key_Escape, Key.Key_Return, Key.Key_Enter, Key.Key_PageUp, Key.Key_PageDown}
"""Of the keys that a draft's own control passes on. The rest, such as Shift on the way to %, are part of typing."""


@dataclass(eq=False)
class Draft:
    control: QWidget
    """Input to this and its children goes on editing the draft."""
    commit: Callable[[], bool]
    """Put it in force and withdraw it. If that cannot be, say why and return False."""
    abandon: Action
    """Show what is in force again, and withdraw it."""
    attend: Action = lambda: None
    """Draw the user to it, since it has held an action back."""


class Drafts(QObject):
    """One for each window."""

    def __init__(
        self,
        window: QWidget,
        caught_up: Callable[[Action | None], bool] = lambda _: True,
        stops: Callable[[QObject, QEvent], bool] = lambda *_: False,
    ) -> None:
        """`caught_up` says whether all that was committed has taken effect. If not, it calls its argument later.

        `stops` says whether an event would only stop something, which no wrong number may hold back.
        """
        super().__init__(window)
        self._caught_up, self._stops = caught_up, stops
        self._drafts: list[Draft] = []
        self._committing = self._held = False
        self._resume: Action | None = None

    @staticmethod
    def of(part: QObject) -> "Drafts":
        window = _window_of(part)
        assert isinstance(window, QWidget)
        return window.findChild(Drafts, options=Qt.FindChildOption.FindDirectChildrenOnly) or Drafts(window)

    def hand_in(self, draft: Draft) -> None:
        if draft not in self._drafts:
            self._drafts.append(draft)
            _application().installEventFilter(self)  # Only for so long: it takes every event through Python.

    def withdraw(self, draft: Draft) -> None:
        self._drafts = [each for each in self._drafts if each is not draft]
        if not self._drafts:
            _application().removeEventFilter(self)

    def before(self, action: Action) -> None:
        """Do `action` once every draft is in force. For what comes by no click or key in the window."""
        if self._commit(self._drafts, action):
            action()

    def hold(self) -> Action:
        """For a commit that must ask the user first. The action that caused it waits until the result is called."""
        self._held, resume = True, self._resume

        def release() -> None:
            if self._committing:
                self._held = False
            elif resume and self._caught_up(resume):
                resume()

        return release

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in _ACTING or isinstance(watched, QScrollBar) or _window_of(watched) is not self.parent():
            return False
        aimed_at, typing = [watched], isinstance(watched, QLineEdit) and isinstance(event, QMouseEvent)
        if isinstance(event, QKeyEvent) and event.key() not in _ACTING_KEYS:
            aimed_at.append(QApplication.focusWidget() or watched)
            if any(isinstance(target, QLineEdit) for target in aimed_at):
                return False
        edited = [part for target in aimed_at for part in _lineage(target)]
        others = [draft for draft in self._drafts if draft.control not in edited]
        regardless = typing or len(others) < len(self._drafts) or self._stops(watched, event)
        return not self._commit(others, _repetition(watched, event), regardless)

    def _commit(self, drafts: list[Draft], resume: Action | None, regardless: bool = False) -> bool:
        """Whether the action may go ahead now. One that goes ahead `regardless` needs no draft to be in force."""
        if self._committing or not drafts:
            return True
        self._committing, self._held, self._resume = True, False, resume
        try:
            wrong = next((draft for draft in list(drafts) if not self._commit_one(draft)), None)
        finally:
            self._committing, self._resume = False, None
        if wrong and not regardless:
            while (menu := QApplication.activePopupWidget()) and menu.close():
                pass  # An open menu would keep the keyboard from the field.
            wrong.attend()
            return False
        return not self._held and (self._caught_up(resume) or resume is None)

    def _commit_one(self, draft: Draft) -> bool:
        if not isValid(draft.control):
            self.withdraw(draft)
        elif draft.control.isVisible() and draft.control.isEnabled():
            return draft.commit()
        else:
            draft.abandon()  # Nobody could put it right.
        return True


def _application() -> QObject:
    application = QApplication.instance()
    assert application is not None
    return application


def _lineage(part: QObject | None) -> Iterator[QObject]:
    """It and its parents, up to its window. A menu belongs to the window, but a dialog is one of its own."""
    while part is not None:
        yield part
        part = None if isinstance(part, QDialog) else part.parent()


def _window_of(part: QObject) -> QObject:
    return list(_lineage(part))[-1]


def _repetition(target: QObject, event: QEvent) -> Action | None:
    """What does the work of `event` later. There is none for a press that may begin a drag."""
    again: Action
    if isinstance(event, QKeyEvent) and (event.key() != Key.Key_Space or not isinstance(target, QAbstractButton)):
        again = partial(QApplication.sendEvent, target, QKeyEvent(event.type(), event.key(), event.modifiers()))
    elif isinstance(target, QAbstractButton):
        again = target.showMenu if isinstance(target, QPushButton) and target.menu() else target.click
    elif isinstance(target, QAction):
        again = target.trigger
    elif isinstance(target, QShortcut):
        again = target.activated.emit
    else:
        return None
    return lambda: isValid(target) and again()
