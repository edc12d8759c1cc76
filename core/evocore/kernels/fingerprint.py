"""A hash of all that a kernel is made from: its code, and the helpers, constants and arrays that it names.

It reads the objects in memory, as numba does, so it needs no source files, and is not misled by a later edit.
Paths, line numbers and comments do not count.
"""

import hashlib
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np

from evocore.kernels import fused, lanes, numba_internals
from evocore.kernels.processor import PROCESSOR

_EXTENSIONS: tuple[Any, ...] = (fused, lanes, numba_internals)
"""These teach numba things that no kernel names, such as `+` for vectors, so they count whole."""
_LIBRARIES = (llvmlite, numba, np)
_KNOWN_BY_VERSION = {*sys.stdlib_module_names, *(library.__name__ for library in _LIBRARIES)}


def fingerprint(*things: object) -> str:
    return _hash((_TOOLS, things))


def _hash(thing: object) -> str:
    return hashlib.sha256(repr(_describe(thing, (), {})).encode()).hexdigest()[:24]


def _describe(thing: Any, names: tuple[str, ...], seen: dict[object, int]) -> object:
    """Plain data that differs whenever `thing` does. `names` are those in the code at hand, for a module's members."""
    if thing is None or type(thing) in (str, bytes, bool, int, float):
        return thing
    if isinstance(thing, np.ndarray | np.generic):
        return str(thing.dtype), thing.shape, thing.strides, hashlib.sha256(thing.tobytes()).digest()
    if isinstance(thing, set | frozenset):
        return sorted(map(repr, thing))
    if isinstance(thing, ModuleType) or callable(thing):  # Only these can lead back to themselves.
        key = (id(thing), names) if isinstance(thing, ModuleType) else id(thing)
        if key in seen:
            return ["again", seen[key]]
        seen[key] = len(seen)
    if isinstance(thing, FunctionType):
        names = tuple(_names_in(thing.__code__))
    return type(thing).__name__, [_describe(part, names, seen) for part in _parts(thing, names)]


def _parts(thing: Any, names: tuple[str, ...]) -> Iterator[object]:
    if isinstance(thing, tuple | list):
        yield from (*getattr(thing, "_fields", ()), *thing)
    elif isinstance(thing, dict):
        yield from thing.items()
    elif isinstance(thing, CodeType):
        yield from (thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames, thing.co_exceptiontable)
    elif isinstance(thing, CellType):
        with suppress(ValueError):  # It is still empty.
            yield thing.cell_contents
    elif isinstance(thing, ModuleType):
        yield thing.__name__
        if _may_change(thing.__name__):
            yield _named(vars(thing), names)
    elif isinstance(thing, numba.types.Type):  # Its text leaves out the names in a named tuple.
        yield from (str(thing), getattr(thing, "instance_class", None), getattr(thing, "types", None))
    elif isinstance(thing, type):
        yield from (thing.__module__, thing.__qualname__)
        if _may_change(thing.__module__):
            yield {name: member for name, member in vars(thing).items() if not name.startswith("__")}
    elif isinstance(thing, FunctionType):
        yield from (thing.__module__, thing.__qualname__)
        if _may_change(thing.__module__):
            yield from (thing.__code__, thing.__defaults__, thing.__closure__, vars(thing))
            yield from (_named(thing.__globals__, names), *numba_internals.overloads_of(thing))
    else:
        yield re.sub(r" at 0x\w+", "", repr(thing))
        if callable(thing):
            yield from numba_internals.wrapped_by(thing)


def _may_change(module: str | None) -> bool:
    counted_whole = any(module == extension.__name__ for extension in _EXTENSIONS)
    return not counted_whole and str(module).partition(".")[0] not in _KNOWN_BY_VERSION


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _named(namespace: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: namespace[name] for name in names if name in namespace}


_TOOLS = _hash(
    [
        sys.version,
        [library.__version__ for library in _LIBRARIES],
        [module.__spec__.loader.get_code(module.__name__) for module in _EXTENSIONS],
        numba_internals.target(),
        PROCESSOR,
        sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_")),
    ]
)
