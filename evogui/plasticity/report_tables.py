"""The evolved populations of the four schemes, as a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evocore.model.replications import Replication, Replications
from evocore.model.study import Study
from evocore.model.verdicts import figure
from evocore.plasticity import claims
from evocore.plasticity.study import PlasticityStudy
from evogui.report.tables import mean_text, table


def paragraphs(study: Study[Any], replications: Replications) -> list[str]:
    assert isinstance(study, PlasticityStudy)
    return [
        "### The evolved populations",
        f"Every evolved network lives again on {study.circles} fresh circles. Errors are counted a year, out of 1,200 "
        f"patterns, and a large error is more than {claims.LARGE_ERROR}. Rates are constant unless s(t) is named.",
        schemes(replications),
        "### Figures",
        "Lines are means over the replications, and bands one standard deviation.",
    ]


def _second_stage(runs: Sequence[Replication]) -> str:
    starts = [run.arrays["steps"][run.column("stage").argmax()] for run in runs if run.stats["stage"] == 2]
    return f"{len(starts)} of {len(runs)}, from {min(starts)}–{max(starts)}" if starts else ""


def schemes(replications: Replications) -> str:
    labels = {
        **claims.CONSTANT,
        "Single rate": claims.SINGLE,
        **{f"{label} with s(t)": name for label, name in claims.AGE_DEPENDENT.items()},
    }
    rows = [
        (
            label,
            " / ".join(f"{np.log10(replications.final(name, rate)).mean():.1f}" for rate in ("eta_ih", "eta_ho")),
            figure(np.exp(np.log(replications.final(name, "tau")).mean())) if "s(t)" in label else "",
            mean_text(replications.each(name, claims.early_errors)),
            mean_text(replications.each(name, claims.late_errors)),
            mean_text(100 * replications.each(name, claims.tail), 2),
            _second_stage(replications[name]),
        )
        for label, name in labels.items()
    ]
    errors = ("Errors, ages 1–5", "Errors, ages 51–60", f"% of those years over {claims.LARGE_ERROR}")
    return table(("", "log₁₀ η IH / HO", "τ", *errors, "Runs in stage 2, from generation"), rows)
