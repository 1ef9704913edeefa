"""A preconditioner for a long, thin matrix that is unlike a Laplacian: its sparse factor."""

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.eigen.factor import Factor, is_thin
from hypergraph_ssl.solvers.eigen.layouts import Written
from hypergraph_ssl.solvers.operators import Operator

_MARGIN = 4e-16  # of the diagonal, so that rounding leaves the factor definite


class SparseInverse:
    """The inverse of ``operator + diag(shift)`` on the active rows.

    Raises `LinAlgError` if the factor would not be cheap.
    """

    def __init__(self, operator: Operator, shift: np.ndarray, active: np.ndarray) -> None:
        if not Written.suits(operator) or not is_thin((written := Written(operator)).rows):
            raise np.linalg.LinAlgError("The operator is not thin.")
        kept = active[written.origins]
        self.rows = written.origins[kept]
        matrix = written.rows.to_scipy()[kept][:, kept] + sp.diags_array(shift[self.rows])
        matrix.setdiag(matrix.diagonal() * (1 + _MARGIN))
        self.factor = Factor(CSR.from_scipy(matrix.tocsr()), 0)

    def __call__(self, block: np.ndarray) -> np.ndarray:
        out = blocks.zeros(*block.shape)
        out[self.rows] = self.factor(block[self.rows])
        return out
