"""The values that Di Ferdinando, Calabretta and Parisi (2001) report."""

from evocore.model.paper import Paper, Published
from evocore.what_where.settings import WhatWhereSettings
from evocore.what_where.shapes import shape_set

MEASURES = {
    "units_where": "Where units",
    "units_what": "What units",
    "units_both": "Both units",
    "error_where": "Where error",
    "error_what": "What error",
    "error_total": "Total error",
}
TABLE_COLUMNS = tuple(MEASURES)
TABLE_1 = (
    (15.8, 0.7, 1.5, 5.5, 39.1, 44.7),
    (6.0, 5.1, 6.9, 4.8, 28.7, 33.4),
    (3.2, 11.3, 3.5, 9.9, 27.3, 37.1),
    (7.2, 9.4, 1.4, 8.9, 27.6, 36.6),
    (16.4, 0.3, 1.3, 5.8, 42.2, 48.0),
    (8.0, 5.4, 4.5, 6.4, 31.1, 37.4),
    (6.9, 10.8, 0.3, 7.5, 25.6, 33.0),
    (8.0, 6.5, 3.5, 8.4, 28.6, 37.0),
    (14.8, 2.1, 1.1, 5.9, 41.0, 46.9),
    (14.8, 2.4, 0.7, 8.2, 44.3, 52.6),
)
"""Architecture and weights both evolve: a row per replication, each the mean of its last population."""
TABLE_1_MEANS = dict(zip(TABLE_COLUMNS, (10.1, 5.4, 2.5, 7.1, 33.6, 40.7), strict=True))
TABLE_2 = dict(zip(TABLE_COLUMNS, (4.7, 12.2, 1.1, 0.0, 1.6, 1.6), strict=True))
"""The architecture evolves and the weights are learned: the mean of ten replications."""
TOTAL_BY_MUTATION_RATE = {0.1: 60.0, 0.01: 25.0, 0.001: 22.0}
"""The total error at other rates of architecture mutation than Table 1's 5%."""
GENERATIONS = 10_000


def published(settings: WhatWhereSettings) -> Published:
    fixed, rate = settings.architecture == "fixed", settings.architecture_mutation_rate
    if not settings.shape_set and settings.shapes != shape_set(0):
        return Published("Section 2", "The paper used Rueckl's nine shapes, so it has no values for these.")
    if settings.learns and fixed:
        return Published(
            "Section 2, after Rueckl, Cave and Kosslyn",
            "14 What and 4 Where units learn much better than 18 shared ones, to practically zero error.",
        )
    if settings.learns:
        return Published(
            "Table 2", "Both tasks are learned almost perfectly, and most hidden units come to serve What.", TABLE_2
        )
    if fixed:
        return Published("Section 3.1", "Even on the right modules, evolving the weights has “little success”.")
    if rate in TOTAL_BY_MUTATION_RATE:
        return Published(
            "Section 3.1",
            "The less often the architecture mutates, the lower the error, but it never approaches zero.",
            {"error_total": TOTAL_BY_MUTATION_RATE[rate]},
            varied=("architecture_mutation_rate",),
            steps=GENERATIONS,
        )
    return Published(
        "Table 1",
        "Where is nearly solved and What is not. In seven runs of ten, the easier Where takes more hidden units.",
        TABLE_1_MEANS,
        steps=GENERATIONS,
    )


PAPER = Paper(published, MEASURES)
