"""A boundary that the user paints."""

import re
import reprlib
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from evocore.base.errors import InputError
from evocore.kernels.compiling import Array
from evocore.model.text import TextValue

MOST_CELLS = 64
"""Along each side."""
HEART = "00000000/01100110/11111111/11111111/01111110/00111100/00011000/00000000"


class Painting(TextValue):
    """Cells that fill the square, top row first: 1 is inside."""

    ALLOWED = f"up to {MOST_CELLS} rows of up to {MOST_CELLS} cells, each 0 or 1, like 010/111/010"

    @classmethod
    def canonical(cls, text: str) -> str:
        rows = re.findall(r"[^\s/]+", text)
        if not 1 <= len(rows) <= MOST_CELLS or len(rows[0]) > MOST_CELLS:
            raise InputError(f"a painting must be {cls.ALLOWED}.")
        for number, row in enumerate(rows, 1):
            if row.strip("01"):
                raise InputError(f"row {number} is {reprlib.repr(row)}. Each cell is 0 or 1, like 010/111/010.")
            if len(row) != len(rows[0]):
                raise InputError(f"row {number} has {len(row)} cells, but the first has {len(rows[0])}.")
        return "/".join(rows)

    @classmethod
    def of(cls, inside: ArrayLike) -> Self:
        """The reverse of `inside`."""
        return cls("/".join("".join(map(str, row)) for row in np.asarray(inside, int)[::-1].tolist()))

    @classmethod
    def samples(cls) -> Sequence[Self]:
        return cls(HEART), cls("10/01"), cls("0")

    @property
    def short(self) -> str:
        return "heart" if self == HEART else f"painted {self.fingerprint}"

    @property
    def inside(self) -> Array:
        """Truth values, with the bottom row first, so that both indices grow as y and x do."""
        return self.table > 0

    @cached_property
    def table(self) -> Array:
        """For `World`."""
        return np.array([[1 if cell == "1" else -1 for cell in row] for row in self.split("/")[::-1]], np.float32)
