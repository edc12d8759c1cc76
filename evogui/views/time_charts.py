"""Charts over the steps of a run: the past, the present, any kept future, the logged changes and the paper's values."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from evocore.model.frame import Change, Frame
from evocore.model.paper import Paper
from evocore.model.settings import Settings
from evogui.plots.data import (
    STEP,
    Array,
    Axis,
    Band,
    Chart,
    Curve,
    Key,
    Layer,
    Line,
    Marks,
    Rule,
    Shape,
    Span,
    Targets,
    Text,
)
from evogui.plots.scales import decades, number, round_up
from evogui.plots.zooming import fitted, values_in
from evogui.theme import Theme
from evogui.views.buckets import Buckets, buckets_of
from evogui.views.captions import change_text
from evogui.views.scene import LETTERS, Added, Scene

_MOST_MARKS = 24
"""Changes that are closer than this share of the axis get one mark."""
_SETTLING = 16
"""The first steps, one in so many of the axis, may leave the chart."""
_LONG_KEY_EMS = 37
_DOTTED = 40
"""Each step has a dot in a chart that is zoomed in to so few."""


class Series(NamedTuple):
    """One statistic, and how it is drawn for a single run. Compared runs have a colour and a letter each."""

    column: str
    label: str
    colour: str
    shape: Shape = "circle"
    derive: Callable[[Frame, Array], Array] | None = None
    """Computes the values from rows of statistics, instead of reading `column`."""

    @property
    def name(self) -> str:
        return self.label if self.derive else self.column

    def values(self, frame: Frame, rows: Array) -> Array:
        return self.derive(frame, rows) if self.derive else rows[:, frame.experiment.columns.index(self.column)]

    def at(self, frame: Frame, step: int) -> float:
        """NaN beyond the history."""
        return float(self.values(frame, frame.history[step : step + 1])[0]) if 0 <= step <= frame.last_step else np.nan


def added_series(added: Added) -> Series:
    return Series(added.column, added.label, added.colour)


def series_keys(series: Sequence[Series]) -> list[Key]:
    return [Key(each.label, each.colour, each.shape) for each in series]


def published_marks(scene: Scene, paper: Paper[Any]) -> Mapping[str, float]:
    """The paper's values for the settings of the runs' first step, if they agree. Later changes show against them.

    Before that step there are none, since they would answer what a class is about to be asked.
    """
    first, *others = (_marks_for(paper, frame.settings_behind(1)) for frame in scene.frames)
    return first if _last_step(scene) and all(other == first for other in others) else {}


@lru_cache(maxsize=8)
def _marks_for(paper: Paper[Any], settings: Settings) -> Mapping[str, float]:
    return paper.marks(settings)


def whole_span(scene: Scene) -> Span:
    """What time charts show unless they are zoomed."""
    return 0, horizon(_last_step(scene))


def horizon(last_step: int) -> int:
    """Where an axis of time ends. It grows in a few large steps."""
    return round(round_up(max(last_step, 10), (1, 1.5, 2, 3, 5, 7.5, 10)))


def time_axis(scene: Scene) -> Axis:
    name = " or ".join(dict.fromkeys(frame.step_name for frame in scene.frames))
    return Axis(name, *(scene.span or whole_span(scene)), whole=True, time=True)


def linear_axis(scene: Scene, label: str, columns: Sequence[str], least: float = 1.0, headroom: float = 1.05) -> Axis:
    """From 0, and high enough for all but the very first steps."""
    highs = [least]
    for frame in (*scene.frames, *scene.other_seeds):
        buckets, indices = _buckets(scene, frame), [frame.experiment.columns.index(column) for column in columns]
        first = 0 if scene.span else min(_settled(scene), frame.last_step) // buckets.width
        highs.append(np.fmax.reduce(buckets.highs[first:, indices], axis=None, initial=least))
    return Axis(label, 0, round_up(headroom * max(highs)))


def log_axis(scene: Scene, label: str, columns: Sequence[str]) -> Axis:
    """Whole decades that hold every positive value."""
    ends = [np.ones(1)]
    for frame in (*scene.frames, *scene.other_seeds):
        buckets, indices = _buckets(scene, frame), [frame.experiment.columns.index(column) for column in columns]
        ends += [table[:, indices].ravel() for table in (buckets.lows, buckets.highs)]
    values = np.concatenate(ends)
    positive = values[values > 0].clip(1e-30, 1e30)
    return Axis(label, *decades(positive.min(), positive.max()), log=True)


def time_chart(
    scene: Scene,
    series: Sequence[Series],
    y: Axis,
    paper: Mapping[str, float] | None = None,
    labelled: bool = True,
    fit: bool = False,
) -> Chart:
    """`paper` holds published values by column. Changes are always marked, and `labelled` in one chart of a plot.

    `y` gives way to an axis that fits the curves with `fit`, and once the user has zoomed or chosen other curves.
    """
    theme, x, choices = scene.theme, time_axis(scene), scene.choices
    joined = _joining(scene, series)
    every = [*series, *joined]
    shown = [each for each in every if each.name not in choices.hidden]
    drawn = [_curve(scene, run, each) for run in range(len(scene.frames)) for each in shown]
    bands = [*(band for each in shown for band in _seeds_band(scene, each)), *(b for band, _, _ in drawn for b in band)]
    lines = [line for _, own, _ in drawn for line in own]
    published = tuple(
        (paper[each.column], theme.muted if scene.comparing else each.colour, each.shape)
        for each in shown
        if paper and each.column in paper
    )
    log = choices.log.get(every[0].column, y.log) if every else y.log
    if fit or scene.span or log != y.log or shown != list(series):
        span = scene.span or (0 if log else min(_settled(scene), _last_step(scene)), _last_step(scene))
        values = values_in(span, [*bands, *lines])
        marked = [] if scene.span else [value for value, _, _ in published]
        y = replace(fitted(y.label, np.append(values, marked), log, from_zero=not scene.span), numbered=y.numbered)
    rules, flags, targets = change_flags(scene.frames, x, y.high, theme, labelled)
    marked_in_view = any(y.low <= value <= y.high for value, _, _ in published)
    keys = [Key("paper", theme.muted, "dashed")] * marked_in_view
    keys += [Key(each.label, each.colour) for each in joined] + _band_keys(scene) * bool(bands)
    over = [*_overflow(scene, [*bands, *lines], x, y), *flags, *(dot for _, _, dots in drawn for dot in dots)]
    return Chart(
        x,
        y,
        [*rules, *_present(scene, labelled), *bands, *lines, *over],
        targets,
        still=_paper_layers(published, x.high, theme.surface),
        curves=[_readable(scene, run, each) for run in range(len(scene.frames)) for each in every],
        keys=keys,
    )


def stacked(charts: Sequence[Chart]) -> list[Chart]:
    """For a column of charts with one x axis: only the last names and numbers it."""
    return [*(replace(chart, x=replace(chart.x, label="", numbered=False)) for chart in charts[:-1]), charts[-1]]


def time_rows(charts: Sequence[Chart], columns: int) -> list[Sequence[Chart]]:
    """Time charts in a table that shares its x axis."""
    return list(zip(*(stacked(charts[column::columns]) for column in range(columns)), strict=True))


def change_marks(frame: Frame, x: Axis) -> list[tuple[int, str]]:
    """The step and text of each mark. A dragged slider logs many changes, of which the last is shown."""
    described, marks, step = frame.settings.describe() if frame.changes else {}, [], attrgetter("step")
    first, end = bisect_left(frame.changes, x.low, key=step), bisect_right(frame.changes, x.high, key=step)
    while end > first:
        start = bisect_left(
            frame.changes, frame.changes[end - 1].step - (x.high - x.low) / _MOST_MARKS, first, key=step
        )
        last: dict[str, Change] = {change.name: change for change in frame.changes[max(start, end - 64) : end]}
        marks += [(each.step, change_text(each, described)) for each in last.values()]
        end = start
    return sorted(marks)


def change_flags(
    frames: Sequence[Frame], x: Axis, top: float, theme: Theme, labelled: bool = True
) -> tuple[list[Layer], list[Layer], list[Targets]]:
    """A rule at each change, a flag on it, and its readout. What compared runs share is grey, and has no label."""
    marks, comparing = [change_marks(frame, x) for frame in frames], len(frames) > 1
    shared = set(marks[0]).intersection(*marks)
    groups = [("", theme.muted, sorted(shared))]
    groups += [(f"{LETTERS[run]}: ", theme.runs[run], sorted(set(own) - shared)) for run, own in enumerate(marks)]
    rules: list[Layer] = []
    flags: list[Layer] = []
    tips: dict[int, list[str]] = {}
    for whose, ink, own in groups:
        named = labelled and bool(whose) == comparing
        rules += [Rule(step, ink, label * named, optional=True) for step, label in own]
        flags += [Marks([step for step, _ in own], top, ink, "pointer", 0.6)] * bool(own)
        for step, label in own:
            tips.setdefault(step, []).append(f"{whose}{label}, from {frames[0].step_name} {step:,}")
    steps, texts = list(tips), ["\n".join(lines) for lines in tips.values()]
    return rules, flags, [Targets(STEP, Marks(steps, top, ""), steps, texts.__getitem__)] * bool(steps)


@lru_cache(maxsize=32)
def _paper_layers(values: tuple[tuple[float, str, Shape], ...], end: float, surface: str) -> list[Layer]:
    """A dashed line for each, which ends in its series' shape, hollow."""
    rules = [Rule(value, colour, vertical=False) for value, colour, _ in values]
    return [*rules, *(Marks(end, value, surface, shape, 0.62, outline=colour) for value, colour, shape in values)]


def _last_step(scene: Scene) -> int:
    return max(frame.last_step for frame in scene.frames)


def _settled(scene: Scene) -> int:
    return whole_span(scene)[1] // _SETTLING


def _buckets(scene: Scene, frame: Frame) -> Buckets:
    """All of a scene's histories get the same ones, as far as they reach."""
    return buckets_of(frame, scene.span or (0, _last_step(scene)))


def _joining(scene: Scene, series: Sequence[Series]) -> list[Series]:
    """The added statistics that belong on the axis of these. Compared runs have taken the colours, so then none."""
    own = {each.name for each in series}
    fitting = [each for each in scene.added if each.column not in own and (not series or series[0].column in each.kin)]
    return [] if scene.comparing else [added_series(each) for each in fitting]


def _present(scene: Scene, labelled: bool) -> list[Layer]:
    """A rule for each run that has been rewound."""
    label = "now" * (labelled and not scene.comparing)
    return [
        Rule(frame.step, scene.theme.runs[run] if scene.comparing else scene.theme.text, label, dashed=False)
        for run, frame in enumerate(scene.frames)
        if frame.step < frame.last_step
    ]


def _overflow(scene: Scene, layers: Sequence[Layer], x: Axis, y: Axis) -> list[Layer]:
    """An arrowhead where the first steps leave the chart, with how far they go if no title is in the way."""
    if scene.span or (peak := float(values_in((0, _settled(scene)), layers).max(initial=y.high))) <= y.high:
        return []
    arrow = Marks(x.low, y.high, scene.theme.text, "triangle", 0.6)
    words = Text(x.low, y.high, f"up to {number(peak)}", scene.theme.muted, "left", 0.76, shift=(0.6, 0.42))
    return [arrow] if scene.comparing else [words, replace(arrow, lift=0.35)]


def _colour(scene: Scene, run: int, series: Series) -> str:
    return scene.theme.runs[run] if scene.comparing else series.colour


def _curve(scene: Scene, run: int, series: Series) -> tuple[list[Layer], list[Layer], list[Layer]]:
    """Each bucket's range, the line of its means, and the present value."""
    frame, theme, colour = scene.frames[run], scene.theme, _colour(scene, run, series)
    buckets = _buckets(scene, frame)
    steps, means, now = buckets.steps, series.values(frame, buckets.means), series.at(frame, frame.step)
    band: list[Layer] = []
    # Shading means one thing at a time.
    if buckets.width > 1 and not series.derive and not scene.other_seeds:
        band.append(Band(steps, series.values(frame, buckets.lows), series.values(frame, buckets.highs), colour, 0.2))
    past = int(np.searchsorted(steps, frame.step, "right"))
    lines: list[Layer] = [Line(steps[:past], means[:past], colour)]
    if past < len(steps):
        ahead = slice(max(past - 1, 0), None)
        lines.insert(0, Line(steps[ahead], means[ahead], theme.faded(colour, 0.4), 1.5))
    dots: list[Layer] = []
    if scene.span and scene.span[1] - scene.span[0] <= _DOTTED:
        dots.append(Marks(steps[:past], means[:past], colour, size=0.42))
    if scene.comparing:
        return band, lines, [*dots, Marks(frame.step, now, colour, size=1.15, letter=LETTERS[run], gives_way=True)]
    return band, lines, [*dots, Marks(frame.step, now, colour, series.shape, 0.8, outline=theme.surface)]


def _seeds_band(scene: Scene, series: Series) -> list[Layer]:
    """From the lowest to the highest of the other seeds' curves, as far as all of them have come."""
    if not scene.other_seeds:
        return []
    summaries = [_buckets(scene, frame) for frame in scene.other_seeds]
    steps = min((each.steps for each in summaries), key=len)
    curves = [
        series.values(frame, each.means[: len(steps)]) for frame, each in zip(scene.other_seeds, summaries, strict=True)
    ]
    return [Band(steps, np.fmin.reduce(curves), np.fmax.reduce(curves), _colour(scene, 0, series), 0.22)]


def _band_keys(scene: Scene) -> list[Key]:
    roomy = scene.room[0] > _LONG_KEY_EMS
    if count := len(scene.other_seeds):
        label = "range of " * roomy + f"{count} other seed{'s' * (count > 1)}"
    else:
        label = "min–max" + f" of {_buckets(scene, scene.frame).width:,} {scene.frame.step_name}s" * roomy
    return [Key(label, scene.theme.faded(scene.theme.muted, 0.3), "bar")]


def _readable(scene: Scene, run: int, series: Series) -> Curve:
    def others(step: int) -> str:
        values = [series.at(frame, step) for frame in scene.other_seeds if not run]
        return f"others {number(min(values))} to {number(max(values))}" if values and np.isfinite(values).all() else ""

    at, colour = partial(series.at, scene.frames[run]), _colour(scene, run, series)
    hidden = series.name in scene.choices.hidden
    return Curve(series.name, series.column, series.label, colour, at, others, LETTERS[run] * scene.comparing, hidden)
