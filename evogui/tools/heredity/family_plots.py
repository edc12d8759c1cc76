"""A child beside its parents: its genes, its errors and its relatives."""

from collections.abc import Sequence
from textwrap import wrap

import numpy as np

from evocore.model.heredity import Genes
from evocore.model.selection import DIVERGED_COST
from evocore.runs.heredity.turnover import Family, Relative
from evogui.plots.data import (
    Array,
    Axis,
    Bars,
    Chart,
    Crowd,
    Image,
    Key,
    Layer,
    Marks,
    Plot,
    Rule,
    Shape,
    Targets,
    Text,
)
from evogui.plots.scales import number, round_up
from evogui.theme import Theme, channels
from evogui.tools.heredity.film import why_out
from evogui.views.breeders import children_text
from evogui.views.gene_colours import Palette, gene_text, locus_ticks, shades, shape_of
from evogui.views.scene import notes

PARENT, CHILD = "parent", "child"
"""The kinds of target, whose ids count the family's parents and children."""
_MOST_SYMBOLS, _MOST_CHILDREN, _MOST_LABELLED = 64, 40, 7
_SMALLEST_SYMBOL = 0.7
"""In ems. Genes that would have smaller ones are stripes."""
_PARENT_SHAPES: tuple[Shape, ...] = ("square", "diamond")


def _parent_names(found: Family) -> Sequence[str]:
    return [(), ("parent",), ("first parent", "second parent")][len(found.parents)]


class _Legacy:
    """One sort of genes: the child's, what it would have had without mutation, and each parent's."""

    def __init__(self, found: Family, genes: Genes) -> None:
        birth, place = found.birth, found.own.place
        self.genes, self.names, self.own = genes, _parent_names(found), genes.of(found.state)[place]
        self.unmutated = genes.of(birth.unmutated)[place] if birth else self.own
        self.parents = [genes.of(birth.before, passed_on=True)[each.place] for each in found.parents] if birth else []
        self.mutated = self.own != self.unmutated
        self.from_second = (self.unmutated != self.parents[0]) if len(self.parents) > 1 else self.mutated & False
        self.note = f"{self.mutated.sum():,} of {len(self.own):,} mutated" * bool(birth)

    def describe(self, place: int, called: str = "") -> str:
        genes = self.genes
        parents = [
            f"{name} {gene_text(genes, each[place])}" for name, each in zip(self.names, self.parents, strict=True)
        ]
        change = f", mutated from {gene_text(genes, self.unmutated[place])}" * bool(self.mutated[place])
        return "; ".join([f"{called or genes.name(place)}: {gene_text(genes, self.own[place])}{change}", *parents])


def changes_plot(found: Family, palette: Palette, ems: float) -> Plot:
    theme, charts, keys = palette.theme, [], []
    for genes in found.genes:
        legacy = _Legacy(found, genes)
        if genes.kinds and genes.places.ndim == 1 and genes.places.size <= _MOST_SYMBOLS:
            charts.append(_symbols(legacy, palette, ems))
            keys += [*palette.keys([genes]), *[Key("mutation", theme.selection)] * bool(legacy.mutated.any())]
        elif genes.names and not genes.kinds:
            charts.append(_numbers(legacy, theme))
            keys += [Key("mutation", theme.selection)] * bool(legacy.mutated.any())
            keys += _parent_keys(legacy, theme)
        else:
            charts.append(_picture(legacy, palette))
            keys += palette.keys([genes], *(("fell", "rose") if found.birth else ("negative", "positive")))
            keys += [Key("from second parent", _second_colour(theme), "bar")] * bool(legacy.from_second.any())
    when = f"{found.step_name} {found.own.step:,}"
    title = f"Born in {when}" if found.birth else "One of the first population"
    return Plot(title, [[chart] for chart in charts], list(dict.fromkeys(keys)), _rank(found))


def _rank(found: Family) -> str:
    """At the last step at which it is known to have lived."""
    ranking, later = found.last_sifting.ranking, found.followed_to > found.own.step
    rank = int((ranking == found.own.place).argmax()) + 1
    return f"rank {rank:,} of {len(ranking):,}" + f" in {found.step_name} {found.followed_to:,}" * later


def _ending(found: Family) -> str:
    """Why it did not live on, if there is more to that than the end of a generation."""
    sifting, place = found.last_sifting, found.own.place
    if not found.died:
        return ""
    if place not in sifting.selected:
        return why_out(sifting, np.argsort(sifting.ranking), place).lower()
    return "died of old age" * (
        found.followed_to > found.own.step or bool(found.birth and found.birth.ages is not None)
    )


def standing(found: Family) -> str:
    """Who it is, and what became of it."""
    when = f" in {found.step_name} {found.own.step:,}" * (found.followed_to == found.own.step)
    return ", ".join(filter(None, (_rank(found) + when, _ending(found))))


def _symbols(legacy: _Legacy, palette: Palette, ems: float) -> Chart:
    """The child between its parents, with a stroke from the one that gave each gene."""
    genes, theme = legacy.genes, palette.theme
    x, size = np.arange(1, len(legacy.own) + 1), min(1.5, max(ems - 8, 8) / len(legacy.own) / 1.25)
    rows = [
        (1, "child" if legacy.parents else "genes", legacy.own),
        *zip((0, 2), legacy.names, legacy.parents, strict=False),
    ]
    layers: list[Layer] = []
    striped = size < _SMALLEST_SYMBOL
    if legacy.parents:
        strokes = np.stack([np.where(legacy.from_second, 2, 0), np.ones(len(x))], axis=1)
        for some, colour, width in ((~legacy.mutated, theme.border, 1.5), (legacy.mutated, theme.selection, 4)):
            layers.append(Crowd(np.stack([x, x], axis=1)[some], strokes[some], colour, 1, width))
        if striped:
            layers.append(Marks(x[legacy.mutated], 0.5, theme.selection, "pointer", 0.8))
        else:
            layers.append(Marks(x[legacy.mutated], 1, theme.selection, size=1.6 * size))
            layers.append(Marks(x[legacy.mutated], 1, theme.surface, size=1.3 * size))
    for y, _, values in rows:
        for kind, colour in enumerate(palette.of_genes(genes)):
            own = x[values == kind]
            stripes = Bars(own - 0.42, own + 0.42, y - 0.3, y + 0.3, colour)
            layers.append(stripes if striped else Marks(own, y, colour, shape_of(kind), size))
    heights = [y for y, _, _ in rows]
    return Chart(
        Axis(genes.locus, 0.5, len(x) + 0.5, ticks=locus_ticks(genes)),
        Axis("", max(heights) + 0.55, min(heights) - 0.45, ticks=[(y, name) for y, name, _ in rows]),
        layers,
        [Targets("gene", Marks(x, 1, ""), tip=legacy.describe)],
        genes.label,
        genes.array,
        height=0.3 * len(rows),
        note=legacy.note,
    )


def _parent_keys(legacy: _Legacy, theme: Theme) -> list[Key]:
    return [Key(name, (theme.accent, theme.trail)[at], _PARENT_SHAPES[at]) for at, name in enumerate(legacy.names)]


def _numbers(legacy: _Legacy, theme: Theme) -> Chart:
    """A row for each gene, measured from the parents' middle, since genes differ by far more than relatives do."""
    genes, y = legacy.genes, np.arange(1, len(legacy.own) + 1)
    middle = np.mean(legacy.parents, axis=0) if legacy.parents else 0 * legacy.own

    def placed(values: Array) -> Array:
        return np.asarray(10.0 ** (values - middle) if genes.logarithmic else values - middle)

    reach = 1.15 * max(float(np.abs(np.array([legacy.own, *legacy.parents]) - middle).max()), 0.1)
    name = (
        ("times" if genes.logarithmic else "beyond") + " the parents' middle"
        if len(legacy.parents) > 1
        else "against the parent"
    )
    name = name if legacy.parents else "value"
    x = Axis(name, 10.0**-reach, 10.0**reach, log=True) if genes.logarithmic else Axis(name, -reach, reach)
    both = np.stack([y, y], axis=1)
    layers: list[Layer] = [Rule(float(genes.logarithmic), theme.border, dashed=False)]
    if len(legacy.parents) > 1:
        layers.append(Crowd(placed(np.array(legacy.parents)).T, both, theme.border, 1, 6))
    layers.append(Crowd(placed(np.array([legacy.unmutated, legacy.own])).T, both, theme.selection, 1, 3))
    for values, key, shape in zip(legacy.parents, _parent_keys(legacy, theme), _PARENT_SHAPES, strict=False):
        layers.append(Marks(placed(values), y, key.colour, shape, 0.75))
    child = Marks(placed(legacy.own), y, theme.text, size=0.85, outline=theme.surface)
    return Chart(
        x,
        Axis("", len(y) + 0.6, 0.4, ticks=locus_ticks(genes)),
        [*layers, child],
        [Targets("gene", child, tip=legacy.describe)],
        genes.label,
        genes.array,
        height=0.25 * len(y),
        note=legacy.note,
        keys=[Key("child" if legacy.parents else "its gene", theme.text, "circle")],
    )


def _second_colour(theme: Theme) -> str:
    return theme.faded(theme.muted, 0.5)


def _picture(legacy: _Legacy, palette: Palette) -> Chart:
    """Of the mutations; or, without parents, of the genes themselves."""
    genes, theme = legacy.genes, palette.theme
    values = legacy.own - legacy.unmutated if legacy.parents and not genes.kinds else legacy.own
    levels = values.astype(int) if genes.kinds else shades(values, max(0.6 * float(np.abs(values).max()), 1e-30))
    pixels = palette.pixels(genes, levels)
    if legacy.parents:
        pixels[~legacy.mutated] = channels(theme.faded(theme.muted, 0.1))
        pixels[legacy.from_second & ~legacy.mutated] = channels(_second_colour(theme))
    rows, loci = np.atleast_2d(genes.places).shape
    between = np.arange(1.5, loci)
    layers: list[Layer] = [
        Image(pixels.reshape(rows, loci, 3), 0.5, loci + 0.5, rows, 0),
        Bars(between - 0.04, between + 0.04, 0, rows, theme.surface),
    ]
    x = Axis(genes.locus, 0.5, loci + 0.5, ticks=locus_ticks(genes))
    y = Axis(f"its {rows} {genes.label.lower()}" * (rows > 1), rows, 0, ticks=())

    def tell(across: float, down: float) -> str:
        row, locus = min(max(int(down), 0), rows - 1), min(max(round(across) - 1, 0), loci - 1)
        return legacy.describe(row * loci + locus, genes.name(locus) + f", row {row + 1}" * (rows > 1))

    height = 1.5 if rows > 1 else 0.15
    return Chart(x, y, layers, title=genes.label, name=genes.array, height=height, note=legacy.note, tells=tell)


def errors_plot(found: Family, palette: Palette, news: Sequence[str] = ()) -> Plot:
    """`news` is what it met at birth, and its parents did not."""
    theme, birth, place = palette.theme, found.birth, found.own.place
    rows = [("child" if birth else "its own", found.state, place)]
    why = ""
    if birth:
        names = _parent_names(found)
        if birth.ages is not None:
            names = [f"{name}, age {birth.ages[each.place]}" for name, each in zip(names, found.parents, strict=True)]
        parents = [(name, birth.before, each.place) for name, each in zip(names, found.parents, strict=True)]
        copy = all(each.of(birth.unmutated)[place] == each.of(birth.before)[parents[0][2]] for each in found.measures)
        rows = [*parents, *[("without mutations", birth.unmutated, place)] * (len(parents) > 1 or not copy), *rows]
        why = "" if copy else _why_unlike(found, news)
    y = np.arange(len(rows))
    charts: list[Chart] = []
    for measure, colour in zip(found.measures, palette.of_measures(found.measures), strict=True):
        errors = np.array([measure.of(state)[each] for _, state, each in rows], float)
        texts = [
            "diverged" if state["cost"][each] >= DIVERGED_COST else number(error, 4)
            for (_, state, each), error in zip(rows, errors.tolist(), strict=True)
        ]
        layers: list[Layer] = [
            Bars(0, errors[:-1], y[:-1] - 0.36, y[:-1] + 0.36, theme.faded(colour, 0.4)),
            Bars(0, errors[-1], y[-1] - 0.36, y[-1] + 0.36, colour),
            *(
                Text(errors[row], row, texts[row], theme.text, "left", bold=row == len(y) - 1, shift=(0.3, 0))
                for row in y.tolist()
            ),
        ]
        effect = errors[-1] - measure.of(birth.unmutated)[place] if birth else 0
        note = f"{'+' * bool(effect > 0)}{number(effect)}" if effect else "±0" * bool(birth)
        x = Axis("", 0, round_up(max(1.7 * errors.max(), 1e-3)), ticks=(), numbered=False)
        ticks = [(row, name) for row, (name, _, _) in enumerate(rows)]
        spare = 0.5 + max(4 - len(rows), 0) / 3
        names_axis = Axis("", len(rows) - 1 + spare, -spare, ticks=ticks, numbered=not charts)
        charts.append(
            Chart(
                x,
                names_axis,
                layers,
                title=measure.label,
                note=note,
                width=1 if charts else 1 + max(len(name) for _, name in ticks) / 23,
            )
        )
    lines = wrap(why, 44, max_lines=2, placeholder="…")
    middle = (len(lines) - 1) / 2
    words = [Text(0, 0, line, theme.text, size=0.85, shift=(0, 1.1 * (middle - at))) for at, line in enumerate(lines)]
    reason = Chart(Axis("", -1, 1), Axis("", -1, 1), words, bare=True, height=0.23 * len(lines))
    return Plot(
        "What the mutations did" if birth else "Errors",
        [charts, *[[reason]] * bool(why)],
        note="at age 1" * bool(birth and birth.ages is not None),
    )


def _why_unlike(found: Family, news: Sequence[str]) -> str:
    """Why even without mutations it would not have had its parent's errors."""
    if news:
        return f"New at its birth: {', '.join(news)}."
    if len(found.parents) > 1:
        return "It mixes the genes of two parents."
    if any(genes.passed_on for genes in found.genes):
        return "It starts from what its parent learned."
    return "Each life has its own luck in learning."


def _told_apart(error: float, own: float) -> str:
    """With the decimals that four figures give `own`, and more if the two would then look equal."""
    least = max(4 - len(f"{own:.0f}"), 0) if error % 1 or own % 1 else 0  # Counts have none.
    decimals = next((each for each in range(least, least + 3) if f"{error:.{each}f}" != f"{own:.{each}f}"), least)
    return f"{error:,.{decimals}f}"


def relatives_plot(found: Family, theme: Theme) -> Plot:
    """Parents above and children below, each with its error."""
    own, children = found.own, found.children[:_MOST_CHILDREN]
    layers: list[Layer] = []
    marks: list[Layer] = [Marks(0, 0, theme.selection, size=1.7, outline=theme.surface)]
    marks.append(Text(0, 0, _told_apart(own.error, own.error), theme.text, "left", bold=True, shift=(1.2, 0)))
    targets = []
    for kind, group, y in ((PARENT, found.parents, 1), (CHILD, children, -1)):
        x = (np.arange(len(group)) - (len(group) - 1) / 2) * min(0.6, 1.9 / max(len(group), 1))
        along = np.linspace(0, 1, 13)
        layers.append(
            Crowd(np.outer(x, along * along * (3 - 2 * along)), np.tile(y * along, (len(x), 1)), theme.border, 1, 2)
        )
        better = np.array([each.error < own.error for each in group], bool)
        size = min(1.35, 16 / max(len(group), 1))
        marks += [Marks(x[better], y, theme.text, "triangle", size), Marks(x[~better], y, theme.muted, "square", size)]
        if len(group) <= _MOST_LABELLED:
            marks += [
                Text(at, y, _told_apart(each.error, own.error), theme.text, size=0.85, shift=(0, 1.3 * y))
                for at, each in zip(x.tolist(), group, strict=True)
            ]
        names = _parent_names(found) if kind == PARENT else ["child"] * len(group)
        tips = [_describe(name, each, found.step_name) for name, each in zip(names, group, strict=True)]
        targets.append(Targets(kind, Marks(x, np.full(len(x), y), "", size=size), tip=tips.__getitem__))
    if not children:
        lines = enumerate(line for part in _fate(found).split(" · ") for line in wrap(part, 34))
        marks += [Text(0, -0.6, line, theme.muted, shift=(0, -1.3 * at)) for at, line in lines]
    chart = Chart(Axis("", -1, 1), Axis("", -1.55, 1.55), [*layers, *marks], targets, name="relatives", bare=True)
    keys = [
        Key("this one", theme.selection, "circle"),
        Key("less error than it", theme.text, "triangle"),
        Key("no less", theme.muted, "square"),
    ]
    return Plot("Parents and children", [[chart]], keys, _fate(found) * bool(children))


def _describe(name: str, relative: Relative, step_name: str) -> str:
    return f"{name.capitalize()}, in {step_name} {relative.step:,}: error {number(relative.error, 4)}"


def _fate(found: Family) -> str:
    children, last = children_text(len(found.children)), f"{found.step_name} {found.followed_to:,}"
    if found.died:
        return notes(children, f"lived until {last}" * (found.followed_to > found.own.step), _ending(found))
    return notes(f"{children} by {last}", f"{found.expected:,} due in the next" * bool(found.expected))
