"""The side panel that sets the run on show beside what its paper reports."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from evocore.model.catalogue import descriptor
from evocore.model.frame import Frame
from evocore.model.paper import Published
from evogui.plots.scales import number
from evogui.services.host import Host, ToolWidget
from evogui.views.captions import position, value_text
from evogui.widgets.basic import Label, Readout, column, empty, scrolling


class PaperPanel(ToolWidget):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._session = host.session
        self._described: object = None
        self.ours: dict[str, Readout] = {}
        self.theirs: dict[str, Label] = {}
        self.source, self.finding = Label(role="heading", wrap=True), Label(wrap=True)
        self.progress = Readout("", "muted")
        self.departures, self._citation = Label(wrap=True), Label(role="small", wrap=True)
        self._table = QGridLayout()
        self._table.setColumnStretch(0, 1)
        self._table.setHorizontalSpacing(10)
        parts = self.source, self.finding, self._table, self.progress, self.departures, None, self._citation
        self.setLayout(column(scrolling(column(*parts, margin=6, spacing=10))))
        host.session.frame_changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        frame = self._session.frame
        if not (self.isVisible() and frame and (source := descriptor(frame.experiment.name).paper)):
            return
        paper, stats = source.published(frame.settings), frame.stats
        if (described := (frame.settings, bool(frame.changes))) != self._described:
            self._described = described
            self._describe(frame, paper, source.measures)
        for statistic, readout in self.ours.items():
            readout.show_text(number(stats[statistic]))
        length = f" of the paper's {paper.steps:,}" if paper.steps else ""
        self.progress.show_text(f"At {position(frame)}{length}")

    def _describe(self, frame: Frame, paper: Published, names: Mapping[str, str]) -> None:
        self.source.setText(paper.source)
        self.finding.setText(paper.finding)
        self._citation.setText(frame.experiment.citation)
        reported = {**paper.words, **{statistic: f"{value:.1f}" for statistic, value in paper.values.items()}}
        empty(self._table)
        self.ours = {statistic: Readout("8.88×10⁻⁸⁸") for statistic in names}
        self.theirs = {statistic: Label(reported.get(statistic, "–")) for statistic in names}
        rows: list[tuple[QWidget, ...]] = [(Label(), Label("This run", "heading"), Label("Paper", "heading"))]
        rows += [(Label(name, wrap=True), self.ours[key], self.theirs[key]) for key, name in names.items()]
        for line, cells in enumerate(rows):
            for place, cell in enumerate(cells):
                self._table.addWidget(cell, line, place, Qt.AlignmentFlag.AlignVCenter)
        info = frame.settings.describe()
        lines = [
            f"{info[name].label} is {value_text(getattr(frame.settings, name))}; the paper's is {value_text(value)}."
            for name, value in paper.departures(frame.settings).items()
        ]
        lines += ["Settings were changed during this run."] * bool(frame.changes)
        self.departures.setText("\n".join(lines) or "Every setting that the paper states has its value.")
