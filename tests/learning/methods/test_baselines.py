"""The baselines against graphlearning, and against their definitions written out densely."""

import numpy as np
import pandas as pd
import pytest
import scipy.linalg
import scipy.sparse as sp
from scipy.sparse.csgraph import shortest_path

import hypergraph_ssl as hs
from hypergraph_ssl._sparse import compilation
from hypergraph_ssl._utils import limits
from hypergraph_ssl.learning import methods
from hypergraph_ssl.learning.methods.sparse_label_propagation.primal_dual import PrimalDual
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.problem import Fixed, Problem
from hypergraph_ssl.solvers.settings import Settings
from tests.helpers import clique_matrix, draw_labels, laplacian


def scores(data, labels, method, solves=1):
    data = Data(data)
    return methods.resolve(method).prepare(data, solves)(Known.parse(labels, data.nodes)).values


def clouds(n=150, n_classes=3):
    classes = np.arange(n) % n_classes
    points = np.random.default_rng(0).normal(size=(n, 3)) / 10
    points[:, 0] += classes * 0.45 / n_classes
    return points, classes


def connected_hypergraph(n=60):
    """A weighted hypergraph, and its clique expansion worked out pair by pair."""
    rng = np.random.default_rng(1)
    edges = [[i, (i + 1) % n, (i + 2) % n] for i in range(n)]
    edges += [rng.permutation(n)[: rng.integers(2, 9)].tolist() for _ in range(n // 2)]
    weights = rng.uniform(0.2, 3, len(edges))
    return hs.Hypergraph(edges, weights), clique_matrix(edges, weights, n), edges


def harmonic(matrix, labels):
    known = list(labels)
    free = np.setdiff1d(np.arange(len(matrix)), known)
    values = np.zeros((len(matrix), len(set(labels.values()))))
    values[known, list(labels.values())] = 1
    values[free] = np.linalg.solve(matrix[np.ix_(free, free)], -matrix[free] @ values)
    return values


PEERS = {
    "laplace": lambda ssl, w, x: ssl.laplace(w, tol=1e-10),
    "fractional_laplace": lambda ssl, w, x: ssl.laplace(w, order=2, tol=1e-10),
    "poisson": lambda ssl, w, x: ssl.poisson(w, tol=1e-10),
    "wnll": lambda ssl, w, x: ssl.laplace(w, reweighting="wnll", tol=1e-10),
    "properly_weighted": lambda ssl, w, x: ssl.laplace(w, X=x, reweighting="properly", tol=1e-9),
    "p_laplace": lambda ssl, w, x: ssl.plaplace(w),
    "random_walk": lambda ssl, w, x: ssl.randomwalk(w),
    "centered_kernel": lambda ssl, w, x: ssl.centered_kernel(w, power_it=500),
    "sparse_label_propagation": lambda ssl, w, x: ssl.sparse_label_propagation(w),
}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("kind", ["points", "graph", "hypergraph"])
@pytest.mark.parametrize("name", PEERS)
def test_scores_are_those_of_graphlearning(name, kind):
    ssl = pytest.importorskip("graphlearning").ssl
    points, classes = clouds(60 if kind == "hypergraph" else 150)
    if kind == "hypergraph":
        data, weights, _ = connected_hypergraph()
    else:
        graph = hs.knn_graph(points, 10)
        data, weights = points if kind == "points" else graph, graph.adjacency()
    labels = draw_labels(classes, 0.1)
    labels.popitem()  # unequal classes
    peer = PEERS[name](ssl, sp.csr_matrix(weights), points)
    expected = peer.fit(np.array(list(labels)), np.array(list(labels.values())))
    placed = name == "properly_weighted" and kind != "points"
    method = methods.ProperlyWeighted(points=points) if placed else name
    for solves in 1, 100:
        np.testing.assert_allclose(scores(data, labels, method, solves), expected, atol=1e-4)


@pytest.mark.parametrize("power", [0.5, 1.5, 3])
def test_fractional_laplace_takes_any_power(power):
    hypergraph, weights, _ = connected_hypergraph()
    values, vectors = scipy.linalg.eigh(laplacian(weights))
    matrix = vectors[:, 1:] * values[1:] ** power @ vectors[:, 1:].T
    labels = {0: 0, 20: 1, 45: 2, 50: 0}
    found = scores(hypergraph, labels, methods.FractionalLaplace(power))
    np.testing.assert_allclose(found, harmonic(matrix, labels), atol=1e-4)


@pytest.mark.parametrize("shape", ["cloud", "line"])
def test_poisson_solves_its_equation_on_large_graphs(shape):
    points, classes = clouds(3_300)
    graph = hs.knn_graph(points if shape == "cloud" else np.arange(3_300.0)[:, None])
    labels = draw_labels(classes, 0.01)
    sources = np.zeros((3_300, 3))
    sources[list(labels)] = np.eye(3)[list(labels.values())] - 1 / 3
    u = scores(graph, labels, "poisson")
    np.testing.assert_allclose(graph.laplacian() @ u, sources, atol=1e-5)
    np.testing.assert_allclose(graph.degrees() @ u, 0, atol=1e-6)


@pytest.mark.parametrize("k", [3, 299])
@pytest.mark.parametrize("count", [19, 150])
def test_a_stored_inverse_needs_no_iteration(k, count, both_forms):
    graph = hs.knn_graph(clouds(300)[0], k)
    energy, matrix = hs.GraphEnergy(graph) ** 2, laplacian(graph.adjacency().toarray())
    labels = {2 * i: i % 19 for i in range(count)}
    fixed = np.array(list(labels)), np.eye(19)[list(labels.values())]
    solution = energy.solver(solves=1_000).solve(Problem(Fixed(*fixed)), Settings(1e-6))
    assert solution.iterations == 0
    np.testing.assert_allclose(solution.values, harmonic(matrix @ matrix, labels), atol=1e-5)


def test_hohl_on_a_hypergraph_nests_its_levels():
    hypergraph, weights, edges = connected_hypergraph()
    total, labels = 0, {0: 0, 20: 1, 45: 2}
    for k in 1, 2, 3:
        level = clique_matrix(edges, hypergraph.weights * (hypergraph.sizes() > k), 60)
        level = laplacian(level) / (2 * weights.sum(axis=1).max())
        total += k**2 * np.linalg.matrix_power(level, k)
    np.testing.assert_allclose(
        scores(hypergraph, labels, "hohl"), harmonic(total, labels), atol=1e-5
    )


def test_hohl_on_points_is_the_multiscale_energy():
    points, classes = clouds()
    labels = draw_labels(classes, 0.05)
    a, b, c = (hs.knn_graph(points, k).laplacian().toarray() for k in (30, 20, 10))
    expected = harmonic(a + 4 * b @ b + 9 * c @ c @ c, labels)
    np.testing.assert_allclose(scores(points, labels, "hohl"), expected, atol=1e-4)
    method = methods.HOHL(coefficients=[1, 2], neighbors=[30, 10])
    np.testing.assert_allclose(
        scores(points, labels, method), harmonic(a + 2 * c @ c, labels), atol=1e-4
    )


@pytest.mark.parametrize("factored", [False, True])
def test_properly_weighted_counts_edges_without_points(factored):
    edges = [[i, i + 1, i + 2] for i in range(0, 30, 2)]
    weights, labels = clique_matrix(edges, np.ones(15), 31), {0: 0, 9: 1, 30: 0}
    hops = shortest_path(weights > 0, indices=list(labels)).min(axis=0)
    g = 1 + (2 / np.maximum(hops, 2 / 99**0.5)) ** 2
    expected = harmonic(laplacian((g[:, None] + g) * weights), labels)
    data = hs.Hypergraph(edges) if factored else hs.Graph(weights)
    found = scores(data, labels, methods.ProperlyWeighted(zeta=100, radius=2))
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_properly_weighted_matches_points_to_nodes():
    hypergraph, labels = connected_hypergraph()[0], {0: 0, 20: 1}
    points = clouds(60)[0]
    in_order = scores(hypergraph, labels, methods.ProperlyWeighted(points=points))
    by_id = methods.ProperlyWeighted(points=pd.DataFrame(points)[::-1])
    np.testing.assert_allclose(scores(hypergraph, labels, by_id), in_order)
    with pytest.raises(ValueError, match="Expected 60 points"):
        scores(hypergraph, labels, methods.ProperlyWeighted(points=points[1:]))
    with pytest.raises(ValueError, match="by node id"):
        scores(hs.Hypergraph([["a", "b"]]), {"a": 0}, methods.ProperlyWeighted(points=points[:2]))


@pytest.mark.parametrize("p", [2, 3, 1000])
@pytest.mark.parametrize("factored", [False, True])
def test_p_laplace_solves_its_equation(p, factored, both_forms):
    hypergraph, weights, _ = connected_hypergraph()
    labels = {3 * i: i for i in range(18)}  # more than one block of classes
    u = scores(hypergraph if factored else hs.Graph(weights), labels, methods.PLaplace(p))
    for i in set(range(60)) - set(labels):
        near, a = u[weights[i] > 0], 1 / (p - 1)
        mean = weights[i] @ u / weights[i].sum()
        np.testing.assert_allclose(
            u[i], a * mean + (1 - a) * (near.max(0) + near.min(0)) / 2, atol=5e-6
        )
    np.testing.assert_array_equal(u[list(labels)], np.eye(18))


@pytest.mark.parametrize("factored", [False, True])
def test_p_laplace_solves_its_equation_on_large_input(factored):
    points, classes = clouds(5_000)
    data = hs.knn_hypergraph(points) if factored else hs.knn_graph(points)
    weights = (data.clique_expansion() if factored else data).adjacency()
    labels = draw_labels(classes, 0.02)
    u = scores(data, labels, "p_laplace")
    near, starts = u[weights.indices], weights.indptr[:-1]
    middle = (np.maximum.reduceat(near, starts) + np.minimum.reduceat(near, starts)) / 2
    errors = weights @ u / weights.sum(axis=1)[:, None] / 9 + middle * 8 / 9 - u
    assert np.abs(np.delete(errors, list(labels), axis=0)).max() < 2e-6


def test_centered_kernel_treats_each_component_by_itself():
    rng = np.random.default_rng(0)
    parts = [np.triu(rng.random((n, n)) ** 8, 1) * 10.0**n for n in (3, 4, 7, 10, 11, 25, 60)]
    parts = [part + part.T for part in parts] + [1 - np.eye(5)]
    starts = np.cumsum([0] + [len(part) for part in parts])[:-1].tolist()
    labels = {start + c: c for start in starts for c in (0, 1)}
    found = scores(hs.Graph(scipy.linalg.block_diag(*parts)), labels, "centered_kernel")
    for start, part in zip(starts, parts, strict=True):
        center = np.eye(len(part)) - 1 / len(part)
        kernel = center @ part @ center
        shifted = 1.05 * np.linalg.norm(kernel, 2) * np.eye(len(part)) - kernel
        expected = np.linalg.solve(shifted[2:, 2:], kernel[2:, :2] @ (np.eye(2) - 0.5))
        np.testing.assert_allclose(found[start + 2 : start + len(part)], expected, atol=1e-5)


@pytest.mark.parametrize("name", ["poisson", "centered_kernel"])
@pytest.mark.parametrize("copies", [1, 100])
def test_where_centred_labels_cancel_the_commonest_class_wins(name, copies, both_forms):
    """In a lone clique the unlabelled nodes' exact scores are all zero."""
    sizes = list(range(4, 16)) * copies
    starts = np.cumsum([0, *sizes[:-1]]).tolist()
    edges = [range(start, start + size) for start, size in zip(starts, sizes, strict=True)]
    labels = {start + i: label for start in starts for i, label in enumerate("abb")}
    result = hs.label(hs.Hypergraph(edges), labels, method=name)
    assert set(result.labels.drop(list(labels))) == {"b"}
    np.testing.assert_allclose(result.confidence.drop(list(labels)), 2 / 3)


@pytest.mark.parametrize("extra", [1e-3, 1e-7, 1e-10])
def test_centered_kernel_resolves_labels_that_nearly_cancel(extra):
    weights = 1 - np.eye(7)
    weights[0, 5] = weights[5, 0] = weights[1, 6] = weights[6, 1] = 1 + extra
    labels = {0: 0, 1: 1, 2: 1}
    center = np.eye(7) - 1 / 7
    kernel = center @ weights @ center
    shifted = 1.05 * np.linalg.norm(kernel, 2) * np.eye(7) - kernel
    centred = np.eye(2)[[0, 1, 1]] - [1 / 3, 2 / 3]
    expected = np.linalg.solve(shifted[3:, 3:], kernel[3:, :3] @ centred)
    found = scores(hs.Graph(weights), labels, "centered_kernel")
    np.testing.assert_allclose(found[3:], expected, atol=1e-4 * extra)


def test_random_walk_resolves_scores_far_below_its_tolerance():
    n, labels = 3_502, {0: "a", 701: "b", 1_500: "a", 2_501: "b"}
    ring = hs.Hypergraph([[i, (i + 1) % n] for i in range(n)])
    found = hs.label(ring, labels, method="random_walk").labels
    assert "".join(found) == "a" * 351 + "b" * 750 + "a" * 900 + "b" * 1_001 + "a" * 500


def test_sparse_label_propagation_with_short_steps_finds_the_weakest_link():
    path = hs.Hypergraph([[i, i + 1] for i in range(9)], weights=[5, 5, 1, 5, 5, 5, 5, 5, 5])
    method = methods.SparseLabelPropagation(steps=1_000, step_size=0.25)
    np.testing.assert_allclose(
        scores(path, {0: 0, 9: 1}, method)[:, 1], [0] * 3 + [1] * 7, atol=1e-3
    )


def test_sparse_label_propagation_rounds_alike_with_and_without_kernels():
    """The published step is unstable on small hyperedges, where rounding errors grow."""
    rng = np.random.default_rng(0)
    edges = [rng.choice(1_500, rng.integers(2, 7), replace=False) for _ in range(500)]
    hypergraph = hs.Hypergraph(edges, nodes=range(1_500))
    labels = {node: node % 7 for node in range(75)}
    compiled = scores(hypergraph, labels, "sparse_label_propagation")
    earlier = compilation.set_policy("never")
    try:
        uncompiled = scores(hypergraph, labels, "sparse_label_propagation")
    finally:
        compilation.set_policy(earlier)
    np.testing.assert_array_equal(compiled, uncompiled)


def test_sparse_label_propagation_refuses_too_many_pairs():
    with pytest.raises(ValueError, match=r"199,990,000 pairs.*limit is 20,000,000"):
        hs.label(hs.Hypergraph([range(20_000)]), {0: 0, 1: 1}, method="sparse_label_propagation")


def test_sparse_label_propagation_gives_the_same_in_narrow_blocks():
    hypergraph, labels = connected_hypergraph()[0], {0: 0, 20: 1, 45: 2}
    wide = scores(hypergraph, labels, "sparse_label_propagation")
    iteration = PrimalDual(hypergraph.clique_expansion().operator, steps=100, step_size=0.5)
    narrow = iteration.solve(Known.parse(labels, hypergraph.nodes), dual_entries=1)
    np.testing.assert_allclose(narrow, wide, atol=1e-8)


@pytest.mark.parametrize("name", sorted(set(PEERS) - {"sparse_label_propagation"} | {"hohl"}))
def test_huge_hyperedges_stay_factored(name, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ENTRIES", 1_000_000)
    hypergraph = hs.Hypergraph([range(2_001), range(2_000, 4_001)])
    labels = dict.fromkeys(range(200), "a") | {4_000 - i: "b" for i in range(200)}
    found = hs.label(hypergraph, labels, method=name).labels
    assert set(found[:2_000]) == {"a"} and set(found[2_001:]) == {"b"}


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        (methods.FractionalLaplace, {"power": 0}, "power must be positive"),
        (methods.RandomWalk, {"alpha": 1}, "alpha must be below 1"),
        (methods.CenteredKernel, {"alpha": 1}, "alpha must be above 1"),
        (methods.ProperlyWeighted, {"zeta": 1}, "zeta must be above 1"),
        (methods.ProperlyWeighted, {"radius": np.nan}, "radius must be positive"),
        (methods.PLaplace, {"p": 1.5}, "p must be at least 2"),
        (methods.SparseLabelPropagation, {"steps": 0}, "steps must be at least 1"),
        (methods.HOHL, {"powers": [1, 2], "coefficients": [1]}, "one number a level"),
        (methods.HOHL, {"powers": 2}, "one number a level"),
    ],
)
def test_bad_parameters_are_named(kind, arguments, message):
    with pytest.raises(ValueError, match=message):
        kind(**arguments)
