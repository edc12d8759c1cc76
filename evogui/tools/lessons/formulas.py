"""A lesson's formulas, set by matplotlib's mathtext as outlines that any size and colour can be painted from."""

from functools import lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING

from evocore.base.errors import InputError

if TYPE_CHECKING:
    from matplotlib.path import Path as Outline

MAX_FORMULA = 300
MAX_DEPTH = 5
"""Of curly brackets."""
MAX_EMS = 60
_POINTS = 100
_LONGEST_REASON = 80
"""A longer one is the parser's whole grammar."""


@lru_cache(maxsize=512)
def outline(source: str) -> "Outline":
    """In ems, upwards from the baseline. Raises `InputError`."""
    from matplotlib.font_manager import FontProperties  # matplotlib is slow to import.
    from matplotlib.textpath import TextPath
    from matplotlib.transforms import Affine2D

    depth = max(accumulate((letter == "{") - (letter == "}") for letter in source), default=0)
    if len(source) > MAX_FORMULA or depth > MAX_DEPTH:
        raise InputError(f"A formula has at most {MAX_FORMULA} characters, and {MAX_DEPTH} levels of curly brackets.")
    font = FontProperties(family="DejaVu Sans", math_fontfamily="dejavusans")
    try:
        path = TextPath((0, 0), f"${' '.join(source.split())}$", _POINTS, font)
    except (ValueError, RecursionError, ArithmeticError) as error:
        why = str(error).strip().splitlines()[-1].partition("Exception: ")[2].partition(", found")[0]
        why = f" {why}." if 0 < len(why) < _LONGEST_REASON else ""
        raise InputError(f"Cannot set the formula ${source}$.{why} For a plain dollar sign, write '\\$'.") from None
    except AttributeError:  # TextPath fails on a formula of nothing but space.
        raise InputError(f"The formula ${source}$ is empty.") from None
    drawn = Affine2D().scale(1 / _POINTS).transform_path(path)
    if not abs(drawn.get_extents().get_points()).max() < MAX_EMS:
        raise InputError(f"The formula ${source}$ is far too large.")
    return drawn
