"""The Sweep page: many runs at once, any of which can be opened live."""

import hashlib
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QProgressBar, QSizePolicy

from evocore.kernels.crew import Crew
from evocore.model.catalogue import preset_of
from evocore.model.experiment import ARITHMETIC_VERSION, Progress
from evocore.model.settings import Settings
from evocore.studies.batch import BatchProgress
from evocore.studies.sweep import Sweep
from evocore.studies.sweep_results import SweepResults
from evogui.plots.data import Plot, Pointer
from evogui.report.sweep_plots import RUN, caption, curves_plot, runs_plot
from evogui.services.host import Host
from evogui.services.live_job import LiveJob
from evogui.services.preferences import data_folder
from evogui.theme import Theme
from evogui.tools.page import PlotPage, Rows, beside, invitation, stacked
from evogui.tools.sweep_form import SweepForm
from evogui.views.presentation import statistic_of
from evogui.widgets import dialogs
from evogui.widgets.actions import add, changing_menu
from evogui.widgets.basic import Button, Choice, Label, Readout, row, tip
from evogui.widgets.keyed_plot import KeyedPlot
from evogui.widgets.plot import PlotWidget

_SHARES = (10, 13)


class SweepPage(PlotPage):
    name = "sweep"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.results: SweepResults | None = None
        self._progress: BatchProgress | None = None
        self._job: LiveJob[tuple[BatchProgress, SweepResults]] = LiveJob(self, host.jobs)
        self._sweep: Sweep | None = None
        self._drawn = 0
        self._opened: tuple[Settings, int] | None = None
        self.form = SweepForm()
        self.run_button = Button("Run", self._toggle, "primary", "play", "Finished runs are kept, so a sweep resumes.")
        self.statistic = Choice()
        self.statistic.setAccessibleName("Statistic")
        self.statistic.setToolTip(tip("What the plots show."))
        self.statistic.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.bar = QProgressBar()
        self.bar.setAccessibleName("Share of the sweep done")
        self.state = Readout("")
        self.state.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.table_button = Button("Table…", help="Save the runs' statistics.")
        self.table_button.setMenu(changing_menu("Table", self, self._fill_tables))
        self.curves, self.runs = self.card(PlotWidget()), self.card(KeyedPlot())
        controls = row(self.run_button, self.bar, Label("Show"), self.statistic, self.table_button, self.export_button)
        plots = beside((self.curves, _SHARES[0]), (self.runs, _SHARES[1]))
        self.setLayout(stacked((self.form, 0), (controls, 0), (self.state, 0), (plots, 1)))
        self._job.changed.connect(self._show)
        self.form.submitted.connect(self.start)
        self.statistic.currentIndexChanged.connect(self.redraw)
        self.runs.clicked.connect(self._open)
        host.watch_settings(self._follow)

    @property
    def busy(self) -> bool:
        return self._job.busy

    def start(self) -> None:
        self._follow()
        if (sweep := self.form.sweep()) is None:
            return
        self.cancel()
        for name in sweep.doubtful:
            self.host.notices.say(sweep.reading(name), seconds=12)
        self.results, self._progress, self._drawn = SweepResults(sweep), None, 0
        self._sweep = sweep
        self._offer_statistics(sweep)
        self._job.start_reporting(lambda _, report: sweep.run(_folder(sweep), progress=lambda *news: report(news)))
        self.redraw()

    def cancel(self) -> None:
        """The finished runs stay on show."""
        if self.busy:
            self._job.stop()
            self.redraw()

    def plots(self, look: Theme) -> dict[PlotWidget, Plot]:
        if self.results is None:
            return {
                self.curves: invitation(
                    "Over evolution", "When do the runs part ways?", "Press Run to find out.", look
                ),
                self.runs: invitation(
                    "At the end", "Is the difference more than luck?", "Each run will be a dot.", look
                ),
            }
        drawn = self.results, self.statistic.currentData(), look
        return {self.curves: curves_plot(*drawn), self.runs: runs_plot(*drawn)}

    def figure_rows(self, look: Theme) -> Rows:
        return [list(zip(self.plots(look).values(), _SHARES, strict=True))]

    def caption(self) -> str:
        if self.results is None:
            return ""
        done, total = len(self.results), len(self.results.sweep)
        return f"Unfinished: {done} of {total} runs. " * (done < total) + caption(self.results.sweep)

    def redraw(self) -> None:
        super().redraw()
        self._show_state()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()
        super().showEvent(event)

    def _show(self) -> None:
        if self._job.latest:
            self._progress, self.results = self._job.latest
        results, ended = self.results, not self.busy
        if results is not None and ended and results.failures:
            (condition, seed), message = next(iter(results.failures.items()))
            self.host.notices.say(f"{results.sweep.label(condition)}, seed {seed}, failed: {message}", seconds=20)
        if ended or (results and len(results) != self._drawn):
            self._drawn = len(results or ())
            self.redraw()
        else:
            self._show_state()

    def _show_state(self) -> None:
        self.run_button.relabel(*(("Cancel", "close") if self.busy else ("Run", "play")))
        for widget in (self.table_button, self.export_button, self.statistic):
            widget.setEnabled(bool(self.results))
        self.bar.setValue(round(100 * self._progress.share) if self._progress else 0)
        if self.busy:
            self.state.show_text(str(self._progress or "Starting…"))
        elif self._progress:
            self.state.show_text(f"{replace(self._progress, seconds_left=None)}. Click one to watch it.")
        else:
            self.state.show_text("Choose what to vary, and press Run.")

    def _offer_statistics(self, sweep: Sweep) -> None:
        chosen, columns = self.statistic.currentData(), sweep.experiment.columns
        with QSignalBlocker(self.statistic):
            self.statistic.clear()
            for column in columns:
                self.statistic.addItem(statistic_of(sweep.experiment, column).name, column)
            self.statistic.setCurrentIndex(columns.index(chosen if chosen in columns else sweep.experiment.headline))

    def _toggle(self) -> None:
        (self.cancel if self.busy else self.start)()

    def _follow(self) -> None:
        """A run that was opened from the sweep leaves the form as it is."""
        settings = self.host.settings_on_show()
        if (settings, self.frame.seed) != self._opened:
            self.form.begin_from(preset_of(self.frame), settings, self.host.worksheet.next_seed())

    def _open(self, pointer: Pointer) -> None:
        if pointer.kind != RUN or self.results is None:
            return
        sweep, session = self.results.sweep, self.host.session
        condition, place = divmod(pointer.id, len(sweep.seeds))

        def watch() -> None:
            self.host.show_views()
            session.run_to(sweep.steps, flat_out=True)

        self._opened = sweep.conditions[condition], sweep.seeds[place]
        make = partial(sweep.start, condition, sweep.seeds[place])
        self.host.document.replace(lambda: session.replace(make, "Opening the run…", watch), "opening this run")

    def _fill_tables(self, menu: QMenu) -> None:
        add(menu, "A row for each &run…", self._ask_for_table)
        help = "The first time, this takes as long as the sweep did."
        add(menu, "A row for each &step of each run…", self._ask_for_every_step, help=help, enabled=not self.busy)

    def _ask_for_every_step(self) -> None:
        sweep, stop = self._sweep, Event()
        assert sweep is not None

        def write(path: Path, _: Crew, progress: Progress) -> None:
            def report(now: BatchProgress, _: SweepResults) -> None:
                progress(round(100 * now.share), 100)

            sweep.run(_folder(sweep), progress=report, stop=stop, every_step=path)

        def start(path: Path) -> None:
            self.host.jobs.export(path, partial(write, path)).cancelling.connect(stop.set)

        self.host.document.ask_file_to_export("-sweep-steps.xlsx", dialogs.TABLE_FILTER, start)

    def _ask_for_table(self) -> None:
        results = self.results
        assert results is not None

        def write(path: Path) -> None:
            self.host.jobs.export(path, lambda *_: results.write_runs(path))

        self.host.document.ask_file_to_export("-sweep.xlsx", dialogs.TABLE_FILTER, write)


def _folder(sweep: Sweep) -> Path:
    """Named after the plan, so that asking for the same sweep again resumes it."""
    identity = repr((sweep.description, ARITHMETIC_VERSION)).encode()
    return data_folder() / "sweeps" / f"{sweep.preset}-{hashlib.sha256(identity).hexdigest()[:12]}"
