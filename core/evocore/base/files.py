"""Reading and writing users' files, so that a failure is explained and loses nothing."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from evocore.base.errors import InputError

AnyPath = str | os.PathLike[str]


class SaveError(OSError):
    """A file could not be written. The message is fit to show as it is."""


@contextmanager
def atomic_write(path: AnyPath) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only once it is whole and on disk. Raises `SaveError`."""
    with _draft_for(path) as (draft, target):
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # There may be no earlier file, and some disks have no modes.
            shutil.copymode(target, draft)
        draft.replace(target)


def check_writable(path: AnyPath) -> None:
    """Raise now the `SaveError` that `atomic_write` would raise after the work is done."""
    with _draft_for(path) as (draft, _):
        draft.touch(exist_ok=False)


@contextmanager
def _draft_for(path: AnyPath) -> Iterator[tuple[Path, Path]]:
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
        raise SaveError(f"Cannot write {path}: {error.strerror or error}.{kept}") from error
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
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error


def read_text(path: AnyPath, most_bytes: int) -> str:
    """A UTF-8 text file, with or without a byte-order mark. Raises `InputError`."""
    with open_limited(path, most_bytes) as file:
        try:
            return file.read().decode("utf-8-sig")
        except UnicodeDecodeError:
            raise InputError(f"Cannot read {path}: it is not UTF-8 text. Save it with the encoding UTF-8.") from None
