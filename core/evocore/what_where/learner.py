"""One network's learning, lived again epoch by epoch. Nothing here touches a run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from time import monotonic
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from evocore.base.errors import InputError
from evocore.kernels.compiling import Array
from evocore.kernels.crew import Crew
from evocore.kernels.processor import MAX_LANES
from evocore.kernels.streams import TEACHING, stream_key
from evocore.model.frame import Frame
from evocore.what_where.evolution import newborn, rates_of
from evocore.what_where.inspection import Network
from evocore.what_where.kernels import network_table
from evocore.what_where.lives import errors_of, teach
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.task import BOTH, WHAT, WHERE, WORST_ERROR

MOST_MOMENTS = 1000
"""A longer life is kept at evenly spaced epochs."""
_SECONDS_BETWEEN_YIELDS = 0.3


@dataclass(frozen=True, eq=False)
class Schooling:
    """A network's learning so far."""

    born: Network
    epochs: Array
    """How many epochs lay behind it at each moment, from 0."""
    parameters: Array
    """(moment, parameter)."""
    errors: Array
    """(moment, task)."""
    diverged: Array

    def network(self, moment: int = -1) -> Network:
        parameters = self.parameters[moment].astype(np.float64)
        return replace(self.born, parameters=parameters, diverged=bool(self.diverged[moment]))


@dataclass(frozen=True, eq=False)
class Learner:
    """All that decides how one individual learns."""

    born: Network
    rates: Array
    """The learning rate, β and τ."""
    settings: WhatWhereSettings
    key: int
    """It gives the order of the patterns."""
    company: Array
    """The architectures that it was taught beside, which can decide the sign of a zero."""

    @classmethod
    def of(cls, frame: Frame, individual: int) -> Self:
        """Where networks do not learn, it is taught all the same, from its inherited weights."""
        scored = Network.of(frame, individual)
        settings, index = frame.narrowed(WhatWhereSettings).settings_behind(), int(individual)
        parameters, genes = newborn(frame.state, index, settings, frame.seed, frame.step)
        first = index - index % MAX_LANES
        return cls(
            replace(scored, parameters=parameters.astype(np.float64), diverged=False),
            rates_of(genes, settings)[0],
            settings,
            stream_key(frame.seed, TEACHING, frame.step, 0),
            np.delete(frame.state["architecture"][first : first + MAX_LANES], index - first, axis=0),
        )

    @cached_property
    def epochs(self) -> Array:
        """Those at which it is looked at, from 0."""
        total = self.settings.epochs
        return np.linspace(0, total, min(total, MOST_MOMENTS) + 1).round().astype(int)

    def with_architecture(self, genes: ArrayLike) -> Self:
        """With the same first weights and the same order of patterns."""
        if np.shape(genes) != self.born.architecture.shape or not np.isin(genes, (WHAT, WHERE, BOTH)).all():
            raise InputError(f"This network needs {self.born.units} genes, each {WHAT}, {WHERE} or {BOTH}.")
        return replace(self, born=replace(self.born, architecture=np.array(genes, np.int8)))

    def replay(self) -> Schooling:
        """Unless it was altered, the last moment is the run's own network, bit for bit."""
        *_, whole = self.replaying(Crew(1))
        return whole

    def replaying(self, crew: Crew) -> Iterator[Schooling]:
        """`replay`, showing how far it has got. Iterating raises `Cancelled`."""
        born, epochs, shown = self.born, self.epochs, monotonic()
        count, architectures = len(born.parameters), np.vstack([born.architecture, self.company])
        table = network_table(1, count)
        table[0, :count] = born.parameters
        parameters, errors = np.zeros((len(epochs), count), np.float32), np.empty((len(epochs), 2), np.float32)
        diverged, rates = np.zeros(len(epochs), bool), self.rates[None].copy()
        for moment, epoch in enumerate(epochs.tolist()):
            stretch = range(epochs[max(moment - 1, 0)], epoch)
            if teach(table, architectures, rates, self.settings, born.shapes, stretch, self.key, crew)[0]:
                diverged[moment:] = True
            if diverged[moment]:
                errors[moment] = WORST_ERROR
            else:
                parameters[moment] = table[0, :count]
                errors[moment] = errors_of(table, architectures[:1], born.shapes, crew)
            if epoch == epochs[-1] or monotonic() - shown > _SECONDS_BETWEEN_YIELDS:
                shown = monotonic()
                yield Schooling(born, *(each[: moment + 1] for each in (epochs, parameters, errors, diverged)))
