"""Stands in for the views until the first run has begun."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QProgressBar, QWidget

from evogui.services.descriptor import Introduction
from evogui.theme import Theme
from evogui.widgets.basic import Label, column, em, framed, row
from evogui.widgets.icons import resource
from evogui.widgets.plot import PlotWidget

WIDTH_EMS, HEIGHT_EMS = 54, 36


class Welcome(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._logo, self.title, self.text = Label(), Label("Watch neural networks evolve", "title"), Label(wrap=True)
        self._logo.setPixmap(QIcon(resource("icon.svg")).pixmap(112))
        self.picture = PlotWidget()
        self.label = Label("Preparing the first population…", "muted", wrap=True)
        self.bar = QProgressBar()
        self.bar.setMaximum(0)
        self.bar.setAccessibleName("Preparing")
        self.bar.setFixedWidth(220)
        for label in (self._logo, self.title, self.text, self.label):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = column(
            self._logo, self.title, self.text, self.picture, self.label, row(None, self.bar, None), spacing=14
        )
        middle.setStretchFactor(self.picture, 1)
        self._middle = framed(middle)
        centred = row(None, self._middle, None)
        centred.setStretch(1, 100)
        self._rows = column(None, centred, None, margin=8)
        self.setLayout(self._rows)
        self.text.hide()
        self.picture.hide()
        self.introduction: Introduction | None = None
        """What `introduce` will show."""

    def set_theme(self, theme: Theme) -> None:
        self._middle.setMaximumSize(WIDTH_EMS * em(self), HEIGHT_EMS * em(self))
        self.picture.set_theme(theme)
        if self.introduction and not self.picture.isHidden():
            self.picture.set_plot(self.introduction.picture(theme))

    def introduce(self) -> None:
        """For a wait that is long enough to read in."""
        if self.introduction and self.picture.isHidden():
            self.title.setText(self.introduction.question)
            self.text.setText(self.introduction.text)
            self._logo.hide()
            self._rows.setStretch(1, 12)
            self.text.show()
            self.picture.show()
            self.set_theme(self.picture.theme)
