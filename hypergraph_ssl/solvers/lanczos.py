"""Block Lanczos iteration on the inverse, for matrices whose factor stays sparse."""

import numpy as np

from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.factor import Factor, is_thin
from hypergraph_ssl.solvers.layouts import Written
from hypergraph_ssl.solvers.rows import MAX_ENTRIES
from hypergraph_ssl.solvers.subspace import ROUNDING, whitener_of

_BLOCK = 8  # vectors a step
_SHIFT = 1e-10  # makes the matrix definite


def search(operator: Written, count: int, tol: float) -> np.ndarray | None:
    """The lowest eigenvectors outside the null space, for the caller to check.

    None if a factor would be too dense, or if the method cannot vouch for its answer.
    The diagonal should be about 1 at most.
    """
    if not is_thin(operator.rows):
        return None
    n, inverse, null = operator.size, Factor(operator.rows, _SHIFT), operator.null_space.basis()
    limit = min(6 * count + 30 * _BLOCK, n // 2, MAX_ENTRIES // n) // _BLOCK * _BLOCK
    basis, projected = np.empty((limit, n)), np.zeros((limit, limit))  # a vector a row
    image = np.random.default_rng(0).random((n, _BLOCK)) - 0.5
    for size in range(0, limit, _BLOCK):
        last, new = slice(max(size - _BLOCK, 0), size), slice(size, size + _BLOCK)
        q = image - null @ (null.T @ image)
        for known in basis[max(size - 2 * _BLOCK, 0) : size], basis[:size]:
            q -= ((known @ q).T @ known).T
            q = q @ whitener_of(q.T @ q)
            if q.shape[1] < _BLOCK:
                return None
        if size:
            projected[new, last] = coupling = q.T @ image
        if size > 1.5 * count + _BLOCK:
            values, vectors = np.linalg.eigh(projected[:size, :size])
            values, vectors = values[::-1][:count], vectors[:, ::-1][:, :count]
            errors, pushed = coupling @ vectors[last] / values, operator.apply(blocks.pad(q))
            squares = (errors * (pushed.T @ pushed @ errors)).sum(axis=0)
            if squares.max() <= (0.3 * tol / values[-1] + ROUNDING / 50) ** 2:
                # A block finds only so many copies of one eigenvalue.
                crowded = values[: max(count - _BLOCK + 1, 0)] < 1.001 * values[_BLOCK - 1 :]
                return None if crowded.any() else np.ascontiguousarray((vectors.T @ basis[:size]).T)
        basis[new], image = q.T, inverse(q)
        projected[new, new] = q.T @ image
    return None
