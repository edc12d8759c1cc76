"""Takeover: a Muller plot from any step on, above the one that pure drift would have given."""

from collections.abc import Mapping

from PySide6.QtWidgets import QCheckBox

from evocore.base.errors import InputError
from evocore.base.limits import MAX_STEPS
from evocore.kernels.crew import Crew
from evocore.model.experiment import Progress
from evocore.model.frame import Frame
from evocore.model.selection import DRIFT
from evocore.runs.heredity.descent import followed_closely
from evocore.runs.heredity.parents import offered
from evocore.runs.heredity.replay import Replay
from evocore.runs.heredity.takeover import takeover
from evogui.plots.data import Plot
from evogui.services.host import Host
from evogui.tools.heredity.replaying import Found, ReplayPage, Work
from evogui.tools.heredity.takeover_plot import Shares, muller_plot
from evogui.tools.page import beside, stacked
from evogui.views.gene_colours import Palette
from evogui.widgets.basic import Choice, Label, tip
from evogui.widgets.fields import NumberField
from evogui.widgets.keyed_plot import KeyedPlot
from evogui.widgets.plot import PlotWidget

_SPANS = {"until one takes over": None, "for 100 steps": 100, "for 1,000 steps": 1000, "to the present": MAX_STEPS}


class TakeoverPage(ReplayPage[Shares]):
    name, title = "takeover", "Takeover"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.first = 0
        self.muller = self.card(KeyedPlot())
        self.clans, self.span = Choice(), Choice()
        self.span.addItems(list(_SPANS))
        self.first_field = NumberField("The founders' step", whole=True)
        self.drift = QCheckBox("Beside pure drift")
        self.drift.setChecked(True)
        for control, name, help in (
            (
                self.clans,
                "What is told apart",
                "The descendants of each founder, or each genotype within its forebear.",
            ),
            (self.first_field, "The founders' step", "Everyone alive at this step is a founder."),
            (self.span, "How far", "How long to follow them."),
            (
                self.drift,
                "Beside pure drift",
                "Also evolve the same founders without selection. The run is not changed.",
            ),
        ):
            control.setAccessibleName(name)
            control.setToolTip(tip(help))
        controls = [(each, 0) for each in (self.clans, Label("from step"), self.first_field, self.span, self.drift)]
        head = beside(*controls, (Label(), 1), (self.update_button, 0), (self.export_button, 0))
        self.setLayout(stacked((head, 0), (self.muller, 1)))
        for signal in (self.clans.activated, self.span.activated, self.drift.clicked):
            signal.connect(lambda _: self.ask())
        self.first_field.entered.connect(self.found_at)
        host.session.run_replaced.connect(self._offer_clans)
        host.views.time.span_changed.connect(self.redraw)
        self._offer_clans()

    def found_at(self, step: int) -> None:
        if 0 <= step <= MAX_STEPS:
            self.first = step
            self.first_field.show_number(step)
            self.ask()
        else:
            self.first_field.refuse(f"The step must be from 0 to {MAX_STEPS}, not {step}.")

    def show_first_sweep(self) -> None:
        self.clans.setCurrentIndex(0)
        self.span.setCurrentIndex(0)
        self.drift.setChecked(True)
        self.found_at(0)

    def wish(self, frame: Frame) -> object:
        return self.first, self.clans.currentIndex(), self.span.currentIndex(), self.drift.isChecked()

    def work(self, frame: Frame, replay: Replay) -> Work[Shares]:
        first, span = self.first, _SPANS[self.span.currentText()]
        if first >= frame.step:
            raise InputError(f"Run on past {frame.step_name} {first:,}, to see what becomes of those who live then.")
        last, chosen = min(first + (span or frame.step), frame.step), self.clans.currentData()
        genes = None if chosen is None else replay.genes[chosen]
        drifting = replay.heredity.selection(replay.branch.log.at(first)).rule == DRIFT
        beside_drift = self.drift.isChecked()

        def both(crew: Crew, progress: Progress) -> Shares:
            real = takeover(replay, first, last, genes, crew, progress, until_fixed=span is None)
            end, log = int(real.steps[-1]), replay.branch.log
            pure = drifting and (log.next_change(first) or end) >= end
            drift = (
                takeover(replay, first, end, genes, crew, progress, drift=True) if beside_drift and not pure else None
            )
            return Shares(genes, real, drift, pure, replay.population)

        return both

    def outlasts(self, found: Found[Shares], frame: Frame) -> bool:
        end = int(found.result.real.steps[-1])
        return end < found.frame.step and end <= frame.step

    def drawn(self, found: Found[Shares], palette: Palette) -> Mapping[PlotWidget, Plot]:
        return {self.muller: muller_plot(found.result, found.frame, palette.theme, self.host.views.time.span)}

    def _offer_clans(self) -> None:
        self.first = 0
        self.first_field.show_number(0)
        self.clans.clear()
        self.clans.addItem("Lineages")
        if part := offered(self.frame.experiment):
            for number, genes in enumerate(part.genes(self.frame.settings)):
                if genes.kinds and followed_closely(genes):
                    self.clans.addItem(genes.label, number)
