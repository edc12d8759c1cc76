"""The page on which the task's shapes are drawn."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSizePolicy

from evocore.base.errors import InputError
from evocore.model.catalogue import preset_of
from evocore.what_where.inspection import Network
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.shapes import LAST_SET, Shapes, shape_set
from evogui.plots.data import Plot, Pointer
from evogui.services.host import Host
from evogui.theme import Theme
from evogui.tools.page import PlotPage, Rows, beside, stacked
from evogui.tools.sketch import Edits, Sketch
from evogui.views.captions import caption
from evogui.what_where.shapes_plots import TURNS, confusions_plot, grids_plot, outlook_plot
from evogui.widgets.basic import Button, Label, column, framed, row, tip
from evogui.widgets.fields import NumberField
from evogui.widgets.keyed_plot import KeyedPlot
from evogui.widgets.plot import PlotWidget

_SETTINGS = ("shapes", "other_shapes")


class ShapesPage(PlotPage):
    """A drawing reaches the run only when it is finished, as one change."""

    name = "shapes"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.sketch = Sketch(self, self._new)
        """What has been drawn here, and is not yet the run's."""
        self._ink, self._last_set = 1, 1
        self.grids = [self.card(KeyedPlot()) for _ in TURNS]
        self.confusions, self.outlook = self.card(PlotWidget()), self.card(PlotWidget())
        self.use_button = Button(
            "Use from here on", self.use, "primary", help="The next generation meets these shapes."
        )
        self.restart_button = Button("Restart", self.restart, help="Start again with these shapes.")
        self.restart_button.setAccessibleName("Restart with these shapes")
        self.swap_field = NumberField("Swap shapes every", whole=True, digits=4)
        self.swap_field.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.swap_field.setToolTip(tip(WhatWhereSettings().describe()["swap_every"].help))
        self.swap_field.entered.connect(self._set_swapping)
        self.buttons = [self._buttons_of(turn) for turn in range(len(TURNS))]
        self._turns = [
            framed(stacked((grid, 1), (row(*buttons.values(), None), 0)))
            for grid, buttons in zip(self.grids, self.buttons, strict=True)
        ]
        swapping = Label("Swap every"), self.swap_field
        using = self.use_button, self.restart_button, self.sketch.undo_button, self.sketch.reset_button
        bar = row(*using, None, *swapping, self.export_button)
        results = beside((self.confusions, 1), (self.outlook, 1))
        self.setLayout(stacked((column(bar), 0), *((each, 1) for each in self._turns), (results, 1)))
        for turn, grid in enumerate(self.grids):
            grid.clicked.connect(partial(self._press, turn))
            grid.dragged.connect(partial(self._stroke, turn))
        host.session.run_replaced.connect(self._drop_adopted)
        host.document.watch_drawing(lambda: "your drawing on the Shapes page" * bool(self.sketch.values))
        host.session.frame_changed.connect(self.redraw)

    def _buttons_of(self, turn: int) -> dict[str, Button]:
        actions = (
            ("Rueckl's", lambda: self.draw(turn, shape_set(0)), "The shapes attributed to Rueckl."),
            ("Another set", partial(self._next_set, turn), "Nine other shapes of five cells."),
            ("Clear", lambda: self.draw(turn, Shapes.of(0 * shape_set(0).grids)), "Darken every cell."),
            ("Copy", partial(self._copy, turn), "Copy them as text, for a settings file or --set."),
            ("Paste", partial(self._paste, turn), f"Paste {Shapes.ALLOWED}."),
        )
        buttons = {name: Button(name, act, help=help) for name, act, help in actions}
        for name, button in buttons.items():
            button.setAccessibleName(f"{TURNS[turn]}: {name}")
        return buttons

    @property
    def running(self) -> WhatWhereSettings:
        return self.frame.narrowed(WhatWhereSettings).settings

    @property
    def draft(self) -> WhatWhereSettings:
        """The run's settings with the edits. Other shapes count only while there is swapping."""
        swapping = self.running.swap_every
        return self.running.changed({k: v for k, v in self.sketch.values.items() if swapping or k != "other_shapes"})

    def draw(self, turn: int, shapes: Shapes, same_stroke: bool = False) -> None:
        self.sketch.add({_SETTINGS[turn]: shapes}, same_stroke)

    def use(self) -> None:
        self.host.session.change(**self.draft.differences(self.running))
        self.host.session.when_settled(self._drop_adopted)

    def restart(self) -> None:
        chosen = preset_of(self.frame)
        settings = self.host.settings_on_show().changed(self.draft.differences(self.running))
        # Settings that were typed before the first step come along, so there is nothing to save.
        session, document = self.host.session, self.host.document
        start = session.start if document.blank and session.status and not session.status.guests else document.start
        start(chosen, self.frame.seed, settings.effective_differences(chosen.settings))

    def plots(self, look: Theme) -> dict[PlotWidget, Plot]:
        draft, fittest = self.draft, Network.of(self.frame, self.frame.ranking[0])
        goals = draft.goals[: 1 + bool(draft.swap_every)]
        plots: dict[PlotWidget, Plot] = {}
        for turn, shapes in enumerate(goals):
            adopted = shapes == self.running.goals[turn]
            state = "in use" if shapes == fittest.shapes else "still to come" if adopted else "not yet the run's"
            plots[self.grids[turn]] = grids_plot(turn, shapes, f"{state} · click or drag to draw", look)
        errors = [replace(fittest, shapes=shapes).errors for shapes in goals]
        outlook = outlook_plot(goals, errors, fittest.scored_margin, look)
        return plots | {self.confusions: confusions_plot(goals, look), self.outlook: outlook}

    def figure_rows(self, look: Theme) -> Rows:
        plots = self.plots(look)
        grids = [[(replace(plots[grid], note=""), 1.0)] for grid in self.grids if grid in plots]
        return [*grids, [(plots[self.confusions], 1), (plots[self.outlook], 1)]]

    def caption(self) -> str:
        return caption(self.frame)

    def redraw(self) -> None:
        if not self.isVisible() or not isinstance(self.frame.settings, WhatWhereSettings):
            return
        super().redraw()
        draft = self.draft
        self._turns[1].setVisible(bool(draft.swap_every))
        self.swap_field.show_number(draft.swap_every)
        self.use_button.setEnabled(draft != self.running)

    def _new(self, edits: Edits) -> dict[str, object]:
        return {name: shapes for name, shapes in edits.items() if shapes != self.running.goals[_SETTINGS.index(name)]}

    def _drop_adopted(self) -> None:
        """If the run refused the change, or another run has come, the drawing stays."""
        if isinstance(self.frame.settings, WhatWhereSettings):
            self.sketch.drop_adopted()

    def _set_swapping(self, generations: int) -> None:
        try:
            self.running.changed({"swap_every": generations})
        except InputError as error:
            self.swap_field.refuse(str(error).replace("swap_every", "It"))
        else:
            self.host.session.change(swap_every=generations)

    def _next_set(self, turn: int) -> None:
        self._last_set = self._last_set % LAST_SET + 1
        self.draw(turn, shape_set(self._last_set))

    def _copy(self, turn: int) -> None:
        QGuiApplication.clipboard().setText(self.draft.goals[turn])
        self.host.notices.say("The shapes are on the clipboard.")

    def _paste(self, turn: int) -> None:
        try:
            self.draw(turn, self.running.changed({"shapes": QGuiApplication.clipboard().text()}).shapes)
        except InputError as error:
            self.host.notices.say(f"The clipboard holds no {error}")

    def _press(self, turn: int, pointer: Pointer) -> None:
        if pointer.kind:
            self._ink = 1 - self.draft.goals[turn].grids.flat[pointer.id]
            self._paint(turn, pointer.id)

    def _stroke(self, turn: int, pointer: Pointer) -> None:
        """It lights cells if it began on a dark one, and otherwise darkens them."""
        grid = self.grids[turn]
        under = grid.pointer_at(grid.position_of(pointer.x, pointer.y))
        if pointer.kind and under and under.kind:
            self._paint(turn, under.id, same_stroke=True)

    def _paint(self, turn: int, cell: int, same_stroke: bool = False) -> None:
        grids = self.draft.goals[turn].grids.copy()
        grids.flat[cell] = self._ink
        self.draw(turn, Shapes.of(grids), same_stroke)
