"""What there is to learn, drawn over the unit square: a boundary of any family, a painting, or a table's points."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from evocore.plasticity.inspection import Boundary
from evocore.plasticity.settings import PlasticitySettings
from evocore.plasticity.worlds.dealing import HOLE, SMALLEST_SQUARE
from evocore.plasticity.worlds.painting import Painting
from evogui.plots.data import Array, Crowd, Key, Layer, Line, Marks, Shape
from evogui.theme import Theme
from evogui.views.scene import spread

_ANGLES = np.linspace(0, 2 * np.pi, 73)
_MOST_DRAWN = 500
_SHAPES: tuple[Shape, Shape] = ("square", "circle")
_LONGEST_LABEL = 18
_HATCHED = ("half-plane", "checkerboard", "painted")
"""Their outlines leave it open which side is inside."""
_HATCH_GAP = 0.07
_ALONG = (np.arange(256) + 0.5) / 256


def lesson_name(settings: PlasticitySettings) -> str:
    """What each life meets."""
    return {"painted": "painting", "points": "table"}.get(settings.boundary, settings.boundary)


def truth_keys(worlds: Iterable[PlasticitySettings], theme: Theme) -> list[Key]:
    keys = []
    for settings in worlds:
        if settings.boundary == "points":
            keys += label_keys(settings.points.legend.labels, theme)
        elif settings.boundary in _HATCHED:
            keys.append(Key("truth, hatched inside", theme.text, "dashed"))
        else:
            keys.append(Key(f"true {lesson_name(settings)}", theme.text, "dashed"))
    return list(dict.fromkeys(keys))


def label_keys(labels: tuple[str, str], theme: Theme) -> list[Key]:
    """Of outside and inside."""
    short = [label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…" for label in labels]
    return [Key(*each) for each in zip(short, _label_colours(theme), _SHAPES, strict=True)][::-1]


def _label_colours(theme: Theme) -> tuple[str, str]:
    return theme.series[1], theme.ink(theme.accent)


def labelled_marks(points: Array, inside: Array, theme: Theme, most: int, size: float) -> list[Layer]:
    """Up to `most` of them, with their share of each label, but never none of one."""
    layers: list[Layer] = []
    for label, colour, shape in zip((False, True), _label_colours(theme), _SHAPES, strict=True):
        own = np.flatnonzero(inside == label)
        shown = points[own[spread(len(own), -(-most * len(own) // len(points)))]]
        layers.append(Marks(shown[:, 0], shown[:, 1], colour, shape, size * (1.8 if len(points) < 50 else 1)))
    return layers


def truth_layers(boundary: Boundary, theme: Theme) -> list[Layer]:
    """A point keeps its own label's mark while the labels are swapped."""
    if boundary.settings.boundary == "points":
        table = boundary.settings.points.table
        return labelled_marks(table[:, :2], table[:, 2] > 0, theme, _MOST_DRAWN, 0.3)
    edges = Line(*outline(boundary), theme.text, 1.5, dashed=True)
    if boundary.settings.boundary in _HATCHED:
        return [Crowd(*hatching(boundary), theme.text, 0.35, 0.8), edges]
    return [edges]


def hatching(boundary: Boundary) -> tuple[Array, Array]:
    """The x and y of both ends of slanting strokes over the inside."""
    x, y = np.broadcast_arrays(_ALONG, _ALONG + np.arange(-1, 1, _HATCH_GAP)[:, None])
    inside = (y > 0) & (y < 1) & _is_inside(boundary, x, y.clip(0, _ALONG[-1]))
    strokes, ends = (places.reshape(-1, 2) for places in np.nonzero(np.diff(inside, prepend=False, append=False)))
    ends -= (0, 1)
    return x[strokes, ends], y[strokes, ends]


def _is_inside(boundary: Boundary, x: Array, y: Array) -> Array:
    family, (own_x, own_y, radius) = boundary.settings.boundary, boundary.circle
    inside: Array
    if family == "half-plane":
        inside = np.hypot(x - own_x, y - own_y) < np.hypot(x - 0.5, y - 0.5)
    elif family == "checkerboard":
        side = max(abs(radius), SMALLEST_SQUARE)
        inside = ((x - own_x) // side + (y - own_y) // side) % 2 == 0
    else:
        cells = boundary.settings.painting.inside
        inside = cells[(y * cells.shape[0]).astype(int), (x * cells.shape[1]).astype(int)] != boundary.swapped
    return inside


def outline(boundary: Boundary) -> tuple[Array, Array]:
    """The x and y of the lines between inside and outside, with NaN between the lines."""
    family, (x, y, radius) = boundary.settings.boundary, boundary.circle
    if family == "painted":
        return _edges(boundary.settings.painting)
    if family == "half-plane":
        return _joined(*across_square(np.array([[x - 0.5], [y - 0.5], [(0.5 - x * x - y * y) / 2]]))[:2])
    if family == "checkerboard":
        side = max(abs(radius), SMALLEST_SQUARE)
        upright = [(1, 0, -place) for place in np.arange(x % side, 1, side)]
        level = [(0, 1, -place) for place in np.arange(y % side, 1, side)]
        return _joined(*across_square(np.reshape(upright + level, (-1, 3)).T)[:2])
    radii = abs(radius) * np.array([[1], [HOLE]] if family == "ring" else [[1]])
    return _joined(x + radii * np.cos(_ANGLES), y + radii * np.sin(_ANGLES))


def across_square(lines: Array) -> tuple[Array, Array, Array]:
    """For columns (a, b, c) of lines ax + by + c = 0: the x and y of both ends of those that cross it, and which do."""
    a, b, c = lines[:, :, None].astype(np.float64)
    sides = np.broadcast_to([0.0, 1.0], (len(a), 2))
    with np.errstate(all="ignore"):
        x, y = np.hstack([sides, -(b * sides + c) / a]), np.hstack([-(a * sides + c) / b, sides])
        on_edge, along = (x >= 0) & (x <= 1) & (y >= 0) & (y <= 1), a * y - b * x
    crossing = np.flatnonzero(on_edge.sum(axis=1) >= 2)
    ends = np.stack([np.where(on_edge, way * along, np.inf).argmin(axis=1) for way in (1, -1)], axis=1)[crossing]
    return x[crossing[:, None], ends], y[crossing[:, None], ends], crossing


def _joined(x: Array, y: Array) -> tuple[Array, Array]:
    gaps = np.full((len(x), 1), np.nan)
    return np.hstack([x, gaps]).ravel()[:-1], np.hstack([y, gaps]).ravel()[:-1]


@lru_cache(maxsize=8)
def _edges(painting: Painting) -> tuple[Array, Array]:
    """Each straight stretch is one line, so that its dashes run on."""

    def stretches(cells: Array) -> tuple[Array, Array]:
        steps = np.diff((cells[1:] != cells[:-1]).astype(int), axis=1, prepend=0, append=0)
        rows, columns = (places.reshape(-1, 2) for places in np.nonzero(steps))
        return columns / cells.shape[1], (rows + 1) / len(cells)

    (level_x, level_y), (upright_y, upright_x) = stretches(painting.inside), stretches(painting.inside.T)
    return _joined(np.vstack([level_x, upright_x]), np.vstack([level_y, upright_y]))
