"""Walks that never stay put, and shortest paths, against brute force and peers."""

from itertools import product

import networkx as nx
import numpy as np
import pytest

import hypergraph_ssl as hs
from hypergraph_ssl import analysis
from tests.analysis.helpers import check_walk, walk_weights
from tests.helpers import random_hypergraph, with_incidence_weights

seeds = pytest.mark.parametrize("seed", range(4))


@seeds
@pytest.mark.parametrize("make", [with_incidence_weights, lambda seed: random_hypergraph(seed)[0]])
def test_the_walk_that_never_stays(seed, make):
    H = make(seed)
    incidence = H.incidence().toarray()
    check_walk(H, walk_weights(incidence, incidence, H.weights, lazy=False), lazy=False)


def test_a_member_that_outweighs_the_others_still_leaves():
    H = hs.Hypergraph([[0, 1, 2], [2, 3]], incidence_weights=[[1e30, 1, 3], [1e-30, 1]])
    incidence = H.incidence().toarray()
    check_walk(H, walk_weights(incidence, incidence, H.weights, lazy=False), lazy=False)


@seeds
def test_the_walk_on_a_graph_follows_its_links(seed):
    factored = with_incidence_weights(seed).clique_expansion()
    adjacency = factored.adjacency().toarray()
    for graph in factored, hs.Graph(adjacency), nx.from_numpy_array(adjacency):
        check_walk(graph, adjacency)


def test_a_huge_hyperedge_is_not_expanded():
    H = hs.Hypergraph([range(100_000)])
    for data in H, H.clique_expansion():
        assert analysis.pagerank(data, lazy=False).to_numpy() == pytest.approx(1e-5)
        assert np.diff(analysis.random_walks(data, [0], 50, random_state=0, lazy=False)).all()
    assert analysis.shortest_path(H, 5, 99_999) == [5, 99_999]


def test_the_walk_of_hypergraphx():
    hypergraphx = pytest.importorskip("hypergraphx")
    from hypergraphx.dynamics.randwalk import transition_matrix

    H = analysis.random_hypergraph(10, 15, [2, 3, 5] * 5, random_state=0).merge_duplicates()
    expected = transition_matrix(hypergraphx.Hypergraph([*map(tuple, H.to_dict().values())]))
    found = analysis.transition_matrix(H.reweight((H.sizes() - 1) ** 2), lazy=False)
    assert found.toarray() == pytest.approx(expected.toarray())


@seeds
@pytest.mark.parametrize("s, on", list(product([1, 2], ["nodes", "edges"])))
def test_shortest_path_is_the_first_of_networkxs(seed, s, on):
    H = random_hypergraph(seed, n=14, m=12)[0]
    graph = nx.from_scipy_sparse_array(analysis.line_graph(H, s, on=on).adjacency())
    for source, target in product(range(4), graph):
        has_path = nx.has_path(graph, source, target)
        expected = min(nx.all_shortest_paths(graph, source, target)) if has_path else []
        assert analysis.shortest_path(H, source, target, s, on) == expected


def test_shortest_path_by_id():
    H = hs.Hypergraph({"p": ["a", "b"], "q": ["b", "c"]})
    assert analysis.shortest_path(H, "p", "q", on="edges") == ["p", "q"]
    path = analysis.shortest_path(analysis.star_expansion(H), ("node", "a"), ("node", "c"))
    assert [id for _, id in path] == ["a", "p", "b", "q", "c"]
    with pytest.raises(KeyError, match="z"):
        analysis.shortest_path(H, "a", "z")
