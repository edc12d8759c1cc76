"""Lays a plot out and draws it, on any canvas."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evogui.plots.axes import LINE, SMALL, depth, draw_axes, draw_y_label, left_margin, named, scale_of
from evogui.plots.canvas import Box, Canvas, Font, fitting, printable, squeezed
from evogui.plots.data import Axis, Chart, Key, Marks, Plot
from evogui.plots.layers import LINE_UNIT, draw_layers, draw_symbols
from evogui.plots.placing import Placed
from evogui.theme import Theme

# In ems.
_SWATCH = 1.6
_KEY_GAP = 0.8
_UNDER_LEGEND = 0.5
"""For what overhangs a chart that has no heading."""
_NOTE_ROOM = 11.0
"""A legend moves up beside the title if it leaves this much for the note, and enough for the note's first part."""
PADDING = (0.9, 0.55)
_MOST_CROWDED = 0.68


class Room(NamedTuple):
    """Where a backdrop has left room for the contents."""

    heading: Box
    charts: Sequence[Box | None]
    """None where there is no room."""
    keys: Sequence[tuple[Key, Box]]


def draw_plot(canvas: Canvas, plot: Plot, box: Box, theme: Theme, em: float) -> None:
    """Draw within `box`, with type of size `em`."""
    draw_contents(canvas, plot, draw_backdrop(canvas, plot, box, theme, em), theme, em)


def crowding(plot: Plot, room: tuple[float, float]) -> float:
    """By what factor type had better shrink, for a plot of many time charts in so many ems."""
    if not plot.curves:
        return 1.0
    width = 3 + 10.5 * max(len(row) for row in plot.rows)
    height = 6.5 + sum(5.2 + 1.2 * _headed(row[0]) for row in plot.rows)
    return max(min(room[0] / width, room[1] / height, 1.0), _MOST_CROWDED)


def backdrop_of(plot: Plot) -> object:
    """All of a plot that `draw_backdrop` looks at. While it stays equal, the backdrop need not be drawn again."""
    rows = [
        [(each.x, each.y, each.width, each.height, each.bare, each.square, _headed(each), each.still) for each in row]
        for row in plot.rows
    ]
    return plot.title, plot.keys, plot.y_label, rows, _lead_of_note(plot)


def _lead_of_note(plot: Plot) -> str:
    """Its first part, with all numbers alike, so that the legend stays put while they change."""
    return re.sub(r"[\d.,]+", "88.8", printable(plot.note).partition(" · ")[0])


def draw_backdrop(canvas: Canvas, plot: Plot, box: Box, theme: Theme, em: float, corner: float = 0.0) -> Room:
    """Draw the legend, the axes and the still layers. The heading keeps `corner` free at its right."""
    box = box.inset(PADDING[0] * em, PADDING[1] * em)
    heading = Box(box.left, box.top, box.right - corner, box.top + 1.5 * em)
    box = box._replace(top=box.top + 1.65 * em * bool(plot.title))
    keys, legend = plot.keys, box
    legend_left = heading.right - sum(_key_length(canvas, key.label, em) + _KEY_GAP * em for key in keys)
    note_room = max(_NOTE_ROOM * em, canvas.text_width(_lead_of_note(plot), Font(SMALL * em)) + em)
    if plot.title and legend_left - heading.left > canvas.text_width(plot.title, _title_font(em)) + note_room:
        legend = heading._replace(left=legend_left, top=heading.top + 0.12 * em)
        draw_legend(canvas, keys, legend, theme, em)
        heading = heading._replace(right=legend_left)
    else:
        gap = _UNDER_LEGEND * em * bool(keys and any(not (each.bare or _headed(each)) for each in plot.charts[:1]))
        box = box._replace(top=box.top + draw_legend(canvas, keys, legend, theme, em) + gap)
    plot = _with_scales(plot)
    if plot.y_label:
        shared = Axis(plot.y_label, 0, 1, log=_shared_scale(plot) == "log", root=_shared_scale(plot) == "√")
        draw_y_label(canvas, shared, box.left, box.inset(0, 0.9 * em), theme, em)
        box = box._replace(left=box.left + LINE * em)
    places = _place(canvas, plot.rows, box, em)
    for chart, (inner, left) in zip(plot.charts, places, strict=True):
        if inner:
            placed = Placed(chart, inner, em)
            if not chart.bare:
                draw_axes(canvas, placed, left, theme)
            draw_layers(canvas, placed, chart.still, theme)
    return Room(heading, [inner for inner, _ in places], _key_places(canvas, keys, legend, em))


def _shared_scale(plot: Plot) -> str:
    """The one that the plot's own name for its value axes says, if they all have it."""
    scales = {scale_of(chart.y) for chart in plot.charts}
    return scales.pop() if plot.y_label and len(scales) == 1 else ""


def _with_scales(plot: Plot) -> Plot:
    said = _shared_scale(plot)
    rows = [[replace(each, x=named(each.x), y=each.y if said else named(each.y)) for each in row] for row in plot.rows]
    return replace(plot, rows=rows)


def _key_places(canvas: Canvas, keys: Sequence[Key], legend: Box, em: float) -> list[tuple[Key, Box]]:
    places = []
    for key, (fitted, across, down) in zip(keys, flow_legend(canvas, keys, legend.width, em)[0], strict=True):
        left, top = legend.left + across, legend.top + down - LINE * em / 2
        places.append((key, Box(left, top, left + _key_length(canvas, fitted.label, em), top + LINE * em)))
    return places


def draw_contents(canvas: Canvas, plot: Plot, room: Room, theme: Theme, em: float) -> list[Placed]:
    """Draw the headings and the layers over a backdrop."""
    if plot.title:
        _draw_heading(canvas, plot.title, plot.note, room.heading, _title_font(em), theme, em)
    placed = [Placed(chart, inner, em) for chart, inner in zip(plot.charts, room.charts, strict=True) if inner]
    for each in placed:
        if _headed(each.chart):
            line = Box(each.box.left, each.box.top - 1.75 * em, each.box.right + 0.6 * em, each.box.top)
            _draw_heading(canvas, each.chart.title, each.chart.note, line, Font(SMALL * em, True), theme, em)
        draw_layers(canvas, each, each.chart.layers, theme)
    return placed


def _headed(chart: Chart) -> bool:
    return bool(chart.title or chart.note)


def _title_font(em: float) -> Font:
    return Font(1.08 * em, True)


def _key_length(canvas: Canvas, label: str, em: float) -> float:
    return _SWATCH * em + canvas.text_width(printable(label), Font(SMALL * em))


def split(start: float, length: float, shares: Sequence[float], gap: float) -> list[tuple[float, float]]:
    """The ends of consecutive parts of a length."""
    unit = (length - gap * (len(shares) - 1)) / (sum(shares) or 1)
    starts = [start + unit * sum(shares[:index]) + gap * index for index in range(len(shares))]
    return [(first, first + unit * share) for first, share in zip(starts, shares, strict=True)]


def draw_legend(canvas: Canvas, keys: Sequence[Key], box: Box, theme: Theme, em: float) -> float:
    """Draw from the top left of `box`, wrapping as needed, and return the height used."""
    places, height = flow_legend(canvas, keys, box.width, em)
    for own, across, down in places:
        key = replace(own, colour=theme.faded(own.colour, 0.25)) if own.hidden else own
        x, y = box.left + across, box.top + down
        font = fitting(canvas, key.label, Font(SMALL * em), box.width - _SWATCH * em)
        centre = np.array([[x + 0.6 * em, y]])
        if key.shape == "line" or key.shape == "dashed":
            ends = centre + np.array([[-0.6 * em, 0], [0.6 * em, 0]])
            dashed = key.shape == "dashed"
            canvas.lines(ends[None], key.colour, (1.2 if dashed else 2.4) * em * LINE_UNIT, dashed=dashed)
        elif key.shape == "bar":
            canvas.boxes(np.array([[x, y - 0.35 * em, x + 1.2 * em, y + 0.35 * em]]), key.colour)
        else:
            style = Marks(0, 0, key.colour, key.shape, letter=key.letter)
            draw_symbols(canvas, centre, style, (1.2 if key.letter else 0.8) * em)
        canvas.text(x + _SWATCH * em, y, key.label, theme.text if key.letter else theme.muted, font)
        if key.hidden:
            stroke = [x + _SWATCH * em, y + 0.05 * em, x + _key_length(canvas, key.label, em), y + 0.15 * em]
            canvas.boxes(np.array([stroke]), theme.muted)
    return height


def flow_legend(
    canvas: Canvas, keys: Sequence[Key], width: float, em: float
) -> tuple[list[tuple[Key, float, float]], float]:
    """Each key with its offset, and the legend's height."""
    font, places = Font(SMALL * em), []
    x, y = 0.0, 0.0
    for key in keys:
        label, _ = squeezed(canvas, key.label, font, width - _SWATCH * em)
        length = _key_length(canvas, label, em)
        if x and x + length > width:
            x, y = 0.0, y + LINE * em
        places.append((replace(key, label=label), x, y + LINE * em / 2))
        x += length + _KEY_GAP * em
    return places, y + LINE * em if keys else 0.0


def _draw_heading(canvas: Canvas, title: str, note: str, line: Box, font: Font, theme: Theme, em: float) -> None:
    small, y = Font(SMALL * em), (line.top + line.bottom) / 2
    title, font = squeezed(canvas, title, font, line.width)
    canvas.text(line.left, y, title, theme.text, font)
    x = line.left + canvas.text_width(title, font) + 0.7 * em * bool(title)
    # A note that does not fit loses whole parts, from the end. Its first is tried in smaller type.
    parts = printable(note).split(" · ")
    small = fitting(canvas, parts[0], small, line.right - x)
    while parts and canvas.text_width(" · ".join(parts), small) > line.right - x:
        parts.pop()
    note = " · ".join(parts)
    if note:
        canvas.text(x, y + 0.365 * (font.size - small.size), note, theme.muted, small)


def _place(canvas: Canvas, rows: Sequence[Sequence[Chart]], box: Box, em: float) -> list[tuple[Box | None, float]]:
    """Each chart's inner box, and the left edge of its cell. Charts of a column or a row line up."""
    above = [em * max(1.8 if _headed(chart) else 0.2 if chart.bare else 0.65 for chart in row) for row in rows]
    below = [em * max(depth(chart) for chart in row) for row in rows]
    spans = split(0, box.height - sum(above) - sum(below), [row[0].height for row in rows], 0)
    margins: dict[int, float] = {}
    for row, (start, end) in zip(rows, spans, strict=True):
        for column, chart in enumerate(row):
            margins[column] = max(margins.get(column, 0), left_margin(canvas, chart, end - start, em))
    placed: list[tuple[Box | None, float]] = []
    top = box.top
    for row, (start, end), over, under in zip(rows, spans, above, below, strict=True):
        top += over
        cells = split(box.left, box.width, [chart.width for chart in row], em * (1.8 if row[0].bare else 0.6))
        for column, (chart, (left, right)) in enumerate(zip(row, cells, strict=True)):
            inner = Box(left, top, right, top + end - start)
            if not chart.bare:
                inner = inner._replace(left=left + margins[column], right=right - 0.6 * em)
            if min(inner.width, inner.height) >= 2:
                fitted = _squared(chart, inner) if chart.square else inner
                placed.append((Box(*map(round, fitted)), left + fitted.left - inner.left))
            else:
                placed.append((None, left))
        top += end - start + under
    return placed


def _squared(chart: Chart, box: Box) -> Box:
    across, down = abs(chart.x.high - chart.x.low), abs(chart.y.high - chart.y.low)
    unit = min(box.width / across, box.height / down)
    return box.inset((box.width - unit * across) / 2, (box.height - unit * down) / 2)
