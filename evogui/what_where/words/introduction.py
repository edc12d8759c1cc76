"""What/Where in a few lines and a sketch, for the first launch."""

import numpy as np

from evocore.what_where.task import BOTH, WHAT, WHERE
from evogui.plots.data import Array, Axis, Bars, Chart, Crowd, Layer, Marks, Plot, Text
from evogui.services.descriptor import Introduction
from evogui.theme import Theme
from evogui.what_where import kinds

_SHAPE = np.array([[1, 1, 1], [0, 1, 0], [0, 1, 0]])
_UNITS = np.array([WHAT, WHAT, WHAT, BOTH, BOTH, WHERE, WHERE])
_HIDDEN_X, _ANSWER_X = 6.0, 12.0


def _grid(cells: Array, x: float, y: float, side: float, colour: str, theme: Theme) -> list[Layer]:
    """Square, with its middle at `x`, `y`."""
    rows, columns = np.indices(cells.shape) - (len(cells) - 1) / 2
    across, up, half = x + side * columns, y - side * rows, 0.45 * side
    return [
        Bars(across[where] - half, across[where] + half, up[where] - half, up[where] + half, fill)
        for where, fill in ((cells == 0, theme.faded(theme.muted, 0.18)), (cells == 1, colour))
    ]


def _links(left: float, left_ys: Array | float, right: float, right_ys: Array | float, colour: str) -> Crowd:
    return Crowd([left, right], np.column_stack(np.broadcast_arrays(left_ys, right_ys)), colour, 0.75, 1.6)


def _sketch(theme: Theme) -> Plot:
    colours, heights = kinds.colours(theme), np.linspace(2.7, -2.7, len(_UNITS))
    answers = {WHAT: (1.9, _SHAPE, "What is it?"), WHERE: (-1.9, np.diag([1, 0, 0]), "Where is it?")}
    layers: list[Layer] = [
        *_grid(np.pad(_SHAPE, (0, 2)), 0, 0, 0.8, theme.text, theme),
        _links(2.2, 0, _HIDDEN_X, heights, theme.faded(theme.muted, 0.6)),
        Text(0, -3.7, "retina", theme.muted),
        Text(_HIDDEN_X, -3.7, "hidden units", theme.muted),
        Text(_ANSWER_X, -3.7, "answers", theme.muted),
    ]
    for task, (y, cells, question) in answers.items():
        for kind in (task, BOTH):
            layers.append(_links(_HIDDEN_X, heights[kind == _UNITS], _ANSWER_X - 1.3, y, colours[kind]))
        layers += _grid(cells, _ANSWER_X, y, 0.75, colours[task], theme)
        layers.append(Text(_ANSWER_X + 1.5, y, question, theme.ink(colours[task]), "left", 1.15, True))
    for kind, (colour, shape) in enumerate(zip(colours, kinds.SHAPES, strict=True)):
        layers.append(Marks(_HIDDEN_X, heights[kind == _UNITS], colour, shape, 0.7, data_sized=True))
    chart = Chart(Axis("", -2.5, 17.5), Axis("", -4.2, 3.4), layers, bare=True, square=True)
    return Plot("One network, two tasks", [[chart]], kinds.legend(theme))


INTRODUCTION = Introduction(
    "Should two skills share their neurons?",
    "Each network sees one of nine shapes at one of nine places, and must say what it is and where. Its genes give "
    "each hidden unit to one task or to both. The networks that err least become parents. Will modules evolve?",
    _sketch,
)
