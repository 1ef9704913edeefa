"""k-cores: the parts of a hypergraph in which every degree reaches k."""

from __future__ import annotations

import heapq
from typing import overload

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.compilation import compiled
from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl.analysis.inputs import as_hypergraph, undirected
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.types import GraphLike, GraphOrHypergraph

# Weighted core numbers come from repeated subtraction, and so can fall short by this share.
_ROUNDING = 1e-12


def core_numbers(
    hypergraph: GraphOrHypergraph, min_size: int | None = None, *, weighted: bool = False
) -> pd.Series:
    """For each node, the largest k whose k-core holds it.

    Parameters
    ----------
    hypergraph : Hypergraph, Graph or networkx.Graph
        Its weights count only if ``weighted``.
    min_size : int, optional
        As for `k_core`.
    weighted : bool, default=False
        As for `k_core`.

    Returns
    -------
    Series of shape (n_nodes,)
        By node id: integers, or floats if ``weighted``.

    Examples
    --------
    >>> core_numbers(Hypergraph([[0, 1], [1, 2], [0, 2], [2, 3]])).tolist()
    [2, 2, 2, 1]
    """
    hypergraph = as_hypergraph(hypergraph)
    by_edge = hypergraph.by_edge
    by_node = hypergraph.by_node
    sizes = hypergraph.sizes()
    if min_size is None:
        spare_members = np.zeros(hypergraph.n_edges, np.int64)
    else:
        spare_members = sizes - check_count(min_size, "min_size")

    # What each incidence adds to its node's degree. A hyperedge that is too small adds nothing.
    contributions = np.repeat(spare_members >= 0, sizes).astype(float)
    if weighted:
        contributions *= by_edge.entry_values() * np.repeat(hypergraph.weights, sizes)
    degrees = np.bincount(by_edge.indices, contributions, hypergraph.n_nodes).astype(float)

    peel = compiled(_peel, by_edge.nnz + hypergraph.n_nodes)
    peel(
        by_edge.offsets,
        by_edge.indices,
        contributions,
        by_node.offsets,
        by_node.indices,
        spare_members,
        degrees,
    )
    numbers = degrees if weighted else degrees.astype(np.int64)
    return pd.Series(numbers, hypergraph.nodes, name="core")


@overload
def k_core(
    hypergraph: Hypergraph, k: float, min_size: int | None = None, *, weighted: bool = False
) -> Hypergraph: ...
@overload
def k_core(
    hypergraph: GraphLike, k: float, min_size: int | None = None, *, weighted: bool = False
) -> Graph: ...
def k_core(
    hypergraph: GraphOrHypergraph, k: float, min_size: int | None = None, *, weighted: bool = False
) -> Hypergraph | Graph:
    """The largest sub-hypergraph in which every node has a degree of at least ``k``.

    Parameters
    ----------
    hypergraph : Hypergraph, Graph or networkx.Graph
        Its weights count only if ``weighted``.
    k : float
        The least degree.
    min_size : int, optional
        By default a hyperedge goes with its first lost member. With ``min_size`` it shrinks, and
        stays while it has that many.
    weighted : bool, default=False
        Whether degrees are those of ``hypergraph.degrees(weighted=True)``.

    Returns
    -------
    Hypergraph or Graph
        The core, which may be empty. That of a graph is a `Graph`.

    See Also
    --------
    core_numbers : The cores for every k at once.

    Examples
    --------
    >>> k_core(Hypergraph([[0, 1], [0, 1, 2]]), 2, min_size=2).to_dict()
    {0: [0, 1], 1: [0, 1]}
    """
    hypergraph = undirected(hypergraph)
    numbers = core_numbers(hypergraph, min_size, weighted=weighted).to_numpy()
    is_inside = numbers >= float(k) * (1 - _ROUNDING)
    if isinstance(hypergraph, Graph):
        adjacency = hypergraph.adjacency()[is_inside][:, is_inside]
        return Graph(adjacency, hypergraph.nodes[is_inside], hypergraph.node_attributes[is_inside])
    if min_size is None:
        return hypergraph.restrict(is_inside, size=(1, None))
    return hypergraph.restrict(is_inside, size=(min_size, None), trim=True)


def _peel(
    edge_offsets: np.ndarray,
    edge_members: np.ndarray,
    contributions: np.ndarray,
    node_offsets: np.ndarray,
    node_edges: np.ndarray,
    spare_members: np.ndarray,
    degrees: np.ndarray,
) -> None:
    """Remove the node of least degree until none is left. ``degrees`` ends as the core numbers.

    A hyperedge goes once it has lost more than its ``spare_members``.
    """
    heap = [(degrees[node], node) for node in range(len(degrees))]
    heapq.heapify(heap)
    while heap:
        core, node = heapq.heappop(heap)
        if core != degrees[node]:  # This entry dates from before the node's degree fell.
            continue
        for edge in node_edges[node_offsets[node] : node_offsets[node + 1]]:
            spare_members[edge] -= 1
            if spare_members[edge] != -1:  # It still stands, or has gone before.
                continue
            for entry in range(edge_offsets[edge], edge_offsets[edge + 1]):
                member = int(np.int64(edge_members[entry]))  # numba needs one type in the heap.
                # Each node that is left belongs to the present core, so no degree falls below it.
                lowered = max(degrees[member] - contributions[entry], core)
                if lowered < degrees[member]:
                    degrees[member] = lowered
                    heapq.heappush(heap, (lowered, member))
