"""Units in their plane: one network with its links, and the population's places over the generations."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from evocore.model.frame import Frame
from evocore.what_where.inspection import Network
from evocore.what_where.learner import Schooling
from evocore.what_where.links.rewiring import kept_shares
from evocore.what_where.modularity import unit_kinds
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.task import CHOICES, OUTPUTS, WHAT, WHERE
from evogui.plots.data import Array, Axis, Bars, Chart, Crowd, Key, Layer, Line, Marks, Plot, Rule, Targets
from evogui.theme import Theme
from evogui.views.scene import LETTERS, UNIT, Scene, in_rows, notes, spread
from evogui.what_where import kinds
from evogui.what_where.learner_plots import epoch_axis
from evogui.what_where.network import unit_text
from evogui.what_where.network_layout import links

OUTPUT = "placed output"
"""The kind of target whose id is an output's place among all the units, after the hidden ones."""
MOST_NETWORKS = 100
_SIDE = Axis("", -0.04, 1.04)
_STRENGTHS = ((0.0, 0.22, 0.0), (0.7, 0.45, 1.0), (2.0, 0.7, 1.8))
"""From this weight up, a link has this opacity and width. The scale is fixed, so that withering shows."""
_CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 73))


def plane_view(scene: Scene[WhatWhereSettings]) -> Plot:
    """Compared runs without places are left out."""
    theme, charts = scene.theme, []
    for run, frame in enumerate(scene.frames):
        network = Network.of(frame, scene.individual(run))
        if network.places is not None:
            chart = plane_chart(network, frame.settings_behind(), theme, None if run else scene.hovering(UNIT))
            title = LETTERS[run] if scene.comparing else scene.who().removeprefix("the ").capitalize()
            charts.append(replace(chart, title=title, name="other plane" if run else chart.name))
    if scene.comparing:
        rows = in_rows(charts, scene.tiled(len(charts), 1)[0])
        return Plot("Development", rows, plane_keys(theme), "links left at the end of life")
    crowd = replace(crowd_chart(scene.frame, theme), title="Everyone's places")
    rows = in_rows([*charts, crowd], scene.tiled(2, 1)[0])
    return Plot("Development", rows, plane_keys(theme), notes(census(network), "click a unit to move it"))


def plane_keys(theme: Theme) -> list[Key]:
    return [*kinds.legend(theme), Key("□ ○ outputs", theme.surface, "circle")]


def census(network: Network) -> str:
    return notes(f"{network.links.sum()} links", f"modularity {network.modularity:.2f}".replace("-", "−"))


def plane_chart(
    network: Network, settings: WhatWhereSettings, theme: Theme, picked: int | None = None, lost: Array | None = None
) -> Chart:
    """`picked` counts the hidden units and then the outputs. The links that are `lost` have only just gone."""
    places = network.places
    assert places is not None
    hidden, outputs = places[:-OUTPUTS], places[-OUTPUTS:]
    present, sizes = network.links.reshape(-1, OUTPUTS), np.abs(network.outgoing).reshape(-1, OUTPUTS)
    decaying = kept_shares(places, settings) < 1
    own = np.logical_or.outer(np.arange(len(hidden)) == picked, np.arange(len(hidden), len(places)) == picked)
    level = np.digitize(sizes, [least for least, _, _ in _STRENGTHS[1:]])

    def strokes(chosen: Array, colour: str, alpha: float, width: float) -> Crowd:
        unit, output = np.nonzero(chosen)
        return links(hidden[unit], outputs[output], colour, alpha, width)

    layers: list[Layer] = []
    if lost is not None:  # The other units' losses would drown their dimmed survivors.
        layers.append(strokes(lost.reshape(-1, OUTPUTS) & (own if own.any() else True), theme.danger, 0.3, 0))
    for shown, tone in ((present & ~own, 0.5 if own.any() else 1), (present & own, 1.4)):
        for index, (_, alpha, width) in enumerate(_STRENGTHS):
            for task, colour in enumerate(kinds.colours(theme)[:2]):
                chosen = shown & (level == index) & (np.arange(OUTPUTS) // CHOICES == task)
                layers.append(strokes(chosen, theme.line(colour), alpha * tone, width))
    if picked is not None and own.any():
        ring = complex(*places[picked]) + settings.safe_length * _CIRCLE
        layers.append(Line(ring.real, ring.imag, theme.muted, 1.2, dashed=True))
        layers.append(Marks(places[picked, 0], places[picked, 1], theme.text, "circle", 0.085, 0.18, data_sized=True))
    size = 0.046 if len(hidden) <= 32 else 0.036
    layers += _unit_marks(places, network.architecture, size, theme)

    def handles(points: Array) -> Marks:
        return Marks(points[:, 0], points[:, 1], "", size=1.1 * size, data_sized=True)

    def describe(unit: int) -> str:
        return f"{unit_text(network, unit)}, {(present & decaying)[unit].sum()} of them decaying"

    def describe_output(output: int) -> str:
        return f"{kinds.NAMES[output // CHOICES]} output {output % CHOICES + 1}: {present[:, output].sum()} links"

    targets = [
        Targets(UNIT, handles(hidden), tip=describe),
        Targets(OUTPUT, handles(outputs), np.arange(len(hidden), len(places)), describe_output),
    ]
    return Chart(_SIDE, _SIDE, layers, targets, name="plane", bare=True, square=True, still=_ground(theme))


def crowd_chart(frame: Frame, theme: Theme) -> Chart:
    """A dot for every unit of every network."""
    shown = frame.ranking[spread(len(frame.ranking), MOST_NETWORKS)]
    places, grown = frame.state["places"][shown], unit_kinds(frame.state["links"][shown])
    layers = _unit_marks(places, grown, 0.028, theme, 0.3)
    return Chart(_SIDE, _SIDE, layers, name="crowd", bare=True, square=True, still=_ground(theme))


def drift_plot(frame: Frame, steps: Sequence[int], trails: Array, theme: Theme) -> Plot:
    """`trails` has the population's mean places at each of `steps`, of which the last is the frame's."""
    grown = unit_kinds(frame.state["links"][spread(len(frame.ranking), MOST_NETWORKS)])
    usual = np.argmax([(grown == kind).sum(axis=0) for kind in range(len(kinds.NAMES))], axis=0)
    colours = np.concatenate([usual, np.repeat([WHAT, WHERE], CHOICES)])
    layers: list[Layer] = []
    for age, (alpha, width) in enumerate(((0.16, 1.0), (0.35, 1.3), (0.7, 1.8))):
        stretch = trails[(len(trails) - 1) * age // 3 : (len(trails) - 1) * (age + 1) // 3 + 1]
        for kind, colour in enumerate(kinds.colours(theme)):
            x, y = stretch[:, colours == kind].T
            layers.append(Crowd(x, y, theme.line(colour), alpha, width))
    layers += _unit_marks(trails[-1], usual, 0.042, theme)
    chart = Chart(_SIDE, _SIDE, layers, name="drift", bare=True, square=True, still=_ground(theme))
    note = f"mean places, generations {steps[0]:,} to {steps[-1]:,}" if len(steps) > 1 else "mean places"
    return Plot("Over evolution", [[chart]], note=note)


def withering_plot(life: Schooling, evolved: Schooling | None, moment: int, epochs: int, theme: Theme) -> Plot:
    """How many links lead to each task, through a life. The `evolved` one is dashed, if that is another."""
    assert life.links is not None
    counts = life.links.sum(axis=(1, 3))
    layers: list[Layer] = [Rule(life.epochs[moment], theme.muted, dashed=False)]
    legend = kinds.legend(theme)[:2]
    if evolved and evolved is not life and evolved.links is not None:
        for task, key in enumerate(legend):
            own = evolved.links[:, :, task].sum(axis=(1, 2))
            layers.append(Line(evolved.epochs, own, key.colour, 1.5, True, f"to {key.label}, evolved"))
        legend = [*legend, Key("evolved", theme.muted, "dashed")]
    for task in (WHAT, WHERE):
        colour = kinds.colours(theme)[task]
        layers.append(Line(life.epochs, counts[:, task], colour, 2.5, label=f"to {kinds.NAMES[task]}"))
        layers.append(Marks(life.epochs[moment], counts[moment, task], colour, kinds.SHAPES[task], 0.9))
    y = Axis("links", 0, 1.05 * CHOICES * life.born.units, whole=True)
    return Plot("Withering", [[Chart(epoch_axis(epochs), y, layers, name="withering")]], legend)


def _unit_marks(places: Array, grown: Array, size: float, theme: Theme, alpha: float = 1.0) -> list[Layer]:
    """Of one network or of many."""
    layers: list[Layer] = []
    for task in (WHAT, WHERE):
        colour, outputs = kinds.colours(theme)[task], places[..., -OUTPUTS:, :][..., task * CHOICES :, :]
        x, y = outputs[..., :CHOICES, :].reshape(-1, 2).T
        layers.append(Marks(x, y, theme.surface, kinds.SHAPES[task], size, alpha, colour, data_sized=True))
    for kind, (colour, shape) in enumerate(zip(kinds.colours(theme), kinds.SHAPES, strict=True)):
        x, y = places[..., :-OUTPUTS, :][grown == kind].T
        layers.append(Marks(x, y, colour, shape, size, alpha, theme.surface if alpha == 1 else None, data_sized=True))
    return layers


@lru_cache(maxsize=8)
def _ground(theme: Theme) -> tuple[Layer, ...]:
    return (Bars(_SIDE.low, _SIDE.high, _SIDE.low, _SIDE.high, theme.faded(theme.muted, 0.07)),)
