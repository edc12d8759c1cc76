"""Watch a life: one individual's learning, replayed year by year, as it was or with another s(t) or circle."""

import math

from PySide6.QtGui import QHideEvent

from evocore.base.errors import InputError
from evocore.plasticity.inspection import MAX_RADIUS, Circle, Individual, Life, gene_limits
from evocore.plasticity.task import BETA, LIFETIME, TAU
from evogui.plasticity.life_controls import CirclePlot, GeneDial
from evogui.plasticity.life_plots import errors_plot, plasticity_axis, plasticity_plot, square_plot, trials
from evogui.plots.data import Axis, Plot, Pointer
from evogui.services.host import Host
from evogui.services.live_job import Chaser
from evogui.theme import Theme
from evogui.tools.individual_picker import IndividualPicker
from evogui.tools.page import PlotPage, Rows, beside, stacked
from evogui.views.captions import caption
from evogui.widgets.basic import Button, Label, tip
from evogui.widgets.plot import PlotWidget
from evogui.widgets.slider import Slider
from evogui.widgets.timers import timer

YEAR_MS = 150


class LifePage(PlotPage):
    name = "life"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.picker = IndividualPicker(host)
        self.evolved = self.tried = Individual.of(self.picker.frame, 0)
        self.age = LIFETIME
        self._lived, self._trying = (Chaser(self, host.jobs, trials) for _ in range(2))
        self._grip: tuple[Pointer, Circle | Axis] | None = None
        self._timer = timer(self, YEAR_MS, self._grow_older)
        self._build()
        self.picker.changed.connect(self._take_individual)
        for replayer in (self._lived, self._trying):
            replayer.changed.connect(self.redraw)

    def _build(self) -> None:
        self.play_button = Button("Replay", self._toggle, "primary", "play", "Play this life year by year.")
        self.age_slider = Slider("Age in years", LIFETIME)
        self.age_slider.setToolTip(tip("Go to any age."))
        self.beta = GeneDial(BETA, "β", "Beta", "β: where s(t) ends up, as a share of a newborn's learning rates.")
        self.tau = GeneDial(TAU, "τ", "Tau", "τ: the years that s(t) takes to get most of the way to β.")
        self.reset_button = Button("Reset", self.reset, help="Back to the s(t) and the circle that it really had.")
        self.original, self.square = self.card(PlotWidget()), self.card(CirclePlot())
        self.curve, self.errors = self.card(PlotWidget()), self.card(PlotWidget())
        charts = stacked((self.curve, 4), (self.errors, 5))
        self._middle = beside((self.original, 1), (self.square, 1), (charts, 1))
        playing = beside((self.play_button, 0), (Label("Age", "heading"), 0), (self.age_slider, 1))
        foot = beside((playing, 2), (self.beta, 1), (self.tau, 1), (self.reset_button, 0))
        self.setLayout(stacked((beside((self.picker, 1), (self.export_button, 0)), 0), (self._middle, 1), (foot, 0)))
        self.age_slider.valueChanged.connect(self.show_age)
        self.beta.chosen.connect(lambda beta: self.try_plasticity(beta, self.tried.tau))
        self.tau.chosen.connect(lambda tau: self.try_plasticity(self.tried.beta, tau))
        self.square.nudged.connect(self._nudge)
        for card in (self.square, self.curve):
            card.clicked.connect(self._take_hold)
            card.dragged.connect(self._drag)
            card.released.connect(self._let_go)
        for signal in (self.errors.clicked, self.errors.dragged):
            signal.connect(lambda pointer: self.show_age(round(pointer.x)))

    @property
    def life(self) -> Life | None:
        """The life that the individual had in its run."""
        return self._lived.result.life if self._lived.result else None

    @property
    def tried_life(self) -> Life | None:
        return self._trying.result.life if self._trying.result else None

    @property
    def busy(self) -> bool:
        """A life is being computed."""
        return self._lived.busy or self._trying.busy

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def open_on(self, pointer: Pointer) -> None:
        """Play the life of the individual that was picked in the views."""
        self.picker.take(self.picker.on_show, pointer.id)
        self.reset()
        self.show_age(0)
        self.play()

    def show_worst(self) -> None:
        """Play the life that ended with the most errors."""
        self.open_on(Pointer("", 0, 0, id=int(self.picker.on_show.state["errors"].argmax())))

    def play(self) -> None:
        self.picker.hold()
        if self.age >= self._years:
            self.age = 0
        self._timer.start()
        self.redraw()

    def show_age(self, age: int) -> None:
        self._timer.stop()
        self.age = min(max(age, 0), self._years)
        self.redraw()

    def try_plasticity(self, beta: float, tau: float) -> None:
        try:
            self._try(self.tried.with_plasticity(beta, tau))
        except InputError as error:
            self.host.notices.say(str(error))

    def try_circle(self, x: float, y: float, radius: float) -> None:
        self._try(self.tried.with_circle(_within(x, 0, 1), _within(y, 0, 1), _within(radius, 0, MAX_RADIUS)))

    def reset(self) -> None:
        self.tried, self._grip = self.evolved, None
        self._trying.want(None)
        self.redraw()

    def plots(self, look: Theme) -> dict[PlotWidget, Plot]:
        lived, trying = self._lived.result, self._trying.result
        if lived is None:
            return dict.fromkeys(self.cards, Plot("Replaying the life…", []))
        altered, age = self.tried is not self.evolved, min(self.age, lived.life.years)
        held = self._grip[1] if self._grip else None
        axis = held if isinstance(held, Axis) else plasticity_axis(self.evolved, self.tried)
        title = "Yours" if altered else "The life it lived"
        plots = {
            self.square: square_plot(title, (trying or lived).life, age, look, self._circle),
            self.curve: plasticity_plot(self.evolved, self.tried, axis, age, lived.life.years, look),
            self.errors: errors_plot([lived, trying] if trying else [lived], age, look),
        }
        return plots | ({self.original: square_plot("Evolved", lived.life, age, look)} if altered else {})

    def figure_rows(self, look: Theme) -> Rows:
        plots = self.plots(look)
        rows = ((self.original, self.square), (self.curve, self.errors))
        return [[(plots[card], 1) for card in each if card in plots] for each in rows]

    def caption(self) -> str:
        parts = [self.picker.description, f"evolved β {self.evolved.beta:.6g}, τ {self.evolved.tau:.6g}"]
        if self.tried is not self.evolved:
            circle = (
                "" if self.tried.circle is None else ", circle at ({:g}, {:g}), radius {:g}".format(*self.tried.circle)
            )
            parts.append(f"yours β {self.tried.beta:.6g}, τ {self.tried.tau:.6g}{circle}")
        return f"{'; '.join(parts)}. {caption(self.picker.frame)}"

    def redraw(self) -> None:
        super().redraw()
        altered = self.tried is not self.evolved
        if self._grip is None:  # Nothing may move from under the pointer.
            self.original.setVisible(altered)
            self._middle.setStretch(2, 1 + altered)
        self.age_slider.show_value(self.age, self._years)
        self.beta.show_value(self.tried.beta)
        self.tau.show_value(self.tried.tau)
        self.reset_button.setEnabled(altered)
        self.play_button.relabel(*(("Stop", "pause") if self.playing else ("Replay", "play")))

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    @property
    def _years(self) -> int:
        return self.evolved.years

    @property
    def _circle(self) -> Circle | None:
        return self.tried.circle or (self.life.circle if self.life else None)

    def _take_individual(self) -> None:
        self.evolved = Individual.of(self.picker.frame, self.picker.index)
        self._lived.want(self.evolved)
        self.age = self.age if self.playing else min(self.evolved.age, self._years)
        self.reset()

    def _try(self, individual: Individual) -> None:
        self.picker.hold()
        self.tried = individual
        self._trying.want(individual)
        self.redraw()

    def _toggle(self) -> None:
        if self.playing:
            self.show_age(self.age)
        else:
            self.play()

    def _grow_older(self) -> None:
        if self._lived.result and self._lived.result_of is self.evolved:
            self.age = min(self.age + 1, self._years)
            if self.age == self._years:
                self._timer.stop()
            self.redraw()

    def _nudge(self, right: float, up: float, growth: float) -> None:
        if circle := self._circle:
            self.try_circle(circle.x + right, circle.y + up, circle.radius + growth)

    def _take_hold(self, pointer: Pointer) -> None:
        if pointer.chart == "square" and self._circle:
            self._grip = pointer, self._circle
        elif pointer.kind:
            self._grip = pointer, plasticity_axis(self.evolved, self.tried)

    def _drag(self, pointer: Pointer) -> None:
        match self._grip:
            case Pointer(kind="rim"), Circle(x, y, _):
                self.try_circle(x, y, math.hypot(pointer.x - x, pointer.y - y))
            case start, Circle(x, y, radius):
                self.try_circle(x + pointer.x - start.x, y + pointer.y - start.y, radius)
            case Pointer(kind="beta"), _:
                self.try_plasticity(_within(pointer.y, *gene_limits(BETA)), self.tried.tau)
            case Pointer(kind="tau"), _:
                self.try_plasticity(self.tried.beta, _within(pointer.x, *gene_limits(TAU)))

    def _let_go(self) -> None:
        self._grip = None
        self.redraw()


def _within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
