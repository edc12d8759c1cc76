"""What has been answered in one lesson. A lab's answers go to the worksheet, and so into the student's file."""

from collections.abc import Mapping
from typing import Any

from evocore.base.limits import MAX_QUESTION
from evocore.model.experiment import Experiment
from evocore.runs.snapshot.answers import Answer, AnswerKind
from evogui.services.worksheet import Worksheet
from evogui.tools.lessons.lesson import Lesson, Step
from evogui.tools.lessons.prose import RunNumber
from evogui.tools.lessons.run_numbers import BESIDE_THE_STATISTICS
from evogui.views.presentation import statistic_of

_WRITTEN = "a"
"""After the step's number, in a key. A prediction has the number alone, and a result its statistic too."""


class Answers:
    """Methods that write raise `InputError` if a file could not hold any more."""

    def __init__(self, lesson: Lesson, worksheet: Worksheet) -> None:
        self._lesson, self._worksheet = lesson, worksheet
        self.saved = lesson.is_lab
        self._votes: dict[Step, str] = {}
        self._tested: set[Step] = set()

    def prediction(self, step: Step) -> str:
        return self._text(step, "") if self.saved else self._votes.get(step, "")

    def predict(self, step: Step, text: str) -> None:
        if not self.saved:
            self._votes[step] = text
        elif step.question and not self.final(step):
            self._tested.discard(step)  # It was tested by whoever sat here before.
            right = [option.text for option in step.options if option.right]
            self._write(step, "", step.question.plain(), text, "prediction", text in right if right else None)

    def writing(self, step: Step) -> str:
        return self._text(step, _WRITTEN)

    def write(self, step: Step, text: str) -> None:
        assert step.writing
        self._write(step, _WRITTEN, step.writing.plain(), text, "written")

    def record(self, step: Step, numbers: Mapping[RunNumber, str], experiment: Experiment[Any]) -> None:
        """A file holds only one run, so the results of the others go in as answers."""
        for number, text in numbers.items():
            if number.statistic not in BESIDE_THE_STATISTICS:
                words = number._replace(statistic=statistic_of(experiment, number.statistic).name)
                self._write(step, f" {number}"[:150], f"{step.title}: {words}", text.replace(",", ""), "measured")

    def test(self, step: Step) -> None:
        """Its outcome is about to be shown."""
        self._tested.add(step)

    def final(self, step: Step) -> bool:
        """A student's prediction stands once it has been tested, here or before the file was saved."""
        return self.saved and bool(self.prediction(step)) and (step in self._tested or self._went_on_from(step))

    def missing_prediction(self, step: Step) -> bool:
        return self.saved and step.question is not None and not self.prediction(step)

    def unanswered(self, step: Step) -> bool:
        return self.missing_prediction(step) or (step.writing is not None and not self.writing(step))

    def furthest(self) -> int:
        """The index of the last step that has left anything on the worksheet, or 0."""
        numbers = {key.partition(" ")[0].removesuffix(_WRITTEN) for key in self._keys()}
        return max((index for index in range(len(self._lesson.steps)) if str(index + 1) in numbers), default=0)

    def _went_on_from(self, step: Step) -> bool:
        number = self._key(step, "")
        return any(key == number + _WRITTEN or key.startswith(f"{number} ") for key in self._keys())

    def _keys(self) -> list[str]:
        return [answer.key for answer in self._worksheet.answers if self.saved and answer.lesson == self._lesson.title]

    def _key(self, step: Step, ending: str) -> str:
        return f"{self._lesson.steps.index(step) + 1}{ending}"

    def _text(self, step: Step, ending: str) -> str:
        answer = self._worksheet.answer(self._lesson.title, self._key(step, ending))
        return answer.text if answer else ""

    def _write(
        self,
        step: Step,
        ending: str,
        question: str,
        text: str,
        kind: AnswerKind,
        right: bool | None = None,
    ) -> None:
        key = self._key(step, ending)
        self._worksheet.write(Answer(self._lesson.title, key, question[:MAX_QUESTION], text, kind, right))
