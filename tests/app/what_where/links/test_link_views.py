"""The pictures of development, inherited limits and pruning."""

from itertools import permutations

import numpy as np
import pytest

from app.drawn import Recorder
from evocore import Crew, Run
from evocore.what_where.modularity import inherited_links
from evogui.plots.data import Marks
from evogui.theme import theme
from evogui.views.plotting import plot_of
from evogui.views.presentation import available_views, opening_views
from evogui.views.scene import Scene

CASES = {
    "plane": ("what-where-development", {}),
    "limits": ("what-where-constraints", {"range_reach": 0.5}),
    "signs": ("what-where-constraints", {"link_rule": "signs"}),
    "pruning": ("what-where-pruning", {"growth_rate": 0.5}),
    "network": ("what-where-learning", {"hidden_units": 5}),
}


@pytest.fixture(scope="module")
def frames():
    small = {"population": 4, "epochs": 20}
    return {key: Run.start(preset, 1, small | more, Crew(1)).frame() for key, (preset, more) in CASES.items()}


def first_plot(frame):
    scene = Scene([frame], theme(False))
    return plot_of(opening_views(scene)[0], scene)


def marks(plot, shape):
    return next(each for each in plot.charts[0].layers if isinstance(each, Marks) and each.shape == shape)


@pytest.mark.parametrize("key", ["plane", "limits", "pruning", "network"])
def test_each_opens_on_its_own_picture(frames, key):
    assert opening_views(Scene([frames[key]], theme(False)))[0].key == key


def test_any_two_can_be_compared_in_every_view(frames):
    for pair in permutations(frames.values(), 2):
        scene = Scene(pair, theme(True))
        assert all(plot_of(view, scene).charts for view in available_views(scene))


def test_weights_at_a_limit_lie_on_the_edges_of_their_range(frames):
    plot = first_plot(frames["limits"])
    held, free = marks(plot, "diamond"), marks(plot, "circle")
    assert np.abs(held.y - held.x) == pytest.approx(0.5, abs=0.006)
    assert np.abs(free.y - free.x).max() < 0.5
    assert plot.note.startswith(f"{len(held.x) / (len(held.x) + len(free.x)):.0%} at a limit")


def test_pruned_and_grown_links_are_those_that_a_life_changed(frames):
    frame, plot = frames["pruning"], first_plot(frames["pruning"])
    born, now = inherited_links(frame.state["architecture"][frame.ranking[0]]), frame.state["links"][frame.ranking[0]]
    assert len(marks(plot, "cross").x) == (born & ~now).sum() > 0
    assert len(marks(plot, "triangle").x) == (now & ~born).sum() > 0


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("key", ["plane", "limits", "signs", "pruning"])
@pytest.mark.parametrize("extreme", [{"hidden_units": 2}, {"hidden_units": 64}, {"epochs": 0, "initial_range": 0}])
def test_the_pictures_can_be_drawn_at_the_extremes(key, extreme):
    preset, more = CASES[key]
    plot = first_plot(Run.start(preset, 1, {"population": 2, "epochs": 10} | more | extreme, Crew(1)).frame())
    assert all(
        np.isfinite(axis.high - axis.low) and axis.high != axis.low for axis in (plot.charts[0].x, plot.charts[0].y)
    )
    Recorder(plot, 800, 480, theme(False))
