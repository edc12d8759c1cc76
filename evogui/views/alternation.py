"""A task that changes on a schedule: which steps met the second one, and what was new at one step."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evocore.model.frame import Frame
from evogui.plots.data import Bars, Chart, Key, Layer, Span
from evogui.theme import Theme
from evogui.views.captions import change_text
from evogui.views.presentation import Alternation, presentation_of
from evogui.views.scene import LETTERS

_MOST_STRIPES = 60
_SHADE = 0.12


class _Spell(NamedTuple):
    """Steps that were made under one length of turn."""

    first: int
    last: int
    every: int


def news_at(frame: Frame, step: int) -> list[str]:
    """All that the population of `step` met, and the one before it did not."""
    described = frame.settings.describe()
    news = [change_text(change, described) for change in frame.changes if change.step == step - 1]
    if step and (schedule := presentation_of(frame.experiment).alternation):
        spells = _spells(frame, schedule, (step - 1, step))
        if _turn(spells, schedule, step) != _turn(spells, schedule, step - 1):
            news.insert(0, schedule.news)
    return news


def with_turns(chart: Chart, frames: Sequence[Frame], theme: Theme) -> Chart:
    """A time chart, shaded where the second task held. Compared runs that differ in this get a lane each."""
    schedule = presentation_of(frames[0].experiment).alternation
    if schedule is None or not chart.x.time:
        return chart
    low, high = int(chart.x.low), int(chart.x.high)
    runs = [_spells(frame, schedule, (low, min(high, frame.last_step))) for frame in frames]
    if not any(runs):
        return chart
    alike = all(spells == runs[0] for spells in runs)
    lanes = [lane for lane in zip(theme.runs, LETTERS, runs, strict=False) if lane[2]]
    if alike or len(lanes) == 1:
        lanes = [(theme.trail, lanes[0][1] * (not alike), lanes[0][2])]
    heights = (np.geomspace if chart.y.log else np.linspace)(chart.y.high, chart.y.low, len(lanes) + 1)
    layers: list[Layer] = []
    keys = []
    for lane, (colour, letter, spells) in enumerate(lanes):
        dense = sum((spell.last - spell.first) // spell.every for spell in spells) > 2 * _MOST_STRIPES
        stripes = [each for spell in spells for each in ([spell[:2]] if dense else _stripes(spell, schedule))]
        if stripes:
            left, right = np.add(stripes, (-0.5, 0.5)).T
            layers.append(Bars(left, right, heights[lane + 1], heights[lane], colour, _SHADE))
            label = f"{letter}: " * bool(letter) + schedule.second + " by turns" * dense
            keys.append(Key(label, theme.faded(colour, 1.5 * _SHADE), "bar"))
    return replace(chart, layers=[*layers, *chart.layers], keys=[*chart.keys, *keys])


def _spells(frame: Frame, schedule: Alternation, span: Span) -> list[_Spell]:
    """Those in which there were turns, cut to the span."""
    starts = [(0, getattr(frame.first_settings, schedule.setting))]
    starts += [(change.step + 1, change.value) for change in frame.changes if change.name == schedule.setting]
    ends = [*(start - 1 for start, _ in starts[1:]), span[1]]
    spells = (
        _Spell(max(start, span[0]), min(end, span[1]), every) for (start, every), end in zip(starts, ends, strict=True)
    )
    return [spell for spell in spells if spell.every and spell.first <= spell.last]


def _turn(spells: Sequence[_Spell], schedule: Alternation, step: int) -> int:
    return next((schedule.turn_at(step, each.every) for each in spells if each.first <= step <= each.last), 0)


def _stripes(spell: _Spell, schedule: Alternation) -> list[Span]:
    first, last, every = spell
    starts = range(first - first % every, last + 1, every)
    return [(max(start, first), min(start + every - 1, last)) for start in starts if schedule.turn_at(start, every)]
