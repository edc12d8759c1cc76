"""Stands in for the views until the first run has begun, and on the first launch until the user goes on."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QProgressBar, QWidget

from evogui.services.descriptor import Introduction, app_descriptor
from evogui.services.host import Host
from evogui.services.preferences import remember
from evogui.theme import Theme
from evogui.widgets.basic import Button, Label, column, em, framed, row
from evogui.widgets.icons import resource
from evogui.widgets.plot import PlotWidget
from evogui.window.tools import open_first_lesson

WIDTH_EMS, HEIGHT_EMS = 54, 36


class Welcome(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host, self._session = host, host.session
        self.staying = False
        """It is on show although there may be a run."""
        self._step: int | None = None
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
        self.play = Button("Play", host.session.play, "primary", "play", "Watch them evolve (Space).")
        self.lesson = Button("Take the first lesson", partial(open_first_lesson, host), help="A guided tour (Ctrl+L).")
        self.look = Button("Look around", host.show_views, help="See the views and the settings, paused (Esc).")
        self._choices = framed(row(None, self.play, self.lesson, self.look, None, spacing=10))
        waiting = self.label, row(None, self.bar, None)
        middle = column(self._logo, self.title, self.text, self.picture, self._choices, *waiting, spacing=14)
        middle.setStretchFactor(self.picture, 1)
        self._middle = framed(middle)
        centred = row(None, self._middle, None)
        centred.setStretch(1, 100)
        self._rows = column(None, centred, None, margin=8)
        self.setLayout(self._rows)
        self.text.hide()
        self.picture.hide()
        self._choices.hide()
        host.session.status_changed.connect(self._follow)
        self.introduction: Introduction | None = None
        """What `introduce` will show."""

    def set_theme(self, theme: Theme) -> None:
        self._middle.setMaximumSize(WIDTH_EMS * em(self), HEIGHT_EMS * em(self))
        self.picture.set_theme(theme)
        self._show_introduction()

    def introduce(self) -> None:
        """For a wait that is long enough to read in."""
        if self.introduction and self.picture.isHidden():
            self._logo.hide()
            self._rows.setStretch(1, 12)
            self.text.show()
            self.picture.show()
            self._show_introduction()

    def stay(self) -> None:
        """Introduce the experiment, and offer ways to go on."""
        if self._session.playing:
            self._session.pause()
        self.staying, self._step = True, None
        self.introduce()
        self._choices.show()
        self._show_introduction()
        self._follow()

    def leave(self) -> None:
        if self.staying:
            self.staying = False
            remember(introduced=True)
            self.window().setFocus()

    def follows_new_run(self) -> bool:
        """Take its introduction, and say whether to stay: a run that has a history is there to be looked at."""
        frame = self._session.frame
        assert frame is not None
        self.introduction, self._step = app_descriptor(frame.experiment).introduction, None
        if stays := self.staying and not frame.last_step and self.introduction is not None:
            self._show_introduction()
        return stays

    def _show_introduction(self) -> None:
        if self.introduction and not self.picture.isHidden():
            self.title.setText(self.introduction.question)
            self.text.setText(self.introduction.text)
            self.picture.set_plot(self.introduction.picture(self.picture.theme))

    def _follow(self) -> None:
        """Whatever moves the run brings the views."""
        if not self.staying:
            return
        frame = self._session.frame
        self._choices.setEnabled(frame is not None)
        if frame:
            self.label.hide()
            self.bar.hide()
            if self._step is None and self._session.settled:
                self._step = frame.step
            if self._session.playing or self._step not in (None, frame.step):
                self._host.show_views()
