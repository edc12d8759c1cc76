"""A zip from a stranger: no part is read before its size is known to be the expected one."""

import io
import math
import os
import tokenize
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import lru_cache
from typing import Any, BinaryIO

import numpy as np

from evocore.base.errors import InputError
from evocore.base.limits import MAX_SNAPSHOT_BYTES
from evocore.model.experiment import Array, ArraySpec

_FREE_UNPACKED_BYTES = 64 * 10**6
_MAX_EXPANSION = 10
_MAX_HEADER_BYTES = 4096
_OPENING_BYTES = 10
"""Of a `.npy` file: its mark, its version, and in the last two the length of its header."""
_CHUNK_BYTES = 2**20
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,  # zipfile's word for encryption and for features that it lacks.
    OverflowError,
    SyntaxError,  # This and the next two escape from NumPy's parser of array headers.
    TypeError,
    tokenize.TokenError,
)


class TooLarge(InputError):
    """The file may be sound, but it is more than was allowed for."""


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Turns whatever a damaged zip or array raises into an `InputError`."""
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{what} is damaged or cut short.") from error


def plausible(unpacked: int, packed: int) -> bool:
    """Whether a zip of this size may unpack to so much. Adding a member that is not deflated keeps it so."""
    return unpacked <= max(packed + _FREE_UNPACKED_BYTES, _MAX_EXPANSION * packed)


def check_method(name: str, member: zipfile.ZipInfo) -> None:
    """zipfile unpacks the other methods without any bound on memory."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{name} is packed with a method other than deflate.")


@lru_cache(maxsize=64)
def _header(data: bytes) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """Every checkpoint repeats the same few, and parsing one takes longer than reading most arrays."""
    file = io.BytesIO(data)
    if np.lib.format.read_magic(file) != (1, 0):
        raise ValueError("not the version of .npy that numpy.save writes for plain arrays")
    return np.lib.format.read_array_header_1_0(file, _MAX_HEADER_BYTES)


class Archive:
    """Every method raises `InputError`, with a message that completes "Cannot open FILE: "."""

    def __init__(self, file: BinaryIO, most_bytes: int = MAX_SNAPSHOT_BYTES) -> None:
        start = file.read(2)
        if start != b"PK":
            raise InputError("it is not an evogui snapshot." if start else "it is empty.")
        size = file.seek(0, os.SEEK_END)
        with reading("it"):
            self._zip = zipfile.ZipFile(file)
        self._members = {member.filename: member for member in self._zip.infolist()}
        unpacked = sum(member.file_size for member in self._members.values())
        if unpacked > MAX_SNAPSHOT_BYTES or not plausible(unpacked, size):
            raise InputError(f"it claims to unpack to {unpacked / 1e6:.0f} MB, far more than a snapshot of its size.")
        if unpacked > most_bytes:
            raise TooLarge(f"it holds {unpacked / 1e6:,.0f} MB, and the limit here is {most_bytes / 1e6:g} MB.")

    def inside(self, folder: str) -> "Archive":
        """The members of a folder, as if they were all."""
        inner = copy(self)
        inner._members = {name.removeprefix(folder): m for name, m in self._members.items() if name.startswith(folder)}
        return inner

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def read(self, name: str, most_bytes: int) -> bytes:
        member = self._member(name, most_bytes)
        with reading(name), self._zip.open(member) as file:
            return file.read(member.file_size)

    def array(self, name: str, spec: ArraySpec, gaps: Array | bool = False) -> Array:
        """It may hold NaN only in the columns where `gaps` is true."""
        dtype = np.dtype(spec.dtype)
        size = math.prod(spec.shape) * dtype.itemsize
        member = self._member(name, MAX_SNAPSHOT_BYTES)
        with reading(name), self._zip.open(member) as file:
            opening = file.read(_OPENING_BYTES)
            shape, by_columns, found = _header(opening + file.read(int.from_bytes(opening[-2:], "little")))
            if (shape, found) != (spec.shape, dtype):
                instead = f"{found} of shape {shape}"
                raise InputError(f"{name} must be {dtype} of shape {spec.shape}, not {instead:.100}.")
            if member.file_size - file.tell() != size:
                raise ValueError("the header and the data disagree")
            data = np.empty(size, np.uint8)
            for start in range(0, size, _CHUNK_BYTES):  # zipfile checks its checksum on the last byte.
                piece = data[start : start + _CHUNK_BYTES]
                piece.data[:] = file.read(len(piece))
        array = np.asarray(data.view(dtype).reshape(shape, order="F" if by_columns else "C"), order="C")
        if not np.isfinite(array).all() and not (np.isfinite(array) | (np.isnan(array) & gaps)).all():
            raise InputError(f"{name} holds NaN or infinity.")
        stored, high = (array.view(np.uint8), 1) if spec.dtype is np.bool_ else (array, spec.high)
        if (stored < spec.low).any() or (stored > high).any():
            raise InputError(f"{name} holds values out of range.")
        return array

    def _member(self, name: str, most_bytes: int) -> zipfile.ZipInfo:
        if name not in self:
            raise InputError(f"{name} is missing from it.")
        member = self._members[name]
        if member.file_size > most_bytes:
            raise InputError(f"{name} is larger than the limit of {most_bytes / 1e6:g} MB.")
        check_method(name, member)
        return member
