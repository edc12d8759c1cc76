from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.drawn import Recorder, layers_of, plot_of
from evocore import Change, Crew, Run
from evocore.what_where.published import TABLE_1_MEANS
from evogui.plots.data import Axis, Band, Bars, Line, Marks, Rule
from evogui.plots.zooming import fitted
from evogui.theme import LIGHT
from evogui.views.alternation import news_at
from evogui.views.buckets import MAX_BUCKETS, buckets_of
from evogui.views.presentation import presentation_of
from evogui.views.scene import Choices
from evogui.views.time_charts import change_marks
from evogui.what_where import kinds

_lineages = count(-1, -1)


def with_history(frame, history, lineage=None):
    return replace(frame, history=history, step=len(history) - 1, lineage=lineage or next(_lineages))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(looks=st.lists(st.tuples(*[st.integers(0, 450) | st.integers(0, 80_000)] * 3), min_size=1, max_size=5))
def test_any_stretch_of_a_growing_history_is_summarised_as_from_scratch(what_where, looks):
    frame, lineage = Run(what_where, Crew(1)).frame(), next(_lineages)
    history = np.random.default_rng(1).normal(size=(80_001, 2))
    for last, *ends in looks:
        low, high = sorted(ends)
        summary = buckets_of(with_history(frame, history[: last + 1], lineage), (low, high))
        firsts = (summary.steps // summary.width * summary.width).astype(int)
        buckets = [history[first : min(first + summary.width, last + 1)] for first in firsts]
        assert len(buckets) <= MAX_BUCKETS + 3
        assert summary.width == 1 or high - low >= summary.width * MAX_BUCKETS // 2
        if low <= last:
            assert firsts[0] <= low
            assert firsts[-1] + summary.width > min(high, last)
        assert summary.lows.tolist() == [bucket.min(axis=0).tolist() for bucket in buckets]
        assert summary.highs.tolist() == [bucket.max(axis=0).tolist() for bucket in buckets]
        assert np.allclose(summary.means, np.reshape([bucket.mean(axis=0) for bucket in buckets], (-1, 2)))


def test_rows_that_were_summarised_are_not_read_again(frame):
    history = np.ones((50_300, 2))
    first = with_history(frame, history[:50_000])
    buckets_of(first, (0, 50_000))
    history[:49_900] = 7
    assert (buckets_of(with_history(frame, history, first.lineage), (10_000, 50_300)).highs == 1).all()


def test_a_spike_of_one_step_in_100000_still_shows(frame):
    history = np.tile(frame.history[-1], (100_000, 1))
    history[54_321, frame.experiment.columns.index("error_total")] = 333
    errors = plot_of("history", with_history(frame, history)).charts[0]
    (band,) = layers_of(errors, Band, colour=LIGHT.muted)
    assert band.high.max() == 333 < errors.y.high
    assert len(band.x) <= MAX_BUCKETS


def test_a_change_is_marked_on_each_chart_and_labelled_once(frame):
    plot = plot_of("history", frame)
    assert [[rule.value for rule in layers_of(chart, Rule, vertical=True)] for chart in plot.charts] == [[25], [25]]
    assert Recorder(plot).texts.count("Architecture mutation → 0.01") == 1


def test_a_dragged_slider_leaves_one_mark_with_its_last_value(frame):
    drag = [Change(5000 + step, "weight_mutation_rate", step / 1000) for step in range(1, 21)]
    changes = (Change(100, "selection", "none"), *drag)
    marks = change_marks(replace(frame, changes=changes), Axis("", 0, 10_000))
    assert marks == [(100, "Selection → none"), (5020, "Weight mutation → 0.02")]


def test_a_long_log_leaves_few_marks(frame):
    changes = tuple(Change(step, "selected_fraction", 0.5) for step in range(100_000))
    assert 10 < len(change_marks(replace(frame, changes=changes), Axis("", 0, 100_000))) <= 25


def test_after_a_rewind_the_future_is_pale_and_the_axes_stay(run):
    before = plot_of("history", run.frame()).charts[0]
    run.seek(10)
    chart = plot_of("history", run.frame()).charts[0]
    assert (chart.x, chart.y) == (before.x, before.y)
    assert [rule.value for rule in layers_of(chart, Rule, label="now")] == [10]
    (past,), (future,) = (
        layers_of(chart, Line, colour=colour)
        for colour in (kinds.colours(LIGHT)[0], LIGHT.faded(kinds.colours(LIGHT)[0], 0.4))
    )
    what = run.frame().column("error_what")
    assert (past.y.tolist(), future.y.tolist()) == (what[:11].tolist(), what[10:].tolist())
    (dot,) = layers_of(chart, Marks, colour=kinds.colours(LIGHT)[0])
    assert (dot.x, dot.y) == (10, what[10])


def test_the_papers_values_are_marked_only_for_its_settings(frame):
    units = plot_of("history", frame).charts[1]
    marked = [rule.value for rule in layers_of(units, Rule, vertical=False)]
    assert marked == pytest.approx([TABLE_1_MEANS[f"units_{kind}"] for kind in ("what", "where", "both")])
    other = Run.start("what-where-weights", settings={"selection": "none"}, crew=Crew(1)).frame()
    for plot in (plot_of("history", other), plot_of("history", frame, other)):
        assert not any(layers_of(chart, Rule, vertical=False) for chart in plot.charts)


def test_the_four_rates_lie_on_a_log_axis_that_holds_them(plastic_frame):
    (chart,) = plot_of("rates", plastic_frame).charts
    rates = [plastic_frame.column(f"eta_{part}") for part in ("ih", "hb", "ho", "ob")]
    assert np.array_equal([line.y for line in layers_of(chart, Line)], rates)
    assert chart.y.log
    assert chart.y.low <= np.min(rates) <= np.max(rates) <= chart.y.high


def noisy(frame, length, seed=1):
    """A long history that falls from 200 to 10, with noise."""
    falling = 10 + 190 * np.exp(-np.arange(length) / (length / 20))
    noise = np.random.default_rng(seed).random((length, 1))
    return with_history(frame, np.broadcast_to(falling[:, None] + noise, (length, frame.history.shape[1])))


def test_a_million_steps_zoom_down_to_single_ones_and_the_axis_follows(frame):
    long = noisy(frame, 1_000_000)
    chart = plot_of("history", long, span=(765_430, 765_434)).charts[0]
    (line,) = layers_of(chart, Line, colour=LIGHT.muted)
    assert line.x.tolist() == list(range(765_429, 765_436))
    assert line.y.tolist() == long.column("error_total")[765_429:765_436].tolist()
    assert 9.5 < chart.y.low < line.y[1:-1].min() < line.y[1:-1].max() < chart.y.high < 11.5
    assert "765,432" in Recorder(plot_of("history", long, span=(765_430, 765_434))).texts


def test_the_legend_says_what_the_shading_is_only_when_there_is_some(frame):
    assert not [text for text in Recorder(plot_of("history", frame)).texts if "min–max" in text]
    assert Recorder(plot_of("history", noisy(frame, 10_000))).texts.count("min–max of 64 generations") == 1


@pytest.mark.parametrize("key", ["history", "rewiring"])
def test_other_seeds_are_a_band_as_far_as_all_have_come(frame, key):
    others = [Run.start("what-where-weights", seed, crew=Crew(1)) for seed in (2, 3, 4)]
    for other, steps in zip(others, (40, 30, 35), strict=True):
        other.advance(steps)
    plot = plot_of(key, frame, other_seeds=[other.frame() for other in others])
    (band,) = layers_of(plot.charts[0], Band, colour=LIGHT.muted)
    assert band.x.tolist() == list(range(31))
    assert "range of 3 other seeds" in Recorder(plot).texts
    if key == "history":
        totals = [other.frame().column("error_total")[:31] for other in others]
        assert np.array_equal([band.low, band.high], [np.min(totals, axis=0), np.max(totals, axis=0)])


def test_hidden_curves_leave_the_axis_to_the_rest_and_an_empty_chart_its_room(frame):
    plot = plot_of("history", frame, choices=Choices(frozenset({"error_total", "error_what"})))
    assert len(layers_of(plot.charts[0], Line)) == 1
    assert frame.column("error_where")[3:].max() < plot.charts[0].y.high < plot_of("history", frame).charts[0].y.high
    assert [key.label for key in plot.keys if key.hidden] == ["total"]
    (errors,) = plot_of(
        "history", frame, choices=Choices(frozenset({"units_what", "units_where", "units_both"}))
    ).charts
    assert (errors.x.numbered, errors.x.label) == (True, "generation")


def test_an_added_statistic_joins_its_kin_or_gets_a_chart(frame):
    plot = plot_of("history", frame, choices=Choices(added=("error_best", "rewired", "diverged")))
    assert [chart.y.label for chart in plot.charts] == ["error", "units", "networks"]
    assert [chart.x.numbered for chart in plot.charts] == [False, False, True]
    keys = {key.label: key.colour for key in plot.keys}
    for chart, label, column in ((0, "best error", "error_best"), (2, "rewired offspring", "rewired")):
        (line,) = layers_of(plot.charts[chart], Line, colour=keys[label])
        assert np.array_equal(line.y, frame.column(column))


def test_an_added_statistic_keeps_its_own_colour_and_scale(plastic_frame):
    chart = plot_of("history", plastic_frame, choices=Choices(added=("eta_ho",))).charts[1]
    assert [line.colour for line in layers_of(chart, Line)] == [LIGHT.series[2]]
    assert chart.y.log


@pytest.mark.parametrize("runs", [1, 2])
@pytest.mark.parametrize("log", [False, True])
def test_every_statistic_has_words_and_can_be_drawn_even_if_the_file_lacked_it(frame, plastic_frame, runs, log):
    for each in (frame, plastic_frame):
        columns = each.experiment.columns
        assert set(presentation_of(each.experiment).statistics) == set(columns)
        lacking = each.history.copy()
        lacking[:-2, 1], lacking[:, 2] = np.nan, np.nan
        choices = Choices(added=columns, log=dict.fromkeys(columns, log))
        for span in (None, (2, 6), (500, 600)):
            plot = plot_of("history", *[with_history(each, lacking)] * runs, choices=choices, span=span)
            Recorder(plot, 1800, 1600)
            assert {curve.name for curve in plot.curves} == set(columns)
            assert {chart.y.log for chart in plot.charts} == {log}


def test_a_comparison_keeps_the_total_and_the_both_units(frame):
    titles = [chart.title for chart in plot_of("history", frame, frame).charts]
    assert titles == ["What error", "Where error", "Total error", "What units", "Where units", "Both units"]


def test_with_only_an_added_curve_left_all_the_words_are_true_of_it(frame):
    own = frozenset(curve.name for curve in plot_of("history", frame).curves)
    assert {"population means", "paper"} <= set(Recorder(plot_of("history", frame)).texts)
    assert plot_of("history", frame, choices=Choices(added=("error_best",))).note == "population means, and best error"
    plot = plot_of("history", frame, choices=Choices(own, ("error_best",), {"error_what": True}))
    texts = Recorder(plot).texts
    assert "error (log)" in texts
    assert not {"population means", "paper"} & set(texts)
    logarithmic = Choices(log={"error_what": True})
    assert Recorder(plot_of("history", frame, frame, choices=logarithmic)).texts.count("log scale") == 1


def test_a_log_axis_ends_close_to_its_values():
    axis = fitted("", np.array([49.0, 148.0]), log=True)
    assert (axis.low, axis.high) == (40, 150)


def test_a_start_that_leaves_the_chart_says_how_far_it_goes(frame):
    history = np.ones((1000, frame.history.shape[1]))
    history[0] = 444
    assert "up to 444" in Recorder(plot_of("history", with_history(frame, history))).texts
    assert not [text for text in Recorder(plot_of("history", with_history(frame, history[1:]))).texts if "up" in text]


def test_a_comparison_labels_only_the_changes_that_differ_and_flags_read_out_all(frame):
    other = replace(frame, changes=(*frame.changes, Change(25, "selection", "none")))
    chart = plot_of("history", frame, other).charts[-1]
    assert [rule.label for rule in layers_of(chart, Rule, vertical=True)] == ["", "Selection → none"]
    assert chart.targets[0].tip(0).splitlines() == [
        "Architecture mutation → 0.01, from generation 25",
        "B: Selection → none, from generation 25",
    ]


def test_the_shading_and_the_news_follow_the_shapes_that_each_generation_met():
    run = Run.start("what-where-weights", 1, {"population": 2, "swap_every": 4}, Crew(1))
    for steps, every in ((6, 0), (4, 3), (9, 5)):
        run.advance(steps)
        run.change(swap_every=every)
    run.advance(8)
    frame = run.frame()
    second = [frame.settings_behind(step).shapes_at(step) == frame.settings.other_shapes for step in range(28)]
    plot = plot_of("history", frame)
    (bars,) = layers_of(plot.charts[0], Bars)
    assert [bool(((bars.left < step) & (step < bars.right)).any()) for step in range(28)] == second
    assert "other shapes" in Recorder(plot).texts
    swaps = [step for step in range(28) if "Shapes swapped" in news_at(frame, step)]
    assert swaps == (np.flatnonzero(np.diff(second)) + 1).tolist()
    assert news_at(frame, 7) == ["Shapes swapped", "Swap shapes every → 0"]


def test_the_papers_marks_wait_for_the_first_step_and_heed_a_change_before_it():
    def marked():
        return {rule.value for rule in layers_of(plot_of("history", run.frame()).charts[0], Rule, vertical=False)}

    run = Run.start("what-where-weights", crew=Crew(1))
    run.change(architecture_mutation_rate=0.01)
    assert marked() == set()
    run.advance(1)
    assert marked() == {25}
