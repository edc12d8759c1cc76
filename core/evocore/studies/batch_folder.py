"""A folder that is tied to one plan and keeps each finished job's result, so that a batch can resume."""

import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from evocore.base.errors import InputError
from evocore.base.files import AnyPath, atomic_write, check_writable, is_clutter, make_folder, read_text
from evocore.model.experiment import ARITHMETIC_VERSION

Result = Mapping[str, Any]
"""Each value is `bytes`, a NumPy array, or anything that JSON holds."""

PLAN = "plan.json"
_PLAIN = "plain.json"
_MAX_PLAN_BYTES = 10**7
_OTHER_FOLDER = "Nothing in it was changed. Choose a new or empty folder."


def pack(result: Result) -> bytes:
    """A zip of JSON, `.npy` and `.bin` files. Unlike a pickle, it is safe to open whoever made it."""
    file, plain = io.BytesIO(), {}
    with zipfile.ZipFile(file, "w") as archive:
        for name, value in result.items():
            if isinstance(value, bytes):
                archive.writestr(zipfile.ZipInfo(f"{name}.bin"), value)
            elif isinstance(value, np.ndarray):
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                    np.save(member, value, allow_pickle=False)
            else:
                plain[name] = value
        archive.writestr(zipfile.ZipInfo(_PLAIN), json.dumps(plain))
    return file.getvalue()


def _unpack(path: Path) -> Result:
    with zipfile.ZipFile(path) as archive:
        result = dict(json.loads(archive.read(_PLAIN)))
        for member in archive.namelist():
            name, _, kind = member.rpartition(".")
            if kind == "bin":
                result[name] = archive.read(member)
            elif kind == "npy":
                result[name] = np.load(io.BytesIO(archive.read(member)), allow_pickle=False)
    return result


class BatchFolder:
    """`plan` is plain data that holds everything the results depend on. Raises `InputError` for a foreign folder."""

    def __init__(self, path: AnyPath, plan: Mapping[str, object]) -> None:
        self.path = Path(path)
        self._plan = json.dumps({**plan, "arithmetic_version": ARITHMETIC_VERSION}, indent=1)
        self._check()

    def claim(self) -> None:
        """Make the folder and write the plan into it. Raises `SaveError`."""
        self._check()
        make_folder(self.path)
        with atomic_write(self.path / PLAN) as file:
            file.write(self._plan.encode())
        make_folder(self.path / "finished")
        check_writable(self._file("any"))

    def store(self, job_id: str, packed: bytes) -> None:
        with atomic_write(self._file(job_id)) as file:
            file.write(packed)

    def result(self, job_id: str) -> Result | None:
        """None if the job has not finished."""
        try:
            return _unpack(self._file(job_id))
        except Exception:  # However a file is damaged, the cure is to run its job again.
            return None

    def _file(self, job_id: str) -> Path:
        return self.path / "finished" / f"{quote(job_id, safe='=')}.zip"

    def _check(self) -> None:
        try:
            names = [file.name for file in self.path.iterdir() if not is_clutter(file.name)]
        except FileNotFoundError:
            return
        except OSError as error:
            raise InputError(f"Cannot use {self.path} as a folder: {error.strerror}.") from error
        if not names:
            return
        if PLAN not in names:
            raise InputError(f"{self.path} already holds other files, such as {min(names)}. {_OTHER_FOLDER}")
        try:
            theirs = dict(json.loads(read_text(self.path / PLAN, _MAX_PLAN_BYTES)))
        except (ValueError, TypeError, RecursionError):
            raise InputError(f"{self.path} holds a {PLAN} that cannot be read. {_OTHER_FOLDER}") from None
        if difference := _difference("the plan", theirs, json.loads(self._plan)):
            raise InputError(f"{self.path} holds a different sweep: {difference}. {_OTHER_FOLDER}")


def _difference(name: str, theirs: object, ours: object) -> str | None:
    """The first place where two plans differ, in words."""
    if theirs == ours:
        return None
    if isinstance(theirs, dict) and isinstance(ours, dict):
        differences = (_difference(key, theirs.get(key), ours.get(key)) for key in ours | theirs)
        return next(filter(None, differences), None)
    return f"{name} is {_brief(theirs)} there and {_brief(ours)} here"


def _brief(value: object) -> str:
    text = "absent" if value is None else json.dumps(value)
    return text if len(text) <= 80 else f"{text[:80]}…"
