"""Real powers against dense eigendecompositions and the closed form on a path."""

import numpy as np
import pytest
import scipy.fft
import scipy.sparse as sp

import hypergraph_ssl as hs
from hypergraph_ssl.solvers.spectral.powers import power
from tests.helpers import clique_matrix, laplacian, random_hypergraph
from tests.solvers.test_ill_conditioned import path_power_minimiser


def dense_power(matrix, exponent):
    values, vectors = np.linalg.eigh(matrix)
    return vectors * np.where(values > 1e-11 * values[-1], values, 0) ** exponent @ vectors.T


def powered(energy, exponent, method):
    return hs.Energy(power(energy.operator, exponent, method), energy.nodes)


@pytest.fixture(params=["dense", "polynomial", "factors", "solves"])
def method(request):
    return request.param


@pytest.mark.parametrize("exponent", [0.02, 0.5, 0.98, 1.5, 2.5])
def test_power_of_a_disconnected_hypergraph(method, exponent):
    H, edges = random_hypergraph(1, n=30, m=12)
    expected = dense_power(laplacian(clique_matrix(edges, H.weights, 30)), exponent)
    energy = powered(hs.CliqueEnergy(H), exponent, method)
    np.testing.assert_allclose(energy.apply(np.eye(30)), expected, atol=1e-8 * expected.max())
    np.testing.assert_allclose(energy.matrix().toarray(), expected, atol=1e-12 * expected.max())
    assert np.abs(energy.apply(hs.connected_components(H))).max() < 1e-12 * expected.max()


def test_a_faint_component_keeps_its_digits(method):
    W = hs.knn_graph(np.random.default_rng(0).random((40, 2)), 6).adjacency()
    found = powered(hs.GraphEnergy(hs.Graph(sp.block_diag([W, 1e-20 * W]))), 0.5, method).apply(
        np.eye(80)
    )
    expected = dense_power(laplacian(W.toarray()), 0.5)
    np.testing.assert_allclose(found[40:, 40:] * 1e10, expected, atol=1e-7)


@pytest.mark.parametrize("normalized", [False, True])
@pytest.mark.parametrize("exponent", [0.5, 1.5, 2.5])
def test_minimize(exponent, normalized):
    G = hs.knn_graph(np.random.default_rng(0).random((400, 4)), 10)
    A = dense_power(G.laplacian(normalized=normalized).toarray(), exponent)
    known = np.arange(40.0) % 3
    expected = np.linalg.solve(A[40:, 40:], -A[40:, :40] @ known)
    found = hs.minimize(
        powered(hs.GraphEnergy(G, normalized=normalized), exponent, "polynomial"),
        dict(enumerate(known)),
    )
    np.testing.assert_allclose(found.values[40:], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("n", "method"), [(2_001, "polynomial"), (7_000, "factors"), (7_000, None)]
)
def test_the_error_is_relative_across_a_long_path(n, method):
    """Cosines are the eigenvectors."""
    path = hs.Graph(sp.diags_array([np.ones(n - 1)] * 2, offsets=[1, -1]))
    modes = np.array([1, 2, 40, n - 1])
    vectors = scipy.fft.idct(np.arange(n)[:, None] == modes, norm="ortho", axis=0)
    found = (vectors * powered(hs.GraphEnergy(path), 0.5, method).apply(vectors)).sum(axis=0)
    np.testing.assert_allclose(found, 2 * np.sin(np.pi * modes / (2 * n)), rtol=1e-8)


@pytest.mark.parametrize("n", [0, 3, 10_000])
def test_no_edges(n):
    energy = hs.GraphEnergy(hs.Graph(sp.csr_array((n, n)))) ** 0.5
    assert energy(np.arange(n)) == 0


@pytest.mark.parametrize(("n", "exponent"), [(5_000, 2), (5_000, 3), (8_000, 2.5)])
@pytest.mark.parametrize("weight", [2e-12, 2])
def test_few_values_under_a_power_of_a_long_path(n, exponent, weight):
    fixed = {int(n * place): value for place, value in {0.1: 0, 0.3: 1, 0.55: -1, 0.9: 0.5}.items()}
    energy = hs.CliqueEnergy(hs.Hypergraph(np.arange(n - 1)[:, None] + [0, 1], weight)) ** exponent
    expected = path_power_minimiser(n, exponent, fixed)
    np.testing.assert_allclose(hs.minimize(energy, fixed).values, expected, atol=1e-4)


@pytest.mark.parametrize("soft", [0, 200, 4_000])
def test_a_cube_on_planar_points_with_fixed_values_and_soft_targets(soft):
    x = np.random.default_rng(0).random((4_000, 2))
    energy, y = 5 * hs.GraphEnergy(hs.knn_graph(x, 8)) ** 3, np.sin(5 * x[:, 0])
    pulls, fixed = 1e-5 * (np.arange(4_000) < soft), dict(enumerate(y[:20]))
    found = hs.minimize(energy, fixed, soft=y, soft_weights=pulls)
    A = (energy.matrix() + sp.diags_array(pulls)).tocsc()
    expected = sp.linalg.spsolve(A[20:, 20:], (pulls * y)[20:] - A[20:, :20] @ y[:20])
    np.testing.assert_allclose(found.values[20:], expected, atol=1e-6)
    assert found.iterations < 400
