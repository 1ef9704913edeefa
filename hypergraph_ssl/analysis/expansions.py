"""Graphs derived from a hypergraph: its star expansion and its s-line graphs."""

from __future__ import annotations

from itertools import repeat
from typing import Literal

import numpy as np

from hypergraph_ssl._utils.checks import check_choice
from hypergraph_ssl.analysis.inputs import as_hypergraph
from hypergraph_ssl.analysis.overlaps import Side, incidence_from, line_adjacency, star_adjacency
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import (
    connecting_by_edge,
    graph_from_laplacian,
    stored_edge_attributes,
    stored_node_attributes,
)
from hypergraph_ssl.core.types import GraphLike
from hypergraph_ssl.solvers.laplacians import PairLaplacian


def star_expansion(hypergraph: Hypergraph | GraphLike) -> Graph:
    """The bipartite graph that joins each hyperedge to its members.

    Parameters
    ----------
    hypergraph : Hypergraph, Graph or networkx.Graph
        A link weighs its hyperedge's weight times its incidence weight.

    Returns
    -------
    Graph
        Its nodes are ``("node", id)`` and then ``("edge", id)``.

    See Also
    --------
    Hypergraph.clique_expansion : The graph on the nodes alone.

    Examples
    --------
    >>> star_expansion(Hypergraph([[0, 1]])).nodes.tolist()
    [('node', 0), ('node', 1), ('edge', 0)]
    """
    hypergraph = as_hypergraph(hypergraph, named_links=True)
    by_edge = connecting_by_edge(hypergraph)
    edge_weights = np.repeat(hypergraph.weights, by_edge.lengths())
    links = by_edge.with_values(by_edge.entry_values() * edge_weights)
    laplacian = PairLaplacian(star_adjacency(links.transposed(), links))
    names = [*zip(repeat("node"), hypergraph.nodes), *zip(repeat("edge"), hypergraph.edges)]
    return graph_from_laplacian(laplacian, ids.wrap(np.fromiter(names, object)), ordered=False)


def line_graph(
    hypergraph: Hypergraph | GraphLike,
    s: int = 1,
    weights: Literal["binary", "overlap", "jaccard"] = "binary",
    on: Side = "edges",
) -> Graph:
    """The graph that joins the hyperedges which share at least ``s`` nodes.

    Parameters
    ----------
    hypergraph : Hypergraph, Graph or networkx.Graph
        Its weights count only in that weight 0 connects nothing.
    s : int, default=1
        The least overlap.
    weights : {"binary", "overlap", "jaccard"}, default="binary"
        A link weighs 1, the size of the overlap, or that over the size of the union.
    on : {"edges", "nodes"}, default="edges"
        With "nodes", the graph joins the nodes which share at least ``s`` hyperedges.

    Returns
    -------
    Graph
        With the ids and attributes of the hyperedges, or of the nodes.

    Raises
    ------
    ValueError
        If the graph would have more than 150 million links, or take 10¹¹ comparisons.

    Examples
    --------
    >>> H = Hypergraph([[0, 1, 2], [1, 2, 3], [3, 4]])
    >>> line_graph(H, s=2, weights="jaccard").adjacency().toarray()
    array([[0. , 0.5, 0. ],
           [0.5, 0. , 0. ],
           [0. , 0. , 0. ]])
    """
    check_choice(weights, "weights", "binary", "overlap", "jaccard")
    hypergraph = as_hypergraph(hypergraph, named_links=on == "edges")
    index, by_vertex, by_group = incidence_from(hypergraph, on)
    adjacency = line_adjacency(by_vertex, by_group, s, counted=weights != "binary")
    if weights == "jaccard":
        sizes = by_vertex.lengths()
        intersections = adjacency.entry_values()
        unions = sizes[adjacency.entry_rows()] + sizes[adjacency.indices] - intersections
        adjacency = adjacency.with_values(intersections / unions)
    if on == "nodes":
        ordered = hypergraph.ordered
        attributes = stored_node_attributes(hypergraph)
    else:
        ordered = ids.is_range(index)
        attributes = stored_edge_attributes(hypergraph)
    return graph_from_laplacian(PairLaplacian(adjacency), index, ordered, attributes)
