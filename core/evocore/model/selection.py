"""Who is selected. Every experiment uses these rules."""

from typing import NamedTuple, Protocol

import numpy as np

from evocore.kernels.compiling import Array, allocating, helper, kernel
from evocore.kernels.streams import SELECTION, below, draw, shuffle_into, stream

RULES = ("truncation", "tournament", "none")
TRUNCATION, TOURNAMENT, DRIFT = range(3)
DIVERGED_COST = 1e9
"""Worse than any working network, yet finite."""


class SelectionSettings(Protocol):
    @property
    def selection(self) -> str: ...
    @property
    def selected_fraction(self) -> float: ...
    @property
    def tournament_size(self) -> int: ...


class Selection(NamedTuple):
    """The settings of selection, as a kernel takes them."""

    rule: int
    fraction: float
    tournament_size: int


def selection_of(settings: SelectionSettings) -> Selection:
    return Selection(RULES.index(settings.selection), settings.selected_fraction, settings.tournament_size)


@allocating
def select(cost: Array, selection: Selection, seed: int, step: int) -> Array:
    """The distinct individuals that are selected; under truncation the best comes first. Ties fall at random.

    A diverged network is selected only if all have diverged.
    """
    pool, count, _ = _sift(cost, selection, seed, step, np.empty((0, 0), np.int64))
    return pool[:count]


@kernel
def select_openly(cost: Array, selection: Selection, seed: int, step: int) -> tuple[Array, Array]:
    """What `select` gives, and a row for each contest in its turn: the loser, the others, and −1 for empty seats."""
    contests = np.zeros((len(cost), selection.tournament_size), np.int64)
    pool, count, held = _sift(cost, selection, seed, step, contests)
    return pool[:count], contests[:held]


@allocating
def _sift(cost: Array, selection: Selection, seed: int, step: int, contests: Array) -> tuple[Array, int, int]:
    """A pool with the selected in front, their number, and the number of contests. `contests` may have no columns."""
    key = stream(seed, SELECTION, step, 0)
    pool = np.empty(len(cost), np.int64)  # `np.zeros` takes three times as long to compile.
    shuffle_into(pool, draw(key, 0))
    left = 0
    for individual in pool:
        if cost[individual] < DIVERGED_COST:
            pool[left] = individual
            left += 1
    left = left or len(cost)
    count = min(max(1, int(selection.fraction * len(cost) + 1e-9)), left)
    held = 0
    if selection.rule == TRUNCATION:
        _sort_best_to_front(pool, left, count, cost)
    elif selection.rule == TOURNAMENT:
        while left > count:
            _move_loser_to_end(pool, left, min(selection.tournament_size, left), cost, draw(key, left))
            for seat in range(contests.shape[1]):
                contests[held, seat] = pool[left - 1 - seat] if seat < left else -1
            left, held = left - 1, held + 1
    return pool, count, held


@allocating
def _sort_best_to_front(pool: Array, length: int, count: int, cost: Array) -> None:
    """A stable merge sort whose runs stop at `count`. NumPy's argsort would add seconds to the first launch."""
    merged = np.empty(length, np.int64)
    width = 1
    while width < length:
        for start in range(0, length - width, 2 * width):
            a, b = start, start + width
            a_end, b_end = a + min(width, count), min(b + min(width, count), length)
            kept = min(count, a_end - a + b_end - b)
            for k in range(kept):
                if b == b_end or (a < a_end and cost[pool[a]] <= cost[pool[b]]):
                    merged[k] = pool[a]
                    a += 1
                else:
                    merged[k] = pool[b]
                    b += 1
            for k in range(kept):
                pool[start + k] = merged[k]
        width *= 2


@helper
def _move_loser_to_end(pool: Array, length: int, contenders: int, cost: Array, key: int) -> None:
    last = length - 1
    for k in range(contenders):
        place, drawn = last - k, below(key, k, length - k)
        pool[place], pool[drawn] = pool[drawn], pool[place]
        if cost[pool[place]] > cost[pool[last]]:
            pool[place], pool[last] = pool[last], pool[place]


@helper
def other_than(place: int, count: int, key: int, counter: int) -> int:
    """A random place below `count`, different from `place` where there is any other."""
    return (place + 1 + below(key, counter, count - 1)) % count
