"""The line of descent. It follows first parents, and a survivor is its own ancestor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evocore.base.limits import whole_number
from evocore.kernels.crew import Crew
from evocore.model.experiment import Array, Progress, State
from evocore.model.heredity import ONE_PARENT, Genes, Measure
from evocore.runs.heredity.replay import Passage, Replay, Wanted

CROWN_BYTES = 32 * 10**6
"""For the ancestors of everyone but the individual asked for."""
_MOST_SAMPLES = 128
_FEW_GENES = 128


def ancestry(replay: Replay, individual: int, crew: Crew, progress: Progress | None = None) -> Array:
    """The place of its ancestor at each step, from 0 to the present."""
    end = replay.branch.step
    place = whole_number("individual", individual, 0, replay.population - 1)
    places = np.full(end + 1, place, np.int64)
    for passage in replay.backwards(end, Wanted(), crew, progress) if end else ():
        for page in reversed(range(len(passage.parents))):
            places[passage.start + page] = place = passage.parents.item(page, place, 0)
    return places


def followed_closely(genes: Genes) -> bool:
    """Whether a line has these genes for every step. Many nameless ones, such as weights, it has for some."""
    return bool(genes.kinds or genes.names) and genes.places.size <= _FEW_GENES and not genes.passed_on


@dataclass(frozen=True, eq=False)
class Heirloom:
    """One sort of genes along a line, with a row for each of `steps`."""

    genes: Genes
    steps: Array
    values: Array
    novel: Array | None
    """Values that neither parent could have given. None unless the genes are followed closely."""

    @cached_property
    def mutations(self) -> int:
        return 0 if self.novel is None else int(self.novel.sum())

    @cached_property
    def lasting(self) -> list[tuple[int, int, bool]]:
        """The step and place of one change of each gene that has any, and whether it was a mutation.

        It is the change whose value the line ends with; or, since blending leaves none whole, the largest mutation.
        """
        found = []
        for gene, values in enumerate(self.values.T if self.novel is not None else ()):
            assert self.novel is not None
            jumps = np.abs(np.diff(values.astype(float))) * (self.novel[1:, gene] | (not self.genes.blended))
            if jumps.any():
                step = 1 + int(jumps.argmax() if self.genes.blended else np.flatnonzero(jumps)[-1])
                found.append((step, gene, bool(self.novel[step, gene])))
        return sorted(found)


@dataclass(frozen=True, eq=False)
class Ancestors:
    """An individual's ancestors, with a row for each step from 0."""

    places: Array
    second_parents: Array
    errors: Array
    """A column for each measure."""
    heirlooms: Sequence[Heirloom]


@dataclass(frozen=True, eq=False)
class Tree:
    """The ancestors of those who live at `step`, ordered by step and place. Each is a row of `nodes`."""

    step: int
    population: int
    genes: Sequence[Genes]
    measures: Sequence[Measure]
    nodes: Mapping[str, Array]
    samples: Mapping[int, tuple[Array, State]]
    """By step: the ancestors' places, and their rows of the genes that are not followed closely."""
    common: int | None
    """The step of the last common ancestor, if there is one."""
    founders: int
    """How many of the first population are ancestors."""
    only: int | None
    """If the tree outgrew its budget, the one individual whose line it has to the end."""

    @cached_property
    def up(self) -> Array:
        """Each node's first parent."""
        keys = self.nodes["key"]
        above: Array = (keys // self.population - 1) * self.population + self.nodes["parents"][:, 0]
        return keys.searchsorted(above)

    def covers(self, individual: int) -> bool:
        return self.only in (None, individual)

    def at(self, step: int, places: Array) -> Array:
        """The nodes of these individuals; −1 for one that is no ancestor."""
        keys, wanted = self.nodes["key"], step * self.population + places.astype(np.int64)
        found = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        return np.where(keys[found] == wanted, found, -1)

    def ancestors(self, nodes: Array, step: int) -> Array:
        """These nodes of one step, and all that they descend from."""
        levels = [nodes]
        while step and levels[-1][-1] != step:  # In the trunk, a node's number is its step.
            above = self.up[levels[-1]]
            levels.append(np.unique(above) if len(above) > 1 else above)
            step -= 1
        return np.concatenate([np.arange(step), *reversed(levels)])

    def line(self, individual: int) -> Ancestors:
        own = self.ancestors(self.at(self.step, np.array([individual])), self.step)
        rows = {name: array[own] for name, array in self.nodes.items()}
        places, sampled = rows["key"] % self.population, sorted(self.samples)
        heirlooms = []
        for number, genes in enumerate(self.genes):
            if followed_closely(genes):
                heirlooms.append(Heirloom(genes, np.arange(len(own)), rows[f"genes {number}"], rows[f"novel {number}"]))
            else:
                tables = (self.samples[step] for step in sampled)
                values = [
                    genes.of(state)[held == places[step]] for step, (held, state) in zip(sampled, tables, strict=True)
                ]
                heirlooms.append(Heirloom(genes, np.array(sampled), np.concatenate(values), None))
        return Ancestors(places, rows["parents"][:, 1], rows["errors"], heirlooms)


def family_tree(
    replay: Replay, individual: int, crew: Crew, progress: Progress | None = None, earlier: Tree | None = None
) -> Tree:
    """Replay ends where it meets an `earlier` tree of the same branch."""
    end, population = replay.branch.step, replay.population
    close = [genes.array for genes in replay.genes if followed_closely(genes)]
    wanted = Wanted(
        {*close, *(measure.array for measure in replay.measures)},
        {genes.array for genes in replay.genes if not followed_closely(genes)},
        1 << (end // _MOST_SAMPLES).bit_length(),
    )
    if not wanted.sometimes:
        wanted = Wanted(wanted.always)
    earlier = earlier if earlier and earlier.only is None else None
    everyone = kept = np.arange(population)
    own, common, only, crown = individual, None, None, 0
    parts: list[Mapping[str, Array]] = []
    samples: dict[int, tuple[Array, State]] = {end: (kept, replay.branch.state)}
    for passage in replay.backwards(end, wanted, crew, progress) if end else ():
        levels = []
        for page in reversed(range(len(passage.parents))):
            step, firsts = passage.start + page + 1, passage.parents[page, :, 0]
            if step in passage.samples and step < end:
                samples[step] = _sample(passage.samples[step], wanted, kept)
                crown += sum(array[1:].nbytes for array in samples[step][1].values())
            levels.append(kept)
            everyone = np.unique(firsts[everyone]) if len(everyone) > 1 else firsts[everyone]
            own = firsts[own]
            kept = everyone if only is None else np.array([own])
            if common is None and len(everyone) == 1:
                common = step - 1
        parts.append(_nodes(replay, passage, levels[::-1]))
        crown += sum(array[len(levels) :].nbytes for array in parts[-1].values())
        if crown > CROWN_BYTES and len(kept) > 1:
            only, kept, earlier = individual, np.array([own]), None
        if earlier and (met := earlier.at(passage.start, kept)).min() >= 0:
            older = earlier.ancestors(met, passage.start)
            parts.append({name: array[older] for name, array in earlier.nodes.items()})
            on_grid = (step for step in earlier.samples if step <= passage.start and step % wanted.stride == 0)
            samples |= {step: earlier.samples[step] for step in on_grid}
            widths = np.bincount(parts[-1]["key"] // population)
            founders = int(widths[0])
            if common is None and widths[0] == 1:
                common = int(np.count_nonzero(widths == 1)) - 1
            break
    else:
        founders = len(everyone)
        parts.append(_founders(replay, wanted, kept))
        samples[0] = _sample(replay.branch.checkpoints[0], wanted, kept)
    nodes = {name: np.concatenate([part[name] for part in reversed(parts)]) for name in parts[0]}
    return Tree(end, population, replay.genes, replay.measures, nodes, samples, common, founders, only)


def _sample(state: State, wanted: Wanted, places: Array) -> tuple[Array, State]:
    return places, {name: state[name][places] for name in wanted.sometimes}


def _founders(replay: Replay, wanted: Wanted, places: Array) -> dict[str, Array]:
    """As if each were its own parent."""
    first, everyone = replay.branch.checkpoints[0], np.arange(replay.population, dtype=np.int32)
    parents = np.stack([everyone, np.full_like(everyone, ONE_PARENT)], axis=1)[None]
    return _nodes(
        replay, Passage(-1, parents, {name: np.stack([first[name]] * 2) for name in wanted.always}, {}), [places]
    )


def _nodes(replay: Replay, passage: Passage, levels: Sequence[Array]) -> dict[str, Array]:
    """For these places at each step of a passage."""
    pages, places = np.repeat(np.arange(len(levels)), [len(level) for level in levels]), np.concatenate(levels)
    parents = passage.parents[pages, places]
    own, first, second = (
        {name: array[page, place] for name, array in passage.arrays.items()}
        for page, place in (
            (pages + 1, places),
            (pages, parents[:, 0]),
            (pages, np.where(parents[:, 1] < 0, *parents.T)),
        )
    )
    nodes = {
        "key": (passage.start + 1 + pages) * replay.population + places,
        "parents": parents,
        "errors": np.stack([measure.of(own) for measure in replay.measures], axis=1, dtype=np.float32),
    }
    for number, genes in enumerate(replay.genes):
        if followed_closely(genes):
            child, one, other = map(genes.of, (own, first, second))
            novel = (child - one) * (child - other) > 0 if genes.blended else (child != one) & (child != other)
            nodes |= {f"genes {number}": child, f"novel {number}": novel}
    return nodes
