"""What a plot shows. A `Plot` holds rows of `Chart`s; a chart holds layers, drawn in order, and pick targets.

Positions are in data coordinates, colours are hex strings, and all text is plain. Sizes are in ems of the
plot's type and line widths in twelfths of an em, so that one plot suits a small panel, a projector and a page.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Shape = Literal["circle", "square", "diamond", "triangle", "pointer", "cross"]
Align = Literal["left", "centre", "right"]
Span = tuple[int, int]
"""The first and the last of some steps."""
STEP = "step"
"""The kind of target in a time chart whose id is a step, to which a click goes."""


@dataclass(frozen=True)
class Axis:
    """`low` is drawn at the left or the bottom, and may exceed `high`."""

    label: str
    low: float
    high: float
    log: bool = False
    ticks: Sequence[tuple[float, str]] | None = None
    """Positions with their text. None chooses round numbers."""
    whole: bool = False
    """Chosen ticks are whole numbers."""
    numbered: bool = True
    """False leaves the numbers to a neighbouring chart."""
    root: bool = False
    """A square-root scale, on which one and thousands both show. Its ticks must be given unless it starts at 0."""
    time: bool = False
    """It counts the steps of the run on show, so its chart shares the crosshair and the zoom with all such."""
    reads: Callable[[float], str] | None = field(default=None, compare=False)
    """A position in words, for readouts, where it is not simply the number."""


@dataclass(frozen=True, eq=False)
class Line:
    """One curve. NaN leaves a gap."""

    x: ArrayLike
    y: ArrayLike
    colour: str
    width: float = 2.0
    dashed: bool = False
    label: str = ""
    """Its name in readouts; by default that of the key, or the letter, in its colour."""


@dataclass(frozen=True, eq=False)
class Crowd:
    """Many translucent curves: a row of `y` each, with `x` shared or of the same shape. Hairlines are far faster."""

    x: ArrayLike
    y: ArrayLike
    colour: str
    alpha: float = 0.2
    width: float = 0.0


@dataclass(frozen=True, eq=False)
class Band:
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    colour: str
    alpha: float = 0.2
    label: str = ""
    """Its name in readouts, unless it goes with a line of its colour."""


@dataclass(frozen=True, eq=False)
class Area:
    """The inside of one outline. A hole winds the other way, and is reached and left along the same line."""

    x: ArrayLike
    y: ArrayLike
    colour: str
    alpha: float = 1.0


@dataclass(frozen=True, eq=False)
class Bars:
    """Rectangles. The four edges broadcast against each other."""

    left: ArrayLike
    right: ArrayLike
    bottom: ArrayLike
    top: ArrayLike
    colour: str
    alpha: float = 1.0


@dataclass(frozen=True, eq=False)
class Marks:
    """Symbols, which may overhang the chart's edge. Those whose centre lies outside it are left out."""

    x: ArrayLike
    y: ArrayLike
    colour: str
    shape: Shape = "circle"
    size: float = 0.6
    alpha: float = 1.0
    outline: str | None = None
    letter: str = ""
    data_sized: bool = False
    """`size` is in units of x instead of ems."""
    lift: float = 0.0
    """They are drawn so many ems above their positions."""
    gives_way: bool = False
    """A single mark that moves sideways, rather than cover an earlier one that gives way."""


@dataclass(frozen=True, eq=False)
class Image:
    pixels: Array
    """Rows from the top, of red, green and blue bytes."""
    left: float
    right: float
    bottom: float
    top: float
    smooth: bool = False


@dataclass(frozen=True)
class Text:
    x: float
    y: float
    text: str
    colour: str
    align: Align = "centre"
    size: float = 0.92
    bold: bool = False
    shift: tuple[float, float] = (0.0, 0.0)
    """In ems, to the right and up."""


@dataclass(frozen=True)
class Rule:
    """A line across the chart. Where labels would collide, those of later rules win."""

    value: float
    colour: str
    label: str = ""
    vertical: bool = True
    dashed: bool = True
    optional: bool = False
    """A readout has its label too, so that is drawn only where it is whole and clear of all lines."""


Layer = Line | Crowd | Band | Area | Bars | Marks | Image | Text | Rule


@dataclass(frozen=True)
class Targets:
    """What the pointer can pick: the nearest of some marks or curves, or the bar that it is in. Never drawn."""

    kind: str
    where: Marks | Crowd | Bars
    ids: ArrayLike | None = None
    """What each one stands for; by default its position in `where`."""
    tip: Callable[[int], str] | None = None
    """The tooltip, given the position in `where`."""


@dataclass(frozen=True)
class Key:
    """One entry of a legend."""

    label: str
    colour: str
    shape: Shape | Literal["line", "dashed", "bar"] = "line"
    letter: str = ""
    hidden: bool = False
    """Its curves are hidden for now."""


@dataclass(frozen=True, eq=False)
class Curve:
    """A statistic in a time chart. What is drawn may be a summary, but this knows every step."""

    name: str
    """What it is hidden by."""
    column: str
    """The statistic that says what its axis measures."""
    label: str
    colour: str
    at: Callable[[int], float]
    """NaN where it has no value."""
    aside: Callable[[int], str] = lambda step: ""
    """Read out after the value."""
    letter: str = ""
    """That of its run, in a comparison."""
    hidden: bool = False


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    layers: Sequence[Layer] = ()
    targets: Sequence[Targets] = ()
    """Earlier ones take precedence."""
    title: str = ""
    name: str = ""
    """Reported with pointer events."""
    width: float = 1.0
    height: float = 1.0
    """Shares of the row's width, and of the plot's height (the first chart of a row decides)."""
    bare: bool = False
    """A diagram: no axes are drawn."""
    square: bool = False
    """A unit of x is as long as a unit of y."""
    note: str = ""
    """A few words after the title."""
    still: Sequence[Layer] = ()
    """Drawn under `layers`. The screen keeps their picture for as long as it is given the very same objects."""
    curves: Sequence[Curve] = ()
    """Read out instead of the layers."""
    tells: Callable[[float, float], str] | None = None
    """What is at an x and y, for readouts, where the layers cannot say: in an image, for one."""
    keys: Sequence[Key] = ()
    """What it adds to the plot's legend."""


@dataclass(frozen=True)
class Plot:
    title: str
    rows: Sequence[Sequence[Chart]]
    legend: Sequence[Key] = ()
    note: str = ""
    """A few words beside the title."""
    y_label: str = ""
    """One name for the y axes of all rows."""
    curves: Sequence[Curve] = ()
    """Those that the user may hide or show."""
    summary: str = ""
    """What a view's own curves are, such as "population means". It ends the note, as far as it is true."""

    @property
    def keys(self) -> list[Key]:
        """The whole legend. Of the charts' keys, those of shading come last."""
        more = dict.fromkeys(key for chart in self.charts for key in chart.keys)
        return [*self.legend, *sorted(more, key=lambda key: key.shape == "bar")]

    @property
    def charts(self) -> list[Chart]:
        return [chart for row in self.rows for chart in row]


@dataclass(frozen=True)
class Pointer:
    """Where the pointer is, in the coordinates of the chart named, and what it has picked there."""

    chart: str
    x: float
    y: float
    kind: str = ""
    """That of the picked `Targets`; empty if nothing is picked."""
    id: int = -1
    tip: str = ""
