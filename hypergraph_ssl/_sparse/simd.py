"""SIMD vectors for numba: one row of a block of columns, held in a register.

LLVM does not vectorise a sparse row's short inner loop by itself. Here the width is part of the
type: ``lanes`` is a tuple whose length is the number of columns.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

Lanes = tuple[int, ...]


class Vector(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Vector({dtype}, {count})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.count))


def _address(context: Any, builder: Any, signature: Any, args: Any, vector: Vector) -> Any:
    """Where row ``args[1]`` of the C-contiguous block ``args[0]`` starts."""
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    row = context.cast(builder, args[1], signature.args[1], types.intp)
    start = builder.gep(data, [builder.mul(row, row.type(vector.count))])
    return builder.bitcast(start, context.get_value_type(vector).as_pointer())


def _broadcast(context: Any, builder: Any, value: Any, kind: Any, vector: Vector) -> Any:
    if isinstance(kind, Vector):
        return value
    empty = context.get_value_type(vector)(ir.Undefined)
    scalar = context.cast(builder, value, kind, vector.dtype)
    first = builder.insert_element(empty, scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(ir.IntType(32), vector.count)(None))


@intrinsic
def zeros(typer: Any, block: Any, lanes: Any) -> Any:
    """A row of zeros of the block's type."""
    vector = Vector(block.dtype, len(lanes))
    return vector(block, lanes), lambda context, *_: context.get_value_type(vector)(None)


@intrinsic
def load(typer: Any, block: Any, row: Any, lanes: Any) -> Any:
    """``block[row]``."""
    vector = Vector(block.dtype, len(lanes))

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, vector), align=4)

    return vector(block, row, lanes), generate


@intrinsic
def store(typer: Any, block: Any, row: Any, vector: Any) -> Any:
    """``block[row] = vector``."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args, vector), align=4)

    return types.void(block, row, vector), generate


@intrinsic
def prefetch(typer: Any, block: Any, row: Any, lanes: Any) -> Any:
    """Start to bring ``block[row]`` into the cache."""
    vector = Vector(block.dtype, len(lanes))

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        byte, word = cgutils.voidptr_t, ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        start = builder.bitcast(_address(context, builder, signature, args, vector), byte)
        for line in range(0, vector.count * vector.dtype.bitwidth // 8, 64):
            builder.call(function, [builder.gep(start, [word(line)]), word(0), word(3), word(1)])

    return types.void(block, row, lanes), generate


@intrinsic
def fma(typer: Any, a: Any, x: Any, y: Any) -> Any:
    """``a * x + y``, where ``a`` and ``y`` are vectors or numbers."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        factor = _broadcast(context, builder, args[0], a, x)
        term = _broadcast(context, builder, args[2], y, x)
        flags = ["contract", "nsz"]
        return builder.fadd(builder.fmul(factor, args[1], flags=flags), term, flags=flags)

    return x(a, x, y), generate
