"""What a lesson can set going on the window's pages."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter, methodcaller
from typing import Any

from evocore.what_where.task import BOTH, WHAT, WHERE


@dataclass(frozen=True)
class Demo:
    page: str
    begin: Callable[[Any], object]
    """Takes the page's widget, as do the others."""
    busy: Callable[[Any], bool] = attrgetter("busy")
    undo: Callable[[Any], object] = lambda page: None
    """Called when the lesson moves on, if the demonstration would spoil what comes next."""


def _lesion(kind: int) -> Demo:
    return Demo("probe", methodcaller("lesion_module", kind), lambda page: False, methodcaller("lesion_module", None))


DEMOS = {
    "lesion-what": _lesion(WHAT),
    "lesion-where": _lesion(WHERE),
    "lesion-both": _lesion(BOTH),
    "race": Demo("bench", methodcaller("race")),
    "worst-life": Demo("life", methodcaller("show_worst")),
    "evaluate": Demo("evaluation", methodcaller("evaluate")),
}
