"""What the page of shapes shows: the grids to draw on, the patterns that look alike, and the errors to expect."""

from collections.abc import Sequence

import numpy as np

from evocore.model.experiment import Array
from evocore.what_where.shapes import CELLS, Shapes
from evocore.what_where.task import CHOICES, INPUTS, SIDE, WHAT, WHERE
from evogui.plots.data import Axis, Bars, Chart, Layer, Plot, Targets, Text
from evogui.plots.scales import round_up
from evogui.theme import Theme
from evogui.what_where import kinds
from evogui.what_where.probe_plots import squares

TURNS = ("Shapes", "Other shapes")
_PITCH = 3.7
_PAIRS_DRAWN = 3


def grids_plot(turn: int, shapes: Shapes, note: str, theme: Theme) -> Plot:
    """Cell `9 * shape + 3 * row + column` can be picked."""
    shape, row, column = np.unravel_index(np.arange(CHOICES * CELLS), shapes.grids.shape)
    x, y, lit = _PITCH * shape + column, row, shapes.grids.ravel() > 0
    colour, doubted = kinds.colours(theme)[WHAT], {each for pair in shapes.confusions for each in pair}
    layers: list[Layer] = [
        squares(x[~lit], y[~lit], 0.92, theme.faded(theme.muted, 0.16)),
        squares(x[lit], y[lit], 0.92, colour),
    ]
    for number, grid in enumerate(shapes.grids):
        ink, mark = (theme.danger, " !") if number in doubted or not grid.any() else (theme.muted, "")
        layers.append(Text(_PITCH * number + 1, 2.5, f"{number + 1}{mark}", ink, bold=True, shift=(0, -0.7)))

    def describe(cell: int) -> str:
        state = "lit" if lit[cell] else "dark"
        return f"Shape {shape[cell] + 1}, row {row[cell] + 1}, column {column[cell] + 1}: {state}"

    axes = Axis("", -0.5, _PITCH * (CHOICES - 1) + 2.5), Axis("", 3.4, -0.5)
    targets = [Targets("cell", squares(x, y, 1, ""), tip=describe)]
    chart = Chart(*axes, layers, targets, name="shapes", bare=True, square=True)
    return Plot(f"{TURNS[turn]}: {shapes.short}", [[chart]], note=note)


def confusions_plot(goals: Sequence[Shapes], theme: Theme) -> Plot:
    """For each pair that cannot be told apart, one retina that could be either."""
    pairs = [(turn, *pair, count) for turn, shapes in enumerate(goals) for pair, count in shapes.confusions.items()]
    if not pairs:
        blank = not all(grid.any() for shapes in goals for grid in shapes.grids)
        words = "A blank shape looks the same at every place." if blank else "All 81 patterns can be told apart."
        chart = Chart(Axis("", 0, 1), Axis("", 0, 1), [Text(0.5, 0.5, words, theme.muted, size=1.1)], bare=True)
        return Plot("Look-alikes", [[chart]])
    charts = []
    reach = 7 if len(pairs) < _PAIRS_DRAWN else 4.5  # The words are wider than the retina.
    row, column = np.divmod(np.arange(INPUTS), SIDE)
    for turn, first, second, count in pairs[:_PAIRS_DRAWN]:
        position = goals[turn].alike.reshape((CHOICES,) * 4)[first, :, second].any(axis=-1).argmax()
        lit = goals[turn].retinas[CHOICES * first + position] > 0
        layers: list[Layer] = [
            squares(column, row, 0.92, theme.faded(theme.muted, 0.16)),
            squares(column[lit], row[lit], 0.92, theme.text),
            Text(2, 4.5, f"{'other ' * turn}{first + 1} or {second + 1}?", theme.danger, bold=True, shift=(0, -0.8)),
            Text(2, 4.5, f"at {count} of 9 places", theme.muted, size=0.85, shift=(0, -2)),
        ]
        charts.append(Chart(Axis("", 2 - reach, 2 + reach), Axis("", 7.6, -0.5), layers, bare=True, square=True))
    others = [f"{'other ' * turn}{first + 1}–{second + 1}" for turn, first, second, _ in pairs[_PAIRS_DRAWN:]]
    more = ", ".join(others) if len(others) <= _PAIRS_DRAWN else f"{len(others)} more pairs"
    return Plot("Look-alikes", [charts], note=f"also {more}" if others else "no network can tell which")


def outlook_plot(goals: Sequence[Shapes], errors: Sequence[Array], margin: float, theme: Theme) -> Plot:
    """`errors` are those of one network on each of the goals."""
    layers: list[Layer] = []
    ticks = []
    for turn, (shapes, own) in enumerate(zip(goals, errors, strict=True)):
        for task in (WHAT, WHERE):
            y, error, lowest = 2 * turn + task, float(own[task]), float(shapes.lowest_errors(margin)[task])
            ticks.append((y, f"{'other ' * turn}{kinds.NAMES[task]}"))
            layers += [
                Bars(0, error, y - 0.33, y + 0.33, kinds.colours(theme)[task]),
                Bars(0, lowest, y - 0.33, y + 0.33, theme.danger),
                Text(error, y, f"{error:.1f} (lowest {lowest:.3g})", theme.text, "left", bold=True, shift=(0.4, 0)),
            ]
    top = round_up(2.6 * max(np.max(errors), 20))
    # Each bar has its number, and four of them need all the height.
    x = Axis("", 0, top, ticks=(), numbered=False)
    chart = Chart(x, Axis("", len(ticks) - 0.5, -0.5, ticks=ticks), layers)
    floored = any(np.max(shapes.lowest_errors()) > 0 for shapes in goals)
    return Plot("The fittest's errors", [[chart]], note="no network escapes the red" * floored)
