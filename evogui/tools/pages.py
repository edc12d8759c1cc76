"""Which pages an experiment has: its own, then those that serve all."""

from typing import TYPE_CHECKING, Any

from evocore.model.experiment import Experiment
from evocore.runs.heredity.parents import offered
from evogui.services.descriptor import Demo, Tool, app_descriptor
from evogui.tools.heredity import entries

if TYPE_CHECKING:
    from evogui.services.host import Host, ToolWidget


def _sweep(host: "Host") -> "ToolWidget":
    from evogui.tools.sweep_page import SweepPage

    return SweepPage(host)


SHARED_PAGES = (Tool("sweep", "Sweep", _sweep, "Try several values of a setting, each with the same seeds."),)


def pages_of(experiment: Experiment[Any]) -> list[Tool]:
    return [*app_descriptor(experiment).pages, *(entries.PAGES if offered(experiment) else ()), *SHARED_PAGES]


def demos_of(experiment: Experiment[Any]) -> dict[str, Demo]:
    return {**app_descriptor(experiment).demos, **(entries.DEMOS if offered(experiment) else {})}
