"""A mean over replications, with its confidence interval."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Estimate:
    """`low` and `high` bound Student's 95% interval. What too few values cannot give is NaN."""

    count: int
    mean: float
    sd: float
    low: float
    high: float


def estimate(values: ArrayLike) -> Estimate:
    """NaN stands for a missing value. For a paired effect, give the differences."""
    known = np.asarray(values, np.float64)
    known = known[~np.isnan(known)]
    count = len(known)
    mean = float(known.mean()) if count else math.nan
    if count < 2:
        return Estimate(count, mean, math.nan, math.nan, math.nan)
    sd = float(known.std(ddof=1))
    reach = _student_95(count - 1) * sd / math.sqrt(count)
    return Estimate(count, mean, sd, mean - reach, mean + reach)


@cache
def _student_95(freedom: int) -> float:
    """With t = √ν·tan θ, the density is cos^(ν−1) θ on a finite range. SciPy would be 100 MB for this one number."""
    edges = np.linspace(0, np.pi / 2, 100_001)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * mass[-1], mass, edges[1:]))
