"""What the Task page shows: the thing to learn, and how the fittest network fares with it."""

from dataclasses import replace

import numpy as np

from evocore.plasticity.inspection import Boundary, Year
from evocore.plasticity.settings import WORLD, PlasticitySettings
from evocore.plasticity.worlds.points import MOONS, Points
from evogui.plasticity.boundary import UNIT_AXIS, square_layers
from evogui.plasticity.truth import label_keys, labelled_marks, lesson_name, truth_keys, truth_layers
from evogui.plots.data import Array, Axis, Bars, Chart, Image, Key, Plot, Targets
from evogui.theme import Theme
from evogui.views.captions import value_text

CANVAS, CELL = "canvas", "cell"
_MOST_DRAWN = 4000
_LESSON = ("boundary", "painting", "points")


def task_text(task: PlasticitySettings, other: PlasticitySettings) -> str:
    """How `task` differs from what `other` has to learn, in words that follow "Tested". Empty if it does not."""
    changes = {name: value for name, value in task.effective_differences(other).items() if name in WORLD}
    labels = {name: info.label.lower() for name, info in task.describe().items()}
    numbers = [f"{labels[name]} {value_text(value)}" for name, value in changes.items() if name not in _LESSON]
    lesson = f"on {lesson_name(task)}s"
    if task.boundary == "painted":
        lesson = f"on a painting ({task.painting.short})"
    elif task.boundary == "points":
        outside, inside = task.points.legend.labels
        lesson = f"on a table of {len(task.points.table):,} points, “{outside}” or “{inside}”"
    return " ".join([lesson] * (len(numbers) < len(changes)) + [f"with {', '.join(numbers)}"] * bool(numbers))


def painting_plot(inside: Array, note: str, theme: Theme) -> Plot:
    rows, columns = np.indices(inside.shape).reshape(2, -1)
    height, width = inside.shape
    cells = Bars(columns / width, (columns + 1) / width, rows / height, (rows + 1) / height, "")
    pixels = np.where(inside[::-1, :, None], _bytes(theme.faded(theme.accent, 0.6)), _bytes(theme.grid))
    layers = [Image(pixels, 0, 1, 0, 1), square_layers(theme)[-1]]
    chart = Chart(UNIT_AXIS, UNIT_AXIS, layers, [Targets(CELL, cells)], name=CANVAS, bare=True, square=True)
    return Plot("Your painting", [[chart]], [Key("inside", theme.faded(theme.accent, 0.6), "bar")], note)


def _bytes(colour: str) -> Array:
    return np.frombuffer(bytes.fromhex(colour[1:]), np.uint8)


def points_plot(points: Points, note: str, theme: Theme) -> Plot:
    """In the table's own units."""
    table, legend = points.table, points.legend
    low, high = np.array(legend.low), np.array(legend.high)
    margins = np.where(high > low, 0.03 * (high - low), 1 + 0.03 * np.abs(low))
    axes = [Axis(*each) for each in zip(legend.axes, (low - margins).tolist(), (high + margins).tolist(), strict=True)]
    size = 0.45 if len(table) < 1000 else 0.25
    layers = labelled_marks(low + table[:, :2] * (high - low), table[:, 2] > 0, theme, _MOST_DRAWN, size)
    counts = [int(np.count_nonzero(table[:, 2] == sign)) for sign in (1, -1)]
    keys = label_keys(legend.labels, theme)
    keys = [replace(key, label=f"{key.label} ({count:,})") for key, count in zip(keys, counts, strict=True)]
    drawn = f"{_MOST_DRAWN:,} of {len(table):,} are drawn" * (len(table) > _MOST_DRAWN)
    title = "Two moons, an example" if points == MOONS else "Your points"
    return Plot(title, [[Chart(axes[0], axes[1], layers, note=drawn)]], keys, note)


def patterns_plot(boundary: Boundary, year: Year, note: str, theme: Theme) -> Plot:
    """A year's patterns as they are taught, noise and all."""
    layers = [*labelled_marks(year.points, year.taught, theme, _MOST_DRAWN, 0.33), *truth_layers(boundary, theme)]
    chart = Chart(UNIT_AXIS, UNIT_AXIS, layers, bare=True, square=True, still=square_layers(theme))
    keys = [*label_keys(("outside", "inside"), theme), *truth_keys([boundary.settings], theme)]
    return Plot(f"A year with one {lesson_name(boundary.settings)}", [[chart]], keys, note)
