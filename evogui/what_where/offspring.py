"""The first paper's two explanations of why evolving everything fails, as they happen."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from evocore.model.frame import Frame
from evocore.what_where.inspection import scored_shapes
from evocore.what_where.settings import WhatWhereSettings
from evogui.plots.data import Array, Axis, Bars, Chart, Key, Layer, Marks, Plot, Rule, Targets, Text
from evogui.plots.scales import number, round_up
from evogui.views.buckets import recent_high
from evogui.views.histogram import diverged_note
from evogui.views.scene import INDIVIDUAL, LETTERS, Scene, in_rows, notes, spread
from evogui.views.time_charts import Series, linear_axis, series_keys, time_chart

MOST_POINTS = 1000
_SAME, _REWIRED = "same architecture", "architecture mutated"


def group_errors(rewired: bool, frame: Frame, rows: Array) -> Array:
    """The mean total error of the offspring whose architecture changed, or of the others. NaN where there are none."""
    mean, count, total = (
        rows[:, frame.experiment.columns.index(name)] for name in ("error_total", "rewired", "rewired_error_sum")
    )
    population = frame.settings.population
    if not rewired:
        count, total = population - count, population * mean - total
    errors: Array = total / np.where(count > 1e-9, count, np.nan)
    return errors


def _groups(scene: Scene) -> list[Series]:
    return [
        Series("error_total", _SAME, scene.theme.muted, "circle", partial(group_errors, False)),
        Series("error_total", _REWIRED, scene.theme.series[3], "triangle", partial(group_errors, True)),
    ]


def rewiring_view(scene: Scene) -> Plot:
    """A mutation of the architecture puts weights to work that were never selected for it."""
    title, groups = "Cost of rewiring", _groups(scene)
    y = linear_axis(scene, "total error", ["error_total"], headroom=1.45)
    if scene.comparing:
        charts = [
            replace(time_chart(scene, [each], y, labelled=each is groups[0]), title=each.label) for each in groups
        ]
        return Plot(title, [charts])
    frame = scene.frame
    rewired, totals = frame.state["rewired"], frame.state["errors"].sum(axis=1)
    means = ""
    if rewired.any() and not rewired.all():
        means = f"now {totals[rewired].mean():.1f} against {totals[~rewired].mean():.1f}"
    history = replace(time_chart(scene, groups, y), width=2.6)
    shown = _offspring(frame, with_diverged=True)
    # Each keeps a place of its own across its group, so that equal errors do not hide each other.
    x = rewired[shown] + 0.7 * (shown * 0.618034 % 1 - 0.5)
    layers, targets = _dots(scene, 0, shown, x, np.minimum(totals[shown], y.high))
    now = Chart(
        Axis("wiring, now", -0.5, 1.5, ticks=[(0, "old"), (1, "new")]),
        replace(y, label="", numbered=history.y != y),
        layers,
        targets,
        name="offspring",
    )
    return Plot(
        title,
        [[history, now]],
        series_keys(groups),
        notes(diverged_note(scene), means, f"{rewired.mean():.0%} mutated"),
    )


def linkage_view(scene: Scene[WhatWhereSettings]) -> Plot:
    """A mutation that helps one task is inherited together with one that harms the other."""
    # Rewiring makes far larger changes than the weights' mutations do.
    rewiring = any(frame.settings.architecture_mutation_rate for frame in scene.frames)
    reach = round_up(
        max((0.3 if rewiring else 0.06) * max(recent_high(frame, "error_total") for frame in scene.frames), 0.5),
        (1, 2, 5, 10),
    )
    moved = any(scored_shapes(frame) != scored_shapes(frame, max(frame.step - 1, 0)) for frame in scene.frames)
    charts = [_linkage(scene, run, reach) for run in range(len(scene.frames))]
    legend = [
        *series_keys(_groups(scene)),
        Key("one better, one worse", scene.theme.faded(scene.theme.muted, 0.2), "bar"),
    ]
    note = notes(diverged_note(scene), "each offspring against its parent" + ", who saw other shapes" * moved)
    return Plot(
        "Genetic linkage", in_rows(charts, scene.tiled(len(charts), 1.3)[0]), legend, note, "change in Where error"
    )


def error_changes(frame: Frame) -> Array:
    """Each individual's What and Where error, less its parent's."""
    changes: Array = frame.state["errors"] - frame.state["parent_errors"]
    return changes


def _offspring(frame: Frame, with_diverged: bool) -> Array:
    """The individuals that are drawn: those with a parent."""
    offspring = np.flatnonzero((frame.state["parent"] >= 0) & (with_diverged | ~frame.state["diverged"]))
    return offspring[spread(len(offspring), MOST_POINTS)]


def _linkage(scene: Scene, run: int, reach: float) -> Chart:
    frame, theme = scene.frames[run], scene.theme
    shown, changes = _offspring(frame, with_diverged=False), error_changes(frame)
    low, high = -reach, 2.5 * reach
    dots, targets = _dots(scene, run, shown, *changes[shown].clip(low, high).T)
    layers: list[Layer] = [
        Bars([low, 0], [0, high], [0, low], [high, 0], theme.muted, 0.1),
        Rule(0, theme.muted, dashed=False),
        Rule(0, theme.muted, vertical=False, dashed=False),
        *dots,
    ]
    counted = (frame.state["parent"] >= 0) & ~frame.state["diverged"]
    better, worse = (changes[counted] < 0).T, (changes[counted] > 0).T
    ems = (scene.room[0] - 3) / scene.tiled(len(scene.frames), 1.3)[0] - 4
    cramped = ems < 14
    corners: Sequence[tuple[float, float, str, Array]] = (
        (low, low, "both" if cramped else "both better", better[0] & better[1]),
        (high, high, "neither" if cramped else "both worse", worse[0] & worse[1]),
        (low, high, "What" if cramped else "only What better", better[0] & worse[1]),
        (high, low, "Where" if cramped else "only Where better", worse[0] & better[1]),
    )
    for x, y, label, members in corners if len(shown) else ():
        layers += _corner(scene, ems, x, y, f"{label} {members.mean():.0%}")
    if not frame.step:
        layers.append(Text(reach / 2, reach / 2, "no parents yet", theme.muted))
    ticks = [(value, number(value)) for value in (low, low / 5, 0, high / 25, high / 2.5, high)]
    x_axis, y_axis = (Axis(label, low, high, ticks=ticks, root=True) for label in ("change in What error", ""))
    return Chart(
        x_axis, y_axis, layers, targets, LETTERS[run] * scene.comparing, "linkage", note="which got better" * cramped
    )


def _corner(scene: Scene, ems: float, x: float, y: float, text: str) -> list[Layer]:
    """A quadrant's name and share, on as many lines as a chart so many ems wide needs."""
    left, bottom, size = x < 0, y < 0, 0.92 if ems > 18 else 0.76
    share = 0.385 if left else 0.5  # The axes cross left of the middle.
    lines = textwrap.wrap(text, max(int((share * ems - 0.5) / (0.56 * size)), 7))
    across, first = 0.4 if left else -0.4, 0.8 + 1.15 * size * (len(lines) - 1) if bottom else -0.8
    return [
        Text(x, y, line, scene.theme.text, "left" if left else "right", size, shift=(across, first - 1.15 * size * row))
        for row, line in enumerate(lines)
    ]


def _dots(scene: Scene, run: int, shown: Array, x: Array, y: Array) -> tuple[list[Layer], list[Targets]]:
    frame = scene.frames[run]
    rewired, size = frame.state["rewired"][shown], 0.62 if len(shown) <= 300 else 0.36
    layers: list[Layer] = [
        Marks(x[members], y[members], group.colour, group.shape, size, 0.8)
        for group, members in zip(_groups(scene), (~rewired, rewired), strict=True)
    ]
    if run:
        return layers, []
    own = shown == scene.selected
    layers.append(Marks(x[own], y[own], scene.theme.selection, size=1.2, alpha=0, outline=scene.theme.selection))

    def describe(dot: int) -> str:
        errors, parent = frame.state["errors"][shown[dot]].tolist(), frame.state["parent_errors"][shown[dot]].tolist()
        what, where = (f"{number(before)} → {number(after)}" for before, after in zip(parent, errors, strict=True))
        return f"From parent to offspring\nWhat error {what}\nWhere error {where}"

    return layers, [Targets(INDIVIDUAL, Marks(x, y, ""), shown, describe)]
