"""Stretches of time: how gestures change them, and value axes that fit what is in one."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from evogui.plots.data import Area, Array, Axis, Band, Bars, Chart, Crowd, Image, Layer, Line, Plot, Span
from evogui.plots.scales import round_up

FEWEST_STEPS = 4
Interval = tuple[float, float]
"""A span before it is rounded to steps, in which small gestures add up."""


def confined(stretch: Interval, end: float) -> Interval | None:
    """Moved and widened as little as it takes to lie between 0 and `end`. None if it holds all of that."""
    length = max(stretch[1] - stretch[0], FEWEST_STEPS)
    low = min(max((sum(stretch) - length) / 2, 0), end - length)
    return None if length >= end else (low, low + length)


def zoomed(stretch: Interval, factor: float, about: float) -> Interval:
    """Magnified so many times, with the step `about` staying where it is."""
    factor = min(factor, (stretch[1] - stretch[0]) / FEWEST_STEPS)
    return about + (stretch[0] - about) / factor, about + (stretch[1] - about) / factor


def values_in(span: Span, layers: Iterable[Layer]) -> Array:
    """The finite heights of the curves and bands over a span."""
    found = [np.empty(0)]
    for layer in layers:
        if isinstance(layer, Line | Crowd | Band):
            for heights in (layer.low, layer.high) if isinstance(layer, Band) else (layer.y,):
                x, y = np.broadcast_arrays(layer.x, heights)
                found.append(y[(x >= span[0]) & (x <= span[1])])
    values = np.concatenate(found)
    return values[np.isfinite(values)]


def fitted(label: str, values: Array, log: bool, from_zero: bool = False) -> Axis:
    """Round ends just beyond the values. A logarithmic axis holds the positive ones."""
    values = values[values > 0].clip(1e-30, 1e30) if log else np.append(values, [0.0] * from_zero)
    if not len(values):
        return Axis(label, 1, 10, log=True) if log else Axis(label, 0, 1)
    low, high = float(values.min()), float(values.max())
    if log and high > 3 * low:
        ladder = (1, 2, 5, 10) if high > 30 * low else (1, 1.5, 2, 3, 4, 5, 7, 10)
        bottom = 1 / round_up(1 / low, [10 / rung for rung in reversed(ladder)])
        return Axis(label, float(f"{bottom:.2g}"), round_up(high, ladder), log=True)
    spread = high - low if high - low > 1e-4 * abs(high) else 0.2 * abs(high) or 1
    unit = round_up(spread / 8, (1, 2, 5, 10))
    bottom, top = math.floor(low / unit - 0.2) * unit, math.ceil(high / unit + 0.2) * unit
    return Axis(label, max(bottom, low / 2 if log else 0) if low >= 0 else bottom, top, log=log)


def narrowed(plot: Plot, span: Span | None) -> Plot:
    """With its time charts cut to a span, unless they were made for it. Value axes with their own ticks stay."""
    if span is None:
        return plot
    return replace(plot, rows=[[_narrowed(chart, span) for chart in row] for row in plot.rows])


def _narrowed(chart: Chart, span: Span) -> Chart:
    if not chart.x.time or (chart.x.low, chart.x.high) == span:
        return chart
    y, values = chart.y, values_in(span, chart.layers)
    if len(values) and y.ticks is None and y.low < y.high and not y.root and not _has_fills(chart.layers):
        fit = fitted(y.label, values, y.log)
        y = replace(y, low=fit.low, high=fit.high)
    return replace(chart, x=replace(chart.x, low=span[0], high=span[1], ticks=None), y=y)


def _has_fills(layers: Sequence[Layer]) -> bool:
    return any(
        isinstance(layer, Area | Bars | Image) or (isinstance(layer, Band) and layer.alpha > 0.5) for layer in layers
    )
