"""A graph as a networkx graph, and a hypergraph to and from its bipartite graph."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import repeat
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl.core import foreign, ids
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import stored_incidences, stored_node_attributes
from hypergraph_ssl.core.types import GraphOrHypergraph, Ids
from hypergraph_ssl.io.adapters.attribute_dicts import (
    Described,
    Dicts,
    edge_dicts,
    hypergraph_from_dicts,
    incidence_dicts,
    node_dicts,
    to_dicts,
)
from hypergraph_ssl.io.adapters.networkx.expansion import arc_weights
from hypergraph_ssl.io.directions import AnyHypergraph, memberships_by_size

if TYPE_CHECKING:
    import networkx as nx

# The vertices on one side of a bipartite graph, each with its attributes.
Side: TypeAlias = dict[Hashable, dict[Hashable, object]]

_RESERVED = ["bipartite"]  # By networkx's convention, this attribute gives a vertex's side.


@paused_collector()
def to_networkx(data: GraphOrHypergraph | DiHypergraph, *, expand: bool = False) -> nx.Graph:
    """A graph as a weighted networkx graph, or a hypergraph as its bipartite graph.

    Parameters
    ----------
    data : Hypergraph, DiHypergraph, Graph or networkx.Graph
        A factored graph is expanded.
    expand : bool, default=False
        Whether to link a hypergraph's nodes directly: by its clique expansion or, if it is
        directed, by an arc from each node of a tail to each node of the head. Those from one node
        weigh the hyperedge's weight times the node's incidence weight in all, divided in
        proportion to the head's incidence weights. Parallel arcs add up.

    Returns
    -------
    networkx.Graph or networkx.DiGraph
        The bipartite graph has the vertices ``("node", id)``, with ``bipartite=0``, and
        ``("edge", id)``, with ``bipartite=1``. Vertices and links carry their attributes, and a
        ``weight`` unless all of their kind weigh 1. If it is directed, links lead from a tail to
        its hyperedge, and from there to the head.

    See Also
    --------
    from_networkx : The reverse for a hypergraph.
    Graph : The reverse for a graph.

    Examples
    --------
    >>> H = Hypergraph({"paper": ["ann", "bo"]}, weights=3)
    >>> to_networkx(H).nodes["edge", "paper"]
    {'bipartite': 1, 'weight': 3.0}
    >>> to_networkx(H.clique_expansion()).edges["ann", "bo"]
    {'weight': 1.5}
    >>> D = DiHypergraph([(["a"], ["b", "c"])])
    >>> list(to_networkx(D, expand=True).edges(data="weight"))
    [('a', 'b', 0.5), ('a', 'c', 0.5)]
    """
    if foreign.is_networkx(data):
        data = Graph(data)
    if expand and isinstance(data, Hypergraph):
        data = data.clique_expansion()
    if isinstance(data, Graph) or (expand and isinstance(data, DiHypergraph)):
        return _weighted_graph(data)
    if isinstance(data, AnyHypergraph):
        return _bipartite_graph(data)
    raise foreign.wrong_type(data, "a Hypergraph or a Graph")


@paused_collector()
def from_networkx(graph: nx.Graph, edges: Ids | None = None) -> Hypergraph | DiHypergraph:
    """The hypergraph of a bipartite networkx graph.

    Parameters
    ----------
    graph : networkx.Graph or networkx.DiGraph
        The vertices of `to_networkx` get their ids back. In a DiGraph, links into a hyperedge
        come from its tail, and those out of it go to its head.
    edges : iterable of vertices, optional
        The vertices that stand for hyperedges; by default those with ``bipartite=1``.

    Returns
    -------
    Hypergraph or DiHypergraph
        With the weights and attributes of the vertices and links.

    See Also
    --------
    from_cliques, from_neighborhoods, from_citations : For graphs that are not bipartite.

    Examples
    --------
    >>> import networkx as nx
    >>> from_networkx(nx.davis_southern_women_graph())
    <Hypergraph: 18 nodes, 14 hyperedges of 3 to 14 nodes>
    """
    if not foreign.is_networkx(graph):
        raise foreign.wrong_type(graph, "a networkx graph")
    if graph.is_multigraph():
        raise TypeError("Expected a graph without parallel links: use nx.Graph or nx.DiGraph.")
    node_side, edge_side = _sides(graph, edges)
    adjacencies = [dict(graph.adjacency())]
    if graph.is_directed():
        adjacencies.insert(0, dict(graph.reverse(copy=False).adjacency()))
    # These are the links of each hyperedge, or those of each one's tail and then of its head.
    links_by_side = [links_of[vertex] for vertex in edge_side for links_of in adjacencies]
    position_of = {vertex: position for position, vertex in enumerate(node_side)}
    members = np.array(
        [position_of.get(vertex, -1) for links in links_by_side for vertex in links], np.int64
    )
    # Each link of a hyperedge must lead to a node, and the nodes must have no other links.
    n_links_at_nodes = sum(
        len(links_of[vertex]) for vertex in node_side for links_of in adjacencies
    )
    if (members < 0).any() or len(members) != n_links_at_nodes:
        link = next((u, v) for u, v in graph.edges if (u in node_side) == (v in node_side))
        raise ValueError(f"The graph is not bipartite: the link {link!r} stays on one side.")

    node_ids, edge_ids = _untagged_ids(list(node_side), list(edge_side))
    sizes = list(map(len, links_by_side))
    return hypergraph_from_dicts(
        memberships_by_size(edge_ids, sizes, node_ids[members], graph.is_directed()),
        node_ids,
        edge_ids,
        about_nodes=Described(list(node_side.values())),
        about_edges=Described(list(edge_side.values())),
        about_pairs=Described([values for links in links_by_side for values in links.values()]),
        metadata=graph.graph,
        reserved=_RESERVED,
    )


def _weighted_graph(data: Graph | DiHypergraph) -> nx.Graph:
    import networkx as nx

    if isinstance(data, Graph):
        result = nx.Graph()
        links = sp.triu(data.adjacency(), format="coo")
    else:
        result = nx.DiGraph()
        links = arc_weights(data).tocoo()
    dicts = to_dicts(stored_node_attributes(data), None)
    vertices = _add_vertices(result, data.nodes.tolist(), dicts)
    columns = vertices[links.row].tolist(), vertices[links.col].tolist(), links.data.tolist()
    result.add_weighted_edges_from(zip(*columns, strict=True))
    return result


def _bipartite_graph(hypergraph: AnyHypergraph) -> nx.Graph:
    import networkx as nx

    owners, members, is_head, _ = stored_incidences(hypergraph)
    graph = nx.Graph() if is_head is None else nx.DiGraph()
    graph.graph.update(hypergraph.metadata)
    tagged_nodes = list(zip(repeat("node"), hypergraph.nodes.tolist()))
    tagged_edges = list(zip(repeat("edge"), hypergraph.edges.tolist()))
    nodes = _add_vertices(graph, tagged_nodes, node_dicts(hypergraph, _RESERVED), bipartite=0)
    edges = _add_vertices(graph, tagged_edges, edge_dicts(hypergraph, _RESERVED), bipartite=1)
    ends = np.array([nodes[members], edges[owners]])
    if is_head is not None:
        ends = np.where(is_head, ends[::-1], ends)
    columns = ends.tolist()
    dicts = incidence_dicts(hypergraph, _RESERVED)
    if dicts:
        columns.append(dicts)
    graph.add_edges_from(zip(*columns, strict=True))
    return graph


def _add_vertices(graph: nx.Graph, vertices: list, dicts: Dicts, **common: int) -> np.ndarray:
    """Add vertices with their own and their common attributes, and return them as an array."""
    graph.add_nodes_from(zip(vertices, dicts, strict=True) if dicts else vertices, **common)
    return np.fromiter(vertices, object, len(vertices))


def _sides(graph: nx.Graph, edges: Ids | None) -> tuple[Side, Side]:
    """The vertices that stand for nodes, and those that stand for hyperedges."""
    named_edges = None if edges is None else set(ids.as_array(edges).tolist())
    if named_edges and not named_edges.issubset(graph):
        unknown = next(iter(named_edges.difference(graph)))
        raise ValueError(f"The graph has no vertex {unknown!r}.")
    node_side: Side = {}
    edge_side: Side = {}
    for vertex, original in graph.nodes(data=True):
        attributes = original.copy()
        is_edge = attributes.pop("bipartite", None)
        if named_edges is not None:
            is_edge = vertex in named_edges
        elif is_edge not in (0, 1):
            raise ValueError(
                f"The vertex {vertex!r} has no attribute bipartite=0 or 1. Name the hyperedges "
                "with edges=, or use from_cliques or from_neighborhoods for an ordinary graph."
            )
        side = edge_side if is_edge else node_side
        side[vertex] = attributes
    return node_side, edge_side


def _untagged_ids(nodes: list, edges: list) -> tuple[np.ndarray, np.ndarray]:
    """The ids behind the vertices of `to_networkx`. Any other vertices are ids themselves."""
    if _are_tagged(nodes, "node") and _are_tagged(edges, "edge"):
        nodes = [node for _, node in nodes]
        edges = [edge for _, edge in edges]
    return ids.as_array(nodes), ids.as_array(edges)


def _are_tagged(vertices: list[Hashable], tag: str) -> bool:
    return all(
        type(vertex) is tuple and len(vertex) == 2 and vertex[0] == tag for vertex in vertices
    )
