"""Checkpoints that a file does not hold whole, since one step makes them again. They keep the examples small."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from evocore.base.errors import InputError
from evocore.kernels.crew import Crew
from evocore.model.experiment import Array, Experiment, State, digest
from evocore.runs.change_log import ChangeLog
from evocore.runs.frozen_state import FrozenState


class Recipe(NamedTuple):
    experiment: Experiment[Any]
    log: ChangeLog
    seed: int
    step: int
    before: State
    """The arrays of the step before on which this one depends. Step 0 needs none."""

    def followed(self) -> State:
        experiment, log, seed, step, before = self
        with Crew(1) as crew:
            if not step:
                return experiment.begin(log.first, seed, crew)[0]
            blank = {
                name: np.zeros(spec.shape).clip(spec.low, spec.high).astype(spec.dtype)
                for name, spec in experiment.layout(log.first).items()
            }
            return experiment.advance({**blank, **before}, log.at(step - 1), seed, step - 1, 1, crew)[0]


class Remade(FrozenState):
    """It is made when an array is first read, which raises `InputError` if that does not give the digest."""

    __slots__ = ("digest", "recipe")

    def __init__(self, recipe: Recipe, expected_digest: str) -> None:
        super().__init__({})
        self.recipe, self.digest = recipe, expected_digest
        made = cache(partial(_checked, recipe, expected_digest))
        self._viewers = {name: partial(_array, made, name) for name in recipe.experiment.layout(recipe.log.first)}

    def ready(self) -> None:
        self["cost"]


def _checked(recipe: Recipe, expected_digest: str) -> FrozenState:
    state = recipe.followed()
    if digest(state) != expected_digest:
        raise InputError(f"Step {recipe.step} cannot be made again: its file was altered, or has other arithmetic.")
    return FrozenState(state)


def _array(made: Callable[[], FrozenState], name: str) -> Array:
    return made()[name]
