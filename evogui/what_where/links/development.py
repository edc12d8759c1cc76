"""Development: one network's links wither in its plane, epoch by epoch, and its units can be dragged."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from evocore.what_where.links.rewiring import TRIAL
from evocore.what_where.places import Places
from evocore.what_where.settings import WhatWhereSettings
from evogui.plots.data import Array, Key, Plot, Pointer
from evogui.theme import Theme
from evogui.tools.page import Rows, beside, stacked
from evogui.views.captions import caption
from evogui.views.scene import notes, spread
from evogui.what_where.learner import SchoolingPage
from evogui.what_where.links.plane import MOST_NETWORKS, census, drift_plot, plane_chart, plane_keys, withering_plot
from evogui.widgets.basic import Button, row
from evogui.widgets.keyed_plot import ARROWS, KeyedPlot
from evogui.widgets.plot import PlotWidget

_NUDGE = 0.025
_MOST_STOPS = 30
"""A trail passes through so many of the run's stored generations."""


class PlanePlot(KeyedPlot):
    """Shift and an arrow drag the ringed unit a little way."""

    nudged = Signal(int, float, float)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.ring and event.key() in ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            right, down = ARROWS[event.key()]
            self.nudged.emit(self.ring.id, _NUDGE * right, -_NUDGE * down)
        else:
            super().keyPressEvent(event)


class DevelopmentPage(SchoolingPage):
    """Dragging tries places out on one network. They reach the run only when they are used."""

    name = "development"

    def build(self) -> None:
        self.plane, self.drift = self.card(PlanePlot()), self.card(PlotWidget())
        self.withering = self.card(PlotWidget())
        self.modules_button = Button(
            "Two modules", lambda: self.try_places("modules"), help="Place the units as a researcher would."
        )
        self.rows_button = Button("Two rows", lambda: self.try_places("rows"), help="Place them as in a textbook.")
        self.reset_button = Button("Reset", self._discard, help="Back to the places that it really had.")
        self.yours_button = Button("Yours", self._try_dragged, help="Back to the places that you dragged.")
        self.use_button = Button("Use from here on", self.use, help="Every network to come gets the places on show.")
        self.evolve_button = Button("Let them evolve", self.evolve, help="Make the run's places genes again.")
        layouts = self.modules_button, self.rows_button, self.yours_button, self.reset_button
        trials = row(*layouts, None, self.use_button, self.evolve_button)
        middle = beside((self.plane, 9), (stacked((self.withering, 1), (self.curves, 1)), 6), (self.drift, 7))
        self.setLayout(stacked((self.head(), 0), (middle, 1), (self.foot(), 0), (trials, 0)))
        self._grip, self._tried_places = np.zeros(2), ""
        self._dragged: Array | None = None
        """Places that are not yet the run's. They outlast the network and the run that they were tried on."""
        self.host.document.watch_drawing(lambda: "your places on the Development page" * (self._dragged is not None))
        self.plane.hovered.connect(self._hover)
        self.plane.clicked.connect(self._take_hold)
        self.plane.dragged.connect(self._drag)
        for signal in (self.withering.clicked, self.withering.dragged):
            signal.connect(self.point_at_epoch)
        self.plane.nudged.connect(self._nudge)
        self.host.session.status_changed.connect(self._offer)

    @property
    def places(self) -> Array:
        """Those on show."""
        assert self.tried.born.places is not None
        return self.tried.born.places

    def take_individual(self) -> None:
        if "places" in self.picker.frame.state:  # A run without them closes this page.
            super().take_individual()

    def try_places(self, places: str) -> None:
        self._tried_places = places
        self.try_out(self.evolved.with_places(places))

    def move_unit(self, unit: int, to: Array) -> None:
        places = self.places.copy()
        places[unit] = to.clip(0, 1)
        self._dragged = places
        self._try_dragged()

    def use(self) -> None:
        places = Places.of(self.places) if self.tried is self.evolved else self._tried_places
        if self._dragged_on_show:
            self._dragged = None
        self.host.session.change(placement="hand", places=places)
        self.host.notices.say("From the next generation on, every network has these places.")

    def evolve(self) -> None:
        self.host.session.change(placement="genes")

    def plots(self, look: Theme) -> dict[PlotWidget, Plot]:
        life = self.schooling  # It may be from before a restart.
        if life is None or life.links is None or life.born.units != self.evolved.born.units:
            return dict.fromkeys(self.cards, Plot("Replaying the life…", []))
        moment = self.moment_in(life)
        network = replace(life.network(moment), places=self.places)
        earlier = life.network(int(np.searchsorted(life.epochs, life.epochs[moment] - TRIAL // 2)))
        lost = None if self.moment is None else earlier.links & ~network.links
        picked = self.hovered if self.hovered in range(len(self.places)) else None
        chart = plane_chart(network, self.evolved.settings, look, picked, lost)
        keys = [*plane_keys(look), Key("just withered", look.faded(look.danger, 0.6))]
        title = f"{'Yours, epoch' if self.tried is not self.evolved else 'Epoch'} {life.epochs[moment]:,}"
        return {
            self.plane: Plot(title, [[chart]], keys, notes(census(network), "drag a unit")),
            self.curves: self.curves_plot(look),
            self.withering: withering_plot(life, self.lived.result, moment, self.evolved.settings.epochs, look),
            self.drift: self._drift_plot(look),
        }

    def figure_rows(self, look: Theme) -> Rows:
        self.hovered = None
        plots = self.plots(look)
        plane = replace(plots[self.plane], note=plots[self.plane].note.rpartition(" · ")[0])
        return [[(plane, 1), (plots[self.drift], 1)], [(plots[self.withering], 1), (plots[self.curves], 1)]]

    def caption(self) -> str:
        altered = "; placed by hand" * (self.tried is not self.evolved)
        return f"{self.picker.description}{altered}. {caption(self.picker.frame)}"

    def redraw(self) -> None:
        self.drift.setVisible(self.picker.frame.step > 0)
        super().redraw()
        fits = self._dragged is not None and len(self._dragged) == len(self.places)
        self.yours_button.setVisible(fits and not self._dragged_on_show)
        self.reset_button.setEnabled(self.tried is not self.evolved)
        self._offer()

    @property
    def _dragged_on_show(self) -> bool:
        tried = self.tried is not self.evolved
        return tried and self._dragged is not None and self._tried_places == Places.of(self._dragged)

    def _try_dragged(self) -> None:
        if self._dragged is not None:
            self.try_places(Places.of(self._dragged))

    def _discard(self) -> None:
        if self._dragged_on_show:
            self._dragged = None
        self.reset()

    def _offer(self) -> None:
        settings = self.frame.settings
        self.evolve_button.setEnabled(isinstance(settings, WhatWhereSettings) and settings.placement == "hand")

    def _drift_plot(self, look: Theme) -> Plot:
        frame, snapshot = self.picker.frame, self.host.session.snapshot
        branches = snapshot.branches if snapshot else ()
        stored = next((each.checkpoints for each in branches if each.lineage == frame.lineage), {})
        past = np.array(sorted(step for step in stored if step < frame.step), int)
        steps = past[spread(len(past), _MOST_STOPS)].tolist()
        everyone = spread(len(frame.ranking), 10 * MOST_NETWORKS)
        trails = [state["places"][everyone].mean(axis=0) for state in (*(stored[step] for step in steps), frame.state)]
        return drift_plot(frame, [*steps, frame.step], np.array(trails), look)

    def _hover(self, pointer: Pointer | None) -> None:
        self.point_at(pointer.id if pointer and pointer.kind else None)

    def _take_hold(self, pointer: Pointer) -> None:
        if pointer.kind:
            self.picker.hold()
            self._grip = self.places[pointer.id] - (pointer.x, pointer.y)
            self.point_at(pointer.id)

    def _nudge(self, unit: int, x: float, y: float) -> None:
        if unit < len(self.places):
            self.move_unit(unit, np.add(self.places[unit], (x, y)))

    def _drag(self, pointer: Pointer) -> None:
        if pointer.kind and pointer.id < len(self.places):
            self.move_unit(pointer.id, np.add(self._grip, (pointer.x, pointer.y)))
