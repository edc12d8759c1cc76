"""How genes and errors are coloured and put into words, for any experiment that describes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np

from evocore.model.experiment import Experiment
from evocore.model.heredity import Genes, Measure
from evogui.plots.data import Array, Key, Shape
from evogui.plots.scales import number, round_up
from evogui.theme import Theme, channels, mix
from evogui.views.presentation import presentation_of

_SHAPES: tuple[Shape, ...] = ("square", "circle", "diamond", "triangle", "cross")
_SHADES = 5
"""On either side of the middle."""
NUMBER_COLOURS = 2 * _SHADES + 1


@dataclass(frozen=True)
class Palette:
    experiment: Experiment[Any]
    theme: Theme

    def of_measures(self, measures: Sequence[Measure]) -> list[str]:
        return self._of_statistics([each.statistic for each in measures])

    def of_genes(self, genes: Genes) -> list[str]:
        """One for each kind; or shades from low to high, in hues that no kind has."""
        if genes.kinds:
            return self._of_statistics([kind.statistic for kind in genes.kinds])
        theme = self.theme
        low, high = ("#35d0d6", "#f472b6") if theme.dark else ("#00707a", "#b5176f")
        middle = theme.faded(theme.muted, 0.16)
        return [mix(middle, high if shade > 0 else low, abs(shade) / _SHADES) for shade in range(-_SHADES, _SHADES + 1)]

    def pixels(self, genes: Genes, levels: Array) -> Array:
        pixels: Array = np.array([channels(colour) for colour in self.of_genes(genes)], np.uint8)[levels]
        return pixels

    def keys(self, groups: Sequence[Genes], low: str = "low value", high: str = "high value") -> list[Key]:
        keys = []
        for genes in groups:
            colours = self.of_genes(genes)
            if genes.kinds:
                keys += [Key(kind.name, colours[at], shape_of(at)) for at, kind in enumerate(genes.kinds)]
            else:
                keys += [Key(low, colours[0], "bar"), Key(high, colours[-1], "bar")]
        return list(dict.fromkeys(keys))

    def _of_statistics(self, statistics: Sequence[str]) -> list[str]:
        own = presentation_of(self.experiment).colours(self.theme)
        return [own.get(name, spare) for name, spare in zip(statistics, cycle(self.theme.series))]


def shape_of(kind: int) -> Shape:
    return _SHAPES[kind % len(_SHAPES)]


def levels_of(genes: Genes, values: Array, among: Array) -> Array:
    """Indices into the genes' colours. Numbers are shaded against the same gene in the rows `among`."""
    if genes.kinds:
        return values.astype(np.intp)
    spread = 2 * among.std(axis=0, dtype=float)
    return shades(values - among.mean(axis=0, dtype=float), np.where(spread > 1e-9, spread, 1))


def shades(values: Array, full: Array | float) -> Array:
    """Indices into the colours of numbers, which are strongest at plus and minus `full`."""
    levels: Array = np.rint(_SHADES * (1 + (values / full).clip(-1, 1))).astype(np.intp)
    return levels


def gene_text(genes: Genes, value: float) -> str:
    return genes.kinds[int(value)].name if genes.kinds else number(10.0**value if genes.logarithmic else value)


def locus_ticks(genes: Genes, most: int = 4) -> list[tuple[float, str]]:
    """For an axis on which the first locus is at 1."""
    loci = genes.places.shape[-1]
    if genes.names:
        return list(enumerate(genes.names, 1))
    return [(locus, str(locus)) for locus in np.unique(np.linspace(1, loci, most).round().astype(int)).tolist()]


def errors_text(measures: Sequence[Measure], errors: Sequence[float]) -> str:
    return ", ".join(f"{each.label} {number(error)}" for each, error in zip(measures, errors, strict=True))


def error_end(totals: Array) -> float:
    """The end of an axis that holds all but outliers."""
    return round_up(max(min(float(totals.max()), 2.5 * float(np.quantile(totals, 0.8))), 1))
