"""Graphs, hypergraphs and skeletons of points against their definitions."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import hypergraph_ssl as hs
from hypergraph_ssl._utils import threads
from hypergraph_ssl.geometry.graphs import epsilon_graphs, knn_graphs

KERNELS = [
    ("gaussian", lambda t: np.exp(-4 * t**2)),
    ("indicator", lambda t: 1),
    (lambda t: np.maximum(2 - 2.5 * t, 0),) * 2,
]


def points(n=16, seed=0):
    x = np.random.default_rng(seed).random((n, 2))
    x[1] = x[0]
    return x


def weight_matrix(x, eps, eta):
    t = cdist(x, x) / eps
    return eta(t) * (t <= 1) * (1 - np.eye(len(x)))


@pytest.mark.parametrize(("kernel", "eta"), KERNELS)
def test_epsilon_graphs(kernel, eta):
    x, scales = points(60), [0.2, 0.5, 0.01]
    for eps, graph in zip(scales, epsilon_graphs(x, scales, kernel=kernel), strict=True):
        expected = weight_matrix(x, eps, eta)
        assert_allclose(graph.adjacency().toarray(), expected, atol=1e-14)
        assert graph.adjacency().nnz == np.count_nonzero(expected)


@pytest.mark.parametrize(("kernel", "eta"), KERNELS)
def test_knn_graphs(kernel, eta):
    x, scales = points(60)[1:], [7, 3, 1]
    distances = cdist(x, x)
    for k, graph in zip(scales, knn_graphs(x, scales, kernel=kernel), strict=True):
        directed = weight_matrix(x, np.sort(distances)[:, [k]], eta)
        assert_allclose(graph.adjacency().toarray(), (directed + directed.T) / 2, atol=1e-14)


def test_more_than_k_equal_points():
    adjacency = hs.knn_graph(np.r_[np.zeros((9, 2)), [[1, 1]]], k=3).adjacency().toarray()
    assert_array_equal(adjacency, adjacency.T)
    assert not adjacency.diagonal().any()
    assert adjacency[:9, :9].sum() == 9 * 3  # where the k-th distance is 0, the weight is 1


def test_knn_hyperedges_keep_a_tables_ids():
    table = pd.DataFrame({"x": [0, 1, 3, 7]}, index=list("dcba"))
    hypergraph = hs.knn_hypergraph(table, k=2)
    assert [set(hypergraph.members(e)) for e in "dcba"] == [set("dcb")] * 3 + [set("cba")]
    assert hs.knn_graph(table).nodes.tolist() == list("dcba")


@pytest.mark.parametrize("n", [0, 1, 2])
def test_hardly_any_points(n):
    x = np.arange(2.0 * n).reshape(n, 2)
    built = [hs.knn_graph(x), hs.epsilon_graph(x, 1), hs.knn_hypergraph(x)]
    built += [hs.geometric_hypergraph(x, 1), *hs.geometric_skeletons(x, 9, 4)]
    assert {each.n_nodes for each in built} == {n}


@pytest.mark.parametrize(("kernel", "eta"), KERNELS)
def test_equation_4(both_forms, kernel, eta):
    x = points()
    pairs = weight_matrix(x, 0.6, eta)
    tuples = [edge for size in range(2, 6) for edge in combinations(range(len(x)), size)]
    weights = np.array([np.prod([pairs[p] for p in combinations(edge, 2)]) for edge in tuples])
    hypergraph = hs.geometric_hypergraph(x, 0.6, max_size=5, kernel=kernel)
    assert hypergraph.sizes().max() == 5
    listed = [tuple(hypergraph.by_edge[e]) for e in range(hypergraph.n_edges)]
    assert listed == [tuples[i] for i in np.flatnonzero(weights)]
    assert_allclose(hypergraph.weights, weights[weights > 0])


@pytest.mark.parametrize("weights", ["binary", "sum", "clique"])
@pytest.mark.parametrize("box", [None, 1])
def test_skeletons_equal_those_of_the_listed_hyperedges(both_forms, weights, box):
    x = points(40)
    hypergraph = hs.geometric_hypergraph(x, 0.28, 9, box=box)
    skeletons = hs.geometric_skeletons(x, 0.28, 9, weights=weights, box=box)
    assert len({skeleton.adjacency().nnz for skeleton in skeletons}) > 3
    for size, skeleton in enumerate(skeletons, 2):
        expected = hypergraph.skeleton(size, weights).adjacency().toarray()
        assert_allclose(skeleton.adjacency().toarray(), expected)


def test_true_hohl_needs_no_hyperedges():
    x, v = points(50), np.random.default_rng(1).random(50)
    listed = hs.HOHLEnergy(hs.geometric_hypergraph(x, 0.2, 4))
    assert hs.HOHLEnergy(hs.geometric_skeletons(x, 0.2, 4))(v) == pytest.approx(listed(v))


def test_threads_do_not_change_the_hypergraph(monkeypatch):
    results = []
    for count in (1, 3):
        monkeypatch.setattr(threads, "count", lambda count=count: count)
        results.append(hs.geometric_hypergraph(points(200), 0.2, 4))
    assert results[0] == results[1]


def test_the_generator_keeps_its_points():
    hypergraph = hs.random_geometric_hypergraph(40, 0.3, dimension=3, periodic=True, random_state=1)
    x = np.random.default_rng(1).random((40, 3))
    assert_array_equal(hypergraph.node_attributes[["x0", "x1", "x2"]], x)
    assert_array_equal(hypergraph.weights, hs.geometric_hypergraph(x, 0.3, box=1).weights)


def test_explosions_are_refused():
    with pytest.raises(ValueError, match="geometric_skeletons"):
        hs.geometric_hypergraph(points(300), 2, max_size=1000)
    with pytest.raises(ValueError, match="steps"):
        hs.geometric_skeletons(points(300), 2, max_size=8, weights="sum")
    assert hs.geometric_skeletons(points(100), 2, max_size=8)[-1].degrees().min() == 99


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"eps": 0}, ValueError, "positive"),
        ({"eps": np.nan}, ValueError, "positive"),
        ({"eps": [1, 2]}, TypeError, "one number"),
        ({"max_size": 1}, ValueError, "at least 2"),
        ({"kernel": "cosine"}, ValueError, "'gaussian'"),
        ({"kernel": lambda t: t - 0.5}, ValueError, "not negative"),
        ({"kernel": lambda t: 1 if t < 0.5 else 0}, TypeError, "vectorize"),
    ],
)
def test_bad_arguments(options, error, message):
    with pytest.raises(error, match=message):
        hs.geometric_hypergraph(points(), **{"eps": 1, **options})
