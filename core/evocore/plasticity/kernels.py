"""Birth and online learning of networks with two inputs, a hidden layer and one output, a block of `LANES` at a time.

A life is a function of its genes, its key and the world. The key gives the boundary, the first weights and every
pattern.
"""

from typing import NamedTuple

import numpy as np

from evocore.kernels.board import NOTHING, claim, release
from evocore.kernels.compiling import Array, allocating, helper, inlined, kernel
from evocore.kernels.lanes import LANES, Bank, Lanes, any_lane, bank, floats, fma, load, reinterpret, store, where
from evocore.kernels.maths import (
    SATURATED,
    SIGMOID_SCALE,
    clamped,
    exp10,
    magnitude,
    scaled_sigmoid,
    sigmoid_of_clamped,
    slope,
)
from evocore.kernels.streams import draw, uniform
from evocore.model.genes import plasticity
from evocore.plasticity.task import (
    BETA,
    DECAY,
    ETA,
    HB,
    HO,
    IH,
    MOMENTUM,
    OB,
    PAPER_UNITS,
    PATTERNS_PER_YEAR,
    PER_UNIT,
    RANGE,
    SIZE,
    TAU,
    TOLERANCE,
)
from evocore.plasticity.worlds.dealing import (
    KEY_ROWS,
    PER_PATTERN,
    TAUGHT,
    TRUTH,
    WRONG,
    World,
    X,
    Y,
    change_if_due,
    deal,
    place_boundary,
    take_keys,
)

YEARS_PER_LEG = 10
_BOUNDARY, _WEIGHTS, _FIRST_YEAR = range(3)  # The streams of a life.
_PARTS = (IH, IH, HB, HO)
_HAND = 40  # Patterns are dealt so many at a time, and one more to look ahead to. Even, and it divides half a year.
_CALM = 3  # After so many saturated patterns in a row, it pays to ask whether the block has come to rest.
_AT_REST = -1  # In place of the count of those patterns.

# The rows of a block's bank of traits; the first four are this year's learning rates.
_MOMENTUM, _DECAY, _UNITS, _ERRORS, _LOST, _NET, _TRAITS = range(4, 11)
NO_TRACE = np.empty((0, PER_PATTERN, LANES), np.float32)


class Networks(NamedTuple):
    """Living networks, a row each, which kernels change in place."""

    genes: Array
    life: Array
    circle: Array
    weights: Array
    velocity: Array
    age: Array
    diverged: Array
    units: Array
    world: World


@helper
def be_born(networks: Networks, i: int, life: int) -> None:
    """Start network `i` on a new life, with the genes that it has."""
    networks.life[i], networks.age[i], networks.diverged[i] = life, 0, False
    place_boundary(networks.circle, i, networks.world, draw(life, _BOUNDARY))
    key, genes, last = draw(life, _WEIGHTS), networks.genes, networks.weights.shape[1] - 1
    units = last // PER_UNIT
    if genes.shape[1] > SIZE:
        units = min(max(int(exp10(genes[i, SIZE]) + 0.5), 1), units)
    networks.units[i] = units
    for k in range(last + 1):
        networks.weights[i, k] = networks.velocity[i, k] = 0
    for role in range(PER_UNIT):
        reach = exp10(genes[i, RANGE + _PARTS[role]])
        for k in range(role, PER_UNIT * units, PER_UNIT):
            networks.weights[i, k] = reach * (2 * uniform(key, k) - 1)
    networks.weights[i, last] = exp10(genes[i, RANGE + OB]) * (2 * uniform(key, PER_UNIT * units) - 1)


@kernel
def start_lives(networks: Networks, lives: Array) -> None:
    for i in range(len(lives)):
        be_born(networks, i, lives[i])


class Stint(NamedTuple):
    """Some years for every network to live."""

    errors: Array
    """Gets a row per network, with each year's count."""
    trace: Array
    """Empty, or else gets the last year lived: `PATTERNS_PER_YEAR` × `PER_PATTERN` vectors."""
    parked: Array
    """Each block's banks, between two legs of one year."""
    blocks: int
    legs: int
    patterns_per_leg: int


def stint_of(networks: Networks, years: int, threads: int, trace: Array = NO_TRACE) -> Stint:
    """A single year is halved where that evens out the threads' shares, as with an odd number of blocks on two."""
    count, width = networks.weights.shape
    blocks = -(-count // LANES)
    halved = years == 1 and blocks > threads and 0 < 2 * (blocks % threads) <= threads
    patterns_per_leg = PATTERNS_PER_YEAR // 2 if halved else YEARS_PER_LEG * PATTERNS_PER_YEAR
    parked = np.empty((blocks * halved, 2 * width + width // PER_UNIT + _TRAITS, LANES), np.float32)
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
    width = networks.weights.shape[1]
    w, v, traits = bank(width), bank(width), bank(_TRAITS)
    hidden = bank(2 * (width // PER_UNIT))  # The units' activities, and then their next inputs.
    hand, places = bank((_HAND + 1) * PER_PATTERN), bank(4)
    keys, plain = np.empty((KEY_ROWS, LANES), np.uint32), np.empty((LANES, TAU + 1))
    first = block * LANES
    used = min(LANES, count - first)
    fewest, units = width, 0
    for i in range(first, first + used):
        fewest, units = min(fewest, networks.units[i]), max(units, networks.units[i])
    first_year, start = divmod(leg * stint.patterns_per_leg, PATTERNS_PER_YEAR)
    stop = min(start + stint.patterns_per_leg, PATTERNS_PER_YEAR)
    if start:
        _park(stint.parked, block, w, v, hidden, traits, units, False)
    for lane in range(0 if start else LANES):
        _enter(networks, first + lane % used, lane, w, v, traits, plain, units)  # Spare lanes repeat a real network.
    for year in range(first_year, min(years, first_year + YEARS_PER_LEG)):
        for lane in range(LANES):
            i = first + lane % used
            key = draw(networks.life[i], _FIRST_YEAR + networks.age[i])
            if not start:
                if lane < used:
                    change_if_due(networks.circle, i, networks.world, networks.age[i], key)
                scale = plasticity(plain[lane, BETA], plain[lane, TAU], networks.age[i])
                for part in range(4):
                    traits[part, lane] = scale * plain[lane, ETA + part]
            take_keys(keys, places, lane, key, networks.circle, i)
        calm = 0
        for dealt in range(start, stop, _HAND):
            deal(hand, _HAND + 1, networks.world, keys, places, dealt)
            if not dealt:
                _begin_year(w, v, hidden, traits, hand, units)
            calm = _learn_at_size(w, v, hidden, traits, hand, calm, fewest, units)
            _mark(hand, traits)
            for k in range(_HAND * PER_PATTERN if len(stint.trace) else 0):
                store(stint.trace, (dealt * PER_PATTERN + k) * LANES, hand[k])
        if stop < PATTERNS_PER_YEAR:
            _park(stint.parked, block, w, v, hidden, traits, units, True)
            return
        _end_year(w, v, traits, units)
        for lane in range(used):
            i = first + lane
            networks.age[i] += 1
            networks.diverged[i] |= np.isnan(traits[_ERRORS, lane])
            stint.errors[i, year] = PATTERNS_PER_YEAR if networks.diverged[i] else traits[_ERRORS, lane]
    for lane in range(used):
        _leave(networks, first + lane, lane, w, v, units)


@helper
def _park(parked: Array, block: int, w: Bank, v: Bank, hidden: Bank, traits: Bank, units: int, leaving: bool) -> None:
    """Put the banks away, or fetch them back."""
    place, width = block * parked.shape[1] * LANES, PER_UNIT * units + 1
    for vectors, length in ((w, width), (v, width), (hidden, units), (traits, _TRAITS)):
        for k in range(length):
            if leaving:
                store(parked, place, vectors[k])
            else:
                vectors[k] = load(parked, place)
            place += LANES


@inlined
def _enter(networks: Networks, i: int, lane: int, w: Bank, v: Bank, traits: Bank, plain: Array, units: int) -> None:
    """The banks have room for the `units` of the block's largest network, and then the output bias."""
    own, last = PER_UNIT * networks.units[i], PER_UNIT * units
    for k in range(own):
        w[k, lane], v[k, lane] = networks.weights[i, k], networks.velocity[i, k]
    for k in range(own, last):
        w[k, lane] = v[k, lane] = 0
    w[last, lane], v[last, lane] = networks.weights[i, -1], networks.velocity[i, -1]
    for gene in range(TAU + 1):
        if not RANGE <= gene < RANGE + 4:
            plain[lane, gene] = exp10(networks.genes[i, gene])
    traits[_MOMENTUM, lane], traits[_DECAY, lane] = plain[lane, MOMENTUM], plain[lane, DECAY]
    traits[_UNITS, lane] = networks.units[i]


@inlined
def _leave(networks: Networks, i: int, lane: int, w: Bank, v: Bank, units: int) -> None:
    lost, last = networks.diverged[i], PER_UNIT * units
    for k in range(PER_UNIT * networks.units[i]):
        networks.weights[i, k], networks.velocity[i, k] = 0 if lost else w[k, lane], 0 if lost else v[k, lane]
    networks.weights[i, -1], networks.velocity[i, -1] = 0 if lost else w[last, lane], 0 if lost else v[last, lane]


@inlined
def _nudge(w: Bank, other: Bank, k: int, momentum: Lanes, gradient: Lanes, step: Lanes) -> Lanes:
    """`other` holds the weight before the last, and gets the next."""
    weight = fma(gradient, step, fma(momentum, w[k] - other[k], w[k]))
    other[k] = weight
    return weight


@inlined
def _unit_input(wx: Lanes, wy: Lanes, bias: Lanes, x: Lanes, y: Lanes, gain: Lanes) -> Lanes:
    return clamped(fma(wx, x, fma(wy, y, bias)) * gain)


@inlined
def _fire_unit(hidden: Bank, j: int, units: int, weight: Lanes, net: Lanes) -> Lanes:
    hidden[j] = activity = sigmoid_of_clamped(hidden[units + j])
    return fma(activity, weight, net)


@inlined
def _look(w: Bank, hidden: Bank, x: Lanes, y: Lanes, gain: Lanes, units: int) -> Lanes:
    """The output's input from a pattern. Two loops with short chains of work beat one with a long chain."""
    for j in range(units):
        k = PER_UNIT * j
        hidden[units + j] = _unit_input(w[k], w[k + 1], w[k + 2], x, y, gain)
    net = w[PER_UNIT * units]
    for j in range(units):
        net = _fire_unit(hidden, j, units, w[PER_UNIT * j + 3], net)
    return net


@helper
def _begin_year(w: Bank, v: Bank, hidden: Bank, traits: Bank, hand: Bank, units: int) -> None:
    """Turn `v` into the weights before the present ones, and look at the first pattern."""
    for k in range(PER_UNIT * units + 1):
        v[k] = w[k] - v[k]
    traits[_NET] = _look(w, hidden, hand[X], hand[Y], floats(SIGMOID_SCALE), units)
    traits[_LOST] = traits[_ERRORS] = floats(0.0)


@inlined
def _stir(w: Bank, other: Bank, k: int, push: Lanes) -> Lanes:
    """No bit is set if the weight has no velocity, and any change up to `push` is rounded away.

    Rounding keeps order, so trying both ends is enough. `push` is made positive, so that no zero passes.
    """
    push = push + 2.0**-126
    return reinterpret(w[k] - other[k]) | reinterpret(w[k] + push) ^ reinterpret(w[k] - push)


@inlined
def _at_rest(w: Bank, other: Bank, traits: Bank, units: int) -> bool:
    """Whether, for the rest of the year, learning from a saturated pattern would leave every weight as it is.

    Its miss is 2⁻⁴⁰. Inputs, activities and slopes are at most 1, and so slow a decay cannot double a step in a year.
    """
    most = 2.0**-39
    stir = _stir(w, other, PER_UNIT * units, traits[OB] * most)
    if any_lane(0 < stir) or any_lane(2.0**-11 < traits[_DECAY]):  # noqa: SIM300
        return False
    inner, outer = (traits[IH] + traits[HB]) * most, traits[HO] * most
    for j in range(units):
        k = PER_UNIT * j
        push = magnitude(w[k + 3]) * inner
        unit = _stir(w, other, k + 3, outer)
        for role in range(3):
            unit = unit | _stir(w, other, k + role, push)
        stir = stir | reinterpret(where(j < traits[_UNITS], reinterpret(unit), 0.0))
    return not any_lane(0 < stir)  # noqa: SIM300


@helper
def _learn_at_size(w: Bank, v: Bank, hidden: Bank, traits: Bank, hand: Bank, calm: int, fewest: int, units: int) -> int:
    if fewest == units == PAPER_UNITS:  # Loops of a known length compile to quicker code.
        return _learn(w, v, hidden, traits, hand, calm, PAPER_UNITS, PAPER_UNITS)
    return _learn(w, v, hidden, traits, hand, calm, fewest, units)


@inlined
def _learn(w: Bank, v: Bank, hidden: Bank, traits: Bank, hand: Bank, calm: int, fewest: int, units: int) -> int:
    """For each pattern of the hand: v = momentum·v + rate·gradient, then w = (1 − decay)·w + v.

    All of a network's weights decay alike, so within the year the banks hold them divided by what decay has left,
    `1 - lost`. A decay far below float32's resolution then still counts. And v is then just the last change of w,
    so the two banks take turns to hold the present weights and the ones before, which halves the stores.

    `calm` counts the patterns since any output was not saturated, and is returned for the next hand.
    """
    decay, lost, net = traits[_DECAY], traits[_LOST], traits[_NET]
    regain = 1.0 / (1.0 - decay)
    momentum = traits[_MOMENTUM] * regain
    gain = (1.0 - lost) * SIGMOID_SCALE
    now, other = w, v

    for at in range(0, _HAND * PER_PATTERN, PER_PATTERN):  # An even number, so the weights end in `w`.
        sign, next_x, next_y = hand[at + TAUGHT], hand[at + PER_PATTERN + X], hand[at + PER_PATTERN + Y]
        lead = net * (gain * sign * -1.0)
        hand[at + WRONG] = miss = scaled_sigmoid(lead)  # |target - output|, accurate even when tiny.
        lost = fma(decay, 1.0 - lost, lost)
        gain = (1.0 - lost) * SIGMOID_SCALE
        calm = (calm + (calm != _AT_REST)) * (not any_lane(lead < SATURATED))  # A branch would often be guessed wrong.
        if calm >= _CALM and _at_rest(now, other, traits, units):
            calm = _AT_REST
        if calm == _AT_REST:
            net = _look(now, hidden, next_x, next_y, gain, units)
        else:  # The same, learning from this pattern on the way.
            for j in range(fewest, units):  # A unit that a network lacks is silent, so its weights stay zero.
                hidden[j] = where(j < traits[_UNITS], hidden[j], 0.0)
            inner, outer = sign * regain, sign / (1.0 - lost)
            step_x, step_y = miss * (inner * traits[IH] * hand[at + X]), miss * (inner * traits[IH] * hand[at + Y])
            step_bias, step_out = miss * (inner * traits[HB]), miss * (outer * traits[HO])
            for j in range(units):
                k = PER_UNIT * j
                blame = slope(hidden[j]) * now[k + 3]
                wx = _nudge(now, other, k, momentum, blame, step_x)
                wy = _nudge(now, other, k + 1, momentum, blame, step_y)
                bias = _nudge(now, other, k + 2, momentum, blame, step_bias)
                hidden[units + j] = _unit_input(wx, wy, bias, next_x, next_y, gain)
            net = _nudge(now, other, PER_UNIT * units, momentum, miss, outer * traits[OB])
            for j in range(units):
                weight = _nudge(now, other, PER_UNIT * j + 3, momentum, hidden[j], step_out)
                net = _fire_unit(hidden, j, units, weight, net)
        now, other = other, now
    traits[_LOST], traits[_NET] = lost, net
    return calm


@inlined
def _mark(hand: Bank, traits: Bank) -> None:
    """Turn the misses that learning left in the hand into errors, and count them."""
    errors = traits[_ERRORS]
    for at in range(0, _HAND * PER_PATTERN, PER_PATTERN):
        miss = hand[at + WRONG]
        off_truth = where(hand[at + TRUTH] * hand[at + TAUGHT] < 0.0, 1.0 - miss, miss)
        hand[at + WRONG] = wrong = where(TOLERANCE < off_truth, 1.0, 0.0)  # noqa: SIM300
        errors = errors + wrong
    traits[_ERRORS] = errors


@helper
def _end_year(w: Bank, v: Bank, traits: Bank, units: int) -> None:
    """Let the year's decay take effect, and turn `v` back into the last change."""
    lost, errors = traits[_LOST], traits[_ERRORS]
    for k in range(PER_UNIT * units + 1):
        change = w[k] - v[k]
        w[k], v[k] = fma(w[k], lost * -1.0, w[k]), fma(change, lost * -1.0, change)
        errors = fma(change, 0.0, errors)  # NaN if the weight has overflowed.
    traits[_ERRORS] = errors
