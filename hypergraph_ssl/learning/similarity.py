"""Points and features as a few coordinates, and the graph of their neighbours."""

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.types import RandomState
from hypergraph_ssl.geometry.neighbors import nearest
from hypergraph_ssl.geometry.points import as_dense
from hypergraph_ssl.learning.randomness import sklearn_seed
from hypergraph_ssl.solvers.laplacians import PairLaplacian

N_COMPARED = 50  # principal components in which neighbours are sought; later ones are mostly noise
_N_NEIGHBORS = 20  # twice the usual 10, because the weights of the last ones are small
_EXACT_UP_TO = 1_000  # rows or columns; an exact decomposition is then as quick as the iteration
_ROUNDING = 1e-6  # of the largest eigenvalue; a smaller one may belong to no direction at all
# More power iterations make the result depend less on the seed, but on a large matrix they would
# take most of a labelling's time.
_POWER_ITERATIONS = 5
_POWER_ITERATIONS_IF_LARGE = 2
_LARGE = 1_000_000  # stored entries


def principal(rows: np.ndarray | sp.csr_array, count: int, random_state: RandomState) -> np.ndarray:
    """Each row's coordinates along the ``count`` leading right singular vectors.

    They are products with the rows, so equal rows get equal coordinates, and zeros get zeros.
    The seed matters only if there are many rows and many columns.
    """
    if min(rows.shape) <= _EXACT_UP_TO:
        return rows @ _exact_axes(rows, count)
    from sklearn.utils.extmath import randomized_svd

    # Untransposed, the random start belongs to the columns, so the rows' order is irrelevant.
    _, _, axes = randomized_svd(
        rows,
        count,
        n_iter=_POWER_ITERATIONS if rows.size <= _LARGE else _POWER_ITERATIONS_IF_LARGE,
        power_iteration_normalizer="LU",
        transpose=False,
        random_state=sklearn_seed(random_state),
    )
    return rows @ axes.T


def _exact_axes(rows: np.ndarray | sp.csr_array, count: int) -> np.ndarray:
    """The leading right singular vectors as columns, from the smaller Gram matrix."""
    is_wide = rows.shape[0] < rows.shape[1]
    gram = rows @ rows.T if is_wide else rows.T @ rows
    squares, vectors = np.linalg.eigh(as_dense(gram))
    squares, vectors = squares[::-1][:count], vectors[:, ::-1][:, :count]
    if not is_wide:
        return vectors
    is_real = squares > _ROUNDING * squares[0]
    return rows.T @ (vectors / np.sqrt(np.where(is_real, squares, np.inf)))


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
