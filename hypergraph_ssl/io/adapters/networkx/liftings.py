"""Hypergraphs on the nodes of an ordinary graph: of its cliques, or of its neighbourhoods."""

from __future__ import annotations

import logging
from itertools import combinations, islice
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl.core import flattening, foreign, incidence
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import (
    hypergraph_from_csr,
    hypergraph_from_members,
    stored_node_attributes,
)
from hypergraph_ssl.core.storage import Details
from hypergraph_ssl.core.types import GraphLike
from hypergraph_ssl.io.adapters.networkx.nodes import nodes_and_details

if TYPE_CHECKING:
    import networkx as nx

logger = logging.getLogger(__name__)


class _Undirected(NamedTuple):
    """A graph's symmetric weights, and what a hypergraph keeps of its nodes."""

    adjacency: sp.csr_array
    nodes: pd.Index
    ordered: bool
    details: Details


@paused_collector()
def from_cliques(
    graph: GraphLike, min_size: int = 2, weight: str | None = None, limit: int = 1_000_000
) -> Hypergraph:
    """A hyperedge for each maximal clique of a graph.

    Parameters
    ----------
    graph : networkx.Graph or Graph
        Self-loops are ignored. So are directions, which is logged at the level INFO.
    min_size : int, default=2
        Smaller cliques are left out.
    weight : str, optional
        The name of the links' weights, such as "weight". A hyperedge then weighs the mean of
        its links, and a link of weight 0 is none. By default weights are ignored.
    limit : int, default=1_000_000
        A graph can have exponentially many maximal cliques; more than this is a ValueError.

    Returns
    -------
    Hypergraph
        With all the graph's nodes and their attributes.

    See Also
    --------
    from_neighborhoods : One hyperedge for each node, however dense the graph.

    Examples
    --------
    >>> import networkx as nx
    >>> from_cliques(nx.Graph([(0, 1), (1, 2), (0, 2), (2, 3)])).sizes()
    array([3, 2])
    """
    import networkx as nx

    adjacency, nodes, ordered, details = _undirected(graph, weight)
    by_position = nx.empty_graph(len(nodes))
    upper = sp.triu(adjacency, format="coo")
    by_position.add_weighted_edges_from(
        zip(upper.row.tolist(), upper.col.tolist(), upper.data.tolist(), strict=True)
    )
    found = list(islice(nx.find_cliques(by_position), limit + 1))
    if len(found) > limit:
        raise ValueError(
            f"The graph has over {limit:,} maximal cliques. Use from_neighborhoods, or raise limit."
        )
    cliques = sorted(sorted(clique) for clique in found if len(clique) >= min_size)
    if weight is not None:
        details["weights"] = [_mean_weight(by_position, clique) for clique in cliques]
    _, sizes, members = flattening.flatten(cliques)
    return hypergraph_from_members(sizes, members, nodes, ordered=ordered, **details)


def from_neighborhoods(graph: GraphLike, weight: str | None = None) -> Hypergraph:
    """For each node of a graph, a hyperedge with the same id: the node and its neighbours.

    Parameters
    ----------
    graph : networkx.Graph or Graph
        Self-loops are ignored. So are directions, which is logged at the level INFO.
    weight : str, optional
        The name of the links' weights, such as "weight". They become the neighbours' incidence
        weights, and the centre takes the largest. By default weights are ignored.

    Returns
    -------
    Hypergraph
        With all the graph's nodes and their attributes.

    Examples
    --------
    >>> import networkx as nx
    >>> from_neighborhoods(nx.path_graph("abcd")).members("b").tolist()
    ['a', 'b', 'c']
    """
    adjacency, nodes, ordered, details = _undirected(graph, weight)
    largest_weights = np.zeros(len(nodes))
    np.maximum.at(largest_weights, adjacency.tocoo().row, adjacency.data)
    centres = sp.diags_array(np.where(largest_weights > 0, largest_weights, 1))
    by_edge = incidence.pack_matrix(sp.csr_array(adjacency + centres), nodes, nodes)
    return hypergraph_from_csr(by_edge, nodes, nodes, ordered=ordered, **details)


def _undirected(graph: GraphLike, weight: str | None) -> _Undirected:
    """Without the name of a ``weight``, each link weighs 1."""
    if isinstance(graph, Graph):
        nodes = graph.nodes
        details = Details(node_attributes=stored_node_attributes(graph))
        adjacency = graph.adjacency()
        ordered = graph.ordered
    elif foreign.is_networkx(graph):
        nodes, details = nodes_and_details(graph)
        matrix = foreign.networkx_matrix(graph, weight)
        if graph.is_directed():
            logger.info("Ignoring the directions: an arc links its nodes both ways.")
            matrix = matrix + matrix.T
        adjacency = Graph(matrix, nodes).adjacency()  # This checks the weights and drops loops.
        ordered = False
    else:
        raise foreign.wrong_type(graph, "a networkx graph")
    if weight is None:
        adjacency = adjacency.sign()
    return _Undirected(adjacency, nodes, ordered, details)


def _mean_weight(graph: nx.Graph, clique: list[int]) -> float:
    """Of a clique's links; 1 for a single node."""
    if len(clique) == 1:
        return 1.0
    return fmean([graph[u][v]["weight"] for u, v in combinations(clique, 2)])
