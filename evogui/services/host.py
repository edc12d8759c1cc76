"""The window, as its pages, panels and lessons see it."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Protocol

from PySide6.QtWidgets import QWidget

from evocore.model.settings import Settings
from evogui.plots.data import Pointer
from evogui.services.appearance import Appearance
from evogui.services.document import Document
from evogui.services.jobs import Jobs
from evogui.services.session import Session
from evogui.services.shelf import Shelf
from evogui.services.worksheet import Worksheet
from evogui.widgets.notices import Notices
from evogui.widgets.view_grid import ViewGrid


class Host(Protocol):
    session: Session
    views: ViewGrid
    document: Document
    worksheet: Worksheet
    shelf: Shelf
    jobs: Jobs
    notices: Notices
    appearance: Appearance

    def show_views(self) -> None: ...

    def show_tool(self, key: str) -> "ToolWidget":
        """Raises `InputError` if the run on show has no such page or panel."""

    def show_error(self, error: Exception) -> None: ...

    def settings_on_show(self) -> Settings:
        """What a new run starts from: the run's present settings, and those that wait for a restart."""

    def watch_settings(self, changed: Callable[[], object]) -> None:
        """Call `changed` whenever the settings on show, or the seed, may be others."""

    def mark_settings(self, highlighted: Iterable[str], hidden: Iterable[str]) -> None: ...

    def hide_explanation(self) -> None: ...

    def mask_seed(self, masked: bool) -> None:
        """Until a run has another seed than the one on show. A personal seed tells whose run it is."""


class ToolWidget(QWidget):
    """A page or panel."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host

    def export(self) -> None:
        """File > Export, while this page is on show."""

    def open_on(self, pointer: Pointer) -> None:
        """The chart that its `Tool` names was clicked."""

    def open_file(self, path: Path) -> None:
        """A file of the kind that its `Tool` names was dropped on the window."""

    def open_files(self, paths: Sequence[Path]) -> None:
        """A folder, a zip or several files were dropped on the window."""
