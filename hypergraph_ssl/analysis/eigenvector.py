"""Eigenvector centrality."""

import contextlib

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, eigsh, splu

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._sparse.gram import gram_steps
from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph
from hypergraph_ssl.solvers.eigen.factor import is_thin
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian
from hypergraph_ssl.solvers.quadratic import ConvergenceError

_DENSE = 100  # nodes
_FIRST_RESTARTS = 15  # of Lanczos iteration, before a factorisation is considered


def eigenvector_centrality(hypergraph: Hypergraph, tol: float = 1e-8) -> pd.Series:
    """The leading eigenvector, of length 1, of the matrix of shared hyperedges.

    A pair of nodes weighs the sum of w(e) over the hyperedges that hold it, times its incidence
    weights. Only the component with the largest eigenvalue gets positive scores;
    components that tie share them.

    Examples
    --------
    >>> eigenvector_centrality(Hypergraph([[0, 1], [1, 2]])).round(2).tolist()
    [0.5, 0.71, 0.5]
    """
    check_hypergraph(hypergraph)
    links, n = CliqueLaplacian(hypergraph.by_edge, hypergraph.weights), hypergraph.n_nodes
    scale = links.degrees.max(initial=0)
    if scale == 0:
        scores = np.ones(n)
    elif n <= _DENSE:
        values, vectors = np.linalg.eigh(links.spread(np.eye(n)) / scale)
        leading = vectors[:, values >= values[-1] * (1 - 1e-12)]
        scores = leading @ leading.sum(axis=0)
    else:
        matrix = LinearOperator((n, n), lambda x: links.spread(x.ravel()) / scale, dtype=float)
        value, scores = _leading(matrix, links, tol)
        # Components that tie come in an arbitrary mix, and the others with rounding noise.
        labels = links.null_space.components
        squares, sums = np.bincount(labels, scores**2), np.bincount(labels, scores)
        leading = np.bincount(labels, scores * (matrix @ scores)) > value * squares * (1 - 1e-9)
        scores = scores * (leading * sums / np.where(leading, squares, 1))[labels]
    scores = np.abs(scores) / np.linalg.norm(scores)
    return pd.Series(scores, hypergraph.nodes, name="eigenvector")


def _leading(
    matrix: LinearOperator, links: CliqueLaplacian, tol: float
) -> tuple[float, np.ndarray]:
    """The leading eigenpair of W over its largest degree."""

    def lanczos(restarts: int) -> tuple[float, np.ndarray]:
        start = np.ones(links.size)
        values, vectors = eigsh(matrix, 1, which="LA", v0=start, ncv=12, maxiter=restarts, tol=tol)
        return values[0], vectors[:, 0]

    with contextlib.suppress(ArpackNoConvergence):
        return lanczos(_FIRST_RESTARTS)
    if gram_steps(links.groups) < 50 * links.cost:  # W is not much larger than the hypergraph
        weights = links.adjacency() / links.degrees.max()
        order = reverse_cuthill_mckee(weights, symmetric_mode=True)
        if is_thin(CSR.from_scipy(weights[order][:, order])):
            return _noda(weights, tol)
    try:
        return lanczos(max(200_000_000 // links.cost, 300))
    except ArpackNoConvergence:
        raise ConvergenceError(
            "The leading eigenvalues are too close to tell apart. Raise tol, or use pagerank."
        ) from None


def _noda(weights: sp.csr_array, tol: float) -> tuple[float, np.ndarray]:
    """Inverse iteration with a shift that falls from 1 towards the eigenvalue, and never below.

    It parts the crowded eigenvalues of chains and grids, whose factors are small.
    """
    n = weights.shape[0]
    shift, x = 1.0, np.full(n, n**-0.5)
    for _ in range(200):
        shifted = sp.csc_array((shift + 1e-13) * sp.eye_array(n) - weights)
        y = splu(shifted, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True}).solve(x)
        shift += 1e-13 - (x / y).min()  # the bound of Collatz and Wielandt
        x, before = np.maximum(y / np.linalg.norm(y), 1e-100), x
        if np.linalg.norm(x - before) <= tol or shift - x @ (weights @ x) <= 1e-13:
            return float(x @ (weights @ x)), x
    raise ConvergenceError("The leading eigenvector did not settle. Raise tol, or use pagerank.")
