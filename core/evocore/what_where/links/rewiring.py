"""Links to the outputs that come and go within a life: by pruning and growth, or because long ones decay.

After its parameters, a row of the table has a 1 for each such link that exists, the factor by which each shrinks after
an epoch, and four numbers: the weakest weight that survives, the chance of growth, and the two halves of a random key.
"""

from collections.abc import Callable, Mapping

import numpy as np

from evocore.kernels.compiling import Array, inlined
from evocore.kernels.lanes import Lanes, floats, reinterpret, where
from evocore.kernels.maths import magnitude
from evocore.kernels.streams import words
from evocore.model.experiment import ArraySpec, State
from evocore.what_where.kernels import Block, learning_kernel
from evocore.what_where.links.rule import CHANGE, FIRST, GROWTH, MUTATION, Dice, LinkRule, widened
from evocore.what_where.modularity import inherited_links
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.task import BOTH, CHOICES, INPUTS, OUTPUTS, PARAMETERS_PER_UNIT, parameter_count

TRIAL = 10
"""Links grow after the first of every so many epochs, and are pruned after the last."""
_EXISTS, _KEEPS, _NUMBERS = range(3)
_WEAKEST, _GROWTH, _LOW, _HIGH = range(4)


@inlined
def _column(block: Block, part: int, index: int) -> int:
    return (PARAMETERS_PER_UNIT + part * OUTPUTS) * block.units + OUTPUTS + index


@inlined
def _if_it_exists(block: Block, k: int, weight: Lanes) -> Lanes:
    return where(block.w[_column(block, _EXISTS, k - INPUTS * block.units)] < 0.5, 0.0, weight)


@inlined
def _grow(block: Block, epoch: int) -> None:
    w, links = block.w, OUTPUTS * block.units
    low, high = reinterpret(w[_column(block, _NUMBERS, _LOW)]), reinterpret(w[_column(block, _NUMBERS, _HIGH)])
    for link in range(links):
        chance = floats(words(low, high, epoch * links + link) >> 8) * 2.0**-24
        exists = _column(block, _EXISTS, link)
        w[exists] = where(chance < w[_column(block, _NUMBERS, _GROWTH)], 1.0, w[exists])


@inlined
def _prune(block: Block, unit: int) -> None:
    """A unit keeps its strongest link, so that it always has a kind."""
    w, first, strongest = block.w, INPUTS * block.units, floats(0.0)
    for link in range(unit * OUTPUTS, (unit + 1) * OUTPUTS):
        strongest = where(strongest < magnitude(w[first + link]), magnitude(w[first + link]), strongest)
    weakest = w[_column(block, _NUMBERS, _WEAKEST)]
    weakest = where(strongest < weakest, strongest, weakest)
    for link in range(unit * OUTPUTS, (unit + 1) * OUTPUTS):
        weak, exists = magnitude(w[first + link]) < weakest, _column(block, _EXISTS, link)
        w[first + link], w[exists] = where(weak, 0.0, w[first + link]), where(weak, 0.0, w[exists])


@inlined
def _upkeep(block: Block, epoch: int) -> None:
    w, first = block.w, INPUTS * block.units
    for link in range(OUTPUTS * block.units):
        w[first + link] = w[first + link] * w[_column(block, _KEEPS, link)]
    if epoch % TRIAL == 0:
        _grow(block, epoch)
    for unit in range(block.units if epoch % TRIAL == TRIAL - 1 else 0):
        _prune(block, unit)


_learn = learning_kernel(_if_it_exists, _upkeep, outputs_only=True)


class Pruning(LinkRule):
    """A network is born with its architecture's links. Weak ones are removed, and absent ones are tried out."""

    def kernel(self) -> Callable[..., None]:
        return _learn

    def layout(self, settings: WhatWhereSettings) -> Mapping[str, ArraySpec]:
        return {"links": ArraySpec((settings.population, settings.hidden_units, 2, CHOICES), np.bool_, 0, 1)}

    def table(self, born: Array, architecture: Array, genes: State, settings: WhatWhereSettings, dice: Dice) -> Array:
        count, units = architecture.shape
        table, more = widened(born, architecture, 2 * OUTPUTS * units + 4)
        exists, keeps, numbers = np.split(more, [OUTPUTS * units, 2 * OUTPUTS * units], axis=1)
        exists[:], keeps[:] = inherited_links(architecture).reshape(count, -1), self.keeps(genes, settings)
        numbers[:, _WEAKEST], numbers[:, _GROWTH] = settings.prune_below, self.growth(settings)
        numbers[:, _LOW:] = 1 + dice.throw(GROWTH, 2)
        table[:count, INPUTS * units : (INPUTS + OUTPUTS) * units][exists == 0] = 0
        return table

    def keeps(self, genes: State, settings: WhatWhereSettings) -> Array | float:
        return 1.0

    def growth(self, settings: WhatWhereSettings) -> float:
        return settings.growth_rate

    def taught(self, architecture: Array) -> Array:
        return np.full_like(architecture, BOTH)

    def links(self, table: Array, architecture: Array) -> Array:
        count, units = architecture.shape
        exists: Array = table[:count, parameter_count(units) :][:, : OUTPUTS * units] > 0
        return exists.reshape(count, units, 2, CHOICES)


class Development(Pruning):
    """Units have places, and links decay by how much too long they are. One that has withered never comes back."""

    def layout(self, settings: WhatWhereSettings) -> Mapping[str, ArraySpec]:
        places = ArraySpec((settings.population, settings.hidden_units + OUTPUTS, 2), np.float32, 0, 1)
        return {**super().layout(settings), "places": places}

    def first_genes(self, settings: WhatWhereSettings, dice: Dice) -> State:
        if settings.placement == "hand":
            return {"places": np.tile(settings.places.points(settings.hidden_units), (dice.count, 1, 1))}
        return {"places": dice.throw(FIRST, 2 * (settings.hidden_units + OUTPUTS)).reshape(dice.count, -1, 2)}

    def next_genes(self, old: State, parents: Array, settings: WhatWhereSettings, dice: Dice) -> State:
        if settings.placement == "hand":
            return self.first_genes(settings, dice)
        units = settings.hidden_units + OUTPUTS
        places = dice.crossed(old["places"], parents, np.repeat(np.arange(units), 2), settings)
        moves = dice.throw(MUTATION, units) < np.float32(settings.place_mutation_rate)
        step = (2 * dice.throw(CHANGE, 2 * units) - 1) * np.float32(settings.place_mutation_size)
        moved = np.abs(places + step.reshape(places.shape))  # The edges reflect, so drift keeps places uniform.
        return {"places": np.where(moves[..., None], np.where(moved > 1, 2 - moved, moved), places)}

    def keeps(self, genes: State, settings: WhatWhereSettings) -> Array:
        return kept_shares(genes["places"], settings).reshape(len(genes["places"]), -1)

    def growth(self, settings: WhatWhereSettings) -> float:
        return 0.0


def lengths(places: Array) -> Array:
    """Of the links to the outputs: (..., unit, output)."""
    apart = places[..., :-OUTPUTS, None, :] - places[..., None, -OUTPUTS:, :]
    found: Array = np.sqrt(apart[..., 0] * apart[..., 0] + apart[..., 1] * apart[..., 1])
    return found


def kept_shares(places: Array, settings: WhatWhereSettings) -> Array:
    """How much of its weight each of those links keeps after an epoch."""
    shares: Array = 1 - np.float32(settings.distance_decay) * (lengths(places) - np.float32(settings.safe_length))
    return shares.clip(0, 1)
