"""A user's graph or hypergraph, in the form that a measure works on."""

from __future__ import annotations

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.foreign import is_networkx, wrong_type
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_csr, stored_node_attributes
from hypergraph_ssl.core.types import GraphOrHypergraph


def undirected(data: GraphOrHypergraph) -> Hypergraph | Graph:
    """A hypergraph or a graph as it is, and a networkx graph as a `Graph`. All else is refused."""
    data = Graph(data) if is_networkx(data) else data
    if not isinstance(data, Hypergraph | Graph):
        raise wrong_type(data, "a Hypergraph or a Graph")
    return data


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
    links = None
    if named_links:
        pairs = zip(data.nodes[first], data.nodes[second], strict=True)
        links = ids.wrap(np.fromiter(pairs, object))
    return on_same_nodes(data, by_link, links, upper.values)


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
