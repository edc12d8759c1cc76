"""Where a life's boundary lies, when it changes, and the patterns that are dealt from it.

Three numbers place a boundary of any family: x, y and a radius. A painting or a table cannot move, so there a change of
the world swaps the two labels, and the radius has a minus sign while they are swapped.
"""

import math
from typing import NamedTuple

import numpy as np

from evocore.kernels.compiling import Array, helper, inlined
from evocore.kernels.lanes import LANES, Bank, Lanes, floats, fma, fma_exact, load, reinterpret, store, where
from evocore.kernels.prefetching import prefetch
from evocore.kernels.streams import draw, uniform, words

FAMILIES = ("circle", "half-plane", "ring", "checkerboard", "painted", "points")
CIRCLE, HALF_PLANE, RING, CHECKERBOARD, PAINTED, POINTS = range(6)
HOLE = 0.5
"""A ring's inner radius, as a share of its outer one."""
SMALLEST_SQUARE = 0.02
"""Of a checkerboard, whose squares are otherwise as wide as the radius."""

X, Y, TRUTH, TAUGHT, WRONG, PER_PATTERN = range(6)
"""A pattern's vectors. `X` and `Y` count from the world's origin. `TRUTH` and `TAUGHT` are 1 for inside and −1 for
outside. The learner fills in `WRONG`."""

_WHETHER, _WHITHER, _NOISE = range(3)  # The streams of a year, beside its patterns.
_LOW, _HIGH, _NOISE_LOW, _NOISE_HIGH, _SPARE, KEY_ROWS = range(6)
_CACHED_ROWS = 10_000  # A longer table outgrows the near caches, so its rows are asked for ahead.
_ROUNDER = 1.5 * 2**23


class World(NamedTuple):
    family: int
    radius_min: float
    radius_max: float
    centre_margin: float
    origin: float
    grid: int
    label_noise: float
    change_age: int
    change_rate: float
    table: Array
    """A painting's labels, bottom row first; or the x, y and label of each point."""


@helper
def place_boundary(circles: Array, i: int, world: World, key: int) -> None:
    for axis in range(2):
        circles[i, axis] = world.centre_margin + uniform(key, axis) * (1 - 2 * world.centre_margin)
    circles[i, 2] = world.radius_min + uniform(key, 2) * (world.radius_max - world.radius_min)


@helper
def change_if_due(circles: Array, i: int, world: World, age: int, year: int) -> None:
    """At the start of the year whose key is `year`."""
    if age > 0 and (age == world.change_age or uniform(year, _WHETHER) < world.change_rate):
        if world.family < PAINTED:
            place_boundary(circles, i, world, draw(year, _WHITHER))
        else:
            circles[i, 2] = -circles[i, 2]


@inlined
def take_keys(keys: Array, places: Bank, lane: int, year: int, circles: Array, i: int) -> None:
    """Make a lane ready for `deal`. `keys` has `KEY_ROWS` rows of words, and `places` four vectors."""
    noise = draw(year, _NOISE)
    keys[_LOW, lane], keys[_HIGH, lane] = year, year >> 32
    keys[_NOISE_LOW, lane], keys[_NOISE_HIGH, lane] = noise, noise >> 32
    places[0, lane], places[1, lane] = circles[i, 0], circles[i, 1]
    places[2, lane], places[3, lane] = abs(circles[i, 2]), math.copysign(1.0, circles[i, 2])


@helper
def deal(hand: Bank, count: int, world: World, keys: Array, places: Bank, first: int) -> None:
    """Put so many of the year's patterns into `hand`, from the one numbered `first`. Short loops are the quickest."""
    low, high = load(keys, _LOW * LANES), load(keys, _HIGH * LANES)
    for n in range(count):  # The random bits wait where the truth will be.
        hand[n * PER_PATTERN + TRUTH] = reinterpret(words(low, high, first + n))
    for k in range(0, count * PER_PATTERN, PER_PATTERN):
        bits = reinterpret(hand[k + TRUTH])
        hand[k + X] = fma_exact(floats(bits >> 16), 2.0**-16, 2.0**-17)
        hand[k + Y] = fma_exact(floats(bits & 0xFFFF), 2.0**-16, 2.0**-17)
    for k in range(0, count * PER_PATTERN if world.grid else 0, PER_PATTERN):
        hand[k + X], hand[k + Y] = _on_grid(hand[k + X], world.grid), _on_grid(hand[k + Y], world.grid)
    if world.family < PAINTED:
        centre_x, centre_y, radius = places[0], places[1], places[2]
        for k in range(0, count * PER_PATTERN, PER_PATTERN):
            hand[k + TRUTH] = hand[k + TAUGHT] = _side(
                world.family, hand[k + X], hand[k + Y], centre_x, centre_y, radius
            )
    else:
        for k in range(0, count * PER_PATTERN if len(world.table) > _CACHED_ROWS else 0, PER_PATTERN):
            store(keys, _SPARE * LANES, reinterpret(hand[k + TRUTH]))
            for lane in range(LANES):
                prefetch(world.table, _row(world.table, keys, lane) * world.table.shape[1])
        for k in range(0, count * PER_PATTERN, PER_PATTERN):
            _look_up(hand, k, world.family, world.table, keys)
        for k in range(0, count * PER_PATTERN, PER_PATTERN):
            hand[k + TRUTH] = hand[k + TAUGHT] = hand[k + TRUTH] * places[3]
    for k in range(0, count * PER_PATTERN if world.origin else 0, PER_PATTERN):
        hand[k + X], hand[k + Y] = hand[k + X] - world.origin, hand[k + Y] - world.origin
    for n in range(count if world.label_noise else 0):
        bits, k = words(load(keys, _NOISE_LOW * LANES), load(keys, _NOISE_HIGH * LANES), first + n), n * PER_PATTERN
        hand[k + TAUGHT] = hand[k + TRUTH] * where(floats(bits >> 8) * 2.0**-24 < world.label_noise, -1.0, 1.0)


@inlined
def _on_grid(place: Lanes, grid: int) -> Lanes:
    """The middle of the cell that it is in."""
    cells = place * float(grid) - 0.5
    return (cells - _off_whole(cells) + 0.5) / float(grid)


@inlined
def _row(table: Array, keys: Array, lane: int) -> int:
    return int(np.int64(keys[_SPARE, lane]) * len(table) >> 32)


@inlined
def _look_up(hand: Bank, k: int, family: int, table: Array, keys: Array) -> None:
    store(keys, _SPARE * LANES, reinterpret(hand[k + TRUTH]))
    for lane in range(LANES):
        if family == PAINTED:
            row, column = int(hand[k + Y, lane] * table.shape[0]), int(hand[k + X, lane] * table.shape[1])
        else:
            row, column = _row(table, keys, lane), TRUTH
            hand[k + X, lane], hand[k + Y, lane] = table[row, X], table[row, Y]
        hand[k + TRUTH, lane] = table[row, column]


@inlined
def _side(family: int, x: Lanes, y: Lanes, centre_x: Lanes, centre_y: Lanes, radius: Lanes) -> Lanes:
    dx, dy = x - centre_x, y - centre_y
    distance, reach = fma(dx, dx, dy * dy), radius * radius
    if family == CIRCLE:
        return where(distance < reach, 1.0, -1.0)
    if family == RING:
        return where(distance < reach, where(distance < reach * HOLE**2, -1.0, 1.0), -1.0)
    if family == HALF_PLANE:  # Nearer to (x, y) than to the middle of the square.
        return where(distance < fma(x - 0.5, x - 0.5, (y - 0.5) * (y - 0.5)), 1.0, -1.0)
    period = where(radius < SMALLEST_SQUARE, SMALLEST_SQUARE, radius) * 2.0
    return where(_off_whole(dx / period) * _off_whole(dy / period) < 0.0, -1.0, 1.0)


@inlined
def _off_whole(number: Lanes) -> Lanes:
    return number - ((number + _ROUNDER) - _ROUNDER)
