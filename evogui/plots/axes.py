"""Draws a chart's axes, and says how much room they need."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from evogui.plots.canvas import Box, Canvas, Font, fitting, shortened
from evogui.plots.data import Axis, Chart
from evogui.plots.placing import Placed
from evogui.plots.scales import number, ticks
from evogui.theme import Theme, mix

SMALL = 0.88
"""The size of numbers, axis names and legends, in ems."""
LINE = 1.35
"""The height of a line of them."""


def depth(chart: Chart) -> float:
    return 0.1 if chart.bare else max(0.15 + 1.25 * chart.x.numbered + 1.2 * bool(chart.x.label), 0.55)


def left_margin(canvas: Canvas, chart: Chart, height: float, em: float) -> float:
    if chart.bare:
        return 0.0
    # Room for three digits at least, so that the chart stays put when its numbers change.
    labels = ["0.00", *(label for _, label in ticks(chart.y, _y_gaps(height, em)))] if chart.y.numbered else [""]
    widest = max(canvas.text_width(label, Font(SMALL * em)) for label in labels)
    return widest + em * (0.4 + LINE * bool(chart.y.label))


def _y_gaps(height: float, em: float) -> float:
    return min(height / (1.55 * em), 2.5 + height / (5 * em))


def scale_of(axis: Axis) -> str:
    """Empty if it is linear."""
    return "log" if axis.log else "√" * axis.root


def named(axis: Axis) -> Axis:
    """One that has no name still has to say that its scale is not linear."""
    scale = scale_of(axis)
    return replace(axis, label=f"{scale} scale") if scale and axis.numbered and not axis.label else axis


def _name(canvas: Canvas, axis: Axis, font: Font, room: float) -> tuple[str, Font]:
    """However little room there is, it says that a scale is not linear."""
    scale = scale_of(axis)
    if axis.label == f"{scale} scale":
        return axis.label if canvas.text_width(axis.label, font) <= room else scale, font
    if axis.root and canvas.text_width(f"{axis.label} ({scale} scale)", font) <= room:
        scale += " scale"
    ending = f" ({scale})" * bool(scale)
    font = fitting(canvas, axis.label + ending, font, room)
    name = shortened(canvas, axis.label, font, room - canvas.text_width(ending, font))
    return (name + ending).strip(), font


def draw_y_label(canvas: Canvas, axis: Axis, left: float, beside: Box, theme: Theme, em: float) -> None:
    label, font = _name(canvas, axis, Font(SMALL * em), beside.height + 1.5 * em)
    canvas.text(left + 0.45 * em, (beside.top + beside.bottom) / 2, label, theme.muted, font, upright=True)


def draw_axes(canvas: Canvas, placed: Placed, left: float, theme: Theme) -> None:
    chart, box, em = placed.chart, placed.box, placed.em
    font = Font(SMALL * em)
    y_ticks = ticks(chart.y, _y_gaps(box.height, em))
    downs = placed.down([value for value, _ in y_ticks]).round().tolist()
    canvas.boxes(np.array([[box.left, y, box.right, y + 1] for y in downs]).reshape(-1, 4), theme.grid)
    if chart.y.numbered:
        for y, label in _apart([(y, label) for y, (_, label) in zip(downs, y_ticks, strict=True)], 1.05 * font.size):
            canvas.text(box.left - 0.4 * em, y, label, theme.muted, font, "right")
    widest = canvas.text_width(number(max(chart.x.high, 1)), font) if chart.x.time else 0
    x_ticks = ticks(chart.x, min(8.0, box.width / max(3.4 * em, widest + em)))
    acrosses = placed.across([value for value, _ in x_ticks]).round().tolist()
    strokes = [[x, box.bottom, x + 1, box.bottom + 0.3 * em] for x in acrosses]
    baseline = [box.left, box.bottom, box.right + 1, box.bottom + 1]
    canvas.boxes(np.array([baseline, *strokes]), mix(theme.border, theme.muted, 0.35))
    if chart.x.numbered:
        _draw_x_numbers(canvas, placed, [(x, label) for x, (_, label) in zip(acrosses, x_ticks, strict=True)], theme)
    if chart.x.label:
        label, font = _name(canvas, chart.x, font, box.width + 2 * em)
        y = box.bottom + em * (0.85 + 1.2 * chart.x.numbered)
        canvas.text((box.left + box.right) / 2, y, label, theme.muted, font, "centre")
    if chart.y.label:
        draw_y_label(canvas, chart.y, left, box, theme, em)


def _apart(labels: list[tuple[float, str]], least: float) -> list[tuple[float, str]]:
    """Those of a y axis that do not touch: both ends if they can, and then any others."""
    kept: list[tuple[float, str]] = []
    for y, label in (*labels[-1:], *labels[:-1]):
        if all(abs(y - other) >= least for other, _ in kept):
            kept.append((y, label))
    return sorted(kept, reverse=True)


def _draw_x_numbers(canvas: Canvas, placed: Placed, labels: list[tuple[float, str]], theme: Theme) -> None:
    """Every number, or every second or third if they would touch, counting from the right."""
    font, em = Font(SMALL * placed.em), placed.em
    numbers = []
    for x, label in sorted(labels, reverse=True):
        half = canvas.text_width(label, font) / 2
        numbers.append((min(x, placed.box.right + 1.2 * em - half), half, label))
    for stride in range(1, len(numbers) + 1):
        shown = numbers[::stride]
        if all(right[0] - right[1] - left[0] - left[1] > 0.6 * em for right, left in pairwise(shown)):
            for x, _, label in shown:
                canvas.text(x, placed.box.bottom + 0.9 * em, label, theme.muted, font, "centre")
            return
