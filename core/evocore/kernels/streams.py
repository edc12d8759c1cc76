"""Randomness as a hash of (seed, purpose, step, individual, counter), so that no thread or batch can affect it."""

import math

import numpy as np

from evocore.kernels.compiling import Array, helper, inlined, kernel
from evocore.kernels.lanes import Lanes
from evocore.kernels.maths import log

SELECTION, BREEDING, LIFE, TEACHING, EVALUATION, INSPECTION = range(6)
"""Purposes. A new one goes at the end: the numbers are part of every result."""


@inlined
def draw(key: int, counter: int) -> int:
    """64 random bits, also fit to be the key of a further stream. This is SplitMix64 (Steele, Lea & Flood 2014)."""
    z = np.uint64(key) + np.uint64(counter + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z ^ (z >> np.uint64(31)))  # type: ignore[return-value]


@helper
def stream(seed: int, purpose: int, step: int, individual: int) -> int:
    """The key of one stream."""
    return draw(draw(draw(draw(seed, 0), purpose), step), individual)


@inlined
def uniform(key: int, counter: int) -> float:
    """From 0 up to, but never, 1."""
    return (draw(key, counter) & (2**53 - 1)) * 2.0**-53


@inlined
def below(key: int, counter: int, limit: int) -> int:
    return int(uniform(key, counter) * limit)


@helper
def gaussian(key: int) -> float:
    """By Marsaglia's polar method, which needs no sine."""
    counter = 0
    while True:
        x, y = 2.0 * uniform(key, counter) - 1.0, 2.0 * uniform(key, counter + 1) - 1.0
        square = x * x + y * y
        if 0.0 < square < 1.0:
            return x * math.sqrt(-2.0 * log(square) / square)
        counter += 2


@helper
def shuffle_into(order: Array, key: int) -> None:
    """Fill `order` with a random permutation of its indices."""
    for i in range(len(order)):
        j = below(key, i, i + 1)
        order[i] = order[j]
        order[j] = i


@inlined
def words(low: Lanes, high: Lanes, counter: Lanes) -> Lanes:
    """32 random bits a lane from a key's halves and a counter; `low` or `counter` must be a vector.

    The constants are from Chris Wellons's triple32 hash.
    """
    z = counter + low
    z = (z ^ (z >> 17)) * 0xED5AD4BB + high
    z = (z ^ (z >> 11)) * 0xAC4C1B51
    z = (z ^ (z >> 15)) * 0x31848BAB
    return z ^ (z >> 14)


@kernel
def stream_key(seed: int, purpose: int, step: int, individual: int) -> int:
    """`stream`, for calls from Python."""
    return stream(seed, purpose, step, individual)
