"""An additive multilevel preconditioner for sparse matrices that are like graph Laplacians.

Each row merges with its heaviest neighbour into an aggregate, and the aggregates are the rows of
the next level. So a tight cluster soon becomes one row, however the weights vary, and no coarse
matrix has more entries than the one above it, which smoothed aggregation cannot promise on hubs.

A level's matrix is passed as its ``links``, the entries off the diagonal, and its ``row_sums``,
which tie the rows to the ground. Summing diagonals as rows merge would round faint weights away.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.backend import Backend, Block
from hypergraph_ssl._sparse.components import graph_components
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers.errors import NotApplicable
from hypergraph_ssl.solvers.factorization import Band, Factorization
from hypergraph_ssl.solvers.linear_system import LinearSystem
from hypergraph_ssl.solvers.operators.matrices import ZERO_ROW_SUM
from hypergraph_ssl.solvers.preconditioners.base import BlockInverse, Inverse, Preconditioner

_COARSEST_ROWS = 200  # a level this small is inverted densely
_MARGIN = 1e-15  # added to a diagonal as a share of itself, so that rounding leaves it definite
_MAX_MARGIN_EFFECT = 10  # on the inverse, relative to it, by a bound that is far from tight
_SMOOTHING_STEP = 0.8  # of the Jacobi step that smooths the aggregates' indicator vectors
_OVERCORRECTION = 1.5  # corrections that are constant on aggregates fall short by about this much
_TIE_BREAK = 0.01  # random, so that equal weights do not merge a whole chain into one aggregate


@dataclass(frozen=True)
class Multilevel(Preconditioner):
    """Correct smooth errors on coarser and coarser graphs.

    It suits graphs in which labels are far apart, as with few labels in low dimension. A level that
    is chain-like gets an exact sparse factor.
    """

    name = "multilevel"

    def prepare(self, system: LinearSystem) -> Inverse:
        matrix = system.shifted.preconditioning_matrix()
        if matrix is None:
            raise NotApplicable("The operator is not like a Laplacian.")
        return _MultilevelInverse(matrix, system)


class _MultilevelInverse(BlockInverse):
    """The hierarchy, in coordinates that leave out the held rows and make the null vector 1."""

    def __init__(self, matrix: sp.csr_array, system: LinearSystem) -> None:
        self.backend = system.backend
        n = len(system.active)
        n_extra = matrix.shape[0] - n
        null_vector = system.operator.null_space.vector
        scale = np.concatenate([np.where(null_vector != 0, null_vector, 1), np.ones(n_extra)])
        kept = np.concatenate([system.active, np.ones(n_extra, bool)]) & (matrix.diagonal() > 0)
        change_of_basis = sp.diags_array(scale, format="csr")[kept]
        self.restriction = CSR.from_scipy(change_of_basis[:, :n])
        self.prolongation = self.restriction.transposed()

        matrix = sp.csr_array(change_of_basis @ matrix @ change_of_basis.T)
        row_sums = matrix.sum(axis=1)
        row_sums[np.abs(row_sums) < ZERO_ROW_SUM * matrix.diagonal()] = 0
        self.inverse = _level_inverse(CSR.from_scipy(matrix).off_diagonal(), row_sums, self.backend)
        if isinstance(self.inverse, _Level):
            # The operator's own diagonal treats rough vectors better than this matrix's does. The
            # extra rows need none, since the residual is zero there and their values are dropped.
            jacobi = np.concatenate([system.jacobi, np.zeros(n_extra)]) / scale**2
            self.inverse.jacobi = jacobi[kept]
        else:  # an exact inverse reaches the level of rounding in a few steps
            self.needs_double_precision = True

    def __call__(self, block: Block) -> Block:
        inner = self.backend.product(self.restriction, block)
        return self.backend.product(self.prolongation, self.inverse(inner))


class _Level:
    """Jacobi for the rough part of a vector, plus a solve on the aggregates for its smooth part."""

    def __init__(
        self, matrix: sp.csr_array, links: CSR, row_sums: np.ndarray, backend: Backend
    ) -> None:
        self.backend = backend
        self.jacobi = 1 / matrix.diagonal()
        indicators = _aggregate(links, row_sums).to_scipy()
        smoothing = sp.diags_array(_SMOOTHING_STEP * self.jacobi) @ (matrix @ indicators)
        self.prolongation = CSR.from_scipy(indicators - smoothing)
        self.restriction = self.prolongation.transposed()

        # The coarse matrix is that of the plain indicators, not Galerkin's, which would fill in.
        # A link to a row that is in no aggregate becomes a tie to the ground.
        is_left_out = 1 - indicators.sum(axis=1)
        coarse_sums = indicators.T @ (row_sums - links.to_scipy() @ is_left_out)
        coarse = sp.csr_array(indicators.T @ (links.to_scipy() @ indicators))
        self.coarse = _level_inverse(CSR.from_scipy(coarse).off_diagonal(), coarse_sums, backend)

    def __call__(self, r: Block) -> Block:
        coarse_solution = self.coarse(self.backend.product(self.restriction, r))
        smooth = self.backend.product(self.prolongation, coarse_solution)
        return self.backend.combine(r, _OVERCORRECTION, smooth, row_scales=self.jacobi, out=smooth)


def _level_inverse(links: CSR, row_sums: np.ndarray, backend: Backend) -> Callable[[Block], Block]:
    """An exact inverse if the level is small or chain-like, or else one more level."""
    diagonal = (row_sums - links.sums()) * (1 + _MARGIN)
    matrix = links.to_scipy() + sp.diags_array(np.where(diagonal > 0, diagonal, 1), format="csr")
    if len(links) <= _COARSEST_ROWS:
        return partial(_times_dense, np.linalg.inv(matrix.toarray()))
    # The margin δD changes the inverse by about ‖A⁻¹δD‖, and on a chain no entry of A⁻¹ exceeds the
    # sum of the links' inverse weights. Where that is large, merging rows first evens the weights.
    margin_effect = _MARGIN * diagonal.sum() * np.abs(1 / links.entry_values()).sum()
    if margin_effect < _MAX_MARGIN_EFFECT and Band.of(matrix).is_chain():
        return partial(_solve_factored, Factorization(matrix), backend)
    return _Level(matrix, links, row_sums, backend)


def _times_dense(matrix: np.ndarray, r: Block) -> Block:
    return (matrix @ r).astype(r.dtype)


def _solve_factored(factor: Factorization, backend: Backend, r: Block) -> Block:
    return factor.solve(r, backend).astype(r.dtype, copy=False)


def _aggregate(links: CSR, row_sums: np.ndarray) -> CSR:
    """The indicator matrix, rows x aggregates, when each row joins its heaviest neighbour.

    A row that is tied more strongly to the ground is as good as fixed, so its aggregate is
    left out.
    """
    lengths = links.lengths()
    is_linked = lengths > 0
    noise = np.random.default_rng(0).random(len(links))
    strengths = np.abs(links.entry_values()) * (1 + _TIE_BREAK * noise[links.indices])
    strongest = np.zeros(len(links))
    strongest[is_linked] = np.maximum.reduceat(strengths, links.offsets[:-1][is_linked])
    is_grounded = (row_sums > strongest) | ~is_linked
    is_chosen = (strengths == strongest.repeat(lengths)) & ~is_grounded.repeat(lengths)
    aggregates = graph_components(links.where(is_chosen))
    is_kept = np.bincount(aggregates, is_grounded)[aggregates] == 0
    distinct, numbers = np.unique(aggregates[is_kept], return_inverse=True)
    row_lengths = is_kept.astype(int)
    return CSR.from_lengths(row_lengths, numbers, None, len(distinct))
