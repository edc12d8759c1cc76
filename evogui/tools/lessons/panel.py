"""The Lessons panel: the list of lessons, and the way back and forth through one."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedLayout

from evocore.base.errors import InputError
from evogui.engine.open_runs import Status
from evogui.plots.scales import number
from evogui.services.host import Host, ToolWidget
from evogui.tools.lessons.answers import Answers
from evogui.tools.lessons.bookmark import Bookmark
from evogui.tools.lessons.lesson import Lesson, Step
from evogui.tools.lessons.player import Phase, Player
from evogui.tools.lessons.reading import read_lesson, shipped_lessons
from evogui.tools.lessons.run_numbers import spoken, values_for
from evogui.tools.lessons.step_card import ListRow, Showing, StepCard, verdict
from evogui.views.captions import position
from evogui.views.presentation import headline_text
from evogui.widgets import dialogs
from evogui.widgets.basic import Button, Label, column, framed, icon_button, literal, row, scrolling

_BUSY_CAPTIONS = {
    Phase.WORKING: "Working…",
    Phase.EVOLVING: "Skip ahead",
    Phase.DEMONSTRATING: "Reveal now",
    Phase.PAUSED: "Continue",
    Phase.STOPPED: "Try again",
}
_DRIFT = {
    False: ("The run has been changed, so it may not match the text.", "Bring back the lesson's run"),
    True: ("This run has another seed or preset than yours.", "Bring back your run"),
}
"""By whether the run is the student's."""


class LessonsPanel(ToolWidget):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._session = host.session
        self.stack = QStackedLayout(self)
        self.bookmark: Bookmark | None = None
        self._answers: dict[Lesson, Answers] = {}
        self.player = Player(host, self)
        self._build_list()
        self._build_lesson()
        for key, button in ((Qt.Key.Key_PageDown, self.forward), (Qt.Key.Key_PageUp, self.back)):
            QShortcut(QKeySequence(key), self._lesson_page, button.click).setAutoRepeat(False)  # As clickers send.
        self.player.changed.connect(self._on_phase)
        self._session.status_changed.connect(self._show_drift)
        host.worksheet.changed.connect(self._refresh)

    def open_file(self, path: Path, index: int | None = None) -> None:
        """If the file has a mistake, the lesson on show stays."""
        try:
            lesson = read_lesson(path)
        except InputError as error:
            self.host.show_error(error)
        else:
            self.open_lesson(lesson, path, index)

    def open_lesson(self, lesson: Lesson, path: Path | None = None, index: int | None = None) -> None:
        """A lab opens where its answers end, and asks for a name first if its seed needs one."""
        worksheet = self.host.worksheet
        if worksheet.seed is None and any(half.personal for step in lesson.steps for half in step.half_steps):
            worksheet.ask_name(lambda: self.open_lesson(lesson, path, index) if worksheet.name else None)
            return
        begin = partial(self._begin, lesson, path, index)
        if lesson.is_lab and all(answer.lesson != lesson.title for answer in worksheet.answers):
            self.host.document.offer_lab_file(lesson.title, begin)
        else:
            begin()

    def _begin(self, lesson: Lesson, path: Path | None, index: int | None) -> None:
        answers = Answers(lesson, self.host.worksheet)
        if answers.saved and not path:  # A rehearsal's votes would be a hint, but a lab's tested predictions stand.
            answers = self._answers.setdefault(lesson, answers)
        bookmark = Bookmark(lesson, answers, path)
        bookmark.seen = {step.outcome for step in lesson.steps if step.outcome and bookmark.answers.final(step)}
        index = answers.furthest() if index is None else min(index, len(lesson.steps) - 1)
        self._go(bookmark, index, lesson.steps[index].outcome in bookmark.seen)

    def show_list(self) -> None:
        self.player.stop()
        self.player.mark_controls(False)
        self.player.students.follow(None)
        self.bookmark = None
        self.stack.setCurrentIndex(0)

    def _build_list(self) -> None:
        self.entries = []
        numbers = count(1)
        for lesson in shipped_lessons().values():
            mark = "Lab" if lesson.is_lab else str(next(numbers))
            self.entries.append(ListRow(mark, lesson.title, lesson.summary.plain()))
            self.entries[-1].button.clicked.connect(lambda *_, lesson=lesson: self.open_lesson(lesson))
        self.open = Button("Open a lesson file…", self._ask_for_file, help="A lesson of your own, in Markdown.")
        self.stack.addWidget(framed(column(scrolling(column(*self.entries, None, spacing=4)), self.open, margin=4)))

    def _build_lesson(self) -> None:
        self.leave = icon_button("All lessons", self.show_list, "back")
        self.steps = Button("Steps", role="chooser", help="Go to any step.")
        self.step_menu = QMenu(self)
        self.step_menu.aboutToShow.connect(self._list_steps)
        self.steps.setMenu(self.step_menu)
        self.reload = icon_button("Read the file again", self._reload, "restart")
        self.lesson_title = Label(role="muted", wrap=True)
        heading = row(self.leave, self.lesson_title, self.reload)
        heading.setStretch(1, 1)
        self.card = StepCard(self.host.appearance)
        self.card.predicted.connect(partial(self._answer, Answers.predict))
        self.card.written.edited.connect(partial(self._answer, Answers.write))
        self.problem = Label(role="error", wrap=True)
        self.problem.hide()
        self.restore = Button(_DRIFT[False][1], self._retry, "link")
        self.standing = Label(role="heading", wrap=True)
        self._drift_text = Label(role="small", wrap=True)
        self.drift = framed(column(self._drift_text, self.restore, margin=4, spacing=0))
        self.back = Button("Back", self._go_back, help="Back (Page Up).")
        self.forward = Button("Next", self._go_forward, "primary", help="Go on (Page Down).")
        footer = row(self.back, self.steps, self.forward)
        footer.setStretch(2, 1)
        self._lesson_page = framed(
            column(heading, self.card, self.standing, self.problem, self.drift, footer, margin=4, spacing=4)
        )
        self.stack.addWidget(self._lesson_page)

    def _ask_for_file(self) -> None:
        folder = self.host.document.folder()
        dialogs.ask_file_to_open(self, "Open a lesson", folder, "Lessons (*.md *.txt)", self.open_file)

    def _reload(self) -> None:
        if self.bookmark and self.bookmark.path:
            self.open_file(self.bookmark.path, self.bookmark.index)

    def _go(self, bookmark: Bookmark, index: int, at_outcome: bool = False, afresh: bool = False) -> None:
        step = bookmark.lesson.steps[index]
        half_step = step.outcome if at_outcome and step.outcome else step.opening

        def accepted() -> None:
            if bookmark is not self.bookmark:
                self._show_lesson(bookmark)
            bookmark.index, bookmark.at_outcome = index, at_outcome
            if at_outcome:
                bookmark.answers.test(step)
            elif step.question:
                self.host.hide_explanation()  # It may hold the answer.
            self.problem.hide()
            self._refresh()

        self.player.show(half_step, half_step not in bookmark.seen, accepted, afresh)

    def _turn_to(self, index: int) -> None:
        """A step that has been seen to its end opens there."""
        if bookmark := self.bookmark:
            self._go(bookmark, index, bookmark.lesson.steps[index].outcome in bookmark.seen)

    def _go_forward(self) -> None:
        bookmark, phase = self.bookmark, self.player.phase
        if bookmark is None or phase is Phase.WORKING:
            return
        if phase is Phase.EVOLVING:
            self.player.hurry()
        elif phase is Phase.DEMONSTRATING:
            self.player.reveal()
        elif phase is Phase.PAUSED:
            self.player.resume()
        elif phase is Phase.STOPPED:
            self._retry()
        elif bookmark.predicting:
            self._go(bookmark, bookmark.index, at_outcome=True)
        elif not bookmark.at_last_step:
            self._turn_to(bookmark.index + 1)
        elif bookmark.answers.saved:
            self.host.document.save()
        elif following := _following(bookmark.lesson):
            self.open_lesson(following)
        else:
            self.show_list()

    def _go_back(self) -> None:
        """From an outcome to its question, which can then be run again; from there to the step before."""
        if bookmark := self.bookmark:
            if bookmark.at_outcome:
                bookmark.seen.discard(bookmark.half_step)
                self._go(bookmark, bookmark.index)
            elif bookmark.index:
                self._turn_to(bookmark.index - 1)

    def _retry(self) -> None:
        if bookmark := self.bookmark:
            self._go(bookmark, bookmark.index, bookmark.at_outcome, afresh=True)

    def _answer(self, give: Callable[[Answers, Step, str], object], text: str) -> None:
        if bookmark := self.bookmark:
            self._note(partial(give, bookmark.answers, bookmark.step, text))
            self._refresh()

    def _note(self, write: Callable[[], object]) -> None:
        try:
            write()
        except InputError as error:
            self.problem.setText(f"Not kept. {error}")
            self.problem.show()
        else:
            self.problem.hide()

    def _on_phase(self) -> None:
        bookmark, snapshot = self.bookmark, self._session.snapshot
        if bookmark and snapshot and self.player.phase is Phase.READY:
            half_step = bookmark.half_step
            bookmark.seen.add(half_step)
            for text in bookmark.step.texts_of(half_step):
                numbers = {each: spoken(each, value) for each, value in values_for(text, snapshot).items()}
                bookmark.numbers[text] = numbers
                result = half_step.personal and not half_step.students and not bookmark.predicting
                if result and self.player.run.untouched:
                    self._note(partial(bookmark.answers.record, bookmark.step, numbers, snapshot.experiment))
        self._refresh()

    def _list_steps(self) -> None:
        self.step_menu.clear()
        if bookmark := self.bookmark:
            for index, step in enumerate(bookmark.lesson.steps):
                caption = literal(f"{index + 1}. {step.title}") + "\tto answer" * bookmark.answers.unanswered(step)
                self.step_menu.addAction(caption, partial(self._turn_to, index))

    def _show_lesson(self, bookmark: Bookmark) -> None:
        self.bookmark = bookmark
        self.player.students.follow(bookmark.lesson)
        self.reload.setVisible(bookmark.path is not None)
        self._list_steps()
        had_keyboard = self.isAncestorOf(self.window().focusWidget())
        self.stack.setCurrentWidget(self._lesson_page)
        (self.forward if had_keyboard else self.window()).setFocus()

    def _refresh(self) -> None:
        if (bookmark := self.bookmark) is None:
            return
        revealed = bookmark.at_outcome and bookmark.half_step in bookmark.seen
        step, answers = bookmark.step, bookmark.answers
        prediction = answers.prediction(step)
        said = verdict(step, prediction) if revealed else ""
        showing = Showing(step, dict(bookmark.numbers), revealed, answers.saved, said, _still_open(bookmark))
        self.card.show_step(showing, prediction, answers.final(step), answers.writing(step))
        self.lesson_title.setText(_heading(bookmark))
        self.steps.relabel(f"{bookmark.index + 1} of {len(bookmark.lesson.steps)}")
        self.steps.setAccessibleName(f"Step {self.steps.text()}: {bookmark.step.title}")
        self.back.setEnabled(bookmark.index > 0 or bookmark.at_outcome)
        self.forward.relabel(_BUSY_CAPTIONS.get(self.player.phase) or _caption(bookmark))
        self.forward.setEnabled(self.player.phase is not Phase.READY or not _must_predict(bookmark))
        self._show_drift()

    def _show_drift(self) -> None:
        if astray := self.player.astray:
            problem, cure = _DRIFT[bool(self.bookmark and self.bookmark.half_step.students)]
            self._drift_text.setText(problem)
            self.restore.relabel(cure)
        self.drift.setVisible(astray)
        students = self.bookmark and self.bookmark.half_step.students
        run = (self.host.worksheet.experiment_away or self._session.status) if students else None
        self.standing.setVisible(run is not None)
        self.standing.setText(_standing(run) if run else "")

    def showEvent(self, event: QShowEvent) -> None:
        self.player.mark_controls(True)
        self.player.students.follow(self.bookmark.lesson if self.bookmark else None)

    def hideEvent(self, event: QHideEvent) -> None:
        """Settings must not stay hidden once the lesson that hid them is out of sight, nor Save go by the lab."""
        self.player.mark_controls(False)
        self.host.worksheet.lab = ""


def _following(lesson: Lesson) -> Lesson | None:
    lecture = [each for each in shipped_lessons().values() if not each.is_lab]
    return lecture[lecture.index(lesson) + 1] if lesson in lecture[:-1] else None


def _heading(bookmark: Bookmark) -> str:
    """With the step's place in the timetable, if there is one."""
    lesson, minutes = bookmark.lesson, bookmark.step.minutes
    before = sum(step.minutes for step in lesson.steps[: bookmark.index])
    return lesson.title + f"\nMinutes {before} to {before + minutes} of {lesson.minutes}" * bool(minutes)


def _standing(run: Status) -> str:
    """What the class would pool of the student's run, and whether another branch did better by that step."""
    frame, column = run.frame, run.frame.experiment.columns.index(run.frame.experiment.headline)
    reached = (branch for branch in run.snapshot.branches if branch.last_step >= frame.step)
    errors = {branch.name: branch.history.row(frame.step)[column] for branch in reached}
    best = min(errors, key=errors.__getitem__)
    better = f"\n“{best}” has {number(errors[best], 4)}." * bool(errors[best] < errors[frame.branch])
    return f"Your run, at {position(frame)}:\n{headline_text(frame)}{better}"


def _still_open(bookmark: Bookmark) -> str:
    """Said at a lab's last step."""
    earlier = bookmark.lesson.steps[:-1] if bookmark.at_last_step else ()
    numbers = [str(place) for place, step in enumerate(earlier, 1) if bookmark.answers.unanswered(step)]
    return f"Not answered yet: step{'s' * (len(numbers) > 1)} {', '.join(numbers)}." * bool(numbers)


def _must_predict(bookmark: Bookmark) -> bool:
    return bookmark.predicting and bookmark.answers.missing_prediction(bookmark.step)


def _caption(bookmark: Bookmark) -> str:
    if _must_predict(bookmark):
        return "Predict first"
    if bookmark.predicting and (outcome := bookmark.step.outcome):
        same_run = (outcome.start, outcome.moves) == (bookmark.half_step.start, bookmark.half_step.moves)
        return "Reveal" if same_run and not outcome.look.demo else "Run it"
    if not bookmark.at_last_step:
        return "Next"
    if bookmark.answers.saved:
        return "Save my file"
    return "Next lesson" if _following(bookmark.lesson) else "Finish"
