"""SIMD vectors for numba: one row of a block of columns, held in a register.

LLVM does not vectorise a sparse row's short inner loop by itself. Here the width is part of the
type: ``lanes`` is a tuple whose length is the number of columns.

A kernel calls these functions on values, without ``typer``. numba calls them while it compiles,
on the arguments' *types*. Each returns its signature, and a function that generates its LLVM code.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.datamodel import DataModelManager
from numba.core.typing import Context, Signature
from numba.extending import intrinsic, models, register_model

Lanes: TypeAlias = tuple[int, ...]

_Values: TypeAlias = Sequence[ir.Value]
_Generator: TypeAlias = Callable[[BaseContext, ir.IRBuilder, Signature, _Values], ir.Value | None]
_Definition: TypeAlias = tuple[Signature, _Generator]

_INT32 = ir.IntType(32)
_CACHE_LINE_BYTES = 64
_ALIGNMENT_BYTES = 4  # a row is only known to start where a float32 may


class Vector(types.Type):
    """The numba type of ``count`` floats in a register."""

    def __init__(self, dtype: types.Float, count: int) -> None:
        self.dtype = dtype
        self.count = count
        super().__init__(f"Vector({dtype}, {count})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    """Tells numba that a `Vector` is one of LLVM's vectors."""

    def __init__(self, manager: DataModelManager, vector: Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.count))


@intrinsic
def zeros(typer: Context, block: types.Array, lanes: types.UniTuple) -> _Definition:
    """A row of zeros of the block's type."""
    vector = Vector(block.dtype, len(lanes))

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: _Values
    ) -> ir.Value:
        return ir.Constant(context.get_value_type(vector), None)

    return vector(block, lanes), generate


@intrinsic
def load(
    typer: Context, block: types.Array, row: types.Integer, lanes: types.UniTuple
) -> _Definition:
    """``block[row]``."""
    vector = Vector(block.dtype, len(lanes))

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: _Values
    ) -> ir.Value:
        address = _row_address(context, builder, signature, args, vector)
        return builder.load(address, align=_ALIGNMENT_BYTES)

    return vector(block, row, lanes), generate


@intrinsic
def store(typer: Context, block: types.Array, row: types.Integer, vector: Vector) -> _Definition:
    """``block[row] = vector``."""

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: _Values
    ) -> None:
        address = _row_address(context, builder, signature, args, vector)
        builder.store(args[2], address, align=_ALIGNMENT_BYTES)

    return types.void(block, row, vector), generate


@intrinsic
def prefetch(
    typer: Context, block: types.Array, row: types.Integer, lanes: types.UniTuple
) -> _Definition:
    """Start to bring ``block[row]`` into the cache."""
    vector = Vector(block.dtype, len(lanes))
    row_bytes = vector.count * vector.dtype.bitwidth // 8

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: _Values
    ) -> None:
        function_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
        function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        address = _row_address(context, builder, signature, args, vector)
        first_byte = builder.bitcast(address, cgutils.voidptr_t)
        for_reading, into_every_level, of_the_data_cache = _INT32(0), _INT32(3), _INT32(1)
        for offset in range(0, row_bytes, _CACHE_LINE_BYTES):
            line = builder.gep(first_byte, [_INT32(offset)])
            builder.call(function, [line, for_reading, into_every_level, of_the_data_cache])

    return types.void(block, row, lanes), generate


@intrinsic
def fma(
    typer: Context, a: Vector | types.Number, x: Vector, y: Vector | types.Number
) -> _Definition:
    """``a * x + y``, where ``a`` and ``y`` are vectors or numbers."""

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: _Values
    ) -> ir.Value:
        factor = _broadcast(context, builder, args[0], a, x)
        term = _broadcast(context, builder, args[2], y, x)
        flags = ["contract", "nsz"]  # LLVM may fuse the two operations, and drop an added zero
        product = builder.fmul(factor, args[1], flags=flags)
        return builder.fadd(product, term, flags=flags)

    return x(a, x, y), generate


@intrinsic
def multiply(typer: Context, a: Vector | types.Number, x: Vector) -> _Definition:
    """``a * x``, rounded as numpy rounds it: it is never fused with a later addition."""

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: _Values
    ) -> ir.Value:
        return builder.fmul(_broadcast(context, builder, args[0], a, x), args[1])

    return x(a, x), generate


@intrinsic
def maximum(typer: Context, x: Vector, y: Vector | types.Number) -> _Definition:
    """The larger of x and y in each lane."""
    return x(x, y), partial(_first_if, ">")


@intrinsic
def minimum(typer: Context, x: Vector, y: Vector | types.Number) -> _Definition:
    """The smaller of x and y in each lane."""
    return x(x, y), partial(_first_if, "<")


def _first_if(
    comparison: str,
    context: BaseContext,
    builder: ir.IRBuilder,
    signature: Signature,
    args: _Values,
) -> ir.Value:
    """In each lane, the first argument if it compares so with the second, and else the second."""
    first = args[0]
    second = _broadcast(context, builder, args[1], signature.args[1], signature.return_type)
    return builder.select(builder.fcmp_ordered(comparison, first, second), first, second)


def _row_address(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: _Values, vector: Vector
) -> ir.Value:
    """Where row ``args[1]`` of the C-contiguous block ``args[0]`` starts."""
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    row = context.cast(builder, args[1], signature.args[1], types.intp)
    start = builder.gep(data, [builder.mul(row, row.type(vector.count))])
    return builder.bitcast(start, context.get_value_type(vector).as_pointer())


def _broadcast(
    context: BaseContext,
    builder: ir.IRBuilder,
    value: ir.Value,
    value_type: Vector | types.Number,
    vector: Vector,
) -> ir.Value:
    """A number in every lane of a vector. A vector stays as it is."""
    if isinstance(value_type, Vector):
        return value
    undefined = ir.Constant(context.get_value_type(vector), ir.Undefined)
    number = context.cast(builder, value, value_type, vector.dtype)
    in_first_lane = builder.insert_element(undefined, number, _INT32(0))
    all_from_first_lane = ir.Constant(ir.VectorType(_INT32, vector.count), None)
    return builder.shuffle_vector(in_first_lane, undefined, all_from_first_lane)
