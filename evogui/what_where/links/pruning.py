"""Pruning and growth: the links that a network was born with, beside those that it ends with."""

from dataclasses import replace

import numpy as np

from evocore.model.frame import Frame
from evocore.what_where.inspection import Network
from evocore.what_where.modularity import inherited_links
from evocore.what_where.task import BOTH, CHOICES, WHAT, WHERE
from evogui.plots.data import Axis, Bars, Chart, Key, Layer, Marks, Plot, Targets
from evogui.theme import Theme
from evogui.views.scene import LETTERS, UNIT, Scene, in_rows, notes
from evogui.what_where import kinds

_BORN, _ENDS = -2.0, 20.0
_ROWS = np.arange(2 * CHOICES).reshape(2, CHOICES) + np.array([[0], [1]])
"""Where each output is drawn, from the top."""


def pruning_view(scene: Scene) -> Plot:
    theme, columns = scene.theme, scene.tiled(len(scene.frames), 1.5)[0]
    room = scene.room[0] / columns - 9, (scene.room[1] - 4) * columns / len(scene.frames) - 3
    charts = [
        _chart(frame, scene.individual(run), room, theme, None if run else scene.hovering(UNIT))
        for run, frame in enumerate(scene.frames)
    ]
    keys = [
        Key("inherited", theme.faded(theme.muted, 0.18), "bar"),
        Key("kept (larger is stronger)", theme.muted, "square"),
        Key("grown", theme.trail, "triangle"),
        Key("pruned", theme.muted, "cross"),
    ]
    if scene.comparing:
        titled = [replace(chart, title=LETTERS[run], targets=()) for run, chart in enumerate(charts)]
        return Plot("Pruning and growth", in_rows(titled, columns), keys)
    return Plot("Pruning and growth", [[replace(charts[0], note="")]], keys, notes(charts[0].note, scene.who()))


def _chart(frame: Frame, individual: int, room: tuple[float, float], theme: Theme, hovered: int | None) -> Chart:
    """A column for each unit, in modules by its gene. A link is the larger the stronger it is."""
    network, genes = Network.of(frame, individual), frame.state["architecture"][individual]
    order = np.concatenate([np.flatnonzero(genes == kind) for kind in (WHAT, BOTH, WHERE)])
    born, now = inherited_links(genes), network.links
    x, y = np.broadcast_arrays(np.argsort(order)[:, None, None] + 1, _ROWS)
    cell = float(np.clip(min(room[0] / len(genes), room[1] / 22), 0.3, 1.2))
    half = 0.2 + 0.26 * (np.abs(network.outgoing) / 3).clip(0, 1)
    layers: list[Layer] = [
        Bars(x[unit, 0, 0] - 0.5, x[unit, 0, 0] + 0.5, _BORN - 1.2, _ENDS + 1.6, theme.selection, 0.18)
        for unit in range(len(genes))
        if unit == hovered
    ]
    for task in (WHAT, WHERE):
        colour, rows = kinds.colours(theme)[task], _ROWS[task]
        inherited = x[born[:, task, 0], 0, 0]
        kept = born & now & (np.arange(2) == task)[:, None]
        layers.append(Bars(inherited - 0.5, inherited + 0.5, rows[0] - 0.5, rows[-1] + 0.5, theme.faded(colour, 0.12)))
        left, right, top, bottom = (side[kept] for side in (x - half, x + half, y - half, y + half))
        layers.append(Bars(left, right, top, bottom, colour))
    layers.append(Marks(x[born & ~now], y[born & ~now], theme.muted, "cross", 0.75 * cell, 0.75))
    layers.append(Marks(x[now & ~born], y[now & ~born], theme.trail, "triangle", 1.15 * cell))
    for row, sorts in ((_BORN, genes), (_ENDS + 0.6, network.architecture)):
        for kind, (colour, shape) in enumerate(zip(kinds.colours(theme), kinds.SHAPES, strict=True)):
            layers.append(
                Marks(x[sorts == kind, 0, 0], row, colour, shape, min(1.6 * cell, 0.85 * room[0] / len(genes)))
            )

    def describe(column: int) -> str:
        unit = order[column]
        was, became = kinds.NAMES[genes[unit]], kinds.NAMES[network.architecture[unit]]
        changes = f"{(born & ~now)[unit].sum()} links pruned, {(now & ~born)[unit].sum()} grown"
        return f"Hidden unit {unit + 1} was born {was} and ends as {became}: {changes}"

    ticks = [(_BORN, "born as"), (_ROWS[WHAT, 4], "to What"), (_ROWS[WHERE, 4], "to Where"), (_ENDS + 0.6, "ends as")]
    left = np.arange(len(genes)) + 0.5
    return Chart(
        Axis("hidden units", 0.5, len(genes) + 0.5, ticks=()),
        Axis("", _ENDS + 2, _BORN - 1.4, ticks=ticks),
        layers,
        [Targets(UNIT, Bars(left, left + 1, _BORN - 1.4, _ENDS + 2, ""), order, describe)],
        name="pruning",
        note=f"{(born & ~now).sum()} pruned, {(now & ~born).sum()} grown",
    )
