"""Brings the window to a half-step of a lesson, from wherever it stands."""

import math
from collections.abc import Callable
from enum import Enum, auto

from PySide6.QtCore import QObject, Signal

from evogui.services.descriptor import Demo
from evogui.services.host import Host, ToolWidget
from evogui.tools.lessons.actions import RunTo
from evogui.tools.lessons.lesson import HalfStep, Look
from evogui.tools.lessons.lesson_run import LessonRun
from evogui.widgets.timers import timer

POLL_MS = 50


class Phase(Enum):
    WORKING = auto()
    EVOLVING = auto()
    """At a pace that can be watched."""
    DEMONSTRATING = auto()
    PAUSED = auto()
    STOPPED = auto()
    """It failed, or the user cancelled it or took another run."""
    READY = auto()


class Player(QObject):
    changed = Signal()
    """The phase has."""

    def __init__(self, host: Host, parent: QObject) -> None:
        super().__init__(parent)
        self.host, self._session = host, host.session
        self.run = LessonRun(self._session)
        self.phase = Phase.READY
        self._half_step: HalfStep | None = None
        self._look = Look()
        self._watched = False
        self._ticket = 0
        """Goes up with every request, so that an answer to an abandoned one is ignored."""
        self._wanted: object = None
        self._stretch: RunTo | None = None
        self._users_speed: list[float | None] = []
        self._demo: tuple[Demo, ToolWidget] | None = None
        self._demo_timer = timer(self, POLL_MS, self._watch_demo)
        self._session.status_changed.connect(self._follow)

    def show(self, half_step: HalfStep, watched: bool, accepted: Callable[[], object], afresh: bool = False) -> None:
        """Call `accepted` and set the half-step, unless the user would rather keep their run.

        If `watched`, the half-step's own stretches of evolution are played at their pace. A half-step that does nothing
        to the run leaves the user's changes in it, unless it is set `afresh`.
        """
        moves = half_step.moves[: half_step.inherited] if watched else half_step.moves

        def accept() -> None:
            self.stop()
            self._half_step, self._watched, self.phase = half_step, watched, Phase.WORKING
            accepted()

        def carry_on() -> None:
            accept()
            self._set_up()

        def begin() -> None:
            start = half_step.start
            assert start
            accept()
            self._await(lambda then: self.run.begin(start, moves, then), self._set_up)

        def decide() -> None:
            on_the_way = self._holds_run() and self.run.start is half_step.start and self.run.moves_made <= len(moves)
            left_alone = self.run.moves_made == len(half_step.moves) and self._session.unsaved and not afresh
            if half_step.start is None or (on_the_way and (self.run.untouched or left_alone)):
                carry_on()
            else:
                self.host.document.replace(begin, "the lesson replaces it")

        if half_step.start and self._session.playing:
            self._session.pause()
        self._wanted = decide
        self._session.when_settled(lambda: decide() if self._wanted is decide else None)

    def hurry(self) -> None:
        """Do the rest of the half-step flat out."""
        self._watched = False
        self._restore_speed()
        self._go_on()

    def reveal(self) -> None:
        """Stop waiting for the demonstration, which goes on."""
        self._demo_timer.stop()
        self._enter(Phase.READY)

    def resume(self) -> None:
        self._go_on()

    def stop(self) -> None:
        """Give the window back to the user. The run stays."""
        self._ticket += 1
        if self._stretch and self._session.playing:
            self._session.pause()
        self._half_step = self._stretch = self._wanted = None
        self._demo_timer.stop()
        self._restore_speed()
        if self._demo:
            demo, page = self._demo
            demo.undo(page)
            self._demo = None

    def mark_controls(self, marked: bool) -> None:
        """Put the half-step's highlights and hiding on the settings, or take them off."""
        look = self._look if marked and self._half_step else Look()
        self.host.mark_settings(look.highlighted, look.hidden)

    def _holds_run(self) -> bool:
        return self._session.status is not None and self._session.status.serial == self.run.serial

    def _set_up(self) -> None:
        assert self._half_step
        host, self._look = self.host, self._half_step.look
        if self._half_step.start and self._holds_run():
            if self._look.page:
                host.show_tool(self._look.page)
            else:
                host.show_views()
            host.views.show_as_usual()
            host.views.enlarge(self._look.enlarged)
        self.mark_controls(True)
        self._go_on()

    def _go_on(self) -> None:
        assert self._half_step
        half_step, made, self._stretch = self._half_step, self.run.moves_made, None
        if half_step.start and not self._holds_run():
            self._give_up()
            return
        if half_step.start is None or made == len(half_step.moves):
            self._finish()
            return
        move = half_step.moves[made]
        if made == half_step.inherited:
            self.run.keep()
        if not isinstance(move, RunTo):
            self._await(lambda then: self.run.make(move, False, then), self._go_on)
            return
        paced = self._watched and made >= half_step.inherited and move.speed != math.inf
        if paced and not self._users_speed:
            self._users_speed.append(self._session.speed)
            self._session.set_speed(move.speed)
        self._ticket += 1
        self.run.make(move, not paced, self._only_now(self._arrived))
        self._stretch = move
        self._enter(Phase.EVOLVING if paced else Phase.WORKING)

    def _arrived(self) -> None:
        self._stretch = None
        self._restore_speed()
        self._go_on()

    def _finish(self) -> None:
        self.run.keep()
        if demo := self._look.demo:
            self._demo = demo, self.host.show_tool(demo.page.key)
            demo.begin(self._demo[1])
            self._demo_timer.start()
        self._enter(Phase.DEMONSTRATING if self._look.demo else Phase.READY)

    def _watch_demo(self) -> None:
        assert self._demo
        demo, page = self._demo
        if not self._holds_run():
            self._give_up()
        elif not demo.busy(page):
            self.reveal()

    def _follow(self) -> None:
        session, frame = self._session, self._session.frame
        if self._stretch is None or frame is None:
            return
        if not self._holds_run():
            self._give_up()
        elif self.phase is Phase.PAUSED and session.playing:
            self.resume()  # The window's own Play would go on past the end of the stretch.
        elif session.settled and not session.playing and frame.step < self._stretch.step:
            self._enter(Phase.PAUSED)

    def _await(self, request: Callable[[Callable[[], object]], object], then: Callable[[], object]) -> None:
        """If the session settles without having called `then`, the request failed or was cancelled."""
        self._ticket += 1

        def answered() -> None:
            self._ticket += 1
            then()

        request(self._only_now(answered))
        self._session.when_settled(self._only_now(self._give_up))
        self._enter(Phase.WORKING)

    def _give_up(self) -> None:
        self._ticket += 1
        self._stretch = None
        self._demo_timer.stop()
        self._restore_speed()
        self._enter(Phase.STOPPED)

    def _only_now(self, then: Callable[[], object]) -> Callable[[], object]:
        ticket = self._ticket
        return lambda: ticket == self._ticket and then()

    def _restore_speed(self) -> None:
        speeds, self._users_speed = self._users_speed, []
        if speeds and self._holds_run():
            self._session.set_speed(speeds[0])

    def _enter(self, phase: Phase) -> None:
        if phase is not self.phase:
            self.phase = phase
            self.changed.emit()
