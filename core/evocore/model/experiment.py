"""What an experiment provides, so that runs, snapshots, sweeps and the window work for it unchanged."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from evocore.kernels.compiling import Array as Array
from evocore.kernels.crew import Crew
from evocore.model.settings import Settings

ARITHMETIC_VERSION = 1
"""Raise this when a change to any kernel or rule gives other bits for the same seed and settings."""

State = Mapping[str, Array]
"""Everything that the future depends on, as finite arrays that nobody writes to.

Every state has `cost`: one number per individual, lowest for the fittest.
"""
Rows = NDArray[np.float64]
"""Statistics: one row per step, one finite number per column."""
Progress = Callable[[int, int], object]
"""Takes the amount done and the total. It may raise `Cancelled`."""

SettingsT = TypeVar("SettingsT", bound=Settings)


@dataclass(frozen=True)
class ArraySpec:
    """What one array of a state must look like. Kernels check no bounds, so files are held to this."""

    shape: tuple[int, ...]
    dtype: type[np.generic]
    low: float | Array = -np.inf
    high: float | Array = np.inf


class Experiment(Protocol[SettingsT]):
    """A stateless description of one paper's simulation."""

    name: str
    title: str
    citation: str
    settings_type: type[SettingsT]
    columns: tuple[str, ...]
    """The names of the statistics."""
    headline: str
    """The column that best sums up how a run is doing."""

    def step_name(self, settings: SettingsT) -> str:
        """What a step is called: "generation" or "year"."""

    def step_seconds(self, settings: SettingsT) -> float:
        """A rough cost of one step on one core, to plan batches and checkpoints. It never affects results."""

    def layout(self, settings: SettingsT) -> Mapping[str, ArraySpec]:
        """The arrays of a state. Live settings do not affect it, and any finite state that fits is safe to advance."""

    def begin(self, settings: SettingsT, seed: int, crew: Crew) -> tuple[State, Rows]:
        """Step 0: the first population, already evaluated, and its one row."""

    def advance(
        self, state: State, settings: SettingsT, seed: int, step: int, count: int, crew: Crew
    ) -> tuple[State, Rows]:
        """From the state at `step` to the one `count` (1 or more) steps later, with a row for each new step.

        It is pure: neither the batching nor the crew changes a bit. Raises `Cancelled`.
        """


def digest(state: State) -> str:
    """SHA-256 of a state."""
    result = hashlib.sha256()
    for name, array in sorted(state.items()):
        result.update(f"{name} {array.dtype.str} {array.shape}".encode())
        result.update(np.ascontiguousarray(array).data)
    return result.hexdigest()


def blank_state(layout: Mapping[str, ArraySpec]) -> dict[str, Array]:
    """Zeros in the shapes of a state, for `begin` to fill."""
    return {name: np.zeros(spec.shape, spec.dtype) for name, spec in layout.items()}
