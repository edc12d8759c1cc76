"""The claims' verdicts, on made-up runs whose right verdict is known."""

import pytest

from evocore.model.replications import Replication, Replications
from evocore.what_where.claims import BY_MUTATION_RATE, EVEN, FIXED, LEARNING, MODULAR, SHARED, WEIGHTS
from evocore.what_where.published import TABLE_1_MEANS, TABLE_2
from evocore.what_where.study import STUDY

TOTALS = {FIXED: 25, SHARED: 9, EVEN: 3, MODULAR: 0.2} | {
    BY_MUTATION_RATE[rate]: total for rate, total in ((0.1, 60), (0.01, 25), (0.001, 22))
}
PAPER = {name: {"error_total": total} for name, total in TOTALS.items()} | {WEIGHTS: TABLE_1_MEANS, LEARNING: TABLE_2}
CONTRADICTIONS = {
    "table-1-total": {WEIGHTS: {"error_total": 5}},
    "table-1-tasks": {WEIGHTS: {"error_where": 33.6, "error_what": 7.1}},
    "table-1-modular": {WEIGHTS: {"units_both": 12}},
    "table-1-units": {WEIGHTS: {"units_where": 2, "units_what": 14}},
    "mutation-values": {name: {"error_total": 100} for name in BY_MUTATION_RATE.values()},
    "mutation-order": {name: {"error_total": 1 / rate} for rate, name in BY_MUTATION_RATE.items()},
    "fixed-architecture": {FIXED: {"error_total": 1}},
    "table-2-units": {LEARNING: {"units_where": 9, "units_what": 3, "units_both": 6}},
    "table-2-errors": {LEARNING: {"error_where": 7, "error_what": 30}},
    "learning-wins": {LEARNING: {"error_total": 30}},
    "hand-made-modular": {MODULAR: {"error_total": 12}},
    "hand-made-zero": {MODULAR: {"error_total": 2}},
}


def judged(departures):
    def runs(name):
        stats = {"error_total": 1} | PAPER.get(name, {}) | departures.get(name, {})
        return [
            Replication(seed, "", {key: value * (1 + seed / 1000) for key, value in stats.items()}, {})
            for seed in range(5)
        ]

    made_up = Replications({each.name: runs(each.name) for each in STUDY.conditions})
    return STUDY.claims(made_up)


def verdicts(departures):
    return {claim.id: claim.verdict for claim in judged(departures)}


def test_runs_that_do_what_the_paper_says_reproduce_every_claim():
    assert verdicts({}) == dict.fromkeys(CONTRADICTIONS, "reproduced")


@pytest.mark.parametrize("claim", CONTRADICTIONS)
def test_runs_that_contradict_a_claim_do_not_reproduce_it(claim):
    assert verdicts(CONTRADICTIONS[claim])[claim] == "not reproduced"
