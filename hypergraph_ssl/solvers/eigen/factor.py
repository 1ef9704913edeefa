"""Sparse factors of long, thin matrices, such as those of chains and planar point clouds."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import splu

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers import blocks

MAX_FACTOR_ENTRIES = 100_000_000  # of all the factors that one operator holds


def is_thin(matrix: CSR) -> bool:
    """Whether a factor costs less than polynomials, judged by the band in Cuthill-McKee order.

    A factor costs the cube of the band's width. Polynomials must cross the graph many times.
    """
    rows = np.flatnonzero(matrix.lengths())
    widths = rows - np.minimum.reduceat(matrix.indices, matrix.offsets[rows]) + 1.0
    crossing = len(rows) / widths.mean()
    return bool(crossing > 20 and widths.max() ** 3 < 100 * len(matrix.indices) * crossing)


class Factor:
    """The inverse of ``matrix + shift * I``, which must be definite, on float64 blocks."""

    def __init__(self, matrix: CSR, shift: float) -> None:
        shifted = matrix.to_scipy() + shift * sp.eye_array(len(matrix), format="csr")
        options = {"SymmetricMode": True}
        factor = splu(shifted.T, "MMD_AT_PLUS_A", 0, relax=4, panel_size=4, options=options)
        # The matrix is symmetric, so the factors' columns serve as the rows of Uᵀ and Lᵀ.
        self.factors = [(part, part.diagonal()) for part in (factor.U, factor.L)]
        self.cost = factor.nnz
        self.inward, self.outward = np.argsort(factor.perm_c), factor.perm_r.copy()

    def __call__(self, block: np.ndarray) -> np.ndarray:
        from hypergraph_ssl.solvers.eigen.kernels import substitute

        x, lanes = blocks.empty(*block.shape), (0,) * block.shape[1]
        block.take(self.inward, axis=0, out=x, mode="clip")
        for (part, pivots), backward in zip(self.factors, (False, True), strict=True):
            substitute(part.indptr, part.indices, part.data, pivots, x, backward, lanes)
        return x.take(self.outward, axis=0)
