"""Points and features as a few coordinates, and the graph of their neighbours."""

from typing import Any

import numpy as np
import scipy.linalg
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.geometry.neighbors import nearest
from hypergraph_ssl.solvers.laplacians import PairLaplacian

APPROXIMATE_FROM = 30_000  # rows from which the search for neighbours is approximate
COORDINATES = 50  # in which neighbours are sought
_NEIGHBORS = 20


def principal(rows: Any, count: int, random_state: Any) -> np.ndarray:
    """Each row's coordinates along the leading right singular vectors, by subspace iteration."""
    size = min(count + 10, *rows.shape)
    if size == rows.shape[1]:
        spanned = rows.toarray() if sp.issparse(rows) else rows
    else:
        basis = np.random.default_rng(random_state).standard_normal((rows.shape[1], size), "f4")
        for _ in range(3):
            basis = rows.T @ (rows @ basis)
            basis = scipy.linalg.qr(basis, True, mode="economic", check_finite=False)[0]
        spanned = rows @ basis
    axes = np.linalg.eigh(spanned.T @ spanned)[1][:, ::-1]
    return spanned @ axes[:, :count]


def neighbor_links(
    coordinates: np.ndarray, present: np.ndarray | None, one_sided: float, random_state: Any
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
        coordinates[rows],
        _NEIGHBORS,
        approximate=len(rows) >= APPROXIMATE_FROM,
        random_state=random_state,
    )
    excess = distances**2 - distances[:, :1] ** 2
    spread = np.maximum(excess[:, -1:], 1e-3 * distances[:, -1:] ** 2)  # less may be rounding
    weights = np.exp(-4 * excess / np.where(spread > 0, spread, 1))
    ends = np.repeat(rows, positions.shape[1]), rows[positions.ravel()]
    chosen = sp.csr_array((weights.ravel(), ends), (n, n))
    back = chosen.T.tocsr()
    return PairLaplacian(CSR.from_scipy((chosen * back).sqrt() + one_sided * (chosen + back)))
