"""The paper's test of an evolved population: everyone lives again on fresh circles."""

from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np

from evocore.base.errors import InputError
from evocore.kernels.compiling import Array, kernel
from evocore.kernels.crew import Crew
from evocore.kernels.streams import EVALUATION, stream
from evocore.model.experiment import Progress, State
from evocore.model.settings import Settings
from evocore.plasticity.lives import live_years, newborn
from evocore.plasticity.settings import WORLD, PlasticitySettings
from evocore.plasticity.task import LATE_YEARS, LIFETIME, PATTERNS_PER_YEAR

MAX_CIRCLES = 100_000
_LIVES_PER_BATCH = 512


@dataclass(frozen=True, eq=False)
class Evaluation:
    circles: int
    lives: int
    """How many have been lived: in the end, `circles` for each individual."""
    mean_by_age: Array
    variance_by_age: Array
    late_counts: Array
    """For each number of errors from 0 to 1,200, how many years at ages 51 to 60 had it."""
    diverged: int
    """Lives that diverged; from then on they count every pattern as an error."""

    @property
    def curves(self) -> dict[str, Array]:
        return {
            "mean_by_age": self.mean_by_age,
            "variance_by_age": self.variance_by_age,
            "late_counts": self.late_counts,
        }

    @property
    def late_mean(self) -> float:
        return float(self.late_counts @ np.arange(len(self.late_counts)) / self.late_counts.sum())

    @property
    def late_over_100(self) -> float:
        return float(self.late_counts[101:].sum() / self.late_counts.sum())


@kernel
def _fresh_lives(seed: int, circle: Array, individual: Array) -> Array:
    lives = np.empty(len(circle), np.int64)
    for k in range(len(circle)):
        lives[k] = stream(seed, EVALUATION, circle[k], individual[k])
    return lives


def in_world(settings: Settings, changes: Mapping[str, object]) -> PlasticitySettings:
    """The settings with something else to learn. Raises `InputError`."""
    if not isinstance(settings, PlasticitySettings):
        raise InputError("Only a plasticity population can be evaluated on fresh circles.")
    changed = settings.changed(changes)
    if others := sorted(changes.keys() - set(WORLD)):
        raise InputError(f"{others[0]} cannot be changed for an evaluation. These can: {', '.join(WORLD)}.")
    return changed


def evaluations(state: State, settings: Settings, seed: int, circles: int, crew: Crew) -> Iterator[Evaluation]:
    """Give each individual `circles` new lives, yielding all that is known after each batch. Raises `Cancelled`."""
    settings = in_world(settings, {})
    if not 1 <= circles <= MAX_CIRCLES:
        raise InputError(f"circles must be from 1 to {MAX_CIRCLES}, not {circles}.")
    total = circles * settings.population
    sums, squares = np.zeros(LIFETIME, np.int64), np.zeros(LIFETIME, np.int64)
    late_counts, diverged = np.zeros(PATTERNS_PER_YEAR + 1, np.int64), 0
    for done in range(0, total, _LIVES_PER_BATCH):
        lives = min(total, done + _LIVES_PER_BATCH)
        circle, individual = np.divmod(np.arange(done, lives), settings.population)
        networks = newborn(state["genes"][individual], _fresh_lives(seed, circle, individual), settings)
        errors = live_years(networks, LIFETIME, crew).astype(np.int64)
        sums += errors.sum(axis=0)
        squares += np.square(errors).sum(axis=0)
        late_counts = late_counts + np.bincount(errors[:, -LATE_YEARS:].ravel(), minlength=len(late_counts))
        diverged += int(networks.diverged.sum())
        mean = sums / lives
        yield Evaluation(circles, lives, mean, squares / lives - mean * mean, late_counts, diverged)


def evaluate(
    state: State,
    settings: Settings,
    seed: int,
    circles: int = 100,
    crew: Crew | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """The last of the `evaluations`. `progress` gets the lives done and their total."""
    with Crew() if crew is None else nullcontext(crew) as working:
        for evaluation in evaluations(state, settings, seed, circles, working):
            if progress:
                progress(evaluation.lives, circles * settings.population)
    return evaluation
