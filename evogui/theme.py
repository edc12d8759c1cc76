"""The colours and sizes shared by the window, its plots and exported figures. No Qt."""

from dataclasses import dataclass, replace
from functools import lru_cache

PROJECTOR_SCALE = 1.6


@dataclass(frozen=True)
class Theme:
    """Colours are hex strings. Those for data come from the Okabe-Ito palette."""

    dark: bool
    background: str
    """Behind and between panels."""
    surface: str
    """A panel."""
    border: str
    grid: str
    text: str
    muted: str
    """Secondary text, still readable on `surface` and `background`."""
    accent: str
    danger: str
    selection: str
    """Whatever belongs to the selected individual."""
    trail: str
    """What a curve looked like earlier in the run."""
    series: tuple[str, ...]
    """Four colours for curves to be told apart."""
    runs: tuple[str, ...]
    """Four colours for compared runs, none of them that of a kind of unit."""
    scale: float = 1.0
    """Type and marks are this many times their usual size."""

    def ink(self, colour: str) -> str:
        """A data colour, made strong enough for text."""
        return mix(colour, self.text, 0.3)

    def line(self, colour: str) -> str:
        """A data colour for thin lines, which a dark panel would swallow."""
        return mix(colour, self.text, 0.2) if self.dark else colour

    def faded(self, colour: str, strength: float) -> str:
        """What the colour looks like on a panel at an opacity of `strength`."""
        return mix(self.surface, colour, strength)


LIGHT = Theme(
    dark=False,
    background="#eef0f3",
    surface="#ffffff",
    border="#d3d8df",
    grid="#e9ecf0",
    text="#1b2230",
    muted="#5b6575",
    accent="#0072b2",
    danger="#b3261e",
    selection="#d55e00",
    trail="#8e5aa8",
    series=("#0072b2", "#d55e00", "#009e73", "#cc79a7"),
    runs=("#d55e00", "#3d4a63", "#cc79a7", "#56b4e9"),
)
DARK = Theme(
    dark=True,
    background="#12151b",
    surface="#1c212a",
    border="#353d4b",
    grid="#29303b",
    text="#e9edf3",
    muted="#9ca7b8",
    accent="#56b4e9",
    danger="#ff8a80",
    selection="#f0e442",
    trail="#e08fc0",
    series=("#56b4e9", "#e69f00", "#009e73", "#cc79a7"),
    runs=("#d55e00", "#dfe5ee", "#cc79a7", "#f0e442"),
)


def theme(dark: bool, projector: bool = False) -> Theme:
    return replace(DARK if dark else LIGHT, scale=PROJECTOR_SCALE if projector else 1.0)


def channels(colour: str) -> tuple[int, ...]:
    """Red, green and blue, each from 0 to 255."""
    return tuple(bytes.fromhex(colour[1:]))


@lru_cache(maxsize=1024)
def mix(first: str, second: str, share: float) -> str:
    """The colour `share` of the way from `first` to `second`."""
    pairs = zip(channels(first), channels(second), strict=True)
    return "#" + bytes(round(start + (end - start) * share) for start, end in pairs).hex()


def readable_on(colour: str) -> str:
    """Black or white, whichever shows better on the colour."""
    red, green, blue = channels(colour)
    return "#000000" if 0.3 * red + 0.59 * green + 0.11 * blue > 140 else "#ffffff"
