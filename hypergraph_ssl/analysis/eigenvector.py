"""Eigenvector centrality."""

import contextlib

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, eigsh

from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._sparse.gram import gram_steps
from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph
from hypergraph_ssl.solvers.errors import ConvergenceError
from hypergraph_ssl.solvers.factorization import Band, Factorization
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian

_DENSE_NODES = 100
_LANCZOS_VECTORS = 12
_FIRST_RESTARTS = 15  # of Lanczos iteration, before a factorisation is considered
_MIN_RESTARTS = 300  # of the last attempt, which goes on further while products are cheap
_LAST_ATTEMPT_COST = 200_000_000  # restarts times the entries of a product
_MAX_EXPANSION = 50  # W is written out only if it costs no more than so many products
_MAX_NODA_STEPS = 200
_NODA_MARGIN = 1e-13  # keeps the shifted matrix definite


def eigenvector_centrality(hypergraph: Hypergraph, tol: float = 1e-8) -> pd.Series:
    """The leading eigenvector, of length 1, of the matrix of shared hyperedges.

    A pair of nodes weighs the sum of w(e) over the hyperedges that hold it, times its incidence
    weights. Only the component with the largest eigenvalue gets positive scores;
    components that tie share them.

    Parameters
    ----------
    hypergraph : Hypergraph
        It is not expanded.
    tol : float, default=1e-8
        The relative accuracy of the iteration.

    Returns
    -------
    Series of shape (n_nodes,)
        By node id.

    Examples
    --------
    >>> eigenvector_centrality(Hypergraph([[0, 1], [1, 2]])).round(2).tolist()
    [0.5, 0.71, 0.5]
    """
    check_hypergraph(hypergraph)
    links = CliqueLaplacian(hypergraph.by_edge, hypergraph.weights)
    if not links.degrees.any():
        scores = np.ones(links.size)
    elif links.size <= _DENSE_NODES:
        scores = _by_decomposition(links)
    else:
        scores = _by_iteration(links, tol)
    scores = np.abs(scores) / np.linalg.norm(scores)
    return pd.Series(scores, hypergraph.nodes, name="eigenvector")


def _by_decomposition(links: CliqueLaplacian) -> np.ndarray:
    """The projection of the ones on the leading eigenspace."""
    adjacency = links.adjacency_product(np.eye(links.size))
    values, vectors = np.linalg.eigh(adjacency / links.degrees.max())
    leading = vectors[:, values >= values[-1] * (1 - 1e-12)]
    return leading @ leading.sum(axis=0)


def _by_iteration(links: CliqueLaplacian, tol: float) -> np.ndarray:
    """The same, from one eigenvector, in which components that tie come in an arbitrary mix."""
    scale = links.degrees.max()

    def product(x: np.ndarray) -> np.ndarray:
        return links.adjacency_product(x.ravel()) / scale

    matrix = LinearOperator((links.size, links.size), product, dtype=float)
    value, vector = _leading_pair(matrix, links, tol)
    components = links.null_space.components
    squares = np.bincount(components, vector**2)
    is_leading = np.bincount(components, vector * product(vector)) > value * squares * (1 - 1e-9)
    factors = np.zeros(len(squares))
    factors[is_leading] = np.bincount(components, vector)[is_leading] / squares[is_leading]
    return vector * factors[components]


def _leading_pair(
    matrix: LinearOperator, links: CliqueLaplacian, tol: float
) -> tuple[float, np.ndarray]:
    """The leading eigenpair of W over its largest degree."""

    def lanczos(restarts: int) -> tuple[float, np.ndarray]:
        start = np.ones(links.size)
        values, vectors = eigsh(
            matrix, 1, which="LA", v0=start, ncv=_LANCZOS_VECTORS, maxiter=restarts, tol=tol
        )
        return values[0], vectors[:, 0]

    with contextlib.suppress(ArpackNoConvergence):
        return lanczos(_FIRST_RESTARTS)
    if gram_steps(links.cliques) < _MAX_EXPANSION * links.cost:
        adjacency = links.adjacency() / links.degrees.max()
        if Band.of(adjacency).is_thin():
            return _noda(adjacency, tol)
    try:
        return lanczos(max(_LAST_ATTEMPT_COST // links.cost, _MIN_RESTARTS))
    except ArpackNoConvergence:
        raise ConvergenceError(
            "The leading eigenvalues are too close to tell apart. Raise tol, or use pagerank."
        ) from None


def _noda(adjacency: sp.csr_array, tol: float) -> tuple[float, np.ndarray]:
    """Noda's inverse iteration, whose shift falls from 1 towards the eigenvalue and never below.

    It parts the crowded eigenvalues of chains and grids, whose factors are small.
    """
    n = adjacency.shape[0]
    shift = 1.0
    x = np.full(n, n**-0.5)
    for _ in range(_MAX_NODA_STEPS):
        factor = Factorization(-adjacency, shift + _NODA_MARGIN)
        y = factor.solve(x[:, None], DEFAULT_BACKEND)[:, 0]
        shift += _NODA_MARGIN - (x / y).min()  # the bound of Collatz and Wielandt
        previous, x = x, np.maximum(y / np.linalg.norm(y), 1e-100)
        value = float(x @ (adjacency @ x))
        if np.linalg.norm(x - previous) <= tol or shift - value <= _NODA_MARGIN:
            return value, x
    raise ConvergenceError("The leading eigenvector did not settle. Raise tol, or use pagerank.")
