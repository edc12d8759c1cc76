"""The paper's test, from the window: everyone lives again on fresh circles, with and without s(t)."""

from collections.abc import Mapping

from PySide6.QtWidgets import QCheckBox, QProgressBar, QSizePolicy

from evocore.base.errors import InputError
from evocore.base.limits import whole_number
from evocore.model.frame import Frame
from evocore.model.settings import Value
from evocore.plasticity.comparison import EXAMPLE, POPULATION, SWITCHED_OFF, Comparison, compare
from evocore.plasticity.evaluation import MAX_CIRCLES, Evaluation
from evocore.plasticity.inspection import Boundary
from evocore.plasticity.settings import PlasticitySettings
from evogui.plasticity.evaluation_plots import Contender, age_plot, lesson_plot, peak_plot, scores_plot, tail_plot
from evogui.plasticity.task_plots import task_text
from evogui.plasticity.truth import lesson_name
from evogui.plots.data import Plot
from evogui.services.host import Host
from evogui.services.live_job import LiveJob
from evogui.theme import Theme
from evogui.tools.page import PlotPage, Rows, beside, invitation, stacked
from evogui.views.captions import caption, position
from evogui.widgets.basic import Button, Label, row, tip
from evogui.widgets.fields import NumberField
from evogui.widgets.plot import PlotWidget

_WAYS = ("without s(t)", "with s(t)")
_QUESTIONS = ("How fast do they learn?", "How good is a usual year?", "How rare is a bad year?")


class EvaluationPage(PlotPage):
    name = "evaluation"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.circles = 100
        self.world: Mapping[str, Value] = {}
        """How the test's task differs from the run's."""
        self._job: LiveJob[Comparison] = LiveJob(self, host.jobs)
        self.evaluate_button = Button("Evaluate", self._toggle, "primary", "play", "Test the population as it is now.")
        self.circles_field = NumberField("Circles", True, 4)
        self.circles_label = Label("Circles")
        self.circles_field.setToolTip(tip("How many fresh lives each individual lives. The paper uses 100 circles."))
        self.circles_field.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.example, self.switch_off = QCheckBox(), QCheckBox("Same genes, s(t) off")
        self.example.setChecked(True)
        self.example.setToolTip(
            tip("The paper's comparison: this run's twin, which evolved the other way. It may take a while.")
        )
        self.switch_off.setAccessibleName(self.switch_off.text())
        self.switch_off.setToolTip(
            tip("This population with a newborn's learning rates for life, which is not evolving without s(t).")
        )
        self.bar = QProgressBar()
        self.bar.setAccessibleName("Lives evaluated")
        self.other_task = Label(role="small", wrap=True)
        self.own_task_button = Button("Use the run's task", self.forget, help="Test on what the run itself meets.")
        self.scores, self.learning, self.peak, self.tail = (self.card(PlotWidget()) for _ in range(4))
        self.lesson = self.card(PlotWidget())
        self.scores.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        choices = self.circles_label, self.circles_field, self.example, self.switch_off
        controls = row(self.evaluate_button, *choices, None, self.export_button, spacing=10)
        charts = beside((self.learning, 1), (self.peak, 1), (self.tail, 1), (self.lesson, 1))
        foot = beside((self.other_task, 1), (self.own_task_button, 0))
        self.setLayout(stacked((controls, 0), (self.bar, 0), (self.scores, 0), (charts, 1), (foot, 0)))
        self.circles_field.entered.connect(self.set_circles)
        for signal in (self._job.changed, self.example.toggled, self.switch_off.toggled):
            signal.connect(self.redraw)
        host.session.frame_changed.connect(self._follow)
        host.session.run_replaced.connect(self.forget)

    @property
    def busy(self) -> bool:
        return self._job.busy

    @property
    def results(self) -> Mapping[str, Evaluation]:
        """So far, under the names that `Comparison.frames` has."""
        return self._job.latest.results if self._job.latest else {}

    def evaluate(self) -> None:
        asked = self.frame, self.circles, self.example.isChecked(), self.switch_off.isChecked()
        status = self.host.session.status
        world, at_hand = self.world, status.compared if status else ()
        self._job.start(lambda crew: compare(*asked, crew, world, at_hand))
        self.redraw()

    def evaluate_in(self, world: Mapping[str, Value]) -> None:
        """With something else to learn than the run has."""
        self.world = world
        self.evaluate()

    def cancel(self) -> None:
        """What has been found so far stays on show."""
        self._job.stop()
        self.redraw()

    def set_circles(self, circles: int) -> None:
        try:
            self.circles = whole_number(self.circles_label.text(), circles, 1, MAX_CIRCLES)
        except InputError as error:
            self.circles_field.refuse(str(error))
        self.redraw()

    def plots(self, look: Theme) -> dict[PlotWidget, Plot]:
        entries, met = self._entries(look), self._met
        boundary = Boundary.of(self._tested, self._tested.ranking[0])._replace(settings=met)
        name = f"fresh {lesson_name(met)}s" if boundary.movable else f"the {lesson_name(met)}"
        charts = {self.learning: age_plot(entries), self.peak: peak_plot(entries), self.tail: tail_plot(entries)}
        if not any(entry.result for entry in entries):
            advice = "The first lives are being lived." if self.busy else "Press Evaluate to find out."
            charts = {
                card: invitation(plot.title, question, advice, look)
                for (card, plot), question in zip(charts.items(), _QUESTIONS, strict=True)
            }
        lesson = {} if met.boundary == "circle" else {self.lesson: lesson_plot(boundary, look)}
        return {self.scores: scores_plot(entries, name, self._state(), look), **charts, **lesson}

    def figure_rows(self, look: Theme) -> Rows:
        scores, *charts = self.plots(look).values()
        return [[(scores, 1)], [(chart, 1) for chart in charts]]

    def caption(self) -> str:
        return " ".join([self._other_task(self._tested), caption(self._tested)]).strip()

    @property
    def _tested(self) -> Frame[PlasticitySettings]:
        return (self._job.latest.frames[POPULATION] if self._job.latest else self.frame).narrowed(PlasticitySettings)

    @property
    def _met(self) -> PlasticitySettings:
        return self._job.latest.world if self._job.latest else self._tested.settings.changed(self.world)

    def redraw(self) -> None:
        if not self.isVisible() or not isinstance(settings := self.frame.settings, PlasticitySettings):
            return
        super().redraw()
        done, total = self._job.latest.progress if self._job.latest else (0, 1)
        self.bar.setValue(100 * done // total)
        self.circles_field.show_number(self.circles)
        self.evaluate_button.relabel(*(("Cancel", "close") if self.busy else ("Evaluate", "play")))
        self.example.setText(f"Evolved {_WAYS[not settings.age_dependent]}")
        self.example.setAccessibleName(self.example.text())
        self.switch_off.setEnabled(settings.age_dependent)
        self.other_task.setText(other_task := self._other_task(self.frame))
        for part in (self.other_task, self.own_task_button):
            part.setVisible(bool(other_task))
        self.scores.setFixedHeight(round(self.scores.em * (5 + 1.9 * len(self._entries(self.theme)))))
        self.lesson.setVisible(not (usual := self._met.boundary == "circle"))
        self.circles_label.setText("Circles" if usual else "Lives")
        self.circles_field.setAccessibleName(self.circles_label.text())
        self.peak.setVisible(usual and not self.host.appearance.projector)

    def _entries(self, look: Theme) -> list[Contender]:
        """A ticked population that has not been evaluated has an empty row."""
        frames = self._job.latest.frames if self._job.latest else {POPULATION: self.frame}
        own, results = frames[POPULATION], self.results
        plastic, colours = own.narrowed(PlasticitySettings).settings.age_dependent, look.runs  # As in a comparison.
        origin = f"This run, {position(own)}"
        entries = [Contender(f"Evolved {_WAYS[plastic]}", origin, colours[0], results.get(POPULATION))]
        if self.example.isChecked():
            other = frames.get(EXAMPLE)
            origin = "Its twin" + (f", {position(other)}" + "…" * (other.step < own.step) if other else "")
            entries.append(Contender(f"Evolved {_WAYS[not plastic]}", origin, colours[1], results.get(EXAMPLE)))
        if self.switch_off.isChecked() and plastic:
            origin = "This run's genes"
            entries.append(Contender("s(t) switched off", origin, colours[2], results.get(SWITCHED_OFF), dashed=True))
        return entries

    def _state(self) -> str:
        if self._job.latest is None:
            return "starting…" if self.busy else "press Evaluate"
        done, total = self._job.latest.progress
        diverged = sum(result.diverged for result in self.results.values())
        parts = [f"{total:,} lives"]
        if done < total:
            parts = [f"{done:,} of {total:,} lives" + ("" if self.busy else ", cancelled")]
        twin = self._job.latest.frames.get(EXAMPLE, self._tested)
        parts += ["its twin is evolving"] * (self.busy and twin.step < self._tested.step)
        return " · ".join(parts + [f"{diverged:,} lives diverged"] * bool(diverged))

    def _other_task(self, frame: Frame) -> str:
        other = task_text(self._met, frame.narrowed(PlasticitySettings).settings)
        return other and f"Tested {other}, unlike the run."

    def forget(self) -> None:
        self.world = {}
        self._job.clear()
        self.redraw()

    def _toggle(self) -> None:
        (self.cancel if self.busy else self.evaluate)()

    def _follow(self) -> None:
        if not isinstance(settings := self.frame.settings, PlasticitySettings):
            return
        if self.world and settings.changed(self.world) == settings:
            self.world = {}  # It is the run's own task now, and later tests follow the run.
        if self._job.latest is None or (self.isVisible() and self.other_task.text() != self._other_task(self.frame)):
            self.redraw()
