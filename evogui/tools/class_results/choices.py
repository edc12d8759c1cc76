"""The Class page's drop-down lists, whose items may be students' text and change while hand-ins are replayed."""

import re
from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSizePolicy

from evocore.runs.authors import one_line
from evocore.studies.collecting.results import Question
from evogui.widgets.basic import Choice, tip

_KINDS = {"prediction": "Predicted", "written": "Written", "measured": "Measured"}
_LONGEST_ITEM, _LONGEST_LESSON = 200, 24


def long_choice(name: str, help: str, stretch: int) -> Choice:
    """Its items, which may be a student's long text, never widen the window."""
    choice, policy = Choice(), QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    policy.setHorizontalStretch(stretch)
    choice.setSizePolicy(policy)
    choice.setAccessibleName(name)
    choice.setToolTip(tip(help))
    choice.setMaxVisibleItems(20)
    choice.view().setTextElideMode(Qt.TextElideMode.ElideRight)
    choice.activated.connect(lambda: choice.setFocus())  # The arrow keys then go through its items.
    return choice


def offer(choice: Choice, items: Mapping[str, str], usual: str = "", keep: bool = True) -> None:
    """What was chosen stays so, if it is still on offer. An open list is not disturbed for nothing."""
    chosen, keys = choice.currentData() if keep else "", list(items)
    with QSignalBlocker(choice):
        if [(choice.itemData(index), choice.itemText(index)) for index in range(choice.count())] != [*items.items()]:
            choice.clear()
            for key, text in items.items():
                choice.addItem(text, key)
        choice.setCurrentIndex(next((keys.index(key) for key in (chosen, usual) if key in items), 0))


def question_item(question: Question, with_lesson: bool) -> str:
    """The question comes last, so that nothing else is cut. A lab's keys begin with the step's number."""
    step = f"Step {found[0]} · " if (found := re.match(r"\d+", question.key)) else ""
    lesson = f"{cut(question.lesson, _LONGEST_LESSON)} · " * with_lesson
    return cut(f"{lesson}{step}{_KINDS[question.kind]} ({len(question.answers)}): {question.text}", _LONGEST_ITEM)


def cut(text: str, most: int) -> str:
    line = one_line(text)
    return line if len(line) <= most else f"{line[: most - 1]}…"
