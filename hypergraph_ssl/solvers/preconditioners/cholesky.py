"""A dense Cholesky factor as the preconditioner."""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl._sparse.backend import Block
from hypergraph_ssl.solvers.dense import CholeskyFactor, submatrix
from hypergraph_ssl.solvers.linear_system import LinearSystem
from hypergraph_ssl.solvers.preconditioners.base import (
    FACTOR_MARGIN,
    BlockInverse,
    Inverse,
    Preconditioner,
)


@dataclass(frozen=True)
class Cholesky(Preconditioner):
    """Factor the dense matrix, in cubic time. It suits any energy of up to a few thousand nodes."""

    name = "direct"
    is_factorization = True

    def prepare(self, system: LinearSystem) -> Inverse:
        return _DenseInverse(system)


class _DenseInverse(BlockInverse):
    needs_double_precision = True

    def __init__(self, system: LinearSystem) -> None:

        self.backend = system.backend
        self.rows = np.flatnonzero(system.active)
        matrix = submatrix(system.operator.dense(), self.rows)
        diagonal = matrix.diagonal() + system.shift[self.rows]
        np.fill_diagonal(matrix, diagonal * (1 + FACTOR_MARGIN))
        self.factor = CholeskyFactor(matrix)

    def __call__(self, block: Block) -> Block:
        out = self.backend.zeros(*block.shape)
        out[self.rows] = self.factor.solve(block[self.rows])
        return out
