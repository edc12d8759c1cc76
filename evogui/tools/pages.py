"""Which pages an experiment has: its own, then those that serve all."""

from typing import TYPE_CHECKING, Any

from evocore.model.experiment import Experiment
from evogui.services.descriptor import Tool, app_descriptor

if TYPE_CHECKING:
    from evogui.services.host import Host, ToolWidget


def _sweep(host: "Host") -> "ToolWidget":
    from evogui.tools.sweep_page import SweepPage

    return SweepPage(host)


SHARED_PAGES = (Tool("sweep", "Sweep", _sweep, "Try several values of a setting, each with the same seeds."),)


def pages_of(experiment: Experiment[Any]) -> list[Tool]:
    return [*app_descriptor(experiment).pages, *SHARED_PAGES]
