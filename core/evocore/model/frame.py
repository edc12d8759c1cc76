"""An immutable picture of a run at one step: all that a view or an export may see."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Any, Generic, cast

import numpy as np
from typing_extensions import TypeVar

from evocore.base.errors import unknown_name
from evocore.model.experiment import Array, Experiment, Rows, SettingsT, State
from evocore.model.selection import DIVERGED_COST
from evocore.model.settings import Settings, Value

ShownT = TypeVar("ShownT", bound=Settings, covariant=True, default=Settings)


def sealed(array: Array) -> Array:
    """A read-only view that cannot be made writable again."""
    return np.asarray(array.data.toreadonly())


@dataclass(frozen=True)
class Change:
    """A live setting given a new value while the run stood at `step`. It first acts on `step + 1`."""

    step: int
    name: str
    value: Value


@dataclass(frozen=True, eq=False)
class Frame(Generic[ShownT]):
    """Safe to hand to another thread, and cheap to make: it shares read-only arrays with the run."""

    experiment: Experiment[Any]
    preset: str
    seed: int
    branch: str
    step: int
    settings: ShownT
    """In force for the next step."""
    state: State
    history: Rows
    """Row `i` describes step `i`. After a rewind it goes on past `step`, to the end of the branch.

    NaN stands for a statistic that did not exist yet when a file's steps were computed.
    """
    changes: tuple[Change, ...]
    """The whole branch's, in order."""
    lineage: int
    """Two frames with the same number agree on every row that both have, so a view may cache by it."""
    first_settings: ShownT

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
        return sealed(np.argsort(self.state["cost"], kind="stable"))

    @cached_property
    def diverged(self) -> Array:
        """Whose weights overflowed."""
        return sealed(self.state["cost"] >= DIVERGED_COST)

    @cached_property
    def best_step(self) -> int:
        """The first step of the whole branch with the lowest `error_best`; or, without that, the lowest headline."""
        name = "error_best" if "error_best" in self.experiment.columns else self.experiment.headline
        return int(np.nan_to_num(self.column(name), nan=np.inf).argmin())

    def settings_behind(self, step: int | None = None) -> ShownT:
        """Those under which the population of `step`, by default this one, was made and scored."""
        made = bisect_left(self.changes, self.step if step is None else step, key=attrgetter("step"))
        return self.first_settings.model_copy(update={change.name: change.value for change in self.changes[:made]})

    def narrowed(self, kind: type[SettingsT]) -> "Frame[SettingsT]":
        """This frame, for code that knows its experiment."""
        if not isinstance(self.settings, kind):
            raise TypeError(f"A run of {self.experiment.name} has no {kind.__name__}.")
        return cast(Frame[SettingsT], self)

    def column(self, name: str) -> Array:
        """One statistic over the whole branch."""
        if name not in self.experiment.columns:
            raise unknown_name("statistic", name, self.experiment.columns)
        return self.history[:, self.experiment.columns.index(name)]
