"""Quadratic energies and their algebra, against brute force."""

from itertools import combinations

import numpy as np
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st
from numpy.linalg import matrix_power

import hypergraph_ssl as hs
from tests.helpers import clique_matrix, laplacian, random_hypergraph
from tests.solvers.test_quadratic import dense_minimiser

seeds = st.integers(0, 10**6)


def check(energy, A):
    """The value, the product, the matrix and a minimiser all belong to A."""
    v = np.random.default_rng(0).normal(size=len(A))
    assert energy(v) == pytest.approx(v @ A @ v, abs=1e-9)
    np.testing.assert_allclose(energy.apply(v), A @ v, atol=1e-8)
    np.testing.assert_allclose(energy.matrix().toarray(), A, atol=1e-8)
    found = hs.minimize(energy, dict(zip(energy.nodes, [1.0, -2.0], strict=False))).values
    np.testing.assert_allclose(found, dense_minimiser(A, {0: 1.0, 1: -2.0}), atol=1e-5)


@given(seeds)
def test_clique_energy_is_a_sum_over_pairs(seed):
    H, edges = random_hypergraph(seed)
    v = np.random.default_rng(seed).normal(size=12)
    terms = zip(edges, H.weights, strict=True)
    total = sum(w / len(e) * (v[i] - v[j]) ** 2 for e, w in terms for i, j in combinations(e, 2))
    assert hs.CliqueEnergy(H)(v) == pytest.approx(total)


@given(seeds)
def test_hohl_energy(seed):
    H, edges = random_hypergraph(seed)

    def level(*sizes):
        return laplacian(
            1.0 * (clique_matrix(edges, H.weights * np.isin(H.sizes(), sizes), 12) > 0)
        )

    check(
        hs.HOHLEnergy(H),
        level(2) + 4 * matrix_power(level(3), 2) + 9 * matrix_power(level(4, 5), 3),
    )
    energy = hs.HOHLEnergy(H, [2, 1], [0.5, 3], levels=[(2, 3), 5])
    check(energy, 0.5 * matrix_power(level(2, 3), 2) + 3 * level(5))


@given(seeds)
def test_algebra_aligns_by_node_id(seed):
    (H, edges), (K, others) = random_hypergraph(seed, m=5), random_hypergraph(seed + 1, m=4)
    A, B = (
        laplacian(clique_matrix(edges, H.weights, 12)),
        laplacian(clique_matrix(others, K.weights, 12)),
    )
    shuffled = hs.Hypergraph(others, K.weights, np.random.default_rng(seed).permutation(12))
    E, F = hs.CliqueEnergy(H), hs.CliqueEnergy(shuffled)
    check(sum([E / 2, np.float64(3) * F]), A / 2 + 3 * B)
    check((E + F) ** 2, matrix_power(A + B, 2))
    check((2 * E) ** 2 + 0 * F, 4 * A @ A)


@given(seeds)
def test_null_space_of_a_sum_of_different_kinds(seed):
    H, K = (
        random_hypergraph(seed, m=4, largest=3)[0],
        random_hypergraph(seed + 1, m=4, largest=3)[0],
    )
    energy = hs.CliqueEnergy(H, normalized=True) + hs.CliqueEnergy(K)
    basis = energy.operator.null_space.basis().toarray()
    expected = scipy.linalg.null_space(energy.matrix().toarray(), rcond=1e-11)
    np.testing.assert_allclose(basis @ basis.T, expected @ expected.T, atol=1e-6)


@pytest.mark.parametrize("n", [12, 600])
def test_a_users_own_energy(n):
    variance = hs.Energy(lambda v: v - v.mean(axis=0), nodes=range(n))
    H, edges = random_hypergraph(0, n, n // 2)
    check(
        hs.CliqueEnergy(H) + variance,
        laplacian(clique_matrix(edges, H.weights, n)) + np.eye(n) - 1 / n,
    )
    assert np.isnan(hs.minimize(variance).values).all()


def test_a_users_own_matrix():
    A = scipy.linalg.block_diag([[2, -1], [-1, 2]], [[1, -1], [-1, 1]], [[3]], [[0]])
    check(hs.Energy(A), A)


@pytest.mark.parametrize("seed", range(5))
def test_a_users_matrix_may_vanish_on_vectors_that_are_not_constant(seed):
    H, _ = random_hypergraph(seed, 30, 10)
    A = hs.CliqueEnergy(H, normalized=True).matrix().toarray()
    check(hs.Energy(A), A)


def test_a_users_function_may_vanish_on_a_vector_that_is_not_constant():
    u = np.linspace(1, 2, 600) / np.linalg.norm(np.linspace(1, 2, 600))
    energy = hs.Energy(lambda v: v - np.outer(u, u @ v), nodes=range(600))
    assert np.isnan(hs.minimize(energy).values).all()
    found = hs.minimize(energy, constraints=([np.ones(600)], [u.sum()]))
    np.testing.assert_allclose(found.values, u, atol=1e-8)


def test_a_functions_components_are_found():
    H, edges = random_hypergraph(0, 700, 400)
    L = laplacian(clique_matrix(edges, H.weights, 700))
    energy = hs.Energy(L.dot, nodes=range(700))
    check(energy, L)
    components = hs.connected_components(H)
    found = hs.minimize(energy, {edges[0][0]: 1}).values
    np.testing.assert_array_equal(np.isfinite(found), components == components[edges[0][0]])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"components": np.arange(600) % 2}, "couples"),
        ({"components": np.zeros((600, 2))}, "one number a node"),
        ({"diagonal": np.zeros(600)}, "positive"),
    ],
)
def test_false_hints_about_a_function_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        hs.Energy(lambda v: v - v.mean(axis=0), nodes=range(600), **options)


def test_an_indefinite_matrix_is_refused():
    with pytest.raises(ValueError, match="semidefinite"):
        hs.Energy([[1, 2], [2, 1]])


def test_a_dense_power_is_refused():
    star = hs.CliqueEnergy(hs.Hypergraph([[0, leaf] for leaf in range(1, 20_000)]))
    with pytest.raises(ValueError, match="matrix power could have 400,000,000 entries"):
        (star**2).matrix()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda H, E: E + hs.CliqueEnergy(hs.Hypergraph([["a"]])), "node 'b'"),
        (lambda H, E: -1 * E, "not negative"),
        (lambda H, E: E**0, "positive"),
        (lambda H, E: E([1, 2, 3]), "for 2 nodes"),
        (lambda H, E: E({"a": 1}), "node 'b'"),
        (lambda H, E: hs.HOHLEnergy(H, [1, 2], [1]), "Each level"),
        (lambda H, E: hs.Energy([[1, 2], [0, 1]]), "not symmetric"),
        (lambda H, E: hs.Energy(lambda v: -v, range(3)), "semidefinite"),
        (lambda H, E: hs.Energy(lambda v: v.cumsum(axis=0), range(600)), "not symmetric"),
    ],
)
def test_mistakes(mistake, message):
    H = hs.Hypergraph([["a", "b"]])
    with pytest.raises(ValueError, match=message):
        mistake(H, hs.CliqueEnergy(H))
