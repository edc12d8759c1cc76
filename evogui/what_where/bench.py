"""The design bench: architectures made by hand, raced by backpropagation."""

from dataclasses import replace
from functools import partial
from time import monotonic

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QWidget

from evocore.base.errors import InputError
from evocore.base.limits import whole_number
from evocore.base.version import VERSION
from evocore.model.catalogue import preset_of
from evocore.model.experiment import Array
from evocore.what_where.inspection import Network
from evocore.what_where.race import (
    HOW_TO_LEARN,
    MAX_SEEDS,
    Standings,
    design_settings,
    learning_settings,
    race,
    race_rules,
)
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.task import design, usual_modules
from evogui.plots.data import Plot, Pointer
from evogui.services.host import Host
from evogui.services.live_job import LiveJob
from evogui.theme import Theme
from evogui.tools.page import PlotPage, Rows, beside, stacked
from evogui.views.captions import value_text
from evogui.what_where.bench_plots import LETTERS, curves_plot, design_keys, design_name, design_plot, standings_plot
from evogui.widgets.basic import Button, Choice, Label, Readout, column, em, icon_button, row, tip
from evogui.widgets.fields import NumberField
from evogui.widgets.keyed_plot import KeyedPlot
from evogui.widgets.plot import PlotWidget
from evogui.widgets.timers import timer

RACE_SECONDS = 4.0
"""The usual race is computed in a blink, so it is shown at a pace that people can follow."""
_FRAME_MS = 33


class DesignRow(QWidget):
    def __init__(self, bench: "BenchPage", number: int) -> None:
        super().__init__()
        letter = LETTERS[number]
        self.strip = bench.card(KeyedPlot())
        self.evolve = Button(
            "Evolve", partial(bench.evolve, number), help="Start a run whose founders have this design."
        )
        self.evolve.setAccessibleName(f"Evolve design {letter}")
        self.remove = icon_button(f"Remove design {letter}", partial(bench.remove_design, number), "close")
        self.summary = Readout("A: 14 What", "heading")
        self.setLayout(beside((self.summary, 1), (self.strip, 2), (self.evolve, 0), (self.remove, 0)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.strip.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)


class BenchPage(PlotPage):
    name = "race"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.designs: list[Array] = []
        self.seeds = 8
        self.standings: Standings | None = None
        """As far as the race has been shown."""
        self._chosen: dict[str, object] = {}
        self._entry: tuple[int, dict[str, object]] | None = None
        self._began = 0.0
        self._job: LiveJob[Standings] = LiveJob(self, host.jobs)
        self._timer = timer(self, _FRAME_MS, self._reveal)
        self._build()
        host.session.run_replaced.connect(self._meet_run)
        self._meet_run()

    def _build(self) -> None:
        described = race_rules({}).describe()
        self.race_button = Button("Race", self._toggle, "primary", "play", "Teach every design, from the same seeds.")
        self.seeds_field, self.epochs_field = NumberField("Seeds", True, 3), NumberField("Epochs", True, 5)
        self.seeds_field.setToolTip(tip("How many times each design learns, each time from other first weights."))
        self.epochs_field.setToolTip(tip(described["epochs"].help))
        self.loss = Choice()
        self.loss.addItems(described["loss"].choices)
        self.loss.setAccessibleName(described["loss"].label)
        self.loss.setToolTip(tip("What backpropagation descends. The curves always show the squared error."))
        self.add_button = Button(
            "Add design", self.add_design, help="It starts as the selected network's architecture."
        )
        for name, field in (("seeds", self.seeds_field), ("epochs", self.epochs_field)):
            field.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            field.entered.connect(partial(self.choose, name))
        self.loss.textActivated.connect(partial(self.choose, "loss"))
        self.rows = [DesignRow(self, number) for number in range(len(LETTERS))]
        for number, each in enumerate(self.rows):
            each.strip.clicked.connect(partial(self._turn, number))
            each.strip.dragged.connect(partial(self._paint, number))
        self.curves, self.finish = self.card(PlotWidget()), self.card(PlotWidget())
        numbers = Label("Seeds"), self.seeds_field, Label("Epochs"), self.epochs_field
        bar = row(self.race_button, *numbers, self.loss, None, self.add_button, self.export_button)
        results = beside((self.curves, 5), (self.finish, 2))
        self.setLayout(stacked((bar, 0), (column(*self.rows, spacing=4), 0), (results, 1)))

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def race(self) -> None:
        designs, seeds, (seed, settings) = list(self.designs), self.seeds, self._next_entry()
        self._entry, self.standings, self._began = (seed, settings), None, monotonic()
        self._job.start(lambda crew: race(designs, seeds, seed, settings, crew))
        self._timer.start()
        self.redraw()

    def stop(self) -> None:
        self._job.stop()
        self._timer.stop()
        self.redraw()

    def choose(self, name: str, value: object) -> None:
        """Set `seeds`, or how the designs learn."""
        try:
            if name == "seeds":
                self.seeds = whole_number("Seeds", value, 1, MAX_SEEDS)
            else:
                race_rules(self._chosen | {name: value})
                self._chosen[name] = value
        except InputError as error:
            (self.seeds_field if name == "seeds" else self.epochs_field).refuse(str(error))
        else:
            self.forget_race()

    def set_unit(self, number: int, unit: int | slice, kind: int) -> None:
        genes = self.designs[number].copy()
        genes[unit] = kind
        if (genes != self.designs[number]).any():
            self.designs[number] = genes
            self.forget_race()

    def add_design(self) -> None:
        genes, units = Network.of(*self.host.views.selection).architecture, len(self.designs[0])
        what, where = (np.bincount(genes, minlength=2)[:2] * units // len(genes)).tolist()  # A compared run may differ.
        self.designs.append(design(what, where, units))
        self.forget_race()
        self.restyle()

    def remove_design(self, number: int) -> None:
        del self.designs[number]
        self.forget_race()
        self.restyle()

    def evolve(self, number: int) -> None:
        """A new run with this one's seed and settings, whose architecture starts from the design and may change."""
        frame, session = self.frame, self.host.session
        shown = self.host.settings_on_show()
        fixed = isinstance(shown, WhatWhereSettings) and shown.architecture == "fixed"
        free = {"architecture_mutation_rate": WhatWhereSettings().architecture_mutation_rate} if fixed else {}
        # Where places decide the links, a design could not.
        unplaced = {"link_rule": "none"} if isinstance(shown, WhatWhereSettings) and shown.rule == "distance" else {}
        founded = shown.changed(design_settings(self.designs[number]) | free | unplaced)

        def begin() -> None:
            session.start(preset_of(frame), frame.seed, founded, self.host.show_views)
            session.play()

        self.host.document.replace(begin, "starting another")

    def plots(self, look: Theme) -> dict[PlotWidget, Plot]:
        epochs = race_rules((self._entry or self._next_entry())[1]).epochs
        return {
            self.curves: curves_plot(self.standings, epochs, look),
            self.finish: standings_plot(len(self.designs), self.standings, look),
            **{self.rows[number].strip: design_plot(number, genes, look) for number, genes in enumerate(self.designs)},
        }

    def figure_rows(self, look: Theme) -> Rows:
        plots = self.plots(look)
        return [[(replace(plots[self.curves], legend=design_keys(self.designs, look)), 5), (plots[self.finish], 2)]]

    def caption(self) -> str:
        seed, settings = self._entry or self._next_entry()
        rules = race_rules(settings)
        learning = "; ".join(f"{name} = {value_text(getattr(rules, name))}" for name in ("shapes", *HOW_TO_LEARN))
        return f"evogui {VERSION}. A race over {self.seeds} seeds from seed {seed}; {learning}."

    def redraw(self) -> None:
        if not self.isVisible():
            return
        super().redraw()
        rules = race_rules((self._entry or self._next_entry())[1])
        self.seeds_field.show_number(self.seeds)
        self.epochs_field.show_number(rules.epochs)
        self.loss.setCurrentText(rules.loss)
        self.race_button.relabel(*(("Stop", "pause") if self.busy else ("Race", "play")))
        self.add_button.setEnabled(len(self.designs) < len(self.rows))
        for number, each in enumerate(self.rows):
            each.setVisible(number < len(self.designs))
            each.remove.setEnabled(len(self.designs) > 1)
        for number, genes in enumerate(self.designs):
            self.rows[number].summary.show_text(design_name(number, genes))
            self.rows[number].strip.setAccessibleName(f"Hidden units of design {design_name(number, genes)}")

    def restyle(self) -> None:
        super().restyle()
        for each in self.rows:
            each.strip.type_size = 0.55 * self.curves.em  # It has no text, and its margins follow the type.
            each.setFixedHeight(round((1.5 if len(self.designs) > 2 else 2) * em(self)) + 8)

    def _next_entry(self) -> tuple[int, dict[str, object]]:
        """The run's seed, and its way of learning with what has been chosen here."""
        pointless = race_rules(self._chosen).unavailable()
        inherited = {name: value for name, value in learning_settings(self.frame).items() if name not in pointless}
        return self.frame.seed, inherited | self._chosen

    def _toggle(self) -> None:
        (self.stop if self.busy else self.race)()

    def _reveal(self) -> None:
        if latest := self._job.latest:
            self.standings = latest.until(latest.total_epochs * (monotonic() - self._began) / RACE_SECONDS)
        if not self._job.busy and (latest is None or (self.standings and self.standings.finished)):
            self._timer.stop()
        self.redraw()

    def _meet_run(self) -> None:
        """Designs are kept for as long as they have the run's number of units."""
        settings = self.frame.settings
        if isinstance(settings, WhatWhereSettings) and not (
            self.designs and len(self.designs[0]) == settings.hidden_units
        ):
            self.show_usual_designs()
        self.forget_race()

    def show_usual_designs(self) -> None:
        """Rueckl's two."""
        units = self.frame.narrowed(WhatWhereSettings).settings.hidden_units
        self.designs = [design(0, 0, units), design(*usual_modules(units), units)]
        self.forget_race()
        self.restyle()

    def race_usual_designs(self) -> None:
        self.show_usual_designs()
        self.race()

    def forget_race(self) -> None:
        self.standings = self._entry = None
        self.stop()

    def _turn(self, number: int, pointer: Pointer) -> None:
        if pointer.kind:
            self.set_unit(number, pointer.id, (self.designs[number][pointer.id] + 1) % 3)

    def _paint(self, number: int, pointer: Pointer) -> None:
        if pointer.kind:
            first, last = sorted((pointer.id, min(max(round(pointer.x), 0), len(self.designs[number]) - 1)))
            self.set_unit(number, slice(first, last + 1), self.designs[number][pointer.id])
