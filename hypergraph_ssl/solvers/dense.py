"""Direct methods, for operators small enough to write out."""

import numpy as np
import scipy.linalg

from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators import Operator


class Dense(Operator):
    """An operator held as a 2-D array."""

    def __init__(self, matrix: np.ndarray, null_space: NullSpace, contrast: float = 1.0) -> None:
        self.matrix, self._null, self.contrast = matrix, null_space, contrast
        self.size, self.cost = len(matrix), matrix.size // 2

    def apply(self, block: np.ndarray) -> np.ndarray:
        return (self.matrix @ block).astype(block.dtype, copy=False)

    def diagonal(self) -> np.ndarray:
        return self.matrix.diagonal().copy()

    def _null_space(self) -> NullSpace:
        return self._null

    def dense(self) -> np.ndarray:
        return self.matrix


class Cholesky:
    """The inverse of ``matrix + diag(shift)`` on the active rows."""

    def __init__(self, matrix: np.ndarray, shift: np.ndarray, active: np.ndarray) -> None:
        self.rows = np.flatnonzero(active)
        part = matrix.take(self.rows, axis=0).take(self.rows, axis=1)
        # The last digits keep the factor definite where the matrix only just is.
        np.fill_diagonal(part, (part.diagonal() + shift[self.rows]) * (1 + 4e-16))
        self.factor = _factor(part)

    def __call__(self, block: np.ndarray) -> np.ndarray:
        out = blocks.zeros(*block.shape)
        out[self.rows] = scipy.linalg.cho_solve(self.factor, block[self.rows], check_finite=False)
        return out


class Green:
    """One inverse that serves any set of known values, at the cost of a solve of the set's size."""

    def __init__(self, operator: Operator) -> None:
        self.null = operator.null_space
        self.basis = self.null.basis().toarray()
        scales = (self.basis**2).T @ operator.diagonal()
        matrix = (self.basis * np.where(scales > 0, scales, 1)) @ self.basis.T
        matrix += operator.dense()
        lower = scipy.linalg.lapack.dpotri(_factor(matrix)[0], lower=True, overwrite_c=True)[0]
        self.inverse = np.tril(lower)
        self.inverse += np.tril(lower, -1).T

    def interpolate(self, rows: np.ndarray, targets: np.ndarray, slack: np.ndarray) -> np.ndarray:
        """The minimiser that meets targets at these rows, each with the weight ``1 / slack``."""
        columns = self.inverse.take(rows, axis=0)
        gram = columns.take(rows, axis=1)
        gram.flat[:: len(rows) + 1] += slack
        basis = self.basis[:, self.basis[rows].any(axis=0)]
        known = basis[rows]
        solved = scipy.linalg.cho_solve(
            _factor(gram), np.hstack([known, targets]), check_finite=False
        )
        offsets, forces = np.split(solved, [known.shape[1]], axis=1)
        levels = np.linalg.solve(known.T @ offsets, known.T @ forces)
        return columns.T @ (forces - offsets @ levels) + basis @ levels


def _factor(symmetric: np.ndarray) -> tuple[np.ndarray, bool]:
    """Factor in place; the transpose is the same matrix in LAPACK's order."""
    return scipy.linalg.cho_factor(symmetric.T, lower=True, overwrite_a=True, check_finite=False)
