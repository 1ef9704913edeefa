"""Small, well-known data sets that come with networkx."""

from typing import Any

import pandas as pd

from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.datasets.dataset import Dataset


def southern_women() -> Dataset:
    """18 women as nodes, and the 14 social events that they attended as hyperedges.

    Examples
    --------
    >>> southern_women().hypergraph
    <Hypergraph: 18 nodes, 14 hyperedges of 3 to 14 nodes>
    """
    import networkx as nx

    graph = nx.davis_southern_women_graph()
    events = {event: list(graph[event]) for event in graph.graph["bottom"]}
    return Dataset(Hypergraph(events, nodes=graph.graph["top"]), "Davis, Gardner and Gardner, 1941")


def karate_club() -> Dataset:
    """The maximal cliques of friends in a karate club, labelled with each member's side.

    Examples
    --------
    >>> karate_club().labels.value_counts().to_dict()
    {'Mr. Hi': 17, 'Officer': 17}
    """
    import networkx as nx

    graph = nx.karate_club_graph()
    sides = pd.Series(dict(graph.nodes(data="club")), dtype=object)
    return Dataset(_cliques(graph), "Zachary, 1977", sides)


def les_miserables() -> Dataset:
    """The maximal cliques of characters who appear together in the novel.

    Examples
    --------
    >>> les_miserables().hypergraph.n_nodes
    77
    """
    import networkx as nx

    return Dataset(_cliques(nx.les_miserables_graph()), "Knuth, The Stanford GraphBase, 1993")


def _cliques(graph: Any) -> Hypergraph:
    import networkx as nx

    return Hypergraph(sorted(map(sorted, nx.find_cliques(graph))), nodes=list(graph))
