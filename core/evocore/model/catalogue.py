"""The experiments that are installed. Those of evogui itself are found like any other."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from operator import itemgetter
from typing import Any, Generic, Protocol

from evocore.base import plugins
from evocore.base.errors import InputError, unknown_name
from evocore.model.experiment import Array, Experiment, SettingsT, State
from evocore.model.heredity import Heredity
from evocore.model.individuals import Individuals
from evocore.model.paper import Paper
from evocore.model.presets import Condition, Preset
from evocore.model.study import Study

ENTRY_POINTS = "evogui.experiments"


@dataclass(frozen=True)
class CoreDescriptor(Generic[SettingsT]):
    """All that the core knows of an experiment."""

    experiment: Experiment[SettingsT]
    presets: Sequence[Preset]
    paper: Paper[SettingsT] | None = None
    study: Study[SettingsT] | None = None
    """Its part of `evogui reproduce`."""
    more_examples: Mapping[str, Condition] = field(default_factory=dict)
    """Precomputed runs beside one of each preset, by title."""
    heredity: Heredity[SettingsT] | None = None
    """Without it, its runs have no ancestry."""
    individuals: Individuals | None = None
    """Without it, the population's table has only costs, and no network can be exported as arrays."""
    implied_statistics: Mapping[str, Callable[[SettingsT, Mapping[str, Array]], float | Array]] = field(
        default_factory=dict
    )
    """For a statistic that is newer than a file, the values that it had, from the first settings and the others."""
    individual_errors: Callable[[State], Array] = itemgetter("cost")
    """One for each individual. The lowest is the statistic `error_best`, if the experiment has that."""

    def __post_init__(self) -> None:
        if {type(each.settings) for each in self.presets} != {self.experiment.settings_type}:
            raise ValueError("An experiment needs at least one preset, and each must have its settings.")


class Descended(Protocol):
    """A run, frame, snapshot or sweep."""

    @property
    def preset(self) -> str: ...
    @property
    def experiment(self) -> Experiment[Any]: ...


@cache
def descriptors() -> dict[str, CoreDescriptor[Any]]:
    """By the experiment's name, in teaching order."""
    found: dict[str, CoreDescriptor[Any]] = {}
    for point in plugins.offered(ENTRY_POINTS):
        if loaded := plugins.load(point, CoreDescriptor):
            taken = {each.name for other in found.values() for each in other.presets}
            clashes = (taken & {each.name for each in loaded.presets}) | (found.keys() & {loaded.experiment.name})
            if clashes:
                plugins.leave_out(f"The plug-in {point.name!r}", f"Another one has the name {min(clashes)!r} already")
            else:
                found[loaded.experiment.name] = loaded
    return dict(sorted(found.items(), key=lambda item: min(each.order for each in item[1].presets)))


def descriptor(experiment: str) -> CoreDescriptor[Any]:
    if experiment not in descriptors():
        raise InputError(f"it needs the experiment {experiment!r}, which is not installed here or failed to load.")
    return descriptors()[experiment]


@cache
def presets() -> dict[str, Preset]:
    """All presets by name, in teaching order."""
    found = (each for loaded in descriptors().values() for each in loaded.presets)
    return {each.name: each for each in sorted(found, key=lambda each: each.order)}


def preset_groups() -> dict[str, list[Preset]]:
    """By heading. A group stands where its first preset does."""
    groups: dict[str, list[Preset]] = {}
    for each in presets().values():
        groups.setdefault(each.group or each.experiment.title, []).append(each)
    return groups


def preset(name: str) -> Preset:
    if name not in presets():
        raise unknown_name("preset", name, presets())
    return presets()[name]


def preset_of(run: Descended) -> Preset:
    """A file may outlive its preset. The experiment's first then stands in, under the old name."""
    own = descriptor(run.experiment.name).presets
    found = next((each for each in own if each.name == run.preset), None)
    return found or replace(own[0], name=run.preset, title=run.experiment.title, description="")
