"""An experiment's part in heredity, and who is about to breed."""

from typing import Any

from evocore.base.errors import InputError
from evocore.model import catalogue
from evocore.model.experiment import Array, Experiment
from evocore.model.frame import Frame
from evocore.model.heredity import Heredity


def offered(experiment: Experiment[Any]) -> Heredity[Any] | None:
    found = catalogue.descriptors().get(experiment.name)
    return found.heredity if found else None


def heredity_of(experiment: Experiment[Any]) -> Heredity[Any]:
    """Raises `InputError`."""
    if part := offered(experiment):
        return part
    raise InputError(f"The experiment “{experiment.title}” does not say who descends from whom, so it has no ancestry.")


def next_parents(frame: Frame) -> Array:
    """For each place at the next step, its parents' places in this frame, if the settings stay as they are."""
    return heredity_of(frame.experiment).parents(frame.state, frame.settings, frame.seed, frame.step)
