"""What a class's plots show, for the window and for files alike. Only their tips say whose run is whose."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from textwrap import shorten
from typing import Any

import numpy as np

from evocore.base.version import VERSION
from evocore.model.catalogue import preset_of
from evocore.model.experiment import Experiment
from evocore.model.settings import Value
from evocore.studies.collecting.hand_ins import Work
from evocore.studies.collecting.results import ClassResults, Question
from evogui.plots.data import Array, Axis, Bars, Chart, Crowd, Key, Layer, Marks, Plot, Rule, Targets, Text
from evogui.plots.scales import decades, number, round_up
from evogui.report.sweep_plots import SETTLING, colours_for, value_axis
from evogui.theme import Theme
from evogui.views.captions import value_text

HAND_IN = "hand-in"
"""The kind of a picked run. Its id is its position among the class's hand-ins."""
PRESET, STEP = "preset", "step"
"""What an outcome can be set against, beside the settings."""
SHARES = (13, 11)
_MOST_GROUPS = 8
_MOST_NAMED = 12
_MOST_OPTIONS = 8
_LONGEST_OPTION = 60
_MOST_BOLD_CURVES = 100
_LOG_BEYOND = 15
_GOLDEN = (math.sqrt(5) - 1) / 2


@dataclass(frozen=True)
class Pool:
    """Runs of one experiment that are drawn together."""

    title: str
    works: Mapping[int, Work]
    """By position among the hand-ins."""

    @property
    def experiment(self) -> Experiment[Any]:
        return next(iter(self.works.values())).experiment

    @cached_property
    def factors(self) -> dict[str, str]:
        """All that an outcome can be set against, with its label. That in which most runs differ comes first."""
        works = self.works.values()
        described = preset_of(next(iter(works))).settings.describe()
        labels = {PRESET: "Preset", STEP: "Step reached"}
        labels |= {name: info.label for name, info in described.items() if any(name in w.settings for w in works)}

        def rank(name: str) -> float:
            counts = Counter(value for work in works if (value := value_of(work, name)) is not None)
            unusual = counts.total() - max(counts.values())
            return -(min(unusual, 0.5) if name == STEP else unusual)

        return {name: labels[name] for name in sorted(labels, key=rank)}


@dataclass(frozen=True)
class PoolPicture:
    """What is drawn of a pool."""

    pool: Pool
    statistic: str
    against: str
    who: Callable[[int], str] = field(default=lambda position: "")
    marked: int | None = None

    def tip(self, position: int) -> str:
        work = self.pool.works[position]
        return f"{self.who(position)}: {number(work.stats[self.statistic])} at {work.step_name} {work.step:,}"


def pools_of(results: ClassResults, by_preset: bool = True) -> list[Pool]:
    """One for each experiment, the largest first; after each, one for each of its presets if it has several."""
    works = {position: each.work for position, each in enumerate(results.hand_ins) if each.work}
    pools: list[Pool] = []
    for name, _ in Counter(work.experiment.name for work in works.values()).most_common():
        own = {position: work for position, work in works.items() if work.experiment.name == name}
        titles = {position: preset_of(work).title for position, work in own.items()}
        presets = [
            Pool(title, {position: work for position, work in own.items() if titles[position] == title})
            for title, _ in Counter(titles.values()).most_common()
        ]
        whole = Pool(f"All of “{presets[0].experiment.title}”", own)
        pools += [whole, *(presets if by_preset else ())] if len(presets) > 1 else presets
    return pools


def value_of(work: Work, factor: str) -> Value | None:
    """None where the setting has no effect."""
    return preset_of(work).title if factor == PRESET else work.step if factor == STEP else work.settings.get(factor)


def curves_plot(picture: PoolPicture, theme: Theme) -> Plot:
    pool, positions = picture.pool, np.array(list(picture.pool.works))
    works, column = list(pool.works.values()), pool.experiment.columns.index(picture.statistic)
    steps, curves = np.array([work.curve_steps for work in works]), np.array([w.curves[:, column] for w in works])
    y = value_axis(pool.experiment, picture.statistic, curves[steps >= np.floor(SETTLING * steps[:, -1:])])
    x = _time_axis(works)
    steps, curves = np.maximum(steps, x.low), np.maximum(curves, y.low) if y.log else curves
    colours, keys = _colouring(picture, theme)
    few = len(works) <= _MOST_BOLD_CURVES
    layers: list[Layer] = [
        Crowd(steps[rows], curves[rows], theme.line(colour), 0.6 if few else 0.35, 1.0 * few)
        for colour in dict.fromkeys(colours)
        for rows in [np.array(colours) == colour]
    ]
    if picture.marked in pool.works:
        row = positions.tolist().index(picture.marked)
        layers.append(Crowd(steps[row : row + 1], curves[row : row + 1], theme.text, 1.0, 2.5))
    picks = Targets(HAND_IN, Crowd(steps, curves, theme.text), positions, lambda row: picture.tip(int(positions[row])))
    note = f"{len(works)} run{'s' * (len(works) > 1)}"
    if keys and picture.against != PRESET:
        note += f", by {pool.factors[picture.against].lower()}"
    return Plot("Over evolution", [[Chart(x, y, layers, [picks], name="curves")]], keys, note)


def outcomes_plot(picture: PoolPicture, theme: Theme) -> Plot:
    """Each run at the step where it was saved. A few different values each get a strip, with its median.

    A mean would be dragged off by one file that was saved at the first step.
    """
    pool, against = picture.pool, picture.against
    given = {position: value_of(work, against) for position, work in pool.works.items()}
    shown = [
        each for each in given if given[each] is not None and not math.isnan(pool.works[each].stats[picture.statistic])
    ]
    values: list[Any] = [given[position] for position in shown]
    outcomes = np.array([pool.works[position].stats[picture.statistic] for position in shown])
    groups, label = sorted(set(values)), pool.factors[against]
    worded = any(isinstance(value, str) for value in groups)
    y = value_axis(pool.experiment, picture.statistic, outcomes)
    outcomes = np.maximum(outcomes, y.low)

    def at(along: Array, outcome: Array) -> tuple[Array, Array]:
        """Words need room, so their strips lie on their side."""
        return (outcome, along) if worded else (along, outcome)

    medians: list[Layer] = []
    if worded or len(groups) <= _MOST_GROUPS:
        strips = np.array([groups.index(value) for value in values])
        places = strips + 0.5 * ((np.arange(len(shown)) * _GOLDEN + 0.5) % 1 - 0.5)
        names = [(float(strip), value_text(value)) for strip, value in enumerate(groups)]
        ends = (max(len(groups), 1) - 0.5, -0.5)
        ticks = names[:: max(1, math.ceil(len(names) / _MOST_NAMED))]
        x = Axis("", *ends, ticks=ticks) if worded else Axis(label, *ends[::-1], ticks=ticks)
        if groups:
            middles = np.array([[np.median(outcomes[strips == strip])] * 2 for strip in range(len(groups))])
            across = np.arange(len(groups))[:, None] + np.array([-0.36, 0.36])
            medians.append(Crowd(*at(across, middles), theme.text, 1.0, 2.0))
    else:
        places = np.array(values, float)
        x = _number_axis(label, places)
    colours = dict(zip(pool.works, _colouring(picture, theme)[0], strict=True))
    looks = [(colours[position], against in pool.works[position].changed) for position in shown]
    layers: list[Layer] = [
        Marks(*at(places[rows], outcomes[rows]), look[0], "triangle" if look[1] else "circle", 0.6, 0.75)
        for look in dict.fromkeys(looks)
        for rows in [np.array([each == look for each in looks])]
    ]
    if picture.marked in shown:
        row = shown.index(picture.marked)
        layers.append(Marks(*at(places[[row]], outcomes[[row]]), theme.text, size=1.3, alpha=0, outline=theme.text))
    picks = Targets(HAND_IN, Marks(*at(places, outcomes), theme.text), shown, lambda row: picture.tip(shown[row]))
    chart = Chart(*((y, x) if worded else (x, y)), layers + medians, [picks], name="outcomes")
    keys = [Key("median", theme.text)] * bool(medians)
    keys += [Key("changed on the way", theme.muted, "triangle")] * any(changed for _, changed in looks)
    reached = sorted({pool.works[position].step for position in shown})
    notes = [f"by {label.lower()}"] * worded
    notes += [f"step {reached[0]:,}"] if len(reached) == 1 else [f"steps {r[0]:,} to {r[-1]:,}" for r in [reached] if r]
    notes += [f"{len(given) - len(shown)} without a value"] * (len(shown) < len(given))
    return Plot("As handed in", [[chart]], keys, ", ".join(notes))


def answers_plot(question: Question, theme: Theme) -> Plot | None:
    """Written answers have none."""
    if question.values:
        return _measurements_plot(np.array(question.values), theme)
    return _tally_plot(question, theme) if question.kind == "prediction" else None


def _measurements_plot(values: Array, theme: Theme) -> Plot:
    low, middle, high = np.quantile(values, (0, 0.5, 1)).tolist()
    span = round_up(max(high - low, abs(high) / 100) or 1, (1, 2, 5, 10))
    width = max(span / 10, float((values % 1 == 0).all()))
    centres, counts = np.unique(np.floor(values / width + 0.5) * width, return_counts=True)
    bars = Bars(centres - 0.46 * width, centres + 0.46 * width, 0, counts, theme.series[0], 0.85)
    x = Axis("Value", centres[0] - 1.5 * width, centres[-1] + 1.5 * width, whole=width >= 1)
    y = Axis("Hand-ins", 0, round_up(1.1 * counts.max()), whole=True)
    chart = Chart(x, y, [bars, Rule(middle, theme.text, f"median {number(middle)}")])
    return Plot("Measured", [[chart]], note=f"from {number(low)} to {number(high)}")


def _tally_plot(question: Question, theme: Theme) -> Plot:
    """A bar for each option that somebody chose, under its text."""
    tally = question.tally[:_MOST_OPTIONS]
    most, layers = max(count for _, _, count in tally), list[Layer]()
    for row, (text, right, count) in enumerate(tally):
        layers.append(Bars(0, count, row + 0.45, row + 0.8, theme.series[2] if right else theme.series[0]))
        layers.append(
            Text(
                0,
                row + 0.45,
                shorten(f"{count} chose: {text}", _LONGEST_OPTION, placeholder="…"),
                theme.text,
                "left",
                1.0,
                shift=(0, 0.8),
            )
        )
    chart = Chart(Axis("Hand-ins", 0, most), Axis("", max(len(tally), 4), 0), layers, bare=True)
    keys = [Key("held", theme.series[2], "bar")] * any(right for _, right, _ in tally)
    return Plot("Predictions", [[chart]], keys, f"{len(question.answers)} hand-ins")


def caption(pools: Sequence[Pool]) -> str:
    parts = (f"{pool.title}, {len(pool.works)} hand-in{'s' * (len(pool.works) > 1)}" for pool in pools)
    return f"evogui {VERSION}. {'; '.join(parts)}."


def _colouring(picture: PoolPicture, theme: Theme) -> tuple[list[str], list[Key]]:
    """A colour for each run, by what it is set against if that has few values; and their keys."""
    values = [value_of(work, picture.against) for work in picture.pool.works.values()]
    groups: list[Any] = sorted({value for value in values if value is not None})
    if not 1 < len(groups) <= _MOST_GROUPS:
        return [theme.series[0]] * len(values), []
    colours = dict(zip(groups, colours_for(len(groups), theme), strict=True))
    keys = [Key(value_text(value), theme.line(colour)) for value, colour in colours.items()]
    return [colours.get(value, theme.border) for value in values], keys


def _time_axis(works: Sequence[Work]) -> Axis:
    """Logarithmic if the longest run would squeeze many of the others into a corner."""
    label = " or ".join(sorted({work.step_name for work in works})).capitalize()
    lengths = [work.step for work in works if work.step] or [1]
    if max(lengths) > _LOG_BEYOND * np.quantile(lengths, 0.2, method="lower"):
        return Axis(label, 1, max(lengths), log=True)
    return Axis(label, 0, max(lengths), whole=True)


def _number_axis(label: str, values: Array) -> Axis:
    low, high = float(values.min()), float(values.max())
    if low > 0 and high > _LOG_BEYOND * low:
        return Axis(label, *decades(low, high), log=True)
    return Axis(label, -round_up(-low) if low < 0 else 0, round_up(high) if high > 0 else 0)
