"""A student's predictions and written answers, which a snapshot carries to the teacher."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from evocore.base.errors import InputError
from evocore.base.limits import MAX_ANSWER, MAX_ANSWERS, MAX_ANSWERS_TEXT, MAX_NAME, MAX_QUESTION, short_text
from evocore.runs.authors import unaccented

AnswerKind = Literal["written", "prediction", "measured"]
"""What was measured is a plain number, which a lesson read from the student's run."""


@dataclass(frozen=True)
class Answer:
    """It holds its question, so that it can be read without the lesson. All of it is plain text."""

    lesson: str
    """The lesson's title."""
    key: str
    """Names the question within its lesson, like "3" or "3b"."""
    question: str
    text: str
    """What was written, or the option that was chosen."""
    kind: AnswerKind = "written"
    right: bool | None = None
    """Whether a prediction held, if the lesson says."""

    def __post_init__(self) -> None:
        short_text("A lesson's title", self.lesson, MAX_NAME)
        short_text("A question's key", self.key, MAX_NAME)
        short_text("A question", self.question, MAX_QUESTION)
        short_text("An answer", self.text, MAX_ANSWER)
        if self.kind not in get_args(AnswerKind) or not isinstance(self.right, bool | None):
            raise InputError("An answer's kind is 'written', 'prediction' or 'measured', and `right` a bool or None.")

    @property
    def place(self) -> tuple[str, str]:
        """A later answer in the same place replaces this one."""
        return self.lesson, self.key


def count_given(answers: Iterable[Answer]) -> int:
    """How many the student gave. What a lesson measured is not among them."""
    return sum(answer.kind != "measured" for answer in answers)


def natural_order(text: str) -> tuple[list[str], str]:
    """A key for sorting, by which 2 comes before 10, and neither capitals nor accents matter."""
    return [part.rjust(30, "0") if part.isdigit() else part for part in re.split(r"(\d+)", unaccented(text))], text


def gathered(answers: Iterable[Answer]) -> tuple[Answer, ...]:
    """The last answer in each place unless it is blank, in order of lesson and key. Raises `InputError`."""
    kept = [answer for answer in {answer.place: answer for answer in answers}.values() if answer.text.strip()]
    if len(kept) > MAX_ANSWERS:
        raise InputError(f"A snapshot holds at most {MAX_ANSWERS} answers.")
    if sum(len(each.lesson + each.key + each.question + each.text) for each in kept) > MAX_ANSWERS_TEXT:
        raise InputError(f"All answers and their questions must be at most {MAX_ANSWERS_TEXT} characters long.")
    return tuple(sorted(kept, key=lambda answer: [*map(natural_order, answer.place)]))
