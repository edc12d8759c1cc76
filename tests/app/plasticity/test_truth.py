"""What is drawn as the truth, the units' lines and the sizes is what the kernels worked with."""

import numpy as np
import pytest

from evocore import Crew, Run
from evocore.plasticity.inspection import Boundary, Individual, layers_of
from evogui.plasticity.network import network_view
from evogui.plasticity.size import size_view
from evogui.plasticity.truth import across_square, hatching, outline
from evogui.plots.data import Bars
from evogui.theme import LIGHT
from evogui.views.scene import Scene


def turn(a, b, c):
    return np.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]))


@pytest.mark.parametrize("family", ["circle", "half-plane", "ring", "checkerboard", "painted"])
def test_two_patterns_have_different_labels_where_the_outline_parts_them(family):
    frame = Run.start("plasticity-g1", 4, {"population": 3, "boundary": family, "change_age": 9}).frame()
    for individual in range(3):
        year, path = (
            Individual.of(frame, individual).last_year(Crew(1)),
            np.array(outline(Boundary.of(frame, individual))),
        )
        a, b, c, d = year.points[:-1].T[..., None], year.points[1:].T[..., None], path[:, None, :-1], path[:, None, 1:]
        crossings = ((turn(a, b, c) * turn(a, b, d) < 0) & (turn(c, d, a) * turn(c, d, b) < 0)).sum(axis=1)
        assert year.inside.any()
        assert np.mean(crossings % 2 == np.diff(year.inside)) > 0.99  # A drawn circle has corners.


@pytest.mark.parametrize("family", ["half-plane", "checkerboard", "painted"])
@pytest.mark.parametrize("change_age", [0, 9])
def test_the_hatching_lies_where_the_patterns_are_inside(family, change_age):
    frame = Run.start("plasticity-g1", 4, {"population": 3, "boundary": family, "change_age": change_age}).frame()
    for individual in range(3):
        year, ends = Individual.of(frame, individual).last_year(Crew(1)), hatching(Boundary.of(frame, individual))
        hatched = np.stack([np.linspace(*each.T, 40).ravel() for each in ends], axis=1)
        distances = np.linalg.norm(year.points[:, None] - hatched, axis=2).min(axis=1)
        assert year.inside[distances < 0.015].mean() > 0.9
        assert np.mean(distances[year.inside] < 0.05) > 0.95


def test_a_units_line_is_where_it_is_half_on():
    hidden = np.array([[1, 0, -0.25], [0, 0, 0], [1, 1, 5], [1, -1, 0], [2, 4, -3]]).T
    x, y, crossing = across_square(hidden)
    assert crossing.tolist() == [0, 3, 4]
    assert (x.tolist(), y.tolist()) == ([[0.25, 0.25], [0, 1], [1, 0]], [[0, 1], [0, 1], [0.25, 0.75]])


def test_the_views_show_each_networks_own_size():
    frame = Run.start("plasticity-size", 1, {"population": 12, "first_units": 30, "centred": False}).frame()
    units, scene = frame.state["units"], Scene([frame], LIGHT, chosen=3)
    wiring, square = network_view(scene).charts
    hidden, _ = layers_of(frame.state["weights"][3], units[3])
    assert sorted(wiring.targets[0].ids) == list(range(units[3]))
    assert square.note == f"{len(across_square(hidden)[2])} of {units[3]} units cut this square"
    (bars,) = (layer for layer in size_view(scene).charts[1].layers if isinstance(layer, Bars))
    assert np.repeat(np.ceil(bars.bottom), bars.right).tolist() == sorted(units)
    assert frame.stats["units_hidden"] == pytest.approx(units.mean())
