"""Histograms of a population, in which every individual is counted exactly once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evogui.plots.data import Array, Axis, Bars, Chart, Layer, Line, Marks, Targets
from evogui.plots.scales import number
from evogui.views.scene import INDIVIDUAL, LETTERS, Scene

_GAP = 1.0
"""Before the overflow, in bins."""


@dataclass(frozen=True, eq=False)
class Histogram:
    """`bins` equal bins from 0 up to `limit`, then one more for all the rest and for networks that diverged."""

    values: Array
    diverged: Array
    limit: float
    bins: int

    @cached_property
    def places(self) -> Array:
        """Each individual's bin."""
        places = np.minimum(self.values.astype(np.float64) * self.bins / self.limit, self.bins).astype(np.intp)
        return np.where(self.diverged, self.bins, places)

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.places, minlength=self.bins + 1)

    @cached_property
    def lefts(self) -> Array:
        """Where each bin is drawn."""
        return np.append(self.width * np.arange(self.bins), self.width * (self.bins + _GAP))

    @property
    def width(self) -> float:
        return self.limit / self.bins

    def describe(self, place: int, count: int) -> str:
        low = place * self.width
        span = f"{number(low)} or more" if place == self.bins else f"{number(low)} to under {number(low + self.width)}"
        lost = int(self.diverged.sum()) * (place == self.bins)
        return f"{count:,} of {len(self.values):,} networks: {span}" + f", of which {lost:,} diverged" * bool(lost)


def diverged_note(scene: Scene) -> str:
    counts = [int(frame.diverged.sum()) for frame in scene.frames]
    return f"{' / '.join(f'{count:,}' for count in counts)} diverged" if any(counts) else ""


def count_label(scene: Scene) -> str:
    return "% of networks" if scene.comparing else "networks"


def histogram_chart(
    scene: Scene, histograms: Sequence[Histogram], colour: str, label: str, name: str = "", log: bool = False
) -> Chart:
    """One histogram for each run, all with the same bins. The y axis holds the whole population, so it never moves."""
    first = histograms[0]
    ticks = [(value, number(value)) for value in np.linspace(0, first.limit, 5)[:-1].tolist()]
    ticks.append((first.lefts[-1] + first.width / 2, f"{number(first.limit)}+"))
    x = Axis(label, 0, first.lefts[-1] + first.width, ticks=ticks)
    largest = max(len(each.values) for each in histograms)
    top = 100 if scene.comparing else largest
    y = Axis("", 0.5 * top / largest if log else 0, top * (3 if log else 1), log=log, root=not log)
    if scene.comparing:
        runs = zip(histograms, scene.theme.runs, strict=False)
        drawn = [_outline(each, ink, letter, y.low) for (each, ink), letter in zip(runs, LETTERS, strict=False)]
        layers = [layer for alike in zip(*drawn, strict=True) for layer in alike]
        return Chart(x, y, layers, [_compared_bins(histograms, y)], name=name)
    return Chart(x, y, *_bars(scene, first, colour, y), name=name)


def _bars(scene: Scene, histogram: Histogram, colour: str, y: Axis) -> tuple[list[Layer], list[Targets]]:
    theme, places, counts, width = scene.theme, histogram.places, histogram.counts, histogram.width
    filled = np.flatnonzero(counts)
    lefts, heights = histogram.lefts[filled], counts[filled]
    layers: list[Layer] = [Bars(lefts + 0.06 * width, lefts + 0.94 * width, y.low, heights, colour)]
    if lost := int(histogram.diverged.sum()):
        layers.append(Bars(lefts[-1] + 0.06 * width, lefts[-1] + 0.94 * width, y.low, lost, theme.danger))
    place = places[scene.selected]
    layers.append(Marks(histogram.lefts[place] + width / 2, counts[place], theme.selection, "pointer", 0.75, lift=0.55))
    # A bar stands for its worst member, since it is the failures that one wants to look into.
    worst = np.argsort(np.where(histogram.diverged, np.inf, histogram.values))[np.cumsum(heights) - 1]
    columns = Bars(lefts, lefts + width, y.low, y.high, "")
    return layers, [Targets(INDIVIDUAL, columns, worst, lambda bar: histogram.describe(filled[bar], heights[bar]))]


def _compared_bins(histograms: Sequence[Histogram], y: Axis) -> Targets:
    """They pick nobody, and only say what each run has in a bin."""
    first, filled = histograms[0], np.flatnonzero(sum(each.counts for each in histograms))

    def describe(bar: int) -> str:
        lines = (each.describe(filled[bar], each.counts[filled[bar]]) for each in histograms)
        return "\n".join(f"{letter}: {line}" for letter, line in zip(LETTERS, lines, strict=False))

    return Targets("", Bars(first.lefts[filled], first.lefts[filled] + first.width, y.low, y.high, ""), tip=describe)


def _outline(histogram: Histogram, colour: str, letter: str, floor: float) -> list[Layer]:
    shares = np.maximum(100 * histogram.counts / len(histogram.values), floor)
    lefts, rights = histogram.lefts, histogram.lefts + histogram.width
    # Each filled bin's top, with sides down to its left neighbour's top and to an empty right neighbour.
    before, after = np.insert(shares[:-1], 0, floor), np.append(np.where(shares[1:] > floor, shares[:-1], floor), floor)
    before[-1] = after[-2] = floor
    x = np.column_stack([lefts, lefts, rights, rights, np.full(len(lefts), np.nan)])[shares > floor].ravel()
    y = np.column_stack([before, shares, shares, after, after])[shares > floor].ravel()
    peak = shares.argmax()
    label = Marks(lefts[peak] + histogram.width / 2, shares[peak], colour, size=1.1, letter=letter, gives_way=True)
    return [Bars(lefts, rights, floor, shares, colour, 0.18), Line(x, y, colour, 1.6), label]
