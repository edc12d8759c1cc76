"""The run as a document: which file it belongs to, saving and opening, and asking before work is lost."""

import secrets
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, Signal
from PySide6.QtWidgets import QWidget

from evocore.kernels.compile_watch import compiling
from evocore.model.presets import Preset
from evocore.runs.sources import open_source
from evogui.services.jobs import Jobs
from evogui.services.preferences import read_preferences, remember_recent
from evogui.services.session import Session, Then
from evogui.widgets import dialogs
from evogui.widgets.notices import Notices

NEW_SEEDS = 100_000
"""Short enough to read out to a class."""


class Document(QObject):
    renamed = Signal()

    def __init__(self, window: QWidget, session: Session, jobs: Jobs, notices: Notices) -> None:
        super().__init__(window)
        self._window, self._session, self._jobs, self._notices = window, session, jobs, notices
        self.path: Path | None = None
        session.run_replaced.connect(lambda: self._belong_to(None))

    def replace(self, then: Callable[[], object], doing: str = "going on") -> None:
        """Call `then`, which may discard the run, once its work is saved or the user has given it up."""

        def ask() -> None:
            if self._session.unsaved:
                # Saving takes a moment, in which more work may be done.
                answers = {"Save": lambda: self.save(lambda: self.replace(then, doing)), "Discard": then}
                dialogs.ask(self._window, f"This run has work that is not saved. Save it before {doing}?", answers)
            else:
                then()

        if self._session.playing:
            self._session.pause()
        if self._session.unsaved or self._session.waiting or compiling():
            ask()  # Waiting for slow work could only add to what is asked about.
        else:
            self._session.when_settled(ask)

    def start(self, preset: str | Preset, seed: int, settings: Mapping[str, object] | None = None) -> None:
        """A new run, which plays if this one was playing."""
        playing = self._session.playing

        def begin() -> None:
            self._session.start(preset, seed, settings)
            if playing:
                self._session.play()

        self.replace(begin, "starting another")

    def unused_seed(self) -> int:
        present = self._session.frame.seed if self._session.frame else 0
        return (present + 1 + secrets.randbelow(NEW_SEEDS - 1)) % NEW_SEEDS

    def open(self, path: Path) -> None:
        """Open a snapshot, or start a run from a settings file."""

        def load() -> None:
            if path.suffix.lower() == ".toml":
                self._session.replace(lambda crew: open_source(path, crew=crew), f"Opening {path.name}…")
            else:
                self._session.open(path, lambda: self.opened(path))

        self.replace(load, f"opening {path.name}")

    def opened(self, path: Path) -> None:
        self._belong_to(path.absolute())

    def ask_to_open(self) -> None:
        kinds = f"{dialogs.SNAPSHOT_FILTER};;Settings files (*.toml)"
        dialogs.ask_file_to_open(self._window, "Open a run", self.folder(), kinds, self.open)

    def save(self, then: Then = None) -> None:
        if self.path is None:
            self.save_as(then)
        else:
            self.save_to(self.path, then)

    def save_as(self, then: Then = None) -> None:
        if self._session.frame:
            suggestion = self.path or self.suggestion(".evo")
            title, kinds = "Save the run", dialogs.SNAPSHOT_FILTER
            dialogs.ask_file_to_save(self._window, title, suggestion, kinds, lambda path: self.save_to(path, then))

    def save_to(self, path: Path, then: Then = None) -> None:
        """If it fails, the user is told, the run stays unsaved and `then` is not called."""

        def write() -> None:
            if (status := self._session.status) is None:
                return

            def saved(_: None) -> None:
                self._session.mark_saved(status)
                if self._session.status and self._session.status.serial == status.serial:
                    self._belong_to(path.absolute())
                self._notices.say(f"Saved {path.name} at {status.frame.step_name} {status.frame.step}.")
                if then:
                    then()

            self._jobs.on_disk(f"Saving {path.name}…", lambda: status.snapshot.save(path), saved)

        self._session.when_settled(write)

    def folder(self) -> Path:
        """Where a file dialog opens."""
        used = [self.path] if self.path else read_preferences().recent
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        return next(
            (folder for folder in (*(path.parent for path in used), Path(documents)) if folder.is_dir()), Path.home()
        )

    def suggestion(self, ending: str) -> Path:
        """A name for a file made from this run."""
        frame = self._session.frame
        stem = self.path.stem if self.path else f"{frame.preset}-seed-{frame.seed}" if frame else "run"
        return self.folder() / f"{stem}{ending}"

    def _belong_to(self, path: Path | None) -> None:
        self.path = path
        if path:
            self._jobs.on_disk("", lambda: remember_recent(path))
        self.renamed.emit()
