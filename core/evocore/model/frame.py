"""An immutable picture of a run at one step: all that a view or an export may see."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from evocore.model.experiment import Array, Experiment, Rows, State
from evocore.model.settings import Settings, Value


@dataclass(frozen=True)
class Change:
    """A live setting given a new value while the run stood at `step`. It first acts on `step + 1`."""

    step: int
    name: str
    value: Value


@dataclass(frozen=True, eq=False)
class Frame:
    """Safe to hand to another thread, and cheap to make: it shares read-only arrays with the run."""

    experiment: Experiment[Any]
    preset: str
    seed: int
    branch: str
    step: int
    settings: Settings
    """In force for the next step."""
    state: State
    history: Rows
    """Row `i` describes step `i`. After a rewind it goes on past `step`, to the end of the branch."""
    changes: tuple[Change, ...]
    """The whole branch's, in order."""
    lineage: int
    """Two frames with the same number agree on every row that both have, so a view may cache by it."""
    first_settings: Settings | None = None

    @property
    def last_step(self) -> int:
        return len(self.history) - 1

    @property
    def step_name(self) -> str:
        return self.experiment.step_name(self.settings)

    @property
    def stats(self) -> dict[str, float]:
        """The row that describes `state`."""
        return dict(zip(self.experiment.columns, self.history[self.step].tolist(), strict=True))

    @cached_property
    def ranking(self) -> Array:
        """The individuals' indices, fittest first."""
        return np.argsort(self.state["cost"], kind="stable")

    def column(self, name: str) -> Array:
        """One statistic over the whole branch."""
        return self.history[:, self.experiment.columns.index(name)]
