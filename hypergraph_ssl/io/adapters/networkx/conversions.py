"""To and from networkx, and hypergraphs that arise from graphs."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import combinations, islice, repeat
from statistics import fmean
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._utils.checks import check_choice
from hypergraph_ssl.core import build, foreign, ids
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_csr
from hypergraph_ssl.io.adapters.attribute_dicts import Dicts, assemble, from_dicts, to_dicts
from hypergraph_ssl.io.tables.columns import fold

if TYPE_CHECKING:
    import networkx as nx

_SIDE = ["bipartite"]


@paused_collector()
def to_networkx(data: Hypergraph | Graph | nx.Graph) -> nx.Graph:
    """A graph as a weighted networkx graph, or a hypergraph as its bipartite graph.

    The bipartite graph has the vertices ``("node", id)``, with ``bipartite=0``, and
    ``("edge", id)``, with ``bipartite=1``. Vertices and links carry their attributes, and a
    ``weight`` unless all of their kind weigh 1.

    Examples
    --------
    >>> H = Hypergraph({"paper": ["ann", "bo"]}, weights=3)
    >>> to_networkx(H).nodes["edge", "paper"]
    {'bipartite': 1, 'weight': 3.0}
    >>> to_networkx(H.clique_expansion()).edges["ann", "bo"]
    {'weight': 1.5}
    """
    import networkx as nx

    if foreign.is_networkx(data):
        data = Graph(data)
    graph = nx.Graph()
    if isinstance(data, Graph):
        nodes = _add_vertices(graph, data.nodes.tolist(), to_dicts(data._node_table, None))
        links = sp.triu(data.adjacency(), format="coo")
        ends = nodes[links.row].tolist(), nodes[links.col].tolist()
        graph.add_weighted_edges_from(zip(*ends, links.data.tolist(), strict=True))
        return graph
    if not isinstance(data, Hypergraph):
        raise foreign.wrong_type(data, "a Hypergraph or a Graph")
    graph.graph.update(data.metadata)
    nodes, edges = (
        _add_vertices(
            graph,
            list(zip(repeat(kind), index.tolist())),
            to_dicts(table, weights, _SIDE),
            bipartite=side,
        )
        for side, kind, index, table, weights in [
            (0, "node", data.nodes, data._node_table, data.node_weights),
            (1, "edge", data.edges, data._edge_table, data.weights),
        ]
    )
    rows = data.by_edge
    columns: list[Any] = [nodes[rows.indices].tolist(), edges[rows.entry_rows()].tolist()]
    dicts = to_dicts(data._incidence_table, rows.values, _SIDE)
    graph.add_edges_from(zip(*columns, dicts, strict=True) if dicts else zip(*columns, strict=True))
    return graph


@paused_collector()
def from_networkx(graph: nx.Graph, edges: Any = None) -> Hypergraph:
    """The hypergraph of a bipartite networkx graph, with its weights and attributes.

    Parameters
    ----------
    graph
        Undirected. The vertices of `to_networkx` get their ids back.
    edges
        The vertices that stand for hyperedges; by default those with ``bipartite=1``.

    See Also
    --------
    from_cliques, from_neighborhoods, from_citations : For graphs that are not bipartite.

    Examples
    --------
    >>> import networkx as nx
    >>> from_networkx(nx.davis_southern_women_graph())
    <Hypergraph: 18 nodes, 14 hyperedges of 3 to 14 nodes>
    """
    if _checked(graph).is_directed() or graph.is_multigraph():
        raise TypeError(
            "Expected a simple undirected graph: use nx.Graph(graph), or from_citations."
        )
    chosen = None if edges is None else set(ids.as_array(edges).tolist())
    if chosen and not chosen.issubset(graph):
        raise ValueError(f"The graph has no vertex {next(iter(chosen.difference(graph)))!r}.")
    sides: tuple[dict[Hashable, Any], ...] = ({}, {})
    for vertex, values in graph.nodes(data=True):
        values = values.copy()
        side = values.pop("bipartite", None)
        if chosen is not None:
            side = vertex in chosen
        elif side not in (0, 1):
            raise ValueError(
                f"The vertex {vertex!r} has no attribute bipartite=0 or 1. Name the hyperedges "
                "with edges=, or use from_cliques or from_neighborhoods for an ordinary graph."
            )
        sides[int(side)][vertex] = values
    position = {vertex: i for i, vertex in enumerate([*sides[0], *sides[1]])}
    adjacency, n = dict(graph.adjacency()), len(sides[0])
    links = [adjacency[vertex] for vertex in sides[1]]
    members = np.array([position[vertex] for link in links for vertex in link], np.int64)
    if (members >= n).any() or len(members) != sum(len(adjacency[vertex]) for vertex in sides[0]):
        pair = next((u, v) for u, v in graph.edges if (position[u] < n) == (position[v] < n))
        raise ValueError(f"The graph is not bipartite: the link {pair!r} stays on one side.")
    nodes, hyperedges = _untagged(list(sides[0]), list(sides[1]))
    pairs = [values for link in links for values in link.values()]
    return assemble(
        np.repeat(hyperedges, [len(link) for link in links]),
        nodes[members],
        nodes,
        hyperedges,
        (list(sides[0].values()), list(sides[1].values()), pairs),
        graph.graph,
        _SIDE,
    )


@paused_collector()
def from_cliques(
    graph: nx.Graph | Graph, min_size: int = 2, weight: str | None = None, limit: int = 1_000_000
) -> Hypergraph:
    """A hyperedge for each maximal clique of a graph, whose nodes and their attributes stay.

    Parameters
    ----------
    graph
        Directions and self-loops are ignored.
    min_size
        Smaller cliques are left out.
    weight
        The name of the links' weights, such as "weight". A hyperedge then weighs the mean of
        its links, and a link of weight 0 is none. By default weights are ignored.
    limit
        A graph can have exponentially many maximal cliques; more than this is an error.

    Examples
    --------
    >>> import networkx as nx
    >>> from_cliques(nx.Graph([(0, 1), (1, 2), (0, 2), (2, 3)])).sizes()
    array([3, 2])
    """
    import networkx as nx

    adjacency, nodes, details = _adjacency(graph, weight)
    simple: nx.Graph = nx.empty_graph(len(nodes))
    links = sp.triu(adjacency, format="coo")
    simple.add_weighted_edges_from(
        zip(links.row.tolist(), links.col.tolist(), links.data.tolist(), strict=True)
    )
    found = list(islice(nx.find_cliques(simple), limit + 1))
    if len(found) > limit:
        raise ValueError(
            f"The graph has over {limit:,} maximal cliques. Use from_neighborhoods, or raise limit."
        )
    cliques = sorted(sorted(clique) for clique in found if len(clique) >= min_size)
    weights = None
    if weight is not None:
        weights = [
            fmean([simple[u][v]["weight"] for u, v in combinations(clique, 2)] or [1])
            for clique in cliques
        ]
    edges, sizes, members = build.flatten(cliques)
    rows = build.pack(sizes, members.copy(), None, nodes, edges)
    return hypergraph_from_csr(rows, nodes, edges, weights=weights, **details)


def from_neighborhoods(graph: nx.Graph | Graph, weight: str | None = None) -> Hypergraph:
    """For each node of a graph, a hyperedge with the same id: the node and its neighbours.

    Parameters
    ----------
    graph
        Directions and self-loops are ignored. Its nodes' attributes stay.
    weight
        The name of the links' weights, such as "weight". They become the neighbours' incidence
        weights, and the centre takes the largest. By default weights are ignored.

    Examples
    --------
    >>> import networkx as nx
    >>> from_neighborhoods(nx.path_graph("abcd")).members("b").tolist()
    ['a', 'b', 'c']
    """
    adjacency, nodes, details = _adjacency(graph, weight)
    centres = np.zeros(len(nodes))
    np.maximum.at(centres, adjacency.tocoo().row, adjacency.data)
    closed = sp.csr_array(adjacency + sp.diags_array(np.where(centres > 0, centres, 1)))
    rows = build.pack(np.diff(closed.indptr), closed.indices, closed.data, nodes, nodes)
    return hypergraph_from_csr(rows, nodes, nodes, **details)


def from_citations(
    citations: Any,
    kind: Literal["cocitation", "coupling", "both"] = "cocitation",
    *,
    closed: bool = False,
) -> Hypergraph:
    """Papers as nodes, grouped by their citations. Weights of citations are ignored.

    Parameters
    ----------
    citations
        (citing, cited) pairs, a DataFrame with those two columns by name or in that order, or a
        networkx DiGraph with links from citing to cited papers, whose attributes stay.
    kind
        "cocitation" groups the papers that one paper cites, and "coupling" those that cite one
        paper; the hyperedge has that paper's id. With "both", hyperedges are numbered, and have
        the attributes ``kind`` and ``paper``.
    closed
        Whether each hyperedge also holds that paper, so that a citation links its two ends.

    Examples
    --------
    >>> pairs = [("a", "x"), ("a", "y"), ("b", "y")]
    >>> from_citations(pairs).members("a").tolist()
    ['x', 'y']
    >>> from_citations(pairs, "coupling").members("y").tolist()
    ['a', 'b']
    """
    check_choice(kind, "kind", "cocitation", "coupling", "both")
    nodes = None
    details: dict[str, Any] = {}
    if foreign.is_networkx(citations):
        if not citations.is_directed():
            raise TypeError("Citations have a direction: pass a DiGraph, from citing to cited.")
        (nodes, details), citations = _nodes(citations), list(citations.edges())
    elif isinstance(citations, pd.DataFrame):
        names = [fold(str(name)) for name in citations.columns]
        if {"citing", "cited"} <= set(names):
            citations = citations.iloc[:, [names.index("citing"), names.index("cited")]]
        citations = citations.to_numpy(object)
    _, sizes, papers = build.flatten(citations, in_order=True, kind="Citation")
    if (sizes != 2).any():
        bad = int((sizes != 2).argmax())
        raise ValueError(f"Citation {bad} has {sizes[bad]} items, not (citing, cited).")
    codes, nodes = build.number(papers, nodes, "paper", lambda i: f"Citation {i // 2}")
    n, ones = len(nodes), np.ones(len(sizes), bool)
    cites = sp.csr_array((ones, (codes[::2], codes[1::2])), (n, n))
    blocks = {"cocitation": [cites], "coupling": [cites.T], "both": [cites, cites.T]}[kind]
    groups = sp.vstack(blocks, format="csr")
    used = np.flatnonzero(np.diff(groups.indptr))
    if closed:
        groups = groups + sp.vstack([sp.eye_array(n, dtype=bool)] * len(blocks), format="csr")
    groups, papers = groups[used], ids.as_array(nodes.take(used % max(n, 1)))
    edges = pd.RangeIndex(len(used)) if kind == "both" else ids.wrap(papers)
    if kind == "both":
        kinds = np.where(used < n, "cocitation", "coupling")
        details["edge_attributes"] = {"kind": kinds, "paper": papers}
    rows = build.pack(np.diff(groups.indptr), groups.indices, None, nodes, edges)
    return hypergraph_from_csr(rows, nodes, edges, **details)


def _add_vertices(graph: nx.Graph, vertices: list[Any], dicts: Dicts, **common: Any) -> np.ndarray:
    graph.add_nodes_from(zip(vertices, dicts, strict=True) if dicts else vertices, **common)
    return np.fromiter(vertices, object, len(vertices))


def _checked(graph: Any) -> nx.Graph:
    if not foreign.is_networkx(graph):
        raise foreign.wrong_type(graph, "a networkx graph")
    return graph


def _untagged(nodes: list[Any], edges: list[Any]) -> tuple[np.ndarray, np.ndarray]:
    """The ids behind the vertices of `to_networkx`; any other vertices are ids themselves."""
    if all(
        type(vertex) is tuple and len(vertex) == 2 and vertex[0] == tag
        for tag, vertices in [("node", nodes), ("edge", edges)]
        for vertex in vertices
    ):
        nodes, edges = [id for _, id in nodes], [id for _, id in edges]
    return ids.as_array(nodes), ids.as_array(edges)


def _nodes(graph: nx.Graph) -> tuple[pd.Index, dict[str, Any]]:
    nodes = ids.as_index(list(graph), "node")
    weights, table = from_dicts([values for _, values in graph.nodes(data=True)], nodes)
    return nodes, {"node_weights": weights, "node_attributes": table}


def _adjacency(graph: Any, weight: str | None) -> tuple[sp.csr_array, pd.Index, dict[str, Any]]:
    """A graph's symmetric matrix, its nodes, and what else a hypergraph keeps of them."""
    if isinstance(graph, Graph):
        nodes, matrix = graph.nodes, graph.adjacency()
        details = {"node_attributes": graph._node_table, "ordered": graph.ordered}
    else:
        nodes, details = _nodes(_checked(graph))
        matrix = foreign.networkx_matrix(graph, weight)
        matrix = Graph(matrix + matrix.T if graph.is_directed() else matrix, nodes).adjacency()
    return (matrix.sign() if weight is None else matrix), nodes, details
