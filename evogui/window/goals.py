"""Taking the run somewhere: to a step, to where a statistic passes a value, or to the best individual ever."""

from PySide6.QtWidgets import QDialog, QWidget
from shiboken6 import isValid

from evocore.base.errors import InputError
from evocore.base.limits import MAX_STEPS, whole_number
from evocore.base.typed_numbers import parse_number, parse_whole
from evocore.model.catalogue import preset_of
from evocore.model.frame import Frame
from evocore.runs.best import Best, best_of
from evocore.runs.threshold import Threshold
from evogui.services.host import Host
from evogui.views.captions import position, value_text
from evogui.views.presentation import statistic_of
from evogui.widgets import dialogs
from evogui.widgets.basic import Button, Choice, Label, column, em, row
from evogui.widgets.fields import TextField
from evogui.widgets.notices import Notice

RELATIONS = {"<": "below", ">": "above"}


class ThresholdDialog(QDialog):
    def __init__(self, parent: QWidget, frame: Frame, last: Threshold | None) -> None:
        super().__init__(parent)
        self._frame = frame
        self.threshold: Threshold | None = None
        self.setWindowTitle("Play until")
        self.statistic, self.relation = Choice(), Choice()
        self.statistic.setAccessibleName("Statistic")
        self.relation.setAccessibleName("Below or above")
        for name in frame.experiment.columns:
            self.statistic.addItem(statistic_of(frame.experiment, name).name, name)
        for sign, word in RELATIONS.items():
            self.relation.addItem(f"is {word}", sign)
        self.value = TextField("Value", Label(role="error", wrap=True))
        self.value.setMaximumWidth(6 * em(parent))
        self._now = Label(role="muted")
        play = Button("Play", self._play, "primary")
        play.setDefault(True)
        sentence = row(Label("Play until"), self.statistic, self.relation, self.value)
        buttons = row(self._now, None, Button("Cancel", self.reject), play)
        self.setLayout(column(sentence, self.value.problem, buttons, margin=16, spacing=12))
        self.statistic.setCurrentIndex(self.statistic.findData(frame.experiment.headline))
        if last and last.statistic in frame.experiment.columns:
            self.statistic.setCurrentIndex(self.statistic.findData(last.statistic))
            self.relation.setCurrentIndex(self.relation.findData(last.relation))
            self.value.setText(value_text(last.value))
        self.statistic.currentIndexChanged.connect(self._show_present)
        self._show_present()
        self.value.setFocus()
        self.value.selectAll()

    def _show_present(self) -> None:
        self._now.setText(f"At {position(self._frame)} it is {self._frame.stats[self.statistic.currentData()]:.4g}.")

    def _play(self) -> None:
        frame = self._frame
        try:
            wanted = Threshold(
                self.statistic.currentData(), self.relation.currentData(), parse_number(self.value.text())
            )
        except InputError as error:
            self.value.show_problem(f"{error}.")
            return
        if wanted.first(frame.history[frame.step][None], frame.experiment) is not None:
            self.value.show_problem(f"It is {RELATIONS[wanted.relation]} that already.")
        else:
            self.threshold = wanted
            self.accept()


class Goals:
    def __init__(self, window: QWidget, host: Host) -> None:
        self._window, self._host, self._session = window, host, host.session
        self._last: Threshold | None = None
        self._notice: Notice | None = None
        self._best: Best | None = None
        host.session.frame_changed.connect(self._leave_best)
        host.session.threshold_changed.connect(self._show_threshold)
        host.session.threshold_met.connect(self._announce_arrival)

    def ask_for_step(self) -> None:
        session = self._session

        def go(text: str) -> None:
            try:
                step = whole_number("The step", parse_whole(text), 0, MAX_STEPS)
            except InputError as error:
                self._host.show_error(error)
            else:
                session.seek(step, then=lambda: session.run_to(step, flat_out=True))

        if frame := session.frame:
            prompt = f"Rewind, or run flat out, to {frame.step_name}:"
            dialogs.ask_text(self._window, prompt, str(preset_of(frame).steps), go)

    def ask_for_threshold(self) -> None:
        """The run pauses meanwhile, or it might pass the value while that is being typed."""
        session = self._session

        def play(threshold: Threshold | None) -> None:
            self._last = threshold
            session.stop_at(threshold)
            session.play()

        if session.frame:
            session.pause()
            session.catch_up()
            dialog = ThresholdDialog(self._window, session.frame, self._last)
            dialog.accepted.connect(lambda: play(dialog.threshold))
            dialogs.present(dialog)

    def go_to_best(self) -> None:
        session, views = self._session, self._host.views

        def arrived(step: int) -> None:
            frame = session.frame
            assert frame is not None
            if frame.step != step:
                self._host.notices.say(f"The best ever was at {frame.step_name} {step:,}, which cannot be replayed.")
                return
            best = best_of(frame)
            if views.frame and views.frame.lineage == frame.lineage:
                views.select(best.place)
                self._best = best
            self._host.notices.say(f"The best ever, with an error of {best.error:.4g}, is at {position(frame)}.")

        if session.frame:
            session.pause()
            session.catch_up()
            step = session.frame.best_step
            session.seek(step, then=lambda: arrived(step))

    def _leave_best(self, frame: Frame) -> None:
        """At another step its place is somebody else's."""
        if self._best and frame.step != self._best.step:
            if self._host.views.selected == self._best.place:
                self._host.views.select(None)
            self._best = None

    def _show_threshold(self) -> None:
        if self._notice and isValid(self._notice):
            self._notice.dismiss()
        self._notice = None
        if threshold := self._session.threshold:
            text, cancel = f"Play stops when {self._words(threshold)}.", lambda: self._session.stop_at(None)
            self._notice = self._host.notices.offer(text, {"Cancel": cancel}, dismissible=False)

    def _announce_arrival(self, threshold: Threshold) -> None:
        assert self._session.frame is not None
        self._host.notices.say(f"Stopped at {position(self._session.frame)}: {self._words(threshold)}.", seconds=20)

    def _words(self, threshold: Threshold) -> str:
        assert self._session.frame is not None
        name = statistic_of(self._session.frame.experiment, threshold.statistic).name
        return f"{name} is {RELATIONS[threshold.relation]} {value_text(threshold.value)}"
