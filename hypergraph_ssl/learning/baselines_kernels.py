"""The compiled loop of the game-theoretic p-Laplacian. Importing this module loads numba."""

from typing import Any

import numpy as np
from numba.extending import intrinsic
from numpy import uintp

from hypergraph_ssl.solvers.jit import kernel
from hypergraph_ssl.solvers.vectors import load, store, zeros


def _chooser(comparison: str) -> Any:
    def choose(typer: Any, a: Any, b: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.select(builder.fcmp_ordered(comparison, *args), *args)

        return a(a, b), generate

    return intrinsic(choose)


_larger, _smaller = _chooser(">"), _chooser("<")


@kernel
def extremes(
    offsets: np.ndarray,
    indices: np.ndarray,
    highs: np.ndarray,
    lows: np.ndarray,
    highest: np.ndarray,
    lowest: np.ndarray,
    lanes: tuple[int, ...],
    start: int,
    stop: int,
) -> None:
    for i in range(start, stop):
        first, last = offsets[uintp(i)], offsets[uintp(i + 1)]
        high = low = zeros(highs, lanes)
        if first < last:
            j = indices[uintp(first)]
            high, low = load(highs, j, lanes), load(lows, j, lanes)
        for k in range(first + 1, last):
            j = indices[uintp(k)]
            high, low = _larger(high, load(highs, j, lanes)), _smaller(low, load(lows, j, lanes))
        store(highest, i, high)
        store(lowest, i, low)
