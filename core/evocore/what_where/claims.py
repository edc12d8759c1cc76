"""The claims of Di Ferdinando, Calabretta and Parisi (2001), each as checks on a reproduction's replications."""

from itertools import pairwise

from evocore.model.replications import Replications
from evocore.model.verdicts import Check, Claim, above, below, exceeds, near
from evocore.what_where.published import (
    MEASURES,
    TABLE_1,
    TABLE_1_MEANS,
    TABLE_2,
    TABLE_COLUMNS,
    TOTAL_BY_MUTATION_RATE,
)

WEIGHTS, FIXED, LEARNING = "what-where-weights", "what-where-fixed", "what-where-learning"
BY_MUTATION_RATE = {0.1: f"{WEIGHTS}-0.1", 0.05: WEIGHTS, 0.01: f"{WEIGHTS}-0.01", 0.001: f"{WEIGHTS}-0.001"}
FIXED_WEIGHT_MUTATION_RATES = (0.02, 0.003)
"""Not in the paper. They test its explanation, that good mutations come linked to bad ones."""
NO_MARGIN = f"{LEARNING}-no-margin"
"""Taught with targets of 0 and 1. It shows what Table 2 hangs on, and is no claim."""
SHARED, MODULAR, EVEN = "hand-made-shared", "hand-made-14-4", "hand-made-9-9"
DESIGNS = {SHARED: (0, 0), EVEN: (9, 9), "hand-made-12-6": (12, 6), MODULAR: (14, 4), "hand-made-16-2": (16, 2)}
"""Hand-made networks, by their numbers of What and Where units."""


def claims(replications: Replications) -> list[Claim]:
    return [*_evolved_weights(replications), *_learned_weights(replications)]


def _evolved_weights(replications: Replications) -> list[Claim]:
    def table_1(*columns: str) -> list[Check]:
        runs = {name: [row[TABLE_COLUMNS.index(name)] for row in TABLE_1] for name in columns}
        return [
            near(MEASURES[name], replications.final(WEIGHTS, name), TABLE_1_MEANS[name], runs[name]) for name in runs
        ]

    totals = {rate: replications.final(name, "error_total") for rate, name in BY_MUTATION_RATE.items()}
    surplus = replications.final(WEIGHTS, "units_where") - replications.final(WEIGHTS, "units_what")
    return [
        Claim(
            "table-1-total",
            "When architecture and weights both evolve, the task is not solved.",
            "total error 40.7",
            table_1("error_total"),
        ),
        Claim(
            "table-1-tasks",
            "Where is then done fairly well, and What very poorly.",
            "Where error 7.1; What error 33.6",
            table_1("error_where", "error_what"),
            calibrated=True,
        ),
        Claim(
            "table-1-modular",
            "The evolved architectures are modular: few units serve both tasks.",
            "2.5 Both units",
            table_1("units_both"),
            calibrated=True,
        ),
        Claim(
            "table-1-units",
            "The easier Where task takes more hidden units than What.",
            "10.1 Where units; 5.4 What units",
            [*table_1("units_where", "units_what"), above("Where − What units", surplus, 0)],
        ),
        Claim(
            "mutation-values",
            "The total error at architecture mutation rates of 10%, 1% and 0.1%.",
            "60; 25; 22",
            [near(f"at {100 * rate:g}%", totals[rate], total) for rate, total in TOTAL_BY_MUTATION_RATE.items()],
            calibrated=True,
        ),
        Claim(
            "mutation-order",
            "The less often the architecture mutates, the lower the error.",
            "ratios 1.5; 1.6; 1.1",
            [exceeds(f"{100 * a:g}% ÷ {100 * b:g}%", totals[a], totals[b]) for a, b in pairwise(totals)],
        ),
        Claim(
            "fixed-architecture",
            "Evolving the weights of a fixed 14/4 architecture does not solve the task either.",
            "“little success”",
            [above("total error", replications.final(FIXED, "error_total"), 10)],
            evolves=False,
        ),
    ]


def _learned_weights(replications: Replications) -> list[Claim]:
    def table_2(*columns: str) -> list[Check]:
        return [near(MEASURES[name], replications.final(LEARNING, name), TABLE_2[name]) for name in columns]

    total = {name: replications.final(name, "error_total") for name in (WEIGHTS, LEARNING, *DESIGNS)}
    return [
        Claim(
            "table-2-units",
            "When the weights are learned, a modular architecture evolves with most units for What.",
            "4.7 Where, 12.2 What and 1.1 Both units",
            table_2("units_where", "units_what", "units_both"),
            calibrated=True,
        ),
        Claim(
            "table-2-errors",
            "Both errors are then near zero.",
            "Where error 0.0; What error 1.6",
            table_2("error_where", "error_what"),
            calibrated=True,
        ),
        Claim(
            "learning-wins",
            "Evolving the architecture and learning the weights is far better than evolving both.",
            "ratio of errors 25",
            [exceeds("evolved ÷ learned", total[WEIGHTS], total[LEARNING], 5)],
            evolves=False,
        ),
        Claim(
            "hand-made-modular",
            "Hand-made 14/4 modules learn much better than 18 shared units (Rueckl), and better than 9/9.",
            "“much better”",
            [
                exceeds("shared ÷ 14/4", total[SHARED], total[MODULAR], 1.5),
                exceeds("9/9 ÷ 14/4", total[EVEN], total[MODULAR]),
            ],
            evolves=False,
            calibrated=True,
        ),
        Claim(
            "hand-made-zero",
            "The 14/4 network learns both tasks completely (Rueckl).",
            "“practically zero”",
            [below("total error", total[MODULAR], 1)],
            evolves=False,
        ),
    ]
