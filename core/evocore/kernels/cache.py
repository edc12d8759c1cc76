"""Where kernels' machine code is kept between launches."""

import gzip
import hashlib
import inspect
import os
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from platformdirs import user_cache_path

from evocore.base.files import atomic_write
from evocore.kernels.lanes import LANES


def cache_folder() -> Path:
    return Path(os.environ.get("EVOGUI_CACHE") or user_cache_path("evogui", appauthor=False) / "kernels")


@cache
def _source_and_imports(module: str) -> tuple[str, list[str]]:
    source = inspect.getsource(sys.modules[module])
    imports = re.findall(r"^(?:from|import) (evocore[\w.]*)(?: import (\([^)]*\)|.*))?", source, re.MULTILINE)
    named = [
        name
        for package, members in imports
        for name in (package, *(f"{package}.{member}" for member in re.findall(r"\w+", members)))
    ]
    return source, [name for name in named if name in sys.modules]


def sources_of(module: str) -> list[str]:
    """The text of a module and of all that it imports from evocore, directly or not."""
    modules = [module]
    for name in modules:
        modules += [imported for imported in _source_and_imports(name)[1] if imported not in modules]
    return [_source_and_imports(name)[0] for name in modules]


class KernelCache(NullCache):  # type: ignore[misc]
    """numba's own cache misses edits to a callee in another file, and fails for good once a file is damaged.

    Here a file's name covers every source that went into it, gzip's checksum covers its content,
    and any trouble only costs a fresh compile.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = function.__name__
        self._sources = sources_of(function.__module__)  # Read now: the files may be edited before the first call.

    def _path(self, signature: object, codegen: Any) -> Path:
        identity = (self._sources, LANES, str(signature), codegen.magic_tuple(), numba.__version__, sys.version)
        return cache_folder() / f"{self._name}-{hashlib.sha256(repr(identity).encode()).hexdigest()[:24]}.gz"

    def load_overload(self, sig: object, target_context: Any) -> Any:
        with suppress(Exception):
            saved = gzip.decompress(self._path(sig, target_context.codegen()).read_bytes())
            rtsys.initialize(target_context)
            return CompileResult._rebuild(target_context, *pickle.loads(saved))
        return None

    def save_overload(self, sig: object, data: Any) -> None:
        with suppress(Exception):
            path = self._path(sig, data.codegen)
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as file:
                file.write(gzip.compress(dumps(data._reduce()), 1))
