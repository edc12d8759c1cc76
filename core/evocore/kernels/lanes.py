"""An explicit vector type for kernels: `LANES` numbers side by side, usually one from each network of a block.

`LANES` is 4, 8 or 16, to suit the CPU, so no result may depend on it or on which networks share a block.
Every operation here is exactly rounded by IEEE 754, so all CPUs give the same bits, and nothing depends on the
compiler choosing to vectorise a loop.
Plain numbers in an expression are broadcast. Nothing checks bounds.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from evocore.kernels import fused
from evocore.kernels.numba_internals import MEMORY_OWNER, allocate, element_address
from evocore.kernels.processor import PROCESSOR

LANES = PROCESSOR.lanes
Lanes = Any
"""In annotations: a vector of float32, of uint32 or of truth values. These exist only in compiled code."""
Bank = Any
"""In annotations: a row of float vectors, indexed as `bank[k]`, or as `bank[k, lane]` for one number."""

_I32 = ir.IntType(32)
_REGISTERS = 16


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"lanes({element})")


class _Bank(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("bank")


_FLOATS, _WORDS, _TRUTHS, _BANK = _Vector(types.float32), _Vector(types.uint32), _Vector(types.boolean), _Bank()
_LLVM_FLOATS = ir.VectorType(ir.FloatType(), LANES)


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.element).get_value_type(), LANES))


@register_model(_Bank)
class _BankModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, bank: _Bank) -> None:
        super().__init__(manager, bank, [("owner", MEMORY_OWNER), ("data", types.voidptr)])


def _shuffle(builder: Any, left: Any, right: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.Constant(ir.VectorType(_I32, LANES), picks))


def _broadcast(context: Any, builder: Any, value: Any, given: Any, wanted: _Vector) -> Any:
    if isinstance(given, _Vector):
        return value
    empty = context.get_value_type(wanted)(ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, given, wanted.element), _I32(0))
    return _shuffle(builder, first, empty, [0] * LANES)


def _broadcast_all(context: Any, builder: Any, values: Any, given: Any, wanted: _Vector = _FLOATS) -> list[Any]:
    return [_broadcast(context, builder, value, kind, wanted) for value, kind in zip(values, given, strict=True)]


def _define_operator(function: Any, on_floats: Any, on_words: Any, compares: bool = False) -> None:
    def typer(left: Any, right: Any) -> Any:
        vectors = {kind for kind in (left, right) if isinstance(kind, _Vector)}
        if len(vectors) != 1 or not {_FLOATS: on_floats, _WORDS: on_words}.get(vector := vectors.pop()):
            return None
        return _TRUTHS if compares else vector

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = next(kind for kind in signature.args if isinstance(kind, _Vector))
        emit = on_floats if vector == _FLOATS else on_words
        return emit(builder, *_broadcast_all(context, builder, values, signature.args, vector))

    type_callable(function)(lambda _: typer)
    for operands in ((_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector)):
        lower_builtin(function, *operands)(lower)


def _float_less(builder: Any, left: Any, right: Any) -> Any:
    return builder.fcmp_ordered("<", left, right)


_emit = ir.IRBuilder
_define_operator(operator.add, _emit.fadd, _emit.add)
_define_operator(operator.sub, _emit.fsub, _emit.sub)
_define_operator(operator.mul, _emit.fmul, _emit.mul)
_define_operator(operator.truediv, _emit.fdiv, None)
_define_operator(operator.xor, None, _emit.xor)
_define_operator(operator.and_, None, _emit.and_)
_define_operator(operator.or_, None, _emit.or_)
_define_operator(operator.lshift, None, _emit.shl)
_define_operator(operator.rshift, None, _emit.lshr)
_define_operator(operator.lt, _float_less, lambda builder, a, b: builder.icmp_unsigned("<", a, b), compares=True)


def _operation(define: Callable[..., Any]) -> Callable[..., Any]:
    """`define` gets the arguments' types, and returns a signature and a function that emits the code."""
    defined: Callable[..., Any] = intrinsic(define)
    return defined


@_operation
def floats(_: Any, number: Any) -> Any:
    """A number in every lane; or a vector of words below 2³¹, converted."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        if number == _WORDS:
            return builder.sitofp(values[0], _LLVM_FLOATS)
        return _broadcast(context, builder, values[0], number, _FLOATS)

    return _FLOATS(number), emit


@_operation
def lane_numbers(_: Any) -> Any:
    """The words from 0 up to `LANES`."""
    return _WORDS(), lambda *_: ir.Constant(ir.VectorType(_I32, LANES), list(range(LANES)))


@_operation
def reinterpret(_: Any, vector: Any) -> Any:
    """The same bits, floats as words or words as floats."""
    other = _WORDS if vector == _FLOATS else _FLOATS
    return other(vector), lambda context, builder, _, values: builder.bitcast(values[0], context.get_value_type(other))


def _multiply_add(without_fma: Callable[..., Any], *operands: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vectors = _broadcast_all(context, builder, values, signature.args)
        if not PROCESSOR.has_fma:
            return without_fma(builder, *vectors)
        shape = ir.FunctionType(_LLVM_FLOATS, [_LLVM_FLOATS] * 3)
        return builder.call(builder.module.declare_intrinsic(f"llvm.fma.v{LANES}f32", fnty=shape), vectors)

    return _FLOATS(*operands), emit


@_operation
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, rounded once."""
    return _multiply_add(fused.once_rounded, a, b, c)


@_operation
def fma_gated(_: Any, a: Any, b: Any, c: Any) -> Any:
    """`fma` where a factor is often exactly 1, as a unit's activity is. That would slow down a CPU without FMA."""
    return _multiply_add(partial(fused.once_rounded, gated=True), a, b, c)


@_operation
def fma_exact(_: Any, a: Any, b: Any, c: Any) -> Any:
    """`fma` where a * b needs no rounding, as with a power of two. It is far quicker on a CPU without FMA."""
    return _multiply_add(lambda builder, a, b, c: builder.fadd(builder.fmul(a, b), c), a, b, c)


@_operation
def fma_tried(_: Any, a: Any, b: Any, c: Any) -> Any:
    """`fma` where a test has tried every input that can occur: a CPU without FMA is spared its check."""
    return _multiply_add(fused.twice_rounded, a, b, c)


@_operation
def where(_: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(values[0], *_broadcast_all(context, builder, values[1:], signature.args[1:]))

    return _FLOATS(_TRUTHS, if_true, if_false), emit


@_operation
def any_lane(_: Any, truths: Any) -> Any:
    """For shortcuts alone: both sides of a branch on it must give the same bits."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        bits = builder.bitcast(values[0], ir.IntType(LANES))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(_TRUTHS), emit


def _address(context: Any, builder: Any, array_type: Any, array: Any, offset: Any) -> Any:
    first = element_address(context, builder, array_type, array, offset)
    return builder.bitcast(first, context.get_value_type(_Vector(array_type.dtype)).as_pointer())


@_operation
def load(_: Any, array: Any, offset: Any) -> Any:
    """`LANES` neighbours from a contiguous float32 or uint32 array, at a flat offset."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=4)

    return _Vector(array.dtype)(array, types.intp), emit


@_operation
def store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=4)

    return types.none(array, types.intp, _Vector(array.dtype)), emit


def _make_bank(context: Any, builder: Any, owner: Any, data: Any) -> Any:
    layout = context.get_value_type(_BANK)
    made = builder.insert_value(layout(None), builder.bitcast(data, layout.elements[1]), 1)
    return made if owner is None else builder.insert_value(made, owner, 0)


@_operation
def bank(_: Any, length: Any) -> Any:
    """Uninitialised vectors, none of which straddles two cache lines."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        size = builder.mul(values[0], values[0].type(4 * LANES))
        return _make_bank(context, builder, *allocate(context, builder, size, 4 * LANES))

    return _BANK(types.intp), emit


@_operation
def registers(_: Any) -> Any:
    """A bank of up to sixteen vectors that stay in registers, as long as only loops of constant length index it."""

    def emit(context: Any, builder: Any, *_: Any) -> Any:
        with builder.goto_entry_block():
            room = builder.alloca(ir.ArrayType(_LLVM_FLOATS, _REGISTERS))
        return _make_bank(context, builder, None, room)

    return _BANK(), emit


def _slot(builder: Any, bank_value: Any, index_type: Any, index: Any) -> Any:
    data = builder.extract_value(bank_value, 1)
    if isinstance(index_type, types.Integer):
        return builder.gep(builder.bitcast(data, _LLVM_FLOATS.as_pointer()), [index], inbounds=True)
    rows = builder.bitcast(data, ir.ArrayType(ir.FloatType(), LANES).as_pointer())
    return builder.gep(rows, [builder.extract_value(index, axis) for axis in range(2)], inbounds=True)


def _item_type(container: Any, index: Any) -> Any:
    if container != _BANK:
        return None
    return _FLOATS if isinstance(index, types.Integer) else types.float32


def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_slot(builder, values[0], signature.args[1], values[1]))


def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> None:
    item = context.cast(builder, values[2], signature.args[2], _item_type(*signature.args[:2]))
    builder.store(item, _slot(builder, values[0], signature.args[1], values[1]))


type_callable(operator.getitem)(lambda _: _item_type)
type_callable(operator.setitem)(lambda _: lambda container, index, item: types.none if container == _BANK else None)
lower_builtin(operator.getitem, _Bank, types.Any)(_get_item)
lower_builtin(operator.setitem, _Bank, types.Any, types.Any)(_set_item)


def _zipped(builder: Any, rows: list[Any], piece: int) -> list[Any]:
    """Transpose each square of `len(rows)` pieces a side, where a piece is so many neighbouring lanes."""
    half, side = len(rows) // 2, len(rows) * piece
    low = [k - k % side + k % side // (2 * piece) * piece + k % piece + k // piece % 2 * LANES for k in range(LANES)]
    high = [pick + side // 2 for pick in low]
    for _round in range(half.bit_length()):
        rows = [_shuffle(builder, rows[k], rows[k + half], picks) for k in range(half) for picks in (low, high)]
    return rows


@_operation
def transpose(_: Any, vectors: Any, start: Any) -> Any:
    """Swap rows and lanes in `LANES` neighbouring vectors of a bank."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        first = _slot(builder, values[0], types.intp, values[1])
        slots = [builder.gep(first, [_I32(k)]) for k in range(LANES)]
        rows = [builder.load(slot) for slot in slots]
        # First within tiles of 4 × 4, then the tiles: only these shuffles take one instruction on every CPU.
        for k in range(0, LANES, 4):
            rows[k : k + 4] = _zipped(builder, rows[k : k + 4], 1)
        for k in range(4):
            rows[k::4] = _zipped(builder, rows[k::4], 4)
        for row, slot in zip(rows, slots, strict=True):
            builder.store(row, slot)

    return types.none(_BANK, types.intp), emit
