"""The run as a document: which file it belongs to, saving and opening, and asking before work is lost."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from evocore.base.outputs import free_name, same_file
from evocore.kernels.compile_watch import compiling
from evocore.model.presets import Preset
from evocore.runs.authors import file_stem
from evocore.runs.snapshot import Snapshot
from evocore.runs.snapshot.answers import count_given
from evocore.runs.snapshot.reading import read_snapshot
from evocore.runs.sources import open_source
from evogui.services.earlier_work import counted_work, lab_file_among, what_it_holds
from evogui.services.jobs import Jobs
from evogui.services.preferences import read_preferences, remember_recent
from evogui.services.session import Session, Then
from evogui.services.stamp import Stamp
from evogui.services.worksheet import Worksheet
from evogui.views.presentation import headline_text
from evogui.widgets import dialogs
from evogui.widgets.notices import Notice, Notices

NEW_SEEDS = 100_000
"""Short enough to read out to a class."""


class Document(QObject):
    renamed = Signal()
    saved = Signal(str)
    """With a sentence that says so."""

    def __init__(self, window: QWidget, session: Session, jobs: Jobs, notices: Notices, worksheet: Worksheet) -> None:
        super().__init__(window)
        self._window, self._session, self._jobs, self._notices = window, session, jobs, notices
        self.worksheet = worksheet
        self.path: Path | None = None
        self.starting = False
        """An experiment has been chosen, and the run on show is still the old one."""
        self._source: Stamp | None = None
        """The file that held the run when it was last opened or saved."""
        self._loss = ""
        """What became of that file, if it no longer does."""
        self._loss_notice: Notice | None = None
        self._saving = 0
        self._export_folder: Path | None = None
        self._last_read: Path | None = None
        """A table or settings file, if one was read since a run was last opened or saved."""
        self._drawings: list[Callable[[], str]] = []
        session.run_replaced.connect(lambda: self._belong_to(None))
        worksheet.name_changed.connect(self._change_author)

    @property
    def blank(self) -> bool:
        """Whether the run is nothing but a seed and settings, beside any guests."""
        status = self._session.status
        if status is None or self.path or self._session.playing:
            return False
        snapshot = status.snapshot
        return not (status.frame.last_step or snapshot.title or snapshot.notes or len(snapshot.branches) > 1)

    @property
    def unsaved(self) -> bool:
        """Whether closing the window would lose work."""
        return self._session.unsaved or self.worksheet.unsaved

    @property
    def own_file(self) -> Stamp | None:
        """The file that Save writes to, as it was last seen."""
        return self._source if self.path else None

    def replace(
        self,
        then: Callable[[], object],
        doing: str = "going on",
        instead: Mapping[str, Callable[[], object]] | None = None,
    ) -> None:
        """Call `then`, which may discard the run, once its work is saved or the user has given it up.

        `instead` holds further answers to the question.
        """

        def ask() -> None:
            self.check_source()
            if self._session.unsaved:
                # Saving takes a moment, in which more work may be done.
                save = partial(self.save, partial(self.replace, then, doing, instead), hand_in=False)
                answers: dict[str, Callable[[], object]] = {"Save": save, **(instead or {}), "Discard": then}
                state = f"{self._loss} This run is not saved." if self._loss else "This run has work that is not saved."
                dialogs.ask(self._window, f"{state} Save it before {doing}?", answers)
            else:
                then()

        if self._session.playing:
            self._session.pause()
        if self._session.unsaved or self._session.waiting or compiling():
            ask()  # Waiting for slow work could only add to what is asked about.
        else:
            self._session.when_settled(ask)

    def watch_drawing(self, unused: Callable[[], str]) -> None:
        """`unused` names what a page holds and the run does not, or is empty. Saving and closing speak of it."""
        self._drawings.append(unused)

    def close(self, then: Callable[[], object]) -> None:
        """Like `replace`, but the answers and the pages' drawings, which outlast a run, go too."""

        def leave() -> None:
            self.check_source()
            if self.worksheet.unsaved:
                self._session.pause()
                save = self.save_as if self.worksheet.foreign else self.save
                answers: dict[str, Callable[[], object]] = {"Save": partial(save, leave, True), "Discard": then}
                state = "Your answers and this run are" if self._session.unsaved else "Your answers are"
                if self.worksheet.lab and self.worksheet.experiment:
                    state = "Changes to your answers, your run or the branch that you hand in are"
                dialogs.ask(self._window, f"{state} not saved. Save them before closing?", answers)
            else:
                self.replace(then, "closing")

        if unused := self._unused_drawings():
            dialogs.ask(self._window, f"{unused} Close all the same?", {"Discard": leave}, cancel_is_default=True)
        else:
            leave()

    def start(self, preset: str | Preset, seed: int, settings: Mapping[str, object] | None = None) -> None:
        """A new run, which plays if this one was playing."""
        playing = self._session.playing

        def begin() -> None:
            self._session.start(preset, seed, settings)
            self.starting = True
            self._session.when_settled(partial(setattr, self, "starting", False))
            if playing:
                self._session.play()

        self.replace(begin, "starting another")

    def check_source(self) -> None:
        """A run whose file no longer holds it is not saved."""
        if self._source and not self._loss and not self._saving and not self._source.holds():
            name = self.path.name if self.path else "Its copy on the shelf"
            self._loss = f"{name} {'has changed on disk' if self._source.path.exists() else 'is gone'}."
            self._session.mark_unsaved()
            if self.path and self.path == self.worksheet.file:
                self.worksheet.mark_unsaved()

    def look_at_disk(self) -> None:
        """Tell the user as soon as something else has taken the place of the run's file."""
        known = self._loss
        self.check_source()
        if (path := self.path) and self._loss != known:
            keep = {"Keep both": lambda: self.save_to(free_name(path))} if path.exists() else {"Save": self.save}
            self._loss_notice = self._notices.offer(f"{self._loss} This window still has the run as it was.", keep)

    def unused_seed(self) -> int:
        present = self._session.frame.seed if self._session.frame else 0
        return (present + 1 + secrets.randbelow(NEW_SEEDS - 1)) % NEW_SEEDS

    def open(self, path: Path) -> None:
        """Open a snapshot, or start a run from a settings file."""

        def load() -> None:
            if path.suffix.lower() == ".toml":
                self.note_read(path)
                self._session.replace(lambda crew: open_source(path, crew=crew), f"Opening {path.name}…")
            else:
                self._load(path, self.opened)

        self.replace(load, f"opening {path.name}")

    def offer_lab_file(self, lab: str, then: Callable[[], object]) -> None:
        """Ask whether to go on from a recent file in which the user has begun this lab, and then call `then`."""

        def go_on(source: Stamp) -> None:
            self.opened(source)
            then()

        if found := lab_file_among(read_preferences().recent, self.worksheet.name, lab):
            path, summary = found
            load = partial(self.replace, partial(self._load, path, go_on), f"opening {path.name}")
            question = f"You have begun this lab in {path.name}{counted_work(summary)}."
            dialogs.ask(self._window, question, {"Go on with it": load, "Start afresh": then})
        else:
            then()

    def note_read(self, path: Path) -> None:
        """File dialogs open beside it, unless the run has a file of its own."""
        self._last_read = path.absolute()

    def opened(self, source: Stamp) -> None:
        self._belong_to(source.path, source)
        self._meet_author()

    def recovered(self, origin: Stamp | None) -> None:
        self._session.mark_unsaved()
        if origin:
            self._belong_to(origin.path, origin)
        self._meet_author()

    def restore(self, path: Path) -> None:
        """Open a run from the shelf, which Save never writes to."""

        def restored(source: Stamp) -> None:
            self._source = source

        self.replace(lambda: self._load(path, restored), "restoring another")

    def ask_to_open(self) -> None:
        kinds = f"{dialogs.SNAPSHOT_FILTER};;Settings files (*.toml)"
        dialogs.ask_file_to_open(self._window, "Open a run", self.folder(), kinds, self.open)

    def save(self, then: Then = None, hand_in: bool | None = None) -> None:
        """A `hand_in` holds the user's experiment, even while another run is on show. In a lab, that is the default."""
        worksheet = self.worksheet
        hand_in = bool(worksheet.lab) if hand_in is None else hand_in
        if self.path and not (worksheet.foreign and worksheet.unsaved) and not (hand_in and worksheet.experiment_away):
            self.save_to(self.path, then)
        elif hand_in and worksheet.file and worksheet.can_renew_hand_in:
            self.save_to(worksheet.file, then, hand_in=True)
        else:
            self.save_as(then, hand_in)

    def save_as(self, then: Then = None, hand_in: bool | None = None) -> None:
        """A copy of somebody else's run may be a teacher's, or a student's who was given it to start from."""
        worksheet = self.worksheet
        handing_in = bool(worksheet.lab) if hand_in is None else hand_in

        def choose_file() -> None:
            if not worksheet.experiment_away:
                known = self.path or (None if worksheet.foreign else worksheet.hand_in_file)
            else:
                known = worksheet.hand_in_file if handing_in else self.path
            suggestion = known or free_name(self._suggestion(".evo", handing_in or not worksheet.experiment_away))
            chosen = partial(self.save_to, then=then, hand_in=handing_in)
            dialogs.ask_file_to_save(
                self._window, "Save the run", suggestion, dialogs.SNAPSHOT_FILTER, chosen, what_it_holds
            )

        def as_own() -> None:
            worksheet.claim()
            self._belong_to(None)
            choose_file()

        if worksheet.foreign and (worksheet.name or worksheet.answers):
            answers = {"Mine": as_own, "Theirs": choose_file}
            own = " and ".join(filter(None, ("your name" * bool(worksheet.name), "answers" * bool(worksheet.answers))))
            question = (
                f"This run is by {worksheet.author or 'somebody else'}. Whose file is it to be? "
                f"As yours, it has {own if worksheet.name else 'your answers'} in the place of theirs."
            )
            dialogs.ask(self._window, question, answers if worksheet.unsaved else dict(reversed(answers.items())))
        elif self._session.frame:
            choose_file()

    def save_to(self, path: Path, then: Then = None, regardless: bool = False, hand_in: bool = False) -> None:
        """If it fails, the user is told, the run stays unsaved and `then` is not called.

        What something else has written to the run's file is replaced only `regardless`, or if the user says so.
        The file that has the user's experiment keeps it, whichever run is on show.
        """

        def write() -> None:
            if (on_show := self._session.status) is None:
                return

            worksheet, source = self.worksheet, self._source
            away, foreign = worksheet.experiment_away, worksheet.foreign
            runs_file, answers_file = (bool(file and same_file(file, path)) for file in (self.path, worksheet.file))
            status = away if away and (hand_in or (answers_file and not runs_file)) else on_show
            snapshot = status.snapshot if foreign else worksheet.signed(status.snapshot)
            if away and status is not away and not runs_file:  # With the answers, it would pass for the hand-in.
                snapshot = replace(snapshot, answers=())

            def store() -> Stamp | None:
                own = source if source and same_file(source.path, path) else None
                if own and not regardless and path.exists() and not own.holds():
                    return None
                snapshot.save(path)
                if own:
                    own.renew()  # A second save may be next in line, before the window has heard of this one.
                return own or Stamp(path)

            def stored(stamp: Stamp | None) -> None:
                if stamp is None:
                    self._ask_about_rival(path, then, hand_in)
                    return
                self._session.mark_saved(status)
                if not foreign and away in (None, status):
                    worksheet.mark_saved(status, snapshot.answers, stamp)
                if self._session.status and self._session.status.serial == status.serial:
                    self._belong_to(path.absolute(), stamp)
                elif status is away:
                    self._jobs.on_disk("", lambda: remember_recent(path.absolute()))
                    if runs_file:
                        self._belong_to(None)
                        self._session.mark_unsaved()
                news = f"Saved {path.name} at {status.frame.step_name} {status.frame.step}{_signature(snapshot)}."
                if worksheet.lab and worksheet.experiment and worksheet.experiment.serial == status.serial:
                    news += f" It stands in “{status.frame.branch}”, with {headline_text(status.frame)}."
                news += " It holds your own experiment, not the run on show." * (status is away)
                self.saved.emit(f"{news} {self._unused_drawings()}".strip())
                if then:
                    then()

            self._saving += 1
            self._jobs.on_disk(f"Saving {path.name}…", store, stored).ended.connect(self._end_saving)

        self._session.when_settled(write)

    def folder(self) -> Path:
        """Where a file dialog opens."""
        used = [self.path] if self.path else [*filter(None, [self._last_read]), *read_preferences().recent]
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        return next(
            (folder for folder in (*(path.parent for path in used), Path(documents)) if folder.is_dir()), Path.home()
        )

    def ask_file_to_export(self, ending: str, kinds: str, then: Callable[[Path], object], stem: str = "") -> None:
        """The suggested name is `stem` or the run's, with `ending`. The dialog opens where the last export went."""

        def chosen(path: Path) -> None:
            self._export_folder = path.parent
            then(path)

        suggestion = self.folder() / f"{stem}{ending}" if stem else self._suggestion(ending)
        if self._export_folder and self._export_folder.is_dir():
            suggestion = self._export_folder / suggestion.name
        dialogs.ask_file_to_save(self._window, "Export", suggestion, kinds, chosen)

    def _suggestion(self, ending: str, after_lesson: bool = True) -> Path:
        """A name for a file made from this run."""
        run, worksheet = self._session.snapshot, self.worksheet
        if self.path or run is None:
            return self.folder() / f"{self.path.stem if self.path else 'run'}{ending}"
        answered = [answer.lesson for answer in worksheet.answers]
        lesson = worksheet.lab or max(answered, key=answered.count, default="")
        subject = run.title or lesson * (after_lesson and not worksheet.foreign) or f"{run.preset}-seed-{run.seed}"
        return self.folder() / f"{file_stem(worksheet.author, subject)}{ending}"

    def _meet_author(self) -> None:
        """A student may come back to their work on a computer that does not know them."""
        worksheet, status = self.worksheet, self._session.status
        assert status is not None
        run = status.snapshot

        def resume() -> None:
            if worksheet.resume():
                self._meet_author()
            else:
                self._notices.say(f"Save the answers of {worksheet.name} first.")

        if not worksheet.foreign:
            if run.answers:
                worksheet.belong_to(self.own_file, status, [answer.lesson for answer in run.answers])
                if self._session.unsaved:
                    worksheet.mark_unsaved()
        elif run.answers and not (worksheet.name and run.author and worksheet.unsaved):
            text = f"This run and its answers are by {run.author or 'somebody who gave no name'}."
            notice = self._notices.offer(text, {"That is me": resume})
            self._session.run_replaced.connect(notice.dismiss)
        else:
            self._notices.say(f"This run is by {run.author}.")

    def _change_author(self) -> None:
        """Save must not write one person's work over another's file."""
        if self.path and not self.worksheet.foreign:
            self._belong_to(None)

    def _load(self, path: Path, then: Callable[[Stamp], object]) -> None:
        stamps: list[Stamp] = []

        def read() -> Snapshot:
            stamps.append(Stamp(path))  # First, so that a change in between is noticed.
            return read_snapshot(path)

        self._session.open(read, lambda: then(stamps[0]))

    def _unused_drawings(self) -> str:
        names = " and ".join(name for unused in self._drawings if (name := unused()))
        return names and f"Not saved until you press “Use from here on”: {names}."

    def _end_saving(self) -> None:
        self._saving -= 1

    def _ask_about_rival(self, path: Path, then: Then, hand_in: bool) -> None:
        other = free_name(path)
        question = (
            f"{path.name} has changed on disk since this window read or wrote it. "
            f"Keep both, and save this run as {other.name}?"
        )
        answers = {
            "Keep both": lambda: self.save_to(free_name(path), then, hand_in=hand_in),
            "Replace": lambda: self.save_to(path, then, regardless=True, hand_in=hand_in),
        }
        dialogs.ask(self._window, question, answers)

    def _belong_to(self, path: Path | None, source: Stamp | None = None) -> None:
        self.path, self._source, self._loss = path, source, ""
        if self._loss_notice and isValid(self._loss_notice):
            self._loss_notice.dismiss()
        if path:
            self._last_read = None
            self._jobs.on_disk("", lambda: remember_recent(path))
        self.renamed.emit()


def _signature(snapshot: Snapshot) -> str:
    count = count_given(snapshot.answers)
    return f", by {snapshot.author}" * bool(snapshot.author) + f", with {count} answer{'s' * (count > 1)}" * bool(count)
