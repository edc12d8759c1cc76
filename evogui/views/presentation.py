"""How each installed experiment is shown, as far as that needs no window."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Generic, NamedTuple

from evocore.base import plugins
from evocore.base.errors import unknown_name
from evocore.model.experiment import Experiment
from evocore.model.frame import Frame
from evocore.model.replications import Replications
from evocore.model.study import Study
from evogui.plots.data import Plot
from evogui.plots.scales import number
from evogui.plots.sheet import Sheet
from evogui.theme import Theme
from evogui.views.explanation import Explanation
from evogui.views.scene import DrawnT, Scene, View
from evogui.views.time_charts import Series, linear_axis, time_chart

ENTRY_POINTS = "evogui.experiment_apps"


@dataclass(frozen=True)
class ReportPart:
    """What follows a study's verdicts in the report of a reproduction."""

    paragraphs: Callable[[Study[Any], Replications], list[str]]
    """In Markdown."""
    figures: Callable[[Replications, Theme], Mapping[str, Sheet]]
    """By file name."""


class Statistic(NamedTuple):
    name: str
    """In words, as in the middle of a sentence."""
    quantity: str
    """What its axis is called. Statistics of one quantity share a chart."""


class Alternation(NamedTuple):
    """Two tasks that take turns on a schedule."""

    setting: str
    """The one that says how many steps a turn lasts; 0 is for ever."""
    turn_at: Callable[[int, int], int]
    """Of a step and that setting: 0 or 1. It changes at each multiple of the setting."""
    second: str
    """What the second task is called."""
    news: str
    """What is said of the first step of a turn."""


@dataclass(frozen=True)
class Presentation(Generic[DrawnT]):
    """The part of an `AppDescriptor` that export and reports use too."""

    views: Sequence[View[DrawnT]]
    colours: Callable[[Theme], Mapping[str, str]] = lambda theme: {}
    """The statistics that have a colour of their own."""
    logarithmic: Collection[str] = ()
    """The statistics that may span many orders of magnitude."""
    report: ReportPart | None = None
    statistics: Mapping[str, Statistic] = field(default_factory=dict)
    alternation: Alternation | None = None


def presentation_of(experiment: Experiment[Any]) -> Presentation:
    """An experiment that brings none, or a broken one, gets a plot of its headline statistic."""
    return _presentation(experiment.name)


def statistic_of(experiment: Experiment[Any], column: str) -> Statistic:
    """One that its experiment does not describe goes by its column's name."""
    words = column.replace("_", " ")
    return presentation_of(experiment).statistics.get(column) or Statistic(words, words)


@cache
def _presentation(experiment: str) -> Presentation:
    point = next((point for point in plugins.offered(ENTRY_POINTS) if point.name == experiment), None)
    return (point and plugins.load(point, Presentation)) or Presentation([_HEADLINE])


def _headline_view(scene: Scene) -> Plot:
    name = scene.frame.experiment.headline
    chart = time_chart(scene, [Series(name, name, scene.theme.accent)], linear_axis(scene, name, [name]))
    return Plot("Evolution", [[chart]])


_HEADLINE = View(
    "history",
    "Evolution",
    _headline_view,
    explanation=Explanation(
        "The experiment's main statistic, step by step.",
        "The experiment does not say.",
        "It brings no views of its own. Help > About evogui has its source.",
        "views.md#time-plots",
    ),
)


def available_views(scene: Scene) -> list[View]:
    """Those that make sense for any of the scene's runs."""
    views = presentation_of(scene.frame.experiment).views
    return [view for view in views if any(view.applies(frame.settings) for frame in scene.frames)]


def view_named(key: str, views: Sequence[View]) -> View:
    """Raises `InputError`."""
    by_key = {view.key: view for view in views}
    if key not in by_key:
        raise unknown_name("view", key, by_key)
    return by_key[key]


def opening_views(scene: Scene) -> list[View]:
    """Four; or three on a projector, and where the first needs a whole row."""
    views = [view for view in available_views(scene) if view.priority]
    count = 3 if scene.theme.scale > 1 or wants_row(scene, views[0]) else 4
    first = sorted(views, key=lambda view: -view.priority)[:count]
    return [view for view in views if view in first]


def wants_row(scene: Scene, view: View) -> bool:
    return scene.comparing and view.side_by_side


def headline_text(frame: Frame) -> str:
    """Such as "total error 12.84"."""
    name = frame.experiment.headline
    return f"{statistic_of(frame.experiment, name).name} {number(frame.stats[name], 4)}"
