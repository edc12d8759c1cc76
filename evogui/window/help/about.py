"""The boxes of the Help menu."""

from PySide6.QtCore import Qt, QUrl, qVersion
from PySide6.QtGui import QDesktopServices, QIcon, QTextCursor
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QWidget

from evocore.base.log import log_file
from evocore.base.version import VERSION
from evocore.model.catalogue import descriptors
from evogui.widgets.basic import Button, Label, column, em, row, scrolling
from evogui.widgets.icons import resource

LICENCE = "evogui is free software under the MIT licence, and comes with no warranty."


def about_box(parent: QWidget) -> QDialog:
    box = QDialog(parent)
    box.setWindowTitle("About evogui")
    logo = Label()
    logo.setPixmap(QIcon(resource("icon.svg")).pixmap(4 * em(parent)))
    name = column(None, Label(f"evogui {VERSION}", "title"), Label("Watch neural networks evolve.", "muted"), None)
    sections = {
        "The experiments": [
            *(each.experiment.citation for each in descriptors().values()),
            "This is an independent implementation. The papers' authors had no part in it.",
        ],
        "Credits": [
            f"Built on Qt {qVersion()} through PySide6 (LGPL), Numba, NumPy, Matplotlib, Pillow and pydantic. "
            "The colours are Okabe and Ito's."
        ],
        "Licence": [LICENCE],
    }
    body = column(spacing=8)
    for heading, paragraphs in sections.items():
        body.addWidget(Label(heading, "heading"))
        for paragraph in paragraphs:
            label = Label(paragraph, wrap=True)
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            body.addWidget(label)
        body.addSpacing(6)
    body.addStretch()
    close = Button("Close", box.accept, "primary")
    box.setLayout(column(row(logo, name, None, spacing=14), scrolling(body), row(None, close), margin=20, spacing=14))
    box.resize(min(34 * em(parent), parent.width()), min(32 * em(parent), parent.height()))
    return box


def log_box(parent: QWidget) -> QDialog:
    """Shown here, since a lab's computer may have no program for such a file."""
    path = log_file()
    try:
        text = path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        text = ""
    box = QDialog(parent)
    box.setWindowTitle("The log")
    place = Label(str(path), "muted", wrap=True)
    place.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    page = QPlainTextEdit(text)
    page.setReadOnly(True)
    page.setAccessibleName("The log")
    page.setPlaceholderText("Nothing has been logged.")
    page.moveCursor(QTextCursor.MoveOperation.End)
    copy = Button("Copy", lambda: QApplication.clipboard().setText(text))
    folder = Button("Show its folder", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent)))
    for button in (copy, folder):
        button.setEnabled(bool(text))
    box.setLayout(column(place, page, row(copy, folder, None, Button("Close", box.accept, "primary")), margin=16))
    box.resize(min(48 * em(parent), parent.width()), min(28 * em(parent), parent.height()))
    return box
