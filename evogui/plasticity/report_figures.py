"""Bullinaria's Figures 1 to 7. Bands are one standard deviation over the replications."""

from collections.abc import Mapping

import numpy as np

from evocore.model.replications import Replications
from evocore.plasticity.claims import AGE_DEPENDENT, CONSTANT, SINGLE, mean_plasticity
from evocore.plasticity.published import RATES
from evocore.plasticity.task import LIFETIME, PATTERNS_PER_YEAR
from evogui.plots.data import Array, Axis, Band, Bars, Chart, Key, Layer, Line, Plot
from evogui.plots.scales import decades, round_up
from evogui.plots.sheet import Sheet
from evogui.theme import Theme
from evogui.views.replications import mean_in_band

_RATE_NAMES = ("input→hidden", "hidden bias", "hidden→output", "output bias")
_WITH_SINGLE = CONSTANT | {"single rate": SINGLE}
_AGES = np.arange(1, LIFETIME + 1)
_AGE = Axis("Age in years", 0, LIFETIME)
_PEAK_ERRORS = 60
_TAIL_BIN = 40
_WIDE = (760, 330)


def figures(replications: Replications, theme: Theme) -> dict[str, Sheet]:
    pages = (
        _circles(replications, theme),
        _rates(replications, theme),
        _learning(replications, _WITH_SINGLE, theme, "Figure 3. Errors during learning, with constant rates"),
        _distributions(replications, _WITH_SINGLE, theme, "Figure 4. Errors at ages 51–60, with constant rates"),
        _plasticity(replications, theme),
        _learning(replications, AGE_DEPENDENT, theme, "Figure 6. Errors during learning, with s(t)"),
        _distributions(replications, AGE_DEPENDENT, theme, "Figure 7. Errors at ages 51–60, with s(t)"),
    )
    return {f"plasticity-figure-{number}": page for number, page in enumerate(pages, 1)}


def _colours(conditions: Mapping[str, str], theme: Theme) -> dict[str, str]:
    return dict(zip(conditions.values(), (*theme.series, theme.muted), strict=False))


def _legend(conditions: Mapping[str, str], theme: Theme) -> list[Key]:
    return [Key(label, _colours(conditions, theme)[name]) for label, name in conditions.items()]


def _rate_legend(theme: Theme) -> list[Key]:
    return [Key(f"η {name}", colour) for name, colour in zip(_RATE_NAMES, theme.series, strict=True)]


def _stacked(replications: Replications, condition: str, array: str) -> Array:
    return np.array([replication.arrays[array] for replication in replications[condition]])


def _circles(replications: Replications, theme: Theme) -> Sheet:
    unit, x, charts = Axis("", 0, 1, ticks=((0, "0"), (1, "1"))), np.cos(np.linspace(0, np.pi, 100)), []
    square = Bars(0, 1, 0, 1, theme.background)
    for centre_x, centre_y, radius in replications[CONSTANT["G1"]][0].arrays["circle"][:4]:
        across, reach = centre_x + radius * x, radius * np.sqrt(1 - x**2)
        edges = [Line(across, centre_y + side * reach, theme.accent) for side in (1, -1)]
        inside = Band(across, centre_y - reach, centre_y + reach, theme.accent, 0.25)
        charts.append(Chart(unit, unit, [square, inside, *edges], square=True))
    return Sheet([[Plot("", [charts])]], theme, "Figure 1. Four training tasks", size=(760, 260))


def _rates(replications: Replications, theme: Theme) -> Sheet:
    curves = {
        label: np.array([[replication.column(rate) for replication in replications[name]] for rate in RATES])
        for label, name in CONSTANT.items()
    }
    reach = decades(min(each.min() for each in curves.values()), max(each.max() for each in curves.values()), 2)
    plots = []
    for label, name in CONSTANT.items():
        steps = replications[name][0].arrays["steps"]
        layers = [
            layer
            for rate, colour in zip(curves[label], theme.series, strict=True)
            for layer in mean_in_band(steps, rate, colour, log=True)
        ]
        x = Axis("Year" if label == "SS" else "Generation", 0, steps[-1], whole=True)
        plots.append(Plot(label, [[Chart(x, Axis("Learning rate", *reach, log=True), layers)]]))
    title = "Figure 2. Evolution of the constant learning rates"
    return Sheet([plots[:2], plots[2:]], theme, title, _rate_legend(theme), size=(760, 500))


def _learning(replications: Replications, conditions: Mapping[str, str], theme: Theme, title: str) -> Sheet:
    """Figures 3 and 6 share their axes, so that the benefit of s(t) shows."""
    plots = []
    for heading, label, array, power in (
        ("Mean", "Errors a year", "mean_by_age", 1),
        ("Variation between lives", "Standard deviation", "variance_by_age", 0.5),
    ):
        curves = {
            name: np.maximum(_stacked(replications, name, array) ** power, 0.1)
            for name in (*_WITH_SINGLE.values(), *AGE_DEPENDENT.values())
        }
        means = np.array([each.mean(axis=0) for each in curves.values()])
        y = Axis(label, *decades(means.min(), means.max()), log=True)
        colours = _colours(conditions, theme).items()
        layers = [layer for name, colour in colours for layer in mean_in_band(_AGES, curves[name], colour, log=True)]
        plots.append(Plot(heading, [[Chart(_AGE, y, layers)]]))
    return Sheet([plots], theme, title, _legend(conditions, theme), size=_WIDE)


def _distributions(replications: Replications, conditions: Mapping[str, str], theme: Theme, title: str) -> Sheet:
    peaks: list[Layer] = []
    tails: list[Layer] = []
    edges, top = np.arange(0, PATTERNS_PER_YEAR, _TAIL_BIN), 0.0
    for name, colour in _colours(conditions, theme).items():
        counts = _stacked(replications, name, "late_counts")
        percent = 100 * counts / counts.sum(axis=1, keepdims=True)
        peaks.append(Line(np.arange(_PEAK_ERRORS + 1), percent.mean(axis=0)[: _PEAK_ERRORS + 1], colour, 1.8))
        binned = np.add.reduceat(percent.mean(axis=0), edges)
        tails.append(Line(edges + _TAIL_BIN / 2, np.where(binned > 0, binned, np.nan), colour, 1.8))
        top = max(top, percent.mean(axis=0).max())
    peak = Chart(Axis("Errors a year", 0, _PEAK_ERRORS), Axis("% of years", 0, round_up(1.1 * top)), peaks)
    tail = Chart(Axis("Errors a year", 0, PATTERNS_PER_YEAR), Axis("% of years", 1e-4, 100, log=True), tails)
    plots = [Plot("Peak", [[peak]]), Plot("Tail", [[tail]], note=f"in bins of {_TAIL_BIN}")]
    return Sheet([plots], theme, title, _legend(conditions, theme), size=_WIDE)


def _plasticity(replications: Replications, theme: Theme) -> Sheet:
    ages = np.linspace(0, LIFETIME, 4 * LIFETIME + 1)
    scales = {
        name: np.array([mean_plasticity(each, ages) for each in replications[name]]) for name in AGE_DEPENDENT.values()
    }
    colours = _colours(AGE_DEPENDENT, theme).items()
    factors = [layer for name, colour in colours for layer in mean_in_band(ages, scales[name], colour)]
    top = max(1.0, *(float(each.mean(axis=0).max()) for each in scales.values()))

    rates: list[Layer] = []
    values: list[float] = []
    for rate, colour in zip(RATES, theme.series, strict=True):
        actual = replications.final(AGE_DEPENDENT["SS"], rate)[:, None] * scales[AGE_DEPENDENT["SS"]]
        varying, constant = (
            np.exp(np.log(each).mean(axis=0)) for each in (actual, replications.final(CONSTANT["SS"], rate))
        )
        rates += [Line(ages, varying, colour, 1.8), Line([0, LIFETIME], [constant] * 2, colour, 1.3, dashed=True)]
        values += [varying.min(), varying.max(), constant]
    y = Axis("Learning rate", *decades(min(values), max(values), 2), log=True)
    plots = [
        Plot("Scale factor", [[Chart(_AGE, Axis("s(t)", 0, top), factors)]], _legend(AGE_DEPENDENT, theme)),
        Plot("Actual rates under SS", [[Chart(_AGE, y, rates)]], _rate_legend(theme), note="dashed: without s(t)"),
    ]
    return Sheet([plots], theme, "Figure 5. The evolved age-dependent plasticity", size=(760, 350))
