"""Inherited limits: what the genes allow each weight, and where learning has taken it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evocore.model.frame import Frame
from evocore.what_where.inspection import Network
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.task import INPUTS, OUTPUTS
from evogui.plots.data import Array, Axis, Band, Bars, Chart, Key, Layer, Marks, Plot, Rule, Targets
from evogui.plots.scales import number, round_up
from evogui.theme import Theme
from evogui.views.scene import LETTERS, UNIT, Scene, in_rows, notes

_GOLDEN = 0.618034


class Limits(NamedTuple):
    """A network's expressed weights."""

    genes: Array
    learned: Array
    held: Array
    """It rests against a limit."""
    units: Array
    reach: float | None
    """None where the genes are signs."""


def limits_of(frame: Frame[WhatWhereSettings], individual: int) -> Limits:
    network, every = Network.of(frame, individual), np.arange(frame.settings.hidden_units)
    expressed = np.concatenate([np.ones(INPUTS * len(every), bool), network.links.ravel()])
    units = np.concatenate([np.tile(every, INPUTS), np.repeat(every, OUTPUTS)])[expressed]
    learned = frame.state["learned"][individual, : len(expressed)][expressed]
    if "signs" in frame.state:
        return Limits(frame.state["signs"][individual][expressed], learned, np.abs(learned) < 0.01, units, None)
    centres, reach = frame.state["centres"][individual][expressed], frame.settings_behind().range_reach
    return Limits(centres, learned, np.abs(learned - centres) >= 0.99 * reach, units, reach)


def limits_view(scene: Scene[WhatWhereSettings]) -> Plot:
    """Compared runs without limits are left out."""
    theme, charts = scene.theme, []
    for run, frame in enumerate(scene.frames):
        if frame.state.keys() & {"signs", "centres"}:
            limits = limits_of(frame, scene.individual(run))
            chart, held = _chart(limits, theme, None if run else scene.hovering(UNIT)), limits.held.mean()
            if scene.comparing:
                chart = replace(chart, title=LETTERS[run], note=f"{held:.0%} at a limit", targets=())
            charts.append(chart)
    keys = [
        Key("allowed", theme.faded(theme.accent, 0.25), "bar"),
        Key("free", theme.muted, "circle"),
        Key("at a limit", theme.trail, "diamond"),
    ]
    note = "" if scene.comparing else notes(f"{held:.0%} at a limit", scene.who())
    return Plot("Inherited limits", in_rows(charts, scene.tiled(len(charts), 1.3)[0]), keys, note, "learned weight")


def _chart(limits: Limits, theme: Theme, hovered: int | None) -> Chart:
    genes, learned, held, units, reach = limits
    top = round_up(max(1.05 * float(np.abs(learned).max()), 1))
    layers: list[Layer]
    if reach is None:
        x = genes + 0.8 * (np.arange(len(genes)) * _GOLDEN % 1 - 0.5)  # Or equal weights would hide each other.
        axis = Axis("inherited sign", -0.5, 1.5, ticks=[(0, "inhibitory"), (1, "excitatory")])
        layers = [Bars([-0.45, 0.55], [0.45, 1.45], [-top, 0], [0, top], theme.accent, 0.13)]
    else:
        x, end = genes, round_up(max(1.05 * float(np.abs(genes).max()), 0.1))
        axis, ends = Axis("inherited centre of the range", -end, end), np.array([-end, end])
        layers = [Band(ends, ends - reach, ends + reach, theme.accent, 0.13, "allowed")]
    layers += [
        Rule(0, theme.border, vertical=False, dashed=False),
        Marks(x[~held], learned[~held], theme.muted, "circle", 0.34, 0.6),
        Marks(x[held], learned[held], theme.trail, "diamond", 0.5, 0.85),
        Marks(x[units == hovered], learned[units == hovered], theme.selection, "circle", 0.6, outline=theme.surface),
    ]

    def describe(k: int) -> str:
        allowed = ("negative", "positive")[genes[k]] if reach is None else f"{number(genes[k])} ± {number(reach)}"
        return f"A weight of hidden unit {units[k] + 1}: {number(learned[k])}; its gene allows {allowed}"

    return Chart(
        axis, Axis("", -top, top), layers, [Targets(UNIT, Marks(x, learned, ""), units, describe)], name="limits"
    )
