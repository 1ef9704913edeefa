"""Eigenvector centrality."""

import numpy as np
import pandas as pd
from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, eigsh

from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian
from hypergraph_ssl.solvers.quadratic import ConvergenceError

_DENSE = 100  # nodes


def eigenvector_centrality(hypergraph: Hypergraph, tol: float = 1e-8) -> pd.Series:
    """The leading eigenvector, of length 1, of the matrix of shared hyperedges.

    A pair of nodes weighs the sum of w(e) over the hyperedges that hold it, times its incidence
    weights, and the matrix is never formed. Only the component with the largest eigenvalue gets
    positive scores; components that tie share them.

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
        restarts = max(200_000_000 // links.cost, 300)
        try:
            value, vector = eigsh(
                matrix, 1, which="LA", v0=np.ones(n), ncv=12, maxiter=restarts, tol=tol
            )
        except ArpackNoConvergence:
            raise ConvergenceError(
                "The leading eigenvalues are too close to tell apart, as on a long chain. "
                "Raise tol, or use pagerank."
            ) from None
        # Components that tie come in an arbitrary mix, and the others with rounding noise.
        scores, labels = vector[:, 0], links.null_space.components
        squares, sums = np.bincount(labels, scores**2), np.bincount(labels, scores)
        leading = np.bincount(labels, scores * (matrix @ scores)) > value * squares * (1 - 1e-9)
        scores = scores * (leading * sums / np.where(leading, squares, 1))[labels]
    scores = np.abs(scores) / np.linalg.norm(scores)
    return pd.Series(scores, hypergraph.nodes, name="eigenvector")
