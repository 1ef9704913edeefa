"""The compiled loops of the game-theoretic p-Laplacian. Importing this module loads numba."""

from typing import Any

import numpy as np
from numba.extending import intrinsic
from numpy import uintp

from hypergraph_ssl._sparse.jit import kernel
from hypergraph_ssl._sparse.simd import fma, load, store, zeros

Array = np.ndarray
Lanes = tuple[int, ...]


def _chooser(comparison: str) -> Any:
    def choose(typer: Any, a: Any, b: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.select(builder.fcmp_ordered(comparison, *args), *args)

        return a(a, b), generate

    return intrinsic(choose)


_larger, _smaller = _chooser(">"), _chooser("<")


@kernel
def summarize(
    offsets: Array,
    indices: Array,
    values: Array,
    u: Array,
    sums: Array,
    highs: Array,
    lows: Array,
    lanes: Lanes,
) -> None:
    for i in range(len(offsets) - 1):
        total = zeros(u, lanes)
        high = low = load(u, indices[offsets[i]], lanes)
        for k in range(offsets[i], offsets[i + 1]):
            row = load(u, indices[uintp(k)], lanes)
            total = fma(values[uintp(k)], row, total)
            high, low = _larger(high, row), _smaller(low, row)
        store(sums, i, total)
        store(highs, i, high)
        store(lows, i, low)


@kernel
def relax(
    offsets: Array,
    indices: Array,
    values: Array,
    free: Array,
    factors: Array,
    sums: Array,
    extremes: tuple[Array, Array] | None,
    u: Array,
    lanes: Lanes,
) -> None:
    for i in free:
        total = zeros(u, lanes)
        high = low = own = load(u, i, lanes)
        if extremes is None:
            high = low = load(u, indices[offsets[i]], lanes)
        for k in range(offsets[i], offsets[i + 1]):
            j = indices[uintp(k)]
            row = load(sums, j, lanes)
            total = fma(values[uintp(k)], row, total)
            high = _larger(high, row if extremes is None else load(extremes[0], j, lanes))
            low = _smaller(low, row if extremes is None else load(extremes[1], j, lanes))
        total = fma(factors[i, 0], total, fma(factors[i, 1], own, 0))
        store(u, i, fma(factors[i, 2], fma(1, high, low), total))
