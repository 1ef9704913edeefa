"""Small, well-known data sets that come with networkx."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.datasets.dataset import Dataset

if TYPE_CHECKING:
    import networkx as nx


def southern_women() -> Dataset:
    """18 women as nodes, and the 14 social events that they attended as hyperedges.

    Returns
    -------
    Dataset
        Without labels.

    Examples
    --------
    >>> southern_women().hypergraph
    <Hypergraph: 18 nodes, 14 hyperedges of 3 to 14 nodes>
    """
    import networkx as nx

    graph = nx.davis_southern_women_graph()
    events = {event: list(graph[event]) for event in graph.graph["bottom"]}
    women = graph.graph["top"]
    return Dataset(Hypergraph(events, nodes=women), "Davis, Gardner and Gardner, 1941")


def karate_club() -> Dataset:
    """The maximal cliques of friends in a karate club, labelled with each member's side.

    Returns
    -------
    Dataset
        Of 34 members, with the side that each took when the club split.

    Examples
    --------
    >>> karate_club().labels.value_counts().to_dict()
    {'Mr. Hi': 17, 'Officer': 17}
    """
    import networkx as nx

    graph = nx.karate_club_graph()
    sides = pd.Series(dict(graph.nodes(data="club")), dtype=object)
    return Dataset(_maximal_cliques(graph), "Zachary, 1977", sides)


def les_miserables() -> Dataset:
    """The maximal cliques of characters who appear together in the novel.

    Returns
    -------
    Dataset
        Of 77 characters, without labels.

    Examples
    --------
    >>> les_miserables().hypergraph.n_nodes
    77
    """
    import networkx as nx

    graph = nx.les_miserables_graph()
    return Dataset(_maximal_cliques(graph), "Knuth, The Stanford GraphBase, 1993")


def _maximal_cliques(graph: nx.Graph) -> Hypergraph:
    import networkx as nx

    # networkx finds them in the order of a set, which for names differs from run to run.
    cliques = sorted(sorted(clique) for clique in nx.find_cliques(graph))
    return Hypergraph(cliques, nodes=list(graph))
