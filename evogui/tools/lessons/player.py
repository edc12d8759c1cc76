"""Brings the window to a half-step of a lesson, from wherever it stands."""

import math
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto

from PySide6.QtCore import QObject, Signal

from evocore.model.frame import Frame
from evogui.services.descriptor import Demo, app_descriptor
from evogui.services.host import Host, ToolWidget
from evogui.tools.lessons.actions import RunTo, StartBranch, StartPreset
from evogui.tools.lessons.lesson import HalfStep, Look
from evogui.tools.lessons.lesson_run import LessonRun
from evogui.tools.lessons.students_runs import StudentsRuns
from evogui.tools.pages import pages_of
from evogui.views.scene import Choices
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
        self.students = StudentsRuns(host)
        self._driven: HalfStep | None = None
        """The half-step on show, once it has handed its run to the student."""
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
        start = half_step.start
        drives_on = self._driven is not None and self._driven.students == half_step.students and not afresh

        def accept() -> None:
            self.stop()
            self._half_step, self._watched, self.phase = half_step, watched, Phase.WORKING
            accepted()

        def carry_on() -> None:
            accept()
            self._set_up()

        def adopt() -> None:
            assert start
            if not (self._holds_run() and self.run.start is start):
                self.run.adopt(start, len(half_step.moves))
            self._set_up()

        def bring_back() -> None:
            self.students.mark_shelved()
            self._session.mark_unsaved()
            adopt()

        def begin() -> None:
            assert start
            if self._wanted is not decide:  # The user has turned elsewhere meanwhile.
                return
            accept()
            if self.run.intact:
                self.students.mark_spare()
            if latest := self.students.latest(half_step):
                self._await(lambda then: self._session.open(latest, then), bring_back)
            else:
                self._await(lambda then: self.run.begin(start, moves, self.students.seed, then), self._set_up)

        def decide() -> None:
            if start is None:
                carry_on()
            elif half_step.students and self._is_students(half_step, drives_on):
                accept()
                adopt()
            elif self._on_the_way(half_step, len(moves), afresh):
                carry_on()
            elif self._leaves_students_work(half_step):
                self.students.shelve(begin)
            else:
                self.host.document.replace(begin, "the lesson replaces it")

        if start and self._session.playing and not drives_on:
            self._session.pause()
        self._wanted = decide
        self._session.when_settled(lambda: decide() if self._wanted is decide else None)

    @property
    def astray(self) -> bool:
        """The run on show is not the one that the half-step speaks of."""
        if self._half_step is None or self._half_step.start is None or self.phase is not Phase.READY:
            return False
        if self._half_step.students:
            return not self.students.on_show(self._half_step)
        return not self.run.intact or self._other_student(self._half_step)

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
        self._half_step = self._stretch = self._wanted = self._driven = None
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

    def _other_student(self, half_step: HalfStep) -> bool:
        return half_step.personal and self.students.seed != self.run.personal_seed

    def _is_students(self, half_step: HalfStep, drives_on: bool) -> bool:
        """Whether the run on show is the student's own work on that of `half_step`, made now or opened from a file."""
        frame, start = self._session.frame, half_step.start
        assert frame is not None
        assert isinstance(start, StartPreset)
        if drives_on:
            return frame.preset == start.preset
        theirs = self.students.still_on_show(half_step) if self._holds_run() else not self.host.document.blank
        return theirs and not self.run.intact and self.students.on_show(half_step)

    def _leaves_students_work(self, half_step: HalfStep) -> bool:
        """Either the run that they drive, or one that they have saved, which may be in the hand-in."""
        if self._driven and self.students.on_show(self._driven):
            return not self.run.intact
        own = half_step.personal and self._session.frame is not None and self._session.frame.seed == self.students.seed
        path, worksheet = self.host.document.path, self.host.worksheet
        own |= bool(worksheet.lab) and path == worksheet.file
        return own and path is not None and not (self.run.intact or self._session.unsaved)

    def _on_the_way(self, half_step: HalfStep, moves: int, afresh: bool) -> bool:
        """Whether the half-step can be set from the run on show, which has made no more than `moves` yet."""
        run = self.run
        if not self._holds_run() or run.start is not half_step.start or run.moves_made > moves:
            return False
        if self.students.latest(half_step) or self._other_student(half_step):
            return False
        changed = self._session.unsaved and not self._driven
        return run.untouched or (run.moves_made == len(half_step.moves) and changed and not afresh)

    def _set_up(self) -> None:
        assert self._half_step
        host, self._look = self.host, self._half_step.look
        if self._half_step.start and self._holds_run():
            self._look = _possible(self._look, self._session.frame)
            if self._look.page:
                host.show_tool(self._look.page)
            else:
                host.show_views()
            host.views.show_as_usual()
            host.views.enlarge(self._look.enlarged)
            if self._look.enlarged and self._look.curves and (frame := self._session.frame):
                others = frozenset(frame.experiment.columns).difference(self._look.curves)
                host.views.choose(self._look.enlarged, Choices(hidden=others))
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
            then = self._branched if isinstance(move, StartBranch) else self._go_on
            self._await(lambda answered: self.run.make(move, False, answered), then)
            return
        paced = self._watched and made >= half_step.inherited and move.speed != math.inf
        if paced and not self._users_speed:
            self._users_speed.append(self._session.speed)
            self._session.set_speed(move.speed)
        self._ticket += 1
        self.run.make(move, not paced, self._only_now(self._arrived))
        self._stretch = move
        self._enter(Phase.EVOLVING if paced else Phase.WORKING)

    def _branched(self) -> None:
        self.host.notices.hush()  # The window's news of a new branch would cover the lesson.
        self._go_on()

    def _arrived(self) -> None:
        self._stretch = None
        self._restore_speed()
        self._go_on()

    def _finish(self) -> None:
        assert self._half_step
        self.run.keep()
        self._driven = self._half_step if self._half_step.students else None
        self._note_students_work()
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

    def _note_students_work(self) -> None:
        if self._driven:
            self.students.note(self._driven, worked=not self.run.intact)

    def _follow(self) -> None:
        session, frame = self._session, self._session.frame
        self._note_students_work()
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


def _possible(look: Look, frame: Frame | None) -> Look:
    """A student may have restarted with settings that have no such page or view."""
    assert frame is not None
    if look.page not in (None, *(page.key for page in pages_of(frame.experiment) if page.applies(frame.settings))):
        return replace(look, page=None, demo=None)
    views = app_descriptor(frame.experiment).views
    shown = any(view.key == look.enlarged and view.applies(frame.settings) for view in views)
    return look if shown else replace(look, enlarged=None)
