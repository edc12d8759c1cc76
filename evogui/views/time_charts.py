"""Charts over the steps of a run: the past, the present, any kept future, the logged changes and the paper's values."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from evocore.model.frame import Change, Frame
from evocore.model.paper import Paper
from evocore.model.settings import Settings
from evogui.plots.data import Array, Axis, Band, Chart, Key, Layer, Line, Marks, Rule, Shape, Targets
from evogui.plots.scales import decades, round_up
from evogui.views.buckets import buckets_of
from evogui.views.captions import value_text
from evogui.views.scene import LETTERS, Scene

_MOST_MARKS = 24
"""Changes that are closer than this share of the axis get one mark."""
_SETTLING = 16
"""The first steps, one in so many of the axis, may leave the chart."""


class Series(NamedTuple):
    """One statistic, and how it is drawn for a single run. Compared runs have a colour and a letter each."""

    column: str
    label: str
    colour: str
    shape: Shape = "circle"
    derive: Callable[[Frame, Array], Array] | None = None
    """Computes the values from rows of statistics, instead of reading `column`."""


def series_keys(series: Sequence[Series]) -> list[Key]:
    return [Key(each.label, each.colour, each.shape) for each in series]


def published_marks(scene: Scene, paper: Paper[Any]) -> Mapping[str, float]:
    """The paper's values for the settings that the runs began with, if they agree. Later changes show against them."""
    first, *others = (_marks_for(paper, frame.first_settings) for frame in scene.frames)
    return first if all(other == first for other in others) else {}


@lru_cache(maxsize=8)
def _marks_for(paper: Paper[Any], settings: Settings) -> Mapping[str, float]:
    return paper.marks(settings)


def time_axis(scene: Scene) -> Axis:
    """It grows in a few large steps."""
    last = max(frame.last_step for frame in scene.frames)
    name = " or ".join(dict.fromkeys(frame.step_name for frame in scene.frames))
    return Axis(name, 0, round_up(max(last, 10), (1, 1.5, 2, 3, 5, 7.5, 10)), whole=True)


def linear_axis(scene: Scene, label: str, columns: Sequence[str], least: float = 1.0, headroom: float = 1.05) -> Axis:
    """From 0, and high enough for all but the very first steps."""
    start, highest = time_axis(scene).high / _SETTLING, least
    for frame in scene.frames:
        buckets, indices = buckets_of(frame), [frame.experiment.columns.index(column) for column in columns]
        first = min(int(start), frame.last_step) // buckets.width
        highest = max(highest, buckets.highs[first:, indices].max())
    return Axis(label, 0, round_up(headroom * highest))


def log_axis(scene: Scene, label: str, columns: Sequence[str]) -> Axis:
    """Whole decades that hold every positive value."""
    ends = [1.0]
    for frame in scene.frames:
        buckets, indices = buckets_of(frame), [frame.experiment.columns.index(column) for column in columns]
        ends += [*buckets.lows[:, indices].min(axis=0), buckets.highs[:, indices].max()]
    positive = [min(max(end, 1e-30), 1e30) for end in ends if end > 0]
    return Axis(label, *decades(min(positive), max(positive)), log=True)


def time_chart(
    scene: Scene, series: Sequence[Series], y: Axis, paper: Mapping[str, float] | None = None, labelled: bool = True
) -> Chart:
    """`paper` holds published values by column. Changes are always marked, and `labelled` in one chart of a plot."""
    theme, x = scene.theme, time_axis(scene)
    under: list[Layer] = []
    curves: list[Layer] = []
    dots: list[Layer] = []
    targets = []
    for run, frame in enumerate(scene.frames):
        ink = theme.runs[run] if scene.comparing else theme.muted
        if marks := change_marks(frame, x.high):
            steps = [step for step, _ in marks]
            under += [Rule(step, ink, label * labelled) for step, label in marks]
            flags = Marks(steps, y.high, ink, "pointer", 0.6)
            dots.append(flags)
            tips = [f"{label}, from {frame.step_name} {step:,}" for step, label in marks]
            targets.append(Targets("change", flags, steps, tips.__getitem__))
        if frame.step < frame.last_step:
            colour, label = (ink, "") if scene.comparing else (theme.text, "now" * labelled)
            under.append(Rule(frame.step, colour, label, dashed=False))
        for each in series:
            band, lines, dot = _curve(scene, run, each)
            under += band
            curves += lines
            dots.append(dot)
    published = tuple(
        (paper[each.column], theme.muted if scene.comparing else each.colour, each.shape)
        for each in series
        if paper and each.column in paper
    )
    still = _paper_layers(published, x.high, theme.surface)
    return Chart(x, y, [*under, *curves, *dots], targets, still=still)


def stacked(charts: Sequence[Chart]) -> list[Chart]:
    """For a column of charts with one x axis: only the last names and numbers it."""
    return [*(replace(chart, x=replace(chart.x, label="", numbered=False)) for chart in charts[:-1]), charts[-1]]


def time_rows(charts: Sequence[Chart], columns: int) -> list[Sequence[Chart]]:
    """Time charts in a table that shares its x axis."""
    return list(zip(*(stacked(charts[column::columns]) for column in range(columns)), strict=True))


def change_marks(frame: Frame, span: float) -> list[tuple[int, str]]:
    """The step and text of each mark. A dragged slider logs many changes, of which the last is shown."""
    described, marks, end = frame.settings.describe() if frame.changes else {}, [], len(frame.changes)
    while end:
        start = bisect_left(frame.changes, frame.changes[end - 1].step - span / _MOST_MARKS, key=attrgetter("step"))
        last: dict[str, Change] = {change.name: change for change in frame.changes[max(start, end - 64) : end]}
        marks += [(each.step, f"{described[each.name].label} → {value_text(each.value)}") for each in last.values()]
        end = start
    return sorted(marks)


@lru_cache(maxsize=32)
def _paper_layers(values: tuple[tuple[float, str, Shape], ...], end: float, surface: str) -> list[Layer]:
    """A dashed line for each, which ends in its series' shape, hollow."""
    rules = [Rule(value, colour, vertical=False) for value, colour, _ in values]
    return [*rules, *(Marks(end, value, surface, shape, 0.62, outline=colour) for value, colour, shape in values)]


def _curve(scene: Scene, run: int, series: Series) -> tuple[list[Layer], list[Layer], Marks]:
    """Each bucket's range, the line of its means, and the present value."""
    frame, theme = scene.frames[run], scene.theme
    colour = theme.runs[run] if scene.comparing else series.colour
    buckets, index = buckets_of(frame), frame.experiment.columns.index(series.column)
    steps, present = buckets.steps, frame.history[frame.step : frame.step + 1]
    means, now = (series.derive(frame, rows) if series.derive else rows[:, index] for rows in (buckets.means, present))
    band: list[Layer] = []
    if buckets.width > 1 and not series.derive:
        band.append(Band(steps, buckets.lows[:, index], buckets.highs[:, index], colour, 0.2))
    past = int(np.searchsorted(steps, frame.step, "right"))
    lines: list[Layer] = [Line(steps[:past], means[:past], colour)]
    if past < len(steps):
        ahead = slice(max(past - 1, 0), None)
        lines.insert(0, Line(steps[ahead], means[ahead], theme.faded(colour, 0.4), 1.5))
    if scene.comparing:
        return band, lines, Marks(frame.step, now, colour, size=1.15, letter=LETTERS[run])
    return band, lines, Marks(frame.step, now, colour, series.shape, 0.8, outline=theme.surface)
