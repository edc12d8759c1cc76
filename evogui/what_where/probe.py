"""The probe: show one What/Where network anything, and take its hidden units away."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from evocore.what_where.inspection import Network
from evocore.what_where.task import INPUTS
from evogui.plots.data import Plot, Pointer
from evogui.services.host import Host
from evogui.theme import Theme
from evogui.tools.individual_picker import IndividualPicker
from evogui.tools.page import PlotPage, Rows, beside, stacked
from evogui.views.captions import caption
from evogui.views.scene import UNIT
from evogui.what_where import kinds
from evogui.what_where.probe_plots import FIGURE_ROOM, errors_plot, flow_plot, pattern_picked, patterns_plot
from evogui.widgets.basic import Button, Label, row
from evogui.widgets.keyed_plot import KeyedPlot
from evogui.widgets.plot import PlotWidget


class ProbePage(PlotPage):
    name = "probe"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.picker = IndividualPicker(host)
        self.intact = self.network = Network.of(self.picker.frame, 0)
        self.pattern = 4
        """The last one chosen. The retina may have been drawn on since."""
        self.retina = self.network.shapes.retinas[self.pattern]
        self.hovered: int | None = None
        self._ink = 1
        self.flow, self.errors, self.patterns = self.card(KeyedPlot()), self.card(PlotWidget()), self.card(KeyedPlot())
        self.module_buttons = [
            Button(name, partial(self._toggle_module, kind), help=f"Lesion or heal all the {name} units.")
            for kind, name in enumerate(kinds.NAMES)
        ]
        for button, name in zip(self.module_buttons, kinds.NAMES, strict=True):
            button.setCheckable(True)
            button.setAccessibleName(f"Lesion the {name} units")
        self.heal_button = Button("Heal all", lambda: self.lesion(()), help="Undo every lesion.")
        self.clear_button = Button("Clear the retina", self.clear_retina, help="Then click or drag on it to draw.")
        foot = row(Label("Lesion a module"), *self.module_buttons, self.heal_button, None, self.clear_button)
        middle = beside((self.flow, 3), (stacked((self.errors, 1), (self.patterns, 2)), 2))
        self.setLayout(stacked((beside((self.picker, 1), (self.export_button, 0)), 0), (middle, 1), (foot, 0)))
        self.picker.changed.connect(self._take_individual)
        self.flow.hovered.connect(self._hover)
        self.flow.dragged.connect(self._draw)
        for card in (self.flow, self.patterns):
            card.clicked.connect(self._click)

    def show_pattern(self, pattern: int) -> None:
        self.pattern, self.retina = pattern, self.network.shapes.retinas[pattern]
        self.redraw()

    def clear_retina(self) -> None:
        self.retina = np.zeros(INPUTS, np.int8)
        self.redraw()

    def lesion(self, units: Iterable[int]) -> None:
        """Silence just these units."""
        self.picker.hold()
        self.network = self.intact.lesioned(units)
        self.redraw()

    def lesion_module(self, kind: int | None) -> None:
        """Silence just the `WHAT`, `WHERE` or `BOTH` units; or with None, none."""
        self.lesion(() if kind is None else self.intact.module(kind))

    def show_harm(self, kind: int) -> None:
        """Lesion a module. A broken network gives one answer to all, so leave a pattern that it gets right by luck."""
        self.lesion_module(kind)
        harmed = (self.network.failures & ~self.intact.failures).any(axis=0).ravel()
        if harmed.any() and not harmed[self.pattern]:
            self.show_pattern(int(harmed.argmax()))

    def plots(self, look: Theme) -> dict[PlotWidget, Plot]:
        room = self.flow.width() / self.flow.em, self.flow.height() / self.flow.em
        return {
            self.flow: flow_plot(self.network, self.retina, self._shown(), self.hovered, room, look),
            self.errors: errors_plot(self.intact, self.network, look),
            self.patterns: patterns_plot(self.intact, self.network, self._shown(), look),
        }

    def figure_rows(self, look: Theme) -> Rows:
        plots, flow = self.plots(look), flow_plot(self.network, self.retina, self._shown(), None, FIGURE_ROOM, look)
        return [[(flow, 1)], [(plots[self.errors], 1), (plots[self.patterns], 1)]]

    def caption(self) -> str:
        lesions = ", ".join(str(unit + 1) for unit in sorted(self.network.lesions)) or "none"
        return f"{self.picker.description}; units lesioned: {lesions}. {caption(self.picker.frame)}"

    def redraw(self) -> None:
        super().redraw()
        self.heal_button.setEnabled(bool(self.network.lesions))
        for kind, button in enumerate(self.module_buttons):
            units = self.network.module(kind)
            button.setEnabled(bool(units))
            button.setChecked(bool(units) and units <= self.network.lesions)

    def _shown(self) -> int | None:
        """Which of the 81 patterns is on the retina, if any; of several that look alike, the one chosen."""
        alike = np.flatnonzero((self.network.shapes.retinas == self.retina).all(axis=1)).tolist()
        return self.pattern if self.pattern in alike else next(iter(alike), None)

    def _take_individual(self) -> None:
        drawn = self._shown() != self.pattern
        self.intact = self.network = Network.of(self.picker.frame, self.picker.index)
        if self.hovered is not None and self.hovered >= self.network.units:
            self.hovered = None
        if drawn:
            self.redraw()
        else:
            self.show_pattern(self.pattern)

    def _toggle_module(self, kind: int) -> None:
        units, lesions = self.network.module(kind), self.network.lesions
        self.lesion(lesions - units if units <= lesions else lesions | units)

    def _hover(self, pointer: Pointer | None) -> None:
        unit = pointer.id if pointer and pointer.kind == UNIT else None
        if unit != self.hovered:
            self.hovered = unit
            self.redraw()

    def _click(self, pointer: Pointer) -> None:
        if pointer.kind == UNIT:
            self.lesion(self.network.lesions ^ {pointer.id})
        elif pointer.kind == "module":
            self._toggle_module(pointer.id)
        elif pointer.kind in ("pattern", "output"):
            self.show_pattern(pattern_picked(pointer, self.pattern))
        elif pointer.kind == "cell":
            self._ink = 1 - self.retina[pointer.id]
            self._paint(pointer.id)

    def _draw(self, pointer: Pointer) -> None:
        """A stroke lights cells if it began on a dark one, and otherwise darkens them."""
        under = self.flow.pointer_at(self.flow.position_of(pointer.x, pointer.y))
        if pointer.kind == "cell" and under and under.kind == "cell":
            self._paint(under.id)

    def _paint(self, cell: int) -> None:
        self.retina = np.where(np.arange(INPUTS) == cell, self._ink, self.retina)
        self.redraw()
