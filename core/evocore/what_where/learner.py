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
from evocore.model.experiment import State
from evocore.model.frame import Frame
from evocore.what_where.evolution import newborn, rates_of
from evocore.what_where.inspection import Network
from evocore.what_where.links.rule import Dice
from evocore.what_where.lives import errors_of, link_rule, teach
from evocore.what_where.modularity import unit_kinds
from evocore.what_where.places import Places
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
    links: Array | None = None
    """(moment, unit, task, choice), where a life changes them."""

    def network(self, moment: int = -1) -> Network:
        parameters = self.parameters[moment].astype(np.float64)
        network = replace(self.born, parameters=parameters, diverged=bool(self.diverged[moment]))
        if self.links is None:
            return network
        return replace(network, architecture=unit_kinds(self.links[moment]), grown=self.links[moment])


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
    endowment: State
    """Its own row of each array of its link rule."""
    dice: Dice

    @classmethod
    def of(cls, frame: Frame, individual: int) -> Self:
        """Where networks do not learn, it is taught all the same, from its inherited weights."""
        scored = Network.of(frame, individual)
        settings, index = frame.narrowed(WhatWhereSettings).settings_behind(), int(individual)
        parameters, genes = newborn(frame.state, index, settings, frame.seed, frame.step)
        first, inherited = index - index % MAX_LANES, frame.state["architecture"][index].copy()
        return cls(
            replace(
                scored, parameters=parameters.astype(np.float64), architecture=inherited, diverged=False, grown=None
            ),
            rates_of(genes, settings)[0],
            settings,
            stream_key(frame.seed, TEACHING, frame.step, 0),
            np.delete(frame.state["architecture"][first : first + MAX_LANES], index - first, axis=0),
            {name: frame.state[name][index : index + 1] for name in link_rule(settings).layout(settings)},
            Dice(frame.seed, frame.step, 1, index),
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

    def with_places(self, places: str) -> Self:
        """Likewise, with the units where a value of the setting `places` puts them."""
        if self.born.places is None:
            raise InputError("This network's units have no places: that needs link_rule = distance.")
        points = self.settings.changed({"placement": "hand", "places": Places(places)}).places.points(self.born.units)
        return replace(self, born=replace(self.born, places=points), endowment={"places": points[None]})

    def replay(self) -> Schooling:
        """Unless it was altered, the last moment is the run's own network, bit for bit."""
        *_, whole = self.replaying(Crew(1))
        return whole

    def replaying(self, crew: Crew) -> Iterator[Schooling]:
        """`replay`, showing how far it has got. Iterating raises `Cancelled`."""
        born, epochs, shown = self.born, self.epochs, monotonic()
        count, rule, own = len(born.parameters), link_rule(self.settings), born.architecture[None]
        architectures = rule.taught(np.vstack([own, self.company]))
        table = rule.table(born.parameters[None], own, self.endowment, self.settings, self.dice)
        at_birth = rule.links(table, own)
        links = None if at_birth is None else np.repeat(at_birth, len(epochs), axis=0)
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
                errors[moment] = errors_of(table, architectures[:1], self.settings, born.shapes, crew)
            if links is not None:
                links[moment] = rule.links(table, own)
            if epoch == epochs[-1] or monotonic() - shown > _SECONDS_BETWEEN_YIELDS:
                shown = monotonic()
                so_far = (each[: moment + 1] for each in (epochs, parameters, errors, diverged))
                yield replace(Schooling(born, *so_far), links=None if links is None else links[: moment + 1])
