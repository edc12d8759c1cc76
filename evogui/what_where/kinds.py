"""What, Where and Both have one colour and one shape each, everywhere. The tuples are indexed by gene."""

from evogui.plots.data import Key, Shape
from evogui.theme import Theme

NAMES = ("What", "Where", "Both")
SHAPES: tuple[Shape, ...] = ("square", "circle", "diamond")


def colours(theme: Theme) -> tuple[str, ...]:
    return theme.what, theme.where, theme.both


def legend(theme: Theme) -> list[Key]:
    return [Key(*kind) for kind in zip(NAMES, colours(theme), SHAPES, strict=True)]
