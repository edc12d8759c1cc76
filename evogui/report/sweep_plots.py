"""What a sweep's plots show, for the window and for files alike."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evocore.base.version import VERSION
from evocore.model.catalogue import preset_of
from evocore.model.experiment import Experiment
from evocore.studies.sweep_plan import SweepPlan
from evocore.studies.sweep_results import SweepResults
from evogui.plots.data import Array, Axis, Band, Chart, Crowd, Key, Layer, Line, Marks, Plot, Rule, Targets, Text
from evogui.plots.scales import decades, number, round_up
from evogui.report.sweep_summary import control_of, shown_order, with_interval
from evogui.theme import Theme, mix
from evogui.views.captions import value_text
from evogui.views.presentation import presentation_of, statistic_of

RUN = "run"
"""The kind of a picked run. Its id counts through the conditions, and within each through the seeds."""
_MOST_NAMED = 16
_MOST_SPELT_OUT = 8
"""So many conditions have a legend, and their numbers printed."""
_BAR, _HEADING = 0.2, 0.5
"""Half the height of a mean's bar, and the room for a heading, in rows."""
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
    name = sweep.experiment.step_name(sweep.conditions[0])
    x = Axis(name, steps[0], max(steps[-1], steps[0] + 1), whole=True)
    keys = [Key(_in_words(sweep, condition), colours[condition]) for condition in shown_order(sweep)]
    legend = keys if len(keys) <= _MOST_SPELT_OUT else ()
    return Plot("Over evolution", [[Chart(x, y, bands + lines)]], legend, "mean, shaded ± 1 s.d.")


def runs_plot(results: SweepResults, statistic: str, theme: Theme) -> Plot:
    """Every run at its last step; and beside it, the paired effect of the first varied setting."""
    sweep, last = results.sweep, results.last(statistic)
    colours, x = colours_for(len(sweep.conditions), theme), value_axis(sweep.experiment, statistic, last)
    places, y, headings = _rows(sweep)
    heights = places[:, None] + (np.arange(len(sweep.seeds)) - (len(sweep.seeds) - 1) / 2) * 0.3 / len(sweep.seeds)
    layers: list[Layer] = [
        Text(x.low, place, words, theme.text, "left", 0.88, True, (0.2, 0)) for place, words in headings.items()
    ]
    for colour in dict.fromkeys(colours):
        rows = np.array(colours) == colour
        layers.append(Marks(last[rows].ravel(), heights[rows].ravel(), colour, size=0.55, alpha=0.75))
    means = np.array([results.mean(condition, statistic).mean for condition in range(len(places))])
    layers.append(Crowd(np.column_stack([means, means]), places[:, None] + (-_BAR, _BAR), theme.text, 1.0, 2.0))
    if len(places) <= _MOST_SPELT_OUT:
        layers += [
            Text(mean, place - _BAR, number(mean), theme.text, bold=True, shift=(0, 0.55))
            for mean, place in zip(means.tolist(), places.tolist(), strict=True)
            if x.low <= mean <= x.high
        ]
    done = np.flatnonzero(~np.isnan(last))

    def tip(place: int) -> str:
        condition, seed = divmod(int(done[place]), len(sweep.seeds))
        return f"{_in_words(sweep, condition)}, seed {sweep.seeds[seed]}: {number(last[condition, seed])}"

    picks = Targets(RUN, Marks(last.ravel()[done], heights.ravel()[done], theme.text), done, tip)
    charts = [Chart(x, y, layers, [picks], "Each run, and the mean", RUN, width=1.3)]
    if sweep.vary and sweep.shape[0] > 1:
        charts.append(_effects(results, statistic, theme, places, replace(y, label="", numbered=False)))
    return Plot("At the end", [charts])


def _rows(sweep: SweepPlan) -> tuple[Array, Axis, dict[float, str]]:
    """Each condition's height, and their axis. A few are grouped, under headings that give the other settings."""
    order, described = shown_order(sweep), sweep.conditions[0].describe()
    places, names, headings = np.argsort(order).astype(float), list(sweep.vary), {}
    if len(names) > 1 and len(order) <= _MOST_SPELT_OUT:
        places += _HEADING * (places // sweep.shape[0] + 1)
        headings = {places[each] - 0.45 - _HEADING: _in_words(sweep, each, 1) for each in order[:: sweep.shape[0]]}
        names = names[:1]
    ticks = [
        (float(places[each]), ", ".join(value_text(sweep.values(each)[name]) for name in names))
        for each in _thinned(order, _MOST_NAMED)
    ]
    label = ", ".join(described[name].label.lower() for name in names)
    return places, Axis(label, float(places.max()) + 0.4, -0.7, ticks=ticks), headings


def caption(sweep: SweepPlan) -> str:
    shared = sweep.conditions[0].effective_differences(preset_of(sweep).settings)
    parts = [
        f"{sweep.preset}, seeds {sweep.seeds[0]} to {sweep.seeds[-1]}, "
        f"steps {sweep.first_step:,} to {sweep.first_step + sweep.steps:,}",
        *(f"{name} = {' | '.join(map(value_text, values))}" for name, values in sweep.vary.items()),
        *(f"{name} = {value_text(value)}" for name, value in shared.items() if name not in sweep.vary),
    ]
    return f"evogui {VERSION}. {'; '.join(parts)}."


def _effects(results: SweepResults, statistic: str, theme: Theme, places: Array, y: Axis) -> Chart:
    sweep = results.sweep
    compared = [condition for condition in shown_order(sweep) if control_of(sweep, condition) != condition]
    rows, found = places[compared], [results.effect(condition, statistic) for condition in compared]
    means, ends = np.array([each.mean for each in found]), np.array([(each.low, each.high) for each in found])
    reach = round_up(0.85 * np.nanmax([1e-3, *np.abs(means), *np.abs(ends).ravel()]))
    marks = Marks(means, rows, theme.text, "diamond", 0.75)
    intervals = Crowd(ends, np.column_stack([rows, rows]), theme.text, 1.0, 2.0)
    layers: list[Layer] = [Rule(0, theme.border, dashed=False), intervals, marks]
    known = np.flatnonzero(~np.isnan(means))
    if len(places) <= _MOST_SPELT_OUT:
        texts = {rows[each]: with_interval(found[each], signed=True).replace("-", "−") for each in known}
        layers += [Text(0, row, text, theme.text, bold=True, shift=(0, 0.9)) for row, text in texts.items()]
    tips = Targets(
        "effect",
        Marks(means[known], rows[known], theme.text),
        tip=lambda place: with_interval(found[known[place]], signed=True),
    )
    control = value_text(next(iter(sweep.vary.values()))[0])
    ticks = [(value, number(value)) for value in (-reach, 0, reach)]
    x = Axis(f"change from {control}", -1.25 * reach, 1.25 * reach, ticks=ticks)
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
    distinct = (*theme.series, theme.runs[1], theme.runs[3], theme.trail, theme.muted)
    if count <= len(distinct):
        return list(distinct[:count])
    return [mix(theme.series[0], theme.series[1], round(condition / (count - 1), 1)) for condition in range(count)]


def _in_words(sweep: SweepPlan, condition: int, skipped: int = 0) -> str:
    """Its varied settings, but for the first so many."""
    described, values = sweep.conditions[0].describe(), list(sweep.values(condition).items())[skipped:]
    return ", ".join(f"{described[name].label.lower()} {value_text(value)}" for name, value in values) or sweep.preset


def _thinned(conditions: Sequence[int], most: int) -> Sequence[int]:
    return conditions[:: math.ceil(len(conditions) / most)]
