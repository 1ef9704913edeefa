"""A multilevel preconditioner for sparse matrices that are like graph Laplacians.

Each row merges with its heaviest neighbour. So a tight cluster soon becomes one row, however
the weights vary, and no coarse matrix has more entries than the one above it, which smoothed
aggregation cannot promise on hubs and expanders.
"""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import splu

from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.rows import Rows

_COARSEST = 200
_DAMPING = 0.8  # of the Jacobi smoother
_STRETCH = 1.5  # piecewise constant corrections fall short


class Multilevel:
    """An approximate inverse of a sketch (see `Operator.sketch`) on the active rows.

    ``smooth`` is the vector that the sketch all but annihilates.
    """

    def __init__(self, sketch: sp.csr_array, active: np.ndarray, smooth: np.ndarray) -> None:
        extra = sketch.shape[0] - len(active)
        kept = np.r_[active, np.ones(extra, bool)] & (sketch.diagonal() > 0)
        scale = np.r_[np.where(smooth != 0, smooth, 1), np.ones(extra)]
        pick = sp.diags_array(scale, format="csr")[kept]
        matrix = sp.csr_array(pick @ sketch @ pick.T)
        matrix.setdiag(matrix.diagonal() * (1 + 1e-15))
        self.cycle = _banded_inverse(matrix) or _inverse(matrix)
        self.down = Rows.from_csr(pick[:, : len(active)])
        self.up = self.down.transposed()

    def __call__(self, block: np.ndarray) -> np.ndarray:
        return blocks.product(self.up, self.cycle(blocks.product(self.down, block)))


class _Level:
    """One V-cycle: smooth, correct on the merged rows, smooth again."""

    def __init__(self, matrix: sp.csr_array) -> None:
        self.diagonal = matrix.diagonal()
        self.relax = _DAMPING / self.diagonal
        rows = Rows.from_csr(-matrix)
        self.links = rows.where(rows.owners() != rows.indices)
        self.up = _merge(self.links)
        self.down = self.up.transposed()
        self.coarse = _inverse(self.down.csr() @ matrix @ self.up.csr())

    def __call__(self, r: np.ndarray) -> np.ndarray:
        x = blocks.combine(r, 0, r, factors=self.relax)
        correction = self.coarse(blocks.product(self.down, self._residual(r, x)))
        blocks.combine(x, _STRETCH, blocks.product(self.up, correction), x)
        return blocks.combine(self._residual(r, x), 1, x, x, self.relax)

    def _residual(self, r: np.ndarray, x: np.ndarray) -> np.ndarray:
        out = blocks.product(self.links, x, self.diagonal, x)
        return blocks.combine(r, -1, out, out)


def _inverse(matrix: sp.csr_array) -> Callable[[np.ndarray], np.ndarray]:
    if matrix.shape[0] > _COARSEST:
        return _Level(matrix)
    inverse = np.linalg.inv(matrix.toarray())
    return lambda r: (inverse @ r).astype(r.dtype)


def _merge(links: Rows) -> Rows:
    """Rows x groups: each row with a neighbour joins the group of its heaviest one."""
    n, lengths = len(links), links.lengths()
    linked = lengths > 0
    noise = np.random.default_rng(0).random(n)  # so that equal weights do not form one long chain
    strength = np.abs(links.csr().data) * (1 + 0.01 * noise[links.indices])
    best = np.repeat(np.maximum.reduceat(strength, links.offsets[:-1][linked]), lengths[linked])
    groups = blocks.components(links.where(strength == best), square=True)
    used, groups = np.unique(groups[linked], return_inverse=True)
    return Rows.from_lengths(linked, groups, None, len(used))


def _banded_inverse(matrix: sp.csr_array) -> Callable[[np.ndarray], np.ndarray] | None:
    """The exact inverse, if the matrix is so chain-like that its factor stays sparse."""
    order = reverse_cuthill_mckee(matrix, symmetric_mode=True)
    places = np.argsort(order)
    widths = places - np.minimum.reduceat(places[matrix.indices], matrix.indptr[:-1])
    if (widths.astype(float) ** 2).sum() > 200 * matrix.nnz:
        return None
    factor = splu(matrix[order][:, order].tocsc(), "NATURAL", diag_pivot_thresh=0)
    return lambda r: blocks.pad(factor.solve(r[order].astype(float))[places], r.dtype)
