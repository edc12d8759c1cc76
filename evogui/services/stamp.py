"""What a file held at one moment, so that a later change to it can be noticed."""

import hashlib
from pathlib import Path

from evocore.base.limits import MAX_SNAPSHOT_BYTES


class Stamp:
    def __init__(self, path: Path, digest: str | None = None) -> None:
        """Of the file as it is now, or as it was when it had this `digest`."""
        self.path, self.digest = path.absolute(), digest
        self._look: tuple[int, ...] | None = ()
        if digest is None:
            self.renew()

    def renew(self) -> None:
        self._look, self.digest = _look(self.path), _digest(self.path)

    def holds(self) -> bool:
        """Whether the file still has the same bytes. A backup or a syncing tool may have touched it."""
        look = _look(self.path)
        if look != self._look and _digest(self.path) == self.digest:
            self._look = look
        return look == self._look


def _look(path: Path) -> tuple[int, ...] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns, found.st_ino


def _digest(path: Path) -> str | None:
    try:
        if not path.is_file() or path.stat().st_size > MAX_SNAPSHOT_BYTES:
            return None  # Reading it as a snapshot will refuse it.
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None
