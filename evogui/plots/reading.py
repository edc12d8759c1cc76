"""What any chart says at one place, worked out from its plain data; and the places at which the keyboard stops."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evogui.plots.data import Array, Axis, Band, Bars, Chart, Crowd, Key, Line, Marks, Plot, Pointer, Targets
from evogui.plots.placing import Placed
from evogui.plots.scales import number, round_up, ticks

_DIGITS = 4
_MOST_ENTRIES = 8
_SMOOTH_STOPS = 100
Stop = Callable[[], Pointer]
"""Lazy, since a chart may have a thousand and each tip takes a while."""


class ReadValue(NamedTuple):
    label: str
    value: str
    colour: str = ""
    height: float = math.nan
    """Where its curve is dotted."""
    aside: str = ""


class Reading(NamedTuple):
    heading: str = ""
    entries: Sequence[ReadValue] = ()
    tip: str = ""
    x: float | None = None
    """Where the crosshair stands."""

    @property
    def words(self) -> str:
        entries = (" ".join(filter(None, (each.label, each.value, each.aside))) for each in self.entries)
        return "; ".join(filter(None, (self.heading, *entries, self.tip)))


def read(placed: Placed, pointer: Pointer, plot: Plot) -> Reading | None:
    """The curves at the pointer and the tip of what it picks; or else a mark, the bars, or just where it is."""
    chart, keys = _with_names(placed.chart, plot), plot.keys
    placed = replace(placed, chart=chart)
    tip = pointer.tip or (chart.tells(pointer.x, pointer.y) if chart.tells else "")
    if not chart.bare and (found := read_across(chart, pointer.x, pointer.y, keys)):
        return found._replace(tip=tip)
    if tip or chart.bare:
        return Reading(tip=tip) if tip else None
    return _mark(placed, pointer, keys) or _bars(chart, pointer, keys) or _place(chart, pointer.x, pointer.y)


def _with_names(chart: Chart, plot: Plot) -> Chart:
    """With the names that its axes leave to a neighbour or to the plot."""
    alike = (each.x.label for each in plot.charts if (each.x.low, each.x.high) == (chart.x.low, chart.x.high))
    x, y = chart.x.label or next(filter(None, alike), ""), chart.y.label or plot.y_label
    return replace(chart, x=replace(chart.x, label=x), y=replace(chart.y, label=y))


def read_across(chart: Chart, x: float, y: float, keys: Sequence[Key]) -> Reading | None:
    """The curves at `x`; of very many, those nearest to `y`."""
    lines = _lines(chart, keys)
    if not (traced := _traced(chart, keys)) and not chart.x.time:
        return None
    x = _snapped(chart, x, traced)
    entries = _curve_entries(chart, round(x)) if chart.curves else _line_entries(chart, lines, x, y, keys)
    kept = sorted(entries, key=lambda each: abs(each.height - y))[:_MOST_ENTRIES]
    heading = (" " if chart.x.time else ": ").join(filter(None, (chart.x.label, _said(chart.x, x, 7))))
    return Reading(heading, [each for each in entries if each in kept], x=x)


def stops(plot: Plot) -> list[Pointer]:
    """A pointer to the middle of each mark and bar that can be picked."""
    return [stop() for chart in plot.charts for targets in chart.targets for stop in _target_stops(chart, targets)]


def walk(chart: Chart, keys: Sequence[Key]) -> list[Stop]:
    """Where the arrow keys stop in a chart that is not over time: along its curves, then at what can be picked."""
    lines = [] if chart.bare else _traced(chart, keys)
    found: list[Stop] = [partial(Pointer, chart.name, x, _middle(chart.y)) for x in _samples(chart.x, lines).tolist()]
    for targets in chart.targets:
        if not isinstance(targets.where, Crowd):
            found += _target_stops(chart, targets, from_left=True)
    if found or (chart.bare and not chart.tells):
        return found
    drawn: Sequence[Bars | Marks] = _valued_bars(chart) or [each for each in chart.layers if isinstance(each, Marks)]
    places = sorted({place for layer in drawn for place in zip(*_centres(chart, layer), strict=True)})
    places = [(x, y) for x, y in places if math.isfinite(x + y)]
    across = ticks(replace(chart.x, ticks=None, whole=_counts(chart.x)), _SMOOTH_STOPS)
    return [partial(Pointer, chart.name, x, y) for x, y in places or [(x, _middle(chart.y)) for x, _ in across]]


def _target_stops(chart: Chart, targets: Targets, from_left: bool = False) -> list[Stop]:
    xs, ys = _centres(chart, targets.where)
    ids = range(len(xs)) if targets.ids is None else np.asarray(targets.ids).tolist()

    def stop(place: int) -> Pointer:
        tip = targets.tip(place) if targets.tip else ""
        return Pointer(chart.name, xs[place], ys[place], targets.kind, ids[place], tip)

    order = sorted(range(len(xs)), key=xs.__getitem__) if from_left else range(len(xs))
    return [partial(stop, place) for place in order if math.isfinite(xs[place] + ys[place])]


def _centres(chart: Chart, layer: Marks | Crowd | Bars) -> tuple[list[float], list[float]]:
    if isinstance(layer, Bars):
        low, high = sorted((chart.x.low, chart.x.high))
        left, right = (np.asarray(edge).clip(low, high) for edge in (layer.left, layer.right))
        layer = Marks((left + right) / 2, np.add(layer.bottom, layer.top) / 2, "")
    xs, ys = (values.ravel().tolist() for values in np.broadcast_arrays(layer.x, layer.y))
    return xs, ys


def _middle(axis: Axis) -> float:
    return math.sqrt(axis.low * axis.high) if axis.log else (axis.low + axis.high) / 2


def _said(axis: Axis, value: float, digits: int = _DIGITS) -> str:
    return axis.reads(value) if axis.reads else number(round(value) if _counts(axis) else value, digits)


def _counts(axis: Axis) -> bool:
    """One that begins half-way between whole numbers is a row of cells."""
    return axis.whole or (axis.ticks is not None and not axis.log and axis.low % 1 == 0.5)


def _measures(axis: Axis) -> bool:
    """Along one without ticks, things are only spread out."""
    return axis.reads is not None or axis.ticks is None or len(axis.ticks) > 0


def _name(chart: Chart, colour: str, keys: Sequence[Key], dashed: bool = False) -> str:
    """That of the key in this colour, or else the capital letter that is drawn in it."""
    names = [key.label for key in keys if key.colour == colour and (key.shape == "dashed") == dashed]
    names = names or [key.label for key in keys if key.shape == "dashed" and dashed]
    marks = (each for each in chart.layers if isinstance(each, Marks) and each.colour == colour)
    return next(iter(names or [each.letter for each in marks if each.letter.isupper()]), "")


def _lines(chart: Chart, keys: Sequence[Key]) -> list[tuple[str, Line]]:
    """Those that run from left to right, with their names. Nameless ones beside named ones are decoration."""
    lines = [] if chart.curves or not _measures(chart.y) else [each for each in chart.layers if isinstance(each, Line)]
    found = [
        (line.label or _name(chart, line.colour, keys, line.dashed), line)
        for line in lines
        if np.size(line.x) > 1 and (np.diff(line.x) > 0).all()
    ]
    return [each for each in found if each[0]] or [each for each in found if np.size(each[1].x) > 2]


def _bands(chart: Chart) -> list[Band]:
    return [each for each in chart.layers if isinstance(each, Band) and np.size(each.x) and not chart.curves]


def _traced(chart: Chart, keys: Sequence[Key]) -> Sequence[Line | Band]:
    """What a crosshair can read."""
    lines: Sequence[Line | Band] = [line for _, line in _lines(chart, keys)]
    return lines or _bands(chart)


def _samples(axis: Axis, lines: Sequence[Line | Band]) -> Array:
    """The lines' own positions if they count something; for smooth ones, round numbers."""
    own: Array = np.unique(np.concatenate([np.empty(0), *(np.asarray(line.x) for line in lines)]))
    low, high = sorted((axis.low, axis.high))
    if (own % 1).any() and not axis.log:
        gap = max(round_up((high - low) / _SMOOTH_STOPS, (1, 2, 5, 10)), axis.whole)
        own = gap * np.arange(math.ceil(max(own[0], low) / gap), math.floor(min(own[-1], high) / gap) + 1)
    return own[(own >= low) & (own <= high)]


def _snapped(chart: Chart, x: float, lines: Sequence[Line | Band]) -> float:
    samples = _samples(chart.x, lines)
    if chart.x.time and not len(samples):
        return round(min(max(x, chart.x.low), chart.x.high))
    return float(samples[np.abs(samples - x).argmin()]) if len(samples) else x


def _curve_entries(chart: Chart, step: int) -> list[ReadValue]:
    values = [(curve, curve.at(step)) for curve in chart.curves if not curve.hidden]
    return [
        ReadValue(curve.letter or curve.label, _said(chart.y, value), curve.colour, value, curve.aside(step))
        for curve, value in values
        if math.isfinite(value)
    ]


def _line_entries(
    chart: Chart, lines: Sequence[tuple[str, Line]], x: float, y: float, keys: Sequence[Key]
) -> list[ReadValue]:
    def height(layer: Line | Band, heights: ArrayLike) -> float:
        xs, ys = np.broadcast_arrays(layer.x, heights)
        return float(np.interp(x, xs, ys, left=np.nan, right=np.nan))

    def extent(low: float, high: float) -> str:
        ends = (low, high) if chart.y.low < chart.y.high or not chart.y.reads else (high, low)
        return " to ".join(_said(chart.y, end) for end in ends)

    spans = [(band, height(band, band.low), height(band, band.high)) for band in _bands(chart)]
    around = {band.colour: f"band {extent(low, high)}" for band, low, high in spans if low <= high}
    entries = {}
    for name, line in lines:
        if math.isfinite(value := height(line, line.y)):
            aside = "" if line.dashed else around.get(line.colour, "")
            # A line that is drawn twice, pale and then bold, is read once.
            entries[name, value] = ReadValue(name or chart.y.label, _said(chart.y, value), line.colour, value, aside)
    # Of the bands that stand alone, the topmost under the pointer.
    alone = [
        ReadValue(band.label or _name(chart, band.colour, keys), extent(low, high), band.colour)
        for band, low, high in spans
        if low <= y <= high and not chart.tells and all(line.colour != band.colour for _, line in lines)
    ]
    return [*entries.values(), *alone[-1:]]


def _mark(placed: Placed, pointer: Pointer, keys: Sequence[Key]) -> Reading | None:
    chart, at = placed.chart, placed.points(pointer.x, pointer.y)
    for layer in reversed(chart.layers):
        if isinstance(layer, Marks) and (found := placed.pick(layer, at)) is not None:
            x, y = (values[found] for values in _centres(chart, layer))
            return _place(chart, x, y, pinned=True)._replace(heading=_name(chart, layer.colour, keys))
    return None


def _valued_bars(chart: Chart) -> list[Bars]:
    """Those that stand on one line. Where the y axis runs downwards it lists rows, and the bars lie."""
    bars = [each for each in chart.layers if isinstance(each, Bars)]
    return [each for each in bars if not np.ndim(each.left if chart.y.low > chart.y.high else each.bottom)]


def _bars(chart: Chart, pointer: Pointer, keys: Sequence[Key]) -> Reading | None:
    lying = chart.y.low > chart.y.high
    along, values, at = (chart.y, chart.x, pointer.y) if lying else (chart.x, chart.y, pointer.x)
    heading, entries = "", []
    for bars in _valued_bars(chart):
        edges = (
            (bars.bottom, bars.top, bars.left, bars.right) if lying else (bars.left, bars.right, bars.bottom, bars.top)
        )
        for start, end, foot, head in np.column_stack([each.ravel() for each in np.broadcast_arrays(*edges)]).tolist():
            if start <= at < end and math.isfinite(head) and (head != foot or not foot):
                names = [name for position, name in along.ticks or () if start < position < end]
                heading = names[0] if names else f"{along.label} {_said(along, start)} to {_said(along, end)}"
                value = f"{_said(values, foot)} to " * (foot not in (0, values.low)) + _said(values, head)
                entries.append(ReadValue(_name(chart, bars.colour, keys) or values.label, value, bars.colour))
    return Reading(heading.strip(), entries[:_MOST_ENTRIES]) if entries else None


def _place(chart: Chart, x: float, y: float, pinned: bool = False) -> Reading:
    """Views pin a mark that lies beyond an axis to its end."""
    entries = []
    for axis, value, fallback in ((chart.x, x, "across"), (chart.y, y, "up")):
        if not _measures(axis):
            continue
        said = _said(axis, value, 3)
        # An axis that lists things, rather than measuring, has words at its ticks.
        if axis.ticks and not any(name.lstrip("−")[:1].isdigit() for _, name in axis.ticks):
            said = min(axis.ticks, key=lambda tick: abs(tick[0] - value))[1]
        beyond = pinned and value != 0 and value in (axis.low, axis.high)
        entries.append(ReadValue(axis.label or fallback, said, aside="or beyond" * beyond))
    return Reading(entries=entries)
