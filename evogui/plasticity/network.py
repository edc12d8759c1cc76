"""One plasticity network: its links, beside its units' lines over what it takes for inside."""

from dataclasses import replace

import numpy as np

from evocore.model.frame import Frame
from evocore.plasticity.evolution import units_in
from evocore.plasticity.inspection import Boundary, layers_of
from evocore.plasticity.settings import PlasticitySettings
from evogui.plasticity.boundary import boundary_chart, boundary_legend
from evogui.plasticity.truth import across_square
from evogui.plots.data import Area, Array, Axis, Chart, Crowd, Key, Layer, Marks, Plot, Targets, Text
from evogui.plots.scales import number
from evogui.theme import Theme
from evogui.views.scene import LETTERS, UNIT, Scene, notes

_WIDTHS = (0.5, 1.1, 1.9, 3.0)
"""Of links, by quarters of the strongest in their layer."""
_INPUTS_X = np.array([0.35, 0.65])
_TICK = 0.035


def network_view(scene: Scene[PlasticitySettings]) -> Plot:
    theme, room = scene.theme, scene.room[0] / max(len(scene.frames), 1.8)
    wirings, squares = [], []
    for run, frame in enumerate(scene.frames):
        individual, hovered = scene.individual(run), None if run else scene.hovering(UNIT)
        wirings.append(_wiring(*_layers(frame, individual), theme, room, hovered))
        squares.append(lined_square(frame, individual, theme, hovered))
    legend = [*sign_keys(theme), *boundary_legend([frame.settings_behind() for frame in scene.frames], theme)]
    if scene.comparing:
        lettered = [replace(chart, title=LETTERS[run], note="", height=1.4) for run, chart in enumerate(wirings)]
        rows = [
            [replace(each, targets=() if run else each.targets) for run, each in enumerate(charts)]
            for charts in (lettered, squares)
        ]
        return Plot("Network", rows, legend, f"A: {scene.who()}" if scene.rank else "the fittest")
    state = scene.frame.state
    fate = "diverged" if state["diverged"][scene.selected] else f"age {state['age'][scene.selected]}"
    return Plot("Network", [wirings + squares], legend, notes(scene.who(), fate))


def lined_square(frame: Frame[PlasticitySettings], individual: int, theme: Theme, hovered: int | None) -> Chart:
    chart = boundary_chart(frame.state["weights"][individual], Boundary.of(frame, individual), theme)
    return with_unit_lines(chart, *_layers(frame, individual), frame.settings.origin, theme, hovered)


def with_unit_lines(
    chart: Chart, hidden: Array, output: Array, origin: float, theme: Theme, hovered: int | None = None
) -> Chart:
    """Where each unit is half on, in the colour and width of its link to the output, with a tick on its active side."""
    x, y, crossing = across_square(np.vstack([hidden[:2], hidden[2] - origin * hidden[:2].sum(axis=0)]))
    towards = _TICK * hidden[:2, crossing] / np.hypot(*hidden[:2, crossing])
    paths = []
    for ends, offset in zip((x, y), towards, strict=True):
        middle = ends.mean(axis=1)
        paths.append(np.stack([ends[:, 0], middle, middle + offset, middle, ends[:, 1]], axis=1))
    outgoing, marked = output[:-1, 0], crossing == hovered
    lines = _graded(paths[0], paths[1], outgoing[crossing], np.abs(outgoing).max(), theme, 0.6)
    lit = [Crowd(paths[0][marked], paths[1][marked], theme.selection, 1, 4)] if marked.any() else []
    lined = Targets(UNIT, Crowd(x, y, ""), crossing, lambda place: _unit_tip(hidden, output, crossing[place]))
    fills = sum(isinstance(layer, Area) for layer in chart.layers)
    return replace(
        chart,
        layers=[*chart.layers[:fills], *lines, *chart.layers[fills:], *lit],
        targets=[*chart.targets, *[lined] * bool(len(crossing))],
        note=f"{len(crossing)} of {len(outgoing)} units cut this square",
    )


def sign_keys(theme: Theme) -> list[Key]:
    return [Key(name, colour) for name, colour in zip(("positive", "negative"), _colours(theme), strict=True)]


def _layers(frame: Frame, individual: int) -> tuple[Array, Array]:
    return layers_of(frame.state["weights"][individual], units_in(frame.state)[individual])


def _colours(theme: Theme) -> tuple[str, str]:
    return theme.series[2], theme.series[3]


def _unit_tip(hidden: Array, output: Array, unit: int) -> str:
    from_x, from_y, bias, outgoing = (number(float(weight)) for weight in (*hidden[:, unit], output[unit, 0]))
    return f"From x {from_x}, from y {from_y}\nBias {bias}\nTo the output {outgoing}"


def _wiring(hidden: Array, output: Array, theme: Theme, room: float, hovered: int | None) -> Chart:
    """Inputs at the bottom and the output at the top. Hidden units stand in the order of their outgoing weights."""
    order = np.argsort(output[:-1, 0], kind="stable")
    places, size = (np.arange(len(order)) + 0.5) / len(order), min(1.2, 0.8 * room / len(order))
    units = Marks(places, np.ones_like(places), theme.surface, size=size, outline=theme.text)
    layers = [
        *_links(_INPUTS_X[:, None], places, 0, hidden[:-1, order], theme),
        *_links(places, np.array(0.5), 1, output[order, 0], theme),
        units,
        *(Marks(place, 1, theme.selection, size=max(size, 0.9)) for place in places[order == hovered]),
        *(Marks(x, 0, theme.text, size=1.7, letter=name) for x, name in zip(_INPUTS_X, "xy", strict=True)),
        Marks(0.5, 2, theme.text, size=1.7),
        Text(0.5, 2, "inside?", theme.text, "left", shift=(1.3, 0.2)),
    ]
    targets = [Targets(UNIT, units, order, lambda place: _unit_tip(hidden, output, order[place]))]
    lower, upper = (number(float(np.abs(layer[:-1]).max())) for layer in (hidden, output))
    note = f"widest links: {lower} to hidden, {upper} to output"
    return Chart(Axis("", 0, 1), Axis("", -0.15, 2.15), layers, targets, name="wiring", width=1.4, bare=True, note=note)


def _links(start: Array, end: Array, level: int, weights: Array, theme: Theme) -> list[Layer]:
    ends = np.stack(np.broadcast_arrays(start, end), axis=-1).reshape(-1, 2)
    heights = np.broadcast_to([level, level + 1.0], ends.shape)
    return _graded(ends, heights, weights.ravel(), np.abs(weights).max(), theme, 0.85)


def _graded(x: Array, y: Array, weights: Array, strongest: float, theme: Theme, alpha: float) -> list[Layer]:
    grades = np.ceil(len(_WIDTHS) * np.abs(weights) / (strongest or 1))
    return [
        Crowd(x[chosen], y[chosen], colour, alpha, width)
        for grade, width in enumerate(_WIDTHS, 1)
        for sign, colour in zip((1, -1), _colours(theme), strict=True)
        if (chosen := (grades == grade) & (np.sign(weights) == sign)).any()
    ]
