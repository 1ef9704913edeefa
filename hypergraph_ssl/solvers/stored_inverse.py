"""One dense inverse that serves many problems on the same operator."""

import numpy as np
import scipy.linalg

from hypergraph_ssl._sparse.backend import spans
from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._utils.limits import check_entries
from hypergraph_ssl.solvers.dense import CholeskyFactor, submatrix
from hypergraph_ssl.solvers.errors import NotApplicable
from hypergraph_ssl.solvers.operators import DenseMatrix, Operator
from hypergraph_ssl.solvers.operators.matrices import dense_product

_STRIP_ROWS = 256  # the matrix is changed in strips, so that no second one is needed
_WORST_CONDITION = 1e11  # it leaves five correct digits
_DENSE_SPEEDUP = 20  # of BLAS over a sparse product, for each entry


class StoredInverse:
    """The Green's function of an operator, from which a minimiser follows by a small solve.

    A minimiser is the response to forces at the known rows, plus null vectors. So a problem with k
    known rows costs a solve of size k. Raises `NotApplicable` if the inverse would be inexact.

    Attributes
    ----------
    operator
        The operator, or its dense matrix if products with that are quicker.
    """

    def __init__(self, operator: Operator) -> None:
        if operator.cost > operator.size**2:
            operator = DenseMatrix(operator.dense(), operator.null_space)
        self.operator = operator
        self.null_basis = operator.null_space.basis().toarray()
        self.green = _invert(self._made_definite(_dense_copy(operator)))
        # With the diagonal scaled to 1, the inverse's trace estimates the condition number. The
        # probe cannot stand in for this check: the inverse gets null vectors right by construction.
        condition = self.green.diagonal() @ operator.diagonal()
        if condition > _WORST_CONDITION:
            raise NotApplicable("The inverse has too few correct digits.")

    def _made_definite(self, matrix: np.ndarray) -> np.ndarray:
        """Lift each null vector's eigenvalue, in place, to its component's mean diagonal entry."""
        eigenvalues = (self.null_basis**2).T @ self.operator.diagonal()
        lifted = self.null_basis * np.sqrt(np.where(eigenvalues > 0, eigenvalues, 1))
        for part in spans(len(matrix), _STRIP_ROWS):
            matrix[part] += lifted[part] @ lifted.T
        return matrix

    def interpolate(self, rows: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The minimiser with these soft targets; an infinite weight fixes a value."""
        responses = submatrix(self.green, rows)
        np.fill_diagonal(responses, responses.diagonal() + 1 / weights)
        basis = self.null_basis[:, self.null_basis[rows].any(axis=0)]
        known_basis = basis[rows]
        solved = CholeskyFactor(responses).solve(np.hstack([known_basis, targets]))
        level_forces, forces = np.split(solved, [basis.shape[1]], axis=1)
        # Each component takes the level at which its forces balance.
        levels = np.linalg.solve(known_basis.T @ level_forces, known_basis.T @ forces)
        forces -= level_forces @ levels
        return basis @ levels + dense_product(forces.T, self.green[rows]).T


def _dense_copy(operator: Operator) -> np.ndarray:
    n = operator.size
    check_entries(n**2, "The stored inverse", "Use a plan with stores_inverse=False.")
    if _DENSE_SPEEDUP * operator.cost > n**2 or n < _STRIP_ROWS:
        return np.array(operator.dense(), order="C")
    matrix = np.empty((n, n))  # sparse products beat the dense ones behind a power
    for part in spans(n, DEFAULT_BACKEND.block_width):
        matrix[part] = (operator @ np.eye(n, part.stop - part.start, -part.start)).T
    return matrix


def _invert(matrix: np.ndarray) -> np.ndarray:
    """Invert a symmetric definite array in place."""
    factor = CholeskyFactor(matrix).lower
    inverse = scipy.linalg.lapack.dpotri(factor, lower=True, overwrite_c=True)[0].T
    for part in spans(len(inverse), _STRIP_ROWS):  # after the transpose, the upper half is filled
        inverse[part.stop :, part] = inverse[part, part.stop :].T
        inverse[part, part] = np.triu(inverse[part, part]) + np.triu(inverse[part, part], 1).T
    return inverse
