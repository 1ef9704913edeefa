"""Block Lanczos iteration: on the inverse of a thin matrix, or on a matrix with long rows."""

import numpy as np

from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.eigen.factor import Factor, is_thin
from hypergraph_ssl.solvers.eigen.layouts import Written
from hypergraph_ssl.solvers.eigen.subspace import ROUNDING, whitener_of
from hypergraph_ssl.solvers.rows import MAX_ENTRIES

_BLOCK = 8  # vectors a step
_SHIFT = 1e-10  # makes the matrix definite
_LONG_ROW = 100  # entries from which products cost more than keeping the basis orthogonal


def search(operator: Written, count: int, tol: float) -> np.ndarray | None:
    """The lowest eigenvectors outside the null space, for the caller to check.

    None if the matrix is of neither kind, or if the method cannot vouch for its answer.
    The diagonal should be about 1 at most.
    """
    n, null = operator.size, operator.null_space.basis()
    inverse = Factor(operator.rows, _SHIFT) if is_thin(operator.rows) else None
    if inverse is None and operator.cost < _LONG_ROW * n:
        return None
    limit = min(6 * count + 50 * _BLOCK, n // 2, MAX_ENTRIES // n) // _BLOCK * _BLOCK
    basis, projected = np.empty((limit, n)), np.zeros((limit, limit))  # a vector a row
    image, due = np.random.default_rng(0).random((n, _BLOCK)) - 0.5, 1.5 * count + _BLOCK
    for size in range(0, limit, _BLOCK):
        last, new = slice(max(size - _BLOCK, 0), size), slice(size, size + _BLOCK)
        q = image.copy()
        for known in basis[max(size - 2 * _BLOCK, 0) : size], basis[:size]:
            q -= ((known @ q).T @ known).T
            q -= null @ (null.T @ q)
            q = q @ whitener_of(q.T @ q)
            if q.shape[1] < _BLOCK:
                return None
        if size:
            projected[new, last] = coupling = q.T @ image
        if size > due:
            due = size * (1 + min(20 * size / n, 0.2))  # a check costs the cube of the size
            values, vectors = np.linalg.eigh(projected[:size, :size])
            values, vectors = values[::-1][:count], vectors[:, ::-1][:, :count]
            errors = coupling @ vectors[last]
            if inverse:  # from the inverse's eigenvalues and residuals to the matrix's
                pushed, values = operator.apply(blocks.pad(q)), -1 / values
                squares = (errors * (pushed.T @ pushed @ errors)).sum(axis=0) * values**2
            else:
                squares = (errors**2).sum(axis=0)
            if squares.max() <= (0.3 * tol * -values[-1] + ROUNDING / 50) ** 2:
                # A block finds only so many copies of one eigenvalue.
                spans = values[: max(count - _BLOCK + 1, 0)] - values[_BLOCK - 1 :]
                if (spans < 10 * (tol * -values[-1] + ROUNDING)).any():
                    return None
                return np.ascontiguousarray((vectors.T @ basis[:size]).T)
        basis[new], image = q.T, inverse(q) if inverse else -operator.apply(blocks.pad(q))
        projected[new, new] = q.T @ image
    return None
