"""One step as a film: its acts, where everyone stands in it, and what became of each."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evocore.model.experiment import State
from evocore.model.heredity import Genes
from evocore.model.selection import DIVERGED_COST, TOURNAMENT, TRUNCATION
from evocore.runs.heredity.turnover import Sifting, Turnover
from evogui.plots.data import (
    Array,
)
from evogui.views.breeders import children_text
from evogui.views.gene_colours import NUMBER_COLOURS, errors_text, levels_of
from evogui.views.scene import spread

MOST_COLUMNS = 240
STRIP = 0.34
"""The height of a population's genes, as a share of the chart that holds both."""
_MOST_GROUPS, _MOST_GENES, _SAMPLED_GENES = 3, 64, 8


class Act(NamedTuple):
    name: str
    seconds: float


RANKING, SELECTION, CONTESTS = Act("Ranking", 2), Act("Selection", 3), Act("Contests", 9)
OLD_AGE, BIRTHS, MUTATION, TESTING = Act("Old age", 2.5), Act("Births", 7), Act("Mutation", 2.5), Act("Testing", 2.5)


class Film:
    """A moment of it is a number from 0 to that of its acts; at a whole number, an act has just ended."""

    def __init__(self, told: Turnover) -> None:
        self.told = told
        self.count = count = len(told.parents)
        choosing = CONTESTS if told.selection.rule == TOURNAMENT else SELECTION
        self.acts = [RANKING, choosing, *[OLD_AGE] * (told.ages is not None), BIRTHS, MUTATION, TESTING]
        self.kept = np.isin(np.arange(count), told.selected)
        self.ranking = told.sifting.ranking
        self.rank = np.argsort(self.ranking)
        self.order = np.lexsort((told.born, self.rank[told.parents[:, 0]]))
        self.slot = np.argsort(self.order)
        columns = spread(count, MOST_COLUMNS)
        self.old, self.new, self.width = self.ranking[columns], self.order[columns], count / len(columns)
        self.middles = (np.arange(len(columns)) + 0.5) * self.width + 0.5
        self.gone_at = self._departures()
        self.errors = [np.stack([each.of(state) for each in told.measures], 1) for state in (told.before, told.after)]
        self.groups = [_shown(genes) for genes in told.genes[:_MOST_GROUPS]]
        self.levels = [
            self._levels(*pair)
            for pair in ((told.before, self.old), (told.unmutated, self.new), (told.after, self.new))
        ]
        self.sizes = np.hstack([_relative(told.mutations(genes)[self.new]) for genes in self.groups])
        self.mutated = [np.count_nonzero(told.mutations(genes), axis=1) for genes in told.genes]
        sizes = np.array([genes.places.size for genes in self.groups])
        rows = np.repeat(sizes.clip(4, 16) / sizes, sizes)
        self.rows = np.append(0, rows.cumsum()) * STRIP / rows.sum()
        keys = 2 * self.rank[told.parents[self.order, 0]] + told.born[self.order]
        self.broods = np.append(np.unique(keys, return_index=True)[1], count)
        """The slots at which a parent's children, or a survivor, begin."""

    def _departures(self) -> Array:
        """The share of the selection after which each is out; above 1 for the selected."""
        told, out = self.told, np.flatnonzero(~self.kept)
        when = np.where(self.kept, 2.0, 0.0)
        if told.selection.rule == TOURNAMENT:
            when[told.contests[:, 0]] = (np.arange(len(told.contests)) + 0.5) / max(len(told.contests), 1)
        else:
            when[out] = 0.6
        return when

    def _levels(self, state: State, who: Array) -> Array:
        """Indices into the colours of all groups together."""
        offsets = np.cumsum([0, *(len(genes.kinds) or NUMBER_COLOURS for genes in self.groups)])
        tables = [levels_of(genes, genes.of(state)[who], genes.of(self.told.before)) for genes in self.groups]
        return np.hstack([table + offset for table, offset in zip(tables, offsets, strict=False)])

    def act_at(self, moment: float) -> int:
        return min(max(math.ceil(moment) - 1, 0), len(self.acts) - 1)

    def describe_old(self, place: int) -> str:
        told = self.told
        age = "" if told.ages is None else f", age {told.ages[place]}"
        lives_on = not told.born[place]
        fate = "Selected" + ", but died of old age" * (place in told.died_of_age) + ", and lives on" * lives_on
        if not self.kept[place]:
            fate = why_out(told.sifting, self.rank, place)
        errors = errors_text(told.measures, self.errors[0][place].tolist())
        return f"Rank {self.rank[place] + 1:,}{age}: {errors}. {fate}; {children_text(told.children[place])}."

    def describe_new(self, place: int) -> str:
        told, errors = self.told, errors_text(self.told.measures, self.errors[1][place].tolist())
        ranks = " and ".join(f"{self.rank[parent] + 1:,}" for parent in told.parents_of(place))
        if not told.born[place]:
            return f"The former rank {ranks}, living on: {errors}."
        counts = ", ".join(
            f"{genes.label.lower()} {each[place]}" for genes, each in zip(told.genes, self.mutated, strict=True)
        )
        return f"Child of rank {ranks}: {errors}. Mutations: {counts}."


def why_out(sifting: Sifting, rank: Array, place: int) -> str:
    """Of one that was not selected. `rank` holds everyone's, from 0."""
    if len(lost := np.flatnonzero(sifting.contests[:, 0] == place)):
        others = sorted(rank[seat] + 1 for seat in sifting.contests[lost[0], 1:] if seat >= 0)
        ranks = ", ".join(f"{each:,}" for each in others[:6]) + "…" * (len(others) > 6)
        return f"Lost contest {lost[0] + 1:,}, to rank{'s' * (len(others) > 1)} {ranks}"
    if sifting.cost[place] >= DIVERGED_COST:
        return "Diverged"
    return "Below the cut" if sifting.selection.rule == TRUNCATION else "Not drawn, by pure chance"


def _shown(genes: Genes) -> Genes:
    """Of many genes, a few evenly spaced ones stand for all."""
    if genes.places.size <= _MOST_GENES and (genes.kinds or genes.names):
        return genes
    places = genes.places.ravel()[spread(genes.places.size, _SAMPLED_GENES)]
    return replace(genes, places=places, label=f"{len(places)} of {genes.places.size:,} {genes.label.lower()}")


def _relative(changes: Array) -> Array:
    sizes: Array = np.abs(changes) / max(float(np.abs(changes).max()), 1e-30)
    return sizes
