"""Where the parts of a What/Where network are drawn, and the parts that are the same for every network."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from evocore.what_where.shapes import Shapes
from evocore.what_where.task import CHOICES, INPUTS, PAPER_UNITS, SIDE
from evogui.plots.data import Array, Bars, Crowd, Layer
from evogui.theme import Theme
from evogui.what_where import kinds

_EXAMPLE = 3
"""The pattern on a retina at rest."""
_MOST_IN_ROW = 24
_WIDEST_GAP = 4.0


@dataclass(frozen=True)
class Layout:
    """The retina at the bottom, a row of hidden units, then both groups of outputs under pictures of their answers.

    Positions are rows of x and y, in units of about one hidden unit.
    """

    width: float
    height: float
    headroom: float
    """Above the pictures, for the groups' names."""
    units: int

    @property
    def cell(self) -> float:
        return min(0.058 * self.height, 0.8)

    @cached_property
    def cells(self) -> Array:
        row, column = np.divmod(np.arange(INPUTS), SIDE)
        return np.column_stack([self.width / 2 + (column - 2) * self.cell, 0.1 + (SIDE - 0.5 - row) * self.cell])

    @property
    def unit_size(self) -> float:
        return 0.8 if self._rows == 1 else 0.62

    @property
    def thinning(self) -> float:
        """How faint links must be for many to make no darker a web than the paper's network does."""
        return float(min(PAPER_UNITS / self.units, 2.0) ** 0.7)

    @property
    def _rows(self) -> int:
        return -(-self.units // _MOST_IN_ROW)

    @cached_property
    def slots(self) -> Array:
        """The places of hidden units, from the left. Too many for one row are staggered."""
        retina_top = 0.1 + SIDE * self.cell
        y = retina_top + 0.43 * (self.outputs[0, 1] - retina_top)
        reach = min(self.width / 2 - 0.85, _WIDEST_GAP * (self.units - 1) / 2)
        rise = 1.12 * self.unit_size * (np.arange(self.units) % self._rows - (self._rows - 1) / 2)
        return np.column_stack([self.width / 2 + np.linspace(-reach, reach, self.units), y + rise])

    @cached_property
    def outputs(self) -> Array:
        what = np.linspace(0.5, self.width / 2 - 1.1, CHOICES)
        x = np.concatenate([what, self.width - what[::-1]])
        return np.column_stack([x, np.full(len(x), self.height - self.headroom - 1.3)])

    def squares(self, centres: Array, side: Array | float, colour: str, alpha: float = 1.0) -> Bars:
        x, y = centres.T
        return Bars(x - side / 2, x + side / 2, y - side / 2, y + side / 2, colour, alpha)

    def blank_retina(self, theme: Theme) -> list[Layer]:
        centre, half = self.cells[INPUTS // 2], SIDE * self.cell / 2
        starts = np.column_stack([np.linspace(-half, half, SIDE + 1), np.full(SIDE + 1, -half)])
        starts = np.vstack([starts, starts[:, ::-1]])
        ends = starts + 2 * half * np.repeat([[0, 1], [1, 0]], SIDE + 1, axis=0)
        ruling = links(centre + starts, centre + ends, theme.faded(theme.muted, 0.7), 1.0, 1.1)
        return [self.squares(centre[None], 2 * half, theme.surface), ruling]


@lru_cache(maxsize=32)
def layout_for(aspect: float, headroom: float, units: int) -> Layout:
    width = min(max(20.0, 10.5 * aspect), 27.0)
    return Layout(width, min(max(width / aspect, 9.5), 18.0), headroom, units)


def links(starts: Array, ends: Array, colour: str, alpha: float, width: float = 0.0) -> Crowd:
    """Straight lines between rows of positions, which broadcast against each other."""
    pairs = np.stack(np.broadcast_arrays(starts, ends), axis=-1).reshape(-1, 2, 2)
    return Crowd(pairs[:, 0], pairs[:, 1], colour, alpha, width)


@lru_cache(maxsize=32)
def still_layers(layout: Layout, theme: Theme, shapes: Shapes, quiet: bool) -> tuple[Layer, ...]:
    """Every link from the retina, the retina itself, and what each output stands for. `quiet` makes way for more."""
    strength = (0.04 if quiet else 0.11) * min(theme.scale, 1.3) * layout.thinning
    layers: list[Layer] = [
        links(layout.cells[:, None], layout.slots, theme.muted, strength),
        *layout.blank_retina(theme),
    ]
    if not quiet:
        example = shapes.retinas[_EXAMPLE] > 0
        layers.append(layout.squares(layout.cells[example], layout.cell, theme.muted, 0.55))
    row, column = np.divmod(np.arange(CHOICES), 3)
    dot = 0.26
    grid = np.column_stack([(column - 1) * dot, 0.85 + (1 - row) * dot])
    lit = (shapes.grids.reshape(CHOICES, CHOICES) > 0, np.eye(CHOICES, dtype=bool))
    for group, on, colour in zip(np.split(layout.outputs, 2), lit, kinds.colours(theme), strict=False):
        layers.append(layout.squares(group + np.array([0, 0.85]), 3 * dot, theme.faded(colour, 0.17)))
        layers.append(layout.squares((group[:, None] + grid)[on], dot, colour))
    return tuple(layers)
