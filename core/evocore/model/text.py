"""Settings whose values are text, such as a drawing or a table of points."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic_core import CoreSchema, core_schema


class TextValue(str):
    """A checked value in its one spelling. A subclass is the annotation of a setting; making one raises `InputError`.

    It may be long, so people are shown its `short` form. Snapshots and JSON hold all of it.
    """

    ALLOWED: ClassVar[str]
    """What may be given, in words that follow "must be"."""

    def __new__(cls, text: str) -> Self:
        return text if type(text) is cls else super().__new__(cls, cls.canonical(text))

    @classmethod
    def canonical(cls, text: str) -> str:
        """The one spelling of `text`. This also checks what a snapshot holds, so it must open no file."""
        raise NotImplementedError

    @classmethod
    def typed(cls, text: str, folder: Path) -> Self:
        """From what a user gave, which a subclass may take for a name, or for a path that starts in `folder`."""
        return cls(text)

    @classmethod
    def samples(cls) -> Sequence[Self]:
        """Small values that are far apart: a sweep suggests them, and tests take them for the extremes."""
        raise NotImplementedError

    @property
    def short(self) -> str:
        """A few words of ASCII, without comma or semicolon, that no other value has: `fingerprint` sees to that."""
        return self.fingerprint

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.encode()).hexdigest()[:6]

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> CoreSchema:
        def checked(value: object) -> TextValue:
            if not isinstance(value, str):
                raise ValueError(f"it must be {cls.ALLOWED}")
            return cls(value)

        return core_schema.no_info_plain_validator_function(checked)


def brief(value: object) -> object:
    """Any setting's value, as a label may show it."""
    return value.short if isinstance(value, TextValue) else value
