"""A sweep's means and effects in words, for the terminal and the window alike."""

import math

from evocore.model.estimates import Estimate
from evocore.model.text import brief
from evocore.runs.tables import cell
from evocore.studies.sweep_plan import SweepPlan
from evocore.studies.sweep_results import SweepResults


def shown_order(sweep: SweepPlan) -> list[int]:
    """The conditions, each control followed by those that are compared with it."""
    conditions = range(len(sweep.conditions))
    return sorted(conditions, key=lambda condition: control_of(sweep, condition))


def control_of(sweep: SweepPlan, condition: int) -> int:
    """Tables and figures show the effect of the first varied setting."""
    return sweep.control(condition, next(iter(sweep.vary))) if sweep.vary else condition


def with_interval(found: Estimate, signed: bool = False) -> str:
    """Like `+3.1 (+1.2 to +5.0)`, to two figures of the interval's reach."""
    if not found.count:
        return ""
    sign, reach = "+" * signed, found.high - found.mean
    if not reach > 1e-9 * abs(found.mean):
        return f"{found.mean:{sign}.4g}"
    places = 1 - math.floor(math.log10(reach))
    style = f"{sign}.{max(places, 0)}f" if places <= 5 else f"{sign}.3g"
    return f"{found.mean:{style}} ({found.low:{style}} to {found.high:{style}})"


def summary_table(results: SweepResults, statistic: str) -> list[list[str]]:
    """A header, then a row for each condition."""
    sweep = results.sweep
    compared = bool(sweep.vary) and sweep.shape[0] > 1
    table = [[*sweep.vary, "runs", "mean (95% interval)", *["paired effect (95% interval)"] * compared]]
    for condition in shown_order(sweep):
        mean = results.mean(condition, statistic)
        row = [*(cell(brief(each)) for each in sweep.values(condition).values()), str(mean.count), with_interval(mean)]
        if compared:
            is_control = control_of(sweep, condition) == condition
            row.append("control" if is_control else with_interval(results.effect(condition, statistic), signed=True))
        table.append(row)
    return table
