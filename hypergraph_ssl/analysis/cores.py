"""k-cores."""

import heapq

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.compilation import compiled
from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph


def core_numbers(
    hypergraph: Hypergraph, min_size: int | None = None, *, weighted: bool = False
) -> pd.Series:
    """For each node, the largest k whose k-core holds it. The arguments are `k_core`'s.

    Examples
    --------
    >>> core_numbers(Hypergraph([[0, 1], [1, 2], [0, 2], [2, 3]])).tolist()
    [2, 2, 2, 1]
    """
    check_hypergraph(hypergraph)
    by_edge, by_node = hypergraph.by_edge, hypergraph.by_node
    spare = _spare(hypergraph, min_size)
    shares = np.repeat(spare >= 0, by_edge.lengths()).astype(float)
    if weighted:
        shares *= by_edge.entry_values() * np.repeat(hypergraph.weights, by_edge.lengths())
    degrees = np.bincount(by_edge.indices, shares, hypergraph.n_nodes).astype(float)
    compiled(_peel, len(shares) + len(degrees))(
        by_edge.offsets, by_edge.indices, shares, by_node.offsets, by_node.indices, spare, degrees
    )
    numbers = degrees if weighted else degrees.astype(np.int64)
    return pd.Series(numbers, hypergraph.nodes, name="core")


def k_core(
    hypergraph: Hypergraph, k: float, min_size: int | None = None, *, weighted: bool = False
) -> Hypergraph:
    """The largest sub-hypergraph in which every node has a degree of at least ``k``.

    Parameters
    ----------
    hypergraph, k
    min_size
        By default a hyperedge goes with its first lost member. With ``min_size`` it shrinks, and
        stays while it has that many.
    weighted
        Whether degrees are those of ``hypergraph.degrees(weighted=True)``.

    Examples
    --------
    >>> k_core(Hypergraph([[0, 1], [0, 1, 2]]), 2, min_size=2).to_dict()
    {0: [0, 1], 1: [0, 1]}
    """
    # Weighted degrees are running differences, and so a few roundings off.
    least = float(k) * (1 - 1e-12)
    inside = core_numbers(hypergraph, min_size, weighted=weighted).to_numpy() >= least
    return hypergraph.restrict(inside, size=(min_size or 1, None), trim=min_size is not None)


def _spare(hypergraph: Hypergraph, min_size: int | None) -> np.ndarray:
    """How many members each hyperedge can lose."""
    if min_size is None:
        return np.zeros(hypergraph.n_edges, np.int64)
    return hypergraph.sizes() - check_count(min_size, "min_size", 1)


def _peel(
    offsets: np.ndarray,
    members: np.ndarray,
    shares: np.ndarray,
    starts: np.ndarray,
    holders: np.ndarray,
    spare: np.ndarray,
    degrees: np.ndarray,
) -> None:
    """Remove the node of least degree until none is left. Degrees end as core numbers."""
    heap = [(degrees[node], node) for node in range(len(degrees))]
    heapq.heapify(heap)
    while heap:
        level, node = heapq.heappop(heap)
        if level != degrees[node]:  # an entry from before its degree fell
            continue
        for edge in holders[starts[node] : starts[node + 1]]:
            spare[edge] -= 1
            if spare[edge] == -1:
                for k in range(offsets[edge], offsets[edge + 1]):
                    lowered = max(degrees[members[k]] - shares[k], level)
                    if lowered < degrees[members[k]]:
                        degrees[members[k]] = lowered
                        heapq.heappush(heap, (lowered, int(np.int64(members[k]))))
