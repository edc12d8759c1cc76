"""The report's tables, as Markdown."""

from collections.abc import Iterable, Sequence

import numpy as np

from evocore.model.estimates import estimate
from evocore.model.replications import Replication, Replications
from evocore.model.verdicts import Claim, figure
from evocore.plasticity import claims as plasticity
from evocore.studies.reproduction_plan import Plan
from evocore.what_where import claims as what_where
from evocore.what_where.published import MEASURES, TABLE_1_MEANS, TABLE_2, TABLE_COLUMNS, TOTAL_BY_MUTATION_RATE
from evogui.plots.data import Array

_HEADINGS = list(MEASURES.values())


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (headings, ["---"] * len(headings), *rows))


def _mean(values: Array, decimals: int = 1) -> str:
    found = estimate(values)
    return f"{found.mean:.{decimals}f} ± {found.high - found.mean:.{decimals}f}"


def verdicts(claims: Sequence[Claim]) -> str:
    rows = [
        (
            claim.claim,
            claim.paper,
            "<br>".join(f"{check}: {check.support} ({check.expected})" for check in claim.checks),
            f"**{claim.verdict}**" + " (calibrated)" * claim.calibrated,
        )
        for claim in claims
    ]
    return _table(("Claim", "Paper", "Ours [95% interval]: check (rule)", "Verdict"), rows)


def _means(outcomes: Replications, condition: str) -> list[str]:
    return [_mean(outcomes.final(condition, name)) for name in TABLE_COLUMNS]


def table_1(outcomes: Replications) -> str:
    runs = [(run.seed, *(f"{run.stats[name]:.1f}" for name in TABLE_COLUMNS)) for run in outcomes[what_where.WEIGHTS]]
    paper = ("**The paper's mean**", *(f"{value:.1f}" for value in TABLE_1_MEANS.values()))
    return _table(("Seed", *_HEADINGS), [*runs, ("**Our mean**", *_means(outcomes, what_where.WEIGHTS)), paper])


def table_2(outcomes: Replications) -> str:
    ours = {"Ours": what_where.LEARNING, "Ours, taught with targets of 0.05 and 0.95": what_where.WITH_MARGIN}
    rows = [(label, *_means(outcomes, name)) for label, name in ours.items()]
    return _table(("", *_HEADINGS), [*rows, ("Paper", *TABLE_2.values())])


def variations(outcomes: Replications) -> str:
    rows: list[tuple[str, str, object]] = [
        (f"Architecture mutation {100 * rate:g}%", what_where.BY_MUTATION_RATE[rate], f"{total:g}")
        for rate, total in TOTAL_BY_MUTATION_RATE.items()
    ]
    rows.append(("Fixed 14/4, weights evolve", what_where.FIXED, "“little success”"))
    rows += [
        (f"The same, weight mutation {100 * rate:g}%", f"{what_where.FIXED}-{rate}", "not run")
        for rate in what_where.FIXED_WEIGHT_MUTATION_RATES
    ]
    rows += [
        (
            f"Hand-made {f'{what}/{where}' if what else 'shared'}, weights learned",
            name,
            "“practically zero”" * (name == what_where.MODULAR),
        )
        for name, (what, where) in what_where.DESIGNS.items()
    ]
    cells = [(label, *_means(outcomes, name), paper) for label, name, paper in rows]
    return _table(("", *_HEADINGS, "the paper's total"), cells)


def _second_stage(runs: Sequence[Replication]) -> str:
    starts = [run.arrays["steps"][run.column("stage").argmax()] for run in runs if run.stats["stage"] == 2]
    return f"{len(starts)} of {len(runs)}, from {min(starts)}–{max(starts)}" if starts else ""


def schemes(outcomes: Replications) -> str:
    labels = {
        **plasticity.CONSTANT,
        "Single rate": plasticity.SINGLE,
        **{f"{label} with s(t)": name for label, name in plasticity.AGE_DEPENDENT.items()},
    }
    rows = [
        (
            label,
            " / ".join(f"{np.log10(outcomes.final(name, rate)).mean():.1f}" for rate in ("eta_ih", "eta_ho")),
            figure(np.exp(np.log(outcomes.final(name, "tau")).mean())) if "s(t)" in label else "",
            _mean(outcomes.each(name, plasticity.early_errors)),
            _mean(outcomes.each(name, plasticity.late_errors)),
            _mean(100 * outcomes.each(name, plasticity.tail), 2),
            _second_stage(outcomes[name]),
        )
        for label, name in labels.items()
    ]
    errors = ("Errors, ages 1–5", "Errors, ages 51–60", f"% of those years over {plasticity.LARGE_ERROR}")
    return _table(("", "log₁₀ η IH / HO", "τ", *errors, "Runs in stage 2, from generation"), rows)


def commands(plan: Plan) -> str:
    rows = [(condition.name, f"`{condition.command(plan.first_seed)}`") for condition in plan.conditions]
    return _table(("Condition", "The command for its first replication"), rows)
