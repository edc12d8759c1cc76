"""The What/Where task and the layout of a network's weights.

The paper does not show its shapes. These come second-hand from the public repository henokyen/EOH,
which attributes them to Rueckl, Cave & Kosslyn (1989).
"""

import hashlib
from functools import cache
from itertools import combinations

import numpy as np

from evocore.kernels.compiling import Array

SIDE = 5
INPUTS = SIDE * SIDE
HIDDEN = 18
CHOICES = 9
OUTPUTS = 2 * CHOICES
PATTERNS = CHOICES * CHOICES
"""Pattern `9 * shape + position`; positions run row by row."""
LIT = 5
"""Every shape has this many cells."""

WHAT, WHERE, BOTH = 0, 1, 2

# A network is one row: input×hidden, hidden×output (What outputs first), hidden biases, output biases.
TO_OUTPUT = INPUTS * HIDDEN
WEIGHTS = HIDDEN_BIAS = TO_OUTPUT + HIDDEN * OUTPUTS
OUTPUT_BIAS = HIDDEN_BIAS + HIDDEN
PARAMETERS = OUTPUT_BIAS + OUTPUTS

WORST_ERROR = PATTERNS * CHOICES / 2

_SHAPE_ROWS = (
    "111 101 010 001 110 101 010 101 011",
    "010 110 111 001 010 010 101 111 000",
    "010 100 010 111 011 101 101 000 111",
)


def shapes(shape_set: int = 0) -> Array:
    """Nine 3×3 shapes of zeros and ones."""
    if shape_set == 0:
        rows = [[list(map(int, cells)) for cells in row.split()] for row in _SHAPE_ROWS]
        return np.array(rows, np.int8).swapaxes(0, 1)
    grids = [np.isin(np.arange(9), cells).reshape(3, 3).astype(np.int8) for cells in combinations(range(9), LIT)]
    # A shape that touches all four sides cannot be mistaken for another one, shifted.
    spanning = [grid for grid in grids if all(side.any() for side in (grid[0], grid[2], grid[:, 0], grid[:, 2]))]
    spanning.sort(key=lambda grid: hashlib.sha256(f"{shape_set}".encode() + grid.tobytes()).digest())
    return np.array(spanning[:CHOICES])


def retinas(shape_set: int = 0) -> Array:
    """The 81 patterns as rows of 25 cells."""
    images = np.zeros((CHOICES, CHOICES, SIDE, SIDE), np.int8)
    for position in range(CHOICES):
        top, left = divmod(position, 3)
        images[:, position, top : top + 3, left : left + 3] = shapes(shape_set)
    return images.reshape(PATTERNS, INPUTS)


def targets() -> Array:
    """The 81 right answers as rows of 18 outputs."""
    shape, position = np.divmod(np.arange(PATTERNS), CHOICES)
    return np.hstack([np.eye(CHOICES)[shape], np.eye(CHOICES)[position]])


@cache
def lit_cells(shape_set: int) -> Array:
    """For each pattern, the indices of its five lit cells."""
    return np.ascontiguousarray(np.nonzero(retinas(shape_set))[1].reshape(PATTERNS, LIT), np.int64)


def design(what: int, where: int) -> Array:
    """The architecture with so many What and Where units; the rest are Both."""
    return np.repeat(np.array([WHAT, BOTH, WHERE], np.int8), [what, HIDDEN - what - where, where])


def owners() -> Array:
    """For each parameter of a network, the hidden unit that it belongs to; `HIDDEN` for the output biases."""
    unit = np.arange(HIDDEN)
    return np.concatenate([np.tile(unit, INPUTS), np.repeat(unit, OUTPUTS), unit, np.full(OUTPUTS, HIDDEN)])
