"""Measures follow a DiHypergraph's directions, or refuse it."""

from inspect import signature
from itertools import product

import networkx as nx
import numpy as np
import pytest

import hypergraph_ssl as hs
from hypergraph_ssl import analysis
from tests.analysis.helpers import check_walk, walk_weights
from tests.helpers import random_edges

seeds = pytest.mark.parametrize("seed", range(4))


def random_directed(seed, n=12, m=12):
    """With weights of 0, empty sides, and nodes on both sides."""
    rng = np.random.default_rng(seed)
    sides = list(zip(random_edges(rng, n, m, 3), random_edges(rng, n, m, 3), strict=True))
    D = hs.DiHypergraph(sides, rng.uniform(0.2, 3, m) * (rng.random(m) > 0.1), range(n))
    n_incidences = sum(len(tail) + len(head) for tail, head in sides)
    return D.reweight(incidence_weights=rng.choice([0, 1, 1, 1, 2, 2, 9, 9], n_incidences))


def sides(D):
    """The tail and head matrices, without the hyperedges of weight 0."""
    return [side.incidence().toarray() * (D.weights > 0) for side in (D.tails, D.heads)]


def expansion(D, on="nodes"):
    tails, heads = sides(D)
    links = tails @ heads.T if on == "nodes" else heads.T @ tails
    return nx.from_numpy_array(links > 0, create_using=nx.DiGraph)


@seeds
@pytest.mark.parametrize("lazy", [True, False])
def test_the_walk_and_pagerank(seed, lazy):
    D = random_directed(seed)
    check_walk(D, walk_weights(*sides(D), D.weights, lazy), lazy=lazy)


@seeds
def test_reachable(seed, both_forms):
    D = random_directed(seed)
    graph = expansion(D)
    tails, heads = (side > 0 for side in sides(D))
    for sources in [], [0], [3, 1, 3], [2, 4, 5, 7, 9]:
        expected = set(sources).union(*(nx.descendants(graph, node) for node in sources))
        assert analysis.reachable(D, sources).tolist() == sorted(expected)
        is_reached = np.isin(range(12), sources)
        for _ in range(12):
            is_reached |= heads[:, ~tails[~is_reached].any(axis=0)].any(axis=1)
        assert analysis.reachable(D, sources, "all").tolist() == np.flatnonzero(is_reached).tolist()


@seeds
def test_strong_components(seed):
    D = random_directed(seed, m=16)
    numbers = analysis.strong_components(D)
    expected = sorted(nx.strongly_connected_components(expansion(D)), key=min)
    assert [set(part.index) for _, part in numbers.groupby(numbers)] == expected


@seeds
@pytest.mark.parametrize("on", ["nodes", "edges"])
def test_distances_and_shortest_paths(seed, on):
    D = random_directed(seed)
    graph = expansion(D, on)
    distances = nx.floyd_warshall_numpy(graph, weight=None)
    assert analysis.s_distances(D, on=on).to_numpy().T.tolist() == distances.tolist()
    for source, target in product(range(4), graph):
        has_path = nx.has_path(graph, source, target)
        expected = min(nx.all_shortest_paths(graph, source, target)) if has_path else []
        assert analysis.shortest_path(D, source, target, on=on) == expected


def test_a_directed_networkx_graph_gives_networkxs_measures():
    graph = nx.relabel_nodes(nx.gnm_random_graph(60, 110, seed=0, directed=True), str)
    graph.add_weighted_edges_from([("0", "0", 2), ("0", "1", 5), ("1", "2", 0.5)])
    expected = nx.pagerank(graph, tol=1e-13, max_iter=500)
    assert analysis.pagerank(graph).to_dict() == pytest.approx(expected)
    assert set(analysis.reachable(graph, ["0"])) == {"0", *nx.descendants(graph, "0")}
    distances = analysis.s_distances(graph, ["0"])["0"]
    assert distances[distances < np.inf].to_dict() == nx.shortest_path_length(graph, "0")
    numbers = analysis.strong_components(graph)
    found = {frozenset(part.index) for _, part in numbers.groupby(numbers)}
    assert found == set(map(frozenset, nx.strongly_connected_components(graph)))
    links = [("0", "1"), ("1", "2")]
    assert analysis.shortest_path(graph, *links, on="edges") == links


def test_huge_sides_are_not_expanded():
    n = 50_000
    D = hs.DiHypergraph([(range(n), range(n, 2 * n)), (range(n, 2 * n), range(1, n))])
    assert len(analysis.reachable(D, [0])) == 2 * n
    assert analysis.reachable(D, [0], "all").tolist() == [0]
    assert analysis.strong_components(D).value_counts().tolist() == [2 * n - 1, 1]
    assert analysis.pagerank(D)[0] == pytest.approx(0.15 / (2 * n))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("edges, nodes", [([], []), ([([], [])], [0]), ([([0], [])], [0])])
def test_empty(edges, nodes):
    D = hs.DiHypergraph(edges, nodes=nodes)
    assert analysis.reachable(D, nodes).tolist() == analysis.strong_components(D).tolist() == nodes
    for lazy in True, False:
        assert analysis.pagerank(D, lazy=lazy).tolist() == [1] * len(nodes)
        assert analysis.random_walks(D, steps=1, lazy=lazy).tolist() == [[0, 0]] * len(nodes)


def test_errors():
    D = hs.DiHypergraph([(["a"], ["b"])])
    with pytest.raises(ValueError, match="Unknown node 'z'"):
        analysis.reachable(D, ["z"])
    with pytest.raises(ValueError, match="'any' or 'all'"):
        analysis.reachable(D, ["a"], "whole")
    with pytest.raises(TypeError, match=r"s=1.*to_undirected"):
        analysis.s_distances(D, s=2)
    with pytest.raises(ValueError, match="negative"):
        analysis.pagerank(nx.DiGraph([(0, 1, {"weight": -1})]))
    with pytest.raises(TypeError, match="s_components"):
        analysis.strong_components(D.to_undirected())


FOLLOW_DIRECTIONS = {
    *("pagerank", "random_walks", "shuffle", "transition_matrix"),
    *("reachable", "s_distances", "shortest_path", "strong_components"),
}
ARGUMENTS = {"labels": [0, 0, 1], "k": 1, "source": 0, "target": 2, "sources": [0]}
MEASURES = [
    name
    for name in analysis.__all__
    if callable(function := getattr(analysis, name))
    and {"hypergraph", "graph", "data"} & set(signature(function).parameters)
]


def call(name, data):
    function = getattr(analysis, name)
    parameters = signature(function).parameters
    return function(data, **{key: value for key, value in ARGUMENTS.items() if key in parameters})


@pytest.mark.parametrize("name", sorted(set(MEASURES) - FOLLOW_DIRECTIONS))
def test_no_measure_ignores_directions(name):
    """The others are checked against brute force above, and `shuffle` with the generators."""
    with pytest.raises(TypeError, match="to_undirected"):
        call(name, hs.DiHypergraph([([0], [1]), ([1], [2])]))
    with pytest.raises((TypeError, ValueError), match=r"to_undirected|not a networkx\.DiGraph"):
        call(name, nx.DiGraph([(0, 1), (1, 2)]))
