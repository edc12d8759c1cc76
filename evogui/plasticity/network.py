"""One plasticity network: its links, beside what it takes for inside."""

from dataclasses import replace

import numpy as np

from evocore.plasticity.inspection import layers_of
from evogui.plasticity.boundary import boundary_chart, boundary_legend
from evogui.plots.data import Array, Axis, Chart, Crowd, Key, Layer, Marks, Plot, Targets, Text
from evogui.plots.scales import number
from evogui.theme import Theme
from evogui.views.scene import LETTERS, Scene, notes

_WIDTHS = (0.5, 1.1, 1.9, 3.0)
"""Of links, by quarters of the strongest in their layer."""
_INPUTS_X = np.array([0.35, 0.65])


def network_view(scene: Scene) -> Plot:
    theme, room = scene.theme, scene.room[0] / max(len(scene.frames), 1.8)
    shown = [
        {name: frame.state[name][scene.individual(run)] for name in ("weights", "circle", "age", "diverged")}
        for run, frame in enumerate(scene.frames)
    ]
    wirings = [_wiring(each["weights"], theme, room) for each in shown]
    squares = [boundary_chart(each["weights"], each["circle"], theme) for each in shown]
    legend = [Key(name, colour) for name, colour in zip(("positive", "negative"), _colours(theme), strict=True)]
    legend += boundary_legend(theme)
    if scene.comparing:
        lettered = [replace(chart, title=LETTERS[run], note="", height=1.4) for run, chart in enumerate(wirings)]
        return Plot("Network", [lettered, squares], legend, f"A: {scene.who()}" if scene.rank else "the fittest")
    fate = "diverged" if shown[0]["diverged"] else f"age {shown[0]['age']}"
    return Plot("Network", [wirings + squares], legend, notes(scene.who(), fate))


def _colours(theme: Theme) -> tuple[str, str]:
    return theme.series[2], theme.series[3]


def _wiring(weights: Array, theme: Theme, room: float) -> Chart:
    """Inputs at the bottom and the output at the top. Hidden units stand in the order of their outgoing weights."""
    hidden, output = layers_of(weights, len(weights) // 4)
    order = np.argsort(output[:-1, 0], kind="stable")
    places = (np.arange(len(order)) + 0.5) / len(order)
    layers = [
        *_links(_INPUTS_X[:, None], places, 0, hidden[:-1, order], theme),
        *_links(places, np.array(0.5), 1, output[order, 0], theme),
        Marks(places, np.ones_like(places), theme.surface, size=min(1.2, 0.8 * room / len(order)), outline=theme.text),
        *(Marks(x, 0, theme.text, size=1.7, letter=name) for x, name in zip(_INPUTS_X, "xy", strict=True)),
        Marks(0.5, 2, theme.text, size=1.7),
        Text(0.5, 2, "inside?", theme.text, "left", shift=(1.3, 0.2)),
    ]
    widest = " and ".join(number(float(np.abs(layer[:-1]).max())) for layer in (hidden, output))
    note = f"the widest links weigh {widest}"

    def describe(place: int) -> str:
        from_x, from_y, bias = map(number, hidden[:, order[place]].tolist())
        return f"From x {from_x}, from y {from_y}\nBias {bias}\nTo the output {number(float(output[order[place], 0]))}"

    units = Targets("", Marks(places, 1, "", size=1.2), tip=describe)
    return Chart(Axis("", 0, 1), Axis("", -0.15, 2.15), layers, [units], name="wiring", width=1.4, bare=True, note=note)


def _links(start: Array, end: Array, level: int, weights: Array, theme: Theme) -> list[Layer]:
    ends = np.stack(np.broadcast_arrays(start, end), axis=-1).reshape(-1, 2)
    heights = np.broadcast_to([level, level + 1.0], ends.shape)
    weights = weights.ravel()
    grades = np.ceil(len(_WIDTHS) * np.abs(weights) / (np.abs(weights).max() or 1))
    return [
        Crowd(ends[chosen], heights[chosen], colour, 0.85, width)
        for grade, width in enumerate(_WIDTHS, 1)
        for sign, colour in zip((1, -1), _colours(theme), strict=True)
        if (chosen := (grades == grade) & (np.sign(weights) == sign)).any()
    ]
