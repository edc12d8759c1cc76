"""What an experiment brings to the app. It imports no Qt, which figures and the lesson check do without."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal

from typing_extensions import TypeVar

from evocore.model.experiment import Experiment
from evogui.plots.data import Plot
from evogui.theme import Theme
from evogui.views.explanation import Explanation
from evogui.views.presentation import Presentation, presentation_of
from evogui.views.scene import DrawnT

if TYPE_CHECKING:
    from evogui.services.host import Host, ToolWidget

WidgetT = TypeVar("WidgetT", bound="ToolWidget", default=Any)


@dataclass(frozen=True)
class Tool(Generic[WidgetT]):
    """An entry of the Explore menu."""

    key: str
    title: str
    build: Callable[["Host"], WidgetT]
    """Called when it is first shown, and only then should it import Qt."""
    help: str
    place: Literal["page", "panel"] = "page"
    """A page takes the place of the views; a panel stands beside them."""
    shortcut: str = ""
    opens_on: str = ""
    """The name of a chart in the views. A click there shows this tool."""
    opens_files: tuple[str, ...] = ()
    """The endings of the files that it takes when they are dropped on the window."""
    edits: tuple[str, ...] = ()
    """Settings of text whose rows in the settings panel open this tool."""
    applies: Callable[[Any], bool] = lambda settings: True
    """Whether it is offered for a run with these settings."""
    explanation: Explanation | None = None
    """What a page says of itself."""


@dataclass(frozen=True)
class Demo(Generic[WidgetT]):
    """What a lesson can set going on a page."""

    page: Tool[WidgetT]
    begin: Callable[[WidgetT], object]
    busy: Callable[[WidgetT], bool] = lambda page: False
    undo: Callable[[WidgetT], object] = lambda page: None
    """Called when the lesson moves on, if the demonstration would spoil what comes next."""


@dataclass(frozen=True)
class Introduction:
    """What the experiment is about. It is on show while the kernels compile, so it must call none."""

    question: str
    text: str
    picture: Callable[[Theme], Plot]


@dataclass(frozen=True)
class AppDescriptor(Presentation[DrawnT]):
    pages: Sequence[Tool] = ()
    demos: Mapping[str, Demo] = field(default_factory=dict)
    lessons: Sequence[Path] = ()
    """Markdown files, listed after the lecture."""
    introduction: Introduction | None = None


def app_descriptor(experiment: Experiment[Any]) -> AppDescriptor:
    found = presentation_of(experiment)
    return found if isinstance(found, AppDescriptor) else AppDescriptor(found.views)
