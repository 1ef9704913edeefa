"""Counts and coefficients that describe a hypergraph."""

from itertools import pairwise

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.analysis.expansions import MAX_STEPS, overlaps, sides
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
    rows = sides(hypergraph, "nodes")[0].with_values(None)
    # Nodes with the same hyperedges are one vertex, so that a huge hyperedge is no huge clique.
    kept, vertices, counts = np.unique(first_equal(rows), return_inverse=True, return_counts=True)
    rows = rows.take(kept)
    links, counts = overlaps(rows, rows.transposed(), s=1), counts.astype(float)
    twins = (counts - 1) * (rows.lengths() > 0)
    others, within = (links.to_scipy() @ np.column_stack([counts, _pairs(counts)])).T
    closed = _triangles(links, counts) + within + twins * others + _pairs(twins)
    shares = closed / np.maximum(_pairs(twins + others), 1)
    return pd.Series(shares[vertices], hypergraph.nodes, name="clustering")


def degree_assortativity(hypergraph: Hypergraph, *, weighted: bool = False) -> float:
    """The correlation of two members' degrees, over all pairs in all hyperedges.

    With ``weighted``, degrees are weighted and each pair counts by its hyperedge's weight. The
    result is NaN if those degrees are all equal.

    Examples
    --------
    >>> round(degree_assortativity(Hypergraph([[0, 1], [0, 2], [0, 3]])), 6)
    -1.0
    """
    check_hypergraph(hypergraph)
    members = hypergraph.by_edge.with_values(None).to_scipy()
    degrees = hypergraph.degrees(weighted=weighted)
    weights = hypergraph.weights if weighted else np.ones(hypergraph.n_edges)
    pairs = members.T @ (weights * (hypergraph.sizes() - 1))  # at each node
    if not pairs.any() or np.ptp(degrees[pairs > 0]) <= 1e-12 * degrees[pairs > 0].max():
        return np.nan
    centred = degrees - np.average(degrees, weights=pairs)
    products = (members @ centred) ** 2 - members @ centred**2
    return float(weights @ products / (pairs @ centred**2))


def _pairs(counts: np.ndarray) -> np.ndarray:
    return counts * (counts - 1) / 2


def _triangles(links: CSR, counts: np.ndarray) -> np.ndarray:
    """The triangles at each vertex, each as the product of its other two vertices' counts."""
    # With every link pointing to the larger degree, hubs start few paths.
    ranks = np.argsort(np.argsort(links.lengths(), kind="stable"))
    up = links.where(ranks[links.entry_rows()] < ranks[links.indices])
    if up.lengths()[up.indices].sum() > MAX_STEPS:
        raise ValueError(
            f"Counting triangles would take over {MAX_STEPS:.0e} steps, the limit. "
            "Remove the largest hyperedges."
        )
    plain, both = (
        up.to_scipy(),
        up.with_values(counts[up.entry_rows()] * counts[up.indices]).to_scipy(),
    )
    lowest, highest = _closed_paths(up.with_values(counts[up.indices]).to_scipy(), plain, both)
    middle = _closed_paths(
        up.with_values(counts[up.entry_rows()]).to_scipy().T.tocsr(), plain, both
    )[0]
    return (lowest + middle + highest) / counts


def _closed_paths(
    first: sp.csr_array, second: sp.csr_array, direct: sp.csr_array
) -> tuple[np.ndarray, np.ndarray]:
    """How many two-step paths beside a direct link start, and end, at each vertex."""
    n = first.shape[0]
    starts, ends = np.zeros(n), np.zeros(n)
    batches = np.cumsum(first.sign() @ np.diff(second.indptr)) // _PATHS
    for a, b in pairwise([*np.flatnonzero(np.diff(batches, prepend=-1)), n]):
        closed = (first[a:b] @ second).multiply(direct[a:b])
        starts[a:b] = closed.sum(axis=1, dtype=float)
        ends += closed.sum(axis=0, dtype=float)
    return starts, ends
