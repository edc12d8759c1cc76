"""A lesson that has been read and found sound."""

from dataclasses import dataclass

from evogui.services.descriptor import Demo
from evogui.tools.lessons.actions import Move, Start, StartPreset
from evogui.tools.lessons.prose import Prose


@dataclass(frozen=True)
class Look:
    """What the window shows of the run."""

    page: str | None = None
    demo: Demo | None = None
    enlarged: str | None = None
    curves: tuple[str, ...] = ()
    """The only statistics that the enlarged view draws over time, if any are named."""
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
    students: str = ""
    """If the run is the student's to change after the moves, a name for it that outlasts reading the file again."""

    @property
    def personal(self) -> bool:
        return isinstance(self.start, StartPreset) and self.start.seed is None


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
    writing: Prose | None = None
    """A question to be answered in writing, at the step's end."""
    minutes: int = 0

    @property
    def half_steps(self) -> tuple[HalfStep, ...]:
        return (self.opening, self.outcome) if self.outcome else (self.opening,)

    @property
    def texts(self) -> list[Prose]:
        texts = (self.opening.text, self.question, self.outcome and self.outcome.text, self.writing)
        return [text for text in texts if text]

    def texts_of(self, half_step: HalfStep) -> list[Prose]:
        """Those whose numbers come from the run as it stands in that half."""
        asked = self.question if half_step is self.opening else None
        written = self.writing if half_step is self.half_steps[-1] else None
        return [text for text in (half_step.text, asked, written) if text]


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    summary: Prose
    steps: tuple[Step, ...]

    @property
    def is_lab(self) -> bool:
        """Its answers are a student's work, and are saved."""
        return any(step.writing or any(half.personal for half in step.half_steps) for step in self.steps)

    @property
    def minutes(self) -> int:
        return sum(step.minutes for step in self.steps)
