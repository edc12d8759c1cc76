"""Family: one individual beside its parents. Walking to a relative leaves the run where it is."""

from collections.abc import Mapping
from functools import partial

from evocore.model.frame import Frame
from evocore.runs.heredity.replay import Replay
from evocore.runs.heredity.turnover import Family, Relative, family
from evogui.plots.data import Plot, Pointer
from evogui.services.host import Host
from evogui.theme import Theme
from evogui.tools.heredity.family_plots import CHILD, PARENT, changes_plot, errors_plot, relatives_plot, standing
from evogui.tools.heredity.replaying import Found, ReplayPage, Work
from evogui.tools.individual_picker import IndividualPicker
from evogui.tools.page import Rows, beside, stacked
from evogui.views.alternation import news_at
from evogui.views.gene_colours import Palette
from evogui.widgets.basic import Button
from evogui.widgets.keyed_plot import KeyedPlot
from evogui.widgets.plot import PlotWidget

_MOST_EMS = 34
"""An exported figure has no more for the genes."""


class FamilyPage(ReplayPage[Family]):
    name, title = "family", "Family"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._visited: tuple[int, int] | None = None
        self._way_back: list[Relative] = []
        self.picker = IndividualPicker(host, shared=True)
        self.changes, self.errors, self.relatives = (
            self.card(KeyedPlot()),
            self.card(PlotWidget()),
            self.card(KeyedPlot()),
        )
        self.up_button = Button("↑ Parent", partial(self.walk_up, 0), help="Go to its first parent.")
        self.down_button = Button(
            "↓ Child", self.walk_down, help="Go back down the way you came, or to its first child."
        )
        buttons = [(each, 0) for each in (self.update_button, self.up_button, self.down_button, self.export_button)]
        cards = beside((self.changes, 1), (stacked((self.errors, 4), (self.relatives, 5)), 1))
        self.setLayout(stacked((beside((self.picker, 1), *buttons), 0), (cards, 1)))
        self.picker.changed.connect(self._follow_selection)
        host.session.run_replaced.connect(self._return)
        self.relatives.clicked.connect(self._click)

    def wish(self, frame: Frame) -> object:
        return self._whom(frame), frame.last_step, frame.changes

    def work(self, frame: Frame, replay: Replay) -> Work[Family]:
        return partial(family, replay, *self._whom(frame))

    def drawn(self, found: Found[Family], palette: Palette) -> Mapping[PlotWidget, Plot]:
        changes = changes_plot(found.result, palette, min(self.changes.width() / self.changes.em, _MOST_EMS))
        return {
            self.changes: changes,
            self.errors: errors_plot(found.result, palette, news_at(found.frame, found.result.own.step)),
            self.relatives: relatives_plot(found.result, palette.theme),
        }

    def figure_rows(self, look: Theme) -> Rows:
        return [list(zip(self.plots(look).values(), (11, 11, 6), strict=False))]

    def visit(self, step: int, place: int) -> None:
        self._visited = step, place
        self.ask()

    def walk_up(self, parent: int) -> None:
        if self.found and parent < len(self.found.result.parents):
            self._way_back.append(self.found.result.own)
            self.visit(*self.found.result.parents[parent][:2])

    def walk_down(self) -> None:
        if self.found and (children := self.found.result.children):
            while self._way_back and self._way_back[-1] not in children:
                self._way_back.pop()
            self.visit(*(self._way_back.pop() if self._way_back else children[0])[:2])

    def redraw(self) -> None:
        super().redraw()
        away = self.found and self._away(self.found) and f"Visiting: {standing(self.found.result)}"
        self.picker.readout.show_text(away or self.picker.description)
        self.up_button.setEnabled(bool(self.found and self.found.result.parents))
        self.down_button.setEnabled(bool(self.found and self.found.result.children))

    def _away(self, found: Found[Family]) -> bool:
        """Whether the user has walked to somebody else."""
        lived = found.result.own.step <= found.frame.step <= found.result.followed_to
        return self._visited is not None and not (lived and found.result.own.place == self.host.views.selected)

    def _whom(self, frame: Frame) -> tuple[int, int]:
        if self._visited and self._visited[0] <= frame.last_step:
            return self._visited
        return frame.step, self.host.views.selected

    def _return(self) -> None:
        self._visited, self._way_back = None, []

    def _follow_selection(self) -> None:
        self._return()
        self.keep_up()

    def _click(self, pointer: Pointer) -> None:
        if pointer.kind == PARENT:
            self.walk_up(pointer.id)
        elif pointer.kind == CHILD and self.found:
            self.visit(*self.found.result.children[pointer.id][:2])


def show_family(host: Host, step: int, place: int) -> None:
    page = host.show_tool(FamilyPage.name)
    assert isinstance(page, FamilyPage)
    page.visit(step, place)
