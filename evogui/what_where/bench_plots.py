"""What the design bench shows: each design's units, the learning curves and who is ahead."""

from collections.abc import Sequence

import numpy as np

from evocore.model.experiment import Array
from evocore.what_where.race import Standings
from evocore.what_where.task import BOTH, WHAT, WHERE
from evogui.plots.data import Axis, Bars, Chart, Crowd, Key, Layer, Line, Marks, Plot, Targets, Text
from evogui.plots.scales import round_up
from evogui.theme import Theme
from evogui.tools.page import invitation
from evogui.what_where import kinds

LETTERS = "ABCD"
_SEEDS_DRAWN = 16
_CURVE_TOP = 45  # Just above the error of outputs that all stay at 0.


def design_name(number: int, design: Array) -> str:
    counts = np.bincount(design, minlength=3).tolist()
    parts = [f"{count} {name}" for name, count in zip(kinds.NAMES, counts, strict=True) if count]
    return f"{LETTERS[number]}: " + ("all Both (shared)" if counts[BOTH] == len(design) else ", ".join(parts))


def design_keys(designs: Sequence[Array], theme: Theme) -> list[Key]:
    return [Key(design_name(number, design), theme.runs[number]) for number, design in enumerate(designs)]


def design_plot(number: int, design: Array, theme: Theme) -> Plot:
    """A strip of units."""
    layers: list[Layer] = [Marks(-1.3, 0, theme.runs[number], "square", 0.8, letter=LETTERS[number], data_sized=True)]
    for kind, colour in enumerate(kinds.colours(theme)):
        units = np.flatnonzero(design == kind)
        layers.append(Marks(units, 0, colour, kinds.SHAPES[kind], 0.8, data_sized=True))
    units = np.arange(len(design))
    targets = Targets(
        "unit",
        Bars(units - 0.5, units + 0.5, -0.5, 0.5, ""),
        tip=lambda unit: f"Unit {unit + 1} feeds {kinds.NAMES[design[unit]]}. Click to change it, or drag to paint.",
    )
    axes = Axis("", -1.8, len(design) - 0.5), Axis("", -0.45, 0.45)
    return Plot("", [[Chart(*axes, layers, [targets], name="design", bare=True, square=True)]])


def curves_plot(standings: Standings | None, epochs: int, theme: Theme) -> Plot:
    if standings is None:
        return invitation("Learning", "Which design will learn best?", "Click units to change them, then Race.", theme)
    charts, x = [], Axis("epoch", 0, max(epochs, 1), whole=True)
    for task, width in ((WHAT, 3), (WHERE, 2)):
        y = Axis("error" if task == WHAT else "", 0, _CURVE_TOP)
        charts.append(Chart(x, y, _curves(standings, task, theme), title=kinds.NAMES[task], width=width))
    return Plot("Learning", [charts], note=f"each seed faint, the mean of {standings.errors.shape[1]} bold")


def _curves(standings: Standings, task: int, theme: Theme) -> list[Layer]:
    seeds: list[Layer] = []
    means: list[Layer] = []
    letters: list[Layer] = []
    for number, (errors, colour) in enumerate(zip(standings.errors[..., task], theme.runs, strict=False)):
        mean, at = errors.mean(axis=0), max(len(standings.epochs) - 1 - 9 * number, 0)
        seeds.append(Crowd(standings.epochs, errors[:_SEEDS_DRAWN], colour, 0.3))
        means.append(Line(standings.epochs, mean, colour, 3))
        letters.append(Marks(standings.epochs[at], mean[at], colour, "square", 1.2, letter=LETTERS[number]))
    return seeds + means + letters


def standings_plot(count: int, standings: Standings | None, theme: Theme) -> Plot:
    """A bar for each design's mean total error, and a dot for each of its seeds."""
    layers: list[Layer] = []
    top, note, label, ticks = 20.0, "", "design", list(LETTERS[:count])
    if standings:
        totals = standings.errors[:, :, -1].sum(axis=-1)
        seeds = totals.shape[1]
        top, note = round_up(max(1.3 * float(totals.max()), 5), (1, 2, 3, 5, 10)), f"epoch {standings.epochs[-1]:,}"
        spread = 0.44 * ((np.arange(seeds) + 0.5) / seeds - 0.5)
        for number, (errors, colour) in enumerate(zip(totals, theme.runs, strict=False)):
            layers += [
                Bars(number - 0.36, number + 0.36, 0, errors.mean(), colour, 0.45),
                Marks(number + spread, errors, colour, size=0.5 if seeds <= _SEEDS_DRAWN else 0.25),
                Text(number, errors.max(), f"{errors.mean():.1f}", theme.text, size=1.2, bold=True, shift=(0, 1.1)),
            ]
        if count > 1:
            label, ticks = f"seeds won, of {seeds}", [f"{LETTERS[k]}: {won}" for k, won in enumerate(standings.wins())]
    x = Axis(label, -0.6, count - 0.4, ticks=list(enumerate(ticks)))
    return Plot("Total error", [[Chart(x, Axis("", 0, top), layers)]], note=note)
