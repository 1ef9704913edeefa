"""Sparse factors of long, thin matrices, such as those of chains and planar point clouds."""

from __future__ import annotations

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.backend import Backend, Block
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers.errors import NotApplicable
from hypergraph_ssl.solvers.operators import BandedMatrix, Operator

MAX_FACTOR_ENTRIES = 100_000_000  # of all the factors that one operator holds

_MIN_LENGTH = 20  # steps from end to end, below which iterations converge quickly anyway
_PRODUCTS_PER_STEP = 100  # that iterative methods spend for each such step, over all their columns
_CHAIN_PRODUCTS = 200  # a factor that costs no more is cheaper than any other preconditioner


class Band:
    """How far the rows of a symmetric matrix reach from the diagonal, in Cuthill-McKee order.

    The band's width is about the size of a cut across the graph, and the number of rows over
    that width about the graph's length.
    """

    def __init__(self, ordered: CSR) -> None:
        rows = np.flatnonzero(ordered.lengths())
        first_columns = np.minimum.reduceat(ordered.indices, ordered.offsets[rows])
        self.widths = rows - first_columns + 1.0
        self.nnz = ordered.nnz

    @classmethod
    def of(cls, matrix: sp.csr_array) -> Band:
        """The band of a matrix in any order."""
        return cls(CSR.from_scipy(matrix).cuthill_mckee()[0])

    def is_thin(self) -> bool:
        """Whether a factor, which costs the cube of the widest cut, beats iterating."""
        if len(self.widths) == 0:
            return False
        length = len(self.widths) / self.widths.mean()
        iteration_cost = _PRODUCTS_PER_STEP * length * self.nnz
        return bool(length > _MIN_LENGTH and self.widths.max() ** 3 < iteration_cost)

    def is_chain(self) -> bool:
        """Whether even a factor that fills the whole band costs only a few hundred products."""
        return bool(np.square(self.widths).sum() <= _CHAIN_PRODUCTS * self.nnz)


def thin_matrix(operator: Operator) -> BandedMatrix:
    """The operator's matrix, if a sparse factor of it would be cheap; else `NotApplicable`."""
    if not operator.is_explicit():
        raise NotApplicable("The operator's matrix would be much larger than the operator.")
    banded = BandedMatrix(operator)
    if not Band(banded.matrix).is_thin():
        raise NotApplicable("The graph is not long and thin, so its factor would be large.")
    return banded


class Factorization:
    """The inverse of ``matrix + shift * I``, which must be symmetric and definite."""

    def __init__(self, matrix: sp.csr_array, shift: float = 0.0) -> None:
        from scipy.sparse.linalg import splu

        shifted = matrix + shift * sp.eye_array(matrix.shape[0], format="csr")
        try:
            lu = splu(
                shifted.T,  # the same matrix, in the column form that SuperLU takes
                permc_spec="MMD_AT_PLUS_A",
                diag_pivot_thresh=0,
                relax=4,
                panel_size=4,
                options={"SymmetricMode": True},
            )
        except RuntimeError as error:
            raise NotApplicable("The matrix is singular.") from error
        # The matrix is also Uᵀ Lᵀ, and SuperLU's columns are the rows of those two.
        self.lower, self.lower_diagonal = _transposed(lu.U)
        self.upper, self.upper_diagonal = _transposed(lu.L)
        self.to_factor_order = np.argsort(lu.perm_c)
        self.from_factor_order = lu.perm_r.copy()
        self.nnz = lu.nnz

    def solve(self, block: Block, backend: Backend) -> Block:
        """The inverse times a block, in double precision."""
        x = backend.empty(*block.shape)
        block.astype(float, copy=False).take(self.to_factor_order, axis=0, out=x, mode="clip")
        backend.solve_triangular(self.lower, self.lower_diagonal, x, lower=True)
        backend.solve_triangular(self.upper, self.upper_diagonal, x, lower=False)
        return x.take(self.from_factor_order, axis=0)


def _transposed(factor: sp.csc_array) -> tuple[CSR, np.ndarray]:
    return CSR(factor.indptr, factor.indices, factor.data, factor.shape[0]), factor.diagonal()
