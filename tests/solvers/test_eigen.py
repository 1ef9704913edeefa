"""The eigensolver against ARPACK, dense decompositions and closed forms."""

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.sparse.linalg import eigsh

import hypergraph_ssl as hs
from hypergraph_ssl.solvers.spectral.eigenpairs import Eigensolver, eigenpairs
from tests.helpers import clique_matrix, laplacian, random_hypergraph


def cloud(n, d):
    return hs.knn_graph(np.random.default_rng(0).random((n, d)), 10).adjacency()


def path(n):
    return sp.diags_array([np.ones(n - 1)] * 2, offsets=[1, -1])


def path_spectrum(n):
    return 4 * np.sin(np.pi * np.arange(n) / (2 * n)) ** 2


def check(operator, values, vectors, expected):
    np.testing.assert_allclose(values, expected, rtol=1e-6, atol=1e-9 * expected[-1])
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(len(values)), atol=1e-9)
    residuals = np.linalg.norm(operator @ vectors - vectors * values, axis=0)
    assert residuals.max() <= 1e-6 * values[-1] + 1e-13 * operator.diagonal().max()


@pytest.fixture(
    params=[("lanczos", "filter", "lobpcg"), ("filter", "lobpcg"), ("lobpcg",)],
    ids=lambda methods: methods[0],
)
def method(request):
    """The iterative methods from each on, with no dense decomposition to fall back on."""
    return request.param


@pytest.mark.parametrize("seed", range(5))
def test_small_hypergraphs(seed):
    H, edges = random_hypergraph(seed)
    operator = H.clique_expansion().operator
    expected = np.linalg.eigvalsh(laplacian(clique_matrix(edges, H.weights, 12)))
    check(operator, *eigenpairs(operator, 12), expected)


@pytest.mark.parametrize(("n", "d"), [(3_000, 2), (900, 6)])
def test_point_clouds(method, n, d):
    G = hs.Graph(cloud(n, d))
    operator = G.operator.normalized()
    expected = np.sort(eigsh(G.laplacian(normalized=True), 20, sigma=-1e-3)[0])
    check(operator, *eigenpairs(operator, 20, methods=method), expected)


def test_many_neighbours_a_node(method):
    G = hs.knn_graph(np.random.default_rng(0).random((1_200, 3)), 100)
    expected = np.linalg.eigvalsh(G.laplacian(normalized=True).toarray())[:12]
    check(
        G.operator.normalized(), *eigenpairs(G.operator.normalized(), 12, methods=method), expected
    )


def test_factored_hypergraph_with_hubs(method):
    rng = np.random.default_rng(0)
    edges = [np.unique((900 * rng.random(25) ** 3).astype(int)) for _ in range(400)]
    G = hs.Hypergraph(edges, 10 ** rng.uniform(-2, 2, 400), range(900)).clique_expansion()
    expected = np.linalg.eigvalsh(G.laplacian().toarray())[:25]
    check(G.operator, *eigenpairs(G.operator, 25, methods=method), expected)


def test_a_long_path(method):
    operator = hs.Graph(path(10_000)).operator
    check(operator, *eigenpairs(operator, 6, methods=method), path_spectrum(10_000)[:6])


def test_a_square_grid_has_the_same_basis_by_every_method(method):
    operator = hs.Graph(sp.kronsum(path(30), path(30))).operator
    values, vectors = eigenpairs(operator, 11, tol=1e-9, methods=method)
    expected = np.sort(np.add.outer(*[path_spectrum(30)] * 2), axis=None)[:11]
    check(operator, values, vectors, expected)
    assert np.array_equal(vectors, eigenpairs(operator, 11, tol=1e-9, methods=method)[1])
    np.testing.assert_allclose(vectors, eigenpairs(operator, 11, methods=["dense"])[1], atol=1e-7)


@pytest.mark.parametrize("copies", [12, 100])
def test_more_copies_of_an_eigenvalue_than_a_block_holds(method, copies):
    n = 6_000 // copies
    operator = hs.Graph(sp.block_diag([path(n)] * copies)).operator
    expected = np.repeat(path_spectrum(n)[1:], copies)[:20]
    check(operator, *Eigensolver(operator, method).lowest(20), expected)


@pytest.mark.parametrize("copies", [5, 12, 30])
def test_a_rotated_basis_meets_the_bound_with_a_margin(method, copies):
    operator = hs.Graph(sp.block_diag([path(3_000 // copies)] * copies)).operator
    values, vectors = Eigensolver(operator, method).lowest(30)
    residuals = np.linalg.norm(operator @ vectors - vectors * values, axis=0)
    assert residuals.max() <= 0.6e-6 * values[-1]


def test_null_vectors_come_first_by_size():
    operator = hs.Graph(sp.block_diag([path(2), path(9), [[0]], path(4)])).operator
    values, vectors = eigenpairs(operator, 2)
    assert values.tolist() == [0, 0]
    np.testing.assert_allclose(vectors[[2, 12]], [[1 / 3, 0], [0, 1 / 2]])


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_a_faint_component_at_any_scale(scale):
    W = cloud(800, 6)
    values, vectors = Eigensolver(hs.Graph(scale * sp.block_diag([W, 1e-14 * W])).operator).lowest(
        5
    )
    expected = np.linalg.eigvalsh(laplacian(W.toarray()))[1:6]
    check(hs.Graph(W).operator, values / scale * 1e14, vectors[800:], expected)


def test_one_huge_hyperedge():
    operator = hs.Hypergraph([range(6_000)]).clique_expansion().operator
    check(operator, *eigenpairs(operator, 4), np.array([0, 1, 1, 1]))


def test_failure_raises():
    with pytest.raises(hs.ConvergenceError, match="did not converge"):
        eigenpairs(hs.Graph(path(10_000)).operator, 5, methods=["filter"])


def test_too_many():
    with pytest.raises(ValueError, match="3 eigenpairs"):
        eigenpairs(hs.Graph(path(3)).operator, 4)
    with pytest.raises(ValueError, match="Ask for fewer"):
        eigenpairs(hs.Graph(path(30_000)).operator, 20_000)


def test_a_growing_count_goes_on_from_the_last():
    n = 3_000
    path = hs.Hypergraph(np.arange(n - 1)[:, None] + [0, 1], 2).clique_expansion()
    solver = Eigensolver(path.operator)
    for count in 5, 40, 100, 10:
        expected = 4 * np.sin(np.pi * np.arange(1, count + 1) / (2 * n)) ** 2
        np.testing.assert_allclose(solver.lowest(count)[0], expected, rtol=1e-7)


@pytest.mark.parametrize("weight", [0.05, 0.09958185293348065, 0.1, 0.6])
@pytest.mark.parametrize("tol", [0.02, 1e-6])
def test_one_low_eigenvalue_is_found_beneath_thousands_of_copies(weight, tol):
    """A leaf on a huge hyperedge. The leaf, its neighbour and the rest form a 3 x 3 problem."""
    n, w = 5_000, weight / 2
    H = hs.Hypergraph([range(n), [0, n]], weights=[1, weight])
    quotient = [[w, -w, 0], [-w, w + 1 - 1 / n, 1 / n - 1], [0, -1 / n, 1 / n]]
    expected = np.sort(np.linalg.eigvals(quotient))[1]
    values, _ = Eigensolver(H.clique_expansion().operator).lowest(1, tol)
    assert values[0] == pytest.approx(expected, rel=tol)
