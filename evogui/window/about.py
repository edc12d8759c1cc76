"""The About box."""

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QWidget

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
