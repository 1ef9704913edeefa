"""Block Lanczos iteration, which finds the largest eigenvalues of a *transformed* matrix.

For a thin matrix A, whose sparse factor is cheap, that is the inverse: the lowest eigenvalues crowd
together, but their inverses stand far apart. For a matrix with long rows it is −A. Lanczos needs
fewer products than filters do, and there the products cost more than its orthogonalisation.
"""

import numpy as np

from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._utils.limits import MAX_ENTRIES
from hypergraph_ssl.solvers.factorization import Factorization
from hypergraph_ssl.solvers.operators import BandedMatrix
from hypergraph_ssl.solvers.spectral.subspace import ROUNDING, orthonormalizer_of

_BLOCK = 8  # vectors a step
_SHIFT = 1e-10  # makes the matrix definite
_AIM = 0.3  # of the tolerance, since the residuals here are estimates
_ROUNDING_OF_ESTIMATES = ROUNDING / 50  # they go on falling where true residuals level off
_COPY_MARGIN = 10  # eigenvalues within so many tolerances may be copies of one

_FEWEST_VECTORS_PER_PAIR = 1.5  # convergence is not even checked before the basis has these
_MOST_VECTORS_PER_PAIR = 6  # beyond these and the spare ones, filters are the better way
_SPARE_VECTORS = 400
_CHECK_COST = 20  # a check on m vectors costs as much as adding 20 m² / n more
_MAX_GROWTH_UNCHECKED = 0.2  # of the basis, between two checks


class BlockLanczos:
    """An iteration that goes on from where it stopped when more eigenvectors are wanted.

    The operator's diagonal should be at most 1.

    Attributes
    ----------
    basis
        Its first ``size`` rows are the orthonormal Lanczos vectors.
    projected
        The transformed matrix on that basis. It is block tridiagonal, with its lower half filled.
    image
        The transformed matrix times the last block of the basis.
    """

    def __init__(self, operator: BandedMatrix, inverts: bool) -> None:
        self.operator = operator
        self.null_basis = operator.null_space.basis()
        self.factor = Factorization(operator.matrix.to_scipy(), _SHIFT) if inverts else None
        self.size = 0
        self.basis = np.empty((0, operator.size))
        self.projected = np.empty((0, 0))
        self.image = np.random.default_rng(0).random((operator.size, _BLOCK)) - 0.5

    def lowest_vectors(self, count: int, tol: float) -> np.ndarray | None:
        """The lowest eigenvectors outside the null space, for the caller to check.

        None if the basis fills up first, or if a copy of a repeated eigenvalue may be missing.
        """
        n = self.operator.size
        capacity = min(_MOST_VECTORS_PER_PAIR * count + _SPARE_VECTORS, n // 2, MAX_ENTRIES // n)
        self._reserve(capacity // _BLOCK * _BLOCK)
        next_check = _FEWEST_VECTORS_PER_PAIR * count + _BLOCK
        while self.size < len(self.basis):
            block = self._next_block()
            if block is None:
                return None
            coupling = block.T @ self.image
            if self.size > next_check:
                growth = min(_CHECK_COST * self.size / n, _MAX_GROWTH_UNCHECKED)
                next_check = self.size * (1 + growth)
                values, coefficients, residuals = self._ritz_pairs(count, block, coupling)
                if residuals.max() <= _AIM * tol * values[-1] + _ROUNDING_OF_ESTIMATES:
                    if _may_lack_copies(values, tol):
                        return None
                    return np.ascontiguousarray((coefficients.T @ self.basis[: self.size]).T)
            self._append(block, coupling)
        return None

    def _reserve(self, capacity: int) -> None:
        size = self.size
        if size < capacity:
            basis = np.empty((capacity, self.operator.size))
            basis[:size] = self.basis[:size]
            projected = np.zeros((capacity, capacity))
            projected[:size, :size] = self.projected[:size, :size]
            self.basis, self.projected = basis, projected

    def _next_block(self) -> np.ndarray | None:
        """The image, made orthonormal to the basis; None if too little of it is new."""
        block = self.image.copy()
        # In exact arithmetic the last two blocks would do. The whole basis mends the rounding.
        last_two = self.basis[max(self.size - 2 * _BLOCK, 0) : self.size]
        for known in last_two, self.basis[: self.size]:
            block -= ((known @ block).T @ known).T
            block -= self.null_basis @ (self.null_basis.T @ block)
            block = block @ orthonormalizer_of(block.T @ block)
            if block.shape[1] < _BLOCK:
                return None
        return block

    def _append(self, block: np.ndarray, coupling: np.ndarray) -> None:
        new = slice(self.size, self.size + _BLOCK)
        if self.size:
            self.projected[new, self.size - _BLOCK : self.size] = coupling
        if self.factor is None:
            self.image = -(self.operator @ block)
        else:
            self.image = self.factor.solve(block, DEFAULT_BACKEND)
        self.basis[new] = block.T
        self.projected[new, new] = block.T @ self.image
        self.size += _BLOCK

    def _ritz_pairs(
        self, count: int, next_block: np.ndarray, coupling: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The matrix's lowest Ritz values, their vectors in the basis, and their residual norms."""
        transformed, coefficients = np.linalg.eigh(self.projected[: self.size, : self.size])
        transformed = transformed[::-1][:count]
        coefficients = coefficients[:, ::-1][:, :count]
        # A pair's residual s under the transformed matrix is this combination of the next block.
        weights = coupling @ coefficients[-_BLOCK:]
        if self.factor is None:
            return -transformed, coefficients, np.linalg.norm(weights, axis=0)
        values = 1 / transformed  # and the residual under A is −λAs
        image = self.operator @ next_block
        squares = (weights * (image.T @ image @ weights)).sum(axis=0)
        return values, coefficients, np.abs(values) * np.sqrt(np.abs(squares))


def _may_lack_copies(values: np.ndarray, tol: float) -> bool:
    """Whether an eigenvalue fills a whole block. The iteration finds no more copies than that."""
    if len(values) < _BLOCK:
        return False
    ranges = np.ptp(np.lib.stride_tricks.sliding_window_view(values, _BLOCK), axis=1)
    return bool((ranges < _COPY_MARGIN * (tol * values[-1] + ROUNDING)).any())
