"""Keeps unsaved work on disk, and offers it back after a crash or a kill.

Each window writes a journal of its own and holds a lock beside it. One whose lock is free was left behind.
"""

import json
import logging
import os
import re
import secrets
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QLockFile, QObject
from shiboken6 import isValid

from evocore.base.errors import InputError
from evocore.base.files import atomic_write, make_folder
from evocore.kernels.crew import Crew
from evocore.model.catalogue import preset_of
from evocore.runs.journal import INDEX, Journal, journal_summary, recover
from evocore.runs.run import Run
from evocore.runs.snapshot import Snapshot
from evocore.runs.snapshot.reading import read_summary
from evogui.services.document import Document
from evogui.services.earlier_work import counted_work
from evogui.services.jobs import Jobs
from evogui.services.preferences import data_folder
from evogui.services.session import Session
from evogui.services.stamp import Stamp
from evogui.widgets.notices import Notice, Notices
from evogui.widgets.timers import timer

CHECK_MS = 2000
PLAYING_SECONDS = 15
"""Between two autosaves of a run that is playing."""
RENEWAL_MS = 30_000
STALE_MS = 4 * RENEWAL_MS
"""A lock that is not renewed for so long is free, whichever machine took it."""
OFFERS_AT_ONCE = 3
_DRAFTS = ".evogui-*.tmp"
_log = logging.getLogger(__name__)


class Slot:
    """One autosave and its lock. It is a journal, or a whole `.evo` file as the first version wrote."""

    def __init__(self, stem: Path) -> None:
        self.name = stem.name
        self._file, self._lock_file = Path(f"{stem}.evo"), Path(f"{stem}.lock")
        self._origin_file = Path(f"{stem}.origin")
        self._origin = b""
        self._journal = Journal(Path(f"{stem}.journal"))
        self._lock = QLockFile(str(self._lock_file))
        self._lock.setStaleLockTime(STALE_MS)

    @property
    def _garbled(self) -> bool:
        """A lock begins with a process's number, its name and its host. A power cut can leave anything."""
        with suppress(OSError):
            return not re.match(rb"\d+\r?\n.*\n.+\n", self._lock_file.read_bytes())
        return False

    @property
    def written_at(self) -> float:
        """0 if nothing was ever finished."""
        for path in (self._file, self._journal.folder / INDEX):
            with suppress(OSError):
                return path.stat().st_mtime
        return 0

    def claim(self) -> bool:
        """Qt never removes a lock that a living process on this machine holds, however long it has slept."""
        if self._lock.isLocked() or self._lock.tryLock(0):
            return True
        return self._garbled and self._lock.removeStaleLockFile() and self._lock.tryLock(0)

    def renew(self) -> None:
        if self._lock.isLocked():
            with suppress(OSError):
                os.utime(self._lock_file)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, snapshot: Snapshot, whole: bool = False, origin: Stamp | None = None) -> bool:
        make_folder(self._lock_file.parent)
        self.claim()
        complete = self._journal.write(snapshot, whole)
        noted = json.dumps([str(origin.path), origin.digest]).encode() if origin else b""
        if noted != self._origin:
            with atomic_write(self._origin_file) as file:
                file.write(noted)
            self._origin = noted
        return complete

    def origin(self) -> Stamp | None:
        """The file that the run belonged to, as it was then."""
        try:
            path, digest = json.loads(self._origin_file.read_bytes())
            return Stamp(Path(path), str(digest))
        except (OSError, ValueError, TypeError):
            return None

    def description(self) -> str:
        summary = read_summary(self._file) if self._file.exists() else journal_summary(self._journal.folder)
        name = summary.title or (origin.path.name if (origin := self.origin()) else preset_of(summary).title)
        author = f" by {summary.author}" * bool(summary.author)
        return f"{name}{author}, seed {summary.seed}, step {summary.step}{counted_work(summary)}"

    def recover(self, crew: Crew) -> Run:
        return Run.load(self._file, crew) if self._file.exists() else recover(self._journal.folder, crew)

    def clear_drafts(self) -> None:
        _clear_drafts(self._journal.folder)

    def discard(self) -> None:
        self._journal.forget()
        self._origin = b""
        # These first, so that a kill leaves no half to offer.
        for path in (self._file, self._journal.folder / INDEX, self._origin_file):
            with suppress(OSError):
                path.unlink()
        shutil.rmtree(self._journal.folder, ignore_errors=True)
        self.release()


class Autosave(QObject):
    def __init__(self, session: Session, document: Document, jobs: Jobs, notices: Notices) -> None:
        super().__init__(session)
        self._session, self._document, self._jobs, self._notices = session, document, jobs, notices
        self._folder = data_folder() / "autosave"
        self._slot = Slot(self._folder / secrets.token_hex(8))
        self._claimed: list[Slot] = []
        self._recovered: list[Slot] = []
        """They stay until this window's own autosave has their run, so there is no moment without one."""
        self._to_offer: list[tuple[Slot, str]] = []
        self._offers = 0
        self._stored: object = None
        self._last = -float("inf")
        self._writing = self._closed = False
        self._warning: Notice | None = None
        self._warned = False
        self._timer = timer(self, CHECK_MS, self._check, once=True)
        self._renewal = timer(self, RENEWAL_MS, self._renew)
        self._second_look = timer(self, STALE_MS + CHECK_MS, self._look, once=True)
        session.status_changed.connect(self._schedule)
        document.worksheet.changed.connect(self._schedule)

    def offer_leftovers(self) -> None:
        self._look(first=True)

    def store(self) -> None:
        """Bring the autosave up to date."""
        status, wanted, recovered = self._session.status, self._wanted(), list(self._recovered)
        if status is None or wanted == self._stored:
            return

        snapshot, origin = self._work(status.snapshot)

        def work() -> bool:
            if wanted is None:
                self._slot.discard()
            complete = wanted is None or self._slot.write(snapshot, bool(recovered), origin)
            for slot in recovered:
                slot.discard()
            return complete

        def done(complete: bool) -> None:
            self._stored = wanted if complete else object()
            self._recovered = [slot for slot in self._recovered if slot not in recovered]
            if self._warning:
                self._warning.dismiss()
            self._warned = False

        self._stored, self._writing = object(), True  # Unless it ends well, it is tried again.
        if not self._renewal.isActive():
            self._renewal.start()
        self._jobs.on_disk("", work, done, self._warn).ended.connect(self._written)

    def close(self, keep: bool) -> None:
        """Call it when the window's jobs have ended."""
        self._closed = True
        for each in (self._timer, self._renewal, self._second_look):
            each.stop()
        with suppress(OSError):
            if keep and self._document.unsaved and self._session.snapshot:
                snapshot, origin = self._work(self._session.snapshot)
                self._slot.write(snapshot, whole=True, origin=origin)
            else:
                self._slot.discard()
            for slot in self._recovered:
                slot.discard()
        for slot in (self._slot, *self._claimed):
            slot.release()

    def _work(self, snapshot: Snapshot) -> tuple[Snapshot, Stamp | None]:
        """What is kept, and its file. Somebody else's run carries the user's answers only if nothing else has them."""
        worksheet, origin = self._document.worksheet, self._document.own_file
        if worksheet.foreign:
            return (worksheet.signed(snapshot), None) if worksheet.unsaved else (snapshot, origin)
        if (away := worksheet.experiment_away) and not self._session.unsaved:
            return worksheet.signed(away.snapshot), None
        return worksheet.signed(snapshot), origin

    def _wanted(self) -> object:
        status, worksheet = self._session.status, self._document.worksheet
        if status is None or not self._document.unsaved:
            return None
        guests = [guest.present.last_step for guest in status.guests.values()]
        return (
            status.serial,
            status.revision,
            status.labels,
            status.together,
            guests,
            worksheet.author,
            worksheet.answers,
        )

    def _schedule(self) -> None:
        if not (self._closed or self._writing or self._timer.isActive()) and self._wanted() != self._stored:
            self._timer.start()

    def _check(self) -> None:
        if not self._writing and (not self._session.playing or monotonic() - self._last > PLAYING_SECONDS):
            self.store()
        self._schedule()

    def _written(self) -> None:
        self._writing, self._last = False, monotonic()
        self._schedule()

    def _renew(self) -> None:
        for slot in (self._slot, *self._claimed):
            self._jobs.on_disk("", slot.renew)

    def _warn(self, error: Exception) -> None:
        if not self._warned:
            _log.warning("Autosave failed", exc_info=error)
            self._warned = True
            self._warning = self._notices.offer(f"Autosave is not working, so save the run yourself. {error}", {})
            self._warning.destroyed.connect(partial(self._forget_warning, self._warning))

    def _forget_warning(self, notice: Notice) -> None:
        if self._warning is notice:
            self._warning = None

    def _look(self, first: bool = False) -> None:
        def found(result: tuple[list[tuple[Slot, str]], bool]) -> None:
            leftovers, any_locked = result
            if any_locked and first:  # Its owner may be another machine, which crashed a moment ago.
                self._second_look.start()
            if leftovers:
                self._renewal.start()
            self._to_offer += leftovers
            self._offer_more()

        self._jobs.on_disk("", self._claim_leftovers, found, lambda error: _log.warning("No autosaves: %s", error))

    def _claim_leftovers(self) -> tuple[list[tuple[Slot, str]], bool]:
        """The newest first, each with its description; and whether any other is locked."""
        names = {path.stem for ending in ("journal", "evo", "lock") for path in self._folder.glob(f"*.{ending}")}
        names -= {slot.name for slot in (self._slot, *self._claimed)}
        found, busy = [], False
        for slot in sorted((Slot(self._folder / name) for name in names), key=lambda slot: -slot.written_at):
            if not slot.claim():
                busy = True
            elif not slot.written_at:
                slot.discard()
            else:
                self._claimed.append(slot)
                slot.clear_drafts()
                try:
                    found.append((slot, slot.description()))
                except InputError as error:  # It may be another version's to read.
                    _log.warning("The autosave %s is left alone. %s", slot.name, error)
                    slot.release()
        if not busy:
            _clear_drafts(self._folder)
        return found, busy

    def _offer_more(self) -> None:
        """A few at a time, or they would cover the window."""
        while self._to_offer and self._offers < OFFERS_AT_ONCE and not self._closed:
            slot, description = self._to_offer.pop(0)
            self._offers += 1
            text = f"A run was not saved when evogui last ended: {description}."
            if self._to_offer and self._offers == OFFERS_AT_ONCE:
                text += f" Answer this to see {len(self._to_offer)} more."
            self._offer(slot, text)

    def _offer(self, slot: Slot, text: str) -> None:
        """It stands until the run is really back: the user may cancel, and recovery may fail."""

        def recovered() -> None:
            if isValid(notice) and not notice.isHidden():
                notice.dismiss()
                self._answered()

        discard = partial(self._jobs.on_disk, "", slot.discard)
        notice = self._notices.offer(text, {"Recover": partial(self._recover, slot, recovered), "Discard": discard})
        notice.outlast("Recover")
        for caption in ("Discard", "Dismiss"):
            notice.buttons[caption].clicked.connect(self._answered)

    def _answered(self) -> None:
        self._offers -= 1
        self._offer_more()

    def _recover(self, slot: Slot, then: Callable[[], object]) -> None:
        def recovered() -> None:
            self._document.recovered(slot.origin())
            self._recovered.append(slot)
            self.store()
            then()

        replace = partial(self._session.replace, slot.recover, "Recovering, and replaying its last steps…", recovered)
        self._document.replace(replace, "recovering the other")


def _clear_drafts(folder: Path) -> None:
    for draft in folder.glob(_DRAFTS):
        with suppress(OSError):
            draft.unlink()
