"""A user's graph or hypergraph, in the form that a measure works on."""

from __future__ import annotations

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.foreign import is_networkx, networkx_matrix, wrong_type
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import (
    dihypergraph_from_csr,
    hypergraph_from_csr,
    stored_node_attributes,
)
from hypergraph_ssl.core.types import GraphLike, GraphOrHypergraph


def undirected(data: GraphOrHypergraph) -> Hypergraph | Graph:
    """A hypergraph or a graph as it is, and a networkx graph as a `Graph`. All else is refused."""
    data = Graph(data) if is_networkx(data) else data
    if not isinstance(data, Hypergraph | Graph):
        raise wrong_type(data, "a Hypergraph or a Graph")
    return data


def accept_digraph(
    data: Hypergraph | DiHypergraph | GraphLike, *, named_links: bool = False
) -> Hypergraph | DiHypergraph | GraphLike:
    """A directed networkx graph as the `DiHypergraph` of its links, and anything else as it is."""
    if not (is_networkx(data) and data.is_directed()):
        return data
    nodes = ids.as_index(data, "node")
    links = CSR.from_scipy(networkx_matrix(data))
    ends = links.entry_rows(), links.indices
    tails, heads = (CSR(np.arange(links.nnz + 1), end, None, len(nodes)) for end in ends)
    names = _pair_ids(nodes, *ends) if named_links else pd.RangeIndex(links.nnz)
    return dihypergraph_from_csr(tails, heads, nodes, names, weights=links.values)


def as_hypergraph(data: GraphOrHypergraph, *, named_links: bool = False) -> Hypergraph:
    """A hypergraph as it is, and a graph as the hypergraph of its links.

    With ``named_links``, a link's id is the pair of its nodes' ids. That costs a tuple for each.
    """
    data = undirected(data)
    if isinstance(data, Hypergraph):
        return data
    adjacency = data.operator.pair_weights()
    upper = adjacency.where(adjacency.entry_rows() < adjacency.indices)
    first, second = upper.entry_rows(), upper.indices
    ends = np.column_stack([first, second]).ravel()
    by_link = CSR.from_lengths(np.full(upper.nnz, 2), ends, None, data.n_nodes)
    names = _pair_ids(data.nodes, first, second) if named_links else None
    return on_same_nodes(data, by_link, names, upper.values)


def as_graph(data: GraphOrHypergraph) -> Graph:
    """A graph as it is, and a hypergraph as the factored graph whose pairs weigh Σ w(e)."""
    data = undirected(data)
    return data if isinstance(data, Graph) else data.skeleton((2, None), "sum")


def on_same_nodes(
    data: Hypergraph | Graph,
    by_edge: CSR,
    edges: pd.Index | None = None,
    weights: np.ndarray | None = None,
) -> Hypergraph:
    """Other hyperedges on the same nodes, which keep their weights and attributes."""
    return hypergraph_from_csr(
        by_edge,
        data.nodes,
        pd.RangeIndex(len(by_edge)) if edges is None else edges,
        ordered=data.ordered,
        weights=weights,
        node_weights=data.node_weights if isinstance(data, Hypergraph) else None,
        node_attributes=None if stored_node_attributes(data) is None else data.node_attributes,
    )


def _pair_ids(nodes: pd.Index, first: np.ndarray, second: np.ndarray) -> pd.Index:
    return ids.wrap(np.fromiter(zip(nodes[first], nodes[second], strict=True), object))
