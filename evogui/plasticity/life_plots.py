"""What Watch a life shows: the network over its boundary, its place on s(t), and its errors by age."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evocore.kernels.crew import Crew
from evocore.model.experiment import Array
from evocore.plasticity.inspection import Circle, Individual, Life, layers_of
from evocore.plasticity.task import LATE_YEARS, LIFETIME, PATTERNS_PER_YEAR
from evogui.plasticity.boundary import boundary_chart, boundary_legend
from evogui.plasticity.network import sign_keys, with_unit_lines
from evogui.plasticity.truth import lesson_name, outline
from evogui.plots.data import Axis, Chart, Crowd, Key, Layer, Line, Marks, Plot, Rule, Targets
from evogui.plots.scales import decades, number
from evogui.theme import Theme

OTHER_LIVES = 32
NAMES = ("its own", "yours")
_RIM = np.linspace(0, 2 * np.pi, 65)
_ERROR_TICKS = [(count + 1, f"{count:,}") for count in (0, 10, 100, 1000)]


@dataclass(frozen=True, eq=False)
class Trial:
    """An individual's life and, once they are known, its errors in other lives."""

    individual: Individual
    life: Life
    others: Array | None = None


def trials(individual: Individual, crew: Crew) -> Iterator[Trial]:
    """The life first, since it takes far less time than the others."""
    trial = Trial(individual, individual.replay(crew))
    yield trial
    yield replace(trial, others=individual.other_lives(OTHER_LIVES, crew=crew))


def colours(theme: Theme) -> tuple[str, str]:
    """Of what evolution found, and of what the user tries."""
    return theme.selection, theme.accent


def square_plot(
    title: str, life: Life, age: int, theme: Theme, handles: Circle | None = None, lines: bool = False
) -> Plot:
    """The network at `age`, and the mistakes of the year that brought it there. `handles` is a circle to drag."""
    age = min(age, life.years)
    mistakes = life.mistakes[age - 1] if age else np.empty((0, 2))
    size = 0.75 if len(mistakes) < 60 else 0.5 if len(mistakes) < 300 else 0.35
    layers: list[Layer] = [Marks(mistakes[:, 0], mistakes[:, 1], theme.danger, "cross", size)]
    truth, targets, former = life.boundaries[age], list[Targets](), []
    name = lesson_name(truth.settings)
    before = life.boundaries[max((change for change in life.changes if change < age), default=age)]
    if before.movable and before != truth:
        layers.append(Line(*outline(before), theme.faded(theme.text, 0.45), 1.2))
        former = [Key("before", theme.faded(theme.text, 0.45))]
    if handles:
        truth = truth._replace(circle=handles)
        grips, targets = _handles(handles, name, theme)
        layers += grips
    chart = replace(boundary_chart(life.weights[age], truth, theme, layers), targets=targets)
    if lines:
        chart = with_unit_lines(chart, *layers_of(life.weights[age], life.units), truth.settings.origin, theme)
    if life.diverged_in and age >= life.diverged_in:
        verdict = f"diverged in year {life.diverged_in}"
    else:
        verdict = f"{len(mistakes):,} of {PATTERNS_PER_YEAR:,} wrong" if age else "newborn"
    chart = replace(chart, name="square", title=f"Age {age}: {verdict}", note="labels swapped" * truth.swapped)
    legend = [*boundary_legend([truth.settings], theme), *former, Key("mistake", theme.danger, "cross")]
    return Plot(title, [[chart]], legend + sign_keys(theme) * lines, f"drag the {name}" if handles else "")


def _handles(circle: Circle, name: str, theme: Theme) -> tuple[list[Layer], list[Targets]]:
    """A half-plane has no size, and a checkerboard's is held by the next corner."""
    centre = Marks(circle.x, circle.y, theme.surface, size=0.8, outline=theme.text)
    moving = Targets("centre", centre, tip=lambda _: f"Drag to move the {name}.")
    if name == "half-plane":
        return [centre], [moving]
    way = 1 if circle.x < 0.5 else -1
    corner = Marks(circle.x + way * circle.radius, circle.y, theme.surface, "square", 0.7, outline=theme.text)
    rim = Crowd(circle.x + circle.radius * np.cos(_RIM), circle.y + circle.radius * np.sin(_RIM), "")
    sizing = Targets("rim", corner if name == "checkerboard" else rim, tip=lambda _: f"Drag to resize the {name}.")
    return [centre, corner] if name == "checkerboard" else [centre], [moving, sizing]


def plasticity_axis(evolved: Individual, tried: Individual) -> Axis:
    """Logarithmic, with room to drag β both ways."""
    low, high = decades(min(evolved.beta / 3, tried.beta, 0.01), max(evolved.beta, tried.beta, 3))
    return Axis("s(t)", low, high, log=True)


def plasticity_plot(evolved: Individual, tried: Individual, y: Axis, age: int, years: int, theme: Theme) -> Plot:
    differs = (evolved.beta, evolved.tau) != (tried.beta, tried.tau)
    ages, now = np.linspace(0, years, 121), max(age - 1, 0)
    shown = list(zip((evolved, tried)[: 1 + differs], colours(theme), strict=False))
    colour = shown[-1][1]
    layers: list[Layer] = [Rule(1, theme.muted, vertical=False), Rule(now, theme.muted, dashed=False)]
    layers += [Line(ages, each.plasticity(ages), its, 3) for each, its in shown]
    layers += [Marks(now, each.plasticity([now]), its, size=0.9, outline=theme.surface) for each, its in shown]
    tau = Marks(min(tried.tau, years), y.high, colour, size=1.5, letter="τ", gives_way=True)
    beta = Marks(years, min(max(tried.beta, y.low), y.high), colour, size=1.5, letter="β")
    layers += [Rule(tried.tau, colour), Rule(tried.beta, colour, vertical=False), tau, beta]
    targets = [
        Targets("beta", beta, tip=lambda _: "β, where s(t) ends up. Drag it up or down."),
        Targets("tau", tau, tip=lambda _: "τ, the years that s(t) takes to get most of the way. Drag it sideways."),
    ]
    chart = Chart(Axis("", 0, years, whole=True), y, layers, targets, name="plasticity")
    share = number(float(tried.plasticity([now])[0]), 2)
    return Plot("Plasticity", [[chart]], note=f"learning at {share} × its first rates · drag β or τ")


def errors_plot(shown: Sequence[Trial], age: int, theme: Theme, names: tuple[str, str] = NAMES) -> Plot:
    """The evolved life, and the tried one if there is one."""
    years = shown[0].life.years
    layers: list[Layer] = [Rule(age, theme.muted, dashed=False)]
    legend, late = [], []
    for trial, colour, name in zip(shown, colours(theme), names, strict=False):
        ages, heights = np.arange(1, years + 1), trial.life.errors + 1.0
        layers += [Line(ages, heights, theme.faded(colour, 0.3)), Line(ages[:age], heights[:age], colour, 3)]
        if trial.others is not None:
            layers.append(Line(ages[:LIFETIME], trial.others.mean(axis=0) + 1, colour, 1.5, dashed=True))
            late.append(f"{name} {number(float(trial.others[:, -LATE_YEARS:].mean()))}")
        layers.append(Marks(ages[age - 1 : age], heights[age - 1 : age], colour, size=0.9, outline=theme.surface))
        legend.append(Key(name, colour))
    changes = shown[-1].life.changes
    layers += [Rule(change, theme.trail, "change" * (len(changes) == 1)) for change in changes]
    legend += [Key("a change of the world", theme.trail, "dashed")] * (len(changes) > 1)
    lived = shown[0].individual.age
    if lived < years:
        layers.append(Rule(lived, theme.muted, "its age in the run"))
    note = f"dashed, ages {LIFETIME - LATE_YEARS + 1}–{LIFETIME}: {', '.join(late)}" if late else ""
    legend.append(Key(f"mean of {OTHER_LIVES} other lives", theme.muted, "dashed"))
    y = Axis("errors a year", 1, 1500, log=True, ticks=_ERROR_TICKS, reads=lambda height: number(height - 1))
    return Plot("Errors", [[Chart(Axis("age in years", 0, years, whole=True), y, layers, name="errors")]], legend, note)
