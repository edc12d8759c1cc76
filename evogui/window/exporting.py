"""File > Export: figures, a GIF, tables and one network."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QMenu

from evocore.kernels.crew import Crew
from evocore.model.experiment import Progress
from evocore.model.frame import Frame
from evocore.runs.snapshot import Snapshot
from evogui.services.host import Host
from evogui.widgets import dialogs
from evogui.widgets.actions import add
from evogui.widgets.basic import literal
from evogui.window.workspace import Workspace

KINDS = {".png": dialogs.FIGURE_FILTER, ".gif": "GIF animation (*.gif)", ".xlsx": dialogs.TABLE_FILTER}
NETWORK_FILTER = "JSON (*.json);;NumPy arrays (*.npz)"


class Exporting:
    def __init__(self, host: Host, workspace: Workspace) -> None:
        self._host, self._workspace = host, workspace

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
        menu.addSeparator()
        add(menu, "The &population, as a table…", self._ask_for_population)
        if "network" in (view.key for view in self._host.views.available):
            add(menu, "The selected &network, as a figure…", partial(self._ask, ".png", ["network"]))
        add(menu, "The selected network, as &arrays…", self._ask_for_network)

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
        grid = self._host.views
        first, last = grid.time.span or (None, None)
        self._write(
            f"-{views[0]}{ending}" if views and len(views) == 1 else ending,
            KINDS[ending],
            sources,
            view=views,
            labels=status.labels or None,
            selected=selected,
            from_step=first,
            to_step=last,
            choices=grid.choices,
            other_seeds=grid.other_seeds,
            title=status.snapshot.title,
        )

    def _ask_for_population(self) -> None:
        status = self._host.session.status
        assert status is not None
        name, frames = f"-population-{status.frame.step}.xlsx", status.compared or [status.frame]
        self._write(name, dialogs.TABLE_FILTER, frames, labels=status.labels or None, population=True)

    def _ask_for_network(self) -> None:
        frame, selected = self._host.views.selection
        self._write(f"-network-{frame.step}.json", NETWORK_FILTER, [frame], selected=selected)

    def _write(self, name: str, kinds: str, sources: Sequence[Snapshot | Frame], **options: Any) -> None:
        """Ask for a file, whose suggested name ends in `name`, and `export` to it in the background."""

        def write(path: Path, crew: Crew, progress: Progress) -> None:
            from evogui.export import export  # It brings in matplotlib, which the launch must not wait for.

            export(sources, path, crew=crew, progress=progress, **options)

        def start(path: Path) -> None:
            self._host.jobs.export(path, partial(write, path))

        self._host.document.ask_file_to_export(name, kinds, start)
