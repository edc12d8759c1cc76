"""The Muller plot: each band is a clan's share of the population."""

from colorsys import hls_to_rgb
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evocore.model.frame import Frame
from evocore.model.heredity import Genes
from evocore.runs.heredity.takeover import Takeover
from evogui.plots.data import Align, Array, Axis, Band, Chart, Key, Layer, Marks, Plot, Span, Targets, Text
from evogui.theme import Theme, channels, mix, readable_on
from evogui.views.scene import spread
from evogui.views.time_charts import change_flags, stacked

_BY_RANK = ("#f5c518", "#f0803c", "#cf3f74", "#8b3a9e", "#3d4fa8", "#1f7f9c", "#4fb99f")
"""From the fittest founder to the least fit."""
_MOST_NAMED, _LEAST_NAMED_SHARE = 10, 0.14
_DISTINCT = 110
"""Colours this far apart, in bytes of red, green and blue, are plainly different."""


class Shares(NamedTuple):
    genes: Genes | None
    real: Takeover
    drift: Takeover | None
    unselected: bool
    """The run itself had no selection."""
    population: int


def muller_plot(shares: Shares, frame: Frame, theme: Theme, span: Span | None = None) -> Plot:
    runs = [("This run, without selection" if shares.unselected else "This run", shares.real)]
    runs += [("The same start under pure drift", shares.drift)] if shares.drift else []
    first = int(shares.real.steps[0])
    x = Axis(frame.step_name, *(span or (first, int(shares.real.steps[-1]))), whole=True, time=True)
    charts = [_chart(title, each, shares, x, theme) for title, each in runs]
    rules, flags, targets = change_flags([frame], x, 0, theme)
    charts[0] = replace(charts[0], layers=[*charts[0].layers, *rules, *flags], targets=[*targets, *charts[0].targets])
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


def _offers(each: Takeover, clan: int, population: int, theme: Theme) -> list[str]:
    """The colours that a clan may have, its favourite first."""
    if each.within[clan] < 0 and each.ranks[clan] < 0:
        return [theme.border]
    if each.genotypes is None:
        own = _rank_colour(each.ranks[clan] / (population - 1))
        return [own, mix(own, "#ffffff", 0.45), mix(own, "#000000", 0.4)]
    hues = ((clan + turn) * 0.381966 % 1 for turn in range(8))  # The golden angle.
    return ["#" + bytes(round(255 * part) for part in hls_to_rgb(hue, 0.58, 0.6)).hex() for hue in hues]


def _borders(each: Takeover) -> Array:
    """For each pair of clans, at how many of a sample of the steps their bands touch."""
    count = each.counts.shape[1]
    touching = np.zeros((count, count), int)
    for at in spread(len(each.steps), 80).tolist():
        alive = np.flatnonzero(each.counts[at])
        inward = each.counts[at, alive] / each.counts[at].sum() / 4
        order = np.tile(alive, 2)[np.argsort([*each.edges[0][at, alive] + inward, *each.edges[1][at, alive] - inward])]
        touching[order[:-1], order[1:]] += 1
    return touching + touching.T


def _colours(each: Takeover, population: int, theme: Theme) -> list[str]:
    """The largest clans choose first, and each keeps clear of the neighbours that have chosen."""
    borders, chosen = _borders(each), dict[int, str]()
    for clan in np.argsort(-each.counts.sum(axis=0), kind="stable").tolist():
        offers = _offers(each, clan, population, theme)
        beside = [other for other in np.flatnonzero(borders[clan]).tolist() if other in chosen]
        taken = np.reshape([channels(chosen[other]) for other in beside], (1, -1, 3))
        apart = np.linalg.norm(np.array([channels(offer) for offer in offers])[:, None] - taken, axis=2)
        chosen[clan] = offers[int(((_DISTINCT - apart).clip(0) @ borders[clan, beside]).argmin())]
    return [chosen[clan] for clan in range(len(borders))]


def _name(each: Takeover, clan: int, genes: Genes | None, brief: bool = False) -> str:
    if each.within[clan] < 0 and each.ranks[clan] < 0:
        return "other founders"
    if genes is None or each.genotypes is None:
        return f"rank {each.ranks[clan] + 1:,}"
    counts = np.bincount(each.genotypes[clan], minlength=len(genes.kinds))
    if brief:
        return "/".join(map(str, counts))
    return ", ".join(f"{count} {kind.name}" for count, kind in zip(counts, genes.kinds, strict=True))


def _chart(title: str, each: Takeover, shares: Shares, axis: Axis, theme: Theme) -> Chart:
    steps, (low, high), own = each.steps, each.edges, each.counts / shares.population
    colours = _colours(each, shares.population, theme)
    layers: list[Layer] = []
    for clan, colour in enumerate(colours):
        if len(alive := np.flatnonzero(high[:, clan] > low[:, clan])):
            span = slice(max(alive[0] - 1, 0), alive[-1] + 2)
            layers.append(Band(steps[span], low[span, clan], high[span, clan], colour, 1))
    # A clan is named where it is widest, away from the edges. One with others in its middle is named above them.
    start, end = int(np.searchsorted(steps, axis.low)), int(np.searchsorted(steps, axis.high, "right"))
    margin = (end - start) // 10
    weights = np.zeros(len(steps))
    weights[start + margin : end - margin] = np.hanning(end - start + 2)[1 + margin : -1 - margin] ** 0.1
    seen = own * weights[:, None]
    widest, clans = seen.argmax(axis=0), np.argsort(-seen.sum(axis=0), kind="stable")[:40]
    clans = clans[seen[widest[clans], clans] > 0]
    at = widest[clans], clans
    hollow = high[at] - low[at] - own[at] > 0.04
    x, y = steps[at[0]], np.where(hollow, low[at] + own[at] / 4, (low[at] + high[at]) / 2)
    along = (x - axis.low) / max(axis.high - axis.low, 1)
    for place in _roomy(along, y, own[at] / (1 + hollow)):
        name, ink = _name(each, clans[place], shares.genes, brief=True), readable_on(colours[clans[place]])
        align: Align = "left" if along[place] < 0.06 else "right" if along[place] > 0.94 else "centre"
        inward = {"left": 0.4, "centre": 0, "right": -0.4}[align]
        layers.append(Text(x[place], y[place], name, ink, align, bold=True, shift=(inward, 0)))

    def share(row: int, clan: int) -> str:
        name = _name(each, clan, shares.genes)
        return f"{name[0].upper()}{name[1:]}: {own[row, clan]:.0%} in {axis.label} {steps[row]:,}"

    def tell(step: float, height: float) -> str:
        row = int(np.abs(steps - step).argmin())
        # A clan comes after the one that it lies within, and covers it.
        under = np.flatnonzero((low[row] <= height) & (height < high[row]))
        return share(row, under[-1]) if len(under) and steps[0] - 0.5 <= step <= steps[-1] + 0.5 else ""

    ticks = [(0.0, "100%"), (0.5, "50%"), (1.0, "0")]
    return Chart(
        axis,
        Axis("", 1, 0, ticks=ticks, reads=lambda share: f"{1 - share:.0%}"),
        layers,
        [Targets("clan", Marks(x, y, ""), clans, lambda place: share(at[0][place], clans[place]))],
        title,
        title,
        note=_outcome(each, shares.genes, axis.label),
        tells=tell,
    )


def _roomy(x: Array, y: Array, heights: Array) -> list[int]:
    """The first few labels whose bands are high enough, and that keep clear of each other."""
    named: list[int] = []
    for place in np.flatnonzero(heights >= _LEAST_NAMED_SHARE).tolist():
        if len(named) < _MOST_NAMED and all(abs(x[place] - x[n]) > 0.1 or abs(y[place] - y[n]) > 0.15 for n in named):
            named.append(place)
    return named


def _outcome(each: Takeover, genes: Genes | None, step_name: str) -> str:
    if genes:
        largest = int(each.counts[-1].argmax())
        share = each.counts[-1, largest] / each.counts[-1].sum()
        name = _name(each, largest, genes, brief=True)
        return f"at the end, {share:.0%} are {name} or rare variants of it"
    if each.fixed is None or each.winner is None:
        return f"{each.left[-1]:,} of {each.left[0]:,} lineages are left"
    took = each.fixed - int(each.steps[0])
    return f"the founder of rank {each.winner + 1:,} took over in {took:,} {step_name}{'s' * (took > 1)}"
