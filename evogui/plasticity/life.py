"""Watch a life: one individual's learning, replayed year by year, as it was or with another s(t) or world."""

import math
from dataclasses import replace

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox, QSizePolicy

from evocore.base.errors import InputError
from evocore.base.limits import whole_number
from evocore.plasticity.inspection import MAX_RADIUS, Circle, Individual, Life, gene_limits
from evocore.plasticity.task import BETA, LIFETIME, TAU
from evogui.plasticity.life_controls import CirclePlot, GeneDial
from evogui.plasticity.life_plots import NAMES, errors_plot, plasticity_axis, plasticity_plot, square_plot, trials
from evogui.plots.data import Axis, Plot, Pointer
from evogui.services.host import Host
from evogui.services.live_job import Chaser
from evogui.theme import Theme
from evogui.tools.individual_picker import IndividualPicker
from evogui.tools.page import PlotPage, Rows, beside, stacked
from evogui.views.captions import caption
from evogui.widgets.basic import Button, Label, row, tip
from evogui.widgets.fields import NumberField
from evogui.widgets.plot import PlotWidget
from evogui.widgets.slider import Slider
from evogui.widgets.timers import timer

YEAR_MS = 150
STAGED_JUMP = Circle(0.4, 0.4, 0.4), Circle(0.6, 0.6, 0.4)
"""A circle of the middle size, and a jump of about the mean distance between two lives' circles."""


class LifePage(PlotPage):
    name = "life"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.picker = IndividualPicker(host)
        self.evolved = self.tried = Individual.of(self.picker.frame, 0)
        self.age, self.change_age = LIFETIME, LIFETIME // 2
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
        self.reset_button = Button("Reset", self.reset, help="Back to the s(t) and the world that it really had.")
        self.changing, self.lines = QCheckBox("Change the world at age"), QCheckBox("Units' lines")
        self.changing.setToolTip(tip("The boundary jumps at that age, and you can drag it to where it should land."))
        self.lines.setToolTip(tip("Where each hidden unit is half on, as wide as its link to the output is strong."))
        self.change_field = NumberField("Age at which the world changes", True, 3)
        self.change_field.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        for box in (self.changing, self.lines):
            box.setAccessibleName(box.text())
        self.original, self.square = self.card(PlotWidget()), self.card(CirclePlot())
        self.curve, self.errors = self.card(PlotWidget()), self.card(PlotWidget())
        charts = stacked((self.curve, 4), (self.errors, 5))
        self._middle = beside((self.original, 1), (self.square, 1), (charts, 1))
        playing = beside((self.play_button, 0), (Label("Age", "heading"), 0), (self.age_slider, 1))
        foot = beside((playing, 2), (self.beta, 1), (self.tau, 1), (self.reset_button, 0))
        head, world = beside((self.picker, 1), (self.export_button, 0)), (self.changing, self.change_field)
        self.setLayout(stacked((head, 0), (self._middle, 1), (foot, 0), (row(*world, None, self.lines), 0)))
        self.changing.clicked.connect(lambda ticked: self.try_change(self.change_age if ticked else 0))
        self.change_field.entered.connect(self._take_change_age)
        self.lines.toggled.connect(self.redraw)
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

    def show_steady(self) -> None:
        """The fittest's genes on a circle that is the same for every network."""
        self.picker.take(self.picker.on_show, int(self.picker.on_show.ranking[0]))
        self.reset()
        self.picker.hold()
        self.evolved = self.tried = self.evolved.with_change(0).with_circle(*STAGED_JUMP[0])
        self._lived.want(self.evolved)
        self.show_age(LIFETIME // 2)

    def show_change(self) -> None:
        """Play that life beside one in which the circle jumps halfway."""
        self.show_steady()
        self.tried = self.evolved.with_circle(*STAGED_JUMP[1], LIFETIME // 2)
        self.try_change(LIFETIME // 2)
        self.show_age(0)
        self.play()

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
        """A steady and a changing world go on having the same s(t), so that both its gain and its cost show."""
        try:
            if self._staged:
                self.evolved = self.evolved.with_plasticity(beta, tau)
                self._lived.want(self.evolved)
            self._try(self.tried.with_plasticity(beta, tau))
        except InputError as error:
            self.host.notices.say(str(error))

    def try_circle(self, x: float, y: float, radius: float) -> None:
        """From the chosen age on; or else in place of the one on show, from the age at which that came."""
        since = self.change_age if self.changing.isChecked() else self._last_change
        if since:
            self.age = max(self.age, since + 1)
        self._try(self.tried.with_circle(_within(x, 0, 1), _within(y, 0, 1), _within(radius, 0, MAX_RADIUS), since))

    def try_change(self, age: int) -> None:
        """The world changes at that age and no other. With 0 it does as it did in the run."""
        self.changing.setChecked(bool(age))
        tried, self.change_age = self.tried, age or self.change_age
        if age:
            self._try(replace(tried.with_change(age), move=tried.move and (age, tried.move[1])))
        elif tried.circle is None and tried.genes is self.evolved.genes:
            self.reset()
        else:
            self._try(replace(self.evolved, genes=tried.genes, circle=tried.circle))

    def reset(self) -> None:
        if self._staged:
            self._take_individual()
            return
        self.tried, self._grip = self.evolved, None
        self.changing.setChecked(False)
        self._trying.want(None)
        self.redraw()

    def plots(self, look: Theme) -> dict[PlotWidget, Plot]:
        lived, trying = self._lived.result, self._trying.result
        if lived is None:
            return dict.fromkeys(self.cards, Plot("Replaying the life…", []))
        altered, age = self.tried is not self.evolved, min(self.age, lived.life.years)
        held = self._grip[1] if self._grip else None
        axis = held if isinstance(held, Axis) else plasticity_axis(self.evolved, self.tried)
        names = ("steady", "changing") if self._staged else NAMES
        alone = "A steady world" if self._staged else "The life it lived"
        title, lines = names[1].capitalize() if altered else alone, self.lines.isChecked()
        plots = {
            self.square: square_plot(title, (trying or lived).life, age, look, self._circle, lines),
            self.curve: plasticity_plot(self.evolved, self.tried, axis, age, lived.life.years, look),
            self.errors: errors_plot([lived, trying] if trying else [lived], age, look, names),
        }
        if altered:
            plots[self.original] = square_plot(names[0].capitalize(), lived.life, age, look, None, lines)
        return plots

    def figure_rows(self, look: Theme) -> Rows:
        plots = self.plots(look)
        rows = ((self.original, self.square), (self.curve, self.errors))
        return [[(plots[card], 1) for card in each if card in plots] for each in rows]

    def caption(self) -> str:
        parts = [self.picker.description, f"evolved β {self.evolved.beta:.6g}, τ {self.evolved.tau:.6g}"]
        if self.tried is not self.evolved:
            yours, where = self.tried, "circle at ({:g}, {:g}), radius {:g}".format
            tried = [f"yours β {yours.beta:.6g}, τ {yours.tau:.6g}", *([where(*yours.circle)] if yours.circle else [])]
            if yours.move:
                tried.append(f"from age {yours.move[0]} {where(*yours.move[1])}")
            elif self.changing.isChecked():
                tried.append(f"a change of the world at age {self.change_age}")
            parts.append(", ".join(tried))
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
        self.change_field.show_number(self.change_age)
        self.reset_button.setEnabled(altered or self._staged)
        self.play_button.relabel(*(("Stop", "pause") if self.playing else ("Replay", "play")))

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    @property
    def _staged(self) -> bool:
        """Neither life is the one of the run."""
        return self.evolved.circle is not None

    @property
    def _years(self) -> int:
        return self.evolved.years

    @property
    def _last_change(self) -> int:
        life = self.tried_life or self.life
        return max((age for age in life.changes if age < self.age), default=0) if life else 0

    @property
    def _circle(self) -> Circle | None:
        """The one to drag, which runs ahead of the replay. A painting or a table has none."""
        life, tried = self.tried_life or self.life, self.tried
        if life is None or not (truth := life.boundaries[min(self.age, life.years)]).movable:
            return None
        if tried.move and tried.move[0] < self.age:
            return tried.move[1]
        own = truth.circle._replace(radius=abs(truth.circle.radius))
        return tried.circle if tried.circle and not self._last_change else own

    def _take_change_age(self, age: int) -> None:
        try:
            self.try_change(whole_number("The age", age, 1, LIFETIME - 1))
        except InputError as error:
            self.change_field.refuse(str(error))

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
