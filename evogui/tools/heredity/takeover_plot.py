"""The Muller plot: each band is a clan's share of the population."""

from colorsys import hls_to_rgb
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evocore.model.frame import Frame
from evocore.model.heredity import Genes
from evocore.runs.heredity.takeover import Takeover
from evogui.plots.data import Align, Array, Axis, Band, Chart, Key, Layer, Marks, Plot, Rule, Targets, Text
from evogui.theme import Theme, mix, readable_on
from evogui.views.time_charts import change_marks, stacked

_BY_RANK = ("#f5c518", "#f0803c", "#cf3f74", "#8b3a9e", "#3d4fa8", "#1f7f9c", "#4fb99f")
"""From the fittest founder to the least fit."""
_MOST_NAMED, _LEAST_NAMED_SHARE = 10, 0.14


class Shares(NamedTuple):
    genes: Genes | None
    real: Takeover
    drift: Takeover | None
    unselected: bool
    """The run itself had no selection."""
    population: int


def muller_plot(shares: Shares, frame: Frame, theme: Theme) -> Plot:
    runs = [("This run, without selection" if shares.unselected else "This run", shares.real)]
    runs += [("The same founders under pure drift", shares.drift)] if shares.drift else []
    charts = [_chart(title, each, shares, frame, theme) for title, each in runs]
    first = shares.real.steps[0]
    changes = [Rule(step, theme.text, label) for step, label in change_marks(frame, charts[0].x)]
    charts[0] = replace(charts[0], layers=[*charts[0].layers, *changes])
    ends = (("fittest founder", _BY_RANK[0]), ("middling", _rank_colour(0.5)), ("least fit", _BY_RANK[-1]))
    keys = [] if shares.genes else [Key(label, colour, "bar") for label, colour in ends]
    what = shares.genes.label if shares.genes else "Lineages"
    note = "each band descends from one founder"
    if shares.genes:
        counted = "/".join(kind.name for kind in shares.genes.kinds)
        note = f"labels count {counted} · each band lies within the one that it came from"
    return Plot(
        f"{what} from {frame.step_name} {first:,}",
        [[chart] for chart in stacked(charts)],
        keys,
        note,
        "share of the population",
    )


def _rank_colour(share: float) -> str:
    """Most hues go to the fittest, among whom the race is run."""
    whole, part = divmod(min(share**0.5, 0.9999) * (len(_BY_RANK) - 1), 1)
    return mix(_BY_RANK[int(whole)], _BY_RANK[int(whole) + 1], part)


def _colour(each: Takeover, clan: int, population: int, theme: Theme) -> str:
    if each.genotypes is not None and (each.within[clan] >= 0 or each.ranks[clan] >= 0):
        hue = clan * 0.381966 % 1  # The golden angle keeps neighbours apart.
        return "#" + bytes(round(255 * part) for part in hls_to_rgb(hue, 0.52 + 0.1 * (clan % 3), 0.55)).hex()
    if each.ranks[clan] < 0:
        return theme.border
    return mix(_rank_colour(each.ranks[clan] / (population - 1)), "#ffffff", 0.25 * (clan % 2))


def _name(each: Takeover, clan: int, genes: Genes | None, brief: bool = False) -> str:
    if each.within[clan] < 0 and each.ranks[clan] < 0:
        return "other founders"
    if genes is None or each.genotypes is None:
        return f"rank {each.ranks[clan] + 1:,}"
    counts = np.bincount(each.genotypes[clan], minlength=len(genes.kinds))
    if brief:
        return "/".join(map(str, counts))
    return ", ".join(f"{count} {kind.name}" for count, kind in zip(counts, genes.kinds, strict=True))


def _chart(title: str, each: Takeover, shares: Shares, frame: Frame, theme: Theme) -> Chart:
    steps, (low, high), own = each.steps, each.edges, each.counts / shares.population
    colours = [_colour(each, clan, shares.population, theme) for clan in range(own.shape[1])]
    layers: list[Layer] = []
    for clan, colour in enumerate(colours):
        if len(alive := np.flatnonzero(high[:, clan] > low[:, clan])):
            span = slice(max(alive[0] - 1, 0), alive[-1] + 2)
            layers.append(Band(steps[span], low[span, clan], high[span, clan], colour, 1))
    # A clan is named where it is widest, away from the edges. One with others in its middle is named above them.
    inner = slice(len(steps) // 10, len(steps) - len(steps) // 10)
    widest = inner.start + (own[inner] * np.hanning(len(steps) + 2)[1:-1][inner, None] ** 0.1).argmax(axis=0)
    clans = np.argsort(-own.sum(axis=0), kind="stable")[:40]
    clans = clans[own[widest[clans], clans] > 0]
    at = widest[clans], clans
    hollow = high[at] - low[at] - own[at] > 0.04
    x, y = steps[at[0]], np.where(hollow, low[at] + own[at] / 4, (low[at] + high[at]) / 2)
    along = (x - steps[0]) / max(steps[-1] - steps[0], 1)
    for place in _roomy(along, y, own[at] / (1 + hollow)):
        name, ink = _name(each, clans[place], shares.genes, brief=True), readable_on(colours[clans[place]])
        align: Align = "left" if along[place] < 0.06 else "right" if along[place] > 0.94 else "centre"
        inward = {"left": 0.4, "centre": 0, "right": -0.4}[align]
        layers.append(Text(x[place], y[place], name, ink, align, bold=True, shift=(inward, 0)))

    def describe(place: int) -> str:
        name = _name(each, clans[place], shares.genes)
        return f"{name[0].upper()}{name[1:]}: {own[at][place]:.0%} in {frame.step_name} {x[place]:,}"

    ticks = [(0.0, "100%"), (0.5, "50%"), (1.0, "0")]
    return Chart(
        Axis(frame.step_name, steps[0], steps[-1], whole=True),
        Axis("", 1, 0, ticks=ticks, reads=lambda share: f"{1 - share:.0%}"),
        layers,
        [Targets("clan", Marks(x, y, "", size=3), clans, describe)],
        title,
        title,
        note=_outcome(each, frame.step_name),
    )


def _roomy(x: Array, y: Array, heights: Array) -> list[int]:
    """The first few labels whose bands are high enough, and that keep clear of each other."""
    named: list[int] = []
    for place in np.flatnonzero(heights >= _LEAST_NAMED_SHARE).tolist():
        if len(named) < _MOST_NAMED and all(abs(x[place] - x[n]) > 0.1 or abs(y[place] - y[n]) > 0.15 for n in named):
            named.append(place)
    return named


def _outcome(each: Takeover, step_name: str) -> str:
    if each.fixed is None or each.winner is None:
        return f"{each.left[-1]:,} of {each.left[0]:,} lineages are left"
    took = each.fixed - int(each.steps[0])
    return f"the founder of rank {each.winner + 1:,} took over in {took:,} {step_name}{'s' * (took > 1)}"
