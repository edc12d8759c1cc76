"""The claims of Bullinaria (2005), each as checks on a reproduction's replications.

The paper states them in words and figures, so the measures and the bounds here are our reading.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise, product

import numpy as np

from evocore.kernels.compiling import Array
from evocore.model.genes import plasticity_curves
from evocore.model.replications import Replication, Replications
from evocore.model.verdicts import Check, Claim, above, below, exceeds, near_rate
from evocore.plasticity.published import RATES, SCHEME_NAMES, SINGLE_RATE
from evocore.plasticity.task import BETA, GENES, LIFETIME, MOST_EVOLVED_UNITS, PATTERNS_PER_YEAR, TAU

CONSTANT = {label: f"plasticity-{scheme}-constant" for scheme, label in SCHEME_NAMES.items()}
AGE_DEPENDENT = {label: f"plasticity-{scheme}" for scheme, label in SCHEME_NAMES.items()}
SINGLE = "plasticity-single-rate"
SIZE, SIZE_DRIFT = "plasticity-size", "plasticity-size-drift"
NEAR_THE_MOST = 0.8
"""The share of the most allowed at which a mean counts as having reached it, since mutation keeps it below."""
EARLY_YEARS = 5
LARGE_ERROR = 100
_BY_PRESSURE = ("G1", "G1+G1", "G1+G2", "SS")
_FAST_AND_SLOW = tuple(product(("SS", "G1+G2"), ("G1", "G1+G1")))

Measure = Callable[[Replication], float]


def early_errors(replication: Replication) -> float:
    return float(replication.arrays["mean_by_age"][:EARLY_YEARS].mean())


def final_errors(replication: Replication) -> float:
    return float(replication.arrays["mean_by_age"][-1])


def late_errors(replication: Replication) -> float:
    counts = replication.arrays["late_counts"]
    return float(np.average(np.arange(len(counts)), weights=counts))


def typical_late_errors(replication: Replication) -> float:
    """The median, taking each count of errors as spread over the unit above it, so that it is never zero."""
    counts = replication.arrays["late_counts"]
    return float(np.interp(counts.sum() / 2, np.cumsum([0, *counts]), np.arange(len(counts) + 1)))


def tail(replication: Replication) -> float:
    """The share of late years with a large error. None at all counts as half of one, so that ratios are finite."""
    counts = replication.arrays["late_counts"]
    return float(max(counts[LARGE_ERROR + 1 :].sum(), 0.5) / counts.sum())


def mean_plasticity(replication: Replication, ages: Array) -> Array:
    """The last population's mean s(t)."""
    genes = replication.arrays["genes"]
    curve: Array = plasticity_curves(10 ** genes[:, BETA], 10 ** genes[:, TAU], ages).mean(axis=0)
    return curve


def _plasticity_at(age: int) -> Measure:
    return lambda replication: float(mean_plasticity(replication, np.array([age]))[0])


def _rate_span(replication: Replication) -> float:
    rates = [replication.stats[name] for name in RATES]
    return max(rates) / min(rates)


def _spread_of_ranges(replication: Replication) -> float:
    spread = replication.arrays["genes"].std(axis=0)
    return float(spread[GENES.index("range_ho")] / spread[GENES.index("range_ih")])


def _ever_perfect(replication: Replication) -> float:
    return float((replication.arrays["errors_by_age"] == 0).any(axis=1).mean())


def _ordered(
    replications: Replications, conditions: Mapping[str, str], measure: Measure, pairs: Iterable[tuple[str, str]]
) -> list[Check]:
    """That in each pair of schemes the first has the larger measure."""
    values = {label: replications.each(name, measure) for label, name in conditions.items()}
    return [exceeds(f"{larger} ÷ {smaller}", values[larger], values[smaller]) for larger, smaller in pairs]


def claims(replications: Replications) -> list[Claim]:
    return [
        *_parameters(replications),
        *_constant_rates(replications),
        *_benefits(replications),
        *_trade_offs(replications),
        _size(replications),
    ]


def _size(replications: Replications) -> Claim:
    evolved, drifted = (replications.final(name, "units_hidden") for name in (SIZE, SIZE_DRIFT))
    return Claim(
        "size-climbs",
        "If the number of hidden units evolves, it climbs to the most allowed.",
        "“invariably results in the maximum number allowed”",
        [
            above("share of the most", evolved / MOST_EVOLVED_UNITS, NEAR_THE_MOST),
            exceeds("selection ÷ drift", evolved, drifted),
        ],
    )


def _parameters(replications: Replications) -> list[Claim]:
    def each(measure: Measure) -> Iterable[tuple[str, Array]]:
        return ((label, replications.each(name, measure)) for label, name in CONSTANT.items())

    momenta = each(lambda replication: replication.stats["momentum"])
    decays = each(lambda replication: replication.stats["decay"] * LIFETIME * PATTERNS_PER_YEAR)
    return [
        Claim(
            "rates-differ",
            "The four learning rates evolve to very different values (largest ÷ smallest).",
            "“enormous differences”",
            [above(label, span, 1000, geometric=True) for label, span in each(_rate_span)],
        ),
        Claim(
            "single-rate",
            "A single learning rate evolves to a traditional value.",
            "about 0.2",
            [near_rate("rate", replications.final(SINGLE, "eta_ih"), SINGLE_RATE)],
            calibrated=True,
        ),
        Claim(
            "initial-ranges",
            "Within a run, the initial range of hidden→output weights varies more than that of input→hidden ones "
            "(ratio of standard deviations).",
            "“much wider variations”",
            [above(label, ratio, 1, geometric=True) for label, ratio in each(_spread_of_ranges)],
        ),
        Claim(
            "momentum",
            "Momentum becomes negligible.",
            "“negligible”",
            [below(label, momentum, 0.1, geometric=True) for label, momentum in momenta],
            calibrated=True,
        ),
        Claim(
            "decay",
            "Weight decay becomes negligible (its sum over a life).",
            "“negligible”",
            [below(label, decay, 0.1, geometric=True) for label, decay in decays],
            calibrated=True,
        ),
    ]


def _constant_rates(replications: Replications) -> list[Claim]:
    with_single = CONSTANT | {"single": SINGLE}
    modes = {
        label: replications.each(name, lambda replication: float(replication.arrays["late_counts"].argmax()))
        for label, name in CONSTANT.items()
    }
    return [
        Claim(
            "zero-errors",
            "Under G1, half of the population has a year without errors (share that does).",
            "the condition for the second stage",
            [above("share", replications.each(CONSTANT["G1"], _ever_perfect), 0.5)],
            calibrated=True,
        ),
        Claim(
            "peak-at-zero",
            "Trained networks most often make no errors (commonest count at ages 51–60).",
            "“massive peaks at zero errors”",
            [below(label, mode, 1) for label, mode in modes.items()],
        ),
        Claim(
            "tail-order",
            "Large errors grow more common in the order G1, G1+G1, G1+G2, SS.",
            "Figure 4",
            _ordered(replications, CONSTANT, tail, pairwise(reversed(_BY_PRESSURE))),
        ),
        Claim(
            "speed-order",
            "Learning grows faster in the same order (errors at ages 1–5).",
            "Figure 3",
            _ordered(replications, CONSTANT, early_errors, pairwise(_BY_PRESSURE)),
            calibrated=True,
        ),
        Claim(
            "g1-best",
            "G1 has the fewest errors at age 60.",
            "Figure 3",
            _ordered(replications, CONSTANT, final_errors, product(_BY_PRESSURE[1:], ["G1"])),
            calibrated=True,
        ),
        Claim(
            "single-rate-slow",
            "With a single rate, most networks are still learning at 60 (median errors at ages 51–60).",
            "Figure 4",
            _ordered(replications, with_single, typical_late_errors, product(["single"], _BY_PRESSURE)),
        ),
        Claim(
            "single-rate-safe",
            "With a single rate, large errors are rarer than among the fast learners.",
            "“very few”",
            _ordered(replications, with_single, tail, product(_BY_PRESSURE[1:], ["single"])),
            calibrated=True,
        ),
    ]


def _benefits(replications: Replications) -> list[Claim]:
    def cut(measure: Measure, factor: float, labels: Iterable[str] = CONSTANT) -> list[Check]:
        return [
            exceeds(
                label,
                replications.each(CONSTANT[label], measure),
                replications.each(AGE_DEPENDENT[label], measure),
                factor,
            )
            for label in labels
        ]

    g1_start = [replications.each(conditions["G1"], early_errors) for conditions in (CONSTANT, AGE_DEPENDENT)]
    return [
        Claim(
            "plasticity-falls",
            "The evolved s(t) falls with age (its value at 60).",
            "Figure 5",
            [
                below(label, replications.each(name, _plasticity_at(LIFETIME)), 0.5, geometric=True)
                for label, name in AGE_DEPENDENT.items()
            ],
        ),
        Claim(
            "errors-fall",
            "s(t) lowers the errors at ages 51–60 under every scheme (without ÷ with).",
            "“a clear overall improvement”",
            cut(late_errors, 1),
            calibrated=True,
        ),
        Claim(
            "errors-fall-tenfold",
            "It lowers them by something like an order of magnitude.",
            "a “ten-fold scale reduction” of the plots",
            cut(late_errors, 5),
        ),
        Claim(
            "tail-shrinks",
            "s(t) makes large errors far rarer under every scheme (without ÷ with).",
            "“massive reduction”",
            cut(tail, 5),
            calibrated=True,
        ),
        Claim(
            "start-changes",
            "s(t) speeds up SS and G1+G2 but slows G1's start (errors at ages 1–5, without ÷ with).",
            "Figures 3 and 6",
            [*cut(early_errors, 1, ("SS", "G1+G2")), below("G1", g1_start[0] / g1_start[1], 1, geometric=True)],
            calibrated=True,
        ),
    ]


def _trade_offs(replications: Replications) -> list[Claim]:
    g1_first = list(product(["G1"], _BY_PRESSURE[1:]))
    return [
        Claim(
            "g1-slowest-fall",
            "G1's s(t) falls most slowly (its value at age 5).",
            "Figure 5",
            _ordered(replications, AGE_DEPENDENT, _plasticity_at(EARLY_YEARS), g1_first),
        ),
        Claim(
            "g1-best-with-plasticity",
            "With s(t), G1 has the fewest errors at age 60.",
            "Figure 6",
            _ordered(replications, AGE_DEPENDENT, final_errors, [(other, g1) for g1, other in g1_first]),
            calibrated=True,
        ),
        Claim(
            "g1-slowest-start",
            "With s(t), G1 starts most slowly (errors at ages 1–5).",
            "Figure 6",
            _ordered(replications, AGE_DEPENDENT, early_errors, g1_first),
        ),
        Claim(
            "fastest-with-plasticity",
            "With s(t), SS and G1+G2 learn fastest (errors at ages 1–5).",
            "Figure 6",
            _ordered(replications, AGE_DEPENDENT, early_errors, [(slow, fast) for fast, slow in _FAST_AND_SLOW]),
        ),
        Claim(
            "small-errors-persist",
            "With s(t), SS and G1+G2 keep more small errors (median at ages 51–60).",
            "Figure 7",
            _ordered(replications, AGE_DEPENDENT, typical_late_errors, _FAST_AND_SLOW),
        ),
    ]
