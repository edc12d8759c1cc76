"""How kernels and their helpers are compiled."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.core.types.misc import VarArg, unliteral
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

from evocore.kernels.cache import KernelCache

Array = NDArray[Any]
FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "no_rewrites": True}


def kernel(function: FunctionT) -> FunctionT:
    """Compile on first use, without the GIL and without fastmath, which would let CPUs disagree."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher._cache = KernelCache(function)
    return cast(FunctionT, dispatcher)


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
    """numba's `register_jitable` makes machine code for each helper, anew for each kind of caller, and never runs it.

    That would add more than half to the first launch's compiling.
    """

    @cache
    def compiled(*arguments: Any) -> Any:
        flags = Flags()
        options = {"no_compile": True, "no_cpython_wrapper": True, "forceinline": inline, "nrt": owns_memory}
        for name, value in (_OPTIONS | options).items():
            setattr(flags, name, value)
        typing, target = cpu_target.typing_context, cpu_target.target_context
        code = _OnlyForLinking(target.codegen(), function.__name__)
        return compile_extra(typing, target, function, arguments, None, flags, {}, code)

    @wraps(function)
    def signature_for(*arguments: Any) -> Any:
        return compiled(*map(unliteral, arguments)).signature

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        returns_memory = context.data_model_manager[signature.return_type].contains_nrt_meminfo()
        if returns_memory and not (owns_memory and context.enable_nrt):
            raise TypingError(f"{function.__name__} returns memory, so it and its callers must be `allocating`.")
        callee = compiled(*signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, values)

    type_callable(function)(lambda _: signature_for)
    lower_builtin(function, VarArg(numba.types.Any))(call)
    return function


class _OnlyForLinking(JITCodeLibrary):  # type: ignore[misc]
    """The kernel that links this code optimises it and makes the machine code."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
