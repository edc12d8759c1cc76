"""Racing hand-made architectures by backpropagation, as Rueckl, Cave & Kosslyn did. Nothing here touches a run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from evocore.base.errors import InputError
from evocore.base.limits import MAX_SEED, whole_number
from evocore.kernels.compiling import Array
from evocore.kernels.crew import Crew
from evocore.kernels.streams import INSPECTION, stream_key
from evocore.model.frame import Frame
from evocore.what_where.evolution import WhatWhere, networks
from evocore.what_where.inspection import scored_shapes
from evocore.what_where.kernels import network_table
from evocore.what_where.lives import errors_of, teach
from evocore.what_where.presets import LEARNING
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.task import BOTH, FEWEST_UNITS, MOST_UNITS, WHAT, WHERE, WORST_ERROR

MAX_DESIGNS = 16
MAX_SEEDS = 256
_LAPS = 100
HOW_TO_LEARN = (
    *("biases", "initial_range", "epochs", "learning_rate", "target_margin", "score_targets", "dark_cell"),
    *("slope_offset", "loss"),
)


@dataclass(frozen=True, eq=False)
class Standings:
    """A race so far."""

    epochs: Array
    """When the errors were measured, from 0."""
    errors: Array
    """(design, seed, time, task). A learner that diverged has the worst error from then on."""
    total_epochs: int

    @property
    def finished(self) -> bool:
        return int(self.epochs[-1]) == self.total_epochs

    def until(self, epoch: float) -> Self:
        """The race as it stood then."""
        laps = int(np.searchsorted(self.epochs, epoch, side="right"))
        return replace(self, epochs=self.epochs[:laps], errors=self.errors[:, :, :laps])

    def wins(self) -> Array:
        """For each design, on how many seeds its total error is now lower than every other design's."""
        totals = self.errors[:, :, -1].sum(axis=-1)
        best = totals == totals.min(axis=0)
        wins: Array = (best & (best.sum(axis=0) == 1)).sum(axis=1)
        return wins


def race(
    designs: Sequence[ArrayLike],
    seeds: int = 8,
    seed: int = 1,
    settings: Mapping[str, object] | None = None,
    crew: Crew | None = None,
) -> Iterator[Standings]:
    """Teach each design from `seeds` sets of first weights, yielding about 100 times. Iterating raises `Cancelled`.

    All designs get the same first weights and the same order of patterns. `settings` change the `LEARNING` preset.
    """
    seeds, seed = whole_number("seeds", seeds, 1, MAX_SEEDS), whole_number("seed", seed, 0, MAX_SEED)
    return _laps(_checked(designs), seeds, seed, race_rules(settings or {}), crew or Crew(1))


def race_rules(settings: Mapping[str, object]) -> WhatWhereSettings:
    """The `LEARNING` preset with changes to how its networks learn."""
    if others := settings.keys() - {"shapes", "shape_set", *HOW_TO_LEARN}:
        raise InputError(f"A race takes only shapes, shape_set, {', '.join(HOW_TO_LEARN)}; not {min(others)}.")
    rules = LEARNING.settings.changed(settings)
    assert isinstance(rules, WhatWhereSettings)
    return rules


def _laps(designs: Array, seeds: int, seed: int, rules: WhatWhereSettings, crew: Crew) -> Iterator[Standings]:
    unlearned = rules.changed({"epochs": 0, "population": max(seeds, 2), "hidden_units": designs.shape[1]})
    born = networks(WhatWhere().begin(unlearned, int(stream_key(seed, INSPECTION, 0, 0)) & MAX_SEED, crew)[0])
    architectures = np.repeat(designs, seeds, axis=0)
    table = network_table(len(architectures), born.shape[1])
    table[: len(architectures), : born.shape[1]] = np.tile(born[:seeds], (len(designs), 1))
    rates = np.tile([rules.learning_rate, 1.0, 1.0], (len(architectures), 1))
    epochs = np.unique(np.linspace(0, rules.epochs, _LAPS + 1).round().astype(int))
    errors = np.empty((len(architectures), len(epochs), 2), np.float32)
    diverged, shapes = np.zeros(len(architectures), bool), rules.shapes_at(0)
    for lap, length in enumerate(np.diff(epochs, prepend=0).tolist()):
        key = stream_key(seed, INSPECTION, 1, lap)
        diverged |= teach(table, architectures, rates, rules, shapes, range(length), key, crew)
        errors[:, lap] = np.where(diverged[:, None], WORST_ERROR, errors_of(table, architectures, rules, shapes, crew))
        yield Standings(epochs[: lap + 1], errors[:, : lap + 1].reshape(len(designs), seeds, -1, 2), rules.epochs)


def learning_settings(frame: Frame) -> dict[str, object]:
    """How a run's networks learn, as changes to the `LEARNING` preset. If they do not, only the shapes carry over."""
    settings = frame.settings
    if not isinstance(settings, WhatWhereSettings):
        raise InputError("Only What/Where designs can be raced.")
    learning = {name: getattr(settings, name) for name in HOW_TO_LEARN if settings.learns}
    return {"shapes": scored_shapes(frame), **learning}


def design_settings(architecture: ArrayLike) -> dict[str, object]:
    """The settings that found a population on a design. The order of hidden units makes no difference."""
    what, where, both = np.bincount(_checked([architecture])[0], minlength=3).tolist()
    return {"architecture": "design", "hidden_units": what + where + both, "design_what": what, "design_where": where}


def _checked(designs: Sequence[ArrayLike]) -> Array:
    whole_number("The number of designs", len(designs), 1, MAX_DESIGNS)
    for design in designs:
        sized = np.ndim(design) == 1 and FEWEST_UNITS <= np.size(design) <= MOST_UNITS
        if not (sized and np.isin(design, (WHAT, WHERE, BOTH)).all()):
            kinds = f"{WHAT} (What), {WHERE} (Where) or {BOTH} (Both)"
            raise InputError(f"A design is {FEWEST_UNITS} to {MOST_UNITS} genes, each {kinds}.")
    if len(set(map(np.size, designs))) > 1:
        raise InputError("The designs of a race share their first weights, so they need the same number of genes.")
    return np.array(designs, np.int8)
