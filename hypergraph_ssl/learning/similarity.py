"""Points and features as a few coordinates, and the graph of their neighbours."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.types import RandomState
from hypergraph_ssl.geometry.neighbors import nearest
from hypergraph_ssl.learning.randomness import sklearn_seed
from hypergraph_ssl.solvers.laplacians import PairLaplacian

N_COMPARED = 50  # principal components in which neighbours are sought; later ones are mostly noise
_N_NEIGHBORS = 20  # twice the usual 10, because the weights of the last ones are small
_EXACT_UP_TO = 1_000  # rows or columns; an exact decomposition is then as quick as the iteration
_POWER_ITERATIONS = 5
_SPARE_DIRECTIONS = 10  # iterated beside those that are wanted, so that the last ones converge too
_ROUNDING = 1e-6  # of the largest eigenvalue; a smaller one may belong to no direction at all

_Matrix: TypeAlias = np.ndarray | sp.csr_array
_Product: TypeAlias = Callable[[np.ndarray], np.ndarray]


def principal(rows: _Matrix, count: int, random_state: RandomState) -> np.ndarray:
    """Each row's coordinates along the ``count`` leading right singular vectors.

    They are products with the rows, so equal rows get equal coordinates, and zeros get zeros.
    They come from the smaller Gram matrix, and the seed matters only if even that is large.
    """
    is_wide = rows.shape[0] < rows.shape[1]
    tall = rows.T if is_wide else rows
    if tall.shape[1] <= _EXACT_UP_TO:
        squares, vectors = _leading_eigenpairs(_gram_matrix(tall), count)
    else:
        # The random start belongs to the columns, so the rows' order is irrelevant.
        rng = np.random.default_rng(sklearn_seed(random_state))
        start = rng.standard_normal((rows.shape[1], count + _SPARE_DIRECTIONS), np.float32)
        start = rows @ start if is_wide else start
        squares, vectors = _subspace_iteration(_gram_product(tall), start, count)
    if is_wide:  # those are the left singular vectors
        is_real = squares > _ROUNDING * squares[0]
        vectors = tall @ (vectors / np.sqrt(np.where(is_real, squares, np.inf)))
    return rows @ vectors


def _gram_matrix(matrix: _Matrix) -> np.ndarray:
    """matrixᵀ matrix, dense."""
    if isinstance(matrix, np.ndarray):
        return matrix.T @ matrix
    return _gram_product(matrix)(np.eye(matrix.shape[1], dtype=matrix.dtype))


def _gram_product(matrix: _Matrix) -> _Product:
    """The function from x to matrixᵀ matrix x."""
    if isinstance(matrix, np.ndarray):
        return lambda x: matrix.T @ (matrix @ x)
    backend = DEFAULT_BACKEND
    rows = CSR.from_scipy(sp.csr_array(matrix))
    columns = rows.transposed()
    return partial(backend.map_blocks, lambda x: backend.product(columns, backend.product(rows, x)))


def _leading_eigenpairs(symmetric: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The largest eigenvalues in descending order, and their vectors as columns."""
    values, vectors = np.linalg.eigh(symmetric)
    return values[::-1][:count], vectors[:, ::-1][:, :count]


def _subspace_iteration(
    product: _Product, start: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Roughly the `_leading_eigenpairs` of a positive semidefinite matrix that is not stored."""
    from scipy.linalg import lu, qr

    basis = product(start)
    for _ in range(_POWER_ITERATIONS - 1):
        basis, _ = lu(basis, permute_l=True)  # keeps the columns apart, more cheaply than QR
        basis = product(basis)
    basis, _ = qr(basis, mode="economic")
    values, rotation = _leading_eigenpairs(basis.T @ product(basis), count)
    return values, basis @ rotation


def neighbor_graph(
    coordinates: np.ndarray, present: np.ndarray | None, one_sided: float, seed: int
) -> PairLaplacian:
    """Link each row that is present to its nearest others, and mutual neighbours most.

    A row's weights fall from 1 at its nearest neighbour to exp(−4) at its last, so they keep
    their contrast in high dimensions, where all distances are much alike. A link
    keeps the share ``one_sided`` of its weight if only one end chose it.
    """
    n = len(coordinates)
    rows = np.arange(n) if present is None else np.flatnonzero(present)
    if len(rows) < 2:
        return PairLaplacian(CSR.from_scipy(sp.csr_array((n, n))))
    positions, distances = nearest(
        coordinates[rows], _N_NEIGHBORS, approximate=True, random_state=seed
    )
    excess = distances**2 - distances[:, :1] ** 2
    widths = np.maximum(excess[:, -1:], 1e-3 * distances[:, -1:] ** 2)  # less may be rounding
    weights = np.exp(-4 * excess / np.where(widths > 0, widths, 1))
    ends = np.repeat(rows, positions.shape[1]), rows[positions.ravel()]
    chosen = sp.csr_array((weights.ravel(), ends), (n, n))
    back = chosen.T.tocsr()
    mutual = (chosen * back).sqrt()
    return PairLaplacian(CSR.from_scipy(mutual + one_sided * (chosen + back)))
