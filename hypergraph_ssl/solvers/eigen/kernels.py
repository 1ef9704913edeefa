"""The compiled loops behind `chebyshev` and `factor`. Importing this module loads numba."""

import numpy as np
from numpy import uintp

from hypergraph_ssl._sparse.jit import kernel
from hypergraph_ssl._sparse.simd import fma, load, store, zeros


@kernel
def step(
    offsets: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    a: float,
    b: float,
    z: np.ndarray,
    before: np.ndarray,
    c: np.ndarray,
    source: np.ndarray,
    lanes: tuple[int, ...],
    start: int,
    stop: int,
) -> None:
    """``before = a * (matrix @ z) + b * z - before + c * source``."""
    columns = load(c, 0, lanes)
    for i in range(start, stop):
        total = zeros(z, lanes)
        for k in range(offsets[uintp(i)], offsets[uintp(i + 1)]):
            total = fma(values[uintp(k)], load(z, indices[uintp(k)], lanes), total)
        rest = fma(b, load(z, i, lanes), fma(-1, load(before, i, lanes), 0))
        store(before, i, fma(a, total, fma(columns, load(source, i, lanes), rest)))


@kernel
def substitute(
    offsets: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    pivots: np.ndarray,
    x: np.ndarray,
    backward: bool,
    lanes: tuple[int, ...],
) -> None:
    """Solve with a triangular matrix in place. Its rows hold their pivots too, anywhere."""
    for turn in range(len(x)):
        i = len(x) - 1 - turn if backward else turn
        total = fma(-1, load(x, i, lanes), 0)
        store(x, i, zeros(x, lanes))
        for k in range(offsets[uintp(i)], offsets[uintp(i + 1)]):
            total = fma(values[uintp(k)], load(x, indices[uintp(k)], lanes), total)
        store(x, i, fma(-1 / pivots[uintp(i)], total, 0))
