"""The views of the plasticity experiment."""

from dataclasses import replace

import numpy as np

from evocore.model.frame import Frame
from evocore.plasticity.inspection import Boundary
from evocore.plasticity.published import PAPER
from evocore.plasticity.settings import PlasticitySettings
from evocore.plasticity.task import BETA, LIFETIME, NOT_LIVED, PATTERNS_PER_YEAR, TAU
from evogui.plasticity.boundary import boundary_chart, boundary_legend
from evogui.plasticity.network import network_view
from evogui.plasticity.size import size_view
from evogui.plasticity.words import explanations
from evogui.plots.data import Array, Axis, Band, Chart, Key, Layer, Line, Marks, Plot, Rule, Shape
from evogui.plots.scales import number, ticks
from evogui.views.buckets import recent_high
from evogui.views.histogram import Histogram, count_label, diverged_note, histogram_chart
from evogui.views.population import population_view
from evogui.views.s_curves import s_chart, s_legend, s_note
from evogui.views.scene import LETTERS, Scene, View, notes, spread
from evogui.views.time_charts import Series, linear_axis, log_axis, published_marks, series_keys, time_chart, time_rows

_BINS = 40
_TAIL = 800
_MOST_SORTED = 1000
_AGES = np.arange(1, LIFETIME + 1)
_RATES: dict[str, tuple[str, Shape]] = {
    "eta_ih": ("input→hidden", "circle"),
    "eta_hb": ("hidden bias", "square"),
    "eta_ho": ("hidden→output", "diamond"),
    "eta_ob": ("output bias", "triangle"),
}


def _limit(scene: Scene, column: str, times: float, rungs: tuple[int, ...]) -> int:
    """The first of some numbers of errors that is so many times a statistic."""
    wanted = times * max(recent_high(frame, column) for frame in scene.frames)
    return next((rung for rung in rungs if rung >= wanted), PATTERNS_PER_YEAR)


def _changes_of_world(scene: Scene[PlasticitySettings]) -> list[Layer]:
    ages = {frame.settings_behind().change_age for frame in scene.frames} - {0}
    return [Rule(age, scene.theme.muted, "change") for age in sorted(ages)]


def plasticity_view(scene: Scene[PlasticitySettings]) -> Plot:
    chart = s_chart(scene, (BETA, TAU), LIFETIME, "age t in years")
    y = replace(chart.y, label="s(t), the factor on all rates")
    chart = replace(chart, y=y, layers=[*_changes_of_world(scene), *chart.layers])
    return Plot("Plasticity by age", [[chart]], s_legend(scene), s_note(scene))


def rates_view(scene: Scene[PlasticitySettings]) -> Plot:
    theme, paper = scene.theme, published_marks(scene, PAPER)
    series = [
        Series(column, label, colour, shape)
        for (column, (label, shape)), colour in zip(_RATES.items(), theme.series, strict=True)
    ]
    if all(frame.settings.single_rate for frame in scene.frames):
        series = [series[0]._replace(label="the single rate")]
    y = log_axis(scene, "", list(_RATES))
    if scene.comparing:
        charts = [replace(time_chart(scene, [each], y, paper, each is series[0]), title=each.label) for each in series]
        rows, legend, note = time_rows(charts, min(len(charts), 2)), [], ""
    else:
        rows, legend, note = [[time_chart(scene, series, y, paper)]], series_keys(series), _stage(scene.frame)
    return Plot("Learning rates", rows, legend, note, "rate η at birth", summary="geometric means")


def _stage(frame: Frame[PlasticitySettings]) -> str:
    scheme, stats = frame.settings.scheme, frame.stats
    window = f", judged on {stats['window']:.0f} years" * (stats["window"] > 1)
    return f"stage {stats['stage']:.0f}{window}" if scheme in ("g1g1", "g1g2") else ""


def histograms_view(scene: Scene) -> Plot:
    theme, charts = scene.theme, []
    for name, limit in (
        ("peak", _limit(scene, "error_median", 4, (40, 80, 200, 400, 800))),
        ("tail", _TAIL),
    ):
        histograms = [Histogram(frame.state["errors"], frame.state["diverged"], limit, _BINS) for frame in scene.frames]
        chart = histogram_chart(scene, histograms, theme.accent, "errors in the last year", name, log=name == "tail")
        if name == "peak":
            # Room under the title for the mark on a bar that holds everyone.
            chart = replace(chart, y=replace(chart.y, high=1.2 * chart.y.high, ticks=ticks(chart.y, 4)))
            note = "median " + " / ".join(number(frame.stats["error_median"]) for frame in scene.frames)
        else:
            note = " / ".join(f"{frame.stats['over_100']:.1%}" for frame in scene.frames) + " > 100"
        charts.append(replace(chart, title=name.capitalize(), note=note))
    legend = [] if scene.comparing else [Key("selected", theme.selection, "pointer")]
    if scene.room[1] > 27 and scene.room[0] < 2.2 * scene.room[1]:
        rows = [[replace(charts[0], x=replace(charts[0].x, label=""))], charts[1:]]
    else:
        rows = [charts]
    return Plot("Error histograms", rows, legend, diverged_note(scene), count_label(scene))


def errors_by_age(frame: Frame) -> tuple[Array, Array, Array]:
    """At each age the mean, and the errors that a tenth and nine tenths stay under. NaN if nobody is that old."""
    table = frame.state["errors_by_age"]
    young = np.count_nonzero(table == NOT_LIVED, axis=0)
    lived = np.where(young < len(table), len(table) - young, np.nan)
    means = (table.sum(axis=0, dtype=np.int32) - NOT_LIVED * young) / lived
    ordered = np.sort(table[spread(len(table), _MOST_SORTED)].T.astype(np.int32, order="C"))
    first = np.count_nonzero(ordered == NOT_LIVED, axis=1)
    places = (first + np.array([[0.1], [0.9]]) * (ordered.shape[1] - 1 - first)).round().astype(int)
    low, high = np.where(first < ordered.shape[1], ordered[_AGES - 1, places.clip(max=ordered.shape[1] - 1)], np.nan)
    return means, low, high


def life_view(scene: Scene[PlasticitySettings]) -> Plot:
    theme, layers = scene.theme, _changes_of_world(scene)
    truths = boundary_legend([frame.settings_behind() for frame in scene.frames], theme)
    squares = []
    for run, frame in enumerate(scene.frames):
        colour, individual = theme.runs[run] if scene.comparing else theme.muted, scene.individual(run)
        means, low, high = errors_by_age(frame)
        layers += [Band(_AGES, low, high, colour, 0.12 if scene.comparing else 0.2), Line(_AGES, means, colour, 2.4)]
        if scene.comparing:
            layers.append(Marks(_AGES[8 + 7 * run], means[8 + 7 * run], colour, size=1.15, letter=LETTERS[run]))
        square = boundary_chart(frame.state["weights"][individual], Boundary.of(frame, individual), theme)
        errors, age, lost = (frame.state[name][individual] for name in ("errors", "age", "diverged"))
        count = f"{errors} error{'s' * int(errors != 1)}"
        result = "diverged" if lost else count if scene.comparing else f"{count} at age {age}"
        squares.append(replace(square, title=LETTERS[run] * scene.comparing, note=result))
    y = Axis("errors a year", 0, _limit(scene, "error_mean", 10, (300, 600)), root=True)
    curves = Chart(
        Axis("age in years", 0, LIFETIME),
        y,
        layers,
        name="ages",
        width=max(1.5, scene.room[0] / max(scene.room[1] - 6, 1) - 1),
    )
    if scene.comparing:
        return Plot("Errors by age", [[replace(curves, width=2.5), *squares]], truths, "mean and middle 80%")
    own = scene.frame.state["errors_by_age"][scene.selected]
    layers.append(Line(_AGES, np.where(own == NOT_LIVED, np.nan, own), theme.selection, 1.6))
    age = min(int(scene.frame.state["age"][scene.selected]), LIFETIME)
    layers.append(Marks(age, min(own[age - 1], y.high), theme.selection))
    legend = [
        Key("mean", theme.muted),
        Key("middle 80%", theme.faded(theme.muted, 0.25), "bar"),
        Key("selected", theme.selection),
        *truths,
    ]
    note = notes(f"selected: {scene.who()}", "counted while it learns")
    return Plot("Errors by age", [[curves, *squares]], legend, note)


def history_view(scene: Scene[PlasticitySettings]) -> Plot:
    theme = scene.theme
    series = [Series("error_mean", "mean", theme.accent), Series("error_median", "median", theme.muted, "square")]
    series = series[:1] if scene.comparing else series
    chart = time_chart(scene, series, linear_axis(scene, "errors in the last year", ["error_mean", "error_median"]))
    legend = [] if scene.comparing else series_keys(series)
    return Plot(
        "Evolution",
        [[chart]],
        legend,
        notes(diverged_note(scene), _stage(scene.frame) * (not scene.comparing)),
        summary="population mean" * scene.comparing,
    )


VIEWS: tuple[View[PlasticitySettings], ...] = (
    View("size", "Size", size_view, 5, lambda settings: settings.evolve_size, explanation=explanations.SIZE),
    View(
        "plasticity",
        "Plasticity by age",
        plasticity_view,
        4,
        lambda each: each.age_dependent or not each.evolve_size,
        explanation=explanations.PLASTICITY,
    ),
    View("rates", "Learning rates", rates_view, 2, explanation=explanations.RATES),
    View("histograms", "Error histograms", histograms_view, 3, explanation=explanations.HISTOGRAMS),
    View("life", "Errors by age", life_view, 1, explanation=explanations.LIFE),
    View("history", "Evolution", history_view, 0, explanation=explanations.HISTORY),
    View("population", "Population", population_view, 0, explanation=explanations.POPULATION),
    View("network", "Network", network_view, 0, side_by_side=True, explanation=explanations.NETWORK),
)
