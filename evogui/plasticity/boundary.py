"""What a plasticity network takes for inside, over what it is meant to learn."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from contourpy import contour_generator

from evocore.plasticity.inspection import Boundary, answers, net_input
from evocore.plasticity.settings import PlasticitySettings
from evocore.plasticity.task import TOLERANCE
from evogui.plasticity.truth import truth_keys, truth_layers
from evogui.plots.data import Area, Array, Axis, Bars, Chart, Key, Layer, Line
from evogui.theme import Theme

_GRID = np.linspace(0, 1, 49)
_SURE = float(np.log((1 - TOLERANCE) / TOLERANCE))
"""The net input at which an answer is close enough to count."""
UNIT_AXIS = Axis("", 0, 1, ticks=(), numbered=False)


@cache
def square_layers(theme: Theme) -> tuple[Layer, ...]:
    return Bars(0, 1, 0, 1, theme.faded(theme.accent, 0.04)), Line([0, 1, 1, 0, 0], [0, 0, 1, 1, 0], theme.border, 1)


def boundary_legend(worlds: Iterable[PlasticitySettings], theme: Theme) -> list[Key]:
    return [Key("its boundary", theme.accent), *truth_keys(worlds, theme)]


def boundary_chart(weights: Array, truth: Boundary, theme: Theme, extra: Sequence[Layer] = ()) -> Chart:
    """The unit square: dark where the network says inside, pale where it is unsure, and a line at one half."""
    origin = truth.settings.origin
    net = net_input(weights, _GRID, _GRID[:, None], origin)
    contours: Any = contour_generator(_GRID, _GRID, net, line_type="ChunkCombinedNan", fill_type="ChunkCombinedOffset")
    layers: list[Layer] = []
    for level, strength in ((-_SURE, 0.17), (_SURE, 0.34)):
        (points,), (starts,) = contours.filled(level, np.inf)
        if points is not None:
            # Going back to the first point after each loop makes them one outline.
            outline = np.insert(points, starts[1:].astype(int), points[0], axis=0)
            layers.append(Area(outline[:, 0], outline[:, 1], theme.faded(theme.accent, strength)))
    ((line,),) = contours.lines(0.0)
    if line is not None:
        layers.append(Line(line[:, 0], line[:, 1], theme.accent, 2.8))
    layers += [*truth_layers(truth, theme), *extra]

    def tell(across: float, up: float) -> str:
        x, y, radius = truth.circle
        side = "inside" if np.hypot(across - x, up - y) < abs(radius) else "outside"
        place = f"\nThat is {side} the circle" * (truth.settings.boundary == "circle")
        return f"Output {answers(weights, across, up, origin):.2f} at ({across:.2f}, {up:.2f}){place}"

    still = square_layers(theme)
    return Chart(UNIT_AXIS, UNIT_AXIS, layers, name="boundary", bare=True, square=True, still=still, tells=tell)
