"""An operator with its rows in another order, or on fewer rows."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.backend import Backend, Block
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators.base import Operator, PowerForm, Wrapper, moved


class Permuted(Wrapper):
    """An operator whose row i has moved to ``positions[i]``, so row j came from ``origins[j]``."""

    def __init__(self, base: Operator, positions: np.ndarray) -> None:
        super().__init__(base)
        self.positions = positions
        self.origins = np.argsort(positions)

    def apply(self, block: Block, backend: Backend) -> Block:
        out = self.base.apply(block.take(self.positions, axis=0), backend)
        return out.take(self.origins, axis=0)

    def diagonal(self) -> np.ndarray:
        return self.base.diagonal()[self.origins]

    @cached_property
    def null_space(self) -> NullSpace:
        null = self.base.null_space
        components = null.components[self.origins]
        return replace(null, components=components, vector=null.vector[self.origins])

    def sparse(self) -> sp.csr_array:
        return moved(self.base.sparse(), self.positions, self.size)

    def preconditioning_matrix(self) -> sp.csr_array | None:
        matrix = self.base.preconditioning_matrix()
        if matrix is None:
            return None
        n_rows = matrix.shape[0]
        return moved(matrix, np.concatenate([self.positions, np.arange(self.size, n_rows)]), n_rows)

    def as_power(self) -> PowerForm | None:
        power = self.base.as_power()
        if power is None:
            return None
        scale = np.broadcast_to(power.scale, self.size)[self.origins]
        return PowerForm(Permuted(power.base, self.positions), power.exponent, scale)


class BandedMatrix(Permuted):
    """An explicit operator's sparse ``matrix``, in the reverse Cuthill-McKee order.

    That order keeps neighbours near each other, which makes products quicker and shows whether a
    sparse factor would be cheap.
    """

    def __init__(self, operator: Operator) -> None:
        self.matrix, positions = CSR.from_scipy(operator.sparse()).cuthill_mckee()
        super().__init__(operator, positions)
        self.cost = self.matrix.nnz

    def apply(self, block: Block, backend: Backend) -> Block:
        return backend.product(self.matrix, block)

    def preconditioning_matrix(self) -> sp.csr_array:
        return self.matrix.to_scipy().copy()


class Restricted(Wrapper):
    """An operator on the rows under a mask, which must hold whole components."""

    def __init__(self, base: Operator, mask: np.ndarray) -> None:
        super().__init__(base)
        self.rows = np.flatnonzero(mask)
        self.size = len(self.rows)

    def apply(self, block: Block, backend: Backend) -> Block:
        whole = backend.zeros(self.base.size, block.shape[1], block.dtype)
        whole[self.rows] = block
        return self.base.apply(whole, backend).take(self.rows, axis=0)

    def diagonal(self) -> np.ndarray:
        return self.base.diagonal()[self.rows]

    @cached_property
    def null_space(self) -> NullSpace:
        null = self.base.null_space
        components = np.unique(null.components[self.rows], return_inverse=True)[1]
        return replace(null, components=components, vector=null.vector[self.rows])

    def sparse(self) -> sp.csr_array:
        return self.base.sparse()[self.rows][:, self.rows]

    def preconditioning_matrix(self) -> sp.csr_array | None:
        """The base's on our rows, and on the extra rows that they touch."""
        matrix = self.base.preconditioning_matrix()
        if matrix is None:
            return None
        extra = np.arange(self.base.size, matrix.shape[0])
        is_touched = matrix[self.rows].sum(axis=0)[extra] != 0
        kept = np.concatenate([self.rows, extra[is_touched]])
        return matrix[kept][:, kept]
