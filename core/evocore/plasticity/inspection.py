"""Replaying one life, and trying it with another s(t) or another boundary. Nothing here touches a run."""

from dataclasses import dataclass, replace
from itertools import pairwise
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
from evocore.plasticity.kernels import NO_TRACE, Networks
from evocore.plasticity.lives import live_years, newborn, world_of
from evocore.plasticity.settings import WORLD, PlasticitySettings
from evocore.plasticity.task import BETA, GENE_RANGES, GENES, LIFETIME, PATTERNS_PER_YEAR, PER_UNIT, TAU
from evocore.plasticity.worlds.dealing import PER_PATTERN, TAUGHT, TRUTH, WRONG, X, Y

MAX_YEARS = 1000
"""Under SS with no deaths of old age, a life has no end. A replay stops here."""
MAX_LIVES = 10_000
MAX_RADIUS = 1.5


class Circle(NamedTuple):
    """It places a boundary of any family, as `evocore.plasticity.worlds.dealing` says."""

    x: float
    y: float
    radius: float


class Boundary(NamedTuple):
    """What there was to learn in some year."""

    settings: PlasticitySettings
    circle: Circle

    @classmethod
    def of(cls, frame: Frame[PlasticitySettings], individual: int) -> Self:
        """In the year that it has just lived."""
        return cls(frame.settings_behind(), Circle(*frame.state["circle"][individual].tolist()))

    @property
    def movable(self) -> bool:
        return self.settings.boundary not in ("painted", "points")

    @property
    def swapped(self) -> bool:
        return not self.movable and bool(np.signbit(self.circle.radius))


class Year(NamedTuple):
    """What a year of learning starts from, and its patterns: x and y in the square, the true label, the one taught."""

    weights: Array
    velocity: Array
    points: Array
    inside: Array
    taught: Array


@dataclass(frozen=True, eq=False)
class Life:
    """A life, year by year. Year 1 takes a network from age 0 to age 1."""

    boundaries: tuple[Boundary, ...]
    """For each age from 0, that of the year which led to it."""
    weights: Array
    """A row for each age, from 0."""
    units: int
    mistakes: tuple[Array, ...]
    """For each year, the x and y of the very patterns that counted as errors."""
    errors: Array
    """Each year's count. After diverging it is every pattern."""
    diverged_in: int | None
    """The year in which the weights overflowed."""

    @property
    def years(self) -> int:
        return len(self.errors)

    @property
    def circle(self) -> Circle:
        """The one that it was born to."""
        return self.boundaries[0].circle

    @property
    def changes(self) -> list[int]:
        """The ages at which its world changed."""
        met = [(each.circle, each.swapped, _lesson(each.settings)) for each in self.boundaries]
        return [age for age in range(self.years) if met[age] != met[age + 1]]


def _lesson(settings: PlasticitySettings) -> str:
    return {"painted": settings.painting, "points": settings.points}.get(settings.boundary, settings.boundary)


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
    move: tuple[int, Circle] | None = None
    """An age, and the circle that it meets from then on, whatever else the world would have done."""
    earlier: tuple[tuple[int, PlasticitySettings], ...] = ()
    """Where a run's world was changed in mid-life: each age at which that was, with the settings until then."""

    @classmethod
    def of(cls, frame: Frame, individual: int) -> Self:
        if not isinstance(frame.settings, PlasticitySettings):
            raise InputError("Only a plasticity network has a life to replay.")
        index, state = whole_number("individual", individual, 0, frame.settings.population - 1), frame.state
        age, own = int(state["age"][index]), frame.narrowed(PlasticitySettings)
        birth = frame.step + 1 - (age if own.settings.scheme == "ss" else 1)
        steps = sorted({each.step for each in frame.changes if each.name in WORLD and birth <= each.step < frame.step})
        earlier = tuple((step + 1 - birth, own.settings_behind(step)) for step in steps)
        return cls(state["genes"][index].copy(), int(state["life"][index]), own.settings_behind(), age, earlier=earlier)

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

    def with_circle(self, x: float, y: float, radius: float, age: int = 0) -> Self:
        """With that circle from birth; or with its own until `age`, and then that one."""
        if not (0 <= x <= 1 and 0 <= y <= 1 and 0 <= radius <= MAX_RADIUS):
            raise InputError(
                f"A circle's centre must lie in the unit square, and its radius be from 0 to {MAX_RADIUS}."
            )
        if whole_number("age", age, 0, self.years - 1):
            return replace(self, move=(age, Circle(x, y, radius)))
        return replace(self, circle=Circle(x, y, radius))

    def with_change(self, age: int) -> Self:
        """In a world that changes at that age as `change_age` changes it, and at no other."""
        age = whole_number("age", age, 0, self.years - 1)

        def once(settings: PlasticitySettings) -> PlasticitySettings:
            return settings.model_copy(update={"change_age": age, "change_rate": 0.0})

        earlier = tuple((until, once(settings)) for until, settings in self.earlier)
        return replace(self, settings=once(self.settings), earlier=earlier, move=None)

    def replay(self, crew: Crew | None = None) -> Life:
        """Its own life, bit for bit, carried on to age 60 if it is younger. Raises `Cancelled`."""
        network, crew, trace = self._born(np.array([self.key])), crew or Crew(1), _new_trace()

        def boundary(age: int) -> Boundary:
            return Boundary(self._settings_at(age), Circle(*network.circle[0].tolist()))

        weights, boundaries, mistakes, errors, diverged_in = [network.weights[0].copy()], [boundary(0)], [], [], None
        for age in range(self.years):
            errors.append(self._live(network, age, age + 1, crew, trace)[0, 0])
            if diverged_in is None and network.diverged[0]:
                diverged_in = age + 1
            patterns = trace[:, :, 0]
            mistakes.append(patterns[(patterns[:, WRONG] > 0) | network.diverged[0], X : Y + 1] + self.settings.origin)
            weights.append(network.weights[0].copy())
            boundaries.append(boundary(age))
        units = int(network.units[0])
        return Life(tuple(boundaries), np.array(weights), units, tuple(mistakes), np.array(errors), diverged_in)

    def last_year(self, crew: Crew) -> Year:
        """The one whose errors its run reports. Raises `Cancelled`."""
        network, trace = self._born(np.array([self.key])), _new_trace()
        if self.age > 1:
            self._live(network, 0, self.age - 1, crew)
        weights, velocity = network.weights[0].copy(), network.velocity[0].copy()
        self._live(network, self.age - 1, self.age, crew, trace)
        patterns = trace[:, :, 0].astype(np.float64)
        points = patterns[:, X : Y + 1] + self.settings.origin
        return Year(weights, velocity, points, patterns[:, TRUTH] > 0, patterns[:, TAUGHT] > 0)

    def other_lives(self, count: int = 64, seed: int = 1, crew: Crew | None = None) -> Array:
        """Errors by age, a row a life, in fresh lives that are the same for everyone with this `seed`."""
        seed = whole_number("seed", seed, 0, MAX_SEED)
        keys = [stream_key(seed, INSPECTION, 0, life) for life in range(whole_number("count", count, 1, MAX_LIVES))]
        return self._live(self._born(np.array(keys)), 0, LIFETIME, crew or Crew(1))

    def _born(self, keys: Array) -> Networks:
        networks = newborn(np.tile(self.genes, (len(keys), 1)), keys, self.settings)
        if self.circle:
            networks.circle[:] = self.circle
        return networks

    def _settings_at(self, age: int) -> PlasticitySettings:
        return next((settings for until, settings in self.earlier if age < until), self.settings)

    def _live(self, networks: Networks, start: int, stop: int, crew: Crew, trace: Array = NO_TRACE) -> Array:
        """From one age to another, in stretches over which the world's settings hold."""
        turns = {age for age, _ in (*self.earlier, self.move or (0, None)) if start < age < stop}
        errors = []
        for age, end in pairwise([start, *sorted(turns), stop]):
            world = world_of(self._settings_at(age))
            if self.move and age >= self.move[0]:
                networks.circle[:], world = self.move[1], world._replace(change_age=0, change_rate=0.0)
            errors.append(live_years(networks._replace(world=world), end - age, crew, trace))
        return np.hstack(errors)


def _new_trace() -> Array:
    return np.empty((PATTERNS_PER_YEAR, PER_PATTERN, LANES), np.float32)


def gene_limits(gene: int) -> tuple[float, float]:
    """The plain values that mutation cannot take a gene beyond."""
    low, high = GENE_RANGES[gene, 2:].tolist()
    return 10.0**low, 10.0**high


def layers_of(weights: Array, units: int) -> tuple[Array, Array]:
    """The weights into the hidden units and into the output: a row for each source, then one of biases."""
    own = weights[: PER_UNIT * units].astype(np.float64).reshape(-1, PER_UNIT).T
    return own[:-1], np.append(own[-1], weights[-1])[:, None]


def net_input(weights: Array, x: ArrayLike, y: ArrayLike, origin: float) -> Array:
    """A network's output before its sigmoid, at points of the square: above 0 means inside. It needs no compiling."""
    from_x, from_y, bias, outgoing = weights[:-1].astype(np.float64).reshape(-1, PER_UNIT).T
    across, up = (np.subtract(each, origin)[..., None] for each in (x, y))
    hidden = _sigmoid(across * from_x + up * from_y + bias)
    net: Array = hidden @ outgoing + weights[-1]
    return net


def answers(weights: Array, x: ArrayLike, y: ArrayLike, origin: float) -> Array:
    """The outputs there: 1 means inside."""
    return _sigmoid(net_input(weights, x, y, origin))


def _sigmoid(net: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(net / 2)


def switched_off(state: State) -> State:
    """The same genes with s(t) = 1, so that the rates stay those of a newborn. This is not evolving without s(t)."""
    genes = state["genes"].copy()
    genes[:, (BETA, TAU)] = 0
    return {**state, "genes": genes}
