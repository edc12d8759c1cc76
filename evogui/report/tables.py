"""The report's tables, as Markdown."""

from collections.abc import Iterable, Sequence

from evocore.model.estimates import estimate
from evocore.model.verdicts import Claim
from evocore.studies.reproduction import Plan
from evogui.plots.data import Array


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (headings, ["---"] * len(headings), *rows))


def mean_text(values: Array, decimals: int = 1) -> str:
    found = estimate(values)
    return f"{found.mean:.{decimals}f} ± {found.high - found.mean:.{decimals}f}"


def verdicts(claims: Sequence[Claim]) -> str:
    rows = [
        (
            claim.claim,
            claim.paper,
            "<br>".join(f"{check}: {check.support} ({check.expected})" for check in claim.checks),
            f"**{claim.verdict}**" + " (calibrated)" * claim.calibrated + " (true from the start)" * claim.built_in,
        )
        for claim in claims
    ]
    return table(("Claim", "Paper", "Ours [95% interval]: check (rule)", "Verdict"), rows)


def commands(plan: Plan) -> str:
    rows = [(condition.name, f"`{condition.command(plan.first_seed)}`") for condition in plan.conditions]
    return table(("Condition", "The command for its first replication"), rows)
