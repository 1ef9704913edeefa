"""An operator on fewer rows, or in another order, for the eigensolver's many products."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import reverse_cuthill_mckee

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian, PairLaplacian
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators import Diagonal, Matrix, Operator, Permuted, Scaled, Sum


class Restricted(Operator):
    """An operator on the rows under a mask, which holds whole components."""

    def __init__(self, base: Operator, mask: np.ndarray) -> None:
        self.base, self.rows = base, np.flatnonzero(mask)
        self.size, self.cost, self.contrast = len(self.rows), base.cost, base.contrast

    def apply(self, block: np.ndarray) -> np.ndarray:
        whole = blocks.zeros(self.base.size, block.shape[1], block.dtype)
        whole[self.rows] = block
        return self.base.apply(whole).take(self.rows, axis=0)

    def diagonal(self) -> np.ndarray:
        return self.base.diagonal()[self.rows]

    def _null_space(self) -> NullSpace:
        null = self.base.null_space
        components = np.unique(null.components[self.rows], return_inverse=True)[1]
        return NullSpace(components, null.vector[self.rows], null.complete)

    def sketch(self) -> sp.csr_array | None:
        if (sketch := self.base.sketch()) is None:
            return None
        extra = np.arange(self.base.size, sketch.shape[0])
        kept = np.r_[self.rows, extra[sketch[self.rows].sum(axis=0)[extra] != 0]]
        return sketch[kept][:, kept]

    def sparse(self) -> sp.csr_array:
        return self.base.sparse()[self.rows][:, self.rows]


class Written(Operator):
    """An operator held as a sparse matrix, its rows in an order that suits the cache."""

    def __init__(self, operator: Operator) -> None:
        matrix = operator.sparse()
        self.origins = reverse_cuthill_mckee(matrix, symmetric_mode=True)
        self.places = np.argsort(self.origins).astype(matrix.indices.dtype)
        matrix = matrix[self.origins]
        self.rows = CSR(matrix.indptr, self.places[matrix.indices], matrix.data, operator.size)
        self.base = Permuted(operator, self.places)
        self.size, self.cost, self.contrast = operator.size, matrix.nnz, operator.contrast

    @staticmethod
    def suits(operator: Operator) -> bool:
        """Whether the matrix is hardly larger than the operator, and worth a kernel."""
        return (operator.size > 2_000 or operator.cost > 60_000) and _is_explicit(operator)

    def apply(self, block: np.ndarray) -> np.ndarray:
        return blocks.product(self.rows, block)

    def diagonal(self) -> np.ndarray:
        return self.base.diagonal()

    def _null_space(self) -> NullSpace:
        return self.base.null_space

    def sketch(self) -> sp.csr_array:
        return self.rows.to_scipy().copy()


def _is_explicit(operator: Operator) -> bool:
    if isinstance(operator, Scaled | Permuted | Restricted):
        return _is_explicit(operator.base)
    if isinstance(operator, Sum):
        return all(_is_explicit(term) for _, term in operator.terms)
    if isinstance(operator, CliqueLaplacian):
        return bool((operator.groups.lengths() ** 2).sum() <= 2 * operator.cost)
    return isinstance(operator, PairLaplacian | Diagonal | Matrix)
