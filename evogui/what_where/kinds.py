"""What, Where and Both have one colour and one shape each, everywhere. The tuples are indexed by gene."""

from evogui.plots.data import Key, Shape
from evogui.theme import Theme

NAMES = ("What", "Where", "Both")
SHAPES: tuple[Shape, ...] = ("square", "circle", "diamond")


def colours(theme: Theme) -> tuple[str, ...]:
    """Okabe and Ito's. On dark they are a shade lighter, and still three different greys."""
    return ("#f7b52a", "#1a82d0", "#10b283") if theme.dark else ("#e69f00", "#0072b2", "#009e73")


def statistic_colours(theme: Theme) -> dict[str, str]:
    named = list(zip(NAMES, colours(theme), strict=True))
    return {f"{measure}_{name.lower()}": colour for measure in ("error", "units") for name, colour in named}


def unit_ticks(units: int, first: int) -> list[tuple[float, str]]:
    """For an axis that runs from `first` to the number of hidden units."""
    stride = next((units // parts for parts in (3, 4, 2) if units % parts == 0), -(-units // 3))
    return [(count, str(count)) for count in sorted({first, *range(stride, units, stride), units})]


def legend(theme: Theme) -> list[Key]:
    return [Key(*kind) for kind in zip(NAMES, colours(theme), SHAPES, strict=True)]
