"""The bar along the top: which experiment, play, step, restart, seed and speed."""

from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QMenu

from evocore.base.errors import InputError
from evocore.base.limits import MAX_SEED, whole_number
from evocore.model.catalogue import preset_groups, preset_of
from evogui.services.session import Session
from evogui.widgets.actions import add, note
from evogui.widgets.basic import Button, Label, Readout, em, literal, row, tip
from evogui.widgets.fields import NumberField
from evogui.widgets.slider import Slider, log_stops, nearest_stop

SPEEDS = log_stops(1, 3000)
"""Steps a second. One stop further is flat out."""


class Transport(QFrame):
    preset_chosen = Signal(str)
    seed_chosen = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self._session = session
        self._shown_playing = False
        self._masked_seed: int | None = None
        self.settings = Button("Settings", None, "quiet", "sliders", "Show or hide the settings (Ctrl+,).")
        self.settings.setCheckable(True)
        self.settings.set_compact(True)
        self.experiment = Button("Experiment", role="chooser", help="Choose an experiment.")
        self.experiments = self._experiment_menu()
        self.experiment.setMenu(self.experiments)
        self.play = Button("Play", session.toggle, "primary", "play", "Play or pause (Space).")
        self.step = Button("Step", session.step, "quiet", "step", "Take one step (Ctrl+Right).")
        self.restart = Button("Restart", None, "quiet", "restart", "Start again with the same seed (Ctrl+R).")
        self.new_seed = Button("New seed", None, "quiet", "dice", "Start again with another seed (Ctrl+Shift+R).")
        self.seed = NumberField("Seed", whole=True, digits=5)
        self.seed.setToolTip(tip("The seed. The same seed and settings give the same run on every computer."))
        self.seed.entered.connect(self._choose_seed)
        self.seed.textEdited.connect(lambda: self.mask_seed(False))
        self._speed_label = Label("Speed", "muted")
        self.speed = Slider("Speed", len(SPEEDS))
        self.speed.setToolTip(tip("From one step a second to as fast as this computer can. It never affects results."))
        self.speed.valueChanged.connect(lambda stop: session.set_speed(SPEEDS[stop] if stop < len(SPEEDS) else None))
        self.speed_text = Readout("3000 a second", "muted")
        self.explore = Button("Explore", None, "quiet", "explore", "Look inside a network, take a lesson, run a sweep.")
        self.projector = Button("Projector", None, "quiet", "projector", "Full screen with large type (F5).")
        self.projector.setCheckable(True)
        layout = row(self.settings, self.experiment, self.play, self.step, self.restart, self.new_seed, self.seed)
        layout.addSpacing(10)
        for part in (self._speed_label, self.speed, self.speed_text):
            layout.addWidget(part, 4 if part is self.speed else 0)
        layout.addStretch(1)
        layout.addWidget(self.explore)
        layout.addWidget(self.projector)
        layout.setContentsMargins(8, 4, 8, 6)
        self.setLayout(layout)
        session.run_replaced.connect(self._show_run)
        session.status_changed.connect(self._follow)

    def change_speed(self, stops: int) -> None:
        self.speed.setValue(self.speed.value() + stops)

    def mask_seed(self, masked: bool) -> None:
        self._masked_seed = self._session.frame.seed if masked and self._session.frame else None
        self.seed.setEchoMode(QLineEdit.EchoMode.Password if masked else QLineEdit.EchoMode.Normal)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()

    def _experiment_menu(self) -> QMenu:
        menu = QMenu("&Experiment", self)
        for heading, members in preset_groups().items():
            menu.addSeparator()
            note(menu, literal(heading))  # A section's title would show only in some styles.
            for each in members:
                choose = partial(self.preset_chosen.emit, each.name)
                add(menu, literal(each.title), choose, help=each.description).setData(each.name)
        return menu

    def fit(self) -> None:
        """Give up words, the least needed first, until everything fits."""
        buttons = (self.projector, self.new_seed, self.restart, self.step, self.explore, self.play)
        sacrifices = (
            *(button.set_compact for button in buttons[:5]),
            self._speed_label.setHidden,
            self.seed.setHidden,
            self.play.set_compact,
            self.speed_text.setHidden,
            self._shorten_title,
            self.speed.setHidden,
        )
        layout = self.layout()
        assert layout is not None
        self.speed.setMaximumWidth(14 * em(self))
        for given_up in range(len(sacrifices) + 1):
            for index, sacrifice in enumerate(sacrifices):
                sacrifice(index < given_up)
            self.play.setMinimumWidth(0 if self.play.compact else round(5.4 * em(self)))
            layout.invalidate()
            if layout.sizeHint().width() <= self.width():
                break

    def _shorten_title(self, short: bool) -> None:
        if frame := self._session.frame:
            title = preset_of(frame).title
            self.experiment.relabel(title.rpartition(": ")[2] if short else title)
            self.experiment.setAccessibleName(f"Experiment: {title}")

    def _choose_seed(self, seed: int) -> None:
        try:
            whole_number("The seed", seed, 0, MAX_SEED)
        except InputError as error:
            self.seed.refuse(str(error))
        else:
            if self._session.frame is None or seed != self._session.frame.seed or not self._session.settled:
                self.seed_chosen.emit(seed)

    def _show_run(self) -> None:
        assert self._session.frame is not None
        chosen = preset_of(self._session.frame)
        self.seed.show_number(self._session.frame.seed)
        self.mask_seed(self._session.frame.seed == self._masked_seed)
        self.speed.marks = [nearest_stop(SPEEDS, chosen.pace)]
        self.speed.update()
        self.fit()

    def _follow(self) -> None:
        if self._session.playing != self._shown_playing:
            self._shown_playing = self._session.playing
            self.play.relabel(*(("Pause", "pause") if self._shown_playing else ("Play", "play")))
        if self._session.frame:
            speed = self._session.speed
            self.speed.show_value(len(SPEEDS) if speed is None else nearest_stop(SPEEDS, speed))
            self.speed_text.show_text("flat out" if speed is None else f"{speed:g} a second")
