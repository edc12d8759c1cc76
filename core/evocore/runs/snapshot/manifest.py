"""The JSON part of a `.evo` file, and the names of the other parts.

A key that format 1 lacks has a default, so these models read both formats. To add an optional key, give it a default
here, and pass it on in `writing.described` and `reading.assembled`.
"""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from evocore.base.limits import (
    MAX_ANSWERS,
    MAX_BRANCHES,
    MAX_CHANGES,
    MAX_COMPARED,
    MAX_NAME,
    MAX_NOTES,
    MAX_SEED,
    MAX_STEPS,
)
from evocore.model.settings import Value
from evocore.runs.snapshot.answers import Answer

FORMAT = "evogui-snapshot"
FORMAT_VERSION = 2
MANIFEST = "run.json"
THUMBNAIL = "thumbnail.png"
MAX_MANIFEST_BYTES = 16 * 10**6
MAX_ITEMS = 10**6
MAX_THUMBNAIL_BYTES = 4 * 10**6
MAX_STATES = 4000
MAX_LISTED_CHECKPOINTS = 100_000
"""Over all branches. With the longest change log, this keeps a manifest within `MAX_ITEMS`."""
MAX_SPARE_BYTES = 2 * 10**9
"""For the checkpoints that are nobody's first, present or last."""
LONGEST_INLINE_TEXT = 200
"""In bytes of JSON. This keeps the longest change log within `MAX_MANIFEST_BYTES`."""

Step = Annotated[int, Field(ge=0, le=MAX_STEPS)]
Name = Annotated[str, Field(max_length=MAX_NAME)]


def items_in(text: bytes) -> int:
    """At most so many, if it is JSON. Parsing takes memory by the item, whatever its length in bytes."""
    return sum(map(text.count, (b",", b"[", b"{")))


def history_member(branch_index: int, whole: bool) -> str:
    """The names differ, so that no script takes a branch's own rows for those from step 0."""
    return f"history/{branch_index}{'' if whole else '-own'}.npy"


def text_member(sha256: str) -> str:
    return f"texts/{sha256}.txt"


def guest_folder(guest_index: int) -> str:
    return f"guests/{guest_index}/"


def state_member(state_index: int, array: str) -> str:
    """State 0 is the present population, which lies at the top so that `numpy.load(path)[array]` finds it."""
    return f"checkpoints/{state_index}/{array}.npy" if state_index else f"{array}.npy"


class Header(BaseModel):
    """What every version of the format starts with."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    format: Name
    format_version: int = Field(ge=1)


class Entry(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, extra="forbid")


class LongText(Entry):
    """Stands for the value of a setting, which is a member of its own."""

    model_config = ConfigDict(frozen=True)

    sha256: str = Field(pattern="^[0-9a-f]{64}$")


class ComparisonEntry(Entry):
    branches: list[Name] = Field(default=[], max_length=MAX_COMPARED)
    guests: list[Name] = Field(default=[], max_length=MAX_COMPARED - 1)
    """Their labels."""
    together: bool = True


class BranchEntry(Entry):
    name: Name
    step: Step
    last_step: Step
    replay_from: Step
    changes: list[tuple[Step, Name, Value | LongText]] = Field(max_length=MAX_CHANGES, fail_fast=True)
    checkpoints: list[tuple[Step, Annotated[int, Field(ge=0)]]] = Field(max_length=MAX_STATES, fail_fast=True)
    """Pairs of a step and the index of its state."""
    shares: tuple[Annotated[int, Field(ge=0)], Annotated[int, Field(ge=1)]] | None = None
    """An earlier branch's index, and how many of its rows this history begins with."""


class Manifest(Header):
    model_config = ConfigDict(extra="forbid")

    evogui_version: Name
    arithmetic_version: int
    experiment: Name
    preset: Name
    seed: int = Field(ge=0, le=MAX_SEED)
    title: Name
    notes: str = Field(max_length=MAX_NOTES)
    branch: Name
    step: Step
    stats: dict[Name, float]
    """The row that describes the present population."""
    columns: list[Name] = Field(fail_fast=True)
    first_settings: dict[Name, Value | LongText]
    branches: list[BranchEntry] = Field(min_length=1, max_length=MAX_BRANCHES, fail_fast=True)
    digests: list[Name] = Field(max_length=MAX_STATES, fail_fast=True)
    """One for each state."""
    remade: list[tuple[Annotated[int, Field(ge=1)], list[Name]]] = Field(default=[], fail_fast=True)
    """States that are made again from the step before, each with the arrays of that step that stand in its place."""
    incomplete: list[Name] = Field(default=[], fail_fast=True)
    """The columns that are NaN in steps which are older than they are."""
    comparison: ComparisonEntry = ComparisonEntry()
    author: Name = ""
    answers: list[Answer] = Field(default=[], max_length=MAX_ANSWERS, fail_fast=True)
