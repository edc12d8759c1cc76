from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.drawn import Recorder, layers_of, plot_of
from evocore import Change, Crew, Run
from evocore.what_where.published import TABLE_1_MEANS
from evogui.plots.data import Band, Line, Marks, Rule
from evogui.theme import LIGHT
from evogui.views.buckets import MAX_BUCKETS, buckets_of
from evogui.views.time_charts import change_marks
from evogui.what_where import kinds

_lineages = count(-1, -1)


def with_history(frame, history, lineage=None):
    return replace(frame, history=history, step=len(history) - 1, lineage=lineage or next(_lineages))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(lengths=st.lists(st.integers(1, 450) | st.integers(1, 80_000), min_size=1, max_size=6))
def test_a_summary_kept_up_to_date_equals_one_made_from_scratch(what_where, lengths):
    frame, lineage = Run(what_where, Crew(1)).frame(), next(_lineages)
    history = np.random.default_rng(1).normal(size=(max(lengths), 2))
    for length in lengths:
        summary = buckets_of(with_history(frame, history[:length], lineage))
        buckets = np.split(history[:length], range(summary.width, length, summary.width))
        assert min(length, MAX_BUCKETS // 2) <= len(buckets) <= MAX_BUCKETS
        assert np.array_equal(summary.lows, [bucket.min(axis=0) for bucket in buckets])
        assert np.array_equal(summary.highs, [bucket.max(axis=0) for bucket in buckets])
        assert np.allclose(summary.means, [bucket.mean(axis=0) for bucket in buckets])


def test_rows_that_were_summarised_are_not_read_again(frame):
    history = np.ones((50_100, 2))
    first = with_history(frame, history[:50_000])
    buckets_of(first)
    history[:50_000] = np.nan
    assert (buckets_of(with_history(frame, history, first.lineage)).highs == 1).all()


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
    marks = change_marks(replace(frame, changes=changes), 10_000)
    assert marks == [(100, "Selection → none"), (5020, "Weight mutation → 0.02")]


def test_a_long_log_leaves_few_marks(frame):
    changes = tuple(Change(step, "selected_fraction", 0.5) for step in range(100_000))
    assert 10 < len(change_marks(replace(frame, changes=changes), 100_000)) <= 25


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
