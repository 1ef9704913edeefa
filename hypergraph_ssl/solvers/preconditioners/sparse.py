"""A sparse factor as the preconditioner."""

from dataclasses import dataclass

import scipy.sparse as sp

from hypergraph_ssl._sparse.backend import Block
from hypergraph_ssl.solvers.factorization import Factorization, thin_matrix
from hypergraph_ssl.solvers.linear_system import LinearSystem
from hypergraph_ssl.solvers.preconditioners.base import (
    FACTOR_MARGIN,
    BlockInverse,
    Inverse,
    Preconditioner,
)


@dataclass(frozen=True)
class SparseFactor(Preconditioner):
    """Factor the sparse matrix of a long, thin graph, such as a chain, a grid or planar points.

    It suits matrices that are unlike a Laplacian, such as a penalty on second differences.
    """

    name = "factor"
    is_factorization = True

    def prepare(self, system: LinearSystem) -> Inverse:
        return _SparseInverse(system)


class _SparseInverse(BlockInverse):
    needs_double_precision = True

    def __init__(self, system: LinearSystem) -> None:
        self.backend = system.backend
        banded = thin_matrix(system.operator)
        is_active = system.active[banded.origins]
        self.rows = banded.origins[is_active]
        matrix = banded.matrix.to_scipy()[is_active][:, is_active]
        shift = system.shift[self.rows]
        shift += FACTOR_MARGIN * (matrix.diagonal() + shift)
        self.factor = Factorization(matrix + sp.diags_array(shift, format="csr"))

    def __call__(self, block: Block) -> Block:
        out = self.backend.zeros(*block.shape)
        out[self.rows] = self.factor.solve(block[self.rows], self.backend)
        return out
