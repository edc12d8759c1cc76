"""A view's plot as the user has asked for it: with statistics added, and curves hidden."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle

from evogui.plots.data import Axis, Chart, Curve, Plot
from evogui.views.alternation import with_turns
from evogui.views.presentation import presentation_of, statistic_of
from evogui.views.scene import Added, Scene, View, in_rows, notes
from evogui.views.time_charts import added_series, time_axis, time_chart


def plot_of(view: View, scene: Scene) -> Plot:
    """What the screen and export both show."""
    scene = replace(scene, added=_added(scene))
    plot = view.draw(scene)
    if not any(chart.curves for chart in plot.charts):
        return plot
    drawn = {curve.name for chart in plot.charts for curve in chart.curves}
    more = _more_rows(scene, [each for each in scene.added if each.column not in drawn])
    rows = [*plot.rows, *more]
    curves = [curve for row in rows for chart in row for curve in chart.curves]
    if more or scene.choices.hidden:
        rows = _renumbered(_without_empty(rows), time_axis(scene))
    hidden = {curve.label for curve in curves} - {curve.label for curve in curves if not curve.hidden}
    legend = [replace(key, hidden=True) if key.label in hidden else key for key in plot.legend]
    rows = [[with_turns(chart, scene.frames, scene.theme) for chart in row] for row in rows]
    note = notes(plot.note, _true_summary(plot.summary, curves, scene))
    plot = replace(plot, rows=rows, legend=legend, curves=curves, note=note)
    return _named_one_by_one(plot, sum(map(len, more))) if more and plot.y_label else plot


def _true_summary(summary: str, curves: Sequence[Curve], scene: Scene) -> str:
    """It speaks of the view's own curves, and of no statistic that was added."""
    shown = {curve.name: curve.label for curve in curves if not curve.hidden}
    added = [label for name, label in shown.items() if name in scene.choices.added]
    return ", and ".join(filter(None, (summary, ", ".join(added)))) if summary and len(added) < len(shown) else ""


def _added(scene: Scene) -> list[Added]:
    experiment, theme = scene.frame.experiment, scene.theme
    columns = [column for column in scene.choices.added if column in experiment.columns]
    if not columns:
        return []
    own = presentation_of(experiment).colours(theme)
    spare = cycle((theme.trail, theme.danger, theme.text, theme.runs[3], theme.series[3]))
    return [
        Added(column, statistic_of(experiment, column).name, own.get(column) or next(spare), kin_of(scene, column))
        for column in columns
    ]


def kin_of(scene: Scene, column: str) -> frozenset[str]:
    """The statistics that measure the same quantity, and so can share an axis."""
    experiment = scene.frame.experiment
    quantity = statistic_of(experiment, column).quantity
    return frozenset(each for each in experiment.columns if statistic_of(experiment, each).quantity == quantity)


def _more_rows(scene: Scene, added: Sequence[Added]) -> list[Sequence[Chart]]:
    """A chart for each quantity; in a comparison, where colours tell the runs apart, for each statistic."""
    groups: dict[object, list[Added]] = {}
    for each in added:
        groups.setdefault(each.column if scene.comparing else each.kin, []).append(each)
    experiment, charts = scene.frame.experiment, []
    for first, *others in groups.values():
        label = "" if scene.comparing else statistic_of(experiment, first.column).quantity
        y = Axis(label, 1, 10, log=first.column in presentation_of(experiment).logarithmic)
        alone = replace(scene, added=[first, *others])
        chart = time_chart(alone, [added_series(first)] * scene.comparing, y, labelled=False, fit=True)
        charts.append(replace(chart, title=first.label * scene.comparing))
    return (
        in_rows(charts, min(len(charts), 3) or 1)
        if scene.comparing
        else in_rows(charts, math.ceil(len(charts) / 2) or 1)
    )


def _without_empty(rows: Sequence[Sequence[Chart]]) -> list[Sequence[Chart]]:
    """A chart whose curves are all hidden gives up its room, unless no curve is left at all."""

    def showing(chart: Chart) -> bool:
        return not all(curve.hidden for curve in chart.curves)

    if not any(showing(chart) for row in rows for chart in row):
        return list(rows)
    return [kept for row in rows if (kept := [chart for chart in row if showing(chart) or not chart.curves])]


def _renumbered(rows: Sequence[Sequence[Chart]], x: Axis) -> list[Sequence[Chart]]:
    """A time chart leaves its numbers to one right below it."""
    renumbered: list[Sequence[Chart]] = []
    for row, below in zip(rows, [*rows[1:], []], strict=True):
        shared = [(chart.x.time, chart.width) for chart in row] == [(chart.x.time, chart.width) for chart in below]
        own = replace(x, label="" if below else x.label, numbered=not shared)
        renumbered.append([replace(chart, x=own) if chart.x.time else chart for chart in row])
    return renumbered


def _named_one_by_one(plot: Plot, added: int) -> Plot:
    """The name that all the value axes shared is untrue of the last so many charts."""
    own = plot.charts[: len(plot.charts) - added]
    rows = [
        [replace(first, y=replace(first.y, label=plot.y_label)) if any(first is each for each in own) else first, *rest]
        for first, *rest in plot.rows
    ]
    return replace(plot, rows=rows, y_label="")
