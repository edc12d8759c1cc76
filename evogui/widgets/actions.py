"""Small helpers for building menus."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from evogui.widgets.basic import elided, em, literal, tip
from evogui.widgets.drafts import Drafts

MAX_NAME_EMS = 24


def add(
    menu: QMenu,
    caption: str,
    act: Callable[[], object],
    keys: str | QKeySequence.StandardKey = "",
    help: str = "",
    checked: bool | None = None,
    enabled: bool = True,
) -> QAction:
    action = menu.addAction(caption)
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

    menu.aboutToShow.connect(refill)
    return menu


def note(menu: QMenu, text: str) -> None:
    menu.addAction(text).setEnabled(False)


def quoted(text: str, menu: QMenu) -> str:
    """A user's own text, fit for a menu."""
    return literal(elided(text, menu, MAX_NAME_EMS * em(menu)))
