"""How kernels and their helpers are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numpy.typing import NDArray

from evocore.kernels.cache import KernelCache, present_version
from evocore.kernels.fingerprint import fingerprint
from evocore.kernels.numba_internals import dispatcher, link_into_callers

Array = NDArray[Any]
FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])


def kernel(function: FunctionT) -> FunctionT:
    """Compile on first use, without the GIL and without fastmath, which would let CPUs disagree."""
    return cast(FunctionT, dispatcher(_named_apart(function), KernelCache(function)))


def helper(function: FunctionT) -> FunctionT:
    """For kernels to call, with positional arguments. Called from Python it is not compiled, and integers do not wrap.

    It only borrows arrays, which spares it numba's atomic reference counts.
    """
    return _part_of_kernels(function)


def inlined(function: FunctionT) -> FunctionT:
    """A helper for inner loops."""
    return _part_of_kernels(function, inline=True)


def allocating(function: FunctionT) -> FunctionT:
    """A helper that may make arrays and banks, and take them from other helpers."""
    return _part_of_kernels(function, owns_memory=True)


def _part_of_kernels(function: FunctionT, inline: bool = False, owns_memory: bool = False) -> FunctionT:
    link_into_callers(_named_apart(function), inline, owns_memory, lambda: present_version(function))
    return function


def _named_apart(function: FunctionT) -> FunctionT:
    """Machine code is linked by name, so two closures of one function, cached by two launches, would be confused."""
    if "<" in function.__qualname__:
        function.__qualname__ += f"_{fingerprint(function)}"
    return function
