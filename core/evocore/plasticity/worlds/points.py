"""A table of the user's own points, as the value of a setting."""

import re
import unicodedata
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict, Field

from evocore.base.errors import InputError
from evocore.base.limits import MAX_NAME
from evocore.kernels.compiling import Array
from evocore.model.text import TextValue
from evocore.plasticity.worlds.point_files import MAX_POINTS, read_points

MOONS = "moons"
"""The table that stands in until the user gives one."""
_GRID = 2**16
_ROW = np.dtype([("x", "<u2"), ("y", "<u2"), ("inside", "u1")])
_Name = Annotated[str, Field(max_length=MAX_NAME)]


class Legend(BaseModel):
    """What the unit square and its two classes stand for."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    axes: tuple[_Name, _Name]
    low: tuple[float, float]
    high: tuple[float, float]
    labels: tuple[_Name, _Name]
    """Outside, then inside."""


class Points(TextValue):
    """A line of JSON with the `Legend`, and a line of Base64 with the rows.

    Each axis is stretched over the unit square, and a point is kept as its cell in the grid that all patterns lie on.
    """

    ALLOWED = f"a .csv or .xlsx file of up to {MAX_POINTS:,} rows, each with x, y and one of two labels; or {MOONS}"

    @classmethod
    def canonical(cls, text: str) -> str:
        if text != MOONS:
            _unpacked(text)
        return text

    @classmethod
    def typed(cls, text: str, folder: Path) -> Self:
        if text.strip().lower() == MOONS:
            return cls(MOONS)
        if text.startswith('{"axes"'):
            return cls(text)
        return cls.of(*read_points(folder / Path(text).expanduser()))

    @classmethod
    def of(
        cls,
        x: ArrayLike,
        y: ArrayLike,
        labels: ArrayLike,
        axes: tuple[str, str] = ("x", "y"),
        spellings: Mapping[str, str] | None = None,
    ) -> Self:
        """From columns, in any units and any order of rows. The label that sorts last is "inside".

        `spellings` says how to show a label, if not as it is.
        """
        try:
            places = np.stack([np.asarray(x, float), np.asarray(y, float)])
        except (TypeError, ValueError):
            raise InputError("x and y must be numbers, and equally many.") from None
        names, inside = np.unique(np.asarray(labels), return_inverse=True)
        if np.ndim(labels) != 1 or places.shape != (2, len(inside)):
            raise InputError("there must be one x, one y and one label for each point.")
        if len(inside) > MAX_POINTS:
            raise InputError(f"there may be at most {MAX_POINTS:,} points, not {len(inside):,}.")
        if len(names) != 2:
            raise InputError(f"there must be two different labels, not {len(names):,}.")
        if not (np.abs(places) < 1e300).all():
            raise InputError("x and y must be finite numbers.")
        low, high = places.min(axis=1, keepdims=True), places.max(axis=1, keepdims=True)
        shares = np.divide(places - low, high - low, out=np.full(places.shape, 0.5), where=high > low)
        rows = np.empty(len(inside), _ROW)
        # Rounding in two stages keeps a point that lies halfway between two cells in the same one in any units.
        (rows["x"], rows["y"]), rows["inside"] = np.rint(np.round(shares * (_GRID - 1), 4)), inside
        legend = Legend.model_validate(
            {
                "axes": [name[:MAX_NAME] for name in axes],
                "low": low[:, 0].tolist(),
                "high": high[:, 0].tolist(),
                "labels": [(spellings or {}).get(name, name)[:MAX_NAME] for name in map(str, names)],
            }
        )
        rows = rows[np.lexsort((rows["inside"], rows["y"], rows["x"]))]
        return cls(f"{legend.model_dump_json()}\n{b64encode(rows.tobytes()).decode()}")

    @classmethod
    def samples(cls) -> Sequence[Self]:
        return cls(MOONS), cls.of([0, 0, 1, 1], [0, 1, 0, 1], [0, 1, 1, 0])

    @property
    def short(self) -> str:
        if self == MOONS:
            return MOONS
        words = [_ascii_word(label) for label in self.legend.labels]
        name = " or ".join(words) if all(words) and words[0] != words[1] else f"{len(self.table)} points"
        return f"{name} {self.fingerprint}"

    @property
    def legend(self) -> Legend:
        return self._contents[0]

    @property
    def table(self) -> Array:
        """For `World`: each point's x and y in the unit square, and 1 for inside or −1 for outside."""
        return self._contents[1]

    @cached_property
    def _contents(self) -> tuple[Legend, Array]:
        legend, rows = _unpacked(_moons() if self == MOONS else self)
        columns = (rows["x"] + 0.5) / _GRID, (rows["y"] + 0.5) / _GRID, 2.0 * rows["inside"] - 1
        return legend, np.stack(columns, axis=1).astype(np.float32)


def _ascii_word(label: str) -> str:
    """Its beginning without accents, or nothing if that is no word."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", label) if not unicodedata.combining(each))
    word = re.match(r"[A-Za-z][A-Za-z0-9 _-]{0,11}", plain.replace("ß", "ss"))
    return word[0].strip() if word else ""


def _unpacked(text: str) -> tuple[Legend, Array]:
    head, _, body = text.partition("\n")
    try:
        legend, rows = Legend.model_validate_json(head), np.frombuffer(b64decode(body, validate=True), _ROW)
    except ValueError:
        raise InputError("this is not a table of points as evogui keeps one. Give the path of a file.") from None
    if not 2 <= len(rows) <= MAX_POINTS or rows["inside"].max() > 1:
        raise InputError(f"a table has from 2 to {MAX_POINTS:,} points, with two labels.")
    return legend, rows


@cache
def _moons() -> Points:
    """Two arcs that hook into each other, in whole numbers, so that they are the same on every machine."""
    k = np.arange(400)
    along, side = k // 2 - 100, 2 * (k % 2) - 1
    x, y = along - 50 * side + k * k * 7 % 23, side * (75 - along * along // 100) + k * k * k % 37
    return Points.of(x, y, np.where(side > 0, "upper", "lower"))
