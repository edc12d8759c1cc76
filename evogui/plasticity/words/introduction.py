"""Plasticity in a few lines and a sketch, for the first launch."""

import numpy as np

from evocore.model.genes import plasticity_curves
from evocore.plasticity.task import LIFETIME
from evogui.plots.data import Axis, Chart, Layer, Line, Marks, Plot, Text
from evogui.services.descriptor import Introduction
from evogui.theme import Theme

_CENTRE, _RADIUS = np.array([0.56, 0.52]), 0.31
_POSSIBLE = {"faster with age?": (1.7, 20), "constant?": (1, 1), "slower with age?": (0.1, 9)}
"""Values of β and τ. They are no results."""


def _task(theme: Theme) -> Chart:
    points = np.random.default_rng(0).uniform(0.03, 0.97, (130, 2))
    inside = np.linalg.norm(points - _CENTRE, axis=1) < _RADIUS
    angles = np.linspace(0, 2 * np.pi, 73)
    layers: list[Layer] = [
        Line([0, 1, 1, 0, 0], [0, 0, 1, 1, 0], theme.border, 1.5),
        Line(_CENTRE[0] + _RADIUS * np.cos(angles), _CENTRE[1] + _RADIUS * np.sin(angles), theme.text, 1.5, True),
        Marks(points[inside, 0], points[inside, 1], theme.accent),
        Marks(points[~inside, 0], points[~inside, 1], theme.muted, "cross", 0.5),
    ]
    unit = Axis("", 0, 1)
    return Chart(unit, unit, layers, title="Inside or outside?", width=0.65, bare=True, square=True)


def _sketch(theme: Theme) -> Plot:
    ages, layers = np.linspace(0, LIFETIME, 61), list[Layer]()
    for (label, genes), colour in zip(_POSSIBLE.items(), theme.series, strict=False):
        (curve,) = plasticity_curves(*genes, ages)
        layers.append(Line(ages, curve, colour, 3))
        layers.append(Text(LIFETIME, curve[-1], label, theme.ink(colour), "right", bold=True, shift=(-0.3, 0.9)))
    speeds = Chart(Axis("age in years", 0, LIFETIME), Axis("s(t)", 0, 2.1), layers, title="How fast to learn")
    return Plot("One life, one circle", [[_task(theme), speeds]])


INTRODUCTION = Introduction(
    "Should the old learn more slowly than the young?",
    "Each network has a lifetime to learn which points lie inside its circle. Its genes set its learning rates, and "
    "how a factor s(t) changes them with age. The networks that err least become parents. Which curve will evolve?",
    _sketch,
)
