"""Watch it learn: one network's backpropagation, replayed epoch by epoch, as it was or with another architecture."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QBoxLayout

from evocore.what_where.learner import Learner, Schooling
from evocore.what_where.task import design, usual_modules
from evogui.plots.data import Plot, Pointer
from evogui.services.host import Host
from evogui.services.live_job import Chaser
from evogui.theme import Theme
from evogui.tools.individual_picker import IndividualPicker
from evogui.tools.page import PlotPage, Rows, beside, stacked
from evogui.views.captions import caption
from evogui.views.scene import UNIT
from evogui.what_where import kinds
from evogui.what_where.learner_plots import learning_plot
from evogui.what_where.probe_plots import FIGURE_ROOM, flow_plot, pattern_picked, patterns_plot
from evogui.widgets.basic import Button, Label, tip
from evogui.widgets.keyed_plot import KeyedPlot
from evogui.widgets.plot import PlotWidget
from evogui.widgets.slider import Slider
from evogui.widgets.timers import timer

EPOCH_MS = 40
_SLOW_START = 12
"""Where is learned within so many epochs, so these are played at a fifth of the pace."""
_HINT = "click a unit to change its kind · click a shape or a place"


class SchoolingPage(PlotPage):
    """Plays the selected network's life, or that of a variant which the user tries out."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.picker = IndividualPicker(host)
        self.evolved = self.tried = Learner.of(self.picker.frame, 0)
        self.moment: int | None = None
        """None is the end of its life."""
        self.hovered: int | None = None
        self.lived, self.trying = (Chaser(self, host.jobs, Learner.replaying) for _ in range(2))
        self._timer = timer(self, EPOCH_MS, self._learn_on)
        self.play_button = Button("Replay", self._toggle, "primary", "play", "Play this life epoch by epoch.")
        self.epoch_slider = Slider("Epoch")
        self.epoch_slider.setToolTip(tip("Go to any epoch."))
        self.curves = self.card(PlotWidget())
        self.build()
        self.epoch_slider.valueChanged.connect(self.show_moment)
        for signal in (self.curves.clicked, self.curves.dragged):
            signal.connect(self.point_at_epoch)
        self.picker.changed.connect(self.take_individual)
        for chaser in (self.lived, self.trying):
            chaser.changed.connect(self.redraw)

    def build(self) -> None:
        """Lay out the `head`, the `curves`, the `foot` and the page's own parts."""
        raise NotImplementedError

    def head(self) -> QBoxLayout:
        return beside((self.picker, 1), (self.export_button, 0))

    def foot(self, *buttons: Button) -> QBoxLayout:
        more = ((button, 0) for button in buttons)
        return beside((self.play_button, 0), (Label("Epoch", "heading"), 0), (self.epoch_slider, 1), *more)

    @property
    def schooling(self) -> Schooling | None:
        """The life on show."""
        return self.trying.result or self.lived.result

    @property
    def busy(self) -> bool:
        """A life is being computed."""
        return self.lived.busy or self.trying.busy

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def play(self) -> None:
        self.picker.hold()
        self.moment = self.moment or 0
        self._timer.start(5 * EPOCH_MS)
        self.redraw()

    def play_from_birth(self) -> None:
        self.moment = 0
        self.play()

    def show_moment(self, moment: int | None) -> None:
        self._timer.stop()
        self.moment = None if moment is None or moment >= len(self.evolved.epochs) - 1 else moment
        self.redraw()

    def try_out(self, variant: Learner) -> None:
        self.picker.hold()
        self.tried = variant
        self.trying.want(variant)
        self.redraw()

    def reset(self) -> None:
        self.tried = self.evolved
        self.trying.want(None)
        self.redraw()

    def point_at(self, unit: int | None) -> None:
        if unit != self.hovered:
            self.hovered = unit
            self.redraw()

    def curves_plot(self, look: Theme) -> Plot:
        lives = [life for life in (self.lived.result, self.trying.result) if life]
        return learning_plot(lives, self.moment_in(lives[-1]), self.evolved.settings.epochs, self._standing(), look)

    def redraw(self) -> None:
        super().redraw()
        last = len(self.evolved.epochs) - 1
        self.epoch_slider.show_value(last if self.moment is None else self.moment, last)
        self.play_button.relabel(*(("Stop", "pause") if self.playing else ("Replay", "play")))

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def moment_in(self, life: Schooling) -> int:
        last = len(life.epochs) - 1
        return last if self.moment is None else min(self.moment, last)

    def _standing(self) -> str:
        """How the life on show relates to the run."""
        life, learned = self.lived.result, self.picker.frame.state.get("learned")
        if learned is None:
            return "if it could learn"
        if self.schooling and self.schooling.diverged[-1]:
            return f"diverged by {self.schooling.epochs[self.schooling.diverged.argmax()]:,}"
        whole = life and self.lived.result_of is self.evolved and len(life.epochs) == len(self.evolved.epochs)
        # A sweep may have given a snapshot another seed, or other arithmetic may have made it.
        if life and whole and not np.array_equal(life.parameters[-1], learned[self.picker.index]):
            return "not its own life"
        return "" if self.trying.result else "as in the run"

    def take_individual(self) -> None:
        self.evolved = Learner.of(self.picker.frame, self.picker.index)
        self.lived.want(self.evolved)
        self.reset()

    def _toggle(self) -> None:
        if self.playing:
            self.show_moment(self.moment)
        else:
            self.play()

    def _learn_on(self) -> None:
        life, moment = self.schooling, self.moment or 0
        if moment + 1 >= len(self.evolved.epochs) - 1:
            self.show_moment(None)
        elif life and self.lived.result_of is self.evolved:
            self.moment = min(moment + 1, len(life.epochs) - 1)
            self._timer.setInterval(EPOCH_MS if self.moment >= _SLOW_START else 5 * EPOCH_MS)
            self.redraw()

    def point_at_epoch(self, pointer: Pointer) -> None:
        self.show_moment(int(np.abs(self.evolved.epochs - pointer.x).argmin()))


class LearnerPage(SchoolingPage):
    name = "learning"

    def build(self) -> None:
        self.pattern = 4
        self.shared_button = Button("Shared", lambda: self.try_design(False), help="What if every unit fed both tasks?")
        self.split_button = Button("Split", lambda: self.try_design(True), help="What if it had Rueckl's modules?")
        self.reset_button = Button("Reset", self.reset, help="Back to the architecture that it really had.")
        self.flow, self.patterns = self.card(KeyedPlot()), self.card(KeyedPlot())
        middle = beside((self.flow, 3), (stacked((self.curves, 1), (self.patterns, 1)), 2))
        foot = self.foot(self.shared_button, self.split_button, self.reset_button)
        self.setLayout(stacked((self.head(), 0), (middle, 1), (foot, 0)))
        self.flow.hovered.connect(self._hover)
        for card in (self.flow, self.patterns):
            card.clicked.connect(self._click)

    def try_architecture(self, genes: ArrayLike) -> None:
        self.try_out(self.evolved.with_architecture(genes))

    def try_design(self, modular: bool) -> None:
        units = self.evolved.born.units
        what, where = usual_modules(units) if modular else (0, 0)
        self.try_architecture(design(what, where, units))

    def plots(self, look: Theme, room: tuple[float, float] | None = None) -> dict[PlotWidget, Plot]:
        life = self.schooling
        if life is None:
            return dict.fromkeys(self.cards, Plot("Replaying the life…", []))
        moment = self.moment_in(life)
        network, epoch = life.network(moment), life.epochs[moment]
        hovered = self.hovered if room is None and self.hovered in range(network.units) else None
        room = room or (self.flow.width() / self.flow.em, self.flow.height() / self.flow.em)
        flow = flow_plot(network, network.shapes.retinas[self.pattern], self.pattern, hovered, room, look)
        charts = [
            replace(each, targets=[t for t in each.targets if t.kind in (UNIT, "output")]) for each in flow.charts
        ]
        title = f"{'Yours, epoch' if self.trying.result else 'Epoch'} {epoch:,}: {flow.title.lower()}"
        patterns = patterns_plot(network, network, self.pattern, look)
        return {
            self.flow: replace(flow, title=title, rows=[charts], note=_HINT),
            self.curves: self.curves_plot(look),
            self.patterns: replace(patterns, legend=[]),
        }

    def figure_rows(self, look: Theme) -> Rows:
        plots = self.plots(look, FIGURE_ROOM)
        return [[(replace(plots[self.flow], note=""), 1)], [(plots[self.curves], 1), (plots[self.patterns], 1)]]

    def caption(self) -> str:
        genes = ", ".join(f"{len(self.tried.born.module(kind))} {name}" for kind, name in enumerate(kinds.NAMES))
        altered = f"; yours has {genes}" * (self.tried is not self.evolved)
        return f"{self.picker.description}{altered}. {caption(self.picker.frame)}"

    def redraw(self) -> None:
        super().redraw()
        self.reset_button.setEnabled(self.tried is not self.evolved)

    def _hover(self, pointer: Pointer | None) -> None:
        self.point_at(pointer.id if pointer and pointer.kind == UNIT else None)

    def _click(self, pointer: Pointer) -> None:
        genes = self.tried.born.architecture.copy()
        if pointer.kind == UNIT and pointer.id < len(genes):
            genes[pointer.id] = (genes[pointer.id] + 1) % len(kinds.NAMES)
            self.try_architecture(genes)
        elif pointer.kind in ("pattern", "output"):
            self.pattern = pattern_picked(pointer, self.pattern)
            self.redraw()
