"""What the probe shows: a network answering, its two errors, and the patterns that it gets wrong."""

from dataclasses import replace

import numpy as np

from evocore.model.experiment import Array
from evocore.what_where.inspection import Network
from evocore.what_where.shapes import Shapes
from evocore.what_where.task import CHOICES, PATTERNS, WHAT, WHERE
from evogui.plots.data import Axis, Bars, Chart, Key, Layer, Line, Marks, Plot, Pointer, Targets, Text
from evogui.plots.scales import round_up
from evogui.theme import Theme
from evogui.what_where import kinds
from evogui.what_where.network import network_chart

PLACES = ("top left", "top", "top right", "left", "centre", "right", "bottom left", "bottom", "bottom right")
FIGURE_ROOM = (72, 22)
_ROWS, _COLUMNS = np.divmod(np.arange(PATTERNS), CHOICES)
_HINT = "click a unit to lesion it · click a shape or a place · draw on the retina"


def pattern_picked(pointer: Pointer, present: int) -> int:
    """A click on a table of patterns chooses one, and a click on an output its shape or its place."""
    if pointer.kind == "pattern":
        return pointer.id
    (shape, place), (task, choice) = divmod(present, CHOICES), divmod(pointer.id, CHOICES)
    return shape * CHOICES + choice if task else choice * CHOICES + place


def pattern_name(pattern: int) -> str:
    return f"Shape {pattern // CHOICES + 1} at the {PLACES[pattern % CHOICES]}"


def flow_plot(
    network: Network, retina: Array, pattern: int | None, hovered: int | None, room: tuple[float, float], theme: Theme
) -> Plot:
    """`pattern` is the one on the retina, if any. `room` is the card's width and height in ems."""
    outputs = network.activity(retina)[1]
    verdicts = ["best guess"] * 2
    if pattern is not None:
        verdicts = ["wrong" if failed else "right" for failed in network.failures.reshape(2, -1)[:, pattern]]
    what, where = (f"{kinds.NAMES[task]}: {verdicts[task]} ({outputs[task].max():.2f})" for task in (WHAT, WHERE))
    width, height = max(room[0] - 2, 5), max(room[1] - 3, 5)
    chart = network_chart(network, theme, width / height, hovered, retina, (what, where), width)
    # The keyboard and screen readers need a name for everything.
    tips = {
        "cell": lambda cell: f"Retina, row {cell // 5 + 1}, column {cell % 5 + 1}: {'lit' if retina[cell] else 'dark'}",
        "output": lambda k: f"Show shape {k + 1}" if k < CHOICES else f"Move it to the {PLACES[k - CHOICES]}",
        "module": lambda _: "Lesion or heal all the units of this kind",
    }
    chart = replace(chart, targets=[replace(each, tip=tips.get(each.kind, each.tip)) for each in chart.targets])
    title = "Your drawing" if pattern is None else pattern_name(pattern)
    return Plot(title, [[chart]], note=_HINT if hovered is None else _lesion_effect(network, hovered))


def _lesion_effect(network: Network, unit: int) -> str:
    what, where = network.lesioned(network.lesions ^ {unit}).errors - network.errors
    action = "healing" if unit in network.lesions else "lesioning"
    return f"{action} unit {unit + 1}: What {what:+.1f}, Where {where:+.1f}".replace("-", "−")


def errors_plot(intact: Network, network: Network, theme: Theme) -> Plot:
    """Each task's error, with what the lesions add to it in the colour of danger."""
    layers: list[Layer] = []
    for task in (WHAT, WHERE):
        before, after, colour = float(intact.errors[task]), float(network.errors[task]), kinds.colours(theme)[task]
        text = (
            f"{before:.1f}" if not network.lesions else "unharmed" if after == before else f"{before:.1f} → {after:.1f}"
        )
        layers += [
            Bars(0, min(before, after), task - 0.33, task + 0.33, colour),
            Bars(before, after, task - 0.33, task + 0.33, theme.danger if after > before else theme.faded(colour, 0.3)),
            Text(max(before, after), task, text, theme.text, "left", 1.2, True, (0.4, 0)),
        ]
    top = round_up(2 * max(*intact.errors.tolist(), *network.errors.tolist(), 50), (1, 2, 4, 8, 10))
    tasks = Axis("", 1.5, -0.5, ticks=list(enumerate(kinds.NAMES[:2])))
    count = len(network.lesions)
    note = f"{count} unit{'s' * (count > 1)} lesioned" if count else "no lesions"
    return Plot("Error", [[Chart(Axis("", 0, top), tasks, layers)]], note="it diverged" if network.diverged else note)


def patterns_plot(intact: Network, network: Network, pattern: int | None, theme: Theme) -> Plot:
    """For each task a table of shapes by places. A pattern fails unless the right output is the strongest."""
    charts = []
    for task in (WHAT, WHERE):
        failed, had_failed = network.failures[task].ravel(), intact.failures[task].ravel()
        colour = kinds.colours(theme)[task]
        layers: list[Layer] = [
            *_pictures(network.shapes, theme),
            squares(_COLUMNS[~failed], _ROWS[~failed], 0.86, theme.faded(colour, 0.5)),
            Marks(
                _COLUMNS[failed & had_failed], _ROWS[failed & had_failed], theme.muted, "cross", 0.6, data_sized=True
            ),
            squares(_COLUMNS[failed & ~had_failed], _ROWS[failed & ~had_failed], 0.86, theme.danger),
            Marks(
                _COLUMNS[failed & ~had_failed],
                _ROWS[failed & ~had_failed],
                theme.surface,
                "cross",
                0.6,
                data_sized=True,
            ),
        ]
        if pattern is not None:
            x, y = (
                _COLUMNS[pattern] + np.array([-1, 1, 1, -1, -1]) / 2,
                _ROWS[pattern] + np.array([-1, -1, 1, 1, -1]) / 2,
            )
            layers.append(Line(x, y, theme.text))

        def describe(index: int, failed: Array = failed, task: int = task) -> str:
            return f"{pattern_name(index)}: {kinds.NAMES[task]} is {'wrong' if failed[index] else 'right'}"

        targets = [Targets("pattern", squares(_COLUMNS, _ROWS, 1, ""), tip=describe)]
        axes, title = (Axis("", -1.7, 8.6), Axis("", 8.6, -1.7)), f"{kinds.NAMES[task]}: {failed.sum()} wrong"
        charts.append(Chart(*axes, layers, targets, title, kinds.NAMES[task], bare=True, square=True))
    legend = [Key("wrong", theme.muted, "cross"), Key("wrong through the lesion", theme.danger, "square")]
    return Plot("The 81 patterns", [charts], legend, "click one to show it")


def squares(x: Array, y: Array, side: float, colour: str) -> Bars:
    return Bars(x - side / 2, x + side / 2, y - side / 2, y + side / 2, colour)


def _pictures(shapes: Shapes, theme: Theme) -> list[Layer]:
    """The shapes down the side and the places along the top."""
    dot, edge, each = 0.24, np.full(CHOICES, -1.15), np.arange(CHOICES)
    shape, row, column = np.nonzero(shapes.grids)
    faint = theme.faded(theme.muted, 0.15)
    return [
        squares(edge, each, 3 * dot, faint),
        squares(each, edge, 3 * dot, faint),
        squares(edge[0] + (column - 1) * dot, shape + (row - 1) * dot, dot, theme.text),
        squares(each + (each % 3 - 1) * dot, edge + (each // 3 - 1) * dot, dot, theme.text),
    ]
