"""Shortest paths, and what the hyperedges of a directed hypergraph lead to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd
from scipy.sparse import csgraph

from hypergraph_ssl._sparse.compilation import compiled
from hypergraph_ssl._utils.checks import check_choice
from hypergraph_ssl.analysis.inputs import accept_digraph
from hypergraph_ssl.analysis.overlaps import Side, search_graph
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import connecting_by_edge, connecting_by_node
from hypergraph_ssl.core.types import GraphLike, Id, Ids

if TYPE_CHECKING:
    import networkx as nx


def shortest_path(
    hypergraph: Hypergraph | DiHypergraph | GraphLike,
    source: Id,
    target: Id,
    s: int = 1,
    on: Side = "nodes",
) -> list[Id]:
    """An s-walk with the fewest steps from one node or hyperedge to another.

    Parameters
    ----------
    hypergraph : Hypergraph, DiHypergraph, Graph or networkx.Graph
        Its weights count only in that weight 0 connects nothing. A directed hyperedge leads from
        any node of its tail to any of its head, and needs ``s=1``.
    source, target : hashable
        The ids of the two ends. An unknown one is a KeyError.
    s : int, default=1
        The least overlap for a step. At 1 nothing is expanded.
    on : {"nodes", "edges"}, default="nodes"
        Whether to walk between nodes that share hyperedges, or hyperedges that share nodes.

    Returns
    -------
    list
        The ids from ``source`` to ``target``, or none if no walk leads there. Where several steps
        are equally good, it takes the one to the first id in order.

    See Also
    --------
    s_distances : The lengths of such walks.
    star_expansion : A graph whose paths also name the hyperedges between the nodes.

    Examples
    --------
    >>> shortest_path(Hypergraph([["a", "b", "c"], ["c", "d"]]), "a", "d")
    ['a', 'c', 'd']
    """
    index, links, links_per_step = search_graph(hypergraph, s, on)
    kind = "node" if on == "nodes" else "hyperedge"
    path = [ids.position(index, source, kind)]
    end = ids.position(index, target, kind)
    distances = csgraph.dijkstra(links.transposed().to_scipy().copy(), indices=end)
    if np.isinf(distances[path[0]]):
        return []

    # The least key within one step of a vertex is that of the first among the nearest to the end.
    keys = np.empty(len(links), np.int64)
    keys[np.argsort(distances, kind="stable")] = np.arange(len(links))
    vertex_of_key = np.argsort(keys)
    for _ in range(links_per_step):
        neighbor_keys = keys.take(links.indices)
        keys = np.full(len(links), len(links))
        np.minimum.at(keys, links.entry_rows(), neighbor_keys)
    while path[-1] != end:
        path.append(vertex_of_key[keys[path[-1]]])
    return index[path].tolist()


def reachable(
    hypergraph: DiHypergraph | nx.DiGraph, sources: Ids, tail: Literal["any", "all"] = "any"
) -> pd.Index:
    """The nodes that directed hyperedges lead to from some sources.

    Parameters
    ----------
    hypergraph : DiHypergraph or networkx.DiGraph
        It is not expanded. Its weights count only in that weight 0 connects nothing. Pass
        ``hypergraph.reverse()`` for the nodes from which any tail leads to the sources.
    sources : iterable of ids
        The nodes to start from, all together.
    tail : {"any", "all"}, default="any"
        Whether a head is reached once any node of its tail is, or only once all are, as a
        reaction needs all its reactants (B-connection). An empty tail lacks nothing, so with "all"
        its head is always reached.

    Returns
    -------
    pandas.Index
        Node ids in node order, the sources among them.

    References
    ----------
    Gallo, Longo, Pallottino and Nguyen, "Directed hypergraphs and applications" (1993).

    Examples
    --------
    >>> D = DiHypergraph([(["a"], ["b"]), (["b", "c"], ["d"])])
    >>> reachable(D, ["a"]).tolist(), reachable(D, ["a"], tail="all").tolist()
    (['a', 'b', 'd'], ['a', 'b'])
    """
    hypergraph = _directed(hypergraph)
    check_choice(tail, "tail", "any", "all")
    exits = connecting_by_node(hypergraph.tails)
    heads = connecting_by_edge(hypergraph.heads)
    is_reached = np.zeros(hypergraph.n_nodes, bool)
    is_reached[ids.locate(hypergraph.nodes, sources)] = True
    if tail == "any":
        n_missing = np.ones(hypergraph.n_edges, np.int64)
    else:
        n_missing = connecting_by_edge(hypergraph.tails).lengths()
        is_reached[heads.take(n_missing == 0).indices] = True
    visit = compiled(_visit, exits.nnz + heads.nnz)
    visit(exits.offsets, exits.indices, heads.offsets, heads.indices, n_missing, is_reached)
    return hypergraph.nodes[is_reached]


def strong_components(hypergraph: DiHypergraph | nx.DiGraph) -> pd.Series:
    """The strongly connected component of each node: those that it reaches and is reached from.

    Parameters
    ----------
    hypergraph : DiHypergraph or networkx.DiGraph
        It is not expanded. A hyperedge leads from any node of its tail to any of its head. Weights
        count only in that weight 0 connects nothing.

    Returns
    -------
    Series of int
        By node id. The components are numbered from 0, as first met.

    See Also
    --------
    s_components : The weak components, if given ``hypergraph.to_undirected()``.

    Examples
    --------
    >>> strong_components(DiHypergraph([([0], [1, 2]), ([1], [0])])).tolist()
    [0, 0, 1]
    """
    hypergraph = _directed(hypergraph)
    nodes, links, _ = search_graph(hypergraph, s=1, on="nodes")
    _, components = csgraph.connected_components(links.to_scipy().copy(), connection="strong")
    numbers, _ = pd.factorize(components[: len(nodes)])
    return pd.Series(numbers, nodes, np.int64, name="component")


def _directed(data: DiHypergraph | nx.DiGraph) -> DiHypergraph:
    directed = accept_digraph(data)
    if not isinstance(directed, DiHypergraph):
        raise TypeError(
            f"Expected a DiHypergraph or a directed networkx graph, not a {type(data).__name__}. "
            "Without directions, s_components tells what reaches what."
        )
    return directed


def _visit(
    exit_offsets: np.ndarray,
    exit_edges: np.ndarray,
    head_offsets: np.ndarray,
    head_nodes: np.ndarray,
    n_missing: np.ndarray,
    is_reached: np.ndarray,
) -> None:
    """Extend ``is_reached``. A head is reached once its tail has gained ``n_missing`` nodes."""
    waiting = [int(node) for node in np.flatnonzero(is_reached)]
    while waiting:
        node = waiting.pop()
        for edge in exit_edges[exit_offsets[node] : exit_offsets[node + 1]]:
            n_missing[edge] -= 1
            if n_missing[edge] != 0:  # It still waits, or has been followed before.
                continue
            for member in head_nodes[head_offsets[edge] : head_offsets[edge + 1]]:
                if not is_reached[member]:
                    is_reached[member] = True
                    waiting.append(int(np.int64(member)))  # numba needs one type in the list.
