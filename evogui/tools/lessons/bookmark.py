"""Where a class is in a lesson, and what it has answered and seen."""

from dataclasses import dataclass, field
from pathlib import Path

from evogui.tools.lessons.answers import Answers
from evogui.tools.lessons.lesson import HalfStep, Lesson, Step
from evogui.tools.lessons.prose import Numbers, Prose


@dataclass
class Bookmark:
    lesson: Lesson
    answers: Answers
    path: Path | None = None
    """None for a shipped lesson."""
    index: int = 0
    at_outcome: bool = False
    seen: set[HalfStep] = field(default_factory=set)
    numbers: dict[Prose, Numbers] = field(default_factory=dict)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def half_step(self) -> HalfStep:
        return self.step.outcome if self.at_outcome and self.step.outcome else self.step.opening

    @property
    def predicting(self) -> bool:
        return self.step.outcome is not None and not self.at_outcome

    @property
    def at_last_step(self) -> bool:
        return self.index == len(self.lesson.steps) - 1
