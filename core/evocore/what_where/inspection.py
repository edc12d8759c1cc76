"""Looking inside one What/Where network. Nothing here touches a run."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from evocore.base.errors import InputError
from evocore.base.limits import whole_number
from evocore.kernels.compiling import Array
from evocore.model.frame import Frame
from evocore.what_where import task
from evocore.what_where.evolution import networks
from evocore.what_where.modularity import grown_kinds, inherited_links, modularity
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.shapes import Shapes, shape_set
from evocore.what_where.task import CHOICES, INPUTS, OUTPUTS, SIDE, WEIGHTS_PER_UNIT


def scored_shapes(frame: Frame, step: int | None = None) -> Shapes:
    """Those that the population of `step`, by default the frame's, was scored on. The next one may meet others."""
    step = frame.step if step is None else step
    return frame.narrowed(WhatWhereSettings).settings_behind(step).shapes_at(step)


@dataclass(frozen=True, eq=False)
class Network:
    """One network, perhaps with lesions. It computes in float64 NumPy, so it needs no compiling."""

    parameters: Array
    architecture: Array
    """Each hidden unit's kind: its gene, or what its `grown` links make it."""
    shapes: Shapes = field(default=shape_set(0))
    lesions: frozenset[int] = frozenset()
    """Hidden units whose activity is held at 0."""
    diverged: bool = False
    """Its weights overflowed in learning, and are zero. It has the worst error, as in its run."""
    grown: Array | None = None
    """Its `links`, where a life changes them."""
    places: Array | None = None
    """Where units have places, x and y for each hidden unit and then each output."""
    dark_cell: float = 0.0
    scored_margin: float = 0.0

    @classmethod
    def of(cls, frame: Frame, individual: int) -> Self:
        """A copy of an individual as it was scored: after any learning."""
        if not isinstance(frame.settings, WhatWhereSettings):
            raise InputError("Only a What/Where network can be probed.")
        index = whole_number("individual", individual, 0, frame.settings.population - 1)
        alone = {name: array[index : index + 1] for name, array in frame.state.items()}
        parameters, architecture = networks(alone)[0].astype(np.float64), grown_kinds(alone)[0].copy()
        grown, places = (alone[name][0].copy() if name in alone else None for name in ("links", "places"))
        diverged, settings = bool(alone["diverged"][0]), frame.narrowed(WhatWhereSettings).settings_behind()
        coding = settings.dark_cell, settings.scored_margin
        return cls(parameters, architecture, scored_shapes(frame), frozenset(), diverged, grown, places, *coding)

    @property
    def units(self) -> int:
        return len(self.architecture)

    def lesioned(self, units: Iterable[int]) -> Self:
        """The same network with just these units silenced."""
        return replace(self, lesions=frozenset(whole_number("unit", int(unit), 0, self.units - 1) for unit in units))

    def module(self, kind: int) -> frozenset[int]:
        """The hidden units whose kind is `WHAT`, `WHERE` or `BOTH`."""
        return frozenset(np.flatnonzero(self.architecture == kind).tolist())

    @property
    def receptive_fields(self) -> Array:
        """The weights from the retina: (unit, row, column)."""
        return self.parameters[: INPUTS * self.units].reshape(SIDE, SIDE, -1).transpose(2, 0, 1)

    @property
    def links(self) -> Array:
        """Which links to the outputs there are: (unit, task, choice)."""
        return inherited_links(self.architecture) if self.grown is None else self.grown

    @property
    def expressed(self) -> Array:
        """Whether each unit feeds each task: (unit, task)."""
        return np.asarray(self.links.any(axis=-1))

    @property
    def modularity(self) -> float:
        return float(modularity(self.links))

    @cached_property
    def outgoing(self) -> Array:
        """The weights to the outputs, 0 where they are not expressed: (unit, task, choice)."""
        weights = self.parameters[INPUTS * self.units : WEIGHTS_PER_UNIT * self.units].reshape(-1, 2, CHOICES)
        return np.where(self.links, weights, 0.0)

    def activity(self, retinas: ArrayLike) -> tuple[Array, Array]:
        """For rows of 25 cells, the hidden units (..., unit) and the outputs (..., task, choice)."""
        incoming = self.parameters[: INPUTS * self.units].reshape(INPUTS, -1)
        hidden = _sigmoid(
            task.coded(retinas, self.dark_cell) @ incoming + self.parameters[-OUTPUTS - self.units : -OUTPUTS]
        )
        hidden[..., sorted(self.lesions)] = 0
        outputs = _sigmoid(hidden @ self.outgoing.reshape(-1, OUTPUTS) + self.parameters[-OUTPUTS:])
        return hidden, outputs.reshape(*outputs.shape[:-1], 2, CHOICES)

    @cached_property
    def _responses(self) -> tuple[Array, Array]:
        """The outputs for the 81 patterns, and their targets."""
        return self.activity(self.shapes.retinas)[1], task.targets().reshape(-1, 2, CHOICES)

    @property
    def errors(self) -> Array:
        """The What and the Where error, as the run scores them."""
        outputs, targets = self._responses
        return np.where(
            self.diverged,
            task.WORST_ERROR,
            np.square(outputs - task.coded(targets, self.scored_margin)).sum(axis=(0, 2)) / 2,
        )

    @property
    def failures(self) -> Array:
        """Where the right output is not the strongest, or only ties: (task, shape, position)."""
        outputs, targets = self._responses
        failed: Array = np.where(targets, outputs, 0).max(axis=-1) <= np.where(targets, 0, outputs).max(axis=-1)
        return failed.T.reshape(2, CHOICES, CHOICES)


def _sigmoid(net: Array) -> Array:
    return np.exp(-np.logaddexp(0, -net))
