"""The shelf: runs frozen with one click and kept between launches, each as a snapshot with its name beside it."""

import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from evocore.base.errors import InputError
from evocore.base.files import atomic_write, make_folder, read_text
from evocore.base.limits import MAX_NAME, short_text
from evocore.runs.snapshot.reading import Summary, read_summary
from evogui.services.jobs import Jobs
from evogui.services.preferences import data_folder
from evogui.services.session import Session, Then
from evogui.widgets.pictures import png

THUMBNAIL_WIDTH = 360


@dataclass(frozen=True)
class Shelved:
    path: Path
    name: str
    summary: Summary


class Shelf(QObject):
    changed = Signal()
    frozen = Signal(str)

    def __init__(self, session: Session, jobs: Jobs, views: QWidget) -> None:
        super().__init__(session)
        self._session, self._jobs, self._views = session, jobs, views
        self._folder = data_folder() / "shelf"
        self.items: list[Shelved] = []
        """Newest first. Empty until `refresh` has answered."""

    def refresh(self) -> None:
        """Read the folder again: another window may have added to it."""
        self._jobs.on_disk("", self._read, self._show)

    def freeze(self, then: Then = None) -> None:
        """`then` takes the place of `frozen`."""
        self._session.when_settled(lambda: self._freeze(then))

    def rename(self, item: Shelved, name: str) -> None:
        self._jobs.on_disk("", lambda: _write_name(item.path, name))
        self.refresh()

    def delete(self, item: Shelved) -> None:
        def remove() -> None:
            for path in (item.path, _name_file(item.path)):
                path.unlink(missing_ok=True)

        self._jobs.on_disk("", remove)
        self.refresh()

    def _freeze(self, then: Then) -> None:
        if (status := self._session.status) is None:
            return
        frame, picture = status.frame, self._views.grab().toImage()
        origin = status.snapshot.title or (frame.branch if len(status.snapshot.branches) > 1 else f"Seed {frame.seed}")
        name = f"{origin[: MAX_NAME - 30]}, {frame.step_name} {frame.step}"
        path = self._folder / f"{time.time_ns():020}-{secrets.token_hex(2)}.evo"

        def write() -> None:
            make_folder(self._folder)
            thumbnail = picture.scaledToWidth(THUMBNAIL_WIDTH, Qt.TransformationMode.SmoothTransformation)
            status.snapshot.save(path, png(thumbnail))
            _write_name(path, name)

        self._jobs.on_disk("Freezing…", write, lambda _: then() if then else self.frozen.emit(name))
        self.refresh()

    def _read(self) -> list[Shelved]:
        items = []
        for path in sorted(self._folder.glob("*.evo"), reverse=True):
            with suppress(InputError):  # A damaged file must not hide the others.
                summary = read_summary(path)
                items.append(Shelved(path, _read_name(path) or summary.title or path.stem, summary))
        return items

    def _show(self, items: list[Shelved]) -> None:
        if items != self.items:
            self.items = items
            self.changed.emit()


def _name_file(path: Path) -> Path:
    return path.with_suffix(".txt")


def _write_name(path: Path, name: str) -> None:
    if not name.strip():
        raise InputError("A snapshot on the shelf needs a name.")
    with atomic_write(_name_file(path)) as file:
        file.write(short_text("The name", name.strip(), MAX_NAME).encode())


def _read_name(path: Path) -> str:
    try:
        return read_text(_name_file(path), 4 * MAX_NAME)
    except InputError:
        return ""
