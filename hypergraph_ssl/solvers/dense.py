"""Direct methods, for operators small enough to write out."""

import numpy as np
import scipy.linalg

from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators import Operator

COMPILE_FROM = 600  # rows; a matrix is held for many products, which repay the wait
_WORST_CONDITION = 1e11  # of a stored inverse, with the diagonal scaled to 1
_STRIP = 256  # rows


class Dense(Operator):
    """An operator held as a 2-D array."""

    def __init__(self, matrix: np.ndarray, null_space: NullSpace, contrast: float = 1.0) -> None:
        self.matrix, self._null, self.contrast = np.ascontiguousarray(matrix), null_space, contrast
        self.size, self.cost = len(matrix), matrix.size // 2

    def apply(self, block: np.ndarray) -> np.ndarray:
        rows = np.flatnonzero(block.any(axis=1))
        return _product(self.matrix, rows, block[rows])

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
        part = _square(matrix, self.rows)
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
        lifted = self.basis * np.sqrt(np.where(scales > 0, scales, 1))
        matrix = _written_out(operator)
        for part in _spans(len(matrix), _STRIP):  # in strips, so that there is no second matrix
            matrix[part] += lifted[part] @ lifted.T
        upper = scipy.linalg.lapack.dpotri(_factor(matrix)[0], lower=True, overwrite_c=True)[0].T
        for part in _spans(len(upper), _STRIP):
            upper[part.stop :, part] = upper[part, part.stop :].T
            upper[part, part] = np.triu(upper[part, part]) + np.triu(upper[part, part], 1).T
        self.inverse = upper
        # The inverse gets constants right by construction, so no probe would show its errors.
        if upper.diagonal() @ operator.diagonal() > _WORST_CONDITION:
            raise np.linalg.LinAlgError("The inverse has too few correct digits.")

    def interpolate(self, rows: np.ndarray, targets: np.ndarray, slack: np.ndarray) -> np.ndarray:
        """The minimiser that meets targets at these rows, each with the weight ``1 / slack``."""
        gram = _square(self.inverse, rows)
        gram.flat[:: len(rows) + 1] += slack
        basis = self.basis[:, self.basis[rows].any(axis=0)]
        known = basis[rows]
        solved = scipy.linalg.cho_solve(
            _factor(gram), np.hstack([known, targets]), check_finite=False
        )
        offsets, forces = np.split(solved, [known.shape[1]], axis=1)
        levels = np.linalg.solve(known.T @ offsets, known.T @ forces)
        forces -= offsets @ levels
        values = basis @ levels
        for part in _spans(forces.shape[1], blocks.WIDTH):
            block = _product(self.inverse, rows, blocks.pad(forces[:, part]))
            values[:, part] += block[:, : part.stop - part.start]
        return values


def _product(symmetric: np.ndarray, rows: np.ndarray, block: np.ndarray) -> np.ndarray:
    """``symmetric[:, rows] @ block``."""
    if len(symmetric) < COMPILE_FROM:
        return (symmetric[rows].T @ block).astype(block.dtype, copy=False)
    from hypergraph_ssl.solvers.dense_kernel import GROUP, add_rows

    size, width = len(rows) + -len(rows) % GROUP, block.shape[1]
    x, out = (blocks.zeros(n, width, block.dtype) for n in (size, len(symmetric)))
    x[: len(rows)] = block
    add_rows(symmetric, np.resize(rows, size), x, out, (0,) * width)
    return out


def _square(matrix: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """``matrix[rows][:, rows]``, through copies that stay in the cache."""
    out = np.empty((len(rows), len(rows)))
    for part in _spans(len(rows), 32):
        matrix.take(rows[part], axis=0).take(rows, axis=1, out=out[part], mode="clip")
    return out


def _written_out(operator: Operator) -> np.ndarray:
    """The operator as a new array."""
    n = operator.size
    if 20 * operator.cost > n**2 or n < _STRIP:
        return np.array(operator.dense(), order="C")
    matrix = np.empty((n, n))  # sparse products beat the dense ones behind a power
    for part in _spans(n, blocks.WIDTH):
        matrix[part] = (operator @ np.eye(n, part.stop - part.start, -part.start)).T
    return matrix


def _spans(n: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, n)) for start in range(0, n, step)]


def _factor(symmetric: np.ndarray) -> tuple[np.ndarray, bool]:
    """Factor in place; the transpose is the same matrix in LAPACK's order."""
    return scipy.linalg.cho_factor(symmetric.T, lower=True, overwrite_a=True, check_finite=False)
