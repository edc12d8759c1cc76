"""Replaying one life, and trying it with another s(t) or another circle. Nothing here touches a run."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from evocore.base.errors import InputError
from evocore.base.limits import MAX_SEED, whole_number
from evocore.kernels.compiling import Array
from evocore.kernels.crew import Crew
from evocore.kernels.lanes import LANES
from evocore.kernels.streams import INSPECTION, stream_key
from evocore.model.experiment import State
from evocore.model.frame import Frame
from evocore.model.genes import plasticity_curves
from evocore.plasticity.kernels import Networks
from evocore.plasticity.lives import live_years, newborn
from evocore.plasticity.settings import PlasticitySettings
from evocore.plasticity.task import (
    BETA,
    GENE_RANGES,
    GENES,
    HIDDEN,
    LIFETIME,
    OUTPUT_BIAS,
    PATTERNS_PER_YEAR,
    PER_UNIT,
    TAU,
    TOLERANCE,
)

MAX_YEARS = 1000
"""Under SS with no deaths of old age, a life has no end. A replay stops here."""
MAX_LIVES = 10_000
MAX_RADIUS = 1.5


class Circle(NamedTuple):
    x: float
    y: float
    radius: float


class Year(NamedTuple):
    """What a year of learning starts from, and the x and y of its patterns in order."""

    weights: Array
    velocity: Array
    points: Array


@dataclass(frozen=True, eq=False)
class Life:
    """A life, year by year. Year 1 takes a network from age 0 to age 1."""

    circle: Circle
    weights: Array
    """A row for each age, from 0."""
    mistakes: tuple[Array, ...]
    """For each year, the x and y of the very patterns that counted as errors."""
    errors: Array
    """Each year's count. After diverging it is every pattern."""
    diverged_in: int | None
    """The year in which the weights overflowed."""

    @property
    def years(self) -> int:
        return len(self.errors)


@dataclass(frozen=True, eq=False)
class Individual:
    """All that decides a life: its genes, and a key that gives the circle, the first weights and every pattern."""

    genes: Array
    key: int
    settings: PlasticitySettings
    age: int = LIFETIME
    """The years that it has lived in its run."""
    circle: Circle | None = None
    """Met instead of the circle that a key gives."""

    @classmethod
    def of(cls, frame: Frame, individual: int) -> Self:
        if not isinstance(frame.settings, PlasticitySettings):
            raise InputError("Only a plasticity network has a life to replay.")
        index, state = whole_number("individual", individual, 0, frame.settings.population - 1), frame.state
        return cls(state["genes"][index].copy(), int(state["life"][index]), frame.settings, int(state["age"][index]))

    @property
    def years(self) -> int:
        """The length of its replay."""
        return min(max(self.age, LIFETIME), MAX_YEARS)

    @property
    def beta(self) -> float:
        return float(10 ** self.genes[BETA])

    @property
    def tau(self) -> float:
        return float(10 ** self.genes[TAU])

    def plasticity(self, ages: ArrayLike) -> Array:
        """s(t). A year is learned at the s(t) of the age at which it starts."""
        curve: Array = plasticity_curves(self.beta, self.tau, ages)[0]
        return curve

    def with_plasticity(self, beta: float, tau: float) -> Self:
        """The same individual with another s(t), within the limits that evolution has too."""
        genes = self.genes.copy()
        for gene, value in ((BETA, beta), (TAU, tau)):
            low, high = gene_limits(gene)
            if not low <= value <= high:
                raise InputError(f"{GENES[gene]} must be from {low:g} to {high:g}, not {value:g}.")
            genes[gene] = np.log10(value)
        return replace(self, genes=genes)

    def with_circle(self, x: float, y: float, radius: float) -> Self:
        if not (0 <= x <= 1 and 0 <= y <= 1 and 0 <= radius <= MAX_RADIUS):
            raise InputError(
                f"A circle's centre must lie in the unit square, and its radius be from 0 to {MAX_RADIUS}."
            )
        return replace(self, circle=Circle(x, y, radius))

    def replay(self, crew: Crew | None = None) -> Life:
        """Its own life, bit for bit, carried on to age 60 if it is younger. Raises `Cancelled`."""
        network, crew = self._born(np.array([self.key])), crew or Crew(1)
        trace = np.empty((PATTERNS_PER_YEAR, 3, LANES), np.float32)
        weights, mistakes, errors, diverged_in = [network.weights[0].copy()], [], [], None
        for year in range(1, self.years + 1):
            errors.append(live_years(network, 1, crew, trace)[0, 0])
            if diverged_in is None and network.diverged[0]:
                diverged_in = year
            patterns = trace[:, :, 0]
            mistakes.append(patterns[(patterns[:, 2] > np.float32(TOLERANCE)) | network.diverged[0], :2])
            weights.append(network.weights[0].copy())
        circle = Circle(*network.circle[0].tolist())
        return Life(circle, np.array(weights), tuple(mistakes), np.array(errors), diverged_in)

    def last_year(self, crew: Crew) -> Year:
        """The one whose errors its run reports. Raises `Cancelled`."""
        network = self._born(np.array([self.key]))
        if self.age > 1:
            live_years(network, self.age - 1, crew)
        weights, velocity = network.weights[0].copy(), network.velocity[0].copy()
        trace = np.empty((PATTERNS_PER_YEAR, 3, LANES), np.float32)
        live_years(network, 1, crew, trace)
        return Year(weights, velocity, trace[:, :2, 0].astype(np.float64))

    def other_lives(self, count: int = 64, seed: int = 1, crew: Crew | None = None) -> Array:
        """Errors by age, a row a life, in fresh lives that are the same for everyone with this `seed`."""
        seed = whole_number("seed", seed, 0, MAX_SEED)
        keys = [stream_key(seed, INSPECTION, 0, life) for life in range(whole_number("count", count, 1, MAX_LIVES))]
        return live_years(self._born(np.array(keys)), LIFETIME, crew or Crew(1))

    def _born(self, keys: Array) -> Networks:
        networks = newborn(np.tile(self.genes, (len(keys), 1)), keys, self.settings)
        if self.circle:
            networks.circle[:] = self.circle
        return networks


def gene_limits(gene: int) -> tuple[float, float]:
    """The plain values that mutation cannot take a gene beyond."""
    low, high = GENE_RANGES[gene, 2:].tolist()
    return 10.0**low, 10.0**high


def layers_of(weights: Array) -> tuple[Array, Array]:
    """The weights into the hidden units and into the output: a row for each source, then one of biases."""
    units = weights[:-1].astype(np.float64).reshape(-1, PER_UNIT).T
    return units[:-1], np.append(units[-1], weights[-1])[:, None]


def net_input(weights: Array, x: ArrayLike, y: ArrayLike) -> Array:
    """A network's output before its sigmoid, at points of the square: above 0 means inside. It needs no compiling."""
    from_x, from_y, bias, outgoing = weights[:OUTPUT_BIAS].astype(np.float64).reshape(HIDDEN, PER_UNIT).T
    hidden = _sigmoid(np.asarray(x)[..., None] * from_x + np.asarray(y)[..., None] * from_y + bias)
    net: Array = hidden @ outgoing + weights[OUTPUT_BIAS]
    return net


def answers(weights: Array, x: ArrayLike, y: ArrayLike) -> Array:
    """The outputs there: 1 means inside."""
    return _sigmoid(net_input(weights, x, y))


def _sigmoid(net: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(net / 2)


def switched_off(state: State) -> State:
    """The same genes with s(t) = 1, so that the rates stay those of a newborn. This is not evolving without s(t)."""
    genes = state["genes"].copy()
    genes[:, (BETA, TAU)] = 0
    return {**state, "genes": genes}
