"""The compiled product behind `dense`. Importing this module loads numba."""

import numpy as np

from hypergraph_ssl._sparse.jit import kernel
from hypergraph_ssl._sparse.simd import fma, load, store

GROUP = 8  # rows of the matrix that one pass over the result adds


@kernel
def add_rows(
    matrix: np.ndarray, rows: np.ndarray, x: np.ndarray, out: np.ndarray, lanes: tuple[int, ...]
) -> None:
    """``out += matrix[rows].T @ x`` for whole groups of rows, without BLAS's packed copy."""
    for k in range(0, len(rows), GROUP):
        a, b, c, d = matrix[rows[k]], matrix[rows[k + 1]], matrix[rows[k + 2]], matrix[rows[k + 3]]
        e, f = matrix[rows[k + 4]], matrix[rows[k + 5]]
        g, h = matrix[rows[k + 6]], matrix[rows[k + 7]]
        xa, xb, xc = load(x, k, lanes), load(x, k + 1, lanes), load(x, k + 2, lanes)
        xd, xe, xf = load(x, k + 3, lanes), load(x, k + 4, lanes), load(x, k + 5, lanes)
        xg, xh = load(x, k + 6, lanes), load(x, k + 7, lanes)
        for i in range(len(out)):
            total = fma(a[i], xa, fma(b[i], xb, fma(c[i], xc, fma(d[i], xd, load(out, i, lanes)))))
            store(out, i, fma(e[i], xe, fma(f[i], xf, fma(g[i], xg, fma(h[i], xh, total)))))
