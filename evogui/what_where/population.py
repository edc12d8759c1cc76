"""The What/Where population: a row of genes for each individual, fittest first, beside its errors."""

from dataclasses import replace

import numpy as np

from evocore.model.frame import Frame
from evocore.what_where.modularity import unit_kinds
from evocore.what_where.task import WHAT, WHERE
from evogui.plots.data import Array, Axis, Bars, Chart, Image, Layer, Line, Marks, Plot, Targets
from evogui.plots.scales import number, round_up
from evogui.theme import channels
from evogui.views.breeders import GUTTER, breeder_key, breeder_marks, children_of, children_text
from evogui.views.buckets import recent_high
from evogui.views.histogram import diverged_note
from evogui.views.scene import INDIVIDUAL, LETTERS, UNIT, Scene, notes, spread
from evogui.what_where import kinds

MOST_ROWS = 300
_FEW = 0.1
"""So many bars may be cut short without a word."""


def error_limit(scene: Scene) -> float:
    """The end of an axis that holds nearly every individual's total error."""
    highest = max(recent_high(frame, "error_total") for frame in scene.frames)
    return round_up(max(1.7 * highest, 1), (1, 1.6, 2.4, 4, 6, 8, 10))


def population_view(scene: Scene) -> Plot:
    charts = [_genes(scene, run) for run in range(len(scene.frames))]
    if not scene.comparing:
        charts.append(_errors(scene, charts[0]))
    sampled = any(len(frame.ranking) > MOST_ROWS for frame in scene.frames)
    each = "as they developed" if "places" in scene.frame.state else "a row of genes each"
    beyond = int((scene.frame.state["errors"].sum(axis=1) > error_limit(scene)).sum())
    cut = f"{beyond:,} off the error scale" * (beyond > _FEW * len(scene.frame.ranking) and not scene.comparing)
    note = notes(diverged_note(scene), cut, f"{MOST_ROWS} evenly spaced ranks" if sampled else each)
    return Plot("Population", [charts], [*kinds.legend(scene.theme), breeder_key(scene.theme)], note)


def _units(frame: Frame, individuals: Array | int) -> Array:
    """Their architecture genes; or, where places are the genes, the kinds that developed."""
    state = frame.state
    return unit_kinds(state["links"][individuals]) if "places" in state else state["architecture"][individuals]


def _rows(scene: Scene, run: int) -> tuple[Array, Array, Array]:
    """The ranks that are drawn, their individuals, and the edges between their rows."""
    ranking = scene.frames[run].ranking
    ranks = spread(len(ranking), MOST_ROWS)
    return ranks, ranking[ranks], np.linspace(0.5, len(ranking) + 0.5, len(ranks) + 1)


def _genes(scene: Scene, run: int) -> Chart:
    theme, state = scene.theme, scene.frames[run].state
    ranks, shown, edges = _rows(scene, run)
    count, units = state["architecture"].shape
    end = units + 0.5
    palette = np.array([channels(theme.faded(colour, 0.88)) for colour in kinds.colours(theme)], np.uint8)
    children = children_of(scene.frames[run])[shown]
    between = np.arange(1.5, units)
    layers: list[Layer] = [
        Image(palette[_units(scene.frames[run], shown)], 0.5, end, edges[-1], edges[0]),
        Bars(between - 0.04, between + 0.04, edges[0], edges[-1], theme.surface),
        breeder_marks(children, edges, 0.5, end, theme),
    ]
    if count <= 40:
        layers.append(Bars(0.5, end, edges[1:-1] - 0.04, edges[1:-1] + 0.04, theme.surface))
    targets = []
    if run == 0:
        if (unit := scene.hovering(UNIT)) is not None:
            layers.append(Bars([0.5, unit + 1.5], [unit + 0.5, end], edges[0], edges[-1], theme.surface, 0.7))
        layers += _selected_row(scene)

        def describe(row: int) -> str:
            what, where = map(number, state["errors"][shown[row]].tolist())
            errors = "diverged" if state["diverged"][shown[row]] else f"What error {what}, Where error {where}"
            return f"Rank {ranks[row] + 1:,}: {errors}; {children_text(children[row])}"

        targets.append(Targets(INDIVIDUAL, Bars(-1e9, 1e9, edges[:-1], edges[1:], ""), shown, describe))
    places = sorted({1, max(count // 4, 1), max(count // 2, 1), max(3 * count // 4, 1), count})
    y = Axis(
        "rank, fittest first" * (run == 0),
        edges[-1],
        edges[0] - 0.035 * count,
        ticks=[(place, f"{place:,}") for place in places],
    )
    x = Axis("hidden unit", 0.5 - GUTTER * (end - 0.5), end, ticks=kinds.unit_ticks(units, 1))
    return Chart(x, y, layers, targets, title=LETTERS[run] * scene.comparing, name="genes", width=3)


def _selected_row(scene: Scene) -> list[Layer]:
    """Magnified, with each gene as its shape."""
    theme, genes, y = scene.theme, _units(scene.frame, scene.selected), scene.rank + 1
    size = min(0.95, scene.room[0] / len(scene.frames) / (2.33 * len(genes)))
    layers: list[Layer] = []
    for kind, (colour, shape) in enumerate(zip(kinds.colours(theme), kinds.SHAPES, strict=True)):
        x = np.flatnonzero(genes == kind) + 1
        layers.append(Marks(x, y, theme.surface, shape, 1.3 * size, outline=theme.text))
        layers.append(Marks(x, y, colour, shape, 0.9 * size))
    return [Line([0.5, len(genes) + 0.5], [y, y], theme.text), *layers]


def _errors(scene: Scene, genes: Chart) -> Chart:
    theme, state = scene.theme, scene.frame.state
    _, shown, edges = _rows(scene, 0)
    what, where = state["errors"][shown].T
    lost, limit = state["diverged"][shown], error_limit(scene)
    layers: list[Layer] = [
        Bars(0, what, edges[:-1], edges[1:], theme.faded(kinds.colours(theme)[WHAT], 0.7)),
        Bars(what, what + where, edges[:-1], edges[1:], theme.faded(kinds.colours(theme)[WHERE], 0.85)),
        Bars(0, limit, edges[:-1][lost], edges[1:][lost], theme.danger),
        Line([0, limit], [scene.rank + 1] * 2, theme.text),
    ]
    return Chart(
        Axis("error", 0, limit), replace(genes.y, label="", numbered=False), layers, genes.targets, name="errors"
    )
