"""Where hand-ins lie: in folders, course systems' zips, and zips within those. Nothing is unpacked by name."""

import os
import tempfile
import unicodedata
import weakref
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO, cast

from evocore.base.errors import InputError
from evocore.base.files import AnyPath, is_clutter, open_limited
from evocore.base.limits import MAX_CLASS_FILES, MAX_SNAPSHOT_BYTES
from evocore.runs.snapshot.archive import check_method, reading

_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_IN_MEMORY_BYTES = 16 * 10**6
_CHUNK_BYTES = 2**20


@dataclass(frozen=True)
class Place:
    """A file on disk, or one inside it."""

    path: Path
    members: tuple[int, ...]
    """Its position in each zip on the way. Names will not do, since a zip may repeat one."""
    parts: tuple[str, ...]
    """The names of the folders and zips on the way, and its own."""
    version: tuple[int, int] | None = field(default=None, compare=False)
    """The size and time of `path`, before it was read."""

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def folder(self) -> str:
        return "/".join(self.parts[:-1])

    @property
    def ending(self) -> str:
        return Path(self.name.rstrip()).suffix.lower()

    @property
    def order(self) -> tuple[object, ...]:
        return self.name, self.parts, self.path, self.members

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        """Raises `InputError`."""
        with ExitStack() as stack:
            file = stack.enter_context(open_limited(self.path, MAX_SNAPSHOT_BYTES))
            for position in self.members:
                file = stack.enter_context(Bundle(file).unpacked(position))
            yield file


class Bundle:
    """A zip of hand-ins, from which several threads may unpack. Every method raises `InputError`."""

    def __init__(self, file: BinaryIO, held: ExitStack | None = None) -> None:
        """What is `held` is closed by `close`, or when nobody needs the zip any more."""
        self.close = weakref.finalize(self, (held or ExitStack()).close)
        with reading("the zip"):
            self._zip = zipfile.ZipFile(file)

    def places(self, own: Place) -> list[Place]:
        members = self._zip.infolist()
        if len(members) > 3 * MAX_CLASS_FILES:  # Each file may have a folder and a twin in __MACOSX.
            raise InputError(f"the zip holds more than {MAX_CLASS_FILES:,} files.")
        names = ((position, _name_of(member)) for position, member in enumerate(members))
        return [
            replace(own, members=(*own.members, position), parts=(*own.parts, *parts))
            for position, name in names
            if (parts := [part for part in name.split("/") if part not in ("", ".", "..")])
            and not (name.endswith("/") or any(map(_is_hidden, parts)))
        ]

    def size(self, position: int) -> int:
        return self._member(position).file_size

    def beginning(self, position: int, count: int) -> bytes:
        with reading("its place in the zip"), self._zip.open(self._readable(position)) as packed:
            return packed.read(count)

    @contextmanager
    def unpacked(self, position: int) -> Iterator[BinaryIO]:
        """A copy, because seeking in a packed file would unpack it again each time."""
        with tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES) as copy:
            with reading("its place in the zip"):
                packed = self._zip.open(self._readable(position))
            with packed:
                while True:
                    with reading("its place in the zip"):  # A full disk, below, is no damage.
                        chunk = packed.read(_CHUNK_BYTES)
                    if not chunk:
                        break
                    copy.write(chunk)
            copy.seek(0)
            yield cast(BinaryIO, copy)

    def _member(self, position: int) -> zipfile.ZipInfo:
        if position >= len(self._zip.infolist()):
            raise InputError("the zip has changed since it was collected.")
        return self._zip.infolist()[position]

    def _readable(self, position: int) -> zipfile.ZipInfo:
        member = self._member(position)
        if member.flag_bits & _ENCRYPTED:
            raise InputError("the zip has a password. Unpack it first.")
        check_method("it", member)
        return member


def on_disk(sources: Iterable[AnyPath]) -> tuple[list[Place], dict[Place, str]]:
    """Each file once, and the folders that could not be listed, with the cause. Raises `InputError`."""
    found: dict[str, Place] = {}
    unlisted: dict[Place, str] = {}
    for source in sources:
        if not os.path.exists(source):  # noqa: PTH110  (Path.exists raises on a long name.)
            raise InputError(f"Cannot collect {source}: there is no such file or folder.")
        top = Path(os.path.abspath(source))  # noqa: PTH100  (A link keeps its own name.)
        errors: list[OSError] = []
        for path in _files_in(top, errors) if top.is_dir() else [top]:
            found.setdefault(os.path.realpath(path), _place(path, top))
            if len(found) > MAX_CLASS_FILES:
                raise InputError(f"{source} holds more than {MAX_CLASS_FILES:,} files. Choose the hand-ins' folder.")
        unlisted |= {_place(Path(error.filename), top): error.strerror or str(error) for error in errors}
    return list(found.values()), unlisted


def _files_in(top: Path, errors: list[OSError]) -> Iterator[Path]:
    visited = set()
    for folder, folders, files in os.walk(top, onerror=errors.append, followlinks=True):
        visited.add(os.path.realpath(folder))  # A link may lead in a circle.
        shown = (name for name in sorted(folders) if not _is_hidden(name))
        folders[:] = [name for name in shown if os.path.realpath(Path(folder, name)) not in visited]
        yield from (Path(folder, name) for name in sorted(files) if not _is_hidden(name))


def _place(path: Path, top: Path) -> Place:
    version = None
    with suppress(OSError):
        found = path.stat()
        version = found.st_size, found.st_mtime_ns
    return Place(path, (), tuple(map(_tidy, (top.name or str(top), *path.relative_to(top).parts))), version)


def _is_hidden(name: str) -> bool:
    return name == "__MACOSX" or is_clutter(name)


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and PowerShell has written backslashes."""
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return _tidy(name).replace("\\", "/")


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())
