"""Counts and coefficients that describe a hypergraph."""

from itertools import pairwise

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl.analysis.expansions import overlaps, sides
from hypergraph_ssl.core.components import connected_components
from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph
from hypergraph_ssl.core.redundancy import first_equal

_PATHS = 20_000_000  # of two steps, held at once


def summary(hypergraph: Hypergraph) -> pd.Series:
    """The main counts, by name.

    Examples
    --------
    >>> summary(Hypergraph([[0, 1], [1, 0], [2, 3, 4]]))[["repeated hyperedges", "components"]]
    repeated hyperedges    1
    components             2
    dtype: object
    """
    check_hypergraph(hypergraph)
    sizes, degrees = hypergraph.sizes(), hypergraph.degrees()
    n, m, incidences = len(degrees), len(sizes), sizes.sum()
    components = np.bincount(connected_components(hypergraph))
    counts = {
        "nodes": n,
        "hyperedges": m,
        "incidences": incidences,
        "total weight": hypergraph.weights.sum(),
        "smallest size": sizes.min() if m else 0,
        "mean size": incidences / max(m, 1),
        "largest size": sizes.max(initial=0),
        "mean degree": incidences / max(n, 1),
        "largest degree": degrees.max(initial=0),
        "isolated nodes": (degrees == 0).sum(),
        "empty hyperedges": (sizes == 0).sum(),
        "one-node hyperedges": (sizes == 1).sum(),
        "repeated hyperedges": (first_equal(hypergraph.by_edge) != np.arange(m)).sum(),
        "components": len(components),
        "nodes in largest component": components.max(initial=0),
    }
    return pd.Series({name: np.asarray(x).item() for name, x in counts.items()}, dtype=object)


def clustering_coefficient(hypergraph: Hypergraph) -> pd.Series:
    """For each node, the share of pairs of its neighbours that are neighbours, or 0 if none.

    Neighbours are counted, not weighed.

    Examples
    --------
    >>> clustering_coefficient(Hypergraph([[0, 1, 2], [2, 3]])).round(2).tolist()
    [1.0, 1.0, 0.33, 0.0]
    """
    links = overlaps(*sides(hypergraph, "nodes")[:2], s=1)
    degrees = links.lengths()
    # With every link pointing to the larger degree, hubs start few paths.
    ranks = np.argsort(np.argsort(degrees, kind="stable"))
    up = links.where(ranks[links.owners()] < ranks[links.indices]).csr(np.int32)
    lowest, highest = _closed_paths(up, up, up)
    middle = _closed_paths(up.T.tocsr(), up, up)[0]
    pairs = np.maximum(degrees * (degrees - 1) // 2, 1)
    return pd.Series((lowest + middle + highest) / pairs, hypergraph.nodes, name="clustering")


def degree_assortativity(hypergraph: Hypergraph, weighted: bool = False) -> float:
    """The correlation of two members' degrees, over all pairs in all hyperedges.

    With ``weighted``, degrees are weighted and each pair counts by its hyperedge's weight. The
    result is NaN if those degrees are all equal.

    Examples
    --------
    >>> round(degree_assortativity(Hypergraph([[0, 1], [0, 2], [0, 3]])), 6)
    -1.0
    """
    check_hypergraph(hypergraph)
    members, degrees = hypergraph.by_edge.with_values(None).csr(), hypergraph.degrees(weighted)
    weights = hypergraph.weights if weighted else np.ones(hypergraph.n_edges)
    pairs = members.T @ (weights * (hypergraph.sizes() - 1))  # at each node
    if not pairs.any() or np.ptp(degrees[pairs > 0]) <= 1e-12 * degrees[pairs > 0].max():
        return np.nan
    centred = degrees - np.average(degrees, weights=pairs)
    products = (members @ centred) ** 2 - members @ centred**2
    return float(weights @ products / (pairs @ centred**2))


def _closed_paths(
    first: sp.csr_array, second: sp.csr_array, direct: sp.csr_array
) -> tuple[np.ndarray, np.ndarray]:
    """How many two-step paths beside a direct link start, and end, at each vertex."""
    n = first.shape[0]
    starts, ends = np.zeros(n), np.zeros(n)
    batches = np.cumsum(first @ np.diff(second.indptr).astype(np.int64)) // _PATHS
    for a, b in pairwise([*np.flatnonzero(np.diff(batches, prepend=-1)), n]):
        closed = (first[a:b] @ second).multiply(direct[a:b])
        starts[a:b] = closed.sum(axis=1, dtype=float)
        ends += closed.sum(axis=0, dtype=float)
    return starts, ends
