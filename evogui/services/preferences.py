"""What the window remembers between launches, and where it keeps its files."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import AfterValidator, BaseModel

from evocore.base.errors import InputError
from evocore.base.files import atomic_write
from evocore.runs.authors import author_name

MAX_RECENT = 8
Colours = Literal["system", "light", "dark"]


def data_folder() -> Path:
    """Holds the preferences, the shelf and the autosaves. It may not exist yet, or be writable at all."""
    return Path(os.environ.get("EVOGUI_HOME") or user_data_path("evogui", appauthor=False))


def _file() -> Path:
    return data_folder() / "preferences.json"


class Preferences(BaseModel):
    colours: Colours = "system"
    recent: list[Path] = []
    told_why_slow: bool = False
    introduced: bool = False
    name: Annotated[str, AfterValidator(author_name)] = ""


def read_preferences() -> Preferences:
    """The defaults, if the file is missing or damaged."""
    try:
        return Preferences.model_validate_json(_file().read_bytes())
    except (OSError, ValueError):
        return Preferences()


def remember(**values: object) -> None:
    """Store some preferences and keep the rest, which another window may have changed."""
    with suppress(OSError, InputError, ValueError):  # Nothing here is worth interrupting a lecture for.
        text = Preferences.model_validate(read_preferences().model_dump() | values).model_dump_json(indent=2)
        data_folder().mkdir(parents=True, exist_ok=True)
        with atomic_write(_file()) as file:
            file.write(text.encode())


def remember_recent(path: Path) -> None:
    others = [other for other in read_preferences().recent if other != path]
    remember(recent=[path, *others][:MAX_RECENT])
