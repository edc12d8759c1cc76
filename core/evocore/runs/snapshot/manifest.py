"""The JSON part of a `.evo` file, and the names of the other parts."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from evocore.base.limits import MAX_BRANCHES, MAX_CHANGES, MAX_NAME, MAX_NOTES, MAX_SEED, MAX_STEPS
from evocore.model.settings import Value

FORMAT = "evogui-snapshot"
FORMAT_VERSION = 1
MANIFEST = "run.json"
THUMBNAIL = "thumbnail.png"
MAX_MANIFEST_BYTES = 16 * 10**6
MAX_ITEMS = 10**6
MAX_THUMBNAIL_BYTES = 4 * 10**6
MAX_STATES = 4000

Step = Annotated[int, Field(ge=0, le=MAX_STEPS)]
Name = Annotated[str, Field(max_length=MAX_NAME)]


def history_member(branch_index: int) -> str:
    return f"history/{branch_index}.npy"


def state_member(state_index: int, array: str) -> str:
    """State 0 is the present population, which lies at the top so that `numpy.load(path)[array]` finds it."""
    return f"checkpoints/{state_index}/{array}.npy" if state_index else f"{array}.npy"


class Header(BaseModel):
    """What every version of the format starts with."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    format: Name
    format_version: int = Field(ge=1)


class BranchEntry(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, extra="forbid")

    name: Name
    step: Step
    last_step: Step
    replay_from: Step
    changes: list[tuple[Step, Name, Value]] = Field(max_length=MAX_CHANGES, fail_fast=True)
    checkpoints: list[tuple[Step, Annotated[int, Field(ge=0)]]] = Field(max_length=MAX_STATES, fail_fast=True)
    """Pairs of a step and the index of its state."""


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
    first_settings: dict[Name, Value]
    branches: list[BranchEntry] = Field(min_length=1, max_length=MAX_BRANCHES, fail_fast=True)
    digests: list[Name] = Field(min_length=1, max_length=MAX_STATES, fail_fast=True)
    """One for each state."""
