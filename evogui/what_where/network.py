"""One What/Where network as a diagram: at rest, with one hidden unit picked out, or answering a pattern."""

import numpy as np
from numpy.typing import ArrayLike

from evocore.what_where.inspection import Network
from evocore.what_where.task import BOTH, CHOICES, INPUTS, WHAT, WHERE
from evogui.plots.data import Array, Axis, Bars, Chart, Layer, Marks, Shape, Targets, Text
from evogui.theme import Theme
from evogui.views.scene import UNIT
from evogui.what_where import kinds
from evogui.what_where.network_layout import Layout, layout_for, links, still_layers

_LEFT_TO_RIGHT = (WHAT, BOTH, WHERE)
_ROLES = ("feeds the What outputs", "feeds the Where outputs", "feeds both groups of outputs")


def network_chart(
    network: Network,
    theme: Theme,
    aspect: float = 1.8,
    hovered: int | None = None,
    retina: ArrayLike | None = None,
    headings: tuple[str, str] = ("What: which shape?", "Where: which place?"),
    ems: float = 45.0,
) -> Chart:
    """Hidden units stand in modules, and a link is the stronger the larger its weight.

    `hovered` shows one unit's weights. `retina`, 25 cells, shows the activity that they cause.
    `aspect` and `ems` are the shape and the width of the room that the chart will get.
    """
    layout = layout_for(round(aspect, 2), round(min(32 / ems, 2.2), 1), network.units)
    order = np.concatenate([np.flatnonzero(network.architecture == kind) for kind in _LEFT_TO_RIGHT])
    units = layout.slots[np.argsort(order)]
    lit = None if retina is None else np.asarray(retina, float).reshape(INPUTS)
    hidden, outputs = (None, None) if lit is None else network.activity(lit)
    alive = np.array([unit not in network.lesions for unit in range(network.units)])
    drive = alive * 1.0 if hidden is None else hidden

    layers: list[Layer] = [*_output_links(network, layout, units, drive, theme, 0.3 if hovered is not None else 1)]
    if lit is not None and hovered is None:
        layers += _input_flow(layout, units, lit, drive, theme)
    if hovered is not None:
        layers += _unit_weights(network, layout, units[hovered], hovered, theme)
    layers += _hidden_units(network, units, layout.unit_size, hidden, hovered, theme)
    if not alive.all():
        layers.append(_marks(units[~alive], theme.danger, "cross", 1.25 * layout.unit_size, outline=theme.surface))
    layers += _outputs(layout, outputs, headings, theme)
    census, module_targets = _census(network, layout, theme, ems)
    layers += [*census, *_retina_caption(layout, hovered, network, theme, ems)]

    def describe(slot: int) -> str:
        return unit_text(network, order[slot])

    return Chart(
        Axis("", 0, layout.width),
        Axis("", 0, layout.height),
        layers,
        [
            Targets(UNIT, _marks(layout.slots, "", "circle", 1.25 * layout.unit_size), order, describe),
            Targets("cell", layout.squares(layout.cells, layout.cell, "")),
            Targets("output", layout.squares(layout.outputs + np.array([0, 0.6]), 1.1, "")),
            module_targets,
        ],
        name="network",
        bare=True,
        square=True,
        still=still_layers(layout, theme, network.shapes, hovered is not None or lit is not None),
    )


def unit_text(network: Network, unit: int) -> str:
    kind = network.architecture[unit]
    if network.grown is None:
        return f"Hidden unit {unit + 1} {_ROLES[kind]}"
    what, where = network.grown[unit].sum(axis=1)
    return f"Hidden unit {unit + 1} is {kinds.NAMES[kind]}; links: {what} to What, {where} to Where"


def _marks(places: Array, colour: str, shape: Shape, size: float, outline: str | None = None) -> Marks:
    return Marks(places[..., 0], places[..., 1], colour, shape, size, outline=outline, data_sized=True)


def _shares(weights: Array) -> Array:
    """Sizes from 0 to 1."""
    sizes: Array = np.abs(weights) / (np.abs(weights).max(initial=0) or 1)
    return sizes


def _output_links(
    network: Network, layout: Layout, units: Array, drive: Array, theme: Theme, tone: float
) -> list[Layer]:
    """Those that are expressed, in three strengths. A silent unit's are the faintest; only a lesion removes them."""
    strength = np.digitize(_shares(network.outgoing * drive[:, None, None]), (0.25, 0.55))
    carrying = network.links & ~np.isin(np.arange(network.units), list(network.lesions))[:, None, None]
    boost = tone * min(theme.scale, 1.3) * min(layout.thinning, 1)
    layers: list[Layer] = []
    for level, (alpha, width) in enumerate(((0.18, 0), (0.4, 0), (0.7, 1.2 * (theme.scale > 1)))):
        for task, colour in enumerate(kinds.colours(theme)[:2]):
            shown = (strength[:, task] == level) & carrying[:, task]
            unit, choice = np.nonzero(shown)
            layers.append(
                links(units[unit], layout.outputs[task * CHOICES + choice], theme.line(colour), alpha * boost, width)
            )
    return layers


def _input_flow(layout: Layout, units: Array, lit: Array, drive: Array, theme: Theme) -> list[Layer]:
    """From the lit cells to the units that they make active."""
    cells = layout.cells[lit > 0.5]
    return [
        links(cells[:, None], units[(drive > 0.15) & (drive <= 0.6)], theme.text, 0.12 * layout.thinning),
        links(cells[:, None], units[drive > 0.6], theme.text, 0.35 * layout.thinning),
        layout.squares(cells, 0.9 * layout.cell, theme.text),
    ]


def _unit_weights(network: Network, layout: Layout, place: Array, unit: int, theme: Theme) -> list[Layer]:
    """Its links by size and sign, and on the retina its receptive field: filled to excite, hollow to inhibit."""
    colour = kinds.colours(theme)[network.architecture[unit]]
    incoming, expressed = network.receptive_fields[unit].ravel(), network.links[unit].ravel()
    outgoing = network.outgoing[unit].ravel()[expressed]
    layers: list[Layer] = []
    for ends, weights, thickest in ((layout.cells, incoming, 1.6), (layout.outputs[expressed], outgoing, 3.6)):
        widths = np.ceil(4 * _shares(weights)).clip(1)
        for ink, sign in ((theme.muted, weights < 0), (theme.line(colour), weights >= 0)):
            for width in np.unique(widths[sign]).tolist():
                layers.append(links(place, ends[sign & (widths == width)], ink, 0.85, thickest * width / 4))
    sides, negative = 0.86 * layout.cell * np.sqrt(_shares(incoming)), incoming < 0
    return [
        *layers,
        *layout.blank_retina(theme),
        layout.squares(layout.cells[~negative], sides[~negative], colour),
        layout.squares(layout.cells[negative], sides[negative], theme.muted),
        layout.squares(layout.cells[negative], (sides[negative] - 0.22 * layout.cell).clip(0), theme.surface),
    ]


def _lit_marks(places: Array, levels: Array, kind: int, size: float, theme: Theme) -> list[Layer]:
    """Hollow when silent and full when active, in eight steps."""
    colour, steps = kinds.colours(theme)[kind], np.rint(8 * levels) / 8
    return [
        _marks(
            places[steps == step],
            theme.faded(colour, step),
            kinds.SHAPES[kind],
            size,
            outline=colour,
        )
        for step in np.unique(steps).tolist()
    ]


def _hidden_units(
    network: Network, units: Array, size: float, activity: Array | None, hovered: int | None, theme: Theme
) -> list[Layer]:
    layers: list[Layer] = []
    if hovered is not None:
        shape = kinds.SHAPES[network.architecture[hovered]]
        layers.append(_marks(units[hovered], theme.text, shape, 1.35 * size))
    for kind, (colour, shape) in enumerate(zip(kinds.colours(theme), kinds.SHAPES, strict=True)):
        own = network.architecture == kind
        if activity is None:
            layers.append(_marks(units[own], colour, shape, size, outline=theme.surface))
        else:
            layers += _lit_marks(units[own], activity[own], kind, size, theme)
    return layers


def _outputs(layout: Layout, activity: Array | None, headings: tuple[str, str], theme: Theme) -> list[Layer]:
    layers: list[Layer] = []
    for task, places in enumerate(np.split(layout.outputs, 2)):
        colour, shape = kinds.colours(theme)[task], kinds.SHAPES[task]
        if activity is None:
            layers.append(_marks(places, theme.surface, shape, 0.42, outline=colour))
        else:
            answer = places[activity[task].argmax()]
            layers.append(_marks(answer, theme.surface, shape, 0.86, outline=theme.text))
            layers += _lit_marks(places, activity[task], task, 0.58, theme)
        y = layout.height - layout.headroom
        layers.append(Text(places[CHOICES // 2, 0], y, headings[task], theme.ink(colour), bold=True, shift=(0, 0.75)))
    return layers


def _census(network: Network, layout: Layout, theme: Theme, ems: float) -> tuple[list[Layer], Targets]:
    """How many units there are of each kind, in the corner that the links leave free."""
    em = layout.width / ems
    scale = min(1.0, (layout.slots[0, 1] - 1.3) / (4.2 * em))
    ys = em * scale * (0.6 + 1.4 * np.arange(3)[::-1])
    layers: list[Layer] = []
    for kind, y in zip(_LEFT_TO_RIGHT, ys.tolist(), strict=True):
        colour, text = kinds.colours(theme)[kind], f"{len(network.module(kind))} {kinds.NAMES[kind]}"
        layers.append(Marks(0.6 * em, y, colour, kinds.SHAPES[kind], 0.9 * scale))
        layers.append(Text(0.6 * em, y, text, theme.text, "left", scale, True, (0.9 * scale, 0)))
    rows = Bars(0, 7 * em * scale, ys - 0.7 * em * scale, ys + 0.7 * em * scale, "")
    return layers, Targets("module", rows, _LEFT_TO_RIGHT)


def _retina_caption(layout: Layout, hovered: int | None, network: Network, theme: Theme, ems: float) -> list[Layer]:
    x, y = layout.cells[-1, 0] + layout.cell, 0.6 * layout.width / ems
    if hovered is None:
        return [Text(x, y, "retina", theme.muted, "left")]
    colour = theme.ink(kinds.colours(theme)[network.architecture[hovered]])
    return [
        Text(layout.width, y, f"unit {hovered + 1} is excited ■", colour, "right", shift=(0, 1.3)),
        Text(layout.width, y, "or inhibited □", theme.muted, "right"),
    ]
