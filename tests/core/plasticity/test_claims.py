"""The claims' verdicts, on made-up runs whose right verdict is known."""

import numpy as np
import pytest

from evocore.model.replications import Replication, Replications
from evocore.plasticity.claims import AGE_DEPENDENT, CONSTANT, SINGLE, SIZE, SIZE_DRIFT
from evocore.plasticity.study import STUDY
from evocore.plasticity.task import BETA, GENES, LIFETIME, PATTERNS_PER_YEAR, TAU

SCHEMES = ("G1", "G1+G1", "G1+G2", "SS")


def made_up(early=100, final=5, typical=30, tail=0.001, zeros=0.3, beta=1, tau=1, ho_spread=3, perfect=0.8, **stats):
    late_counts = np.zeros(PATTERNS_PER_YEAR + 1)
    late_counts[[0, 800]] = zeros, tail
    late_counts[typical : typical + 3] = (1 - zeros - tail) / 3
    genes = np.outer([-1.0, 1.0], np.ones(len(GENES)))
    genes[:, GENES.index("range_ho")] *= ho_spread
    genes[:, [BETA, TAU]] = np.log10([beta, tau])
    arrays = {
        "mean_by_age": np.repeat([early, final], [5, LIFETIME - 5]),
        "late_counts": 1e6 * late_counts,
        "genes": genes,
        "errors_by_age": (np.arange(10) >= 10 * perfect)[:, None] * np.ones(LIFETIME),
    }
    usual = {"eta_ih": 100, "eta_hb": 1, "eta_ho": 0.001, "eta_ob": 0.01, "momentum": 0.01, "decay": 1e-8}
    return Replication(0, "", usual | stats, arrays)


def by_scheme(conditions, **traits):
    """Each trait is one value, or one for each of `SCHEMES`."""
    return {
        conditions[scheme]: {name: np.broadcast_to(values, 4)[place].item() for name, values in traits.items()}
        for place, scheme in enumerate(SCHEMES)
    }


PAPER = (
    by_scheme(CONSTANT, early=(150, 120, 90, 60), final=(10, 20, 30, 40), tail=(0.02, 0.04, 0.08, 0.16))
    | by_scheme(
        AGE_DEPENDENT, early=(200, 140, 50, 40), final=(1, 2, 3, 4), typical=(1, 1, 3, 3), beta=0.01, tau=(20, 8, 4, 2)
    )
    | {SINGLE: {"typical": 70, "eta_ih": 0.2}, SIZE: {"units_hidden": 38}, SIZE_DRIFT: {"units_hidden": 5}}
)
CONTRADICTIONS = {
    "rates-differ": by_scheme(CONSTANT, eta_ih=1, eta_ho=0.1),
    "single-rate": {SINGLE: {"eta_ih": 5}},
    "initial-ranges": by_scheme(CONSTANT, ho_spread=0.5),
    "momentum": by_scheme(CONSTANT, momentum=0.5),
    "decay": by_scheme(CONSTANT, decay=1e-4),
    "zero-errors": by_scheme(CONSTANT, perfect=0.2),
    "peak-at-zero": by_scheme(CONSTANT, zeros=0.01),
    "tail-order": by_scheme(CONSTANT, tail=(0.16, 0.08, 0.04, 0.02)),
    "speed-order": by_scheme(CONSTANT, early=(60, 90, 120, 150)),
    "g1-best": {CONSTANT["G1"]: {"final": 50}},
    "single-rate-slow": {SINGLE: {"typical": 5}},
    "single-rate-safe": {SINGLE: {"tail": 0.2}},
    "plasticity-falls": by_scheme(AGE_DEPENDENT, beta=2),
    "errors-fall": by_scheme(AGE_DEPENDENT, tail=0.4),
    "errors-fall-tenfold": by_scheme(AGE_DEPENDENT, typical=45),
    "tail-shrinks": by_scheme(AGE_DEPENDENT, tail=0.04),
    "start-changes": by_scheme(AGE_DEPENDENT, early=100),
    "g1-slowest-fall": {AGE_DEPENDENT["G1"]: {"tau": 1}},
    "g1-best-with-plasticity": {AGE_DEPENDENT["G1"]: {"final": 9}},
    "g1-slowest-start": {AGE_DEPENDENT["G1"]: {"early": 10}},
    "fastest-with-plasticity": by_scheme(AGE_DEPENDENT, early=(40, 50, 140, 200)),
    "small-errors-persist": by_scheme(AGE_DEPENDENT, typical=(3, 3, 1, 1)),
    "size-climbs": {SIZE: {"units_hidden": 4}},
}


def judged(departures):
    runs = {each.name: [made_up(**PAPER[each.name] | departures.get(each.name, {}))] * 3 for each in STUDY.conditions}
    return STUDY.claims(Replications(runs))


def verdicts(departures):
    return {claim.id: claim.verdict for claim in judged(departures)}


def test_runs_that_do_what_the_paper_says_reproduce_every_claim():
    assert verdicts({}) == dict.fromkeys(CONTRADICTIONS, "reproduced")


@pytest.mark.parametrize("claim", CONTRADICTIONS)
def test_runs_that_contradict_a_claim_do_not_reproduce_it(claim):
    assert verdicts(CONTRADICTIONS[claim])[claim] == "not reproduced"


@pytest.mark.parametrize("departure", [{SIZE: {"units_hidden": 25}}, {SIZE_DRIFT: {"units_hidden": 39}}])
def test_a_size_that_stops_short_or_that_drift_reaches_too_is_only_partly_the_papers(departure):
    assert verdicts(departure)["size-climbs"] == "partly"
