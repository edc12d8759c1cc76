"""A lesson that has been read and found sound."""

from dataclasses import dataclass

from evogui.services.descriptor import Demo
from evogui.tools.lessons.actions import Move, Start
from evogui.tools.lessons.prose import Prose


@dataclass(frozen=True)
class Look:
    """What the window shows of the run."""

    page: str | None = None
    demo: Demo | None = None
    enlarged: str | None = None
    highlighted: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class HalfStep:
    """Half a step. The run that it shows is `start` followed by all of `moves`, however one came to it."""

    text: Prose
    start: Start | None
    """The very same object in all half-steps that share a run. None if the lesson has not begun one yet."""
    moves: tuple[Move, ...]
    inherited: int
    """This many of the moves were made by earlier half-steps."""
    look: Look


@dataclass(frozen=True)
class Option:
    text: str
    right: bool


@dataclass(frozen=True, eq=False)
class Step:
    title: str
    opening: HalfStep
    question: Prose | None = None
    options: tuple[Option, ...] = ()
    outcome: HalfStep | None = None
    """Held back until the class has made its prediction."""


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    summary: Prose
    steps: tuple[Step, ...]
