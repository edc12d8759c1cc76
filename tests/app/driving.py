"""Works a window as a user would, and waits for its worker."""

import re
import warnings

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QInputDialog,
    QLayoutItem,
    QLineEdit,
    QListView,
    QMenu,
    QMessageBox,
    QScrollArea,
    QWidgetItem,
)
from shiboken6 import Shiboken

PATIENCE_MS = 120_000
"""Enough to compile the kernels on a busy machine."""
LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.session, self.qtbot = window, window.session, qtbot

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        """Wait until everything asked of the session is on show, and return the frame."""
        self.until(lambda: self.session.settled)
        return self.session.frame

    def finish_jobs(self):
        self.until(lambda: self.session.settled and not self.window.jobs.busy)

    def start(self, preset, seed=1, **settings):
        self.session.start(preset, seed, settings)
        return self.settle()

    def run_to(self, step):
        self.session.run_to(step, flat_out=True)
        self.until(lambda: self.session.settled and not self.session.playing)
        return self.session.frame

    def reach(self, widget, position=None):
        """The system's window and the place in it at which a user would click, after scrolling there."""
        QApplication.sendPostedEvents()  # What has just been added is shown and laid out.
        assert widget.isVisible()
        position, top = position or widget.rect().center(), widget.window()
        for area in top.findChildren(QScrollArea):
            if area.widget().isAncestorOf(widget):
                inside = widget.mapTo(area.widget(), position)
                area.ensureVisible(inside.x(), inside.y())
        return top.windowHandle(), widget.mapTo(top, position)

    def click(self, widget, position=None):
        """Like all input here it goes through the window, so the focus moves as it really does."""
        handle, place = self.reach(widget, position)
        QTest.mouseClick(handle, LEFT, NONE, place)

    def press(self, key, modifiers=NONE, window=None):
        """To whatever has the keyboard."""
        window = window or QApplication.activeModalWidget() or self.window
        if not window.isActiveWindow():
            window.activateWindow()
            self.until(window.isActiveWindow)
        QTest.keyClick(window.windowHandle(), key, modifiers)

    def write(self, field, text):
        """Type over what a field holds, and press no Enter."""
        top = field.window()
        self.click(field)
        self.press(Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier, top)
        for key in text or [Qt.Key.Key_Backspace]:
            self.press(key, window=top)

    def type(self, field, text):
        top = field.window()
        self.write(field, text)
        self.press(Qt.Key.Key_Return, window=top)

    def drag(self, slider, values):
        handle, first = self.reach(slider, slider.point(values[0]).toPoint())
        places = [slider.mapTo(slider.window(), slider.point(value).toPoint()) for value in values]
        QTest.mousePress(handle, LEFT, NONE, first)
        for place in places:
            QTest.mouseMove(handle, place)
        QTest.mouseRelease(handle, LEFT, NONE, places[-1])

    def choose(self, *captions, menu=None):
        """Click an item of the menu bar, or of `menu`, by the captions on the way to it."""
        menu = menu or self.window.menuBar()
        QTest.mouseMove(self.window.windowHandle(), QPoint(1, 1))  # A menu ignores a click where it was opened.
        for caption in captions:
            if isinstance(menu, QMenu):
                menu.popup(self.window.geometry().center())
            items = {re.sub("&(.)", r"\1", each.text()).split("\t")[0]: each for each in menu.actions()}
            action = items[caption]
            assert action.isEnabled()
            assert action.isVisible()
            holder, menu = menu, QMenu.menuInAction(action)
            if menu and isinstance(holder, QMenu):
                holder.hide()
        self.click(holder, holder.actionGeometry(action).center())

    def reply(self, text):
        self.type(self.dialog(QInputDialog).findChild(QLineEdit), text)

    def dialogs(self, kind=QDialog):
        """The last is the one that takes input."""
        shown = [dialog for dialog in self.window.findChildren(kind) if dialog.isVisible()]
        return sorted(shown, key=lambda dialog: dialog is QApplication.activeModalWidget())

    def dialog(self, kind=QDialog):
        self.until(lambda: self.dialogs(kind))
        return self.dialogs(kind)[-1]

    def answer(self, caption):
        """Press a button of the message that is up or about to be, and return its text."""
        box = self.dialog(QMessageBox)
        text = box.text()
        self.click(next(button for button in box.buttons() if button.text().replace("&", "") == caption))
        return text

    def choose_file(self, path):
        dialog = self.dialog(QFileDialog)
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setCompleter(None)  # Its pop-up comes when it likes, and would take the Return key.
        field.setText(str(path))
        dialog.findChild(QListView, "listView").clearSelection()  # Until the dialog is active, this outranks the name.
        field.setText(str(path))
        self.qtbot.keyClick(field, Qt.Key.Key_Return)

    def take_offer(self, caption):
        """Press a button of a notice that is up or about to be. On a slow machine, news of waiting may stand first."""

        def offered():
            return [each.buttons[caption] for each in self.window.notices.showing() if caption in each.buttons]

        self.until(offered)
        self.click(offered()[0])

    def notices(self):
        return [notice.label.text() for notice in self.window.notices.showing()]


def built(window, key):
    """A page or panel that has been shown."""
    return next(widget for tool, widget in window.workspace.built.items() if tool.key == key)


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    details = (Qt.DropAction.CopyAction, data, LEFT, NONE)
    with warnings.catch_warnings(action="ignore"):  # Before 6.10, PySide has only the form that it now deprecates.
        QApplication.sendEvent(window, QDragEnterEvent(QPoint(600, 300), *details))
    QApplication.sendEvent(window, QDropEvent(QPointF(600, 300), *details))


def wrapped_layout_items():
    """PySide does not notice when Qt frees one, and hands its wrapper out for the next object at that address."""
    return sum(type(each) in (QLayoutItem, QWidgetItem) for each in Shiboken.getAllValidWrappers())
