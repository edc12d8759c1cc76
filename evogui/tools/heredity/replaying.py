"""What the heredity pages share: each shows one result of a replay, and keeps it up with the run."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from textwrap import wrap
from typing import Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from PySide6.QtGui import QShowEvent

from evocore.base.errors import InputError
from evocore.kernels.crew import Crew
from evocore.model.experiment import Progress
from evocore.model.frame import Frame
from evocore.runs.heredity.parents import offered
from evocore.runs.heredity.replay import Replay
from evogui.plots.data import Axis, Chart, Plot, Text
from evogui.services.host import Host
from evogui.services.jobs import Job
from evogui.services.session import Session
from evogui.theme import Theme
from evogui.tools.page import PlotPage, Rows
from evogui.views.captions import caption, position
from evogui.views.gene_colours import Palette
from evogui.widgets.basic import Button
from evogui.widgets.plot import PlotWidget

T = TypeVar("T")
Work = Callable[[Crew, Progress], T]
_replays: WeakKeyDictionary[Session, Replay] = WeakKeyDictionary()
"""Each window's latest, from whose states any of its pages can go on."""


class Found(NamedTuple, Generic[T]):
    frame: Frame
    """Where the run stood."""
    result: T


class ReplayPage(PlotPage, Generic[T]):
    """While the run plays, it keeps what it has: replaying would take cores from the run."""

    title = ""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.found: Found[T] | None = None
        self.message = ""
        """Why there is nothing to show."""
        self.update_button = Button("Update", self.refresh, help="Replay the run up to where it now stands.")
        self.update_button.hide()
        self._job: Job | None = None
        self._asked: object = None
        self._answered: object = None
        host.session.run_replaced.connect(self._forget)
        host.session.status_changed.connect(self.keep_up)

    def wish(self, frame: Frame) -> object:
        """All that the result depends on, apart from the branch and its step."""
        raise NotImplementedError

    def work(self, frame: Frame, replay: Replay) -> Work[T]:
        """What is to be done on another thread. Either may raise `InputError`."""
        raise NotImplementedError

    def drawn(self, found: Found[T], palette: Palette) -> Mapping[PlotWidget, Plot]:
        raise NotImplementedError

    def outlasts(self, found: Found[T], frame: Frame) -> bool:
        """Whether the result is the same at the frame's step as at its own."""
        return False

    def arrived(self) -> None:
        """There is a new `found`."""

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def on_show(self) -> Frame:
        """The frame to which the views' selection belongs."""
        return self.host.views.selection[0]

    def keep_up(self) -> None:
        session = self.host.session
        if not self.isVisible() or session.status is None:
            return
        # While a new run is being announced, the views still have a frame of the old one.
        current = self.on_show.lineage in (each.lineage for each in (session.status.frame, *session.status.compared))
        if current and offered(self.on_show.experiment):
            if self._asked is None or (session.settled and not session.playing):
                self.ask()
            self.update_button.setVisible(not self.busy and self._answered != self._question())

    def ask(self) -> None:
        """Show what is wished for, unless that has been asked already."""
        if self._asked != self._question():
            self.refresh()

    def refresh(self) -> None:
        frame, snapshot = self.on_show, self.host.session.snapshot
        assert snapshot is not None
        self._stop()
        self._asked, question = self._question(), (frame.lineage, frame.step, self.wish(frame))
        replay = Replay(replace(snapshot, branch=frame.branch), _replays.get(self.host.session))
        _replays[self.host.session], self.message = replay, "Replaying…"
        if self.found and self.found.frame.lineage != frame.lineage:
            self.found = None

        def done(result: T) -> None:
            self.found = Found(frame, result)
            self._asked = self._answered = question
            self.arrived()

        def failed(error: Exception) -> None:
            self.found, self._asked, self._answered, self.message = None, question, question, str(error)
            if not isinstance(error, InputError):
                self.host.show_error(error)

        def ended() -> None:
            if job is self._job:
                self._job = None
                if job.cancelled:
                    self._asked, self.message = self._question(), "The replay was cancelled. Update starts it again."
                self.keep_up()
                self.redraw()

        try:
            work = self.work(frame, replay)
        except InputError as error:
            failed(error)
        else:
            job = self._job = self.host.jobs.start(
                f"{self.title}: replaying up to {position(frame)}…", work, done, failed
            )
            job.ended.connect(ended)
        self.update_button.hide()
        self.redraw()

    def plots(self, look: Theme) -> Mapping[PlotWidget, Plot]:
        if self.found:
            return self.drawn(self.found, Palette(self.found.frame.experiment, look))
        lines = [
            Text(0, 0, line, look.muted, size=1, shift=(0, -1.5 * at)) for at, line in enumerate(wrap(self.message, 50))
        ]
        blank = Plot(self.title, [[Chart(Axis("", -1, 1), Axis("", -1, 1), lines, bare=True)]])
        return {self.cards[0]: blank}

    def figure_rows(self, look: Theme) -> Rows:
        return [[(plot, card.width()) for card, plot in self.plots(look).items()]]

    def caption(self) -> str:
        return caption(self.found.frame if self.found else self.on_show)

    def redraw(self) -> None:
        for card in self.cards[1:]:
            card.setVisible(self.found is not None)
        self.export_button.setEnabled(self.found is not None)
        super().redraw()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous() and not self.busy and self._answered != self._question():
            self._asked = None
        self.keep_up()
        super().showEvent(event)

    def _question(self) -> object:
        frame, found = self.on_show, self.found
        step = found.frame.step if found and self.outlasts(found, frame) else frame.step
        return frame.lineage, step, self.wish(frame)

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()
            self._job = None

    def _forget(self) -> None:
        self._stop()
        self.found = self._asked = self._answered = None
        _replays.pop(self.host.session, None)
