"""What the Explore menu offers."""

from typing import Any

from evocore.model.catalogue import descriptor, preset
from evocore.model.experiment import Experiment
from evogui.services.descriptor import Tool
from evogui.services.host import Host, ToolWidget
from evogui.tools.pages import pages_of
from evogui.tools.paper_panel import PaperPanel
from evogui.tools.shelf_panel import ShelfPanel
from evogui.views.explanation import Explanation


def _lessons(host: Host) -> ToolWidget:
    from evogui.tools.lessons.panel import LessonsPanel  # Markdown is slow to import.

    return LessonsPanel(host)


def _class(host: Host) -> ToolWidget:
    from evogui.tools.class_results.page import ClassPage

    return ClassPage(host)


CLASS = Tool(
    "class",
    "Class",
    _class,
    "A whole class's hand-ins, from a folder or a zip.",
    explanation=Explanation(
        "Each curve and each dot is one hand-in, up to the step at which it was saved. The dots are set against a "
        "setting, with the median of each group. The table lists every file, and a click opens its run.",
        "For an error, lower is better. The spread within a group is luck, unless its runs differ in length or in "
        "other settings. Identical runs need only have had the same seed and settings.",
        "Ours. Verify computes each run again from its seed and logged changes.",
        "class.md#the-class-page",
    ),
)
LESSONS = Tool(
    "lessons",
    "Lessons",
    _lessons,
    "A guided lecture, or a lesson of your own.",
    "panel",
    "Ctrl+L",
    opens_files=(".md",),
)
PAPER = Tool("paper", "Paper", PaperPanel, "This run beside the published values.", "panel", "Ctrl+P")
SHELF = Tool("shelf", "Shelf", ShelfPanel, "Frozen populations.", "panel", "Ctrl+Shift+F")


def open_first_lesson(host: Host) -> None:
    """The first that is about the experiment on show; or else the list of all."""
    from evogui.tools.lessons.actions import StartPreset
    from evogui.tools.lessons.panel import LessonsPanel
    from evogui.tools.lessons.reading import shipped_lessons

    panel, frame = host.show_tool(LESSONS.key), host.session.frame
    assert isinstance(panel, LessonsPanel)
    assert frame is not None
    for lesson in shipped_lessons().values():
        starts = (step.opening.start for step in lesson.steps)
        if any(isinstance(each, StartPreset) and preset(each.preset).experiment is frame.experiment for each in starts):
            panel.open_lesson(lesson)
            return


def tools_of(experiment: Experiment[Any]) -> list[Tool]:
    return [*pages_of(experiment), CLASS, LESSONS, *([PAPER] if descriptor(experiment.name).paper else []), SHELF]
