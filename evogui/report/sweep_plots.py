"""What a sweep's plots show, for the window and for files alike."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from evocore.base.version import VERSION
from evocore.model.catalogue import preset_of
from evocore.model.experiment import Experiment
from evocore.studies.sweep_plan import SweepPlan
from evocore.studies.sweep_results import SweepResults
from evogui.plots.data import Array, Axis, Band, Chart, Crowd, Key, Layer, Line, Marks, Plot, Rule, Targets
from evogui.plots.scales import decades, number, round_up
from evogui.report.sweep_summary import control_of, shown_order, with_interval
from evogui.theme import Theme, mix
from evogui.views.captions import value_text
from evogui.views.presentation import presentation_of, statistic_of

RUN = "run"
"""The kind of a picked run. Its id counts through the conditions, and within each through the seeds."""
_MOST_NAMED = 16
_MOST_CURVES = 40
SETTLING = 0.02
"""The first steps' values are far above the rest, so this share of a curve does not set its axis."""
_LOG_BEYOND = 1000


def curves_plot(results: SweepResults, statistic: str, theme: Theme) -> Plot:
    sweep, curves = results.sweep, results.curves(statistic)
    steps, colours = sweep.curve_steps, colours_for(len(sweep.conditions), theme)
    y = value_axis(sweep.experiment, statistic, curves[..., round(SETTLING * len(steps)) :])
    bands: list[Layer] = []
    lines: list[Layer] = []
    for condition in _thinned(range(len(colours)), _MOST_CURVES):
        finished = curves[condition][~np.isnan(curves[condition]).any(axis=1)]
        if len(finished):
            values = np.log(np.maximum(finished, y.low)) if y.log else finished
            mean, sd = values.mean(axis=0), values.std(axis=0, ddof=int(len(values) > 1))
            low, middle, high = (np.exp(edge) if y.log else edge for edge in (mean - sd, mean, mean + sd))
            bands.append(Band(steps, low, high, colours[condition], 0.15))
            lines.append(Line(steps, middle, colours[condition]))
    name = sweep.experiment.step_name(sweep.conditions[0]).capitalize()
    x = Axis(name, steps[0], max(steps[-1], steps[0] + 1), whole=True)
    keys = [Key(_name(sweep, condition), colours[condition]) for condition in shown_order(sweep)]
    return Plot("Over evolution", [[Chart(x, y, bands + lines)]], keys if len(keys) <= 8 else (), "mean ± 1 s.d.")


def runs_plot(results: SweepResults, statistic: str, theme: Theme) -> Plot:
    """Every run at its last step; and beside it, the paired effect of the first varied setting."""
    sweep, last = results.sweep, results.last(statistic)
    order, colours = shown_order(sweep), colours_for(len(sweep.conditions), theme)
    places = np.argsort(order)
    heights = places[:, None] + (np.arange(len(sweep.seeds)) - (len(sweep.seeds) - 1) / 2) * 0.5 / len(sweep.seeds)
    layers: list[Layer] = []
    for colour in dict.fromkeys(colours):
        rows = np.array(colours) == colour
        layers.append(Marks(last[rows].ravel(), heights[rows].ravel(), colour, size=0.55, alpha=0.75))
    means = np.array([results.mean(condition, statistic).mean for condition in order])
    across = np.arange(len(order))[:, None] + np.array([-0.36, 0.36])
    layers.append(Crowd(np.column_stack([means, means]), across, theme.text, 1.0, 2.0))
    done = np.flatnonzero(~np.isnan(last))

    def tip(place: int) -> str:
        condition, seed = divmod(int(done[place]), len(sweep.seeds))
        return f"{sweep.label(condition)}, seed {sweep.seeds[seed]}: {number(last[condition, seed])}"

    picks = Targets(RUN, Marks(last.ravel()[done], heights.ravel()[done], theme.text), done, tip)
    named = [(float(places[condition]), _name(sweep, condition)) for condition in _thinned(order, _MOST_NAMED)]
    y = Axis("", len(order) - 0.5, -0.5, ticks=named)
    charts = [
        Chart(
            value_axis(sweep.experiment, statistic, last), y, layers, [picks], "Each run, and the mean", RUN, width=1.5
        )
    ]
    if sweep.vary and sweep.shape[0] > 1:
        charts.append(_effects(results, statistic, theme, Axis("", y.low, y.high, ticks=named, numbered=False)))
    return Plot(
        "At the end", [charts], note=", ".join(sweep.conditions[0].describe()[name].label for name in sweep.vary)
    )


def caption(sweep: SweepPlan) -> str:
    shared = sweep.conditions[0].effective_differences(preset_of(sweep).settings)
    parts = [
        f"{sweep.preset}, seeds {sweep.seeds[0]} to {sweep.seeds[-1]}, "
        f"steps {sweep.first_step:,} to {sweep.first_step + sweep.steps:,}",
        *(f"{name} = {' | '.join(map(value_text, values))}" for name, values in sweep.vary.items()),
        *(f"{name} = {value_text(value)}" for name, value in shared.items() if name not in sweep.vary),
    ]
    return f"evogui {VERSION}. {'; '.join(parts)}."


def _effects(results: SweepResults, statistic: str, theme: Theme, y: Axis) -> Chart:
    sweep, order = results.sweep, shown_order(results.sweep)
    rows = np.array([place for place, condition in enumerate(order) if control_of(sweep, condition) != condition])
    found = [results.effect(order[place], statistic) for place in rows]
    means, ends = np.array([each.mean for each in found]), np.array([(each.low, each.high) for each in found])
    reach = round_up(0.85 * np.nanmax([1e-3, *np.abs(means), *np.abs(ends).ravel()]))
    marks = Marks(means, rows, theme.text, "diamond", 0.75)
    intervals = Crowd(ends, np.column_stack([rows, rows]), theme.text, 1.0, 2.0)
    layers: list[Layer] = [Rule(0, theme.muted), intervals, marks]
    known = np.flatnonzero(~np.isnan(means))
    tips = Targets(
        "effect",
        Marks(means[known], rows[known], theme.text),
        tip=lambda place: with_interval(found[known[place]], signed=True),
    )
    control = value_text(next(iter(sweep.vary.values()))[0])
    ticks = [(value, number(value)) for value in (-reach, 0, reach)]
    x = Axis(f"Change from {control}", -1.25 * reach, 1.25 * reach, ticks=ticks)
    return Chart(x, y, layers, [tips], "Paired effect", note="95% interval")


def value_axis(experiment: Experiment[Any], statistic: str, values: Array) -> Axis:
    name = statistic_of(experiment, statistic).name
    known = values[~np.isnan(values)]
    low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
    if low > 0 and high > _LOG_BEYOND * low and statistic in presentation_of(experiment).logarithmic:
        return Axis(name, *decades(low, high), log=True)
    return Axis(name, -round_up(-low) if low < 0 else 0, round_up(1.03 * high) if high > 0 else 1)


def colours_for(count: int, theme: Theme) -> list[str]:
    """Too many to tell apart run from one colour to another instead."""
    distinct = (*theme.series, theme.muted, theme.runs[1], theme.trail, theme.runs[3])
    if count <= len(distinct):
        return list(distinct[:count])
    return [mix(theme.series[0], theme.series[1], round(condition / (count - 1), 1)) for condition in range(count)]


def _name(sweep: SweepPlan, condition: int) -> str:
    return ", ".join(map(value_text, sweep.values(condition).values())) or sweep.preset


def _thinned(conditions: Sequence[int], most: int) -> Sequence[int]:
    return conditions[:: math.ceil(len(conditions) / most)]
