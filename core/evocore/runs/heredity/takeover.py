"""The shares of a population that lineages hold, step after step: what a Muller plot shows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evocore.kernels.crew import Crew
from evocore.model.experiment import Array, Progress
from evocore.model.heredity import Genes
from evocore.runs.heredity.replay import Replay, Wanted

_MOST_SAMPLES = 400
_MOST_SAMPLED_INDIVIDUALS = 2_000_000
_MOST_CLANS = 200
_LEAST_SHARE = 0.1
"""A genotype that arises on the way is told apart from its forebears if it ever holds this share."""
_AFTERMATH, _SHORTEST = 3, 30
"""Waiting for a takeover lasts so many times as long as it took, and at least so many steps."""


@dataclass(frozen=True, eq=False)
class Takeover:
    """Clans are numbered in the order in which they arose; those of the first step by rank, fittest first.

    Without genes, each founder starts a clan of all who descend from it by first parents. With them, a clan is one
    genotype, and a change starts a new one within it.
    """

    steps: Array
    counts: Array
    """A row for each of `steps` and a column for each clan, without the clans that arose within it."""
    within: Array
    """The clan in which each arose; −1 for those of the first step."""
    ranks: Array
    """Its founder's rank, from 0; −1 for later ones, and for all the unremarkable founders together."""
    genotypes: Array | None
    left: Array
    """How many founders have descendants at each of `steps`."""
    fixed: int | None
    """The first step at which all descend from one founder."""
    winner: int | None
    """That founder's rank."""

    @cached_property
    def edges(self) -> tuple[Array, Array]:
        """Each clan's lower and upper share at each step, laid out so that it lies in the middle of its forebear."""
        total = self.counts.astype(float)
        for clan in reversed(np.flatnonzero(self.within >= 0).tolist()):
            total[:, self.within[clan]] += total[:, clan]
        low, free = np.empty_like(total), np.zeros((len(total), total.shape[1] + 1))
        for clan, home in enumerate(self.within.tolist()):
            low[:, clan] = free[:, home]
            free[:, home] += total[:, clan]
            free[:, clan] = low[:, clan] + self.counts[:, clan] / 2
        population = self.counts[0].sum()
        return low / population, (low + total) / population


class _Census:
    """Everyone's clan at a bounded number of evenly spaced steps."""

    def __init__(self, step: int, cost: Array, genotypes: Array | None) -> None:
        self.first, self.stride = step, 1
        self.most = min(_MOST_SAMPLES, max(_MOST_SAMPLED_INDIVIDUALS // len(cost), 20)) | 1
        self.founder = np.argsort(np.argsort(cost, kind="stable"), kind="stable")
        self.clan, self.ranks, self.genotypes = self.founder, np.arange(len(cost)), genotypes
        self.kinds: list[Array] = []
        if genotypes is not None:
            _, fittest, clan = np.unique(genotypes[np.argsort(self.founder)], True, True, axis=0)
            self.ranks, self.clan = np.sort(fittest), np.argsort(np.argsort(fittest))[clan.ravel()][self.founder]
            self.kinds.append(genotypes[np.argsort(self.founder)][self.ranks])
        self.within = [np.full(len(self.ranks), -1)]
        self.source = np.arange(len(cost))
        """Everyone's ancestor at the last sample."""
        self.samples = [(step, self.clan, len(cost))]
        self.fixed: int | None = None

    def descend(self, step: int, firsts: Array) -> None:
        self.source, self.founder = self.source[firsts], self.founder[firsts]
        if self.fixed is None and (self.founder == self.founder[0]).all():
            self.fixed = step

    def sample(self, step: int, genotypes: Array | None) -> None:
        clan = self.clan[self.source]
        if genotypes is not None and self.genotypes is not None:
            changed = np.flatnonzero((genotypes != self.genotypes[self.source]).any(axis=1))
            _, examples, new = np.unique(np.column_stack([clan, genotypes])[changed], True, True, axis=0)
            known = sum(map(len, self.within))
            self.within.append(clan[changed[examples]])
            self.kinds.append(genotypes[changed[examples]])
            clan[changed] = known + new.ravel()
        self.clan, self.genotypes, self.source = clan, genotypes, np.arange(len(clan))
        if len(self.samples) > self.most:
            self.stride *= 2
            self.samples = self.samples[::2]
        self.samples.append((step, clan, len(np.unique(self.founder))))

    def result(self) -> Takeover:
        steps, clans, left = zip(*self.samples, strict=True)
        within, founded = np.concatenate(self.within), len(self.ranks)
        peak = np.zeros(len(within), np.int64)
        for each in clans:
            present, counts = np.unique(each, return_counts=True)
            peak[present] = np.maximum(peak[present], counts)
        early = np.argsort(-peak[:founded], kind="stable")[:_MOST_CLANS]
        late = founded + np.flatnonzero(peak[founded:] >= max(_LEAST_SHARE * len(self.clan), 2))
        shown = np.sort(np.concatenate([early, late[np.argsort(-peak[late], kind="stable")[:_MOST_CLANS]]]))
        band = np.full(len(within), -1)
        band[:founded] = len(early)
        band[shown] = np.arange(len(shown)) + (shown >= founded)
        start = founded
        for homes in self.within[1:]:  # One that is not shown counts with its forebear.
            own = band[start : start + len(homes)]
            own[own < 0] = band[homes[own < 0]]
            start += len(homes)
        homes = np.insert(np.where(within[shown] < 0, -1, band[within[shown]]), len(early), -1)
        ranks = np.concatenate([self.ranks[shown[: len(early)]], np.full(len(homes) - len(early), -1)])
        counts = np.array([np.bincount(band[each], minlength=len(homes)) for each in clans])
        genotypes = np.insert(np.concatenate(self.kinds)[shown], len(early), 0, axis=0) if self.kinds else None
        winner = None if self.fixed is None else int(self.founder[0])
        return Takeover(np.array(steps), counts, homes, ranks, genotypes, np.array(left), self.fixed, winner)


def takeover(
    replay: Replay,
    first: int,
    last: int,
    genes: Genes | None,
    crew: Crew,
    progress: Progress | None = None,
    *,
    until_fixed: bool = False,
    drift: bool = False,
) -> Takeover:
    """From the founders at step `first`. With `drift`, it is what would have come of them without selection.

    `until_fixed` ends before `last` if one founder has long taken over.
    """
    state = replay.state_at(first, crew, progress)
    census = _Census(first, state["cost"], genes.of(state) if genes else None)
    wanted, altered = Wanted([genes.array] if genes else []), replay.heredity.without_selection if drift else None
    for passage in replay.forwards(state, first, last, wanted, crew, altered):
        for page, parents in enumerate(passage.parents, 1):
            step = passage.start + page
            census.descend(step, parents[:, 0])
            if until_fixed and census.fixed == step:
                last = min(last, first + max(_AFTERMATH * (step - first), _SHORTEST))
            if (step - first) % census.stride == 0 or step == last:
                census.sample(step, genes.of({genes.array: passage.arrays[genes.array][page]}) if genes else None)
            if step == last:
                return census.result()
        if progress:
            progress(step - first, last - first)
    return census.result()
