"""Writes a reproduction's report from the results that its folder holds."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from markdown_it import MarkdownIt

from evocore.base.errors import InputError
from evocore.base.files import atomic_write
from evocore.base.version import VERSION
from evocore.model.catalogue import EXPERIMENTS
from evocore.model.replications import Replications
from evocore.model.verdicts import RULES, VERDICTS, Claim
from evocore.plasticity import claims as plasticity
from evocore.studies.reproduction import Reproduction
from evocore.studies.reproduction_plan import Plan
from evocore.what_where import claims as what_where
from evogui.plasticity import report_figures as plasticity_figures
from evogui.plots.figure import Sheet, save_figure
from evogui.report import tables
from evogui.theme import theme
from evogui.what_where import report_figures as what_where_figures

_LEAST_REPLICATIONS = 2
_HTML = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; color: #1b2230; max-width: 66rem; margin: 2rem auto; padding: 0 1rem }}
table {{ border-collapse: collapse; font-size: 0.875rem; margin: 1rem 0 }}
th, td {{ text-align: left; vertical-align: top; padding: 0.35rem 0.6rem; border-bottom: 1px solid #d3d8df }}
img {{ width: 100%; max-width: 56rem }}
</style>
{body}</html>
"""


def write_report(reproduction: Reproduction) -> list[Claim]:
    """Judge the claims on every whole replication so far. Raises `InputError` and `SaveError`."""
    plan, out, outcomes = reproduction.plan, reproduction.folder.path, reproduction.outcomes()
    if min(map(len, outcomes.values())) < _LEAST_REPLICATIONS:
        raise InputError(f"A report needs {_LEAST_REPLICATIONS} whole replications of each paper, and {out} has fewer.")
    first, second = what_where.claims(outcomes), plasticity.claims(outcomes)
    pictures = [
        _save_figures(module.figures(outcomes, theme(dark=False)), out, _provenance(plan, len(outcomes[condition])))
        for module, condition in ((what_where_figures, what_where.WEIGHTS), (plasticity_figures, plasticity.SINGLE))
    ]
    title = "Reproduction of two papers" + " (quick version)" * bool(plan.reduced)
    sections = [
        f"# {title}",
        *_introduction(plan, outcomes, [*first, *second]),
        *_what_where_part(outcomes, first),
        *pictures[0],
        *_plasticity_part(outcomes, second, plan),
        *pictures[1],
        "## The runs",
        "`results.csv` has each run's digest and last statistics, and `runs/` the first replication's snapshots.",
        tables.commands(plan),
    ]
    text = "\n\n".join(sections) + "\n"
    _write(out / "report.md", text)
    _write(out / "report.html", _HTML.format(title=title, body=MarkdownIt().enable("table").render(text)))
    _write(out / "claims.json", json.dumps([_entry(claim, plan) for claim in first + second], indent=1) + "\n")
    _write(out / "results.csv", _results(outcomes))
    for name, snapshot in reproduction.snapshots():
        _write(out / "runs" / f"{name}.evo", snapshot)
    return first + second


def tally(claims: Sequence[Claim]) -> str:
    verdicts = [claim.verdict for claim in claims]
    return f"Of {len(claims)} claims: " + ", ".join(f"{verdicts.count(each)} {each}" for each in VERDICTS) + "."


def _command(plan: Plan) -> str:
    return f"evogui reproduce{' --quick' * bool(plan.reduced)} --seed {plan.first_seed}"


def _provenance(plan: Plan, replications: int) -> str:
    return f"{'Quick version. ' * bool(plan.reduced)}{replications} replications · {_command(plan)} · evogui {VERSION}"


def _introduction(plan: Plan, outcomes: Replications, claims: Sequence[Claim]) -> list[str]:
    counts = {"What/Where": len(outcomes[what_where.WEIGHTS]), "plasticity": len(outcomes[plasticity.SINGLE])}
    warnings = [f"**This is the quick version:** {plan.reduced}. Do not cite its verdicts."] * bool(plan.reduced)
    warnings += [
        f"**Unfinished:** {name} has {count} of the {plan.replications} replications planned."
        for name, count in counts.items()
        if count < plan.replications
    ]
    return [
        *warnings,
        f"**{tally(claims)}**",
        f"Made by `{_command(plan)} --out DIR` with evogui {VERSION}. Every condition uses the same seeds, from "
        f"{plan.first_seed} up. Intervals and ± are Student's 95% intervals over replications; those of ratios and "
        "rates are taken on logarithms.",
        "## Rules",
        "\n".join(f"- {rule}" for rule in RULES),
        "“Calibrated” marks a claim that was in view when a setting that the paper leaves open was chosen.",
    ]


def _what_where_part(outcomes: Replications, claims: Sequence[Claim]) -> list[str]:
    return [
        "## What and Where",
        EXPERIMENTS["what-where"].citation,
        tables.verdicts(claims),
        "### Table 1: architecture and weights evolve",
        tables.table_1(outcomes),
        "### Table 2: the architecture evolves, and the weights are learned",
        tables.table_2(outcomes),
        "### Mutation rates, and fixed architectures",
        tables.variations(outcomes),
        "### Figures",
    ]


def _plasticity_part(outcomes: Replications, claims: Sequence[Claim], plan: Plan) -> list[str]:
    return [
        "## Age-dependent plasticity",
        EXPERIMENTS["plasticity"].citation,
        f"Every evolved network lives again on {plan.circles} fresh circles. Errors are counted a year, out of 1,200 "
        f"patterns, and a large error is more than {plasticity.LARGE_ERROR}. Rates are constant unless s(t) is named.",
        tables.verdicts(claims),
        "### The evolved populations",
        tables.schemes(outcomes),
        "### Figures",
        "Lines are means over the replications, and bands one standard deviation.",
    ]


def _save_figures(pages: Mapping[str, Sheet], out: Path, caption: str) -> list[str]:
    """Returns the Markdown that shows them."""
    (out / "figures").mkdir(exist_ok=True)
    for name, page in pages.items():
        for ending in ("png", "pdf"):
            save_figure(replace(page, caption=caption), out / "figures" / f"{name}.{ending}", dpi=130)
    return [f"![{page.title}](figures/{name}.png)" for name, page in pages.items()]


def _entry(claim: Claim, plan: Plan) -> dict[str, object]:
    judged = {"id": claim.id, "claim": claim.claim, "paper": claim.paper, "ours": claim.ours, "verdict": claim.verdict}
    return judged | asdict(claim) | {"quick": bool(plan.reduced)}


def _results(outcomes: Replications) -> str:
    rows = [
        {"condition": name, "seed": run.seed, "step": run.arrays["steps"][-1], "digest": run.digest, **run.stats}
        for name, runs in outcomes.items()
        for run in runs
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(column for row in rows for column in row)), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    with atomic_write(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)
