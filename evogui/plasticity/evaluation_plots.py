"""What the evaluation shows: several populations' errors on fresh circles, overlaid."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evocore.plasticity.evaluation import Evaluation
from evocore.plasticity.inspection import Boundary
from evocore.plasticity.task import LATE_YEARS, LIFETIME, PATTERNS_PER_YEAR
from evogui.plasticity.boundary import UNIT_AXIS, square_layers
from evogui.plasticity.truth import lesson_name, truth_keys, truth_layers
from evogui.plots.data import Axis, Bars, Chart, Layer, Line, Plot, Text
from evogui.plots.scales import decades, number, round_up
from evogui.theme import Theme

_LATE = f"ages {LIFETIME - LATE_YEARS + 1} to {LIFETIME}"
_PEAK_ERRORS = 60
_TAIL_ERRORS = np.arange(0, PATTERNS_PER_YEAR + 1, 5)
_RAREST = 1e-5


@dataclass(frozen=True, eq=False)
class Contender:
    name: str
    origin: str
    colour: str
    result: Evaluation | None
    dashed: bool = False


def lesson_plot(boundary: Boundary, theme: Theme) -> Plot:
    settings = boundary.settings
    layers = truth_layers(boundary, theme)
    chart = Chart(UNIT_AXIS, UNIT_AXIS, layers, bare=True, square=True, still=square_layers(theme))
    title = f"{'One' if boundary.movable else 'The'} {lesson_name(settings)}"
    return Plot(title, [[chart]], truth_keys([settings], theme))


def scores_plot(entries: Sequence[Contender], met: str, note: str, theme: Theme) -> Plot:
    """A row for each population, which is also the legend of the other plots."""
    rows = Axis("", len(entries) - 0.5, -0.5)
    names: list[Layer] = []
    origins: list[Layer] = []
    for place, entry in enumerate(entries):
        names.append(Line([0, 0.14], [place, place], entry.colour, 3, entry.dashed))
        names.append(Text(0.18, place, entry.name, theme.text, "left", 1, True))
        origins.append(Text(0, place, entry.origin, theme.muted, "left"))
    charts = [Chart(Axis("", 0, 1), rows, layers, width=1.4, bare=True) for layers in (names, origins)]
    scored = [(place, entry.colour, entry.result) for place, entry in enumerate(entries) if entry.result]
    for title, unit, values in (
        ("Errors a year", "", [result.late_mean for *_, result in scored]),
        ("Years over 100", "%", [100 * result.late_over_100 for *_, result in scored]),
    ):
        layers: list[Layer] = []
        for (place, colour, _), value in zip(scored, values, strict=True):
            layers += [
                Bars(0, value, place - 0.3, place + 0.3, colour),
                Text(value, place, number(value, 2 if unit else 3) + unit, theme.text, "left", 1.2, True, (0.4, 0)),
            ]
        charts.append(Chart(Axis("", 0, 1.7 * max(values, default=0) or 1), rows, layers, title=title, bare=True))
    return Plot(f"On {met}, at {_LATE}", [charts], note=note)


def age_plot(entries: Sequence[Contender]) -> Plot:
    curves = [(entry, entry.result.mean_by_age) for entry in entries if entry.result]
    low, high = decades(max(min((float(mean.min()) for _, mean in curves), default=1), 0.01), 999)
    layers = [
        Line(np.arange(1, LIFETIME + 1), mean, entry.colour, 3, entry.dashed, entry.name) for entry, mean in curves
    ]
    axes = Axis("age in years", 0, LIFETIME), Axis("mean errors a year", min(low, 10), 1.2 * high, log=True)
    return Plot("Learning", [[Chart(*axes, layers)]])


def peak_plot(entries: Sequence[Contender]) -> Plot:
    counts = [(entry, entry.result.late_counts) for entry in entries if entry.result]
    shares = [(entry, 100 * count[: _PEAK_ERRORS + 1] / count.sum()) for entry, count in counts]
    top = round_up(max([1.0, *(float(share.max()) for _, share in shares)]), (1, 2, 5, 10))
    layers = [Line(np.arange(len(share)), share, entry.colour, 3, entry.dashed, entry.name) for entry, share in shares]
    axes = Axis("errors in a year", 0, _PEAK_ERRORS), Axis("% of years", 0, top)
    return Plot("Peak", [[Chart(*axes, layers)]], note=_LATE)


def tail_plot(entries: Sequence[Contender]) -> Plot:
    """The share of years with at least so many errors, which needs no bins."""
    layers, worst = [], 0
    for entry in entries:
        if entry.result:
            at_least = np.cumsum(entry.result.late_counts[::-1])[::-1]
            shares = np.maximum(at_least[_TAIL_ERRORS] / at_least[0], _RAREST / 10)
            worst = max(worst, int(np.count_nonzero(at_least >= _RAREST * at_least[0])))
            layers.append(Line(_TAIL_ERRORS, shares, entry.colour, 3, entry.dashed, entry.name))
    ticks = [(10.0**-power, f"{number(10.0 ** (2 - power))}%") for power in range(0, 5, 2)]
    end = next((end for end in (200, 400, 800) if end > worst > 0), PATTERNS_PER_YEAR)
    axes = Axis("errors in a year", 0, end), Axis("years this bad or worse", _RAREST, 1, True, ticks, reads=_percent)
    return Plot("Tail", [[Chart(*axes, layers)]], note=_LATE)


def _percent(share: float) -> str:
    return "under " * (share < _RAREST) + f"{number(100 * max(share, _RAREST))}%"
