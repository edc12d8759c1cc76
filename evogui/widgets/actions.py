"""Small helpers for building menus."""

import sys
from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from evogui.widgets.basic import elided, em, literal, tip
from evogui.widgets.drafts import Drafts

MAX_NAME_EMS = 24
COCOA = sys.platform == "darwin"
"""Whether menus are macOS's own, which have rules of their own."""


def _item(menu: QMenu, caption: str, role: QAction.MenuRole = QAction.MenuRole.NoRole) -> QAction:
    """What follows a tab in the caption is only shown, at the right."""
    if COCOA and "\t" in caption:  # There it would become a real shortcut.
        caption = caption.replace("\t", "  (").replace("(Ctrl+", "(⌘") + ")"
    action = QAction(caption, menu)
    action.setMenuRole(role)  # Before it is added, or Cocoa takes a branch named "Exit" for the Quit command.
    menu.addAction(action)
    return action


def add(
    menu: QMenu,
    caption: str,
    act: Callable[[], object],
    keys: str | QKeySequence.StandardKey = "",
    help: str = "",
    checked: bool | None = None,
    enabled: bool = True,
    role: QAction.MenuRole = QAction.MenuRole.NoRole,
) -> QAction:
    action = _item(menu, caption, role)
    action.triggered.connect(lambda: Drafts.of(menu).before(act))  # A native menu bar passes no click to the window.
    action.setShortcut(QKeySequence(keys))
    action.setAutoRepeat(False)
    action.setEnabled(enabled)
    if help:
        action.setToolTip(tip(help))
        menu.setToolTipsVisible(True)
    if checked is not None:
        action.setCheckable(True)
        action.setChecked(checked)
    return action


def changing_menu(title: str, parent: QWidget, fill: Callable[[QMenu], object]) -> QMenu:
    """A menu that is filled afresh whenever it opens. Its actions cannot have shortcuts."""
    menu = QMenu(title, parent)

    def refill() -> None:
        menu.clear()
        for submenu in menu.findChildren(QMenu):
            submenu.setParent(None)  # Or PySide keeps its wrapper for as long as the parent lives.
            submenu.deleteLater()
        fill(menu)
        if menu.isEmpty():
            note(menu, "Nothing yet")

    note(menu, "Nothing yet")  # Cocoa hides an empty menu, which then never opens.
    menu.aboutToShow.connect(refill)
    return menu


def note(menu: QMenu, text: str) -> None:
    _item(menu, text).setEnabled(False)


def quoted(text: str, menu: QMenu) -> str:
    """A user's own text, fit for a menu."""
    return literal(elided(text, menu, MAX_NAME_EMS * em(menu)))
