"""The genes give each weight's sign or its range, and learning finds the value. Biases are left free.

After its parameters, a row of the table has a gene for each weight, and then how far a range reaches.
"""

from collections.abc import Callable, Mapping

import numpy as np

from evocore.kernels.compiling import Array, inlined
from evocore.kernels.lanes import Lanes, where
from evocore.model.experiment import ArraySpec, State
from evocore.what_where.kernels import Block, learning_kernel
from evocore.what_where.links.rule import CHANGE, FIRST, MUTATION, Dice, LinkRule, widened
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.task import INPUTS, OUTPUTS, PARAMETERS_PER_UNIT, WEIGHTS_PER_UNIT

_FARTHEST = 1e6


@inlined
def _gene(block: Block, k: int) -> Lanes:
    return block.w[PARAMETERS_PER_UNIT * block.units + OUTPUTS + k]


@inlined
def _of_its_sign(block: Block, k: int, weight: Lanes) -> Lanes:
    return where(weight * _gene(block, k) < 0.0, 0.0, weight)


@inlined
def _in_its_range(block: Block, k: int, weight: Lanes) -> Lanes:
    centre, reach = _gene(block, k), _gene(block, WEIGHTS_PER_UNIT * block.units)
    low, high = centre - reach, centre + reach
    weight = where(weight < low, low, weight)
    return where(high < weight, high, weight)


_learn_signed, _learn_in_ranges = learning_kernel(_of_its_sign), learning_kernel(_in_its_range)


def _count(settings: WhatWhereSettings) -> int:
    return WEIGHTS_PER_UNIT * settings.hidden_units


def _owners(settings: WhatWhereSettings) -> Array:
    units = np.arange(settings.hidden_units)
    return np.concatenate([np.tile(units, INPUTS), np.repeat(units, OUTPUTS)])


class Signs(LinkRule):
    """A gene of 1 is excitatory, and one of 0 inhibitory."""

    def kernel(self) -> Callable[..., None]:
        return _learn_signed

    def layout(self, settings: WhatWhereSettings) -> Mapping[str, ArraySpec]:
        return {"signs": ArraySpec((settings.population, _count(settings)), np.int8, 0, 1)}

    def first_genes(self, settings: WhatWhereSettings, dice: Dice) -> State:
        return {"signs": (dice.throw(FIRST, _count(settings)) < 0.5).astype(np.int8)}

    def next_genes(self, old: State, parents: Array, settings: WhatWhereSettings, dice: Dice) -> State:
        flips = dice.throw(MUTATION, _count(settings)) < np.float32(settings.sign_mutation_rate)
        return {"signs": dice.crossed(old["signs"], parents, _owners(settings), settings) ^ flips}

    def table(self, born: Array, architecture: Array, genes: State, settings: WhatWhereSettings, dice: Dice) -> Array:
        table, signs = widened(born, architecture, _count(settings))
        signs[:] = 2 * genes["signs"] - 1
        weights = table[: len(signs), : _count(settings)]
        weights[:] = np.abs(weights) * signs + 0  # Adding 0 leaves no −0.
        return table


class Ranges(LinkRule):
    """A gene is the centre of a range. It begins and mutates as the paper's inherited weights do."""

    def kernel(self) -> Callable[..., None]:
        return _learn_in_ranges

    def layout(self, settings: WhatWhereSettings) -> Mapping[str, ArraySpec]:
        return {"centres": ArraySpec((settings.population, _count(settings)), np.float32, -_FARTHEST, _FARTHEST)}

    def first_genes(self, settings: WhatWhereSettings, dice: Dice) -> State:
        return {"centres": (2 * dice.throw(FIRST, _count(settings)) - 1) * np.float32(settings.initial_range) + 0}

    def next_genes(self, old: State, parents: Array, settings: WhatWhereSettings, dice: Dice) -> State:
        centres = dice.crossed(old["centres"], parents, _owners(settings), settings)
        mutates = dice.throw(MUTATION, _count(settings)) < np.float32(settings.weight_mutation_rate)
        change = (2 * dice.throw(CHANGE, _count(settings)) - 1) * np.float32(settings.weight_mutation_size)
        return {"centres": np.where(mutates, centres + change, centres).clip(-_FARTHEST, _FARTHEST)}

    def table(self, born: Array, architecture: Array, genes: State, settings: WhatWhereSettings, dice: Dice) -> Array:
        table, more = widened(born, architecture, _count(settings) + 1)
        centres, reach = genes["centres"], np.float32(settings.range_reach)
        more[:, :-1], more[:, -1] = centres, reach
        weights = table[: len(more), : _count(settings)]
        weights[:] = weights.clip(centres - reach, centres + reach) + 0  # Adding 0 leaves no −0.
        return table
