"""Which settings were in force at each step of a branch."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from operator import attrgetter
from weakref import WeakValueDictionary

from evocore.base.errors import InputError
from evocore.model.frame import Change
from evocore.model.settings import Settings, Value
from evocore.model.text import TextValue

_STEP = attrgetter("step")
_texts: WeakValueDictionary[tuple[type, int], TextValue] = WeakValueDictionary()


@dataclass(frozen=True)
class ChangeLog:
    """Immutable. `settings[i]` is in force from `steps[i]` until the next entry; `first` before them all."""

    first: Settings
    steps: tuple[int, ...] = ()
    settings: tuple[Settings, ...] = ()
    changes: tuple[Change, ...] = ()

    def at(self, step: int) -> Settings:
        """The settings that lead from `step` to the next one."""
        entries = bisect_right(self.steps, step)
        return self.settings[entries - 1] if entries else self.first

    def next_change(self, step: int) -> int | None:
        entries = bisect_right(self.steps, step)
        return self.steps[entries] if entries < len(self.steps) else None

    def before(self, step: int) -> "ChangeLog":
        entries = bisect_left(self.steps, step)
        changes = self.changes[: bisect_left(self.changes, step, key=_STEP)]
        return ChangeLog(self.first, self.steps[:entries], self.settings[:entries], changes)

    def ending_with(self, step: int, settings: Settings) -> "ChangeLog":
        """The log with `settings` in force from `step` on. Only the net change at a step is kept."""
        log = self.before(step)
        settings, changes = following(log.at(step), step, settings.differences(log.at(step)))
        if not changes:
            return log
        return ChangeLog(self.first, (*log.steps, step), (*log.settings, settings), (*log.changes, *changes))


def following(before: Settings, step: int, values: Mapping[str, Value]) -> tuple[Settings, list[Change]]:
    """The next entry of a log, from checked values. However often a long text recurs, it is held once."""
    held = {name: _held_once(value) if isinstance(value, TextValue) else value for name, value in values.items()}
    after = before.model_copy(update=held)
    return after, [Change(step, name, value) for name, value in held.items()]


def _held_once(text: TextValue) -> TextValue:
    earlier = _texts.setdefault((type(text), hash(text)), text)
    return earlier if earlier == text else text


def changed_live(settings: Settings, values: Mapping[str, object]) -> Settings:
    """A validated copy of `settings`, in which only what may change in mid-run has. Raises `InputError`."""
    result = settings.changed(values)
    live_differences(settings, result)
    return result


def live_differences(before: Settings, after: Settings) -> dict[str, Value]:
    """The new values, or an `InputError` if one of them may not change in mid-run."""
    differences, described = after.differences(before), before.describe()
    for name in differences:
        if not described[name].live:
            raise InputError(f"{name} cannot change in mid-run; it needs a restart.")
    return differences
