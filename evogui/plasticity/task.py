"""The page on which the user sets what there is to learn: a family of boundaries, a painting or a table."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QSizePolicy

from evocore.base.errors import InputError
from evocore.kernels.crew import Crew
from evocore.model.catalogue import preset_of
from evocore.plasticity.inspection import Individual, Year
from evocore.plasticity.settings import PlasticitySettings
from evocore.plasticity.task import LIFETIME
from evocore.plasticity.worlds.dealing import FAMILIES
from evocore.plasticity.worlds.painting import Painting
from evocore.plasticity.worlds.points import Points
from evogui.plasticity.evaluation import EvaluationPage
from evogui.plasticity.life_plots import Trial, errors_plot, square_plot, trials
from evogui.plasticity.task_plots import CANVAS, painting_plot, patterns_plot, points_plot, task_text
from evogui.plots.data import Array, Plot, Pointer
from evogui.services.host import Host
from evogui.services.live_job import Chaser
from evogui.theme import Theme
from evogui.tools.page import PlotPage, Rows, beside, stacked
from evogui.tools.sketch import Edits, Sketch
from evogui.views.captions import caption
from evogui.widgets import dialogs
from evogui.widgets.basic import Button, Choice, Label, row, tip
from evogui.widgets.fields import NumberField
from evogui.widgets.keyed_plot import KeyedPlot
from evogui.widgets.plot import PlotWidget

CELLS = 32
"""A coarser painting is made at least so fine when it is painted on."""
_BRUSH = 0.055
_NUMBERS = {"label_noise": "Noise", "change_age": "Changes at age", "change_rate": "or each year with chance"}
_OWN = {"painted": "painting", "points": "points"}
"""The setting that holds each boundary of the user's own."""
_TABLES = "Tables (*.csv *.tsv *.txt *.xlsx)"


def _previews(individual: Individual, crew: Crew) -> Iterator[tuple[Trial, Year]]:
    year = replace(individual, age=1).last_year(crew)
    return ((trial, year) for trial in trials(individual, crew))


class TaskPage(PlotPage):
    """A draft reaches the run only when it is finished, as one change."""

    name = "task"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.sketch = Sketch(self, self._new)
        """What has been chosen, painted or loaded here, and is not yet the run's."""
        self._ink, self._pen = True, np.zeros(2)
        self._previewed: tuple[object, ...] = ()
        self._preview = Chaser(self, host.jobs, _previews)
        self.canvas, self.square, self.errors = self.card(KeyedPlot()), self.card(PlotWidget()), self.card(PlotWidget())
        self._build()
        self.canvas.clicked.connect(self._press)
        self.canvas.dragged.connect(self._stroke)
        self._preview.changed.connect(self.redraw)
        host.session.run_replaced.connect(self._drop_adopted)
        host.document.watch_drawing(self._unused)
        host.session.frame_changed.connect(self.redraw)

    def _build(self) -> None:
        described = PlasticitySettings().describe()
        self.family = Choice()
        self.family.addItems(FAMILIES)
        self.family.setAccessibleName("Family of boundaries")
        self.family.setToolTip(tip(described["boundary"].help))
        self.family.textActivated.connect(lambda family: self.edit(boundary=family))
        self.open_button = Button("Open table…", self._ask_for_table, help=f"Load {Points.ALLOWED.split(';')[0]}.")
        self.clear_button = Button("Clear", lambda: self._show(self._cells & False), help="Put every cell outside.")
        self.invert_button = Button("Invert", lambda: self._show(~self._cells), help="Swap inside and outside.")
        self.use_button = Button("Use from here on", self.use, "primary", help="The run's next step meets this task.")
        self.restart_button = Button("Restart", self.restart, help="Evolve from the start on this task.")
        self.restart_button.setAccessibleName("Restart with this task")
        self.test_button = Button("Test", self.test, help="Evaluate the population on this task; the run stays as is.")
        self.fields = {name: NumberField(described[name].label, described[name].kind is int, 4) for name in _NUMBERS}
        for name, field in self.fields.items():
            field.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            field.setToolTip(tip(described[name].help))
            field.entered.connect(partial(self._take_number, name))
        choosing = row(self.family, self.open_button, self.clear_button, self.invert_button, None, self.export_button)
        numbers = row(*(part for name, label in _NUMBERS.items() for part in (Label(label), self.fields[name])), None)
        using = row(
            self.use_button,
            self.restart_button,
            self.test_button,
            self.sketch.undo_button,
            self.sketch.reset_button,
            None,
        )
        charts = beside((self.canvas, 6), (stacked((self.square, 3), (self.errors, 2)), 5))
        self.setLayout(stacked((choosing, 0), (charts, 1), (numbers, 0), (using, 0)))

    @property
    def running(self) -> PlasticitySettings:
        return self.frame.narrowed(PlasticitySettings).settings

    @property
    def draft(self) -> PlasticitySettings:
        """The run's settings with the edits. A painting or a table counts only while it is the one on show."""
        edits = self.sketch.values
        idle = self.running.model_copy(update=edits).unavailable()
        return self.running.model_copy(update={name: value for name, value in edits.items() if name not in idle})

    @property
    def busy(self) -> bool:
        return self._preview.busy

    def edit(self, **values: object) -> None:
        self.sketch.add(values)

    def open_file(self, path: Path) -> None:
        self.host.document.note_read(path)
        self.host.jobs.start(
            f"Reading {path.name}…",
            lambda *_: Points.typed(str(path), Path()),
            lambda points: self.edit(points=points, boundary="points"),
        )

    def use(self) -> None:
        self.host.session.change(**self.draft.effective_differences(self.running))
        self.host.session.when_settled(self._drop_adopted)

    def restart(self) -> None:
        chosen, changes = preset_of(self.frame), self.draft.effective_differences(self.running)
        settings = self.host.settings_on_show().changed(changes)
        self.host.document.start(chosen, self.frame.seed, settings.effective_differences(chosen.settings))

    def test(self) -> None:
        world, page = self.draft.effective_differences(self.running), self.host.show_tool("evaluation")
        assert isinstance(page, EvaluationPage)
        page.evaluate_in(world)

    def plots(self, look: Theme) -> dict[PlotWidget, Plot]:
        draft, plots = self.draft, dict.fromkeys(self.cards, Plot("Living a life…", []))
        state = "in use" if draft == self.running else "not yet the run's"
        if self._preview.result:
            trial, year = self._preview.result
            plots[self.canvas] = patterns_plot(trial.life.boundaries[0], year, state, look)
            plots[self.square] = square_plot("The fittest genes, on this task", trial.life, LIFETIME, look)
            plots[self.errors] = errors_plot([trial], LIFETIME, look)
        if draft.boundary == "painted":
            plots[self.canvas] = painting_plot(self._cells, f"{state} · drag to paint, or from inside to erase", look)
        elif draft.boundary == "points":
            plots[self.canvas] = points_plot(draft.points, state, look)
        return plots

    def figure_rows(self, look: Theme) -> Rows:
        plots = self.plots(look)
        return [[(replace(plots[self.canvas], note=""), 1), (plots[self.square], 1)], [(plots[self.errors], 1)]]

    def caption(self) -> str:
        other = task_text(self.draft, self.running)
        return f"Tried {other}. " * bool(other) + caption(self.frame)

    def redraw(self) -> None:
        if not self.isVisible() or not isinstance(self.frame.settings, PlasticitySettings):
            return
        draft, frame = self.draft, self.frame
        if self._previewed != (wish := (frame.lineage, frame.step, draft)):
            self._previewed = wish
            self._preview.want(
                replace(Individual.of(frame, frame.ranking[0]), settings=draft, age=LIFETIME, earlier=())
            )
        super().redraw()
        self.errors.setVisible(not self.host.appearance.projector)
        self.family.setCurrentText(draft.boundary)
        for name, field in self.fields.items():
            field.show_number(getattr(draft, name))
        for button in (self.clear_button, self.invert_button):
            button.setVisible(draft.boundary == "painted")
        self.use_button.setEnabled(draft != self.running)

    def _new(self, edits: Edits) -> dict[str, object]:
        """Those that the run does not have. A painting or a table keeps its boundary, to stay on show in any run."""
        new = {name: value for name, value in edits.items() if value != getattr(self.running, name)}
        return new | ({"boundary": edits["boundary"]} if _OWN.get(str(edits.get("boundary"))) in new else {})

    def _unused(self) -> str:
        names = [name for name in _OWN.values() if name in self.sketch.values]
        return f"your {' and '.join(names)} on the Task page" * bool(names)

    def _drop_adopted(self) -> None:
        """If the run refused a change, or another run has come, the draft stays."""
        self._previewed = ()
        if isinstance(self.frame.settings, PlasticitySettings):
            self.sketch.drop_adopted()

    def _take_number(self, name: str, value: float) -> None:
        try:
            self.edit(**{name: getattr(self.running.changed({name: value}), name)})
        except InputError as error:
            self.fields[name].refuse(str(error).replace(name, "It"))

    def _ask_for_table(self) -> None:
        dialogs.ask_file_to_open(self, "Open a table of points", self.host.document.folder(), _TABLES, self.open_file)

    @property
    def _cells(self) -> Array:
        cells = self.draft.painting.inside
        for axis, count in enumerate(cells.shape):
            cells = cells.repeat(-(-CELLS // count), axis)
        return cells

    def _show(self, cells: Array, same_stroke: bool = False) -> None:
        self.sketch.add({"boundary": "painted", "painting": Painting.of(cells)}, same_stroke)

    def _press(self, pointer: Pointer) -> None:
        if pointer.chart == CANVAS and pointer.kind:
            self._ink, self._pen = not self._cells.flat[pointer.id], np.array([pointer.x, pointer.y])
            self._stroke(pointer, same_stroke=False)

    def _stroke(self, pointer: Pointer, same_stroke: bool = True) -> None:
        """All along the way from the last place, however fast the pointer moved."""
        if pointer.chart == CANVAS and pointer.kind:
            cells, pen = self._cells, np.array([pointer.x, pointer.y])
            y, x = (np.indices(cells.shape) + 0.5) / np.reshape(cells.shape, (2, 1, 1))
            for across, up in np.linspace(self._pen, pen, 2 + int(CELLS * np.hypot(*(pen - self._pen)))):
                cells[np.hypot(x - across, y - up) < _BRUSH] = self._ink
            self._pen = pen
            self._show(cells, same_stroke)
