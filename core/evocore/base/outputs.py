"""What a table or a figure may replace: never a snapshot, and never the file that it was made from."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from evocore.base.files import AnyPath, SaveError, atomic_write, check_writable
from evocore.base.workbooks import is_edited

SNAPSHOT_ENDING = ".evo"
_MANIFEST = "run.json"


def holds_snapshot(path: AnyPath) -> bool:
    """By its content, whatever its name, and whether or not this version could open it."""
    if not os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises on a long name.)
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return _MANIFEST in archive.namelist()
    except (OSError, zipfile.BadZipFile, ValueError, NotImplementedError):
        return False


def same_file(one: AnyPath, other: AnyPath) -> bool:
    """Even through a link, or in other capitals where the disk ignores them. Neither need exist."""
    with suppress(OSError):
        return Path(one).samefile(other)
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def check_output(path: AnyPath) -> None:
    """Raise now the `SaveError` that `write_output` would raise after the work is done."""
    _spare_snapshots(path)
    check_writable(path)


@contextmanager
def write_output(path: AnyPath) -> Iterator[BinaryIO]:
    """`atomic_write`, for anything that a user asks for other than a snapshot."""
    _spare_snapshots(path)
    with atomic_write(path) as file:
        yield file


def free_name(path: Path) -> Path:
    """`path`, or else the first of `NAME (2).EXT`, `NAME (3).EXT` and so on that nothing has."""
    return next(name for name in _numbered(path) if not os.path.lexists(name))


def unedited_name(path: Path) -> Path:
    """For a table whose name is our choice: it gives way to a workbook that someone has worked on."""
    return next(name for name in _numbered(path) if path.suffix != ".xlsx" or not is_edited(name))


def _numbered(path: Path) -> Iterator[Path]:
    return (path if number == 1 else path.with_stem(f"{path.stem} ({number})") for number in count(1))


def _spare_snapshots(path: AnyPath) -> None:
    if holds_snapshot(path):
        raise SaveError(f"{path} holds a saved run, which a table or a figure never replaces. Choose another name.")
    if Path(os.path.realpath(path)).suffix.lower() == SNAPSHOT_ENDING:
        raise SaveError(f"{path} is a snapshot's name, which a table or a figure never takes. Choose another.")
