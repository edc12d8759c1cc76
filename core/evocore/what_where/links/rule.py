"""What a rule for links provides. The plain one is the paper's: links follow the genes, and may take any weight."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from evocore.kernels.compiling import Array, kernel
from evocore.kernels.streams import BREEDING, draw, stream, uniform
from evocore.model.experiment import ArraySpec, State
from evocore.what_where.breeding import LINK_GENES, paternal_units
from evocore.what_where.kernels import learn, network_table
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.task import parameter_count

FIRST, CROSSING, MUTATION, CHANGE, GROWTH = range(5)
"""What a throw of the dice is for."""


@kernel
def _throw(numbers: Array, seed: int, step: int, first: int, purpose: int) -> None:
    for i in range(len(numbers)):
        key = draw(draw(stream(seed, BREEDING, step, first + i), LINK_GENES), purpose)
        for k in range(numbers.shape[1]):
            numbers[i, k] = int(uniform(key, k) * 2**24) * 2.0**-24


@dataclass(frozen=True)
class Dice:
    """The random numbers of `count` neighbours in the population of one step."""

    seed: int
    step: int
    count: int
    first: int = 0

    def throw(self, purpose: int, each: int) -> Array:
        """A row for each individual, of float32 from 0 up to, but never, 1."""
        numbers = np.empty((self.count, each), np.float32)
        _throw(numbers, self.seed, self.step, self.first, purpose)
        return numbers

    def crossed(self, genes: Array, parents: Array, owners: Array, settings: WhatWhereSettings) -> Array:
        """The children's genes before mutation. `owners` has the unit that each belongs to, the hidden ones first."""
        mothers: Array = genes[parents[:, 0]]
        if settings.recombination == "none":
            return mothers
        paternal = self.throw(CROSSING, owners.size) < 0.5
        if settings.recombination == "unit":  # A hidden unit's genes go with its architecture gene.
            paternal[:, : settings.hidden_units] = paternal_units(
                self.seed, self.step, self.count, settings.hidden_units
            )
            paternal = paternal[:, owners]
        return np.where(paternal.reshape(mothers.shape), genes[parents[:, 1]], mothers)


class LinkRule:
    def kernel(self) -> Callable[..., None]:
        """One from `learning_kernel`."""
        return learn

    def layout(self, settings: WhatWhereSettings) -> Mapping[str, ArraySpec]:
        """The arrays that it adds to a state: its genes, and `links` if they change in a life."""
        return {}

    def first_genes(self, settings: WhatWhereSettings, dice: Dice) -> State:
        return {}

    def next_genes(self, old: State, parents: Array, settings: WhatWhereSettings, dice: Dice) -> State:
        return {}

    def table(self, born: Array, architecture: Array, genes: State, settings: WhatWhereSettings, dice: Dice) -> Array:
        """A new `network_table` for its kernel, from rows that begin with the parameters at birth."""
        return widened(born, architecture, 0)[0]

    def taught(self, architecture: Array) -> Array:
        """The architecture that the kernels are given."""
        return architecture

    def links(self, table: Array, architecture: Array) -> Array | None:
        """Which links there are now, if that can change: (network, unit, task, choice)."""
        return None


def widened(born: Array, architecture: Array, more: int) -> tuple[Array, Array]:
    """A new table with these networks, and a view of so many more columns after their parameters."""
    count, parameters = len(architecture), parameter_count(architecture.shape[1])
    table = network_table(count, parameters + more)
    table[:count, :parameters] = born[:count, :parameters]
    return table, table[:count, parameters : parameters + more]
