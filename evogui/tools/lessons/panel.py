"""The Lessons panel: the list of lessons, and the way back and forth through one."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedLayout

from evocore.base.errors import InputError
from evogui.services.host import Host, ToolWidget
from evogui.tools.lessons.bookmark import Bookmark
from evogui.tools.lessons.lesson import Lesson
from evogui.tools.lessons.player import Phase, Player
from evogui.tools.lessons.reading import read_lesson, shipped_lessons
from evogui.tools.lessons.run_numbers import numbers_for
from evogui.tools.lessons.step_card import ListRow, StepCard
from evogui.widgets import dialogs
from evogui.widgets.basic import Button, Label, column, framed, icon_button, literal, row, scrolling

_BUSY_CAPTIONS = {
    Phase.WORKING: "Working…",
    Phase.EVOLVING: "Skip ahead",
    Phase.DEMONSTRATING: "Reveal now",
    Phase.PAUSED: "Continue",
    Phase.STOPPED: "Try again",
}


class LessonsPanel(ToolWidget):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._session = host.session
        self.stack = QStackedLayout(self)
        self.bookmark: Bookmark | None = None
        self.player = Player(host, self)
        self._build_list()
        self._build_lesson()
        for key, button in ((Qt.Key.Key_PageDown, self.forward), (Qt.Key.Key_PageUp, self.back)):
            QShortcut(QKeySequence(key), self._lesson_page, button.click).setAutoRepeat(False)  # As clickers send.
        self.player.changed.connect(self._on_phase)
        self._session.status_changed.connect(self._show_drift)

    def open_file(self, path: Path, index: int = 0) -> None:
        """If the file has a mistake, the lesson on show stays."""
        try:
            lesson = read_lesson(path)
        except InputError as error:
            self.host.show_error(error)
        else:
            self._go(Bookmark(lesson, path), min(index, len(lesson.steps) - 1))

    def open_lesson(self, lesson: Lesson) -> None:
        self._go(Bookmark(lesson), 0)

    def show_list(self) -> None:
        self.player.stop()
        self.player.mark_controls(False)
        self.bookmark = None
        self.stack.setCurrentIndex(0)

    def _build_list(self) -> None:
        self.entries = []
        for number, lesson in enumerate(shipped_lessons().values(), 1):
            self.entries.append(ListRow(number, lesson.title, lesson.summary.plain()))
            self.entries[-1].button.clicked.connect(partial(self.open_lesson, lesson))
        self.open = Button("Open a lesson file…", self._ask_for_file, help="A lesson of your own, in Markdown.")
        self.stack.addWidget(framed(column(scrolling(column(*self.entries, None, spacing=4)), self.open, margin=4)))

    def _build_lesson(self) -> None:
        self.leave = icon_button("All lessons", self.show_list, "back")
        self.steps = Button("Steps", role="chooser", help="Go to any step.")
        self.step_menu = QMenu(self)
        self.steps.setMenu(self.step_menu)
        self.reload = icon_button("Read the file again", self._reload, "restart")
        self.lesson_title = Label(role="muted", wrap=True)
        heading = row(self.leave, self.lesson_title, self.reload)
        heading.setStretch(1, 1)
        self.card = StepCard()
        self.card.answered.connect(self._answer)
        self.restore = Button("Bring back the lesson's run", self._retry, "link")
        drift = Label("The run has been changed, so it may not match the text.", "small", wrap=True)
        self.drift = framed(column(drift, self.restore, margin=4, spacing=0))
        self.back = Button("Back", self._go_back, help="Back (Page Up).")
        self.forward = Button("Next", self._go_forward, "primary", help="Go on (Page Down).")
        footer = row(self.back, self.steps, self.forward)
        footer.setStretch(2, 1)
        self._lesson_page = framed(column(heading, self.card, self.drift, footer, margin=4, spacing=4))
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

    def _answer(self, index: int) -> None:
        if bookmark := self.bookmark:
            bookmark.answers[bookmark.step] = index
            self._refresh()

    def _on_phase(self) -> None:
        bookmark, status = self.bookmark, self._session.status
        if bookmark and status and self.player.phase is Phase.READY:
            bookmark.seen.add(bookmark.half_step)
            question = [bookmark.step.question] if bookmark.step.question and not bookmark.at_outcome else []
            for text in (bookmark.half_step.text, *question):
                bookmark.numbers[text] = numbers_for(text, status.frame, status.snapshot)
        self._refresh()

    def _show_lesson(self, bookmark: Bookmark) -> None:
        self.bookmark = bookmark
        self.lesson_title.setText(bookmark.lesson.title)
        self.reload.setVisible(bookmark.path is not None)
        self.step_menu.clear()
        for index, step in enumerate(bookmark.lesson.steps):
            self.step_menu.addAction(literal(f"{index + 1}. {step.title}"), partial(self._turn_to, index))
        had_keyboard = self.isAncestorOf(self.window().focusWidget())
        self.stack.setCurrentWidget(self._lesson_page)
        (self.forward if had_keyboard else self.window()).setFocus()

    def _refresh(self) -> None:
        if (bookmark := self.bookmark) is None:
            return
        revealed = bookmark.at_outcome and bookmark.half_step in bookmark.seen
        self.card.show_step(bookmark.step, bookmark.numbers, bookmark.answers.get(bookmark.step), revealed)
        self.steps.relabel(f"{bookmark.index + 1} of {len(bookmark.lesson.steps)}")
        self.steps.setAccessibleName(f"Step {self.steps.text()}: {bookmark.step.title}")
        self.back.setEnabled(bookmark.index > 0 or bookmark.at_outcome)
        self.forward.relabel(_BUSY_CAPTIONS.get(self.player.phase) or _caption(bookmark))
        self._show_drift()

    def _show_drift(self) -> None:
        uses_run = self.bookmark is not None and self.bookmark.half_step.start is not None
        self.drift.setVisible(uses_run and self.player.phase is Phase.READY and not self.player.run.intact)

    def showEvent(self, event: QShowEvent) -> None:
        self.player.mark_controls(True)

    def hideEvent(self, event: QHideEvent) -> None:
        """Settings must not stay hidden once the lesson that hid them is out of sight."""
        self.player.mark_controls(False)


def _following(lesson: Lesson) -> Lesson | None:
    lecture = list(shipped_lessons().values())
    return lecture[lecture.index(lesson) + 1] if lesson in lecture[:-1] else None


def _caption(bookmark: Bookmark) -> str:
    if bookmark.predicting and (outcome := bookmark.step.outcome):
        same_run = (outcome.start, outcome.moves) == (bookmark.half_step.start, bookmark.half_step.moves)
        return "Reveal" if same_run and not outcome.look.demo else "Run it"
    if not bookmark.at_last_step:
        return "Next"
    return "Next lesson" if _following(bookmark.lesson) else "Finish"
