"""Descent: the selected individual's ancestors, and the point at which everyone's lines meet."""

from collections.abc import Mapping

from evocore.model.frame import Frame
from evocore.runs.heredity.descent import Tree, family_tree
from evocore.runs.heredity.replay import Replay
from evogui.plots.data import Plot, Pointer
from evogui.services.host import Host
from evogui.tools.heredity.descent_plots import ANCESTOR, Crown, line_plot
from evogui.tools.heredity.family import show_family
from evogui.tools.heredity.replaying import Found, ReplayPage, Work
from evogui.tools.individual_picker import IndividualPicker
from evogui.tools.page import beside, stacked
from evogui.views.gene_colours import Palette
from evogui.views.scene import INDIVIDUAL
from evogui.widgets.keyed_plot import KeyedPlot
from evogui.widgets.plot import PlotWidget


class Traced:
    """A tree, and what is drawn of it for one individual."""

    def __init__(self, tree: Tree, individual: int) -> None:
        self.tree, self.individual = tree, individual
        self.line, self.crown = tree.line(individual), Crown(tree, individual)


class DescentPage(ReplayPage[Traced]):
    name, title = "descent", "Line of descent"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._tracing: tuple[int, int] | None = None
        self.picker = IndividualPicker(host, shared=True)
        self.line, self.crown = self.card(KeyedPlot()), self.card(KeyedPlot())
        head = beside((self.picker, 1), (self.update_button, 0), (self.export_button, 0))
        self.setLayout(stacked((head, 0), (beside((self.line, 7), (self.crown, 3)), 1)))
        self.picker.changed.connect(self.keep_up)
        host.views.time.span_changed.connect(self.redraw)
        for card in self.cards:
            card.clicked.connect(self._click)

    def wish(self, frame: Frame) -> object:
        return self.host.views.selected

    def ask(self) -> None:
        """The tree in the making will serve for another individual too."""
        if not (self.busy and self._tracing == (self.on_show.lineage, self.on_show.step)):
            super().ask()

    def work(self, frame: Frame, replay: Replay) -> Work[Traced]:
        self._tracing = frame.lineage, frame.step
        individual, known = self.host.views.selected, self.found.result.tree if self.found else None
        if known and known.step == frame.step and known.covers(individual):
            return lambda crew, progress: Traced(known, individual)
        return lambda crew, progress: Traced(family_tree(replay, individual, crew, progress, known), individual)

    def drawn(self, found: Found[Traced], palette: Palette) -> Mapping[PlotWidget, Plot]:
        frame, ancestors = found
        return {
            self.line: line_plot(frame, ancestors.tree, ancestors.line, palette, self.host.views.time.span),
            self.crown: ancestors.crown.plot(frame, palette.theme),
        }

    def _click(self, pointer: Pointer) -> None:
        if self.found and pointer.kind == ANCESTOR:
            show_family(self.host, pointer.id, int(self.found.result.line.places[pointer.id]))
        elif self.found and pointer.kind == INDIVIDUAL and self.found.frame.step == self.on_show.step:
            self.host.views.select(pointer.id)
