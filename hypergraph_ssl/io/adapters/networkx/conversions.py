"""A graph as a networkx graph, and a hypergraph to and from its bipartite graph."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import repeat
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl.core import foreign, ids
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import stored_node_attributes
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

if TYPE_CHECKING:
    import networkx as nx

# The vertices on one side of a bipartite graph, each with its attributes.
Side: TypeAlias = dict[Hashable, dict[Hashable, object]]

_RESERVED = ["bipartite"]  # By networkx's convention, this attribute gives a vertex's side.


@paused_collector()
def to_networkx(data: GraphOrHypergraph) -> nx.Graph:
    """A graph as a weighted networkx graph, or a hypergraph as its bipartite graph.

    Parameters
    ----------
    data : Hypergraph, Graph or networkx.Graph
        A factored graph is expanded.

    Returns
    -------
    networkx.Graph
        The bipartite graph has the vertices ``("node", id)``, with ``bipartite=0``, and
        ``("edge", id)``, with ``bipartite=1``. Vertices and links carry their attributes, and a
        ``weight`` unless all of their kind weigh 1.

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
    """
    if foreign.is_networkx(data):
        data = Graph(data)
    if isinstance(data, Graph):
        return _weighted_graph(data)
    if isinstance(data, Hypergraph):
        return _bipartite_graph(data)
    raise foreign.wrong_type(data, "a Hypergraph or a Graph")


@paused_collector()
def from_networkx(graph: nx.Graph, edges: Ids | None = None) -> Hypergraph:
    """The hypergraph of a bipartite networkx graph.

    Parameters
    ----------
    graph : networkx.Graph
        Simple and undirected. The vertices of `to_networkx` get their ids back.
    edges : iterable of vertices, optional
        The vertices that stand for hyperedges; by default those with ``bipartite=1``.

    Returns
    -------
    Hypergraph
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
    if graph.is_directed() or graph.is_multigraph():
        raise TypeError(
            "Expected a simple undirected graph: use nx.Graph(graph), or from_citations."
        )
    node_side, edge_side = _sides(graph, edges)
    links_of = dict(graph.adjacency())
    links_by_edge = [links_of[vertex] for vertex in edge_side]
    position_of = {vertex: position for position, vertex in enumerate(node_side)}
    members = np.array(
        [position_of.get(vertex, -1) for links in links_by_edge for vertex in links], np.int64
    )
    # Each link of a hyperedge must lead to a node, and the nodes must have no other links.
    n_links_at_nodes = sum(len(links_of[vertex]) for vertex in node_side)
    if (members < 0).any() or len(members) != n_links_at_nodes:
        link = next((u, v) for u, v in graph.edges if (u in node_side) == (v in node_side))
        raise ValueError(f"The graph is not bipartite: the link {link!r} stays on one side.")

    node_ids, edge_ids = _untagged_ids(list(node_side), list(edge_side))
    return hypergraph_from_dicts(
        np.repeat(edge_ids, [len(links) for links in links_by_edge]),
        node_ids[members],
        node_ids,
        edge_ids,
        about_nodes=Described(list(node_side.values())),
        about_edges=Described(list(edge_side.values())),
        about_pairs=Described([values for links in links_by_edge for values in links.values()]),
        metadata=graph.graph,
        reserved=_RESERVED,
    )


def _weighted_graph(graph: Graph) -> nx.Graph:
    import networkx as nx

    result = nx.Graph()
    dicts = to_dicts(stored_node_attributes(graph), None)
    vertices = _add_vertices(result, graph.nodes.tolist(), dicts)
    upper = sp.triu(graph.adjacency(), format="coo")
    columns = vertices[upper.row].tolist(), vertices[upper.col].tolist(), upper.data.tolist()
    result.add_weighted_edges_from(zip(*columns, strict=True))
    return result


def _bipartite_graph(hypergraph: Hypergraph) -> nx.Graph:
    import networkx as nx

    graph = nx.Graph()
    graph.graph.update(hypergraph.metadata)
    tagged_nodes = list(zip(repeat("node"), hypergraph.nodes.tolist()))
    tagged_edges = list(zip(repeat("edge"), hypergraph.edges.tolist()))
    nodes = _add_vertices(graph, tagged_nodes, node_dicts(hypergraph, _RESERVED), bipartite=0)
    edges = _add_vertices(graph, tagged_edges, edge_dicts(hypergraph, _RESERVED), bipartite=1)
    by_edge = hypergraph.by_edge
    columns = [nodes[by_edge.indices].tolist(), edges[by_edge.entry_rows()].tolist()]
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
