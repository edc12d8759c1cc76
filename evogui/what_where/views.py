"""The views of the What/Where experiment."""

from dataclasses import replace

from evocore.what_where import breeding
from evocore.what_where.inspection import Network
from evocore.what_where.published import PAPER
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.task import WHAT, WHERE
from evogui.plots.data import Axis, Key, Plot, Text
from evogui.plots.scales import number
from evogui.views.histogram import Histogram, count_label, diverged_note, histogram_chart
from evogui.views.s_curves import s_chart, s_legend, s_note
from evogui.views.scene import LETTERS, UNIT, Scene, View, in_rows, notes
from evogui.views.time_charts import (
    Series,
    linear_axis,
    log_axis,
    published_marks,
    series_keys,
    stacked,
    time_chart,
    time_rows,
)
from evogui.what_where import kinds
from evogui.what_where.links.limits import limits_view
from evogui.what_where.links.plane import plane_view
from evogui.what_where.links.pruning import pruning_view
from evogui.what_where.network import network_chart
from evogui.what_where.offspring import linkage_view, rewiring_view
from evogui.what_where.population import error_limit, population_view
from evogui.what_where.words import explanations

_BINS = 40
_MODULARITY = Axis("modularity", -0.1, 1.05, ticks=[(0, "0"), (0.5, "0.5"), (1, "1")])


def network_view(scene: Scene) -> Plot:
    columns, aspect = scene.tiled(len(scene.frames), 1.7)
    ems = max(scene.room[0] / columns - 1.8, 1) / max(aspect / 2.85, 1)
    charts = []
    for run, frame in enumerate(scene.frames):
        network = Network.of(frame, scene.individual(run))
        errors = [
            "diverged" if network.diverged else f"error {error:.1f}"
            for error in frame.state["errors"][scene.individual(run)]
        ]
        name = f"network {LETTERS[run]}" if scene.comparing else "network"
        hovered = scene.hovering(UNIT) if scene.hovered and scene.hovered.chart == name else None
        headings = f"What {errors[0]}", f"Where {errors[1]}"
        chart = replace(network_chart(network, scene.theme, aspect, hovered, None, headings, ems), name=name)
        chart = replace(chart, targets=chart.targets[:1])
        charts.append(replace(chart, title=LETTERS[run], note=scene.who(run)) if scene.comparing else chart)
    if scene.comparing:
        return Plot("Networks", in_rows(charts, columns))
    return Plot("Network", [charts], note=scene.who())


def histograms_view(scene: Scene) -> Plot:
    theme, limit = scene.theme, error_limit(scene)
    charts = []
    for name, tasks, colour in (
        ("What", [0], kinds.colours(theme)[WHAT]),
        ("Where", [1], kinds.colours(theme)[WHERE]),
        ("total", [0, 1], theme.muted),
    ):
        histograms = [
            Histogram(frame.state["errors"][:, tasks].sum(axis=1), frame.state["diverged"], limit, _BINS)
            for frame in scene.frames
        ]
        chart = histogram_chart(scene, histograms, colour, "error", name.lower())
        means = " / ".join(f"{frame.stats[f'error_{name.lower()}']:.1f}" for frame in scene.frames)
        corner = chart.x.high, chart.y.high
        labels = [
            Text(*corner, name.capitalize(), theme.ink(colour), "right", 1.0, True, (-0.3, -0.8)),
            Text(*corner, f"mean {means}", theme.muted, "right", 0.88, shift=(-4.8, -0.83)),
        ]
        charts.append(replace(chart, layers=[*chart.layers, *labels]))
    legend = [] if scene.comparing else [Key("selected", theme.selection, "pointer")]
    return Plot("Error histograms", in_rows(stacked(charts), 1), legend, diverged_note(scene), count_label(scene))


def history_view(scene: Scene[WhatWhereSettings]) -> Plot:
    theme, paper = scene.theme, published_marks(scene, PAPER)
    errors, units = (
        [
            Series(f"{prefix}_{key.label.lower()}", key.label, key.colour, shape)
            for key, shape in zip(kinds.legend(theme), kinds.SHAPES, strict=True)
        ]
        for prefix in ("error", "units")
    )
    errors[2] = Series("error_total", "total", theme.muted, "triangle")
    most = max(frame.state["architecture"].shape[1] for frame in scene.frames)
    units_axis = Axis("units", 0, most, ticks=kinds.unit_ticks(most, 0))
    if scene.comparing:
        charts = []
        for group, suffix in ((errors, "error"), (units, "units")):
            for each in group:
                y = linear_axis(scene, "", [each.column], paper.get(each.column, 1)) if group is errors else units_axis
                chart = time_chart(scene, [each], replace(y, label=""), paper, labelled=each is units[2])
                charts.append(replace(chart, title=f"{each.label[0].upper()}{each.label[1:]} {suffix}"))
        return Plot("Evolution", time_rows(charts, 3), summary="population means")
    error_axis = linear_axis(scene, "error", ["error_total"], paper.get("error_total", 1))
    charts = [time_chart(scene, errors, error_axis, paper), time_chart(scene, units, units_axis, paper, labelled=False)]
    if "links" in scene.frame.state:
        charts.append(time_chart(scene, _modularities(scene), _MODULARITY, labelled=False))
    rows = time_rows(charts, len(charts) if scene.room[0] > 2.3 * scene.room[1] else 1)
    legend = series_keys([*units, errors[2], *_modularities(scene) * ("links" in scene.frame.state)])
    return Plot("Evolution", rows, legend, diverged_note(scene), summary="population means")


def _modularities(scene: Scene[WhatWhereSettings]) -> list[Series]:
    final = Series("modularity", "modularity", scene.theme.trail, "diamond")
    inherited = Series("modularity_at_birth", "modularity at birth", scene.theme.faded(scene.theme.trail, 0.45))
    return [final, inherited] if any(frame.settings.rule == "pruning" for frame in scene.frames) else [final]


def modularity_view(scene: Scene[WhatWhereSettings]) -> Plot:
    series, y, note = _modularities(scene), _MODULARITY, "1: no unit feeds both tasks · 0: chance"
    if scene.comparing:
        charts = [
            replace(time_chart(scene, [each], y, labelled=each is series[0]), title=each.label) for each in series
        ]
        return Plot("Modularity", [charts], note=note)
    return Plot("Modularity", [[time_chart(scene, series, y)]], series_keys(series) * (len(series) > 1), note)


def learning_view(scene: Scene[WhatWhereSettings]) -> Plot:
    theme, settings = scene.theme, scene.frame.settings
    genes = [
        Series("learning_rate", "learning rate", theme.series[2]),
        Series("initial_range", "initial range", theme.muted, "square"),
    ]
    y = log_axis(scene, "mean", [each.column for each in genes])
    curves = s_chart(scene, (breeding.BETA, breeding.TAU), max(settings.epochs, 1), "age in epochs")
    if scene.comparing:
        charts = [replace(time_chart(scene, [each], replace(y, label=each.label), labelled=False)) for each in genes]
        return Plot("Learning genes", [[*charts, curves]])
    note = notes(f"rate {number(scene.frame.stats['learning_rate'], 2)}", s_note(scene))
    return Plot(
        "Learning genes",
        [[time_chart(scene, genes, y), curves]],
        [*series_keys(genes), *s_legend(scene)],
        note,
        summary="geometric means",
    )


VIEWS: tuple[View[WhatWhereSettings], ...] = (
    View(
        "plane",
        "Development",
        plane_view,
        6,
        lambda each: each.rule == "distance",
        side_by_side=True,
        explanation=explanations.PLANE,
    ),
    View(
        "limits",
        "Inherited limits",
        limits_view,
        6,
        lambda each: each.rule in ("signs", "ranges"),
        side_by_side=True,
        explanation=explanations.LIMITS,
    ),
    View(
        "pruning",
        "Pruning and growth",
        pruning_view,
        6,
        lambda each: each.rule == "pruning",
        side_by_side=True,
        explanation=explanations.PRUNING,
    ),
    View("network", "Network", network_view, 5, side_by_side=True, explanation=explanations.NETWORK),
    View(
        "learning",
        "Learning genes",
        learning_view,
        4,
        lambda each: each.learns and each.evolve_learning,
        explanation=explanations.LEARNING,
    ),
    View("population", "Population", population_view, 1, explanation=explanations.POPULATION),
    View("histograms", "Error histograms", histograms_view, 3, explanation=explanations.HISTOGRAMS),
    View("history", "Evolution", history_view, 2, explanation=explanations.HISTORY),
    View("modularity", "Modularity", modularity_view, 0, explanation=explanations.MODULARITY),
    View(
        "rewiring",
        "Cost of rewiring",
        rewiring_view,
        0,
        lambda each: each.rule != "distance",
        explanation=explanations.REWIRING,
    ),
    View("linkage", "Genetic linkage", linkage_view, 0, explanation=explanations.LINKAGE),
)
