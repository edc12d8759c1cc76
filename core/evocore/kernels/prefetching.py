"""A hint to the processor, for kernels that read a large table in an order that it cannot foresee."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from evocore.kernels.numba_internals import element_address


def _prefetch(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        address = builder.bitcast(element_address(context, builder, array, *values), ir.IntType(8).as_pointer())
        number = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        to_read, into_every_level, as_data = number(0), number(3), number(1)
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], shape)
        builder.call(function, [address, to_read, into_every_level, as_data])

    return types.none(array, types.intp), emit


prefetch = intrinsic(_prefetch)
"""Start to bring the element at a flat offset of an array into the cache, without waiting for it."""
