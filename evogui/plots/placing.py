"""A chart at its place on a canvas: data coordinates to canvas coordinates, and back to what the pointer picks."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from evogui.plots.canvas import Box
from evogui.plots.data import Array, Axis, Bars, Chart, Crowd, Marks, Pointer

_FAR = 30_000.0
"""Positions are kept within this distance, since rasterisers overflow or crawl on huge ones."""


def _warped(axis: Axis, values: ArrayLike) -> Array:
    """Values as they are spaced along the axis."""
    numbers: Array = np.asarray(values, np.float64)
    if axis.log:
        numbers = np.log(np.maximum(numbers, 1e-300))
    elif axis.root:
        numbers = np.copysign(np.sqrt(np.abs(numbers)), numbers)
    return numbers


def _ends(axis: Axis) -> tuple[float, float]:
    low, high = _warped(axis, (axis.low, axis.high)).tolist() if axis.log or axis.root else (axis.low, axis.high)
    return low, high


def _position(axis: Axis, values: ArrayLike, start: float, length: float) -> Array:
    low, high = _ends(axis)
    scale = length / (high - low or 1.0)
    positions: Array = np.minimum(np.maximum(_warped(axis, values) * scale + (start - low * scale), -_FAR), _FAR)
    return positions


def _value(axis: Axis, share: float) -> float:
    low, high = _ends(axis)
    warped = low + (high - low) * share
    return math.exp(min(warped, 700)) if axis.log else warped * abs(warped) if axis.root else warped


@dataclass(frozen=True)
class Placed:
    chart: Chart
    box: Box
    em: float

    def across(self, x: ArrayLike) -> Array:
        return _position(self.chart.x, x, self.box.left, self.box.width)

    def down(self, y: ArrayLike) -> Array:
        return _position(self.chart.y, y, self.box.bottom, -self.box.height)

    def x_at(self, across: float) -> float:
        return _value(self.chart.x, (across - self.box.left) / self.box.width)

    def points(self, x: ArrayLike, y: ArrayLike) -> Array:
        """With a last axis of two."""
        across, down = self.across(x), self.down(y)
        points = np.empty((*np.broadcast(across, down).shape, 2))
        points[..., 0], points[..., 1] = across, down
        return points

    def edges(self, bars: Bars) -> Array:
        """A row of left, top, right and bottom for each bar."""
        first, second = self.points(bars.left, bars.top), self.points(bars.right, bars.bottom)
        return np.concatenate([np.minimum(first, second), np.maximum(first, second)], axis=-1).reshape(-1, 4)

    def diameter(self, marks: Marks) -> float:
        unit = self.box.width / abs(self.chart.x.high - self.chart.x.low) if marks.data_sized else self.em
        return marks.size * unit

    def holds(self, across: float, down: float) -> bool:
        return self.box.inset(-self.em / 3, -self.em / 3).holds(across, down)

    def pointer(self, across: float, down: float) -> Pointer:
        """What is at a position of the canvas, which may lie outside the chart."""
        x = self.x_at(across)
        y = _value(self.chart.y, (self.box.bottom - down) / self.box.height)
        for targets in self.chart.targets:
            found = self.pick(targets.where, np.array([across, down]))
            if found is not None:
                picked = found if targets.ids is None else int(np.asarray(targets.ids)[found])
                return Pointer(self.chart.name, x, y, targets.kind, picked, targets.tip(found) if targets.tip else "")
        return Pointer(self.chart.name, x, y)

    def pick(self, where: Marks | Crowd | Bars, at: Array) -> int | None:
        """The one within reach of a position of the canvas."""
        reach = 0.7 * self.em
        if isinstance(where, Bars):
            edges = self.edges(where)
            distances = np.hypot(*(np.clip(at, edges[:, :2], edges[:, 2:]) - at).T)
            reach = 1.0
        elif isinstance(where, Marks):
            distances = np.hypot(*(self.points(where.x, where.y).reshape(-1, 2) - at).T)
            reach = max(reach, 0.6 * self.diameter(where))
        else:
            points = self.points(where.x, np.atleast_2d(where.y)) - at
            starts, spans = points[:, :-1], np.diff(points, axis=1)
            along = np.clip(-(starts * spans).sum(-1) / np.maximum((spans**2).sum(-1), 1e-9), 0, 1)
            distances = np.fmin.reduce(np.linalg.norm(starts + along[..., None] * spans, axis=-1), 1, initial=np.inf)
        return int(np.nanargmin(distances)) if (distances <= reach).any() else None
