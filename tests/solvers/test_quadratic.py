"""The quadratic solver, against dense solves and closed forms."""

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

import hypergraph_ssl as hs
from tests.helpers import clique_matrix, laplacian, random_hypergraph

seeds = st.integers(0, 10**6)


def dense_minimiser(A, fixed=None, soft=None, weights=0.0, C=None, d=None, linear=None):
    """By the null-space method; NaN wherever the minimisers differ."""
    n, A = len(A), A.copy()
    b = np.zeros(n) if linear is None else -linear / 2
    for node, target in (soft or {}).items():
        A[node, node] += weights
        b[node] += weights * target
    fixed = fixed or {}
    C = np.vstack([np.eye(n)[list(fixed)], np.zeros((1, n)) if C is None else C])
    d = np.r_[list(fixed.values()), [0] if d is None else d]
    start, Z = np.linalg.lstsq(C, d)[0], scipy.linalg.null_space(C)
    values, vectors = np.linalg.eigh(Z.T @ A @ Z)
    stiff = Z @ vectors[:, values > 1e-9]
    x = start + stiff @ (stiff.T @ (b - A @ start) / values[values > 1e-9])
    x[np.abs(Z @ vectors[:, values <= 1e-9]).sum(axis=1) > 1e-6] = np.nan
    return x


def some_values(rng, n, count):
    return dict(zip(rng.permutation(n)[:count].tolist(), rng.normal(size=count), strict=True))


def path(n, weights=None):
    return hs.Hypergraph(np.column_stack([np.arange(n - 1), np.arange(1, n)]), weights)


def grid(side):
    ids = np.arange(side * side).reshape(side, side)
    squares = np.stack([ids[:-1, :-1], ids[1:, :-1], ids[:-1, 1:], ids[1:, 1:]], axis=-1)
    return hs.Hypergraph(squares.reshape(-1, 4))


def sparse_minimiser(A, fixed):
    rows, values = np.array(list(fixed)), np.array(list(fixed.values()))
    free = np.setdiff1d(np.arange(A.shape[0]), rows)
    x = np.empty((A.shape[0], *values.shape[1:]))
    x[rows] = values
    x[free] = sp.linalg.splu(A[free][:, free].tocsc()).solve(-A[free][:, rows] @ values)
    return x


@given(seeds, st.integers(0, 3), st.integers(0, 3), st.integers(0, 3), st.sampled_from([1, 100]))
def test_minimiser_equals_dense_solve(seed, n_fixed, n_soft, n_constraints, solves):
    H, edges = random_hypergraph(seed, m=7)
    rng = np.random.default_rng(seed)
    A = laplacian(clique_matrix(edges, H.weights, 12))
    fixed, soft = some_values(rng, 12, n_fixed), some_values(rng, 12, n_soft)
    C = d = constraints = linear = None
    if n_constraints:
        C = rng.normal(size=(n_constraints, 12)) * (rng.random((n_constraints, 12)) < 0.4)
        C = np.vstack([C, 2 * C[0] - C[-1]])  # one is redundant
        feasible = rng.normal(size=12)
        feasible[list(fixed)] = list(fixed.values())
        constraints = C, (d := C @ feasible)
    if seed % 2:
        linear = A @ rng.normal(size=12)  # in A's range, so bounded
    solve = hs.Minimizer(hs.CliqueEnergy(H), solves)
    found = solve(fixed, soft=soft, soft_weights=0.7, constraints=constraints, linear=linear)
    expected = dense_minimiser(A, fixed, soft, 0.7, C, d, linear)
    np.testing.assert_allclose(found.values, expected, atol=1e-6, rtol=1e-6)


@pytest.mark.parametrize("columns", [1, 2, 3, 7, 16, 37])
def test_iterative_solve_of_any_width(columns):
    rng = np.random.default_rng(columns)
    H = hs.Hypergraph(rng.integers(0, 1200, (3000, 4)), rng.uniform(0.5, 2, 3000))
    fixed = dict(enumerate(rng.normal(size=(30, columns))))
    energy = hs.CliqueEnergy(H)
    found = hs.minimize(energy, fixed)
    A = energy.matrix().toarray()
    expected = np.linalg.solve(A[30:, 30:], -A[30:, :30] @ found.values[:30])
    assert found.method == "Jacobi"
    np.testing.assert_allclose(found.values[30:], expected, atol=1e-6)


def test_reported_residual_is_the_true_one():
    energy, fixed = hs.CliqueEnergy(grid(30)), {0: 1.0, 450: -2.0}
    found = hs.minimize(energy, fixed, tol=1e-4)
    A, free = energy.matrix(), np.setdiff1d(np.arange(900), list(fixed))
    b, d = (A[:, [0, 450]] @ [1, -2])[free], A.diagonal()[free]
    true = np.linalg.norm((A @ found.values)[free] / d) / np.linalg.norm(b / d)
    assert found.residual == pytest.approx(true, rel=1e-6)
    assert 1e-9 < true <= 1e-4


def test_constraints_on_an_iterative_solve():
    rng = np.random.default_rng(0)
    energy = hs.CliqueEnergy(grid(22))
    C, d, linear = rng.normal(size=(20, 484)), rng.normal(size=20), rng.normal(size=484)
    found = hs.minimize(energy, constraints=(C, d), linear=linear)
    expected = dense_minimiser(energy.matrix().toarray(), C=C, d=d, linear=linear)
    assert found.method == "Jacobi"
    np.testing.assert_allclose(found.values, expected, atol=1e-6)


@pytest.mark.parametrize("n", [101, 2000, 30_000])
def test_a_path_is_interpolated_linearly(n):
    found = hs.minimize(hs.CliqueEnergy(path(n)), {0: 0, n - 1: 1})
    np.testing.assert_allclose(found.values, np.linspace(0, 1, n), atol=1e-6)


@pytest.mark.parametrize("normalized", [False, True])
def test_multilevel_solve(normalized):
    energy = hs.CliqueEnergy(grid(130), normalized=normalized)
    energy += 30 * energy**2
    fixed = {0: 0.0, 8000: 1.0, 16_899: 3.0}
    found = hs.minimize(energy, fixed, tol=1e-10)
    assert found.method == "multilevel"
    np.testing.assert_allclose(found.values, sparse_minimiser(energy.matrix(), fixed), atol=1e-5)


def test_a_faint_component_is_solved_as_well():
    pairs = np.random.default_rng(0).integers(0, 600, (4000, 2))
    H = hs.Hypergraph(np.vstack([pairs, pairs + 600]), np.repeat([1, 1e-10], 4000))
    values = hs.minimize(hs.CliqueEnergy(H), {0: 0, 1: 1, 600: 0, 601: 1e-9}).values
    np.testing.assert_allclose(values[600:] * 1e9, values[:600], atol=1e-6)


@pytest.mark.parametrize("n", [40, 4000])
def test_a_heavy_cluster_follows_its_faint_link(n):
    rng = np.random.default_rng(0)
    edges = [*rng.integers(0, n, (6 * n, 2)).tolist(), [n, n + 1, n + 2], [n, 5]]
    H = hs.Hypergraph(edges, [1] * (6 * n) + [1e5, 1e-5])
    values = hs.minimize(hs.CliqueEnergy(H), {0: 1, 1: 2}, tol=1e-6).values
    np.testing.assert_allclose(values[n:], values[5], atol=2e-3)


def test_reused_set_up_gives_the_same_answers():
    rng = np.random.default_rng(1)
    energy = hs.CliqueEnergy(grid(25)) ** 2
    solve, A = hs.Minimizer(energy, solves=100), energy.matrix()
    for count in 3, 50, 500:
        fixed = some_values(rng, 625, count)
        found = solve(fixed)
        np.testing.assert_allclose(found.values, sparse_minimiser(A, fixed), atol=1e-6)
        assert count == 500 or found.iterations == 0


def test_arguments_by_id():
    energy = hs.CliqueEnergy(hs.Hypergraph([["a", "b"], ["b", "c"]], weights=2))
    found = hs.minimize(energy, constraints=([{"a": 1, "c": -1}, [1, 1, 1]], [2, 3]))
    np.testing.assert_allclose(found.values, [2, 1, 0], atol=1e-9)
    found = hs.minimize(energy, {"a": [0, 1]}, linear={"c": -2})
    np.testing.assert_allclose(found.values, [[0, 1], [1, 2], [2, 3]])
    found = hs.minimize(energy, soft={"a": 0, "c": 4}, soft_weights={"c": 1, "a": 1})
    np.testing.assert_allclose(found.values, [1, 2, 3])


def test_empty_and_fully_fixed_problems():
    assert hs.minimize(hs.CliqueEnergy(hs.Hypergraph())).values.shape == (0,)
    assert hs.minimize(hs.CliqueEnergy(path(2)), {0: 3, 1: 4}).values.tolist() == [3, 4]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"fixed": {9: 1}}, "Unknown node 9"),
        ({"fixed": {1: np.nan}}, "node 1"),
        ({"fixed": {0: [1, 2]}, "soft": {1: [1, 2, 3]}}, "columns differ"),
        ({"soft": {0: 1}, "soft_weights": -1}, "not negative"),
        ({"linear": [1, 0, 0]}, "unbounded"),
        ({"linear": [1, 0, 0], "constraints": ([[1, -1, 0]], [1])}, "unbounded"),
        ({"constraints": ([[1, 1, 0], [2, 2, 0]], [1, 3])}, "inconsistent"),
        ({"fixed": {0: 1}, "constraints": ([[1, 0, 0]], [2])}, "inconsistent"),
        ({"constraints": (sp.csr_array((5001, 3)), np.zeros(5001))}, "limit is 5,000"),
        ({"tol": 0}, "tol"),
    ],
)
def test_bad_problems_raise(arguments, message):
    with pytest.raises(ValueError, match=message):
        hs.minimize(hs.CliqueEnergy(path(3)), **arguments)


def test_a_failed_solve_raises():
    with pytest.raises(hs.ConvergenceError, match="max_iterations"):
        hs.minimize(hs.CliqueEnergy(grid(40)), {0: 0, 1599: 1}, max_iterations=3)


@pytest.mark.parametrize("n", [200, 10_000])
def test_a_path_with_weights_over_twelve_orders_is_a_voltage_divider(n):
    weights = 10 ** np.random.default_rng(0).uniform(-6, 6, n - 1)
    resistance = np.r_[0, np.cumsum(1 / weights)]
    G = path(n, weights).clique_expansion()
    for graph in G, hs.Graph(G.adjacency()):
        found = hs.minimize(hs.GraphEnergy(graph), {0: 0, n - 1: 1})
        np.testing.assert_allclose(found.values, resistance / resistance[-1], atol=2e-3)


def test_a_common_level_costs_no_digits():
    found = hs.minimize(hs.CliqueEnergy(path(6_000)), {0: 1e9, 5_999: 1e9 + 1})
    np.testing.assert_allclose(found.values - 1e9, np.linspace(0, 1, 6_000), atol=1e-5)


@pytest.mark.parametrize("size", [1e-300, 1e300])
def test_values_that_cannot_be_squared_are_refused(size):
    with pytest.raises(ValueError, match="Rescale"):
        hs.minimize(hs.CliqueEnergy(path(5)), {0: size, 4: -size})


def test_fixed_values_whose_pulls_cancel():
    """The free nodes' right side is nothing but rounding."""
    weights = np.random.default_rng(0).uniform(1, 2, 4_000)
    H = hs.Hypergraph([[0, 1, 2, free] for free in range(3, 4_003)], weights)
    found = hs.minimize(hs.CliqueEnergy(H), {0: 0.1, 1: 0.2, 2: -0.3})
    np.testing.assert_allclose(found.values[3:], 0, atol=1e-12)
