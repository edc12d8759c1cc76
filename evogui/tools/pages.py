"""Which pages an experiment has: its own, then those that serve all."""

from typing import TYPE_CHECKING, Any

from evocore.model.experiment import Experiment
from evocore.runs.heredity.parents import offered
from evogui.services.descriptor import Demo, Tool, app_descriptor
from evogui.tools.heredity import entries
from evogui.views.explanation import Explanation

if TYPE_CHECKING:
    from evogui.services.host import Host, ToolWidget


def _sweep(host: "Host") -> "ToolWidget":
    from evogui.tools.sweep_page import SweepPage

    return SweepPage(host)


SWEEP = Tool(
    "sweep",
    "Sweep",
    _sweep,
    "Try several values of a setting, each with the same seeds.",
    explanation=Explanation(
        "Many runs: each value of a setting, on the same seeds. The curves are their means, shaded by one standard "
        "deviation. At the end, each dot is one run, and the paired effect is the change from the first value.",
        "For an error, lower is better. An effect whose 95% interval includes 0 may be luck, and more seeds narrow it.",
        "Ours. The intervals are Student's, over the seeds.",
        "sweeps.md#in-the-window",
    ),
)
SHARED_PAGES = (SWEEP,)


def pages_of(experiment: Experiment[Any]) -> list[Tool]:
    return [*app_descriptor(experiment).pages, *(entries.PAGES if offered(experiment) else ()), *SHARED_PAGES]


def demos_of(experiment: Experiment[Any]) -> dict[str, Demo]:
    return {**app_descriptor(experiment).demos, **(entries.DEMOS if offered(experiment) else {})}
