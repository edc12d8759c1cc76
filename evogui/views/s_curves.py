"""s(t), the factor on the learning rates at each age, for whichever experiment evolves it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evocore.model.frame import Frame
from evocore.model.genes import plasticity_curves
from evogui.plots.data import Array, Axis, Chart, Crowd, Key, Layer, Line, Marks, Targets, Text
from evogui.plots.scales import number, round_up
from evogui.views.buckets import recent_high
from evogui.views.scene import INDIVIDUAL, LETTERS, Scene, notes, spread

MOST_CURVES = 300
_TRAIL = 12
# Shares of a life, closest at birth, where the curves bend most.
_FINE, _COARSE = (np.linspace(0, 1, count) ** 2.2 for count in (56, 30))


def s_legend(scene: Scene) -> list[Key]:
    theme = scene.theme
    if scene.comparing or not _evolves(scene.frame):
        return []
    return [
        Key("mean", theme.ink(theme.accent)),
        Key("earlier means", theme.trail),
        Key("individuals", theme.faded(theme.accent, 0.35)),
        Key("selected", theme.selection),
    ]


def s_note(scene: Scene) -> str:
    if scene.comparing or not _evolves(scene.frame):
        return ""
    stats, count = scene.frame.stats, len(scene.frame.ranking)
    sampled = f"{MOST_CURVES} of {count:,} drawn" * (count > MOST_CURVES)
    return notes(f"β = {number(stats['beta'], 2)}, τ = {number(stats['tau'], 2)}", sampled)


def s_chart(scene: Scene, genes: Sequence[int], lifetime: float, age_name: str) -> Chart:
    """`genes` are the columns of β and τ in the state's genes. The mean is the curve of their geometric means."""
    theme, frame, ages = scene.theme, scene.frame, lifetime * _FINE
    x, y = Axis(age_name, 0, lifetime), Axis("s(t)", 0, _top(scene, genes, lifetime))
    if scene.comparing:
        return Chart(x, y, _overlaid(scene, genes, lifetime), name="plasticity")
    mean = Line(ages, _mean_curves(frame, [frame.step], ages)[0], theme.ink(theme.accent), 3.8)
    if not _evolves(frame):
        lines = [
            Text(lifetime / 2, 0.56, "Age-dependent plasticity is off:", theme.text, bold=True),
            Text(lifetime / 2, 0.56, "the rates stay the same for life", theme.muted, shift=(0, -1.5)),
        ]
        return Chart(x, y, [mean, *lines], name="plasticity")
    shown = frame.ranking[spread(len(frame.ranking), MOST_CURVES)]
    crowd = _crowd(frame, shown, genes, lifetime, theme.accent)
    selected = Line(ages, _curves(frame, [scene.selected], genes, ages)[0], theme.selection, 1.8)

    def describe(curve: int) -> str:
        beta, tau = (10 ** frame.state["genes"][shown[curve], genes]).tolist()
        return f"β = {number(beta)}, τ = {number(tau)}"

    layers = [crowd, *_trail(scene, lifetime * _COARSE), selected, mean]
    return Chart(x, y, layers, [Targets(INDIVIDUAL, crowd, shown, describe)], name="plasticity")


def trail_steps(step: int) -> list[int]:
    """Earlier steps at a round spacing, so that the trail grows instead of crawling."""
    return list(range(0, step, 1 << (step // _TRAIL).bit_length()))


def _evolves(frame: Frame) -> bool:
    """A run without s(t) holds both of its genes at exactly 1."""
    return (frame.stats["beta"], frame.stats["tau"]) != (1, 1)


def _curves(frame: Frame, individuals: Sequence[int] | Array, genes: Sequence[int], ages: Array) -> Array:
    beta, tau = 10 ** frame.state["genes"][individuals][:, genes].T
    return plasticity_curves(beta, tau, ages)


def _mean_curves(frame: Frame, steps: list[int], ages: Array) -> Array:
    return plasticity_curves(frame.column("beta")[steps], frame.column("tau")[steps], ages)


def _crowd(frame: Frame, shown: Array, genes: Sequence[int], lifetime: float, colour: str) -> Crowd:
    """The more curves there are, the fainter each."""
    ages, alpha = lifetime * _COARSE, min(round(1.8 * len(shown) ** -0.5, 2), 0.6)
    return Crowd(ages, _curves(frame, shown, genes, ages), colour, alpha)


def _top(scene: Scene, genes: Sequence[int], lifetime: float) -> float:
    """Just over 1, unless the mean curve has lately been rising, or a quarter of the curves rise now."""
    end = max(plasticity_curves(recent_high(each, "beta"), each.stats["tau"], lifetime).item() for each in scene.frames)
    many_rise = any((each.state["genes"][:, genes[0]] > 0).mean() >= 0.25 for each in scene.frames if _evolves(each))
    return round_up(1.6 * max(end, 1), (1, 2, 5, 10)) if end > 1 or many_rise else 1.04


def _trail(scene: Scene, ages: Array) -> list[Layer]:
    """The older, the paler and thinner."""
    frame, theme, steps = scene.frame, scene.theme, trail_steps(scene.frame.step)
    shares = [round(step / frame.step, 1) for step in steps]
    lines = [
        Line(ages, curve, theme.faded(theme.trail, 0.35 + 0.65 * share), 1.2 + 0.6 * share)
        for curve, share in zip(_mean_curves(frame, steps, ages), shares, strict=True)
    ]
    # Readouts give the first and the latest.
    return [
        replace(line, label=f"mean, {frame.step_name} {step:,}") if step in (0, steps[-1]) or share == 1 else line
        for line, step, share in zip(lines, steps, shares, strict=True)
    ]


def _overlaid(scene: Scene, genes: Sequence[int], lifetime: float) -> list[Layer]:
    crowds: list[Layer] = []
    means: list[Layer] = []
    letters: list[Layer] = []
    ages = lifetime * _FINE
    for run, (frame, colour) in enumerate(zip(scene.frames, scene.theme.runs, strict=False)):
        if _evolves(frame):
            shown = frame.ranking[spread(len(frame.ranking), MOST_CURVES // len(scene.frames))]
            crowds.append(replace(_crowd(frame, shown, genes, lifetime, colour), alpha=0.1))
        mean, at = _mean_curves(frame, [frame.step], ages)[0], 17 + 7 * run
        means.append(Line(ages, mean, colour, 3.4))
        letters.append(Marks(ages[at], mean[at], colour, size=1.25, letter=LETTERS[run]))
    return [*crowds, *means, *letters]
