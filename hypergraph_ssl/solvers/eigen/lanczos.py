"""Block Lanczos iteration: on the inverse of a thin matrix, or on a matrix with long rows."""

import numpy as np

from hypergraph_ssl._utils.limits import MAX_ENTRIES
from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.eigen.factor import Factor, is_thin
from hypergraph_ssl.solvers.eigen.layouts import Written
from hypergraph_ssl.solvers.eigen.subspace import ROUNDING, whitener_of

_BLOCK = 8  # vectors a step
_SHIFT = 1e-10  # makes the matrix definite
_LONG_ROW = 100  # entries from which products cost more than keeping the basis orthogonal


class Lanczos:
    """An iteration that goes on from where it stopped when more eigenvectors are wanted.

    The operator's diagonal should be about 1 at most.
    """

    def __init__(self, operator: Written) -> None:
        n, self.operator, self.null = operator.size, operator, operator.null_space.basis()
        self.inverse = Factor(operator.rows, _SHIFT) if is_thin(operator.rows) else None
        self.basis, self.projected = np.empty((0, n)), np.empty((0, 0))  # a vector a row
        self.size = 0
        self.image = np.random.default_rng(0).random((n, _BLOCK)) - 0.5

    def search(self, count: int, tol: float) -> np.ndarray | None:
        """The lowest eigenvectors outside the null space, for the caller to check.

        None if the matrix is of neither kind, or if the method cannot vouch for its answer.
        """
        n = self.operator.size
        if self.inverse is None and self.operator.cost < _LONG_ROW * n:
            return None
        self._reserve(min(6 * count + 50 * _BLOCK, n // 2, MAX_ENTRIES // n) // _BLOCK * _BLOCK)
        due = 1.5 * count + _BLOCK
        while (size := self.size) < len(self.basis) and (q := self._next()) is not None:
            last, new = slice(max(size - _BLOCK, 0), size), slice(size, size + _BLOCK)
            if size:
                self.projected[new, last] = coupling = q.T @ self.image
            if size > due:
                due = size * (1 + min(20 * size / n, 0.2))  # a check costs the cube of the size
                values, vectors = np.linalg.eigh(self.projected[:size, :size])
                values, vectors = values[::-1][:count], vectors[:, ::-1][:, :count]
                values, squares = self._residuals(values, coupling @ vectors[last], q)
                if squares.max() <= (0.3 * tol * -values[-1] + ROUNDING / 50) ** 2:
                    # A block finds only so many copies of one eigenvalue.
                    spans = values[: max(count - _BLOCK + 1, 0)] - values[_BLOCK - 1 :]
                    if (spans < 10 * (tol * -values[-1] + ROUNDING)).any():
                        return None
                    return np.ascontiguousarray((vectors.T @ self.basis[:size]).T)
            self.image = self.inverse(q) if self.inverse else -self.operator.apply(blocks.pad(q))
            self.basis[new], self.projected[new, new] = q.T, q.T @ self.image
            self.size += _BLOCK
        return None

    def _reserve(self, limit: int) -> None:
        if (size := self.size) < limit:
            basis, projected = np.empty((limit, self.operator.size)), np.zeros((limit, limit))
            basis[:size], projected[:size, :size] = self.basis[:size], self.projected[:size, :size]
            self.basis, self.projected = basis, projected

    def _next(self) -> np.ndarray | None:
        """The last image, made orthonormal to the basis; None if too little of it is new."""
        q, size = self.image.copy(), self.size
        for known in self.basis[max(size - 2 * _BLOCK, 0) : size], self.basis[:size]:
            q -= ((known @ q).T @ known).T
            q -= self.null @ (self.null.T @ q)
            q = q @ whitener_of(q.T @ q)
            if q.shape[1] < _BLOCK:
                return None
        return q

    def _residuals(
        self, values: np.ndarray, errors: np.ndarray, q: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The matrix's negated eigenvalues and squared residuals, from those of the iteration."""
        if not self.inverse:
            return values, (errors**2).sum(axis=0)
        pushed = self.operator.apply(blocks.pad(q))
        return -1 / values, (errors * (pushed.T @ pushed @ errors)).sum(axis=0) / values**2
