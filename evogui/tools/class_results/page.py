"""The page itself: collecting, verifying, choosing what is shown, and opening a run."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QProgressBar, QSizePolicy, QStackedWidget, QWidget
from shiboken6 import isValid

from evocore.base.limits import USUAL_REPLAY_SECONDS
from evocore.kernels.crew import Crew
from evocore.runs.authors import one_line
from evocore.studies.collecting.gathering import collect, gather
from evocore.studies.collecting.hand_ins import HandIn
from evocore.studies.collecting.results import ClassResults, Question
from evogui.plots.data import Plot, Pointer
from evogui.report import class_plots
from evogui.report.class_plots import HAND_IN, SHARES, Pool, PoolPicture
from evogui.services.host import Host
from evogui.services.jobs import Job
from evogui.services.live_job import LiveJob
from evogui.theme import Theme
from evogui.tools.class_results.choices import cut, long_choice, offer, question_item
from evogui.tools.class_results.names import Names
from evogui.tools.class_results.rows import answer_rows, hand_in_rows
from evogui.tools.class_results.table import HandInTable
from evogui.tools.page import PlotPage, Rows, beside, stacked
from evogui.views.presentation import statistic_of
from evogui.widgets import dialogs
from evogui.widgets.actions import add, changing_menu
from evogui.widgets.basic import Button, Label, Readout, column, framed, row, tip
from evogui.widgets.keyed_plot import KeyedPlot
from evogui.widgets.notices import Notice
from evogui.widgets.plot import PlotWidget

_INVITATION = (
    "Drop a folder of hand-ins here, or the zip from your course system.\n\n"
    "You get a table of them all, everyone's curves together, and their answers. No file is changed."
)
_OTHERS_NAMED = 12
_QUESTION_SHOWN = 400
_REFRESH_SECONDS = 0.5


class ClassPage(PlotPage):
    name = "class"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.results: ClassResults | None = None
        self._sources: Sequence[Path] = ()
        self._pools: list[Pool] = []
        self._names: Names | None = None
        self._picture: PoolPicture | None = None
        self._opened: tuple[int, HandIn] | None = None
        """The serial of the last run that was opened with its names, and where it came from."""
        self._way_back: Notice | None = None
        self._loading: Job | None = None
        self._replays: LiveJob[tuple[HandIn, ...]] = LiveJob(self, host.jobs)
        self._refreshed, self._projector = 0.0, False
        self.open_button = Button("Open…", help="Collect a folder, a zip or some snapshots.")
        self.open_button.setMenu(changing_menu("Open", self, self._fill_sources))
        help = "Replay each run from its seed and logged changes. It takes as long as the runs did."
        self.verify_button = Button("Verify", self._toggle_replays, help=help)
        self.state = Readout("")
        self.state.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.bar = QProgressBar()
        self.bar.setAccessibleName("Share of the hand-ins replayed")
        self.hiding = QCheckBox("Hide names")
        self.hiding.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.hiding.setToolTip(tip("Also hides files' names, titles and seeds. Saved tables keep them all."))
        self.table_button = Button("Table…", help="Save the hand-ins or their answers, with names.")
        self.table_button.setMenu(changing_menu("Table", self, self._fill_tables))
        self.subject = long_choice("Subject", "Which runs are drawn, or which question's answers are shown.", 3)
        self.statistic = long_choice("Statistic", "What the plots show.", 2)
        self.against = long_choice("Against", "What the outcome is set against, and the curves are coloured by.", 2)
        self._plot_choices = [self.statistic, Label("against"), self.against]
        self.curves, self.outcomes, self.tally = (
            self.card(PlotWidget()),
            self.card(KeyedPlot()),
            self.card(PlotWidget()),
        )
        self.table, self.answers = HandInTable("Hand-ins"), HandInTable("Answers", wrapping=True)
        self.question = Label(role="heading", wrap=True)
        self._invitation = Label(_INVITATION, "muted", wrap=True)
        self._invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._lay_out()
        self._connect()
        self._follow_projector()
        self._show_subject()

    def _lay_out(self) -> None:
        def carded(table: HandInTable) -> QWidget:
            return framed(column(table, margin=6), "card")

        self._plots = framed(beside((self.curves, SHARES[0]), (self.outcomes, SHARES[1])))
        self._runs = framed(stacked((self._plots, 5), (carded(self.table), 3)))
        self._answers = framed(stacked((self.question, 0), (beside((self.tally, 1), (carded(self.answers), 1)), 1)))
        self._empty = framed(column(self._invitation, margin=24), "card")
        self._body = QStackedWidget()
        for part in (self._empty, self._runs, self._answers):
            self._body.addWidget(part)
        actions = row(
            self.open_button, self.verify_button, self.state, self.hiding, self.table_button, self.export_button
        )
        self._choices = framed(row(Label("Show"), self.subject, *self._plot_choices))
        self.setLayout(stacked((actions, 0), (self.bar, 0), (self._choices, 0), (self._body, 1)))

    def _connect(self) -> None:
        self.hiding.toggled.connect(self._hide_or_show)
        self.subject.currentIndexChanged.connect(self._show_subject)
        for choice in (self.statistic, self.against):
            choice.currentIndexChanged.connect(self._show_picture)
        for plot in (self.curves, self.outcomes):
            plot.clicked.connect(self._open_picked)
        for table in (self.table, self.answers):
            table.chosen.connect(self.open_run)
        self.table.pointed_at.connect(self._mark)
        self._replays.changed.connect(self._take_replays)
        self.host.appearance.changed.connect(self._follow_projector)
        self.host.session.run_replaced.connect(self._drop_way_back)

    @property
    def busy(self) -> bool:
        return self._loading is not None or self._replays.busy

    def open_files(self, paths: Sequence[Path]) -> None:
        if self.results is None or set(paths) == set(self._sources):
            self._load(paths)
        else:
            answers = {"Add": partial(self._load, [*self._sources, *paths]), "Replace": partial(self._load, paths)}
            dialogs.ask(self, f"Add to the {len(self.results.hand_ins)} on show, or replace them?", answers)

    def _load(self, paths: Sequence[Path]) -> None:
        """The class on show stays unless these hold another."""
        earlier = self.results

        def loaded(results: ClassResults) -> None:
            self._replays.clear()
            self.results, self._sources, self._picture = results, paths, None
            self.host.document.note_read(paths[0])
            with QSignalBlocker(self.against):
                self.against.clear()
            self._show_results()

        def ended() -> None:
            if self._loading is job:
                self._loading = None
                self._show_state()

        if self._loading:
            self._loading.cancel()
        job = self._loading = self.host.jobs.start(
            "Reading the hand-ins…",
            lambda crew, progress: collect(paths, crew=crew, progress=progress, earlier=earlier),
            loaded,
        )
        job.ended.connect(ended)
        self._show_state()

    def open_run(self, position: int) -> None:
        """A copy is opened, so that Save never writes to the hand-in."""
        assert self.results is not None
        assert self._names is not None
        hand_in, names, host = self.results.hand_ins[position], self._names, self.host
        if hand_in.work is None:
            host.notices.say("It could not be read." if names.hidden else hand_in.check.detail, seconds=12)
            return

        def arrived() -> None:
            self._opened = (host.session.status.serial, hand_in) if host.session.status and not names.hidden else None
            host.show_views()
            host.mask_seed(names.hidden)
            host.notices.hush()
            back = {"Back to the class": partial(host.show_tool, self.name)}
            self._way_back = host.notices.offer(f"{names.of(hand_in)}.", back)

        def failed(error: Exception) -> None:
            if names.hidden and dialogs.is_expected(error):  # Its message has the file's name.
                host.notices.say(f"{names.of(hand_in)} can no longer be read.")
            else:
                host.show_error(error)

        self._mark(position)
        read = partial(host.session.open, lambda: names.shown(hand_in, hand_in.snapshot()), arrived, failed)
        host.document.replace(read, "opening this hand-in")

    def plots(self, look: Theme) -> dict[PlotWidget, Plot]:
        return self._plots_of(self._picture, look)

    def _plots_of(self, picture: PoolPicture | None, look: Theme) -> dict[PlotWidget, Plot]:
        if question := self._question():
            return {self.tally: plot} if (plot := class_plots.answers_plot(question, look)) else {}
        if picture is None:
            return {}
        drawn = picture, look
        return {self.curves: class_plots.curves_plot(*drawn), self.outcomes: class_plots.outcomes_plot(*drawn)}

    def figure_rows(self, look: Theme) -> Rows:
        """Without the run that the pointer has marked."""
        plots = self._plots_of(self._picture and replace(self._picture, marked=None), look)
        return [list(zip(plots.values(), SHARES, strict=False))]

    def caption(self) -> str:
        question = self._question()
        return one_line(question.text) if question else class_plots.caption([self._pools[self.subject.currentIndex()]])

    def export(self) -> None:
        if self.export_button.isEnabled():
            self.host.document.ask_file_to_export(".png", dialogs.FIGURE_FILTER, self.export_to, self.name)
        else:
            self.host.notices.say("There is no figure here to export.")

    def restyle(self) -> None:
        super().restyle()
        for table in (self.table, self.answers):
            table.fit()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._drop_way_back()

    def _drop_way_back(self) -> None:
        if self._way_back and isValid(self._way_back):
            self._way_back.dismiss()

    def _question(self) -> Question | None:
        """The subjects are the pools, and then the questions."""
        index = self.subject.currentIndex() - len(self._pools)
        return self.results.questions[index] if self.results and index >= 0 else None

    def _follow_projector(self) -> None:
        """Names are hidden as the projector comes on, and never come back by themselves."""
        was, self._projector = self._projector, self.host.appearance.projector
        if self._projector and not was:
            self.hiding.setChecked(True)

    def _hide_or_show(self) -> None:
        """The window's title and timeline would still name a hand-in that is open. Work on it is left alone."""
        self._show_results()
        session, opened, self._opened = self.host.session, self._opened, None
        status = session.status if session.settled and not session.unsaved else None
        if self._names and opened and status and status.serial == opened[0]:
            session.open(self._names.shown(opened[1], status.snapshot), partial(self.host.mask_seed, True))

    def _show_results(self) -> None:
        if self.results:
            self._names, self._pools = Names(self.results, self.hiding.isChecked()), class_plots.pools_of(self.results)
            pools = {pool.title: f"{pool.title} ({len(pool.works)})" for pool in self._pools}
            several = len({each.lesson for each in self.results.questions}) > 1
            questions = {
                repr((each.lesson, each.key, each.text, each.kind)): question_item(each, several)
                for each in self.results.questions
            }
            offer(self.subject, pools | questions)
        self._show_subject()

    def _show_subject(self) -> None:
        question, results, names = self._question(), self.results, self._names
        if results and names and question:
            self.question.setText(cut(f"{question.lesson} · {question.text}", _QUESTION_SHOWN))
            self.question.setToolTip(tip(question.text))
            self.tally.setVisible(bool(self.plots(self.theme)))
            self.answers.show_rows(*answer_rows(results, names, question))
        elif self._pools:
            pool = self._pools[self.subject.currentIndex()]
            experiment = pool.experiment
            statistics = {name: statistic_of(experiment, name).name for name in experiment.columns}
            offer(self.statistic, statistics, experiment.headline)
            offer(self.against, pool.factors, keep=self._picture is not None and self._picture.pool.title == pool.title)
        for choice in self._plot_choices:
            choice.setVisible(question is None)
        self._choices.setVisible(bool(self._pools))
        self._plots.setVisible(bool(self._pools))
        self._body.setCurrentWidget(self._answers if question else self._runs if results else self._empty)
        self._show_picture()

    def _show_picture(self) -> None:
        results, names = self.results, self._names
        if results and names and not self._question():
            if self._pools:
                drawn = (
                    self._pools[self.subject.currentIndex()],
                    self.statistic.currentData(),
                    self.against.currentData(),
                )
                marked = self._picture.marked if self._picture else None
                self._picture = PoolPicture(*drawn, lambda position: names.of(results.hand_ins[position]), marked)
            self.table.show_rows(*hand_in_rows(results, names, self._picture))
        self._show_state()
        self.redraw()

    def _show_state(self) -> None:
        results, replaying, question = self.results, self._replays.busy, self._question()
        self.verify_button.relabel("Cancel" if replaying else "Verify")
        for button in (self.verify_button, self.table_button):
            button.setEnabled(results is not None)
        self.export_button.setEnabled(bool(self.plots(self.theme)) if question else bool(self._pools))
        self.bar.setVisible(replaying)
        text, others = "", results.other_files if results else []
        if results:
            self.bar.setValue(100 * len(self._replays.latest or ()) // len(results.hand_ins))
            aside = f" {len(others)} other file{'s' * (len(others) > 1)} left aside." * bool(others)
            text = results.summary() + aside
        self.state.show_text("Reading…" if self._loading else text)
        named = [] if self.hiding.isChecked() else ["/".join(place.parts[1:]) for place in others[:_OTHERS_NAMED]]
        self.state.setToolTip(tip("\n".join([text, *named])) if text else "")

    def _mark(self, position: int) -> None:
        if self._picture and self._picture.marked != position:
            self._picture = replace(self._picture, marked=position)
            self.redraw()

    def _open_picked(self, pointer: Pointer) -> None:
        if pointer.kind == HAND_IN:
            self.open_run(pointer.id)

    def _toggle_replays(self) -> None:
        sources, earlier = self._sources, self.results

        def replay(crew: Crew, report: Callable[[tuple[HandIn, ...]], None]) -> None:
            done: tuple[HandIn, ...] = ()
            for each in gather(sources, crew, most_seconds=USUAL_REPLAY_SECONDS, earlier=earlier):
                if isinstance(each, HandIn):
                    report(done := (*done, each))

        if self._replays.busy:
            self._replays.stop()
        else:
            self._replays.start_reporting(replay)
        self._take_replays()

    def _take_replays(self) -> None:
        due = not self._replays.busy or monotonic() > self._refreshed + _REFRESH_SECONDS
        if self.results and self._replays.latest and due:
            self.results = self.results.updated(self._replays.latest)
            self._show_results()
            self._refreshed = monotonic()
        self._show_state()

    def _fill_sources(self, menu: QMenu) -> None:
        asked = self, "Collect hand-ins", self.host.document.folder()
        add(menu, "A &folder…", lambda: dialogs.ask_folder(*asked, lambda folder: self.open_files([folder])))
        kinds = "Zips and snapshots (*.zip *.evo)"
        add(menu, "A &zip, or snapshots…", lambda: dialogs.ask_files_to_open(*asked, kinds, self.open_files))
        again = partial(self.open_files, self._sources)
        add(menu, "The same &again", again, help="For late hand-ins.", enabled=bool(self._sources))

    def _fill_tables(self, menu: QMenu) -> None:
        results = self.results
        assert results is not None
        for caption, stem, write, enabled in (
            ("A row for each &hand-in…", "results", results.write_runs, True),
            ("A row for each &answer…", "answers", results.write_answers, bool(results.questions)),
            ("&Predictions, counted…", "predictions", results.write_predictions, bool(results.questions)),
            ("&Measurements, summed up…", "measurements", results.write_measurements, bool(results.questions)),
            ("The &files left aside…", "other-files", results.write_other_files, bool(results.other_files)),
        ):
            add(menu, caption, partial(self._ask_for_table, stem, write), enabled=enabled)

    def _ask_for_table(self, stem: str, write: Callable[[Path], object]) -> None:
        def start(path: Path) -> None:
            self.host.jobs.export(path, lambda *_: write(path))

        self.host.document.ask_file_to_export(".xlsx", dialogs.TABLE_FILTER, start, f"{self.name}-{stem}")
