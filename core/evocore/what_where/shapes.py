"""The nine shapes of the task, and what they allow a network to know."""

import hashlib
import re
import reprlib
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import combinations
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from evocore.base.errors import InputError
from evocore.kernels.compiling import Array
from evocore.model.text import TextValue
from evocore.what_where.task import CHOICES, INPUTS, PATTERNS, SIDE, targets

CELLS = 9
USUAL_LIT = 5
"""Every shape of a numbered set has this many cells."""
LAST_SET = 1000
# The paper does not show its shapes. These come second-hand from the public repository henokyen/EOH,
# which attributes them to Rueckl, Cave & Kosslyn (1989).
_RUECKL = "111/010/010 101/110/100 010/111/010 001/001/111 110/010/011 101/010/101 010/101/101 101/111/000 011/000/111"
_UNEVEN = "000/000/000 000/010/000 100/000/000 110/000/000 111/100/000 111/010/010 111/000/111 111/101/111 111/111/111"


class Shapes(TextValue):
    """Nine pictures of 3×3 cells, any number of which are lit."""

    ALLOWED = "nine shapes like 111/010/010 with spaces between, or Rueckl, or a set like set 3"

    @classmethod
    def canonical(cls, text: str) -> str:
        drawn = re.findall(r"[^\s,;]+", re.sub(r"\s*/\s*", "/", " ".join(text.split())))
        for number, shape in enumerate(drawn[:CHOICES], 1):
            if not re.fullmatch(r"[01]{3}/[01]{3}/[01]{3}", shape):
                raise InputError(
                    f"shape {number} is {reprlib.repr(shape)}. Write three rows of three cells, each 0 or 1, "
                    "like 111/010/010."
                )
        if len(drawn) != CHOICES:
            raise InputError(f"there must be nine shapes with spaces between, not {len(drawn)}.")
        return " ".join(drawn)

    @classmethod
    def typed(cls, text: str, folder: Path) -> Self:
        named = re.fullmatch(r"rueckl|set\s*([0-9]{1,9})", text.strip().lower())
        if named and int(named[1] or 0) > LAST_SET:
            raise InputError(f"the sets are numbered from 0 to {LAST_SET}.")
        return cls(shape_set(int(named[1] or 0)) if named else text)

    @classmethod
    def of(cls, grids: ArrayLike) -> Self:
        """From zeros and ones: (shape, row, column)."""
        rows = np.asarray(grids, int).tolist()
        return cls(" ".join("/".join("".join(map(str, row)) for row in grid) for grid in rows))

    @classmethod
    def samples(cls) -> Sequence[Self]:
        return cls(_RUECKL), cls(shape_set(1)), cls(_UNEVEN)

    @cached_property
    def short(self) -> str:
        numbers = range(LAST_SET + 1) if all(shape.count("1") == USUAL_LIT for shape in self.split()) else ()
        number = next((number for number in numbers if shape_set(number) == self), None)
        return f"drawn {self.fingerprint}" if number is None else f"set {number}" if number else "Rueckl"

    @cached_property
    def grids(self) -> Array:
        """Zeros and ones: (shape, row, column)."""
        return _fixed(np.array([int(cell) for cell in self if cell in "01"], np.int8).reshape(CHOICES, 3, 3))

    @cached_property
    def retinas(self) -> Array:
        """The 81 patterns as rows of 25 cells."""
        images = np.zeros((CHOICES, CHOICES, SIDE, SIDE), np.int8)
        for position in range(CHOICES):
            top, left = divmod(position, 3)
            images[:, position, top : top + 3, left : left + 3] = self.grids
        return _fixed(images.reshape(PATTERNS, INPUTS))

    @cached_property
    def lit(self) -> Array:
        """For each pattern, `CELLS` places of which the first hold its lit cells, and then how many those are."""
        cells = np.argsort(-self.retinas, axis=1, kind="stable")[:, :CELLS]
        return np.ascontiguousarray(np.column_stack([cells, self.retinas.sum(axis=1)]), np.int64)

    @cached_property
    def alike(self) -> Array:
        """Whether two patterns give the same retina: (pattern, pattern)."""
        return _fixed((self.retinas[:, None] == self.retinas).all(axis=-1))

    @cached_property
    def confusions(self) -> dict[tuple[int, int], int]:
        """Each pair of shapes that cannot be told apart somewhere, with at how many of the first one's positions."""
        counts = self.alike.reshape((CHOICES,) * 4).any(axis=-1).sum(axis=1)
        return {pair: int(counts[pair]) for pair in combinations(range(CHOICES), 2) if counts[pair]}

    def lowest_errors(self, margin: float = 0.0) -> Array:
        """The What and Where error of a perfect network, which answers patterns that look alike with their mean."""
        misses = self.alike @ targets() / self.alike.sum(axis=1, keepdims=True) - targets()
        lowest: Array = np.square(misses * (1 - 2 * margin)).reshape(PATTERNS, 2, CHOICES).sum(axis=(0, 2)) / 2
        return lowest

    def doubts(self, margin: float = 0.0) -> str:
        """In words, what no network can know from these shapes. Empty if no two patterns look alike."""
        pairs = [f"{a + 1} and {b + 1} (at {count} of 9 positions)" for (a, b), count in self.confusions.items()]
        found = [f"Shapes {', '.join(pairs)} cannot be told apart."] if pairs else []
        found += [f"Shape {k + 1} is blank, so it has no place." for k, grid in enumerate(self.grids) if not grid.any()]
        if not found:
            return ""
        what, where = self.lowest_errors(margin)
        floor = f"The lowest error left is {what + where:.4g}: What {what:.4g}, Where {where:.4g}."
        return " ".join([*found, floor])


def _fixed(array: Array) -> Array:
    array.flags.writeable = False
    return array


@cache
def shape_set(number: int) -> Shapes:
    """Set 0 is Rueckl's. Each other is nine five-cell shapes, of which no two can be confused."""
    if number == 0:
        return Shapes(_RUECKL)
    chosen = sorted(_spanning(), key=lambda cells: hashlib.sha256(f"{number}".encode() + cells).digest())[:CHOICES]
    return Shapes.of(np.frombuffer(b"".join(chosen), np.int8).reshape(CHOICES, 3, 3))


@cache
def _spanning() -> list[bytes]:
    """A shape that touches all four sides cannot be mistaken for another one, shifted."""
    sides = ({0, 1, 2}, {6, 7, 8}, {0, 3, 6}, {2, 5, 8})
    spanning = (lit for lit in combinations(range(CELLS), USUAL_LIT) if all(side.intersection(lit) for side in sides))
    return [bytes(cell in lit for cell in range(CELLS)) for lit in spanning]
