"""The ancestors' errors and genes through time, and the tree in which the living come together."""

from dataclasses import replace

import numpy as np

from evocore.model.frame import Frame
from evocore.runs.heredity.descent import Ancestors, Heirloom, Tree
from evogui.plots.data import Array, Axis, Bars, Chart, Crowd, Image, Key, Layer, Line, Marks, Plot, Rule, Span, Targets
from evogui.plots.scales import round_up
from evogui.theme import Theme
from evogui.views.alternation import with_turns
from evogui.views.gene_colours import Palette, gene_text, levels_of, locus_ticks
from evogui.views.scene import INDIVIDUAL, notes, spread
from evogui.views.time_charts import change_flags, stacked

ANCESTOR = "ancestor"
"""The kind of target whose id is a step of the line."""
_COLUMNS, _MOST_ROWS, _MOST_LEAVES, _MOST_LEVELS = 900, 100, 100, 120
_ROOMY_ROWS = 18
"""With more genes than this, their marks shrink and their chart grows."""


def line_plot(frame: Frame, tree: Tree, line: Ancestors, palette: Palette, span: Span | None) -> Plot:
    theme = palette.theme
    first, last = span or (0, max(tree.step, 1))
    x = Axis(frame.step_name, first, last, whole=True, time=True)
    steps = np.arange(min(first, tree.step), min(last, tree.step) + 1)
    charts = [
        _errors(frame, tree, line, steps, x, palette),
        *(_genes(each, steps, x, frame, palette) for each in line.heirlooms),
    ]
    changes, flags, targets = change_flags([frame], x, charts[0].y.high, theme)
    unlabelled = change_flags([frame], x, 0, theme, labelled=False)[0]
    charts = [
        with_turns(replace(charts[0], layers=[*changes, *charts[0].layers, *flags], targets=targets), [frame], theme),
        *(replace(chart, layers=[*chart.layers, *unlabelled]) for chart in charts[1:]),
    ]
    if tree.common is not None:
        rules = [Rule(tree.common, theme.text, "last common ancestor" * (not at)) for at in range(len(charts))]
        charts = [replace(chart, layers=[*chart.layers, rule]) for chart, rule in zip(charts, rules, strict=True)]
    keys = palette.keys(tree.genes)
    for each in line.heirlooms:
        stuck = "largest mutation" if each.genes.blended else "mutation that stuck"
        kinds = {True: Key(stuck, theme.text, "diamond"), False: Key("from a second parent", theme.text, "circle")}
        keys += [key for novel, key in kinds.items() if any(change[2] == novel for change in each.lasting)]
    keys.append(Key("population mean", theme.muted, "dashed"))
    rank = int((frame.ranking == line.places[-1]).argmax())
    title = f"Ancestors of {f'rank {rank + 1:,}' if rank else 'the fittest'} in {frame.step_name} {tree.step:,}"
    note = "by first parents" * bool((line.second_parents >= 0).any())
    return Plot(title, [[chart] for chart in stacked(charts)], list(dict.fromkeys(keys)), note)


def _errors(frame: Frame, tree: Tree, line: Ancestors, steps: Array, x: Axis, palette: Palette) -> Chart:
    starts = spread(len(steps), _COLUMNS // 3)

    def means(values: Array) -> Array:
        return np.asarray(np.add.reduceat(values[steps].astype(float), starts) / np.diff(starts, append=len(steps)))

    at, theme, highest = means(np.arange(tree.step + 1)), palette.theme, 1.0
    under: list[Layer] = []
    over: list[Layer] = []
    for errors, measure, colour in zip(line.errors.T, tree.measures, palette.of_measures(tree.measures), strict=True):
        curves = [means(errors)]
        if measure.statistic:
            curves.append(means(frame.column(measure.statistic)))
            under.append(Line(at, curves[1], theme.faded(colour, 0.6), 1.3, True, f"{measure.label}, population mean"))
        over += [
            Line(at, curves[0], theme.line(colour), 2.4, label=measure.label),
            Marks(at[-1], curves[0][-1], colour),
        ]
        highest = max(highest, *(float(curve[len(at) // 16 * (len(steps) > _COLUMNS) :].max()) for curve in curves))
    note = f"means of {len(steps) / len(starts):,.0f} {frame.step_name}s" * (len(steps) >= 2 * len(starts))
    title = " and ".join(measure.label for measure in tree.measures)
    return Chart(x, Axis("error", 0, round_up(1.1 * highest)), [*under, *over], title=title, name="errors", note=note)


def _genes(heirloom: Heirloom, steps: Array, x: Axis, frame: Frame, palette: Palette) -> Chart:
    """A row for each gene, shaded against its own values along the line."""
    genes, theme, count = heirloom.genes, palette.theme, heirloom.values.shape[1]
    shown = np.searchsorted(heirloom.steps, steps[spread(len(steps), _COLUMNS)], "right") - 1
    close = heirloom.novel is not None
    gain = heirloom.values[-1].astype(float) - heirloom.values[0]
    rows = np.arange(count) if close else np.argsort(-gain, kind="stable")[spread(count, _MOST_ROWS)]
    among = heirloom.values[spread(len(heirloom.values), _COLUMNS)][:, rows]
    pixels = palette.pixels(genes, levels_of(genes, heirloom.values[shown][:, rows], among).T)
    left, right = max(steps[0] - 0.5, x.low), min(steps[-1] + 0.5, x.high)
    if len(steps) <= _COLUMNS:  # Whole columns, which the chart's edges cut in half.
        left, right = steps[0] - 0.5, steps[-1] + 0.5
    layers: list[Layer] = [Image(pixels, left, right, len(rows) + 0.5, 0.5)]

    def tell(step: float, down: float) -> str:
        if not steps[0] <= round(step) <= steps[-1]:
            return ""
        gene = int(rows[min(max(round(down) - 1, 0), len(rows) - 1)])
        sample = int(np.searchsorted(heirloom.steps, round(step), "right")) - 1
        name = genes.name(gene) if genes.places.ndim == 1 else f"gene {gene + 1:,}"
        when = f" in {frame.step_name} {heirloom.steps[sample]:,}" * bool(heirloom.steps[sample] != round(step))
        return f"{name}: {gene_text(genes, heirloom.values[sample, gene])}{when}"

    if heirloom.novel is None:
        gap = int(np.diff(heirloom.steps).max(initial=1))
        some = f"{len(rows)} of {count:,}" * (len(rows) < count)
        note = notes(some, "those that rose most on top", f"every {gap:,} {frame.step_name}s" * (gap > 1))
        y = Axis("gene", len(rows) + 0.5, 0.5, ticks=())
        height = 0.7 if len(rows) > 40 else 0.3
        return Chart(x, y, layers, title=genes.label, name=genes.array, height=height, note=note, tells=tell)
    between = np.arange(1.5, count) if count <= 32 else np.empty(0)
    when, which, novel = np.array(heirloom.lasting, int).reshape(-1, 3).T
    size = min((_ROOMY_ROWS / count) ** 0.55, 1)
    marks = [
        Marks(when[novel == 0], which[novel == 0] + 1, theme.text, "circle", 0.6 * size, outline=theme.surface),
        Marks(when[novel == 1], which[novel == 1] + 1, theme.text, "diamond", 0.9 * size, outline=theme.surface),
    ]

    def describe(at: int) -> str:
        before, after = (
            gene_text(genes, value) for value in heirloom.values[when[at] - 1 : when[at] + 1, which[at]].tolist()
        )
        cause = "by mutation" if novel[at] else "as in the second parent"
        return f"{frame.step_name.capitalize()} {when[at]:,}, {genes.name(which[at])}: {before} → {after}, {cause}"

    note = f"mutations on the line: {heirloom.mutations:,} · still there: {novel.sum()}" * (not genes.blended)
    return Chart(
        x,
        Axis("" if genes.names else genes.locus, count + 0.5, 0.5, ticks=locus_ticks(genes)),
        [*layers, Bars(left, right, between - 0.03, between + 0.03, theme.surface), *marks],
        [Targets(ANCESTOR, Marks(when, which + 1, ""), when, describe)],
        genes.label,
        genes.array,
        height=0.26 * count if genes.names else 1.7 / size**0.3,
        note=note,
        tells=tell,
    )


class Crown:
    """The lines of the living, or of a sample of them, back to where they meet; ordered so that none cross."""

    def __init__(self, tree: Tree, individual: int) -> None:
        self.tree = tree
        leaves = np.union1d(spread(tree.population, _MOST_LEAVES), [individual]) if tree.only is None else [individual]
        depth = tree.step - (tree.common or 0)
        first = max(tree.step - depth - max(depth // 6, 1), 0)
        self.steps = first + spread(tree.step - first + 1, _MOST_LEVELS)
        nodes, levels, drawn = tree.at(tree.step, np.array(leaves)), [], set(self.steps.tolist())
        for step in range(tree.step, first - 1, -1):
            if step in drawn:
                levels.append(nodes)
            nodes = tree.up[nodes]
        order = np.lexsort(levels)
        self.leaves, heights = np.array(leaves)[order], []
        for level in reversed(levels):
            _, group, sizes = np.unique(level[order], return_inverse=True, return_counts=True)
            heights.append((np.bincount(group, np.arange(len(order))) / sizes)[group])
        self.heights, self.own = np.array(heights).T, int((self.leaves == individual).argmax())

    def plot(self, frame: Frame, theme: Theme) -> Plot:
        tree, count, ranks = self.tree, len(self.leaves), np.argsort(frame.ranking)[self.leaves]
        # A stretch that several lines share is drawn once.
        repeated = np.vstack([np.zeros(len(self.steps), bool), np.diff(self.heights, axis=0) == 0])
        repeated[:, :-1] &= repeated[:, 1:]
        layers: list[Layer] = [
            Crowd(self.steps, np.where(repeated, np.nan, self.heights), theme.muted, 1, 1.0),
            Line(self.steps, self.heights[self.own], theme.selection, 3.2, label="the selected one's line"),
            Marks(tree.step, self.own, theme.selection, size=0.8),
        ]
        living = Marks(np.full(count, tree.step), np.arange(count), "")
        targets = [Targets(INDIVIDUAL, living, self.leaves, lambda leaf: f"Rank {ranks[leaf] + 1:,}")]
        if tree.common is None:
            title, note = "No common ancestor yet", f"{tree.founders:,} founders have descendants"
        else:
            ago = tree.step - tree.common
            title = "Last common ancestor"
            note = f"{frame.step_name} {tree.common:,}, {ago:,} back"
            ancestor = Marks([tree.common], self.heights[0, 0], theme.text, size=1.1, outline=theme.surface)
            layers.append(ancestor)
            targets.insert(0, Targets(ANCESTOR, ancestor, [tree.common], lambda _: f"{title}: {note}"))
        x = Axis(frame.step_name, self.steps[0], max(tree.step, 1), whole=True)
        who = "the living" if count == tree.population else f"{count:,} of the {tree.population:,} living"
        return Plot(
            title,
            [[Chart(x, Axis(who, count, -1, ticks=(), numbered=False), layers, targets, name="crown", note=note)]],
        )
