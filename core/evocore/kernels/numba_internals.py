"""All that the package takes from numba and llvmlite beyond `numba`, `numba.extending` and `llvmlite.ir`.

A new release of numba may change any of it: run tests/core/kernels before raising the bound in pyproject.toml.
"""

import pickle
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache, wraps
from typing import Any, Protocol

import numba
from numba.extending import lower_builtin, type_callable

from evocore.base.errors import InputError

try:
    from llvmlite import binding
    from numba.core import event
    from numba.core.caching import NullCache
    from numba.core.codegen import JITCodeLibrary
    from numba.core.compiler import CompileResult, Flags, compile_extra
    from numba.core.registry import cpu_target
    from numba.core.runtime import rtsys
    from numba.core.serialize import dumps
    from numba.core.types.misc import MemInfoPointer, VarArg, unliteral
    from numba.core.typing.templates import builtin_registry
except ImportError as error:
    raise InputError(
        f"This version of evogui does not work with numba {numba.__version__} ({error}). "
        "Install evogui again with pip, which then chooses a numba that fits."
    ) from error

Function = Callable[..., Any]
MEMORY_OWNER = MemInfoPointer(numba.types.byte)
"""The type of a member that numba counts references to."""
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "no_rewrites": True}


def target() -> tuple[str, str, str]:
    """LLVM's triple, name and features of the CPU that numba compiles for."""
    triple, name, features = cpu_target.target_context.codegen().magic_tuple()
    return triple, name, features


def assembly(source: str, triple: str, name: str, features: str) -> str:
    """What LLVM makes of some of its own language, for a CPU."""
    machine = binding.Target.from_triple(triple).create_target_machine(name, features, opt=0)
    return str(machine.emit_assembly(binding.parse_assembly(source)))


def element_address(context: Any, builder: Any, array_type: Any, array: Any, offset: Any) -> Any:
    """For an intrinsic: a pointer into a contiguous array."""
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [offset])


def allocate(context: Any, builder: Any, size: Any, alignment: int) -> tuple[Any, Any]:
    """For an intrinsic: a new `MEMORY_OWNER` and a pointer to its bytes."""
    owner = context.nrt.meminfo_alloc_aligned(builder, size, alignment)
    return owner, context.nrt.meminfo_data(builder, owner)


class Store(Protocol):
    """Keeps a kernel's machine code for each tuple of arguments' types."""

    def load(self, arguments: tuple[Any, ...], revive: Callable[[bytes], Any]) -> Any:
        """What `revive` makes of the bytes that were kept, or None."""

    def save(self, arguments: tuple[Any, ...], pack: Callable[[], bytes]) -> None: ...


class _CacheHooks(NullCache):  # type: ignore[misc]
    def __init__(self, store: Store) -> None:
        self._store = store

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        def revive(saved: bytes) -> Any:
            rtsys.initialize(target_context)
            return CompileResult._rebuild(target_context, *pickle.loads(saved))

        return self._store.load(sig, revive)

    def save_overload(self, sig: Any, cres: Any) -> None:
        def pack() -> bytes:
            if cres.library.has_dynamic_globals:
                raise ValueError("it holds an address, such as that of a global array above a megabyte")
            return bytes(dumps(cres._reduce()))

        self._store.save(sig, pack)


def dispatcher(function: Function, store: Store) -> Any:
    """What Python calls: it finds or compiles the machine code for its arguments, and runs that without the GIL."""
    made = numba.njit(nogil=True, **_OPTIONS)(function)
    made._cache = _CacheHooks(store)
    return made


class _OnlyForLinking(JITCodeLibrary):  # type: ignore[misc]
    """The kernel that links this code optimises it and makes the machine code."""

    def add_ir_module(self, ir_module: Any) -> None:
        """Unrolling loops of unknown length would slow the first launch, and gain about 1%."""
        rolled = ir_module.add_metadata(["llvm.loop.unroll.runtime.disable"])
        for function in ir_module.functions:
            for number, block in enumerate(function.blocks):
                if any(target in function.blocks[: number + 1] for target in block.terminator.operands):
                    loop = ir_module.add_metadata([rolled, f"{function.name} {number}"])
                    loop.operands = loop, rolled  # LLVM wants it to name itself first.
                    block.terminator.set_metadata("llvm.loop", loop)
        super().add_ir_module(ir_module)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def link_into_callers(function: Function, inline: bool, owns_memory: bool, version: Callable[[], str]) -> None:
    """numba's `register_jitable` makes machine code for each helper, anew for each kind of caller, and never runs it.

    That would add more than half to the first launch's compiling. A new `version` is compiled anew.
    """

    @cache
    def compiled(_version: str, *arguments: Any) -> Any:
        flags = Flags()
        options = {"no_compile": True, "no_cpython_wrapper": True, "forceinline": inline, "nrt": owns_memory}
        for name, value in (_OPTIONS | options).items():
            setattr(flags, name, value)
        typing, lowering = cpu_target.typing_context, cpu_target.target_context
        code = _OnlyForLinking(lowering.codegen(), function.__name__)
        return compile_extra(typing, lowering, function, arguments, None, flags, {}, code)

    @wraps(function)
    def signature_for(*arguments: Any) -> Any:
        return compiled(version(), *map(unliteral, arguments)).signature

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        returns_memory = context.data_model_manager[signature.return_type].contains_nrt_meminfo()
        if returns_memory and not (owns_memory and context.enable_nrt):
            raise numba.TypingError(f"{function.__name__} returns memory, so it and its callers must be `allocating`.")
        callee = compiled(version(), *signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, values)

    type_callable(function)(lambda _: signature_for)
    lower_builtin(function, VarArg(numba.types.Any))(call)
    vars(function)["linking"] = inline, owns_memory  # For its fingerprint.


def overloads_of(function: Function) -> list[Function]:
    """What `numba.extending.overload` has registered to be compiled in a function's place."""
    templates = [each for known, kind in builtin_registry.globals if known is function for each in kind.templates]
    return [template._overload_func for template in templates if "_overload_func" in vars(template)]


def wrapped_by(decorated: object) -> list[object]:
    """The function and the options behind the result of `njit` or `intrinsic`."""
    return [getattr(decorated, name, None) for name in ("__wrapped__", "targetoptions")]


def listen_to_compiler(started: Callable[[], None], ended: Callable[[], None]) -> None:
    """Both are called around each function and each pass, on the thread that compiles."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            started()

        def on_end(self, _: object) -> None:
            ended()

    for kind in ("numba:compile", "numba:run_pass"):
        event.register(kind, Listener())


def timing_compiler(report: Callable[[float], None]) -> AbstractContextManager[object]:
    """At its end, reports the seconds spent within on compiling or loading kernels, if there were any."""
    timer: AbstractContextManager[object] = event.install_timer("numba:compiler_lock", report)
    return timer
