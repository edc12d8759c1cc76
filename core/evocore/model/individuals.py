"""What an experiment tells of single individuals, so that they can be taken to other programs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from numpy.typing import ArrayLike

from evocore.kernels.crew import Crew
from evocore.model.frame import Frame


@dataclass(frozen=True)
class Individuals:
    traits: Callable[[Frame], Mapping[str, ArrayLike]]
    """Columns of the population's table: each has a number, truth value or text for every individual."""
    network: Callable[[Frame, int, Crew], Mapping[str, ArrayLike]]
    """One individual as finite arrays, with all that it takes to compute its errors again."""
