"""Reading and writing users' files, so that a failure is explained and loses nothing."""

import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from evocore.base.errors import InputError

AnyPath = str | os.PathLike[str]

STALE_SECONDS = 600
"""A draft that nobody has written to for so long belongs to a program that was killed."""
_DRAFT = re.compile(r"\.evogui-[0-9a-f]{16}\.tmp")
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*\x00-\x1f]|^(con|prn|aux|nul|com[1-9¹²³]|lpt[1-9¹²³]) *(\.|$)', re.IGNORECASE)
_SHARING_VIOLATION = 32
_cleared_at: dict[Path, float] = {}


class SaveError(OSError):
    """A file could not be written. The message is fit to show as it is."""


@contextmanager
def atomic_write(path: AnyPath) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only once it is whole and on disk. Raises `SaveError`."""
    with _draft_for(path) as (draft, target):
        with draft.open("xb") as file:
            _clear_stale_drafts(draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # There may be no earlier file, and some disks have no modes.
            shutil.copymode(target, draft)
        draft.replace(target)


def check_writable(path: AnyPath) -> None:
    """Raise now the `SaveError` that `atomic_write` would raise after the work is done."""
    with _draft_for(path) as (draft, target):
        draft.touch(exist_ok=False)
        _clear_stale_drafts(draft)
        try:
            target.touch(exist_ok=False)  # Only the disk knows which names it takes.
        except FileExistsError:
            target.rename(target)  # Nothing, unless another program holds it open on Windows.
        else:
            target.unlink()


def make_folder(path: Path) -> None:
    """Make sure that it exists, with the folders above it. Raises `SaveError`."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "a file has that name" if isinstance(error, FileExistsError) else _cause(error)
        raise SaveError(f"Cannot make the folder {error.filename or path}: {cause}.") from error


def remove(path: Path) -> None:
    """Delete a file, if it exists. Raises `SaveError`."""
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise SaveError(f"Cannot delete {path}: {_cause(error)}.") from error


def is_clutter(name: str) -> bool:
    """Whether a file is hidden from its user: a file manager's own, an office program's lock, or a draft."""
    return name.startswith((".", "~$")) or name.lower() in ("desktop.ini", "thumbs.db", "ehthumbs.db", "icon\r")


def _cause(error: OSError) -> str:
    if getattr(error, "winerror", None) == _SHARING_VIOLATION:
        return "another program, such as Excel, has it open. Close it there"
    return error.strerror or str(error)


def _clear_stale_drafts(own: Path) -> None:
    """Those beside `own`, whose date gives the time: a file server's clock may differ from this machine's."""
    if time.monotonic() < _cleared_at.get(own.parent, -STALE_SECONDS) + STALE_SECONDS:
        return  # Listing the folder for every file of a sweep would take quadratic time.
    _cleared_at[own.parent] = time.monotonic()
    with suppress(OSError), os.scandir(own.parent) as entries:
        now = own.stat().st_mtime
        for entry in entries:
            with suppress(OSError):
                if _DRAFT.fullmatch(entry.name) and Path(entry).lstat().st_mtime < now - STALE_SECONDS:
                    Path(entry).unlink()


@contextmanager
def _draft_for(path: AnyPath) -> Iterator[tuple[Path, Path]]:
    if sys.platform == "win32" and _NOT_ON_WINDOWS.search(Path(path).name):  # Even resolving a device's name may fail.
        cause = "Windows allows none of < > : \" | ? * in a name, and no device's name such as CON"
        raise SaveError(f"Cannot write {path}: {cause}.")
    target = Path(os.path.realpath(path))  # Write through a link, rather than over it.
    draft = target.parent / f".evogui-{secrets.token_hex(8)}.tmp"
    kept = ""
    try:
        try:
            target.parent.stat()  # Newer Pythons' `is_dir` would take a forbidden folder for a missing one.
        except FileNotFoundError:
            raise OSError("its folder does not exist") from None
        if target.exists():
            if not target.is_file():
                raise OSError("it is a folder" if target.is_dir() else "it is not an ordinary file")
            kept = " The earlier file is unchanged."
            if not os.access(target, os.W_OK):
                raise OSError("it is read-only")
        yield draft, target
    except SaveError:
        raise
    except OSError as error:
        raise SaveError(f"Cannot write {path}: {_cause(error)}.{kept}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def open_limited(path: AnyPath, most_bytes: int) -> Iterator[BinaryIO]:
    """An ordinary file of a bounded size, open for reading. Raises `InputError`."""
    file = Path(path)
    try:
        size = file.stat().st_size
        if not file.is_file():
            raise OSError("it is a folder" if file.is_dir() else "it is not an ordinary file")
        if size > most_bytes:
            raise OSError(f"it is larger than the limit of {most_bytes / 1e6:g} MB")
        with file.open("rb") as opened:
            yield opened
    except OSError as error:
        raise InputError(f"Cannot read {path}: {_cause(error)}.") from error


def read_text(path: AnyPath, most_bytes: int) -> str:
    """A UTF-8 text file, with or without a byte-order mark. Raises `InputError`."""
    with open_limited(path, most_bytes) as file:
        try:
            return file.read().decode("utf-8-sig")
        except UnicodeDecodeError:
            raise InputError(f"Cannot read {path}: it is not UTF-8 text. Save it with the encoding UTF-8.") from None
