"""What/Where, as the app finds it."""

from dataclasses import replace
from typing import TYPE_CHECKING

from evocore.what_where.task import BOTH, WHAT, WHERE, turn_at
from evogui.services.descriptor import AppDescriptor, Demo, Tool
from evogui.views.presentation import Alternation, ReportPart
from evogui.what_where.kinds import statistic_colours
from evogui.what_where.report_figures import figures
from evogui.what_where.report_tables import paragraphs
from evogui.what_where.views import VIEWS
from evogui.what_where.words import explanations
from evogui.what_where.words.introduction import INTRODUCTION
from evogui.what_where.words.statistic_names import STATISTICS

if TYPE_CHECKING:
    from evogui.services.host import Host
    from evogui.what_where.bench import BenchPage
    from evogui.what_where.learner import LearnerPage
    from evogui.what_where.links.development import DevelopmentPage
    from evogui.what_where.probe import ProbePage
    from evogui.what_where.shapes import ShapesPage


def _probe(host: "Host") -> "ProbePage":
    from evogui.what_where.probe import ProbePage

    return ProbePage(host)


def _bench(host: "Host") -> "BenchPage":
    from evogui.what_where.bench import BenchPage

    return BenchPage(host)


def _learner(host: "Host") -> "LearnerPage":
    from evogui.what_where.learner import LearnerPage

    return LearnerPage(host)


def _shapes(host: "Host") -> "ShapesPage":
    from evogui.what_where.shapes import ShapesPage

    return ShapesPage(host)


def _development(host: "Host") -> "DevelopmentPage":
    from evogui.what_where.links.development import DevelopmentPage

    return DevelopmentPage(host)


DEVELOPMENT = Tool(
    "development",
    "Development",
    _development,
    "Watch the selected network's links wither, and drag its units to other places.",
    opens_on="plane",
    edits=("places",),
    applies=lambda settings: settings.rule == "distance",
    explanation=explanations.DEVELOPMENT,
)
LEARNER = Tool(
    "learner",
    "Watch it learn",
    _learner,
    "Replay the selected network's learning, epoch by epoch.",
    explanation=explanations.LEARNER,
)
SHAPES = Tool(
    "shapes",
    "Shapes",
    _shapes,
    "Draw the task's nine shapes.",
    edits=("shapes", "other_shapes"),
    explanation=explanations.SHAPES,
)
PROBE = Tool(
    "probe",
    "Probe",
    _probe,
    "Show the selected network any pattern, and lesion its hidden units.",
    explanation=explanations.PROBE,
)
BENCH = Tool(
    "bench",
    "Design bench",
    _bench,
    "Make architectures by hand, and race them by backpropagation.",
    explanation=explanations.BENCH,
)


def _lesion(kind: int) -> Demo["ProbePage"]:
    return Demo(PROBE, lambda page: page.show_harm(kind), undo=lambda page: page.lesion_module(None))


_RACE = Demo(BENCH, lambda page: page.race(), lambda page: page.busy, lambda page: page.forget_race())
_TWO_DESIGNS = Demo(BENCH, lambda page: page.show_usual_designs())
_RACE_OF_TWO = replace(_RACE, begin=lambda page: page.race_usual_designs())
_LEARN = Demo(LEARNER, lambda page: page.play_from_birth(), lambda page: page.playing)

DESCRIPTOR = AppDescriptor(
    views=VIEWS,
    statistics=STATISTICS,
    colours=statistic_colours,
    logarithmic=("learning_rate", "initial_range", "beta", "tau"),
    alternation=Alternation("swap_every", turn_at, "other shapes", "Shapes swapped"),
    report=ReportPart(paragraphs, figures),
    pages=(DEVELOPMENT, PROBE, LEARNER, BENCH, SHAPES),
    demos={
        "lesion-what": _lesion(WHAT),
        "lesion-where": _lesion(WHERE),
        "lesion-both": _lesion(BOTH),
        "race": _RACE,
        "two-designs": _TWO_DESIGNS,
        "race-two-designs": _RACE_OF_TWO,
        "learn": _LEARN,
        "develop": Demo(DEVELOPMENT, lambda page: page.play_from_birth(), lambda page: page.playing),
    },
    introduction=INTRODUCTION,
)
