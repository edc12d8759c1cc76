"""The user's name and answers. They belong to the window, so they outlast its runs, and go into the files saved."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from evocore.runs.authors import author_name, identity, personal_seed
from evocore.runs.run import DEFAULT_SEED
from evocore.runs.snapshot import Snapshot
from evocore.runs.snapshot.answers import Answer, gathered
from evogui.engine.open_runs import Status
from evogui.services.name_dialog import NameDialog
from evogui.services.preferences import read_preferences, remember
from evogui.services.session import Session
from evogui.services.stamp import Stamp
from evogui.widgets import dialogs
from evogui.widgets.notices import Notices


@dataclass(frozen=True)
class _File:
    """Where the answers were last saved, or came from."""

    stamp: Stamp
    serial: int
    """Of the run in it."""
    labs: frozenset[str]
    """The titles of those whose hand-in it may be."""


class Worksheet(QObject):
    changed = Signal()
    """The name, an answer, or whether all are saved."""
    name_changed = Signal()
    """The user's run has another author now, or none."""

    def __init__(self, window: QWidget, session: Session, notices: Notices) -> None:
        super().__init__(window)
        self._window, self._session, self._notices = window, session, notices
        self.name = read_preferences().name
        self.answers: tuple[Answer, ...] = ()
        self._file: _File | None = None
        self.experiment: Status | None = None
        """The run that belongs with the answers. It is that of their file, until a lab knows better."""
        self.lab = ""
        """The title of the one that is open."""
        self.spare: set[int] = set()
        """The serials of runs that a lab can make again, or has put on the shelf."""
        self.chosen_seed: int | None = None
        """The last that the user asked for outright."""
        self._written: dict[tuple[str, str], Answer] = {}
        """In this window, blanks included. No file that is opened replaces them."""
        self._from_files: tuple[Answer, ...] = ()
        self._saved: tuple[Answer, ...] = ()
        self._claimed: int | None = None
        """The serial of a run that is the user's, whatever author it came with."""
        self._guest = False
        session.run_replaced.connect(self._meet_run)

    @property
    def seed(self) -> int | None:
        return personal_seed(self.name) if self.name else None

    @property
    def file(self) -> Path | None:
        return self._file.stamp.path if self._file else None

    @property
    def hand_in_file(self) -> Path | None:
        """The answers' file, unless it is another lab's."""
        return self.file if self._file and (not self.lab or self.lab in self._file.labs) else None

    @property
    def can_renew_hand_in(self) -> bool:
        """Whether writing over the open lab's file loses nothing."""
        if not (self._file and self.lab in self._file.labs) or self.foreign:
            return False
        kept = self._file.serial in self.spare or (self.experiment and self.experiment.serial == self._file.serial)
        return bool(kept) and self._file.stamp.holds()

    @property
    def unsaved(self) -> bool:
        return bool(self.answers) and self.answers != self._saved

    @property
    def foreign(self) -> bool:
        """Whether the run on show is somebody else's. It then keeps its own author and answers."""
        status = self._session.status
        if status is None or status.serial == self._claimed:
            return False
        return self._guest or identity(status.snapshot.author) not in ("", identity(self.name))

    @property
    def author(self) -> str:
        """Of the run on show."""
        return self._session.snapshot.author if self._session.snapshot and self.foreign else self.name

    @property
    def experiment_away(self) -> Status | None:
        """The experiment, while another run of the user's is on show."""
        experiment, status = self.experiment, self._session.status
        return experiment if experiment and status and experiment.serial != status.serial and not self.foreign else None

    def next_seed(self) -> int:
        """For another experiment or a sweep: the personal seed, unless the user chose that of the run on show."""
        present = self._session.frame.seed if self._session.frame else DEFAULT_SEED
        return present if self.seed is None or present == self.chosen_seed else self.seed

    def answer(self, lesson: str, key: str) -> Answer | None:
        return next((answer for answer in self.answers if answer.place == (lesson, key)), None)

    def write(self, answer: Answer) -> None:
        """A blank text removes the answer. Raises `InputError` if a file could not hold them all."""
        answers = gathered([*self.answers, answer])
        if answers != self.answers:
            self.answers, self._written[answer.place] = answers, answer
            self.changed.emit()

    def signed(self, snapshot: Snapshot) -> Snapshot:
        """With the user's name and answers."""
        return replace(snapshot, author=self.name, answers=self.answers)

    def mark_saved(self, run: Status, answers: tuple[Answer, ...], file: Stamp) -> None:
        """They are now in that file."""
        self._saved = answers
        self.belong_to(file if answers or self.lab else None, run, [self.lab] if self.lab else None)
        if self.experiment and self.experiment.serial == run.serial and self.experiment.revision < run.revision:
            self.experiment = run
        self.changed.emit()

    def belong_to(self, file: Stamp | None, run: Status, labs: Iterable[str] | None = None) -> None:
        titles = frozenset(labs or (answer.lesson for answer in self.answers))
        self._file = _File(file, run.serial, titles) if file else None

    def keep_experiment(self, run: Status) -> None:
        """The class pools the branch and the step at which it is saved, so going to others is work too."""
        before, self.experiment = self.experiment, run
        if before and before.serial == run.serial and _place(before) != _place(run) and self._saved:
            self.mark_unsaved()

    def mark_unsaved(self) -> None:
        self._saved = ()
        self.changed.emit()

    def resume(self) -> bool:
        """The run on show is the user's earlier work. The computer may be another's, so it does not keep the name.

        Returns False, and does nothing, if whoever sat here before has answers that are not saved.
        """
        assert self._session.snapshot is not None
        author = self._session.snapshot.author
        if self.name and author and identity(author) != identity(self.name):
            if self.unsaved:
                return False
            self._clear()
        self.name = self.name or author
        self._adopt()
        self.claim()
        return True

    def claim(self) -> None:
        """Make the run on show the user's own. Another person's answers do not come with it."""
        self._claimed = self._session.status.serial if self._session.status else None
        self.changed.emit()

    def ask_name(self, then: Callable[[], object] | None = None) -> None:
        def chosen(name: str, lasting: bool) -> None:
            self.set_name(name, lasting)
            if then:
                then()

        lasting = not self.name or read_preferences().name == self.name
        dialog = NameDialog(self._window, self.name, lasting, len(self.answers), chosen, self._ask_to_forget)
        if not self.name and (run := self._session.snapshot) and run.answers:
            dialog.name.setText(run.author)  # Spelled otherwise, it would give another seed.
            dialog.name.selectAll()
        dialogs.present(dialog)

    def set_name(self, text: str, lasting: bool = True) -> None:
        """Unless `lasting`, this computer does not remember it. Raises `InputError`."""
        name, was_foreign = author_name(text), self.foreign
        remember(name=name * lasting)
        if name != self.name:
            self.name, self._file, self.chosen_seed, self._saved = name, None, None, ()
            self.experiment = None
            if not was_foreign:
                self.claim()
                self.name_changed.emit()
            elif not self.foreign:
                self._adopt()
            self.changed.emit()

    def greet(self, then: Callable[[], object]) -> None:
        """On a shared computer, the name may be that of whoever sat there last."""
        if self.name:
            self._notices.say(f"You are working as {self.name}.", {"Not you?": lambda: self.ask_name(then)}, seconds=12)

    def _ask_to_forget(self) -> None:
        if self.unsaved:
            question = "Your answers are not saved. Remove them with your name?"
            dialogs.ask(self._window, question, {"Remove": self._forget}, cancel_is_default=True)
        else:
            self._forget()

    def _forget(self) -> None:
        remember(name="")
        self._clear()
        self.name_changed.emit()
        self.changed.emit()

    def _clear(self) -> None:
        self.name, self._file, self.experiment, self._claimed = "", None, None, None
        self.answers, self._from_files, self._saved, self._written = (), (), (), {}

    def _meet_run(self) -> None:
        snapshot = self._session.snapshot
        assert snapshot is not None
        self._guest = bool(self.name and snapshot.answers and not snapshot.author)
        if not self.foreign:
            self._adopt()
        self.changed.emit()

    def _adopt(self) -> None:
        """Take up the answers of the user's own file. Two files without an author need not be one person's."""
        snapshot = self._session.snapshot
        assert snapshot is not None
        if snapshot.answers:
            was_unsaved, earlier = self.unsaved, self._from_files if snapshot.author else ()
            self._from_files = (*earlier, *snapshot.answers)
            self.answers = gathered([*self._from_files, *self._written.values()])
            self._saved = snapshot.answers if was_unsaved else self.answers
            if any(branch.last_step for branch in snapshot.branches):
                self.experiment = self._session.status


def _place(run: Status) -> tuple[str, int]:
    return run.frame.branch, run.frame.step
