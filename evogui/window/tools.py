"""What the Explore menu offers. Each tool is imported and built only when it is first shown."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Tool:
    key: str
    title: str
    place: Literal["page", "panel"]
    """A page takes the place of the views; a panel stands beside them."""
    factory: str
    """`module:name` of something that takes the `MainWindow` and returns a widget.

    If the widget has them, the window calls `shut_down()` on closing and `export()` for File > Export.
    """
    help: str
    experiments: tuple[str, ...] = ()
    """The names of the experiments that it serves; none means all."""
    shortcut: str = ""
    opens_on: str = ""
    """The name of a chart in the views. A click there shows this tool and calls its `open_on(pointer)`."""
    opens_files: str = ""
    """The ending of files that go to its `open_file(path)` when they are dropped on the window."""

    def serves(self, experiment: str) -> bool:
        return not self.experiments or experiment in self.experiments


TOOLS = [
    Tool(
        "lessons",
        "Lessons",
        "panel",
        "evogui.tools.lessons.panel:LessonsPanel",
        "A guided lecture, or a lesson of your own.",
        shortcut="Ctrl+L",
        opens_files=".md",
    ),
    Tool(
        "probe",
        "Probe",
        "page",
        "evogui.what_where.probe:ProbePage",
        "Show the selected network any pattern, and lesion its hidden units.",
        ("what-where",),
    ),
    Tool(
        "bench",
        "Design bench",
        "page",
        "evogui.what_where.bench:BenchPage",
        "Make architectures by hand, and race them by backpropagation.",
        ("what-where",),
    ),
    Tool(
        "life",
        "Watch a life",
        "page",
        "evogui.plasticity.life:LifePage",
        "Replay the selected individual year by year, or with another s(t) or circle.",
        ("plasticity",),
        opens_on="tail",
    ),
    Tool(
        "evaluation",
        "Evaluation",
        "page",
        "evogui.plasticity.evaluation:EvaluationPage",
        "Test the population on fresh circles, beside one that evolved with or without s(t).",
        ("plasticity",),
    ),
    Tool(
        "sweep",
        "Sweep",
        "page",
        "evogui.tools.sweep_page:SweepPage",
        "Try several values of a setting, each with the same seeds.",
    ),
    Tool(
        "paper",
        "Paper",
        "panel",
        "evogui.tools.paper_panel:PaperPanel",
        "This run beside the published values.",
        ("what-where", "plasticity"),
        shortcut="Ctrl+P",
    ),
    Tool(
        "shelf",
        "Shelf",
        "panel",
        "evogui.tools.shelf_panel:ShelfPanel",
        "Frozen populations.",
        shortcut="Ctrl+Shift+F",
    ),
]
