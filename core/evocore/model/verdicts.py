"""The rules that turn replications into a verdict. Every claim is a few checks of two kinds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from evocore.kernels.compiling import Array
from evocore.model.estimates import estimate

Verdict = Literal["reproduced", "partly", "not reproduced"]
Support = Literal["holds", "leans", "fails"]
VERDICTS: tuple[Verdict, ...] = ("reproduced", "partly", "not reproduced")

TOLERANCE = 0.15
LEAST_TOLERANCE = 1.0
RATE_FACTOR = 1.5
RULES = (
    f"A published number holds if our mean is within {TOLERANCE:.0%} of it, or within {LEAST_TOLERANCE:g} unit of "
    f"error or hidden unit, or for a learning rate within a factor of {RATE_FACTOR:g}. It leans if our mean is within "
    "twice that, or if our 95% interval meets the paper's own, where the paper lists its runs.",
    "A statement in words becomes a bound on a measure, or on a ratio between runs with the same seed. It holds if "
    "the whole 95% interval is on the paper's side of the bound, and leans if only the mean is.",
    "A claim is reproduced if all its checks hold. It is partly reproduced if none fails or at least half hold. "
    "Otherwise it is not reproduced.",
    "A claim about what evolution brings about is also put to the first populations. If they reproduce it, it is built "
    "into the start, and counts as not reproduced.",
)


@dataclass(frozen=True)
class Check:
    """A measure's mean and 95% interval over replications, and what the paper leads one to expect of it."""

    measure: str
    mean: float
    low: float
    high: float
    replications: int
    expected: str
    support: Support
    slack: float
    """Above 0 if the mean itself is as the paper has it: a share of the tolerance or the bound, or a logarithm."""

    def __str__(self) -> str:
        return f"{self.measure} {figure(self.mean)} [{figure(self.low)}, {figure(self.high)}]"


@dataclass(frozen=True)
class Claim:
    id: str
    claim: str
    paper: str
    checks: Sequence[Check]
    calibrated: bool = False
    """It guided the choice, on other seeds, of the settings that the paper leaves open."""
    evolves: bool = True
    """It says what evolution brings about, and so must be false in the first population."""
    built_in: bool = False
    """It should have been, and was not."""

    @property
    def ours(self) -> str:
        return "; ".join(map(str, self.checks))

    @property
    def verdict(self) -> Verdict:
        supports = [check.support for check in self.checks]
        if self.built_in:
            return "not reproduced"
        if set(supports) == {"holds"}:
            return "reproduced"
        return "partly" if "fails" not in supports or 2 * supports.count("holds") >= len(supports) else "not reproduced"


def figure(value: float) -> str:
    """Three significant digits, without an exponent for everyday sizes."""
    return f"{float(f'{value:.3g}'):g}"


def near(measure: str, values: Array, paper: float, paper_runs: Sequence[float] = ()) -> Check:
    ours, theirs = estimate(values), estimate(paper_runs)
    tolerance = max(TOLERANCE * paper, LEAST_TOLERANCE)
    distance = abs(ours.mean - paper) / tolerance
    overlap = ours.low <= theirs.high and theirs.low <= ours.high
    support = _support(distance <= 1, distance <= 2 or overlap)
    return Check(
        measure, ours.mean, ours.low, ours.high, ours.count, f"{paper:.1f} ± {tolerance:.1f}", support, 1 - distance
    )


def near_rate(measure: str, values: Array, paper: float) -> Check:
    mean, low, high = _interval(values, geometric=True)
    distance = abs(math.log(mean / paper, RATE_FACTOR))
    expected = f"{figure(paper / RATE_FACTOR)} to {figure(paper * RATE_FACTOR)}"
    return Check(measure, mean, low, high, len(values), expected, _support(distance <= 1, distance <= 2), 1 - distance)


def above(measure: str, values: Array, bound: float, geometric: bool = False) -> Check:
    mean, low, high = _interval(values, geometric)
    support, slack = _support(low > bound, mean > bound), _excess(mean, bound, geometric)
    return Check(measure, mean, low, high, len(values), f"above {bound:g}", support, slack)


def below(measure: str, values: Array, bound: float, geometric: bool = False) -> Check:
    mean, low, high = _interval(values, geometric)
    support, slack = _support(high < bound, mean < bound), -_excess(mean, bound, geometric)
    return Check(measure, mean, low, high, len(values), f"below {bound:g}", support, slack)


def exceeds(measure: str, larger: Array, smaller: Array, factor: float = 1.0) -> Check:
    """That one positive measure is more than `factor` times another, seed by seed."""
    return above(measure, larger / smaller, factor, geometric=True)


def _interval(values: Array, geometric: bool) -> tuple[float, float, float]:
    found = estimate(np.log(values) if geometric else values)
    scale = math.exp if geometric else float
    return scale(found.mean), scale(found.low), scale(found.high)


def _excess(mean: float, bound: float, geometric: bool) -> float:
    return math.log(mean / bound) if geometric else (mean - bound) / (bound or 1)


def _support(holds: bool, leans: bool) -> Support:
    return "holds" if holds else "leans" if leans else "fails"
