"""Keeps unsaved work on disk, and offers it back after a crash or a kill.

Each window writes a file of its own and holds a lock beside it. A file whose lock is free was left behind.
"""

import secrets
from contextlib import suppress
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QLockFile, QObject

from evocore.base.errors import InputError
from evocore.model.catalogue import preset_of
from evocore.runs.snapshot import Snapshot
from evocore.runs.snapshot.reading import read_summary
from evogui.services.document import Document
from evogui.services.jobs import Jobs
from evogui.services.preferences import data_folder
from evogui.services.session import Session
from evogui.widgets.notices import Notices
from evogui.widgets.timers import timer

CHECK_MS = 2000
PLAYING_SECONDS = 10
"""Between two autosaves of a run that is playing."""
MAX_OFFERS = 3


class Slot:
    """One autosave and its lock."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # Only the death of its owner frees a lock, however long a lecture lasts.

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, snapshot: Snapshot) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.claim()
        snapshot.save(self.path)

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.release()


class Autosave(QObject):
    def __init__(self, session: Session, document: Document, jobs: Jobs, notices: Notices) -> None:
        super().__init__(session)
        self._session, self._document, self._jobs, self._notices = session, document, jobs, notices
        self._folder = data_folder() / "autosave"
        self._slot = Slot(self._folder / f"{secrets.token_hex(8)}.evo")
        self._offered: list[Slot] = []
        self._stored: tuple[int, int] | None = None
        self._last = -float("inf")
        self._writing = self._warned = False
        self._timer = timer(self, CHECK_MS, self._check)
        self._timer.start()

    def offer_leftovers(self) -> None:
        self._jobs.on_disk("", self._claim_leftovers, self._offer, failed=lambda _: None)

    def store(self) -> None:
        """Bring the autosave up to date."""
        status = self._session.status
        wanted = (status.serial, status.revision) if status and self._session.unsaved else None
        if status is None or wanted == self._stored:
            return
        self._stored, self._writing = wanted, True
        work = (lambda: self._slot.write(status.snapshot)) if wanted else self._slot.discard
        self._jobs.on_disk("", work, failed=self._warn).ended.connect(self._written)

    def close(self, keep: bool) -> None:
        """Call it when the window's jobs have ended."""
        self._timer.stop()
        if keep and self._session.unsaved and self._session.snapshot:
            with suppress(OSError):
                self._slot.write(self._session.snapshot)
        else:
            self._slot.discard()
        for slot in (self._slot, *self._offered):
            slot.release()

    def _check(self) -> None:
        if not self._writing and (not self._session.playing or monotonic() - self._last > PLAYING_SECONDS):
            self.store()

    def _written(self) -> None:
        self._writing, self._last = False, monotonic()

    def _warn(self, error: Exception) -> None:
        if not self._warned:
            self._warned = True
            self._notices.offer(f"Autosave is not working, so save the run yourself. {error}", {})

    def _claim_leftovers(self) -> list[tuple[Slot, str]]:
        found: list[tuple[Slot, str]] = []
        for path in sorted(self._folder.glob("*.evo"), key=lambda path: -path.stat().st_mtime):
            slot = Slot(path)
            if len(found) < MAX_OFFERS and slot.claim():
                self._offered.append(slot)
                with suppress(InputError):  # It may be another version's to read.
                    summary = read_summary(path)
                    name = summary.title or preset_of(summary).title
                    found.append((slot, f"{name}, seed {summary.seed}, step {summary.step}"))
        return found

    def _offer(self, found: list[tuple[Slot, str]]) -> None:
        for slot, description in found:
            self._offer_one(slot, description)

    def _offer_one(self, slot: Slot, description: str) -> None:
        def recovered() -> None:
            self._session.mark_unsaved()
            # Taking the file over, rather than copying it, leaves no moment without an autosave.
            self._jobs.on_disk("", self._slot.discard)
            self._slot, self._stored = slot, None

        def recover() -> None:
            self._document.replace(lambda: self._session.open(slot.path, recovered), "recovering the other")

        text = f"A run was not saved when evogui last ended: {description}."
        self._notices.offer(text, {"Recover": recover, "Discard": slot.discard})
