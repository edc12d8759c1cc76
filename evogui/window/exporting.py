"""File > Export: the views as a figure, the evolution as a GIF, the statistics as a table."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from evocore.kernels.crew import Crew
from evocore.model.experiment import Progress
from evogui.services.host import Host
from evogui.widgets import dialogs
from evogui.widgets.actions import add
from evogui.widgets.basic import literal
from evogui.window.workspace import Workspace

KINDS = {".png": dialogs.FIGURE_FILTER, ".gif": "GIF animation (*.gif)", ".xlsx": dialogs.TABLE_FILTER}


class Exporting:
    def __init__(self, window: QWidget, host: Host, workspace: Workspace) -> None:
        self._window, self._host, self._workspace = window, host, workspace

    def fill_menu(self, menu: QMenu) -> None:
        if self._host.session.frame is None:
            return
        add(menu, "What is on &show, as a figure…\tCtrl+E", self.export_shown)
        single = menu.addMenu("&One view, as a figure")
        for view in self._host.views.available:
            add(single, literal(view.name) + "…", partial(self._ask, ".png", [view.key]))
        span = self._host.views.time.span
        stretch = f"{self._host.session.frame.step_name}s {span[0]:,} to {span[1]:,}" if span else ""
        add(
            menu,
            f"The evolution {f'over {stretch}' if span else 'so far'}, as a &GIF…",
            partial(self._ask, ".gif", self._host.views.shown),
        )
        add(menu, f"The statistics of {stretch or 'every step'}, as a &table…", partial(self._ask, ".xlsx", None))

    def export_shown(self) -> None:
        if self._workspace.page:
            self._workspace.show_tool(self._workspace.page).export()
        elif self._host.session.frame:
            self._ask(".png", self._host.views.shown)

    def _ask(self, ending: str, views: list[str] | None) -> None:
        """What is exported is what was on show when the user asked, even if the run plays on."""
        status, selected = self._host.session.status, self._host.views.selected
        assert status is not None
        own = status.compared[: len(status.compared) - len(status.guests)] or [status.frame]
        sources = [*(replace(status.snapshot, branch=frame.branch) for frame in own), *status.guests.values()]
        labels, title, grid = status.labels or None, status.snapshot.title, self._host.views
        (first, last), choices, seeds = grid.time.span or (None, None), grid.choices, grid.other_seeds

        def write(path: Path, crew: Crew, progress: Progress) -> None:
            from evogui.export import export  # It brings in matplotlib, which the launch must not wait for.

            export(
                sources,
                path,
                view=views,
                labels=labels,
                selected=selected,
                from_step=first,
                to_step=last,
                choices=choices,
                other_seeds=seeds,
                title=title,
                crew=crew,
                progress=progress,
            )

        def start(path: Path) -> None:
            self._host.jobs.export(path, partial(write, path))

        name = f"-{views[0]}{ending}" if views and len(views) == 1 else ending
        dialogs.ask_file_to_save(self._window, "Export", self._host.document.suggestion(name), KINDS[ending], start)
