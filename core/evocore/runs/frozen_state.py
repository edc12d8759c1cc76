"""A state as a run keeps it: nobody can alter it, and it can wait on disk while memory is short."""

import mmap
import tempfile
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import IO, Any

import numpy as np

from evocore.model.experiment import Array, State
from evocore.model.frame import sealed

_ALIGNMENT = 64


class FrozenState(Mapping[str, Array]):
    __slots__ = ("__weakref__", "_in_memory", "_viewers")

    def __init__(self, arrays: State) -> None:
        # Each reader gets a view of its own, since even a read-only array can be reshaped in place.
        self._viewers: dict[str, Callable[[], Array]] = {name: sealed(array).view for name, array in arrays.items()}
        self._in_memory = True

    def __getitem__(self, name: str) -> Array:
        return self._viewers[name]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._viewers)

    def __len__(self) -> int:
        return len(self._viewers)

    def __repr__(self) -> str:
        return repr(dict(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenState, (dict(self),)

    @property
    def in_memory(self) -> bool:
        return self._in_memory

    def ready(self) -> None:
        """Do now whatever reading it would take, so that the thread that shows it need not."""

    def set_aside(self) -> None:
        """Move the arrays to a temporary file that no kill can leave behind. With a full disk they stay."""
        with suppress(OSError):
            file = tempfile.TemporaryFile()  # noqa: SIM115
            try:
                viewers: dict[str, Callable[[], Array]] = {}
                for name, array in self.items():
                    file.write(bytes(-file.tell() % _ALIGNMENT))
                    viewers[name] = partial(_mapped, file, file.tell(), array.shape, array.dtype)
                    file.write(np.ascontiguousarray(array).data)
                file.flush()
            except BaseException:
                file.close()
                raise
            weakref.finalize(self, file.close)
            self._viewers, self._in_memory = viewers, False


def _mapped(file: IO[bytes], offset: int, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """It takes memory only where it is read, and only for as long as it is held."""
    return np.ndarray(shape, dtype, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), offset)


def state_bytes(state: State) -> int:
    return sum(array.nbytes for array in state.values())
