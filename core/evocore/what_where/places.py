"""Where units lie in their plane, which is the unit square: the hidden units, then the What and the Where outputs."""

import re
import reprlib
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from evocore.base.errors import InputError
from evocore.base.typed_numbers import parse_number
from evocore.kernels.compiling import Array
from evocore.model.text import TextValue
from evocore.what_where.task import CHOICES, FEWEST_UNITS, MOST_UNITS, OUTPUTS, usual_modules

LAYOUTS = ("modules", "rows")
"""They fit any number of hidden units."""


class Places(TextValue):
    """The name of a layout, or `x/y` for each unit, to three decimals."""

    ALLOWED = (
        "modules, rows, or a place such as 0.2/0.75 for each hidden unit and then each of the 18 outputs, "
        "from 0 to 1 and with spaces between"
    )

    @classmethod
    def canonical(cls, text: str) -> str:
        if (name := text.strip().lower()) in LAYOUTS:
            return name
        words = re.sub(r" ?/ ?", "/", " ".join(text.split())).split()
        if not FEWEST_UNITS <= len(words) - OUTPUTS <= MOST_UNITS:
            raise InputError(f"it must be {cls.ALLOWED}; not {reprlib.repr(text)}.")
        return " ".join(map(_spelled, words))

    @classmethod
    def of(cls, points: ArrayLike) -> Self:
        """From a row of x and y for each unit."""
        return cls(" ".join(f"{x:.3f}/{y:.3f}" for x, y in np.asarray(points, float)))

    @classmethod
    def samples(cls) -> Sequence[Self]:
        return [cls(name) for name in LAYOUTS]

    @property
    def short(self) -> str:
        return str(self) if self in LAYOUTS else f"own places {self.fingerprint}"

    @property
    def hidden_units(self) -> int | None:
        """How many it places, unless it fits any number."""
        return None if self in LAYOUTS else len(self.split()) - OUTPUTS

    def points(self, units: int) -> Array:
        """A row of x and y for each unit."""
        if self == "modules":
            what, where = usual_modules(units)
            groups = [_grid(what, 0.15, 0.4), _grid(where, 0.85, 0.4), _grid(CHOICES, 0.15, 0.6)]
            return np.vstack([*groups, _grid(CHOICES, 0.85, 0.6)]).astype(np.float32)
        if self == "rows":
            rows = [((k + 0.5) / count, y) for count, y in ((units, 0.4), (OUTPUTS, 0.6)) for k in range(count)]
            return np.array(rows, np.float32)
        return np.array([[float(each) for each in word.split("/")] for word in self.split()], np.float32)


def _spelled(word: str) -> str:
    try:
        x, y = map(parse_number, word.split("/"))
    except (InputError, ValueError):
        raise InputError(f"{reprlib.repr(word)} is not a place such as 0.2/0.75.") from None
    if not (0 <= x <= 1 and 0 <= y <= 1):
        raise InputError(f"the place {reprlib.repr(word)} lies outside the plane, which runs from 0 to 1.")
    return f"{abs(round(x, 3)):g}/{abs(round(y, 3)):g}"


def _grid(count: int, x: float, y: float) -> Array:
    """A square of units round a point."""
    side = next(side for side in range(1, count + 1) if side * side >= count)
    row, column = np.divmod(np.arange(count), side)
    gap = min(0.055, 0.22 / side)
    return np.column_stack([x + gap * (column - (side - 1) / 2), y + gap * (row[-1] / 2 - row)])
