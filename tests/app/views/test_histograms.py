from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.drawn import Recorder, layers_of, plot_of, with_state
from evocore.model.selection import DIVERGED_COST
from evogui.plots.data import Bars
from evogui.theme import LIGHT
from evogui.views.histogram import Histogram


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.floats(0, 1500, width=32) | st.integers(0, 1200), st.booleans()), min_size=2, max_size=60),
    st.sampled_from([1, 2.4, 40, 800, 1200]),
)
def test_bins_and_overflow_add_up_to_the_population(individuals, limit):
    values, diverged = map(np.array, zip(*individuals, strict=True))
    counts = Histogram(values, diverged, limit, 40).counts
    assert len(counts) == 41
    assert counts.sum() == len(values)
    assert counts[-1] == ((values >= limit) | diverged).sum()


def test_whole_numbers_of_errors_fall_evenly_into_bins():
    for limit in (40, 80, 200, 400, 800, 1200):
        counts = Histogram(np.arange(limit), np.zeros(limit, bool), limit, 40).counts
        assert counts.tolist() == [limit // 40] * 40 + [0]


@pytest.mark.parametrize("name", ["frame", "plastic_frame"])
def test_the_bars_that_are_drawn_add_up_and_count_the_diverged(name, request):
    frame = request.getfixturevalue(name)
    population = frame.settings.population
    errors = frame.state["errors"].copy()
    errors[:5] = 360
    diverged = np.arange(population) < 3
    cost = np.where(diverged, DIVERGED_COST, frame.state["cost"])
    plot = plot_of("histograms", with_state(frame, errors=errors, diverged=diverged, cost=cost))
    assert plot.note == "3 diverged"
    for chart in plot.charts:
        bars, lost = layers_of(chart, Bars)
        assert bars.top.sum() == population
        assert bars.top.max() <= chart.y.high
        assert bars.right.max() <= chart.x.high
        assert (lost.colour, lost.top) == (LIGHT.danger, 3)


def test_compared_populations_of_different_sizes_each_add_up_to_100_percent(frame):
    half = replace(frame, state={name: array[:37] for name, array in frame.state.items()})
    for chart in plot_of("histograms", frame, half).charts:
        assert [bars.top.sum() for bars in layers_of(chart, Bars)] == pytest.approx([100, 100])


def test_a_bar_stands_for_its_worst_member(plastic_frame):
    errors = np.array([3, 105, 119, 101, 5, 900, 1100, *[4] * 9])
    tail = plot_of("histograms", with_state(plastic_frame, errors=errors)).charts[1]
    (targets,) = tail.targets
    assert tail.name == "tail"
    assert errors[targets.ids].tolist() == [5, 119, 1100]
    assert targets.tip(1) == "3 of 16 networks: 100 to under 120"


def test_the_axes_seldom_move_and_hold_most_of_the_population(run):
    run.advance(200)
    axes = []
    for _ in range(300):
        run.advance(1)
        total = plot_of("histograms", run.frame()).charts[-1]
        axes.append((total.x, total.y))
        assert np.median(run.state["errors"].sum(axis=1)) < total.x.high
    assert sum(before != after for before, after in pairwise(axes)) <= 2


@pytest.mark.parametrize("size", [(800, 480), (360, 310), (260, 170)])
def test_a_scale_that_is_not_linear_is_said_at_any_size(frame, plastic_frame, size):
    for shown, scales in ((frame, ["√"]), (plastic_frame, ["√", "log"])):
        texts = Recorder(plot_of("histograms", shown), *size).texts
        assert [scale for scale in ("√", "log") for text in texts if scale in text] == scales
