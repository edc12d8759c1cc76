"""Birth and online learning of 2-20-1 networks, a block of `LANES` at a time.

A life is a function of its genes and its key alone: the key gives the circle, the first weights and every pattern.
"""

from typing import NamedTuple

import numpy as np

from evocore.kernels.board import NOTHING, claim, release
from evocore.kernels.compiling import Array, allocating, helper, inlined, kernel
from evocore.kernels.lanes import LANES, Bank, Lanes, bank, floats, fma, load, store, where
from evocore.kernels.maths import SIGMOID_SCALE, exp10, scaled_sigmoid
from evocore.kernels.streams import draw, uniform, words
from evocore.model.genes import plasticity
from evocore.plasticity.task import (
    BETA,
    DECAY,
    ETA,
    HB,
    HIDDEN,
    HO,
    IH,
    MOMENTUM,
    OB,
    OUTPUT_BIAS,
    PARAMETERS,
    PATTERNS_PER_YEAR,
    PER_UNIT,
    RANGE,
    TAU,
    TOLERANCE,
)

YEARS_PER_LEG = 10
_CIRCLE, _WEIGHTS, _FIRST_YEAR = range(3)  # The streams of a life.
_PARTS = (IH, IH, HB, HO)
_LAG = 6  # A unit fires so many units after it learns: two short chains of work overlap better than one long one.
Steps = tuple[Lanes, Lanes, Lanes, Lanes]

# The rows of a block's bank of traits; the first four are this year's learning rates.
_MOMENTUM, _DECAY, _CENTRE_X, _CENTRE_Y, _RADIUS, _ERRORS, _LOST, _NET, _TRAITS = range(4, 13)
_PARKED = 2 * PARAMETERS + HIDDEN + _TRAITS
NO_TRACE = np.empty((0, 3, LANES), np.float32)


class Circles(NamedTuple):
    """Which circles there are to meet."""

    radius_min: float
    radius_max: float
    centre_margin: float


class Networks(NamedTuple):
    """Living networks, a row each, which kernels change in place."""

    genes: Array
    life: Array
    circle: Array
    weights: Array
    velocity: Array
    age: Array
    diverged: Array


@helper
def be_born(networks: Networks, i: int, life: int, circles: Circles) -> None:
    """Start network `i` on a new life, with the genes that it has."""
    networks.life[i], networks.age[i], networks.diverged[i] = life, 0, False
    key = draw(life, _CIRCLE)
    for axis in range(2):
        networks.circle[i, axis] = circles.centre_margin + uniform(key, axis) * (1 - 2 * circles.centre_margin)
    networks.circle[i, 2] = circles.radius_min + uniform(key, 2) * (circles.radius_max - circles.radius_min)
    key, genes = draw(life, _WEIGHTS), networks.genes
    for role in range(PER_UNIT + 1):
        reach = exp10(genes[i, RANGE + (_PARTS[role] if role < PER_UNIT else OB)])
        for k in range(role, OUTPUT_BIAS, PER_UNIT) if role < PER_UNIT else range(OUTPUT_BIAS, PARAMETERS, 1):
            networks.weights[i, k], networks.velocity[i, k] = reach * (2 * uniform(key, k) - 1), 0


@kernel
def start_lives(networks: Networks, lives: Array, circles: Circles) -> None:
    for i in range(len(lives)):
        be_born(networks, i, lives[i], circles)


@inlined
def year_key(life: int, age: int) -> int:
    return draw(life, _FIRST_YEAR + age)


@inlined
def point(low: Lanes, high: Lanes, pattern: Lanes) -> tuple[Lanes, Lanes]:
    """A pattern's place in the unit square, from the halves of its year's key."""
    bits = words(low, high, pattern)
    return fma(floats(bits >> 16), 2.0**-16, 2.0**-17), fma(floats(bits & 0xFFFF), 2.0**-16, 2.0**-17)


class Stint(NamedTuple):
    """Some years for every network to live."""

    errors: Array
    """Gets a row per network, with each year's count."""
    trace: Array
    """Empty, or else gets each pattern's x, y and miss in the last year lived: `PATTERNS_PER_YEAR` × 3 vectors."""
    parked: Array
    """Each block's banks, between two legs of one year."""
    blocks: int
    legs: int
    patterns_per_leg: int


def stint_of(count: int, years: int, threads: int, trace: Array = NO_TRACE) -> Stint:
    """A single year is halved where that evens out the threads' shares, as with an odd number of blocks on two."""
    blocks = -(-count // LANES)
    halved = years == 1 and blocks > threads and 0 < 2 * (blocks % threads) <= threads
    patterns_per_leg = PATTERNS_PER_YEAR // 2 if halved else YEARS_PER_LEG * PATTERNS_PER_YEAR
    parked = np.empty((blocks * halved, _PARKED, LANES), np.float32)
    legs = -(-years * PATTERNS_PER_YEAR // patterns_per_leg)
    return Stint(np.empty((count, years), np.int16), trace, parked, blocks, legs, patterns_per_leg)


@kernel
def live(board: Array, networks: Networks, stint: Stint) -> None:
    while True:
        block, leg = claim(board, stint.blocks, stint.legs)
        if block == NOTHING:
            return
        live_leg(networks, stint, block, leg)
        release(board, block, leg)


@allocating
def live_leg(networks: Networks, stint: Stint, block: int, leg: int) -> None:
    """A network whose weights overflow is marked as diverged, gets every pattern wrong and is left with zeros."""
    count, years = stint.errors.shape
    w, v, hidden, traits = bank(PARAMETERS), bank(PARAMETERS), bank(HIDDEN), bank(_TRAITS)
    keys, plain = np.empty((2, LANES), np.uint32), np.empty((LANES, TAU + 1))
    first = block * LANES
    used = min(LANES, count - first)
    first_year, start = divmod(leg * stint.patterns_per_leg, PATTERNS_PER_YEAR)
    stop = min(start + stint.patterns_per_leg, PATTERNS_PER_YEAR)
    if start:
        _park(stint.parked, block, w, v, hidden, traits, False)
    for lane in range(0 if start else LANES):
        _enter(networks, first + lane % used, lane, w, v, traits, plain)  # Spare lanes repeat a real network.
    for year in range(first_year, min(years, first_year + YEARS_PER_LEG)):
        for lane in range(LANES):
            i = first + lane % used
            key = year_key(networks.life[i], networks.age[i])
            keys[0, lane], keys[1, lane] = key, key >> 32
            if not start:
                scale = plasticity(plain[lane, BETA], plain[lane, TAU], networks.age[i])
                for part in range(4):
                    traits[part, lane] = scale * plain[lane, ETA + part]
        _learn_year(w, v, hidden, traits, keys, stint.trace, start, stop)
        if stop < PATTERNS_PER_YEAR:
            _park(stint.parked, block, w, v, hidden, traits, True)
            return
        for lane in range(used):
            i = first + lane
            networks.age[i] += 1
            networks.diverged[i] |= np.isnan(traits[_ERRORS, lane])
            stint.errors[i, year] = PATTERNS_PER_YEAR if networks.diverged[i] else traits[_ERRORS, lane]
    for lane in range(used):
        i = first + lane
        lost = networks.diverged[i]
        for k in range(PARAMETERS):
            networks.weights[i, k], networks.velocity[i, k] = 0 if lost else w[k, lane], 0 if lost else v[k, lane]


@helper
def _park(parked: Array, block: int, w: Bank, v: Bank, hidden: Bank, traits: Bank, leaving: bool) -> None:
    """Put the banks away, or fetch them back."""
    place = block * _PARKED * LANES
    for vectors, length in ((w, PARAMETERS), (v, PARAMETERS), (hidden, HIDDEN), (traits, _TRAITS)):
        for k in range(length):
            if leaving:
                store(parked, place, vectors[k])
            else:
                vectors[k] = load(parked, place)
            place += LANES


@inlined
def _enter(networks: Networks, i: int, lane: int, w: Bank, v: Bank, traits: Bank, plain: Array) -> None:
    for k in range(PARAMETERS):
        w[k, lane], v[k, lane] = networks.weights[i, k], networks.velocity[i, k]
    for gene in range(TAU + 1):
        if not RANGE <= gene < RANGE + 4:
            plain[lane, gene] = exp10(networks.genes[i, gene])
    traits[_MOMENTUM, lane], traits[_DECAY, lane] = plain[lane, MOMENTUM], plain[lane, DECAY]
    for k in range(3):
        traits[_CENTRE_X + k, lane] = networks.circle[i, k]


@inlined
def _nudge(w: Bank, other: Bank, k: int, momentum: Lanes, gradient: Lanes, step: Lanes) -> Lanes:
    """`other` holds the weight before the last, and gets the next."""
    weight = fma(gradient, step, fma(momentum, w[k] - other[k], w[k]))
    other[k] = weight
    return weight


@inlined
def _learn_unit(
    w: Bank, other: Bank, hidden: Bank, j: int, momentum: Lanes, steps: Steps, x: Lanes, y: Lanes, gain: Lanes
) -> None:
    """Learn from the unit's activity, and leave in its place the unit's input from the next pattern."""
    k, activity = PER_UNIT * j, hidden[j]
    blame = fma(activity, activity * -1.0, activity) * w[k + 3]
    wx = _nudge(w, other, k, momentum, blame, steps[0])
    wy = _nudge(w, other, k + 1, momentum, blame, steps[1])
    bias = _nudge(w, other, k + 2, momentum, blame, steps[2])
    _nudge(w, other, k + 3, momentum, activity, steps[3])
    hidden[j] = fma(wx, x, fma(wy, y, bias)) * gain


@inlined
def _fire_unit(w: Bank, hidden: Bank, j: int, net: Lanes) -> Lanes:
    hidden[j] = activity = scaled_sigmoid(hidden[j])
    return fma(activity, w[PER_UNIT * j + 3], net)


@helper
def _learn_year(w: Bank, v: Bank, hidden: Bank, traits: Bank, keys: Array, trace: Array, start: int, stop: int) -> None:
    """For each pattern from `start` to `stop`: v = momentum·v + rate·gradient, then w = (1 − decay)·w + v.

    All of a network's weights decay alike, so within the year the banks hold them divided by what decay has left,
    `1 - lost`. A decay far below float32's resolution then still counts. And v is then just the last change of w,
    so the two banks take turns to hold the present weights and the ones before, which halves the stores.
    """
    low, high, decay = load(keys, 0), load(keys, LANES), traits[_DECAY]
    regain = 1.0 / (1.0 - decay)
    momentum = traits[_MOMENTUM] * regain
    now, other = w, v
    x, y = point(low, high, start)
    next_x, next_y = point(low, high, start + 1)
    if start:
        lost, errors, net = traits[_LOST], traits[_ERRORS], traits[_NET]
    else:
        lost, errors, net = floats(0.0), floats(0.0), w[OUTPUT_BIAS]
        for k in range(PARAMETERS):
            v[k] = w[k] - v[k]
        for j in range(HIDDEN):
            k = PER_UNIT * j
            hidden[j] = fma(w[k], x, fma(w[k + 1], y, w[k + 2])) * SIGMOID_SCALE
            net = _fire_unit(w, hidden, j, net)
    gain = (1.0 - lost) * SIGMOID_SCALE

    for pattern in range(start, stop):  # An even number, so the weights end in `w`.
        dx, dy = x - traits[_CENTRE_X], y - traits[_CENTRE_Y]
        sign = where(fma(dx, dx, dy * dy) < traits[_RADIUS] * traits[_RADIUS], 1.0, -1.0)
        miss = scaled_sigmoid(net * (gain * sign * -1.0))  # |target - output|, accurate even when tiny.
        errors = errors + where(TOLERANCE < miss, 1.0, 0.0)  # noqa: SIM300
        if len(trace):
            store(trace, 3 * pattern * LANES, x)
            store(trace, (3 * pattern + 1) * LANES, y)
            store(trace, (3 * pattern + 2) * LANES, miss)
        lost = fma(decay, 1.0 - lost, lost)
        gain = (1.0 - lost) * SIGMOID_SCALE
        inner, outer = sign * regain, sign / (1.0 - lost)
        step_x, step_y = miss * (inner * traits[IH] * x), miss * (inner * traits[IH] * y)
        steps = (step_x, step_y, miss * (inner * traits[HB]), miss * (outer * traits[HO]))
        net = _nudge(now, other, OUTPUT_BIAS, momentum, miss, outer * traits[OB])
        x, y = next_x, next_y
        next_x, next_y = point(low, high, pattern + 2)
        # One pass over the weights both learns from this pattern and looks at the next.
        for j in range(_LAG):
            _learn_unit(now, other, hidden, j, momentum, steps, x, y, gain)
        for j in range(_LAG, HIDDEN):
            _learn_unit(now, other, hidden, j, momentum, steps, x, y, gain)
            net = _fire_unit(other, hidden, j - _LAG, net)
        for j in range(HIDDEN - _LAG, HIDDEN):
            net = _fire_unit(other, hidden, j, net)
        now, other = other, now

    if stop < PATTERNS_PER_YEAR:
        traits[_LOST], traits[_ERRORS], traits[_NET] = lost, errors, net
        return
    for k in range(PARAMETERS):
        change = w[k] - v[k]
        w[k], v[k] = fma(w[k], lost * -1.0, w[k]), fma(change, lost * -1.0, change)
        errors = fma(change, 0.0, errors)  # NaN if the weight has overflowed.
    traits[_ERRORS] = errors
