"""Draws what is inside a chart."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from evogui.plots.canvas import Box, Canvas, Font, printable, shortened, squeezed
from evogui.plots.data import Align, Area, Array, Band, Bars, Crowd, Image, Layer, Line, Marks, Rule, Text
from evogui.plots.placing import Placed
from evogui.plots.symbols import Symbol
from evogui.theme import Theme, readable_on

LINE_UNIT = 1 / 12
"""A line of width 1, in ems."""
_MOST_LABELS = 5
_LANES = 12
"""How many lines down from the top a vertical rule's label may go."""


def draw_symbols(canvas: Canvas, centres: Array, marks: Marks, diameter: float) -> None:
    """Draw in the style of `marks` at positions of the canvas."""
    if len(centres):
        canvas.symbols(
            centres, Symbol(marks.shape, max(round(diameter, 1), 1.0), marks.colour, marks.alpha, marks.outline)
        )
    if marks.letter and diameter >= 9:
        for x, y in centres.tolist():
            canvas.text(x, y, marks.letter, readable_on(marks.colour), Font(0.66 * diameter, True), "centre")


def draw_layers(canvas: Canvas, placed: Placed, layers: Sequence[Layer], theme: Theme) -> None:
    """In order. The labels of rules cover everything but the marks that end the list."""
    layers = _side_by_side(placed, layers)
    covered = max((index + 1 for index, layer in enumerate(layers) if not isinstance(layer, Marks)), default=0)
    for clipped, group in groupby(layers[:covered], lambda layer: not isinstance(layer, Marks | Text)):
        canvas.clip(placed.box.inset(-1, -1) if clipped else None)
        for layer in group:
            _draw_layer(canvas, placed, layer)
    canvas.clip(None)
    _label_rules(canvas, placed, layers, theme)
    for layer in layers[covered:]:
        _draw_layer(canvas, placed, layer)


def _side_by_side(placed: Placed, layers: Sequence[Layer]) -> list[Layer]:
    """Marks that give way keep off the y axis's numbers, and move towards the middle until they are clear."""
    moved, taken, middle = list(layers), list[Array](), (placed.box.left + placed.box.right) / 2
    giving = [(index, layer) for index, layer in enumerate(layers) if isinstance(layer, Marks) and layer.gives_way]
    # The outermost first, so that none overtakes another.
    for index, layer in sorted(giving, key=lambda each: -abs(placed.points(each[1].x, each[1].y)[0] - middle)):
        if placed.holds(*(at := placed.points(layer.x, layer.y))):
            diameter = placed.diameter(layer)
            at[0] = max(at[0], placed.box.left + diameter / 3)
            stride = np.array([np.copysign(placed.em / 4, middle - at[0]), 0])
            while any(np.hypot(*(at - other)) < 0.95 * diameter for other in taken):
                at = at + stride
            moved[index] = replace(layer, x=placed.x_at(at[0]))
            taken.append(at)
    return moved


def _draw_layer(canvas: Canvas, placed: Placed, layer: Layer) -> None:
    box, em = placed.box, placed.em
    match layer:
        case Line():
            curve = placed.points(layer.x, layer.y).reshape(1, -1, 2)
            if curve.shape[1] > 1:
                canvas.lines(curve, layer.colour, layer.width * em * LINE_UNIT, dashed=layer.dashed)
        case Crowd():
            curves = placed.points(layer.x, np.atleast_2d(layer.y))
            if len(curves) and curves.shape[1] > 1:
                canvas.lines(curves, layer.colour, layer.width * em * LINE_UNIT, layer.alpha)
        case Band():
            sides = np.hstack([placed.points(layer.x, layer.low), placed.points(layer.x, layer.high)])
            for run in _unbroken(sides):
                outline = np.vstack([run[:, :2], run[::-1, 2:]])
                canvas.polygons(outline[None], layer.colour, layer.alpha, smooth=False)
        case Area():
            canvas.polygons(placed.points(layer.x, layer.y)[None], layer.colour, layer.alpha, smooth=False)
        case Bars():
            edges = placed.edges(layer)
            canvas.boxes(edges[(edges[:, 2:] > edges[:, :2]).all(axis=1)], layer.colour, layer.alpha)
        case Marks():
            centres = placed.points(layer.x, layer.y).reshape(-1, 2)
            limits = box.inset(-0.5, -0.5)
            inside = ((centres >= limits[:2]) & (centres <= limits[2:])).all(axis=1)
            draw_symbols(canvas, centres[inside] - (0, layer.lift * em), layer, placed.diameter(layer))
        case Image():
            edges = placed.edges(Bars(layer.left, layer.right, layer.bottom, layer.top, ""))
            canvas.image(layer.pixels, Box(*edges[0].tolist()), layer.smooth)
        case Text():
            x, y = placed.points(layer.x, layer.y).tolist()
            text, font = squeezed(canvas, layer.text, Font(layer.size * em, layer.bold), box.width + em)
            x, y = x + layer.shift[0] * em, y - layer.shift[1] * em
            canvas.text(x, y, text, layer.colour, font, layer.align)
        case Rule():
            canvas.lines(_ends(placed, layer)[None], layer.colour, 1.1 * em * LINE_UNIT, dashed=layer.dashed)


def _unbroken(rows: Array) -> list[Array]:
    """The stretches of two or more rows without NaN."""
    gaps = np.flatnonzero(np.isnan(rows).any(axis=1)).tolist()
    runs = [rows[start + 1 : end] for start, end in zip([-1, *gaps], [*gaps, len(rows)], strict=True)]
    return [run for run in runs if len(run) > 1]


def _ends(placed: Placed, rule: Rule) -> Array:
    box = placed.box
    if rule.vertical:
        x = float(placed.across(rule.value))
        return np.array([[x, box.top], [x, box.bottom]])
    y = float(placed.down(rule.value))
    return np.array([[box.left, y], [box.right, y]])


def _label_rules(canvas: Canvas, placed: Placed, layers: Sequence[Layer], theme: Theme) -> None:
    """Give each label the free place beside its rule that covers least of the lines, or none."""
    rules = [layer for layer in layers if isinstance(layer, Rule) and layer.label]
    if not rules:
        return
    font, every = Font(0.85 * placed.em), [*placed.chart.still, *layers]
    pieces = _pieces(canvas, placed, every)
    walls = placed.across([each.value for each in every if isinstance(each, Rule) and each.vertical]).tolist()
    pitch, gap = 1.25 * font.size, 0.25 * font.size
    taken: list[Box] = []
    for rule in reversed(rules):
        offers = [
            (place, lines)
            for place, lines in _label_places(canvas, placed, rule, font, walls * rule.optional)
            if not any(place.overlaps(other) for other in taken)
        ]
        if not offers or len(taken) == _MOST_LABELS:
            continue
        edges = np.array([place for place, _ in offers])[:, None]
        covered = ((edges[..., :2] < pieces[:, 2:]) & (pieces[:, :2] < edges[..., 2:])).all(axis=2).sum(axis=1)
        if rule.optional and covered.min():
            continue
        place, lines = offers[int(covered.argmin())]
        taken.append(place.inset(-gap, 0.01))
        canvas.boxes(np.array([place]), theme.surface, 0.85 if covered.min() == 0 else 0.6)
        align: Align = "right" if rule.vertical and place.right <= placed.across(rule.value) else "left"
        x = place.right - gap if align == "right" else place.left + gap
        for row, line in enumerate(lines):
            canvas.text(x, place.top + (row + 0.5) * pitch, line, theme.ink(rule.colour), font, align)


def _pieces(canvas: Canvas, placed: Placed, layers: Sequence[Layer]) -> Array:
    """The box round each piece of each line, each rule and each text."""
    curves = [placed.points(each.x, each.y).reshape(-1, 2) for each in layers if isinstance(each, Line)]
    boxes = [
        np.hstack([np.minimum(curve[:-1], curve[1:]) - 2, np.maximum(curve[:-1], curve[1:]) + 2]) for curve in curves
    ]
    for layer in layers:
        if isinstance(layer, Rule) and placed.holds(*(ends := _ends(placed, layer))[0].tolist()):
            boxes.append(ends.reshape(1, 4))
        elif isinstance(layer, Text):
            x, y = placed.points(layer.x, layer.y) + placed.em * np.multiply(layer.shift, (1, -1))
            font = Font(layer.size * placed.em, layer.bold)
            width = canvas.text_width(printable(layer.text), font)
            left = x - width * {"left": 0, "centre": 0.5, "right": 1}[layer.align]
            boxes.append(np.array([[left, y - font.size / 2, left + width, y + font.size / 2]]))
    return np.concatenate([np.empty((0, 4)), *boxes])


def _label_places(
    canvas: Canvas, placed: Placed, rule: Rule, font: Font, walls: Sequence[float]
) -> list[tuple[Box, list[str]]]:
    """Where a label fits without reaching across any of `walls`, and its lines there; the best first."""
    box, pitch, gap = placed.box, 1.25 * font.size, 0.25 * font.size
    x, y = _ends(placed, rule)[0].tolist()
    if not placed.holds(x, y):
        return []
    # Words that begin near another rule would be read as that one's.
    box = box._replace(
        left=max([box.left, *(wall + 4 * placed.em for wall in walls if wall < x - 1)]),
        right=min([box.right, *(wall - placed.em for wall in walls if wall > x + 1)]),
    )
    offers = []
    for most in (3, 1):
        lines = _label_lines(canvas, rule.label, font, max(x - box.left, box.right - x) - 3 * gap, most)
        if not any(lines) or (rule.optional and " ".join(lines).split() != printable(rule.label).split()):
            continue
        width, height = max(canvas.text_width(line, font) for line in lines) + 2 * gap, pitch * len(lines)
        if rule.vertical:
            tops = np.arange(box.top + min(2 * gap, max(box.height - height, 0)), box.bottom, pitch / 2).tolist()
            corners = [(left, top) for top in tops[: 2 * _LANES] for left in (x + gap, x - gap - width)]
        else:
            corners = [(box.right - width, y - height - 1), (box.right - width, y + 1)]
        corners = [(left, top) for left, top in corners if top >= box.top]
        if rule.vertical and len(lines) == 1 and not (placed.chart.title or placed.chart.note):
            # The last resort is the margin above the chart, clear of any flag.
            corners += [(left, box.top - 0.75 * pitch) for left in (x + 2 * gap, x - 2 * gap - width)]
        offers += [
            (Box(left, top, left + width, top + height), lines)
            for left, top in corners
            if box.left <= left and left + width <= box.right + 1 and top + height <= box.bottom
        ]
    return offers


def _label_lines(canvas: Canvas, label: str, font: Font, room: float, most: int) -> list[str]:
    """A label that is too wide takes more lines, or loses the end of its name, but keeps what follows its arrow."""
    label = printable(label)
    name, arrow, value = label.partition(" → ")
    if canvas.text_width(label, font) <= room or not arrow:
        return [shortened(canvas, label, font, room)]
    lines = [""]
    for word in (*name.split(), f"→ {value}"):
        longer = f"{lines[-1]} {word}".strip()
        lines[-1:] = [longer] if not lines[-1] or canvas.text_width(longer, font) <= room else [lines[-1], word]
    if len(lines) <= most:
        return [shortened(canvas, line, font, room) for line in lines]
    start = shortened(canvas, name, font, room - canvas.text_width(arrow + value, font))
    return [shortened(canvas, (start + arrow + value).strip(), font, room)]
