"""Draws readouts over a plot: the crosshair, a box at the pointer, and small tags in the charts linked to it."""

import math
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evogui.plots.axes import LINE, SMALL
from evogui.plots.canvas import Box, Canvas, Font, printable, shortened
from evogui.plots.data import Marks
from evogui.plots.layers import draw_symbols
from evogui.plots.placing import Placed
from evogui.plots.reading import Reading, ReadValue
from evogui.theme import Theme

# In ems.
_PADDING = 0.45
_SWATCH = 0.95
_GAP = 0.6
_HINT = 0.76


class _Words(NamedTuple):
    text: str
    font: Font
    colour: str


def draw_ring(canvas: Canvas, at: tuple[float, float], theme: Theme, em: float) -> None:
    """Where the keyboard is."""
    draw_symbols(canvas, np.array([at]), Marks(0, 0, theme.text, alpha=0, outline=theme.text), 1.4 * em)


def draw_crosshair(canvas: Canvas, placed: Placed, readout: Reading, theme: Theme) -> None:
    if readout.x is None:
        return
    box, x = placed.box, float(placed.across(readout.x))
    canvas.boxes(np.array([[x, box.top, x + max(placed.em / 14, 1), box.bottom]]), theme.text, 0.5)
    for entry, y in _dotted(placed, readout):
        draw_symbols(canvas, np.array([[x, y]]), Marks(0, 0, entry.colour, outline=theme.surface), 0.66 * placed.em)


def draw_tags(canvas: Canvas, placed: Placed, readout: Reading, theme: Theme) -> list[Box]:
    """Each value beside its dot, moved apart as far as they need. Returns their places."""
    font, box, em = Font(0.82 * placed.em, True), placed.box, placed.em
    height = 1.25 * font.size
    dotted = sorted(_dotted(placed, readout), key=lambda each: each[1])[: max(int(box.height / height), 1)]
    if readout.x is None or not dotted:
        return []
    x, floor = float(placed.across(readout.x)), box.top
    widest = max(canvas.text_width(entry.value, font) for entry, _ in dotted) + 0.4 * em
    left = x + 0.5 * em if x + 0.5 * em + widest <= box.right else x - 0.5 * em - widest
    tags = []
    for place, (entry, y) in enumerate(dotted):
        top = max(floor, min(y - height, box.bottom - height * (len(dotted) - place)))
        floor = top + height
        tags.append(Box(left, top, left + widest, floor))
        canvas.boxes(np.array(tags[-1:]), theme.surface, 0.85)
        canvas.text(left + 0.2 * em, top + height / 2, entry.value, theme.ink(entry.colour), font)
    return tags


def draw_readout(
    canvas: Canvas,
    readout: Reading,
    hint: str,
    at: tuple[float, float],
    within: Box,
    tags: Sequence[Box],
    theme: Theme,
    em: float,
) -> None:
    """A box beside the point `at`, on whichever side has room and hides fewest of the `tags`."""
    plain, bold, small = Font(SMALL * em), Font(SMALL * em, True), Font(_HINT * em)
    room, entries = within.width - 2 * _PADDING * em, readout.entries
    letters = max(min(int(room / (0.56 * plain.size)), 46), 8)
    above = [_Words(readout.heading, bold, theme.text)] * bool(readout.heading)
    below = [
        _Words(part, plain, theme.text) for line in readout.tip.splitlines() for part in textwrap.wrap(line, letters)
    ]
    below += [_Words(line, small, theme.muted) for line in hint.splitlines()]
    indent = _SWATCH * em * any(entry.colour for entry in entries)
    labels, values, asides = (
        max((canvas.text_width(printable(text), font) + _GAP * em for text in texts if text), default=0)
        for texts, font in (
            ([entry.label for entry in entries], plain),
            ([entry.value for entry in entries], bold),
            ([entry.aside for entry in entries], plain),
        )
    )
    labels = min(labels, max(room - indent - values - asides, 0))
    widths = [canvas.text_width(printable(text), font) for text, font, _ in (*above, *below)]
    width = min(max([indent + labels + values + asides - _GAP * em, *widths]), room)
    height = LINE * (plain.size * len(entries) + sum(font.size for _, font, _ in (*above, *below)))
    box = _beside(at, width + 2 * _PADDING * em, height + 1.2 * _PADDING * em, within, tags, em)
    canvas.boxes(np.array([box]), theme.faded(theme.muted, 0.55))
    canvas.boxes(np.array([box.inset(1, 1)]), theme.surface)
    left, y = box.left + _PADDING * em, box.top + 0.6 * _PADDING * em
    rows: list[ReadValue | _Words] = [*above, *entries, *below]
    for row in rows:
        pitch = LINE * (plain if isinstance(row, ReadValue) else row.font).size
        middle, y = y + pitch / 2, y + pitch
        if isinstance(row, _Words):
            canvas.text(left, middle, shortened(canvas, row.text, row.font, width + 1), row.colour, row.font)
            continue
        if row.colour:
            draw_symbols(canvas, np.array([[left + 0.3 * em, middle]]), Marks(0, 0, row.colour), 0.6 * em)
        end = left + indent + labels + values
        canvas.text(left + indent, middle, shortened(canvas, row.label, plain, labels), theme.muted, plain)
        canvas.text(end - _GAP * em, middle, row.value, theme.text, bold, "right")
        canvas.text(end, middle, row.aside, theme.muted, plain)


def draw_show_all(canvas: Canvas, within: Box, theme: Theme, em: float) -> Box:
    """The way back from a zoom, in the corner beside the axis's name. Returns its place."""
    font, label = Font(0.82 * em, True), "Show all"
    left, bottom = within.left + 0.4 * em, within.bottom - 0.2 * em
    box = Box(left, bottom - 1.3 * em, left + canvas.text_width(label, font) + em, bottom)
    canvas.boxes(np.array([box]), theme.faded(theme.accent, 0.16))
    canvas.text(box.left + 0.5 * em, (box.top + box.bottom) / 2, label, theme.ink(theme.accent), font)
    return box


def _beside(at: tuple[float, float], width: float, height: float, within: Box, tags: Sequence[Box], em: float) -> Box:
    x, y = at
    above, below, aside = y - 1.2 * em - height, y + 1.2 * em, 1.2 * em + max((tag.width for tag in tags), default=0)
    lefts = (x + 1.2 * em, x - 1.2 * em - width, x + aside, x - aside - width)
    fitting = [left for left in lefts if within.left <= left <= within.right - width]
    corners = [(left, top) for top in (y - height / 2, above, below) for left in fitting]
    # If it fits on neither side, it goes above or below.
    middle = min(max(x - width / 2, within.left), within.right - width)
    corners = corners or [(middle, below if y < (within.top + within.bottom) / 2 else above)]
    corners = [(left, max(min(top, within.bottom - height), within.top)) for left, top in corners]
    places = [Box(left, top, left + width, top + height) for left, top in corners]
    return min(places, key=lambda place: sum(map(place.overlaps, tags)))


def _dotted(placed: Placed, readout: Reading) -> list[tuple[ReadValue, float]]:
    """The entries whose curves are inside the chart there, with their places on the canvas."""
    found = [(entry, float(placed.down(entry.height))) for entry in readout.entries if math.isfinite(entry.height)]
    return [(entry, y) for entry, y in found if placed.box.top - 1 <= y <= placed.box.bottom + 1]
