"""Writes a reproduction's report from the results that its folder holds."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from markdown_it import MarkdownIt

from evocore.base.errors import InputError
from evocore.base.files import atomic_write, make_folder
from evocore.base.outputs import unedited_name, write_output
from evocore.base.version import VERSION
from evocore.model.presets import set_options
from evocore.model.replications import Replications
from evocore.model.verdicts import RULES, VERDICTS, Claim
from evocore.runs.tables import FORMATS, write_table
from evocore.studies.reproduction import Plan, Reproduction
from evogui.plots.figure import save_figure
from evogui.plots.sheet import Sheet
from evogui.report import tables
from evogui.theme import LIGHT
from evogui.views.presentation import presentation_of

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
    plan, out, found = reproduction.plan, reproduction.folder.path, reproduction.replications()
    if min(map(len, found.values())) < _LEAST_REPLICATIONS:
        raise InputError(f"A report needs {_LEAST_REPLICATIONS} whole replications of each paper, and {out} has fewer.")
    claims, parts = [], []
    for study in plan.studies:
        judged, part = study.judged(found), presentation_of(study.experiment).report
        claims += judged
        parts += [f"## {study.experiment.title}", study.experiment.citation, tables.verdicts(judged)]
        if part:
            caption = _provenance(plan, len(found[study.conditions[0].name]))
            parts += part.paragraphs(study, found) + _save_figures(part.figures(found, LIGHT), out, caption)
    title = "Reproduction of the papers" + " (quick version)" * bool(plan.reduced)
    sections = [
        f"# {title}",
        *_introduction(plan, found, claims),
        *parts,
        "## The runs",
        "`results.xlsx` and `results.csv` have each run's digest and last statistics, and `runs/` the first "
        "replication's snapshots.",
        tables.commands(plan),
    ]
    text = "\n\n".join(sections) + "\n"
    _write(out / "report.md", text)
    _write(out / "report.html", _HTML.format(title=title, body=MarkdownIt().enable("table").render(text)))
    _write(out / "claims.json", json.dumps([_entry(claim, plan) for claim in claims], indent=1) + "\n")
    for ending in FORMATS:
        write_table(unedited_name(out / f"results.{ending}"), *_results(found))
    make_folder(out / "runs")
    for name, snapshot in reproduction.snapshots():
        if not (path := out / "runs" / f"{name}.evo").exists():  # Its user may have worked on it since.
            with atomic_write(path) as file:
                file.write(snapshot)
    return claims


def tally(claims: Sequence[Claim]) -> str:
    verdicts = [claim.verdict for claim in claims]
    return f"Of {len(claims)} claims: " + ", ".join(f"{verdicts.count(each)} {each}" for each in VERDICTS) + "."


def _command(plan: Plan) -> str:
    scope = " --quick" * bool(plan.reduced) + f" --only {plan.only}" * bool(plan.only)
    return f"evogui reproduce{scope} --seed {plan.first_seed}{set_options(plan.assumed)}"


def _provenance(plan: Plan, replications: int) -> str:
    return f"{'Quick version. ' * bool(plan.reduced)}{replications} replications · {_command(plan)} · evogui {VERSION}"


def _introduction(plan: Plan, found: Replications, claims: Sequence[Claim]) -> list[str]:
    counts = {study.experiment.title: len(found[study.conditions[0].name]) for study in plan.studies}
    warnings = [f"**This is the quick version:** {plan.reduced}. Do not cite its verdicts."] * bool(plan.reduced)
    if plan.assumed:
        warnings.append(f"**These are not the presets' assumptions:** `{set_options(plan.assumed).strip()}`.")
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
        "“Calibrated” marks a claim that guided the choice of the settings that the paper leaves open.",
    ]


def _save_figures(sheets: Mapping[str, Sheet], out: Path, caption: str) -> list[str]:
    """Returns the Markdown that shows them."""
    make_folder(out / "figures")
    for name, sheet in sheets.items():
        for ending in ("png", "pdf"):
            save_figure(replace(sheet, caption=caption), out / "figures" / f"{name}.{ending}", dpi=130)
    return [f"![{sheet.title}](figures/{name}.png)" for name, sheet in sheets.items()]


def _entry(claim: Claim, plan: Plan) -> dict[str, object]:
    judged = {"id": claim.id, "claim": claim.claim, "paper": claim.paper, "ours": claim.ours, "verdict": claim.verdict}
    return judged | asdict(claim) | {"quick": bool(plan.reduced)}


def _results(found: Replications) -> tuple[list[str], list[list[object]]]:
    rows: list[dict[str, object]] = [
        {"condition": name, "seed": run.seed, "step": run.arrays["steps"][-1], "digest": run.digest, **run.stats}
        for name, runs in found.items()
        for run in runs
    ]
    header = list(dict.fromkeys(column for row in rows for column in row))
    return header, [[row.get(column, "") for column in header] for row in rows]


def _write(path: Path, text: str) -> None:
    with write_output(path) as file:
        file.write(text.encode())
