"""The What/Where task and the layout of a network's weights."""

import numpy as np
from numpy.typing import ArrayLike

from evocore.kernels.compiling import Array, inlined

SIDE = 5
INPUTS = SIDE * SIDE
CHOICES = 9
OUTPUTS = 2 * CHOICES
PATTERNS = CHOICES * CHOICES
"""Pattern `9 * shape + position`; positions run row by row."""
FEWEST_UNITS, PAPER_UNITS, MOST_UNITS = 2, 18, 64

WHAT, WHERE, BOTH = 0, 1, 2

# A network is one row: input×hidden, hidden×output (What outputs first), hidden biases, output biases.
WEIGHTS_PER_UNIT = INPUTS + OUTPUTS
PARAMETERS_PER_UNIT = WEIGHTS_PER_UNIT + 1

WORST_ERROR = PATTERNS * CHOICES / 2


def parameter_count(units: int) -> int:
    return PARAMETERS_PER_UNIT * units + OUTPUTS


@inlined
def turn_at(step: int, swap_every: int) -> int:
    """Which of two alternating goals holds: 0 or 1."""
    return step // swap_every % 2 if swap_every else 0


def targets(margin: float = 0.0) -> Array:
    """The 81 right answers as rows of 18 outputs."""
    shape, position = np.divmod(np.arange(PATTERNS), CHOICES)
    return coded(np.hstack([np.eye(CHOICES)[shape], np.eye(CHOICES)[position]]), margin)


def coded(bits: ArrayLike, off: float) -> Array:
    """With `off` for 0, and 1 less that for 1, rounded as the kernels have them."""
    return np.asarray(bits, np.float32) * np.float32(1 - 2 * off) + np.float32(off)


def design(what: int, where: int, units: int = PAPER_UNITS) -> Array:
    """The architecture with so many What and Where units; the rest are Both."""
    return np.repeat(np.array([WHAT, BOTH, WHERE], np.int8), [what, units - what - where, where])


def usual_modules(units: int) -> tuple[int, int]:
    """How many What and Where units come nearest to Rueckl's 14 and 4 of 18."""
    where = max(round(units * 4 / PAPER_UNITS), 1)
    return units - where, where
