"""What a reproduction keeps of each run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from evocore.kernels.compiling import Array

AT_START = "start_"


@dataclass(frozen=True, eq=False)
class Replication:
    seed: int
    digest: str
    stats: Mapping[str, float]
    """The last row of statistics."""
    arrays: Mapping[str, Array]
    """`steps` and the `history` at those steps; then what its study measures, at the end and `AT_START`."""

    def column(self, name: str) -> Array:
        return self.arrays["history"][:, list(self.stats).index(name)]

    def at_start(self) -> Self:
        """As if the run had ended with its first population."""
        first = {name.removeprefix(AT_START): each for name, each in self.arrays.items() if name.startswith(AT_START)}
        return replace(self, stats=dict(zip(self.stats, self.arrays["history"][0], strict=True)), arrays=first)


class Replications(dict[str, Sequence[Replication]]):
    """By condition. All conditions of one experiment have the same seeds, in the same order."""

    def each(self, condition: str, measure: Callable[[Replication], Array | float]) -> Array:
        """A measure of each replication."""
        return np.array([measure(replication) for replication in self[condition]], np.float64)

    def final(self, condition: str, statistic: str) -> Array:
        return self.each(condition, lambda replication: replication.stats[statistic])
