"""File > Export: the views as a figure, the evolution as a GIF, the statistics as CSV."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from evocore.kernels.crew import Crew
from evogui.services.jobs import Progress
from evogui.widgets import dialogs
from evogui.widgets.actions import add
from evogui.widgets.basic import literal

if TYPE_CHECKING:
    from evogui.window.main_window import MainWindow

KINDS = {
    ".png": "PNG picture (*.png);;SVG drawing (*.svg);;PDF document (*.pdf)",
    ".gif": "GIF animation (*.gif)",
    ".csv": "CSV table (*.csv)",
}


def fill_export_menu(window: "MainWindow", menu: QMenu) -> None:
    if window.session.frame is None:
        return
    add(menu, "What is on &show, as a figure…\tCtrl+E", partial(export_shown, window))
    single = menu.addMenu("&One view, as a figure")
    for view in window.views.available:
        add(single, literal(view.name) + "…", partial(_ask, window, ".png", [view.key]))
    add(menu, "The evolution so far, as a &GIF…", partial(_ask, window, ".gif", window.views.shown))
    add(menu, "The statistics of every step, as &CSV…", partial(_ask, window, ".csv", None))


def export_shown(window: "MainWindow") -> None:
    page = window.workspace.pages.currentWidget()
    if page and hasattr(page, "export"):
        page.export()
    elif window.session.frame:
        _ask(window, ".png", window.views.shown)


def export_as_job(window: "MainWindow", start: Callable[..., object], path: Path, write: Callable[..., None]) -> None:
    """`start` is one of the ways of `window.jobs` to run `write`."""
    start(f"Exporting {path.name}…", write, lambda _: window.notices.say(f"Exported {path.name}."))


def _ask(window: "MainWindow", ending: str, views: list[str] | None) -> None:
    """What is exported is what was on show when the user asked, even if the run plays on."""
    status, selected = window.session.status, window.views.selected
    assert status is not None
    own = status.compared[: len(status.compared) - len(status.guests)] or [status.frame]
    sources = [*(replace(status.snapshot, branch=frame.branch) for frame in own), *status.guests.values()]

    def write(path: Path, crew: Crew, progress: Progress) -> None:
        from evogui.export import export  # It brings in matplotlib, which the launch must not wait for.

        labels = status.labels or None
        title = status.snapshot.title
        export(sources, path, view=views, labels=labels, selected=selected, title=title, crew=crew, progress=progress)

    def start(path: Path) -> None:
        export_as_job(window, window.jobs.start, path, partial(write, path))

    name = f"-{views[0]}{ending}" if views and len(views) == 1 else ending
    dialogs.ask_file_to_save(window, "Export", window.document.suggestion(name), KINDS[ending], start)
