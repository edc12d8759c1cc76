"""What a view is, and all that it may look at."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, NamedTuple

import numpy as np
from typing_extensions import TypeVar

from evocore.base.errors import InputError
from evocore.base.limits import MAX_COMPARED
from evocore.model.frame import Frame, ShownT
from evocore.model.settings import Settings
from evogui.plots.data import Array, Chart, Plot, Pointer, Span
from evogui.theme import Theme
from evogui.views.explanation import Explanation

DrawnT = TypeVar("DrawnT", bound=Settings, default=Any)

LETTERS = "ABCD"
"""What compared runs are called."""
INDIVIDUAL = "individual"
"""The kind of target whose id is an index into the first run's population."""
UNIT = "unit"
"""The kind of target whose id is a hidden unit. Hovering over one shows in every view."""


@dataclass(frozen=True)
class Choices:
    """What the user has asked of one view's time charts."""

    hidden: frozenset[str] = frozenset()
    """The names of curves."""
    added: tuple[str, ...] = ()
    """Statistics."""
    log: Mapping[str, bool] = field(default_factory=dict)
    """By statistic: whether its axis is logarithmic, where the view is overruled."""


class Added(NamedTuple):
    """A statistic that the user has added, ready to draw."""

    column: str
    label: str
    colour: str
    kin: frozenset[str]
    """The statistics whose axis it can share."""


@dataclass(frozen=True)
class Scene(Generic[ShownT]):
    frames: Sequence[Frame[ShownT]]
    """One run, or those that are compared."""
    theme: Theme
    chosen: int | None = None
    """An individual of the first run. None follows the fittest."""
    hovered: Pointer | None = None
    room: tuple[float, float] = (48.0, 28.0)
    """The plot's width and height in ems."""
    span: Span | None = None
    """The steps that time charts show. None is all of them."""
    other_seeds: Sequence[Frame[ShownT]] = ()
    """The first run's settings on other seeds, each as far as it has come. Time charts show their range."""
    choices: Choices = Choices()
    added: Sequence[Added] = ()
    """`plot_of` fills this in from `choices`."""

    def __post_init__(self) -> None:
        if not 1 <= len(self.frames) <= MAX_COMPARED:
            raise InputError(f"From 1 to {MAX_COMPARED} runs can be shown together, not {len(self.frames)}.")
        if len({frame.experiment.name for frame in (*self.frames, *self.other_seeds)}) > 1:
            raise InputError("Runs of different experiments cannot be compared.")

    @property
    def frame(self) -> Frame[ShownT]:
        return self.frames[0]

    @property
    def comparing(self) -> bool:
        return len(self.frames) > 1

    @property
    def selected(self) -> int:
        return self.individual(0)

    def individual(self, run: int) -> int:
        """The one on show from a run. Only the first run's can be chosen; the others show their fittest."""
        return int(self.frames[run].ranking[0]) if run or self.chosen is None else self.chosen

    @cached_property
    def rank(self) -> int:
        """The selected individual's place, from 0 for the fittest."""
        return int(np.argmax(self.frame.ranking == self.selected))

    def who(self, run: int = 0) -> str:
        """The individual on show, in words."""
        population = len(self.frames[run].ranking)
        return f"the fittest of {population:,}" if run or not self.rank else f"rank {self.rank + 1:,} of {population:,}"

    def hovering(self, kind: str) -> int | None:
        return self.hovered.id if self.hovered and self.hovered.kind == kind else None

    def tiled(self, count: int, aspect: float) -> tuple[int, float]:
        """How many columns give so many charts of about this aspect the most room, and the aspect they then have."""
        width, height = self.room[0], self.room[1] - 2.8

        def cell(columns: int) -> tuple[float, float]:
            return max(width / columns - 1.8, 1), max(height / math.ceil(count / columns) - 1.9 * (count > 1), 1)

        columns = max(
            (columns for columns in range(1, count + 1) if count % columns == 0),
            key=lambda columns: min(cell(columns)[0], aspect * cell(columns)[1]),
        )
        return columns, cell(columns)[0] / cell(columns)[1]


@dataclass(frozen=True)
class View(Generic[DrawnT]):
    key: str
    """Its name in lessons and on the command line."""
    name: str
    draw: Callable[[Scene[DrawnT]], Plot]
    priority: int = 1
    """The highest are on screen at first. One of 0 appears only when asked for."""
    applies: Callable[[DrawnT], bool] = lambda settings: True
    side_by_side: bool = False
    """It shows compared runs next to each other, and so wants the whole width."""
    explanation: Explanation | None = None


def in_rows(charts: Sequence[Chart], columns: int) -> list[Sequence[Chart]]:
    return [charts[start : start + columns] for start in range(0, len(charts), columns)]


def spread(count: int, most: int) -> Array:
    """Up to `most` of so many places, evenly spaced and with both ends."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def notes(*parts: str) -> str:
    """The parts that are not empty. A narrow plot drops them from the end."""
    return " · ".join(part for part in parts if part)
