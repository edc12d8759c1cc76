"""The few strokes that a plot is made of, which the screen and the figure writer each provide."""

from typing import NamedTuple, Protocol

from evogui.plots.data import Align, Array
from evogui.plots.symbols import Symbol

_SHRINKING = (1, 0.9, 0.8, 0.72)


class Box(NamedTuple):
    """A rectangle of the canvas, whose y runs downwards."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def inset(self, across: float, down: float) -> "Box":
        return Box(self.left + across, self.top + down, self.right - across, self.bottom - down)

    def holds(self, x: float, y: float) -> bool:
        return self.left < x < self.right and self.top < y < self.bottom

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )


class Font(NamedTuple):
    size: float
    bold: bool = False


class Canvas(Protocol):
    """`points` have the shape (figures, corners, 2)."""

    def clip(self, box: Box | None) -> None: ...

    def lines(self, points: Array, colour: str, width: float, alpha: float = 1.0, dashed: bool = False) -> None:
        """A width of 0 is a hairline. NaN leaves a gap."""

    def polygons(self, points: Array, colour: str, alpha: float = 1.0, smooth: bool = True) -> None: ...

    def symbols(self, centres: Array, symbol: Symbol) -> None: ...

    def boxes(self, edges: Array, colour: str, alpha: float = 1.0) -> None:
        """A row of left, top, right and bottom for each."""

    def image(self, pixels: Array, box: Box, smooth: bool) -> None: ...

    def text(
        self, x: float, y: float, text: str, colour: str, font: Font, align: Align = "left", upright: bool = False
    ) -> None:
        """`y` is the middle of a capital letter. Upright text reads upwards and is centred on the point."""

    def text_width(self, text: str, font: Font) -> float: ...


def printable(text: str) -> str:
    """On one line, and without the control characters that SVG forbids."""
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)


def fitting(canvas: Canvas, text: str, font: Font, room: float) -> Font:
    """The largest of a few sizes in which the text is no wider than `room`; or else the smallest."""
    text, sizes = printable(text), (font._replace(size=share * font.size) for share in _SHRINKING)
    for smaller in sizes:
        if canvas.text_width(text, smaller) <= room:
            break
    return smaller


def squeezed(canvas: Canvas, text: str, font: Font, room: float) -> tuple[str, Font]:
    """In smaller type if it is wider than `room`, and only then cut."""
    font = fitting(canvas, text, font, room)
    return shortened(canvas, text, font, room), font


def shortened(canvas: Canvas, text: str, font: Font, room: float) -> str:
    """The text, cut with an ellipsis if it is wider than `room`."""
    text = printable(text)
    width = canvas.text_width(text, font)
    if width <= room:
        return text
    for length in range(min(len(text) - 1, int(len(text) * room / max(width, 1)) + 2), 0, -1):
        cut = text[:length].rstrip() + "…"
        if canvas.text_width(cut, font) <= room:
            return cut
    return ""
