"""All that the package takes from numba and llvmlite beyond their documented interfaces."""

from llvmlite import binding
from numba.core.registry import cpu_target


def target() -> tuple[str, str, str]:
    """LLVM's triple, name and features of the CPU that numba compiles for."""
    triple, name, features = cpu_target.target_context.codegen().magic_tuple()
    return triple, name, features


def assembly(source: str, triple: str, name: str, features: str) -> str:
    """What LLVM makes of some of its own language, for a CPU."""
    machine = binding.Target.from_triple(triple).create_target_machine(name, features, opt=0)
    return str(machine.emit_assembly(binding.parse_assembly(source)))
