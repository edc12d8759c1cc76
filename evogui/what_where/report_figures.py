"""The first paper's figure, and its tables as pictures."""

from collections.abc import Sequence

import numpy as np

from evocore.model.replications import Replication, Replications
from evocore.what_where.claims import BY_MUTATION_RATE, DESIGNS, LEARNING, MODULAR, SHARED, WEIGHTS
from evocore.what_where.published import TABLE_1, TABLE_1_MEANS, TABLE_2, TABLE_COLUMNS, TOTAL_BY_MUTATION_RATE
from evocore.what_where.task import BOTH, CHOICES, INPUTS, PAPER_UNITS, WHAT, WHERE
from evogui.plots.data import Array, Axis, Chart, Crowd, Key, Layer, Line, Marks, Plot, Text
from evogui.plots.scales import round_up
from evogui.plots.sheet import Sheet
from evogui.theme import Theme
from evogui.views.replications import mean_in_band
from evogui.what_where import kinds

_KINDS = ("what", "where", "both")


def figures(replications: Replications, theme: Theme) -> dict[str, Sheet]:
    """By file name."""
    return {
        "what-where-figure-1": _architectures(replications, theme),
        "what-where-evolution": _evolution(replications, theme),
        "what-where-runs": _runs(replications, theme),
    }


def _architectures(replications: Replications, theme: Theme) -> Sheet:
    titles = {
        SHARED: "Hand-made, nonmodular",
        MODULAR: "Hand-made, modular",
        WEIGHTS: "Evolved with its weights",
        LEARNING: "Evolved, weights learned",
    }
    plots = [
        Plot(title, [[_diagram(first, theme)]], note=f"population's error {first.stats['error_total']:.1f}")
        for name, title in titles.items()
        for first in replications[name][:1]
    ]
    title = "Figure 1. Architectures, with the first replication's fittest"
    return Sheet([plots[:2], plots[2:]], theme, title, kinds.legend(theme), size=(760, 480))


def _diagram(replication: Replication, theme: Theme) -> Chart:
    genes = replication.arrays["architecture"][replication.arrays["cost"].argmin()]
    genes = np.concatenate([genes[genes == kind] for kind in (WHAT, BOTH, WHERE)])
    inputs, hidden, colours = np.linspace(0, 1, INPUTS), np.linspace(0.06, 0.94, PAPER_UNITS), kinds.colours(theme)
    links: list[Layer] = [_links(inputs, hidden, 0, theme.muted, 0.12)]
    units: list[Layer] = [Marks(inputs, np.zeros(INPUTS), theme.muted, "square", 0.5)]
    for task, outputs in ((WHAT, np.linspace(0.04, 0.44, CHOICES)), (WHERE, np.linspace(0.56, 0.96, CHOICES))):
        links.append(_links(hidden[(genes == task) | (genes == BOTH)], outputs, 1, colours[task], 0.4))
        units.append(Marks(outputs, np.full(CHOICES, 2), colours[task], kinds.SHAPES[task], 0.7))
        units.append(Text(outputs.mean(), 2.3, kinds.NAMES[task], theme.ink(colours[task]), bold=True))
    for kind, colour in enumerate(colours):
        places = hidden[genes == kind]
        units.append(Marks(places, np.ones(len(places)), colour, kinds.SHAPES[kind], 0.9, outline=theme.surface))
    units.append(Text(0.5, -0.28, "5 × 5 retina", theme.muted))
    return Chart(Axis("", -0.03, 1.03), Axis("", -0.45, 2.5), [*links, *units], bare=True)


def _links(lower: Array, upper: Array, level: int, colour: str, alpha: float) -> Crowd:
    x = np.stack(np.meshgrid(lower, upper), axis=-1).reshape(-1, 2)
    return Crowd(x, np.broadcast_to([level, level + 1], x.shape), colour, alpha)


def _evolution(replications: Replications, theme: Theme) -> Sheet:
    plots = []
    for title, condition, paper in (
        ("Weights evolve (Table 1)", WEIGHTS, TABLE_1_MEANS),
        ("Weights are learned (Table 2)", LEARNING, TABLE_2),
    ):
        steps, charts = replications[condition][0].arrays["steps"], []
        for prefix, label, names in (("error", "Error", _KINDS[:2]), ("units", "Hidden units", _KINDS)):
            layers: list[Layer] = []
            top = float(PAPER_UNITS) if prefix == "units" else 1.0
            for kind, name in enumerate(f"{prefix}_{name}" for name in names):
                curves = np.array([replication.column(name) for replication in replications[condition]])
                colour = kinds.colours(theme)[kind]
                layers += mean_in_band(steps, curves, colour)
                layers.append(Marks(steps[-1:], [paper[name]], colour, kinds.SHAPES[kind], 0.9, outline=theme.text))
                top = max(top, round_up(1.3 * max(curves[:, len(steps) // 50 :].mean(axis=0).max(), paper[name])))
            y = Axis(label, 0, PAPER_UNITS if prefix == "units" else top)
            charts.append([Chart(Axis("Generation", 0, steps[-1], whole=True), y, layers)])
        plots.append(Plot(title, charts))
    legend = [*kinds.legend(theme), Key("lines: ours ± 1 s.d. over runs; symbols: the paper's", theme.muted)]
    return Sheet([plots], theme, "Errors and hidden units over evolution", legend, size=(760, 480))


def _runs(replications: Replications, theme: Theme) -> Sheet:
    def panel(title: str, x: str, y: str, labels: Sequence[str], ours: Sequence[Array], paper: Sequence[Array]) -> Plot:
        layers = [layer for place, values in enumerate(ours) for layer in _swarm(place - 0.17, values, theme.accent)]
        for place, values in enumerate(paper):
            layers += _swarm(place + 0.17, values, theme.selection)
        top = round_up(1.05 * max(values.max() for values in (*ours, *paper)))
        across = Axis(x, -0.6, len(labels) - 0.4, ticks=list(enumerate(labels)))
        return Plot(title, [[Chart(across, Axis(y, 0, top), layers)]])

    units, errors = TABLE_COLUMNS[:3], TABLE_COLUMNS[3:]
    ours, table = [replications.final(WEIGHTS, name) for name in units + errors], list(np.array(TABLE_1).T)
    totals = [np.array([TOTAL_BY_MUTATION_RATE.get(rate, TABLE_1_MEANS["error_total"])]) for rate in BY_MUTATION_RATE]
    plots = [
        panel("Table 1: allocation", "", "Hidden units", ("Where", "What", "Both"), ours[:3], table[:3]),
        panel("Table 1: errors", "", "Error", ("Where", "What", "Total"), ours[3:], table[3:]),
        panel(
            "Architecture mutation",
            "Rate",
            "Total error",
            [f"{100 * rate:g}%" for rate in BY_MUTATION_RATE],
            [replications.final(name, "error_total") for name in BY_MUTATION_RATE.values()],
            totals,
        ),
        panel(
            "Hand-made networks that learn",
            "What / Where units",
            "Total error",
            [f"{what}/{where}" if what else "shared" for what, where in DESIGNS.values()],
            [replications.final(name, "error_total") for name in DESIGNS],
            [],
        ),
    ]
    legend = [Key("ours", theme.accent, "circle"), Key("the paper's", theme.selection, "circle")]
    return Sheet([plots[:2], plots[2:]], theme, "Every replication, with the means", legend, size=(760, 480))


def _swarm(place: float, values: Array, colour: str) -> list[Layer]:
    across = place + (np.arange(len(values)) - (len(values) - 1) / 2) * 0.2 / len(values)
    return [
        Marks(across, values, colour, size=0.45, alpha=0.7),
        Line([place - 0.15, place + 0.15], [values.mean()] * 2, colour),
    ]
