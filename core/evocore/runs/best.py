"""The best individual that a branch has had."""

from typing import NamedTuple

from evocore.model.catalogue import descriptor
from evocore.model.frame import Frame


class Best(NamedTuple):
    step: int
    place: int
    error: float


def best_of(frame: Frame) -> Best:
    """The individual with the lowest error in this frame. It need not be the fittest, since costs can count too."""
    errors = descriptor(frame.experiment.name).individual_errors(frame.state)
    place = int(errors.argmin())
    return Best(frame.step, place, float(errors[place]))
