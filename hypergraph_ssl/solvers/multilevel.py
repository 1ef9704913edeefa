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

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers import blocks

_COARSEST = 200
_MARGIN = 1e-15  # added to diagonals, so that rounding leaves them definite
_DAMPING = 0.8  # of the Jacobi smoother
_STRETCH = 1.5  # piecewise constant corrections fall short


class Multilevel:
    """An approximate inverse of an operator on the active rows, from its `Operator.sketch`.

    ``smooth`` is the vector that the sketch all but annihilates. ``jacobi`` is the inverse of
    the operator's own diagonal, which treats rough vectors better than the sketch's can.
    """

    def __init__(
        self,
        sketch: sp.csr_array,
        active: np.ndarray,
        smooth: np.ndarray,
        jacobi: np.ndarray | None = None,
    ) -> None:
        extra = sketch.shape[0] - len(active)
        kept = np.r_[active, np.ones(extra, bool)] & (sketch.diagonal() > 0)
        scale = np.r_[np.where(smooth != 0, smooth, 1), np.ones(extra)]
        pick = sp.diags_array(scale, format="csr")[kept]
        matrix = sp.csr_array(pick @ sketch @ pick.T)
        ground = matrix.sum(axis=1)
        ground[np.abs(ground) < 1e-14 * matrix.diagonal()] = 0
        self.inverse = _inverse(matrix, ground)
        self.exact = not isinstance(self.inverse, _Level)
        if jacobi is not None and isinstance(self.inverse, _Level):
            self.inverse.rough = (np.r_[jacobi, np.zeros(extra)] / scale**2)[kept]
        self.down = CSR.from_scipy(pick[:, : len(active)])
        self.up = self.down.transposed()

    def __call__(self, block: np.ndarray) -> np.ndarray:
        return blocks.product(self.up, self.inverse(blocks.product(self.down, block)))


class _Level:
    """Jacobi for the rough part of a vector, plus a solve on merged rows for its smoothed part."""

    def __init__(self, matrix: sp.csr_array, links: CSR, ground: np.ndarray) -> None:
        self.rough = 1 / matrix.diagonal()
        merged = _merge(links, ground).to_scipy()
        sharp = matrix @ merged
        ground = ground - links.to_scipy() @ (1 - merged.sum(axis=1))  # links to the rows left out
        self.coarse = _inverse(
            sp.csr_array(merged.T @ (links.to_scipy() @ merged)), merged.T @ ground
        )
        self.up = CSR.from_scipy(merged - sp.diags_array(_DAMPING * self.rough) @ sharp)
        self.down = self.up.transposed()

    def __call__(self, r: np.ndarray) -> np.ndarray:
        smooth = blocks.product(self.up, self.coarse(blocks.product(self.down, r)))
        return blocks.combine(r, _STRETCH, smooth, smooth, self.rough)


def _inverse(matrix: sp.csr_array, ground: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """Of the matrix with these entries off the diagonal, and the row sums ``ground``.

    Summing diagonals as rows merge would lose the faint weights to rounding.
    """
    rows = CSR.from_scipy(matrix)
    links = rows.where(rows.entry_rows() != rows.indices)
    diagonal = (ground - links.sums()) * (1 + _MARGIN)
    matrix = links.to_scipy() + sp.diags_array(np.where(diagonal > 0, diagonal, 1), format="csr")
    if len(rows) <= _COARSEST:
        inverse = np.linalg.inv(matrix.toarray())
        return lambda r: (inverse @ r).astype(r.dtype)
    leak = (
        _MARGIN * diagonal.sum() * np.abs(1 / links.entry_values()).sum()
    )  # against a chain's resistance
    return (_banded_inverse(matrix) if leak < 10 else None) or _Level(matrix, links, ground)


def _merge(links: CSR, ground: np.ndarray) -> CSR:
    """Rows x groups: each row joins the group of its heaviest neighbour.

    A row tied more strongly to the ground is as good as fixed, so its group is left out.
    """
    n, lengths = len(links), links.lengths()
    noise = np.random.default_rng(0).random(n)  # so that equal weights do not form one long chain
    strength, best = np.abs(links.entry_values()) * (1 + 0.01 * noise[links.indices]), np.zeros(n)
    best[lengths > 0] = np.maximum.reduceat(strength, links.offsets[:-1][lengths > 0])
    held = (ground > best) | (lengths == 0)
    chosen = strength == np.repeat(np.where(held, -1, best), lengths)
    groups = blocks.components(links.where(chosen), square=True)
    loose = np.bincount(groups, held)[groups] == 0
    used, groups = np.unique(groups[loose], return_inverse=True)
    return CSR.from_lengths(loose, groups, None, len(used))


def _banded_inverse(matrix: sp.csr_array) -> Callable[[np.ndarray], np.ndarray] | None:
    """The exact inverse, if the matrix is so chain-like that its factor stays sparse."""
    order = reverse_cuthill_mckee(matrix, symmetric_mode=True)
    places = np.argsort(order)
    widths = places - np.minimum.reduceat(places[matrix.indices], matrix.indptr[:-1])
    if (widths.astype(float) ** 2).sum() > 200 * matrix.nnz:
        return None
    factor = splu(matrix[order][:, order].tocsc(), "NATURAL", diag_pivot_thresh=0)
    return lambda r: blocks.pad(factor.solve(r[order].astype(float))[places], r.dtype)
