"""What an experiment says about inheritance, so that who descends from whom can be found by replay."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple

import numpy as np

from evocore.kernels.crew import Crew
from evocore.model.experiment import Array, Rows, SettingsT, State
from evocore.model.selection import Selection

ONE_PARENT, SURVIVOR = -1, -2
"""In place of a second parent. A survivor keeps its place, which is also that of its first parent."""


class Kind(NamedTuple):
    """One of the values that a gene can take."""

    name: str
    statistic: str = ""
    """The statistic whose colour it has."""


@dataclass(frozen=True, eq=False)
class Genes:
    """Genes of one sort. They are numbers, unless they have `kinds`."""

    label: str
    array: str
    """The array of the state that holds them, with a row for each individual."""
    places: Array
    """Where they are in the flattened row. Two dimensions lay them out as a picture, with a column for each locus."""
    locus: str = "gene"
    names: Sequence[str] = ()
    """One for each locus. Without them, the loci are numbered."""
    kinds: Sequence[Kind] = ()
    """What the values 0, 1, 2… stand for."""
    logarithmic: bool = False
    """They are base-10 logarithms."""
    blended: bool = False
    """A child's gene lies between its parents', instead of being a copy of one."""
    passed_on: str = ""
    """The array from which children inherit, if that is another one."""
    passed_on_from: int = 0
    """The column of that array at which these genes begin."""

    def of(self, state: State, *, passed_on: bool = False) -> Array:
        """A row for each individual, in the flattened order of `places`."""
        name, start = (self.passed_on, self.passed_on_from) if passed_on and self.passed_on else (self.array, 0)
        return state[name].reshape(len(state[name]), -1)[:, start + self.places.ravel()]

    def name(self, locus: int) -> str:
        return self.names[locus] if self.names else f"{self.locus} {locus + 1}"


@dataclass(frozen=True)
class Measure:
    """An error that each individual has."""

    label: str
    array: str
    column: int = 0
    statistic: str = ""
    """Its mean over the population."""

    def of(self, state: State) -> Array:
        return state[self.array].reshape(len(state[self.array]), -1)[:, self.column]


class Diary(NamedTuple):
    """Some steps in a row. The first axis of each array is the step, and the second the place in the population."""

    parents: Array
    arrays: Mapping[str, Array]
    """Some arrays of the states that these steps led to."""


class Heredity(Generic[SettingsT]):
    """An experiment's part. It must ask the code that breeds, not repeat it."""

    mutation_settings: Sequence[str] = ()
    """Live settings that at 0 switch off every mutation and leave all else as it was, the parents included."""

    def without_mutation(self, settings: SettingsT) -> SettingsT:
        return settings.changed({name: 0 for name in self.mutation_settings if name not in settings.unavailable()})

    def without_selection(self, settings: SettingsT) -> SettingsT:
        return settings.changed({"selection": "none"})

    def genes(self, settings: SettingsT) -> Sequence[Genes]:
        """All that is inherited, the most telling first. Live settings do not affect it."""
        raise NotImplementedError

    def measures(self, settings: SettingsT) -> Sequence[Measure]:
        raise NotImplementedError

    def selection(self, settings: SettingsT) -> Selection:
        """What it passes to `select`."""
        raise NotImplementedError

    def parents(self, state: State, settings: SettingsT, seed: int, step: int) -> Array:
        """For each place at `step + 1`, the places of its two parents in `state`. Views ask it for each frame."""
        raise NotImplementedError

    def ages(self, state: State, settings: SettingsT) -> Array | None:
        """Each individual's age in steps, from 1, where a life lasts longer than one."""
        return None

    def advance_with_diary(
        self, state: State, settings: SettingsT, seed: int, step: int, crew: Crew, diary: Diary
    ) -> tuple[State, Rows] | None:
        """A short cut where steps are too brief to take singly: `advance` by the diary's length, and fill it in."""
        return None


def child_counts(parents: Array) -> Array:
    """How many children each individual has. One that is both parents of a child counts it once."""
    first, second = parents[parents[:, 1] != SURVIVOR].T
    return np.bincount(np.concatenate([first, second[(second >= 0) & (second != first)]]), minlength=len(parents))
