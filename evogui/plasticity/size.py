"""Where the number of hidden units is a gene: how it has grown, and who has how many."""

from dataclasses import replace

import numpy as np

from evocore.model.frame import Frame
from evocore.plasticity.evolution import units_in
from evocore.plasticity.settings import PlasticitySettings
from evogui.plasticity.boundary import boundary_legend
from evogui.plasticity.network import lined_square, sign_keys
from evogui.plots.data import Axis, Bars, Chart, Key, Layer, Marks, Plot, Rule, Targets
from evogui.plots.scales import number
from evogui.views.scene import INDIVIDUAL, UNIT, Scene, notes
from evogui.views.time_charts import Series, time_chart

_ROOM_FOR_SQUARE = 45
"""The least width in ems at which the selected network is drawn too."""


def size_view(scene: Scene[PlasticitySettings]) -> Plot:
    theme, limits = scene.theme, sorted({frame.settings.hidden_units for frame in scene.frames})
    y = Axis("hidden units", 0, 1.15 * limits[-1] + 0.5, whole=True)
    growth = time_chart(scene, [Series("units_hidden", "mean", theme.accent)], y)
    ceilings = [Rule(most, theme.muted, "most allowed", vertical=False) for most in limits]
    charts = [replace(growth, layers=[*ceilings, *growth.layers], width=2.2)]
    means = " / ".join(number(frame.stats["units_hidden"]) for frame in scene.frames)
    if scene.comparing:
        return Plot("Size", [charts], note=f"mean {means}")
    charts.append(_sizes(scene, scene.frame, growth.y))
    legend = [Key("mean", theme.accent), Key("selected", theme.selection, "diamond")]
    if scene.room[0] > _ROOM_FOR_SQUARE:
        square = lined_square(scene.frame, scene.selected, theme, scene.hovering(UNIT))
        charts.append(replace(square, note="a line for each unit", width=1.6))
        legend += [replace(key, label=f"{key.label} unit") for key in sign_keys(theme)]
        legend += boundary_legend([scene.frame.settings_behind()], theme)
    own = units_in(scene.frame.state)[scene.selected]
    return Plot("Size", [charts], legend, notes(f"mean {means} of {limits[-1]}", f"{scene.who()} has {own}"))


def _sizes(scene: Scene, frame: Frame, y: Axis) -> Chart:
    """A histogram on its side, level with the curve. A bar stands for its fittest member."""
    units = units_in(frame.state)
    sizes, firsts, counts = np.unique(units[frame.ranking], return_index=True, return_counts=True)
    x = Axis("networks", 0, len(units), root=True)
    own = units[scene.selected]
    layers: list[Layer] = [
        Bars(0, counts, sizes - 0.45, sizes + 0.45, scene.theme.accent),
        Marks(counts[sizes == own], own, scene.theme.selection, "diamond", 0.8),
    ]

    def describe(bar: int) -> str:
        return f"{counts[bar]:,} of {len(units):,} networks have {sizes[bar]}"

    rows = Targets(INDIVIDUAL, Bars(0, len(units), sizes - 0.5, sizes + 0.5, ""), frame.ranking[firsts], describe)
    return Chart(x, replace(y, label="", numbered=False), layers, [rows], name="sizes")
