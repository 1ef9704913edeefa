"""Operators whose entries are stored."""

from functools import cached_property

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.backend import Backend, Block
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators.algebra import Diagonal
from hypergraph_ssl.solvers.operators.base import Operator
from hypergraph_ssl.solvers.operators.differences import DifferenceForm

ZERO_ROW_SUM = 1e-14  # of the diagonal entry; a smaller sum is what rounding made of zero
_LONGEST_STENCIL = 30  # entries a row; the differences of a fuller matrix take too much memory


class SparseMatrix(Operator):
    """A sparse matrix, with what is known of its null space."""

    def __init__(self, matrix: sp.csr_array, null_space: NullSpace) -> None:
        self.matrix = CSR.from_scipy(matrix)
        self.null_space = null_space
        self.size = matrix.shape[0]
        self.cost = matrix.nnz + self.size
        if matrix.nnz:
            sizes = np.abs(matrix.data)
            self.weight_ratio = float(sizes.max()) / float(sizes.min())

    def apply(self, block: Block, backend: Backend) -> Block:
        if block.dtype == np.float32 or self._as_differences is None:
            return backend.product(self.matrix, block)
        differences, row_sums = self._as_differences
        out = differences.apply(block, backend)
        return backend.combine(block, 1, out, row_scales=row_sums, out=out)

    @cached_property
    def _as_differences(self) -> tuple[DifferenceForm, np.ndarray] | None:
        """The two parts of (Ax)ᵢ = Σⱼ aᵢⱼ (xⱼ − xᵢ) + xᵢ Σⱼ aᵢⱼ, if most rows sum to zero."""
        row_sums = self.matrix.sums()
        sums_to_zero = np.abs(row_sums) <= ZERO_ROW_SUM * self.diagonal()
        if sums_to_zero.mean() < 0.5 or self.cost > _LONGEST_STENCIL * self.size:
            return None
        upper = sp.triu(self.sparse(), 1)
        differences = DifferenceForm(upper.row, upper.col, Diagonal(-upper.data), self.size)
        return differences, np.where(sums_to_zero, 0, row_sums)

    def diagonal(self) -> np.ndarray:
        return self.sparse().diagonal()

    def sparse(self) -> sp.csr_array:
        return self.matrix.to_scipy()

    def is_explicit(self) -> bool:
        return True

    def preconditioning_matrix(self) -> sp.csr_array | None:
        """The matrix itself if its diagonal dominates, which the multilevel smoother needs."""
        matrix = self.sparse()
        off_diagonal = abs(matrix).sum(axis=1) - matrix.diagonal()
        return matrix if (off_diagonal <= 1.0001 * matrix.diagonal()).all() else None


class DenseMatrix(Operator):
    """A 2-D array, with its null space."""

    def __init__(self, matrix: np.ndarray, null_space: NullSpace) -> None:
        self.matrix = np.ascontiguousarray(matrix)
        self.null_space = null_space
        self.size = len(matrix)
        self.cost = matrix.size // 2  # BLAS reads an entry twice as fast as a sparse product does

    def apply(self, block: Block, backend: Backend) -> Block:
        return backend.pad(dense_product(self.matrix, block), block.dtype)

    def diagonal(self) -> np.ndarray:
        return self.matrix.diagonal().copy()

    def dense(self) -> np.ndarray:
        return self.matrix


def dense_product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """``left @ right`` in double precision, by the BLAS that the dense factors use too.

    numpy brings a BLAS of its own. Where calls to the two alternate, each one's threads wait for
    the other's to stop spinning, which makes a series of dense solves several times slower.
    """
    from scipy.linalg.blas import dgemm

    return dgemm(1.0, right.T, left.T).T  # BLAS reads a transposed C array without a copy
