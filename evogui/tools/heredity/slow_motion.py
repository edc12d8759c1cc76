"""Slow motion: the step that led to the population on show, act by act."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from time import monotonic

from PySide6.QtGui import QHideEvent

from evocore.model.frame import Frame
from evocore.runs.heredity.replay import Replay
from evocore.runs.heredity.turnover import turnover
from evogui.plots.data import Plot, Pointer
from evogui.services.host import Host
from evogui.tools.heredity.family import show_family
from evogui.tools.heredity.film import Film
from evogui.tools.heredity.film_plot import NEW, OLD, film_plot
from evogui.tools.heredity.replaying import Found, ReplayPage, Work
from evogui.tools.page import beside, stacked
from evogui.views.alternation import news_at
from evogui.views.gene_colours import Palette
from evogui.views.scene import notes
from evogui.widgets.basic import Button, row, tip
from evogui.widgets.keyed_plot import KeyedPlot
from evogui.widgets.plot import PlotWidget
from evogui.widgets.slider import Slider
from evogui.widgets.timers import timer

FRAME_MS = 30
_STOPS_AN_ACT = 50
_MOST_ACTS = 6


class SlowMotionPage(ReplayPage[Film]):
    name, title = "slow-motion", "Slow motion"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.moment = self._until = float(_MOST_ACTS)
        self._hovered: Pointer | None = None
        self._ticked = 0.0
        self._timer = timer(self, FRAME_MS, self._tick)
        self.screen_card = self.card(KeyedPlot())
        self.play_button = Button("Watch", self._toggle, "primary", "play", "Play this step in slow motion.")
        self.next_button = Button("Next", self.watch_next, "", "step", "Take the run's next step, and watch it.")
        self.slider = Slider("Moment of the step")
        self.slider.setToolTip(tip("Go to any moment of the step."))
        self.act_buttons = [
            Button("", partial(self.play, act, act + 1), "quiet", help="Play this part alone.")
            for act in range(_MOST_ACTS)
        ]
        for button in self.act_buttons:
            button.setCheckable(True)
        acts = row(*self.act_buttons, spacing=0)
        ends = [(button, 0) for button in (self.update_button, self.next_button, self.export_button)]
        self.setLayout(
            stacked((self.screen_card, 1), (beside((self.play_button, 0), (acts, 0), (self.slider, 1), *ends), 0))
        )
        self.slider.valueChanged.connect(lambda value: self.show_moment(value / _STOPS_AN_ACT))
        self.screen_card.hovered.connect(self._hover)
        self.screen_card.clicked.connect(self._visit)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def wish(self, frame: Frame) -> object:
        return None if frame.step else frame.settings

    def work(self, frame: Frame, replay: Replay) -> Work[Film]:
        """No step led to the first population, so there it is the step to come."""
        return lambda crew, progress: Film(turnover(replay, max(frame.step, 1), crew, progress))

    def drawn(self, found: Found[Film], palette: Palette) -> Mapping[PlotWidget, Plot]:
        news = news_at(found.frame, found.result.told.step)
        plot = film_plot(found.result, self.moment, palette, self._hovered, news)
        return {self.screen_card: replace(plot, note=notes("the step to come" * (found.frame.step == 0), plot.note))}

    def arrived(self) -> None:
        self._hovered = None

    def play(self, start: float = 0, until: float = _MOST_ACTS) -> None:
        """It waits for the replay, if need be."""
        self.moment, self._until, self._ticked = start + 1e-9, until, monotonic()
        self._timer.start()
        self.redraw()

    def show_moment(self, moment: float) -> None:
        self._timer.stop()
        self.moment = moment
        self.redraw()

    def watch_next(self) -> None:
        self.host.session.step(then=self.play)

    def redraw(self) -> None:
        super().redraw()
        film = self.found.result if self.found else None
        acts = film.acts if film else []
        for number, button in enumerate(self.act_buttons):
            button.setVisible(number < len(acts))
            if film and number < len(acts):
                button.relabel(acts[number].name)
                button.setChecked(number == film.act_at(self.moment))
        self.slider.show_value(round(self.moment * _STOPS_AN_ACT), len(acts) * _STOPS_AN_ACT)
        self.play_button.relabel(*(("Stop", "pause") if self.playing else ("Watch", "play")))

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _toggle(self) -> None:
        if self.playing:
            self.show_moment(self.moment)
        else:
            self.play(self.moment if self.found and self.moment < len(self.found.result.acts) else 0)

    def _tick(self) -> None:
        before, self._ticked = self._ticked, monotonic()
        if self.busy:
            return
        film = self.found.result if self.found else None
        end = min(self._until, len(film.acts)) if film else 0
        if film:
            self.moment += (self._ticked - before) / film.acts[film.act_at(self.moment)].seconds
        if self.moment >= end:
            self._timer.stop()
            self.moment = end if film and end < len(film.acts) else _MOST_ACTS
        self.redraw()

    def _hover(self, pointer: Pointer | None) -> None:
        before, self._hovered = self._hovered, pointer
        if (before and (before.kind, before.id)) != (pointer and (pointer.kind, pointer.id)):
            self.redraw()

    def _visit(self, pointer: Pointer) -> None:
        if self.found and pointer.kind in (OLD, NEW):
            step = self.found.result.told.step - (pointer.kind == OLD)
            if step <= self.on_show.last_step:
                show_family(self.host, step, pointer.id)
