"""Works a window as a user would, and waits for its worker."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QLineEdit, QListView, QMenu, QMessageBox

PATIENCE_MS = 120_000
"""Enough to compile the kernels on a busy machine."""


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

    def click(self, widget, position=None):
        assert widget.isVisible()
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=position or widget.rect().center())

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        self.qtbot.keyClicks(field, text)
        self.qtbot.keyClick(field, Qt.Key.Key_Return)

    def drag(self, slider, values):
        points = [slider.point(value).toPoint() for value in values]
        self.qtbot.mousePress(slider, Qt.MouseButton.LeftButton, pos=points[0])
        for point in points:
            self.qtbot.mouseMove(slider, point)
        self.qtbot.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=points[-1])

    def choose(self, *captions, menu=None):
        """Click an item of the menu bar, or of `menu`, by the captions on the way to it."""
        menu = menu or self.window.menuBar()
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
        return [dialog for dialog in self.window.findChildren(kind) if dialog.isVisible()]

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

    def notices(self):
        return [notice.label.text() for notice in self.window.notices.showing()]


def built(window, key):
    """A page or panel that has been shown."""
    return next(widget for tool, widget in window.workspace.built.items() if tool.key == key)
