"""Plasticity, as the app finds it."""

from dataclasses import replace
from typing import TYPE_CHECKING

from evocore.plasticity.published import RATES
from evocore.plasticity.task import GENES
from evogui.plasticity.report_figures import figures
from evogui.plasticity.report_tables import paragraphs
from evogui.plasticity.views import VIEWS
from evogui.plasticity.words import explanations
from evogui.plasticity.words.introduction import INTRODUCTION
from evogui.plasticity.words.statistic_names import STATISTICS
from evogui.services.descriptor import AppDescriptor, Demo, Tool
from evogui.views.presentation import ReportPart

if TYPE_CHECKING:
    from evogui.plasticity.evaluation import EvaluationPage
    from evogui.plasticity.life import LifePage
    from evogui.plasticity.task import TaskPage
    from evogui.services.host import Host


def _life(host: "Host") -> "LifePage":
    from evogui.plasticity.life import LifePage

    return LifePage(host)


def _evaluation(host: "Host") -> "EvaluationPage":
    from evogui.plasticity.evaluation import EvaluationPage

    return EvaluationPage(host)


def _task(host: "Host") -> "TaskPage":
    from evogui.plasticity.task import TaskPage

    return TaskPage(host)


LIFE = Tool(
    "life",
    "Watch a life",
    _life,
    "Replay the selected individual year by year, or with another s(t), or in a world that changes.",
    opens_on="tail",
    explanation=explanations.REPLAY,
)
EVALUATION = Tool(
    "evaluation",
    "Evaluation",
    _evaluation,
    "Test the population on fresh circles, beside one that evolved with or without s(t).",
    explanation=explanations.EVALUATION,
)
TASK = Tool(
    "task",
    "Task",
    _task,
    "Choose other boundaries, paint one, or open a table of your own points.",
    opens_files=(".csv", ".tsv", ".xlsx"),
    edits=("painting", "points"),
    explanation=explanations.TASK,
)
_CHANGE = Demo(LIFE, lambda page: page.show_change(), lambda page: page.busy, lambda page: page.reset())
_STEADY = replace(_CHANGE, begin=lambda page: page.show_steady())
_WORST_LIFE = Demo(LIFE, lambda page: page.show_worst(), lambda page: page.busy)
_EVALUATE = Demo(EVALUATION, lambda page: page.evaluate(), lambda page: page.busy, lambda page: page.forget())

DESCRIPTOR = AppDescriptor(
    views=VIEWS,
    statistics=STATISTICS,
    colours=lambda theme: dict(zip(RATES, theme.series, strict=True)),
    logarithmic=GENES,
    report=ReportPart(paragraphs, figures),
    pages=(LIFE, EVALUATION, TASK),
    demos={"worst-life": _WORST_LIFE, "steady-world": _STEADY, "change-world": _CHANGE, "evaluate": _EVALUATE},
    introduction=INTRODUCTION,
)
