"""Where kernels' machine code is kept between launches."""

import gzip
import logging
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from evocore.base.files import atomic_write
from evocore.kernels.fingerprint import fingerprint

_log = logging.getLogger(__name__)
_reported: set[tuple[Path, str, type]] = set()
present_version = cache(fingerprint)
"""Of a helper, for the kernel being compiled: a notebook may have changed one of its constants since the last."""


def cache_folder() -> Path:
    return Path(os.environ.get("EVOGUI_CACHE") or user_cache_path("evogui", appauthor=False) / "kernels")


class KernelCache:
    """numba's own cache misses edits to a callee in another file, and fails for good once a file is damaged.

    Here a file's name covers all that went into it, gzip's checksum covers its content,
    and any trouble only costs a fresh compile.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _path(self, arguments: tuple[Any, ...]) -> Path:
        return cache_folder() / f"{self._function.__name__.strip('<>')}-{fingerprint(self._function, arguments)}.gz"

    def load(self, arguments: tuple[Any, ...], revive: Callable[[bytes], Any]) -> Any:
        present_version.cache_clear()
        try:
            return revive(gzip.decompress(self._path(arguments).read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            pass
        except Exception as error:
            self._report("read from", error)
        return None

    def save(self, arguments: tuple[Any, ...], pack: Callable[[], bytes]) -> None:
        try:
            path, packed = self._path(arguments), gzip.compress(pack(), 1)
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as file:
                file.write(packed)
        except Exception as error:
            self._report("written to", error)

    def _report(self, action: str, error: Exception) -> None:
        """Once for each kind of trouble, since every kernel will meet the same."""
        folder, kind = cache_folder(), type(error)
        if (folder, action, kind) not in _reported:
            _reported.add((folder, action, kind))
            message = "The kernel %s could not be %s the cache in %s, which only costs compiling it again. %s: %s"
            _log.warning(message, self._function.__name__, action, folder, kind.__name__, error)
