"""A population view for an experiment that describes its genes, and has no picture of its own for them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evocore.model.heredity import Genes
from evocore.runs.heredity.parents import heredity_of
from evogui.plots.data import Axis, Bars, Chart, Image, Layer, Line, Plot, Targets
from evogui.views.breeders import GUTTER, breeder_key, breeder_marks, children_of, children_text
from evogui.views.gene_colours import Palette, error_end, errors_text, levels_of, locus_ticks
from evogui.views.histogram import diverged_note
from evogui.views.scene import INDIVIDUAL, LETTERS, Scene, notes, spread

_MOST_ROWS = 300


def population_view(scene: Scene) -> Plot:
    part, palette = heredity_of(scene.frame.experiment), Palette(scene.frame.experiment, scene.theme)
    charts = [chart for run in range(len(scene.frames)) for chart in _charts(scene, run, palette)]
    keys = palette.keys(_shown(part.genes(scene.frame.settings)), "below the mean", "above")
    note = notes(diverged_note(scene), "a row of genes each")
    return Plot("Population", [charts], [*keys, breeder_key(scene.theme)], note)


def _shown(groups: Sequence[Genes]) -> Sequence[Genes]:
    """Genes with names can stand side by side; others need the axis to themselves."""
    return [genes for genes in groups if genes.names] if groups[0].names else groups[:1]


def _charts(scene: Scene, run: int, palette: Palette) -> list[Chart]:
    """The genes and, of a single run, the errors."""
    frame, theme, part = scene.frames[run], scene.theme, heredity_of(scene.frame.experiment)
    groups, measures, count = _shown(part.genes(frame.settings)), part.measures(frame.settings), len(frame.ranking)
    ranks = spread(count, _MOST_ROWS)
    shown, edges = frame.ranking[ranks], np.linspace(0.5, count + 0.5, len(ranks) + 1)
    tables = [(genes, genes.of({genes.array: frame.state[genes.array][shown]})) for genes in groups]
    pixels = np.hstack([palette.pixels(genes, levels_of(genes, values, values)) for genes, values in tables])
    end, children = pixels.shape[1] + 0.5, children_of(frame)[shown]
    errors = np.stack([measure.of(frame.state)[shown] for measure in measures], axis=1)
    between = np.arange(1.5, end)
    layers: list[Layer] = [
        Image(pixels, 0.5, end, edges[-1], edges[0]),
        Bars(between - 0.03, between + 0.03, edges[0], edges[-1], theme.surface),
        breeder_marks(children, edges, 0.5, end, theme),
    ]

    def describe(row: int) -> str:
        return f"Rank {ranks[row] + 1:,}: {errors_text(measures, errors[row].tolist())}; {children_text(children[row])}"

    targets = [Targets(INDIVIDUAL, Bars(-1e9, 1e9, edges[:-1], edges[1:], ""), shown, describe)] * (run == 0)
    own = [Line([0, 1e4], [scene.rank + 1] * 2, theme.selection)] * (run == 0)
    ticks = [(rank, f"{rank:,}") for rank in sorted({1, max(count // 2, 1), count})]
    names = list(enumerate((name for genes in groups for name in genes.names), 1))
    x = Axis(groups[0].locus, 0.5 - GUTTER * (end - 0.5), end, ticks=names or locus_ticks(groups[0]))
    y = Axis("rank, fittest first" * (run == 0), edges[-1], edges[0] - 0.02 * count, ticks=ticks)
    chart = Chart(x, y, [*layers, *own], targets, LETTERS[run] * scene.comparing, "genes", width=4)
    if scene.comparing:
        return [chart]
    ends = errors.cumsum(axis=1).T
    bars = [
        Bars(right - width, right, edges[:-1], edges[1:], theme.faded(colour, 0.75))
        for right, width, colour in zip(ends, errors.T, palette.of_measures(measures), strict=True)
    ]
    beside = replace(y, label="", numbered=False)
    return [chart, Chart(Axis("errors", 0, error_end(ends[-1])), beside, [*bars, *own], targets, name="errors")]
