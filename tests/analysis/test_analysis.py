"""Analysis, against brute force, networkx and xgi."""

from collections import Counter
from inspect import signature
from itertools import combinations, product
from math import comb

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import hypergraph_ssl as hs
from hypergraph_ssl import analysis
from hypergraph_ssl._sparse.gram import gram
from tests.analysis.helpers import check_walk, walk_weights
from tests.helpers import (
    clique_matrix,
    random_edges,
    random_hypergraph,
    read_edges,
    with_incidence_weights,
)

seeds = pytest.mark.parametrize("seed", range(4))
approx = pytest.approx


def overlap_graph(H, s, on):
    """The s-line graph, pair by pair."""
    H = H.remove_members((e, n) for e in H.edges[H.weights == 0] for n in H.members(e))
    sets = {id: set(group) for id, group in (H if on == "edges" else H.dual()).to_dict().items()}
    graph = nx.empty_graph(sets)
    for a, b in combinations(sets, 2):
        if (shared := len(sets[a] & sets[b])) >= s:
            graph.add_edge(a, b, binary=1, overlap=shared, jaccard=shared / len(sets[a] | sets[b]))
    return graph


@seeds
@pytest.mark.parametrize("s, on", list(product([1, 2], ["nodes", "edges"])))
def test_s_walks_equal_networkx(seed, s, on):
    H = random_hypergraph(seed, n=14, m=16)[0].relabel(str, lambda edge: -edge)
    graph = overlap_graph(H, s, on)
    for weights in "binary", "overlap", "jaccard":
        adjacency = analysis.line_graph(H, s, weights, on).adjacency()
        assert adjacency.toarray() == approx(nx.to_numpy_array(graph, weight=weights))
    labels = analysis.s_components(H, s, on)
    assert [set(part.index) for _, part in labels.groupby(labels)] == [
        *nx.connected_components(graph)
    ]
    distances = nx.floyd_warshall_numpy(graph)
    assert analysis.s_distances(H, None, s, on).to_numpy().tolist() == distances.tolist()
    assert analysis.s_distances(H, labels.index[3:4], s, on).to_numpy() == approx(distances[:, 3:4])
    farthest = np.where(np.isinf(distances), 0, distances).max(axis=1)
    assert analysis.s_eccentricity(H, s, on).tolist() == farthest.tolist()
    for ours, theirs in (
        (analysis.s_closeness, nx.closeness_centrality(graph, wf_improved=False)),
        (analysis.s_harmonic, nx.harmonic_centrality(graph)),
        (analysis.s_betweenness, nx.betweenness_centrality(graph)),
    ):
        assert ours(H, s, on).to_dict() == approx(theirs)


def test_centralities_over_many_components():
    graph = nx.gnm_random_graph(450, 260, seed=1)
    H = hs.Hypergraph(graph.edges(), nodes=list(graph))
    assert analysis.s_harmonic(H).to_dict() == approx(nx.harmonic_centrality(graph))
    assert analysis.s_betweenness(H).to_dict() == approx(nx.betweenness_centrality(graph))


def test_sampled_betweenness():
    H = hs.Hypergraph([[i, i + 1] for i in range(200)])
    estimate = analysis.s_betweenness(H, samples=60, random_state=0)
    assert estimate.equals(analysis.s_betweenness(H, samples=60, random_state=0))
    assert estimate[100] == approx(100 * 100 / comb(200, 2), rel=0.05)


@pytest.mark.parametrize("s", [1, 2, 3])
def test_line_graph_with_hubs(s, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    H = analysis.chung_lu(1200 / np.arange(1, 41) / sum(1 / np.arange(1, 41)) * 4, [4] * 1200, 0)
    incidence = H.incidence().toarray()
    shared = incidence.T @ incidence * (1 - np.eye(H.n_edges))
    adjacency = analysis.line_graph(H, s, "overlap").adjacency()
    assert adjacency.has_sorted_indices
    assert np.array_equal(adjacency.toarray(), shared * (shared >= s))


@pytest.mark.parametrize("s", [2, 3])
def test_line_graph_when_every_hyperedge_holds_a_hub(s):
    H = analysis.random_hypergraph(60, 1_000, 3, random_state=0)
    H = H.add_members((edge, 60) for edge in H.edges)
    incidence = H.incidence().toarray()
    shared = incidence.T @ incidence * (1 - np.eye(H.n_edges))
    adjacency = analysis.line_graph(H, s, "overlap").adjacency()
    assert np.array_equal(adjacency.toarray(), shared * (shared >= s))


def test_overlaps_with_incidence_weights():
    H, rng = analysis.random_hypergraph(300, 2_000, 20, 0), np.random.default_rng(0)
    H = H.reweight(rng.random(2_000), incidence_weights=rng.random(40_000))
    incidence = H.incidence().toarray()
    expected = incidence * H.weights @ incidence.T * (1 - np.eye(300))
    assert np.allclose(gram(H.by_node, H.by_edge, H.weights).toarray(), expected)


def test_what_would_explode_is_refused():
    H = hs.Hypergraph([[0, i] for i in range(1, 20_000)])
    for call, advice in (
        (lambda: analysis.line_graph(H), "Raise s"),
        (lambda: analysis.s_distances(H), "fewer sources"),
        (lambda: analysis.transition_matrix(H.dual()), "pagerank"),
    ):
        with pytest.raises(ValueError, match=advice):
            call()
    assert not analysis.s_components(H, on="edges").any()
    assert analysis.s_distances(H, [0], on="edges")[0].sum() == H.n_edges - 1


@seeds
def test_star_expansion(seed):
    H = with_incidence_weights(seed)
    star, spokes = analysis.star_expansion(H), H.incidence().toarray() * H.weights
    assert star.nodes.tolist() == [("node", i) for i in range(12)] + [("edge", i) for i in range(9)]
    expected = np.block([[np.zeros((12, 12)), spokes], [spokes.T, np.zeros((9, 9))]])
    assert star.adjacency().toarray() == approx(expected)
    assert star.adjacency().nnz == np.count_nonzero(expected)


@seeds
@pytest.mark.parametrize("min_size, weighted", list(product([None, 1, 2], [False, True])))
def test_cores_equal_repeated_pruning(seed, min_size, weighted):
    H, edges = random_hypergraph(seed, m=25)
    weights = H.weights if weighted else np.ones(25)
    numbers = analysis.core_numbers(H, min_size, weighted=weighted)
    for k in range(1, 9):
        nodes = set(range(12))
        for _ in range(13):
            left = [
                i for i, e in enumerate(edges) if len(nodes & set(e)) >= (min_size or len(e) or 1)
            ]
            nodes = {n for n in nodes if sum(weights[i] for i in left if n in edges[i]) >= k}
        core = analysis.k_core(H, k, min_size, weighted=weighted)
        assert set(core.nodes) == set(numbers.index[numbers >= k]) == nodes
        assert core.edges.tolist() == left


def test_on_a_graph_everything_is_the_graph_measure(both_forms):
    graph = nx.barabasi_albert_graph(2_000, 2, seed=0)
    graph.add_edges_from(nx.gnm_random_graph(300, 2_000, seed=0).edges)
    H = hs.Hypergraph(graph.edges())
    assert analysis.core_numbers(H).to_dict() == nx.core_number(graph)
    assert analysis.clustering_coefficient(H).to_dict() == approx(nx.clustering(graph))
    assert analysis.degree_assortativity(H) == approx(nx.degree_assortativity_coefficient(graph))
    leading = nx.eigenvector_centrality_numpy(graph)
    assert analysis.eigenvector_centrality(H).to_dict() == approx(leading, abs=1e-7)


def test_partitions_of_a_weighted_graph():
    graph = nx.karate_club_graph()
    H = hs.Hypergraph(graph.edges(), [weight for *_, weight in graph.edges(data="weight")])
    clubs = dict(graph.nodes(data="club"))
    parts = list(nx.utils.groups(clubs).values())
    assert analysis.cut(H, clubs) == nx.cut_size(graph, *parts, weight="weight")
    assert analysis.normalized_cut(H, clubs) * 2 == approx(
        nx.normalized_cut_size(graph, *parts, "weight")
    )
    for kind in "linear", "majority", "strict":
        assert analysis.modularity(H, clubs, kind) == approx(nx.community.modularity(graph, parts))


@seeds
def test_partitions_equal_brute_force(seed):
    H, edges = random_hypergraph(seed, m=20, largest=6)
    labels, weights = np.random.default_rng(seed).choice([-1, 0, 7], 12), H.weights
    mixed = [len(set(labels[edge])) > 1 for edge in edges]
    assert analysis.cut(H, labels) == approx(weights[mixed].sum())
    pairs, degrees = clique_matrix(edges, weights, 12), H.degrees(weighted=True)
    leaving = {c: pairs[labels == c][:, labels != c].sum() for c in set(labels)}
    volumes = {c: degrees[labels == c].sum() for c in set(labels)}
    assert analysis.cut(H, labels, "clique") == approx(sum(leaving.values()) / 2)
    assert analysis.normalized_cut(H, labels) == approx(
        sum(leaving[c] / volumes[c] for c in volumes)
    )
    for kind, worth in {
        "linear": lambda c, d: (c > d / 2) * c / d,
        "majority": lambda c, d: c > d / 2,
        "strict": lambda c, d: c == d,
    }.items():
        gains = [
            worth(max(Counter(labels[edge]).values()), d := len(edge))
            - sum(
                worth(c, d) * comb(d, c) * p**c * (1 - p) ** (d - c)
                for c, p in product(range(d + 1), np.array([*volumes.values()]) / degrees.sum())
            )
            for edge in filter(None, edges)
        ]
        expected = np.average(gains, weights=weights[H.sizes() > 0])
        assert analysis.modularity(H, pd.Series(labels)[::-1], kind) == approx(expected)
    known = dict(enumerate(labels[:9]))
    agree = [
        [labels[i] == labels[j] for i, j in combinations(e, 2) if max(i, j) < 9] for e in edges
    ]
    shares = [np.mean(row) for row in agree if row]
    expected = np.average(shares, weights=weights[list(map(bool, agree))])
    assert analysis.homophily(H, known) == approx(expected)


@seeds
def test_the_walk_and_pagerank(seed):
    H = with_incidence_weights(seed)
    incidence = H.incidence().toarray()
    check_walk(H, walk_weights(incidence, incidence, H.weights))


def test_incidence_weights_in_partitions():
    H = hs.Hypergraph([[0, 1, 2]], 3, incidence_weights=[[1, 2, 4]])
    assert analysis.cut(H, [0, 0, 1], "clique") == approx(4 + 8)
    assert analysis.homophily(H, [0, 0, 1]) == approx(2 / 14)
    assert analysis.normalized_cut(H, [0, 0, 1]) == approx(4 / 7 + 3 / 7)


@pytest.mark.parametrize("copies", [2, 60])
def test_equal_components_share_eigenvector_centrality(copies):
    H = hs.Hypergraph([[3 * c + i, 3 * c + i + 1] for c in range(copies) for i in range(2)])
    expected = np.tile([0.5, 0.5**0.5, 0.5], copies) / copies**0.5
    assert analysis.eigenvector_centrality(H).to_numpy() == approx(expected)


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_the_scale_of_the_weights_does_not_matter(scale):
    H, labels = analysis.planted_partition(150, 300, random_state=0)
    H = H.reweight(np.random.default_rng(0).uniform(1, 3, 300))
    for measure in (
        analysis.pagerank,
        analysis.eigenvector_centrality,
        lambda H: analysis.degree_assortativity(H, weighted=True),
        lambda H: analysis.modularity(H, labels),
        lambda H: analysis.normalized_cut(H, labels),
        lambda H: analysis.homophily(H, labels),
    ):
        assert np.allclose(measure(H.reweight(scale * H.weights)), measure(H), atol=1e-7)


def test_summary():
    H = hs.Hypergraph([[0, 1], [1, 0], [], [2], [1, 3, 4]], 2, range(6))
    assert analysis.summary(H).tolist() == [6, 5, 8, 10, 0, 1.6, 3, 8 / 6, 3, 1, 1, 1, 1, 3, 4]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("edges, nodes", [([], []), ([[]], []), ([], [0]), ([[], [0], []], [0, 1])])
def test_empty(edges, nodes):
    H = hs.Hypergraph(edges, nodes=nodes)
    for name in (
        *("s_components", "s_closeness", "s_harmonic", "s_eccentricity", "s_betweenness"),
        *("core_numbers", "pagerank", "eigenvector_centrality", "clustering_coefficient"),
    ):
        scores = getattr(analysis, name)(H)
        assert scores.index.tolist() == nodes and scores.notna().all()
    assert analysis.s_distances(H).shape == analysis.transition_matrix(H).shape == (len(nodes),) * 2
    assert analysis.random_walks(H, steps=1).tolist() == [[node, node] for node in nodes]
    assert analysis.line_graph(H, 2, "jaccard").n_nodes == len(edges)
    assert analysis.star_expansion(H).n_nodes == len(edges) + len(nodes)
    assert analysis.k_core(H, 2).n_nodes == 0
    assert analysis.cut(H, nodes) == analysis.normalized_cut(H, nodes) == 0
    assert np.isnan([analysis.homophily(H, nodes), analysis.degree_assortativity(H)]).all()
    assert analysis.summary(H)["components"] == len(nodes)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda H: analysis.line_graph(H, 0), "s must be at least 1"),
        (lambda H: analysis.s_components(H, on="both"), "'nodes' or 'edges'"),
        (lambda H: analysis.s_distances(H, ["z"]), "Unknown node 'z'"),
        (lambda H: analysis.pagerank(H, 1), "alpha"),
        (lambda H: analysis.pagerank(H, personalization={"a": 0}), "positive weight"),
        (lambda H: analysis.cut(H, {"a": 1}), "Node 'b' has no label"),
        (lambda H: analysis.cut(H, [1]), "1 labels for 2 nodes"),
        (lambda H: analysis.homophily(H, {"z": 1}), "Unknown node 'z'"),
        (lambda H: analysis.modularity(H.reweight(0), [0, 1]), "positive weight"),
    ],
)
def test_errors(call, message):
    with pytest.raises(ValueError, match=message):
        call(hs.Hypergraph([["a", "b"]]))


def test_anything_else_is_refused_by_name():
    for name in analysis.__all__:
        function = getattr(analysis, name)
        parameters = signature(function).parameters if callable(function) else {}
        if "hypergraph" in parameters:
            n_required = sum(each.default is each.empty for each in parameters.values())
            with pytest.raises(TypeError, match=r"Hypergraph.*not a list"):
                function([[0, 1]], *[1] * (n_required - 1))


@pytest.mark.parametrize("name", [None, "cora-coauthorship"])
def test_equals_xgi(name, request):
    xgi = pytest.importorskip("xgi")
    if name:
        edges = read_edges(request.getfixturevalue("shared") / "data" / name)
    else:
        edges = random_edges(np.random.default_rng(0), n=60, m=70)
    H = hs.Hypergraph(edges).largest_component()
    theirs, source = xgi.Hypergraph(H.to_dict()), H.nodes[0]
    for s in 1, 2:
        expected = nx.to_numpy_array(xgi.to_line_graph(theirs, s, "absolute"), H.edges)
        assert np.array_equal(analysis.line_graph(H, s, "overlap").adjacency().toarray(), expected)
    distances = xgi.single_source_shortest_path_length(theirs, source)
    assert analysis.s_distances(H, [source])[source].to_dict() == distances
    leading = analysis.eigenvector_centrality(H)
    expected = pd.Series(xgi.clique_eigenvector_centrality(theirs, tol=1e-10)).abs().to_dict()
    assert (leading / leading.sum()).to_dict() == approx(expected, abs=1e-7)
    assert analysis.clustering_coefficient(H).to_dict() == approx(
        xgi.clustering_coefficient(theirs)
    )
    assert analysis.degree_assortativity(H) == approx(xgi.degree_assortativity(theirs, exact=True))


def test_eigenvector_centrality_of_long_chains():
    n = 5_000
    path = np.column_stack([np.arange(n - 1), np.arange(1, n)])
    wave = np.sin(np.pi * np.arange(1, n + 1) / (n + 1)) * (2 / (n + 1)) ** 0.5
    twins = hs.Hypergraph([*path, *(path + n), [2 * n, 2 * n + 1]])
    expected = np.r_[wave, wave, 0, 0] / 2**0.5
    assert analysis.eigenvector_centrality(twins).to_numpy() == approx(expected, abs=1e-7)

    triples = hs.Hypergraph([[i, i + 1, i + 2] for i in range(0, 800, 2)])
    leading = np.linalg.eigh(triples.skeleton(3, "sum").adjacency().toarray())[1][:, -1]
    assert analysis.eigenvector_centrality(triples).to_numpy() == approx(abs(leading), abs=1e-7)


def test_searches_that_would_take_hours_are_refused():
    path = hs.Hypergraph(np.column_stack([np.arange(230_000), np.arange(1, 230_001)]))
    for measure in analysis.s_closeness, analysis.s_betweenness:
        with pytest.raises(ValueError, match="the limit"):
            measure(path)


def test_clustering_coefficient_with_twins_and_huge_hyperedges():
    H = hs.Hypergraph([range(9), range(6, 14), [0, 1, 12, 13, 14], [14, 15], [16]], nodes=range(19))
    expected = nx.clustering(hs.to_networkx(H.clique_expansion()))
    assert analysis.clustering_coefficient(H).to_dict() == approx(expected)
    n = 100_000  # node 0 has n neighbours, and all but one of them know each other
    found = analysis.clustering_coefficient(hs.Hypergraph([range(n), [0, n]]))
    assert found[[0, 1, n]].tolist() == approx([(n - 2) / n, 1, 0], rel=1e-12)
