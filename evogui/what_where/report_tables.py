"""The first paper's tables, from our runs."""

from typing import Any

from evocore.model.replications import Replications
from evocore.model.study import Study
from evocore.what_where import claims
from evocore.what_where.published import MEASURES, TABLE_1_MEANS, TABLE_2, TABLE_COLUMNS, TOTAL_BY_MUTATION_RATE
from evogui.report.tables import mean_text, table

_HEADINGS = list(MEASURES.values())


def paragraphs(study: Study[Any], replications: Replications) -> list[str]:
    return [
        "### Table 1: architecture and weights evolve",
        table_1(replications),
        "### Table 2: the architecture evolves, and the weights are learned",
        table_2(replications),
        "### Mutation rates, and fixed architectures",
        variations(replications),
        "### Figures",
    ]


def _means(replications: Replications, condition: str) -> list[str]:
    return [mean_text(replications.final(condition, name)) for name in TABLE_COLUMNS]


def table_1(replications: Replications) -> str:
    runs = [(run.seed, *(f"{run.stats[name]:.1f}" for name in TABLE_COLUMNS)) for run in replications[claims.WEIGHTS]]
    paper = ("**The paper's mean**", *(f"{value:.1f}" for value in TABLE_1_MEANS.values()))
    return table(("Seed", *_HEADINGS), [*runs, ("**Our mean**", *_means(replications, claims.WEIGHTS)), paper])


def table_2(replications: Replications) -> str:
    ours = {"Ours": claims.LEARNING, "Ours, with targets of 0 and 1": claims.NO_MARGIN}
    rows = [(label, *_means(replications, name)) for label, name in ours.items()]
    return table(("", *_HEADINGS), [*rows, ("Paper", *TABLE_2.values())])


def variations(replications: Replications) -> str:
    rows: list[tuple[str, str, object]] = [
        (f"Architecture mutation {100 * rate:g}%", claims.BY_MUTATION_RATE[rate], f"{total:g}")
        for rate, total in TOTAL_BY_MUTATION_RATE.items()
    ]
    rows.append(("Fixed 14/4, weights evolve", claims.FIXED, "“little success”"))
    rows += [
        (f"The same, weight mutation {100 * rate:g}%", f"{claims.FIXED}-{rate}", "not run")
        for rate in claims.FIXED_WEIGHT_MUTATION_RATES
    ]
    rows += [
        (
            f"Hand-made {f'{what}/{where}' if what else 'shared'}, weights learned",
            name,
            "“practically zero”" * (name == claims.MODULAR),
        )
        for name, (what, where) in claims.DESIGNS.items()
    ]
    cells = [(label, *_means(replications, name), paper) for label, name, paper in rows]
    return table(("", *_HEADINGS, "the paper's total"), cells)
