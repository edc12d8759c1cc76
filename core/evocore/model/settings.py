"""Settings declare themselves once; controls, `--set`, TOML, snapshots and the reference page derive from that."""

import os
import reprlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self, cast, get_args

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from evocore.base.errors import InputError, unknown_name
from evocore.base.typed_numbers import parse_number, parse_whole
from evocore.model.text import TextValue

Value = bool | int | float | str
Place = Literal["main", "more", "beyond"]
MAX_POPULATION = 20_000


@dataclass(frozen=True)
class SettingInfo:
    """All that an interface needs to know about one setting."""

    label: str
    help: str
    low: float | None = None
    high: float | None = None
    paper: Value | None = None
    """The paper's value. None means that the paper leaves it open and the default is our assumption."""
    live: bool = False
    """It can change in mid-run; otherwise it needs a restart."""
    log_from: float | None = None
    """A slider is logarithmic from this value up, with one more stop for 0 if `low` is 0."""
    place: Place = "more"
    """Always on show, folded away, or folded away as going beyond the papers."""
    formerly: Value | None = None
    """What a run had if its file is older than this setting, where that is not the default."""
    kind: type = float
    choices: tuple[str, ...] = ()

    def extremes(self) -> tuple[Value, ...]:
        """The ends of its range, or all of its choices."""
        if issubclass(self.kind, TextValue):
            return tuple(self.kind.samples())
        if self.low is None or self.high is None:
            return self.choices or (False, True)
        return (int(self.low), int(self.high)) if self.kind is int else (float(self.low), float(self.high))


def setting(default: Value, label: str, help: str, **details: Any) -> Any:
    """Declare a field of a `Settings` class; `details` are those of `SettingInfo`."""
    info = SettingInfo(label, help, **details)
    field: Any = Field(default, ge=info.low, le=info.high)
    field.metadata.append(info)
    return field


class Settings(BaseModel):
    """The base of every experiment's settings."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    population: int

    @classmethod
    def completed(cls, saved: Mapping[str, object]) -> dict[str, object]:
        """A file's settings, and those that it ran with before they could be chosen."""
        former = {name: info.formerly for name, info in _declared(cls).items() if info.formerly is not None}
        return {**former, **saved}

    def describe(self) -> Mapping[str, SettingInfo]:
        """Every setting, with the paper's value for this variant of the experiment."""
        described = dict(_declared(type(self)))
        for name, value in self.paper_overrides().items():
            described[name] = replace(described[name], paper=value)
        return described

    def paper_overrides(self) -> Mapping[str, Value | None]:
        """The paper's values that depend on the variant."""
        return {}

    def unavailable(self) -> Mapping[str, str]:
        """Settings that make no sense beside the others, each with the reason. They have no effect on a run."""
        return {}

    def left_out(self) -> Collection[str]:
        """Those of the `unavailable` that belong to another variant of the experiment, and are not even shown."""
        return ()

    def cautions(self) -> Mapping[str, str]:
        """Settings whose values are allowed but limit what a run can reach, each with a few sentences on how."""
        return {}

    def implied(self, changes: Mapping[str, object]) -> Mapping[str, Value]:
        """What other settings become with these changes, unless they are given too. The changes are yet unchecked."""
        return {}

    def changed(self, changes: Mapping[str, object], folder: Path = Path()) -> Self:
        """A validated copy. Values may be text as a user typed it; paths start in `folder`. Raises `InputError`."""
        declared = _declared(type(self))
        for name in changes:
            if name not in declared:
                raise unknown_name("setting", name, declared)
        values = {name: _read(name, value, declared[name], folder) for name, value in changes.items()}
        unasked = {**self.model_dump(), **self.implied(values)}
        try:
            result = self.model_validate(unasked | values)
        except ValidationError as error:
            problem = error.errors()[0]
            if not problem["loc"]:
                raise InputError(problem["msg"].removeprefix("Value error, ")) from None
            name = str(problem["loc"][0])
            raise InputError(f"{name} must be {allowed(declared[name])}, not {_short(changes[name])}.") from None
        for name, reason in result.unavailable().items():
            if getattr(result, name) not in (unasked[name], getattr(self, name), type(self).model_fields[name].default):
                raise InputError(f"{name} cannot be set here: {reason}")
        return result

    def differences(self, other: "Settings") -> dict[str, Value]:
        """This object's values, wherever `other` has another."""
        theirs = other.model_dump()
        return {name: value for name, value in self.model_dump().items() if theirs.get(name) != value}

    def effective_differences(self, other: "Settings") -> dict[str, Value]:
        """What `other.changed` needs to give a run like this: nothing that has no effect here, or is implied."""
        idle = self.unavailable()
        implied = other.implied({name: value for name, value in self.differences(other).items() if name not in idle})
        differences = self.differences(other.model_copy(update=implied))
        return {name: value for name, value in differences.items() if name not in idle}


def allowed(info: SettingInfo) -> str:
    """The values that a setting takes, in words."""
    if info.choices:
        return f"one of {', '.join(info.choices)}"
    if issubclass(info.kind, TextValue):
        return info.kind.ALLOWED
    if info.kind is bool:
        return "true or false"
    return f"{'a whole number' if info.kind is int else 'a number'} from {info.low:g} to {info.high:g}"


@cache
def _declared(model: type[Settings]) -> dict[str, SettingInfo]:
    declared = {}
    for name, field in model.model_fields.items():
        info = next(item for item in field.metadata if isinstance(item, SettingInfo))
        choices = get_args(field.annotation)
        declared[name] = replace(info, choices=choices, kind=str if choices else cast(type, field.annotation))
    return declared


def _short(value: object) -> str:
    """Python refuses to write out a huge integer."""
    return "a number that large" if isinstance(value, int) and abs(value) > 1e40 else reprlib.repr(value)


def _read(name: str, value: object, info: SettingInfo, folder: Path) -> object:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, bool) and info.kind is not bool:
        raise InputError(f"{name} must be {allowed(info)}, not {str(value).lower()}.")
    if issubclass(info.kind, TextValue) and isinstance(value, str | os.PathLike) and type(value) is not info.kind:
        try:
            return info.kind.typed(os.fspath(value), folder)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    if not isinstance(value, str) or isinstance(value, TextValue):
        return value
    if info.kind in (int, float):
        try:
            return parse_whole(value) if info.kind is int else parse_number(value)
        except InputError as error:
            raise InputError(f"{name}: {error}.") from None
    word = value.strip().lower()
    if info.choices and word not in info.choices:
        raise unknown_name(name, value, info.choices)
    return word
