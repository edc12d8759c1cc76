"""Runs in words: what sets compared ones apart, and where a figure came from."""

import re
from collections.abc import Mapping, Sequence

from evocore.base.errors import InputError
from evocore.base.version import VERSION
from evocore.model.catalogue import preset_of
from evocore.model.frame import Change, Frame
from evocore.model.settings import SettingInfo
from evocore.model.text import brief
from evogui.plots.data import Key
from evogui.theme import Theme
from evogui.views.scene import LETTERS

_CHANGES_LISTED = 6


def value_text(value: object) -> str:
    """A setting's value, written so that it can be typed back; of a `TextValue`, the short form."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return short if float(short := f"{value:.6g}") == value else str(value)
    return str(brief(value))


def change_text(change: Change, described: Mapping[str, SettingInfo]) -> str:
    return f"{described[change.name].label} → {value_text(change.value)}"


def in_words(text: str, described: Mapping[str, SettingInfo]) -> str:
    """A message about settings, with their labels for their names in code. A name that is a plain word may be one."""

    def labelled(found: re.Match[str]) -> str:
        name, equals = found.groups()
        if name not in described or not (equals or "_" in name):
            return found[0]
        return f"“{described[name].label}”" + " set to " * bool(equals)

    return re.sub(r"(\w+)( ?= ?)?", labelled, text)


def position(frame: Frame) -> str:
    return f"{frame.step_name} {frame.step:,}"


def differences(frames: Sequence[Frame]) -> list[str]:
    """For each run, its own value of everything that the runs do not share, and any that is yet to act."""
    described, ran = frames[0].settings.describe(), [frame.settings_behind() for frame in frames]
    unshared: set[str] = set()
    for group in (ran, [frame.settings for frame in frames]):
        idle = set.intersection(*(set(settings.unavailable()) for settings in group))
        unshared |= {name for settings in group for name in settings.differences(group[0])} - idle

    def own(name: str, before: object, after: object) -> str:
        coming = f" ({value_text(after)} from here on)" * (after != before)
        return f"{described[name].label.lower()} {value_text(before)}{coming}"

    texts = [
        [own(name, getattr(before, name), getattr(frame.settings, name)) for name in described if name in unshared]
        for before, frame in zip(ran, frames, strict=True)
    ]
    if len({frame.seed for frame in frames}) > 1:
        texts = [[*text, f"seed {frame.seed}"] for text, frame in zip(texts, frames, strict=True)]
    if not texts[0]:
        texts = [[_sameness(frames)] for _ in frames]
    if len({frame.step for frame in frames}) > 1:
        texts = [[*text, position(frame)] for text, frame in zip(texts, frames, strict=True)]
    return [", ".join(text) for text in texts]


def _sameness(frames: Sequence[Frame]) -> str:
    """Of runs whose settings agree where they stand. After a rewind, their logs hold changes that are yet to come."""
    if len({(frame.first_settings, _past(frame)) for frame in frames}) > 1:
        return "same settings now, but not before"
    futures = [{change for change in frame.changes if change.step > frame.step} for frame in frames]
    if unshared := set.union(*futures) - set.intersection(*futures):
        return f"same settings until {frames[0].step_name} {min(change.step for change in unshared):,}"
    return "same settings"


def _past(frame: Frame) -> tuple[Change, ...]:
    return tuple(change for change in frame.changes if change.step < frame.step)


def comparison_legend(frames: Sequence[Frame], labels: Sequence[str] | None, theme: Theme) -> list[Key]:
    """Empty for a single run."""
    named = zip(labels_of(frames, labels), differences(frames), theme.runs, LETTERS, strict=False)
    keys = [
        Key(": ".join(dict.fromkeys((label, difference))), colour, "circle", letter)
        for label, difference, colour, letter in named
    ]
    return keys if len(frames) > 1 else []


def labels_of(frames: Sequence[Frame], labels: Sequence[str] | None = None) -> Sequence[str]:
    """The labels given; or else the branches' names, with the presets' where they come from different runs."""
    if labels is not None:
        if len(labels) != len(frames):
            raise InputError(f"{len(frames)} runs need as many labels, not {len(labels)}.")
        return labels
    names = [frame.branch for frame in frames]
    return names if len(set(names)) == len(names) else [f"{frame.preset} {frame.branch}" for frame in frames]


def caption(frames: Frame | Sequence[Frame]) -> str:
    """For the foot of a figure: preset, seed, step, the settings that are not the preset's, and the version."""
    frames = frames if isinstance(frames, Sequence) else [frames]
    runs = [_origin(frame) for frame in frames]
    if len(runs) > 1:
        runs = [f"{letter}: {run}" for letter, run in zip(LETTERS, runs, strict=False)]
    return f"evogui {VERSION}. " + " ".join(runs)


def _origin(frame: Frame) -> str:
    own = frame.first_settings.effective_differences(preset_of(frame).settings)
    past = _past(frame)
    parts = [
        f"{frame.preset}, seed {frame.seed}, {position(frame)}",
        *(f"{name} = {value_text(value)}" for name, value in own.items()),
        *(f"{each.name} = {value_text(each.value)} from {each.step:,}" for each in past[:_CHANGES_LISTED]),
    ]
    if len(past) > _CHANGES_LISTED:
        parts.append(f"{len(past) - _CHANGES_LISTED:,} more changes")
    return "; ".join(parts) + "."
